//! The form in which an agent says how to run it for one request, so that it can choose a skill and do nothing else.

use crate::base::language::Phrase;
use crate::disk::Disk;
use crate::model::View;
use crate::os::environment::Environment;
use serde_json::Value;
use std::path::PathBuf;

/// The program gets the request on standard input, and prints one JSON value a line.
pub struct Headless {
    /// Whether the user has told this agent that it may act on the project's files.
    pub trusts: fn(&RunSetup) -> bool,
    /// Fails unless the run would go to the provider and the account that the user chose.
    pub prepare: fn(&RunSetup) -> Result<Invocation, Phrase>,
    pub events: fn(&Value) -> Vec<Event>,
}

#[derive(Default)]
pub struct Invocation {
    /// With these it can write nothing, run nothing, and leaves no record of a use.
    pub arguments: Vec<String>,
    /// The variables that it must not get.
    pub without: Vec<&'static str>,
    /// For an agent whose output does not name them.
    pub model: String,
    pub provider: String,
}

pub struct RunSetup<'a> {
    pub disk: &'a Disk,
    pub env: &'a Environment,
    pub view: &'a View,
    pub program: &'a dyn Program,
}

/// What an agent may do to get a run ready. None of it reaches a model.
pub trait Program {
    /// Runs it without these variables.
    fn ask(&self, arguments: &[&str], without: &[&str]) -> Result<Reply, Phrase>;
    /// A file with this text, which lasts as long as the runs.
    fn file(&self, text: &str) -> Result<PathBuf, Phrase>;
}

pub struct Reply {
    pub output: String,
    /// Why it failed, if it did.
    pub failure: Option<Phrase>,
}

impl Reply {
    /// Some programs fail and answer all the same.
    pub fn json(self) -> Result<Value, Phrase> {
        serde_json::from_str(&self.output)
            .map_err(|error| self.failure.unwrap_or_else(|| Phrase::verbatim(error.to_string())))
    }
}

impl RunSetup<'_> {
    /// From the project up to the top of its repository, if it has one. The home's files are the user's own.
    pub fn project_folders(&self) -> Vec<&std::path::Path> {
        let mut folders = Vec::from_iter(self.env.project.ancestors());
        let top = folders.iter().position(|folder| self.disk.exists(&folder.join(".git")));
        folders.truncate(top.map_or(usize::MAX, |top| top + 1));
        folders.retain(|folder| !self.env.real_home.starts_with(folder));
        folders
    }

    /// A project without settings or instructions has nothing to trust.
    pub fn project_has_any(&self, names: &[&str]) -> bool {
        let has_any = |folder: &&std::path::Path| names.iter().any(|name| self.disk.exists(&folder.join(name)));
        self.project_folders().iter().any(has_any)
    }
}

/// What one line of its output says.
#[derive(Debug, PartialEq)]
pub enum Event {
    /// Who answers. An empty text says nothing.
    Respondent {
        model: String,
        provider: String,
    },
    /// The names of the skills that it has loaded.
    Loaded(Vec<String>),
    /// The model asks for the skill of this name.
    Called(String),
    /// The model wants to read this path, or to run this command, either of which may name a skill's file.
    Reached(String),
    /// The line is part of the model's answer with this id. One answer can call many tools.
    Turn(String),
    /// The model's answer is whole, and it will be asked again.
    TurnEnded,
    /// The model has used a tool, and the agent does not say in which answer.
    Tool,
    Finished,
    /// The agent may yet try again.
    Failed(String),
}

pub fn text(value: &Value) -> String {
    value.as_str().unwrap_or_default().to_owned()
}

pub fn words(words: &[&str]) -> Vec<String> {
    words.iter().map(|word| (*word).to_owned()).collect()
}
