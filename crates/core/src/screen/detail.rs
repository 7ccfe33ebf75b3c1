//! Everything that the detail pane shows of one skill.

use super::attention::Review;
use super::markup::{self, Markup};
use crate::base::error::Result;
use crate::base::language::say;
use crate::base::reason::Code;
use crate::base::{paths, sentences, text};
use crate::edit::unsaved;
use crate::frontmatter::fence::{self, LOOSE};
use crate::frontmatter::{self, HIDE_KEY, Value, edit, repair};
use crate::intents::why::Verdict;
use crate::library::Variable;
use crate::os::place::Place;
use crate::sources::origins::Origins;
use crate::survey::{Handle, Survey};
use serde::Serialize;
use std::collections::BTreeSet;
use ts_rs::TS;

/// The most files that the pane lists.
const FILES_SHOWN: usize = 500;

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Detail {
    pub id: Handle,
    pub name: String,
    pub path: String,
    /// Every location that leads to the same file.
    pub locations: Vec<Handle>,
    /// Where the file really is, if that is elsewhere.
    pub link_to: Option<String>,
    pub origin: Option<String>,
    /// Set if an update of a package or plugin would overwrite changes.
    pub owner: Option<String>,
    pub read_only: bool,
    pub verdicts: Vec<Verdict>,
    /// `None` if there is no file to read.
    pub page: Option<Page>,
    /// The name of its own file among `files`.
    pub file: String,
    pub files: Vec<SkillFile>,
    pub more_files: usize,
    /// A loose file has no folder to add others to.
    pub has_folder: bool,
    pub free_name: String,
}

/// A skill that no agent has yet, as it is read before deciding.
#[derive(Serialize, TS)]
pub struct Inspection {
    detail: Detail,
    review: Review,
    /// What it would add to every request.
    tokens: u32,
}

impl Inspection {
    pub fn of(place: &Place, skill: &Handle) -> Result<Self> {
        // A survey of its own, so that the folder is neither remembered nor watched.
        let survey = Survey::new(place.clone(), &[]);
        let (detail, review) = (survey.detail(skill)?, survey.review(skill, None)?);
        let told = detail
            .page
            .iter()
            .filter(|page| !page.hidden)
            .flat_map(|page| &page.fields);
        let entry = |field: &Field| crate::agents::xml_entry(&detail.name, &field.value, &detail.path);
        let tokens = told
            .filter(|field| field.key == "description")
            .map(|field| text::tokens(&entry(field)))
            .sum();
        Ok(Self { detail, review, tokens })
    }
}

#[derive(Serialize, TS)]
pub struct SkillFile {
    pub path: String,
    #[ts(type = "number")]
    pub size: u64,
    pub unsaved: bool,
}

/// A skill file's text, read for display.
#[derive(Serialize, TS)]
pub struct Page {
    pub fields: Vec<Field>,
    /// What is wrong with the frontmatter, if anything.
    pub fault: Option<String>,
    pub hidden: bool,
    pub env: Vec<Variable>,
    pub body: Vec<Markup>,
}

#[derive(Serialize, TS)]
pub struct Field {
    pub key: String,
    pub value: String,
    pub kind: FieldKind,
}

#[derive(Serialize, TS)]
#[serde(rename_all = "kebab-case")]
pub enum FieldKind {
    Text,
    Flag,
    /// Words, shown with commas between them.
    List,
    /// A number, a deeper list or a map, which only the text editor changes.
    Other,
}

