//! What would lose, leak or surprise is left out and named, and the user can tick it in.

use super::{Home, agent, need, tree, undo};
use crate::base::error::Error;
use crate::base::hash::hash;
use crate::changes::preview::Preview;
use crate::changes::{self, Copies, Intent, Options};
use crate::edit::trash::TrashItem;
use crate::model::Scope;
use insta::assert_snapshot;

pub(super) fn git(home: &Home, folder: &str, arguments: &str) -> String {
    let mut command = std::process::Command::new("git");
    command
        .current_dir(home.path(folder))
        .env("HOME", &home.env.home)
        .env("GIT_CONFIG_NOSYSTEM", "1");
    let ran = command
        .args(["-c", "user.name=t", "-c", "user.email=t@example.com"])
        .args(arguments.split(' '))
        .output()
        .unwrap();
    assert!(ran.status.success(), "{}", String::from_utf8_lossy(&ran.stderr));
    String::from_utf8(ran.stdout).unwrap()
}

pub(super) fn commit_all(home: &mut Home, folder: &str) {
    home.env
        .variables
        .extend(std::env::var("PATH").map(|path| ("PATH".into(), path)));
    let _ = std::fs::remove_dir_all(home.path(folder).join(".git"));
    for arguments in ["init -q", "add -A", "commit -q --allow-empty -m all"] {
        git(home, folder, arguments);
    }
}

/// Applies what fits. With `ticked`, it first ticks every choice that the preview offers.
pub(super) fn apply(home: &Home, intent: &Intent, ticked: bool) -> Preview {
    let survey = home.survey();
    let offered = survey
        .plan_what_fits(intent)
        .unwrap()
        .left_out
        .into_iter()
        .filter_map(|skill| skill.choice);
    let options = Options {
        include: offered.filter(|_| ticked).map(|choice| choice.id).collect(),
        ..Options::keep_going()
    };
    let proposal = changes::plan(&survey, intent, &options).unwrap();
    let preview = proposal.preview(&survey);
    proposal.apply(&home.env).unwrap();
    preview
}

pub(super) fn told(preview: &Preview) -> String {
    let left_out = preview.left_out.iter().map(|skill| {
        format!(
            "{}: {} {:?}",
            skill.name,
            skill.reason,
            Vec::from_iter(skill.choices.keys())
        )
    });
    let notes = preview
        .notes
        .iter()
        .map(|note| format!("{:?}: {}", note.severity, note.message));
    Vec::from_iter(
        [preview.summary.clone(), preview.headline.clone()]
            .into_iter()
            .chain(notes)
            .chain(left_out),
    )
    .join("\n")
}

fn trash(home: &Home, paths: &[&str]) -> Intent {
    Intent::Trash {
        skills: paths.iter().map(|path| home.skill(path)).collect(),
    }
}

#[test]
fn the_trash_takes_links_in_every_project_along_and_restoring_brings_them_back() {
    need!(SymbolicLinks);
    let home = tree(
        r#"
        //- .agents/skills/a = a
        //- .claude/skills/a -> ../../.agents/skills/a
        //- blog/.qwen/skills/a -> $HOME/.claude/skills/a
        //- blog/.claude/skills/by-file/SKILL.md -> $HOME/.agents/skills/a/SKILL.md
        //- .claude.json
        { "projects": { "$HOME/blog": {} } }
    "#,
    );
    let before = home.snapshot();
    apply(&home, &trash(&home, &[".agents/skills/a"]), false);
    let links = [".claude/skills/a", "blog/.qwen/skills/a", "blog/.claude/skills/by-file"];
    assert!(links.iter().all(|link| home.path(link).symlink_metadata().is_err()));
    let item = TrashItem::all(&home.env).unwrap().remove(0).id;
    home.perform(Intent::Restore { item }).unwrap();
    assert_eq!(home.snapshot(), before);
}

