//! Where two teammates' changes to a project meet, and what the window then says.

use super::sources::{home, skill};
use super::sync::{MANIFEST, drifts, install_in_project, move_on, pin, pinned, pull, setup, sync, teammate_of};
use super::updates::edit;
use super::{Home, need};
use crate::changes::{self, Intent, Options};
use crate::edit::unsaved;

const FOLDER: &str = "shop/.agents/skills/a";
const FILE: &str = "shop/.agents/skills/a/SKILL.md";

fn synced_teammate_of(first: &Home) -> Home {
    let second = teammate_of(first);
    second.perform(sync(&second)).unwrap();
    second
}

fn left_out(home: &Home, intent: Intent) -> String {
    let proposal = changes::plan(&home.survey(), &intent, &Options::keep_going()).unwrap();
    let line = |one: &changes::LeftOut| format!("{}: {}\n", one.name, home.env.translate(one.why.clone()));
    proposal.left_out.iter().map(line).collect()
}

#[test]
fn edits_that_git_has_merged_with_an_update_do_not_hide_it() {
    need!(Git);
    let (first, forge) = pinned();
    let second = synced_teammate_of(&first);
    edit(&second, FILE, "Three.", "Mine.");
    second.perform(pin()).unwrap();
    let edited = setup(&second).manifest.skills["a"].edited.clone().unwrap();
    move_on(&first, &forge, "One.", "Theirs.");
    second.write(MANIFEST, format!("{}edited = \"{edited}\"\n", first.read(MANIFEST)));
    assert_eq!(drifts(&second), "a: Its files are not the pinned ones.\n");
    second.perform(sync(&second)).unwrap();
    assert!(second.read(FILE).contains("Theirs.") && second.read(FILE).contains("Mine."));
}

#[test]
fn a_rename_keeps_the_entrys_comments_and_is_no_edit() {
    need!(Git);
    let (first, _forge) = pinned();
    edit(&first, MANIFEST, "[skills.a]\n", "# Strict.\n[skills.a] # Ask first.\n");
    first.rename(FOLDER, "b").unwrap();
    assert!(first.read(MANIFEST).contains("# Strict.\n[skills.b] # Ask first.\n"));
    let second = synced_teammate_of(&first);
    edit(&second, "shop/.agents/skills/b/SKILL.md", "Three.", "Mine.");
    second.perform(pin()).unwrap();
    pull(&second, &first);
    assert_eq!(drifts(&first), "");
}

#[test]
fn unsaved_text_holds_back_the_teams_update_and_removal() {
    need!(Git);
    let (first, forge) = pinned();
    let second = synced_teammate_of(&first);
    let before = second.read(FILE);
    unsaved::keep(&second.env, &second.path(FILE), String::new(), "Typed.".into()).unwrap();
    let waits = || {
        pull(&first, &second);
        assert!(left_out(&second, sync(&second)).contains("has unsaved text"));
        second.perform(sync(&second)).unwrap();
        assert_eq!(second.read(FILE), before);
    };
    move_on(&first, &forge, "One.", "Theirs.");
    waits();
    first.trash(FOLDER);
    waits();
    unsaved::discard(&second.env, &second.path(FILE)).unwrap();
    second.perform(sync(&second)).unwrap();
    assert!(!second.path(FOLDER).exists());
}

#[test]
fn an_edited_skill_that_the_team_has_removed_says_so_until_it_is_pinned() {
    need!(Git);
    let (first, _forge) = pinned();
    let second = synced_teammate_of(&first);
    edit(&second, FILE, "Three.", "Mine.");
    first.trash(FOLDER);
    pull(&first, &second);
    second.perform(sync(&second)).unwrap();
    assert!(drifts(&second).starts_with("a: The team has removed it"));
    let proposal = changes::plan(&second.survey(), &pin(), &Options::default()).unwrap();
    assert!(proposal.plan.has_warnings());
    proposal.apply(&second.env).unwrap();
    assert_eq!(drifts(&second), "");
}

#[test]
fn an_own_namesake_that_comes_first_is_named_unless_it_is_the_same() {
    need!(Git);
    let (first, _forge) = pinned();
    let remarks = || changes::drift::status(&first.survey(), &setup(&first)).unwrap().remarks;
    first.write(".claude/skills/a/SKILL.md", first.read(FILE));
    assert!(remarks().is_empty());
    first.write(".claude/skills/a/SKILL.md", skill("a"));
    assert!(
        remarks()
            .iter()
            .any(|remark| remark.starts_with("Claude Code may use your own"))
    );
}

#[test]
fn a_first_pin_names_what_is_only_in_a_lock_file() {
    let home = home("//- shop/.agents/skills/ours = ours");
    let entry = r#"{ "source": "owner/repo", "sourceType": "github", "computedHash": "00" }"#;
    home.write(
        "shop/skills-lock.json",
        format!(r#"{{ "version": 1, "skills": {{ "lint": {entry} }} }}"#),
    );
    assert!(left_out(&home, pin()).starts_with("lint: It is in "));
}

#[test]
fn an_entry_whose_folder_was_never_committed_goes_only_if_that_is_ticked() {
    let home = home("");
    home.write(
        MANIFEST,
        "version = 2\nscope = \"project\"\n\n[skills.ghost]\nagents = [\"pi\"]\n",
    );
    let proposal = changes::plan(&home.survey(), &pin(), &Options::default()).unwrap();
    proposal.apply(&home.env).unwrap();
    assert!(home.read(MANIFEST).contains("ghost"));
    let include = [proposal.left_out[0].choice.clone().unwrap().id].into();
    let options = Options {
        include,
        ..Options::default()
    };
    changes::plan(&home.survey(), &pin(), &options)
        .unwrap()
        .apply(&home.env)
        .unwrap();
    assert!(!home.read(MANIFEST).contains("ghost"));
}

#[test]
fn gits_conflict_markers_are_named_with_their_line() {
    let home = home("");
    home.write(MANIFEST, "version = 2\n<<<<<<< HEAD\nuse = []\n=======\n>>>>>>> main\n");
    let error = crate::sources::pinned::Setup::of_project(&home.survey())
        .unwrap_err()
        .to_string();
    assert!(
        error.contains("line 2") && error.contains("git could not merge"),
        "{error}"
    );
}

#[test]
fn a_rename_of_an_older_copy_still_gets_the_teams_version() {
    need!(Git);
    let (first, forge) = pinned();
    let second = synced_teammate_of(&first);
    move_on(&first, &forge, "One.", "Theirs.");
    pull(&first, &second);
    second.rename(FOLDER, "b").unwrap();
    second.perform(sync(&second)).unwrap();
    assert!(second.read("shop/.agents/skills/b/SKILL.md").contains("Theirs."));
    assert_eq!(drifts(&second), "");
}

#[test]
fn an_install_after_git_clean_makes_no_removals_of_the_other_skills() {
    need!(Git);
    let (first, forge) = pinned();
    for folder in ["shop/.agents", "shop/.claude"] {
        crate::os::write::erase(&first.path(folder)).unwrap();
    }
    forge.write("repo/b/SKILL.md", skill("b"));
    install_in_project(&first, &format!("{}#@b", forge.commit()), None);
    first.perform(pin()).unwrap();
    assert_eq!(drifts(&first), "a: It is missing.\n");
}
