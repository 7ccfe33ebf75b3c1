//! The command line as programs and people meet it: exit codes, JSON, and real processes that race or die.
#![allow(clippy::disallowed_methods, clippy::disallowed_types)]

mod review;
mod sync;
mod versions;

use assert_cmd::prelude::*;
use serde_json::{Value, json};
use skillscope_core::os::surroundings;
use std::fs;
use std::path::{MAIN_SEPARATOR, Path, PathBuf};
use std::process::{Command, Stdio};

struct Home(tempfile::TempDir);

impl Home {
    fn with(skills: &[&str]) -> Home {
        let home = Home(tempfile::TempDir::with_prefix("my home ").unwrap());
        fs::create_dir_all(home.path("shop/.git")).unwrap();
        for skill in skills {
            home.write(
                &format!("{skill}/SKILL.md"),
                "---\ndescription: Does it.\n---\nSteps.\n",
            );
        }
        home
    }

    fn path(&self, path: &str) -> PathBuf {
        let home = surroundings::resolved(self.0.path()).unwrap();
        home.join(path).components().collect()
    }

    fn write(&self, path: &str, text: &str) {
        fs::create_dir_all(self.path(path).parent().unwrap()).unwrap();
        fs::write(self.path(path), text).unwrap();
    }

    fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_skillscope"));
        command
            .args(arguments)
            .current_dir(self.path("shop"))
            .env_clear()
            .env("HOME", self.path(""))
            .env("USERPROFILE", self.path(""))
            // Windows has no other way to name a folder for temporary files, and little works there without its own.
            .envs(["TEMP", "SystemRoot"].map(|name| (name, std::env::var_os(name).unwrap_or_default())));
        command
    }

    fn run(&self, arguments: &[&str]) -> String {
        String::from_utf8(self.command(arguments).assert().success().get_output().stdout.clone()).unwrap()
    }

    fn fails(&self, code: i32, arguments: &[&str]) -> String {
        String::from_utf8(
            self.command(arguments)
                .assert()
                .code(code)
                .stdout("")
                .get_output()
                .stderr
                .clone(),
        )
        .unwrap()
    }

    fn statuses(&self) -> Vec<String> {
        let listing: Value = serde_json::from_str(&self.run(&["list", "--json"])).unwrap();
        listing["skills"]
            .as_array()
            .unwrap()
            .iter()
            .map(|skill| skill["status"].as_str().unwrap().to_owned())
            .collect()
    }
}

fn files(folder: &Path) -> Vec<(PathBuf, Vec<u8>)> {
    let inside = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let mut files: Vec<_> = inside
        .flat_map(|path| {
            if path.is_dir() {
                files(&path)
            } else {
                vec![(path.clone(), fs::read(path).unwrap())]
            }
        })
        .collect();
    files.sort();
    files
}

#[test]
fn the_json_has_its_fixed_fields() {
    let home = Home::with(&["shop/.pi/skills/deploy", ".agents/skills/deploy"]);
    let listing: Value = serde_json::from_str(&home.run(&["list", "--json", "--assume-trusted"])).unwrap();
    let loser = &listing["skills"][1];
    assert_eq!((&listing["schema"], &listing["problems"]), (&json!(1), &json!([])));
    assert_eq!(
        json!([
            loser["agent"],
            loser["name"],
            loser["description"],
            loser["path"],
            loser["status"],
            loser["reason"]["code"],
            loser["reason"]["path"]
        ]),
        json!([
            "pi",
            "deploy",
            "Does it.",
            home.path(".agents/skills/deploy/SKILL.md"),
            "shadowed",
            "name-taken",
            home.path("shop/.pi/skills/deploy/SKILL.md")
        ])
    );
    assert_eq!(
        loser["reason"]["message"],
        ".pi/skills/deploy/SKILL.md has the same name and comes first."
    );
}

