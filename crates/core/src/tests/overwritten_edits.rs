//! Edits that a later version has overwritten: telling them from further editing, and merging them.

use super::versions::{A, id, news, recorded, reinstall_a, skill, snapshot, write_a};
use super::{Home, tree};
use crate::changes::{Intent, Resolution};
use crate::versions::edits;
use crate::versions::history;
use crate::versions::news;

#[test]
fn an_edit_that_an_installer_overwrote_is_merged_into_the_new_version() {
    merge_after(reinstall_a);
    merge_after(write_a);
}

fn merge_after(overwrite_a: fn(&Home, &str)) {
    let home = tree("");
    write_a(&home, "One.\n\nTwo.\n\nThree.\n");
    snapshot(&home);
    write_a(&home, "My one.\n\nTwo.\n\nThree.\n");
    home.write(&format!("{A}/mine.md"), "My notes.");
    snapshot(&home);
    let has_an_offer = || {
        history::with(&home.env, |history| {
            Ok(edits::overwritten(history, &history.skill(1)?)?.is_some())
        })
        .unwrap()
    };
    assert!(!has_an_offer());
    overwrite_a(&home, "One.\n\nTwo.\n\nTheir three.\n");
    snapshot(&home);
    let merge = |resolved: &[(&str, Resolution)]| Intent::MergeEdit {
        skill: id(&home, "a"),
        resolved: resolved
            .iter()
            .map(|(file, side)| (file.to_string(), side.clone()))
            .collect(),
    };
    home.perform(merge(&[])).unwrap();
    assert_eq!(
        home.read(&format!("{A}/SKILL.md")),
        skill("a", "My one.\n\nTwo.\n\nTheir three.\n")
    );
    assert_eq!(home.read(&format!("{A}/mine.md")), "My notes.");
    assert!(!has_an_offer() && news(&home).is_empty());

    overwrite_a(&home, "Their one.\n\nTwo.\n\nTheir three.\n\nFour.\n");
    snapshot(&home);
    assert!(home.refusal(merge(&[])).contains("both changed SKILL.md"));
    home.perform(merge(&[("SKILL.md", Resolution::Mine)])).unwrap();
    assert_eq!(
        home.read(&format!("{A}/SKILL.md")),
        skill("a", "My one.\n\nTwo.\n\nTheir three.\n\nFour.\n")
    );
}

#[test]
fn an_edit_that_is_overwritten_in_place_is_a_loss_and_editing_on_is_none() {
    const FIRST: &str = "One.\n\nTwo.\n\nThree.\n";
    const MINE: &str = "My one.\n\nTwo.\n\nThree.\n";
    const MORE: &str = "My one.\n\nMy two.\n\nThree.\n";
    const THEIRS: &str = "One.\n\nTwo.\n\nTheir three.\n";
    let cases: [(&[&str], Option<u32>); 7] = [
        (&[MINE, FIRST], Some(2)),
        (&[MINE, MORE, THEIRS], Some(3)),
        (&[MINE, THEIRS, "One.\n\nTwo.\n\nTheir three.\n\nFour.\n"], Some(2)),
        (&[MINE, "My nicer one.\n\nTwo.\n\nThree.\n"], None),
        (&[MINE, MORE, MINE], None),
        (&[MINE, "My one.\n\nTwo.\n\nTheir three.\n"], None),
        (&[MINE, FIRST, MORE], None),
    ];
    for (texts, lost) in cases {
        let home = tree("");
        for text in [&[FIRST], texts].concat() {
            write_a(&home, text);
            snapshot(&home);
        }
        let change = news::load(&home.env).unwrap().remove(0);
        let told = (change.overwritten, change.is_loss(), change.is_as_seen);
        assert_eq!(told, (lost, lost.is_some(), texts.last() == Some(&FIRST)), "{texts:?}");
    }
}

#[test]
fn an_edit_of_ours_that_is_overwritten_is_a_loss_and_a_passing_file_is_none() {
    let home = recorded("//- .agents/skills/a = a");
    home.write(&format!("{A}/.SKILL.md.swp"), "An editor's.");
    snapshot(&home);
    home.remove(&format!("{A}/.SKILL.md.swp"));
    assert_eq!(news(&home), "");
    home.perform(Intent::Hide {
        skills: vec![home.skill(A)],
        hidden: true,
    })
    .unwrap();
    write_a(&home, "Theirs.\n");
    assert_eq!(news(&home), "Changed .agents/skills/a LOSS");
}
