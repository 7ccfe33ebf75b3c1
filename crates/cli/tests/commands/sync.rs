//! `pin` and `sync`: their consent, and their exit codes.

use super::Home;
use assert_cmd::prelude::*;
use std::fs;

#[test]
fn a_sync_waits_for_consent_and_its_check_fails_on_any_difference() {
    let home = Home::with(&["shop/vendor/a"]);
    home.run(&["install", "./vendor", "--scope", "project", "--yes"]);
    home.run(&["pin"]);
    home.run(&["sync", "--check"]);
    fs::remove_dir_all(home.path("shop/.agents")).unwrap();
    for arguments in [&["sync", "--check"][..], &["sync"]] {
        home.command(arguments).assert().code(1);
        assert!(!home.path("shop/.agents").exists());
    }
    home.run(&["sync", "--yes"]);
    home.run(&["sync", "--check"]);
    home.write("shop/.agents/skills/a/mine.md", "Mine.");
    home.run(&["sync", "--yes"]);
    home.command(&["sync", "--check"]).assert().code(1);
}

#[test]
fn a_skill_with_a_key_is_pinned_only_once_it_is_included() {
    let home = Home::with(&[".agents/skills/a", ".agents/skills/b"]);
    home.write(".agents/skills/a/key.txt", &format!("ghp_{}", "aB3".repeat(12)));
    let pin = [
        "pin",
        "--scope",
        "user",
        "--to",
        "../dotfiles",
        "--yes",
        "--include",
        "a",
    ];
    home.command(&pin[..6]).assert().code(1);
    assert!(!home.path("dotfiles/skills/a").exists() && home.path("dotfiles/skills/b").exists());
    home.run(&pin);
    assert!(home.path("dotfiles/skills/a/key.txt").exists());
}

#[test]
fn a_sync_with_a_place_asks_first_remembers_it_and_fails_while_a_conflict_waits() {
    let [first, second] = [Home::with(&[".agents/skills/a"]), Home::with(&[".agents/skills/b"])];
    let place = first.path("Dropbox");
    let sync = |more: &[&'static str]| [&["sync", "--scope", "user"], more].concat();
    for home in [&first, &second] {
        let mut with = sync(&["--with"]);
        with.push(place.to_str().unwrap());
        home.command(&with).assert().code(1);
        home.run(&[&with[..], &["--yes"]].concat());
    }
    first.command(&sync(&["--check"])).assert().code(1);
    assert!(first.run(&sync(&["--yes"])).contains("Everything matches"));
    first.run(&sync(&["--check"]));
    first.write(".agents/skills/a/more.md", "First.");
    second.write(".agents/skills/a/more.md", "Second.");
    first.run(&sync(&["--yes"]));
    second.command(&sync(&["--yes"])).assert().code(1);
    second.run(&sync(&["--yes", "--keep", "theirs", "--for", "a"]));
    assert_eq!(
        fs::read_to_string(second.path(".agents/skills/a/more.md"))
            .unwrap()
            .trim(),
        "First."
    );
}
