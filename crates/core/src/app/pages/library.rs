//! The Library's pages: how to connect to it, a skill's scripts, and drafts.

use super::detail::{self, Inspection};
use super::editor::{self, OpenFile};
use crate::base::error::{Error, Result};
use crate::base::language::msg;
use crate::base::paths;
use crate::edit::Planner;
use crate::library::drafts::{self, Draft};
use crate::library::run::{self, Ran, Script};
use crate::library::{Approval, approval};
use crate::model::{AgentId, Scope, Status};
use crate::os::environment::Environment;
use crate::os::{own_process, platform};
use crate::store::config::Config;
use crate::store::library_settings::LibrarySettings;
use crate::survey::likeness::FileDifference;
use crate::survey::{Handle, Survey};
use serde::Serialize;
use std::path::Path;
use ts_rs::TS;

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct LibraryPage {
    settings: LibrarySettings,
    /// The command that registers it with each agent.
    registrations: Vec<(AgentId, String)>,
    /// The program runs from a path that will go away, and the commands with it.
    transient: bool,
    /// The command that puts the command line on the PATH, where installing does not.
    path_command: Option<String>,
}

#[derive(Serialize, TS)]
pub struct Scripts {
    approval: Approval,
    /// The variables that have a value in the keychain. The values themselves never reach the window.
    stored: Vec<String>,
    /// Those that lack one, and could have the one that an earlier release stored for any skill.
    inheritable: Vec<String>,
}

#[derive(Serialize, TS)]
pub struct DraftRow {
    id: String,
    name: String,
    #[ts(type = "number")]
    at: u64,
    /// Where it is installed, if it is.
    installed: Option<String>,
    /// It was installed, and has gone to the trash since, as when a later draft took its place.
    replaced: bool,
}

#[derive(Serialize, TS)]
pub struct DraftTrial {
    inspection: Inspection,
    /// What each agent would make of it in its own folder, and why.
    verdicts: Vec<(AgentId, Status, Option<String>)>,
    scripts: Vec<String>,
    runner: String,
    /// The installed skill of the same name, and how the draft differs from it.
    namesake: Option<(String, Vec<FileDifference>)>,
}

fn own_file(folder: &Path) -> Handle {
    Handle::of(&folder.join("SKILL.md"))
}

pub fn page(env: &Environment) -> Result<LibraryPage> {
    let installed = own_process::command_line();
    let program = installed.as_deref().map_or("skillscope".into(), paths::slashed);
    let transient = installed.as_deref().is_some_and(own_process::is_transient);
    let mut path_command = None;
    if platform::IS_MACOS
        && installed.is_some()
        && !transient
        && let Ok(quoted) = shlex::try_quote(&program)
    {
        path_command = Some(format!(
            "sudo mkdir -p /usr/local/bin && sudo ln -s {quoted} /usr/local/bin/"
        ));
    }
    let registrations = AgentId::built_in().filter_map(|agent| Some((agent, agent.registration(&program)?)));
    Ok(LibraryPage {
        settings: Config::load(env)?.library,
        registrations: registrations.collect(),
        transient,
        path_command,
    })
}

pub fn scripts(survey: &Survey, skill: &Handle) -> Result<Scripts> {
    let approval = approval::of_skill(survey, skill)?;
    let values = approval.values(survey)?;
    let (mut stored, mut inheritable) = (Vec::new(), Vec::new());
    for variable in &approval.variables {
        if values.is_stored(variable)? {
            stored.push(variable.name.clone());
        } else if values.can_inherit(variable)? {
            inheritable.push(variable.name.clone());
        }
    }
    Ok(Scripts {
        approval,
        stored,
        inheritable,
    })
}

/// `digest` is that of the contents that the user was shown.
pub fn approve(survey: &Survey, skill: &Handle, digest: &str, secrets: &[String]) -> Result<()> {
    let approval = approval::of_skill(survey, skill)?;
    if approval.digest == digest {
        approval.grant(survey, secrets)
    } else {
        Err(Error::Changed(approval.path.into()))
    }
}

