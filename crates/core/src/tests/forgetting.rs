//! Forgetting versions: what is erased, and what the user is told of the rest.

use super::cases::install;
use super::versions::{A, id, news, noise, recorded, remove, restore, skill, snapshot, store_has, summaries, write_a};
use super::{Home, undo};
use crate::base::language::Phrase;
use crate::changes::{self, Intent};
use crate::edit::{trash::TrashItem, undo_redo};
use crate::store::contents;
use crate::versions::forgetting;
use insta::assert_snapshot;
use std::fs;

fn forget(home: &Home, given: &str) -> String {
    let remarks = forgetting::forget_skill(&home.env, id(home, given)).unwrap();
    remarks.iter().map(Phrase::english).collect::<Vec<_>>().join("\n")
}

fn with_a_key() -> String {
    ["ghp", "_a8Kd93LmQz71XcV0pRt5YbN2wEe6HsU4jGf1\n"].concat()
}

#[test]
fn forgetting_leaves_no_trace_of_a_key_in_the_data_folder() {
    let home = recorded("//- .agents/skills/a = a\n//- .agents/skills/b = b");
    let key = hex::encode(noise(7, 40));
    write_a(&home, &key);
    home.write(".agents/skills/b/copy.md", skill("a", &key));
    snapshot(&home);
    home.perform(Intent::Hide {
        skills: vec![home.skill(A)],
        hidden: true,
    })
    .unwrap();
    write_a(&home, "Clean.\n");
    home.remove(".agents/skills/b/copy.md");
    snapshot(&home);
    let packed = contents::Packed::new("", skill("a", &key).as_bytes()).deflated;
    let traces = || {
        let disk = crate::disk::Disk::default();
        let files = disk
            .walk(&home.env.data_folder(), &[])
            .filter_map(|walked| fs::read(walked.unwrap().path).ok());
        files
            .filter(|bytes| {
                [key.as_bytes(), &packed]
                    .iter()
                    .any(|trace| memchr::memmem::find(bytes, trace).is_some())
            })
            .count()
    };
    assert_eq!(traces(), 3);
    assert_eq!(
        forget(&home, "a"),
        "The versions of ~/.agents/skills/b have one of those files too."
    );
    forget(&home, "b");
    assert_eq!((traces(), news(&home)), (0, String::new()));
    assert_eq!(summaries(&home, "a"), "5 As Skillscope found it\n");
    assert_eq!(undo_redo::next(&home.env, undo_redo::Direction::Undo).unwrap(), None);
    assert!(undo(&home.env, Some(1)).is_err());
}

#[test]
fn a_removed_skill_comes_out_of_the_trash_and_emptying_that_forgets_it() {
    let home = recorded("//- .agents/skills/a = a\n//- .agents/skills/a/node_modules/x.js");
    let whole = home.snapshot();
    let trash = || {
        home.perform(Intent::Trash {
            skills: vec![home.skill(A)],
        })
        .unwrap()
    };
    trash();
    home.perform(restore(1, None)).unwrap();
    assert_eq!(home.snapshot(), whole);
    trash();
    changes::empty_trash(&home.env, &[TrashItem::all(&home.env).unwrap().remove(0).id]).unwrap();
    assert!(!store_has(&home, &skill("a", "Steps.\n")));
}

#[test]
fn a_key_goes_from_the_originals_of_an_install_and_from_an_earlier_skill_in_that_place() {
    let home = recorded("//- .agents/skills/a = a\n//- .agents/skills/a/key.txt\nEarlier.\n//- source/a = a");
    home.write("source/a/key.txt", with_a_key());
    home.write("source/a/notes.md", "Harmless.");
    home.write(".agents/skills/b/SKILL.md", skill("b", "Steps.\n"));
    snapshot(&home);
    remove(&home, A);
    home.perform(Intent::Rename {
        skill: home.skill(".agents/skills/b"),
        name: "a".into(),
    })
    .unwrap();
    home.perform(install(&home, "source", true)).unwrap();
    assert_snapshot!(forget(&home, "a"), @r"
        ~/.agents/skills/a/key.txt still seems to hold a key, and has been recorded again. Remove the key, then erase the versions again.
        The trash has files of it too. Delete them there.
    ");
    assert!(!store_has(&home, "Earlier.\n"));
    snapshot(&home);
    home.remove(&format!("{A}/key.txt"));
    home.remove(&format!("{A}/notes.md"));
    snapshot(&home);
    assert!(store_has(&home, &with_a_key()));
    assert!(forget(&home, "a").starts_with("The files as they were installed stay"));
    assert!(!store_has(&home, &with_a_key()) && store_has(&home, "Harmless."));
}

#[test]
fn a_store_that_was_set_aside_is_named() {
    let home = recorded("//- .agents/skills/a = a");
    fs::write(contents::file(&home.env), [7; 5_000]).unwrap();
    snapshot(&home);
    assert!(forget(&home, "a").starts_with("A damaged version history was set aside"));
}
