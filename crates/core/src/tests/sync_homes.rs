//! What travels between two homes, what stays, and what waits for the user.

use super::machines::{assert_same, machine};
use super::sources::{home, skill};
use super::updates::edit;
use super::{Home, need, undo};
use crate::changes::{Intent, Resolution};
use crate::sync::Wishes;
use insta::assert_snapshot;
use std::fs;
use std::path::PathBuf;

pub const FILE: &str = ".agents/skills/a/SKILL.md";
pub const TEXT: &str = "---\nname: a\ndescription: Does a.\n---\nOne.\n\nTwo.\n\nThree.\n";

/// Two machines that are in step, and their place.
pub fn pair(files: &str) -> (Home, Home, PathBuf) {
    let (first, second) = (machine(files), machine(""));
    first.write(FILE, TEXT);
    let place = first.path("dotfiles");
    assert_eq!(first.sync(&place) + &second.sync(&place), "");
    (first, second, place)
}

fn choosing(side: Resolution, name: &str) -> Wishes {
    Wishes {
        keep: Some(side),
        keep_for: [name.to_owned()].into(),
        ..Wishes::default()
    }
}

#[test]
fn the_whole_set_up_travels() {
    need!(SymbolicLinks);
    let first = machine(
        "//- .hermes/skills/devops/rollout = rollout\n//- .claude/skills/team/deep = deep\n//- .agents/skills/rare = rare\n\
         //- .agents/skills/twice = twice\n//- .claude/skills/twice = twice\n//- .claude/skills/twice/more.md\n\
         //- .pi/agent/skills/loose.md\n---\ndescription: Loose.\n---\n//- .claude/commands/ship.md\nShip it.\n\
         //- .claude/skills/短 名 = short\n//- .claude/skills/rare -> ../../.agents/skills/rare",
    );
    first.add_to_set("seldom", ".agents/skills/rare");
    first.switch(".agents/skills/rare", "codex", false).unwrap();
    first.switch(".agents/skills/twice", "pi", false).unwrap();
    let fitted = r#"{"skillOverrides": {"twice": "name-only", "短 名": "user-invocable-only"}}"#;
    first.write(".claude/settings.json", fitted);
    for intent in [
        Intent::Shelve {
            set: "seldom".into(),
            shelved: true,
        },
        Intent::Note {
            skill: first.skill(".agents/skills/twice"),
            text: "A \"note\".\nTwo lines.".into(),
        },
    ] {
        first.perform(intent).unwrap();
    }
    let (second, place) = (home(""), first.path("dotfiles"));
    assert_eq!(first.sync(&place) + &second.sync(&place), "");
    assert_same(&second.set_up(), &first.set_up());
    assert!(first.set_up().contains("NameOnly") && first.set_up().contains("UserOnly"));
    second
        .perform(Intent::Shelve {
            set: "seldom".into(),
            shelved: false,
        })
        .unwrap();
    assert_eq!(second.sync(&place) + &first.sync(&place), "");
    assert_eq!(first.set_up(), second.set_up());
    assert!(first.verdicts("codex").contains("disabled  .agents/skills/rare"));
}

#[test]
fn pinning_and_syncing_give_the_same_in_either_order() {
    let outcome = |pins_first: bool| {
        let (first, second, place) = pair("//- .agents/skills/b = b\n//- .agents/skills/c = c");
        edit(&first, FILE, "One.", "First.");
        first.give(&place);
        edit(&second, FILE, "Three.", "Second.");
        second.trash(".agents/skills/b");
        second.switch(".agents/skills/c", "codex", false).unwrap();
        if pins_first {
            second.give(&place);
            assert!(!second.read(FILE).contains("First."));
        }
        second.take(&place);
        second.give(&place);
        first.take(&place);
        assert_eq!(first.set_up(), second.set_up());
        assert!(first.read(FILE).ends_with("First.\n\nTwo.\n\nSecond.\n"));
        first.set_up()
    };
    assert_eq!(outcome(true), outcome(false));
}