pub fn drafts(env: &Environment) -> Result<Vec<DraftRow>> {
    let row = |(id, draft): (String, Draft)| DraftRow {
        id,
        name: draft.name,
        at: draft.at,
        replaced: draft
            .installed
            .as_ref()
            .is_some_and(|installed| installed.folder.starts_with(crate::edit::trash::real_folder(env))),
        installed: draft.installed.map(|installed| env.show(&installed.folder)),
    };
    Ok(drafts::all(env)?.into_iter().map(row).collect())
}

pub fn trial(survey: &Survey, id: &str) -> Result<DraftTrial> {
    let env = &survey.env;
    let draft = Draft::load(env, id)?;
    let scripts = draft
        .files
        .iter()
        .filter(|(path, text)| run::interpreter(Path::new(path), text.as_bytes()).is_some());
    let namesake = crate::changes::installed_namesake(survey, &draft.name);
    let mut verdicts = Vec::new();
    for agent in crate::agents::present(&survey.disk, env) {
        verdicts.extend(verdict_on(survey, &draft, namesake.as_deref(), agent));
    }
    draft.staged(env, |folder| {
        let compared = |old: &Path| -> Result<_> {
            let differences = detail::apart(env).compare(&Handle::of(old), &own_file(folder))?;
            Ok((env.show(&survey.skill_path(old)), differences))
        };
        Ok(DraftTrial {
            inspection: Inspection::of(env, &own_file(folder))?,
            verdicts,
            scripts: scripts.map(|(path, _)| path.clone()).collect(),
            runner: Config::load(env)?.library.runner,
            namesake: namesake.as_deref().map(compared).transpose()?,
        })
    })
}

/// What the agent would make of the draft in its own folder, in place of its namesake.
fn verdict_on(
    survey: &Survey,
    draft: &Draft,
    namesake: Option<&Path>,
    agent: AgentId,
) -> Option<(AgentId, Status, Option<String>)> {
    let env = &survey.env;
    let folder = agent.rules().own_root(env, Scope::User).join(&draft.name);
    let mut plan = Planner::new(env, &survey.disk);
    if let Some(file) = namesake {
        plan.disk
            .pretend(&survey.disk.resolve_parents(&survey.skill_path(file)), None);
    }
    plan.disk.pretend(&survey.disk.resolve_parents(&folder), None);
    for (path, text, runs) in draft.files_in(&folder) {
        if let Err(error) = plan.create(&path, text.into(), runs) {
            return Some((agent, Status::Unknown, Some(env.translate(error.phrase()))));
        }
    }
    let view = agent.scan(&plan.disk, env);
    let skill = view.skill(&plan.disk.real(&folder.join("SKILL.md")))?;
    let cause = skill.reason.as_ref().or(skill.warnings.first());
    Some((
        agent,
        skill.status,
        cause.map(|reason| env.translate(agent.explain(reason, env))),
    ))
}

pub fn open_draft_file(env: &Environment, id: &str, file: &str) -> Result<OpenFile> {
    Draft::load(env, id)?.staged(env, |folder| editor::open_uninstalled(env, &own_file(folder), file))
}

/// The user's click is the approval, for this one run. `arguments` are quoted as in a shell.
pub fn try_draft(env: &Environment, id: &str, file: &str, arguments: &str) -> Result<Ran> {
    let arguments = crate::os::command_text::split(arguments)
        .ok_or_else(|| Error::Refused(msg!("The arguments have an unclosed quote.")))?;
    Draft::load(env, id)?.staged(env, |folder| {
        let survey = detail::apart(env);
        let script = Script {
            folder,
            file: &survey.contents_of(&survey.target(&own_file(folder))?, file)?,
            arguments: &arguments,
            variables: &[],
        };
        script.run(env, &Config::load(env)?.library, &|| false)
    })
}
