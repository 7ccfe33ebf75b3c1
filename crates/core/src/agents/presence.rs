//! Which agents are on this machine, which are shown, and which get skills.

use super::kit::SHARED_ROOT;
use crate::disk::Disk;
use crate::model::{AgentId, Scope};
use crate::os::environment::Environment;

impl AgentId {
    /// It is installed, unless the user has said otherwise.
    pub fn is_chosen(self, disk: &Disk, env: &Environment) -> bool {
        self.as_the_user_says(env)
            .unwrap_or_else(|| self.rules().is_installed(disk, env))
    }

    /// Stored settings may have `other = false`, which stands for all the tools that we have not run.
    fn as_the_user_says(self, env: &Environment) -> Option<bool> {
        let is_left_out = |shown: &&bool| !**shown && !self.is_recorded() && self != Self::LIBRARY;
        let as_one_of_all = || env.chosen_agents.get("other").filter(is_left_out);
        let versions = [super::opencode::ID, super::opencode2::ID];
        let is_ticked = |version: &AgentId| env.chosen_agents.get(version.id()) == Some(&true);
        let for_another_version = || (versions.contains(&self) && versions.iter().any(is_ticked)).then_some(false);
        env.chosen_agents
            .get(self.id())
            .or_else(as_one_of_all)
            .copied()
            .or_else(for_another_version)
    }

    /// Whether sharing with every agent, and sets, serve it while it is shown. They do not serve a tool that only a
    /// project's folder brings into view, which may be a teammate's.
    pub fn gets_skills(self, disk: &Disk, env: &Environment) -> bool {
        self != Self::LIBRARY && (self.is_recorded() || self.is_chosen(disk, env))
    }

    /// The project has a root that is this tool's alone.
    pub fn is_in_the_project(self, disk: &Disk, env: &Environment) -> bool {
        let rules = self.rules();
        let is_its_own = !self.is_recorded() && rules.places.project_root != SHARED_ROOT;
        is_its_own && env.is_in_project(&env.project) && disk.is_folder(&rules.own_root(env, Scope::Project))
    }
}

/// Those that are chosen, those whose folder the project has, and the reference if that leaves only the Library.
pub fn shown(disk: &Disk, env: &Environment) -> Vec<AgentId> {
    let (mut shown, others): (Vec<_>, Vec<_>) = AgentId::all(env).partition(|agent| agent.is_chosen(disk, env));
    if shown.iter().all(|agent| *agent == AgentId::LIBRARY) {
        shown.push(AgentId::REFERENCE);
    }
    let root = |agent: AgentId| agent.rules().places.project_root;
    for agent in others {
        let is_wanted = agent.as_the_user_says(env).is_none() && shown.iter().all(|other| root(*other) != root(agent));
        if is_wanted && agent.is_in_the_project(disk, env) {
            shown.push(agent);
        }
    }
    shown.sort();
    shown
}

/// All that can have a skill or a link in this project or the home, shown or not.
pub fn present(disk: &Disk, env: &Environment) -> Vec<AgentId> {
    let is_present = |agent: &AgentId| {
        let has_a_root = || agent.rules().is_installed(disk, env) || agent.is_in_the_project(disk, env);
        agent.is_recorded() || *agent == AgentId::LIBRARY || has_a_root() || agent.is_chosen(disk, env)
    };
    AgentId::all(env).filter(is_present).collect()
}
