//! Restoring versions: what comes back, what is told, and what a name means.

use super::versions::{A, id, news, recorded, remove, rename, restore, restore_root, see, skill, snapshot, write_a};
use super::{Home, need, undo};
use crate::changes::{Intent, WantedVersion};
use crate::edit::trash::TrashItem;
use crate::versions::history;
use crate::versions::lookup::{self, Meant};

#[test]
fn a_restore_keeps_the_present_version_though_no_snapshot_has_seen_it() {
    let home = recorded("//- .agents/skills/a = a\n//- .agents/skills/a/node_modules/x.js");
    let first = home.snapshot();
    write_a(&home, "Mine.\n");
    home.write(&format!("{A}/new/file.md"), "Mine too.");
    let second = home.snapshot();
    home.perform(restore(id(&home, "a"), Some(1))).unwrap();
    assert_eq!(home.snapshot(), first);
    home.perform(restore(id(&home, "a"), Some(2))).unwrap();
    assert_eq!(home.snapshot(), second);

    let wanted = vec![WantedVersion {
        skill: id(&home, "a"),
        version: Some(1),
        file: Some("SKILL.md".into()),
    }];
    home.perform(Intent::RestoreVersions { wanted }).unwrap();
    assert_eq!(
        (
            home.read(&format!("{A}/SKILL.md")),
            home.read(&format!("{A}/new/file.md"))
        ),
        (skill("a", "Steps.\n"), "Mine too.".into())
    );
}

#[test]
fn what_is_left_in_the_place_of_a_gone_skill_is_not_overwritten() {
    let home = recorded("//- .agents/skills/a = a\n//- .agents/skills/a/notes.md\nOld.");
    home.remove(&format!("{A}/SKILL.md"));
    home.write(&format!("{A}/notes.md"), "In no version.");
    home.write(&format!("{A}/more.md"), "Nor this.");
    assert_eq!(news(&home), "Gone .agents/skills/a LOSS");
    home.perform(restore(id(&home, "a"), None)).unwrap();
    assert_eq!(
        [home.read(&format!("{A}/notes.md")), home.read(&format!("{A}/more.md"))],
        ["Old.\n", "Nor this."]
    );
    assert_eq!(TrashItem::all(&home.env).unwrap()[0].name, "notes.md");
}

#[test]
fn a_restore_tells_what_it_takes_back_and_what_it_cannot_bring_back() {
    need!(SymbolicLinks);
    let home = recorded(
        "//- .agents/skills/a = a\n//- .agents/skills/a/.git/HEAD\n//- .claude/skills/a -> ../../.agents/skills/a",
    );
    home.perform(Intent::Hide {
        skills: vec![home.skill(A)],
        hidden: true,
    })
    .unwrap();
    remove(&home, A);
    home.remove(".claude/skills/a");
    home.write(".claude/skills/a/notes.md", "No skill.");
    snapshot(&home);
    let told = home.perform(restore(1, Some(1))).unwrap();
    for words in [
        "from before this change of yours: Hid a from the model.",
        "a also had these, which no version keeps: .git.",
        "so the link to a is not made again.",
    ] {
        assert!(told.contains(words), "{told}");
    }
}

#[test]
fn a_name_means_the_skill_that_is_here_and_nothing_is_guessed_between_two_that_need_it() {
    use lookup::Purpose::{Forget, List, Restore};
    let mut home = recorded("//- .agents/skills/a = a\n//- shop/.agents/skills/a = a\n//- .agents/skills/b = b");
    let find = |home: &Home, given: &str, purpose| {
        let found = history::with(&home.env, |history| {
            lookup::find(&home.env, history, given, &home.env.home, purpose)
        });
        match found {
            Ok(Meant::Skill(skill)) => home.env.show_from_home(skill.path()),
            Ok(Meant::Root(_)) => "a root".into(),
            Err(_) => "none".into(),
        }
    };
    remove(&home, "shop/.agents/skills/a");
    rename(&home, ".agents/skills/b", ".agents/skills/c");
    snapshot(&home);
    home.write(".agents/skills/c/SKILL.md", skill("c", "Steps.\n"));
    snapshot(&home);
    assert_eq!(find(&home, "a", Restore), "~/shop/.agents/skills/a");
    assert_eq!(
        ["b", "~/.agents/skills/b", ""].map(|given| find(&home, given, List)),
        ["~/.agents/skills/c", "~/.agents/skills/c", "none"]
    );
    write_a(&home, "Second.\n");
    snapshot(&home);
    assert_eq!(find(&home, "a", Restore), "none");
    see(&home);
    assert_eq!(
        [List, Forget].map(|purpose| find(&home, "a", purpose)),
        ["~/.agents/skills/a", "none"]
    );
    home.write("shop/.agents/skills/a/SKILL.md", skill("a", "Back.\n"));
    snapshot(&home);
    home.env.project = home.env.home.clone();
    assert_eq!(find(&home, "a", Restore), "~/.agents/skills/a");
}

#[test]
fn a_loss_is_news_again_when_its_restore_is_undone() {
    let home = recorded("//- .agents/skills/a = a\n//- .agents/skills/b = b");
    write_a(&home, "Theirs.\n");
    remove(&home, ".agents/skills/b");
    let losses = news(&home);
    home.perform(restore_root(&home, ".agents/skills")).unwrap();
    undo(&home.env, None).unwrap();
    assert_eq!(news(&home), losses);
    super::redo(&home.env, None).unwrap();
    assert_eq!(news(&home), "");
    home.perform(Intent::Trash {
        skills: vec![home.skill(".agents/skills/b")],
    })
    .unwrap();
    undo(&home.env, None).unwrap();
    super::redo(&home.env, None).unwrap();
    assert_eq!(news(&home), "");
}