#[test]
fn refusals_exit_with_1_and_wrong_usage_with_2() {
    let home = Home::with(&[".pi/agent/skills/a", ".agents/skills/a"]);
    let ambiguous = home.fails(1, &["hide", "a"]).replace(MAIN_SEPARATOR, "/");
    assert!(ambiguous.contains(".pi/agent/skills/a") && ambiguous.contains(".agents/skills/a"));
    assert!(home.fails(1, &["why", "absent"]).contains("No skill matches absent"));
    assert!(home.fails(1, &["undo"]).contains("nothing to undo"));
    assert!(
        home.fails(1, &["list", "--project", "absent"])
            .contains("no project folder")
    );
    home.fails(2, &["list", "--agent", "nobody"]);
    home.fails(2, &["new", "a"]);
}

#[test]
fn every_command_that_writes_prints_its_preview_as_json() {
    if lacks_links() {
        return;
    }
    let home = Home::with(&[
        ".pi/agent/skills/a",
        ".agents/skills/a",
        ".agents/skills/b",
        "blog/.claude/skills/own",
        "source/c",
    ]);
    home.write(
        ".claude.json",
        &json!({ "projects": { home.path("blog").to_str().unwrap(): {} } }).to_string(),
    );
    home.write(".claude/settings.json", "{}");
    home.write(
        "source/c/SKILL.md",
        "---\nname: c\ndescription: Does it.\n---\nSteps.\n",
    );
    for command in [
        "hide b",
        "set add web b",
        "pin",
        "undo",
        "unhide b",
        "pin",
        "new d --description d",
        "undo",
    ] {
        home.run(&Vec::from_iter(command.split(' ')));
    }
    let before = files(&home.path(""));
    let preview = |command: &str| -> Value {
        let arguments = Vec::from_iter(command.split(' ').chain(["--dry-run", "--json"]));
        serde_json::from_str(&home.run(&arguments)).unwrap_or_else(|error| panic!("{command}: {error}"))
    };
    for command in [
        "new c --description d",
        "rename b c",
        "hide b",
        "unhide b",
        "remove b",
        "prefer ~/.agents/skills/a",
        "disable b",
        "enable b",
        "dedupe",
        "fit --agent claude",
        "set add web a",
        "set remove web",
        "set always web",
        "set use web",
        "set shelve web",
        "install ../source",
        "update",
        "export b --to b.zip",
        "pin",
        "sync",
        "undo",
        "redo",
        "recover",
        "check ../source --fix",
    ] {
        let preview = preview(command);
        assert!(
            preview["schema"] == 1
                && ["notes", "left_out", "agents"]
                    .iter()
                    .all(|key| preview[key].is_array()),
            "{command}"
        );
    }
    let shared = preview("share b --agent claude");
    let figures = |entry: &Value| {
        json!([
            entry["agent"],
            entry["project"],
            entry["before"]["listed"],
            entry["after"]["listed"],
            entry["after"]["budget_share"]
        ])
    };
    assert_eq!(
        Value::from_iter(shared["agents"].as_array().unwrap().iter().map(figures)),
        json!([
            ["claude", home.path("shop"), 0, 1, 22],
            ["claude", home.path("blog"), 1, 2, 22]
        ])
    );
    assert_eq!(
        preview("install ../source --as doctor")["notes"][0]["severity"],
        "warning"
    );
    assert_eq!(files(&home.path("")), before);
    home.fails(2, &["hide", "b", "--json"]);
}

#[test]
fn looking_and_dry_runs_write_nothing() {
    let home = Home::with(&[".pi/agent/skills/a", ".agents/skills/a", ".agents/skills/b"]);
    home.run(&["hide", "b"]);
    let before = files(&home.path(""));
    for (command, expected) in [
        ("list", "shadowed"),
        ("why b", "keeps it out of the prompt"),
        ("prompt", "<name>a</name>"),
        ("prompt --expand b", "Steps."),
        ("history", "Hid b"),
    ] {
        assert!(
            home.run(&command.split(' ').collect::<Vec<_>>()).contains(expected),
            "{command}"
        );
    }
    for command in [
        "new c --description d",
        "rename b c",
        "hide ../.agents/skills/a",
        "unhide b",
        "remove b",
        "prefer ~/.agents/skills/a",
        "disable b",
        "share b --agent claude",
        "undo",
    ] {
        let arguments: Vec<_> = command.split(' ').chain(["--dry-run"]).collect();
        let printed = home.run(&arguments);
        assert!(
            printed.starts_with("Dry run, nothing written.") && printed.contains(" ~/."),
            "{command}: {printed}"
        );
    }
    assert_eq!(files(&home.path("")), before);
}

