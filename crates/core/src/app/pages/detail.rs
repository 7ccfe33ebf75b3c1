//! Everything that the detail pane shows of one skill.

use super::findings;
use super::markup::{self, Markup};
use crate::advice::verdicts::Verdict;
use crate::base::error::{Error, Result};
use crate::base::language::{Language, msg};
use crate::base::reason::Code;
use crate::base::{paths, secrets, sentences, text};
use crate::changes::Copies;
use crate::checks::Finding;
use crate::edit::unsaved;
use crate::frontmatter::fence::{self, LOOSE};
use crate::frontmatter::{self, HIDE_KEY, Node, Value, edit, repair};
use crate::library::Variable;
use crate::os::environment::Environment;
use crate::os::files::Kind;
use crate::review::{Review, installed};
use crate::sources::origins::Origins;
use crate::survey::{Handle, Survey};
use serde::Serialize;
use std::collections::BTreeSet;
use ts_rs::TS;

/// The most files that the pane lists.
const FILES_SHOWN: usize = 500;
/// The most fields of the frontmatter that it shows.
const FIELDS_SHOWN: usize = 500;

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
    /// It is the open project's own.
    pub in_project: bool,
    pub verdicts: Vec<Verdict>,
    /// `None` if there is no file to read.
    pub page: Option<Page>,
    /// Why a file that is there cannot be read.
    pub unreadable: Option<String>,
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
    findings: Vec<Finding>,
    review: Review,
    /// What it would add to every request.
    tokens: u32,
}

/// The view of a skill that is not installed: no agent has a verdict on it, and its folder is neither remembered nor
/// watched.
pub fn apart(env: &Environment) -> Survey {
    Survey::new(env.clone(), &[])
}

impl Inspection {
    pub fn of(env: &Environment, skill: &Handle) -> Result<Self> {
        let survey = apart(env);
        let detail = of(&survey, skill, Copies::TheOneGiven)?;
        let findings = findings::of_skill(&survey, skill, None)?;
        let review = installed::read(&survey, &survey.disk, &survey.target(skill)?);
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
        Ok(Self {
            detail,
            findings,
            review,
            tokens,
        })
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
    pub fn of(file: &str, language: Language) -> Page {
        let range = LOOSE.find(file).map(|block| block.yaml);
        let exact = range.clone().and_then(|range| frontmatter::parse(file, range));
        let fault = match &exact {
            Ok(yaml) => yaml.repeated.as_ref(),
            Err(fault) if fault.code == Code::NoFrontmatter => None,
            Err(fault) => Some(fault),
        };
        // Where even this fails, `fault` says why there are no fields.
        let root = range.and_then(|range| edit::read_forgivingly(file, range)).ok();
        let entries = root.iter().flat_map(Node::entries).take(FIELDS_SHOWN);
        let field = |(key, node): &(Node, Node)| {
            if exact.is_err()
                && let Some(written) = unparsable_value(file, key)
            {
                return Field::new(key, written, FieldKind::Text);
            }
            Field::of(key, node)
        };
        let told = |fault| sentences::sentence(fault, msg!("an agent"), &|path| path.display().to_string());
        Page {
            env: Variable::all(file),
            fields: entries.map(field).collect(),
            fault: fault.map(|fault| told(fault).to(language)),
            hidden: root
                .as_ref()
                .and_then(|root| root.get(HIDE_KEY))
                .is_some_and(Node::is_true),
            body: markup::render(fence::body(file), language),
        }
    }
}

/// The value on the key's line as it is written, if that is not YAML.
fn unparsable_value<'a>(file: &'a str, key: &Node) -> Option<&'a str> {
    let (_, line) = text::lines(file).nth(key.line as usize - 1)?;
    let (_, value) = repair::split(line)?;
    if repair::parses_alone(value) { None } else { Some(value) }
}

impl Field {
    fn new(key: &Node, value: impl ToString, kind: FieldKind) -> Field {
        Field {
            key: key.key(),
            value: value.to_string(),
            kind,
        }
    }

