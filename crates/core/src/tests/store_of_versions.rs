//! The store of versions: its limits, damage, races, and being turned off.

use super::cases::install;
use super::tree;
use super::versions::{
    A, id, news, noise, recorded, remove, restore, restore_root, skill, snapshot, store_has, versions_of, write_a,
};
use crate::changes::Intent;
use crate::os::faults::{self, Fault};
use crate::store::contents::{self, Contents};
use crate::store::notices;
use crate::versions::history;
use crate::versions::{self, forgetting};
use std::fs;

#[test]
fn a_file_past_the_limit_is_named_and_left_alone() {
    let home = tree("//- .agents/skills/a = a");
    let large = home.path(A).join("model.bin");
    fs::File::create(&large)
        .unwrap()
        .set_len(crate::store::listing::FILE_BYTES + 1)
        .unwrap();
    snapshot(&home);
    write_a(&home, "Second.\n");
    assert_eq!(versions_of(&home, 1)[0].not_kept, ["model.bin"]);
    home.perform(restore(1, Some(1))).unwrap();
    assert!(large.exists());
    remove(&home, A);
    snapshot(&home);
    assert!(
        home.perform(restore(1, None))
            .unwrap()
            .contains("were not kept, and stay as they are: model.bin")
    );
}

#[test]
fn thinning_takes_old_versions_and_spares_the_last_seen_the_present_and_the_gone() {
    const LIMIT: u64 = 1_200_000;
    let home = tree("//- .agents/skills/a = a\n//- .agents/skills/b = b");
    home.write(".agents/skills/b/data", noise(99, 100_000));
    let record = || versions::snapshot_within(&home.env, LIMIT).unwrap();
    record();
    let b = home.snapshot();
    remove(&home, ".agents/skills/b");
    for round in 0..20 {
        home.write(&format!("{A}/data"), noise(round, 100_000));
        record();
        assert!(contents::file(&home.env).metadata().unwrap().len() <= LIMIT);
    }
    let kept = versions_of(&home, id(&home, "a"));
    let numbers = Vec::from_iter(kept.iter().map(|version| version.version));
    assert!(
        numbers.len() < 10 && numbers[0] == 1 && numbers.ends_with(&[20, 21]),
        "{numbers:?}"
    );
    assert!(kept.iter().all(|version| version.not_kept.is_empty()));
    home.perform(restore_root(&home, ".agents/skills")).unwrap();
    assert_eq!(home.snapshot(), b);
}

#[test]
fn what_a_full_store_cannot_take_is_named_and_is_taken_once_there_is_room() {
    let home = tree("//- .agents/skills/a = a");
    home.write(&format!("{A}/data"), noise(1, 500_000));
    versions::snapshot_within(&home.env, 200_000).unwrap();
    assert_eq!(versions_of(&home, 1)[0].not_kept, ["data"]);
    assert_eq!(news(&home), "");
    assert!(versions_of(&home, 1)[0].not_kept.is_empty());
}

#[test]
fn while_versions_are_off_nothing_is_kept_but_the_originals_of_installs() {
    let home = recorded("//- .agents/skills/b = b\n//- source/a = a");
    versions::turn(&home.env, false).unwrap();
    home.write(".agents/skills/b/more.md", "More.");
    home.perform(install(&home, "source", false)).unwrap();
    assert_eq!(news(&home), "");
    forgetting::forget_all(&home.env).unwrap();
    assert!(
        !store_has(&home, "More.")
            && !store_has(&home, &skill("b", "Steps.\n"))
            && store_has(&home, &skill("a", "Steps.\n"))
    );
    let (file, _) = crate::sources::record::all(&home.env).unwrap().remove(0);
    assert!(!fs::read_to_string(file).unwrap().contains("base64"));
    versions::turn(&home.env, true).unwrap();
    assert_eq!(news(&home), "");
    assert!(store_has(&home, "More."));
}

#[test]
fn a_damaged_store_is_set_aside_and_a_newer_one_is_left_alone() {
    let damages: [fn(&mut Vec<u8>); 3] = [
        |bytes| bytes.fill(7),
        |bytes| bytes.truncate(5_000),
        |bytes| bytes[4096..].fill(0xff),
    ];
    for damage in damages {
        let home = recorded("//- .agents/skills/a = a");
        let mut bytes = fs::read(contents::file(&home.env)).unwrap();
        damage(&mut bytes);
        fs::write(contents::file(&home.env), bytes).unwrap();
        home.perform(Intent::Hide {
            skills: vec![home.skill(A)],
            hidden: true,
        })
        .unwrap();
        assert_eq!((news(&home), versions_of(&home, 1).len()), (String::new(), 2));
        assert!(notices::notices(&home.env).unwrap()[0].contains("version history was damaged"));
    }
    let home = recorded("//- .agents/skills/a = a");
    Contents::with(&home.env, |store| {
        Ok(store.connection.pragma_update(None, "user_version", 99)?)
    })
    .unwrap();
    let bytes = fs::read(contents::file(&home.env)).unwrap();
    assert!(
        versions::snapshot(&home.env)
            .unwrap_err()
            .to_string()
            .contains("newer Skillscope")
    );
    home.perform(Intent::Hide {
        skills: vec![home.skill(A)],
        hidden: true,
    })
    .unwrap();
    assert_eq!(fs::read(contents::file(&home.env)).unwrap(), bytes);
}

