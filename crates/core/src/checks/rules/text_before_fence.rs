use crate::base::language::msg;
use crate::base::reason::Code;
use crate::base::text;
use crate::checks::{Affects, Check, Hit, Run, Severity, Subject};

pub const CHECK: Check = Check {
    code: "text-before-fence",
    severity: Severity::Error,
    title: "Text before the frontmatter",
    explanation: "The opening --- must be the first line. After anything else, even a blank line, agents see no frontmatter.",
    affects: Affects::Misreaders,
    run: Run::OnText(run),
};

fn run(skill: &Subject) -> Vec<Hit> {
    let Some(reason) = skill
        .yaml
        .as_ref()
        .err()
        .filter(|reason| reason.code == Code::MisplacedFrontmatter)
    else {
        return Vec::new();
    };
    let mut hit = Hit::at(reason.line, msg!("The frontmatter does not start at the very top."));
    if text::js_trim(&skill.text).starts_with("---")
        && let Some(fence) = skill.text.find("---")
    {
        hit = hit.fix(msg!("Remove the blank start"), skill.spliced(0..fence, ""));
    }
    vec![hit]
}
