//! Tests that state a whole home as one text, and the helpers for them.
#![allow(clippy::disallowed_methods, clippy::disallowed_types)]

mod adoption;
mod advice;
mod agents_setups;
mod branch_switches;
mod carrier;
mod cases;
mod change_sequences;
mod changes;
mod checks;
mod copies;
mod copy_sequences;
mod editors;
mod finding_text;
mod fix_proofs;
mod fixes;
mod forgetting;
mod formats;
mod frontmatter_edits;
mod git_server;
mod held_back;
mod install;
mod interrupted_writes;
mod layers;
mod library;
#[cfg(unix)]
mod limits;
mod locks;
mod machines;
mod needs;
mod overwritten_edits;
mod path_spellings;
mod plugins;
mod previews;
mod private_files;
mod publishing;
mod restoring;
mod restoring_on_unix;
mod review;
mod safe_defaults;
mod set_sequences;
mod sets;
mod sets_in_git;
mod settings_text;
mod shelf;
mod shorthand;
mod source_layouts;
mod sources;
mod starting;
mod store_of_versions;
mod switches;
mod sync;
mod sync_edges;
mod sync_homes;
mod sync_sequences;
mod systems;
mod team_edges;
mod team_sequences;
mod undo_and_records;
mod update_edges;
mod updates;
mod usage;
mod verdicts;
mod verification;
mod version_sequences;
mod versions;

pub use needs::Need;
pub(crate) use needs::need;
pub use shorthand::{redo, survey_from, undo};

use crate::base::error::Result;
use crate::changes::Intent;
use crate::model::AgentId;
use crate::os::environment::Environment;
use crate::survey::{Handle, Survey};
use proptest::test_runner::{Config, RngSeed};
use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

/// A scratch home with a project at `shop`.
pub struct Home {
    _scratch: tempfile::TempDir,
    pub env: Environment,
}

/// Each `//- path` line starts a file. `//- path -> target` is a link, and `//- folder = name` a plain skill.
pub fn tree(text: &str) -> Home {
    let scratch = tempfile::TempDir::with_prefix("my home 家 ").unwrap();
    let home = crate::os::files::canonical(scratch.path());
    let indent = text
        .lines()
        .find(|line| !line.trim().is_empty())
        .map_or(0, |line| line.len() - line.trim_start().len());
    let line = |line: &str| match line.get(indent..).unwrap_or_default() {
        line if line.starts_with("//- ")
            && let Some((folder, name)) = line.split_once(" = ") =>
        {
            format!("{folder}/SKILL.md\n---\nname: {name}\ndescription: Does {name}.\n---\nSteps.\n")
        }
        line => format!("{line}\n"),
    };
    let whole = format!("\n//- shop/.git/HEAD\n{}", text.lines().map(line).collect::<String>());
    let mut links = Vec::new();
    for entry in whole
        .replace("$HOME", &crate::base::paths::slashed(&home))
        .split("\n//- ")
        .skip(1)
    {
        let (heading, content) = entry.split_once('\n').unwrap_or((entry, ""));
        let content = format!("{}\n", content.trim_end_matches('\n'));
        match heading.split_once(" -> ") {
            Some((path, target)) => links.push((home.join(path), PathBuf::from(target))),
            None => crate::os::write::save(&home.join(heading), content.as_bytes()).unwrap(),
        }
    }
    // Windows makes a link for a file or for a folder, by what its target is at the time.
    for (path, target) in links {
        crate::os::write::link(&path, &target).unwrap();
    }
    let mut env = Environment::new(home.clone(), home.join("shop"), BTreeMap::new());
    env.trusted = Some(true);
    // Its usual folder differs between systems.
    env.variables.insert("HERMES_HOME".into(), "~/.hermes".into());
    Home { _scratch: scratch, env }
}

pub const ALL_READ_THE_SHARED_FOLDER: &str =
    "//- .claude/skills -> ../.agents/skills\n//- .hermes/skills -> ../.agents/skills";

pub fn agent(id: &str) -> AgentId {
    id.parse().unwrap()
}

/// Holds a file in the repository to what the code generates, or with `UPDATE=1` rewrites it.
pub fn assert_generated(file: &str, generated: &str) {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(file);
    if std::env::var_os("UPDATE").is_some() {
        fs::write(&path, generated).unwrap();
    }
    assert!(
        crate::base::text::with_lf(&fs::read_to_string(&path).unwrap()) == generated,
        "{file} is stale; its top says how to refresh it"
    );
}

