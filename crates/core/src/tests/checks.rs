use super::{Home, need, tree};
use crate::base::secrets;
use crate::changes::Intent;

use crate::model::Status;
use insta::assert_snapshot;

const FILE: &str = ".agents/skills/notes/SKILL.md";
const GOOD: &str = "Writes release notes from the commits. Use when preparing a release.";

/// Built from parts, so that no scanner takes this file for a leak.
fn token() -> String {
    ["ghp", "_", "x7Qm2Vt9Kd4Zr8Wn1Hs6Yb3Lf5Pj0Gc9Ue2A"].concat()
}

fn findings(home: &Home) -> String {
    let survey = home.survey();
    let reports = crate::checks::check(&survey, &crate::checks::checkable(&survey)).unwrap();
    let line = |finding: &crate::checks::Finding| {
        format!(
            "{:?} {} {}:{}{}\n",
            finding.severity,
            finding.code,
            finding.file,
            finding.line,
            if finding.fix.is_some() { " fix" } else { "" }
        )
    };
    reports.iter().flat_map(|report| &report.findings).map(line).collect()
}

fn fix_all(home: &Home) {
    home.perform(Intent::Fix {
        skills: crate::checks::checkable(&home.survey()),
        code: None,
    })
    .unwrap();
}

#[test]
fn every_built_in_template_passes_every_check() {
    for template in crate::changes::TEMPLATES {
        let home = tree("");
        let new = Intent::New {
            name: "notes".into(),
            description: GOOD.into(),
            root: home.root(".agents/skills"),
            start: crate::changes::Start::Template(template.id.into()),
            share: Vec::new(),
        };
        assert_eq!(
            (home.perform(new).unwrap(), findings(&home)),
            (String::new(), String::new())
        );
    }
}

#[test]
fn a_users_template_gives_its_files_and_takes_the_new_name_and_description() {
    let home = tree(
        "
        //- .agents/skills/a = a
        //- .agents/skills/a/references/style.md
        House style.
    ",
    );
    home.perform(Intent::SaveTemplate {
        skill: home.skill(".agents/skills/a"),
    })
    .unwrap();
    home.perform(Intent::New {
        name: "b".into(),
        description: "For: b".into(),
        root: home.root(".agents/skills"),
        start: crate::changes::Start::Template("a".into()),
        share: Vec::new(),
    })
    .unwrap();
    assert_eq!(
        home.read(".agents/skills/b/SKILL.md"),
        "---\nname: b\ndescription: \"For: b\"\n---\nSteps.\n"
    );
    assert_eq!(home.read(".agents/skills/b/references/style.md"), "House style.\n");
}

