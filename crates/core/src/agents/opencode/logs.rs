//! Loads in OpenCode's databases: a call of its `skill` tool, or the message that a command became. Each version has
//! tables of its own, and one file may hold both.

use crate::agents::kit::logs::{Load, Logs, Queries, Store};
use crate::base::pattern;
use crate::disk::Disk;
use crate::os::environment::Environment;
use serde_json::Value;

const OF_VERSION_1: Queries = Queries {
    name: "",
    applies: "SELECT count(*) FROM sqlite_master WHERE name = 'part'",
    latest: "SELECT coalesce(max(time_updated), 0) FROM part",
    // A fork copies a conversation's parts into new rows, and a call's own time tells that it is the same one.
    entries: "
        SELECT json_set(data, '$.timestamp', strftime(
            '%Y-%m-%dT%H:%M:%fZ', coalesce(data ->> '$.state.time.start', time_created) / 1000.0, 'unixepoch'))
        FROM part
        WHERE time_updated >= ?1 AND instr(data, 'Base directory for this skill: ') AND json_valid(data)",
    starts: "
        SELECT json_object('project', directory, 'at', strftime('%Y-%m-%dT%H:%M:%fZ', min(time_created) / 1000.0, 'unixepoch'))
        FROM session GROUP BY directory HAVING max(time_created) >= ?1",
};

/// A fork's rows keep their times, so they count as the same loads.
macro_rules! of_version_2 {
    ($applies:literal, $is_new:literal) => {
        Queries {
            name: "2",
            applies: $applies,
            latest: "SELECT coalesce(max(time_updated), 0) FROM session_message",
            entries: concat!(
                "SELECT json_set(data, '$.from', type, '$.timestamp', strftime('%Y-%m-%dT%H:%M:%fZ', time_created / 1000.0, 'unixepoch'))
                FROM session_message
                WHERE time_updated >= ?1 AND instr(data, 'Base directory for this skill: ') AND json_valid(data) AND ",
                $is_new
            ),
            starts: "
                SELECT json_object('project', directory, 'at', strftime('%Y-%m-%dT%H:%M:%fZ', min(time_created) / 1000.0, 'unixepoch'))
                FROM session_v2 GROUP BY directory HAVING max(time_created) >= ?1",
        }
    };
}

const QUERIES: [Queries; 3] = [
    OF_VERSION_1,
    of_version_2!(
        "SELECT sum(name = 'session_v2') > sum(name = 'message') FROM sqlite_master",
        "1"
    ),
    // On its first start, version 2 copies the old conversations. Those count as version 1 has them.
    of_version_2!(
        "SELECT count(*) = 2 FROM sqlite_master WHERE name IN ('session_v2', 'message')",
        "id NOT IN (SELECT id FROM message) AND time_created >= (SELECT time_created FROM session_v2 WHERE id = session_id)"
    ),
];

/// Each channel of releases has a file of its own.
pub fn logs(env: &Environment) -> Logs {
    let folder = env.folder("XDG_DATA_HOME", ".local/share").join("opencode");
    let disk = Disk::default();
    let names = disk.list(&disk.real(&folder)).unwrap_or_default();
    let names = names.iter().map(|entry| entry.name.to_string_lossy());
    let mut files = Vec::from_iter(
        names
            .filter(|name| pattern!(r"^opencode(-.+)?\.db$").is_match(name))
            .map(|name| folder.join(&*name)),
    );
    files.extend(env.var("OPENCODE_DB").map(|file| env.resolve(file, &folder)));
    let store = Store::Database {
        files,
        queries: &QUERIES,
    };
    Logs { store, loads }
}

fn file_in(folder: &str) -> String {
    format!("{folder}/SKILL.md")
}

fn called_by_model(part: &Value) -> Option<Load> {
    let state = &part["state"];
    let is_a_load = (part["tool"] == "skill" || part["name"] == "skill") && state["status"] == "completed";
    let folder = ["dir", "directory"]
        .into_iter()
        .find_map(|key| state["metadata"][key].as_str());
    folder.filter(|_| is_a_load).map(file_in).map(Load::by_model)
}

fn called_by_user(part: &Value) -> Option<Load> {
    let found = pattern!(r"(?m)^Base directory for this skill: (.+)$").captures(part["text"].as_str()?)?;
    Some(Load::by_command(file_in(&found[1])))
}

fn loads(entry: &Value) -> Vec<Load> {
    let items = |key: &str| entry[key].as_array().into_iter().flatten();
    match entry["from"].as_str() {
        Some("assistant") => items("content").filter_map(called_by_model).collect(),
        Some("user") => items("skills").filter_map(called_by_user).collect(),
        Some(_) => Vec::from_iter(called_by_user(entry)),
        // What the model writes has a time of its own.
        None if entry["type"] == "text" && entry["time"].is_null() => Vec::from_iter(called_by_user(entry)),
        None => Vec::from_iter(called_by_model(entry)),
    }
}
