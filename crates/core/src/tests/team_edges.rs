//! Where two teammates' changes to a project meet, and what the window then says.

use super::safe_defaults::{commit_all, git};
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
            .any(|remark| remark.starts_with("Claude Code may use ~/.claude/skills/a in place of"))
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
fn a_pin_names_the_folders_that_git_does_not_have_yet() {
    need!(Git);
    let mut home = home("//- shop/.agents/skills/old = old");
    commit_all(&mut home, "shop");
    home.write(
        "shop/.agents/skills/new/SKILL.md",
        "---\nname: new\ndescription: New.\n---\n",
    );
    let to_commit = || {
        let notes = changes::plan(&home.survey(), &pin(), &Options::default())
            .unwrap()
            .plan
            .notes;
        (notes.iter()).find_map(|note| Some(note.phrase.english().split_once("Commit these too: ")?.1.to_owned()))
    };
    assert_eq!(to_commit().as_deref(), Some(".agents/skills/new"));
    git(&home, "shop", "add -A");
    assert_eq!(to_commit(), None);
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

#[test]
fn an_update_before_the_sync_leaves_the_teams_removal_rename_and_fork() {
    need!(Git);
    for change in ["remove", "rename", "fork"] {
        let (first, forge) = pinned();
        let second = synced_teammate_of(&first);
        let fork = home("");
        fork.write("repo/a/SKILL.md", skill("a"));
        match change {
            "rename" => drop(first.rename(FOLDER, "b").unwrap()),
            _ => first.trash(FOLDER),
        }
        if change == "fork" {
            install_in_project(&first, &fork.commit(), None);
        }
        pull(&first, &second);
        move_on(&second, &forge, "One.", "New.");
        let sources = |home: &Home| {
            Vec::from_iter(
                setup(home)
                    .manifest
                    .skills
                    .into_iter()
                    .map(|(name, pin)| (name, pin.source)),
            )
        };
        assert_eq!(sources(&second), sources(&first), "{change}");
        second.perform(sync(&second)).unwrap();
        assert_eq!(drifts(&second), "", "{change}");
        assert!(change != "rename" || second.read("shop/.agents/skills/b/SKILL.md").contains("New."));
    }
}

#[test]
fn my_edit_goes_with_its_skill_when_the_team_gives_its_name_to_another() {
    need!(Git);
    let (first, forge) = pinned();
    let second = synced_teammate_of(&first);
    edit(&second, FILE, "Three.", "Mine.");
    first.rename(FOLDER, "old").unwrap();
    forge.write("repo/b/SKILL.md", skill("b"));
    install_in_project(&first, &format!("{}#@b", forge.commit()), Some("a"));
    pull(&first, &second);
    second.perform(sync(&second)).unwrap();
    assert!(drifts(&second).starts_with("a: It is missing."));
    second.perform(sync(&second)).unwrap();
    assert!(second.read("shop/.claude/skills/old/SKILL.md").contains("Mine."));
    assert_eq!(second.read("shop/.claude/skills/a/SKILL.md"), first.read(FILE));
}

/// The first has the skill in the home, and the second gets it in the project.
fn sharing_a_set() -> [Home; 3] {
    let [first, forge] = [home(""), home("")];
    forge.write("repo/a/SKILL.md", format!("{}One.\n", skill("a")));
    first.install(&forge.commit());
    first.add_to_set("web", ".agents/skills/a");
    let sets = vec!["web".into()];
    first.perform(Intent::UseSets { sets, project: None }).unwrap();
    first.perform(pin()).unwrap();
    [synced_teammate_of(&first), first, forge]
}

#[test]
fn a_set_member_that_is_renamed_in_the_home_keeps_a_teammates_update() {
    need!(Git);
    let [second, first, forge] = sharing_a_set();
    move_on(&second, &forge, "One.", "New.");
    pull(&second, &first);
    first.rename(".agents/skills/a", "b").unwrap();
    first.perform(pin()).unwrap();
    pull(&first, &second);
    for home in [&second, &teammate_of(&first)] {
        home.perform(sync(home)).unwrap();
        let text = home.read("shop/.agents/skills/b/SKILL.md");
        assert!(text.contains("name: b") && text.contains("New."), "{text}");
        assert_eq!(drifts(home), "");
    }
}

#[test]
fn a_skill_that_a_teammate_has_taken_out_of_a_set_and_kept_stays_pinned() {
    need!(Git);
    let [second, first, _forge] = sharing_a_set();
    let (set, change) = ("web".into(), changes::SetChange::Remove(vec!["a".into()]));
    second.perform(Intent::ChangeSet { set, change }).unwrap();
    second.perform(pin()).unwrap();
    pull(&second, &first);
    first.perform(pin()).unwrap();
    assert!(first.read(MANIFEST).contains("[skills.a]"));
}
