//! Loads in OpenCode's database: a call of its `skill` tool, or the message that a command became.

use crate::agents::kit::logs::{Load, Logs, Queries, Store};
use crate::base::pattern;
use crate::os::environment::Environment;
use serde_json::Value;

const LATEST: &str = "SELECT coalesce(max(time_updated), 0) FROM part";
/// A fork copies a conversation's parts into new rows, and a call's own time tells that it is the same one.
const ENTRIES: &str = "
    SELECT json_set(data, '$.timestamp', strftime(
        '%Y-%m-%dT%H:%M:%fZ', coalesce(data ->> '$.state.time.start', time_created) / 1000.0, 'unixepoch'))
    FROM part
    WHERE time_updated >= ?1 AND instr(data, 'Base directory for this skill: ') AND json_valid(data)";
const STARTS: &str = "
    SELECT json_object('project', directory, 'at', strftime('%Y-%m-%dT%H:%M:%fZ', min(time_created) / 1000.0, 'unixepoch'))
    FROM session GROUP BY directory HAVING max(time_created) >= ?1";

pub fn logs(env: &Environment) -> Logs {
    let folder = env.folder("XDG_DATA_HOME", ".local/share").join("opencode");
    let store = Store::Database(Queries {
        file: folder.join("opencode.db"),
        latest: LATEST,
        entries: ENTRIES,
        starts: STARTS,
    });
    Logs { store, loads }
}

fn loads(part: &Value) -> Vec<Load> {
    let file = |folder: &str| format!("{folder}/SKILL.md");
    let state = &part["state"];
    if part["tool"] == "skill" && state["status"] == "completed" {
        return Vec::from_iter(state["metadata"]["dir"].as_str().map(file).map(Load::by_model));
    }
    // What the model writes has a time of its own.
    let said = part["text"]
        .as_str()
        .filter(|_| part["type"] == "text" && part["time"].is_null());
    let called = said.and_then(|text| pattern!(r"(?m)^Base directory for this skill: (.+)$").captures(text));
    Vec::from_iter(called.map(|found| Load::by_command(file(&found[1]))))
}
