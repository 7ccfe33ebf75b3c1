use super::Home;
use super::sources::home;
use crate::{Intent, Progress, Settlement, UpdateState, Upstream, undo};
use insta::assert_snapshot;
use std::collections::BTreeMap;

const FILE: &str = ".agents/skills/a/SKILL.md";
const UPSTREAM: &str = "repo/a/SKILL.md";

fn installed() -> Home {
    let home = home(
        "
        //- repo/a/SKILL.md
        ---
        name: a
        description: Old.
        ---
        One.

        Two.

        Three.
        //- repo/a/old/gone.md
        Gone.
    ",
    );
    home.install(&home.commit());
    home
}

fn edit(home: &Home, file: &str, old: &str, new: &str) {
    home.write(file, home.read(file).replace(old, new));
}

fn check(home: &Home) -> Upstream {
    home.survey().upstreams(&[], &Progress::default()).unwrap().remove(0)
}

fn update(home: &Home, settlement: Option<Settlement>) -> Intent {
    let upstream = check(home);
    let files = settlement
        .map(|settlement| ("SKILL.md".to_owned(), settlement))
        .into_iter()
        .collect();
    Intent::Update {
        settled: BTreeMap::from([(upstream.skill.clone().into(), files)]),
        upstreams: vec![upstream],
    }
}

#[test]
fn edits_the_hide_flag_a_rename_and_added_files_survive() {
    let home = installed();
    edit(&home, FILE, "One.", "One, mine.");
    edit(&home, FILE, "\n", "\r\n");
    home.write(".agents/skills/a/mine.md", "Mine.");
    home.perform(Intent::Hide {
        skills: vec![home.skill(FILE)],
        hidden: true,
    })
    .unwrap();
    home.perform(Intent::Rename {
        skill: home.skill(FILE),
        name: "b".into(),
    })
    .unwrap();
    assert_eq!(check(&home).state, UpdateState::Current);

    edit(&home, UPSTREAM, "Old.", "New.");
    edit(&home, UPSTREAM, "Three.", "Three, theirs.");
    home.git("mv a/old/gone.md a/new.md");
    home.commit();
    let before = home.snapshot();
    home.perform(update(&home, None)).unwrap();
    assert_eq!(
        home.read(".agents/skills/b/SKILL.md"),
        "---\nname: b\ndescription: New.\ndisable-model-invocation: true\n---\nOne, mine.\n\nTwo.\n\nThree, theirs.\n"
            .replace('\n', "\r\n")
    );
    assert_eq!(
        ["mine.md", "new.md", "old"].map(|file| home.path(".agents/skills/b").join(file).exists()),
        [true, true, false]
    );
    assert_eq!(check(&home).state, UpdateState::Current);

    undo(&home.place, None).unwrap();
    assert_eq!((home.snapshot(), check(&home).state), (before, UpdateState::Available));
}

#[test]
fn a_conflict_leaves_the_skill_untouched_until_it_is_settled() {
    let home = installed();
    edit(&home, FILE, "Two.", "Mine.");
    edit(&home, UPSTREAM, "Two.", "Theirs.");
    home.commit();
    assert_snapshot!(home.refusal(update(&home, None)), @"You and upstream both changed SKILL.md in a. Choose between the two first; the skill is untouched.");
    let marked = check(&home).files.remove(0).marked.unwrap();
    assert!(marked.contains("Mine.\n=======\nTheirs."));
    assert!(
        home.refusal(update(&home, Some(Settlement::Text(marked))))
            .contains("conflict markers")
    );
    for (settlement, kept) in [
        (Settlement::Mine, "Mine."),
        (Settlement::Theirs, "Theirs."),
        (Settlement::Text("Both.".into()), "Both."),
    ] {
        home.perform(update(&home, Some(settlement))).unwrap();
        assert!(home.read(FILE).contains(kept));
        assert_eq!(check(&home).state, UpdateState::Current);
        undo(&home.place, None).unwrap();
    }
}

#[test]
fn a_file_that_you_edited_is_not_deleted_with_upstream() {
    let home = installed();
    home.write(".agents/skills/a/old/gone.md", "Mine.");
    home.git("rm a/old/gone.md");
    home.commit();
    assert!(home.refusal(update(&home, None)).contains("both changed old/gone.md"));
}

#[test]
fn an_unreachable_source_is_never_up_to_date() {
    let home = installed();
    std::fs::rename(home.path("repo"), home.path("moved")).unwrap();
    let upstream = check(&home);
    assert_eq!(upstream.state, UpdateState::Failed);
    assert!(upstream.failure.unwrap().contains("unreachable, private or not there"));
}

#[test]
fn the_installers_skills_are_compared_and_its_lock_file_left_alone() {
    let home = home(
        "
        //- repo/skills/a = a
        //- .agents/skills/a = a
    ",
    );
    let entry = serde_json::json!({ "source": "o/r", "sourceUrl": home.commit(), "skillPath": "skills/a/SKILL.md" });
    home.write(
        ".agents/.skill-lock.json",
        serde_json::json!({ "version": 3, "skills": { "a": entry } }).to_string(),
    );
    assert_eq!(check(&home).state, UpdateState::Current);
    edit(&home, "repo/skills/a/SKILL.md", "Steps.", "More.");
    home.commit();
    let before = home.snapshot();
    assert_eq!(check(&home).state, UpdateState::Differs);
    home.perform(update(&home, None)).unwrap();
    assert_eq!(home.snapshot(), before);
}
