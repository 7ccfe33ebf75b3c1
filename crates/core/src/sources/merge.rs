//! Merges an update three ways: the files as they came, as they are, and as they now are upstream.

use super::merge_fields::with_sound_frontmatter;
use super::tree::{Item, Mode, OWN_FILE, Tree};
use super::{found, locks, record};

use crate::base::error::{Error, Result};
use crate::base::hash::hash;
use crate::base::language::msg;
use crate::base::text;
use crate::frontmatter::edit::{self, New};
use crate::frontmatter::{HIDE_KEY, Node, Value};
use crate::os::environment::Environment;
use crate::os::platform;

use crate::store::listing::{FileState, Listing};
use serde::Serialize;
use std::collections::BTreeSet;

/// Longer than any rule or marker that a text of its own would hold.
const MARKER_LENGTH: usize = 201;

pub enum Merged {
    /// The file's new state; `None` removes it.
    Clean(Option<Item>),
    /// Both sides changed the same lines of a text, or the same key of a frontmatter.
    Lines(Conflict),
    /// Both sides changed a file that has no lines to merge.
    Whole,
}

/// How the conflicts in one file are settled. In a text, all other changes of both sides stay.
#[derive(Clone, Debug, serde::Deserialize, ts_rs::TS)]
#[serde(rename_all = "kebab-case")]
pub enum Resolution {
    Mine,
    Theirs,
    /// The whole file, merged by hand.
    Text(String),
}

/// A stretch of a merged text.
#[derive(Clone, Debug, Serialize, ts_rs::TS)]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub enum Piece {
    Agreed { text: String },
    Disputed { mine: String, theirs: String },
}

pub struct Conflict {
    pub pieces: Vec<Piece>,
    pub mode: Mode,
    texts: Texts,
}

/// One file's versions, with LF and without a BOM.
struct Texts {
    base: String,
    mine: String,
    /// The user's file as it is on the disk.
    saved: String,
    is_own_file: bool,
}

/// What must happen to each file that upstream has changed. All others stay as they are.
pub fn files(env: &Environment, base: &Listing, mine: &Tree, theirs: &Tree) -> Vec<(String, Merged)> {
    let has_changed =
        |side: &Tree, path: &str, was: &FileState| side.get(path).is_some_and(|item| hash(item.bytes()) != was.hash);
    let base = record::with_texts(env, base, |path, was| {
        has_changed(theirs, path, was) && has_changed(mine, path, was)
    });
    with_known_texts(&base, mine, theirs)
}

/// The same for a `base` that has its texts with it.
pub fn with_known_texts(base: &Listing, mine: &Tree, theirs: &Tree) -> Vec<(String, Merged)> {
    let paths: BTreeSet<_> = base.keys().chain(theirs.keys()).collect();
    let mut changes = Vec::new();
    for path in paths {
        match file(path, base.get(path), mine.get(path), theirs.get(path)) {
            Merged::Clean(item) if item.as_ref() == mine.get(path) => {}
            merged => changes.push((path.clone(), merged)),
        }
    }
    changes
}

