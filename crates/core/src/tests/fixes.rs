//! A fix mends what was meant, or is not offered.

use super::{Home, tree};
use crate::changes::Intent;
use crate::checks::Finding;

const FILE: &str = ".agents/skills/notes/SKILL.md";

fn skill_with(yaml: &str) -> Home {
    let home = tree("");
    home.write(FILE, format!("---\nname: notes\n{yaml}\n---\n"));
    home
}

fn findings(home: &Home) -> Vec<Finding> {
    let survey = home.survey();
    crate::checks::check(&survey, &crate::checks::checkable(&survey))
        .unwrap()
        .remove(0)
        .findings
}

/// The frontmatter after the name, once all fixes are applied.
fn fixed(yaml: &str) -> String {
    let home = skill_with(yaml);
    let skills = crate::checks::checkable(&home.survey());
    home.perform(Intent::Fix { skills, code: None }).unwrap();
    home.read(FILE).replace("---\nname: notes\n", "").replace("\n---\n", "")
}

fn assert_no_fix(yaml: &str) {
    let found = findings(&skill_with(yaml));
    assert!(
        found
            .iter()
            .any(|finding| finding.severity != crate::checks::Severity::Hint),
        "{yaml}: {found:?}"
    );
    assert!(found.iter().all(|finding| finding.fix.is_none()), "{yaml}: {found:?}");
}

#[test]
fn a_stray_key_becomes_a_key() {
    for (line, meant) in [
        ("disable-model-invocation = true", "disable-model-invocation: true"),
        ("disable-model-invocation=true", "disable-model-invocation: true"),
        ("disable-model-invocation true", "disable-model-invocation: true"),
        ("disable_model_invocation = true", "disable-model-invocation: true"),
        ("user-invocable＝false", "user-invocable: false"),
        ("allowed-tools Read, Grep", "allowed-tools: Read, Grep"),
        ("license = \"MIT\"", "license: \"MIT\""),
        ("tags：deploy", "tags: deploy"),
        ("priority:high", "priority: high"),
        ("my-key = [a, b]", "my-key: [a, b]"),
    ] {
        for description in ["Use when testing.", ">\n  Use when testing."] {
            let before = format!("description: {description}\n");
            assert_eq!(fixed(&format!("{before}{line}")), format!("{before}{meant}"));
        }
    }
}

#[test]
fn a_line_that_may_be_a_key_is_never_folded_into_a_value() {
    for line in [
        "tags deploy",
        "priority high",
        "Model opus",
        "license MIT",
        "author Ada Lovelace of London.",
        "my_key some value.",
        "max-turns 5",
        "signals deploy, ship and release to prod",
        "disable-model-invocation",
        "disable model invocation = true",
        "allowed tools Read, Grep.",
        "标签：部署",
        "x = 5 is the default.",
        "- Read",
        "and more\npriority high",
    ] {
        assert_no_fix(&format!("description: Use when testing\n{line}"));
    }
    assert_no_fix("description: Use when testing.\nowner Platform team.");
    assert_no_fix("description: Use for: alerts\n  disable-model-invocation = true");
    assert_no_fix("description: Use for: alerts disable-model-invocation: true");
    assert_no_fix("description: \"Use when testing.\"\nand more of it.");
    assert_no_fix("description: Use when testing.\nlicense: MIT\nand more of it.");
}

#[test]
fn a_wrapped_sentence_is_joined() {
    for (written, meant) in [
        ("Writes notes\nfrom the commits.", "Writes notes\n  from the commits."),
        (">\n    Use when\ntests fail.", ">\n    Use when\n    tests fail."),
        ("Writes the\nrelease notes", "Writes the\n  release notes"),
        ("根据提交记录\n撰写发布说明。", "根据提交记录撰写发布说明。"),
        (
            "Writes notes.\nUse it when: releasing",
            "\"Writes notes. Use it when: releasing\"",
        ),
    ] {
        assert_eq!(
            fixed(&format!("description: {written}")),
            format!("description: {meant}")
        );
    }
}