#[test]
fn a_rename_carries_the_other_sides_edit_switch_and_set_and_an_edit_beats_a_removal() {
    let (first, second, place) = pair("//- .agents/skills/b = b");
    first.rename(".agents/skills/a", "z").unwrap();
    first.trash(".agents/skills/b");
    edit(&second, FILE, "Does a.", "Does more.");
    second.switch(".agents/skills/a", "codex", false).unwrap();
    second.add_to_set("web", ".agents/skills/a");
    edit(&second, ".agents/skills/b/SKILL.md", "Steps.", "Edited.");
    assert_eq!(first.sync(&place) + &second.sync(&place) + &first.sync(&place), "");
    assert_eq!(first.set_up(), second.set_up());
    assert!(
        first
            .read(".agents/skills/z/SKILL.md")
            .starts_with("---\nname: z\ndescription: Does more.")
    );
    assert!(first.set_up().contains("codex z Disabled") && first.set_up().contains("web {\"z\"}"));
    assert!(first.read(".agents/skills/b/SKILL.md").contains("Edited.") && !second.path(".agents/skills/a").exists());
    assert!(!second.read(".codex/config.toml").contains("skills/a") && !place.join("skills/a").exists());
}

#[test]
fn a_conflict_touches_nothing_and_holds_up_no_other_skill() {
    let (first, second, place) = pair("//- .agents/skills/b = b");
    edit(&first, FILE, "One.", "First.");
    edit(&first, ".agents/skills/b/SKILL.md", "Steps.", "Edited.");
    first.sync(&place);
    edit(&second, FILE, "One.", "Second.");
    edit(&second, FILE, "Three.", "Mine.");
    assert_eq!(
        second.sync(&place),
        "Conflict a: This machine and another both changed SKILL.md.\n"
    );
    assert!(
        second.read(FILE).contains("Second.")
            && first
                .read("dotfiles/skills/a/SKILL.md")
                .ends_with("First.\n\nTwo.\n\nThree.\n")
    );
    assert!(second.read(".agents/skills/b/SKILL.md").contains("Edited."));
    assert_eq!(
        second.sync_with(&place, &choosing(Resolution::Theirs, "a")) + &first.sync(&place),
        ""
    );
    assert!(first.read(FILE).ends_with("First.\n\nTwo.\n\nMine.\n"));
}

#[test]
fn line_ends_and_a_bom_are_no_edit() {
    let (first, second, place) = pair("");
    second.write(FILE, format!("\u{feff}{}", TEXT.replace('\n', "\r\n")));
    edit(&first, "dotfiles/skillscope.toml", "\n", "\r\n");
    edit(&first, "dotfiles/skills/a/SKILL.md", "\n", "\r\n");
    assert_eq!(super::machines::told(&second.status(&place).unwrap()), "");
}

#[test]
fn what_is_out_of_reach_is_no_removal_and_a_linked_checkout_outlives_its_link() {
    need!(SymbolicLinks);
    let (first, second, place) =
        pair("//- drive/notes = notes\n//- drive/notes/.git/HEAD\n//- .agents/skills/notes -> ../../drive/notes");
    fs::rename(first.path("drive"), first.path("away")).unwrap();
    assert_snapshot!(first.sync(&place), @"Waiting notes: ~/.agents/skills/notes leads to ~/drive/notes, which is not there.");
    assert_eq!(second.sync(&place), "");
    fs::rename(first.path("away"), first.path("drive")).unwrap();
    second.trash(".agents/skills/notes");
    assert_eq!(second.sync(&place) + &first.sync(&place), "");
    assert!(first.path("drive/notes/SKILL.md").exists() && !first.path(".agents/skills/notes").exists());
}

#[test]
fn a_wiped_root_and_lost_settings_are_put_back_and_reach_no_other_machine() {
    let (first, second, place) = pair("");
    first.switch(".agents/skills/a", "codex", false).unwrap();
    first.add_to_set("web", ".agents/skills/a");
    first.sync(&place);
    second.sync(&place);
    let before = second.set_up();
    for wiped in [".codex/config.toml", ".local/share/skillscope/sets.json", ".agents"] {
        let path = if wiped.ends_with("sets.json") {
            crate::store::sets::Sets::file(&second.env)
        } else {
            second.path(wiped)
        };
        crate::os::write::erase(&path).unwrap();
        second.give(&place);
        assert_eq!(second.sync(&place) + &first.sync(&place), "");
        assert_eq!(
            [first.set_up(), second.set_up()],
            [before.clone(), before.clone()],
            "{wiped}"
        );
    }
}

#[test]
fn a_checkout_in_a_root_goes_only_when_the_user_says_so() {
    let (first, second, place) = pair("//- .agents/skills/a/.git/HEAD");
    second.trash(".agents/skills/a");
    second.sync(&place);
    assert_snapshot!(first.sync(&place), @"Waiting a: It was removed on another machine. Here ~/.agents/skills/a is a git checkout.");
    assert_eq!(
        first.sync_with(&place, &choosing(Resolution::Mine, "a")) + &second.sync(&place),
        ""
    );
    assert_eq!(second.read(FILE), TEXT);
}

