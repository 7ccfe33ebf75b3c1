//! Finds the frontmatter between its `---` fences. Each agent draws them a little differently.

use super::SIZE_LIMIT;
use crate::base::language::msg;
use crate::base::reason::{Code, Reason};
use crate::base::text;
use std::ops::Range;

/// One agent's rules for the fences. Lines are passed without their ends.
pub struct Fences {
    pub bom: bool,
    /// A carriage return alone ends a line.
    pub lone_cr: bool,
    /// Given the first line, how many of its bytes belong to the fence; `None` if it is no fence.
    pub opens: fn(&str) -> Option<usize>,
    /// Given a later line, where in it the closing fence starts.
    pub closes: fn(&str) -> Option<usize>,
    pub may_stay_open: bool,
    /// Blank lines may come before the opening fence.
    pub blank_lines_first: bool,
}

#[derive(Debug, PartialEq)]
pub struct Block {
    pub yaml: Range<usize>,
    /// The offset just after the closing `---`.
    pub body: usize,
}

pub fn whole_line(line: &str) -> Option<usize> {
    (line.trim_end() == "---").then_some(line.len())
}

pub fn line_start(line: &str) -> Option<usize> {
    line.starts_with("---").then_some(0)
}

/// The most forgiving fences, which are Pi's: it skips four characters, whatever the fourth is.
pub const LOOSE: Fences = Fences {
    bom: true,
    lone_cr: true,
    opens: |line| {
        let rest = line.strip_prefix("---")?;
        Some(if rest.trim_matches(' ').is_empty() {
            line.len()
        } else {
            3 + rest.chars().next()?.len_utf8()
        })
    },
    closes: line_start,
    may_stay_open: false,
    blank_lines_first: false,
};

impl Fences {
    pub fn find(&self, text: &str) -> Result<Block, Reason> {
        let skipped = text.len() - text::without_bom(text).len();
        let mut lines =
            text::lines(&text[skipped..]).map(|(at, line)| (at + skipped, line, line.trim_end_matches(['\r', '\n'])));
        let Some((at, line, first)) = lines.find(|(_, _, line)| !self.blank_lines_first || !line.trim().is_empty())
        else {
            return Err(Code::NoFrontmatter.into());
        };
        let ends_well = self.lone_cr || !line.ends_with('\r');
        let opening = if ends_well { (self.opens)(first) } else { None };
        let Some(fence) = opening else {
            return Err(why_none(text));
        };
        if skipped > 0 && !self.bom {
            return Err(Reason::from(Code::Bom).line(1));
        }
        let start = at + if fence == first.len() { line.len() } else { fence };
        let closing = lines.find_map(|(at, _, line)| Some(at + (self.closes)(line)?));
        if closing.unwrap_or(text.len()) - start > SIZE_LIMIT {
            return Err(Reason::from(Code::PastLimit).detail(msg!("its frontmatter is larger than 256 KiB")));
        }
        match closing {
            Some(end) => Ok(Block {
                yaml: start..end,
                body: end + text[end..].find("---").map_or(0, |at| at + 3),
            }),
            None if self.may_stay_open => Ok(Block {
                yaml: start..text.len(),
                body: text.len(),
            }),
            None => Err(Reason::from(Code::UnclosedFrontmatter).line(1)),
        }
    }
}

/// Tells frontmatter that starts in the wrong place from none at all.
fn why_none(text: &str) -> Reason {
    let lines: Vec<_> = text::lines(text)
        .map(|(_, line)| text::js_trim(line))
        .take(10)
        .collect();
    let has_key = |line: &str| ["name:", "description:"].iter().any(|key| line.starts_with(key));
    let opens = |index: usize| {
        lines[..index].iter().all(|line| line.is_empty()) || lines[index + 1..].iter().take(3).any(|line| has_key(line))
    };
    match lines
        .iter()
        .position(|line| line.starts_with("---"))
        .filter(|index| opens(*index))
    {
        Some(index) => Reason::from(Code::MisplacedFrontmatter).line(index as u32 + 1),
        None => Code::NoFrontmatter.into(),
    }
}

/// The instructions: everything after the frontmatter, or the whole text if there is none.
pub fn body(text: &str) -> &str {
    LOOSE
        .find(text)
        .map_or(text::without_bom(text), |block| &text[block.body..])
}
