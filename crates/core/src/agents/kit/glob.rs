//! Globs as the npm package minimatch reads them: braces expand, and wildcards skip dot names.

use crate::base::paths;
use crate::disk::Disk;
use regex::Regex;
use std::path::{Path, PathBuf};

const EXPANSION_LIMIT: usize = 1024;

enum Segment {
    Literal(String),
    Wild { regex: Regex, dotted: bool },
    AnyDepth,
}

pub struct Glob {
    negated: bool,
    alternatives: Vec<Vec<Segment>>,
}

impl Glob {
    pub fn new(pattern: &str) -> Glob {
        let bare = pattern.trim_start_matches('!');
        let mut expanded = Vec::new();
        if !pattern.starts_with('#') {
            expand_braces(bare, &mut expanded);
        }
        let alternatives = expanded.iter().map(|pattern| segments(pattern)).collect();
        Glob {
            negated: (pattern.len() - bare.len()) % 2 == 1,
            alternatives,
        }
    }

    pub fn matches(&self, path: &str) -> bool {
        let parts: Vec<_> = path.split('/').collect();
        self.negated != self.alternatives.iter().any(|segments| matches(segments, &parts))
    }

    /// The paths below `root` that match, sorted, without those that have a dot name in them.
    pub fn expand(&self, disk: &Disk, root: &Path) -> Vec<PathBuf> {
        let mut found = Vec::new();
        self.alternatives
            .iter()
            .for_each(|segments| expand(disk, root, segments, &mut found));
        let mut found: Vec<_> = found.iter().map(|path| paths::tidy(path)).collect();
        found.retain(|path| {
            paths::slashed(&paths::relative(path, root))
                .split('/')
                .all(|part| part == ".." || !part.starts_with('.'))
        });
        found.sort_by(|a, b| a.as_os_str().cmp(b.as_os_str()));
        found.dedup();
        found
    }
}

fn expand_braces(pattern: &str, out: &mut Vec<String>) {
    let mut open: Vec<Vec<usize>> = Vec::new();
    for (at, c) in pattern.char_indices() {
        match (c, open.last_mut()) {
            ('{', _) => open.push(vec![at]),
            (',', Some(marks)) => marks.push(at),
            ('}', Some(_)) => {
                let mut marks = open.pop().unwrap_or_default();
                marks.push(at);
                let choices: Vec<String> = match (marks.len(), pattern[marks[0] + 1..at].split_once("..")) {
                    (3.., _) => marks
                        .windows(2)
                        .map(|pair| pattern[pair[0] + 1..pair[1]].to_owned())
                        .collect(),
                    (_, Some((low, high))) => match (low.parse::<i64>(), high.parse::<i64>()) {
                        (Ok(low), Ok(high)) => (low.min(high)..=low.max(high))
                            .take(EXPANSION_LIMIT)
                            .map(|n| n.to_string())
                            .collect(),
                        _ => continue,
                    },
                    _ => continue,
                };
                for choice in choices {
                    if out.len() < EXPANSION_LIMIT {
                        expand_braces(&[&pattern[..marks[0]], &choice, &pattern[at + 1..]].concat(), out);
                    }
                }
                return;
            }
            _ => {}
        }
    }
    out.push(pattern.to_owned());
}

fn segments(pattern: &str) -> Vec<Segment> {
    let last = pattern.matches('/').count();
    let parts = pattern
        .split('/')
        .enumerate()
        .filter(|(index, part)| !part.is_empty() || *index == 0 || *index == last);
    let mut segments: Vec<_> = parts.map(|(_, part)| segment(part)).collect();
    segments.dedup_by(|a, b| matches!((a, b), (Segment::AnyDepth, Segment::AnyDepth)));
    segments
}

fn segment(part: &str) -> Segment {
    if part == "**" {
        return Segment::AnyDepth;
    }
    let regex = part
        .contains(['*', '?', '[', '(', '\\'])
        .then(|| Regex::new(&format!("(?s)^{}$", to_regex(part))).ok());
    match regex.flatten() {
        Some(regex) => Segment::Wild {
            regex,
            dotted: part.starts_with('.'),
        },
        None => Segment::Literal(part.to_owned()),
    }
}

