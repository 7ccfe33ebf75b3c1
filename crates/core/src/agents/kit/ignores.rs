//! Ignore files as Pi reads them, which is not quite as git does.
//!
//! Each line gains its folder's path as an unescaped prefix, joins one list for the whole root,
//! and is matched without regard to case.

use crate::base::reason::{Code, Reason};
use crate::base::{paths, text};
use crate::disk::Disk;
use crate::os::files::{FolderEntry, Kind};
use ignore::Match;
use ignore::gitignore::{Gitignore, GitignoreBuilder};
use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

const FILES: [&str; 3] = [".gitignore", ".ignore", ".fdignore"];

struct IgnoreFile {
    path: PathBuf,
    matcher: Gitignore,
    /// Each pattern as the matcher got it, with its line's number and text.
    lines: Vec<(String, u32, String)>,
}

#[derive(Clone, Default)]
pub struct Ignores(Vec<Arc<IgnoreFile>>);

impl Ignores {
    /// Reads a folder's ignore files. Returns the rule, if any, by which they ignore the folder itself.
    pub fn add(&mut self, disk: &Disk, root: &Path, folder: &Path, entries: &[FolderEntry]) -> Option<Reason> {
        let before = self.len();
        for name in FILES
            .iter()
            .filter(|name| entries.iter().any(|entry| entry.name == **name))
        {
            let path = folder.join(name);
            let Ok(content) = disk.read_text(&path) else { continue };
            let prefix = if folder == root {
                String::new()
            } else {
                paths::slashed(&paths::relative(folder, root)) + "/"
            };
            let numbered = content.split('\n').map(|line| line.trim_end_matches('\r')).zip(1..);
            let lines: Vec<_> = numbered
                .filter_map(|(line, n)| Some((pattern(line, &prefix)?, n, text::js_trim(line).to_owned())))
                .collect();
            let mut builder = GitignoreBuilder::new(".");
            let _ = builder.case_insensitive(true);
            for (pattern, ..) in &lines {
                // A line that is no valid pattern matches nothing, and the others still count.
                let _ = builder.add_line(None, pattern);
            }
            self.0.extend(
                builder
                    .build()
                    .ok()
                    .map(|matcher| Arc::new(IgnoreFile { path, matcher, lines })),
            );
        }
        (self.len() > before && folder != root)
            .then(|| self.matching(root, folder, true))
            .flatten()
    }

    /// The rule that ignores `path`. The last line to match decides.
    pub fn matching(&self, root: &Path, path: &Path, is_folder: bool) -> Option<Reason> {
        self.0.first()?;
        let relative = path.strip_prefix(root).ok()?;
        self.0
            .iter()
            .rev()
            .find_map(|file| match file.matcher.matched(relative, is_folder) {
                Match::None => None,
                Match::Whitelist(_) => Some(None),
                Match::Ignore(glob) => {
                    let reason = Reason::at(Code::Ignored, &file.path);
                    Some(Some(
                        match file
                            .lines
                            .iter()
                            .rfind(|(pattern, ..)| pattern.trim_end() == glob.original().trim_end())
                        {
                            Some((_, number, written)) => reason.line(*number).detail(written),
                            None => reason,
                        },
                    ))
                }
            })?
    }

    /// Whether a prefix made from one of these names could match another of them.
    pub fn may_leak(entries: &[FolderEntry]) -> bool {
        let names = || {
            entries
                .iter()
                .filter(|entry| entry.kind != Kind::File)
                .map(|entry| entry.name.to_string_lossy())
        };
        let mut seen = HashSet::new();
        names().any(|name| name.contains(['*', '?', '[', '\\']) || name.starts_with('!'))
            || (names().any(|name| name.contains(char::is_uppercase))
                && names().any(|name| !seen.insert(name.to_lowercase())))
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn truncate(&mut self, length: usize) {
        self.0.truncate(length);
    }
}

fn pattern(line: &str, prefix: &str) -> Option<String> {
    let trimmed = text::js_trim(line);
    if trimmed.is_empty() || trimmed.starts_with('#') {
        return None;
    }
    let (negation, rest) = match line.strip_prefix('!') {
        Some(rest) => ("!", rest),
        None => ("", if line.starts_with("\\!") { &line[1..] } else { line }),
    };
    let pattern = format!("{negation}{prefix}{}", rest.strip_prefix('/').unwrap_or(rest));
    // Our matcher would expand braces, and Pi's does not.
    Some(text::without_bom(&pattern).replace('{', "[{]").replace('}', "[}]"))
}
