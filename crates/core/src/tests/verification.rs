//! A plan does what was meant: no agent loses or gains a name unasked, and a skill that does not fit stops only itself.

use super::{Home, agent, need, tree};
use crate::changes::{Copies, Intent};
use crate::model::Scope;
use crate::survey::Survey;
use insta::assert_snapshot;
use std::fs;

fn dedupe() -> Intent {
    Intent::Dedupe { names: Vec::new() }
}

fn switch_off(home: &Home, id: &str, path: &str, scope: Option<Scope>) {
    home.perform(Intent::Switch {
        copies: Copies::TheOneGiven,
        skills: vec![home.skill(path)],
        agents: vec![agent(id)],
        on: false,
        scope,
    })
    .unwrap();
}

/// Plans as the window does, and applies. Returns the headline and what was left out.
fn do_what_fits(home: &Home, intent: Intent) -> String {
    let survey = home.survey();
    let plan = survey.plan_what_fits(&intent).unwrap();
    let preview = plan.preview(&survey);
    plan.apply(&home.env).unwrap();
    let left_out = preview
        .left_out
        .iter()
        .map(|skill| format!("\n{}: {}", skill.path, skill.reason));
    home.unhomed(&(preview.headline + &left_out.collect::<String>()))
}

fn open_project(home: &mut Home, name: &str) {
    home.write(&format!("{name}/.git/HEAD"), "");
    home.env.project = home.path(name);
}

#[test]
fn merging_copies_takes_back_the_switch_that_chose_between_them() {
    need!(SymbolicLinks);
    for (id, own) in [("codex", ".codex/skills/a"), ("pi", ".pi/agent/skills/a")] {
        for chosen in [own, ".agents/skills/a"] {
            let home = tree(&format!(
                "//- {own} = a\n//- .agents/skills/a = a\n//- .copilot/skills/a = a"
            ));
            home.perform(Intent::Prefer {
                skill: home.skill(chosen),
                agent: agent(id),
                scope: None,
            })
            .unwrap();
            home.perform(Intent::Dedupe { names: Vec::new() }).unwrap();
            assert!(home.path(own).is_symlink() && !home.path(".agents/skills/a").is_symlink());
            assert!(
                home.verdicts(id).starts_with("listed"),
                "{id} {chosen}: {}",
                home.verdicts(id)
            );
        }
    }
}

#[test]
fn dedupe_merges_copies_that_never_collide_and_gives_one_outcome_for_each_name_and_agent() {
    need!(SymbolicLinks);
    let home = tree(
        "
        //- .claude/skills/a = a
        //- .codex/skills/a = a
        //- .codex/skills/a/.DS_Store
        //- .gemini/skills/a = a
    ",
    );
    let survey = home.survey();
    let effects = survey.plan(&dedupe()).unwrap().preview(&survey).effects;
    let outcomes = effects
        .iter()
        .map(|effect| format!("{:?} {:?}\n", effect.agent, effect.after.as_ref().unwrap().status));
    assert_eq!(
        outcomes.collect::<String>(),
        "claude Listed\ncodex Listed\ngemini Listed\n"
    );
    assert_snapshot!(do_what_fits(&home, dedupe()), @"Every agent keeps the same skills, in every project.");
    assert!(home.survey().plan(&dedupe()).unwrap().is_empty());
}

#[test]
fn copies_are_identical_only_if_either_can_stand_in_for_the_other() {
    need!(SymbolicLinks);
    let differences = [
        "//- .agents/skills/a/run.sh\nx\n//- .claude/skills/a/run.sh\nx\r\r",
        "//- .claude/skills/a/.git/HEAD",
        "//- .agents/skills/a/x -> ../x\n//- .claude/skills/a/x -> ../x\n//- .agents/skills/x\n//- .claude/skills/x",
        "//- .agents/skills/a/x.md\n../x.txt\n//- .claude/skills/a/x.md\n../x.txt\n//- .claude/skills/x.txt",
    ];
    for difference in differences {
        let home = tree(&format!(
            "//- .agents/skills/a = a\n//- .claude/skills/a = a\n{difference}"
        ));
        let survey = home.survey();
        assert!(survey.plan(&dedupe()).unwrap().is_empty(), "{difference}");
        let shown = survey
            .compare(&home.skill(".agents/skills/a"), &home.skill(".claude/skills/a"))
            .unwrap();
        assert!(
            shown
                .iter()
                .any(|file| file.note.is_some() || file.rows.as_ref().is_some_and(|rows| !rows.is_empty())),
            "{difference}"
        );
    }
}

#[cfg(unix)]
#[test]
fn a_run_bit_makes_copies_differ() {
    let home = tree(
        "//- .agents/skills/a = a\n//- .agents/skills/a/x.sh\n//- .claude/skills/a = a\n//- .claude/skills/a/x.sh",
    );
    fs::set_permissions(
        home.path(".claude/skills/a/x.sh"),
        std::os::unix::fs::PermissionsExt::from_mode(0o755),
    )
    .unwrap();
    assert!(home.survey().plan(&dedupe()).unwrap().is_empty());
}

