//! A skill as the checks see it, with the small tools that they share.

use super::lines::{self, Written};
use super::{Fix, intended};
use crate::base::reason::Reason;
use crate::base::{paths, text};
use crate::disk::{Clutter, Disk};
use crate::frontmatter::edit::{self, New};
use crate::frontmatter::fence::LOOSE;
use crate::frontmatter::{self, Node, double_quote, quote};
use crate::os::files::Kind;
use crate::survey::Survey;
use pulldown_cmark::{Event, Parser, Tag};
use std::cell::OnceCell;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::rc::Rc;

/// Larger files beside the skill's own are data, and are not read.
const OTHER_FILE_LIMIT: u64 = 512 << 10;
const OTHER_FILES: usize = 500;

pub struct Subject<'a> {
    pub survey: &'a Survey,
    pub disk: &'a Disk,
    pub real: &'a Path,
    /// `None` for a loose file.
    pub folder: Option<PathBuf>,
    pub bytes: Vec<u8>,
    /// Decoded, with LF line ends and no BOM.
    pub text: String,
    /// Where the YAML is, or why there is none.
    pub yaml: Result<Range<usize>, Reason>,
    /// Why it is not valid YAML.
    pub fault: Option<Reason>,
    /// The values, if the YAML is valid.
    pub fields: Option<Node>,
    /// The first key that appears twice in them.
    pub repeated: Option<Reason>,
    pub written: Vec<Written>,
    code_spans: OnceCell<Vec<Range<usize>>>,
    others: Rc<OnceCell<Vec<OtherFile>>>,
}

pub struct OtherFile {
    pub name: String,
    pub path: PathBuf,
    /// Empty for a link, and for what is large or not text.
    pub text: String,
}

pub fn is_utf16(bytes: &[u8]) -> bool {
    matches!(bytes, [0xff, 0xfe, ..] | [0xfe, 0xff, ..])
}

impl<'a> Subject<'a> {
    pub fn new(survey: &'a Survey, disk: &'a Disk, real: &'a Path, bytes: Vec<u8>) -> Self {
        let decoded = if is_utf16(&bytes)
            && let Some(text) = text::from_utf16(&bytes)
        {
            text
        } else {
            String::from_utf8_lossy(&bytes).into_owned()
        };
        let text = text::with_lf(text::without_bom(&decoded));
        let yaml = LOOSE.find(&text).map(|block| block.yaml);
        let mut fault = None;
        let mut fields = None;
        let mut repeated = None;
        let mut written = Vec::new();
        if let Ok(range) = &yaml {
            match frontmatter::parse(&text, range.clone()) {
                Ok(parsed) => (fields, repeated) = (Some(parsed.root), parsed.repeated),
                Err(reason) => fault = Some(reason),
            }
            written = lines::written(&text, range.clone());
        }
        let folder = Some(survey.skill_path(real)).filter(|skill_path| skill_path != real);
        Self {
            survey,
            disk,
            real,
            folder,
            bytes,
            text,
            yaml,
            fault,
            fields,
            repeated,
            written,
            code_spans: OnceCell::new(),
            others: Rc::default(),
        }
    }

    /// The same skill with other contents in its own file.
    pub(super) fn with_bytes(&self, bytes: Vec<u8>) -> Self {
        Self {
            others: self.others.clone(),
            ..Self::new(self.survey, self.disk, self.real, bytes)
        }
    }

    pub fn field(&self, key: &str) -> Option<&Node> {
        self.fields.as_ref()?.get(key)
    }

    pub fn line_of(&self, key: &str) -> Option<u32> {
        self.fields.as_ref()?.line_of(key)
    }

    pub fn description(&self) -> Option<&str> {
        self.field("description")?
            .text()
            .map(text::js_trim)
            .filter(|text| !text.is_empty())
    }

    /// The name that it gives, or else its place's.
    pub fn name(&self) -> String {
        self.field("name")
            .and_then(Node::text)
            .map_or_else(|| self.place_name(), str::to_owned)
    }

