//! How each kind of change batches, where it is planned from and how far it reaches.

use super::Intent;
use super::batch::Batching;
use super::follow::InManifest;
use super::machine::Reach;
use super::upkeep::Upkeep;
use crate::base::error::{Error, Result};
use crate::base::language::msg;
use crate::model::AgentId;
use crate::survey::{Handle, Survey};
use crate::sync::Comparison;

pub struct Policy<'a> {
    pub batching: Batching,
    pub reach: Reach,
    pub manifest: InManifest,
    pub upkeep: Upkeep,
    /// It writes where no agent reads, so nothing that the survey knows of that place is kept current.
    pub writes_elsewhere: bool,
    viewpoint: Viewpoint<'a>,
}

enum Viewpoint<'a> {
    OpenProject,
    Project(&'a Handle),
    /// With the agents that a sync brings skills to.
    Home(&'a Comparison),
    /// The open project, with the agents that are found but not shown. A merge must see every copy.
    EveryReader,
}

impl<'a> Policy<'a> {
    pub fn of(intent: &'a Intent) -> Self {
        use InManifest::{Nothing, Skills};
        use Intent::*;
        let one = Batching::Of(1);
        let usual = |batching, manifest| Policy {
            batching,
            reach: Reach::Skills,
            manifest,
            upkeep: upkeep_of(intent),
            writes_elsewhere: matches!(intent, Publish { .. } | SaveBack { .. }),
            viewpoint: Viewpoint::OpenProject,
        };
        let merging = |batching| Policy {
            viewpoint: Viewpoint::EveryReader,
            ..usual(batching, Skills)
        };
        let reaching = |reach, policy| Policy { reach, ..policy };
        match intent {
            New { .. } | Rename { .. } | Move { .. } | Duplicate { .. } | Restore { .. } => usual(one, Skills),
            RestoreVersions { wanted } => usual(Batching::Of(wanted.len()), Nothing),
            MergeEdit { .. } => usual(one, Nothing),
            StartHook { .. } | Accept { .. } => reaching(Reach::Nothing, usual(one, Nothing)),
            Trash { skills } => usual(Batching::Of(skills.len()), Skills),
            Share { skills, agents, .. } => usual(Batching::Of(skills.len() * agents.len()), Skills),
            Install { picks, .. } => usual(Batching::Of(picks.len()), Skills),
            Update { upstreams, .. } => usual(Batching::Of(upstreams.len()), Skills),
            Export { skills, .. } => reaching(Reach::Nothing, usual(Batching::Of(skills.len()), Nothing)),
            Hide { skills, .. } | Fix { skills, .. } => usual(Batching::Of(skills.len()), Nothing),
            Switch { skills, agents, .. } => usual(Batching::Of(skills.len() * agents.len()), Nothing),
            Fit {
                name_only, unlisted, ..
            } => usual(Batching::Of(name_only.len() + unlisted.len()), Nothing),
            SwitchSource { .. } | Shelve { .. } | RepairSets => usual(Batching::WhateverFits, Nothing),
            ReplaceWithLink { .. } => merging(one),
            Dedupe { .. } | KeepOne { .. } => merging(Batching::WhateverFits),
            SwitchPlugin { .. } | AddRoot { .. } => reaching(Reach::Everything, usual(one, Nothing)),
            Trust { project, .. } | UseSets { project, .. } | KeepOn { project, .. } => Policy {
                viewpoint: project.as_ref().map_or(Viewpoint::OpenProject, Viewpoint::Project),
                ..reaching(Reach::Project, usual(one, Nothing))
            },
            Take(comparison) => Policy {
                viewpoint: Viewpoint::Home(comparison),
                ..usual(Batching::WhateverFits, Nothing)
            },
            Give(_) => reaching(Reach::Nothing, usual(Batching::WhateverFits, Nothing)),
            Pin { .. } | Sync { .. } => usual(Batching::Of(usize::MAX), Nothing),
            Prefer { .. } | ChangeSet { .. } | Note { .. } | SaveTemplate { .. } => usual(one, Nothing),
            SaveFile { .. } | AddFile { .. } | RenameFile { .. } | DeleteFile { .. } => usual(one, Nothing),
            ChangeExamples { .. } | Describe { .. } | SaveBack { .. } | Publish { .. } => usual(one, Nothing),
            InstallDraft { .. } | RollBackDraft { .. } | DiscardDraft { .. } => usual(one, Nothing),
        }
    }

    pub fn is_about_another_project(&self) -> bool {
        matches!(self.viewpoint, Viewpoint::Project(_))
    }

    /// The survey to plan from, where that is not the open one.
    pub fn survey_from(&self, open: &Survey) -> Result<Option<Survey>> {
        let shown = open.agents();
        let env = match self.viewpoint {
            Viewpoint::OpenProject => return Ok(None),
            Viewpoint::Home(comparison) => {
                return Ok(Some(comparison.survey().widened(&comparison.agents_afterwards())));
            }
            Viewpoint::Project(handle) => {
                let mut known = crate::projects::all(&open.env)?.into_iter();
                let project = known.find(|folder| Handle::text_of(folder) == handle.text());
                let unknown = || Error::Refused(msg!("There is no folder at {path}.", path = handle.text()));
                open.env.in_project(&project.ok_or_else(unknown)?)
            }
            Viewpoint::EveryReader => {
                // The reference agent reads the shared folder.
                let is_found =
                    |agent: &AgentId| *agent == AgentId::REFERENCE || agent.rules().is_installed(&open.disk, &open.env);
                let readers =
                    Vec::from_iter(AgentId::all(&open.env).filter(|agent| shown.contains(agent) || is_found(agent)));
                return Ok((readers != shown).then(|| Survey::of(open.disk.aside(), open.env.clone(), &readers)));
            }
        };
        Ok(Some(Survey::of(open.disk.aside(), env, &shown)))
    }
}

fn upkeep_of(intent: &Intent) -> Upkeep {
    use Intent::*;
    match intent {
        ChangeSet { .. } | UseSets { .. } | KeepOn { .. } | Shelve { .. } | RepairSets => Upkeep::Always,
        Rename { .. } | Move { .. } | Switch { .. } | SwitchPlugin { .. } | Prefer { .. } | Fit { .. } => {
            Upkeep::Around
        }
        SwitchSource { .. } | Trash { .. } | Sync { .. } | Take(_) => Upkeep::Around,
        New { .. } | Duplicate { .. } | Restore { .. } | Share { .. } | Install { .. } | Update { .. } => Upkeep::After,
        ReplaceWithLink { .. } | Dedupe { .. } | KeepOne { .. } | Fix { .. } | AddRoot { .. } => Upkeep::After,
        Pin { .. } | SaveBack { .. } | Publish { .. } => Upkeep::After,
        InstallDraft { .. } | RollBackDraft { .. } | RestoreVersions { .. } | MergeEdit { .. } => Upkeep::After,
        Hide { .. } | Note { .. } | SaveFile { .. } | ChangeExamples { .. } | Describe { .. } => Upkeep::None,
        AddFile { .. } | RenameFile { .. } | DeleteFile { .. } | SaveTemplate { .. } | DiscardDraft { .. } => {
            Upkeep::None
        }
        Give(_) | Export { .. } | Trust { .. } | StartHook { .. } | Accept { .. } => Upkeep::None,
    }
}
