//! Undo and redo: which change is next, and its steps fitted to what has happened since.

use super::blob::{Blob, Blobs};
use super::journal::{Change, Journal, JournalEntry};
use super::step::{Content, Step};
use super::transaction::commit;
use super::{Plan, Planner, rehearsal, settings_merge, trash};
use crate::base::error::{Error, Result};
use crate::base::language::{Phrase, msg};
use crate::base::paths;
use crate::disk::Disk;
use crate::os::environment::Environment;
use crate::os::files;
use crate::store::shelf::Shelf;
use crate::store::{OwnFiles, StoredPath};
use std::collections::HashSet;
use std::path::{Path, PathBuf};

#[derive(Clone, Copy, PartialEq)]
pub enum Direction {
    Undo,
    Redo,
}

/// The change that a plain undo or redo would turn.
pub fn next(env: &Environment, direction: Direction) -> Result<Option<Change>> {
    let found = UndoRedo::next(&Journal::of(env), direction)?;
    Ok(found.map(|undo_redo| Change {
        undone: direction == Direction::Redo,
        ..undo_redo.entry.shown(env)
    }))
}

/// An undo or a redo that has been worked out but not made.
pub struct UndoRedo {
    /// As it will be afterwards.
    entry: JournalEntry,
    blobs: Blobs,
    notes: Vec<Phrase>,
    /// As its steps would leave it.
    disk: Disk,
    /// Steps were dropped, since what they were about has left the trash.
    is_partial: bool,
    /// The steps that kept projects in step with their sets, those that no longer fit included.
    pub upkeep: Vec<Step>,
    /// It does more than bring back the state of a moment ago, so the projects must be reconciled afresh.
    pub needs_upkeep: bool,
}

impl UndoRedo {
    /// By default of the latest change that stands, or of the one that was undone last. Later work is never overwritten.
    pub fn prepare(journal: &Journal, id: Option<u32>, direction: Direction) -> Result<UndoRedo> {
        let nothing = || match direction {
            Direction::Undo => Error::Refused(msg!("There is nothing to undo.")),
            Direction::Redo => Error::Refused(msg!("There is nothing to redo.")),
        };
        let mut undo_redo = match id {
            None => Self::next(journal, direction)?.ok_or_else(nothing)?,
            Some(id) => {
                let entry = journal.entry(id)?;
                if entry.change.undone != (direction == Direction::Redo) {
                    return Err(nothing());
                } else if journal.is_forgotten(id) {
                    return Err(Error::Refused(msg!(
                        "The history no longer has the files of that change."
                    )));
                }
                let gone = msg!(
                    "What change {id} needs is no longer in the trash, so it stays as it is.",
                    id
                );
                Self::of(journal, entry, &mut HashSet::new())?.ok_or(Error::Refused(gone))?
            }
        };
        undo_redo
            .fit_to_the_disk(journal, direction)
            .map_err(|error| undo_redo.name_later_change(journal, error))?;
        Ok(undo_redo)
    }

    /// Steps over the changes whose skills have been deleted for good, or forgotten.
    fn next(journal: &Journal, direction: Direction) -> Result<Option<UndoRedo>> {
        let ids = match direction {
            Direction::Undo => journal.ids()?,
            Direction::Redo => journal.redo_stack()?.into_iter().rev().collect(),
        };
        let mut erased = HashSet::new();
        for id in ids {
            if let Some(entry) = journal.load(id)?
                && !journal.is_forgotten(id)
                && entry.change.undone == (direction == Direction::Redo)
                && let Some(undo_redo) = Self::of(journal, entry, &mut erased)?
            {
                return Ok(Some(undo_redo));
            }
        }
        Ok(None)
    }

