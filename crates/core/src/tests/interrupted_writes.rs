//! Every kind of intent, with its undo and its redo, against an error and a real kill at each write in turn.

use super::cases::{CASES, OTHER_A, case, install, world, world_without_links};
use super::{Home, need};
use crate::changes::Intent;
use crate::edit::step::Step;
use crate::edit::trash::TrashItem;
use crate::edit::{Plan, history, recover};
use crate::os::environment::Environment;
use crate::os::faults::{self, Fault};
use crate::tests::{redo, undo};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
enum Action {
    Apply,
    Undo,
    Redo,
    Recover,
}

/// What a process that is to be killed has to do.
#[derive(Serialize, Deserialize)]
struct Job {
    home: PathBuf,
    env: BTreeMap<String, String>,
    steps: Vec<Step>,
    upkeep: BTreeSet<PathBuf>,
    blobs: BTreeMap<String, Vec<u8>>,
}

impl Action {
    fn run(self, env: &Environment, plan: &Plan) -> bool {
        match self {
            Action::Apply => plan.apply(env).is_ok(),
            Action::Undo => undo(env, None).is_ok(),
            Action::Redo => redo(env, None).is_ok(),
            Action::Recover => recover(env).is_ok(),
        }
    }

    /// Runs in a process of its own, which dies after this many writes. Returns whether it came to that.
    fn is_killed(self, job: &Path, writes: usize) -> bool {
        let status = Command::new(std::env::current_exe().unwrap())
            .args(["--exact", "tests::interrupted_writes::victim", "--ignored"])
            .env("VICTIM", serde_json::to_string(&(job, self, writes)).unwrap())
            .stdout(Stdio::null())
            .status()
            .unwrap();
        assert!(
            status.success() || status.code() == Some(faults::KILLED),
            "{self:?} failed by itself"
        );
        !status.success()
    }
}

#[test]
#[ignore = "the other tests start it as the process to kill"]
fn victim() {
    let Ok(order) = std::env::var("VICTIM") else { return };
    let (job, action, writes): (PathBuf, Action, usize) = serde_json::from_str(&order).unwrap();
    let job: Job = serde_json::from_slice(&std::fs::read(job).unwrap()).unwrap();
    let env = Environment::new(job.home.clone(), job.home.join("shop"), job.env);
    let blobs = job
        .blobs
        .into_iter()
        .map(|(hash, bytes)| (hash, bytes.into()))
        .collect();
    let plan = Plan {
        steps: job.steps,
        upkeep: job.upkeep,
        blobs,
        ..Plan::default()
    };
    assert!(faults::after(writes, Fault::Kill, || action.run(&env, &plan)).0);
}

fn files_below(folder: &Path) -> Vec<PathBuf> {
    let inside = std::fs::read_dir(folder)
        .into_iter()
        .flatten()
        .map(|entry| entry.unwrap().path());
    inside
        .flat_map(|path| {
            if path.is_dir() && !path.is_symlink() {
                files_below(&path)
            } else {
                vec![path]
            }
        })
        .collect()
}

/// The user's files and our records. It also sees that nothing half made is left, and that nothing was set aside.
fn state(home: &Home) -> BTreeMap<PathBuf, String> {
    let data = home.env.data_folder();
    let mut state = home.snapshot();
    for file in files_below(&data) {
        let name = crate::base::paths::file_name(&file);
        assert!(
            !name.ends_with(".tmp") && !["pending.json", "progress", "notice.json"].contains(&&*name),
            "{file:?}"
        );
        let is_bookkeeping = file.parent() == Some(&data) && name != "sets.json";
        if !is_bookkeeping && !file.starts_with(data.join("journal")) && !file.starts_with(data.join("versions")) {
            state.insert(
                file.clone(),
                std::fs::read(file).unwrap_or_default().escape_ascii().to_string(),
            );
        }
    }
    state
}

/// Whatever strikes and whenever, the next run finds all as it was or all as it should become.
fn survives(home: &Home, intent: &Intent, fault: Fault) {
    let env = &home.env;
    let plan = home.survey().plan(intent).unwrap();
    let job = tempfile::NamedTempFile::new().unwrap();
    let blobs = plan
        .plan
        .blobs
        .iter()
        .map(|(hash, bytes)| (hash.clone(), bytes.bytes().unwrap()))
        .collect();
    serde_json::to_writer(
        std::io::BufWriter::new(&job),
        &Job {
            home: env.home.clone(),
            env: env.variables.clone(),
            steps: plan.plan.steps.clone(),
            upkeep: plan.plan.upkeep.clone(),
            blobs,
        },
    )
    .unwrap();
    let original = state(home);
    plan.apply(env).unwrap();
    let changed = state(home);
    assert_ne!(original, changed, "{intent:?}");
    undo(env, None).unwrap();

    let stands = || !history(env, 1).unwrap()[0].undone;
    for (action, back) in [
        (Action::Apply, Action::Undo),
        (Action::Undo, Action::Redo),
        (Action::Redo, Action::Undo),
    ] {
        for writes in 0.. {
            let context = format!("{fault:?} in {action:?} after {writes} writes of {intent:?}");
            let has_struck = if fault == Fault::Kill {
                let is_killed = action.is_killed(job.path(), writes);
                // Now and then, recovery is killed too.
                if writes % 3 == 0 {
                    Action::Recover.is_killed(job.path(), writes % 7);
                }
                is_killed
            } else {
                let (succeeded, has_struck) = faults::after(writes, fault, || action.run(env, &plan.plan));
                recover(env).unwrap();
                assert_eq!(
                    succeeded,
                    stands() == (action != Action::Undo),
                    "{context}: the answer was wrong"
                );
                has_struck
            };
            recover(env).unwrap();
            assert_eq!(&state(home), if stands() { &changed } else { &original }, "{context}");
            if !has_struck {
                assert!(writes > 5 && stands() == (action != Action::Undo), "{context}");
                break;
            }
            if stands() == (action != Action::Undo) {
                assert!(back.run(env, &plan.plan), "{context}");
            }
        }
    }
}

