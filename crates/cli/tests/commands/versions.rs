//! Versions, and what has changed outside Skillscope.

use super::*;

fn outside_changes(home: &Home) -> Vec<String> {
    let printed: Value = serde_json::from_str(&home.run(&["changes", "--json"])).unwrap();
    let line = |change: &Value| {
        format!(
            "{} {}",
            change["kind"].as_str().unwrap(),
            change["name"].as_str().unwrap()
        )
    };
    let mut lines = Vec::from_iter(printed["changes"].as_array().unwrap().iter().map(line));
    lines.sort();
    lines
}

#[test]
fn what_changed_outside_is_listed_until_it_is_seen_or_restored() {
    let home = Home::with(&[".agents/skills/a", ".agents/skills/b", ".pi/agent/skills/c"]);
    home.write(".agents/skills/b/notes.md", "Mine.");
    assert_eq!(home.run(&["snapshot"]), "");
    let whole = files(&home.path(".agents"));
    home.write(".agents/skills/a/SKILL.md", "---\ndescription: Rewritten.\n---\n");
    fs::remove_dir_all(home.path(".agents/skills/b")).unwrap();
    fs::rename(home.path(".pi/agent/skills/c"), home.path(".pi/agent/skills/d")).unwrap();
    home.write("shop/.agents/skills/e/SKILL.md", "---\ndescription: New.\n---\n");
    assert_eq!(outside_changes(&home), ["changed a", "gone b", "moved d", "new e"]);
    let versions: Value = serde_json::from_str(&home.run(&["versions", "a", "--json"])).unwrap();
    assert_eq!(versions["path"], json!(home.path(".agents/skills/a/SKILL.md")));
    assert_eq!(
        [&versions["versions"][0]["by"], &versions["versions"][1]["by"]],
        ["found", "outside"]
    );

    home.command(&["restore", "b"]).assert().code(1);
    assert!(
        home.fails(1, &["restore", "a", "--version", "9", "--yes"])
            .contains("no version 9")
    );
    home.run(&["restore", "~/.agents/skills", "--yes"]);
    assert_eq!(files(&home.path(".agents")), whole);
    assert_eq!(outside_changes(&home), ["moved d", "new e"]);
    assert!(
        home.run(&["changes", "--seen"])
            .contains("It was at ~/.pi/agent/skills/c.")
    );
    assert_eq!(outside_changes(&home), [""; 0]);
}

#[test]
fn snapshots_that_are_killed_or_race_with_changes_leave_every_version_whole() {
    let names = Vec::from_iter((0..60).map(|number| format!(".agents/skills/s{number}")));
    let home = Home::with(&Vec::from_iter(names.iter().map(String::as_str)));
    home.run(&["snapshot"]);
    let whole = files(&home.path(".agents"));
    for round in 0..8 {
        for name in &names {
            home.write(&format!("{name}/data.md"), &format!("{name} {round}\n").repeat(500));
        }
        let mut killed = home.command(&["snapshot"]).spawn().unwrap();
        let mut racing = home.command(&["snapshot"]).spawn().unwrap();
        std::thread::sleep(std::time::Duration::from_millis(25 * round));
        killed.kill().and_then(|()| killed.wait()).unwrap();
        home.run(&[["hide", "unhide"][round as usize % 2], "s0"]);
        assert!(racing.wait().unwrap().success());
    }
    assert_eq!(outside_changes(&home).len(), names.len());
    home.run(&["restore", "~/.agents/skills", "--yes"]);
    assert_eq!(files(&home.path(".agents")), whole);
}

#[test]
fn restore_passes_over_unknown_names_and_forget_has_a_dry_run() {
    let home = Home::with(&[".agents/skills/a"]);
    home.run(&["snapshot"]);
    fs::remove_dir_all(home.path(".agents/skills/a")).unwrap();
    let told: Value = serde_json::from_str(&home.run(&["forget", "a", "--dry-run", "--json"])).unwrap();
    assert!(
        told["summary"]
            .as_str()
            .unwrap()
            .starts_with("Erased every version of a")
    );
    home.fails(1, &["restore", "nothing", "a", "--yes"]);
    assert!(!home.path(".agents/skills/a").exists());
    home.command(&["restore", "nothing", "a", "--yes", "--keep-going"])
        .assert()
        .code(1);
    assert!(home.path(".agents/skills/a/SKILL.md").exists());
}

#[cfg(unix)]
#[test]
fn a_skill_that_may_not_be_read_is_unknown_and_not_gone() {
    use std::os::unix::fs::{MetadataExt, PermissionsExt};
    use std::os::unix::process::CommandExt;
    let home = Home::with(&[".agents/skills/a", ".pi/agent/skills/b"]);
    // Root may read anything, so it runs a copy of the program as another user.
    let is_root = home.path("").metadata().unwrap().uid() == 0;
    let program = home.path("skillscope");
    Command::new("cp")
        .arg(env!("CARGO_BIN_EXE_skillscope"))
        .arg(&program)
        .assert()
        .success();
    if is_root {
        Command::new("chown")
            .args(["-R", "65534"])
            .arg(home.path(""))
            .assert()
            .success();
    }
    if is_root
        && Command::new("true")
            .uid(65534)
            .current_dir(home.path(""))
            .status()
            .is_err()
    {
        let line = b"\na_skill_that_may_not_be_read: skipped for want of a disk that lets another user in\n";
        return std::io::Write::write_all(&mut std::io::stdout(), line).unwrap();
    }
    let counts = || {
        let mut command = Command::new(&program);
        command
            .args(["changes", "--json"])
            .current_dir(home.path("shop"))
            .env_clear()
            .env("HOME", home.path(""));
        if is_root {
            command.uid(65534);
        }
        let printed: Value = serde_json::from_slice(&command.assert().success().get_output().stdout).unwrap();
        ["changes", "unreadable"].map(|list| printed[list].as_array().unwrap().len())
    };
    let set = |modes: [u32; 2]| {
        for (path, mode) in [".agents/skills/a", ".pi/agent/skills"].into_iter().zip(modes) {
            fs::set_permissions(home.path(path), fs::Permissions::from_mode(mode)).unwrap();
        }
    };
    assert_eq!(counts(), [0, 0]);
    set([0, 0o444]);
    assert_eq!(counts(), [0, 2]);
    set([0o755, 0o755]);
    assert_eq!(counts(), [0, 0]);
}
