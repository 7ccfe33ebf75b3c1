use crate::base::language::say;
use crate::base::reason::Code;
use crate::base::text;
use crate::checks::{Check, Hit, Severity, Subject};

pub const CHECK: Check = Check {
    code: "text-before-fence",
    severity: Severity::Error,
    title: "Text before the frontmatter",
    explanation: "The opening --- must be the first line. After anything else, even a blank line, agents see no frontmatter.",
    agents: &["pi", "claude", "codex", "gemini", "opencode", "copilot"],
    example: Some(
        b"\n---\nname: notes\ndescription: Writes release notes from the commits. Use when preparing a release.\n---\n",
    ),
    run,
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
    let rest = text::js_trim(&skill.text);
    let blank = rest
        .starts_with("---")
        .then(|| skill.spliced(0..skill.text.find("---")?, ""))
        .flatten();
    vec![
        Hit::at(reason.line, say!("The frontmatter does not start at the very top."))
            .fix(say!("Remove the blank start"), blank),
    ]
}
