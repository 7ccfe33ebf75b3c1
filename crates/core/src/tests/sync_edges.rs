//! Homes as people really have them: odd names, lost records, moved roots, and work that is under way.

use super::machines::{assert_same, machine};
use super::need;
use super::sync_homes::{FILE, TEXT, pair};
use super::updates::edit;
use crate::edit::unsaved;
use crate::os::write::erase;
use crate::sync::Wishes;
use insta::assert_snapshot;
use std::fs;

#[test]
fn a_skill_whose_file_is_in_lower_case_travels_like_any_other() {
    let lower = ".agents/skills/low/skill.md";
    let (first, second, place) = pair(&format!("//- {lower}\n---\nname: low\ndescription: Low.\n---\nOne."));
    edit(&second, lower, "One.", "Two.");
    assert_eq!(second.sync(&place) + &first.sync(&place), "");
    assert!(first.read(lower).contains("Two."));
    erase(&first.path(".agents/skills/low")).unwrap();
    assert_eq!(first.sync(&place) + &second.sync(&place), "");
    assert!(!second.path(lower).exists());
}

#[test]
fn unsaved_text_holds_back_its_skill_and_merges_once_it_is_saved() {
    let (first, second, place) = pair("");
    let typed = TEXT.replace("One.", "Typed.");
    unsaved::keep(&second.env, &second.path(FILE), String::new(), typed.clone()).unwrap();
    edit(&first, FILE, "Three.", "First.");
    first.sync(&place);
    assert_snapshot!(second.sync(&place), @"Waiting a: It was changed on another machine, and SKILL.md has unsaved text here. Save or discard that first.");
    assert_eq!(second.read(FILE), TEXT);
    second.write(FILE, &typed);
    unsaved::discard(&second.env, &second.path(FILE)).unwrap();
    assert_eq!(second.sync(&place), "");
    assert_eq!(second.read(FILE), typed.replace("Three.", "First."));
}

#[test]
fn a_roots_ignore_file_and_a_hidden_folder_that_an_agent_loads_are_named() {
    let (first, _, place) =
        pair("//- .config/opencode/opencode.json\n{}\n//- .agents/skills/.dot = dot\n//- .agents/skills/.gitignore\na");
    let remarks = first.status(&place).unwrap().remarks;
    assert_eq!(
        Vec::from_iter(remarks.iter().map(|remark| remark.name.replace('\\', "/"))),
        ["~/.agents/skills/.dot", "~/.agents/skills/.gitignore"]
    );
}

#[test]
fn a_project_or_a_file_is_no_place_and_a_repository_of_dotfiles_is() {
    let home =
        machine("//- .claude/skills/a = a\n//- dotfiles/.claude/skills/a = a\n//- shop/.claude/skills/b = b\n//- file");
    let refusal = |place: &str| home.status(home.path(place)).unwrap_err().to_string();
    assert!(refusal("shop").contains("is a project with skills of its own"));
    assert!(refusal("file").contains("not a folder"));
    assert_eq!(home.sync(home.path("dotfiles")), "");
}

#[test]
fn a_sync_says_what_it_has_removed() {
    let (first, second, place) = pair("//- .agents/skills/b = b");
    edit(&first, FILE, "One.", "First.");
    first.trash(".agents/skills/b");
    first.sync(&place);
    second.take(&place);
    let summary = crate::edit::history(&second.env, 1).unwrap().remove(0).summary;
    assert!(summary.starts_with("Synced a from ") && summary.ends_with(", which removed b"));
}

#[test]
fn an_agents_other_profile_removes_nothing() {
    let (mut first, second, place) = pair("//- .claude/skills/b = b\n//- work/skills/c = c");
    let profile = first.path("work").to_string_lossy().into_owned();
    first.env.variables.insert("CLAUDE_CONFIG_DIR".into(), profile);
    assert_eq!(first.sync(&place) + &second.sync(&place), "");
    assert!(second.path(".claude/skills/b").exists() && first.path(".claude/skills/b").exists());
}

