//! A branch switch is no loss, and hides none.

use super::versions::{news, remove, see, skill, snapshot};
use super::{Home, need, tree};
use insta::assert_snapshot;

fn git(home: &Home, commands: &str) {
    for words in commands.split("; ") {
        let output = std::process::Command::new("git")
            .args(["-c", "user.name=t", "-c", "user.email=t@example.invalid"])
            .args(words.split(' '))
            .current_dir(home.path("code"))
            .env("HOME", &home.env.home)
            .output()
            .unwrap();
        assert!(output.status.success(), "{output:?}");
    }
}

fn write(home: &Home, name: &str, body: &str) {
    home.write(&format!("code/.agents/skills/{name}/SKILL.md"), skill(name, body));
}

/// It is on `topic`, which has another `a` than `main`, and alone has `b`.
fn on_a_topic() -> Home {
    let mut home = tree("//- code/.agents/skills/a = a\n//- code/.gitignore\n.env");
    home.env.project = home.path("code");
    let path = std::env::var("PATH").map(|path| ("PATH".to_owned(), path));
    home.env.variables.extend(path);
    git(&home, "init -b main; add -A; commit -m a; checkout -b topic");
    write(&home, "a", "Of the topic.\n");
    write(&home, "b", "Steps.\n");
    home.write("code/.agents/skills/b/.env", "Ignored.");
    git(&home, "add -A; commit -m b");
    snapshot(&home);
    home
}

#[test]
fn it_explains_what_git_has_on_both_branches_and_not_what_git_never_had() {
    need!(Git);
    let home = on_a_topic();
    write(&home, "c", "Untracked.\n");
    snapshot(&home);
    see(&home);
    git(&home, "checkout main");
    remove(&home, "code/.agents/skills/c");
    assert_snapshot!(news(&home), @"
        Changed code/.agents/skills/a on main
        Gone code/.agents/skills/b on main
        Gone code/.agents/skills/c LOSS
    ");
    see(&home);
    git(&home, "checkout topic");
    assert_eq!(
        news(&home),
        "Changed code/.agents/skills/a on topic\nNew code/.agents/skills/b on topic"
    );
}

#[test]
fn it_does_not_explain_an_edit_that_came_after_it() {
    need!(Git);
    let home = on_a_topic();
    git(&home, "checkout main");
    write(&home, "a", "Rewritten by an agent.\n");
    assert_eq!(
        news(&home),
        "Changed code/.agents/skills/a\nGone code/.agents/skills/b on main"
    );
}

#[test]
fn it_explains_an_edit_that_was_committed_and_not_one_that_was_thrown_away() {
    need!(Git);
    let home = on_a_topic();
    write(&home, "a", "Half done.\n");
    write(&home, "b", "Never committed.\n");
    git(&home, "pack-refs --all");
    snapshot(&home);
    see(&home);
    write(&home, "a", "Done.\n");
    git(&home, "commit -m done .agents/skills/a; checkout -f main");
    assert_eq!(
        news(&home),
        "Changed code/.agents/skills/a on main\nGone code/.agents/skills/b LOSS"
    );
}

#[test]
fn edits_that_were_committed_are_not_overwritten_by_it() {
    need!(Git);
    let home = on_a_topic();
    for body in ["Of the topic.\nOne.\n", "Of the topic.\nOne.\nTwo.\n"] {
        write(&home, "a", body);
        snapshot(&home);
    }
    git(&home, "branch earlier; commit -am more; checkout earlier");
    assert_eq!(news(&home), "");
}