#[test]
fn a_folder_in_a_repository_is_never_trashed_for_a_link() {
    need!(SymbolicLinks);
    let home = tree(
        "
        //- shop/.claude/skills/a = a
        //- .agents/skills/a = a
        //- one/.git/HEAD
        //- one/b = b
        //- two/.git/HEAD
        //- two/b = b
        //- .claude/skills/b -> ../../one/b
        //- .codex/skills/b -> ../../two/b
        //- .agents/skills/b = b
    ",
    );
    assert_snapshot!(do_what_fits(&home, dedupe()), @"
    Every agent keeps the same skills, in every project.
    .claude/skills/a: .claude/skills/a is in a git repository, and stays as it is.
    ");
    assert!(
        ["shop/.claude/skills/a", "one/b", "two/b"].iter().all(|path| home
            .path(path)
            .symlink_metadata()
            .unwrap()
            .is_dir())
    );
    assert_eq!(
        crate::os::files::canonical(&home.path(".codex/skills/b")),
        home.path("one/b")
    );
}

#[test]
fn trashing_a_link_leaves_the_skill_switched_off() {
    need!(SymbolicLinks);
    let home = tree(
        "
        //- .agents/skills/a = a
        //- .pi/agent/skills/a -> ../../../.agents/skills/a
        //- .codex/skills/a -> ../../.agents/skills/a
    ",
    );
    for (id, link) in [("pi", ".pi/agent/skills/a"), ("codex", ".codex/skills/a")] {
        switch_off(&home, id, link, None);
        home.perform(Intent::Trash {
            skills: vec![home.skill(link)],
        })
        .unwrap();
        assert!(home.verdicts(id).starts_with("disabled"), "{id}");
    }
}

#[test]
fn renames_and_moves_follow_into_every_project_that_we_know_of() {
    need!(SymbolicLinks);
    let mut home = tree(
        "//- .agents/skills/a = a\n//- .claude/settings.json\n//- .pi/agent/settings.json\n//- .gemini/settings.json",
    );
    for id in ["pi", "gemini"] {
        switch_off(&home, id, ".agents/skills/a", Some(Scope::Project));
    }
    let share = Intent::Share {
        skills: vec![home.skill(".agents/skills/a")],
        agents: vec![agent("claude")],
        scope: Some(Scope::Project),
        copy: false,
    };
    home.perform(share).unwrap();
    open_project(&mut home, "blog");
    home.perform(Intent::Rename {
        skill: home.skill(".agents/skills/a"),
        name: "b".into(),
    })
    .unwrap();
    open_project(&mut home, "shop");
    assert!(home.verdicts("gemini").starts_with("disabled"));
    open_project(&mut home, "blog");
    home.perform(Intent::Move {
        skill: home.skill(".agents/skills/b"),
        root: home.root(".pi/agent/skills"),
    })
    .unwrap();
    assert_eq!(home.verdicts("pi"), "listed    .pi/agent/skills/b\n");
    open_project(&mut home, "shop");
    assert_eq!(home.verdicts("claude"), "listed    shop/.claude/skills/b\n");
    assert!(home.verdicts("pi").starts_with("disabled"));
}

#[test]
fn a_rename_follows_permission_rules_and_lists_what_it_cannot_follow() {
    let home = tree(
        r#"
        //- .claude/skills/old = old
        //- .claude/skills/old/notes.md
        Not this: bold/x, or old news.
        Run ~/.claude/skills/old/run.sh
        //- .claude/settings.json
        {"permissions":{"allow":["Skill(older)","Skill(old *)"],"deny":["Skill(old)"]}}
        //- .config/opencode/opencode.json
        {"agent":{"plan":{"permission":{"skill":{"old":"deny","*":"allow"}}}}}
        //- .config/opencode/agents/review.md
        ---
        permission: { skill: { old: deny } }
        ---
    "#,
    );
    let notes = home
        .perform(Intent::Rename {
            skill: home.skill(".claude/skills/old"),
            name: "simplify".into(),
        })
        .unwrap();
    assert_snapshot!(home.read(".claude/settings.json") + &home.read(".config/opencode/opencode.json") + &notes, @r#"
    {"permissions":{"allow":["Skill(older)","Skill(simplify *)"],"deny":["Skill(simplify)"]}}
    {"agent":{"plan":{"permission":{"skill":{"simplify":"deny","*":"allow"}}}}}
    It replaces Claude Code's own simplify.
    notes.md, line 2, names the folder old. Change it there by hand.
    ~/.config/opencode/agents/review.md has a permission for old. Change it there by hand.
    "#);
}

#[test]
fn a_rename_is_not_lost_to_a_stale_switch_or_a_reserved_name() {
    let home = tree("//- .claude/skills/a = a\n//- .claude/settings.json\n{\"skillOverrides\":{\"b\":\"off\"}}");
    let rename = |name: &str| Intent::Rename {
        skill: home.skill(".claude/skills/a"),
        name: name.into(),
    };
    assert_snapshot!(home.refusal(rename("synced")), @"That would not work. Claude Code would lose a in ~/shop.");
    home.perform(rename("b")).unwrap();
    assert_eq!(home.verdicts("claude"), "listed    .claude/skills/b\n");
}

#[test]
fn a_skill_that_is_linked_file_by_file_is_renamed_and_exported_whole() {
    need!(SymbolicLinks);
    let home = tree(
        "
        //- dotfiles/a = a
        //- dotfiles/common.md
        Regards.
        //- dotfiles/a/end.md -> ../common.md
        //- .claude/skills/a/SKILL.md -> ../../../dotfiles/a/SKILL.md
        //- .claude/skills/a/end.md -> ../../../dotfiles/a/end.md
    ",
    );
    home.perform(Intent::Rename {
        skill: home.skill(".claude/skills/a"),
        name: "b".into(),
    })
    .unwrap();
    assert_eq!(home.read(".claude/skills/b/end.md"), "Regards.\n");
    let export = Intent::Export {
        skills: vec![home.skill(".claude/skills/b")],
        to: "b.zip".into(),
    };
    let with_links = crate::changes::Options {
        include_all: true,
        ..Default::default()
    };
    let proposal = crate::changes::plan(&home.survey(), &export, &with_links).unwrap();
    proposal.apply(&home.env).unwrap();
    let mut zip = zip::ZipArchive::new(fs::File::open(home.path("b.zip")).unwrap()).unwrap();
    assert_eq!(
        std::io::read_to_string(zip.by_name("b/end.md").unwrap()).unwrap(),
        "Regards.\n"
    );
}

#[test]
fn a_bulk_change_does_what_it_can_as_one_change() {
    need!(SymbolicLinks);
    let skills: String = (0..20)
        .map(|number| format!("//- .pi/agent/skills/s{number} = s{number}\n"))
        .collect();
    let home = tree(&format!(
        "{skills}//- .pi/agent/skills/dead -> nowhere\n//- .gemini/skills/s3/x.txt\n//- .gemini/skills/other = s4\n//- .gemini/skills/other/x.txt"
    ));
    let all = || {
        Survey::new(home.env.clone(), &[agent("pi")])
            .all_skills()
            .map(|(_, skill)| crate::survey::Handle::of(&skill.path))
            .collect::<Vec<_>>()
    };
    let share = Intent::Share {
        skills: all(),
        agents: vec![agent("gemini")],
        scope: None,
        copy: false,
    };
    home.refusal(share.clone());
    assert_snapshot!(do_what_fits(&home, share), @"
    Gemini CLI gets 18 skills.
    ~/.pi/agent/skills/s4: Gemini CLI has a different skill with this name, at ~/.gemini/skills/other.
    ~/.pi/agent/skills/dead: No skill matches ~/.pi/agent/skills/dead.
    ~/.pi/agent/skills/s3: ~/.gemini/skills/s3 already exists, and is left alone.
    ");
    assert!(!home.path(".gemini/skills/s4").exists());

    let hide = Intent::Hide {
        skills: all(),
        hidden: true,
    };
    assert_snapshot!(home.survey().plan_what_fits(&hide).unwrap().notes().concat(), @"This has no effect in Gemini CLI, which will still list 18 skills. Only switching off works there.");
    assert_eq!(do_what_fits(&home, hide).lines().count(), 2);
    assert_eq!(home.verdicts("pi").matches("hidden").count(), 20);

    let off = Intent::Switch {
        copies: Copies::TheOneGiven,
        skills: all(),
        agents: vec![agent("gemini")],
        on: false,
        scope: None,
    };
    assert!(do_what_fits(&home, off).starts_with("Gemini CLI loses 18 skills."));
    assert_eq!(crate::edit::history(&home.env, 9).unwrap().len(), 3);
}

#[test]
fn a_name_that_opencode_would_read_as_a_pattern_is_left_out() {
    let home = tree(
        "//- .agents/skills/a = deploy*\n//- .agents/skills/b = deploy-prod\n//- .agents/skills/c = c\n//- .config/opencode/opencode.json",
    );
    let skills = vec![home.skill(".agents/skills/a"), home.skill(".agents/skills/c")];
    assert!(
        do_what_fits(
            &home,
            Intent::Switch {
                copies: Copies::TheOneGiven,
                skills,
                agents: vec![agent("opencode")],
                on: false,
                scope: None
            }
        )
        .contains("reads as a pattern")
    );
    assert_eq!(home.verdicts("opencode").matches("listed").count(), 2);
}

#[test]
fn one_folder_by_two_spellings_or_two_ways_has_one_identity() {
    need!(SymbolicLinks);
    let home = tree("//- code/a = a\n//- way -> code\n//- code/b = a");
    let disk = crate::disk::Disk::default();
    let identity = |path| disk.identity(&home.path(path));
    assert_eq!(identity("way/a/SKILL.md"), identity("code/a/SKILL.md"));
    assert_ne!(identity("code/a/SKILL.md"), identity("code/b/SKILL.md"));
    // Only a disk that ignores letter case finds the other spelling.
    let ignores_case = home.path("CODE").exists();
    assert_eq!(disk.real(&home.path("CODE/A")) == home.path("code/a"), ignores_case);
    assert_eq!(disk.is_within(&home.path("CODE/A"), &home.path("way")), ignores_case);
}
