//! One file of a skill, opened for the preview or the editor.

use super::detail;
use super::markup::{self, Markup};
use crate::base::error::{Error, Result};
use crate::base::hash::hash;
use crate::base::mutex::locked;
use crate::base::{paths, secrets, text};
use crate::edit::unsaved;
use crate::frontmatter::edit::{self, New};
use crate::frontmatter::fence;
use crate::model::Skill;
use crate::os::environment::Environment;
use crate::survey::{Handle, Survey};
use base64::Engine;
use serde::{Deserialize, Serialize};
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use ts_rs::TS;

const IMAGES: [(&str, &str); 6] = [
    ("png", "png"),
    ("jpg", "jpeg"),
    ("jpeg", "jpeg"),
    ("gif", "gif"),
    ("webp", "webp"),
    ("svg", "svg+xml"),
];

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct OpenFile {
    /// With LF line ends and no BOM; saving puts both back. `None` for what is not text.
    pub text: Option<String>,
    pub hash: String,
    /// Why it cannot be saved, if it cannot.
    pub locked: Option<String>,
    /// A `data:` address.
    pub image: Option<String>,
    pub markup: Option<Vec<Markup>>,
    pub unsaved: Option<Unsaved>,
}

#[derive(Debug, Serialize, Deserialize, TS)]
pub struct Unsaved {
    pub text: String,
    /// The hash of the file that the editing started from.
    pub base: String,
}

/// Unsaved text, wherever its file now is.
#[derive(Serialize, TS)]
pub struct UnsavedFile {
    pub id: String,
    pub path: String,
    pub text: String,
    /// The skill and the file's path in it, unless the file is gone or out of sight.
    pub source: Option<(Handle, String)>,
    pub gone: bool,
}

#[derive(Debug, Deserialize, TS)]
#[serde(untagged)]
pub enum FieldValue {
    Text(String),
    Flag(bool),
    List(Vec<String>),
}

pub fn preview(survey: &Survey, skill: &Handle, file: &str) -> Result<OpenFile> {
    open_at(survey, &survey.contents_of(&survey.target(skill)?, file)?, true)
}

/// A preview has its secrets `masked`; the editor must show what it would save.
fn open_at(survey: &Survey, path: &Path, masked: bool) -> Result<OpenFile> {
    let env = &survey.env;
    let disk = survey.disk.fresh();
    let bytes = disk.read(path).map_err(Error::reading(path))?;
    let ending = path.extension().unwrap_or_default().to_ascii_lowercase();
    let mut opened = OpenFile {
        text: None,
        hash: hash(&bytes),
        locked: None,
        image: None,
        markup: None,
        unsaved: unsaved::load(env, path)?.map(|record| Unsaved {
            text: record.text,
            base: record.base,
        }),
    };
    if str::from_utf8(&bytes).is_err() {
        opened.locked = Some(env.translate(Error::Undecodable(env.show(path).into()).phrase()));
    } else if disk
        .metadata(path)
        .is_some_and(|metadata| metadata.permissions().readonly())
    {
        opened.locked = Some(env.translate(Error::ReadOnly(env.show(path).into()).phrase()));
    }
    if let Some((_, kind)) = IMAGES.iter().find(|(known, _)| ending == *known) {
        let encoded = base64::engine::general_purpose::STANDARD.encode(&bytes);
        opened.image = Some(format!("data:image/{kind};base64,{encoded}"));
    }
    if !bytes.contains(&0) {
        let text = text::with_lf(text::without_bom(&String::from_utf8_lossy(&bytes)));
        if ending == "md" {
            opened.markup = Some(markup::render(fence::body(&text), env.language));
        }
        opened.text = Some(if masked {
            secrets::mask(&text).into_owned()
        } else {
            text
        });
    }
    Ok(opened)
}

/// A preview of a file of a skill that no agent has yet.
pub fn open_uninstalled(env: &Environment, skill: &Handle, file: &str) -> Result<OpenFile> {
    preview(&detail::apart(env), skill, file)
}