/// The same cases on every run, unless `PROPTEST_RNG_SEED` or `PROPTEST_CASES` ask for others.
pub fn seeded(cases: u32) -> Config {
    let given = Config::default();
    let is_set = |name| std::env::var_os(name).is_some();
    Config {
        cases: if is_set("PROPTEST_CASES") { given.cases } else { cases },
        rng_seed: if is_set("PROPTEST_RNG_SEED") {
            given.rng_seed
        } else {
            RngSeed::Fixed(1)
        },
        failure_persistence: None,
        ..given
    }
}

impl Home {
    pub fn path(&self, path: &str) -> PathBuf {
        crate::base::paths::native(&self.env.home.join(path))
    }

    pub fn write(&self, path: &str, bytes: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(path).parent().unwrap()).unwrap();
        fs::write(self.path(path), bytes).unwrap();
    }

    pub fn remove(&self, path: &str) {
        fs::remove_file(self.path(path)).unwrap();
    }

    pub fn read(&self, path: &str) -> String {
        self.unhomed(&fs::read_to_string(self.path(path)).unwrap())
    }

    pub fn unhomed(&self, text: &str) -> String {
        let home = crate::base::paths::slashed(&self.env.home);
        if !cfg!(windows) {
            return text.replace(&home, "$HOME");
        }
        // In JSON and TOML a separator is two backslashes.
        let any_spelling = regex::escape(&home).replace('/', r"[\\/]+");
        let path = regex::Regex::new(&format!(r#"{any_spelling}([^\s"'<]*)"#)).unwrap();
        let slashed = |found: &regex::Captures| format!("$HOME{}", found[1].replace(r"\\", "/").replace('\\', "/"));
        path.replace_all(text, slashed).into_owned()
    }

    pub fn survey(&self) -> Survey {
        survey_from(&self.env)
    }

    pub fn root(&self, path: &str) -> Handle {
        Handle::of(&self.path(path))
    }

    pub fn skill(&self, path: &str) -> Handle {
        self.survey().find(&format!("./{path}"), &self.env.home, None).unwrap()
    }

    pub fn description_hash(&self, skill: &Handle) -> String {
        crate::triggers::suggest::description_hash(&fs::read(skill.text()).unwrap())
    }

    /// Plans and applies. Returns the notes that the user would have seen.
    pub fn perform(&self, intent: Intent) -> Result<String> {
        let survey = self.survey();
        let plan = survey.plan(&intent)?;
        let notes = Vec::from_iter(plan.preview(&survey).notes.into_iter().map(|note| note.message)).join("\n");
        plan.apply(&self.env).map(|_| notes)
    }

    /// Why it is refused, having checked that nothing changed.
    pub fn refusal(&self, intent: Intent) -> String {
        let before = self.snapshot();
        let error = self.perform(intent).unwrap_err();
        assert_eq!(self.snapshot(), before);
        self.unhomed(&error.to_string())
    }

    /// A line for each skill and each problem.
    pub fn verdicts(&self, id: &str) -> String {
        let survey = Survey::new(self.env.clone(), &[agent(id)]);
        let view = &survey.views[0];
        let short = |path: &Path| self.env.show_from_home(path).replace("~/", "").replace("/SKILL.md", "");
        let cause = |reason: &crate::base::reason::Reason| {
            let path = reason.path.as_deref().map(short);
            let line = reason.line.map(|line| format!(":{line}"));
            format!(
                "  {:?} {}{}",
                reason.code,
                path.unwrap_or_default(),
                line.unwrap_or_default()
            )
            .trim_end()
            .to_owned()
        };
        let skills = view.skills.iter().map(|skill| {
            let causes: String = skill.reason.iter().chain(&skill.warnings).map(cause).collect();
            format!("{:9} {}{causes}\n", skill.status.word(), short(&skill.path))
        });
        skills
            .chain(
                view.problems
                    .iter()
                    .map(|problem| format!("problem {}\n", cause(problem))),
            )
            .collect()
    }

    /// Every folder, file, link and permission in the home, but for our own data.
    pub fn snapshot(&self) -> BTreeMap<PathBuf, String> {
        let own = self.env.data_folder();
        let mut found = BTreeMap::new();
        let mut waiting = vec![self.env.home.clone()];
        while let Some(path) = waiting.pop() {
            let metadata = fs::symlink_metadata(&path).unwrap();
            let content = match fs::read_link(&path) {
                Ok(target) => format!("-> {}", target.display()),
                Err(_) if metadata.is_dir() => {
                    waiting.extend(
                        fs::read_dir(&path)
                            .unwrap()
                            .map(|entry| entry.unwrap().path())
                            .filter(|path| !own.starts_with(path)),
                    );
                    String::new()
                }
                Err(_) => fs::read(&path).unwrap().escape_ascii().to_string(),
            };
            found.insert(
                crate::base::paths::relative(&path, &self.env.home),
                format!("{:?} {content}", metadata.permissions()),
            );
        }
        found
    }
}
