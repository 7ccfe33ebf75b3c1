//! A project is pinned on one machine, and restored on a teammate's.

use super::sources::{home, skill};
use super::updates::{check, edit, update};
use super::{Home, agent, need};
use crate::changes::{Intent, Pick, Resolution, SetChange};
use crate::sources::pinned::Setup;
use crate::sources::{Progress, UpdateState};
use crate::tests::undo;
use insta::assert_snapshot;

pub const MANIFEST: &str = "shop/skillscope.toml";
const FILE: &str = "shop/.agents/skills/a/SKILL.md";
const UPSTREAM: &str = "repo/a/SKILL.md";
const TEXT: &str = "---\nname: a\ndescription: Does a.\n---\nOne.\n\nTwo.\n\nThree.\n";

pub fn pin() -> Intent {
    Intent::Pin { adopted: Vec::new() }
}

fn sync_with(home: &Home, keep: Option<Resolution>) -> Intent {
    Intent::Sync {
        restoration: Some(setup(home).fetch(&home.env, &Progress::default()).unwrap().into()),
        keep,
        resolved: Default::default(),
    }
}

pub fn setup(home: &Home) -> Setup {
    Setup::of_project(&home.survey()).unwrap().unwrap()
}

pub fn sync(home: &Home) -> Intent {
    sync_with(home, None)
}

pub fn drifts(home: &Home) -> String {
    let drifts = crate::changes::drift::status(&home.survey(), &setup(home))
        .unwrap()
        .drifts;
    drifts
        .iter()
        .map(|drift| format!("{}: {}\n", drift.name, drift.text))
        .collect()
}

