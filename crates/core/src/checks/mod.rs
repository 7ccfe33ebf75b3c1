//! Checks on a skill's text and files, whatever root it is in. Each is one file in `rules/`.

mod examples;
mod intended;
mod lines;
mod misreaders;
mod proof;
mod reference;
mod report;
mod rules;
mod subject;

pub use report::{Checked, Finding, Report, check, check_reusing, checkable, skills_at};
pub use rules::CHECKS;
pub use subject::Subject;

use crate::base::language::Phrase;
use crate::model::AgentId;
use crate::os::environment::Environment;
use serde::Serialize;
use std::path::PathBuf;
use std::sync::Arc;
use ts_rs::TS;

pub const HIDES_BUILT_IN: &str = rules::hides_built_in::CHECK.code;

/// How much a finding matters, the gravest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, TS)]
#[serde(rename_all = "kebab-case")]
pub enum Severity {
    /// Some agent drops or misreads the skill.
    Error,
    /// The skill loads, but is likely not to work as meant.
    Warning,
    /// A matter of judgement.
    Hint,
}

pub struct Check {
    /// Stable: programs and settings name it.
    pub code: &'static str,
    pub severity: Severity,
    pub title: &'static str,
    pub explanation: &'static str,
    pub affects: Affects,
    pub run: Run,
}

/// The agents that drop or misread a skill with the fault. A test holds this to their verdicts on the check's example.
#[derive(Clone, Copy)]
pub enum Affects {
    /// All load the skill as it is written.
    Nobody,
    All,
    AllBut(&'static [AgentId]),
    Only(&'static [AgentId]),
    /// Those whose own reading of this very file shows the fault.
    Misreaders,
    /// Those that cannot use this very file's frontmatter.
    Refusers,
}

impl Affects {
    /// Without a file to read, it names no agent that would have to read one.
    fn agents(self, found: Option<(&misreaders::Sample, &Hit)>) -> Vec<AgentId> {
        match self {
            Affects::Nobody => Vec::new(),
            Affects::All => AgentId::recorded().collect(),
            Affects::AllBut(spared) => AgentId::recorded().filter(|agent| !spared.contains(agent)).collect(),
            Affects::Only(affected) => affected.to_vec(),
            Affects::Misreaders => found.map_or(Vec::new(), |(sample, hit)| sample.misreaders(hit)),
            Affects::Refusers => found.map_or(Vec::new(), |(sample, _)| sample.refusers()),
        }
    }
}

/// What a check looks at.
pub enum Run {
    /// One skill's text and files. It also runs in the editor, on each pause in typing.
    OnText(fn(&Subject) -> Vec<Hit>),
    /// Why a skill's file could not be read.
    OnReadError(fn(&std::io::Error) -> Hit),
    /// The descriptions of all skills that are checked together. Each message comes with the index of its skill.
    AcrossSkills(fn(&[&Described]) -> Vec<(usize, Phrase)>),
}

/// What is kept of each skill for the checks across skills.
pub struct Described {
    name: String,
    description: Arc<str>,
    /// The description's line, and that line as a finding shows it.
    line: u32,
    excerpt: String,
}

impl Check {
    pub fn is_silenced(&self, env: &Environment) -> bool {
        env.silenced.iter().any(|code| code == self.code)
    }
}

/// One place where a check fires.
pub struct Hit {
    /// A file of the skill other than its own.
    file: Option<String>,
    line: u32,
    pub message: Phrase,
    /// Overrides the check's own.
    severity: Option<Severity>,
    pub fix: Option<(Phrase, Fix)>,
}

pub enum Fix {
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
