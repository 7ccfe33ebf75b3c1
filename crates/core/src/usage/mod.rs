//! How often each skill was really loaded, from the agents' own conversation logs.
//!
//! Logs are only read, a line at a time and from where the last look stopped. Nothing is kept of
//! them but when and where each began, which skill was loaded when, and whether the model or the user asked for it.

pub mod tally;

use crate::agents::kit::logs::{Load, Logs};
use crate::base::error::Result;
use crate::base::paths;
use crate::base::pattern;
use crate::disk::Clutter;
use crate::disk::Disk;
use crate::model::{AgentId, RootKind, Skill, View};
use crate::os::files;
use crate::os::files::Kind;
use crate::os::place::Place;
use crate::os::write;
use crate::store::records;
use crate::store::sets::Renamed;
use crate::store::{Rebase, Record};
use crate::survey::Survey;
use memchr::memmem;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::io::{self, BufRead, BufReader, Read, Seek};
use std::path::{Path, PathBuf};
use ts_rs::TS;

/// A longer line is a pasted file or an image, and is passed over.
const LINE_LIMIT: u64 = 2 << 20;

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Usage {
    agents: BTreeMap<String, AgentRecord>,
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
struct AgentRecord {
    /// How many bytes of each log have been read.
    read: BTreeMap<String, u64>,
    /// How each log begins.
    #[serde(default)]
    starts: BTreeMap<String, LogStart>,
    /// Each skill's times, with whether it was by command. A forked conversation repeats them, so they are a set.
    loads: BTreeMap<String, BTreeSet<(String, bool)>>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Uses {
    pub by_model: usize,
    pub by_command: usize,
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

impl LogStart {
    /// Every agent's format has both near its top.
    fn of(log: &Path) -> io::Result<Self> {
        let (bytes, _) = files::read_start(log, 256 << 10)?;
        let text = String::from_utf8_lossy(&bytes);
        let first = |pattern: &regex::Regex| serde_json::from_str(pattern.captures(&text)?.get(1)?.as_str()).ok();
        Ok(Self {
            at: first(pattern!(r#""timestamp": ?("[^"]+")"#)),
            project: first(pattern!(r#""cwd": ?("(?:[^"\\]|\\.)+")"#)),
        })
    }
}

fn file(place: &Place) -> PathBuf {
    place.data_folder().join("usage.json")
}

impl Usage {
    /// As it was last read.
    pub fn stored(place: &Place) -> Result<Usage> {
        Ok(records::load(place, &file(place))?.unwrap_or_default())
    }

    /// The stored record, brought up to date.
    pub fn update(place: &Place, agents: &[AgentId]) -> Result<Usage> {
        let stored = Self::stored(place)?;
        let record = stored.clone().read_on(place, agents);
        if record != stored {
            records::save_in_turn(place, &file(place), &record)?;
        }
        Ok(record)
    }

    fn read_on(mut self, place: &Place, agents: &[AgentId]) -> Usage {
        for (agent, logs) in agents
            .iter()
            .filter_map(|agent| Some((agent, agent.rules().logs(place)?)))
        {
            for log in logs.folders.iter().flat_map(|folder| logs_in(folder)) {
                // A log that cannot be read now is tried again next time.
                if let Err(error) = self.agents.entry(agent.id().into()).or_default().read_on(&log, &logs) {
                    tracing::debug!(%error, "a conversation log was not read");
                }
            }
        }
        self
    }

    pub fn forget(place: &Place) -> Result<()> {
        records::load::<Usage>(place, &file(place))?.map_or(Ok(()), |_| write::erase(&file(place)))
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

    /// What the logs say of each of the agent's skills. `None` means no data, which is not the same as never used.
    pub fn of<'a>(&'a self, survey: &Survey, view: &'a View) -> impl Fn(&Skill) -> Option<Uses> + 'a {
        let record = self.agents.get(view.agent.id());
        let mut times: HashMap<PathBuf, Vec<&(String, bool)>> = HashMap::new();
        let disk = survey.disk.fresh();
        // Without them, loads under an earlier name are not counted, which is no reason to show none.
        let renames = Renamed::all(&survey.place).unwrap_or_default();
        for (skill, loads) in record.iter().flat_map(|record| &record.loads) {
            times
                .entry(key_of(&disk, &survey.place.expand(skill), &renames))
                .or_default()
                .extend(loads);
        }
        move |skill| {
            // A legacy command leaves no trace that names its file.
            record.filter(|_| view.root_of(skill).kind != RootKind::Commands)?;
            let by_name = skill
                .status
                .is_loaded()
                .then(|| times.get(Path::new(&paths::folder_name(&skill.path))))
                .flatten();
            let all = || times.get(&skill.real).into_iter().chain(by_name).flatten();
            let by_command = all().filter(|(_, by_command)| *by_command).count();
            Some(Uses {
                by_model: all().count() - by_command,
                by_command,
                last: all().map(|(at, _)| at).max().cloned(),
            })
        }
    }
}

fn logs_in(top: &Path) -> Vec<PathBuf> {
    let disk = Disk::default();
    let files = disk
        .walk(&disk.real(top), &[Clutter::Litter])
        .flatten()
        .filter(|walked| walked.kind == Kind::File);
    files
        .map(|walked| walked.path)
        .filter(|path| path.extension().is_some_and(|ending| ending == "jsonl"))
        .collect()
}

impl Record for Usage {
    fn rebase(&mut self, rebase: &Rebase) {
        let moved = |path: String| rebase.path(Path::new(&path)).to_string_lossy().into_owned();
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

impl AgentRecord {
    fn read_on(&mut self, log: &Path, logs: &Logs) -> io::Result<()> {
        let start = self.starts.entry(log.to_string_lossy().into()).or_default();
        if start.at.is_none() {
            *start = LogStart::of(log)?;
        }
        let (size, done) = (
            files::about(log)?.len(),
            self.read.entry(log.to_string_lossy().into()).or_default(),
        );
        if size == *done {
            return Ok(());
        } else if size < *done {
            *done = 0;
        }
        let (mut reader, mut line) = (BufReader::with_capacity(1 << 18, files::open(log)?), Vec::new());
        let (mark, mut at) = (memmem::Finder::new(logs.mark), reader.seek(io::SeekFrom::Start(*done))?);
        loop {
            line.clear();
            match reader.by_ref().take(LINE_LIMIT).read_until(b'\n', &mut line)? {
                0 => return Ok(()),
                length => at += length as u64,
            }
            // A last line without its end may still be being written, and is read again next time.
            if line.ends_with(b"\n") {
                *done = at;
            }
            let json = line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&line);
            let Some(entry) = mark
                .find(json)
                .and_then(|_| serde_json::from_slice::<serde_json::Value>(json).ok())
            else {
                continue;
            };
            for (Load { skill, by_command }, time) in (logs.loads)(&entry)
                .into_iter()
                .zip(entry["timestamp"].as_str().into_iter().cycle())
            {
                self.loads
                    .entry(skill)
                    .or_default()
                    .insert((time.to_owned(), by_command));
            }
        }
    }
}

/// The real file that a log names. Where that is gone, or is relative to an unknown folder, the skill's name today.
fn key_of(disk: &Disk, path: &Path, renames: &[Renamed]) -> PathBuf {
    if path.is_absolute() && disk.exists(path) {
        return disk.real(path);
    }
    let mut name = if paths::is_skill_md(path) {
        paths::folder_name(path)
    } else {
        paths::file_name(path)
    };
    for renamed in renames {
        if renamed.from == name {
            name.clone_from(&renamed.to);
        }
    }
    name.into()
}