pub fn install_in_project(home: &Home, source: &str, rename: Option<&str>) {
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

/// The source lies outside the home, where a teammate can reach it.
pub fn pinned() -> (Home, Home) {
    let (first, forge) = (home(""), home(""));
    forge.write(UPSTREAM, TEXT);
    install_in_project(&first, &forge.commit(), None);
    first.perform(pin()).unwrap();
    (first, forge)
}

pub fn pull(from: &Home, to: &Home) {
    to.write(MANIFEST, std::fs::read(from.path(MANIFEST)).unwrap());
}

pub fn teammate_of(first: &Home) -> Home {
    let second = home("");
    pull(first, &second);
    second
}

pub fn move_on(first: &Home, forge: &Home, old: &str, new: &str) {
    edit(forge, UPSTREAM, old, new);
    forge.commit();
    first.perform(update(first, None)).unwrap();
}

#[test]
fn the_manifest_is_readable_and_the_same_whatever_the_line_ends() {
    need!(Git);
    let (first, forge) = pinned();
    let manifest = first.read(MANIFEST);
    let url = String::from(url::Url::from_file_path(forge.path("repo")).unwrap());
    let listed = crate::base::pattern!(r"agents = \[[^\]]*\]").replace(&manifest, "agents = [AGENTS]");
    assert_snapshot!(listed.replace(&url, "URL").replace(&forge.git("rev-parse HEAD"), "COMMIT"), @r#"
    # Written by Skillscope. `skillscope sync` installs these skills.
    version = 2
    scope = "project"

    [skills.a]
    source = "URL"
    path = "a"
    commit = "COMMIT"
    digest = "sha256:ef8b6d2fb2ee02c7a694eb1e99e4b74510021306172bacce6c2a1404b30217fa"
    agents = [AGENTS]
    "#);
    assert!(manifest.contains("\"claude\", ") && manifest.contains("\"pi\", "));
    edit(&first, FILE, "\n", "\r\n");
    first.perform(pin()).unwrap();
    assert_eq!((first.read(MANIFEST), drifts(&first)), (manifest, String::new()));
}

#[test]
fn a_teammate_gets_the_pinned_commit_from_one_copy_in_one_change() {
    need!(Git);
    let (first, forge) = pinned();
    edit(&forge, UPSTREAM, "One.", "Later.");
    forge.commit();
    let second = teammate_of(&first);
    let before = second.snapshot();
    assert_eq!(drifts(&second), "a: It is missing.\n");
    second.perform(sync(&second)).unwrap();
    assert_eq!(second.read(FILE), TEXT);
    let real = |path| crate::os::files::canonical(&second.path(path));
    assert_eq!(real("shop/.claude/skills/a/SKILL.md"), real(FILE));
    assert_eq!(drifts(&second), "");
    assert!(second.survey().plan(&sync(&second)).unwrap().is_empty());
    assert!(second.survey().plan(&pin()).unwrap().is_empty());
    assert_eq!(check(&second).state, UpdateState::Available);
    undo(&second.env, None).unwrap();
    assert_eq!(second.snapshot(), before);
}

#[test]
fn a_wrong_digest_installs_nothing() {
    need!(Git);
    let second = home("");
    let (first, _forge) = pinned();
    pull(&first, &second);
    edit(&second, MANIFEST, "sha256:", "sha256:0");
    assert!(second.refusal(sync(&second)).contains("is not what was pinned"));
}

#[test]
fn an_update_moves_the_pin_and_a_sync_merges_it_with_local_edits() {
    need!(Git);
    let (first, forge) = pinned();
    let second = teammate_of(&first);
    second.perform(sync(&second)).unwrap();
    edit(&second, FILE, "One.", "Mine.");
    assert_eq!(
        drifts(&second),
        "a: It has edits that are not pinned. A sync keeps them.\n"
    );
    move_on(&first, &forge, "Three.", "Theirs.");
    pull(&first, &second);
    second.perform(sync(&second)).unwrap();
    assert!(second.read(FILE).ends_with("Mine.\n\nTwo.\n\nTheirs.\n"));

    move_on(&first, &forge, "One.", "First.");
    pull(&first, &second);
    let conflicts = setup(&second)
        .fetch(&second.env, &Progress::default())
        .unwrap()
        .conflicts(&second.env)
        .unwrap();
    assert_eq!(conflicts[0].files[0].file, "SKILL.md");
    second.perform(sync(&second)).unwrap();
    assert!(second.read(FILE).contains("Mine.") && drifts(&second) == "a: Its files are not the pinned ones.\n");
    second.perform(sync_with(&second, Some(Resolution::Theirs))).unwrap();
    assert_eq!(drifts(&second), "");
}

#[test]
fn an_edited_older_copy_without_a_record_is_merged_too() {
    need!(Git);
    let (first, forge) = pinned();
    move_on(&first, &forge, "Three.", "Theirs.");
    let second = teammate_of(&first);
    second.write(FILE, TEXT.replace("One.", "Mine."));
    second.perform(sync(&second)).unwrap();
    assert!(second.read(FILE).ends_with("Mine.\n\nTwo.\n\nTheirs.\n"));
}

#[test]
fn installs_and_removals_reach_a_teammate_and_their_own_skills_stay() {
    need!(Git);
    let (first, forge) = pinned();
    let second = teammate_of(&first);
    second.perform(sync(&second)).unwrap();
    second.write("shop/.agents/skills/own/SKILL.md", skill("own"));
    forge.write("repo/b/SKILL.md", skill("b"));
    install_in_project(&first, &format!("{}#@b", forge.commit()), Some("c"));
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
    let (first, forge) = pinned();
    forge.write("repo/b/SKILL.md", skill("b"));
    install_in_project(&first, &format!("{}#@b", forge.commit()), None);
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
    let (first, _forge) = pinned();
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
    assert!(drifts(&first).contains("front: This set, or its use, was changed here."));
    first.perform(pin()).unwrap();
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
    let (first, _forge) = pinned();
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
fn comments_stay_and_a_teammates_pin_keeps_what_they_have_not_synced() {
    need!(Git);
    let (first, _forge) = pinned();
    edit(
        &first,
        MANIFEST,
        "[skills.a]\n",
        "# For releases.\n[skills.a] # Ask first.\n",
    );
    let second = teammate_of(&first);
    second.write("shop/.claude/skills/new/SKILL.md", skill("new"));
    second.perform(pin()).unwrap();
    assert!(second.read(MANIFEST).starts_with(&first.read(MANIFEST)) && second.read(MANIFEST).contains("[skills.new]"));
}

#[test]
fn a_skill_from_this_machine_is_left_out_until_it_is_to_be_committed() {
    need!(Git);
    let home = home("//- Downloads/a = a\n//- repo/b = b\n//- .agents/skills/c = c\n//- .agents/skills/c/.env");
    home.commit();
    for source in ["~/Downloads/a", "~/repo"] {
        install_in_project(&home, source, None);
    }
    home.add_to_set("web", ".agents/skills/c");
    home.perform(Intent::UseSets {
        sets: vec!["web".into()],
        project: None,
    })
    .unwrap();
    home.perform(pin()).unwrap();
    assert!(!home.read(MANIFEST).contains("[skills."));
    let include = ["a", "b", "c"]
        .map(|name| format!("{} {name}", crate::changes::COMMIT))
        .into();
    let options = crate::changes::Options {
        include,
        ..Default::default()
    };
    crate::changes::plan(&home.survey(), &pin(), &options)
        .unwrap()
        .apply(&home.env)
        .unwrap();
    let manifest = home.read(MANIFEST);
    assert!(
        manifest.matches("[skills.").count() == 3 && !manifest.contains("source"),
        "{manifest}"
    );
    assert!(home.path("shop/.agents/skills/c/SKILL.md").exists() && !home.path("shop/.agents/skills/c/.env").exists());
}

#[test]
fn a_repository_that_is_typed_as_a_path_is_a_git_source_unless_it_has_uncommitted_skills() {
    need!(Git);
    let (home, forge) = (home(""), home("//- repo/a = a"));
    let path = forge.path("repo").display().to_string();
    forge.commit();
    forge.write("repo/notes.txt", "Not committed, and no part of a skill.");
    assert_eq!(home.fetch(&path).unwrap().commit, Some(forge.git("rev-parse HEAD")));
    forge.write(UPSTREAM, TEXT);
    let staged = home.fetch(&path).unwrap();
    assert!(staged.commit.is_none() && staged.notes[0].contains("not committed"));
}

#[test]
fn a_clone_with_committed_folders_updates_from_what_the_manifest_says() {
    need!(Git);
    let (first, forge) = pinned();
    let second = teammate_of(&first);
    second.write(FILE, TEXT);
    assert_eq!(check(&second).state, UpdateState::Current);
    second.perform(sync(&second)).unwrap();
    move_on(&first, &forge, "One.", "Second edition.");
    pull(&first, &second);
    second.write(FILE, first.read(FILE));
    edit(&forge, UPSTREAM, "Second", "Third");
    forge.commit();
    second.perform(update(&second, None)).unwrap();
    assert!(second.read(FILE).contains("Third edition.") && drifts(&second).is_empty());
}

#[test]
fn an_update_from_another_project_reaches_this_ones_manifest() {
    need!(Git);
    let (mut first, forge) = pinned();
    first.write("blog/.git/HEAD", "");
    let shop = std::mem::replace(&mut first.env.project, first.env.home.join("blog"));
    move_on(&first, &forge, "One.", "Later.");
    first.env.project = shop;
    assert!(first.read(MANIFEST).contains(&forge.git("rev-parse HEAD")) && drifts(&first).is_empty());
}

#[test]
fn a_private_file_is_no_edit_and_outlives_a_skill_that_the_team_removes() {
    need!(Git);
    let (first, _forge) = pinned();
    let second = teammate_of(&first);
    second.perform(sync(&second)).unwrap();
    second.write("shop/.agents/skills/a/.env", "A=1");
    assert_eq!(drifts(&second), "");
    first.trash("shop/.agents/skills/a");
    pull(&first, &second);
    second.perform(sync(&second)).unwrap();
    assert!(!second.path(FILE).exists() && second.read("shop/.agents/skills/a/.env") == "A=1");
}

#[test]
fn the_preview_of_a_pin_shows_the_manifests_other_lines() {
    let rows = crate::base::diff::of_file(MANIFEST.as_ref(), b"version = 2\n", b"version = 2\nuse = []\n");
    assert!(!format!("{:?}", rows.unwrap()).contains('•'));
}
