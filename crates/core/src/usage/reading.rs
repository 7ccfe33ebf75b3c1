//! Reads on in an agent's logs, from where the last look stopped.

use super::{AgentRecord, LogStart};
use crate::agents::kit::logs::{Load, Logs, Queries, Store};
use crate::base::pattern;
use crate::disk::{Clutter, Disk};
use crate::os::database::Database;
use crate::os::files::{self, Kind};
use memchr::memmem;
use serde_json::Value;
use std::io::{self, BufRead, BufReader, Read, Seek};
use std::path::{Path, PathBuf};

/// A longer line is a pasted file or an image, and is passed over.
const LINE_LIMIT: u64 = 2 << 20;

impl AgentRecord {
    /// A log that cannot be read now is tried again next time.
    pub(super) fn read_on(&mut self, logs: &Logs) {
        let note = |result: io::Result<()>| {
            if let Err(error) = result {
                tracing::debug!(%error, "a conversation log was not read");
            }
        };
        match &logs.store {
            Store::Lines { folders, marks } => {
                let marks: Vec<_> = marks.iter().map(memmem::Finder::new).collect();
                for log in folders.iter().flat_map(|folder| logs_in(folder)) {
                    note(self.read_lines(&log, &marks, logs));
                }
            }
            Store::Database { files, queries } => {
                for file in files.iter().filter(|file| files::is_file(file)) {
                    queries
                        .iter()
                        .for_each(|queries| note(self.read_rows(file, queries, logs)));
                }
            }
        }
    }

    fn read_lines(&mut self, log: &Path, marks: &[memmem::Finder], logs: &Logs) -> io::Result<()> {
        let key = log.to_string_lossy().into_owned();
        let start = self.starts.entry(key.clone()).or_default();
        if start.at.is_none() {
            *start = LogStart::of(log)?;
        }
        let size = files::metadata(log)?.len();
        // One that has shrunk was written anew.
        let mut done = self.read.get(&key).copied().filter(|done| *done <= size).unwrap_or(0);
        if done == size {
            return Ok(());
        }
        let mut reader = BufReader::with_capacity(1 << 18, open_at(log, done)?);
        let mut at = done;
        let mut line = Vec::new();
        while reader.by_ref().take(LINE_LIMIT).read_until(b'\n', &mut line)? > 0 {
            at += line.len() as u64;
            // A last line without its end may still be being written, and is read again next time.
            if line.ends_with(b"\n") {
                done = at;
            }
            if marks.iter().any(|mark| mark.find(&line).is_some()) {
                self.take(line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&line), logs);
            }
            line.clear();
        }
        self.read.insert(key, if is_packed(log) { size } else { done });
        Ok(())
    }

    fn read_rows(&mut self, file: &Path, queries: &Queries, logs: &Logs) -> io::Result<()> {
        let key = file.to_string_lossy().into_owned() + queries.name;
        let database = Database::open(file)?;
        if database.number(queries.applies)? == 0 {
            return Ok(());
        }
        let latest = database.number(queries.latest)?;
        let done = self.read.get(&key).map(|done| done.cast_signed());
        if done == Some(latest) {
            return Ok(());
        }
        let done = done.filter(|done| *done < latest).unwrap_or(0);
        for entry in database.texts(queries.entries, done)? {
            self.take(entry.as_bytes(), logs);
        }
        for start in database.texts(queries.starts, done)? {
            let start: LogStart = serde_json::from_str(&start)?;
            let folder = start.project.as_deref().unwrap_or_default();
            self.starts.entry(format!("{key}#{folder}")).or_insert(start);
        }
        self.read.insert(key, latest.cast_unsigned());
        Ok(())
    }

    fn take(&mut self, json: &[u8], logs: &Logs) {
        let entry: Value = serde_json::from_slice(json).unwrap_or_default();
        let Some(time) = entry["timestamp"].as_str() else {
            return;
        };
        for Load { skill, by_command } in (logs.loads)(&entry) {
            self.loads
                .entry(skill)
                .or_default()
                .insert((time.to_owned(), by_command));
        }
    }
}

impl LogStart {
    /// Both are near the top, though Gemini CLI's logs name no folder.
    fn of(log: &Path) -> io::Result<Self> {
        let mut bytes = Vec::new();
        open_at(log, 0)?.take(256 << 10).read_to_end(&mut bytes)?;
        let text = String::from_utf8_lossy(&bytes);
        let first = |pattern: &regex::Regex| serde_json::from_str(pattern.captures(&text)?.get(1)?.as_str()).ok();
        Ok(Self {
            at: first(pattern!(r#""timestamp": ?("[^"]+")"#)),
            project: first(pattern!(r#""cwd": ?("(?:[^"\\]|\\.)+")"#)),
        })
    }
}

fn is_packed(log: &Path) -> bool {
    log.extension().is_some_and(|ending| ending == "zst")
}

/// A packed log is read whole. What it repeats of the plain one that it was counts once.
fn open_at(log: &Path, offset: u64) -> io::Result<Box<dyn Read>> {
    let mut file = files::open(log)?;
    if is_packed(log) {
        return Ok(Box::new(
            ruzstd::decoding::StreamingDecoder::new(file).map_err(io::Error::other)?,
        ));
    }
    file.seek(io::SeekFrom::Start(offset))?;
    Ok(Box::new(file))
}

fn logs_in(top: &Path) -> Vec<PathBuf> {
    let disk = Disk::default();
    let files = disk
        .walk(&disk.real(top), &[Clutter::Litter])
        .flatten()
        .filter(|walked| walked.kind == Kind::File);
    files
        .map(|walked| walked.path)
        .filter(|path| pattern!(r"\.jsonl(\.zst)?$").is_match(&path.to_string_lossy()))
        .collect()
}