#[test]
fn each_change_is_in_the_history_and_is_undone_in_turn() {
    let home = Home::with(&[".pi/agent/skills/a"]);
    let steps: [(&[&str], &[&str]); 6] = [
        (
            &["new", "a", "--description", "- 中文: x", "--template", "steps"],
            &["listed", "shadowed"],
        ),
        (&["prefer", "~/.agents/skills/a/SKILL.md"], &["disabled", "listed"]),
        (&["rename", "~/.agents/skills/a", "b"], &["disabled", "listed"]),
        (&["enable", "a"], &["listed", "listed"]),
        (&["hide", "a", "b"], &["hidden", "hidden"]),
        (&["remove", "a"], &["hidden"]),
    ];
    let mut states = Vec::new();
    for (arguments, statuses) in steps {
        states.push(home.run(&["list"]));
        home.run(arguments);
        assert_eq!(home.statuses(), statuses, "{arguments:?}");
    }
    assert_eq!(home.run(&["history"]).lines().count(), steps.len());
    for state in states.iter().rev() {
        home.run(&["undo"]);
        assert_eq!(home.run(&["list"]), *state);
    }
}

#[test]
fn a_skills_text_never_reaches_the_terminal_as_an_escape() {
    let home = Home::with(&[]);
    home.write(
        ".agents/skills/a/SKILL.md",
        "---\nname: \"a\\e]0;x\\a\\u202Eb\"\ndescription: d\n---\n",
    );
    let shown = String::from_utf8(
        home.command(&["list"])
            .env("CLICOLOR_FORCE", "1")
            .output()
            .unwrap()
            .stdout,
    )
    .unwrap();
    assert!(shown.contains(r"a\u{1b}]0;x\u{7}\u{202e}b"), "{shown}");
}

/// Says so in the words by which `tests/systems/tally.mjs` counts a test as skipped.
fn lacks_links() -> bool {
    if !cfg!(windows) {
        return false;
    }
    let scratch = tempfile::tempdir().unwrap();
    let mut junction = Command::new("cmd");
    junction.args(["/c", "mklink", "/J", "link", "."]);
    junction.current_dir(scratch.path()).output().unwrap();
    let line = format!(
        "\n{}: skipped for want of junctions\n",
        std::thread::current().name().unwrap()
    );
    !scratch.path().join("link").is_symlink()
        && std::io::Write::write_all(&mut std::io::stdout(), line.as_bytes()).is_ok()
}

fn many(count: usize) -> (Home, Vec<String>) {
    let names: Vec<_> = (0..count).map(|number| format!("s{number}")).collect();
    let folders: Vec<_> = names.iter().map(|name| format!(".agents/skills/{name}")).collect();
    (
        Home::with(&folders.iter().map(String::as_str).collect::<Vec<_>>()),
        names,
    )
}

#[test]
fn a_killed_change_is_rolled_back_by_the_next_run() {
    let (home, names) = many(120);
    let before = files(&home.path(".agents"));
    let mut caught_midway = 0;
    for reached in [0, 20, 45, 70, 100] {
        let mut process = home
            .command(&["hide"])
            .args(&names)
            .stdout(Stdio::null())
            .spawn()
            .unwrap();
        // Some systems fail a read that meets the file's replacement.
        let has_reached = || {
            fs::read_to_string(home.path(&format!(".agents/skills/s{reached}/SKILL.md")))
                .is_ok_and(|text| text.contains("true"))
        };
        while !has_reached() && process.try_wait().unwrap().is_none() {}
        process.kill().and_then(|()| process.wait()).unwrap();
        if home.statuses().iter().all(|status| status == "hidden") {
            home.run(&["undo"]);
        } else {
            caught_midway += 1;
        }
        assert_eq!(files(&home.path(".agents")), before);
    }
    assert!(caught_midway > 0);
}

