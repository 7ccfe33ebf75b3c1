//! Each kind of change on a small home: what it writes, and what it refuses.

use super::{Home, agent, need, tree};
use crate::base::hash::hash;
use crate::changes::Intent;
use crate::edit::trash::TrashItem;
use crate::tests::{redo, undo};
use insta::assert_snapshot;
use std::fs;

fn hide(home: &Home, path: &str, hidden: bool) -> Intent {
    Intent::Hide {
        skills: vec![home.skill(path)],
        hidden,
    }
}

fn rename(home: &Home, path: &str, name: &str) -> Intent {
    Intent::Rename {
        skill: home.skill(path),
        name: name.into(),
    }
}

fn new(home: &Home, name: &str, description: &str, template: &str) -> Intent {
    Intent::New {
        name: name.into(),
        description: description.into(),
        root: home.root(".agents/skills"),
        start: crate::changes::Start::Template(template.into()),
        share: Vec::new(),
    }
}

fn link(home: &Home, path: &str) -> String {
    home.unhomed(&fs::read_link(home.path(path)).unwrap().to_string_lossy())
}

#[test]
fn every_template_makes_a_skill_that_all_agents_list_as_described() {
    need!(SymbolicLinks);
    let home = tree(crate::tests::ALL_READ_THE_SHARED_FOLDER);
    let description = "Use for: \"报告\" --- #1 \\ 'x'";
    for template in crate::changes::TEMPLATES {
        home.perform(new(&home, template.id, description, template.id)).unwrap();
    }
    let survey = crate::survey::Survey::new(home.env.clone(), &crate::model::AgentId::recorded().collect::<Vec<_>>());
    assert_eq!(
        survey.all_skills().count(),
        crate::model::AgentId::recorded().count() * crate::changes::TEMPLATES.len()
    );
    for (view, skill) in survey.all_skills() {
        // Hermes Agent takes any quote off a description's ends.
        let description = if view.agent == agent("hermes") {
            description.trim_end_matches('\'')
        } else {
            description
        };
        assert_eq!(
            (skill.status, skill.described(), skill.warnings.len()),
            (crate::model::Status::Listed, description, 0),
            "{:?}",
            view.agent
        );
    }
}

