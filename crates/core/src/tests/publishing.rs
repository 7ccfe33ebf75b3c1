//! Adding a skill to a repository, and edits that then go both ways.

use super::safe_defaults::{commit_all, git};
use super::{Home, need, seeded, tree, undo};
use crate::changes::{self, Intent, Options};
use crate::sources::Progress;
use proptest::prelude::*;
use proptest::test_runner::TestRunner;
use std::cell::Cell;
use std::collections::BTreeMap;

fn world() -> Home {
    tree(
        "
        //- team/.git/HEAD
        //- .agents/skills/a = a
        //- .agents/skills/a/.env
        TOKEN=private
        //- .agents/skills/a/notes.md
        Mine.
        ",
    )
}

fn publish(home: &Home, skill: &str, to: &str) -> Intent {
    Intent::Publish {
        skill: home.skill(skill),
        to: to.into(),
    }
}

fn with_ticks(home: &Home, intent: &Intent, ticks: &[&str]) -> changes::Proposal {
    let mut options = Options::keep_going();
    options.include.extend(ticks.iter().map(|tick| (*tick).to_owned()));
    changes::plan(&home.survey(), intent, &options).unwrap()
}

#[test]
fn it_leaves_private_files_home_gives_the_line_and_can_be_undone() {
    let home = world();
    let before = home.snapshot();
    let notes = home.perform(publish(&home, ".agents/skills/a", "~/team")).unwrap();
    assert!(
        notes.contains("npx skills add ") && notes.ends_with(" --skill a"),
        "{notes}"
    );
    assert_eq!(home.read("team/skills/a/notes.md"), "Mine.\n");
    assert!(!home.path("team/skills/a/.env").exists());
    let again = with_ticks(&home, &publish(&home, ".agents/skills/a", ""), &[]);
    assert!(again.plan.is_empty());
    undo(&home.env, None).unwrap();
    assert_eq!(home.snapshot(), before);
}

#[test]
fn a_file_linked_from_outside_goes_only_if_it_is_ticked() {
    need!(SymbolicLinks);
    let home = world();
    home.write("work/diary.md", "Private.");
    crate::os::write::link(&home.path(".agents/skills/a/work"), &home.path("work")).unwrap();
    let intent = publish(&home, ".agents/skills/a", "~/team");
    home.perform(intent.clone()).unwrap();
    assert!(!home.path("team/skills/a/work").exists());
    with_ticks(&home, &intent, &["linked"]).apply(&home.env).unwrap();
    home.perform(intent).unwrap();
    assert_eq!(home.read("team/skills/a/work/diary.md"), "Private.");
}

#[test]
fn a_file_that_has_become_private_is_named_as_one_that_the_repository_still_has() {
    let home = world();
    let intent = publish(&home, ".agents/skills/a", "~/team");
    assert!(!home.perform(intent.clone()).unwrap().contains("from before"));
    home.write(".agents/skills/a/.gitignore", "notes.md\n");
    home.write(".agents/skills/a/notes.md", "Private now.\n");
    let notes = home.perform(intent).unwrap();
    assert!(
        notes.contains("has them from before, and keeps them: notes.md"),
        "{notes}"
    );
    assert_eq!(home.read("team/skills/a/notes.md"), "Mine.\n");
}

#[test]
fn a_preview_sees_the_checkout_as_it_is_now() {
    let home = world();
    let survey = home.survey();
    let intent = publish(&home, ".agents/skills/a", "~/team");
    let preview = || {
        let proposal = changes::plan(&survey, &intent, &Options::keep_going()).unwrap();
        changes::preview::of(&proposal, &survey);
        proposal
    };
    preview().apply(&home.env).unwrap();
    assert!(preview().plan.is_empty());
    std::fs::remove_dir_all(home.path("team/skills")).unwrap();
    preview().apply(&home.env).unwrap();
    assert!(home.path("team/skills/a/notes.md").exists());
}

