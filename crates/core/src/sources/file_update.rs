//! One file of a merge, as the user is shown it.

use super::merge::{Merged, Piece};
use super::tree::Item;
use crate::base::diff::{self, DiffRow};
use crate::base::invisible;
use serde::Serialize;
use std::path::Path;
use ts_rs::TS;

/// What an update would do to one file.
#[derive(Clone, Debug, Serialize, TS)]
pub struct FileUpdate {
    /// Its path in the skill.
    pub file: String,
    /// From the installed file to the merged one, which in a conflict has upstream's lines.
    pub rows: Option<Vec<DiffRow>>,
    /// Whether it needs a resolution.
    pub conflict: bool,
    /// In a conflict, which side has removed the file.
    pub removed_by: Option<Side>,
    /// For a conflict in text, both versions in pieces to choose from.
    pub pieces: Vec<Piece>,
    /// The same pieces to show, with invisible characters spelt out.
    pub shown: Vec<Piece>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, TS)]
#[serde(rename_all = "kebab-case")]
pub enum Side {
    Mine,
    Theirs,
}

impl FileUpdate {
    /// The rows start from `present`. `other` is the file on the side that is merged in.
    pub fn of(file: &str, merged: &Merged, present: Option<&Item>, other: Option<&Item>) -> Self {
        let to = |new: Option<&Item>| Self::between(file, present, new);
        match merged {
            Merged::Clean(item) => to(item.as_ref()),
            Merged::Whole => Self {
                conflict: true,
                removed_by: match (present, other) {
                    (None, _) => Some(Side::Mine),
                    (_, None) => Some(Side::Theirs),
                    _ => None,
                },
                ..to(other)
            },
            Merged::Lines(conflict) => Self {
                conflict: true,
                pieces: conflict.pieces.clone(),
                shown: conflict.pieces.iter().map(spelt_out).collect(),
                ..to(Some(&conflict.taking_theirs()))
            },
        }
    }

    pub fn between(file: &str, old: Option<&Item>, new: Option<&Item>) -> Self {
        Self {
            file: file.to_owned(),
            rows: diff::of_file(
                Path::new(&file),
                old.map_or(&[], Item::bytes),
                new.map_or(&[], Item::bytes),
            ),
            conflict: false,
            removed_by: None,
            pieces: Vec::new(),
            shown: Vec::new(),
        }
    }
}

fn spelt_out(piece: &Piece) -> Piece {
    let spelt = |text: &String| invisible::spelt_out(text).into_owned();
    match piece {
        Piece::Agreed { text } => Piece::Agreed { text: spelt(text) },
        Piece::Disputed { mine, theirs } => Piece::Disputed {
            mine: spelt(mine),
            theirs: spelt(theirs),
        },
    }
}
