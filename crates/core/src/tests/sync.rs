//! A set-up is pinned on one machine, and restored on another.

use super::adoption::{FOLDER_HASH, apm_lock, repository, skills_lock};
use super::sources::{home, skill};
use super::updates::{check, edit, update};
use super::{Home, agent, need};
use crate::changes::{Copies, Intent, Pick, Resolution, SetChange};
use crate::sources::pinned::Setup;
use crate::sources::{Progress, UpdateState};
use crate::tests::undo;
use insta::assert_snapshot;
use std::path::Path;

const MANIFEST: &str = "shop/skillscope.toml";
const FILE: &str = "shop/.agents/skills/a/SKILL.md";
const UPSTREAM: &str = "repo/a/SKILL.md";
const TEXT: &str = "---\nname: a\ndescription: Does a.\n---\nOne.\n\nTwo.\n\nThree.\n";

pub fn pin(to: Option<&Path>) -> Intent {
    Intent::Pin {
        to: to.map(|to| to.to_string_lossy().into()),
        adopted: Vec::new(),
    }
}

fn sync_with(home: &Home, setup: Setup, keep: Option<Resolution>) -> Intent {
    let restoration = Some(setup.fetch(&home.env, &Progress::default()).unwrap().into());
    Intent::Sync { restoration, keep }
}

pub fn sync_home(home: &Home, from: impl AsRef<Path>, keep: Option<Resolution>) -> Intent {
    sync_with(home, Setup::of_home(&home.env.home.join(from)).unwrap(), keep)
}

fn setup(home: &Home) -> Setup {
    Setup::of_project(&home.survey()).unwrap().unwrap()
}

fn sync(home: &Home) -> Intent {
    sync_with(home, setup(home), None)
}

fn drifts_from(home: &Home, setup: &Setup) -> String {
    let drifts = crate::changes::drift::status(&home.survey(), setup).unwrap().drifts;
    drifts
        .iter()
        .map(|drift| format!("{}: {}\n", drift.name, drift.text))
        .collect()
}

fn drifts(home: &Home) -> String {
    drifts_from(home, &setup(home))
}

fn install_in_project(home: &Home, source: &str, rename: Option<&str>) {
    let rename = rename.map(str::to_owned);
    home.perform(Intent::Install {
        staged: Some(home.fetch(source).unwrap().into()),
        picks: vec![Pick {
            rename,
            ..Pick::default()
        }],
        root: home.root("shop/.agents/skills"),
        share: vec![agent("claude")],
    })
    .unwrap();
}

fn pinned() -> Home {
    let first = home("");
    first.write(UPSTREAM, TEXT);
    install_in_project(&first, &first.commit(), None);
    first.perform(pin(None)).unwrap();
    first
}

fn pull(from: &Home, to: &Home) {
    to.write(MANIFEST, std::fs::read(from.path(MANIFEST)).unwrap());
}

fn teammate_of(first: &Home) -> Home {
    let second = home("");
    pull(first, &second);
    second
}

fn move_on(first: &Home, old: &str, new: &str) {
    edit(first, UPSTREAM, old, new);
    first.commit();
    first.perform(update(first, None)).unwrap();
}

