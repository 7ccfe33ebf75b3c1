//! The Library's pages: how to connect to it, a skill's scripts, and drafts.

use super::detail::Inspection;
use super::editor::OpenFile;
use crate::base::error::{Error, Result};
use crate::base::language::say;
use crate::edit::Planner;
use crate::library::Approval;
use crate::library::drafts::{self, Draft};
use crate::library::run::{self, Ran, Script};
use crate::model::{AgentId, Scope, Status};
use crate::store::config::Config;
use crate::store::library_settings::LibrarySettings;
use crate::survey::likeness::FileDifference;
use crate::survey::{Handle, Survey};
use serde::Serialize;
use std::path::Path;
use ts_rs::TS;

#[derive(Serialize, TS)]
pub struct LibraryPage {
    settings: LibrarySettings,
    /// The command that registers it with each agent.
    registrations: Vec<(AgentId, String)>,
}

#[derive(Serialize, TS)]
pub struct Scripts {
    approval: Approval,
    /// The variables that have a value in the keychain. The values themselves never reach the window.
    stored: Vec<String>,
}

#[derive(Serialize, TS)]
pub struct DraftRow {
    id: String,
    name: String,
    #[ts(type = "number")]
    at: u64,
    /// Where it is installed, if it is.
    installed: Option<String>,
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

impl Survey {
    pub(super) fn library_page(&self) -> Result<LibraryPage> {
        let beside = std::env::current_exe()
            .map(|own| own.with_file_name(format!("skillscope{}", std::env::consts::EXE_SUFFIX)));
        let program = beside
            .ok()
            .filter(|path| path.is_file())
            .map_or("skillscope".into(), |path| crate::base::paths::slashed(&path));
        let registrations = AgentId::all()
            .filter_map(|agent| Some((agent, agent.registration(&program)?)))
            .collect();
        Ok(LibraryPage {
            settings: Config::load(&self.place)?.library,
            registrations,
        })
    }

    pub(super) fn scripts(&self, skill: &Handle) -> Result<Scripts> {
        let approval = self.approval(skill)?;
        let stored = approval.variables.iter().filter(|variable| variable.stored().is_some());
        Ok(Scripts {
            stored: stored.map(|variable| variable.name.clone()).collect(),
            approval,
        })
    }

    /// `digest` is that of the contents that the user was shown.
    pub(super) fn approve(&self, skill: &Handle, digest: &str, secrets: &[String]) -> Result<()> {
        let approval = self.approval(skill)?;
        if approval.digest == digest {
            approval.grant(&self.place, secrets)
        } else {
            Err(Error::Changed(approval.path.into()))
        }
    }

    pub(super) fn drafts(&self) -> Result<Vec<DraftRow>> {
        let row = |(id, draft): (String, Draft)| DraftRow {
            id,
            name: draft.name,
            at: draft.at,
            installed: draft.installed.map(|installed| self.place.show(&installed.folder)),
        };
        Ok(drafts::all(&self.place)?.into_iter().map(row).collect())
    }

    pub(super) fn trial(&self, id: &str) -> Result<DraftTrial> {
        let (draft, place) = (Draft::load(&self.place, id)?, &self.place);
        let scripts = draft
            .files
            .iter()
            .filter(|(path, text)| run::interpreter(Path::new(path), text.as_bytes()).is_some());
        let agents = AgentId::all().filter(|agent| agent.is_verified());
        let namesake = crate::intents::installed_namesake(self, &draft.name);
        draft.staged(place, |folder| {
            let compared = |old: &Path| {
                let differences = Survey::new(place.clone(), &[]).compare(&Handle::of(old), &own_file(folder));
                differences.map(|differences| (place.show(&self.extent(old)), differences))
            };
            Ok(DraftTrial {
                inspection: Inspection::of(place, &own_file(folder))?,
                verdicts: agents
                    .filter_map(|agent| self.verdict_on(&draft, namesake.as_deref(), agent))
                    .collect(),
                scripts: scripts.map(|(path, _)| path.clone()).collect(),
                runner: Config::load(place)?.library.runner,
                namesake: namesake.as_deref().map(compared).transpose()?,
            })
        })
    }

    fn verdict_on(
        &self,
        draft: &Draft,
        namesake: Option<&Path>,
        agent: AgentId,
    ) -> Option<(AgentId, Status, Option<String>)> {
        let (mut plan, folder) = (
            Planner::new(&self.place, &self.disk),
            agent.rules().own_root(&self.place, Scope::User).join(&draft.name),
        );
        let replaced = namesake.map(|file| self.extent(file));
        replaced
            .iter()
            .chain([&folder])
            .for_each(|old| plan.disk.pretend(&self.disk.locate(old), None));
        draft
            .files_in(&folder)
            .try_for_each(|(path, text, runs)| plan.create(&path, text.into(), runs))
            .ok()?;
        let view = agent.look(&plan.disk, &self.place);
        let skill = view.skill(&plan.disk.real(&folder.join("SKILL.md")))?;
        let cause = skill.reason.iter().chain(&skill.warnings).next();
        Some((
            agent,
            skill.status,
            cause.map(|reason| self.place.word(agent.explain(reason, &self.place))),
        ))
    }

    pub(super) fn open_draft_file(&self, id: &str, file: &str) -> Result<OpenFile> {
        let open = |folder: &Path| Survey::new(self.place.clone(), &[]).open(&own_file(folder), file, true);
        Draft::load(&self.place, id)?.staged(&self.place, open)
    }

    /// The user's click is the approval, for this one run. `arguments` are quoted as in a shell.
    pub(super) fn try_draft(&self, id: &str, file: &str, arguments: &str) -> Result<Ran> {
        let arguments =
            shlex::split(arguments).ok_or_else(|| self.place.refuse(say!("The arguments have an unclosed quote.")))?;
        Draft::load(&self.place, id)?.staged(&self.place, |folder| {
            let file = Survey::new(self.place.clone(), &[]).real_file(&own_file(folder), file)?;
            let script = Script {
                folder,
                file: &file,
                arguments: &arguments,
                variables: &[],
            };
            script.run(&self.place, &Config::load(&self.place)?.library, &|| false)
        })
    }
}