fn file(path: &str, base: Option<&FileState>, mine: Option<&Item>, theirs: Option<&Item>) -> Merged {
    let is_original = |item: Option<&Item>| match (item, base) {
        (Some(item), Some(base)) => hash(item.bytes()) == base.hash,
        (item, base) => item.is_none() && base.is_none(),
    };
    if let (
        Some(Item::File { bytes: own, mode }),
        Some(Item::File {
            bytes: new,
            mode: new_mode,
        }),
    ) = (mine, theirs)
    {
        let mode = merged_mode(base, *mode, *new_mode);
        let with = |bytes: &[u8]| {
            let bytes = bytes.to_vec();
            Merged::Clean(Some(Item::File { bytes, mode }))
        };
        return if is_original(theirs) || own == new {
            with(own)
        } else if is_original(mine) {
            with(new)
        } else {
            texts(path, base, own, new, mode).unwrap_or(Merged::Whole)
        };
    }
    // The `skills` installer leaves these out, which is no edit of the user's to defend.
    if mine.is_none() && base.is_some() && locks::is_left_out_by_skills(path) {
        return Merged::Clean(None);
    }
    let is_untouched = mine.map(|item| item.state().plain_hash()) == base.map(FileState::plain_hash);
    // Without its own file it is no skill, so that loss is never taken for an edit.
    if (path == OWN_FILE && mine.is_none()) || is_untouched {
        Merged::Clean(
            if is_original(theirs) && is_untouched {
                mine
            } else {
                theirs
            }
            .cloned(),
        )
    } else if is_original(theirs) || mine.map(Item::bytes) == theirs.map(Item::bytes) {
        Merged::Clean(mine.cloned())
    } else {
        Merged::Whole
    }
}

fn merged_mode(base: Option<&FileState>, mine: Mode, theirs: Mode) -> Mode {
    let executable = match base.and_then(|base| base.executable) {
        _ if platform::IS_WINDOWS => mine.executable,
        Some(was) if was == theirs.executable => mine.executable,
        Some(_) => theirs.executable,
        None => mine.executable || theirs.executable,
    };
    Mode { executable, ..mine }
}

/// `None` if one of them is no text.
fn texts(path: &str, base: Option<&FileState>, mine: &[u8], theirs: &[u8], mode: Mode) -> Option<Merged> {
    let plain = |text: &str| text::with_lf(text::without_bom(text));
    let saved = str::from_utf8(mine).ok()?;
    let theirs = plain(str::from_utf8(theirs).ok()?);
    let texts = Texts {
        base: plain(&base.map_or(Some("".into()), |base| base.text.clone())?),
        mine: plain(saved),
        saved: saved.to_owned(),
        is_own_file: path == OWN_FILE,
    };
    // A rename or a hide flag lies next to lines that upstream may have changed, and would collide with them.
    let neutral = |text: &str| ended(texts.with_choices(text, &texts.base));
    let sides = [ended(texts.base.clone()), neutral(&texts.mine), neutral(&theirs)];
    let merged = diffy::MergeOptions::new()
        .set_conflict_style(diffy::ConflictStyle::Merge)
        .set_conflict_marker_length(MARKER_LENGTH)
        .merge(&sides[0], &sides[1], &sides[2]);
    let mut pieces = match merged {
        Ok(text) => vec![Piece::Agreed { text }],
        Err(marked) => pieces(&texts.with_choices(&marked, &texts.mine)),
    };
    if texts.is_own_file {
        pieces = with_sound_frontmatter(pieces, sides.each_ref().map(String::as_str));
    }
    let [Piece::Agreed { text }] = &mut pieces[..] else {
        return Some(Merged::Lines(Conflict { pieces, mode, texts }));
    };
    let keeps_my_ending = texts.base.ends_with('\n') == theirs.ends_with('\n');
    if !if keeps_my_ending { &texts.mine } else { &theirs }.ends_with('\n') {
        text.pop();
    }
    let bytes = texts.finished(text);
    Some(Merged::Clean(Some(Item::File { bytes, mode })))
}

/// A last line without its end would differ from the same line with something added below it.
fn ended(mut text: String) -> String {
    if !text.is_empty() && !text.ends_with('\n') {
        text.push('\n');
    }
    text
}

fn pieces(marked: &str) -> Vec<Piece> {
    let [opening, middle, closing] = ["<", "=", ">"].map(|mark| mark.repeat(MARKER_LENGTH));
    let mut pieces = Vec::new();
    let mut mine = String::new();
    let mut text = String::new();
    for line in marked.split_inclusive('\n') {
        if line.starts_with(&opening) {
            let text = std::mem::take(&mut text);
            pieces.push(Piece::Agreed { text });
        } else if line.starts_with(&middle) {
            mine = std::mem::take(&mut text);
        } else if line.starts_with(&closing) {
            pieces.push(Piece::Disputed {
                mine: std::mem::take(&mut mine),
                theirs: std::mem::take(&mut text),
            });
        } else {
            text += line;
        }
    }
    pieces.push(Piece::Agreed { text });
    pieces
}

