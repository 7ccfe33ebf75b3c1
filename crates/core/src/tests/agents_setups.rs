//! What real homes have beside plain folders: accounts, administrators, installers' leavings and installed programs.

use super::{Home, agent, need, tree};
use crate::changes::{Copies, Intent};
use crate::library::Library;
use crate::model::AgentId;
use insta::assert_snapshot;

fn set(home: &mut Home, variable: &str, value: impl AsRef<std::ffi::OsStr>) {
    let value = value.as_ref().to_str().unwrap().to_owned();
    home.env.variables.insert(variable.into(), value);
}

#[test]
fn a_shared_skill_that_no_agent_reads_is_shown_until_it_is_shared() {
    let home = tree(
        "
        //- .claude/settings.json
        //- .agents/skills/minutes = minutes
        //- shop/.agents/skills/deploy = deploy
    ",
    );
    assert_snapshot!(home.verdicts("claude"), @"
    skipped   .agents/skills/minutes  NobodyReads .agents/skills
    skipped   shop/.agents/skills/deploy  NobodyReads shop/.agents/skills
    ");
    let share = Intent::Share {
        skills: vec![home.survey().find("minutes", &home.env.home, None).unwrap()],
        agents: vec![agent("claude")],
        scope: None,
        copy: false,
    };
    home.perform(share).unwrap();
    assert!(
        home.verdicts("claude")
            .starts_with("listed    .claude/skills/minutes\n")
    );
    home.write(".codex/config.toml", "");
    assert_snapshot!(home.verdicts("claude"), @"listed    .claude/skills/minutes");
}

#[test]
fn a_link_that_git_wrote_as_text_is_a_row() {
    let home = tree("//- store/deploy = deploy\n//- .claude/skills/notes.txt\n./nothing");
    home.write(".claude/skills/deploy", "../../store/deploy");
    assert_snapshot!(home.verdicts("claude"), @"skipped   .claude/skills/deploy  LinkAsText");
}

#[test]
fn synced_skills_count_for_the_account_that_is_signed_in() {
    let mut home = tree(
        r#"
        //- .claude.json
        { "oauthAccount": { "accountUuid": "mine" } }
        //- .claude/skills/synced/team_mine/pdf = pdf
        //- .claude/skills/synced/team_other/pdf = pdf
    "#,
    );
    assert_snapshot!(home.verdicts("claude"), @"
    listed    .claude/skills/synced/team_mine/pdf  NotVerified
    skipped   .claude/skills/synced/team_other/pdf  OtherAccount
    ");
    assert_eq!(
        home.survey().listing(agent("claude")),
        "- anthropic-skills:pdf: Does pdf."
    );
    set(&mut home, "ANTHROPIC_API_KEY", "placeholder");
    assert_eq!(home.survey().listing(agent("claude")), "");
}

#[test]
fn what_an_administrator_or_a_variable_switched_off_stays_off() {
    let mut home = tree("//- .claude/skills/a = a\n//- .config/opencode/opencode.json");
    let system = home.path("system");
    set(&mut home, "SKILLSCOPE_SYSTEM_ROOT", system);
    set(&mut home, "OPENCODE_PERMISSION", r#"{ "skill": { "a": "deny" } }"#);
    let managed = agent("claude").rules().admin_folder(&home.env).unwrap();
    let off = br#"{ "skillOverrides": { "a": "off" } }"#;
    crate::os::write::save(&managed.join("managed-settings.json"), off).unwrap();
    for id in ["claude", "opencode"] {
        let refusal = home.refusal(Intent::Switch {
            copies: Copies::TheOneGiven,
            skills: vec![home.skill(".claude/skills/a")],
            agents: vec![agent(id)],
            on: true,
            scope: None,
        });
        assert!(refusal.contains("an administrator or a variable"), "{refusal}");
    }
}

#[test]
fn an_installed_version_is_read_only_from_the_agents_own_files() {
    need!(SymbolicLinks);
    let mut home = tree(
        r#"
        //- node/22.1.0/lib/codex/package.json
        { "name": "@openai/codex", "version": "0.9.1" }
        //- node/22.1.0/lib/codex/bin/codex.js
        //- bin/codex -> ../node/22.1.0/lib/codex/bin/codex.js
        //- .local/share/claude/versions/2.0.7
        //- .local/bin/claude -> ../share/claude/versions/2.0.7
        //- bin/gemini.cmd
        //- bin/node_modules/@google/gemini-cli/package.json
        { "name": "@google/gemini-cli", "version": "0.5.0" }
        //- Cellar/mise/2026.1.1/bin/mise
        //- bin/pi -> ../Cellar/mise/2026.1.1/bin/mise
    "#,
    );
    let bin = home.path("bin");
    set(&mut home, "PATH", bin);
    let versions = ["codex", "claude", "gemini", "pi"].map(|id| agent(id).installed_version(&home.env));
    assert_eq!(
        versions.each_ref().map(Option::as_deref),
        [Some("0.9.1"), Some("2.0.7"), Some("0.5.0"), None]
    );
}

#[test]
fn a_library_too_long_for_claude_code_still_tells_it_every_name() {
    let home = tree("//- .claude/settings.json");
    let names: Vec<_> = (10..70).map(|number| format!("skill-{number}")).collect();
    for name in &names {
        let text = format!("---\nname: {name}\ndescription: {}\n---\n", "word ".repeat(40));
        home.write(&format!("shop/.agents/skills/{name}/SKILL.md"), text);
    }
    let instructions = Library::open(&home.env).unwrap().instructions();
    let taken = &instructions[..4_096];
    assert!(taken.contains("list_skills") && names.iter().all(|name| taken.contains(name)));
    let whole = home.verdicts(AgentId::LIBRARY.id());
    let whole = whole.lines().filter(|line| !line.contains("CutInstructions"));
    assert_eq!(whole.count(), taken.matches("</skill>\n").count());
    assert!(instructions.contains("<name>skill-69</name>"));
}

#[test]
fn a_switch_in_json5_leaves_the_rest_as_it_was_written() {
    let home = tree(
        "
        //- .openclaw/skills/a = a
        //- .openclaw/openclaw.json
        {
          // Mine.
          skills: { entries: { b: { apiKey: 'x' } } },
        }
    ",
    );
    let before = home.read(".openclaw/openclaw.json");
    let switch = |on| Intent::Switch {
        copies: Copies::TheOneGiven,
        skills: vec![home.skill(".openclaw/skills/a")],
        agents: vec![agent("openclaw")],
        on,
        scope: None,
    };
    home.perform(switch(false)).unwrap();
    assert!(home.verdicts("openclaw").starts_with("disabled"));
    home.perform(switch(true)).unwrap();
    assert_eq!(home.read(".openclaw/openclaw.json"), before);
}

#[test]
fn a_switch_in_yaml_keeps_every_comment_and_the_form_of_the_list() {
    let block = "model: m # Mine.\nskills:\n  disabled:\n  # Slow.\n  - x # Too slow.\n  - 'y'\n";
    for before in [
        block.to_owned(),
        block.trim_end().to_owned(),
        format!("\u{feff}{}other: 中文\r\n", block.replace('\n', "\r\n")),
        "skills:\n  disabled: [x]\n".into(),
        "skills:\n  external_dirs: []\n".into(),
        "# Nothing yet.\nmodel: m\n".into(),
    ] {
        let home = tree("//- .hermes/skills/a = a");
        home.write(".hermes/config.yaml", &before);
        let switch = |on| Intent::Switch {
            copies: Copies::TheOneGiven,
            skills: vec![home.skill(".hermes/skills/a")],
            agents: vec![agent("hermes")],
            on,
            scope: None,
        };
        home.perform(switch(false)).unwrap();
        assert!(home.verdicts("hermes").starts_with("disabled"), "{before}");
        home.perform(switch(true)).unwrap();
        assert_eq!(home.read(".hermes/config.yaml"), before);
    }
}

#[test]
fn an_entry_that_leaves_a_yaml_list_leaves_its_comment_behind() {
    let home = tree("//- .hermes/skills/a = a");
    home.write(
        ".hermes/config.yaml",
        "skills:\n  disabled:\n    - a # Slow.\n    - x\n",
    );
    let switch = Intent::Switch {
        copies: Copies::TheOneGiven,
        skills: vec![home.skill(".hermes/skills/a")],
        agents: vec![agent("hermes")],
        on: true,
        scope: None,
    };
    home.perform(switch).unwrap();
    assert_eq!(
        home.read(".hermes/config.yaml"),
        "skills:\n  disabled:\n    # Slow.\n    - x\n"
    );
}