    /// `None` if nothing of the change can be undone or redone. `erased` has the paths of what is gone for good, and grows.
    fn of(journal: &Journal, mut entry: JournalEntry, erased: &mut HashSet<PathBuf>) -> Result<Option<UndoRedo>> {
        let env = journal.env;
        let id = entry.change.id;
        entry.change.undone = !entry.change.undone;
        let mut steps = entry.steps_to_run();
        let needed = trash::needed_by(env, &steps, &|hash| journal.contents(id, hash))?;

        let mut out_of_reach = erased.clone();
        let mut notes = Vec::new();
        for item in &needed.missing {
            let is_replaced = steps
                .iter()
                .any(|step| matches!(step, Step::Put { path, before: Some(_), .. } if **path == item.origin));
            if is_replaced || !files::is_present(&item.origin) {
                erased.insert(item.origin.clone());
            }
            out_of_reach.extend([item.origin.clone(), item.item_folder.clone(), item.record.clone()]);
            notes.push(msg!(
                "{name} is no longer in the trash, and stays as it is.",
                name = item.name
            ));
        }
        // A link to what cannot come back would lead nowhere.
        while let Some(link) = steps.iter().find_map(|step| link_into(step, &out_of_reach)) {
            out_of_reach.insert(link);
        }
        let is_out_of_reach = |step: &mut Step| {
            step.paths()
                .flat_map(Path::ancestors)
                .any(|path| out_of_reach.contains(path))
        };
        let dropped: Vec<_> = steps.extract_if(.., is_out_of_reach).collect();

        let ours = OwnFiles::of(env);
        let mut is_spent = !needed.missing.is_empty() && needed.present == 0;
        is_spent |= !dropped.is_empty() && !steps.iter().any(|step| is_visible(step, &ours));
        for step in &dropped {
            // A rename or move of what is gone: what came before it knew the skill by its earlier place.
            if let Step::Move { from, to, .. } = step
                && erased.contains(&**from)
            {
                erased.insert(to.to_path_buf());
                is_spent = true;
            }
        }
        entry.set_steps_to_run(&steps);
        Ok((!is_spent).then(|| UndoRedo {
            entry,
            blobs: Blobs::new(),
            notes,
            disk: Disk::default(),
            is_partial: !dropped.is_empty(),
            upkeep: Vec::new(),
            needs_upkeep: false,
        }))
    }

    fn fit_to_the_disk(&mut self, journal: &Journal, direction: Direction) -> Result<()> {
        let upkeep: HashSet<_> = self.entry.upkeep.iter().map(|path| path.to_path_buf()).collect();
        let is_upkeep = |step: &&Step| step.paths().all(|path| upkeep.contains(path));
        self.upkeep = self.entry.steps_to_run().iter().filter(is_upkeep).cloned().collect();
        let mut steps = self.entry.steps_to_run();
        // A file that has come in the meantime may be the team's, and is not merged into.
        steps.retain(|step| !matches!(step, Step::Put { path, before: None, after: Some(Content::File { .. }), .. } if upkeep.contains(&**path) && files::is_present(path)));
        let shelf = Disk::default().real(&Shelf::folder(journal.env));
        let needs_shelf = |step: &Step| matches!(step, Step::Move { to, .. } if paths::parent(to) == shelf);
        if !files::is_present(&shelf)
            && steps.iter().any(needs_shelf)
            && !steps.iter().flat_map(Step::paths).any(|path| path == shelf)
        {
            steps.insert(0, Step::put(&shelf, None, Some(Content::Folder { mode: None })));
        }
        let mut blobs = Blobs::new();
        let steps = settings_merge::fit(journal.env, steps, &|hash| self.contents(journal, hash), &mut blobs)?;
        self.blobs = blobs;
        let rules = rehearsal::Rules {
            upkeep: upkeep.clone(),
            is_redo: direction == Direction::Redo,
            forgives_records: self.is_partial,
        };
        let (steps, disk) = rehearsal::rehearse(journal.env, steps, &|hash| self.contents(journal, hash), rules)?;
        self.entry.set_steps_to_run(&steps);
        self.needs_upkeep = direction == Direction::Redo
            || steps.iter().filter(is_upkeep).count() < self.upkeep.len()
            || !self.later_changes(journal)?.is_empty();
        self.disk = disk;
        Ok(())
    }

    pub fn contents(&self, journal: &Journal, hash: &str) -> Result<Vec<u8>> {
        self.blobs
            .get(hash)
            .map_or_else(|| journal.contents(self.entry.change.id, hash), Blob::bytes)
    }