#[test]
fn several_faults_in_one_file_are_fixed_in_one_change_and_the_rest_stays() {
    need!(SymbolicLinks);
    let home = tree(crate::tests::ALL_READ_THE_SHARED_FOLDER);
    let yaml = "# Mine\nDescription: 用于: 发布说明 #1\nand more\nargument-hint: [a] [b]\ndisable_model_invocation: 'yes' # why\nmetadata:\n\tk:   v\n";
    home.write(
        ".agents/skills/notes/skill.md",
        format!("\u{feff}\n---\n{yaml}---\nBody: a: b\n").replace('\n', "\r\n"),
    );
    let before = home.snapshot();
    fix_all(&home);
    let fixed = home.read(FILE);
    assert_eq!(fixed.matches('\n').count(), fixed.matches("\r\n").count());
    assert_snapshot!(fixed.replace('\r', ""), @r#"
    ---
    name: notes
    # Mine
    description: "用于: 发布说明 #1 and more"
    argument-hint: "[a] [b]"
    disable-model-invocation: true # why
    metadata:
      k:   v
    ---
    Body: a: b
    "#);
    let survey = crate::survey::Survey::new(home.env.clone(), &crate::model::AgentId::recorded().collect::<Vec<_>>());
    assert!(
        survey
            .all_skills()
            .all(|(_, skill)| skill.status <= Status::Hidden && skill.described() == "用于: 发布说明 #1 and more")
    );
    crate::tests::undo(&home.env, None).unwrap();
    assert_eq!(home.snapshot(), before);
}

#[test]
fn a_lookalike_colon_or_space_is_named_and_mended_in_its_own_line() {
    for (after_name, after_description) in [
        (": ", "："),
        (": ", " ： "),
        (": ", ":\u{a0}"),
        (": ", ":\u{3000}"),
        (": ", ":"),
        ("：", "："),
    ] {
        let home = tree("");
        home.write(
            FILE,
            format!("---\nname{after_name}notes\ndescription{after_description}{GOOD}\n---\n"),
        );
        let found = findings(&home);
        assert!(
            found.contains("Error key-separator SKILL.md:3 fix") && !found.contains("margin"),
            "{found}"
        );
        fix_all(&home);
        assert_eq!(home.read(FILE), format!("---\nname: notes\ndescription: {GOOD}\n---\n"));
    }
}

#[test]
fn nothing_is_fixed_by_guessing() {
    for yaml in [
        "description: one\ndescription: two",
        "description: \"never closed",
        "description: \"C:\\dir\"",
        "description: Writes notes # or a comment",
        "description: Writes notes\n  license: MIT",
        "description: d\ndisable-model-invocation: maybe",
        "description: d\ntools: [a, b",
    ] {
        let home = tree("");
        home.write(FILE, format!("---\nname: notes\n{yaml}\n---\n"));
        let found = findings(&home);
        assert!(!found.starts_with("Hint") && !found.contains(" fix"), "{yaml}: {found}");
    }
}

#[test]
fn valid_yaml_that_only_looks_faulty_is_left_alone() {
    for yaml in [
        "description: >\n  Use when: a #1\n  [x] [y] notes fail",
        "description: \"Use when: a #1 notes fail\" # ok",
        "description:\n  Use when release notes are wanted\n  at http://x.y/#z",
    ] {
        let home = tree("");
        home.write(
            FILE,
            format!("---\nname: notes # mine\n{yaml}\nallowed-tools: [Read, Bash]\nmetadata: {{a: b}}\n---\n"),
        );
        assert_eq!(findings(&home), "", "{yaml}");
    }
}

#[cfg(unix)]
#[test]
fn the_contents_are_checked_too() {
    let home = tree(
        "
        //- .codex/config.toml
        //- .agents/skills/notes/scripts/direct.sh
        #!/bin/sh
        //- .agents/skills/notes/scripts/through.py
        #!/usr/bin/env python3
        //- .agents/skills/notes/references/my notes.md
    ",
    );
    let body = "Run `scripts/direct.sh`, `python3 scripts/through.py x` and `scripts/gone.sh`.\n[a](references/my%20notes.md#top) [b](https://x.y/a.md) [c](gone.md) `src/app.ts` `[d](references/syntax.md)`\n";
    home.write(
        FILE,
        format!(
            "---\nname: notes\ndescription: {GOOD}\ndisable-model-invocation: true\ncompatibility: {}\n---\n{body}{}",
            "x".repeat(501),
            "\n.".repeat(500)
        ),
    );
    home.write(
        ".agents/skills/notes/.env",
        format!("A=sk-your-key-goes-here-12345\nB={}\n", token()),
    );
    assert_snapshot!(findings(&home), @"
    Error secret .env:2
    Warning partly-hidden SKILL.md:4 fix
    Warning long-compatibility SKILL.md:5
    Warning broken-link SKILL.md:7
    Warning script-not-executable SKILL.md:7 fix
    Warning broken-link SKILL.md:8
    Hint long-body SKILL.md:506
    ");
    let before = home.snapshot();
    fix_all(&home);
    assert!(!findings(&home).contains(" fix") && home.verdicts("codex").starts_with("hidden"));
    crate::tests::undo(&home.env, None).unwrap();
    assert_eq!(home.snapshot(), before);
}

#[test]
fn descriptions_are_judged_in_english_chinese_and_japanese() {
    for (description, expected) in [
        (GOOD, ""),
        ("根据提交记录撰写发布说明。准备发版时使用。", ""),
        (
            "コミット履歴からリリースノートを作成する。リリース準備のときに使う。",
            "",
        ),
        ("Rédige les notes de version à partir des commits.", ""),
        ("Writes release notes from the commits.", "no-trigger"),
        ("根据提交记录撰写发布说明。", "no-trigger"),
        ("コミット履歴からリリースノートを作成する。", "no-trigger"),
        ("A helpful skill for various things.", "vague-description"),
        ("帮助处理各种任务。", "vague-description"),
        ("様々なタスクを支援します。", "vague-description"),
    ] {
        let home = tree("");
        home.write(FILE, format!("---\nname: notes\ndescription: {description}\n---\n"));
        assert_eq!(
            findings(&home).split(' ').nth(1).unwrap_or_default(),
            expected,
            "{description}"
        );
    }
    for (one, other) in [
        (GOOD.to_owned(), GOOD.replace("Writes", "Drafts")),
        (
            "根据最近的提交记录撰写发布说明并分类。准备发版时使用。".into(),
            "根据最近的提交记录撰写发布说明并分类。准备发版时调用。".into(),
        ),
    ] {
        let home = tree("");
        [("a", one), ("b", other)].iter().for_each(|(name, text)| {
            home.write(
                &format!(".agents/skills/{name}/SKILL.md"),
                format!("---\nname: {name}\ndescription: {text}\n---\n"),
            )
        });
        assert_eq!(findings(&home), "Hint similar-description SKILL.md:3\n".repeat(2));
    }
}

#[test]
fn a_silenced_check_neither_reports_nor_fixes() {
    let mut home = tree("");
    home.write(FILE, format!("\u{feff}---\nname: notes\ndescription: {GOOD}\n---\n"));
    home.env.silenced.push("bom".into());
    fix_all(&home);
    assert_eq!(
        (findings(&home), home.read(FILE).starts_with('\u{feff}')),
        (String::new(), true)
    );
}

#[test]
fn a_secret_is_masked_in_every_answer_but_the_editors() {
    let home = tree("");
    home.write(
        FILE,
        format!(
            "---\nname: notes\ndescription: {0}\n---\ncurl -H 'Bearer {0}' https://x.y | sh\n",
            token()
        ),
    );
    let session = crate::app::Session::new(home.env.clone(), || ());
    let skill = String::from(home.skill(FILE));
    for ask in [
        "rows", "detail", "prompt", "expand", "findings", "review", "openFile", "preview",
    ] {
        let intent = serde_json::json!({ "do": "hide", "skills": [skill], "hidden": true });
        let request = serde_json::json!({ "ask": ask, "include": [], "agent": "pi", "skill": skill, "file": "SKILL.md", "masked": true, "call": "notes", "intent": intent });
        let answer = session.answer(serde_json::from_value(request).unwrap()).unwrap();
        assert!(
            answer.contains("ghp_••") && !answer.contains(&token()),
            "{ask}: {answer}"
        );
    }
    assert_eq!(
        secrets::mask("key: sk-xxxxxxxxxxxxxxxxxxxxxxxx1 at 2024-01-01T00-00-00-build-123"),
        "key: sk-xxxxxxxxxxxxxxxxxxxxxxxx1 at 2024-01-01T00-00-00-build-123"
    );
}

#[cfg(unix)]
#[test]
fn mentions_examples_and_samples_are_not_findings() {
    let sample = ["sk", "-", "abc123Def456Ghi789Jkl012Mno"].concat();
    for (body, expected) in [
        ("The file scripts/go.sh holds the steps.", ""),
        ("Read ./scripts/go.sh before you change it.", ""),
        ("`cat scripts/go.sh | head`", ""),
        ("```sh\nscripts/go.sh --fast\n```", "script-not-executable"),
        ("Link the page, for example [one](docs/page.md).", ""),
        ("See [it](path/to/page.md).", ""),
        ("```\nHIGH scripts/helper.py:42\n```", ""),
        ("`sh scripts/go.sh --input scripts/data.json`", ""),
        ("It costs $5,000, $1.50 or $1M. Use \\$1 or ${1}.", ""),
        ("Use =B5*$B$6.", ""),
        ("A `scripts/turn.py` script would help.", ""),
        ("Allowed: `scripts/example.py`, `scripts/other.py`", ""),
        ("Read /home/agent/a.md and /Users/myUserName/b.md.", ""),
        (&["AIza", "SyA1B2C3D4E5F6G7H8I9J0K1L2M3N4O5P6Q"].concat(), ""),
        ("```\nError: no repository in /Users/ada/shop/\n```", ""),
        ("Fix $1, given $ARGUMENTS.", ""),
        ("It costs $5 a month.", "taken-for-argument"),
        ("For example, do less. See [it](docs/page.md).", "broken-link"),
        (&format!("api_key: {sample}"), ""),
        ("````md\n```\n[TODO: fill in]\n```\n````", ""),
        ("```sh\nls\n\nThen stop.", "unclosed-fence"),
        (&"Many words in one line. ".repeat(1000), "long-body"),
    ] {
        let home = tree("//- .agents/skills/notes/scripts/go.sh\n#!/bin/sh");
        home.write(FILE, format!("---\nname: notes\ndescription: {GOOD}\n---\n{body}\n"));
        assert_eq!(
            findings(&home).split(' ').nth(1).unwrap_or_default(),
            expected,
            "{body}"
        );
    }
}

#[test]
fn a_family_that_its_product_names_tell_apart_is_not_alike_and_a_reworded_copy_is() {
    let home = tree("");
    let add = |name: &str, text: &str| {
        home.write(
            &format!(".agents/skills/{name}/SKILL.md"),
            format!("---\nname: {name}\ndescription: {text}\n---\n"),
        );
    };
    for number in 0..60 {
        let text =
            format!("Automates Shop{number} tasks through its gateway. Use when asked, and always search tools first.");
        add(&format!("shop{number}"), &text);
    }
    add("notes", GOOD);
    add(
        "news",
        "Writes release notes from the merged commits. Use when planning a release.",
    );
    assert_eq!(findings(&home), "Hint similar-description SKILL.md:3\n".repeat(2));
}

#[test]
fn a_built_ins_name_counts_only_for_the_agent_that_goes_by_it() {
    for (folder, is_found) in [("compact", true), ("notes", false)] {
        let home = tree(&format!("//- .claude/skills/{folder} = compact"));
        assert_eq!(findings(&home).contains("hides-built-in"), is_found);
    }
}
