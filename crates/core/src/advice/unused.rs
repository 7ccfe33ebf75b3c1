//! The listed skills that no log shows being loaded, and which of them "all" must not take.

use crate::base::language::msg;
use crate::disk::{Clutter, Disk};
use crate::model::{AgentId, Skill};
use crate::projects::git::Git;
use crate::survey::{Handle, Survey, mentions};
use crate::usage::tally::{LogSpan, UsageReport};
use serde::Serialize;
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::{Path, PathBuf};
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
    let used_files = used
        .iter()
        .flat_map(|skill| Some((survey.target(&skill.id).ok()?.real, skill.name.clone())));
    let holders: HashMap<PathBuf, String> = used_files
        .flat_map(|(real, name)| Vec::from_iter(real.ancestors().map(|above| (above.to_owned(), name.clone()))))
        .collect();
    let callers = callers(
        survey,
        used.into_iter().map(|skill| skill.name).collect(),
        unused.iter().map(|skill| skill.name.clone()).collect(),
    );
    let git = Git::new(&survey.env);
    let disk = survey.disk.fresh();
    let mut skills: Vec<Unused> = Vec::new();
    let mut rows = BTreeMap::new();
    for skill in unused.into_iter().filter(|skill| !skill.tokens.is_empty()) {
        let Ok(target) = survey.target(&skill.id) else { continue };
        let folder = survey.skill_path(&target.real);
        let is_in_git = || {
            let at = survey.disk.resolve_parents(&survey.skill_path(&target.path));
            git.is_checkout(&folder) || [&at, &folder].iter().any(|path| git.tracking(path).is_some())
        };
        let spared = if let Some(caller) = callers.get(&skill.name) {
            Some(msg!("{caller} calls it", caller))
        } else if let Some(inner) = holders.get(&folder) {
            Some(msg!("It holds {inner}", inner))
        } else if survey.owner(&target.real).is_none() && is_in_git() {
            Some(msg!("Git tracks it"))
        } else {
            is_new(&disk, &folder).then(|| msg!("New, or edited lately"))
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

/// Whether the real file, or one in the real folder, was written lately.
fn is_new(disk: &Disk, at: &Path) -> bool {
    let inside = disk.walk(
        at,
        &[Clutter::Litter, Clutter::Cache, Clutter::Git, Clutter::Dependencies],
    );
    let paths = inside.flatten().map(|walked| walked.path).chain([at.to_owned()]);
    let files = paths
        .filter_map(|path| disk.metadata(&path))
        .filter(|metadata| metadata.is_file());
    files
        .flat_map(|file| file.modified())
        .any(|time| time.elapsed().unwrap_or_default() < NEW_FOR)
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