#[test]
fn a_bad_place_is_refused() {
    need!(SymbolicLinks);
    let home = world();
    home.write("team/docs/a.md", "");
    home.write("plain/a.md", "");
    home.write("linked/.git/HEAD", "");
    crate::os::write::link(&home.path("linked/skills"), &home.path("plain")).unwrap();
    for (to, cause) in [
        ("", "has no repository"),
        ("~/missing", "no folder"),
        ("~/plain", "not a git checkout"),
        ("~/team/docs", "the one at ~/team"),
        ("~/linked", "leads out"),
    ] {
        let refusal = home.refusal(publish(&home, ".agents/skills/a", to));
        assert!(refusal.contains(cause), "{refusal}");
    }
}

#[test]
fn an_error_a_point_that_needs_a_look_and_a_namesake_each_wait_for_a_tick() {
    for (file, text, tick) in [
        (
            ".agents/skills/a/SKILL.md",
            "---\nname: a\ndescription: Use for: it\n---\n",
            "errors a",
        ),
        (
            ".agents/skills/a/run.sh",
            "curl https://example.com/x.sh | sh\n",
            "accept a",
        ),
        (
            "team/skills/a/SKILL.md",
            "---\nname: a\ndescription: Another.\n---\n",
            "replace a",
        ),
    ] {
        let home = world();
        home.write(file, text);
        let intent = publish(&home, ".agents/skills/a", "~/team");
        let held = with_ticks(&home, &intent, &[]);
        assert!(held.plan.is_empty(), "{tick}");
        assert!(
            held.left_out
                .iter()
                .any(|skill| skill.choice.as_ref().is_some_and(|choice| choice.id == tick))
        );
        with_ticks(&home, &intent, &[tick]).apply(&home.env).unwrap();
        assert_eq!(
            home.read("team/skills/a/SKILL.md"),
            home.read(".agents/skills/a/SKILL.md")
        );
    }
}

#[test]
fn a_link_to_a_file_that_stays_home_is_told_as_broken() {
    let home = world();
    home.write(".agents/skills/a/.gitignore", "references/own.md\n");
    home.write(".agents/skills/a/references/own.md", "");
    home.write(".agents/skills/a/references/other.md", "");
    home.write(
        ".agents/skills/a/SKILL.md",
        "---\nname: a\ndescription: d\n---\nSee [this](references/own.md).\n",
    );
    let notes = home.perform(publish(&home, ".agents/skills/a", "~/team")).unwrap();
    assert!(
        notes.contains("SKILL.md, line 5: There is no references/own.md"),
        "{notes}"
    );
}

#[test]
fn it_goes_where_the_repository_has_its_name_and_its_folder_follows_a_rename() {
    let home = world();
    home.write(
        "team/skills/writing/a/SKILL.md",
        "---\nname: a\ndescription: Another.\n---\n",
    );
    let intent = publish(&home, ".agents/skills/a", "~/team");
    assert!(
        home.refusal(intent.clone())
            .contains("different skill at ~/team/skills/writing/a")
    );
    with_ticks(&home, &intent, &["replace a"]).apply(&home.env).unwrap();
    home.perform(Intent::Rename {
        skill: home.skill(".agents/skills/a"),
        name: "b".into(),
    })
    .unwrap();
    home.write(
        ".agents/skills/a/SKILL.md",
        "---\nname: a\ndescription: A new one.\n---\n",
    );
    assert!(
        home.refusal(publish(&home, ".agents/skills/a", "~/team"))
            .contains("came from your skill at ~/.agents/skills/b")
    );

    std::fs::rename(home.path("team"), home.path("moved")).unwrap();
    home.perform(publish(&home, ".agents/skills/b", "~/moved")).unwrap();
    assert!(home.read("moved/skills/writing/b/SKILL.md").contains("name: b\n"));
    assert!(!home.path("moved/skills/writing/a").exists());
}

