//! A skill's file from Markdown that the user has pasted, with or without frontmatter.

use crate::base::error::{Error, Result};
use crate::base::language::msg;
use crate::base::limits::OPEN_BYTES;

use crate::base::{pattern, text};
use crate::frontmatter::fence::LOOSE;

/// So much around a whole skill is a chat's own words, and no part of the skill.
const CHAT_WORDS: usize = 500;

/// As a file would hold it. A chat gives a skill in a code block, and a clipboard adds blank lines.
pub fn tidied(pasted: &str) -> String {
    let text = text::with_lf(text::without_bom(pasted));
    let text = pattern!(r"\A\s*\n").replace(text.trim_end(), "");
    let in_a_block = pattern!(r"(?ms)\A(.*?)^(?:`{3,}|~{3,})(?:markdown|md|yaml)?\n(---\n.*)\n(?:`{3,}|~{3,})$(.*)\z");
    let after_words = pattern!(r"(?ms)\A(.*?)^(---\n.*)()\z");
    let is_all_that_matters = |found: &regex::Captures| {
        found[1].len() + found[3].len() <= CHAT_WORDS && !text.starts_with(['#', '-']) && has_frontmatter(&found[2])
    };
    let found = in_a_block.captures(&text).or_else(|| after_words.captures(&text));
    format!(
        "{}\n",
        found
            .as_ref()
            .filter(|found| is_all_that_matters(found))
            .map_or(&*text, |found| &found[2])
    )
}

/// A text may also open with a rule.
fn has_frontmatter(text: &str) -> bool {
    let has_a_key = |yaml: &str| pattern!(r"(?mi)^\s*(?:name|description)\s*[:：]").is_match(yaml);
    LOOSE.find(text).map_or_else(
        |_| text.starts_with("---") && has_a_key(text),
        |block| has_a_key(&text[block.yaml]),
    )
}

/// With frontmatter for the name and the description to go into.
pub(super) fn with_frontmatter(pasted: &str) -> Result<String> {
    if pasted.trim().is_empty() {
        return Err(Error::Refused(msg!("There is no text to start from.")));
    } else if pasted.len() as u64 > OPEN_BYTES || pasted.contains('\0') {
        return Err(Error::Refused(msg!("A skill must be text, of at most 8 MiB.")));
    }
    let text = tidied(pasted);
    if !has_frontmatter(&text) {
        return Ok(format!("---\nname:\ndescription:\n---\n\n{text}"));
    }
    match LOOSE.find(&text) {
        Ok(_) => Ok(text),
        Err(_) => Err(Error::Refused(msg!("The frontmatter has no closing --- line."))),
    }
}
