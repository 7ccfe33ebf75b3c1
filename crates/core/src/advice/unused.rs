//! The listed skills that no log shows being loaded, and which of them "all" must not take.

use crate::base::language::msg;
use crate::model::{AgentId, Skill};
use crate::projects::git::Git;
use crate::survey::{Handle, Survey, mentions};
use crate::usage::tally::{LogSpan, UsageReport};
use serde::Serialize;
use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;
use ts_rs::TS;

/// A skill that was written more recently has not had its chance.
const NEW_FOR: Duration = Duration::from_secs(14 * 24 * 60 * 60);

#[derive(Serialize, TS)]
pub struct UnusedSkills {
    /// False if the user has turned the reading of logs off.
    pub enabled: bool,
    pub logs: Vec<LogSpan>,
    /// The dearest first.
    pub skills: Vec<Unused>,
}

/// The unused copies of one name.
#[derive(Default, Serialize, TS)]
pub struct Unused {
    pub name: String,
    pub files: Vec<Handle>,
    /// As people read them.
    pub paths: Vec<String>,
    /// What they add to each request of each agent that lists one.
    pub tokens: BTreeMap<AgentId, u32>,
    /// Why selecting all leaves it out.
    pub spared: Option<String>,
}

pub fn of(survey: &Survey, report: UsageReport) -> UnusedSkills {
    let (unused, used): (Vec<_>, Vec<_>) = report.skills.into_iter().partition(|skill| skill.uses == 0);
    let callers = callers(
        survey,
        used.into_iter().map(|skill| skill.name).collect(),
        unused.iter().map(|skill| skill.name.clone()).collect(),
    );
    let git = Git::new(&survey.env);
    let mut skills: Vec<Unused> = Vec::new();
    let mut rows = BTreeMap::new();
    for skill in unused.into_iter().filter(|skill| !skill.tokens.is_empty()) {
        let Ok(target) = survey.target(&skill.id) else { continue };
        let written = survey
            .disk
            .metadata(&target.real)
            .and_then(|metadata| metadata.modified().ok());
        let is_ours = survey.owner(&target.real).is_none();
        let spared = if let Some(caller) = callers.get(&skill.name) {
            Some(msg!("{caller} calls it", caller))
        } else if is_ours
            && git
                .tracking(&survey.disk.resolve_parents(&survey.skill_path(&target.path)))
                .is_some()
        {
            Some(msg!("Git tracks it"))
        } else {
            written
                .filter(|time| time.elapsed().unwrap_or_default() < NEW_FOR)
                .map(|_| msg!("New, or edited lately"))
        };
        let index = *rows.entry(skill.name.clone()).or_insert(skills.len());
        if index == skills.len() {
            skills.push(Unused {
                name: skill.name,
                ..Unused::default()
            });
        }
        let row = &mut skills[index];
        row.files.push(skill.id);
        row.paths.push(skill.path);
        row.spared = row.spared.take().or(spared.map(|why| survey.env.translate(why)));
        skill
            .tokens
            .into_iter()
            .for_each(|(agent, tokens)| *row.tokens.entry(agent).or_default() += tokens);
    }
    UnusedSkills {
        enabled: report.enabled,
        logs: report.logs,
        skills,
    }
}

/// For each unused name that a used skill calls, also through others, the skill that calls it.
fn callers(survey: &Survey, mut needed: BTreeSet<String>, mut unused: BTreeSet<String>) -> BTreeMap<String, String> {
    let mut callers = BTreeMap::new();
    while !needed.is_empty() {
        let calls = mentions::calls(survey, |skill: &Skill| needed.contains(&skill.name), &unused);
        needed = calls.values().flatten().cloned().collect();
        unused.retain(|name| !needed.contains(name));
        for (caller, called) in calls {
            callers.extend(called.into_iter().map(|name| (name, caller.clone())));
        }
    }
    callers
}
