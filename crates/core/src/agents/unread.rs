//! Skills that lie where no agent here looks, and are rows all the same: on the shelf, or in an `.agents/skills`, where
//! the usual installer puts them whichever agents there are.

use super::kit::scan::Scan;
use super::kit::walk::Walk;
use crate::base::paths;
use crate::base::reason::{Code, Reason};
use crate::model::{AgentId, Root, RootKind, Scope};
use crate::store::shelf::Shelf;
use std::collections::HashSet;
use std::path::Path;

const WALK: Walk = Walk {
    stops_at_skill: true,
    node_modules: false,
    ..Walk::EVERYWHERE
};

pub fn add(scan: &mut Scan) {
    if scan.view.agent == AgentId::LIBRARY {
        return;
    }
    add_shared(scan);
    let shelf = Shelf::folder(scan.env);
    if scan.disk.is_folder(&shelf) {
        add_skipped(scan, Root::new(shelf, RootKind::Shelf, Scope::User), Code::Shelved);
    }
}

/// For an agent that does not read those folders, so that they can be seen and shared.
fn add_shared(scan: &mut Scan) {
    let Scan { disk, env, .. } = *scan;
    for (base, scope) in [(&env.home, Scope::User), (&env.project, Scope::Project)] {
        let root = Root::new(base.join(".agents").join("skills"), RootKind::Unread, scope);
        let reads = |agent: AgentId| {
            let rules = agent.rules();
            rules.places.reads_shared || (rules.has_root(env, scope) && rules.own_root(env, scope) == root.path)
        };
        if reads(scan.view.agent) || scan.view.reads(&root.path) || !disk.is_folder(&root.path) {
            continue;
        }
        let is_a_reader = |agent: &AgentId| *agent != AgentId::LIBRARY && reads(*agent);
        // The first test nearly always settles it, and looks for fewer agents.
        let is_read = AgentId::all(env)
            .filter(is_a_reader)
            .any(|agent| agent.is_chosen(disk, env))
            || super::shown(disk, env).iter().any(is_a_reader);
        if !is_read {
            add_skipped(scan, root, Code::NobodyReads);
        }
    }
}

/// Leaves out those that the agent reaches in another way.
fn add_skipped(scan: &mut Scan, root: Root, code: Code) {
    let known: HashSet<_> = scan.view.skills.iter().map(|skill| &skill.real).collect();
    let mut found = WALK.through(scan.disk, &root.path);
    found.retain(|found| found.skip.is_none() && !known.contains(&found.real));
    if code == Code::Shelved && found.iter().any(|found| found.path != found.real) {
        // A record that cannot be read is reported with the sets.
        let neighbours = Shelf::on(scan.disk, scan.env).unwrap_or_default().neighbours;
        let shelf = scan.disk.real(&root.path);
        let located = |path: &Path| paths::moved(path, &root.path, &shelf).unwrap_or_default();
        found.retain(|found| !neighbours.iter().any(|link| located(&found.path).starts_with(&**link)));
    }
    for found in &mut found {
        found.skip = Some(Reason::at(code, &root.path));
    }
    if !found.is_empty() {
        scan.add(root, found, |_: &_, _: &mut _| Ok(()));
    }
}
