//! Makes a change all or nothing.
//!
//! The entry is saved as pending, the steps run, and then the entry is committed. A pending entry
//! that is not committed is rolled back: at once after an error, or by the next run after a kill.

use super::file_changes::{self};
use super::journal::{Change, Journal, JournalEntry};
use super::planner::{Plan, Planner};
use super::step::{self, Blobs, Step};
use super::unsaved;
use crate::base::error::{Error, Result};
use crate::base::language::say;
use crate::base::paths;
use crate::disk::Disk;
use crate::intents::Preview;
use crate::os::place::Place;
use crate::os::write;
use crate::store::records;
use std::io::ErrorKind;
use std::path::Path;

impl Plan {
    /// Makes the change. `None` means that there was nothing to do.
    pub fn apply(&self, place: &Place) -> Result<Option<Change>> {
        if self.steps.is_empty() {
            return Ok(None);
        }
        exclusively(place, |journal| {
            let id = journal.ids().first().map_or(1, |latest| latest + 1);
            let change = Change {
                id,
                summary: self.summary.clone(),
                at: records::now(),
                undone: false,
            };
            run(
                place,
                journal,
                JournalEntry {
                    change,
                    steps: self.steps.clone(),
                },
                &self.blobs,
            )
            .map(Some)
        })
    }
}

/// Takes back a change, by default the latest that still stands. Later work is never overwritten.
pub fn undo(place: &Place, id: Option<u32>) -> Result<Change> {
    exclusively(place, |journal| {
        run(place, journal, turned(journal, id, true)?, &Blobs::new())
    })
}

/// Makes an undone change again, by default the next in line.
pub fn redo(place: &Place, id: Option<u32>) -> Result<Change> {
    exclusively(place, |journal| {
        run(place, journal, turned(journal, id, false)?, &Blobs::new())
    })
}

impl Preview {
    /// What `undo` would do, or `redo` if `undoing` is false.
    pub fn of_turn(place: &Place, id: Option<u32>, undoing: bool) -> Result<Preview> {
        let journal = Journal::of(place);
        let entry = turned(&journal, id, undoing)?;
        let files = file_changes::files(place, &entry.course(), &|stamp| {
            journal.contents(entry.change.id, stamp)
        });
        let later = journal
            .entries()
            .flatten()
            .take_while(|later| later.change.id > entry.change.id)
            .filter(|later| !later.change.undone);
        let notes = later
            .map(|later| {
                say!(
                    "A later change stands, and may have relied on the state before this: {later}.",
                    later = later.change.summary
                )
                .english()
            })
            .take(5)
            .collect();
        Ok(Preview {
            summary: entry.change.summary,
            notes,
            files,
            effects: Vec::new(),
        })
    }
}

/// The entry as it will be once it is undone or redone.
fn turned(journal: &Journal, id: Option<u32>, undoing: bool) -> Result<JournalEntry> {
    let is_undone = |entry: &Result<JournalEntry>| entry.as_ref().is_ok_and(|entry| entry.change.undone);
    let entry = match id {
        Some(id) => Some(journal.entry(id)),
        None if undoing => journal.entries().find(|entry| !is_undone(entry)),
        None => journal.entries().take_while(is_undone).last(),
    };
    let nothing = || {
        Error::Refused(if undoing {
            say!("There is nothing to undo.").english()
        } else {
            say!("There is nothing to redo.").english()
        })
    };
    let mut entry = entry
        .transpose()?
        .filter(|entry| entry.change.undone != undoing)
        .ok_or_else(nothing)?;
    entry.change.undone = undoing;
    Ok(entry)
}

/// Rolls back a change that a killed process left half made. It writes nothing if there is none.
pub fn recover(place: &Place) -> Result<()> {
    let journal = Journal::of(place);
    let is_left_over = journal.pending_file().exists() || write::has_staged(&journal.pending_file());
    if is_left_over {
        exclusively(place, |_| Ok(()))
    } else {
        Ok(())
    }
}

