//! The skills that scans come across, each once however many agents and links reach it.

use super::history::{Link, Place};
use crate::base::language::Phrase;
use crate::base::paths;
use crate::base::reason::Code;
use crate::disk::{Clutter, Disk, built_in};
use crate::model::{AgentId, Root, RootKind, Scope, Skill, Status, View};
use crate::os::environment::Environment;
use crate::store::StoredPath;
use crate::store::copies::KeptCopy;
use crate::survey::installed_under;
use foldhash::HashMap;
use rayon::prelude::*;
use std::path::{Path, PathBuf};

/// As many links as Linux follows in one path.
const HOPS: usize = 40;

/// One agent's verdict on one skill, from the home or from a project.
#[derive(Clone)]
pub struct Sighting {
    pub path: PathBuf,
    name: String,
    place: Place,
    links: Vec<Link>,
    agent: AgentId,
    load: Load,
    is_skipped: bool,
    /// Through a kept copy.
    is_second_hand: bool,
}

#[derive(Clone)]
pub enum Load {
    Yes,
    No(Option<Phrase>),
    Unknown,
}

pub struct Found {
    pub name: String,
    pub place: Place,
    pub links: Vec<Link>,
    /// For a skill of the user's, as it is outside any project.
    pub loads: Vec<(AgentId, Load)>,
    is_skipped: bool,
}

impl Sighting {
    /// None for what ships with a program, or for one of the user's skills as a project sees it.
    pub fn of(disk: &Disk, env: &Environment, view: &View, skill: &Skill) -> Vec<Self> {
        let root = view.root_of(skill);
        let is_in_a_project = env.is_in_project(&env.project);
        if root.kind == RootKind::BuiltIn
            || built_in::holds(&skill.real)
            || (is_in_a_project && root.scope == Scope::User)
        {
            return Vec::new();
        }
        let mut links = Vec::new();
        for location in skill.locations().filter(|location| **location != skill.real) {
            let own_root = view.roots.iter().find(|root| location.starts_with(&root.path));
            add_links(disk, location, own_root.map_or(location, |root| &root.path), &mut links);
        }
        let load = match skill.status {
            Status::Unknown => Load::Unknown,
            _ if skill.is_usable() => Load::Yes,
            _ => Load::No(skill.reason.as_ref().map(|reason| view.agent.explain(reason, env))),
        };
        // A folder among the user's own skills can be a plugin too.
        let holds_it = |other: &Root| other.kind == RootKind::Standard && root.path.starts_with(&other.path);
        let is_owned = root.is_owned() && !view.roots.iter().any(holds_it);
        let original_is_elsewhere =
            links.is_empty() && skill.path != skill.real && KeptCopy::at(disk, env, skill.folder()).is_some();
        let sighting = |path: PathBuf| Sighting {
            place: Place {
                is_lone_file: path == skill.real,
                root: StoredPath::from(&root.path),
                project: is_in_a_project.then(|| StoredPath::from(&env.project)),
                owner: is_owned.then(|| root.heading()),
            },
            path,
            name: skill.name.clone(),
            links: links.clone(),
            agent: view.agent,
            load: load.clone(),
            is_skipped: skill.status == Status::Skipped,
            is_second_hand: original_is_elsewhere,
        };
        let mut all = Vec::from_iter(holders(disk, env, view, skill).into_iter().map(sighting));
        // An agent whose copy was edited has not lost the original.
        let edited = skill.warnings.iter().find(|warning| warning.code == Code::CopyEdited);
        let original = edited.and_then(|warning| warning.path.clone());
        all.extend(original.map(|path| Sighting {
            load: Load::Unknown,
            is_second_hand: true,
            ..sighting(path)
        }));
        all
    }

    /// The same skill, which this agent no longer comes across.
    pub fn lost(self) -> Self {
        Self {
            load: Load::No(None),
            links: Vec::new(),
            ..self
        }
    }
}