impl Merged {
    /// The new state of `file`, of which each side has its own.
    pub fn resolved(
        self,
        file: &str,
        [mine, theirs]: [Option<&Item>; 2],
        resolution: &Resolution,
    ) -> Result<Option<Item>> {
        let is_marker = |line: &str| line.starts_with("<<<<<<< ours") || line.starts_with(">>>>>>> theirs");
        Ok(match (self, resolution) {
            (Merged::Clean(new), _) => new,
            (_, Resolution::Text(text)) if text.lines().any(is_marker) => {
                return Err(Error::Refused(msg!("{file} still has conflict markers.", file)));
            }
            (Merged::Lines(conflict), Resolution::Mine) => Some(conflict.keeping_mine()),
            (Merged::Lines(conflict), Resolution::Theirs) => Some(conflict.taking_theirs()),
            (Merged::Lines(conflict), Resolution::Text(text)) => Some(conflict.resolved_as(text)),
            (Merged::Whole, Resolution::Mine) => mine.cloned(),
            (Merged::Whole, Resolution::Theirs) => theirs.cloned(),
            (Merged::Whole, Resolution::Text(text)) => {
                let saved = String::from_utf8_lossy(mine.map_or(&[], Item::bytes));
                Some(Item::File {
                    bytes: text::with_line_endings_of(&saved, text).into_bytes(),
                    mode: mine.map(Item::mode).unwrap_or_default(),
                })
            }
        })
    }
}

impl Conflict {
    fn joined(&self, settle: impl Fn(&str, &str) -> String) -> String {
        let text = |piece: &Piece| match piece {
            Piece::Agreed { text } => text.clone(),
            Piece::Disputed { mine, theirs } => settle(mine, theirs),
        };
        self.pieces.iter().map(text).collect()
    }

    pub fn keeping_mine(&self) -> Item {
        self.resolved_as(&self.joined(|mine, _| mine.to_owned()))
    }

    pub fn taking_theirs(&self) -> Item {
        self.resolved_as(&self.joined(|_, theirs| theirs.to_owned()))
    }

    pub fn resolved_as(&self, text: &str) -> Item {
        Item::File {
            bytes: self.texts.finished(&text::with_lf(text::without_bom(text))),
            mode: self.mode,
        }
    }
}

impl Texts {
    /// With the user's name, hide flag, line ends and BOM.
    fn finished(&self, text: &str) -> Vec<u8> {
        text::with_line_endings_of(&self.saved, &self.with_choices(text, &self.mine)).into_bytes()
    }

    /// Gives `text` the values of `model` for the name and the hide flag, where the user has changed them.
    fn with_choices(&self, text: &str, model: &str) -> String {
        let mut text = text.to_owned();
        if !self.is_own_file {
            return text;
        }
        let value = |file: &str, key: &str| found::fields(file)?.get(key).cloned();
        let json = |file: &str, key: &str| value(file, key).map(|node| node.to_json());
        for key in ["name", HIDE_KEY] {
            if json(&self.base, key) == json(&self.mine, key) || json(&text, key) == json(model, key) {
                continue;
            }
            let wanted = value(model, key);
            let new = match wanted.as_ref().map(|node| &node.value) {
                Some(Value::Bool(flag)) => New::Bool(*flag),
                _ => wanted.as_ref().and_then(Node::scalar).map_or(New::Nothing, New::Text),
            };
            if let Ok(edited) = edit::in_skill(text.as_bytes(), key, new) {
                text = String::from_utf8_lossy(&edited).into_owned();
            }
        }
        text
    }
}
