//! One file's text, with the means to find a sign in it and to make a point of it.

use super::signs::Present;
use super::{Ability, Level, Point};
use crate::base::hash::hash;
use crate::base::{invisible, secrets, text};
use regex::bytes::Regex;
use std::cell::{Cell, OnceCell};
use std::ops::Range;

const SHOWN_CHARACTERS: usize = 240;
const HITS_OF_A_SIGN: usize = 500;
/// How far from a sign its line is read. A minified script is one line.
const REACH: usize = 1_000;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    /// Markdown and plain text, which the model reads.
    Instructions,
    Script,
    Data,
}

pub struct Text<'a> {
    pub file: &'a str,
    pub role: Role,
    /// With LF line ends.
    pub body: &'a str,
    present: Present,
    /// It has more of some sign than is read.
    pub is_cut_short: Cell<bool>,
    line_starts: OnceCell<Vec<usize>>,
    blocks: OnceCell<Vec<Block>>,
}

/// A paragraph or a fenced block of instructions, or the whole of any other file.
pub struct Block {
    pub span: Range<usize>,
    /// For a fenced block, which may name none.
    pub language: Option<String>,
    digest: OnceCell<String>,
}

/// A match of a sign: its first group, or else all of it.
#[derive(Clone, Copy)]
pub struct Hit<'a> {
    pub at: usize,
    pub text: &'a str,
}

impl Block {
    /// It shows code to write, and is not for the agent to run as it stands.
    pub fn is_sample(&self) -> bool {
        let runs = super::signs::sign!(
            r"^(?:(?:ba|z|fi)?sh|shell.*|console|terminal|p(?:ower|w)?s(?:hell|h|1)|cmd|bat|!|te?xt)?$"
        );
        self.language
            .as_ref()
            .is_some_and(|language| !runs.is_match(language.as_bytes()))
    }
}

/// The matches in any text.
pub fn hits<'a>(sign: &'static Regex, text: &'a str) -> impl Iterator<Item = Hit<'a>> {
    sign.captures_iter(text.as_bytes()).filter_map(|found| {
        let part = found.iter().skip(1).flatten().next().or(found.get(0))?;
        let span = text.floor_char_boundary(part.start())..text.ceil_char_boundary(part.end());
        Some(Hit {
            at: span.start,
            text: &text[span],
        })
    })
}

pub fn has(sign: &Regex, text: &str) -> bool {
    sign.is_match(text.as_bytes())
}

impl<'a> Text<'a> {
    pub fn new(file: &'a str, role: Role, body: &'a str) -> Self {
        Self {
            file,
            role,
            body,
            present: Present::in_text(body),
            is_cut_short: Cell::new(false),
            line_starts: OnceCell::new(),
            blocks: OnceCell::new(),
        }
    }

    /// Apart from those in a script's comments.
    pub fn find(&self, sign: &'static Regex) -> Vec<Hit<'a>> {
        if self.present.rules_out(sign) {
            return Vec::new();
        }
        let is_comment = |hit: &Hit| {
            let line = self.line_before(hit.at).trim_start();
            // `//bin/sh` is a path, and a shell carries on after the `#>` that ends a comment in PowerShell.
            ["#", "// ", "* ", "REM "].iter().any(|mark| line.starts_with(mark))
                && !line.contains("#>")
                && !line.contains("*/")
        };
        let all = hits(sign, self.body);
        self.bounded(all.filter(|hit| self.role != Role::Script || !is_comment(hit)))
    }

    /// So that no file takes long, however it is made.
    pub fn bounded<T>(&self, mut all: impl Iterator<Item = T>) -> Vec<T> {
        let first = all.by_ref().take(HITS_OF_A_SIGN).collect();
        self.is_cut_short.set(self.is_cut_short.get() || all.next().is_some());
        first
    }

    fn line_index(&self, at: usize) -> usize {
        self.starts().partition_point(|start| *start <= at) - 1
    }

    fn starts(&self) -> &[usize] {
        self.line_starts.get_or_init(|| {
            let ends = memchr::memchr_iter(b'\n', self.body.as_bytes());
            std::iter::once(0).chain(ends.map(|end| end + 1)).collect()
        })
    }

    fn line_span(&self, at: usize) -> Range<usize> {
        let index = self.line_index(at);
        let start = self.starts()[index];
        let end = self.starts().get(index + 1).map_or(self.body.len(), |next| next - 1);
        self.body.floor_char_boundary(start.max(at.saturating_sub(REACH)))
            ..self.body.floor_char_boundary(end.min(at + REACH))
    }

    pub fn line(&self, at: usize) -> &'a str {
        &self.body[self.line_span(at)]
    }

