use crate::base::language::say;
use crate::checks::lines::Written;
use crate::checks::{Check, Hit, Severity, Subject};
use crate::frontmatter::repair;

pub const CHECK: Check = Check {
    code: "needs-quotes",
    severity: Severity::Error,
    title: "Value needs quotes",
    explanation: "A value that starts with a bracket, a backtick, @, *, & or !, or that goes on after a closing quote, is YAML syntax and not text.",
    agents: &["pi", "opencode", "copilot"],
    example: Some(b"---\nname: notes\ndescription: Writes release notes from the commits. Use when preparing a release.\nargument-hint: [from] [to]\n---\n"),
    run,
};

const TEXT_KEYS: [&str; 3] = ["name", "description", "argument-hint"];

pub fn run(skill: &Subject) -> Vec<Hit> {
    let hit = |entry: &Written| {
        let (value, wants_text) = (
            skill.value(entry),
            entry.is_top_level && TEXT_KEYS.contains(&entry.key.as_str()),
        );
        let is_syntax = value.starts_with(['[', '{', '`', '@', '*', '%', '"', '\''])
            && skill.fault.is_some()
            && !repair::parses_alone(value);
        let swallows_a_word = value.starts_with(['&', '!'])
            && !value.starts_with("!!")
            && value.contains(' ')
            && !skill.text.contains(&format!("*{}", value[1..].split(' ').next()?));
        let is_misread = wants_text && (value.starts_with('[') || swallows_a_word);
        // An unclosed quote or list, or a bad escape, could be mended in more than one way.
        let is_closed = |open, close| !value.starts_with(open) || value[1..].contains(close);
        let is_clear = is_closed('"', '"')
            && is_closed('\'', '\'')
            && (wants_text || (is_closed('[', ']') && !value.starts_with('{')))
            && !(repair::is_quoted(value) && value.matches('"').count() != 4);
        let hit = Hit::at(
            entry.line,
            say!("The {key} is read as YAML syntax, not as text.", key = entry.key),
        );
        ((is_syntax || is_misread) && entry.at_margin.is_empty())
            .then(|| hit.fix(say!("Put it in quotes"), skill.quoted(entry).filter(|_| is_clear)))
    };
    skill.written.iter().filter_map(hit).collect()
}