#[test]
fn the_manifest_is_readable_and_the_same_whatever_the_line_ends() {
    need!(Git);
    let first = pinned();
    let manifest = first.read(MANIFEST);
    let url = String::from(url::Url::from_file_path(first.path("repo")).unwrap());
    let listed = crate::base::pattern!(r"agents = \[[^\]]*\]").replace(&manifest, "agents = [AGENTS]");
    assert_snapshot!(listed.replace(&url, "URL").replace(&first.git("rev-parse HEAD"), "COMMIT"), @r#"
    # Written by `skillscope pin`, which keeps no comments. `skillscope sync` installs these skills.
    version = 1

    [skills.a]
    source = "URL"
    path = "a"
    commit = "COMMIT"
    digest = "sha256:ef8b6d2fb2ee02c7a694eb1e99e4b74510021306172bacce6c2a1404b30217fa"
    agents = [AGENTS]
    "#);
    assert!(manifest.contains("    \"claude\",\n") && manifest.contains("    \"pi\",\n"));
    edit(&first, FILE, "\n", "\r\n");
    first.perform(pin(None)).unwrap();
    assert_eq!((first.read(MANIFEST), drifts(&first)), (manifest, String::new()));
}

#[test]
fn a_teammate_gets_the_pinned_commit_from_one_copy_in_one_change() {
    need!(Git);
    let first = pinned();
    edit(&first, UPSTREAM, "One.", "Later.");
    first.commit();
    let second = teammate_of(&first);
    let before = second.snapshot();
    assert_eq!(drifts(&second), "a: It is missing.\n");
    second.perform(sync(&second)).unwrap();
    assert_eq!(second.read(FILE), TEXT);
    let real = |path| crate::os::files::canonical(&second.path(path));
    assert_eq!(real("shop/.claude/skills/a/SKILL.md"), real(FILE));
    assert_eq!(drifts(&second), "");
    assert!(second.survey().plan(&sync(&second)).unwrap().is_empty());
    assert!(second.survey().plan(&pin(None)).unwrap().is_empty());
    assert_eq!(check(&second).state, UpdateState::Available);
    undo(&second.env, None).unwrap();
    assert_eq!(second.snapshot(), before);
}

#[test]
fn a_wrong_digest_installs_nothing() {
    need!(Git);
    let second = home("");
    let first = pinned();
    pull(&first, &second);
    edit(&second, MANIFEST, "sha256:", "sha256:0");
    assert!(second.refusal(sync(&second)).contains("is not what was pinned"));
}

#[test]
fn an_update_moves_the_pin_and_a_sync_merges_it_with_local_edits() {
    need!(Git);
    let first = pinned();
    let second = teammate_of(&first);
    second.perform(sync(&second)).unwrap();
    edit(&second, FILE, "One.", "Mine.");
    assert_eq!(
        drifts(&second),
        "a: It has edits that are not pinned. A sync keeps them.\n"
    );
    move_on(&first, "Three.", "Theirs.");
    pull(&first, &second);
    second.perform(sync(&second)).unwrap();
    assert!(second.read(FILE).ends_with("Mine.\n\nTwo.\n\nTheirs.\n"));

    move_on(&first, "One.", "First.");
    pull(&first, &second);
    assert!(second.refusal(sync(&second)).contains("both changed SKILL.md"));
    second
        .perform(sync_with(&second, setup(&second), Some(Resolution::Theirs)))
        .unwrap();
    assert_eq!(drifts(&second), "");
}

#[test]
fn an_edited_older_copy_without_a_record_is_merged_too() {
    need!(Git);
    let first = pinned();
    move_on(&first, "Three.", "Theirs.");
    let second = teammate_of(&first);
    second.write(FILE, TEXT.replace("One.", "Mine."));
    second.perform(sync(&second)).unwrap();
    assert!(second.read(FILE).ends_with("Mine.\n\nTwo.\n\nTheirs.\n"));
}

#[test]
fn installs_and_removals_reach_a_teammate_and_their_own_skills_stay() {
    need!(Git);
    let first = pinned();
    let second = teammate_of(&first);
    second.perform(sync(&second)).unwrap();
    second.write("shop/.agents/skills/own/SKILL.md", skill("own"));
    first.write("repo/b/SKILL.md", skill("b"));
    install_in_project(&first, &format!("{}#@b", first.commit()), Some("c"));
    let skills = vec![first.skill(FILE)];
    first.perform(Intent::Trash { skills }).unwrap();
    assert_eq!(drifts(&first), "");
    pull(&first, &second);
    second.perform(sync(&second)).unwrap();
    assert_eq!(second.verdicts("claude"), "listed    shop/.claude/skills/c\n");
    assert!(second.read("shop/.agents/skills/c/SKILL.md").contains("name: c"));
    assert_eq!(
        drifts(&second),
        "own: It is not in the manifest. Pin again to add it.\n"
    );
}

#[test]
fn skills_at_several_commits_of_one_repository_take_one_fetch() {
    need!(Git);
    let first = pinned();
    first.write("repo/b/SKILL.md", skill("b"));
    install_in_project(&first, &format!("{}#@b", first.commit()), None);
    let mut second = teammate_of(&first);
    let log = second.path("git.log").display().to_string();
    second.env.variables.insert("GIT_TRACE".into(), log);
    second.perform(sync(&second)).unwrap();
    assert_eq!(drifts(&second), "");
    assert_eq!(second.read("git.log").matches("built-in: git fetch").count(), 1);
}

#[test]
fn a_projects_sets_come_along() {
    need!(Git);
    let first = pinned();
    first.write(".claude/skills/web/SKILL.md", skill("web"));
    let change = SetChange::Add(vec![first.skill(".claude/skills/web")]);
    first
        .perform(Intent::ChangeSet {
            set: "front".into(),
            change,
        })
        .unwrap();
    first
        .perform(Intent::UseSets {
            sets: vec!["front".into()],
            project: None,
        })
        .unwrap();
    assert!(!first.read("shop/skillscope.toml").contains("front"));
    first.perform(pin(None)).unwrap();
    let second = home("//- .claude/skills/web = web\n//- .claude/skills/other = other");
    pull(&first, &second);
    assert!(drifts(&second).contains("front: The project should use this set."));
    second.perform(sync(&second)).unwrap();
    let verdicts = second.verdicts("claude");
    assert!(verdicts.contains("disabled  .claude/skills/other") && verdicts.contains("listed    .claude/skills/web"));
    assert_eq!(drifts(&second), "");
}

#[test]
fn a_manifest_cannot_write_outside_the_roots() {
    need!(SymbolicLinks);
    let first = pinned();
    for name in ["../../out", "a/b", "..", "C:", ".git"] {
        let second = teammate_of(&first);
        edit(&second, MANIFEST, "[skills.a]", &format!("[skills.'{name}']"));
        let error = Setup::of_project(&second.survey()).unwrap_err().to_string();
        assert!(error.contains("cannot be the name of a skill's folder"), "{error}");
    }
    for link in [
        "shop/.agents -> ../private",
        "shop/.claude/skills -> ../.git",
        "shop/.agents/skills/a -> ../../../private",
    ] {
        let second = home(&format!("//- private/keep\n//- {link}"));
        pull(&first, &second);
        assert!(
            second.refusal(sync(&second)).contains("where a manifest may not write"),
            "{link}"
        );
    }
}

#[test]
fn another_installers_lock_file_is_restored_and_a_changed_hash_is_told() {
    need!(Git);
    let restore = |file: &str, lock: &dyn Fn(&Home) -> String| {
        let home = home("//- .claude/settings.json\n{}");
        home.write(file, lock(&home));
        let notes = home.perform(sync(&home)).unwrap();
        (
            home.read("shop/.claude/skills/a/SKILL.md") == TEXT,
            notes,
            drifts(&home),
        )
    };
    let (is_locked_version, _, drifts) = restore("shop/apm.lock.yaml", &|home| apm_lock(home, &repository(home)));
    assert_eq!((is_locked_version, &*drifts), (true, ""));
    let (is_locked_version, notes, drifts) = restore("shop/skills-lock.json", &|home| {
        skills_lock(&repository(home), FOLDER_HASH)
    });
    assert_eq!((is_locked_version, &*drifts), (true, ""));
    assert!(notes.contains("taken from the source's history"));
    let (is_locked_version, notes, drifts) = restore("shop/skills-lock.json", &|home| {
        skills_lock(&repository(home), &"0".repeat(64))
    });
    assert_eq!(
        (is_locked_version, &*drifts),
        (false, "a: Its hash is not the one that was locked.\n")
    );
    assert!(notes.contains("The hash of a has changed"));
}

#[test]
fn a_home_travels_with_its_own_skills_edits_sets_and_switches() {
    need!(Git);
    let first =
        home("//- .claude/skills/mine = mine\n//- .agents/skills/rare = rare\n//- .codex/config.toml\n//- repo/b = b");
    first.write(UPSTREAM, TEXT);
    first.install(&first.commit());
    edit(&first, ".agents/skills/a/SKILL.md", "One.", "Mine.");
    first.write(".claude/skills/mine/key.txt", format!("ghp_{}\n", "aB3".repeat(12)));
    let change = SetChange::Add(vec![first.skill(".agents/skills/rare")]);
    let skills = vec![first.skill(".agents/skills/b")];
    for intent in [
        Intent::ChangeSet {
            set: "seldom".into(),
            change,
        },
        Intent::Shelve {
            set: "seldom".into(),
            shelved: true,
        },
        Intent::Switch {
            copies: Copies::TheOneGiven,
            skills,
            agents: vec![agent("codex")],
            on: false,
            scope: None,
        },
    ] {
        first.perform(intent).unwrap();
    }
    let folder = first.path("dotfiles");
    let plan = first.survey().plan(&pin(Some(&folder))).unwrap();
    assert!(plan.plan.has_warnings() && plan.notes()[0].starts_with("mine/key.txt, line 1, looks like a key"));
    plan.apply(&first.env).unwrap();
    assert_eq!(
        ["a", "b", "mine", "rare"].map(|name| folder.join("skills").join(name).exists()),
        [true, false, true, true]
    );

    let second = home("//- .claude/settings.json\n{}\n//- .codex/config.toml");
    second.perform(sync_home(&second, &folder, None)).unwrap();
    for agent in ["claude", "codex", "pi"] {
        let statuses = |home: &Home| {
            crate::base::pattern!(r":\d+")
                .replace_all(&home.verdicts(agent), "")
                .into_owned()
        };
        assert_eq!(statuses(&second), statuses(&first));
    }
    assert_eq!(drifts_from(&second, &Setup::of_home(&folder).unwrap()), "");
    second
        .perform(Intent::Shelve {
            set: "seldom".into(),
            shelved: false,
        })
        .unwrap();
    assert_eq!(second.read(".agents/skills/rare/SKILL.md"), skill("rare"));

    // Each machine's edits meet the other's, and the source's.
    edit(&second, ".agents/skills/a/SKILL.md", "Two.", "Second.");
    second.perform(pin(Some(&folder))).unwrap();
    assert!(first.survey().plan(&pin(Some(&folder))).unwrap().plan.has_warnings());
    first.perform(sync_home(&first, &folder, None)).unwrap();
    edit(&first, UPSTREAM, "Three.", "Theirs.");
    first.commit();
    first.perform(update(&first, None)).unwrap();
    assert!(
        first
            .read(".agents/skills/a/SKILL.md")
            .ends_with("Mine.\n\nSecond.\n\nTheirs.\n")
    );
}
