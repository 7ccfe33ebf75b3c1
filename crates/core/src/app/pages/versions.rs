//! One skill's versions, and the settings for keeping them.

use crate::base::error::Result;
use crate::changes;
use crate::model::AgentId;
use crate::os::environment::Environment;
use crate::review::Review;
use crate::sources::FileUpdate;
use crate::sources::merge::Merged;
use crate::survey::likeness::FileDifference;
use crate::survey::{Handle, Survey};
use crate::versions::bounds::STORE_BYTES;
use crate::versions::history::{self, SkillId};
use crate::versions::list::{self, Version};
use crate::versions::{self, compare, edits, forgetting};
use serde::Serialize;
use ts_rs::TS;

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct SkillVersions {
    skill: SkillId,
    name: String,
    is_gone: bool,
    /// It belongs to a plugin or a package, so only its changes are noted.
    is_owned: bool,
    /// The earliest first.
    versions: Vec<Version>,
    overwritten: Option<Overwritten>,
}

/// An edit that the present version lacks, and what merging it would do.
#[derive(Serialize, TS)]
pub struct Overwritten {
    version: u32,
    files: Vec<FileUpdate>,
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Keeping {
    is_on: bool,
    /// The store's size and its limit.
    bytes: f64,
    limit: f64,
    hooks: Vec<Hook>,
}

#[derive(Serialize, TS)]
pub struct Hook {
    agent: AgentId,
    state: HookState,
}

#[derive(Serialize, TS)]
#[serde(rename_all = "kebab-case")]
pub enum HookState {
    Off,
    On,
    /// It names a program that is not there any more.
    Broken,
    /// The agent's settings turn all hooks off.
    Blocked,
}

/// `None` until a snapshot has come across it.
pub fn id_of(survey: &Survey, skill: &Handle) -> Result<Option<SkillId>> {
    let real = survey.target(skill)?.real;
    history::if_any(&survey.env, |history| {
        Ok(history.skill_with_file(&real)?.map(|skill| skill.id))
    })
}

/// `None` once it is forgotten.
pub fn of(env: &Environment, skill: SkillId) -> Result<Option<SkillVersions>> {
    history::if_any(env, |history| {
        let Some(skill) = history.find(skill)? else {
            return Ok(None);
        };
        let mut overwritten = None;
        // While versions are off, the last one may be behind the disk.
        if versions::is_on(env)?
            && let Some(edit) = edits::overwritten(history, &skill)?
        {
            let update = |(file, merged): &(String, Merged)| {
                let [mine, present] = [&edit.mine, &edit.theirs].map(|tree| tree.get(file));
                match merged {
                    Merged::Whole => FileUpdate::of(file, merged, mine, present),
                    _ => FileUpdate::of(file, merged, present, mine),
                }
            };
            overwritten = Some(Overwritten {
                version: edit.version,
                files: edit.merged().iter().map(update).collect(),
            });
        }
        Ok(Some(SkillVersions {
            skill: skill.id,
            is_gone: skill.state.is_gone,
            is_owned: skill.place.owner.is_some(),
            versions: list::of(env, history, &skill)?,
            overwritten,
            name: skill.name,
        }))
    })
}

pub fn compare(env: &Environment, skill: SkillId, versions: [Option<u32>; 2]) -> Result<Vec<FileDifference>> {
    history::if_any(env, |history| {
        compare::differences(env, history, &history.skill(skill)?, versions)
    })
}

pub fn what_is_new(env: &Environment, skill: SkillId, versions: [Option<u32>; 2]) -> Result<Review> {
    history::if_any(env, |history| {
        compare::what_is_new(history, &history.skill(skill)?, versions)
    })
}

/// Returns what the user should know of files that stay.
pub fn forget(env: &Environment, skill: Option<SkillId>) -> Result<Vec<String>> {
    let remarks = skill.map_or_else(
        || forgetting::forget_all(env),
        |skill| forgetting::forget_skill(env, skill),
    )?;
    Ok(remarks.into_iter().map(|remark| env.translate(remark)).collect())
}

pub fn keeping(survey: &Survey) -> Result<Keeping> {
    let Survey { env, .. } = survey;
    let disk = survey.disk.fresh();
    let hook = |agent: AgentId| {
        let hooks = agent.rules().start_hooks(env)?;
        let state = match hooks.ours(&disk) {
            None => HookState::Off,
            Some(_) if hooks.are_all_off(&disk) => HookState::Blocked,
            Some(command) if changes::runs_a_program(&command) => HookState::On,
            Some(_) => HookState::Broken,
        };
        Some(Hook { agent, state })
    };
    let size = crate::os::files::metadata(&crate::store::contents::file(env)).map_or(0, |metadata| metadata.len());
    Ok(Keeping {
        is_on: versions::is_on(env)?,
        bytes: size as f64,
        limit: STORE_BYTES as f64,
        hooks: survey.agents().into_iter().filter_map(hook).collect(),
    })
}
