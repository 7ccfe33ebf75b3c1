//! The logs in `tests/conformance/logs` were written by the real agents, talking to a stand-in model.

use super::{Home, agent, tree};
use crate::usage::Usage;
use std::io::Write;

const AGENTS: [(&str, &str, &str, &str); 3] = [
    (
        "pi",
        ".pi/agent",
        "sessions/a",
        include_str!("../../../../tests/conformance/logs/pi.jsonl"),
    ),
    (
        "claude",
        ".claude",
        "projects/a",
        include_str!("../../../../tests/conformance/logs/claude.jsonl"),
    ),
    (
        "codex",
        ".codex",
        "sessions/2026/01/02",
        include_str!("../../../../tests/conformance/logs/codex.jsonl"),
    ),
];

/// For each skill, its loads by the model and by command.
fn counts(home: &Home, id: &str) -> Vec<Option<(usize, usize)>> {
    let (survey, record) = (home.survey(), Usage::update(&home.place, &[agent(id)]).unwrap());
    let view = survey.view(agent(id)).unwrap();
    view.skills
        .iter()
        .map(record.of(&survey, view))
        .map(|uses| uses.map(|uses| (uses.by_model, uses.by_command)))
        .collect()
}

#[test]
fn loads_are_counted_once_as_logs_grow_fork_and_go() {
    for (id, folder, logs, sample) in AGENTS {
        let home = tree(
            &["by-command", "by-model", "unused"]
                .map(|name| format!("//- {folder}/skills/{name} = {name}\n"))
                .concat(),
        );
        assert_eq!(counts(&home, id), [None; 3], "{id}: no logs is no data");
        let (log, text) = (
            format!("{folder}/{logs}/1.jsonl"),
            sample.replace("$HOME", &crate::base::paths::slashed(&home.place.home)),
        );

        let junk = format!(
            "not JSON: SKILL.md\n{{\"type\":\"new\",\"message\":3,\"x\":\"SKILL.md\"}}\n{}\n",
            "x".repeat(5 << 20)
        );
        let cut = text
            .rfind("by-command/SKILL.md")
            .or(text.rfind("skills/by-command"))
            .unwrap();
        home.write(&log, junk + &text[..cut]);
        assert_eq!(counts(&home, id)[1..], [Some((1, 0)), Some((0, 0))], "{id}");
        std::fs::File::options()
            .append(true)
            .open(home.path(&log))
            .unwrap()
            .write_all(&text.as_bytes()[cut..])
            .unwrap();
        let all = [Some((0, 1)), Some((1, 0)), Some((0, 0))];
        assert_eq!(counts(&home, id), all, "{id}");

        home.write(&format!("{folder}/{logs}/fork.jsonl"), text.replace('\n', "\r\n"));
        std::fs::remove_file(home.path(&log)).unwrap();
        assert_eq!(counts(&home, id), all, "{id}");
        assert!(
            !std::fs::read_to_string(home.place.data_folder().join("usage.json"))
                .unwrap()
                .contains("Steps"),
            "only counts and times are kept"
        );
    }
}
