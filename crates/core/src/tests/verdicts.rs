//! The verdicts that agents do not report themselves, and so no recorded case can hold.

use super::{agent, need, tree};
use insta::assert_snapshot;

#[test]
fn a_hidden_winner_keeps_both_copies_out_of_the_prompt() {
    let home = tree(
        "
        //- shop/.pi/skills/deploy/SKILL.md
        ---
        description: Ships the shop.
        disable-model-invocation: true
        ---
        //- .agents/skills/deploy = deploy
    ",
    );
    assert_snapshot!(home.verdicts("pi"), @"
    hidden    shop/.pi/skills/deploy  HideFlag :3
    shadowed  .agents/skills/deploy  NameTaken shop/.pi/skills/deploy
    ");
    assert_eq!(home.survey().views[0].listing(), "");
}

#[test]
fn what_pi_passes_over_is_a_row_with_its_cause() {
    need!(SymbolicLinks);
    let home = tree(
        "
        //- .pi/agent/skills/.gitignore
        # experiments
        scratch-*
        //- .pi/agent/skills/scratch-sql = scratch-sql
        //- .pi/agent/skills/outer = outer
        //- .pi/agent/skills/outer/inner = inner
        //- .pi/agent/skills/outer/references/guide.md
        ---
        description: A reference, not a skill.
        ---
        //- .pi/agent/skills/outer/node_modules/dep = dep
        //- .pi/agent/skills/.archive/old = old
        //- .pi/agent/skills/lower/skill.md
        ---
        description: Lower case.
        ---
        //- .pi/agent/skills/gone -> nowhere
        //- .pi/agent/skills/README.md
        # My skills
        //- .agents/skills/loose.md
        ---
        description: At the top of the shared folder.
        ---
    ",
    );
    assert_snapshot!(home.verdicts("pi"), @"
    skipped   .pi/agent/skills/.archive/old  FolderSkipped
    skipped   .pi/agent/skills/gone  DeadLink
    skipped   .pi/agent/skills/lower/skill.md  WrongFileName
    listed    .pi/agent/skills/outer
    skipped   .pi/agent/skills/outer/inner  Nested .pi/agent/skills/outer
    skipped   .pi/agent/skills/scratch-sql  Ignored .pi/agent/skills/.gitignore:2
    skipped   .agents/skills/loose.md  LooseFile
    ");
}

#[test]
fn a_yaml_error_has_its_line_in_the_file() {
    let home = tree("");
    for (name, text) in [
        ("colon", "---\nname: colon\ndescription: Use for: reports\n---\n"),
        (
            "colon-crlf",
            "\u{feff}---\r\nname: a\r\n\r\ndescription: 用于: 报告\r\n---\r\n",
        ),
        (
            "margin",
            "---\nname: a\ndescription: one\ntwo three\nlicense: MIT\n---\n",
        ),
        ("repeated", "---\ndescription: a\nname: b\ndescription: c\n---\n"),
        ("tab", "---\ndescription: a\nm:\n\tk: 1\n---\n"),
        ("blank-first", "\n---\ndescription: a\n---\n"),
        ("unclosed", "---\ndescription: a\n"),
        ("undescribed", "---\nname: a\n---\n"),
        (
            "quoted-flag",
            "---\ndescription: a\ndisable-model-invocation: \"true\"\n---\n",
        ),
        ("warned", "---\nname: -Bad--name\ndescription: a\n---\n"),
    ] {
        home.write(&format!(".pi/agent/skills/{name}/SKILL.md"), text);
    }
    assert_snapshot!(home.verdicts("pi"), @"
    rejected  .pi/agent/skills/blank-first  MisplacedFrontmatter :2
    rejected  .pi/agent/skills/colon  YamlColon :3
    rejected  .pi/agent/skills/colon-crlf  YamlColon :4
    rejected  .pi/agent/skills/margin  YamlError :4
    listed    .pi/agent/skills/quoted-flag  HideFlagNotBoolean :3
    rejected  .pi/agent/skills/repeated  YamlRepeatedKey :4
    rejected  .pi/agent/skills/tab  YamlTab :4
    rejected  .pi/agent/skills/unclosed  UnclosedFrontmatter :1
    rejected  .pi/agent/skills/undescribed  NoDescription
    listed    .pi/agent/skills/warned  NameCharacters :2  NameHyphenAtEdge :2  NameDoubleHyphen :2
    ");
}

#[test]
fn an_untrusted_project_shows_what_it_holds_back() {
    let mut home = tree(
        r#"
        //- shop/.pi/settings.json
        { "skills": ["../extra"] }
        //- shop/extra/listed = listed
        //- shop/.pi/skills/a = a
        //- .agents/skills/a = a
    "#,
    );
    home.env.trusted = None;
    assert_snapshot!(home.verdicts("pi"), @"
    skipped   shop/extra/listed  Untrusted .pi/agent/trust.json
    skipped   shop/.pi/skills/a  Untrusted .pi/agent/trust.json
    listed    .agents/skills/a
    ");
}

#[test]
fn settings_that_pi_cannot_use_are_problems() {
    let mut home = tree(
        r#"
        //- .pi/agent/settings.json
        { "skills": "/", "packages": ["npm:absent"] }
        //- .pi/agent/trust.json
        {
          "/somewhere": "yes"
        }
        //- shop/.pi/settings.json
        { // off
        }
        //- .agents/skills/a = a
    "#,
    );
    home.env.trusted = None;
    assert_snapshot!(home.verdicts("pi"), @"
    listed    .agents/skills/a  Uncertain
    problem   SettingsFatal .pi/agent/settings.json:1
    problem   SettingsFatal .pi/agent/trust.json:2
    problem   SettingsUnparsable shop/.pi/settings.json:1
    problem   PackageMissing .pi/agent/settings.json:1
    ");
}

#[test]
fn pi_does_without_settings_that_are_locked() {
    let home = tree(
        r#"
        //- .pi/agent/settings.json
        { "skills": ["!a"] }
        //- .pi/agent/skills/a = a
    "#,
    );
    assert_eq!(
        home.verdicts("pi"),
        "disabled  .pi/agent/skills/a  SwitchedOff .pi/agent/settings.json:1\n"
    );
    std::fs::create_dir(home.path(".pi/agent/settings.json.lock")).unwrap();
    assert_snapshot!(home.verdicts("pi"), @"
    listed    .pi/agent/skills/a
    problem   SettingsLocked .pi/agent/settings.json
    ");
}

#[test]
fn each_agent_says_why_it_misses_a_skill() {
    need!(SymbolicLinks);
    let home = tree(
        r#"
        //- .agents/skills/team/deep = deep
        //- store/linked = linked
        //- .agents/skills/linked/SKILL.md -> ../../../store/linked/SKILL.md
        //- .claude/skills -> ../.agents/skills
        //- .claude/settings.json
        { "skillOverrides": { "linked": "off", "other": "nope" } }
        //- .agents/skills/manual/SKILL.md
        ---
        name: manual
        description: "a" b
        disable-model-invocation: true
        ---
    "#,
    );
    home.write(
        ".agents/skills/bom/SKILL.md",
        "\u{feff}---\nname: bom\ndescription: d\n---\n",
    );
    let all = ["claude", "codex", "gemini"].map(|id| format!("{id}:\n{}", home.verdicts(id)));
    assert_snapshot!(all.concat(), @"
    claude:
    listed    .claude/skills/bom
    listed    .claude/skills/linked
    listed    .claude/skills/manual  FrontmatterDiscarded :3
    skipped   .claude/skills/team/deep  TooDeep
    problem   SettingsVoided .claude/settings.json:1
    codex:
    rejected  .agents/skills/bom  Bom :1
    skipped   .agents/skills/linked  LinkedFile
    rejected  .agents/skills/manual  YamlError :3
    listed    .agents/skills/team/deep
    gemini:
    listed    .agents/skills/bom
    listed    .agents/skills/linked
    listed    .agents/skills/manual
    skipped   .agents/skills/team/deep  TooDeep
    ");
}

#[test]
fn an_agent_that_does_not_read_the_folder_says_which_it_reads() {
    let home = tree(
        "
        //- .claude/settings.json
        {}
        //- .codex/config.toml
        //- .agents/skills/a = a
    ",
    );
    let verdict = crate::advice::verdicts::verdicts(
        &home.survey(),
        &home.skill(".agents/skills/a"),
        crate::changes::Copies::TheOneGiven,
    )
    .unwrap()
    .remove(0);
    assert_eq!(
        (verdict.agent, verdict.status, verdict.actions),
        (agent("claude"), None, vec![crate::advice::verdicts::Action::Share])
    );
    assert_snapshot!(verdict.cause.unwrap().text, @"Claude Code does not read ~/.agents/skills. Its own folders are ~/.claude/skills and .claude/skills.");
}

#[test]
fn over_budget_each_agent_cuts_in_its_own_way() {
    need!(SymbolicLinks);
    let mut home = tree(
        "
        //- .claude/skills -> ../.agents/skills
        //- .codex/config.toml
        features.omit_skill_descriptions = false
        skills.max_context_tokens = 150
    ",
    );
    for (name, length) in [("a", 200), ("b", 900), ("c", 20)] {
        home.write(
            &format!(".agents/skills/{name}/SKILL.md"),
            format!("---\nname: {name}\ndescription: {}\n---\n", "x".repeat(length)),
        );
    }
    home.env.variables.extend([
        ("SLASH_COMMAND_TOOL_CHAR_BUDGET".into(), "6700".into()),
        ("SKILL_CHAR_BUDGET".into(), "500".into()),
    ]);
    assert_snapshot!(["claude", "codex", "copilot"].map(|id| format!("{id}:\n{}", home.verdicts(id))).concat(), @"
    claude:
    listed    .claude/skills/a
    listed    .claude/skills/b  NoRoom
    listed    .claude/skills/c
    codex:
    listed    .agents/skills/a
    listed    .agents/skills/b  Shortened
    listed    .agents/skills/c
    copilot:
    listed    .agents/skills/a
    listed    .agents/skills/b  NoRoom
    listed    .agents/skills/c  NoRoom
    ");
}

#[test]
fn a_command_becomes_the_skills_body_and_its_arguments() {
    let home = tree("");
    home.write(
        ".agents/skills/a/SKILL.md",
        "\u{feff}---\r\ndescription: d\r\ndisable-model-invocation: true\r\n---\r\n\r\nDo <it> $ARGUMENTS.\r\n",
    );
    let expand = |call| home.unhomed(&home.survey().expand(agent("pi"), call).unwrap());
    assert_snapshot!(expand("a  now please "), @r#"
    <skill name="a" location="$HOME/.agents/skills/a/SKILL.md">
    References are relative to $HOME/.agents/skills/a.

    Do <it> $ARGUMENTS.
    </skill>

    now please
    "#);
    assert_eq!(expand("A now"), "/skill:A now");
}

#[test]
fn the_demo_shows_every_status() {
    let session = crate::app::Session::new(tree("").env, || ());
    session.open_demo().unwrap();
    let survey = session.survey();
    let statuses: std::collections::BTreeSet<_> = survey.all_skills().map(|(_, skill)| skill.status).collect();
    assert_eq!(statuses.len(), 8);
    session.remove_scratch();
    assert!(!survey.env.home.exists());
}
