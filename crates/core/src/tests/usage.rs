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
    let survey = home.survey();
    let record = Usage::update(&home.env, &[agent(id)]).unwrap();
    let view = survey.view(agent(id)).unwrap();
    view.skills
        .iter()
        .map(record.of(&survey, view).unwrap())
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
        let log = format!("{folder}/{logs}/1.jsonl");
        let text = sample.replace("$HOME", &crate::base::paths::slashed(&home.env.home));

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
        home.remove(&log);
        assert_eq!(counts(&home, id), all, "{id}");
        assert!(
            !std::fs::read_to_string(home.env.data_folder().join("usage.json"))
                .unwrap()
                .contains("Steps"),
            "only counts and times are kept"
        );
    }
}

fn sample(home: &Home, file: &str) -> String {
    let folder = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/conformance/logs");
    let text = std::fs::read_to_string(folder.join(file)).unwrap();
    text.replace("$HOME", &crate::base::paths::slashed(&home.env.home))
}

/// In the order in which `counts` has them.
fn with_skills(folder: &str) -> Home {
    let names = ["by-command", "by-model", "preloaded", "unused"];
    tree(
        &names
            .map(|name| format!("//- {folder}/skills/{name} = {name}\n"))
            .concat(),
    )
}

#[test]
fn each_way_of_loading_is_counted_once_and_for_whoever_asked() {
    #[rustfmt::skip]
    let samples = [
        ("copilot", ".copilot", "session-state/a", "copilot.jsonl", [(0, 0), (1, 0), (0, 0), (0, 0)]),
        // Twice in one conversation.
        ("copilot", ".copilot", "session-state/a", "copilot-repeated.jsonl", [(0, 0), (2, 0), (0, 0), (0, 0)]),
        ("gemini", ".gemini", "tmp/shop/chats", "gemini.jsonl", [(0, 0), (1, 0), (0, 0), (0, 0)]),
        // Through a script.
        ("pi", ".pi/agent", "sessions/a", "pi-nested.jsonl", [(0, 0), (1, 0), (0, 0), (0, 0)]),
        // Two forks, and a subagent's own skill.
        ("claude", ".claude", "projects/a", "claude-nested.jsonl", [(0, 1), (1, 0), (1, 0), (0, 0)]),
        // In two pages, and from the skill's folder. A patch mentions the last.
        ("codex", ".codex", "sessions/a", "codex-nested.jsonl", [(0, 0), (2, 0), (0, 0), (0, 0)]),
    ];
    for (id, folder, logs, file, expected) in samples {
        let home = with_skills(folder);
        home.write(&format!("{folder}/{logs}/1.jsonl"), sample(&home, file));
        assert_eq!(counts(&home, id), expected.map(Some), "{file}");
    }
}

#[test]
fn opencodes_database_is_read_while_it_is_open_and_left_as_it_was() {
    let home = with_skills(".config/opencode");
    let file = home.path(".local/share/opencode/opencode.db");
    std::fs::create_dir_all(file.parent().unwrap()).unwrap();
    let write = |statements: &str| {
        let database = rusqlite::Connection::open(&file).unwrap();
        database.pragma_update(None, "journal_mode", "wal").unwrap();
        database.execute_batch(statements).unwrap();
        database
    };
    drop(write(&sample(&home, "opencode.sql")));
    assert_eq!(counts(&home, "opencode"), [(0, 1), (1, 0), (0, 0), (0, 0)].map(Some));
    assert_eq!(std::fs::read_dir(file.parent().unwrap()).unwrap().count(), 1);
    let record = Usage::stored(&home.env).unwrap();
    assert!(record.since(agent("opencode")).is_some() && record.projects().contains(&*home.path("project")));

    let _still_open = write(
        "PRAGMA foreign_keys = OFF;
        INSERT INTO part SELECT id || 'again', message_id, session_id, time_created + 60000, time_updated + 60000, data
        FROM part WHERE instr(data, 'by-command')",
    );
    assert_eq!(counts(&home, "opencode")[..2], [(0, 2), (1, 0)].map(Some));
}

#[test]
fn opencode_2_counts_what_it_has_taken_over_from_version_1_once() {
    for (dump, by_model) in [("opencode2.sql", 1), ("opencode2-upgraded.sql", 3)] {
        let home = with_skills(".config/opencode");
        home.write(".config/opencode/service.json", "{}");
        home.write(".local/share/opencode/opencode.db", "");
        let database = rusqlite::Connection::open(home.path(".local/share/opencode/opencode.db")).unwrap();
        database.execute_batch(&sample(&home, dump)).unwrap();
        assert_eq!(
            counts(&home, "opencode2"),
            [(0, 0), (0, 0), (by_model, 0), (0, 1)].map(Some),
            "{dump}"
        );
    }
}

#[test]
fn a_log_that_codex_compresses_counts_as_before() {
    let home = with_skills(".codex");
    let text = sample(&home, "codex.jsonl");
    let packed = ruzstd::encoding::compress_to_vec(text.as_bytes(), ruzstd::encoding::CompressionLevel::Fastest);
    home.write(".codex/sessions/a/1.jsonl.zst", packed);
    let all = [(0, 1), (1, 0), (0, 0), (0, 0)].map(Some);
    assert_eq!(counts(&home, "codex"), all);
    home.write(".codex/sessions/a/1.jsonl", text);
    assert_eq!(counts(&home, "codex"), all);
}

#[test]
fn claude_codes_own_counts_tell_of_uses_whose_logs_are_gone() {
    let home = with_skills(".claude");
    home.write(".claude/commands/legacy.md", "Steps.");
    home.write(".claude.json", sample(&home, "claude-counts.json"));
    let used = || {
        let report = home.survey().usage().unwrap();
        let used = report.skills.into_iter().filter(|skill| skill.last.is_some());
        std::collections::BTreeSet::from_iter(used.map(|skill| format!("{} {}", skill.name, skill.uses)))
    };
    assert_eq!(Vec::from_iter(used()), ["by-command 1", "by-model 1", "legacy 1"]);
    home.write(".claude/projects/a/1.jsonl", sample(&home, "claude-nested.jsonl"));
    assert_eq!(
        Vec::from_iter(used()),
        ["by-command 1", "by-model 1", "legacy 1", "preloaded 1"]
    );
}
