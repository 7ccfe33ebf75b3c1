//! Skills in `.agents/skills` that no agent here reads. The usual installer puts them there, whichever agents there are.

use super::kit::scan::Scan;
use super::kit::walk::Walk;
use crate::base::reason::{Code, Reason};
use crate::model::{AgentId, Root, RootKind, Scope};
use crate::store::config::Config;
use std::collections::HashSet;

const WALK: Walk = Walk {
    stops_at_skill: true,
    node_modules: false,
    ..Walk::EVERYWHERE
};

/// Adds them as skipped to the view of an agent that does not read that folder, so that they can be seen and shared.
pub fn add(scan: &mut Scan) {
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
    let mut known: HashSet<_> = scan.view.skills.iter().map(|skill| skill.real.clone()).collect();
    for root in roots {
        let mut found = WALK.through(disk, &root.path);
        found.retain(|found| found.skip.is_none() && known.insert(found.real.clone()));
        for found in &mut found {
            found.skip = Some(Reason::at(Code::NobodyReads, &root.path));
        }
        if !found.is_empty() {
            scan.add(root, found, |_: &_, _: &mut _| Ok(()));
        }
    }
}
