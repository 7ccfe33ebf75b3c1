use crate::base::language::msg;
use crate::base::{pattern, vocabulary};
use crate::checks::{Affects, Check, Hit, Run, Severity, Subject};
use crate::frontmatter::{HIDE_KEY, Node};

pub const CHECK: Check = Check {
    code: "vague-description",
    severity: Severity::Hint,
    title: "Vague description",
    explanation: "The model chooses among many skills by a sentence or two. Name the task, and the words that a user would say.",
    affects: Affects::Nobody,
    run: Run::OnText(run),
};

pub fn is_vague(description: &str) -> bool {
    let filler = pattern!(
        r"(?i)\b(?:a|an|the|this|and|or|to|for|of|with|it|is|you|your|use|when|needed|necessary|skills?|helps?|helper|helpful|useful|various|general|misc\w*|things?|stuff|tasks?|tools?|utilit\w+|does|handles?|assists?|many|different|kinds?|all|some|todo|description)\b|一个|这个|技能|帮助|各种|处理|任务|事情|工具|有用|通用|用于|需要时|使用|的|便利|ツール|様々|さまざま|色々|いろいろ|タスク|スキル|作業|手伝い|支援|します|です|ます|[なをのにはがと]"
    );
    // Nearly every description has said enough after its first few words.
    let mut said = String::new();
    filler.split(description).all(|between| {
        said.extend([between, " "]);
        vocabulary::length_in_words(&said) < 3
    })
}

fn run(skill: &Subject) -> Vec<Hit> {
    if skill.field(HIDE_KEY).is_some_and(Node::is_true) || !skill.description().is_some_and(is_vague) {
        return Vec::new();
    }
    let message = msg!("The description says too little to choose by.");
    vec![Hit::at(skill.line_of("description"), message)]
}