#[test]
fn the_trash_spares_plugins_and_checkouts_and_says_what_git_tracks() {
    need!(Git);
    let mut home = tree(
        r#"
        //- .pi/agent/skills/kit/tool = tool
        //- shop/.pi/skills/ours = ours
        //- .gemini/extensions/ext/gemini-extension.json
        { "name": "ext", "version": "1.0.0" }
        //- .gemini/extensions/ext/skills/plugged = plugged
    "#,
    );
    commit_all(&mut home, ".pi/agent/skills/kit");
    commit_all(&mut home, "shop");
    let all = [
        ".pi/agent/skills/kit/tool",
        ".gemini/extensions/ext/skills/plugged",
        "shop/.pi/skills/ours",
    ];
    assert_snapshot!(told(&apply(&home, &trash(&home, &all), false)), @r#"
    Moved ours to the trash, and switched off 2 skills
    2 agents lose 3 skills.
    Warning: Git in ~/shop tracks these, and will show them as deleted: ours.
    tool: It is part of the git checkout ~/.pi/agent/skills/kit. It stays on the disk, and is switched off in Pi. ["Move it to the trash anyway"]
    plugged: It belongs to something else (Plugin ext). It stays on the disk, and is switched off in Gemini CLI. []
    "#);
    assert_eq!(all.map(|path| home.path(path).exists()), [true, true, false]);
    apply(&home, &trash(&home, &all[..2]), true);
    assert_eq!(all.map(|path| home.path(path).exists()), [false, true, false]);
}

#[test]
fn a_link_to_this_machine_is_never_left_for_git_to_commit() {
    need!(SymbolicLinks);
    need!(Git);
    let mut home = tree("//- .agents/skills/a = a\n//- .agents/skills/b = b\n//- .claude/settings.json");
    commit_all(&mut home, "shop");
    git(&home, "shop", "worktree add -q ../tree");
    let share = |home: &Home, name: &str| Intent::Share {
        skills: vec![home.skill(&format!(".agents/skills/{name}"))],
        agents: vec![agent("claude")],
        scope: Some(Scope::Project),
        copy: false,
    };
    let status = |home: &Home| git(home, "shop", "status --porcelain") + &git(home, "tree", "status --porcelain");
    for project in ["tree", "shop"] {
        home.env.project = home.path(project);
        home.perform(share(&home, "a")).unwrap();
        assert_eq!(status(&home), "");
    }
    home.perform(share(&home, "b")).unwrap();
    // The other checkout still needs the line, and the later change to the same file is no obstacle.
    home.perform(trash(&home, &["tree/.claude/skills/a"])).unwrap();
    assert_eq!(status(&home), "");
    home.perform(Intent::Rename {
        skill: home.skill(".agents/skills/a"),
        name: "c".into(),
    })
    .unwrap();
    undo(&home.env, Some(3)).unwrap();
    assert!(home.path("shop/.claude/skills/c/SKILL.md").exists());
    assert_eq!(status(&home), "");
    assert!(home.read("shop/.git/info/exclude").ends_with("\n/.claude/skills/c\n"));
    home.write("shop/.gitignore", "!.claude/skills/*\n");
    assert!(home.refusal(share(&home, "b")).contains("Make a copy instead"));
}

#[cfg(unix)]
#[test]
fn a_copy_whose_script_reaches_outside_is_merged_only_when_ticked() {
    need!(SymbolicLinks);
    for (script, reaches_out) in [
        (". \"$(dirname \"$0\")/../../../common.sh\"", true),
        ("Path(__file__).parent.parent.parent / 'lib'", true),
        ("ROOT = Path(__file__).resolve().parents[2]", true),
        ("require(path.join(__dirname, '..', '..', 'lib'))", true),
        ("cat \"$(dirname \"$0\")/../SKILL.md\" # and so on...", false),
        ("Path(__file__).parent.parent / 'assets'", false),
    ] {
        let copy = |top| format!("//- {top}/skills/a = a\n//- {top}/skills/a/scripts/run.py\n{script}\n");
        let home = tree(&(copy(".agents") + &copy(".claude")));
        apply(&home, &Intent::Dedupe { names: Vec::new() }, false);
        assert_eq!(home.path(".claude/skills/a").is_symlink(), !reaches_out, "{script}");
        apply(&home, &Intent::Dedupe { names: Vec::new() }, true);
        assert!(home.path(".claude/skills/a").is_symlink());
    }
}

#[test]
fn keeping_one_copy_keeps_the_users_over_a_projects() {
    need!(SymbolicLinks);
    let home = tree(
        "//- .claude/skills/a = a\n//- shop/.agents/skills/a = a\n//- .pi/agent/settings.json\n//- .codex/config.toml",
    );
    apply(
        &home,
        &Intent::KeepOne {
            skills: vec![home.skill("shop/.agents/skills/a")],
            replace_differing: false,
        },
        false,
    );
    assert!(!home.path(".claude/skills/a").is_symlink() && !home.path("shop/.agents/skills/a").is_symlink());
    let outside = crate::tests::survey_from(&home.env.in_project(&home.env.home));
    assert_eq!(outside.named("a").filter(|(_, skill)| skill.is_usable()).count(), 3);
}

#[test]
fn a_share_counts_what_it_does_and_replaces_a_namesake_only_when_ticked() {
    need!(SymbolicLinks);
    let home = tree(
        "
        //- .agents/skills/a = a
        //- .agents/skills/b = b
        //- .agents/skills/c = c
        //- .claude/skills/c = c
        //- .claude/skills/c/mine.md
        //- .codex/config.toml
    ",
    );
    let skills = Vec::from(["a", "b", "c"].map(|name| home.skill(&format!(".agents/skills/{name}"))));
    let share = Intent::Share {
        skills,
        agents: vec![agent("claude"), agent("codex")],
        scope: None,
        copy: false,
    };
    assert_snapshot!(told(&apply(&home, &share, false)), @r#"
    Shared 2 skills with Claude Code
    Claude Code gets 2 skills.
    c: Claude Code has a different skill with this name, at ~/.claude/skills/c. ["Replace it"]
    "#);
    assert_snapshot!(told(&apply(&home, &share, true)), @r"
    Shared c with Claude Code
    Claude Code uses another copy of c.
    ");
}

#[test]
fn a_move_is_refused_once_its_subject_has_changed_since_the_preview() {
    need!(SymbolicLinks);
    for edited in [".claude/skills/a/new.md", ".agents/skills/a/SKILL.md"] {
        let home = tree("//- .agents/skills/a = a\n//- .claude/skills/a = a");
        let proposal = home.survey().plan(&Intent::Dedupe { names: Vec::new() }).unwrap();
        home.write(edited, "Mine.");
        let before = home.snapshot();
        assert!(matches!(proposal.apply(&home.env), Err(Error::Changed(_))));
        assert_eq!(home.snapshot(), before);
    }
}

#[test]
fn the_editor_never_puts_back_a_line_that_the_user_deleted() {
    let home = tree("//- .agents/skills/a = a\n//- .cline/data/x");
    let (skill, text) = (home.skill(".agents/skills/a"), home.read(".agents/skills/a/SKILL.md"));
    home.perform(Intent::Switch {
        skills: vec![skill.clone()],
        copies: Copies::TheOneGiven,
        agents: vec![agent("cline")],
        on: false,
        scope: None,
    })
    .unwrap();
    let base = hash(home.read(".agents/skills/a/SKILL.md").as_bytes());
    home.perform(Intent::SaveFile {
        skill,
        file: "SKILL.md".into(),
        text: text.clone(),
        base,
    })
    .unwrap();
    assert_eq!(home.read(".agents/skills/a/SKILL.md"), text);
}

#[test]
fn an_undone_rename_takes_along_the_link_and_the_switch_that_came_after_it() {
    need!(SymbolicLinks);
    let home = tree("//- .agents/skills/a = a\n//- .claude/settings.json\n//- .gemini/settings.json");
    home.perform(Intent::Rename {
        skill: home.skill(".agents/skills/a"),
        name: "b".into(),
    })
    .unwrap();
    crate::os::write::link(&home.path("shop/.claude/skills/mine"), &home.path(".agents/skills/b")).unwrap();
    home.write(".gemini/settings.json", r#"{ "skills": { "disabled": ["b"] } }"#);
    undo(&home.env, None).unwrap();
    assert!(home.path("shop/.claude/skills/mine/SKILL.md").exists());
    assert!(home.verdicts("gemini").starts_with("disabled  .agents/skills/a"));
}

#[test]
fn a_switch_respells_no_number() {
    let numbers =
        r#""a": 91.79999999999999, "b": 123456789012345678901, "c": [1.50, 1e3, -0.0, 0.1000000000000000055]"#;
    for (id, file) in [
        ("qwen", ".qwen/settings.json"),
        ("gemini", ".gemini/settings.json"),
        ("claude", ".claude/settings.json"),
    ] {
        let home = tree(&format!(
            "//- .agents/skills/a = a\n//- .claude/skills/a = a\n//- {file}\n{{{numbers}}}"
        ));
        let off = Intent::Switch {
            skills: vec![home.skill(".agents/skills/a")],
            copies: Copies::EveryOneOfItsName,
            agents: vec![agent(id)],
            on: false,
            scope: None,
        };
        home.perform(off).unwrap();
        assert!(
            home.read(file).contains(numbers) && home.read(file).contains("skill"),
            "{}",
            home.read(file)
        );
    }
}

#[test]
fn the_trash_spares_packages_and_plugins_that_no_agent_loads_as_such() {
    let paths = [
        "blog/node_modules/@acme/kit/skills/a",
        ".claude/plugins/cache/market/kit/1/skills/b",
    ];
    let home = tree(&format!("//- {} = a\n//- {} = b", paths[0], paths[1]));
    assert_snapshot!(told(&apply(&home, &trash(&home, &paths), true)).lines().skip(2).collect::<Vec<_>>().join("\n"), @r"
    a: It belongs to something else (Package @acme/kit). It stays as it is. []
    b: It belongs to something else (Plugin kit). It stays as it is. []
    ");
    assert!(paths.iter().all(|path| home.path(path).exists()));
}

#[test]
fn the_trash_warns_of_a_committed_link_that_goes_along() {
    need!(SymbolicLinks);
    need!(Git);
    let mut home = tree("//- .agents/skills/a = a\n//- shop/.claude/skills/a -> ../../../.agents/skills/a");
    commit_all(&mut home, "shop");
    let preview = apply(&home, &trash(&home, &[".agents/skills/a"]), false);
    assert_snapshot!(preview.notes[0].message, @"Git in ~/shop tracks these, and will show them as deleted: .claude/skills/a.");
}

#[test]
fn the_trash_names_the_skills_inside_what_goes() {
    let home = tree("//- .agents/skills/a = a\n//- .agents/skills/a/b = b\n//- .codex/config.toml");
    let preview = apply(&home, &trash(&home, &[".agents/skills/a"]), false);
    assert_snapshot!(preview.notes[0].message, @"The folder of a holds other skills, which go with it: b.");
}

#[test]
fn a_share_takes_the_place_of_another_projects_skill_only_if_that_is_ticked() {
    let home = tree(
        r#"
        //- .agents/skills/deploy = deploy
        //- blog/.claude/skills/deploy = deploy
        //- .claude.json
        { "projects": { "$HOME/blog": {} } }
        //- .claude/settings.json
        "#,
    );
    let share = Intent::Share {
        skills: vec![home.skill(".agents/skills/deploy")],
        agents: vec![agent("claude")],
        scope: None,
        copy: true,
    };
    assert_snapshot!(apply(&home, &share, false).left_out[0].reason, @"In ~/blog, Claude Code could use it in place of that project's own deploy.");
    assert!(!home.path(".claude/skills").exists());
    assert_snapshot!(apply(&home, &share, true).headline, @"Claude Code gets deploy; Claude Code uses another copy of deploy in ~/blog.");
}

#[test]
fn the_trash_takes_a_folder_that_holds_a_linked_skill_only_if_that_is_ticked() {
    need!(SymbolicLinks);
    let home =
        tree("//- .agents/skills/a = a\n//- .agents/skills/a/b = b\n//- .claude/skills/b -> ../../.agents/skills/a/b");
    let intent = trash(&home, &[".agents/skills/a"]);
    assert_snapshot!(apply(&home, &intent, false).left_out[0].reason, @"a holds b, which agents reach by a link of its own.");
    assert!(home.path(".claude/skills/b/SKILL.md").exists());
    apply(&home, &intent, true);
    assert!(!home.path(".agents/skills/a").exists() && !home.path(".claude/skills/b").is_symlink());
}
