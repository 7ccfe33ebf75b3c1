//! A skill's file from Markdown that the user has pasted, with or without frontmatter.

use crate::base::error::{Error, Result};
use crate::base::language::msg;
use crate::base::limits::OPEN_BYTES;
use crate::base::reason::Code;
use crate::base::{pattern, text};
use crate::frontmatter::fence::LOOSE;

/// As a file would hold it. A chat gives a skill in a code block, and a clipboard adds blank lines.
pub fn tidied(pasted: &str) -> String {
    let text = text::with_lf(text::without_bom(pasted));
    let text = pattern!(r"\A\s*\n").replace(text.trim_end(), "");
    let block = pattern!(r"(?s)\A(?:`{3,}|~{3,})(?:markdown|md|yaml)?\n(---\n.*)\n(?:`{3,}|~{3,})\z").captures(&text);
    format!("{}\n", block.as_ref().map_or(&*text, |block| &block[1]))
}

/// With frontmatter for the name and the description to go into.
pub(super) fn with_frontmatter(pasted: &str) -> Result<String> {
    if pasted.trim().is_empty() {
        return Err(Error::Refused(msg!("There is no text to start from.")));
    } else if pasted.len() as u64 > OPEN_BYTES || pasted.contains('\0') {
        return Err(Error::Refused(msg!("A skill must be text, of at most 8 MiB.")));
    }
    let text = tidied(pasted);
    Ok(match LOOSE.find(&text) {
        Err(reason) if matches!(reason.code, Code::NoFrontmatter | Code::MisplacedFrontmatter) => {
            format!("---\nname:\ndescription:\n---\n\n{text}")
        }
        _ => text,
    })
}
