//! One file of a skill, opened for the preview or the editor.

use super::markup::{self, Markup};
use super::session::Session;
use crate::base::error::{Error, Result};
use crate::base::mutex::locked;
use crate::base::stamp::stamp;
use crate::base::text;
use crate::edit::unsaved;
use crate::frontmatter::edit::{self, New};
use crate::frontmatter::fence;
use crate::survey::{Handle, Survey};
use base64::Engine;
use serde::{Deserialize, Serialize};
use std::path::PathBuf;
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
    pub stamp: String,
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
    /// The stamp of the file that the editing started from.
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
}

#[derive(Debug, Deserialize, TS)]
#[serde(untagged)]
pub enum FieldValue {
    Text(String),
    Flag(bool),
    List(Vec<String>),
}

impl Survey {
    pub(super) fn real_file(&self, skill: &Handle, file: &str) -> Result<PathBuf> {
        self.contents_of(&self.target(skill)?, file)
    }

    /// A preview has its secrets `masked`; the editor must show what it would save.
    pub(super) fn open(&self, skill: &Handle, file: &str, masked: bool) -> Result<OpenFile> {
        let (path, disk) = (self.real_file(skill, file)?, self.disk.fresh());
        let bytes = disk.read(&path).map_err(Error::reading(&path))?;
        let ending = path.extension().unwrap_or_default().to_ascii_lowercase();
        let text = (!bytes.contains(&0)).then(|| text::with_lf(text::without_bom(&String::from_utf8_lossy(&bytes))));
        let locked = match str::from_utf8(&bytes) {
            Err(_) => Some(Error::Undecodable(self.place.show(&path).into())),
            Ok(_) => disk
                .about(&path)
                .filter(|about| about.permissions().readonly())
                .map(|_| Error::ReadOnly(self.place.show(&path).into())),
        };
        let encoded = || base64::engine::general_purpose::STANDARD.encode(&bytes);
        Ok(OpenFile {
            stamp: stamp(&bytes),
            locked: locked.map(|error| self.place.word(error.phrase())),
            image: IMAGES
                .iter()
                .find(|(known, _)| ending == *known)
                .map(|(_, kind)| format!("data:image/{kind};base64,{}", encoded())),
            markup: text
                .as_deref()
                .filter(|_| ending == "md")
                .map(|text| markup::render(fence::body(text), self.place.language)),
            unsaved: unsaved::load(&self.place, &path)?.map(|record| Unsaved {
                text: record.text,
                base: record.base,
            }),
            text: text.map(|text| {
                if masked {
                    crate::base::secrets::mask(&text).into_owned()
                } else {
                    text
                }
            }),
        })
    }

    pub(super) fn unsaved_files(&self) -> Vec<UnsavedFile> {
        let told = |record: unsaved::UnsavedText| {
            let near = self
                .all_skills()
                .filter(|(_, skill)| record.path.starts_with(crate::base::paths::parent(&skill.real)));
            let source = near
                .filter(|(_, skill)| {
                    record.path.starts_with(self.extent(&skill.real)) && self.disk.exists(&record.path)
                })
                .map(|(_, skill)| {
                    (
                        Handle::of(&skill.path),
                        crate::base::paths::slashed(&crate::base::paths::relative(
                            &record.path,
                            crate::base::paths::parent(&skill.real),
                        )),
                    )
                });
            UnsavedFile {
                id: unsaved::id(&record.path),
                path: self.place.show(&record.path),
                source: source.into_iter().next(),
                text: record.text.clone(),
            }
        };
        unsaved::all(&self.place)
            .unwrap_or_default()
            .into_iter()
            .map(told)
            .collect()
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

impl Session {
    pub(super) fn keep_unsaved(&self, skill: Handle, file: String, text: Option<Unsaved>) -> Result<()> {
        let (survey, mut editing) = (self.survey(), locked(&self.editing));
        let found = survey.real_file(&skill, &file);
        let path = found.or_else(|error| {
            editing
                .get(&(skill.text().to_owned(), file.clone()))
                .cloned()
                .ok_or(error)
        })?;
        editing.insert((skill.into(), file), path.clone());
        match text {
            Some(Unsaved { text, base }) => unsaved::keep(&survey.place, &path, base, text),
            None => unsaved::discard(&survey.place, &path),
        }
    }
}