/// The real folder or file that a skill consists of. Where only its `SKILL.md` is a link, the folder around that link
/// may have files too.
fn holders(disk: &Disk, env: &Environment, view: &View, skill: &Skill) -> Vec<PathBuf> {
    let folder = paths::parent(&skill.real);
    let root = view.root_of(skill);
    let holds_much_else = |folder: &Path| {
        let is_a_root = matches!(root.kind, RootKind::Standard | RootKind::Shared | RootKind::Commands)
            && paths::parent(&skill.path) == root.path;
        is_a_root || env.real_home.starts_with(folder)
    };
    let is_linked_alone = skill.path != skill.real && disk.link_target(&skill.path).is_some();
    let lies_apart = is_linked_alone && skill.folder().file_name() != folder.file_name();
    let has_a_folder = paths::is_skill_md(&skill.real) && !lies_apart && !holds_much_else(folder);
    let mut holders = vec![if has_a_folder { folder } else { &skill.real }.to_owned()];
    if is_linked_alone && paths::is_skill_md(&skill.path) {
        let around = disk.real(skill.folder());
        let entries = disk.list(&around).unwrap_or_default();
        let has_own_files = entries
            .iter()
            .filter(|entry| Clutter::of(&entry.name).is_none())
            .count()
            > 1;
        holders.extend((has_own_files && !holds_much_else(&around)).then_some(around));
    }
    holders
}

/// The links on the way from `top` down to `location`, and those that they lead through.
fn add_links(disk: &Disk, location: &Path, top: &Path, links: &mut Vec<Link>) {
    for part in location.ancestors().take_while(|part| part.starts_with(top)) {
        let mut next = part.to_owned();
        for _ in 0..HOPS {
            let Some(target) = disk.link_target(&next) else { break };
            let at = disk.resolve_parents(&next);
            next = paths::tidy(&paths::parent(&at).join(&target));
            add_link(
                links,
                Link {
                    at: StoredPath::from(&at),
                    target: StoredPath::from(&target),
                },
            );
        }
    }
}

/// The first link at one path stands.
pub fn add_link(links: &mut Vec<Link>, link: Link) {
    if links.iter().all(|known| known.at != link.at) {
        links.push(link);
    }
}

pub fn sightings(disk: &Disk, env: &Environment, view: &View) -> Vec<Sighting> {
    let of = |skill| Sighting::of(disk, env, view, skill);
    view.skills.par_iter().flat_map_iter(of).collect()
}

/// By path. A skill that no agent reads and that lies in another's folder is a part of that one.
pub fn gather(mut sightings: Vec<Sighting>) -> HashMap<PathBuf, Found> {
    // The home decides where a skill belongs, and a root that holds it comes before one that links to it.
    sightings.sort_by_key(|sighting| {
        (
            sighting.place.project.is_some(),
            sighting.is_second_hand,
            !sighting.links.is_empty(),
        )
    });
    let mut all: HashMap<PathBuf, Found> = HashMap::default();
    for sighting in sightings {
        // A link from the home does not take a project's own skill from the agents that load it there.
        let is_its_projects_own = sighting
            .place
            .project
            .as_ref()
            .is_some_and(|project| sighting.path.starts_with(&**project));
        let counts =
            |found: &Found| is_its_projects_own || found.place.project.is_some() == sighting.place.project.is_some();
        let found = all.entry(sighting.path).or_insert_with(|| Found {
            name: sighting.name,
            place: sighting.place.clone(),
            links: Vec::new(),
            loads: Vec::new(),
            is_skipped: true,
        });
        if counts(found) {
            found.loads.push((sighting.agent, sighting.load));
        }
        found.is_skipped &= sighting.is_skipped;
        found.place.owner.take_if(|_| sighting.place.owner.is_none());
        sighting
            .links
            .into_iter()
            .for_each(|link| add_link(&mut found.links, link));
    }
    let is_a_part = |(path, found): &(&PathBuf, &Found)| {
        let may_be = found.is_skipped || (found.place.is_lone_file && paths::is_skill_md(path));
        may_be && path.ancestors().skip(1).any(|above| all.contains_key(above))
    };
    for part in Vec::from_iter(all.iter().filter(is_a_part).map(|(path, _)| path.clone())) {
        all.remove(&part);
    }
    all.par_iter_mut().for_each(|(path, found)| {
        let inside = found
            .place
            .project
            .as_ref()
            .and_then(|project| path.strip_prefix(&**project).ok());
        if found.place.owner.is_none() {
            found.place.owner = installed_under(inside.unwrap_or(path));
        }
    });
    all
}
