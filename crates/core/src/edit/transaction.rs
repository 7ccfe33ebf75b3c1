//! Makes a change all or nothing, through errors, kills and power cuts.
//!
//! The writes come in this order, and each has reached the disk before the next begins:
//!
//! 1. A progress of 0, the entry as `pending.json`, and every version of the files concerned.
//! 2. For each step: a check that the disk is as it expects, a progress that counts it as begun, and the step.
//! 3. The entry in its own folder. This commits the change.
//!
//! So all begun steps but the last are done, and none after it is. The last was checked just before, so for that one
//! alone the disk can tell. `recovery` takes back exactly those steps.

use super::blob::{Blob, Blobs};
use super::journal::{Change, Journal, JournalEntry};
use super::recovery::{self, Pending};
use super::step::Step;
use super::{Plan, Planner, rehearsal, run, settings_merge};
use crate::base::error::{Error, Result};
use crate::base::paths;
use crate::disk::Disk;
use crate::os::environment::Environment;
use crate::os::{log, write};
use crate::store::{BaseDirs, StoredPath, contents, projects, records};
use std::io::ErrorKind;
use std::path::Path;

impl Plan {
    /// Makes the change, for a caller that is inside `exclusively`. `None` means that there was nothing to do.
    pub fn apply_in(&self, journal: &Journal) -> Result<Option<Change>> {
        let env = journal.env;
        projects::remember(env, &self.projects)?;
        if self.steps.is_empty() {
            return Ok(None);
        }
        self.prepare(env)?;
        let mut blobs = self.blobs.clone();
        let steps = settings_merge::fit(env, self.steps.clone(), &|hash| self.contents(hash), &mut blobs)?;
        if steps.iter().flat_map(Step::paths).any(|path| env.is_in_project(path)) {
            projects::remember(env, std::slice::from_ref(&env.project))?;
        }
        let id = journal.ids()?.first().map_or(1, |latest| latest + 1);
        let summary = self.summary.english();
        let change = Change {
            id,
            summary,
            at: records::now(),
            undone: false,
        };
        commit(
            journal,
            JournalEntry {
                change,
                phrase: Some(self.summary.clone()),
                upkeep: self.upkeep.iter().map(StoredPath::from).collect(),
                steps,
            },
            &blobs,
        )
        .map(Some)
    }

    /// Runs the steps in their order, and keeps no history of them. It is for a plan that may stop after any step.
    pub fn apply_without_history(&self, env: &Environment) -> Result<()> {
        exclusively(env, |journal| self.run_without_history(journal))
    }

    /// The same, for a caller that is inside `exclusively`.
    pub fn run_without_history(&self, journal: &Journal) -> Result<()> {
        self.prepare(journal.env)?;
        self.steps.iter().try_for_each(|step| {
            run::check(step)?;
            run::perform(step, &|hash| self.blob(hash))
        })
    }

    fn prepare(&self, env: &Environment) -> Result<()> {
        let now = Disk::default();
        let has_changed = |(path, digest): &&(std::path::PathBuf, _)| rehearsal::digest_of(&now, path) != *digest;
        if let Some((path, _)) = self.relied_on.iter().find(has_changed) {
            return Err(Error::Changed(path.clone()));
        }
        // A store that fails stops no change. The journal has these texts too, for as long as it has the change.
        if let Err(error) = contents::keep_originals(env, self.originals.iter().filter_map(Blob::text)) {
            tracing::warn!(
                cause = log::failure(&error),
                "the originals of a change were not stored"
            );
        }
        Ok(())
    }
}

/// Runs `work` while no other Skillscope writes, and with no change left half made.
pub fn exclusively<T>(env: &Environment, work: impl FnOnce(&Journal) -> Result<T>) -> Result<T> {
    let _lock = write::lock_data_folder(&env.data_folder())?;
    let journal = Journal::of(env);
    recovery::recover_pending(&journal)?;
    BaseDirs::note_those_of_version_1(env)?;
    work(&journal)
}

/// Runs the steps that lead to the state that `entry` records. `blobs` has the contents that the journal lacks.
pub(super) fn commit(journal: &Journal, entry: JournalEntry, blobs: &Blobs) -> Result<Change> {
    let asked = entry.steps_to_run();
    let mut pending = Pending {
        journal,
        steps: asked.clone(),
        entry,
        begun: 0,
    };
    if let Err(error) = run_all(&mut pending, blobs) {
        tracing::warn!(
            change = pending.entry.change.id,
            begun = pending.begun,
            "a change failed"
        );
        // The entry may be in place although syncing it failed.
        if !pending.is_committed()? {
            pending.roll_back()?;
            return Err(error);
        }
    }
    let change = pending.entry.shown(journal.env);
    tracing::info!(
        change = change.id,
        undone = change.undone,
        steps = asked.len(),
        "committed"
    );
    // The change stands from here on. What fails now is left for the next run to finish.
    if let Err(error) = pending.finish(&asked) {
        tracing::warn!(
            cause = crate::os::log::failure(&error),
            "a committed change was not cleared up"
        );
    }
    Ok(change)
}

fn run_all(pending: &mut Pending, blobs: &Blobs) -> Result<()> {
    let journal = pending.journal;
    let id = pending.entry.change.id;
    pending.set_begun(0)?;
    pending.save()?;
    journal.keep(id, blobs, &pending.steps)?;
    while let Some(step) = pending.steps.get(pending.begun).cloned() {
        let index = pending.begun;
        run::check(&step)?;
        pending.set_begun(index + 1)?;
        match (run::perform(&step, &|hash| Ok(journal.blob(id, hash))), &step) {
            (Ok(()), _) => {}
            (Err(Error::Write { cause, .. }), Step::Move { from, to, .. })
                if cause.kind() == ErrorKind::CrossesDevices =>
            {
                pending.set_begun(index)?;
                let (steps, blobs) = by_copying(journal.env, from, to)?;
                journal.keep(id, &blobs, &steps)?;
                pending.steps.splice(index..=index, steps);
                pending.entry.set_steps_to_run(&pending.steps);
                pending.save()?;
            }
            // It wrote nothing, so whatever is there now is someone else's.
            (Err(error @ (Error::Changed(_) | Error::Locked(_))), _) => {
                return pending.set_begun(index).and(Err(error));
            }
            (Err(error), _) => return Err(error),
        }
    }
    records::save(journal.env, &journal.file_of(id), &pending.entry)
}

/// A move between file systems: everything is written at the new place before anything leaves the old.
fn by_copying(env: &Environment, from: &Path, to: &Path) -> Result<(Vec<Step>, Blobs)> {
    let mut planner = Planner::new(env, &Disk::default());
    let tree = planner.tree(from)?;
    let mut steps = Vec::new();
    for (path, content) in &tree {
        steps.extend(paths::moved(path, from, to).map(|path| Step::put(&path, None, Some(content.clone()))));
    }
    for (path, content) in tree.into_iter().rev() {
        steps.push(Step::put(&path, Some(content), None));
    }
    Ok((steps, planner.into_blobs()))
}