#[test]
fn a_full_disk_fails_a_snapshot_and_the_next_one_catches_up() {
    let home = recorded("//- .agents/skills/a = a");
    write_a(&home, "Second.\n");
    for writes in 0..2 {
        let (result, _) = faults::after(writes, Fault::Lasting, || versions::snapshot(&home.env));
        assert!(result.is_err() || writes > 0);
    }
    assert_eq!(news(&home), "Changed .agents/skills/a");
    assert!(versions_of(&home, 1).iter().all(|version| version.not_kept.is_empty()));
}

#[test]
fn versions_follow_a_home_that_is_copied() {
    let old = recorded("//- .agents/skills/a = a");
    write_a(&old, "Second.\n");
    snapshot(&old);
    let new = super::undo_and_records::copy_of(&old);
    assert_eq!(news(&new), "Changed .agents/skills/a");
    new.perform(restore(1, None)).unwrap();
    assert_eq!(
        [&new, &old].map(|home| home.read(&format!("{A}/SKILL.md"))),
        [skill("a", "Steps.\n"), skill("a", "Second.\n")]
    );
}

#[test]
fn a_damaged_copy_of_a_file_is_made_again_with_the_next_version() {
    let home = recorded("//- .agents/skills/a = a\n//- .agents/skills/a/notes.md\nNotes.");
    let damage = "UPDATE pieces SET deflated = x'00' WHERE hash = ?";
    let hash = crate::base::hash::hash(b"Notes.\n");
    Contents::with(&home.env, |store| Ok(store.connection.execute(damage, [&hash])?)).unwrap();
    write_a(&home, "Second.\n");
    snapshot(&home);
    remove(&home, A);
    home.perform(restore(1, Some(2))).unwrap();
    assert_eq!(home.read(&format!("{A}/notes.md")), "Notes.\n");
}

#[test]
fn an_install_and_its_update_do_without_a_store_that_cannot_be_used() {
    let home = recorded("//- .agents/skills/b = b");
    Contents::with(&home.env, |store| {
        Ok(store.connection.pragma_update(None, "user_version", 99)?)
    })
    .unwrap();
    home.write("source/a/SKILL.md", skill("a", "One.\n\nTwo.\n\nThree.\n"));
    home.perform(install(&home, "source", false)).unwrap();
    write_a(&home, "My one.\n\nTwo.\n\nThree.\n");
    home.write("source/a/SKILL.md", skill("a", "One.\n\nTwo.\n\nTheir three.\n"));
    home.perform(super::updates::update(&home, None)).unwrap();
    assert_eq!(
        home.read(&format!("{A}/SKILL.md")),
        skill("a", "My one.\n\nTwo.\n\nTheir three.\n")
    );
}

#[test]
fn while_versions_are_off_the_last_one_is_current_only_if_the_disk_has_it() {
    let home = recorded("//- .agents/skills/a = a");
    versions::turn(&home.env, false).unwrap();
    assert!(versions_of(&home, 1)[0].current);
    write_a(&home, "Second.\n");
    assert!(!versions_of(&home, 1)[0].current);
}

#[test]
fn a_snapshot_that_races_with_a_change_of_ours_records_no_edit_twice() {
    let home = recorded("//- .agents/skills/a = a");
    for round in 0..30u64 {
        home.write(&format!("{A}/data"), noise(round, 200_000));
        let hide = Intent::Hide {
            skills: vec![home.skill(A)],
            hidden: round % 2 == 0,
        };
        let proposal = crate::changes::plan(&home.survey(), &hide, &Default::default()).unwrap();
        std::thread::scope(|scope| {
            scope.spawn(|| snapshot(&home));
            std::thread::sleep(std::time::Duration::from_millis(round));
            proposal.apply(&home.env).unwrap();
        });
    }
    let events = history::with(&home.env, |history| history.events(1)).unwrap();
    let told = Vec::from_iter(
        events
            .iter()
            .map(|event| (event.state.version, event.cause.is_outside())),
    );
    assert_eq!(
        told,
        Vec::from_iter((1..=61).map(|version| (version, version % 2 == 0)))
    );
}