#[test]
fn delimiters_and_comments_stay_out_of_the_text() {
    for (written, meant) in [
        (
            r#""Use when the user says "deploy" to ship""#,
            r#"Use when the user says "deploy" to ship"#,
        ),
        (r#""Use on "deploy" or "ship"""#, r#"Use on "deploy" or "ship""#),
        (r#""当用户说"部署"时使用""#, r#"当用户说"部署"时使用"#),
        ("'Use when it's the user's wish'", "Use when it's the user's wish"),
        (r#""Deploy" or "ship""#, r#""\"Deploy\" or \"ship\"""#),
        (r#"["Use when testing"]"#, "Use when testing"),
        ("['Use when: testing']", "\"Use when: testing\""),
        ("[Use when testing]  # why", "\"Use when testing\"  # why"),
        ("[Beta] Use when testing", "\"[Beta] Use when testing\""),
        ("Use for: alerts  # TODO", "\"Use for: alerts\"  # TODO"),
        ("Use for: alerts # TODO: more", "\"Use for: alerts\" # TODO: more"),
        ("Use in #alerts  # mine", "\"Use in #alerts\"  # mine"),
    ] {
        assert_eq!(
            fixed(&format!("description: {written}")),
            format!("description: {meant}")
        );
    }
    for written in [
        r#"["Use when testing", "or shipping"]"#,
        "[Use when testing, or shipping]",
        "[Use when testing",
        "{Use when testing}",
        "- Use for: testing",
        r#""Use when testing","#,
        r#""Use for 5" disks""#,
        r#""Use on "a\b" paths""#,
        "`Use when testing`",
        "Use for: issue # 5",
        "Use for: alerts\"",
        "Use when testing  #TODO",
        "Use when testing.\nallowed-tools: \"Read\", \"Grep\"",
        "Use when testing.\nallowed-tools: [Read, Grep] Bash",
        "Use when testing.\nargument-hint: [\"a\", \"b\"]",
        "Use when testing.\nmetadata: author: me",
    ] {
        assert_no_fix(&format!("description: {written}"));
    }
}

#[test]
fn a_hint_in_brackets_names_only_the_agent_that_minds() {
    let yaml = "description: Use when testing the notes.\nargument-hint: [x]";
    assert_eq!(findings(&skill_with(yaml))[0].agents, [crate::agents::copilot::ID]);
    assert_eq!(fixed(yaml), yaml.replace("[x]", "\"[x]\""));
}

#[test]
fn an_authors_own_key_is_no_slip_and_never_becomes_a_load_filter() {
    for line in [
        "platform: github",
        "platform: [ios, android]",
        "environment: production",
        "contexts: [web, api]",
        "argument: the branch to build",
        "Context: works best on small changes",
    ] {
        let found = findings(&skill_with(&format!(
            "description: Use when testing the release notes.\n{line}"
        )));
        assert!(found.iter().all(|finding| finding.code != "misspelt-key"), "{line}");
    }
    for line in [
        "platform: [linux, macos, windows]",
        "enviroments: [ci]",
        "platforms = [linux]",
    ] {
        assert_no_fix(&format!("description: Use when testing.\n{line}"));
    }
}

#[test]
fn a_stray_tab_goes_and_one_that_indents_becomes_spaces() {
    for (written, meant) in [
        (
            "description: Use when testing.\n\tlicense: MIT",
            "description: Use when testing.\nlicense: MIT",
        ),
        (
            "description: >\n  Use when testing.\n\tlicense: MIT",
            "description: >\n  Use when testing.\nlicense: MIT",
        ),
        ("\tdescription: Use when testing.", "description: Use when testing."),
        (
            "description: Tests.\nmetadata:\n\tauthor: me",
            "description: Tests.\nmetadata:\n  author: me",
        ),
        (
            "description: >\n\t撰写发布说\n\t明。",
            "description: >\n  撰写发布说明。",
        ),
    ] {
        assert_eq!(fixed(written), meant);
    }
    assert_no_fix("description: |\n\tUse when releasing.\n\tmodel: any that is fast");
    assert_no_fix("description: |\n  Use when releasing.\n\tmodel: the big one\n  and more.");
    assert_no_fix("description: |\n  Use when releasing.\n\tname: the name");
}

#[test]
fn a_fix_that_would_cost_an_agent_the_skill_is_not_offered() {
    // With its rest, the description is too long for Copilot CLI.
    assert_no_fix(&format!(
        "description: Use when posting in #news {}",
        "and more ".repeat(120)
    ));
    assert_no_fix("description: Use when testing.\nallowed_tools: Bash(*)");
    // With a SKILL.md beside it, agents would no longer look for the other.
    let home =
        tree("//- .agents/skills/kit/skill.md\n---\nname: kit\ndescription: d\n---\n//- .agents/skills/kit/z = z");
    let survey = home.survey();
    let reports = crate::checks::check(&survey, &crate::checks::checkable(&survey)).unwrap();
    let mut all = reports.iter().flat_map(|report| &report.findings);
    assert_eq!(all.find(|finding| finding.code == "file-name").unwrap().fix, None);
}

#[test]
fn a_link_that_git_wrote_as_text_is_told_from_prose() {
    let codes = |own: &str, script: &str| {
        let home = tree("//- core/notes = notes\n//- core/run.sh");
        home.write(FILE, own);
        home.write(".agents/skills/notes/run.sh", script);
        let found = findings(&home)
            .into_iter()
            .filter(|finding| finding.severity != crate::checks::Severity::Hint);
        Vec::from_iter(found.map(|finding| format!("{} {}", finding.code, finding.file)))
    };
    assert_eq!(codes("../../../core/notes/SKILL.md", "ls"), ["link-as-text SKILL.md"]);
    assert_eq!(
        codes("See the notes in docs/notes.md", "ls"),
        ["missing-frontmatter SKILL.md"]
    );
    let good = "---\nname: notes\ndescription: d\n---\n";
    assert_eq!(codes(good, "../../../core/run.sh"), ["link-as-text run.sh"]);
}
