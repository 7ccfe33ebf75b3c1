//! What the Library offers a model. Its words are for the model, and stay in English.

use super::approval::Standing;
use super::run::{Mask, Script};
use super::values::Values;
use super::variables::Variable;
use super::{drafts, search};
use crate::agents::library::OPENING;
use crate::base::error::{Error, Result};
use crate::base::reason::Code;
use crate::base::secrets::mask;
use crate::base::text;
use crate::frontmatter::fence;
use crate::model::{AgentId, Skill};
use crate::os::environment::Environment;
use crate::store::config::Config;
use crate::store::library_settings::{LibrarySettings, ToolName};
use crate::survey::{Handle, Survey};
use serde::Deserialize;
use serde_json::{Value, json};
use std::collections::BTreeMap;
use std::path::Path;

const PAGE: usize = 20;
const READ_LIMIT: u64 = 1 << 20;
const FILES_LISTED: usize = 500;

/// One tool that the Library offers to a model.
#[derive(Debug, PartialEq)]
pub struct Tool {
    /// What the model calls it by.
    pub name: &'static str,
    /// What the model is told of it.
    pub description: String,
    /// A JSON Schema for its arguments.
    pub input: Value,
    /// Whether a call changes nothing.
    pub read_only: bool,
}

#[derive(Deserialize)]
#[serde(tag = "tool", content = "arguments", rename_all = "snake_case")]
enum Call {
    ListSkills {
        query: Option<String>,
        page: Option<usize>,
    },
    ReadSkill {
        name: String,
    },
    ReadSkillFile {
        name: String,
        path: String,
    },
    RunSkillScript {
        name: String,
        path: String,
        args: Option<Vec<String>>,
    },
    ProposeSkill {
        name: String,
        description: String,
        body: String,
        files: Option<Files>,
    },
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "files should be a list of objects with a path and a content")]
enum Files {
    List(Vec<File>),
    ByPath(BTreeMap<String, String>),
}

#[derive(Deserialize)]
struct File {
    path: String,
    content: String,
}

/// The Library as it is on disk at one moment.
pub struct Library {
    pub(super) survey: Survey,
    pub(super) settings: LibrarySettings,
}

impl Library {
    /// LibrarySettings that cannot be read are an error: the defaults might allow what the user has forbidden.
    pub fn open(env: &Environment) -> Result<Library> {
        Ok(Self {
            settings: Config::load(env)?.library,
            survey: Survey::new(env.clone(), &[AgentId::LIBRARY]),
        })
    }

    pub(super) fn loaded(&self) -> impl Iterator<Item = &Skill> {
        self.survey
            .all_skills()
            .map(|(_, skill)| skill)
            .filter(|skill| skill.status.is_loaded())
    }

    pub(super) fn skill(&self, name: &str) -> Result<&Skill> {
        self.loaded()
            .find(|skill| skill.name == name)
            .ok_or_else(|| Error::NoSuchSkill(name.to_owned()))
    }

    /// What the server tells the model when it connects.
    pub fn instructions(&self) -> String {
        let start = "Skills are instructions for particular tasks.";
        match mask(&self.survey.listing(AgentId::LIBRARY)) {
            listing if !listing.is_empty() => format!("{OPENING}{listing}"),
            _ if self.settings.offers(ToolName::ListSkills) => {
                format!("{start} Call list_skills to find one that fits the task.")
            }
            _ => start.into(),
        }
    }

    /// The names and descriptions of the hidden skills, which are for the user to call.
    pub fn prompts(&self) -> Vec<(String, String)> {
        self.loaded()
            .filter(|skill| is_hidden(skill))
            .map(|skill| (skill.name.clone(), mask(skill.described()).into()))
            .collect()
    }

    /// The message that calling a hidden skill becomes.
    pub fn prompt(&self, name: &str, request: &str) -> Result<String> {
        let skill = self.skill(name)?;
        let name = text::escape_xml(name);
        let body = self.body(skill)?;
        Ok(format!("<skill name=\"{name}\">\n{body}\n</skill>\n\n{request}")
            .trim_end()
            .to_owned())
    }

