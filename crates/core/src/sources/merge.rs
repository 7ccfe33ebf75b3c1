//! Merges an update three ways: the files as they came, as they are, and as they now are upstream.

use super::record::{InstallRecord, Original};
use super::tree::{Item, Tree};
use crate::base::stamp::stamp;
use crate::base::text;
use crate::frontmatter::edit::{self, New};
use crate::frontmatter::fence::LOOSE;
use crate::frontmatter::{HIDE_KEY, Node, Value};
use std::collections::BTreeSet;

pub enum Merged {
    /// The file's new state; `None` removes it.
    Clean(Option<Item>),
    /// Both sides changed it. For text, the two versions with their conflicts marked.
    Conflict(Option<String>),
}

/// What must happen to each file that upstream has changed. All others stay as they are.
pub fn files(record: &InstallRecord, mine: &Tree, theirs: &Tree) -> Vec<(String, Merged)> {
    let merge = |path: &String| {
        let (base, mine, theirs) = (record.files.get(path), mine.get(path), theirs.get(path));
        let is_original =
            |item: Option<&Item>| item.map(|item| stamp(item.bytes())).as_ref() == base.map(|base| &base.stamp);
        let merged = match (mine, theirs) {
            _ if is_original(theirs) || mine.map(Item::bytes) == theirs.map(Item::bytes) => return None,
            _ if is_original(mine) => Merged::Clean(theirs.cloned()),
            (Some(Item::File { bytes, executable }), Some(Item::File { bytes: upstream, .. })) => {
                match texts(path, base, bytes, upstream) {
                    Some(Ok(text)) => Merged::Clean(Some(Item::File {
                        bytes: text.into_bytes(),
                        executable: *executable,
                    })),
                    marked => Merged::Conflict(marked.and_then(Result::err)),
                }
            }
            _ => Merged::Conflict(None),
        };
        Some((path.clone(), merged))
    };
    record
        .files
        .keys()
        .chain(theirs.keys())
        .collect::<BTreeSet<_>>()
        .into_iter()
        .filter_map(merge)
        .collect()
}

fn texts(path: &str, base: Option<&Original>, mine: &[u8], theirs: &[u8]) -> Option<Result<String, String>> {
    let (base, saved) = (
        base.map_or(Some(String::new()), Original::text)?,
        str::from_utf8(mine).ok()?,
    );
    let [base, mine, theirs] =
        [&base, saved, str::from_utf8(theirs).ok()?].map(|text| text::with_lf(text::without_bom(text)));
    // A rename or a hide flag lies next to lines that upstream may have changed, and would collide with them.
    let is_own_file = path == "SKILL.md";
    let plain = |text: &String| {
        if is_own_file {
            with_choices(text, &base, &mine, &base)
        } else {
            text.clone()
        }
    };
    let chosen = |text: String| {
        if is_own_file {
            with_choices(&text, &base, &mine, &mine)
        } else {
            text
        }
    };
    let merged = diffy::MergeOptions::new()
        .set_conflict_style(diffy::ConflictStyle::Merge)
        .merge(&base, &plain(&mine), &plain(&theirs));
    Some(
        merged
            .map(|text| text::dressed_like(saved, &chosen(text)))
            .map_err(chosen),
    )
}

/// Upstream's version of the skill's file, with the user's name and hide flag.
pub fn theirs_with_my_choices(record: &InstallRecord, mine: &Item, theirs: &Item) -> Option<Vec<u8>> {
    let (base, mine) = (
        record.files.get("SKILL.md")?.text()?,
        str::from_utf8(mine.bytes()).ok()?,
    );
    Some(with_choices(str::from_utf8(theirs.bytes()).ok()?, &base, mine, mine).into_bytes())
}

/// Gives `text` the values of `model` for the name and the hide flag, where the user has changed them.
fn with_choices(text: &str, base: &str, mine: &str, model: &str) -> String {
    let value = |file: &str, key: &str| {
        LOOSE
            .find(file)
            .and_then(|block| edit::read_forgivingly(file, block.yaml))
            .ok()?
            .get(key)
            .cloned()
    };
    let is_chosen =
        |key: &&str| value(base, key).map(|node| node.to_json()) != value(mine, key).map(|node| node.to_json());
    ["name", HIDE_KEY]
        .into_iter()
        .filter(is_chosen)
        .fold(text.to_owned(), |text, key| {
            let wanted = value(model, key);
            let new = match &wanted {
                Some(Node {
                    value: Value::Bool(flag),
                    ..
                }) => New::Bool(*flag),
                other => other.as_ref().and_then(Node::scalar).map_or(New::Nothing, New::Text),
            };
            edit::in_skill(text.as_bytes(), key, new)
                .ok()
                .and_then(|bytes| String::from_utf8(bytes).ok())
                .unwrap_or(text)
        })
}
