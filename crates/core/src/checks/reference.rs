//! Generates the manual's page on checks from the checks themselves.
#![cfg(test)]

use super::examples::EXAMPLES;
use super::{Affects, CHECKS, Severity};
use crate::model::AgentId;
use crate::tests::{assert_generated, tree};

const INTRODUCTION: &str = "# Checks

<!-- Generated from the checks. Refresh with: UPDATE=1 cargo test -p skillscope-core generated -->

Findings appear in the editor as you type, in a skill's **Checks** tab, under **Problems**, and from `skillscope check`.
An error means that some agent drops or misreads the skill, or that it holds a secret. To silence a check, untick it
in Settings, or add its code to `silenced_checks` in `config.toml`.

A fix is tried before it is offered, and can be previewed and undone. It must remove its finding, add no error or warning, cost no
agent the skill, keep your words, and allow nothing that [needs review](guide/review.md). Once a fix has made the frontmatter or a flag
readable, the checks may find faults that were there all along.

For a fault in the frontmatter, a finding names the agents whose own rules stumble over that very file. The last column
has them for a typical file. [How often a finding is false](accuracy.md) was measured on public skills.

| Code | Severity | Why it matters | Dropped or misread by |
|---|---|---|---|
";

fn affected_in_example(code: &str) -> Vec<AgentId> {
    let (_, example) = EXAMPLES.iter().find(|(known, _)| *known == code).expect(code);
    let home = tree("");
    home.write(".agents/skills/notes/SKILL.md", example);
    let survey = crate::survey::Survey::new(home.env.clone(), &AgentId::recorded().collect::<Vec<_>>());
    let mut findings = super::check(&survey, &super::checkable(&survey))
        .unwrap()
        .remove(0)
        .findings
        .into_iter();
    findings.find(|finding| finding.code == code).expect(code).agents
}

#[test]
fn the_generated_reference_is_current() {
    let mut checks = CHECKS.to_vec();
    checks.sort_by_key(|check| check.severity);
    let row = |check: &&super::Check| {
        let names = |agents: &[AgentId]| Vec::from_iter(agents.iter().map(|agent| agent.name())).join(", ");
        let agents = match check.affects {
            Affects::All => "all".into(),
            Affects::AllBut(spared) => format!("all but {}", names(spared)),
            Affects::Misreaders | Affects::Refusers => names(&affected_in_example(check.code)),
            affects => names(&affects.agents(None)),
        };
        format!(
            "| `{}` | {:?} | **{}.** {} | {agents} |\n",
            check.code,
            check.severity,
            check.title,
            check.explanation.replace('*', "\\*").replace('$', "\\$")
        )
    };
    assert_generated(
        "docs/checks.md",
        &(INTRODUCTION.to_owned() + &checks.iter().map(row).collect::<String>()),
    );
}

/// An agent is affected if the fix changes what it makes of the skill, or, without a fix, if it does not load it as written.
#[test]
fn each_example_is_found_and_affects_the_agents_that_its_check_names() {
    crate::tests::need!(SymbolicLinks);
    for (code, example) in EXAMPLES {
        let check = CHECKS.iter().find(|check| check.code == *code).expect(code);
        let named = affected_in_example(code);
        let home = tree(crate::tests::ALL_READ_THE_SHARED_FOLDER);
        home.write(".agents/skills/notes/SKILL.md", example);
        let survey = || crate::survey::Survey::new(home.env.clone(), &AgentId::recorded().collect::<Vec<_>>());
        let codes = || {
            super::check(&survey(), &super::checkable(&survey()))
                .unwrap()
                .remove(0)
                .findings
                .into_iter()
                .filter(|finding| finding.code == check.code)
                .collect::<Vec<_>>()
        };
        let readings = || {
            survey()
                .all_skills()
                .map(|(view, skill)| {
                    (
                        view.agent,
                        (skill.status, skill.name.clone(), skill.description.clone()),
                    )
                })
                .collect::<Vec<_>>()
        };
        let found = codes();
        let before = readings();
        assert_eq!(found.len(), 1, "{}", check.code);
        if found[0].fix.is_some() {
            home.perform(crate::changes::Intent::Fix {
                skills: super::checkable(&survey()),
                code: Some(check.code.into()),
            })
            .unwrap();
            assert_eq!(codes().len(), 0, "{}", check.code);
            let after = readings();
            assert!(
                after.iter().all(|(_, (status, ..))| status.is_loaded()),
                "{}: {after:?}",
                check.code
            );
            let affected: Vec<_> = before
                .iter()
                .zip(&after)
                .filter(|(before, after)| before != after)
                .map(|((id, _), _)| *id)
                .collect();
            assert!(
                check.severity != Severity::Error || affected == named,
                "{}: {affected:?}",
                check.code
            );
        } else {
            let rejecting = before.iter().filter(|(_, (status, ..))| !status.is_loaded());
            assert!(
                rejecting.into_iter().all(|(id, _)| named.contains(id)),
                "{}: {before:?}",
                check.code
            );
        }
    }
}
