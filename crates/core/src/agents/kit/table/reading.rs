//! How a table's agent reads a skill file.

use crate::agents::kit::scan::{self, wrong_type};
use crate::base::reason::{Code, Reason};
use crate::base::{paths, pattern, text};
use crate::disk::{Disk, Document};
use crate::frontmatter::fence::{Fences, LOOSE};
use crate::frontmatter::{HIDE_KEY, Node, Value, dialect, repair, standard};
use crate::model::{Skill, Status};
use std::ops::Range;

pub struct Reading {
    pub fences: Fences,
    pub on_bad_yaml: OnBadYaml,
    /// Its parser is the `yaml` package, which refuses a value that goes on at the margin.
    pub wants_indents: bool,
    /// In bytes.
    pub size_limit: Option<u64>,
    pub needs: Needs,
    /// Whether a name or description that YAML takes for something else than text is turned into text, or refused.
    pub takes_any_value: bool,
    /// The first line of the instructions stands in for a missing description.
    pub describes_by_first_line: bool,
    /// The agent's own rules for the fields, hiding among them.
    pub judge: fn(&Node, &mut Skill) -> Result<(), Reason>,
}

pub enum OnBadYaml {
    Reject,
    /// It tries again with the description's line in quotes.
    QuoteDescription,
    /// It takes each `key: value` line as it stands, and passes over the others.
    ReadLines,
}

/// What a skill is rejected without. A missing name is the folder's.
pub struct Needs {
    pub frontmatter: bool,
    pub name: bool,
    pub description: bool,
    pub body: bool,
}

impl Needs {
    pub const NAME_AND_DESCRIPTION: Needs = Needs {
        frontmatter: true,
        name: true,
        description: true,
        body: false,
    };
}

impl Reading {
    pub const STANDARD: Reading = Reading {
        fences: LOOSE,
        on_bad_yaml: OnBadYaml::Reject,
        wants_indents: false,
        size_limit: None,
        needs: Needs::NAME_AND_DESCRIPTION,
        takes_any_value: false,
        describes_by_first_line: false,
        judge: warn_by_the_standard,
    };

    /// Returns the frontmatter.
    pub fn read(&self, disk: &Disk, document: &Document, skill: &mut Skill) -> Result<Node, Reason> {
        if let Some(limit) = self.size_limit.filter(|limit| document.size > *limit) {
            return Err(scan::too_big(limit));
        }
        // A loose file, where an agent takes one, needs nothing.
        let is_loose = !paths::is_skill_md(&skill.path);
        let fields = match scan::yaml_range(document, &self.fences) {
            Ok(range) => self.fields(document, range)?,
            Err(reason) if reason.code == Code::PastLimit || (self.needs.frontmatter && !is_loose) => {
                return Err(reason);
            }
            Err(reason) => {
                let is_lost = reason.code != Code::NoFrontmatter;
                skill
                    .warnings
                    .extend(is_lost.then(|| Reason::from(Code::FrontmatterDiscarded).line(reason.line)));
                node(Value::Null, 1)
            }
        };
        let lacking = |code, key| Reason::from(code).line(fields.line_of(key));
        match self.text_at(&fields, "name")?.filter(|name| !name.is_empty()) {
            Some(name) => skill.name = name,
            None if is_loose => skill.name = paths::file_name(&skill.path.with_extension("")),
            None if self.needs.name => return Err(lacking(Code::NoName, "name")),
            None => {}
        }
        let description = self.text_at(&fields, "description")?;
        skill.description = description.map(|text| text::js_trim(&text).into());
        if skill.described().is_empty() && (is_loose || self.describes_by_first_line) {
            skill.description = self.first_line(disk, skill).map(Into::into);
        } else if skill.described().is_empty() && self.needs.description {
            return Err(lacking(Code::NoDescription, "description"));
        }
        if self.needs.body && self.lacks_body(disk, document, skill) {
            return Err(Code::NoBody.into());
        }
        (self.judge)(&fields, skill).map(|()| fields)
    }

    /// For a rule that applies only once all skills are known.
    pub fn frontmatter(&self, disk: &Disk, skill: &Skill) -> Option<Node> {
        let document = disk.document(&skill.real).ok()?;
        let range = scan::yaml_range(&document, &self.fences).ok()?;
        self.fields(&document, range).ok()
    }

    fn fields(&self, document: &Document, range: Range<usize>) -> Result<Node, Reason> {
        let parsed = document.yaml(range.clone());
        let resolved = match &*parsed {
            Err(fault) if self.wants_indents => Err(fault.clone()),
            _ => dialect::js_yaml(&document.head, range.clone(), &parsed),
        };
        let fault = match resolved {
            Err(fault) if fault.code != Code::PastLimit => fault,
            resolved => return resolved,
        };
        match self.on_bad_yaml {
            OnBadYaml::Reject => Err(fault),
            OnBadYaml::QuoteDescription => {
                repair::reparse(&document.head, range, quote_description, dialect::js_yaml).map_err(|_| fault)
            }
            OnBadYaml::ReadLines => Ok(by_lines(&document.head, range, unquoted)),
        }
    }