pub fn unsaved_files(survey: &Survey) -> Result<Vec<UnsavedFile>> {
    let told = |record: unsaved::UnsavedText| UnsavedFile {
        id: unsaved::id(&record.path),
        path: survey.env.show(&record.path),
        source: source_of(survey, &record.path),
        gone: !survey.disk.fresh().exists(&record.path),
        text: record.text,
    };
    Ok(unsaved::all(&survey.env)?.into_iter().map(told).collect())
}

/// The skill that holds this real file, and the file's path in it.
fn source_of(survey: &Survey, file: &Path) -> Option<(Handle, String)> {
    // The first test is cheap, and spares most skills the second.
    let holds = |skill: &Skill| {
        file.starts_with(paths::parent(&skill.real)) && file.starts_with(survey.skill_path(&skill.real))
    };
    let (_, skill) = survey.all_skills().find(|(_, skill)| holds(skill))?;
    if !survey.disk.exists(file) {
        return None;
    }
    let inside = paths::relative(file, paths::parent(&skill.real));
    Some((Handle::of(&skill.path), paths::slashed(&inside)))
}

pub fn discard_unsaved(env: &Environment, id: &str) -> Result<()> {
    match unsaved::with_id(env, id)? {
        Some(record) => unsaved::discard(env, &record.path),
        None => Ok(()),
    }
}

/// The editor's text with one frontmatter value changed, or removed for `None`.
pub fn with_field(text: &str, path: &[String], value: Option<&FieldValue>) -> Result<String> {
    let new = match value {
        Some(FieldValue::Text(text)) => New::Text(text),
        Some(FieldValue::Flag(flag)) => New::Bool(*flag),
        Some(FieldValue::List(items)) => New::List(items),
        None => New::Nothing,
    };
    let bytes = edit::at_path(
        text.as_bytes(),
        &path.iter().map(String::as_str).collect::<Vec<_>>(),
        new,
    )
    .map_err(|reason| Error::Uneditable {
        path: path.join(".").into(),
        reason,
    })?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

/// Where the files that were edited really are, so that their text can be kept even after they vanish.
#[derive(Default)]
pub struct EditedFiles(Mutex<HashMap<EditedFile, PathBuf>>);

#[derive(PartialEq, Eq, Hash)]
struct EditedFile {
    skill: String,
    file: String,
}

impl EditedFile {
    fn new(skill: &Handle, file: &str) -> Self {
        Self {
            skill: skill.text().to_owned(),
            file: file.to_owned(),
        }
    }
}

impl EditedFiles {
    /// For the editor. A file that it had open and that has gone fails as a skill that is gone.
    pub fn open(&self, survey: &Survey, skill: &Handle, file: &str) -> Result<OpenFile> {
        let path = self.path_of(survey, skill, file)?;
        if !survey.disk.fresh().exists(&path) {
            return Err(Error::NoSuchSkill(survey.env.show(&path)));
        }
        open_at(survey, &path, false)
    }

    fn path_of(&self, survey: &Survey, skill: &Handle, file: &str) -> Result<PathBuf> {
        let mut known = locked(&self.0);
        let edited = EditedFile::new(skill, file);
        let found = survey
            .target(skill)
            .and_then(|target| survey.contents_of(&target, file));
        // Until the next scan, a link that has gone still has a skill, and would lead to a path that never was.
        let path = match (found, known.get(&edited)) {
            (Ok(path), Some(known)) if !survey.disk.fresh().exists(&path) => known.clone(),
            (Err(_), Some(known)) => known.clone(),
            (found, _) => found?,
        };
        known.insert(edited, path.clone());
        Ok(path)
    }

    /// `None` drops the text that was kept. Returns the id that the text has.
    pub fn keep_unsaved(&self, survey: &Survey, skill: &Handle, file: &str, text: Option<Unsaved>) -> Result<String> {
        let path = self.path_of(survey, skill, file)?;
        // Held to the end, so that two texts are not written at once.
        let _alone = locked(&self.0);
        match text {
            Some(Unsaved { text, base }) => unsaved::keep(&survey.env, &path, base, text)?,
            None => unsaved::discard(&survey.env, &path)?,
        }
        Ok(unsaved::id(&path))
    }
}
