//! Every fix that is offered, on frontmatter with random slips, held to real scans before and after it.

use super::{Home, seeded, tree};
use crate::changes::Intent;
use crate::checks::{Finding, Severity};
use crate::model::AgentId;
use crate::survey::Survey;
use proptest::prelude::*;
use proptest::sample::{select, subsequence};
use proptest::test_runner::TestRunner;
use std::cell::Cell;
use std::collections::BTreeSet;

const FILE: &str = "shop/.agents/skills/notes/SKILL.md";

/// As it is written, and the texts that it may stand for.
const DESCRIPTIONS: &[(&str, &[&str])] = &[
    ("Use when writing notes.", &["Use when writing notes."]),
    ("Use for: notes", &["Use for: notes"]),
    (
        "Use when posting in #news today",
        &["Use when posting in #news today", "Use when posting in"],
    ),
    ("Use when writing\nthe notes.", &["Use when writing the notes."]),
    ("Use when writing\n\tthe notes.", &["Use when writing the notes."]),
    (">\n  Use when writing\nthe notes.", &["Use when writing the notes."]),
    (">\n\tUse when writing\n\tthe notes.", &["Use when writing the notes."]),
    ("用于撰写发布说\n明。", &["用于撰写发布说明。"]),
    ("用于: 发布说\n明。", &["用于: 发布说明。"]),
    (
        "\"Use when they say \"notes\" to you\"",
        &["Use when they say \"notes\" to you"],
    ),
    ("[Beta] Use when writing", &["[Beta] Use when writing"]),
    ("Use when writing --- or reading", &["Use when writing --- or reading"]),
];

const ENTRIES: &[(&str, &str)] = &[
    ("platform", "github"),
    ("Platforms", "[macos]"),
    ("environment", "production"),
    ("enviroments", "[ci]"),
    ("contexts", "[web, api]"),
    ("license", "MIT"),
    ("license", "MIT"),
    ("version", "1.10"),
    ("disable_model_invocation", "'yes'"),
    ("user-invocable", "no"),
    ("argument-hint", "[from] [to]"),
    ("allowed_tools", "{a: b}"),
    ("metadata", "\n\tauthor: me"),
    ("tags", "\n  - a\n b: c\n- d"),
];

fn line(key: &'static str, value: &'static str) -> impl Strategy<Value = String> {
    let indent = prop_oneof![7 => Just(""), 1 => Just("\t")];
    let joint = prop_oneof![9 => Just(": "), 1 => select(&["：", " = ", ":"][..])];
    (indent, joint).prop_map(move |(indent, joint)| format!("{indent}{key}{joint}{value}\n"))
}

fn file() -> impl Strategy<Value = (String, &'static [&'static str])> {
    let name = select(&["name: notes\n", "name: notes\n", "Name: Notes\n", "nmae: notes\n", ""][..]);
    let key = select(&["description", "description", "Description"][..]);
    let chosen = (name, key, select(DESCRIPTIONS), subsequence(ENTRIES, 0..4));
    chosen.prop_flat_map(|(name, key, (written, meanings), entries)| {
        let others = Vec::from_iter(entries.into_iter().map(|(key, value)| line(key, value)));
        let start = select(&["", "", "", "\u{feff}", "\n"][..]);
        (start, line(key, written), others, any::<bool>()).prop_map(move |(start, description, others, crlf)| {
            let text = format!("{start}---\n{name}{description}{}---\nSteps: 步骤.\n", others.concat());
            (if crlf { text.replace('\n', "\r\n") } else { text }, meanings)
        })
    })
}

struct State {
    findings: Vec<Finding>,
    loaded_by: BTreeSet<AgentId>,
    /// By Pi, if the frontmatter is valid YAML with a description.
    description: Option<String>,
    is_yaml: bool,
}

impl State {
    fn of(home: &Home) -> State {
        let survey = Survey::new(home.env.clone(), &AgentId::built_in().collect::<Vec<_>>());
        let real = home.path(FILE);
        let loaded = || survey.verdicts(&real).filter(|(_, skill)| skill.status.is_loaded());
        let subject = crate::checks::Subject::new(&survey, &survey.disk, &real, std::fs::read(&real).unwrap());
        let mut findings = subject.findings(false);
        findings.retain(|finding| finding.severity != Severity::Hint && finding.code != "partly-hidden");
        State {
            loaded_by: loaded().map(|(view, _)| view.agent).collect(),
            description: loaded()
                .find(|(view, _)| view.agent == AgentId::REFERENCE)
                .map(|(_, skill)| skill.described().trim().to_owned()),
            is_yaml: subject.fields.is_some(),
            findings,
        }
    }

    fn count(&self, code: &str) -> usize {
        self.findings.iter().filter(|finding| finding.code == code).count()
    }
}

#[test]
fn a_fix_removes_its_finding_adds_none_costs_no_agent_and_keeps_the_words() {
    let config = proptest::test_runner::Config {
        max_shrink_iters: 60,
        ..seeded(120)
    };
    let cases = config.cases;
    let fixes = Cell::new(0);
    let home = tree("");
    let run = |(text, meanings): (String, &[&str])| {
        home.write(FILE, &text);
        let before = State::of(&home);
        let offered = before.findings.iter().filter(|finding| finding.fix.is_some());
        for code in BTreeSet::from_iter(offered.map(|finding| finding.code)) {
            home.write(FILE, &text);
            let skills = vec![home.skill(FILE)];
            home.perform(Intent::Fix {
                skills,
                code: Some(code.into()),
            })
            .unwrap();
            fixes.set(fixes.get() + 1);
            let (after, fixed) = (State::of(&home), home.read(FILE));
            let told = format!("{code} gave {fixed:?}");
            prop_assert!(after.count(code) < before.count(code), "{told}");
            if before.is_yaml || !after.is_yaml {
                let mut codes = after.findings.iter().map(|finding| finding.code);
                prop_assert!(codes.all(|code| after.count(code) <= before.count(code)), "{told}");
            }
            prop_assert!(after.loaded_by.is_superset(&before.loaded_by), "{told}");
            prop_assert!(
                fixed.contains("Steps: 步骤.") && !fixed.contains("\nplatforms"),
                "{told}"
            );
            prop_assert!(
                !fixed.contains("\nenvironments") && !fixed.contains("\ncontext:"),
                "{told}"
            );
            if let Some(description) = after.description.filter(|new| Some(new) != before.description.as_ref()) {
                prop_assert!(meanings.contains(&&*description), "{told}");
            }
        }
        Ok(())
    };
    TestRunner::new(config).run(&file(), run).unwrap();
    assert!(fixes.get() > cases, "only {} fixes were offered", fixes.get());
}
