use crate::base::language::msg;
use crate::checks::{Affects, Check, Hit, Run, Severity, Subject};
use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag};

pub const CHECK: Check = Check {
    code: "unclosed-fence",
    severity: Severity::Warning,
    title: "Unclosed code block",
    explanation: "All that follows reads as code, and not as instructions. A block that holds another needs a longer fence.",
    affects: Affects::Nobody,
    run: Run::OnText(run),
};

fn run(skill: &Subject) -> Vec<Hit> {
    let start = skill.body_start();
    let body = skill.text[start..].trim_end();
    if !body.contains("```") && !body.contains("~~~") {
        return Vec::new();
    }
    for (event, span) in Parser::new(body).into_offset_iter() {
        let is_fenced = matches!(event, Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(_))));
        if is_fenced && span.end == body.len() && swallows_text(&body[span.clone()]) {
            return vec![Hit::at(
                skill.line_at(start + span.start),
                msg!("This code block is never closed."),
            )];
        }
    }
    Vec::new()
}

/// A stray fence on the last line opens a block with nothing in it, which does no harm.
fn swallows_text(block: &str) -> bool {
    let Some((_, last_line)) = block.rsplit_once('\n') else {
        return false;
    };
    !last_line.ends_with("```") && !last_line.ends_with("~~~")
}
