use super::{Home, agent, need, tree};
use crate::changes::{Copies, Intent};
use crate::model::Scope;
use insta::assert_snapshot;

fn switch(home: &Home, id: &str, path: &str, on: bool, scope: Option<Scope>) -> Intent {
    Intent::Switch {
        copies: Copies::TheOneGiven,
        skills: vec![home.skill(path)],
        agents: vec![agent(id)],
        on,
        scope,
    }
}

#[test]
fn each_agent_is_switched_in_its_own_terms_and_back_to_the_same_bytes() {
    need!(SymbolicLinks);
    let mut written = String::new();
    for (id, file, text) in [
        (
            "pi",
            ".pi/agent/settings.json",
            "\u{feff}{\r\n\t\"theme\": \"深色\"\r\n}",
        ),
        ("claude", ".claude/settings.json", "{\n    \"model\": \"x\"\n}\n"),
        (
            "codex",
            ".codex/config.toml",
            "\u{feff}# Mine\r\nmodel   = 'x' # why\r\n",
        ),
        (
            "gemini",
            ".gemini/settings.json",
            "{\n  // Mine\n  \"skills\": {\n    \"disabled\": [\"z\"]\n  }\n}\n",
        ),
        (
            "opencode",
            ".config/opencode/opencode.jsonc",
            "{\n  \"permission\": {\n    \"bash\": \"ask\", // Mine\n  },\n}\n",
        ),
        ("copilot", ".copilot/settings.json", "{\n  \"theme\": \"dark\"\n}\n"),
    ] {
        let home = tree(
            "
            //- .agents/skills/a = a
            //- .claude/skills/a -> ../../.agents/skills/a
        ",
        );
        home.write(file, text);
        home.perform(switch(&home, id, ".agents/skills/a", false, None))
            .unwrap();
        let off = home.read(file);
        assert_eq!(
            (off.starts_with('\u{feff}'), off.contains('\r')),
            (text.starts_with('\u{feff}'), text.contains('\r'))
        );
        assert!(!text.contains('\r') || off.matches('\n').count() == off.matches("\r\n").count());
        written += &format!(
            "{}{}\n",
            home.verdicts(id),
            off.replace(['\r', '\u{feff}'], "").replace('\t', "→").trim_end()
        );
        home.perform(switch(&home, id, ".agents/skills/a", true, None)).unwrap();
        assert_eq!(home.read(file), text);
    }
    assert_snapshot!(written, @r#"
    disabled  .agents/skills/a  SwitchedOff .pi/agent/settings.json:3
    {
    →"theme": "深色",
    →"skills": ["-$HOME/.agents/skills/a/SKILL.md"]
    }
    disabled  .claude/skills/a  SwitchedOff .claude/settings.json:4
    {
        "model": "x",
        "skillOverrides": {
            "a": "off"
        }
    }
    disabled  .agents/skills/a  SwitchedOff .codex/config.toml:4
    # Mine
    model   = 'x' # why

    [[skills.config]]
    path = "$HOME/.agents/skills/a/SKILL.md"
    enabled = false
    disabled  .agents/skills/a  SwitchedOff .gemini/settings.json:4
    {
      // Mine
      "skills": {
        "disabled": ["z", "a"]
      }
    }
    hidden    .agents/skills/a  Denied .config/opencode/opencode.jsonc:5
    {
      "permission": {
        "bash": "ask", // Mine
        "skill": {
          "a": "deny"
        },
      },
    }
    disabled  .agents/skills/a  SwitchedOff .copilot/settings.json:3
    {
      "theme": "dark",
      "disabledSkills": ["a"]
    }
    "#);
}

#[test]
fn a_settings_file_that_does_not_parse_is_never_written() {
    for (id, file) in [
        ("pi", ".pi/agent/settings.json"),
        ("gemini", ".gemini/settings.json"),
        ("copilot", ".copilot/settings.json"),
        ("opencode", ".config/opencode/opencode.json"),
    ] {
        let home = tree("//- .agents/skills/a = a");
        home.write(file, "{\n  \"a\": \n");
        assert!(
            home.refusal(switch(&home, id, ".agents/skills/a", false, None))
                .contains("cannot be used")
        );
    }
}

#[test]
fn pi_switches_a_users_skill_off_for_one_project_and_says_that_it_needs_trust() {
    let mut home = tree("//- .pi/agent/skills/a = a");
    home.env.trusted = None;
    assert_snapshot!(home.perform(switch(&home, "pi", ".pi/agent/skills/a", false, Some(Scope::Project))).unwrap(), @"After this, Pi asks you to trust ~/shop, and ignores its skills and settings until you do.");
    home.perform(Intent::Trust {
        agent: agent("pi"),
        project: None,
    })
    .unwrap();
    assert_snapshot!(home.verdicts("pi") + &home.read("shop/.pi/settings.json") + &home.read(".pi/agent/trust.json"), @r#"
    disabled  .pi/agent/skills/a  SwitchedOff shop/.pi/settings.json:2
    {
      "skills": ["~/.pi/agent/skills/a/SKILL.md", "-~/.pi/agent/skills/a/SKILL.md"]
    }
    {
      "$HOME/shop": true
    }
    "#);
    home.perform(switch(&home, "pi", ".pi/agent/skills/a", true, None))
        .unwrap();
    assert_eq!(home.verdicts("pi"), "listed    .pi/agent/skills/a\n");
}

#[test]
fn pi_switches_one_skill_of_a_package() {
    let home = tree(
        r#"
        //- .pi/agent/settings.json
        { "packages": ["./kit"] }
        //- .pi/agent/kit/skills/a = a
        //- .pi/agent/kit/skills/b = b
    "#,
    );
    for scope in [None, Some(Scope::Project)] {
        home.perform(switch(&home, "pi", ".pi/agent/kit/skills/a", false, scope))
            .unwrap();
        let verdicts = home.verdicts("pi");
        assert!(
            verdicts.contains("disabled  .pi/agent/kit/skills/a")
                && verdicts.contains("listed    .pi/agent/kit/skills/b"),
            "{verdicts}"
        );
        home.perform(switch(&home, "pi", ".pi/agent/kit/skills/a", true, scope))
            .unwrap();
        assert_eq!(home.verdicts("pi").matches("listed").count(), 2);
    }
    assert_eq!(home.read(".pi/agent/settings.json"), "{ \"packages\": [\"./kit\"] }\n");
}

#[test]
fn switching_one_skill_on_wakes_no_other() {
    let home = tree(
        r#"
        //- .pi/agent/settings.json
        { "skills": ["-skills/a/SKILL.md", "!*"] }
        //- .pi/agent/skills/a = a
        //- .agents/skills/a = twin
        //- .agents/skills/b = b
    "#,
    );
    home.perform(switch(&home, "pi", ".agents/skills/a", true, None))
        .unwrap();
    assert_snapshot!(home.verdicts("pi"), @"
    disabled  .pi/agent/skills/a  SwitchedOff .pi/agent/settings.json:1
    listed    .agents/skills/a
    disabled  .agents/skills/b  SwitchedOff .pi/agent/settings.json:1
    ");
}

#[test]
fn preferring_a_copy_switches_off_the_stronger_ones_and_shows_that_first() {
    let home = tree(
        "
        //- shop/.pi/skills/a = a
        //- .pi/agent/skills/a = a
        //- .agents/skills/a = a
    ",
    );
    let survey = home.survey();
    let before = home.snapshot();
    let plan = survey
        .plan(&Intent::Prefer {
            skill: home.skill(".agents/skills/a"),
            agent: agent("pi"),
            scope: None,
        })
        .unwrap();
    let preview = plan.preview(&survey);
    assert_eq!(home.snapshot(), before);
    let effects = preview
        .effects
        .iter()
        .map(|effect| format!("{:?} {}\n", effect.after.as_ref().unwrap().status, effect.path));
    assert_snapshot!(effects.collect::<String>() + &preview.notes[0].message, @"
    Listed ~/.agents/skills/a/SKILL.md
    This reaches beyond this project: ~/.pi/agent/skills/a/SKILL.md is switched off wherever you use Pi.
    ");
    plan.apply(&home.env).unwrap();
    assert_snapshot!(home.verdicts("pi"), @"
    disabled  shop/.pi/skills/a  SwitchedOff shop/.pi/settings.json:2
    disabled  .pi/agent/skills/a  SwitchedOff .pi/agent/settings.json:2
    listed    .agents/skills/a
    ");
}

#[test]
fn preferring_is_refused_where_a_switch_hits_every_copy() {
    let home = tree(
        "
        //- .claude/skills/a = a
        //- shop/.claude/skills/a = a
    ",
    );
    assert_snapshot!(home.refusal(Intent::Prefer { skill: home.skill("shop/.claude/skills/a"), agent: agent("claude"), scope: None }), @"Claude Code has no way to switch off one copy of a name without the others; rename a copy or move it to the trash.");
}

#[test]
fn the_projects_settings_are_used_where_only_they_can_take_effect() {
    let home = tree(
        r#"
        //- .claude/skills/a = a
        //- shop/.claude/settings.json
        { "skillOverrides": { "a": "on" } }
    "#,
    );
    assert!(
        home.refusal(switch(&home, "claude", ".claude/skills/a", false, Some(Scope::User)))
            .starts_with("That would not work.")
    );
    home.perform(switch(&home, "claude", ".claude/skills/a", false, None))
        .unwrap();
    assert_eq!(
        home.verdicts("claude"),
        "disabled  .claude/skills/a  SwitchedOff shop/.claude/settings.local.json:3\n"
    );
    assert!(!home.path(".claude/settings.json").exists());
}

#[test]
fn a_write_waits_for_pis_lock_and_gives_up_without_a_trace() {
    let home = tree(
        "
        //- .pi/agent/settings.json
        {}
        //- .pi/agent/skills/a = a
    ",
    );
    let plan = home
        .survey()
        .plan(&switch(&home, "pi", ".pi/agent/skills/a", false, None))
        .unwrap();
    let lock = home.path(".pi/agent/settings.json.lock");
    std::fs::create_dir(&lock).unwrap();
    let before = home.snapshot();
    assert!(matches!(
        plan.apply(&home.env),
        Err(crate::base::error::Error::Locked(_))
    ));
    assert_eq!(home.snapshot(), before);
    // Pi would now ignore the user's settings, which must not send the switch to the project's.
    let meanwhile = home
        .survey()
        .plan(&switch(&home, "pi", ".pi/agent/skills/a", false, None));
    assert!(matches!(meanwhile, Err(crate::base::error::Error::Locked(_))));
    let mut options = std::fs::File::options();
    // Windows opens a folder only with this flag, and sets its time only with this right.
    #[cfg(windows)]
    {
        use std::os::windows::fs::OpenOptionsExt;
        options.custom_flags(0x0200_0000).access_mode(0x100);
    }
    let long_ago = std::time::SystemTime::now() - std::time::Duration::from_secs(3600);
    options.read(true).open(&lock).unwrap().set_modified(long_ago).unwrap();
    plan.apply(&home.env).unwrap();
    assert!(!lock.exists() && home.verdicts("pi").starts_with("disabled"));
}

#[test]
fn switching_on_brings_back_the_rule_that_switching_off_replaced() {
    for (id, file, text) in [
        (
            "opencode",
            ".config/opencode/opencode.json",
            r#"{"permission":{"skill":{"*":"allow","a":"ask"}}}"#,
        ),
        (
            "claude",
            ".claude/settings.json",
            r#"{"skillOverrides":{"a":"name-only"}}"#,
        ),
    ] {
        let home = tree("//- .claude/skills/a = a");
        home.write(file, text);
        home.perform(switch(&home, id, ".claude/skills/a", false, None))
            .unwrap();
        home.write(file, home.read(file) + "\n");
        home.perform(switch(&home, id, ".claude/skills/a", true, None)).unwrap();
        assert_eq!(home.read(file), format!("{text}\n"));
    }
}

#[test]
fn a_switch_made_since_the_scan_is_not_taken_for_a_side_effect_and_reversed() {
    for (id, root) in [
        ("pi", ".pi/agent/skills"),
        ("claude", ".claude/skills"),
        ("codex", ".codex/skills"),
    ] {
        let home = tree(&format!("//- {root}/a = a\n//- {root}/b = b\n//- {root}/c = c"));
        let off = |name: &str| Intent::Switch {
            copies: Copies::TheOneGiven,
            skills: vec![home.skill(&format!("{root}/{name}"))],
            agents: vec![agent(id)],
            on: false,
            scope: None,
        };
        home.perform(off("a")).unwrap();
        let earlier = home.survey();
        home.perform(off("b")).unwrap();
        earlier.plan(&off("c")).unwrap().apply(&home.env).unwrap();
        let verdicts = home.verdicts(id);
        let disabled = verdicts.lines().filter(|line| line.starts_with("disabled"));
        assert_eq!(disabled.count(), 3, "{id}:\n{verdicts}");
    }
}
