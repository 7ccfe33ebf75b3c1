use crate::base::language::msg;
use crate::base::reason::Code;
use crate::checks::{Affects, Check, Fix, Hit, Run, Severity, Subject};
use crate::frontmatter::{HIDE_KEY, Node};
use crate::model::Status;

pub const CHECK: Check = Check {
    code: "partly-hidden",
    severity: Severity::Warning,
    title: "Hidden from some agents only",
    explanation: "Codex ignores disable-model-invocation and reads agents/openai.yaml, which the others ignore. Gemini CLI and OpenCode read neither, and can only switch a skill off.",
    affects: Affects::Nobody,
    run: Run::OnText(run),
};

fn run(skill: &Subject) -> Vec<Hit> {
    let flagged = skill.field(HIDE_KEY).is_some_and(Node::is_true);
    let verdicts: Vec<_> = skill.survey.verdicts(skill.real).collect();
    let by_policy = verdicts.iter().any(|(_, verdict)| {
        verdict
            .reason
            .as_ref()
            .is_some_and(|reason| reason.code == Code::HidePolicy)
    });
    let listing: Vec<_> = verdicts
        .iter()
        .filter(|(_, verdict)| verdict.status == Status::Listed)
        .map(|(view, _)| view.agent)
        .collect();
    if !(flagged || by_policy) || listing.is_empty() {
        return Vec::new();
    }
    let names = listing.iter().map(|agent| agent.name()).collect::<Vec<_>>().join(", ");
    let can_hide = listing.iter().any(|agent| agent.rules().can_hide);
    let mut hit = Hit::at(
        skill.line_of(HIDE_KEY),
        msg!(
            "It is meant to be hidden, but is still listed by {agents}.",
            agents = names
        ),
    );
    if can_hide {
        hit = hit.fix(msg!("Hide it wherever that is possible"), Fix::Hide);
    }
    vec![hit]
}
