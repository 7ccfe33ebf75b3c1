//! What a new skill starts from, and whom it reaches.

use super::{Home, agent, need, tree};
use crate::changes::{Intent, Start};

const FILE: &str = ".agents/skills/notes/SKILL.md";

fn new(home: &Home, name: &str, description: &str, start: Start) -> Intent {
    Intent::New {
        name: name.into(),
        description: description.into(),
        root: home.root(".agents/skills"),
        start,
        share: vec![agent("claude"), agent("codex")],
    }
}

#[test]
fn it_is_linked_only_for_the_agents_that_do_not_read_its_folder() {
    need!(SymbolicLinks);
    let home = tree("//- .claude/settings.json\n{}\n//- .codex/config.toml");
    home.perform(new(
        &home,
        "notes",
        "Use when writing.",
        Start::Template("minimal".into()),
    ))
    .unwrap();
    assert_eq!(home.verdicts("claude"), "listed    .claude/skills/notes\n");
    assert!(
        home.verdicts("codex").starts_with("listed    .agents/skills/notes") && !home.path(".codex/skills").exists()
    );
}

#[test]
fn pasted_markdown_keeps_its_text_and_its_other_keys() {
    let whole = "---\nname: notes\ndescription: Use when writing.\nlicense: MIT # why\n---\n\n步骤.\n";
    let pasted = whole.replace("notes", "Other Name");
    for (pasted, description, expected) in [
        (pasted.clone(), "", whole.to_owned()),
        (
            format!("\u{feff}\n \n{pasted}\n\n").replace('\n', "\r\n"),
            "",
            whole.to_owned(),
        ),
        (format!("```markdown\n{pasted}```"), "", whole.to_owned()),
        (
            pasted.replace("Use when", "Use for:"),
            "",
            whole.replace("Use when writing.", "\"Use for: writing.\""),
        ),
        (
            format!("Here it is:\n\n```md\n{pasted}```\n\nAnything else?"),
            "",
            whole.to_owned(),
        ),
        (
            "---\nA rule.".into(),
            "Mine.",
            "---\nname: notes\ndescription: Mine.\n---\n\n---\nA rule.\n".into(),
        ),
        (format!("Here it is:\n\n{pasted}"), "", whole.to_owned()),
        (pasted.clone(), "Mine.", whole.replace("Use when writing.", "Mine.")),
        (
            "# Notes\n\n---\nMore.".into(),
            "Mine.",
            "---\nname: notes\ndescription: Mine.\n---\n\n# Notes\n\n---\nMore.\n".into(),
        ),
    ] {
        let home = tree("");
        home.perform(new(&home, "notes", description, Start::Markdown(pasted)))
            .unwrap();
        assert_eq!(home.read(FILE), expected);
    }
    let home = tree("");
    for (pasted, cause) in [
        (" \n", "no text"),
        ("# Notes", "needs a description"),
        ("a\0b", "must be text"),
    ] {
        assert!(
            home.refusal(new(&home, "notes", "", Start::Markdown(pasted.into())))
                .contains(cause)
        );
    }
}

#[test]
fn a_skill_gives_its_files_and_stays_as_it_is() {
    let home = tree("//- .agents/skills/a = a\n//- .agents/skills/a/style.md\nHouse style.\n//- .agents/skills/a/.env");
    home.perform(new(&home, "notes", "", Start::Skill(home.skill(".agents/skills/a"))))
        .unwrap();
    assert_eq!(home.read(FILE), "---\nname: notes\ndescription: Does a.\n---\nSteps.\n");
    assert_eq!(home.read(".agents/skills/notes/style.md"), "House style.\n");
    assert!(!home.path(".agents/skills/notes/.env").exists());
    assert!(home.read(".agents/skills/a/SKILL.md").contains("name: a\n"));
}

#[test]
fn the_name_of_an_agents_own_command_is_pointed_out_once() {
    let home = tree("//- .claude/settings.json\n{}");
    let notes = home.perform(new(&home, "doctor", "Use when ill.", Start::Template("minimal".into())));
    assert_eq!(
        notes.unwrap().matches("It replaces Claude Code's own doctor.").count(),
        1
    );
}

#[test]
fn a_description_is_read_also_from_frontmatter_that_is_not_yaml() {
    for written in [
        "Use for: notes and more",
        "Use for: notes\nand more",
        "\"Use for: notes and more\"\nx: a: b",
    ] {
        let file = format!("---\r\ndescription: {written}\r\nname: a\r\n---\r\n");
        assert_eq!(
            crate::frontmatter::field(file.as_bytes(), "description").unwrap(),
            "Use for: notes and more"
        );
    }
}

#[test]
fn only_a_whole_skill_is_taken_out_of_a_longer_text() {
    use crate::changes::new_from_text::Pasted;
    let skill = "---\nname: a\ndescription: d\n---\nRun:\n```sh\nls\n```\nThen:\n```\npwd\n```\nDone.\n";
    for answer in [
        format!(
            "# 技能\n{}\n\n```markdown\n{skill}```\nSave it with:\n```sh\ncat\n```\n",
            "好的。".repeat(100)
        ),
        format!("````\n{skill}````"),
        format!("Here.\n\n---\n\n{skill}"),
    ] {
        assert_eq!(Pasted::new(&answer).skill(), skill);
    }
    for instructions in [
        "Start with:\n```yaml\n---\ntitle: T\ndescription: One line\n---\n```\nThen write.\n".to_owned(),
        "Sign it:\n---\nName: Ada\n---\nThen send.\n".to_owned(),
        format!("{}\n```md\n{skill}```\n", "Write skills well. ".repeat(60)),
    ] {
        assert_eq!(Pasted::new(&instructions).skill(), instructions);
    }
    let home = tree("");
    let pasted = Start::Markdown("---\nlicense: MIT\n---\nSteps.".into());
    home.perform(new(&home, "notes", "Mine.", pasted)).unwrap();
    assert_eq!(home.read(FILE).matches("---").count(), 2);
}
