//! Input past the stated limits.

use super::{need, tree};
use insta::assert_snapshot;
use std::fs;

#[test]
fn each_hostile_file_is_a_row_and_its_neighbours_load() {
    need!(SymbolicLinks);
    let home = tree(
        "
        //- .agents/skills/fine = fine
        //- .agents/skills/loop -> ../skills
        //- .agents/skills/self -> self
        //- .agents/skills/zero/SKILL.md -> /dev/zero
        //- .claude/skills -> ../.agents/skills
    ",
    );
    let file = |name: &str| format!(".agents/skills/{name}/SKILL.md");
    home.write(&file("binary"), (0..=255).collect::<Vec<u8>>());
    home.write(&file("huge"), "---\ndescription: d\n---\n");
    fs::File::options()
        .write(true)
        .open(home.path(&file("huge")))
        .unwrap()
        .set_len(8 << 30)
        .unwrap();
    let bomb: String = (1..30)
        .map(|n| format!("a{n}: &a{n} [{}]\n", format!("*a{}, ", n - 1).repeat(9)))
        .collect();
    home.write(&file("bomb"), format!("---\ndescription: d\na0: &a0 x\n{bomb}---\n"));
    home.write(
        &file("nested"),
        format!("---\ndescription: d\nx: {}\n---\n", "[".repeat(100_000)),
    );
    home.write(
        &file("long"),
        format!("---\ndescription: {}\n---\n", "x".repeat(300_000)),
    );
    home.write(&file(&"d/".repeat(40)), "");
    fs::create_dir(home.path(".agents/skills/pipe")).unwrap();
    assert!(
        std::process::Command::new("mkfifo")
            .arg(home.path(&file("pipe")))
            .status()
            .unwrap()
            .success()
    );
    assert_snapshot!(home.verdicts("pi").replace(&"/d".repeat(32), "/…"), @"
    rejected  .agents/skills/binary  NoFrontmatter
    unknown   .agents/skills/bomb  PastLimit :9
    unknown   .agents/skills/…/d  PastLimit
    listed    .agents/skills/fine
    unknown   .agents/skills/huge  PastLimit
    unknown   .agents/skills/long  PastLimit
    unknown   .agents/skills/nested  PastLimit :3
    skipped   .agents/skills/pipe  NotAFile
    skipped   .agents/skills/self  DeadLink
    skipped   .agents/skills/zero  NotAFile
    problem   LinkLoop .agents/skills/loop
    ");
    for id in ["claude", "codex", "gemini", "opencode", "copilot"] {
        let verdicts = home.verdicts(id);
        assert_eq!(
            verdicts.lines().filter(|line| !line.starts_with("problem")).count(),
            10,
            "{id}: {verdicts}"
        );
        assert!(
            verdicts
                .lines()
                .any(|line| line.starts_with("listed") && line.ends_with("/fine")),
            "{id}"
        );
    }
}

#[test]
fn a_name_that_is_not_utf8_is_a_row_that_can_be_trashed_and_brought_back() {
    need!(AnyBytesInNames);
    use std::os::unix::ffi::OsStrExt;
    let home = tree("//- .agents/skills/a = a");
    let folder = home
        .path(".agents/skills")
        .join(std::ffi::OsStr::from_bytes(b"caf\xe9"));
    fs::rename(home.path(".agents/skills/a"), &folder).unwrap();
    assert_eq!(
        home.verdicts("pi"),
        "skipped   .agents/skills/caf\u{fffd}  PathNotUtf8\n"
    );
    let before = home.snapshot();
    let from_window = String::from(crate::survey::Handle::of(&folder.join("SKILL.md")));
    home.perform(crate::changes::Intent::Trash {
        skills: vec![from_window.into()],
    })
    .unwrap();
    assert!(!folder.exists());
    crate::tests::undo(&home.env, None).unwrap();
    assert_eq!(home.snapshot(), before);
}
