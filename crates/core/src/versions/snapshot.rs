//! Records all that differs on the whole machine: in the home, and in every project that we know.

use super::bounds::{self, STORE_BYTES};
use super::found::{self, Sighting};
use super::history::{self, Facts, History, Tracked};
use super::recording::{Occasion, Recording};
use super::updates;
use crate::base::error::Result;
use crate::edit;
use crate::model::{AgentId, Scope, View};
use crate::os::environment::Environment;
use crate::os::write;
use crate::store::config::Config;
use crate::store::{contents, records};
use crate::survey::Survey;
use foldhash::HashSet;
use rayon::prelude::*;
use std::collections::BTreeSet;
use std::path::PathBuf;

/// After so many tries that a change of ours has overtaken, changes wait for the snapshot.
const POLITE_TRIES: usize = 3;

/// Settings that cannot be read may say no.
pub fn is_on(env: &Environment) -> Result<bool> {
    Ok(!Config::load(env)?.no_versions)
}

/// Of what happens while they are off, only a skill that has gone is news afterwards.
pub fn turn(env: &Environment, on: bool) -> Result<()> {
    Config::update(env, |config| config.no_versions = !on)?;
    if on {
        return Ok(());
    }
    history::if_any(env, |history| {
        history.changing(|facts| {
            facts.last_snapshot = None;
            facts.agents.clear();
            Ok(())
        })
    })
}

/// Returns whether there was anything to record. It does nothing while versions are off.
pub fn snapshot(env: &Environment) -> Result<bool> {
    snapshot_within(env, STORE_BYTES)
}

/// Files are read without the data folder's lock, so that a first snapshot holds up no change.
pub fn snapshot_within(env: &Environment, limit: u64) -> Result<bool> {
    let _alone = if is_on(env)? {
        write::lock_data_folder(&contents::folder(env))?
    } else {
        return Ok(false);
    };
    let mut tries = 0;
    loop {
        let config = Config::load(env)?;
        if config.no_versions {
            return Ok(false);
        }
        let recorded = history::with(env, |history| {
            if tries >= POLITE_TRIES {
                return edit::exclusively(env, |_| record(env, &config, history, history.facts()?, limit));
            }
            // No change is half made at this point, and any that begins later shows in the generation.
            let facts = edit::exclusively(env, |_| history.facts())?;
            record(env, &config, history, facts, limit)
        })?;
        if let Some(is_visible) = recorded {
            if is_visible {
                bounds::thin(env, limit)?;
            }
            return Ok(is_visible);
        }
        tries += 1;
    }
}

/// `None` if something else has written to the history meanwhile.
fn record(env: &Environment, config: &Config, history: &mut History, facts: Facts, limit: u64) -> Result<Option<bool>> {
    let started = records::now();
    // The flags of one command must not change what is recorded.
    let home = Environment {
        trusted: Some(true),
        added: config.added_folders.clone(),
        no_skills: false,
        ..env.in_project(&env.real_home)
    };
    let mut agents = BTreeSet::from_iter(crate::agents::shown(&Default::default(), &home));
    // One whose folder has been deleted is no longer found, and has lost its skills with it.
    let was_asked =
        |agent: &AgentId| facts.agents.contains_key(agent.id()) && config.agents.get(agent.id()) != Some(&false);
    agents.extend(AgentId::all(env).filter(was_asked));
    let agents = Vec::from_iter(agents);
    let store = &mut *history.store;
    let (survey, known) = rayon::join(
        || Survey::new(home.clone(), &agents),
        || History::new(env, store).skills(),
    );
    let known = known?;
    let mut next = facts.clone();
    let mut sightings = Vec::new();
    let mut take_in = |view: &View, more: Vec<Sighting>| {
        next.roots
            .extend(view.roots.iter().map(|root| root.path.to_string_lossy().into_owned()));
        sightings.extend(more);
    };
    for view in &survey.views {
        take_in(view, found::sightings(&survey.disk, &home, view));
    }
    for (env, view) in in_projects(&survey, &projects(env, &known)?) {
        take_in(&view, found::sightings(&survey.disk, &env, &view));
    }
    let folder_of = |agent: &AgentId| {
        (
            agent.id().to_owned(),
            agent.rules().folder(&home).to_string_lossy().into_owned(),
        )
    };
    next.agents = agents.iter().map(folder_of).collect();
    let is_steady = |agent: &&AgentId| facts.agents.get(agent.id()) == next.agents.get(agent.id());
    let recorded = Recording {
        env: &home,
        disk: &survey.disk,
        facts: &facts,
        found: &found::gather(sightings),
        occasion: Occasion::Snapshot {
            steady: &Vec::from_iter(agents.iter().filter(is_steady).copied()),
        },
        limit,
    }
    .run(history, &known)?;
    // Freeing a large survey takes a while, and nothing should wait for it.
    std::thread::spawn(move || drop((survey, known)));
    next.heads.extend(recorded.heads);
    if recorded.updates.is_empty() && next == facts && facts.last_snapshot.is_some() {
        return Ok(Some(false));
    }
    let is_visible = recorded.updates.iter().any(|update| update.is_visible);
    history.changing(|stored| {
        if stored.generation != facts.generation {
            return Ok(None);
        }
        *stored = next;
        stored.last_snapshot = Some(started);
        updates::save(history, recorded.updates)?;
        Ok(Some(is_visible))
    })
}

/// A project in which a snapshot has found skills stays known to it.
fn projects(env: &Environment, known: &[Tracked]) -> Result<BTreeSet<PathBuf>> {
    let mut projects = crate::projects::all(env)?;
    let earlier = BTreeSet::from_iter(known.iter().filter_map(|skill| skill.place.project.as_deref()));
    projects.extend(
        earlier
            .into_iter()
            .filter(|folder| crate::os::files::is_folder(folder))
            .map(Into::into),
    );
    Ok(projects)
}

/// Of the user's skills, these views have only the namesakes of projects' own.
fn in_projects(home: &Survey, projects: &BTreeSet<PathBuf>) -> Vec<(Environment, View)> {
    let pairs = Vec::from_iter(
        projects
            .iter()
            .flat_map(|project| home.views.iter().map(move |view| (project, view.agent))),
    );
    let scan = |names: &HashSet<String>| -> Vec<_> {
        let disk = home.disk_with_only(names).for_many_projects();
        let scan = |(project, agent): &(&PathBuf, AgentId)| {
            let env = home.env.in_project(project);
            let view = agent.scan(&disk, &env);
            (env, view)
        };
        pairs.par_iter().map(scan).collect()
    };
    if pairs.is_empty() {
        return Vec::new();
    }
    let views = scan(&HashSet::default());
    let mut own = HashSet::default();
    for (_, view) in &views {
        let skills = view
            .skills
            .iter()
            .filter(|skill| view.root_of(skill).scope == Scope::Project);
        own.extend(skills.map(|skill| &skill.name));
    }
    let shared = HashSet::from_iter(
        home.all_skills()
            .map(|(_, skill)| &skill.name)
            .filter(|name| own.contains(name))
            .cloned(),
    );
    if shared.is_empty() { views } else { scan(&shared) }
}