fn to_regex(part: &str) -> String {
    let mut out = String::new();
    let mut groups = Vec::new();
    let mut rest = part;
    while let Some(c) = rest.chars().next() {
        rest = &rest[c.len_utf8()..];
        match c {
            '@' | '+' | '*' | '?' if rest.starts_with('(') && rest.contains(')') => {
                groups.push(c);
                out.push_str("(?:");
                rest = &rest[1..];
            }
            '|' if !groups.is_empty() => out.push('|'),
            ')' if !groups.is_empty() => out.extend(
                [Some(')'), groups.pop().filter(|mark| *mark != '@')]
                    .into_iter()
                    .flatten(),
            ),
            '*' => out.push_str(".*"),
            '?' => out.push('.'),
            '[' if let Some((class, after)) = rest.split_once(']') => {
                let (negation, class) = class.strip_prefix(['!', '^']).map_or(("", class), |class| ("^", class));
                out.push_str(&format!("[{negation}{}]", regex::escape(class).replace("\\-", "-")));
                rest = after;
            }
            '\\' if let Some(escaped) = rest.chars().next() => {
                out.push_str(&regex::escape(&escaped.to_string()));
                rest = &rest[escaped.len_utf8()..];
            }
            _ => out.push_str(&regex::escape(&c.to_string())),
        }
    }
    out
}

impl Segment {
    fn accepts(&self, name: &str) -> bool {
        match self {
            Segment::Literal(text) => text == name,
            Segment::Wild { regex, dotted } => {
                !name.is_empty() && (*dotted || !name.starts_with('.')) && regex.is_match(name)
            }
            Segment::AnyDepth => !name.starts_with('.'),
        }
    }
}

fn matches(segments: &[Segment], parts: &[&str]) -> bool {
    match (segments, parts) {
        ([], _) | (_, []) => segments.is_empty() && parts.is_empty(),
        ([any @ Segment::AnyDepth], _) => parts.iter().all(|part| any.accepts(part)),
        ([any @ Segment::AnyDepth, rest @ ..], [part, later @ ..]) => {
            matches(rest, parts) || (any.accepts(part) && matches(segments, later))
        }
        ([segment, rest @ ..], [part, later @ ..]) => segment.accepts(part) && matches(rest, later),
    }
}

fn expand(disk: &Disk, at: &Path, segments: &[Segment], found: &mut Vec<PathBuf>) {
    let Some((segment, rest)) = segments.split_first() else {
        return found.extend(disk.exists(at).then(|| at.to_owned()));
    };
    if let Segment::Literal(name) = segment {
        return expand(disk, &at.join(name), rest, found);
    }
    let any_depth = matches!(segment, Segment::AnyDepth);
    if any_depth {
        expand(disk, at, rest, found);
    }
    for entry in disk
        .list(&disk.real(at))
        .unwrap_or_default()
        .iter()
        .filter(|entry| segment.accepts(&entry.name.to_string_lossy()))
    {
        // `**` does not go on through links, which also keeps it out of loops.
        let again = any_depth && entry.kind == crate::os::files::Kind::Folder;
        expand(disk, &at.join(&entry.name), if again { segments } else { rest }, found);
    }
}

#[cfg(test)]
mod tests {
    use super::Glob;

    #[test]
    fn matches_as_minimatch_does() {
        for (pattern, path, expected) in [
            ("skills/*", "skills/a", true),
            ("skills/*", "skills/a/b", false),
            ("/home/me/**", "/home/me/x/y", true),
            ("/home/me/**", "/home/me/.pi/y", false),
            ("**/.pi/*", "/home/.pi/y", true),
            ("{a,b{c,d}}", "bd", true),
            ("v{1..3}", "v2", true),
            ("@(a|b)-x", "b-x", true),
            ("[!a]x", "ax", false),
            ("a/", "a", false),
            ("a/**", "a", false),
            ("A", "a", false),
        ] {
            assert_eq!(Glob::new(pattern).matches(path), expected, "{pattern} on {path}");
        }
    }
}
