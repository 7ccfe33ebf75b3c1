//! The agents that no recorded case speaks for, and which agents are found.

use super::{Home, agent, tree};
use crate::agents::shown;
use crate::changes::{Copies, Intent};
use crate::store::config::Config;

fn found(home: &Home) -> String {
    let mut env = home.env.clone();
    Config::load(&env).unwrap().apply(&mut env);
    let ids = shown(&Default::default(), &env).into_iter().map(|agent| agent.id());
    Vec::from_iter(ids.filter(|id| *id != "library")).join(" ")
}

fn configure(home: &Home, text: &str) {
    crate::os::write::save(&crate::store::config::file(&home.env), text.as_bytes()).unwrap();
}

#[test]
fn each_tool_that_is_found_is_an_agent_of_its_own() {
    let home = tree("//- .cursor/mcp.json\n//- .roo/x\n//- shop/.kiro/skills/a = a\n//- .gemini/antigravity/x");
    assert_eq!(found(&home), "cursor antigravity kiro roo");
    configure(&home, "[agents]\nroo = false\n[tools]\n\"My Tool\" = [\"~/mine\"]\n");
    assert_eq!(found(&home), "cursor antigravity kiro my-tool");
    configure(&home, "[agents]\nother = false\ncursor = true\n");
    assert_eq!(found(&home), "cursor");
}

#[test]
fn vs_codes_skills_do_not_make_copilot_cli_look_installed() {
    let home = tree("//- .copilot/skills/a = a");
    assert_eq!(found(&home), "copilot");
    std::fs::create_dir_all(agent("vscode").rules().folder(&home.env)).unwrap();
    assert_eq!(found(&home), "vscode");
    home.write(".copilot/config.json", "{}");
    assert_eq!(found(&home), "copilot vscode");
}

#[test]
fn opencode_is_shown_in_the_version_that_is_installed_or_ticked() {
    let mut home = tree("//- .config/opencode/opencode.json\n{}\n//- npm/opencode");
    assert_eq!(found(&home), "opencode");
    home.env
        .variables
        .insert("PATH".into(), home.path("npm").to_string_lossy().into());
    home.write(
        "npm/node_modules/@opencode/cli/package.json",
        r#"{"name":"@opencode/cli","version":"2.2.5"}"#,
    );
    assert_eq!(found(&home), "opencode2");
    configure(&home, "[agents]\nopencode = true\n");
    assert_eq!(found(&home), "opencode");
}

#[test]
fn cursor_reads_five_agents_folders_and_names_a_skill_by_its_folder() {
    let home = tree(
        "
        //- shop/.cursor/skills/team/deep = other-name
        //- .cursor/skills/a = a
        //- .claude/skills/a = a
        //- .codex/skills/imagegen = imagegen
        //- .agents/skills/bare/SKILL.md
        ---
        name: bare
        ---
        ",
    );
    let expected = "\
listed    shop/.cursor/skills/team/deep
listed    .cursor/skills/a
shadowed  .claude/skills/a  NameTaken .cursor/skills/a
skipped   .codex/skills/imagegen  FolderSkipped
rejected  .agents/skills/bare  NoDescription
";
    assert_eq!(home.verdicts("cursor"), expected);
    assert_eq!(home.survey().view(agent("cursor")).unwrap().skills[0].name, "deep");
}

#[test]
fn zed_wants_plain_names_one_level_deep_and_goose_takes_any() {
    let home = tree("//- .agents/skills/a = Upper\n//- .agents/skills/group/b = b\n//- .agents/skills/c = c");
    let expected = "rejected  .agents/skills/a  NameCharacters :2\nlisted    .agents/skills/c\nskipped   .agents/skills/group/b  TooDeep\n";
    assert_eq!(home.verdicts("zed"), expected);
    assert_eq!(home.verdicts("goose").matches("listed").count(), 3);
}

#[test]
fn a_verdict_that_turns_on_an_unknown_rule_is_unknown() {
    let home = tree(
        "
        //- .roo/skills/a = a
        //- .roo/skills/bad/SKILL.md
        No frontmatter.
        //- .roo/skills/group/deep = deep
        //- .roo/skills/twin = twin
        //- shop/.roo/skills/twin = twin
        ",
    );
    let expected = "\
contested shop/.roo/skills/twin  RuleUnknown
listed    .roo/skills/a
unknown   .roo/skills/bad  RuleUnknown
unknown   .roo/skills/group/deep  RuleUnknown
contested .roo/skills/twin  RuleUnknown
";
    assert_eq!(home.verdicts("roo"), expected);
}

#[test]
fn vs_code_names_the_line_after_which_it_reads_nothing() {
    let home = tree("//- .copilot/skills/a/SKILL.md\n---\nargument-hint: [a] [b]\ndescription: Does it.\n---");
    assert_eq!(
        home.verdicts("vscode"),
        "hidden    .copilot/skills/a  Undescribed  RestDiscarded :2\n"
    );
}

#[test]
fn openclaw_is_switched_by_a_skills_key_in_the_file_that_holds_the_entries() {
    let home = tree(
        r#"
        //- .openclaw/openclaw.json
        { skills: { $include: './skills.json5' } }
        //- .openclaw/skills.json5
        { entries: { other: { enabled: false } } }
        //- .openclaw/skills/a/SKILL.md
        ---
        name: a
        description: Does it.
        metadata: { "openclaw": { "skillKey": "its-key" } }
        ---
        Steps.
        "#,
    );
    let switch = |on| Intent::Switch {
        skills: vec![home.skill(".openclaw/skills/a")],
        copies: Copies::TheOneGiven,
        agents: vec![agent("openclaw")],
        on,
        scope: None,
    };
    home.perform(switch(false)).unwrap();
    assert!(home.read(".openclaw/skills.json5").contains("its-key"));
    assert!(home.verdicts("openclaw").starts_with("disabled"));
    home.perform(switch(true)).unwrap();
    assert!(home.verdicts("openclaw").starts_with("listed"));
}