    fn of(key: &Node, node: &Node) -> Field {
        match &node.value {
            Value::Text(text) => Field::new(key, text, FieldKind::Text),
            Value::Null => Field::new(key, "", FieldKind::Text),
            Value::Bool(flag) => Field::new(key, flag, FieldKind::Flag),
            Value::List(items) if let Some(words) = words(items) => Field::new(key, words.join(", "), FieldKind::List),
            Value::Number(number) if key.text() == Some("version") => Field::new(key, number, FieldKind::Text),
            Value::Number(number) => Field::new(key, number, FieldKind::Other),
            _ => {
                let json = node.to_json();
                let yaml = yaml_serde::to_string(&json).unwrap_or_else(|_| json.to_string());
                Field::new(key, text::cut(yaml.trim_end(), 20_000, "…"), FieldKind::Other)
            }
        }
    }
}

/// The items, if commas between them would tell them apart.
fn words(items: &[Node]) -> Option<Vec<&str>> {
    items
        .iter()
        .map(|item| item.text().filter(|word| !word.contains(',')))
        .collect()
}

/// `copies` says which of them the verdicts are on.
pub fn of(survey: &Survey, handle: &Handle, copies: Copies) -> Result<Detail> {
    let target = survey.target(handle)?;
    let disk = survey.disk.fresh();
    let real = &target.real;
    let locations: BTreeSet<_> = survey.verdicts(real).flat_map(|(_, skill)| skill.locations()).collect();
    let (files, _) = survey.files_of(&disk, real);
    let kept = unsaved::all(&survey.env)?;
    let file = |(path, at): (&String, &std::path::PathBuf)| SkillFile {
        path: path.clone(),
        size: disk.metadata(at).map_or(0, |metadata| metadata.len()),
        unsaved: kept.iter().any(|record| *record.path == **at),
    };
    let origins = Origins::read(survey);
    let own = paths::file_name(real);
    let mut page = None;
    let mut unreadable = None;
    match disk.read_text(real) {
        Ok(text) => page = Some(Page::of(&secrets::mask(&text), survey.env.language)),
        Err(error) if disk.kind(real) == Some(Kind::File) => {
            unreadable = Some(survey.env.translate(Error::reading(real)(error).phrase()));
        }
        // The verdict says what is there in place of a file.
        Err(_) => {}
    }
    let is_linked = survey.is_through_link(&target.path) && disk.exists(real);
    let mut listed: Vec<_> = files
        .iter()
        .filter(|(_, at)| disk.kind(at).is_some() && (page.is_some() || disk.exists(at)))
        .collect();
    listed.sort_by_key(|(path, _)| (**path != own, path.contains("node_modules/"), path.contains('/')));
    Ok(Detail {
        id: Handle::of(&target.path),
        path: survey.env.show(&target.path),
        locations: locations.into_iter().map(|path| Handle::of(path)).collect(),
        link_to: is_linked.then(|| survey.env.show(real)),
        origin: survey
            .verdicts(real)
            .find_map(|(view, skill)| origins.of(skill, view.root_of(skill)))
            .map(|origin| survey.env.translate(origin)),
        owner: survey.owner(real).map(|owner| survey.env.translate(owner)),
        read_only: crate::disk::built_in::holds(real)
            || disk
                .metadata(real)
                .is_some_and(|metadata| metadata.permissions().readonly()),
        verdicts: crate::advice::verdicts::verdicts(survey, handle, copies)?,
        in_project: survey.env.is_in_project(real),
        page,
        unreadable,
        more_files: listed.len().saturating_sub(FILES_SHOWN),
        files: listed.into_iter().take(FILES_SHOWN).map(file).collect(),
        has_folder: survey.skill_path(real) != *real,
        free_name: free_name(survey, &target.name, &target.real),
        file: own,
        name: target.name,
    })
}

/// A valid name close to `name` that no agent has and no neighbour of the skill uses.
fn free_name(survey: &Survey, name: &str, real: &std::path::Path) -> String {
    let stem = text::slug(name).unwrap_or_else(|| "skill".into());
    let is_free = |name: &String| {
        !survey.all_skills().any(|(_, skill)| skill.name == *name)
            && survey
                .disk
                .kind(&survey.skill_path(real).with_file_name(name))
                .is_none()
    };
    let mut candidate = stem.clone();
    let mut number = 1;
    while !is_free(&candidate) {
        number += 1;
        candidate = format!("{stem}-{number}");
    }
    candidate
}
