//! The start of a skill file, kept for all agents to read in their own ways.

use crate::base::text;
use crate::frontmatter::{self, Parsed};
use std::ops::Range;
use std::sync::{Arc, OnceLock};

/// How much of a file a scan reads: enough for the largest frontmatter we accept.
pub const READ_LIMIT: u64 = 1 << 20;

pub struct Document {
    /// The text up to the last place where any agent could close the frontmatter, BOM included.
    pub head: String,
    pub size: u64,
    pub utf8: bool,
    pub utf16: bool,
    parsed: OnceLock<(Range<usize>, Arc<Parsed>)>,
    description: OnceLock<Arc<str>>,
}

impl Document {
    pub fn new(bytes: &[u8], size: u64) -> Self {
        let (utf8, decoded) = match simdutf8::compat::from_utf8(bytes) {
            Ok(text) => (true, text.into()),
            // A character cut in two by the read limit is no fault of the file's.
            Err(error) => (
                error.error_len().is_none() && size > READ_LIMIT,
                String::from_utf8_lossy(bytes),
            ),
        };
        let utf16 = matches!(bytes, [0xff, 0xfe, ..] | [0xfe, 0xff, ..]);
        Self {
            head: head(&decoded).to_owned(),
            size,
            utf8,
            utf16,
            parsed: OnceLock::new(),
            description: OnceLock::new(),
        }
    }

    /// One copy of a description for all that read it alike: the parsed one, or else the first that differs from it.
    pub fn shared(&self, description: Arc<str>) -> Arc<str> {
        let is_alike = |known: &Arc<str>| Arc::ptr_eq(known, &description) || *known == description;
        let yaml = self.parsed.get().and_then(|(_, parsed)| parsed.as_ref().as_ref().ok());
        let parsed = yaml.and_then(|yaml| yaml.root.get("description")?.shared_text());
        let other = || Some(self.description.get_or_init(|| description.clone()).clone());
        let known = parsed.filter(is_alike).or_else(|| other().filter(is_alike));
        known.unwrap_or(description)
    }

    /// Parses this part of the head. Agents nearly always agree on the part, and then share the work.
    pub fn yaml(&self, range: Range<usize>) -> Arc<Parsed> {
        let parse = || Arc::new(frontmatter::parse(&self.head, range.clone()));
        match self.parsed.get_or_init(|| (range.clone(), parse())) {
            (known, parsed) if *known == range => parsed.clone(),
            _ => parse(),
        }
    }
}

fn head(text: &str) -> &str {
    const PREAMBLE_LINES: usize = 8;
    let mut lines = text::lines(text);
    let opening = lines
        .by_ref()
        .take(PREAMBLE_LINES)
        .find(|(_, line)| text::js_trim(line).starts_with("---"));
    if opening.is_none() {
        return &text[..text.floor_char_boundary(64)];
    }
    let closing = lines.find(|(_, line)| line.trim_end_matches(['\r', '\n']) == "---");
    let end = closing.map_or(text.len(), |(start, line)| start + line.len());
    &text[..text.floor_char_boundary(end.min(frontmatter::SIZE_LIMIT + 1024))]
}