/// Runs `work` while no other Skillscope writes, and with no change left half made.
pub(super) fn exclusively<T>(place: &Place, work: impl FnOnce(&Journal) -> Result<T>) -> Result<T> {
    let _lock = write::lock_data_folder(&place.data_folder())?;
    let journal = Journal::of(place);
    write::discard_staged(&journal.pending_file());
    if let Some(entry) = records::load::<JournalEntry>(&journal.pending_file())? {
        let committed = records::load::<JournalEntry>(&journal.file_of(entry.change.id))?
            .is_some_and(|saved| saved.change == entry.change);
        let course = entry.course();
        if committed {
            write::erase(&journal.pending_file())?
        } else {
            roll_back(&journal, entry.change.id, &course, None)?
        }
    }
    work(&journal)
}

fn run(place: &Place, journal: &Journal, mut entry: JournalEntry, blobs: &Blobs) -> Result<Change> {
    let (id, asked) = (entry.change.id, entry.course());
    let (mut course, mut done) = (asked.clone(), 0);
    let mut attempt = || {
        write::save(&journal.pending_file(), &records::encode(&entry))?;
        journal.keep(id, blobs, &course)?;
        while let Some(step) = course.get(done) {
            match (write::run(step, &|stamp| journal.contents(id, stamp)), step) {
                (Err(Error::Write { cause, .. }), Step::Move { from, to })
                    if cause.kind() == ErrorKind::CrossesDevices =>
                {
                    let (steps, blobs) = by_copying(place, from, to)?;
                    journal.keep(id, &blobs, &steps)?;
                    course.splice(done..=done, steps);
                    entry.steps = if entry.change.undone {
                        step::reversed(&course)
                    } else {
                        course.clone()
                    };
                    write::save(&journal.pending_file(), &records::encode(&entry))?;
                }
                (result, _) => result.map(|()| done += 1)?,
            }
        }
        write::save(&journal.file_of(id), &records::encode(&entry))
    };
    if let Err(error) = attempt() {
        roll_back(journal, id, &course, Some(done))?;
        return Err(error);
    }
    // The change stands from here on. A pending file that outlives this is cleared by the next run.
    let _ = write::erase(&journal.pending_file());
    unsaved::follow(place, &asked, &|stamp| journal.contents(id, stamp));
    Ok(entry.change)
}

/// A move between file systems: everything is written at the new place before anything leaves the old.
fn by_copying(place: &Place, from: &Path, to: &Path) -> Result<(Vec<Step>, Blobs)> {
    let mut planner = Planner::new(place, &Disk::default());
    let tree = planner.tree(from)?;
    let arrivals = tree
        .iter()
        .filter_map(|(path, content)| Some(Step::put(&paths::moved(path, from, to)?, None, Some(content.clone()))));
    let departures = tree
        .iter()
        .rev()
        .map(|(path, content)| Step::put(path, Some(content.clone()), None));
    Ok((arrivals.chain(departures).collect(), planner.plan.blobs))
}

/// Takes back the first `done` steps. After a kill their number is not known, and the disk tells.
fn roll_back(journal: &Journal, id: u32, course: &[Step], done: Option<usize>) -> Result<()> {
    let contents = |stamp: &str| journal.contents(id, stamp);
    let undo_steps = || {
        let suspects = done.map_or(course, |done| course.get(done..=done).unwrap_or_default());
        suspects
            .iter()
            .try_for_each(|step| write::clear_debris(step, &contents, done.is_none()))?;
        for step in step::reversed(&course[..done.unwrap_or(course.len())])
            .iter()
            .filter(|step| write::is_ready(step))
        {
            write::run(step, &contents)?;
        }
        Ok(())
    };
    undo_steps().map_err(|cause| Error::Stuck {
        journal: journal.folder_of(id),
        cause: Box::new(cause),
    })?;
    write::discard_all_staged(&journal.folder_of(id));
    if !journal.file_of(id).exists() {
        write::erase(&journal.folder_of(id))?;
    }
    write::erase(&journal.pending_file())
}
