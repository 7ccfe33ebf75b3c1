//! Skills that something else installed are traced to their originals, and then merged like our own.

use super::Home;
use super::need;
use super::sources::home;
use super::updates::{check, edit, update};
use crate::changes::Intent;
use crate::sources::{Progress, UpdateState};
use crate::tests::undo;

const FILE: &str = "shop/.agents/skills/a/SKILL.md";
const UPSTREAM: &str = "repo/skills/a/SKILL.md";
const ORIGINAL: &str = "---\nname: a\ndescription: Does a.\n---\nOne.\n\nTwo.\n\nThree.\n";
/// What `skills` 1.7.4 records for the original's folder.
pub const FOLDER_HASH: &str = "a249bb83e83425099f8f84b0b818d75755064102fef6899488bb649cb83f158a";

/// The original's commit and folder, by their ids.
pub struct Installed {
    pub url: String,
    pub commit: String,
    tree: String,
}

/// Puts the original into the repository, and then moves on from it.
pub fn repository(home: &Home) -> Installed {
    home.write(UPSTREAM, ORIGINAL.replace("Two.", "An early two."));
    home.commit();
    home.write(UPSTREAM, ORIGINAL);
    home.write("repo/skills/a/metadata.json", "1");
    home.write("repo/skills/a/_notes/b.md", "B.");
    let installed = Installed {
        url: home.commit(),
        commit: home.git("rev-parse HEAD"),
        tree: home.git("rev-parse HEAD:skills/a"),
    };
    edit(home, UPSTREAM, "Three.", "Three, theirs.");
    home.write("repo/skills/a/metadata.json", "2");
    home.commit();
    installed
}

pub fn skills_lock(installed: &Installed, hash: &str) -> String {
    let entry = serde_json::json!({
        "source": "o/r", "sourceUrl": installed.url, "sourceType": "git",
        "skillPath": "skills/a/SKILL.md", "computedHash": hash,
    });
    serde_json::json!({ "version": 1, "skills": { "a": entry } }).to_string()
}

/// Also leads `apm`'s address to the repository.
pub fn apm_lock(home: &Home, installed: &Installed) -> String {
    let Installed { url, commit, .. } = installed;
    home.write(
        ".gitconfig",
        format!("[url \"{url}\"]\ninsteadOf = https://github.com/o/r.git\n"),
    );
    let hash = crate::base::hash::hash(ORIGINAL.as_bytes());
    format!(
        "lockfile_version: '1'
dependencies:
- repo_url: o/r
  host: github.com
  resolved_commit: {commit}
  virtual_path: skills/a
  deployed_files:
  - .agents/skills/a
  - .agents/skills/a/SKILL.md
  - .claude/skills/a
  - .claude/skills/a/SKILL.md
  deployed_file_hashes:
    .agents/skills/a/SKILL.md: sha256:{hash}
"
    )
}

fn edited_copy() -> (Home, Installed) {
    let home = home("");
    let installed = repository(&home);
    home.write(FILE, ORIGINAL.replace("One.", "One, mine."));
    home.write("shop/.agents/skills/a/_notes/b.md", "B.");
    (home, installed)
}

fn assert_merges(home: &Home) {
    let before = home.snapshot();
    home.perform(update(home, None)).unwrap();
    assert!(home.read(FILE).ends_with("One, mine.\n\nTwo.\n\nThree, theirs.\n"));
    let upstream = check(home);
    assert_eq!((upstream.state, upstream.adopts), (UpdateState::Current, false));
    undo(&home.env, None).unwrap();
    assert_eq!(home.snapshot(), before);
}

#[test]
fn the_skills_installers_hash_finds_the_original_and_its_lock_file_is_left_alone() {
    need!(Git);
    let (home, installed) = edited_copy();
    let lock = skills_lock(&installed, FOLDER_HASH);
    home.write("shop/skills-lock.json", &lock);
    assert_merges(&home);
    crate::tests::redo(&home.env, None).unwrap();
    assert_eq!(home.read("shop/skills-lock.json"), home.unhomed(&lock));
}

#[test]
fn apms_commit_is_the_original() {
    need!(Git);
    let (home, installed) = edited_copy();
    home.write("shop/apm.lock.yaml", apm_lock(&home, &installed));
    assert_merges(&home);
}

#[test]
fn ghs_tree_id_finds_the_original() {
    need!(Git);
    let (home, Installed { url, tree, .. }) = edited_copy();
    let record = format!("metadata:\n  github-repo: {url}\n  github-path: skills/a\n  github-tree-sha: '{tree}'\n");
    edit(&home, FILE, "Does a.\n", &format!("Does a.\n{record}"));
    assert_merges(&home);
}

#[test]
fn an_original_that_cannot_be_found_is_never_guessed_unless_the_user_gives_the_source() {
    need!(Git);
    let (home, installed) = edited_copy();
    home.write("shop/skills-lock.json", skills_lock(&installed, &"0".repeat(64)));
    let before = home.snapshot();
    assert_eq!(check(&home).state, UpdateState::Differs);
    home.perform(update(&home, None)).unwrap();
    assert_eq!(home.snapshot(), before);

    let skill = home.skill(FILE);
    let upstream = crate::sources::upstream_from(
        &home.survey(),
        &skill,
        &installed.url,
        &home.env.home,
        &Progress::default(),
    );
    home.perform(Intent::Update {
        upstreams: vec![upstream.unwrap()],
        resolved: Default::default(),
    })
    .unwrap();
    assert!(home.read(FILE).ends_with("One, mine.\n\nTwo.\n\nThree, theirs.\n"));
    assert_eq!(check(&home).state, UpdateState::Current);
}
