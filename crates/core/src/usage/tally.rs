//! Uses by skill and not by file: all agents' logs together, and a use of any identical copy counts for each.

use super::{Usage, Uses};
use crate::base::error::Result;
use crate::model::{AgentId, RootKind, Status};
use crate::store::config::Config;
use crate::survey::{Handle, Survey, likeness};
use serde::Serialize;
use std::collections::{BTreeMap, HashMap};
use std::path::Path;
use ts_rs::TS;

/// How often each skill was loaded, as far as the agents' logs tell.
#[derive(Clone, Debug, Default, Serialize, TS)]
pub struct UsageReport {
    /// False if the user has turned the reading of logs off. There are no figures then.
    pub enabled: bool,
    /// The agents whose logs were found.
    pub logs: Vec<LogSpan>,
    /// One for each file that some agent loads. Empty without logs.
    pub skills: Vec<SkillUsage>,
}

/// How far back one agent's logs go.
#[derive(Clone, Debug, Serialize, TS)]
pub struct LogSpan {
    pub agent: AgentId,
    /// An ISO 8601 time.
    pub since: Option<String>,
}

/// One skill file's uses, with those of its identical copies.
#[derive(Clone, Debug, Serialize, TS)]
pub struct SkillUsage {
    pub id: Handle,
    pub name: String,
    /// Its folder, as people read it.
    pub path: String,
    /// By the model and by command together.
    pub uses: usize,
    /// An ISO 8601 time.
    pub last: Option<String>,
    /// What it adds to each request of each agent that lists it.
    pub tokens: BTreeMap<AgentId, u32>,
}

impl Uses {
    pub fn total(&self) -> usize {
        self.by_model + self.by_command + self.unlogged
    }

    fn add(&mut self, other: &Uses) {
        self.by_model += other.by_model;
        self.by_command += other.by_command;
        self.unlogged += other.unlogged;
        self.last = self.last.clone().max(other.last.clone());
    }
}

/// By real file. A file that no log could tell of is missing.
pub fn by_file<'s>(survey: &'s Survey, usage: &Usage) -> Result<HashMap<&'s Path, Uses>> {
    let mut own: HashMap<&Path, Uses> = HashMap::new();
    for view in survey.views.iter().filter(|view| usage.has_data(view.agent)) {
        let uses_of = usage.of(survey, view)?;
        let mut seen = std::collections::HashSet::new();
        // The agent may have loaded, in another project, a skill that it does not see here.
        for (holder, skill) in view.skills.iter().map(|skill| (view, skill)).chain(survey.all_skills()) {
            if seen.insert(skill.real.as_os_str())
                && let Some(uses) = uses_of(skill).filter(|uses| holder.agent == view.agent || uses.total() > 0)
            {
                own.entry(&skill.real).or_default().add(&uses);
            }
        }
    }
    let disk = survey.disk.fresh();
    let mut all = own.clone();
    for (real, uses) in own.iter().filter(|(_, uses)| uses.total() > 0) {
        let namesakes = survey.verdicts(real).flat_map(|(_, skill)| survey.named(&skill.name));
        let mut copies: Vec<&Path> = namesakes
            .map(|(_, skill)| &*skill.real)
            .filter(|other| other != real)
            .collect();
        copies.sort();
        copies.dedup();
        if !copies.is_empty()
            && let Some(print) = likeness::fingerprint(survey, &disk, real)
        {
            copies.retain(|copy| likeness::fingerprint(survey, &disk, copy).as_ref() == Some(&print));
            copies
                .into_iter()
                .for_each(|copy| all.entry(copy).or_default().add(uses));
        }
    }
    Ok(all)
}

/// `usage` is `None` if the reading of logs is off.
pub fn report(survey: &Survey, usage: Option<&Usage>) -> Result<UsageReport> {
    let Some(usage) = usage else {
        return Ok(UsageReport::default());
    };
    let span = |agent| LogSpan {
        agent,
        since: usage.since(agent).map(str::to_owned),
    };
    let logs = survey
        .agents()
        .into_iter()
        .filter(|agent| usage.has_data(*agent))
        .map(span)
        .collect();
    let uses = by_file(survey, usage)?;
    let mut skills: BTreeMap<&Path, SkillUsage> = BTreeMap::new();
    for (view, skill) in survey
        .all_skills()
        .filter(|(view, skill)| skill.status.is_loaded() && view.root_of(skill).kind != RootKind::BuiltIn)
    {
        let Some(uses) = uses.get(&*skill.real) else { continue };
        let entry = skills.entry(&skill.real).or_insert_with(|| SkillUsage {
            id: Handle::of(&skill.path),
            name: skill.name.clone(),
            path: survey.env.show(skill.folder()),
            uses: uses.total(),
            last: uses.last.clone(),
            tokens: BTreeMap::new(),
        });
        if skill.path == skill.real {
            entry.id = Handle::of(&skill.path);
            entry.path = survey.env.show(skill.folder());
        }
        if skill.status == Status::Listed {
            entry.tokens.insert(view.agent, skill.tokens());
        }
    }
    let mut skills = Vec::from_iter(skills.into_values());
    skills.sort_by_key(|skill| (skill.uses, std::cmp::Reverse(skill.tokens.values().copied().max())));
    Ok(UsageReport {
        enabled: true,
        logs,
        skills,
    })
}

/// The record brought up to date and stored, unless the reading of logs is off.
pub fn current(survey: &Survey) -> Result<Option<Usage>> {
    let is_on = !Config::load(&survey.env)?.no_usage;
    is_on.then(|| Usage::update(&survey.env, &survey.agents())).transpose()
}

/// The same for a dry run, which stores nothing.
pub fn unstored(survey: &Survey) -> Result<Option<Usage>> {
    let is_on = !Config::load(&survey.env)?.no_usage;
    is_on
        .then(|| Ok(Usage::stored(&survey.env)?.read_on(&survey.env, &survey.agents())))
        .transpose()
}
