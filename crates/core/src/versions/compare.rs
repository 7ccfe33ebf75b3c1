//! How two versions of one skill differ, and what a version lacks.

use super::edits;
use super::history::{History, Tracked};
use crate::base::diff;
use crate::base::error::Result;
use crate::base::hash::hash;
use crate::base::language::{Phrase, msg};
use crate::base::limits::OPEN_BYTES;
use crate::base::paths;
use crate::disk::Disk;
use crate::os::environment::Environment;
use crate::review::accepted::Accepted;
use crate::review::{self, Content, Review, WhyUnread};
use crate::store::listing::{FileState, Listing, OWN_FILE, PIECE_BYTES, Shape};
use crate::survey::likeness::{Difference, FileDifference};
use std::collections::BTreeSet;

/// Later files are listed without their lines, so that the answer stays small.
const ROW_BUDGET: usize = 6_000;

/// `None` stands for no files at all.
pub fn differences(
    env: &Environment,
    history: &History,
    skill: &Tracked,
    versions: [Option<u32>; 2],
) -> Result<Vec<FileDifference>> {
    let [left, right] =
        versions.map(|version| version.map_or(Ok(Listing::new()), |version| history.listing(skill, version)));
    let (left, right) = (left?, right?);
    let mut names = Vec::from_iter(BTreeSet::from_iter(left.keys().chain(right.keys())));
    names.sort_by_key(|name| *name != OWN_FILE);
    let mut rows_left = ROW_BUDGET;
    let mut differences = Vec::new();
    for name in names.into_iter().filter(|name| left.get(*name) != right.get(*name)) {
        let sides = [left.get(name), right.get(name)];
        let path = skill.entry_at(skill.path(), name);
        let mut rows = None;
        let mut note = what_lines_do_not_show(sides);
        if skill.place.owner.is_some() {
            note = Some(msg!(
                "It belongs to a plugin or a package, so its contents are not kept."
            ));
        } else if !sides
            .iter()
            .flatten()
            .try_fold(true, |all, file| is_kept(history, file).map(|is_kept| all && is_kept))?
        {
            note = Some(msg!(
                "Its contents are not kept: it was too large or could not be read, or our copy is damaged."
            ));
        } else if rows_left == 0 {
            note = note.or(Some(msg!("There are too many changes to show its lines.")));
        } else if let [Some(old), Some(new)] = [text(history, sides[0])?, text(history, sides[1])?] {
            rows = diff::of_file(&path, &old, &new);
            if rows.as_ref().is_some_and(Vec::is_empty) && old != new {
                note = Some(msg!("They differ in line ends or a byte order mark."));
            }
            rows_left = rows_left.saturating_sub(rows.as_ref().map_or(0, Vec::len));
        }
        differences.push(FileDifference {
            file: if skill.place.is_lone_file {
                paths::file_name(&path)
            } else {
                name.clone()
            },
            difference: match sides {
                [Some(_), Some(_)] => Difference::Changed,
                [Some(_), None] => Difference::OnlyLeft,
                [None, _] => Difference::OnlyRight,
            },
            rows,
            note: note.map(|note| env.translate(note)),
        });
    }
    Ok(differences)
}

/// What the later version can do that the earlier could not. Of a plugin's skill no contents are kept, so the files on
/// the disk stand in while they have the same hashes, and all that a changed file can do counts as new.
pub fn what_is_new(history: &History, skill: &Tracked, versions: [Option<u32>; 2]) -> Result<Review> {
    let [old, new] =
        versions.map(|version| version.map_or(Ok(Listing::new()), |version| history.listing(skill, version)));
    let [mut old, mut new] = [old?, new?];
    for files in [&mut old, &mut new] {
        files.retain(|_, file| file.shape != Shape::EmptyFolder);
    }
    let review = review::between(&old, &new, |name, file| match (file.target(), &file.shape) {
        (Some(target), _) => Content::Link(target),
        (_, Shape::Unread) => Content::Unread(WhyUnread::Unreadable),
        _ if (file.pieces.len() * PIECE_BYTES) as u64 > OPEN_BYTES => Content::Unread(WhyUnread::TooLarge),
        _ if skill.place.owner.is_some() => match Disk::default().read(&skill.entry_at(skill.path(), name)) {
            Ok(bytes) if hash(&bytes) == file.hash => Content::Bytes(bytes.into()),
            _ => Content::Unread(WhyUnread::Unreadable),
        },
        _ => match text(history, Some(file)) {
            Ok(Some(bytes)) => Content::Bytes(bytes.into()),
            _ => Content::Unread(WhyUnread::Unreadable),
        },
    });
    Ok(Accepted::load(history.env)?.mark(&skill.name, review))
}

fn what_lines_do_not_show(sides: [Option<&FileState>; 2]) -> Option<Phrase> {
    let runs = sides.map(|side| side.is_some_and(|file| file.executable == Some(true)));
    match sides {
        [Some(file), _] | [_, Some(file)] if file.shape == Shape::EmptyFolder => Some(msg!("It is an empty folder.")),
        [Some(_), Some(_)] if runs == [false, true] => Some(msg!("It has become executable.")),
        [Some(_), Some(_)] if runs == [true, false] => Some(msg!("It is no longer executable.")),
        [Some(old), Some(new)] if (old.private, old.mode) != (new.private, new.mode) => {
            Some(msg!("Its permissions have changed."))
        }
        _ => None,
    }
}

/// A link reads as a line that says where it leads. `None` for a file that is too large to compare.
fn text(history: &History, file: Option<&FileState>) -> Result<Option<Vec<u8>>> {
    Ok(match file {
        None => Some(Vec::new()),
        Some(file) if (file.pieces.len() * PIECE_BYTES) as u64 > OPEN_BYTES => None,
        Some(file) => edits::item(history.store, file)?.map(|item| match item.target() {
            Some(target) => format!("-> {target}\n").into_bytes(),
            None => item.bytes().to_vec(),
        }),
    })
}

fn is_kept(history: &History, file: &FileState) -> Result<bool> {
    Ok(file.shape != Shape::Unread && history.store.has_all_of(file)?)
}

/// The names of the files that a restore cannot bring back.
pub fn not_kept(history: &History, files: &Listing) -> Result<Vec<String>> {
    let mut names = Vec::new();
    for (name, file) in files {
        if !is_kept(history, file)? {
            names.push(name.clone());
        }
    }
    Ok(names)
}