fn every_case_survives(fault: Fault) {
    CASES.into_par_iter().for_each(|kind| {
        let home = world();
        survives(&home, &case(kind, &home), fault);
    });
}

#[test]
fn every_change_survives_a_kill_at_every_write() {
    need!(SymbolicLinks);
    every_case_survives(Fault::Kill);
}

#[test]
fn every_change_survives_one_failed_write() {
    need!(SymbolicLinks);
    every_case_survives(Fault::Once);
}

/// A sample of the two tests above, for disks and systems on which they take too long.
#[test]
fn saving_a_file_survives_a_kill_and_a_failed_write() {
    for fault in [Fault::Kill, Fault::Once] {
        let home = world_without_links();
        survives(&home, &case("save-file", &home), fault);
    }
}

#[test]
fn a_replacing_install_survives_a_disk_that_stays_full() {
    need!(SymbolicLinks);
    let home = world();
    survives(&home, &install(&home, "source", true), Fault::Lasting);
}

#[cfg(target_os = "linux")]
#[test]
fn a_move_across_file_systems_is_all_or_nothing() {
    need!(SymbolicLinks);
    use std::os::unix::fs::MetadataExt;
    for fault in [Fault::Kill, Fault::Lasting] {
        let memory = tempfile::tempdir_in("/dev/shm").unwrap();
        let mut home = world();
        assert_ne!(
            memory.path().metadata().unwrap().dev(),
            home.env.home.metadata().unwrap().dev(),
            "the test needs two file systems"
        );
        home.env
            .variables
            .insert("XDG_DATA_HOME".into(), memory.path().to_string_lossy().into());
        survives(
            &home,
            &Intent::Trash {
                skills: vec![home.skill(super::cases::A)],
            },
            fault,
        );
    }
}

/// Leaves a replacing install pending, with the old skill in the trash and the first new file in its place.
fn interrupted_halfway() -> Home {
    let home = world_without_links();
    let plan = home.survey().plan(&install(&home, "source", true)).unwrap();
    for writes in 0.. {
        faults::after(writes, Fault::Lasting, || plan.apply(&home.env).is_ok());
        if home.path(".agents/skills/a/SKILL.md").exists() && !home.path(".agents/skills/a/same.md").exists() {
            break;
        }
        recover(&home.env).unwrap();
    }
    home
}

#[test]
fn recovery_leaves_what_the_user_has_changed_since_and_says_so() {
    let home = interrupted_halfway();
    home.write(".agents/skills/a/SKILL.md", "Mine.");
    recover(&home.env).unwrap();
    assert_eq!(home.read(".agents/skills/a/SKILL.md"), "Mine.");
    assert_eq!(TrashItem::all(&home.env).unwrap()[0].name, "a");
    assert!(crate::store::notices::notices(&home.env).unwrap()[0].contains("not all of it was taken back"));
    home.perform(Intent::Hide {
        skills: vec![home.skill(OTHER_A)],
        hidden: true,
    })
    .unwrap();
}

#[test]
fn a_recovery_that_cannot_finish_can_be_given_up() {
    let home = interrupted_halfway();
    let (stuck, _) = faults::after(0, Fault::Lasting, || recover(&home.env));
    assert!(matches!(stuck, Err(crate::base::error::Error::Stuck { .. })));
    let before = home.snapshot();
    crate::edit::give_up_recovery(&home.env).unwrap();
    recover(&home.env).unwrap();
    assert_eq!(home.snapshot(), before);
    assert_eq!(TrashItem::all(&home.env).unwrap().len(), 1);
    assert_eq!(crate::store::notices::notices(&home.env).unwrap().len(), 1);
}

/// Version 1 recorded no progress, so each of these is recovered from the entry alone.
#[test]
fn a_change_that_version_1_left_pending_is_taken_back_without_loss() {
    need!(SymbolicLinks);
    let home = world();
    let plan = home.survey().plan(&install(&home, "source", true)).unwrap();
    let original = state(&home);
    for writes in 0.. {
        faults::after(writes, Fault::Lasting, || plan.apply(&home.env).is_ok());
        if !history(&home.env, 1).unwrap().is_empty() {
            break;
        }
        let _ = std::fs::remove_file(home.env.data_folder().join("journal/progress"));
        recover(&home.env).unwrap();
        assert_eq!(state(&home), original, "{writes}");
    }
}
