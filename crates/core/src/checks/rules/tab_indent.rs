use crate::base::language::msg;
use crate::base::text;
use crate::checks::intended;
use crate::checks::{Affects, Check, Hit, Run, Severity, Subject};
use crate::frontmatter::repair;

pub const CHECK: Check = Check {
    code: "tab-indent",
    severity: Severity::Error,
    title: "Indented with a tab",
    explanation: "YAML allows only spaces for indents.",
    affects: Affects::Misreaders,
    run: Run::OnText(run),
};

pub fn run(skill: &Subject) -> Vec<Hit> {
    let (Ok(yaml), Some(_)) = (skill.yaml.clone(), &skill.fault) else {
        return Vec::new();
    };
    let mut first = None;
    let mut mended = String::new();
    // Whether indented lines can be entries of the last key at the margin.
    let mut takes_entries = false;
    let mut follows_spaces = false;
    for (at, line) in text::lines(&skill.text[yaml.clone()]) {
        let at = yaml.start + at;
        let Some(spaced) = repair::untabbed(line) else {
            if let Some((_, value)) = repair::split(line).filter(|_| !line.starts_with(' ')) {
                takes_entries = value.is_empty() || value.starts_with(['#', '&', '{', '[']);
            }
            follows_spaces = line.starts_with(' ');
            mended.push_str(line);
            continue;
        };
        let goes_on_below = skill.text[at + line.len()..yaml.end]
            .trim_start_matches('\n')
            .starts_with(' ');
        let has_a_value =
            repair::split(line).is_some_and(|(_, value)| !value.is_empty() && !value.starts_with(['|', '>']));
        let is_inside_a_value = goes_on_below && has_a_value;
        let is_repeated = repair::split(line).is_some_and(|(key, _)| {
            skill.text[yaml.clone()]
                .lines()
                .any(|other| other.starts_with(&format!("{key}:")))
        });
        let is_stray = !takes_entries && !is_inside_a_value && !is_repeated && is_a_key(line, &mended, follows_spaces);
        follows_spaces = false;
        first.get_or_insert((at, is_stray));
        if is_stray {
            takes_entries = repair::split(line).is_some_and(|(_, value)| value.is_empty());
            mended.push_str(line.trim_start());
        } else if intended::breaks_a_word(&skill.text, at) && !takes_entries && !is_in_literal(&mended) {
            mended.pop();
            mended.push_str(line.trim_start());
        } else {
            mended.push_str(&spaced);
        }
    }
    let Some((at, is_stray)) = first else {
        return Vec::new();
    };
    let label = if is_stray {
        msg!("Remove the tab")
    } else {
        msg!("Indent with spaces")
    };
    let hit = Hit::at(skill.line_at(at), msg!("This line is indented with a tab."));
    vec![hit.fix(label, skill.spliced(yaml, &mended))]
}

/// Below a value that takes no entries, a line is a key of its own, or more of that value. In a block whose lines all
/// start with tabs, a tab tells nothing.
fn is_a_key(line: &str, above: &str, block_has_spaces: bool) -> bool {
    let is_lower_case = repair::split(line).is_some_and(|(key, _)| !key.contains(char::is_uppercase));
    if last_value(above).starts_with(['|', '>']) {
        return block_has_spaces && intended::is_known_entry(line);
    }
    (intended::is_known_entry(line) || is_lower_case) && !intended::breaks_off(above.trim_end())
}

fn is_in_literal(above: &str) -> bool {
    last_value(above).starts_with('|')
}

/// How the value of the last key at the margin starts.
fn last_value(above: &str) -> &str {
    let mut at_margin = above.lines().rev().filter(|line| !line.starts_with(' '));
    at_margin.find_map(repair::split).map_or("", |(_, value)| value)
}
