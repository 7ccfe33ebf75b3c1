//! A skill's file from Markdown that the user has pasted, with or without frontmatter.

use crate::base::error::{Error, Result};
use crate::base::language::msg;
use crate::base::limits::OPEN_BYTES;
use crate::base::{pattern, text};
use crate::frontmatter::{self, fence::LOOSE};
use std::ops::Range;

/// Around a skill that is shorter still, this many characters are instructions of their own, with an example in them.
const LONGEST_CHAT: usize = 1000;

pub struct Pasted {
    /// With LF, and without the blank lines that a clipboard adds.
    pub whole: String,
    /// Where the skill is in a chat's answer. Any other text is the skill as a whole.
    skill: Range<usize>,
}

impl Pasted {
    pub fn new(pasted: &str) -> Pasted {
        let text = text::with_lf(text::without_bom(pasted));
        let whole = format!("{}\n", pattern!(r"\A\s*\n").replace(text.trim_end(), ""));
        let is_the_point = |skill: &Range<usize>| {
            let around = whole.chars().count() - whole[skill.clone()].chars().count();
            is_a_whole_skill(&whole[skill.clone()]) && (around <= LONGEST_CHAT || 2 * skill.len() > whole.len())
        };
        let found = find_skill(&whole).filter(is_the_point);
        Pasted {
            skill: found.unwrap_or(0..whole.len()),
            whole,
        }
    }

    pub fn skill(&self) -> &str {
        &self.whole[self.skill.clone()]
    }

    /// The words before and after the skill, on one line.
    pub fn around(&self) -> String {
        let lines = self.whole[..self.skill.start]
            .lines()
            .chain(self.whole[self.skill.end..].lines());
        text::one_line(&Vec::from_iter(lines.filter(|line| fence_of(line).is_none())).join(" "))
            .trim()
            .to_owned()
    }
}

/// The length of a code fence, and whether it names a language, which only an opening one can.
fn fence_of(line: &str) -> Option<(usize, bool)> {
    let found = pattern!(r"^(`{3,}|~{3,})\s*(\S*)").captures(line)?;
    Some((found[1].len(), !found[2].is_empty()))
}

/// From the first `---` that is not at the top, to the end of the code block that it opens, or else of the text.
fn find_skill(whole: &str) -> Option<Range<usize>> {
    let lines = Vec::from_iter(text::lines(whole));
    let first = lines
        .iter()
        .position(|(at, line)| *line == "---\n" && has_frontmatter(&whole[*at..]))?;
    let start = lines[first].0;
    let Some((length, _)) = fence_of(lines[first.checked_sub(1)?].1) else {
        return Some(start..whole.len());
    };
    // Chats put blocks inside a block without making its fence longer.
    let fences = lines[first..]
        .iter()
        .filter_map(|(at, line)| Some((*at, fence_of(line).filter(|(inner, _)| *inner >= length)?.1)));
    let mut fences = fences.peekable();
    while let Some((at, names_a_language)) = fences.next() {
        if !names_a_language && fences.peek().is_none_or(|(_, next_opens)| *next_opens) {
            return Some(start..at);
        }
        fences.next();
    }
    Some(start..whole.len())
}

fn is_a_whole_skill(text: &str) -> bool {
    let has = |key| frontmatter::field(text.as_bytes(), key).is_some();
    has("name") && has("description") && !frontmatter::fence::body(text).trim().is_empty()
}

/// A text may also open with a rule.
fn has_frontmatter(text: &str) -> bool {
    pattern!(r"\A---[ \t]*\n(?:\s*#.*\n)*\s*[\w-]+\s*[:：]").is_match(text)
}

/// With frontmatter for the name and the description to go into.
pub(super) fn with_frontmatter(text: &str) -> Result<String> {
    if text.trim().is_empty() {
        return Err(Error::Refused(msg!("There is no text to start from.")));
    } else if text.len() as u64 > OPEN_BYTES || text.contains('\0') {
        return Err(Error::Refused(msg!("A skill must be text, of at most 8 MiB.")));
    } else if !has_frontmatter(text) {
        return Ok(format!("---\nname:\ndescription:\n---\n\n{text}"));
    }
    match LOOSE.find(text) {
        Ok(_) => Ok(text.to_owned()),
        Err(_) => Err(Error::Refused(msg!("The frontmatter has no closing --- line."))),
    }
}
