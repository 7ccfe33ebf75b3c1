//! Records the skills that a change of ours touches, just before it and just after.

use super::bounds::STORE_BYTES;
use super::found::{self, Sighting};
use super::history::{self, History, SkillId, Tracked};
use super::recording::{Occasion, Recording};
use super::updates;
use crate::base::error::Result;
use crate::base::language::Phrase;
use crate::base::paths;
use crate::disk::Disk;
use crate::edit::step::Step;
use crate::edit::{Moves, Plan};
use crate::model::{Skill, View};
use crate::os::environment::Environment;
use crate::os::{files, log};
use foldhash::HashSet;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

/// The skills whose files, links or verdicts a plan changes, as agents see them before it and after.
#[derive(Clone, Default)]
pub struct Concerned {
    pub before: Vec<Sighting>,
    pub after: Vec<Sighting>,
    /// Those whose news the plan answers, as a restore does.
    pub settled: Vec<SkillId>,
    /// The real folders that it fills from their sources.
    pub delivered: Vec<PathBuf>,
    /// The one that it merges an overwritten edit into.
    pub merged: Option<SkillId>,
    pub is_undo_or_redo: bool,
}

/// The paths that a plan writes, and the folders above them.
pub struct Written<'a> {
    tops: HashSet<&'a Path>,
    holders: HashSet<&'a Path>,
}

impl<'a> Written<'a> {
    pub fn by(steps: &'a [Step]) -> Self {
        let tops = HashSet::from_iter(steps.iter().flat_map(Step::paths));
        Self {
            holders: tops.iter().flat_map(|path| path.ancestors().skip(1)).collect(),
            tops,
        }
    }

    pub fn has(&self, path: &Path) -> bool {
        self.tops.contains(path)
    }

    /// Whether a step is at this path, below it or above it.
    pub fn reaches(&self, path: &Path) -> bool {
        self.holders.contains(path) || path.ancestors().any(|above| self.has(above))
    }

    fn touches(&self, skill: &Skill) -> bool {
        let holds_one = paths::is_skill_md(&skill.real) && self.holders.contains(paths::parent(&skill.real));
        holds_one || skill.real.ancestors().any(|above| self.tops.contains(above))
    }
}

impl Concerned {
    /// From one agent's view in one project, before the plan and after it.
    pub fn between(env: &Environment, sides: [(&Disk, &View); 2], written: &Written) -> Self {
        let [before, mut after] = [0, 1].map(|side| {
            let (disk, view) = sides[side];
            let others = sides[1 - side].1.by_file();
            let differs = |skill: &&Skill| {
                let is_alike =
                    |other: &&Skill| other.is_usable() == skill.is_usable() && other.locations().eq(skill.locations());
                !others.get(&*skill.real).is_some_and(is_alike) || written.touches(skill)
            };
            Vec::from_iter(
                view.skills
                    .iter()
                    .filter(differs)
                    .flat_map(|skill| Sighting::of(disk, env, view, skill)),
            )
        });
        let stay = HashSet::from_iter(after.iter().map(|sighting| sighting.path.clone()));
        after.extend(
            before
                .iter()
                .filter(|sighting| !stay.contains(&sighting.path))
                .cloned()
                .map(Sighting::lost),
        );
        Self {
            before,
            after,
            ..Self::default()
        }
    }

    pub fn joined(parts: Vec<Self>) -> Self {
        let mut all = Self::default();
        for part in parts {
            all.before.extend(part.before);
            all.after.extend(part.after);
        }
        all
    }
}

/// Runs `change`, which carries out `plan`. The caller holds the data folder's lock. A store that fails never stops it.
pub fn around<T>(
    env: &Environment,
    plan: &Plan,
    summary: &Phrase,
    concerned: &Concerned,
    change: impl FnOnce() -> Result<T>,
) -> Result<T> {
    if plan.is_empty() || !super::is_on(env).unwrap_or(false) {
        return change();
    }
    let attempt = |sightings: &[Sighting], settled: &[SkillId], occasion: Occasion| {
        let recorded = history::with(env, |history| {
            // Only the one snapshot that is under way can come in between, since the next waits for our change.
            while !record(env, history, &plan.steps, sightings, settled, occasion)? {}
            Ok(())
        });
        if let Err(error) = recorded {
            tracing::warn!(cause = log::failure(&error), "a change of our own was not recorded");
        }
    };
    attempt(&concerned.before, &[], Occasion::BeforeOurChange);
    let done = change()?;
    let moves = &Moves::of(&plan.steps);
    attempt(
        &concerned.after,
        &concerned.settled,
        Occasion::AfterOurChange {
            summary,
            moves,
            delivered: &concerned.delivered,
            restored: &concerned.settled,
            merged: concerned.merged,
            is_undo_or_redo: concerned.is_undo_or_redo,
        },
    );
    Ok(done)
}

/// False if something else has written to the history meanwhile.
fn record(
    env: &Environment,
    history: &mut History,
    steps: &[Step],
    sightings: &[Sighting],
    settled: &[SkillId],
    occasion: Occasion,
) -> Result<bool> {
    let facts = history.facts()?;
    let mut found = found::gather(sightings.to_vec());
    found.retain(|_, found| found.place.owner.is_none());
    let written = BTreeSet::from_iter(steps.iter().flat_map(Step::paths));
    let places = written
        .iter()
        .flat_map(|path| path.ancestors())
        .chain(found.keys().map(|path| &**path));
    let mut known: BTreeMap<SkillId, Tracked> = BTreeMap::new();
    let mut add = |skills: Vec<Tracked>| known.extend(skills.into_iter().map(|skill| (skill.id, skill)));
    let mut has_a_stranger = false;
    for place in BTreeSet::<&Path>::from_iter(places) {
        let skills = history.skills_at(place)?;
        has_a_stranger |= skills.is_empty() && found.contains_key(place);
        add(skills);
    }
    for path in &written {
        add(history.skills_below(path)?);
    }
    // It may have been moved here since the last snapshot.
    if has_a_stranger && matches!(occasion, Occasion::BeforeOurChange) {
        add(history
            .skills()?
            .into_iter()
            .filter(|skill| !files::is_present(skill.path()))
            .collect());
    }
    let recorded = Recording {
        env,
        disk: &Disk::default(),
        facts: &facts,
        found: &found,
        occasion,
        limit: STORE_BYTES,
    }
    .run(history, &Vec::from_iter(known.into_values()))?;
    history.changing(|stored| {
        if stored.generation != facts.generation {
            return Ok(false);
        }
        updates::save(history, recorded.updates)?;
        for &id in settled {
            if let Some(mut skill) = history.find(id)? {
                skill.unseen_from = None;
                history.save(&mut skill)?;
            }
        }
        Ok(true)
    })
}
