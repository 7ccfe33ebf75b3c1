//! How often each skill was really loaded, from the agents' own conversation logs.
//!
//! Logs are only read, a line at a time and from where the last look stopped. Nothing is kept of
//! them but when and where each began, which skill was loaded when, and whether the model or the user asked for it.

mod reading;
pub mod tally;

use crate::agents::kit::logs::OwnCount;
use crate::base::error::Result;
use crate::base::paths;
use crate::disk::Disk;
use crate::model::{AgentId, RootKind, Skill, View};
use crate::os::environment::Environment;
use crate::os::write;
use crate::store::sets::Renamed;
use crate::store::{Record, Relocation, records};
use crate::survey::{Survey, likeness};
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};
use ts_rs::TS;

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Usage {
    agents: BTreeMap<String, AgentRecord>,
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
struct AgentRecord {
    /// How many bytes of each log have been read, or for a database how far its changes had come.
    read: BTreeMap<String, u64>,
    /// How each log begins.
    #[serde(default)]
    starts: BTreeMap<String, LogStart>,
    /// Each skill's times, with whether it was by command. A forked conversation repeats them, so they are a set.
    loads: BTreeMap<String, BTreeSet<(String, bool)>>,
    /// The agent's own count for each name.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    counts: BTreeMap<String, Count>,
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
struct Count {
    uses: usize,
    /// An ISO 8601 time.
    last: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Uses {
    pub by_model: usize,
    pub by_command: usize,
    /// Those that only the agent's own count tells of, which does not say who asked.
    pub unlogged: usize,
    /// An ISO 8601 time.
    pub last: Option<String>,
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
struct LogStart {
    /// An ISO 8601 time.
    at: Option<String>,
    /// The folder that the agent ran in.
    project: Option<String>,
}

fn file(env: &Environment) -> PathBuf {
    env.data_folder().join("usage.json")
}

impl Usage {
    /// As it was last read.
    pub fn stored(env: &Environment) -> Result<Usage> {
        Ok(records::load(env, &file(env))?.unwrap_or_default())
    }

    /// The stored record, brought up to date.
    pub fn update(env: &Environment, agents: &[AgentId]) -> Result<Usage> {
        let stored = Self::stored(env)?;
        let record = stored.clone().read_on(env, agents);
        if record != stored {
            records::save_under_lock(env, &file(env), &record)?;
        }
        Ok(record)
    }

    fn read_on(mut self, env: &Environment, agents: &[AgentId]) -> Usage {
        for agent in agents {
            let known = self.agents.remove(agent.id());
            let mut record = known.clone().unwrap_or_default();
            if let Some(logs) = agent.rules().abilities.logs {
                record.read_on(&logs(env));
            }
            for OwnCount { name, uses, last } in (agent.rules().abilities.own_counts)(&Disk::default(), env) {
                let last = last.and_then(|at| jiff::Timestamp::from_millisecond(at).ok());
                let last = last.map(|at| format!("{at:.3}"));
                record.counts.insert(name, Count { uses, last });
            }
            if known.is_some() || record != AgentRecord::default() {
                self.agents.insert(agent.id().into(), record);
            }
        }
        self
    }

    pub fn forget(env: &Environment) -> Result<()> {
        records::load::<Usage>(env, &file(env))?.map_or(Ok(()), |_| write::erase(&file(env)))
    }

    /// The time of the earliest conversation that was ever read, in ISO 8601.
    pub fn since(&self, agent: AgentId) -> Option<&str> {
        let record = self.agents.get(agent.id())?;
        let loads = record.loads.values().flatten().map(|(at, _)| at);
        record
            .starts
            .values()
            .flat_map(|start| &start.at)
            .chain(loads)
            .map(String::as_str)
            .min()
    }

    /// The folders that conversations ran in.
    pub fn projects(&self) -> BTreeSet<&Path> {
        let starts = self.agents.values().flat_map(|record| record.starts.values());
        starts.flat_map(|start| &start.project).map(Path::new).collect()
    }

    pub fn has_data(&self, agent: AgentId) -> bool {
        self.agents.contains_key(agent.id())
    }

    /// What one agent's logs say of any skill of the survey, from whichever project and through whichever link it was
    /// loaded. `None` means no data, which is not the same as never used.
    pub fn of<'a>(&'a self, survey: &Survey, view: &'a View) -> Result<impl Fn(&Skill) -> Option<Uses> + 'a> {
        let record = self.agents.get(view.agent.id());
        let mut times: HashMap<PathBuf, Vec<&(String, bool)>> = HashMap::new();
        let disk = survey.disk.fresh();
        let renames = Renamed::all(&survey.env)?;
        for (skill, loads) in record.iter().flat_map(|record| &record.loads) {
            let key = key_of(&disk, &survey.env.expand(skill), &renames);
            times
                .entry(twin_here(survey, &key).unwrap_or(key))
                .or_default()
                .extend(loads);
        }
        let mut counts: HashMap<String, Count> = HashMap::new();
        for (name, count) in record.iter().flat_map(|record| &record.counts) {
            let sum = counts.entry(Renamed::name_today(name.clone(), &renames)).or_default();
            sum.uses += count.uses;
            sum.last = sum.last.take().max(count.last.clone());
        }
        let loaded = view
            .skills
            .iter()
            .filter(|skill| record.is_some() && skill.status.is_loaded());
        let holders: HashSet<_> = loaded
            .flat_map(|skill| [skill.name.clone(), paths::folder_name(&skill.path)].map(|name| (name, &skill.real)))
            .collect();
        let held: HashSet<_> = holders.iter().map(|(name, _)| name.clone()).collect();
        let commands: HashSet<_> = view
            .skills
            .iter()
            .filter(|skill| view.root_of(skill).kind == RootKind::Commands)
            .map(|skill| &skill.real)
            .collect();
        Ok(move |skill: &Skill| {
            // A legacy command leaves no trace in the logs that names its file.
            record.filter(|_| !commands.contains(&skill.real) || !counts.is_empty())?;
            let mut names = vec![paths::folder_name(&skill.path), skill.name.clone()];
            names.dedup();
            // A name stands for the copy that has it. If none has it here, it was loaded in another project.
            names.retain(|name| holders.contains(&(name.clone(), &skill.real)) || !held.contains(name));
            let by_name = names.iter().filter_map(|name| times.get(Path::new(name)));
            let logged: Vec<_> = by_name.chain(times.get(&skill.real)).flatten().collect();
            let counted = counts.get(&skill.name).filter(|_| names.contains(&skill.name));
            let by_command = logged.iter().filter(|(_, by_command)| *by_command).count();
            let last = logged
                .iter()
                .map(|(at, _)| at)
                .chain(counted.and_then(|count| count.last.as_ref()));
            Some(Uses {
                by_model: logged.len() - by_command,
                by_command,
                unlogged: counted.map_or(0, |count| count.uses.saturating_sub(logged.len())),
                last: last.max().cloned(),
            })
        })
    }
}

impl Record for Usage {
    fn relocate(&mut self, relocation: &Relocation) {
        let moved = |path: String| relocation.path(Path::new(&path)).to_string_lossy().into_owned();
        for agent in self.agents.values_mut() {
            agent.read = std::mem::take(&mut agent.read)
                .into_iter()
                .map(|(log, read)| (moved(log), read))
                .collect();
            for (log, start) in std::mem::take(&mut agent.starts) {
                agent.starts.insert(
                    moved(log),
                    LogStart {
                        project: start.project.map(moved),
                        ..start
                    },
                );
            }
            for (skill, times) in std::mem::take(&mut agent.loads) {
                agent.loads.entry(moved(skill)).or_default().extend(times);
            }
        }
    }
}

/// The real file that a log names. Where that is gone, or is relative to an unknown folder, the skill's name today.
fn key_of(disk: &Disk, path: &Path, renames: &[Renamed]) -> PathBuf {
    if path.is_absolute() && disk.exists(path) {
        return disk.real(path);
    }
    let name = if paths::is_skill_md(path) {
        paths::folder_name(path)
    } else {
        paths::file_name(path)
    };
    Renamed::name_today(name, renames).into()
}

/// For a file in another project, an identical copy that this one has.
fn twin_here(survey: &Survey, real: &Path) -> Option<PathBuf> {
    let is_elsewhere = real.is_absolute() && survey.verdicts(real).next().is_none();
    let name = paths::folder_name(real);
    let namesakes = survey.named(&name).filter(|_| is_elsewhere);
    BTreeSet::from_iter(namesakes.map(|(_, skill)| &skill.real))
        .into_iter()
        .find(|own| likeness::are_identical(survey, own, real))
        .cloned()
}
