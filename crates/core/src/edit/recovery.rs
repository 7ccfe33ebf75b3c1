//! The change under way, and taking it back after an error or a kill. `transaction` gives the order of the writes.

use super::journal::{Journal, JournalEntry};
use super::step::{Content, Step};
use super::{run, unsaved};
use crate::base::error::{Error, Result};
use crate::base::language::{Phrase, msg};
use crate::os::environment::Environment;
use crate::os::{files, write};
use crate::store::variable_owners::Owners;
use crate::store::{notices, records};
use std::path::PathBuf;

pub(super) struct Pending<'a> {
    pub journal: &'a Journal<'a>,
    /// As it will be once it is committed.
    pub entry: JournalEntry,
    /// In the order in which they run.
    pub steps: Vec<Step>,
    /// How many of them have begun.
    pub begun: usize,
}

fn pending_file(journal: &Journal) -> PathBuf {
    journal.folder.join("pending.json")
}

/// Its length is the number of steps that have begun.
fn progress_file(journal: &Journal) -> PathBuf {
    journal.folder.join("progress")
}

/// Rolls back a change that a killed process left half made. It writes nothing if there is none.
pub fn recover(env: &Environment) -> Result<()> {
    let journal = Journal::of(env);
    let pending = pending_file(&journal);
    if !files::is_present(&pending) && !write::has_staged(&pending) && !files::is_present(&progress_file(&journal)) {
        return Ok(());
    }
    let _lock = write::lock_data_folder(&env.data_folder())?;
    recover_pending(&journal)
}

/// The way out of [`Error::Stuck`]: leaves the files as they are, and sets the change aside with their old contents.
pub fn give_up_recovery(env: &Environment) -> Result<()> {
    let _lock = write::lock_data_folder(&env.data_folder())?;
    let journal = Journal::of(env);
    let Some(pending) = Pending::load(&journal)? else {
        return Ok(());
    };
    let change = pending.entry.shown(env).summary;
    pending.set_aside(msg!("\"{change}\" stopped partway, and was left so.", change))
}

/// The caller holds the lock on the data folder.
pub(super) fn recover_pending(journal: &Journal) -> Result<()> {
    write::discard_staged(&pending_file(journal));
    let Some(mut pending) = Pending::load(journal)? else {
        return write::erase(&progress_file(journal));
    };
    if pending.is_committed()? {
        return pending.finish(&pending.steps);
    }
    tracing::warn!(
        change = pending.entry.change.id,
        begun = pending.begun,
        "rolling back an interrupted change"
    );
    if let Some(step) = pending.steps[..pending.begun].last() {
        run::clear_debris(step);
    }
    pending.roll_back()
}

impl<'a> Pending<'a> {
    fn load(journal: &'a Journal<'a>) -> Result<Option<Self>> {
        let Some(entry) = records::load::<JournalEntry>(journal.env, &pending_file(journal))? else {
            return Ok(None);
        };
        let steps = entry.steps_to_run();
        let begun = match files::metadata(&progress_file(journal)) {
            Ok(progress) => steps.len().min(progress.len() as usize),
            Err(error) if files::is_absence(&error) => begun_at_most(&steps)?,
            Err(error) => return Err(Error::reading(&progress_file(journal))(error)),
        };
        Ok(Some(Self {
            journal,
            entry,
            steps,
            begun,
        }))
    }

    pub fn save(&self) -> Result<()> {
        records::save(self.journal.env, &pending_file(self.journal), &self.entry)
    }

    pub fn set_begun(&mut self, begun: usize) -> Result<()> {
        write::set_length(&progress_file(self.journal), begun as u64)?;
        self.begun = begun;
        Ok(())
    }

    pub fn is_committed(&self) -> Result<bool> {
        Ok(self
            .journal
            .load(self.entry.change.id)?
            .is_some_and(|saved| saved.change == self.entry.change))
    }

