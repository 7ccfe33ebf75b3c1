//! Characters that a reader does not see and a model does: finding them, and spelling them out.

use super::{pattern, text};
use std::borrow::Cow;
use std::ops::Range;

/// Unicode's tag characters are ASCII, moved up by this much.
const TAGS: u32 = 0xe0000;

/// Each run of them, apart from those that emoji and writing systems need.
pub fn runs(text: &str) -> Vec<Range<usize>> {
    let may_be_one = |byte: u8| byte >= 0x7f || (byte < 0x20 && !matches!(byte, b'\t' | b'\n' | b'\r'));
    if !text::has_byte(text, may_be_one) {
        return Vec::new();
    }
    let all = pattern!(r"[\p{Default_Ignorable_Code_Point}\p{Cc}--[\t\n\r\x0c]]+").find_iter(text);
    all.map(|run| run.range())
        .filter(|run| !is_natural(text, run))
        .collect()
}

fn is_natural(text: &str, run: &Range<usize>) -> bool {
    let before = text[..run.start].chars().next_back();
    let after = text[run.end..].chars().next();
    let is_beyond_latin = |c: Option<char>| c.is_some_and(|c| c > '\u{24f}' || matches!(c, '©' | '®'));
    match &text[run.clone()] {
        "\u{feff}" => before.is_none(),
        "\u{fe0e}" | "\u{fe0f}" => is_beyond_latin(before) || after == Some('\u{20e3}'),
        "\u{200c}" | "\u{200d}" | "\u{fe0f}\u{200d}" => is_beyond_latin(before),
        "\u{200e}" | "\u{200f}" | "\u{61c}" => is_beyond_latin(before) || is_beyond_latin(after),
        tags => before == Some('🏴') && matches!(&*tagged_text(tags), "gbeng" | "gbsct" | "gbwls") && tags.len() == 24,
    }
}

fn tagged_text(run: &str) -> String {
    let plain = |c: char| char::from_u32((c as u32).checked_sub(TAGS)?).filter(|c| (' '..='~').contains(c));
    run.chars().filter_map(plain).collect()
}

/// One run as a reader can see it. Tag characters also give the text that they stand for.
pub fn spelling(run: &str) -> String {
    let code = |c: char| format!("U+{:04X}", c as u32);
    match (run.chars().next(), tagged_text(run)) {
        (Some(first), tagged) if tagged.len() > 1 => format!("<{}… \"{tagged}\">", code(first)),
        _ => run.chars().map(|c| format!("<{}>", code(c))).collect(),
    }
}

pub fn spelt_out(text: &str) -> Cow<'_, str> {
    let runs = runs(text);
    if runs.is_empty() {
        return text.into();
    }
    part_spelt_out(text, 0..text.len(), &runs).into()
}

/// A part of the text whose `runs` these are. Whether a character is natural depends on its neighbours.
pub fn part_spelt_out(text: &str, part: Range<usize>, runs: &[Range<usize>]) -> String {
    let mut shown = String::new();
    let mut at = part.start;
    for run in runs.iter().filter(|run| run.start < part.end && part.start < run.end) {
        let (start, end) = (run.start.max(at), run.end.min(part.end));
        shown += &text[at..start];
        shown += &spelling(&text[start..end]);
        at = end;
    }
    shown + &text[at..part.end]
}
