use crate::base::language::msg;
use crate::base::{paths, pattern};
use crate::checks::{Affects, Check, Hit, Run, Severity, Subject};
use percent_encoding::percent_decode_str;
use pulldown_cmark::{Event, Parser, Tag};
use std::collections::HashSet;
use std::path::Path;

pub const CHECK: Check = Check {
    code: "broken-link",
    severity: Severity::Warning,
    title: "Broken link or script path",
    explanation: "The instructions point at a file that is not there. Paths start at the skill's folder.",
    affects: Affects::Nobody,
    run: Run::OnText(run),
};

fn run(skill: &Subject) -> Vec<Hit> {
    let start = skill.body_start();
    let folder = paths::parent(skill.real);
    let mut named = Vec::new();
    for (event, span) in Parser::new(&skill.text[start..]).into_offset_iter() {
        match event {
            Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) => {
                let path =
                    percent_decode_str(dest_url.split(['#', '?']).next().unwrap_or_default()).decode_utf8_lossy();
                // Not an address, an absolute path or a placeholder.
                let is_relative = pattern!(r"^[\w.][\w ./+-]*$").is_match(&path) && path.contains(['.', '/']);
                if is_relative {
                    named.push((span.start, path.into_owned()));
                }
            }
            // Code that shows link syntax is an example.
            Event::Code(text) | Event::Text(text) if text.contains('/') && !text.contains("](") => {
                // A bare path may be one in the user's project, so it counts only under a folder that the skill has.
                // With a line number after it, it is from a sample of some tool's output.
                let bare = pattern!(
                    r"(?:^|[\s\x22'(=])((?:\./)?(scripts|references|assets)/[\w./-]+\.\w{1,4})(?:$|[\s\x22'),;]|:(?:$|\D)|\.(?:\s|$))"
                );
                let own = bare
                    .captures_iter(&text)
                    .filter(|found| skill.disk.holds(folder, &found[2]));
                let backticks = skill.text[start..][span.clone()].find(&*text).unwrap_or(0);
                for path in own.filter_map(|found| found.get(1)) {
                    let at = skill.text[start..].floor_char_boundary(span.start + backticks + path.start());
                    named.push((at, path.as_str().to_owned()));
                }
            }
            _ => {}
        }
    }
    named.retain(|(at, path)| !is_example(&skill.text, start + at, path));
    let mut seen = HashSet::new();
    named.retain(|(_, path)| {
        seen.insert(paths::tidy(&folder.join(path))) && skill.disk.follow(folder, Path::new(path)).1.is_none()
    });
    named
        .into_iter()
        .map(|(at, path)| Hit::at(skill.line_at(start + at), msg!("There is no {path}.", path)))
        .collect()
}

/// Whether the path stands for any path, by its own words or by those around it.
fn is_example(text: &str, at: usize, path: &str) -> bool {
    let line = text[..at].rsplit('\n').next().unwrap_or_default();
    let rest = text[at..].lines().next().unwrap_or_default();
    let is_supposed = pattern!(r"^\S+(?: \w+)? (?:would|could|might) ").is_match(rest);
    let introduces = pattern!(
        r"(?i)(?:\be\.g\.|\b(?:for example|for instance|such as)\b|\bexamples?\W{0,2}:|例如|比如)(?:[^.。]|\.\S)*$"
    );
    // One such path makes examples of those after it on its line.
    let stands_in = pattern!(r"(?i)(?:^|/)(?:path/to/|(?:foo|bar|xxx|example|filename|(?:your|my)[-_]\w+)\.\w+\b)");
    // As in `--input assets/data.json`, which shows how to call a script.
    let is_option_value = pattern!(r"\s--?[\w-]+[ =]$").is_match(line);
    is_option_value || is_supposed || introduces.is_match(line) || stands_in.is_match(path) || stands_in.is_match(line)
}