#[test]
fn private_files_stay_home_and_outlive_their_skill() {
    let (first, second, place) = pair("//- .agents/skills/a/.env\nA=1\n//- .agents/skills/a/node_modules/x/index.js");
    assert!(!place.join("skills/a/.env").exists() && !second.path(".agents/skills/a/node_modules").exists());
    assert_eq!(
        first.status(&place).unwrap().remarks[0].text,
        "These are private, and stay on this machine: .env"
    );
    second.trash(".agents/skills/a");
    assert_eq!(second.sync(&place) + &first.sync(&place), "");
    assert!(!first.path(FILE).exists() && first.read(".agents/skills/a/.env") == "A=1\n");
    undo(&second.env, None).unwrap();
    assert_eq!(second.sync(&place) + &first.sync(&place), "");
    assert_eq!(first.read(FILE), TEXT);
}

#[test]
fn a_private_file_travels_only_as_it_was_when_it_was_included() {
    let (first, second, place) = pair("//- .agents/skills/a/.env\nA=1");
    let including = Wishes {
        include: ["a".to_owned()].into(),
        ..Wishes::default()
    };
    let everywhere = || [&first, &second].map(|home| home.sync(&place) + &home.read(".agents/skills/a/.env"));
    first.sync_with(&place, &including);
    assert!(first.status(&place).unwrap().remarks.is_empty());
    first.write(".agents/skills/a/.env", "A=2\n");
    assert_eq!(everywhere(), ["A=2\n", "A=1\n"]);
    first.sync_with(&place, &including);
    assert_eq!(everywhere(), ["A=2\n", "A=2\n"]);
    first.remove(".agents/skills/a/.env");
    assert_eq!(
        first.sync(&place) + &second.sync(&place) + &second.read(".agents/skills/a/.env"),
        "A=2\n"
    );
}

