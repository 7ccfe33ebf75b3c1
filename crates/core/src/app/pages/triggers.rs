//! A skill's examples with their last results, one request's picks, and the set-up for both.

use crate::base::error::{Error, Result};
use crate::base::{secrets, text};
use crate::frontmatter;
use crate::model::AgentId;
use crate::os::environment::Environment;
use crate::store::config::Config;
use crate::store::trigger_settings::{TriggerSettings, Whom};
use crate::survey::{Handle, Survey};
use crate::triggers::examples::{self, Example};
use crate::triggers::neighbours::{self, Neighbour};
use crate::triggers::results::{ExampleResult, KeptRuns, Suite, TestRun};
use crate::triggers::stage::Stage;
use crate::triggers::suggest::{self, Split};
use crate::triggers::{Respondent, Tally, Trial, endpoint};
use serde::Serialize;
use std::collections::BTreeMap;
use ts_rs::TS;

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct TriggerSetup {
    settings: TriggerSettings,
    has_key: bool,
    /// Those that can be run so that they change nothing.
    runnable: Vec<AgentId>,
}

pub fn setup(env: &Environment) -> Result<TriggerSetup> {
    let settings = Config::load(env)?.triggers;
    Ok(TriggerSetup {
        // A bad address or a locked keychain must not shut the form. Asking the model reports either.
        has_key: settings.ask == Whom::Model && endpoint::has_key(&settings.endpoint).unwrap_or(false),
        runnable: AgentId::built_in()
            .filter(|agent| agent.rules().abilities.headless.is_some())
            .collect(),
        settings,
    })
}

/// For the endpoint in the settings.
pub fn store_key(env: &Environment, key: Option<&str>) -> Result<()> {
    endpoint::store_key(&Config::load(env)?.triggers.endpoint, key)
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Examples {
    examples: Vec<Example>,
    latest: Option<TestRun>,
    /// The last run with another description.
    earlier: Option<TestRun>,
    /// The listing has changed since `latest`.
    is_stale: bool,
    /// How many examples would score a new description; `None` if there are too few.
    held_out: Option<usize>,
    /// As it is now, masked, and its hash.
    description: String,
    description_hash: String,
}

pub fn examples(survey: &Survey, agent: AgentId, skill: &Handle) -> Result<Examples> {
    let target = survey.target(skill)?;
    let examples = examples::of(survey, &target)?;
    let kept = KeptRuns::of(&survey.env, agent, &target.real)?;
    let file = survey
        .disk
        .fresh()
        .read(&target.real)
        .map_err(Error::reading(&target.real))?;
    Ok(Examples {
        description: secrets::mask(&frontmatter::field(&file, "description").unwrap_or_default()).into_owned(),
        description_hash: suggest::description_hash(&file),
        held_out: Split::of(&examples).map(|split| split.held_out.len()),
        examples,
        is_stale: kept
            .as_ref()
            .is_some_and(|kept| kept.latest.listing != Stage::of(survey, agent).hash()),
        earlier: kept.as_ref().and_then(|kept| kept.earlier.clone()),
        latest: kept.map(|kept| kept.latest),
    })
}

/// `typed` is what the editor holds, if the skill is open there.
fn stage_for(survey: &Survey, agent: AgentId, real: &std::path::Path, typed: Option<&str>) -> Result<Stage> {
    if let Some(typed) = typed {
        let saved = survey.disk.fresh().read_text(real).map_err(Error::reading(real))?;
        let edited = text::with_line_endings_of(&saved, typed);
        if edited != saved {
            return Ok(Stage::with_edit(survey, agent, real, edited.into_bytes()));
        }
    }
    Ok(Stage::of(survey, agent))
}

#[derive(Serialize, TS)]
pub struct Outlook {
    /// Why the agent's model cannot choose the skill, whatever the request.
    obstacle: Option<String>,
    /// An answer holds for as long as this hash stays the same.
    listing: String,
}

pub fn outlook(survey: &Survey, agent: AgentId, skill: &Handle, typed: Option<&str>) -> Result<Outlook> {
    let real = survey.target(skill)?.real;
    let stage = stage_for(survey, agent, &real, typed)?;
    Ok(Outlook {
        obstacle: stage.obstacle(&real).map(|why| survey.env.translate(why)),
        listing: stage.hash(),
    })
}

#[derive(Serialize, TS)]
pub struct Tried {
    /// What the agent calls the skill.
    name: String,
    tally: Tally,
    respondent: Respondent,
    /// The hash of the listing that was sent.
    listing: String,
    /// Of this skill and of each that was picked, by name.
    descriptions: BTreeMap<String, String>,
}

pub fn try_request(
    survey: &Survey,
    agent: AgentId,
    skill: &Handle,
    typed: Option<&str>,
    request: &str,
    trial: &Trial,
) -> Result<Tried> {
    let real = survey.target(skill)?.real;
    let stage = stage_for(survey, agent, &real, typed)?;
    let own = stage.choosable(&real)?;
    let tally = trial.ask(&stage, &[request])?.remove(0);
    let picked = tally.picked.iter().flatten().filter_map(|name| stage.named(name));
    let descriptions = picked
        .chain([own])
        .map(|skill| (skill.name.clone(), secrets::mask(skill.described()).into_owned()))
        .collect();
    Ok(Tried {
        name: own.name.clone(),
        respondent: trial.respondent(),
        listing: stage.hash(),
        tally,
        descriptions,
    })
}

pub fn sharing_words(
    survey: &Survey,
    agent: AgentId,
    skill: Option<&Handle>,
    description: &str,
) -> Result<Vec<Neighbour>> {
    let own = skill.map(|skill| survey.target(skill)).transpose()?;
    let own = own.as_ref().map(|target| &*target.real);
    Ok(neighbours::sharing_words(survey.view(agent)?, own, description))
}

#[derive(Serialize, TS)]
pub struct Tested {
    results: Vec<ExampleResult>,
    respondent: Respondent,
}

pub fn test(survey: &Survey, agent: AgentId, skills: &[Handle], trial: &Trial) -> Result<Tested> {
    let results = Suite::of(survey, agent, skills)?.run(trial)?;
    Ok(Tested {
        results,
        respondent: trial.respondent(),
    })
}