#[test]
fn a_file_stays_private_when_another_machine_removes_the_rule_for_it() {
    let (first, second, place) = pair("//- .agents/skills/a/.gitignore\nmine.md");
    second.write(".agents/skills/a/mine.md", "Mine.");
    first.remove(".agents/skills/a/.gitignore");
    assert_eq!(first.sync(&place) + &second.sync(&place) + &second.sync(&place), "");
    assert!(!second.path(".agents/skills/a/.gitignore").exists() && !place.join("skills/a/mine.md").exists());
}

#[test]
fn an_edited_private_file_is_neither_overwritten_nor_called_in_step() {
    let env = ".agents/skills/a/.env";
    let (first, second, place) = pair(&format!("//- {env}\nA=1"));
    let including = Wishes {
        include_all: true,
        ..Wishes::default()
    };
    assert_eq!(first.sync_with(&place, &including) + &second.sync(&place), "");
    second.write(env, "A=2\n");
    first.write(env, "A=3\n");
    first.sync_with(&place, &including);
    assert!(
        second
            .sync(&place)
            .starts_with("Waiting a: .env is private and has your edits")
    );
    assert_eq!(first.sync(&place) + &first.read(env) + &second.read(env), "A=3\nA=2\n");
}

#[test]
fn a_machine_that_has_lost_its_records_brings_back_no_old_text() {
    let (first, second, place) = pair("");
    edit(&first, FILE, "One.", "First.");
    first.sync(&place);
    erase(&second.env.data_folder()).unwrap();
    assert_eq!(second.sync(&place) + &first.sync(&place), "");
    assert!(first.read(FILE).contains("First.") && second.read(FILE).contains("First."));
}

#[test]
fn an_edit_of_one_of_two_identical_copies_stays_with_that_copy() {
    let (first, second, place) = pair("//- .agents/skills/b = b\n//- .claude/skills/b = b");
    first.write(".claude/skills/b/more.md", "More.");
    assert_eq!(first.sync(&place) + &second.sync(&place) + &first.sync(&place), "");
    assert_same(&first.set_up(), &second.set_up());
    assert!(!second.path(".agents/skills/b/more.md").exists());
}

#[test]
fn a_root_that_links_to_another_gives_no_second_copy() {
    need!(SymbolicLinks);
    let (first, second, place) = pair("//- .claude/skills -> ../.agents/skills");
    edit(&second, FILE, "One.", "Second.");
    assert_eq!(second.sync(&place) + &first.sync(&place), "");
    assert!(second.read(".claude/skills/a/SKILL.md").contains("Second."));
    assert!(fs::read_link(first.path(".claude/skills")).is_ok());
}

#[test]
fn a_key_in_a_file_that_powershell_saved_is_found() {
    let (first, _, place) = pair("");
    let text = format!("\u{feff}ghp_{}", "aB3".repeat(12));
    first.write(
        ".agents/skills/a/run.ps1",
        Vec::from_iter(text.encode_utf16().flat_map(u16::to_le_bytes)),
    );
    assert_snapshot!(first.sync(&place), @"Withheld a: run.ps1, line 1, looks like a key or token.");
}

#[test]
fn what_is_added_or_renamed_by_hand_in_the_place_is_seen_after_its_folder_was_stamped() {
    let (first, _, place) = pair("//- .agents/skills/a/docs/more.md\nMore.");
    let stored = place.join("skills/a");
    // A folder gets no stamp within a tick of its last change.
    let settle = || {
        std::thread::sleep(std::time::Duration::from_millis(60));
        assert_eq!(first.sync(&place), "");
    };
    let differs = || !first.status(&place).unwrap().differences.is_empty();
    settle();
    fs::rename(stored.join("docs/more.md"), stored.join("docs/less.md")).unwrap();
    assert!(differs());
    settle();
    fs::create_dir(stored.join("empty")).unwrap();
    settle();
    fs::write(stored.join("empty/new.md"), "New.").unwrap();
    assert!(differs());
}

#[test]
fn a_repository_in_the_home_is_spelt_from_there_also_if_it_was_typed_as_an_address() {
    need!(Git);
    let (first, _, place) = pair("//- repo/b = b");
    first.commit();
    first.install(url::Url::from_file_path(first.path("repo")).unwrap().as_str());
    first.sync(&place);
    let manifest = fs::read_to_string(place.join("skillscope.toml")).unwrap();
    assert!(manifest.contains("source = \"~/repo\""), "{manifest}");
}