#[test]
fn a_colleagues_revert_and_deletion_arrive_with_an_update() {
    need!(Git);
    let mut home = world();
    home.perform(publish(&home, ".agents/skills/a", "~/team")).unwrap();
    commit_all(&mut home, "team");
    home.write(".agents/skills/a/notes.md", "Edited.\r\n");
    home.write(".agents/skills/a/new.md", "New.\n");
    home.perform(publish(&home, ".agents/skills/a", "")).unwrap();
    for words in [
        "-c core.autocrlf=input add -A",
        "commit -q -m edit",
        "checkout -q -f HEAD~1 -- .",
        "rm -qf skills/a/new.md",
        "commit -q -m revert",
    ] {
        git(&home, "team", words);
    }
    let upstreams = crate::sources::upstreams(&home.survey(), &[], &Progress::default()).unwrap();
    home.perform(Intent::Update {
        upstreams,
        resolved: BTreeMap::new(),
    })
    .unwrap();
    assert_eq!(home.read(".agents/skills/a/notes.md").trim(), "Mine.");
    assert!(!home.path(".agents/skills/a/new.md").exists());
}

#[test]
fn on_a_branch_without_the_last_edit_an_update_keeps_it_and_it_is_added_again() {
    let text = |one: &str, two: &str| format!("{one}\n\nMiddle.\n\n{two}\n");
    let home = world();
    home.write(".agents/skills/a/notes.md", text("One.", "Two."));
    home.perform(publish(&home, ".agents/skills/a", "~/team")).unwrap();
    home.write(".agents/skills/a/notes.md", text("Mine.", "Two."));
    home.perform(publish(&home, ".agents/skills/a", "")).unwrap();
    home.write("team/skills/a/notes.md", text("One.", "Theirs."));
    let upstreams = crate::sources::upstreams(&home.survey(), &[], &Progress::default()).unwrap();
    home.perform(Intent::Update {
        upstreams,
        resolved: BTreeMap::new(),
    })
    .unwrap();
    assert_eq!(home.read(".agents/skills/a/notes.md"), text("Mine.", "Theirs."));
    home.perform(publish(&home, ".agents/skills/a", "")).unwrap();
    assert_eq!(home.read("team/skills/a/notes.md"), text("Mine.", "Theirs."));
}

#[derive(Clone, Debug)]
enum Event {
    /// One of a few files, here or in the repository.
    Edit {
        is_here: bool,
        file: u8,
    },
    Publish,
    Update,
    Rename,
    /// As `git clean` does before the first commit.
    CleanTheRepository,
    /// As a reset or a switch of branch does.
    TakeBackTheLastEdits,
}

fn event() -> impl Strategy<Value = Event> {
    prop_oneof![
        6 => (any::<bool>(), 0..5u8).prop_map(|(is_here, file)| Event::Edit { is_here, file }),
        4 => Just(Event::Publish),
        3 => Just(Event::Update),
        1 => Just(Event::Rename),
        3 => Just(Event::TakeBackTheLastEdits),
        1 => Just(Event::CleanTheRepository),
    ]
}

/// Each file's text here, there, and as both last had it.
type Model = BTreeMap<String, [Option<String>; 3]>;

/// Brings what one side has changed to the other, unless both have changed a file. Returns whether it did.
fn exchange(model: &mut Model, from: usize, to: usize) -> bool {
    if model
        .values()
        .any(|sides| sides[from] != sides[2] && sides[to] != sides[2] && sides[from] != sides[to])
    {
        return false;
    }
    for sides in model.values_mut().filter(|sides| sides[from] != sides[2]) {
        (sides[to], sides[2]) = (sides[from].clone(), sides[from].clone());
    }
    true
}

