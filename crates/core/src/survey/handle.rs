//! The ways to point at a skill.

use serde::{Deserialize, Serialize};
use std::path::{Path, PathBuf};

/// A skill's location or a root. One that arrives as text counts only if the survey knows it,
/// so the web view cannot point at any other path.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ts_rs::TS)]
#[serde(from = "String", into = "String")]
#[ts(type = "string")]
pub struct Handle {
    pub(super) text: String,
    pub(super) vetted: Option<PathBuf>,
}

impl Handle {
    /// For a path that the user gave in person.
    pub fn of(path: &Path) -> Self {
        Self {
            text: Self::text_of(path),
            vetted: Some(path.to_owned()),
        }
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn text_of(path: &Path) -> String {
        path.to_str().map_or_else(|| format!("{path:?}"), str::to_owned)
    }
}

impl From<String> for Handle {
    fn from(text: String) -> Self {
        Self { text, vetted: None }
    }
}

impl From<Handle> for String {
    fn from(handle: Handle) -> Self {
        handle.text
    }
}

/// A skill by one of its locations.
#[derive(Clone)]
pub struct Target {
    pub path: PathBuf,
    pub real: PathBuf,
    pub name: String,
}

impl Target {
    /// For a real file that no survey need have.
    pub fn at(file: PathBuf, name: &str) -> Self {
        Self {
            path: file.clone(),
            real: file,
            name: name.to_owned(),
        }
    }

    pub fn of(skill: &crate::model::Skill) -> Self {
        Self {
            path: skill.path.clone(),
            real: skill.real.clone(),
            name: skill.name.clone(),
        }
    }
}