    /// The tools that the settings offer.
    pub fn tools(&self) -> Vec<Tool> {
        use ToolName::*;
        let text = |description: &str| json!({ "type": "string", "description": description });
        let object = |properties: Value, required: &[&str]| json!({ "type": "object", "properties": properties, "required": required });
        let name = text("The skill's name");
        let path = text("A path inside the skill's folder, such as scripts/run.py");
        let sandbox = if self.settings.runner.trim().is_empty() {
            "This is no sandbox: it runs with the user's rights."
        } else {
            "It runs under the user's runner."
        };
        let file = object(
            json!({ "path": path, "content": text("The file's text") }),
            &["path", "content"],
        );
        let tools = [
            (
                ListSkills,
                "list_skills",
                "Finds skills, which are instructions for particular tasks: the most relevant first, 20 to a page."
                    .into(),
                object(
                    json!({ "query": text("Words for the task; leave it out for all"), "page": { "type": "integer", "minimum": 1 } }),
                    &[],
                ),
            ),
            (
                ReadSkill,
                "read_skill",
                "Returns a skill's instructions and the list of its files.".into(),
                object(json!({ "name": name }), &["name"]),
            ),
            (
                ReadSkillFile,
                "read_skill_file",
                "Returns the text of one file of a skill.".into(),
                object(json!({ "name": name, "path": path }), &["name", "path"]),
            ),
            (
                RunSkillScript,
                "run_skill_script",
                format!(
                    "Runs a script of a skill that the user has approved, in the project's folder and with no shell. {sandbox}"
                ),
                object(
                    json!({ "name": name, "path": path, "args": { "type": "array", "items": { "type": "string" } } }),
                    &["name", "path"],
                ),
            ),
            (
                ProposeSkill,
                "propose_skill",
                "Stores a draft of a skill for the user to review. Only they can install it.".into(),
                object(
                    json!({
                        "name": text("Lower-case letters, digits and hyphens"),
                        "description": text("What it does and when to use it"),
                        "body": text("The instructions in Markdown, without frontmatter"),
                        "files": { "type": "array", "items": file },
                    }),
                    &["name", "description", "body"],
                ),
            ),
        ];
        let offered = tools.into_iter().filter(|(tool, ..)| self.settings.offers(*tool));
        offered
            .map(|(tool, name, description, input)| Tool {
                name,
                description,
                input,
                read_only: !matches!(tool, RunSkillScript | ProposeSkill),
            })
            .collect()
    }

    /// The result is an object, or for a file its text. A running script is ended once `is_cancelled` says so.
    pub fn call(&self, tool: &str, arguments: Value, is_cancelled: &dyn Fn() -> bool) -> Result<Value> {
        if !self.tools().iter().any(|offered| offered.name == tool) {
            return Err(Error::refused(format!("The tool {tool} is not offered.")));
        }
        let call = serde_json::from_value(json!({ "tool": tool, "arguments": arguments }));
        match call.map_err(|error| Error::refused(format!("The arguments do not fit {tool}: {error}.")))? {
            Call::ListSkills { query, page } => {
                Ok(self.list(query.unwrap_or_default().trim(), page.unwrap_or(1).max(1)))
            }
            Call::ReadSkill { name } => {
                let skill = self.skill(&name)?;
                let files: Vec<_> = self
                    .survey
                    .files_of(&self.survey.disk, &skill.real)
                    .0
                    .into_keys()
                    .take(FILES_LISTED)
                    .collect();
                Ok(json!({ "name": name, "body": self.body(skill)?, "files": files }))
            }
            Call::ReadSkillFile { name, path } => {
                let skill = self.skill(&name)?;
                Ok(self.text(skill, &self.file(skill, &path)?)?.into())
            }
            Call::RunSkillScript { name, path, args } => {
                self.run(self.skill(&name)?, &path, &args.unwrap_or_default(), is_cancelled)
            }
            Call::ProposeSkill {
                name,
                description,
                body,
                files,
            } => {
                let files = match files.unwrap_or(Files::List(Vec::new())) {
                    Files::List(files) => files.into_iter().map(|file| (file.path, file.content)).collect(),
                    Files::ByPath(files) => files.into_iter().collect(),
                };
                let id = drafts::propose(&self.survey.env, &name, &description, &body, files)?;
                Ok(
                    json!({ "draft": id, "message": "The draft waits under Drafts in Skillscope. No agent can load it until the user installs it." }),
                )
            }
        }
    }

