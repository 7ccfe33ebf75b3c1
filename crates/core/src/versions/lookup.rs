//! Finds the skills that a user's word means, gone ones too, and the version that the user saw last.

use super::history::{Cause, History, Tracked};
use super::news::{self, OutsideKind};
use crate::base::error::{Error, Result};
use crate::base::paths;
use crate::disk::Disk;
use crate::os::environment::Environment;
use std::path::{Path, PathBuf};

pub enum Meant {
    Skill(Box<Tracked>),
    /// The skills that lie in a folder, or were linked from it.
    Root(Vec<Tracked>),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    List,
    Restore,
    /// It cannot be taken back, so nothing is guessed between a skill that is gone and one that is there.
    Forget,
}

/// `given` is a name, a skill's folder or file, a link to one, or a root, also as it was before a move. A relative path
/// starts at `from`.
pub fn find(env: &Environment, history: &History, given: &str, from: &Path, purpose: Purpose) -> Result<Meant> {
    if given.is_empty() {
        return Err(Error::NoSuchSkill(String::new()));
    }
    let mut all = history.skills()?;
    all.retain(|skill| !skill.state.is_gone || (skill.place.owner.is_none() && !skill.is_forgotten()));
    let only = |mut fitting: Vec<&Tracked>| {
        let preferences: [&dyn Fn(&Tracked) -> bool; 4] = [
            &|skill| skill.place.is_reached_from(&env.project),
            &|skill| skill.place.owner.is_none(),
            &|skill| purpose != Purpose::Restore || skill.has_news(),
            &|skill| purpose == Purpose::Forget || !skill.state.is_gone || skill.has_news(),
        ];
        for is_preferred in preferences {
            if fitting.iter().any(|skill| is_preferred(skill)) {
                fitting.retain(|skill| is_preferred(skill));
            }
        }
        let comes_later = |skill: &Tracked| skill.state.is_gone != (purpose == Purpose::Restore);
        fitting.sort_by_key(|skill| (skill.path(), comes_later(skill), std::cmp::Reverse(skill.id)));
        fitting.dedup_by_key(|skill| skill.path());
        match fitting[..] {
            [] => None,
            [only] => Some(Ok(Meant::Skill(Box::new(only.clone())))),
            _ => Some(Err(Error::Ambiguous {
                name: given.to_owned(),
                paths: fitting.iter().map(|skill| skill.path().to_owned()).collect(),
            })),
        }
    };
    let among = |fits: &dyn Fn(&Tracked) -> bool| Vec::from_iter(all.iter().filter(|skill| fits(skill)));
    let disk = Disk::default();
    let path = env.resolve(given, from);
    let ways = [disk.resolve_parents(&path), disk.real(&path)];
    let is_at = |skill: &Tracked, way: &Path| {
        let folder = if paths::is_skill_md(way) {
            paths::parent(way)
        } else {
            way
        };
        let is_a_link_to_it =
            |at: &Path| at == folder && !disk.exists(at) && at.file_name() == skill.path().file_name();
        skill.path() == way || skill.path() == folder || skill.links.iter().any(|link| is_a_link_to_it(&link.at))
    };
    let is_inside = |skill: &Tracked| {
        let mut places = skill
            .links
            .iter()
            .map(|link| &*link.at)
            .chain([skill.path(), &skill.place.root]);
        places.any(|place| ways.iter().any(|way| place.starts_with(way)))
    };
    let found = only(among(&|skill| skill.name == given))
        .or_else(|| ways.iter().find_map(|way| only(among(&|skill| is_at(skill, way)))))
        .or_else(|| only(among(&|skill| skill.path().file_name() == Some(given.as_ref()))));
    if let Some(found) = found {
        return found;
    }
    let inside = among(&is_inside);
    if !inside.is_empty() {
        return Ok(Meant::Root(inside.into_iter().cloned().collect()));
    }
    let mut events = history.all_events()?;
    let was_there = |earlier: &Path| {
        let is_its_path = |way: &PathBuf| way == earlier || (paths::is_skill_md(way) && paths::parent(way) == earlier);
        earlier.file_name() == Some(given.as_ref()) || ways.iter().any(is_its_path)
    };
    events.retain(|event| was_there(&event.state.path));
    only(among(&|skill| events.iter().any(|event| event.skill == skill.id)))
        .unwrap_or_else(|| Err(Error::NoSuchSkill(given.to_owned())))
}

/// The version that the user saw last. For one that they have never seen, it is the one before the present.
pub fn last_seen(history: &History, skill: &Tracked) -> Result<u32> {
    let present = skill.state.version;
    Ok(match news::of_skill(history, skill)? {
        Some(change) if change.kind == OutsideKind::Moved => present,
        Some(change) if change.kind == OutsideKind::New => {
            let versions = history.versions(skill.id)?;
            versions
                .iter()
                .rev()
                .nth(1)
                .map_or(present, |event| event.state.version)
        }
        change => change.and_then(|change| change.before).unwrap_or(present),
    })
}

/// Of a root's skills, those that have changed, gone or lost a link since the user last looked. If there are none, it is
/// those that went last. What is new stays.
pub fn to_restore(history: &History, mut skills: Vec<Tracked>) -> Result<Vec<Tracked>> {
    use OutsideKind::{Changed, Gone, Unloaded};
    skills.retain(|skill| skill.place.owner.is_none());
    let news = news::all(history)?;
    let wanted = news
        .iter()
        .filter(|change| matches!(change.kind, Gone | Changed | Unloaded) && change.branch.is_none());
    let wanted = foldhash::HashSet::from_iter(wanted.map(|change| change.skill.id));
    if skills.iter().any(|skill| wanted.contains(&skill.id)) {
        skills.retain(|skill| wanted.contains(&skill.id));
        return Ok(skills);
    }
    let mut gone = Vec::new();
    for skill in skills {
        let end = history
            .events(skill.id)?
            .pop()
            .filter(|last| last.state.is_gone && last.cause == Cause::Outside);
        if let Some(at) = end
            .map(|end| end.noticed)
            .or(skill.unreadable.as_ref().map(|unreadable| unreadable.since))
        {
            gone.push((at, skill));
        }
    }
    let last = gone.iter().map(|(at, _)| *at).max().unwrap_or(0);
    Ok(gone
        .into_iter()
        .filter(|(at, _)| last - at <= news::ONE_EVENT)
        .map(|(_, skill)| skill)
        .collect())
}