#[test]
fn instances_that_race_for_one_file_all_succeed() {
    let (home, names) = many(8);
    home.write(".pi/agent/settings.json", "{}");
    let start = |name: &String| {
        home.command(&["disable", name])
            .stdout(Stdio::null())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap()
    };
    let racers: Vec<_> = names.iter().map(start).collect();
    let outputs: Vec<_> = racers
        .into_iter()
        .map(|racer| racer.wait_with_output().unwrap())
        .collect();
    assert!(outputs.iter().all(|output| output.status.success()), "{outputs:?}");
    assert_eq!(home.statuses(), ["disabled"; 8]);
}

#[test]
fn check_works_on_any_folder_and_fails_while_an_error_remains() {
    let home = Home::with(&[]);
    home.write(
        "shop/drafts/a/skill.md",
        "---\nname: a\ndescription: Use when: release notes are due\n---\n",
    );
    let output = |arguments: &[&str]| {
        String::from_utf8(home.command(arguments).assert().code(1).get_output().stdout.clone()).unwrap()
    };
    assert!(
        output(&["check", "."])
            .contains("--> drafts/a/skill.md:3\n     3 | description: Use when: release notes are due\n")
    );
    let report: Value = serde_json::from_str(&output(&["check", "drafts", "--json", "--fix", "--dry-run"])).unwrap();
    let finding = &report["findings"][1];
    assert_eq!(
        json!([finding["code"], finding["severity"], finding["line"]]),
        json!(["unquoted-colon", "error", 3])
    );
    assert_eq!(finding["agents"], json!(["pi", "copilot", "kimi", "cline", "amp"]));
    assert!(home.run(&["check", "--fix", "drafts/a/skill.md"]).contains("Errors: 0"));
    assert!(home.fails(1, &["check", ".git"]).contains("no SKILL.md"));
}

#[test]
fn install_needs_yes_never_replaces_with_it_alone_and_updates() {
    let home = Home::with(&["from/a", "from/b"]);
    let source = "../from";
    let installed = ".agents/skills/a/SKILL.md";
    home.command(&["install", source]).assert().code(1);
    home.run(&["install", source, "--yes", "--dry-run"]);
    assert!(!home.path(".agents").exists());
    home.run(&["install", source, "--only", "a", "--yes"]);
    assert_eq!(home.statuses(), ["listed"]);

    home.write("from/a/SKILL.md", "---\ndescription: Does more.\n---\nSteps.\n");
    home.command(&["install", source, "--only", "a", "--yes"])
        .assert()
        .code(1);
    assert!(home.run(&["update", "--dry-run"]).contains("+description: Does more."));
    assert!(fs::read_to_string(home.path(installed)).unwrap().contains("Does it."));
    home.run(&["update", "--yes"]);
    assert!(fs::read_to_string(home.path(installed)).unwrap().contains("Does more."));
    fs::remove_dir_all(home.path("from")).unwrap();
    home.command(&["update"]).assert().code(1);
}

#[test]
fn keep_going_does_what_it_can_and_still_exits_with_1() {
    let home = Home::with(&[".agents/skills/a", ".agents/skills/b"]);
    home.write(".agents/skills/c/SKILL.md", "No frontmatter.");
    home.fails(1, &["hide", "a", "absent", "b"]);
    assert_eq!(home.statuses(), ["listed", "listed", "rejected"]);
    home.command(&["hide", "a", "absent", "c", "--keep-going"])
        .assert()
        .code(1);
    home.run(&["hide", "b", "--keep-going"]);
    assert_eq!(home.statuses()[..2], ["hidden", "hidden"]);
}

#[test]
fn dedupe_asks_first_and_merges_only_the_names_given() {
    if lacks_links() {
        return;
    }
    let home = Home::with(&[
        ".claude/skills/a",
        ".codex/skills/a",
        ".claude/skills/b",
        ".codex/skills/b",
    ]);
    home.command(&["dedupe"]).assert().code(1);
    home.fails(1, &["dedupe", "absent", "--yes"]);
    assert!(home.run(&["dedupe", "a", "--yes"]).contains("Merged 1 identical skill"));
    assert!(home.path(".codex/skills/a").is_symlink() && !home.path(".codex/skills/b").is_symlink());
    assert_eq!(home.statuses(), ["listed"; 4]);
}
