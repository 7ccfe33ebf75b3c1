use super::Home;
use super::need;
use super::sources::home;
use crate::changes::{Intent, Resolution};
use crate::sources::{Progress, UpdateState, Upstream};
use crate::tests::undo;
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

pub fn edit(home: &Home, file: &str, old: &str, new: &str) {
    home.write(file, home.read(file).replace(old, new));
}

pub fn check(home: &Home) -> Upstream {
    crate::sources::upstreams(&home.survey(), &[], &Progress::default())
        .unwrap()
        .remove(0)
}

pub fn update(home: &Home, resolution: Option<Resolution>) -> Intent {
    let upstream = check(home);
    let files = resolution
        .map(|resolution| ("SKILL.md".to_owned(), resolution))
        .into_iter()
        .collect();
    Intent::Update {
        resolved: BTreeMap::from([(upstream.skill.clone().into(), files)]),
        upstreams: vec![upstream],
    }
}

#[test]
fn edits_the_hide_flag_a_rename_and_added_files_survive() {
    need!(Git);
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

    undo(&home.env, None).unwrap();
    assert_eq!((home.snapshot(), check(&home).state), (before, UpdateState::Available));
}

#[test]
fn a_conflict_leaves_the_skill_untouched_until_it_is_settled() {
    need!(Git);
    let home = installed();
    edit(&home, FILE, "Two.", "Mine.");
    edit(&home, UPSTREAM, "Two.", "Theirs.");
    home.commit();
    assert_snapshot!(home.refusal(update(&home, None)), @"You and the source both changed SKILL.md in a. Choose between the two first; the skill is untouched.");
    let pieces = serde_json::json!(check(&home).files[0].pieces);
    assert_eq!([&pieces[1]["mine"], &pieces[1]["theirs"]], ["Mine.\n", "Theirs.\n"]);
    let marked = "<<<<<<< ours\nMine.\n=======\nTheirs.\n>>>>>>> theirs\n".to_owned();
    assert!(
        home.refusal(update(&home, Some(Resolution::Text(marked))))
            .contains("conflict markers")
    );
    for (resolution, kept) in [
        (Resolution::Mine, "Mine."),
        (Resolution::Theirs, "Theirs."),
        (Resolution::Text("Both.".into()), "Both."),
    ] {
        home.perform(update(&home, Some(resolution))).unwrap();
        assert!(home.read(FILE).contains(kept));
        assert_eq!(check(&home).state, UpdateState::Current);
        undo(&home.env, None).unwrap();
    }
}

#[test]
fn a_file_that_you_edited_is_not_deleted_with_upstream() {
    need!(Git);
    let home = installed();
    home.write(".agents/skills/a/old/gone.md", "Mine.");
    home.git("rm a/old/gone.md");
    home.commit();
    assert!(home.refusal(update(&home, None)).contains("both changed old/gone.md"));
}

#[test]
fn an_unreachable_source_is_never_up_to_date() {
    need!(Git);
    let home = installed();
    std::fs::rename(home.path("repo"), home.path("moved")).unwrap();
    let upstream = check(&home);
    assert_eq!(upstream.state, UpdateState::Failed);
    assert!(upstream.failure.unwrap().contains("unreachable, private or not there"));
}

#[test]
fn the_installers_skills_are_updated_and_its_lock_file_left_alone() {
    need!(Git);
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
    home.perform(update(&home, None)).unwrap();
    let mut changed = home.snapshot();
    changed.retain(|path, content| before.get(path) != Some(content));
    assert_eq!(Vec::from_iter(changed.keys()), [std::path::Path::new(FILE)]);
}

#[test]
fn a_side_is_taken_for_the_lines_in_conflict_alone() {
    need!(Git);
    let home = installed();
    edit(&home, FILE, "Two.", "Mine.");
    edit(&home, FILE, "Three.\n", "Three.\n\nMy section.\n");
    edit(&home, UPSTREAM, "Two.", "Theirs.");
    edit(&home, UPSTREAM, "Old.", "New.");
    home.commit();
    for (resolution, line) in [(Resolution::Mine, "Mine."), (Resolution::Theirs, "Theirs.")] {
        home.perform(update(&home, Some(resolution))).unwrap();
        assert_eq!(
            home.read(FILE),
            format!("---\nname: a\ndescription: New.\n---\nOne.\n\n{line}\n\nThree.\n\nMy section.\n")
        );
        undo(&home.env, None).unwrap();
    }
}

#[test]
fn a_hand_merge_of_an_older_text_is_refused() {
    need!(Git);
    let home = installed();
    edit(&home, FILE, "Two.", "Mine.");
    edit(&home, UPSTREAM, "Two.", "Theirs.");
    home.commit();
    let merged = update(&home, Some(Resolution::Text("Both.".into())));
    edit(&home, FILE, "One.", "Later.");
    assert!(home.refusal(merged).contains("has changed since the check"));
}

#[test]
fn a_check_follows_an_update_its_undo_and_a_lost_file() {
    need!(Git);
    let home = installed();
    edit(&home, UPSTREAM, "Two.", "Theirs.");
    home.commit();
    let mut upstreams = vec![check(&home)];
    let mut state = || {
        crate::sources::refresh(&home.env, &mut upstreams).unwrap();
        upstreams[0].state
    };
    home.perform(update(&home, None)).unwrap();
    assert_eq!(state(), UpdateState::Current);
    undo(&home.env, None).unwrap();
    assert_eq!(state(), UpdateState::Available);
    home.perform(update(&home, None)).unwrap();
    home.remove(FILE);
    assert_eq!(state(), UpdateState::Available);
    home.perform(update(&home, None)).unwrap();
    assert_eq!(home.read(FILE), home.read(UPSTREAM));
}

#[cfg(unix)]
#[test]
fn a_run_bit_arrives_even_after_the_skills_have_moved_behind_a_link() {
    use std::os::unix::fs::PermissionsExt;
    let home = installed();
    std::fs::rename(home.path(".agents"), home.path("synced")).unwrap();
    std::os::unix::fs::symlink("synced", home.path(".agents")).unwrap();
    std::fs::set_permissions(home.path("repo/a/old/gone.md"), PermissionsExt::from_mode(0o755)).unwrap();
    home.commit();
    home.perform(update(&home, None)).unwrap();
    let metadata = home.path("synced/skills/a/old/gone.md").metadata().unwrap();
    assert!(crate::os::files::is_executable(&metadata));
}