impl Page {
    pub fn of(file: &str, language: crate::base::language::Language) -> Page {
        let range = LOOSE.find(file).map(|block| block.yaml);
        let exact = range.clone().and_then(|range| frontmatter::parse(file, range));
        let fault = exact
            .as_ref()
            .map_or_else(|fault| Some(fault.clone()), |yaml| yaml.repeated.clone())
            .filter(|fault| fault.code != Code::NoFrontmatter);
        let root = range.and_then(|range| edit::read_forgivingly(file, range)).ok();
        let field = |(key, node): &(frontmatter::Node, frontmatter::Node)| {
            let written = || {
                text::lines(file)
                    .nth(key.line as usize - 1)
                    .and_then(|(_, line)| repair::split(line))
                    .map(|(_, value)| value)
            };
            let (value, kind) = match &node.value {
                _ if exact.is_err()
                    && let Some(value) = written().filter(|value| !repair::parses_alone(value)) =>
                {
                    (value.to_owned(), FieldKind::Text)
                }
                Value::Text(text) => (text.clone(), FieldKind::Text),
                Value::Null => (String::new(), FieldKind::Text),
                Value::Bool(flag) => (flag.to_string(), FieldKind::Flag),
                Value::List(items)
                    if let Some(words) = items
                        .iter()
                        .map(|item| item.text().filter(|word| !word.contains(',')))
                        .collect::<Option<Vec<_>>>() =>
                {
                    (words.join(", "), FieldKind::List)
                }
                Value::Number(number) if key.text() == Some("version") => (number.clone(), FieldKind::Text),
                Value::Number(number) => (number.clone(), FieldKind::Other),
                _ => (
                    text::cut(
                        yaml_serde::to_string(&node.to_json()).unwrap_or_default().trim_end(),
                        20_000,
                        "…",
                    ),
                    FieldKind::Other,
                ),
            };
            Field {
                key: key.key(),
                value,
                kind,
            }
        };
        Page {
            env: Variable::all(file),
            fields: root
                .iter()
                .flat_map(|root| root.entries())
                .take(500)
                .map(field)
                .collect(),
            fault: fault.map(|fault| {
                sentences::sentence(&fault, say!("an agent"), &|path| path.display().to_string()).to(language)
            }),
            hidden: root
                .as_ref()
                .and_then(|root| root.get(HIDE_KEY))
                .is_some_and(frontmatter::Node::is_true),
            body: markup::render(fence::body(file), language),
        }
    }
}

impl Survey {
    pub(super) fn detail(&self, handle: &Handle) -> Result<Detail> {
        let target = self.target(handle)?;
        let (disk, real) = (self.disk.fresh(), &target.real);
        let locations: BTreeSet<_> = self.verdicts(real).flat_map(|(_, skill)| skill.locations()).collect();
        let (files, _) = self.files_of(&disk, real);
        let kept = unsaved::all(&self.place).unwrap_or_default();
        let file = |(path, at): (&String, &std::path::PathBuf)| SkillFile {
            path: path.clone(),
            size: disk.about(at).map_or(0, |about| about.len()),
            unsaved: kept.iter().any(|record| *record.path == **at),
        };
        let own = paths::file_name(real);
        let page = disk
            .read_text(real)
            .ok()
            .map(|text| Page::of(&crate::base::secrets::mask(&text), self.place.language));
        let mut listed: Vec<_> = files
            .iter()
            .filter(|(_, at)| disk.kind(at).is_some() && (page.is_some() || disk.exists(at)))
            .collect();
        listed.sort_by_key(|(path, _)| (**path != own, path.contains("node_modules/"), path.contains('/')));
        Ok(Detail {
            id: Handle::of(&target.path),
            path: self.place.show(&target.path),
            locations: locations.into_iter().map(|path| Handle::of(path)).collect(),
            link_to: (self.is_through_link(&target.path) && disk.exists(real)).then(|| self.place.show(real)),
            origin: self
                .verdicts(real)
                .find_map(|(view, skill)| Origins::read(self).of(skill, view.root_of(skill))),
            owner: self.owner(real).map(|root| self.place.word(root.heading())),
            read_only: crate::disk::built_in::holds(real)
                || disk.about(real).is_some_and(|about| about.permissions().readonly()),
            verdicts: crate::intents::why::verdicts(self, handle)?,
            page,
            more_files: listed.len().saturating_sub(FILES_SHOWN),
            files: listed.into_iter().take(FILES_SHOWN).map(file).collect(),
            has_folder: self.extent(real) != *real,
            free_name: self.free_name(&target.name, &target.real),
            file: own,
            name: target.name,
        })
    }

    /// A valid name close to `name` that no agent has and no neighbour of the skill uses.
    pub(super) fn free_name(&self, name: &str, real: &std::path::Path) -> String {
        let stem = text::slug(name).unwrap_or_else(|| "skill".into());
        let is_free = |name: &String| {
            !self.all_skills().any(|(_, skill)| skill.name == *name)
                && self.disk.kind(&self.extent(real).with_file_name(name)).is_none()
        };
        std::iter::once(stem.to_owned())
            .chain((2..).map(|number| format!("{stem}-{number}")))
            .find(is_free)
            .unwrap_or_default()
    }
}
