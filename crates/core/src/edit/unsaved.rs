//! Text typed into the editor and not yet saved, kept so that a crash does not lose it.

use super::step::{self, Content, Step};
use crate::base::error::Result;
use crate::base::stamp::stamp;
use crate::frontmatter::edit::{self, New};
use crate::frontmatter::fence::LOOSE;
use crate::frontmatter::{HIDE_KEY, Node};
use crate::os::place::Place;
use crate::os::write;
use crate::os::write::Contents;
use crate::store::{Stored, records};
use serde::{Deserialize, Serialize};
use std::path::{Path, PathBuf};

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct UnsavedText {
    /// The real file.
    pub path: Stored,
    /// The stamp of the file that the editing started from.
    pub base: String,
    pub text: String,
}

fn folder(place: &Place) -> PathBuf {
    place.data_folder().join("unsaved")
}

pub fn id(real: &Path) -> String {
    stamp(real.as_os_str().as_encoded_bytes())[..32].to_owned()
}

fn file(place: &Place, real: &Path) -> PathBuf {
    folder(place).join(id(real)).with_extension("json")
}

pub fn load(place: &Place, real: &Path) -> Result<Option<UnsavedText>> {
    records::load(&file(place, real))
}

pub fn keep(place: &Place, real: &Path, base: String, text: String) -> Result<()> {
    // A record that we cannot read is not ours to replace.
    load(place, real)?;
    records::save_in_turn(
        place,
        &file(place, real),
        &records::encode(&UnsavedText {
            path: Stored::from(&real),
            base,
            text,
        }),
    )
}

pub fn discard(place: &Place, real: &Path) -> Result<()> {
    load(place, real)?.map_or(Ok(()), |_| write::erase(&file(place, real)))
}

pub fn all(place: &Place) -> Vec<UnsavedText> {
    records::records(&folder(place))
        .iter()
        .filter_map(|file| records::load(file).ok().flatten())
        .collect()
}

/// Keeps unsaved text with its file when that is renamed, moved or hidden. On any failure it stays as it was.
pub fn follow(place: &Place, steps: &[Step], contents: Contents) {
    for old in all(place) {
        let new = steps.iter().fold(old.clone(), |record, step| match step {
            Step::Put {
                path,
                before: Some(Content::File { stamp: before, .. }),
                after: Some(Content::File { stamp: after, .. }),
                ..
            } if *path == record.path && *before == record.base => {
                let carried = contents(before)
                    .ok()
                    .zip(contents(after).ok())
                    .and_then(|(before, after)| carry(&before, &after, &record.text));
                carried.map_or(record.clone(), |text| UnsavedText {
                    base: after.clone(),
                    text,
                    ..record
                })
            }
            step => UnsavedText {
                path: Stored::from(&step::destination(std::slice::from_ref(step), &record.path)),
                ..record
            },
        });
        let (from, to) = (file(place, &old.path), file(place, &new.path));
        let saved = new != old && (from == to || !to.exists()) && write::save(&to, &records::encode(&new)).is_ok();
        if saved && from != to {
            let _ = write::erase(&from);
        }
    }
}

/// Makes the same edit in the unsaved text, if it was one of the name or the hide flag and nothing else.
fn carry(before: &[u8], after: &[u8], unsaved: &str) -> Option<String> {
    let file = str::from_utf8(after).ok()?;
    let fields = edit::read_forgivingly(file, LOOSE.find(file).ok()?.yaml).ok()?;
    let name = fields.get("name").and_then(Node::text).map_or(New::Nothing, New::Text);
    let flag = fields
        .get(HIDE_KEY)
        .map_or(New::Nothing, |flag| New::Bool(flag.is_true()));
    let (key, new) = [("name", name), (HIDE_KEY, flag)]
        .into_iter()
        .find(|(key, new)| edit::in_skill(before, key, *new).is_ok_and(|edited| edited == after))?;
    String::from_utf8(edit::in_skill(unsaved.as_bytes(), key, new).ok()?).ok()
}