    fn list(&self, query: &str, page: usize) -> Value {
        let all = self.loaded().filter(|skill| !is_hidden(skill)).collect();
        let found = if query.is_empty() {
            all
        } else {
            search::rank(all, query)
        };
        let entry = |skill: &&Skill| json!({ "name": skill.name, "description": mask(skill.described()) });
        let skills: Vec<_> = found
            .chunks(PAGE)
            .nth(page - 1)
            .unwrap_or_default()
            .iter()
            .map(entry)
            .collect();
        json!({ "skills": skills, "total": found.len(), "next_page": (page < found.len().div_ceil(PAGE)).then(|| page + 1) })
    }

    pub(super) fn file(&self, skill: &Skill, path: &str) -> Result<std::path::PathBuf> {
        self.survey.contents_of(
            &self.survey.target(&Handle::of(&skill.path))?,
            path.trim_start_matches("./"),
        )
    }

    /// A file's text, without the skill's secrets, should a script have written one there.
    fn text(&self, skill: &Skill, file: &Path) -> Result<String> {
        let disk = &self.survey.disk;
        let bytes = disk.read_up_to(file, READ_LIMIT).map_err(Error::reading(file))?;
        if bytes.contains(&0) {
            return Err(Error::refused(format!(
                "{} is not text.",
                crate::base::paths::file_name(file)
            )));
        }
        Ok(text::without_bom(&self.mask(skill)?.apply(&bytes, usize::MAX)).to_owned())
    }

    pub(super) fn mask(&self, skill: &Skill) -> Result<Mask> {
        let variables = Variable::for_scripts(&self.survey.disk.read_text(&skill.real).unwrap_or_default());
        let mut secrets = Vec::new();
        for variable in variables.iter().filter(|variable| variable.secret) {
            secrets.extend(Values::of(&self.survey, &self.survey.skill_path(&skill.real))?.get(variable)?);
        }
        Ok(Mask::of(secrets.into_iter()))
    }

    fn body(&self, skill: &Skill) -> Result<String> {
        Ok(text::js_trim(fence::body(&text::with_lf(&self.text(skill, &skill.real)?))).to_owned())
    }

    fn run(&self, skill: &Skill, path: &str, arguments: &[String], is_cancelled: &dyn Fn() -> bool) -> Result<Value> {
        let file = self.file(skill, path)?;
        let approval = super::approval::of_skill(&self.survey, &Handle::of(&skill.path))?;
        if !approval.files.values().any(|covered| *covered == file) {
            return Err(Error::OutsideSkill(path.to_owned()));
        }
        let need = match approval.standing {
            Standing::Approved => {
                let values = approval.values(&self.survey)?;
                let valued = approval
                    .variables
                    .iter()
                    .map(|variable| Ok((variable, values.get(variable)?)));
                let script = Script {
                    folder: &approval.folder,
                    file: &file,
                    arguments,
                    variables: &valued.collect::<Result<Vec<_>>>()?,
                };
                return Ok(json!(script.run(&self.survey.env, &self.settings, is_cancelled)?));
            }
            Standing::NotApproved => "to run this skill's scripts".into(),
            Standing::Ended => "again, since the skill has changed".into(),
            Standing::SecretsUnconfirmed => format!("for the secrets that it takes: {}", approval.secrets.join(", ")),
        };
        let folder = approval.folder.to_string_lossy();
        Err(Error::refused(format!(
            "Nothing was run. Approval is needed {need}. Ask the user to give it in the skill's Scripts tab in Skillscope, or by running this themselves: skillscope approve {}",
            shlex::try_quote(&folder).unwrap_or_default()
        )))
    }

    pub fn survey(&self) -> &Survey {
        &self.survey
    }
}

/// By its own flag. With the listing off, the others are `hidden` too, but can be searched for.
pub(super) fn is_hidden(skill: &Skill) -> bool {
    skill
        .reason
        .as_ref()
        .is_some_and(|reason| reason.code == Code::HideFlag)
}