#[test]
fn a_skill_with_a_key_or_a_link_out_is_left_out_until_it_is_included() {
    need!(SymbolicLinks);
    let (first, second, place) = pair("//- diary.md\nDear diary.");
    edit(&first, FILE, "One.", &format!("ghp_{}", "aB3".repeat(12)));
    first.write(".agents/skills/b/SKILL.md", skill("b"));
    crate::os::write::link(&first.path(".agents/skills/b/more.md"), &first.path("diary.md")).unwrap();
    assert_snapshot!(first.sync(&place), @"
    Withheld a: SKILL.md, line 5, looks like a key or token.
    Withheld b: more.md links to ~/diary.md, which would be copied too.
    ");
    assert!(first.read("dotfiles/skills/a/SKILL.md") == TEXT && !place.join("skills/b").exists());
    assert_eq!(
        first.sync_with(
            &place,
            &Wishes {
                include_all: true,
                ..Wishes::default()
            }
        ),
        ""
    );
    edit(&first, FILE, "Two.", "Later.");
    assert_eq!(first.sync(&place) + &second.sync(&place), "");
    assert_eq!(second.read(FILE), first.read(FILE));
}

#[test]
fn a_folder_that_has_half_arrived_or_was_edited_by_hand_waits() {
    let (first, second, place) = pair("");
    first.write(".agents/skills/a/more.md", "More.\n");
    first.sync(&place);
    first.remove("dotfiles/skills/a/more.md");
    assert!(
        second
            .sync(&place)
            .starts_with("Waiting a: Not all of its files have arrived")
    );
    assert_eq!(
        first.sync(&place) + &second.sync(&place) + &second.read(".agents/skills/a/more.md"),
        "More.\n"
    );

    let whole = first.read("dotfiles/skillscope.toml");
    first.write("dotfiles/skillscope.toml", &whole[..whole.find("[skills.a]").unwrap()]);
    assert!(
        second
            .status(&place)
            .unwrap_err()
            .to_string()
            .contains("has not arrived whole")
    );
    first.write("dotfiles/skillscope.toml", format!("# Ours.\n{whole}"));

    first.write("dotfiles/skills/a/more.md", "By hand.\n");
    assert!(
        second
            .sync(&place)
            .contains("more.md is not what any machine has synced")
    );
    assert_eq!(
        second.sync_with(&place, &choosing(Resolution::Theirs, "a")) + &first.sync(&place),
        ""
    );
    assert_eq!(first.read(".agents/skills/a/more.md"), "By hand.\n");
    assert!(first.read("dotfiles/skillscope.toml").starts_with("# Ours.\n"));
}

#[test]
fn a_skill_from_a_repository_travels_as_its_commit_and_can_be_updated_elsewhere() {
    need!(Git);
    let (forge, first, second) = (home(""), machine(""), machine(""));
    forge.write("repo/a/SKILL.md", TEXT);
    first.install(&forge.commit());
    let place = first.path("dotfiles");
    assert_eq!(first.sync(&place) + &second.sync(&place), "");
    assert!(!place.join("skills").exists());
    edit(&first, FILE, "One.", "Mine.");
    edit(&forge, "repo/a/SKILL.md", "Three.", "Theirs.");
    forge.commit();
    second.perform(super::updates::update(&second, None)).unwrap();
    assert_eq!(second.sync(&place) + &first.sync(&place) + &second.sync(&place), "");
    for home in [&first, &second] {
        assert!(home.read(FILE).ends_with("Mine.\n\nTwo.\n\nTheirs.\n"));
        assert_eq!(super::updates::check(home).state, crate::sources::UpdateState::Current);
    }
}

#[test]
fn a_plugin_is_listed_with_its_commands() {
    let first = machine(
        "//- .gemini/extensions/docs/gemini-extension.json\n{\"name\": \"docs\"}\n//- .gemini/extensions/docs/skills/b = b\n\
         //- .gemini/extensions/docs/.gemini-extension-install.json\n{\"source\": \"https://example.com/a b\", \"type\": \"git\"}",
    );
    let (second, place) = (machine(""), first.path("dotfiles"));
    assert_eq!(
        first.sync(&place) + &second.sync(&place),
        "Plugin docs: Gemini CLI has this plugin on another machine.\n"
    );
    let commands = second.status(&place).unwrap().differences.remove(0).commands;
    assert_eq!(
        commands[0].replace('"', "'"),
        "gemini extensions install 'https://example.com/a b'"
    );
}

#[test]
fn a_strangers_manifest_writes_only_into_folders_that_agents_read() {
    let (first, _, place) = pair("");
    let whole = first.read("dotfiles/skillscope.toml");
    for location in [
        "~/.ssh/a",
        "claude:../hooks",
        "~/.agents/skills/../../a",
        "/tmp/a",
        "claude:.git/a",
    ] {
        let second = machine("");
        let before = second.snapshot();
        first.write(
            "dotfiles/skillscope.toml",
            whole.replace("~/.agents/skills/a", location),
        );
        second.take(&place);
        assert_eq!(second.snapshot(), before, "{location}");
    }
    first.write(
        "dotfiles/skillscope.toml",
        whole.replace("\"SKILL.md\" =", "\"../x\" ="),
    );
    assert!(
        first
            .status(&place)
            .unwrap_err()
            .to_string()
            .contains("leaves its folder")
    );
}

#[test]
fn a_homes_manifest_and_a_projects_are_not_taken_for_each_other() {
    let (mut first, _, place) = pair("//- shop/.agents/skills/b = b");
    first.perform(super::sync::pin()).unwrap();
    assert!(
        first
            .status(first.path("shop"))
            .unwrap_err()
            .to_string()
            .contains("is a project's manifest")
    );
    first.env.project = place;
    assert!(
        crate::sources::pinned::Setup::of_project(&first.survey())
            .unwrap()
            .is_none()
    );
    assert!(first.refusal(super::sync::pin()).contains("is a home's manifest"));
}

#[test]
fn a_large_file_is_planned_without_being_held_in_memory() {
    let first = machine("//- .agents/skills/a = a");
    first.write(".agents/skills/a/data.bin", vec![0; 9 << 20]);
    let (second, place) = (machine(""), first.path("dotfiles"));
    for (home, intent) in [
        (&first, Home::giving as fn(&Home, PathBuf) -> Intent),
        (&second, Home::taking),
    ] {
        let proposal = home.survey().plan(&intent(home, place.clone())).unwrap();
        let mut blobs = proposal.plan.blobs.values();
        assert!(blobs.all(|blob| !matches!(blob, crate::edit::Blob::Bytes(bytes) if bytes.len() > 1 << 20)));
        proposal.apply(&home.env).unwrap();
    }
    assert_eq!(
        fs::metadata(second.path(".agents/skills/a/data.bin")).unwrap().len(),
        9 << 20
    );
}