    /// Whether this offset is in code in the instructions, inline or in a block.
    pub fn is_in_code(&self, offset: usize) -> bool {
        let spans = self.code_spans.get_or_init(|| {
            let start = self.body_start();
            let events = Parser::new(&self.text[start..]).into_offset_iter();
            let code = events.filter(|(event, _)| matches!(event, Event::Code(_) | Event::Start(Tag::CodeBlock(_))));
            code.map(|(_, span)| start + span.start..start + span.end).collect()
        });
        spans.iter().any(|span| span.contains(&offset))
    }

    /// What an agent falls back on for a name.
    pub fn place_name(&self) -> String {
        paths::file_name(&self.folder.clone().unwrap_or_else(|| self.real.with_extension("")))
    }

    pub fn value(&self, entry: &Written) -> &str {
        &self.text[entry.span.clone()]
    }

    /// The offset at which the instructions start.
    pub fn body_start(&self) -> usize {
        self.text.len() - frontmatter::fence::body(&self.text).len()
    }

    pub fn line_at(&self, offset: usize) -> u32 {
        text::line_at(&self.text, offset)
    }

    /// `None` for a file that could not be written back without loss.
    pub fn spliced(&self, span: Range<usize>, new: &str) -> Option<Fix> {
        str::from_utf8(&self.bytes).ok()?;
        Some(Fix::Text(
            [&self.text[..span.start], new, &self.text[span.end..]].concat(),
        ))
    }

    /// The fix that makes a value the text that was meant, on one line. A comment after it stays a comment.
    pub fn quoted(&self, entry: &Written) -> Option<Fix> {
        let written = self.value(entry);
        let (value, comment) = written.split_at(intended::comment_start(written).unwrap_or(written.len()));
        if comment.contains('\n') || !intended::is_one_text(&entry.key, value) {
            return None;
        }
        let joined = intended::on_one_line(value);
        let text = intended::text_of(&entry.key, &joined)?;
        // Before a comment, a bare text would look as if it were cut short.
        let quoted = if comment.is_empty() {
            quote(text)
        } else {
            double_quote(text)
        };
        self.spliced(entry.span.start..entry.span.start + value.len(), &quoted)
    }

    pub fn with_field(&self, key: &str, new: New) -> Option<Fix> {
        let edited = edit::in_skill(self.text.as_bytes(), key, new).ok()?;
        self.spliced(0..self.text.len(), str::from_utf8(&edited).ok()?)
    }

    /// The skill's other files, apart from those of its dependencies and of skills inside it.
    pub fn others(&self) -> &[OtherFile] {
        self.others.get_or_init(|| {
            let Some(folder) = &self.folder else { return Vec::new() };
            let mut others = Vec::new();
            let mut walk = self
                .disk
                .walk(folder, &[Clutter::Litter, Clutter::Git, Clutter::Dependencies]);
            while others.len() < OTHER_FILES
                && let Some(walked) = walk.next()
            {
                match walked {
                    Ok(walked) if walked.kind == Kind::Folder => {
                        let is_another_skill = self.disk.holds(&walked.path, "SKILL.md");
                        if is_another_skill {
                            walk.skip_folder();
                        }
                    }
                    Ok(walked) if walked.path != self.real => {
                        let mut bytes = Vec::new();
                        if walked.kind == Kind::File {
                            bytes = self
                                .disk
                                .read_in_real(&walked.path, OTHER_FILE_LIMIT)
                                .unwrap_or_default();
                        }
                        others.push(OtherFile {
                            name: paths::slashed(&paths::relative(&walked.path, folder)),
                            text: if bytes.contains(&0) {
                                String::new()
                            } else {
                                String::from_utf8_lossy(&bytes).into_owned()
                            },
                            path: walked.path,
                        });
                    }
                    _ => {}
                }
            }
            others
        })
    }
}
