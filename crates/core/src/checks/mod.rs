//! Checks on a skill's text and files, whatever root it is in. Each is one file in `rules/`.

mod lines;
mod reference;
mod report;
mod rules;
pub(crate) mod safety;
mod subject;

pub(crate) use report::{Checked, check, check_reusing, checkable, skills_at};
pub use report::{Finding, Report};
pub(crate) use rules::CHECKS;
pub(crate) use subject::Subject;

use crate::base::language::Phrase;
use serde::Serialize;
use std::path::PathBuf;
use ts_rs::TS;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, TS)]
#[serde(rename_all = "kebab-case")]
pub enum Severity {
    /// Some agent drops or misreads the skill.
    Error,
    Warning,
    /// A matter of judgement.
    Hint,
}

pub(crate) struct Check {
    /// Stable: programs and settings name it.
    pub code: &'static str,
    pub severity: Severity,
    pub title: &'static str,
    pub explanation: &'static str,
    /// The ids of the agents that drop or misread the example; none if it concerns all alike.
    pub agents: &'static [&'static str],
    /// A `SKILL.md` in a folder named `notes` that the check fires on, where a file alone can show it.
    #[cfg_attr(not(test), expect(dead_code))]
    pub example: Option<&'static [u8]>,
    pub run: fn(&Subject) -> Vec<Hit>,
}

impl Check {
    pub fn is_silenced(&self, place: &crate::os::place::Place) -> bool {
        place.silenced.iter().any(|code| code == self.code)
    }
}

/// One place where a check fires.
pub(crate) struct Hit {
    /// A file of the skill other than its own.
    file: Option<String>,
    line: u32,
    message: Phrase,
    /// Overrides the check's own.
    severity: Option<Severity>,
    pub fix: Option<(Phrase, Fix)>,
}

pub(crate) enum Fix {
    /// New text for the skill's file, which keeps its BOM and line ends.
    Text(String),
    /// New contents, encoding and all.
    Bytes(Vec<u8>),
    RenameToSkillMd,
    MakeExecutable(PathBuf),
    Hide,
}

impl Hit {
    fn at(line: impl Into<Option<u32>>, message: Phrase) -> Self {
        Self {
            file: None,
            line: line.into().unwrap_or(1),
            message,
            severity: None,
            fix: None,
        }
    }

    /// `label` is the words on the button.
    fn fix(self, label: Phrase, fix: impl Into<Option<Fix>>) -> Self {
        Self {
            fix: fix.into().map(|fix| (label, fix)),
            ..self
        }
    }

    fn in_file(self, file: &str) -> Self {
        Self {
            file: Some(file.to_owned()),
            ..self
        }
    }

    fn severity(self, severity: Severity) -> Self {
        Self {
            severity: Some(severity),
            ..self
        }
    }
}