    /// What follows the commit. It is safe to repeat. `asked` are the steps before any move became a copy.
    pub fn finish(&self, asked: &[Step]) -> Result<()> {
        let id = self.entry.change.id;
        write::discard_staged(&self.journal.file_of(id));
        self.journal.note_for_redo(&self.entry.change)?;
        unsaved::follow(self.journal.env, asked, &|hash| self.journal.contents(id, hash));
        follow_with_variables(self.journal.env, asked);
        self.clear()?;
        self.journal.prune_after(id)
    }

    fn clear(&self) -> Result<()> {
        write::erase(&pending_file(self.journal))?;
        write::erase(&progress_file(self.journal))
    }

    pub fn roll_back(&mut self) -> Result<()> {
        let folder = self.journal.folder_of(self.entry.change.id);
        let left = self.take_back_steps().map_err(|cause| Error::Stuck {
            journal: folder.clone(),
            cause: cause.into(),
        })?;
        if let Some(path) = left {
            let env = self.journal.env;
            return self.set_aside(msg!(
                "\"{change}\" stopped partway. {path} has changed since, so not all of it was taken back. Anything that it removed is in the trash.",
                change = self.entry.shown(env).summary,
                path = env.show(&path)
            ));
        }
        if self.is_new() {
            write::erase(&folder)?;
        }
        for file in records::inside(&folder)?.iter().filter(|file| write::is_staged(file)) {
            write::erase(file)?;
        }
        self.clear()
    }

    /// Returns a path that someone else has changed since, and that is therefore left as it is.
    fn take_back_steps(&mut self) -> Result<Option<PathBuf>> {
        let mut left = None;
        while let Some(step) = self.steps[..self.begun].last() {
            let back = step.reversed();
            if run::is_ready(&back)? {
                run::perform(&back, &|hash| Ok(self.journal.blob(self.entry.change.id, hash)))?;
            } else if !run::is_ready(step)? {
                left = step.paths().next().map(PathBuf::from);
                // The steps before a move may be what makes its destination findable, as a trash record does.
                if matches!(step, Step::Move { .. }) {
                    break;
                }
            }
            self.set_begun(self.begun - 1)?;
        }
        Ok(left)
    }

    /// Whether it is a change that the history does not have yet, and not an undo or a redo.
    fn is_new(&self) -> bool {
        !files::is_present(&self.journal.file_of(self.entry.change.id))
    }

    fn set_aside(&self, what: Phrase) -> Result<()> {
        let mut paths = vec![pending_file(self.journal), progress_file(self.journal)];
        if self.is_new() {
            paths.push(self.journal.folder_of(self.entry.change.id));
        }
        notices::set_aside(
            self.journal.env,
            &paths.iter().map(PathBuf::as_path).collect::<Vec<_>>(),
            what,
        )
    }
}

/// Version 1 recorded no progress. No step has begun after a move that is still to be made, and the files beyond that
/// move are the user's, however like ours they look.
fn begun_at_most(steps: &[Step]) -> Result<usize> {
    let mut begun = 0;
    for (index, step) in steps.iter().enumerate() {
        let shows = match step {
            Step::Move { from, to, .. } if files::is_present(from) && !files::is_present(to) => break,
            Step::Move { to, .. } => files::is_present(to),
            Step::Put {
                path,
                after: Some(Content::Folder { .. }),
                ..
            } => files::is_folder(path),
            Step::Put {
                path,
                before: Some(Content::Folder { .. }),
                ..
            } => !files::is_present(path),
            Step::Put { .. } => run::is_ready(&step.reversed())? && !run::is_ready(step)?,
        };
        if shows {
            begun = index + 1;
        }
    }
    Ok(begun)
}

/// A skill's values in the keychain stay its own, wherever it goes. On a failure it does without them.
fn follow_with_variables(env: &Environment, steps: &[Step]) {
    let followed = Owners::follow(env, |owners| {
        for step in steps {
            if let Step::Move { from, to, .. } = step {
                owners.moved(from, to);
            }
        }
    });
    if let Err(error) = followed {
        tracing::warn!(
            cause = crate::os::log::failure(&error),
            "variables did not follow a change"
        );
    }
}
