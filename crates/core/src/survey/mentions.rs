//! Which skills name other skills in their text.

use super::Survey;
use crate::model::Skill;
use rayon::prelude::*;
use std::collections::{BTreeMap, BTreeSet};

/// For each skill in use that `is_caller`, those of `names` that it calls.
pub fn calls(
    survey: &Survey,
    is_caller: impl Fn(&Skill) -> bool,
    names: &BTreeSet<String>,
) -> BTreeMap<String, Vec<String>> {
    let callers = survey
        .all_skills()
        .filter(|(_, skill)| !names.is_empty() && skill.is_usable() && is_caller(skill));
    let callers: BTreeMap<_, _> = callers.map(|(_, skill)| (&skill.real, &skill.name)).collect();
    // The checks report a file that cannot be read.
    let calls_of = |(real, name): (&std::path::PathBuf, &String)| {
        let called = called_in(&survey.disk.read_text(real).ok()?, names);
        (!called.is_empty()).then(|| (name.clone(), called))
    };
    callers.into_par_iter().filter_map(calls_of).collect()
}

fn is_in_a_name(c: char) -> bool {
    c.is_alphanumeric() || c == '-' || c == '_'
}

/// Those of `names` that the text calls, in order.
fn called_in(text: &str, names: &BTreeSet<String>) -> Vec<String> {
    let mut called = BTreeSet::new();
    let mut start = 0;
    for piece in text.split_inclusive(|c| !is_in_a_name(c)) {
        let word = piece.trim_end_matches(|c| !is_in_a_name(c));
        if is_a_call(&text[..start], &text[start + word.len()..]) && names.contains(word) {
            called.insert(word.to_owned());
        }
        start += piece.len();
    }
    called.into_iter().collect()
}

/// Whether the word between these is a command, in backticks, a sibling folder, or next to the word "skill".
fn is_a_call(before: &str, after: &str) -> bool {
    const EMPHASIS: [char; 2] = ['*', '"'];
    let is_a_command = before
        .strip_suffix("skill:")
        .unwrap_or(before)
        .strip_suffix(['/', '$'])
        .is_some_and(|rest| rest.is_empty() || rest.ends_with([' ', '\t', '\n', '(', '`']));
    (is_a_command && !after.starts_with('/'))
        || (before.ends_with('`') && after.starts_with('`'))
        || (before.ends_with("../") && after.starts_with('/'))
        || after.trim_start_matches(EMPHASIS).starts_with(" skill")
        || before.trim_end_matches(EMPHASIS).ends_with("skill ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_counts_only_where_it_is_called() {
        let names = BTreeSet::from(["data".to_owned()]);
        let calls = |text| !called_in(text, &names).is_empty();
        for text in [
            "/data",
            "Run /skill:data.",
            "用 $data，",
            "See `data`",
            "the **data** skill",
            "skill \"data\"",
            "../data/a.md",
        ] {
            assert!(calls(text), "{text}");
        }
        for text in ["the data folder", "/data/x", "a/data", "`data-x`", "metadata skill", ""] {
            assert!(!calls(text), "{text}");
        }
    }
}
