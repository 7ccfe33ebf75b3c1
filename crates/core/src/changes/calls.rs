//! Warns where a skill that stays on calls one that goes off.

use super::PlanBuilder;
use crate::base::language::say;
use crate::model::Skill;
use rayon::prelude::*;
use std::collections::{BTreeMap, BTreeSet};

/// The most callers that a preview names.
const CALLERS_SHOWN: usize = 10;

pub(super) fn warn_of_calls(builder: &mut PlanBuilder, going: &BTreeSet<String>) {
    let survey = builder.survey;
    let staying: BTreeMap<_, &Skill> = survey
        .all_skills()
        .filter(|(_, skill)| skill.is_usable() && !going.contains(&skill.name))
        .map(|(_, skill)| (&skill.real, skill))
        .collect();
    // The checks report a file that cannot be read.
    let calls_of = |(_, skill): (_, &Skill)| {
        let called = called_in(&survey.disk.read_text(&skill.real).ok()?, going);
        (!called.is_empty()).then(|| (skill.name.clone(), called))
    };
    let calls: BTreeMap<_, _> = staying.into_par_iter().filter_map(calls_of).collect();
    for (name, called) in calls.into_iter().take(CALLERS_SHOWN) {
        builder.plan.note(match &called[..] {
            [called] => say!("{name} stays on, and mentions {called}, which goes off.", name, called),
            _ => say!(
                "{name} stays on, and mentions skills that go off: {called}.",
                name,
                called = called.join(", ")
            ),
        });
    }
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
