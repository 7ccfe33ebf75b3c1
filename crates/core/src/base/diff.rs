//! Two texts side by side, with the changed words marked and invisible characters spelt out. Line ends do not count.

use super::{invisible, paths, pattern, secrets, text};
use serde::Serialize;
use similar::{ChangeTag, TextDiff};
use std::path::Path;
use std::time::Duration;
use ts_rs::TS;

const CONTEXT_LINES: usize = 2;
const ROW_LIMIT: usize = 2_000;

/// One side of a row.
#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct DiffLine {
    /// Counted from 1.
    pub number: usize,
    /// The line in pieces, each with whether it is marked as changed.
    pub parts: Vec<(bool, String)>,
}

/// A row with neither side stands for lines that are not shown.
#[derive(Clone, Debug, Default, PartialEq, Serialize, TS)]
pub struct DiffRow {
    pub old: Option<DiffLine>,
    pub new: Option<DiffLine>,
    /// False for a line that is shown as context.
    pub changed: bool,
}

/// `None` if either is not text. In a file of settings, the values that stay as they are do not show, and in a file
/// for secrets none do.
pub fn of_file(path: &Path, old: &[u8], new: &[u8]) -> Option<Vec<DiffRow>> {
    let is_text = |bytes: &[u8]| !bytes.contains(&0) && bytes.len() as u64 <= crate::base::limits::OPEN_BYTES;
    let holds_secrets = path.iter().any(|name| secrets::is_for_secrets(&name.to_string_lossy()));
    let name = paths::file_name(path);
    // Our manifest is made to be shared.
    let holds_settings = pattern!(r"(?i)\.(?:json[c5]?|toml|ya?ml|ini)$").is_match(&name) && name != "skillscope.toml";
    let mask = |own: &String, other: &String| match holds_secrets {
        true => secrets::mask_whole(own),
        false => secrets::mask_for_diff(own, holds_settings.then_some(other)),
    };
    (is_text(old) && is_text(new)).then(|| compare(&String::from_utf8_lossy(old), &String::from_utf8_lossy(new), mask))
}

pub fn rows(old: &str, new: &str) -> Vec<DiffRow> {
    compare(old, new, |own, _| secrets::mask_for_diff(own, None))
}

/// The real texts are compared and the masked ones shown, so that a secret that changed still marks its line.
fn compare(old: &str, new: &str, mask: impl Fn(&String, &String) -> String) -> Vec<DiffRow> {
    let [old, new] = [old, new].map(|text| text::with_lf(text::without_bom(text)));
    let masked = [mask(&old, &new), mask(&new, &old)];
    let [old_lines, new_lines] = masked.each_ref().map(|text| Vec::from_iter(text.split('\n')));
    let diff = TextDiff::configure()
        .timeout(Duration::from_secs(1))
        .diff_lines(&old, &new);
    let mut rows = Vec::new();
    for group in diff.grouped_ops(CONTEXT_LINES) {
        rows.extend((!rows.is_empty()).then(DiffRow::default));
        for step in &group {
            let mut left = Vec::new();
            let mut right = Vec::new();
            for change in diff.iter_inline_changes(step) {
                let line = |index: usize, masked: &[&str]| {
                    let (shown, mut at) = (masked[index], 0);
                    let unseen = invisible::runs(shown);
                    let parts = change.iter_strings_lossy().map(|(marked, part)| {
                        let start = at;
                        at += text::start(&shown[at..], part.chars().count()).len();
                        (marked, invisible::part_spelt_out(shown, start..at, &unseen))
                    });
                    DiffLine {
                        number: index + 1,
                        parts: parts.filter(|(_, part)| !part.is_empty()).collect(),
                    }
                };
                left.extend(change.old_index().map(|index| line(index, &old_lines)));
                right.extend(
                    change
                        .new_index()
                        .filter(|_| change.tag() != ChangeTag::Delete)
                        .map(|index| line(index, &new_lines)),
                );
            }
            let count = left.len().max(right.len());
            let changed = step.tag() != similar::DiffTag::Equal;
            let mut left = left.into_iter();
            let mut right = right.into_iter();
            rows.extend((0..count).map(|_| DiffRow {
                old: left.next(),
                new: right.next(),
                changed,
            }));
        }
        if rows.len() > ROW_LIMIT {
            rows.truncate(ROW_LIMIT);
            rows.push(DiffRow::default());
            break;
        }
    }
    rows
}