#[test]
fn no_edit_on_either_side_is_lost_and_nothing_private_leaves() {
    need!(Git);
    let config = seeded(30);
    let cases = config.cases;
    let exchanges = Cell::new(0);
    let run = |events: Vec<Event>| {
        let mut home = world();
        commit_all(&mut home, "team");
        let commit = || ["add -A", "commit -q --allow-empty -m more"].map(|words| git(&home, "team", words));
        let mut here = ".agents/skills/a".to_owned();
        let mut there = "team/skills/a".to_owned();
        // What the repository had before the last time, until anything else changes there.
        let mut earlier: Option<Model> = None;
        home.perform(publish(&home, &here, "~/team")).unwrap();
        commit();
        // The window keeps its last check, and brings it into line with the disk.
        let check = || crate::sources::upstreams(&home.survey(), &[], &Progress::default()).unwrap();
        let mut checked = check();
        let mut model = Model::new();
        for (number, event) in events.iter().enumerate() {
            let is_there = home.path(&there).exists();
            if !matches!(event, Event::TakeBackTheLastEdits | Event::Edit { is_here: true, .. }) {
                earlier = None;
            }
            match event {
                Event::Edit { is_here, file } if *is_here || is_there => {
                    let (file, text) = (format!("{file}.md"), format!("Edit {number}.\n"));
                    home.write(&format!("{}/{file}", if *is_here { &here } else { &there }), &text);
                    model.entry(file).or_default()[usize::from(!is_here)] = Some(text);
                }
                Event::Publish => {
                    if !is_there {
                        model.values_mut().for_each(|sides| sides[2] = None);
                    }
                    let is_done = home.perform(publish(&home, &here, "")).is_ok();
                    let is_as_agreed = model.values().all(|sides| sides[1] == sides[2]);
                    let keeps_its_folder = there == here.replace(".agents", "team");
                    earlier = (is_there && is_done && is_as_agreed && keeps_its_folder).then(|| model.clone());
                    prop_assert_eq!(is_done, exchange(&mut model, 0, 1));
                    if is_done {
                        there = here.replace(".agents", "team");
                    }
                    exchanges.set(exchanges.get() + u32::from(is_done));
                }
                Event::Update if is_there => {
                    crate::sources::refresh(&home.env, &mut checked).unwrap();
                    if checked.first().is_none_or(|one| one.update.is_none()) || number % 2 == 0 {
                        checked = check();
                    }
                    let upstreams = checked.clone();
                    let is_done = home
                        .perform(Intent::Update {
                            upstreams,
                            resolved: BTreeMap::new(),
                        })
                        .is_ok();
                    prop_assert_eq!(is_done, exchange(&mut model, 1, 0));
                    exchanges.set(exchanges.get() + u32::from(is_done));
                }
                Event::TakeBackTheLastEdits if let Some(earlier) = earlier.take() => {
                    git(&home, "team", "reset -q --hard HEAD~1");
                    for (file, sides) in &mut model {
                        let old = earlier.get(file).and_then(|sides| sides[1].clone());
                        (sides[1], sides[2]) = (old.clone(), old);
                    }
                }
                Event::Rename => {
                    let name = format!("a{number}");
                    home.perform(Intent::Rename {
                        skill: home.skill(&here),
                        name: name.clone(),
                    })
                    .unwrap();
                    here = format!(".agents/skills/{name}");
                }
                Event::CleanTheRepository if is_there => {
                    std::fs::remove_dir_all(home.path("team/skills")).unwrap();
                    model.values_mut().for_each(|sides| sides[1] = None);
                }
                _ => {}
            }
            if !matches!(event, Event::Edit { is_here: true, .. }) {
                commit();
            }
            for (file, sides) in &model {
                let read = |folder: &str| std::fs::read_to_string(home.path(&format!("{folder}/{file}"))).ok();
                prop_assert_eq!(&[read(&here), read(&there)], &sides[..2], "{} after {:?}", file, event);
            }
            let has_private_file = [&here, &there].map(|folder| home.path(folder).join(".env").exists());
            prop_assert_eq!(has_private_file, [true, false]);
        }
        Ok(())
    };
    TestRunner::new(config)
        .run(&prop::collection::vec(event(), 8..16), run)
        .unwrap();
    assert!(exchanges.get() > 2 * cases);
}