    /// Those that stand, the latest first.
    fn later_changes(&self, journal: &Journal) -> Result<Vec<JournalEntry>> {
        let mut later = Vec::new();
        for id in journal.ids()?.into_iter().take_while(|id| *id > self.entry.change.id) {
            later.extend(journal.load(id)?.filter(|entry| !entry.change.undone));
        }
        Ok(later)
    }

    pub fn name_later_change(&self, journal: &Journal, error: Error) -> Error {
        let (Error::Changed(path), Ok(later)) = (&error, self.later_changes(journal)) else {
            return error;
        };
        let touches = |step: &Step| match step {
            Step::Put {
                path: own,
                before,
                after,
                ..
            } => {
                let is_folder = matches!(before.as_ref().or(after.as_ref()), Some(Content::Folder { .. }));
                own.starts_with(path) || (!is_folder && path.starts_with(&**own))
            }
            Step::Move { .. } => step.paths().any(|own| path.starts_with(own)),
        };
        match later.iter().find(|entry| entry.steps.iter().any(touches)) {
            None => error,
            Some(entry) => Error::Refused(msg!(
                "Change {id}, \"{later}\", came later and also changed {path}. Undo that one first.",
                id = entry.change.id,
                later = entry.shown(journal.env).summary,
                path = journal.env.show(path)
            )),
        }
    }

    /// A plan that has its steps and its notes, for more to be added. `disk` is as it is now.
    pub fn planner<'a>(&self, journal: &Journal<'a>, disk: &Disk) -> Result<Planner<'a>> {
        let mut planner = Planner::after(journal.env, &disk.with_plan_of(&self.disk), self.entry.steps_to_run());
        self.notes.iter().for_each(|note| planner.warn(note.clone()));
        for later in self.later_changes(journal)? {
            let later = later.summary();
            planner.note(msg!(
                "A later change stands, and may have relied on the state before this: {later}.",
                later
            ));
        }
        Ok(planner)
    }

    pub fn summary(&self) -> Phrase {
        self.entry.summary()
    }

    /// Takes over what was added to the plan from `planner`. A link that a later change made is that one's to remove.
    pub fn extend(&mut self, journal: &Journal, plan: &Plan) -> Result<()> {
        let own = self.entry.steps_to_run();
        for step in plan.steps.iter().skip(own.len()) {
            if let Step::Put {
                path,
                before: Some(Content::Link { .. }),
                ..
            } = step
                && !plan.upkeep.contains(&**path)
                && let refusal @ Error::Refused(_) = self.name_later_change(journal, Error::Changed(path.to_path_buf()))
            {
                return Err(refusal);
            }
        }
        self.entry.set_steps_to_run(&plan.steps);
        self.entry.upkeep.retain(|path| !plan.upkeep.contains(&**path));
        self.entry.upkeep.extend(plan.upkeep.iter().map(StoredPath::from));
        self.blobs.extend(plan.blobs.clone());
        Ok(())
    }

    /// The caller has held the lock on the data folder since `prepare`.
    pub fn commit(self, journal: &Journal) -> Result<Change> {
        commit(journal, self.entry, &self.blobs)
    }
}

/// Whether the user would notice it: it is neither our own bookkeeping nor an empty folder.
fn is_visible(step: &Step, ours: &OwnFiles) -> bool {
    match step {
        Step::Move { .. } => true,
        Step::Put {
            path, before, after, ..
        } => !ours.hold(path) && !matches!(before.as_ref().or(after.as_ref()), Some(Content::Folder { .. })),
    }
}

/// The link that a step makes, if it leads into one of these paths and is not among them yet.
fn link_into(step: &Step, paths: &HashSet<PathBuf>) -> Option<PathBuf> {
    let Step::Put {
        path,
        after: Some(Content::Link { target }),
        ..
    } = step
    else {
        return None;
    };
    let aim = Disk::default().resolve_parents(&paths::parent(path).join(&**target));
    let is_new = !paths.contains(&**path) && aim.ancestors().any(|above| paths.contains(above));
    is_new.then(|| path.to_path_buf())
}