    pub fn line_before(&self, at: usize) -> &'a str {
        &self.body[self.line_span(at).start..at]
    }

    /// The line with those that carry it on, after a backslash, a pipe or an open bracket.
    pub fn statement(&self, at: usize) -> &'a str {
        let mut span = self.line_span(at);
        let goes_on = |line: &str| line.trim_end().ends_with(['\\', '|', '(', ',', '{']) || line.ends_with(" `");
        while goes_on(&self.body[span.clone()]) && span.end + 1 < self.body.len() && span.len() < REACH {
            span.end = self.line_span(self.body.ceil_char_boundary(span.end + 1)).end;
        }
        &self.body[span]
    }

    pub fn block(&self, at: usize) -> &Block {
        let blocks = self.blocks.get_or_init(|| match self.role {
            Role::Instructions => blocks_of(self.body),
            _ => vec![Block {
                span: 0..self.body.len(),
                language: None,
                digest: OnceCell::new(),
            }],
        });
        &blocks[blocks.partition_point(|block| block.span.start <= at) - 1]
    }

    /// Stands for all of a block. What a line writes or decodes can be set anywhere in it.
    pub fn digest_of_block(&self, at: usize) -> &str {
        let block = self.block(at);
        block
            .digest
            .get_or_init(|| hash(text::one_line(&self.body[block.span.clone()]).as_bytes()))
    }

    /// Two points are one if they have the same `what`, in files of one role.
    pub fn point(&self, kind: Ability, level: Level, at: usize, what: &str) -> Point {
        self.point_known_by(kind, level, at, what, "")
    }

    /// For a point that is another once `besides` is.
    pub fn point_known_by(&self, kind: Ability, level: Level, at: usize, what: &str, besides: &str) -> Point {
        let span = self.line_span(at);
        let line = secrets::mask_line(&self.body[span.clone()]);
        let before = self.body[span.start..at].chars().count();
        let skipped = before.saturating_sub(SHOWN_CHARACTERS / 2);
        let excerpt = String::from_iter(
            (skipped > 0)
                .then_some('…')
                .into_iter()
                .chain(line.chars().skip(skipped)),
        );
        Point {
            line: self.line_index(at) as u32 + 1,
            excerpt: if self.file.split('/').any(secrets::is_for_secrets) {
                String::new()
            } else {
                shown(&excerpt)
            },
            ..Point::about(self.file, kind, level, what, &format!("{:?} {besides}", self.role))
        }
    }
}

impl Point {
    /// A point about a whole file.
    pub(super) fn about(file: &str, kind: Ability, level: Level, what: &str, besides: &str) -> Self {
        let what = text::one_line(what);
        Self {
            kind,
            level,
            file: file.to_owned(),
            line: 1,
            excerpt: String::new(),
            accepted: false,
            key: hash(format!("{kind:?} {level:?} {what} {besides}").as_bytes())[..24].to_owned(),
            what: shown(&secrets::mask_line(text::start(&what, REACH))),
        }
    }
}

fn shown(text: &str) -> String {
    text::cut(&text::one_line(&invisible::spelt_out(text)), SHOWN_CHARACTERS, "…")
}

/// They cover the whole text.
fn blocks_of(body: &str) -> Vec<Block> {
    let paragraph = |start| Block {
        span: start..body.len(),
        language: None,
        digest: OnceCell::new(),
    };
    let mut blocks = vec![paragraph(0)];
    let mut start_next = |block: Block| {
        if let Some(last) = blocks.last_mut() {
            last.span.end = block.span.start;
        }
        blocks.push(block);
    };
    let mut fence = None;
    for (start, line) in text::lines(body) {
        let bare = line.trim();
        let rest = bare.trim_start_matches(['`', '~']);
        let marks = &bare[..bare.len() - rest.len()];
        match fence {
            None if marks.len() >= 3 && !rest.contains('`') => {
                fence = Some(marks);
                start_next(Block {
                    language: Some(rest.split_whitespace().next().unwrap_or_default().to_lowercase()),
                    ..paragraph(start)
                });
            }
            Some(open) if rest.is_empty() && marks.starts_with(open) => {
                fence = None;
                start_next(paragraph(start + line.len()));
            }
            None if bare.is_empty() => start_next(paragraph(start)),
            _ => {}
        }
    }
    blocks
}
