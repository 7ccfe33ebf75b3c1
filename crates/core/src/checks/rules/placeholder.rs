use crate::base::language::msg;
use crate::base::pattern;
use crate::checks::{Affects, Check, Hit, Run, Severity, Subject};

pub const CHECK: Check = Check {
    code: "placeholder",
    severity: Severity::Warning,
    title: "Template's placeholder left in",
    explanation: "The model reads the template's note to you as if it were the skill.",
    affects: Affects::Nobody,
    run: Run::OnText(run),
};

fn run(skill: &Subject) -> Vec<Hit> {
    let hit = |line| Hit::at(line, msg!("This is still the template's text."));
    let mut hits = Vec::new();
    let in_description =
        pattern!(r"^(?:\[?TODO[:\]]|\{\{[^{}]*\}\}$|<[^<>]*>$|(?i:replace (?:this )?with (?:a |the )?description))");
    if skill.description().is_some_and(|text| in_description.is_match(text)) {
        hits.push(hit(skill.line_of("description")));
    }
    // In code, or within a sentence, it is being talked about.
    for found in pattern!(r"(?m)^(?:(?:#+ )?\[TODO: |# Insert instructions below$)").find_iter(&skill.text) {
        if !skill.is_in_code(found.start()) {
            hits.push(hit(Some(skill.line_at(found.start()))));
        }
    }
    hits
}