#[test]
fn a_new_skill_is_refused_for_a_bad_or_taken_name() {
    let home = tree("//- .agents/skills/a = a");
    let refusals = [
        ("a", "d"),
        ("../x", "d"),
        ("A", "d"),
        ("b", " "),
        ("b", &"x".repeat(1025)),
    ];
    assert_snapshot!(refusals.map(|(name, description)| home.refusal(new(&home, name, description, "minimal"))).join("\n"), @"
    $HOME/.agents/skills/a already exists. Choose another name.
    A name should have only lower-case letters a–z, digits and hyphens.
    A name should have only lower-case letters a–z, digits and hyphens.
    A skill needs a description: it is all that the model sees when it chooses.
    The description has 1025 characters; the limit is 1,024.
    ");
}

#[test]
fn a_rename_takes_links_and_settings_along() {
    need!(SymbolicLinks);
    let home = tree(
        r#"
        //- .agents/skills/old = old
        //- .claude/skills/old -> ../../.agents/skills/old
        //- .codex/skills/alias -> $HOME/.claude/skills/old
        //- shop/.github/skills/old/SKILL.md -> ../../../../.agents/skills/old/SKILL.md
        //- .pi/agent/settings.json
        {"theme":"dark",   "skills": ["~/.agents/skills/old/", "!old", "-skills/old/SKILL.md", "!older"]}
        //- .claude/settings.json
        { "skillOverrides": { "old": "name-only" } }
        //- .codex/config.toml
        [[skills.config]]
        path = "~/.agents/skills/old/SKILL.md" # mine
        enabled = false
        //- .gemini/settings.json
        { "skills": { "disabled": [/* why */ "OLD"] } }
        //- .config/opencode/opencode.jsonc
        { "permission": { "skill": { "old": "deny", } } }
    "#,
    );
    let before = home.snapshot();
    home.perform(rename(&home, ".agents/skills/old", "new")).unwrap();
    let links = [
        ".claude/skills/new",
        ".codex/skills/new",
        "shop/.github/skills/new/SKILL.md",
    ]
    .map(|path| link(&home, path) + "\n");
    let files = [
        ".agents/skills/new/SKILL.md",
        ".pi/agent/settings.json",
        ".claude/settings.json",
        ".codex/config.toml",
        ".gemini/settings.json",
        ".config/opencode/opencode.jsonc",
    ];
    assert_snapshot!(links.concat() + &files.map(|path| home.read(path)).concat(), @r#"
    ../../.agents/skills/new
    $HOME/.claude/skills/new
    ../../../../.agents/skills/new/SKILL.md
    ---
    name: new
    description: Does old.
    ---
    Steps.
    {"theme":"dark",   "skills": ["~/.agents/skills/new", "!new", "-skills/new/SKILL.md", "!older"]}
    { "skillOverrides": { "new": "name-only" } }
    [[skills.config]]
    path = "$HOME/.agents/skills/new/SKILL.md" # mine
    enabled = false
    { "skills": { "disabled": [/* why */ "new"] } }
    { "permission": { "skill": { "new": "deny", } } }
    "#);
    undo(&home.env, None).unwrap();
    assert_eq!(home.snapshot(), before);
}

#[test]
fn a_rename_handles_loose_files_and_letter_case() {
    let home = tree(
        "
        //- .pi/agent/skills/note.md
        ---
        description: d
        ---
        //- .pi/agent/skills/PDF = PDF
    ",
    );
    home.perform(rename(&home, ".pi/agent/skills/note.md", "memo")).unwrap();
    home.perform(rename(&home, ".pi/agent/skills/PDF", "pdf")).unwrap();
    assert_eq!(
        home.verdicts("pi"),
        "listed    .pi/agent/skills/memo.md\nlisted    .pi/agent/skills/pdf\n"
    );
    assert_eq!(
        home.read(".pi/agent/skills/memo.md"),
        "---\ndescription: d\nname: memo\n---\n"
    );
}

#[test]
fn a_rename_leaves_a_twin_switched_off() {
    let home = tree(
        r#"
        //- .pi/agent/settings.json
        { "skills": ["-skills/a/SKILL.md"] }
        //- .pi/agent/skills/a = a
        //- .agents/skills/a = a
    "#,
    );
    home.perform(rename(&home, ".agents/skills/a", "b")).unwrap();
    assert_eq!(home.verdicts("pi").matches("disabled").count(), 2);
}

#[test]
fn a_rename_to_a_taken_or_invalid_name_changes_nothing() {
    need!(SymbolicLinks);
    let home = tree(
        "
        //- .agents/skills/a = a
        //- shop/.pi/skills/b = b
        //- .agents/skills/c/notes.txt
        //- .claude/skills/a -> ../../.agents/skills/a
        //- .claude/skills/d/notes.txt
        //- .pi/agent/settings.json
    ",
    );
    assert_snapshot!(["b", "c", "d", "No Good"].map(|name| home.refusal(rename(&home, ".agents/skills/a", name))).join("\n"), @"
    Pi already has a skill named b, at $HOME/shop/.pi/skills/b/SKILL.md.
    $HOME/.agents/skills/c already exists. Choose another name.
    $HOME/.claude/skills/d already exists. Choose another name.
    A name should have only lower-case letters a–z, digits and hyphens.
    ");
}

#[test]
fn a_skill_file_in_a_root_never_takes_the_root_with_it() {
    let home = tree(
        "
        //- .agents/skills = stray
        //- .agents/skills/a = a
    ",
    );
    home.perform(rename(&home, ".agents/skills", "other")).unwrap();
    home.perform(Intent::Trash {
        skills: vec![home.skill(".agents/skills")],
    })
    .unwrap();
    assert_eq!(home.verdicts("pi"), "listed    .agents/skills/a\n");
}

#[test]
fn hiding_reaches_codex_and_unhiding_restores_every_byte() {
    for sidecar in [
        None,
        Some("# Mine\r\ninterface:\r\n  display_name: A"),
        Some("policy:\n  allow_implicit_invocation: true # yes\n"),
        Some("policy:\n  allow_implicit_invocation: true\n"),
        Some("policy:\n  products: [codex]\n"),
    ] {
        let home = tree(
            "
            //- .codex/config.toml
            //- .agents/skills/a = a
        ",
        );
        sidecar.inspect(|text| home.write(".agents/skills/a/agents/openai.yaml", text));
        let before = home.snapshot();
        home.perform(hide(&home, ".agents/skills/a", true)).unwrap();
        assert!(home.verdicts("codex").starts_with("hidden") && home.verdicts("pi").starts_with("hidden"));
        home.perform(hide(&home, ".agents/skills/a", false)).unwrap();
        assert_eq!(home.snapshot(), before);
    }
}

#[test]
fn hiding_a_packages_skill_warns_of_the_next_update() {
    let home = tree(
        r#"
        //- .pi/agent/settings.json
        { "packages": ["./kit"] }
        //- .pi/agent/kit/skills/a = a
    "#,
    );
    assert_snapshot!(home.perform(hide(&home, ".pi/agent/kit/skills/a", true)).unwrap(), @"a belongs to something else (Package ./kit), whose next update will overwrite this change.");
}

#[cfg(unix)]
#[test]
fn an_edit_keeps_links_and_permissions() {
    need!(SymbolicLinks);
    use std::os::unix::fs::PermissionsExt;
    let home = tree(
        "
        //- store/a = a
        //- .agents/skills/a/SKILL.md -> ../../../store/a/SKILL.md
        //- .agents/skills/b = b
    ",
    );
    let (file, chmod) = (home.path("store/a/SKILL.md"), |path, mode| {
        fs::set_permissions(path, fs::Permissions::from_mode(mode)).unwrap()
    });
    chmod(&file, 0o640);
    fs::hard_link(home.path(".agents/skills/b/SKILL.md"), home.path("twin.md")).unwrap();
    home.perform(Intent::Hide {
        skills: vec![home.skill(".agents/skills/a"), home.skill(".agents/skills/b")],
        hidden: true,
    })
    .unwrap();
    assert_eq!(link(&home, ".agents/skills/a/SKILL.md"), "../../../store/a/SKILL.md");
    assert_eq!(file.metadata().unwrap().permissions().mode() & 0o777, 0o640);
    assert!(
        home.read("store/a/SKILL.md").contains("invocation: true")
            && !home.read("twin.md").contains("invocation: true")
    );

    chmod(&file, 0o444);
    assert!(
        home.refusal(hide(&home, ".agents/skills/a", false))
            .contains("read-only")
    );
    home.perform(Intent::Duplicate {
        skill: home.skill(".agents/skills/a"),
        name: "c".into(),
        root: home.root(".agents/skills"),
    })
    .unwrap();
    home.perform(hide(&home, ".agents/skills/c", false)).unwrap();
}

#[test]
fn undo_never_overwrites_later_work() {
    let home = tree("//- .agents/skills/a = a");
    home.perform(new(&home, "b", "d", "script")).unwrap();
    home.write(".agents/skills/b/mine.txt", "later");
    undo(&home.env, None).unwrap();
    assert_eq!(home.read(".agents/skills/b/mine.txt"), "later");
    redo(&home.env, None).unwrap();

    home.perform(Intent::Hide {
        skills: vec![home.skill(".agents/skills/a"), home.skill(".agents/skills/b")],
        hidden: true,
    })
    .unwrap();
    home.write(".agents/skills/a/SKILL.md", "later");
    let before = home.snapshot();
    assert!(matches!(
        undo(&home.env, None),
        Err(crate::base::error::Error::Changed(_))
    ));
    assert_eq!(home.snapshot(), before);
}

#[test]
fn a_plan_is_refused_if_the_disk_has_moved_on() {
    let home = tree("//- .agents/skills/a = a");
    let plan = home.survey().plan(&rename(&home, ".agents/skills/a", "b")).unwrap();
    fs::create_dir(home.path(".agents/skills/b")).unwrap();
    let before = home.snapshot();
    assert!(matches!(
        plan.apply(&home.env),
        Err(crate::base::error::Error::Changed(_))
    ));
    assert_eq!(home.snapshot(), before);
    assert_eq!(crate::edit::history(&home.env, 9).unwrap(), []);
}

#[test]
fn trashing_a_link_spares_its_target_and_trashing_the_target_takes_the_link() {
    need!(SymbolicLinks);
    let home = tree(
        "
        //- .agents/skills/a = a
        //- .claude/skills/a -> ../../.agents/skills/a
        //- .pi/agent/settings.json
    ",
    );
    let before = home.snapshot();
    let trash = |path| {
        home.perform(Intent::Trash {
            skills: vec![home.skill(path)],
        })
        .unwrap()
    };
    let restore = || {
        home.perform(Intent::Restore {
            item: TrashItem::all(&home.env).unwrap().remove(0).id,
        })
    };
    assert_snapshot!(trash(".claude/skills/a"), @"~/.claude/skills/a is a link. Only the link goes; ~/.agents/skills/a stays.");
    assert_eq!(
        (home.verdicts("claude"), home.verdicts("pi")),
        ("".into(), "listed    .agents/skills/a\n".into())
    );
    restore().unwrap();
    trash(".agents/skills/a");
    assert!(!home.path(".claude/skills/a").is_symlink());
    home.write(".agents/skills/a/new.txt", "");
    assert!(
        restore()
            .unwrap_err()
            .to_string()
            .starts_with("Something else is now at")
    );
    fs::remove_dir_all(home.path(".agents/skills/a")).unwrap();
    restore().unwrap();
    assert_eq!(home.snapshot(), before);
}

#[test]
fn only_identical_copies_become_links() {
    need!(SymbolicLinks);
    let home = tree(
        "
        //- .agents/skills/a = a
        //- .pi/agent/skills/a = a
        //- .agents/skills/b = b
        //- .pi/agent/skills/b = b
        //- .pi/agent/skills/b/scripts/extra.sh
    ",
    );
    home.write(
        ".pi/agent/skills/a/SKILL.md",
        home.read(".agents/skills/a/SKILL.md").replace('\n', "\r\n"),
    );
    let differing = Intent::ReplaceWithLink {
        skill: home.skill(".pi/agent/skills/b"),
        keep: home.skill(".agents/skills/b"),
    };
    assert!(home.refusal(differing).contains("differ"));
    home.perform(Intent::Dedupe { names: Vec::new() }).unwrap();
    assert_eq!(link(&home, ".pi/agent/skills/a"), "../../../.agents/skills/a");
    assert_snapshot!(home.verdicts("pi"), @"
    listed    .pi/agent/skills/a
    listed    .pi/agent/skills/b
    shadowed  .agents/skills/b  NameTaken .pi/agent/skills/b
    ");
    assert_eq!(TrashItem::all(&home.env).unwrap().len(), 1);
}

#[test]
fn a_move_keeps_links_to_it_and_in_it_alive() {
    need!(SymbolicLinks);
    let home = tree(
        "
        //- .agents/skills/a = a
        //- .agents/common.txt
        shared
        //- .agents/skills/a/common.txt -> ../../common.txt
        //- .claude/skills/a -> ../../.agents/skills/a
    ",
    );
    home.perform(Intent::Move {
        skill: home.skill(".agents/skills/a"),
        root: home.root("shop/.pi/skills"),
    })
    .unwrap();
    assert_eq!(home.read(".claude/skills/a/common.txt"), "shared\n");
    home.perform(Intent::Move {
        skill: home.skill("shop/.pi/skills/a"),
        root: home.root(".claude/skills"),
    })
    .unwrap();
    assert_eq!(home.read(".claude/skills/a/common.txt"), "shared\n");
    assert!(!home.path(".claude/skills/a").is_symlink());
}

#[test]
fn sharing_links_once_and_never_over_anything() {
    need!(SymbolicLinks);
    let home = tree(
        "
        //- .pi/agent/skills/a = a
        //- .pi/agent/skills/b = b
        //- .pi/agent/skills/c = c
        //- .codex/skills/b/notes.txt
        //- .agents/skills/other = c
        //- .agents/skills/other/notes.txt
    ",
    );
    let share = |name: &str| Intent::Share {
        skills: vec![home.skill(&format!(".pi/agent/skills/{name}"))],
        agents: vec![agent("codex")],
        scope: None,
        copy: false,
    };
    home.perform(share("a")).unwrap();
    assert_eq!(link(&home, ".codex/skills/a"), "../../.pi/agent/skills/a");
    assert_snapshot!([home.perform(share("a")).unwrap(), home.refusal(share("b")), home.refusal(share("c"))].join("\n"), @"
    Codex already has a.
    ~/.codex/skills/b already exists, and is left alone.
    Codex has a different skill with this name, at ~/.agents/skills/other.
    ");
}

#[test]
fn saving_keeps_the_bom_and_each_lines_end_and_refuses_what_it_would_lose() {
    need!(SymbolicLinks);
    let home = tree(
        "
        //- .agents/skills/a = a
        //- .agents/skills/a/out.txt -> ../../../secret.txt
        //- secret.txt
    ",
    );
    let save = |file: &str, text: &str, base: &[u8]| Intent::SaveFile {
        skill: home.skill(".agents/skills/a"),
        file: file.into(),
        text: text.into(),
        base: hash(base),
    };
    let mixed = "\u{feff}一\r\ntwo\nthree\r\nend";
    home.write(".agents/skills/a/notes.md", mixed);
    home.perform(save("notes.md", "一\nnew\ntwo\nthree\nend", mixed.as_bytes()))
        .unwrap();
    assert_eq!(
        home.read(".agents/skills/a/notes.md"),
        "\u{feff}一\r\nnew\r\ntwo\nthree\r\nend"
    );
    home.write(".agents/skills/a/latin.md", b"caf\xe9");
    let refused = [
        save("notes.md", "x", mixed.as_bytes()),
        save("latin.md", "x", b"caf\xe9"),
        save("../../../secret.txt", "x", b"\n"),
        save("out.txt", "x", b"\n"),
    ];
    assert_snapshot!(refused.map(|intent| home.refusal(intent)).join("\n"), @"
    $HOME/.agents/skills/a/notes.md has changed in the meantime. It was left as it is, and nothing was changed.
    $HOME/.agents/skills/a/latin.md holds bytes that are not UTF-8, and saving would replace them. Convert it in another editor first.
    ../../../secret.txt is not a file inside the skill's folder.
    out.txt is not a file inside the skill's folder.
    ");
}

#[test]
fn a_path_from_the_web_view_counts_only_if_the_survey_knows_it() {
    let home = tree("//- private/a = a");
    let skill = String::from(home.skill("private/a"));
    let root = String::from(home.root("private"));
    assert!(
        home.refusal(Intent::Trash {
            skills: vec![skill.into()]
        })
        .starts_with("No skill matches")
    );
    let new = Intent::New {
        name: "b".into(),
        description: "d".into(),
        root: root.into(),
        start: crate::changes::Start::Template("minimal".into()),
        share: Vec::new(),
    };
    assert!(home.refusal(new).ends_with("not a folder that takes skills."));
}

#[test]
fn a_folder_that_is_more_than_the_skill_is_neither_renamed_nor_moved_nor_copied() {
    need!(SymbolicLinks);
    let home = tree(
        "
        //- dotfiles = a
        //- dotfiles/zshrc
        //- .agents/skills/a/SKILL.md -> ../../../dotfiles/SKILL.md
        //- .agents/skills/a/run.sh
        //- code/tool = tool
        //- code/tool/.git/HEAD
        //- .agents/skills/tool -> ../../code/tool
    ",
    );
    home.perform(rename(&home, ".agents/skills/a", "b")).unwrap();
    assert_eq!(
        home.perform(rename(&home, ".agents/skills/tool", "c")).unwrap(),
        "~/code/tool keeps its name, since other things depend on it."
    );
    assert_eq!(
        (
            link(&home, ".agents/skills/b/SKILL.md"),
            link(&home, ".agents/skills/c")
        ),
        ("../../../dotfiles/SKILL.md".into(), "../../code/tool".into())
    );
    for skill in [".agents/skills/b", ".agents/skills/c"] {
        assert!(
            home.refusal(Intent::Move {
                skill: home.skill(skill),
                root: home.root("shop/.pi/skills")
            })
            .contains("more than this skill")
        );
    }
    home.perform(Intent::Duplicate {
        skill: home.skill(".agents/skills/b"),
        name: "d".into(),
        root: home.root(".agents/skills"),
    })
    .unwrap();
    assert!(home.path(".agents/skills/d/run.sh").exists() && !home.path(".agents/skills/d/zshrc").exists());
    assert!(home.read("dotfiles/SKILL.md").contains("name: b"));
}

#[test]
fn a_folder_that_a_manifest_names_keeps_its_name() {
    let home = tree(
        r#"
        //- .pi/agent/settings.json
        { "packages": ["./kit"] }
        //- .pi/agent/kit/package.json
        { "pi": { "skills": ["./skills/a"] } }
        //- .pi/agent/kit/skills/a = a
    "#,
    );
    home.perform(rename(&home, ".pi/agent/kit/skills/a", "b")).unwrap();
    assert_eq!(
        (
            home.verdicts("pi").as_str(),
            home.survey().views[0].skills[0].name.as_str()
        ),
        ("listed    .pi/agent/kit/skills/a\n", "b")
    );
}

#[test]
fn unsaved_text_follows_a_rename_without_a_conflict() {
    let home = tree("//- .agents/skills/a = a");
    let saved = home.read(".agents/skills/a/SKILL.md");
    crate::edit::unsaved::keep(
        &home.env,
        &home.path(".agents/skills/a/SKILL.md"),
        hash(saved.as_bytes()),
        saved.clone() + "More.",
    )
    .unwrap();
    home.perform(rename(&home, ".agents/skills/a", "b")).unwrap();
    let kept = crate::edit::unsaved::load(&home.env, &home.path(".agents/skills/b/SKILL.md"))
        .unwrap()
        .unwrap();
    let saved = home.read(".agents/skills/b/SKILL.md");
    assert_eq!((kept.base, kept.text), (hash(saved.as_bytes()), saved + "More."));
}
