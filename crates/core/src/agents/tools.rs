//! The tools of which only the folders are known: those in `tools.tsv`, and those that the user has added. Their skills
//! are judged by the standard.

use super::kit::{Agent, Place, Places, Rule};
use crate::base::mutex::locked;
use crate::model::{AgentId, Scope};
use crate::os::environment::Environment;
use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Mutex;

const BY_THE_STANDARD: Agent = Agent {
    unknown: Rule::ALL,
    places: Places {
        reads_shared: false,
        ..Places::USUAL
    },
    listing_notes: &["What this tool sends to its model is not known. These are its skills, in a usual form."],
    ..Agent::USUAL
};

/// The user's own tools that this process has come across. Each holds its name alone, and its folders are the
/// environment's.
static USERS_OWN: Mutex<BTreeMap<&str, &Agent>> = Mutex::new(BTreeMap::new());

pub(super) fn listed() -> Vec<Agent> {
    let agent = |row: &'static str| {
        let columns = <[&str; 5]>::try_from(Vec::from_iter(row.split('\t')));
        let [id, name, project_root, user_root, folder] = columns.expect("each row has five columns");
        let mut places = Places {
            folder: Place::At(folder),
            user_root: Some(Place::At(user_root)),
            project_root,
            ..BY_THE_STANDARD.places
        };
        if folder == "-" {
            places.folder = Place::At(user_root);
            places.is_installed = Some(|_, _| false);
        }
        Agent {
            id: AgentId::new(id),
            name,
            places,
            ..BY_THE_STANDARD
        }
    };
    let rows = include_str!("tools.tsv").lines().filter(|row| !row.starts_with('#'));
    rows.map(agent).collect()
}

/// Lower case, with a hyphen between words.
fn plain(name: &str) -> String {
    let words = name
        .split(|c: char| !c.is_alphanumeric())
        .filter(|word| !word.is_empty());
    Vec::from_iter(words).join("-").to_lowercase()
}

/// The id for a name in the user's settings. The folders given for a tool that we know and have not run add to its own.
fn id_for(name: &str) -> String {
    let id = plain(name);
    let is_meant = |agent: &AgentId| agent.id() == id || plain(agent.name()) == id;
    match AgentId::built_in().find(is_meant) {
        Some(known) if !known.is_recorded() && known != AgentId::LIBRARY => known.id().to_owned(),
        None if !matches!(&*id, "" | "all" | "other") => id,
        _ => plain(&format!("{id} tool")),
    }
}

pub(super) fn users_own(env: &Environment) -> Vec<AgentId> {
    let mut ids = Vec::new();
    for name in env.tools.keys() {
        let id = id_for(name);
        if AgentId::built_in().any(|known| known.id() == id) {
            continue;
        }
        let mut known = locked(&USERS_OWN);
        if known.get(&*id).is_none_or(|agent| !env.tools.contains_key(agent.name)) {
            let agent = Box::leak(Box::new(Agent {
                id: AgentId::new(id.clone().leak()),
                name: name.clone().leak(),
                ..BY_THE_STANDARD
            }));
            known.insert(agent.id.id(), agent);
        }
        ids.push(known[&*id].id);
    }
    ids.sort_by_key(|agent| agent.id());
    ids.dedup();
    ids
}

pub(super) fn users_own_by_id(id: &str) -> Option<&'static Agent> {
    locked(&USERS_OWN).get(id).copied()
}

impl Agent {
    pub fn is_the_users_own(&self) -> bool {
        super::rank(self.id.id()).is_none()
    }

    /// The roots that the user has given for it. One that is written as a relative path is in the project.
    pub fn given_folders<'a>(&'a self, env: &'a Environment) -> impl Iterator<Item = (PathBuf, Scope)> + 'a {
        let is_its = |(name, _): &(&String, _)| !self.id.is_recorded() && id_for(name) == self.id.id();
        let written = env.tools.iter().filter(is_its).flat_map(|(_, folders)| folders);
        written.map(|folder| {
            let scope = match env.expand(folder).is_relative() {
                true => Scope::Project,
                false => Scope::User,
            };
            (env.resolve(folder, &env.project), scope)
        })
    }
}
