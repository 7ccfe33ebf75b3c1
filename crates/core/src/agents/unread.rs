//! Skills that lie where no agent here looks, and are rows all the same: on the shelf, or in an `.agents/skills`, where
//! the usual installer puts them whichever agents there are.

use super::kit::scan::Scan;
use super::kit::walk::Walk;
use crate::base::paths;
use crate::base::reason::{Code, Reason};
use crate::model::{AgentId, Root, RootKind, Scope};
use crate::store::config::Config;
use crate::store::shelf::Shelf;
use std::collections::HashSet;
use std::path::Path;

const WALK: Walk = Walk {
    stops_at_skill: true,
    node_modules: false,
    ..Walk::EVERYWHERE
};

pub fn add(scan: &mut Scan) {
    add_shared(scan);
    let shelf = Shelf::folder(scan.env);
    if scan.view.agent.is_recorded() && scan.disk.is_folder(&shelf) {
        add_skipped(scan, Root::new(shelf, RootKind::Shelf, Scope::User), Code::Shelved);
    }
}

/// For an agent that does not read that folder, so that they can be seen and shared.
fn add_shared(scan: &mut Scan) {
    let disk = scan.disk;
    let env = scan.env;
    if !scan.view.agent.is_recorded() || scan.view.agent.rules().reads_shared() {
        return;
    }
    let roots = [(&env.home, Scope::User), (&env.project, Scope::Project)]
        .map(|(base, scope)| Root::new(base.join(".agents").join("skills"), RootKind::Unread, scope));
    let roots: Vec<_> = roots.into_iter().filter(|root| disk.is_folder(&root.path)).collect();
    if roots.is_empty() {
        return;
    }
    // Settings that cannot be read are reported wherever they are shown.
    let config = Config::on(disk, env).unwrap_or_default();
    let mut chosen = AgentId::recorded()
        .filter(|agent| super::is_chosen(*agent, &config, disk, env))
        .peekable();
    // Where none is, the reference agent is shown, which reads it.
    if chosen.peek().is_none() || chosen.any(|agent| agent.rules().reads_shared()) {
        return;
    }
    for root in roots {
        add_skipped(scan, root, Code::NobodyReads);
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
