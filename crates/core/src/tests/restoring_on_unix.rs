//! Restoring what only Unix has: run bits, permissions, and any bytes in a link.
#![cfg(unix)]

use super::versions::{A, news, noise, recorded, remove, restore, restore_root, snapshot, versions_of};
use super::{need, tree, undo};
use crate::store::contents;
use insta::assert_snapshot;
use std::fs;

#[test]
fn a_root_comes_back_with_run_bits_and_links_and_that_can_be_undone() {
    use std::os::unix::fs::PermissionsExt;
    let home = tree(
        "
        //- .agents/skills/a = a
        //- .agents/skills/a/scripts/run.sh
        //- .agents/skills/a/.env
        //- .agents/skills/a/alias.md -> SKILL.md
        //- .agents/skills/写作 b = b
        //- .claude/skills/a -> ../../.agents/skills/a
        //- .claude/commands/ship.md
        Ships.
        //- dotfiles/c = c
        //- .claude/skills/c -> ../../dotfiles/c
    ",
    );
    for (file, mode) in [("scripts/run.sh", 0o755), (".env", 0o600)] {
        fs::set_permissions(home.path(A).join(file), fs::Permissions::from_mode(mode)).unwrap();
    }
    fs::create_dir(home.path(A).join("empty")).unwrap();
    home.write(&format!("{A}/large.bin"), noise(1, (2 << 20) + 5));
    snapshot(&home);
    let whole = home.snapshot();
    remove(&home, ".agents");
    remove(&home, ".claude");
    assert_snapshot!(news(&home), @"
        Gone .agents/skills/a LOSS
        Gone .agents/skills/写作 b LOSS
        Gone .claude/commands/ship.md LOSS
        Unloaded dotfiles/c -claude LOSS
    ");
    let wrecked = home.snapshot();
    home.perform(restore_root(&home, ".agents/skills")).unwrap();
    home.perform(restore_root(&home, "~/.claude")).unwrap();
    assert_eq!(home.snapshot(), whole);
    assert_eq!(news(&home), "");
    undo(&home.env, None).unwrap();
    undo(&home.env, None).unwrap();
    assert_eq!(home.snapshot(), wrecked);
    let modes = [contents::folder(&home.env), contents::file(&home.env)]
        .map(|path| path.metadata().unwrap().permissions().mode() & 0o777);
    assert_eq!(modes, [0o700, 0o600]);
}

#[test]
fn what_others_could_not_read_comes_back_so() {
    use std::os::unix::fs::PermissionsExt;
    let home = tree(
        "//- .agents/skills/a = a\n//- .agents/skills/a/keys/one\n//- .agents/skills/a/run.sh\n//- .agents/skills/a/fixed",
    );
    fs::create_dir(home.path(A).join("empty")).unwrap();
    let modes = [
        ("", 0o750),
        ("keys", 0o700),
        ("empty", 0o700),
        ("keys/one", 0o640),
        ("run.sh", 0o750),
        ("fixed", 0o444),
    ];
    let at = |name| home.path(A).join(name);
    for (name, mode) in modes {
        fs::set_permissions(at(name), fs::Permissions::from_mode(mode)).unwrap();
    }
    snapshot(&home);
    let now = || modes.map(|(name, _)| (name, at(name).metadata().unwrap().permissions().mode() & 0o777));
    remove(&home, A);
    home.perform(restore(1, Some(1))).unwrap();
    assert_eq!(now(), modes);
    fs::remove_dir_all(at("keys")).unwrap();
    snapshot(&home);
    home.perform(restore(1, Some(1))).unwrap();
    assert_eq!(now(), modes);
    fs::remove_file(at("fixed")).unwrap();
    fs::write(at("fixed"), "Another.").unwrap();
    for (name, mode) in [("fixed", 0o444), ("keys/one", 0o644)] {
        fs::set_permissions(at(name), fs::Permissions::from_mode(mode)).unwrap();
    }
    home.perform(restore(1, Some(1))).unwrap();
    assert_eq!((now(), fs::read(at("fixed")).unwrap()), (modes, b"\n".to_vec()));
}

#[test]
fn a_run_bit_comes_back_in_one_step() {
    use std::os::unix::fs::PermissionsExt;
    let home = recorded("//- .agents/skills/a = a");
    let file = home.path(A).join("SKILL.md");
    fs::set_permissions(&file, fs::Permissions::from_mode(0o755)).unwrap();
    home.perform(restore(1, Some(1))).unwrap();
    assert_eq!(crate::edit::Change::files(&home.env, 1).unwrap().len(), 1);
    let runs = || file.metadata().unwrap().permissions().mode() & 0o111;
    assert_eq!(runs(), 0);
    undo(&home.env, None).unwrap();
    assert_eq!(runs(), 0o111);
}

#[test]
fn a_link_whose_target_is_no_text_is_named_as_not_kept() {
    use std::os::unix::ffi::OsStrExt;
    need!(AnyBytesInNames);
    let home = tree("//- .agents/skills/a = a");
    std::os::unix::fs::symlink(std::ffi::OsStr::from_bytes(b"caf\xe9"), home.path(A).join("link")).unwrap();
    snapshot(&home);
    assert_eq!(versions_of(&home, 1)[0].not_kept, ["link"]);
}
