//! Where we look from. The programs read their surroundings once and pass them in.

use crate::base::error::Error;
use crate::base::language::{Language, Phrase};
use crate::base::paths;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Component, Path, PathBuf};

/// A home, a project, and the variables and flags an agent would be started with.
#[derive(Clone, Debug)]
pub struct Environment {
    pub home: PathBuf,
    /// The same with links resolved.
    pub real_home: PathBuf,
    /// The agent's working folder, with links resolved.
    pub project: PathBuf,
    pub variables: BTreeMap<String, String>,
    /// Overrides every agent's own record of whether the project is trusted.
    pub trusted: Option<bool>,
    /// Pi's `--skill` paths.
    pub added: Vec<PathBuf>,
    /// Pi's `--no-skills`.
    pub no_skills: bool,
    /// The model's context window in tokens, where the user has stated one.
    pub context_tokens: Option<u32>,
    /// The codes of the checks that the user has silenced.
    pub silenced: Vec<String>,
    pub language: Language,
    /// Sentences have marks around the names in them, for the window.
    pub marks_names: bool,
    /// The agents that the user has chosen to show or to leave out, by id.
    pub chosen_agents: BTreeMap<String, bool>,
    /// The tools that the user has added, each with its folders as they were written.
    pub tools: BTreeMap<String, Vec<String>>,
    /// The variables in `variables` that come from our settings. They are for the agents, and never move our own folders.
    pub from_settings: BTreeSet<String>,
}

impl Environment {
    /// With no flags, and each agent's own record of trust.
    pub fn new(home: PathBuf, project: PathBuf, variables: BTreeMap<String, String>) -> Self {
        let project = super::files::canonical(&project);
        let home = paths::tidy(&home);
        Self {
            real_home: super::files::canonical(&home),
            home,
            project,
            variables,
            trusted: None,
            added: Vec::new(),
            no_skills: false,
            context_tokens: None,
            silenced: Vec::new(),
            language: Language::English,
            marks_names: false,
            chosen_agents: BTreeMap::new(),
            tools: BTreeMap::new(),
            from_settings: BTreeSet::new(),
        }
    }

    pub fn translate(&self, phrase: Phrase) -> String {
        phrase.worded(self.language, self.marks_names)
    }

    /// In its language, with paths as it shows them.
    pub fn message(&self, error: &Error) -> String {
        self.translate(error.phrase_with(&|path| self.show(path)))
            .trim_end()
            .to_owned()
    }

    /// The same surroundings, seen from another project.
    pub fn in_project(&self, project: &Path) -> Environment {
        Environment {
            project: project.to_owned(),
            ..self.clone()
        }
    }

    pub fn as_trusted(&self) -> Environment {
        Environment {
            trusted: Some(true),
            ..self.clone()
        }
    }

    /// A variable's value; an empty one counts as unset.
    pub fn var(&self, name: &str) -> Option<&str> {
        let mut value = self.variables.get(name);
        // Windows ignores case in these names, and usually spells one `Path`.
        if value.is_none() && cfg!(windows) {
            let found = self
                .variables
                .iter()
                .find(|(other, _)| other.eq_ignore_ascii_case(name));
            value = found.map(|(_, value)| value);
        }
        value.map(String::as_str).filter(|value| !value.is_empty())
    }

    /// The folders in which programs are looked for.
    pub fn search_path(&self) -> Vec<PathBuf> {
        std::env::split_paths(self.var("PATH").unwrap_or_default()).collect()
    }

    pub fn flag(&self, name: &str) -> bool {
        self.var(name)
            .is_some_and(|value| value == "1" || value.eq_ignore_ascii_case("true"))
    }

    /// The folder a variable names, else `default` under the home.
    pub fn folder(&self, variable: &str, default: &str) -> PathBuf {
        match self.var(variable) {
            Some(value) => self.resolve(value, &self.project),
            None => paths::tidy(&self.home.join(default)),
        }
    }

    /// A path that belongs to the machine's administrator. `SKILLSCOPE_SYSTEM_ROOT` moves all of them into one folder.
    pub fn system_path(&self, path: impl AsRef<Path>) -> PathBuf {
        let Some(mut moved) = self.own_variable("SKILLSCOPE_SYSTEM_ROOT") else {
            return path.as_ref().to_owned();
        };
        moved.extend(
            path.as_ref()
                .components()
                .filter(|part| matches!(part, Component::Normal(_))),
        );
        moved
    }

    /// Expands a leading `~` and leaves the rest as written.
    pub fn expand(&self, text: &str) -> PathBuf {
        match text.strip_prefix('~') {
            Some("") => self.home.clone(),
            Some(rest) if rest.starts_with(std::path::is_separator) => {
                self.home.join(rest.trim_start_matches(std::path::is_separator))
            }
            _ => text.into(),
        }
    }

    /// The absolute form of a path that a user wrote, relative to `base`.
    pub fn resolve(&self, text: &str, base: &Path) -> PathBuf {
        paths::tidy(&base.join(self.expand(text)))
    }

    /// A path as people read it: from the project if it is inside, else from `~`.
    pub fn show(&self, path: &Path) -> String {
        match path.strip_prefix(&self.project) {
            Ok(rest) if !rest.as_os_str().is_empty() && !self.home.starts_with(&self.project) => paths::slashed(rest),
            _ => self.show_from_home(path),
        }
    }

    /// A path as people read it, from `~` if it is in the home.
    pub fn show_from_home(&self, path: &Path) -> String {
        match path.strip_prefix(&self.home) {
            Ok(rest) if rest.as_os_str().is_empty() => "~".into(),
            Ok(rest) => format!("~/{}", paths::slashed(rest)),
            Err(_) => paths::slashed(path),
        }
    }

    /// Whether `path` is inside the project, unless the project is the home or holds it.
    pub fn is_in_project(&self, path: &Path) -> bool {
        path.starts_with(&self.project)
            && !self.home.starts_with(&self.project)
            && !self.real_home.starts_with(&self.project)
    }

    pub fn config_folder(&self) -> PathBuf {
        let usual = if cfg!(windows) {
            self.windows_folder("APPDATA", "Roaming")
        } else {
            self.unix_folder(".config")
        };
        self.own_variable("XDG_CONFIG_HOME").unwrap_or(usual).join("skillscope")
    }

    /// The journal and the trash are about this machine's disks, and must not roam to another.
    pub fn data_folder(&self) -> PathBuf {
        match self.own_variable("XDG_DATA_HOME") {
            Some(given) => given.join("skillscope"),
            // The installer puts the programs into `Skillscope` there.
            None if cfg!(windows) => self.windows_folder("LOCALAPPDATA", "Local").join("skillscope-data"),
            None => self.unix_folder(".local/share").join("skillscope"),
        }
    }

    fn windows_folder(&self, variable: &str, default: &str) -> PathBuf {
        self.own_variable(variable)
            .unwrap_or_else(|| self.home.join("AppData").join(default))
    }

    fn unix_folder(&self, on_linux: &str) -> PathBuf {
        if cfg!(target_os = "macos") {
            self.home.join("Library/Application Support")
        } else {
            self.home.join(on_linux)
        }
    }

    fn own_variable(&self, variable: &str) -> Option<PathBuf> {
        if self.from_settings.contains(variable) {
            return None;
        }
        let path = Path::new(self.var(variable)?);
        path.is_absolute().then(|| paths::native(path))
    }
}
