//! How often each skill was really loaded, from the agents' own conversation logs.
//!
//! Logs are only read, a line at a time and from where the last look stopped. Nothing is kept of
//! them but which skill was loaded, when, and whether the model or the user asked for it.

use crate::agents::AgentId;
use crate::change::store;
use crate::disk::{Disk, Kind};
use crate::error::Result;
use crate::paths;
use crate::place::Place;
use crate::survey::Survey;
use crate::verdict::{RootKind, Skill, View};
use memchr::memmem;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::io::{self, BufRead, BufReader, Read, Seek};
use std::path::{Path, PathBuf};
use ts_rs::TS;

/// A longer line is a pasted file or an image, and is passed over.
const LINE_LIMIT: u64 = 2 << 20;

/// Where an agent keeps its logs, and how a load shows in them.
pub struct Logs {
    pub folders: Vec<PathBuf>,
    /// Only lines with this text are parsed.
    pub mark: &'static str,
    pub loads: fn(&serde_json::Value) -> Vec<Load>,
}

pub struct Load {
    /// The skill's file, or just its folder's name where the log tells no more for certain.
    pub skill: String,
    pub by_command: bool,
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Record {
    agents: BTreeMap<String, AgentRecord>,
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
struct AgentRecord {
    /// How many bytes of each log have been read.
    read: BTreeMap<String, u64>,
    /// Each skill's times, with whether it was by command. A forked conversation repeats them, so they are a set.
    loads: BTreeMap<String, BTreeSet<(String, bool)>>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Uses {
    pub by_model: usize,
    pub by_command: usize,
    /// An ISO 8601 time.
    pub last: Option<String>,
}

fn file(place: &Place) -> PathBuf {
    place.data_folder().join("usage.json")
}

impl Record {
    /// The stored record, brought up to date.
    pub fn update(place: &Place, agents: &[AgentId]) -> Result<Record> {
        let stored: Record = store::load(&file(place))?.unwrap_or_default();
        let mut record = stored.clone();
        for (agent, logs) in agents.iter().filter_map(|agent| Some((agent, agent.rules().logs(place)?))) {
            for log in logs.folders.iter().flat_map(|folder| logs_in(folder)) {
                // A log that cannot be read now is tried again next time.
                let _ = record.agents.entry(agent.id().into()).or_default().read_on(&log, &logs);
            }
        }
        if record != stored {
            store::save_in_turn(place, &file(place), &store::encode(&record))?;
        }
        Ok(record)
    }

    pub fn forget(place: &Place) -> Result<()> {
        store::load::<Record>(&file(place))?.map_or(Ok(()), |_| store::erase(&file(place)))
    }

    pub fn has_data(&self, agent: AgentId) -> bool {
        self.agents.contains_key(agent.id())
    }

    /// What the logs say of each of the agent's skills. `None` means no data, which is not the same as never used.
    pub fn of<'a>(&'a self, survey: &Survey, view: &'a View) -> impl Fn(&Skill) -> Option<Uses> + 'a {
        let record = self.agents.get(view.agent.id());
        let mut times: HashMap<PathBuf, Vec<&(String, bool)>> = HashMap::new();
        let disk = survey.disk.fresh();
        for (skill, loads) in record.iter().flat_map(|record| &record.loads) {
            let path = survey.place.expand(skill);
            // A relative path started from a folder that we do not know.
            let key = match path.is_absolute() {
                true => disk.real(&path),
                false => {
                    if paths::is_skill_md(&path) {
                        paths::folder_name(&path).into()
                    } else {
                        path
                    }
                }
            };
            times.entry(key).or_default().extend(loads);
        }
        move |skill| {
            // A legacy command leaves no trace that names its file.
            record.filter(|_| view.root_of(skill).kind != RootKind::Commands)?;
            let by_name =
                skill.status.is_loaded().then(|| times.get(Path::new(&paths::folder_name(&skill.path)))).flatten();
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
    let (mut logs, mut waiting) = (Vec::new(), vec![disk.real(top)]);
    while let Some(folder) = waiting.pop() {
        for entry in disk.list(&folder).unwrap_or_default().iter() {
            match (entry.kind, folder.join(&entry.name)) {
                (Kind::Folder, path) => waiting.push(path),
                (Kind::File, path) if path.extension().is_some_and(|ending| ending == "jsonl") => logs.push(path),
                _ => {}
            }
        }
    }
    logs
}

impl AgentRecord {
    fn read_on(&mut self, log: &Path, logs: &Logs) -> io::Result<()> {
        let (size, done) = (log.metadata()?.len(), self.read.entry(log.to_string_lossy().into()).or_default());
        if size == *done {
            return Ok(());
        } else if size < *done {
            *done = 0;
        }
        let (mut reader, mut line) = (BufReader::with_capacity(1 << 18, std::fs::File::open(log)?), Vec::new());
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
            let Some(entry) = mark.find(json).and_then(|_| serde_json::from_slice::<serde_json::Value>(json).ok())
            else {
                continue;
            };
            for (Load { skill, by_command }, time) in
                (logs.loads)(&entry).into_iter().zip(entry["timestamp"].as_str().into_iter().cycle())
            {
                self.loads.entry(skill).or_default().insert((time.to_owned(), by_command));
            }
        }
    }
}

/// The text parts of a message's content, which is a string or a list of parts.
pub fn texts(content: &serde_json::Value) -> impl Iterator<Item = &str> {
    content
        .as_str()
        .into_iter()
        .chain(content.as_array().into_iter().flatten().filter_map(|part| part["text"].as_str()))
}

/// The folders whose `SKILL.md` a shell command prints. Quoting is too free to tell the whole path.
pub fn read_by_command(command: &str) -> Vec<String> {
    let prints = crate::checks::pattern!(r"\b(?:cat|sed -n|head|tail|nl|bat|less|type|Get-Content)\b[^>]*?SKILL\.md")
        .is_match(command);
    let folders = crate::checks::pattern!(r#"([^/\\"'\s]+)[/\\]+SKILL\.md"#).captures_iter(command).filter(|_| prints);
    folders.map(|found| found[1].to_owned()).collect()
}
