//! Looks for a text in every text file of every skill.

use super::readable::Readable;
use super::{Survey, Target};
use crate::base::error::{Error, Result};
use crate::base::language::msg;
use crate::base::{invisible, secrets, text};
use crate::disk::Disk;
use grep_matcher::Matcher;
use grep_regex::{RegexMatcher, RegexMatcherBuilder};
use grep_searcher::{BinaryDetection, Searcher, SearcherBuilder, sinks};
use rayon::prelude::*;
use std::path::{Path, PathBuf};

const LONGEST_QUERY: usize = 1_000;
/// A long line is shown from so many characters before the match.
const LEAD: usize = 40;
const SHOWN_CHARACTERS: usize = 200;

pub struct FoundLine {
    /// The path inside the skill.
    pub file: String,
    /// The file, by the way that the skill is reached.
    pub path: PathBuf,
    /// Counted from 1.
    pub line: u64,
    /// With secrets masked and invisible characters spelt out.
    pub text: String,
}

pub struct Found<'t> {
    /// Those that have the text.
    pub skills: Vec<(&'t Target, Vec<FoundLine>)>,
    /// The files and folders that could not be searched.
    pub unread: Vec<PathBuf>,
}

pub struct Search {
    matcher: RegexMatcher,
    /// The most lines that are wanted of one skill.
    limit: usize,
}

impl Search {
    /// The text is taken as it is, in any case.
    pub fn new(text: &str, limit: usize) -> Result<Self> {
        if text.trim().is_empty() || text.contains(['\n', '\r', '\0']) || text.len() > LONGEST_QUERY {
            return Err(Error::Refused(msg!(
                "A search takes one line of text, of at most 1,000 bytes."
            )));
        }
        let mut builder = RegexMatcherBuilder::new();
        builder
            .fixed_strings(true)
            .case_insensitive(true)
            .line_terminator(Some(b'\n'));
        let matcher = builder.build(text).map_err(Error::refused)?;
        Ok(Self { matcher, limit })
    }

    /// It ends early once `go_on` says no.
    pub fn run<'t>(&self, survey: &Survey, skills: &'t [Target], go_on: impl Fn() -> bool + Sync) -> Found<'t> {
        let disk = survey.disk.aside();
        let searcher = || {
            (
                SearcherBuilder::new()
                    .binary_detection(BinaryDetection::quit(0))
                    .build(),
                self.matcher.clone(),
            )
        };
        let all: Vec<_> = (skills.par_iter().filter(|_| go_on()))
            .map_init(searcher, |(searcher, matcher), skill| {
                (skill, self.in_skill(survey, &disk, skill, searcher, matcher))
            })
            .collect();
        let unread = all.iter().flat_map(|(_, (_, unread))| unread).cloned().collect();
        let found = all.into_iter().map(|(skill, (lines, _))| (skill, lines));
        Found {
            skills: found.filter(|(_, lines)| !lines.is_empty()).collect(),
            unread,
        }
    }

    fn in_skill(
        &self,
        survey: &Survey,
        disk: &Disk,
        skill: &Target,
        searcher: &mut Searcher,
        matcher: &RegexMatcher,
    ) -> (Vec<FoundLine>, Vec<PathBuf>) {
        let (mut lines, mut unread) = (Vec::new(), Vec::new());
        let files = survey.readable_files(disk, skill, true);
        // A skill inside this one has its own lines.
        let is_another_skill = |(name, file): &&(String, Readable)| {
            name.contains('/')
                && matches!(file, Readable::File(real) if crate::base::paths::is_skill_md(real) && survey.verdicts(real).next().is_some())
        };
        let inner = Vec::from_iter(
            files
                .iter()
                .filter(is_another_skill)
                .filter_map(|(name, _)| Path::new(name).parent()),
        );
        for (index, (name, file)) in files.iter().enumerate() {
            let path = || {
                if index == 0 {
                    skill.path.clone()
                } else {
                    crate::base::paths::native(&skill.path.with_file_name(name))
                }
            };
            let real = match file {
                _ if lines.len() >= self.limit => break,
                _ if inner.iter().any(|folder| Path::new(name).starts_with(folder)) => continue,
                Readable::File(real) | Readable::Link { file: Some(real), .. } => real,
                Readable::Refused | Readable::TheRest | Readable::Link { is_inside: false, .. } => {
                    unread.push(path());
                    continue;
                }
                _ => continue,
            };
            let sink = sinks::Lossy(|line, text| {
                lines.push(FoundLine {
                    file: name.clone(),
                    path: path(),
                    line,
                    text: shown(matcher, name, text),
                });
                Ok(lines.len() < self.limit)
            });
            if disk
                .open_real(real)
                .and_then(|file| searcher.search_reader(matcher, file, sink))
                .is_err()
            {
                unread.push(path());
            }
        }
        (lines, unread)
    }
}

fn shown(matcher: &RegexMatcher, file: &str, line: &str) -> String {
    let line = line.trim();
    let start = matcher
        .find(line.as_bytes())
        .ok()
        .flatten()
        .map_or(0, |found| found.start());
    let skipped = if line.len() > SHOWN_CHARACTERS {
        line[..start].chars().count().saturating_sub(LEAD)
    } else {
        0
    };
    let masked = match file.split('/').any(secrets::is_for_secrets) {
        true => secrets::mask_whole(line),
        false => secrets::mask_line(line),
    };
    let rest = &masked[text::start(&masked, skipped).len()..];
    let mark = if skipped > 0 { "…" } else { "" };
    format!(
        "{mark}{}",
        invisible::spelt_out(&text::cut(rest, SHOWN_CHARACTERS, "…"))
    )
}
