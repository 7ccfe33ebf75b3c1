use crate::base::language::msg;
use crate::base::{pattern, vocabulary};
use crate::checks::{Affects, Check, Hit, Run, Severity, Subject};
use crate::frontmatter::{HIDE_KEY, Node};

pub const CHECK: Check = Check {
    code: "no-trigger",
    severity: Severity::Hint,
    title: "Says what, but not when",
    explanation: "A description that also says when to use the skill is picked more reliably. This is judged in English, Chinese and Japanese only.",
    affects: Affects::Nobody,
    run: Run::OnText(run),
};

fn run(skill: &Subject) -> Vec<Hit> {
    let says_when = pattern!(
        r"(?i)\b(?:when|whenever|if|before|after|during|while|triggers?|triggered|activates?|invoke[ds]?|asks?|asked|mentions?|use[ds]? (?:it |this |this skill |\w+ly |only )?(?:for|to|on|in|at|with|as)|(?:ideal|useful|best|perfect) for)\b|[,.;] for\b|[时時当當]|如果|若|适用|適用|用于|用於|触发|觸發|场景|場景|之前|之后|とき|場合|際|たら|なら|に使|で使|前に|後に"
    );
    // Other languages that use Latin letters have their own words for it.
    let is_judged = |text: &str| {
        text.contains(vocabulary::is_cjk)
            || (!text.contains(|c: char| c.is_alphabetic() && !c.is_ascii())
                && pattern!(r"(?i)\b(?:the|and|for|with|from|to|of|an?)\b").is_match(text))
    };
    let is_chosen_by_model = !skill.field(HIDE_KEY).is_some_and(Node::is_true) && skill.field("when_to_use").is_none();
    let lacking = skill.description().filter(|text| {
        is_chosen_by_model && is_judged(text) && !says_when.is_match(text) && !super::vague_description::is_vague(text)
    });
    if lacking.is_none() {
        return Vec::new();
    }
    let message = msg!("The description does not say when to use the skill.");
    vec![Hit::at(skill.line_of("description"), message)]
}