    fn text_at(&self, fields: &Node, key: &str) -> Result<Option<String>, Reason> {
        let Some(node) = fields.get(key) else { return Ok(None) };
        match &node.value {
            Value::Null => Ok(None),
            Value::Text(text) => Ok(Some(text.to_string())),
            _ if !self.takes_any_value => Err(wrong_type(fields, key)),
            Value::List(items) => Ok(Some(Vec::from_iter(items.iter().map(Node::key)).join(","))),
            _ => Ok(Some(node.key())),
        }
    }

    /// Most files are plainly longer than their frontmatter, and need no second read.
    fn lacks_body(&self, disk: &Disk, document: &Document, skill: &Skill) -> bool {
        const BLANK_LINES: u64 = 64;
        document.size <= document.head.len() as u64 + BLANK_LINES && self.first_line(disk, skill).is_none()
    }

    fn first_line(&self, disk: &Disk, skill: &Skill) -> Option<String> {
        let file = disk.read_text(&skill.real).ok()?;
        let body = self.fences.find(&file).map_or(&*file, |block| &file[block.body..]);
        body.lines()
            .map(text::js_trim)
            .find(|line| !line.is_empty())
            .map(str::to_owned)
    }
}

fn warn_by_the_standard(fields: &Node, skill: &mut Skill) -> Result<(), Reason> {
    let too_long = standard::description_fault(skill.described());
    (skill.warnings).extend(too_long.map(|fault| fault.line(fields.line_of("description"))));
    let unlike = (skill.name != paths::folder_name(&skill.path)).then(|| Code::NameUnlikeFolder.into());
    let faults = standard::name_faults(&skill.name).into_iter().chain(unlike);
    (skill.warnings).extend(faults.map(|fault| fault.line(fields.line_of("name"))));
    Ok(())
}

fn node(value: Value, line: u32) -> Node {
    Node {
        value,
        line,
        chars: 0..0,
        plain: false,
    }
}

fn unquoted(value: &str) -> &str {
    if repair::is_quoted(value) {
        &value[1..value.len() - 1]
    } else {
        value
    }
}

fn quote_description(line: &str) -> Option<String> {
    let (key, value) = repair::split(line).filter(|_| line.starts_with("description:"))?;
    let is_block = value.is_empty() || value.starts_with(['|', '>']);
    (!is_block).then(|| repair::quoted(line, key, unquoted(value)))
}

/// Takes each `key: value` line by itself. `bare` takes from a value what is not part of it.
pub fn by_lines(file: &str, yaml: Range<usize>, bare: fn(&str) -> &str) -> Node {
    let first = text::line_at(file, yaml.start);
    let mut entries = Vec::new();
    for ((_, line), number) in text::lines(&file[yaml]).zip(first..) {
        let Some((key, value)) = line.split_once(':').filter(|_| !line.trim_start().starts_with('#')) else {
            continue;
        };
        let value = match bare(value.trim()) {
            "true" => Value::Bool(true),
            "false" => Value::Bool(false),
            text => Value::Text(text.into()),
        };
        entries.push((node(Value::Text(key.trim().into()), number), node(value, number)));
    }
    node(Value::Map(entries.into()), first)
}

/// Hides the skill if one of these keys holds a value that `means_yes`, and warns of a flag that does not.
pub fn hide_by(fields: &Node, skill: &mut Skill, keys: &[&str], means_yes: fn(&Node) -> bool) {
    match keys.iter().find(|key| fields.get(key).is_some_and(means_yes)) {
        Some(key) => skill.judge(Status::Hidden, Reason::from(Code::HideFlag).line(fields.line_of(key))),
        None if fields.get(HIDE_KEY).is_some_and(crate::frontmatter::means_yes) => {
            skill
                .warnings
                .push(Reason::from(Code::HideFlagNotBoolean).line(fields.line_of(HIDE_KEY)));
        }
        None => {}
    }
}

/// Refuses the skill if one of these keys is there and its value does not fit.
pub fn check_types(fields: &Node, keys: &[&str], fits: fn(&Value) -> bool) -> Result<(), Reason> {
    let misfit = keys
        .iter()
        .find(|key| fields.get(key).is_some_and(|node| !fits(&node.value)));
    misfit.map_or(Ok(()), |key| Err(wrong_type(fields, key)))
}

/// Switches the skill off if its own frontmatter has `key: value`.
pub fn off_in_file(fields: &Node, skill: &mut Skill, key: &str, value: bool) {
    if fields
        .get(key)
        .is_some_and(|node| matches!(node.value, Value::Bool(given) if given == value))
    {
        let reason = Reason::at(Code::SwitchedOff, &skill.path).line(fields.line_of(key));
        skill.judge(Status::Disabled, reason.detail(key));
    }
}

pub fn plain_name_only(fields: &Node, skill: &Skill) -> Result<(), Reason> {
    if pattern!(r"^[a-z0-9-]+$").is_match(&skill.name) {
        return Ok(());
    }
    Err(Reason::from(Code::NameCharacters).line(fields.line_of("name")))
}
