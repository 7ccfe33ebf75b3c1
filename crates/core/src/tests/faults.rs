//! Fails or kills a change at each of the writer's checkpoints in turn.

use super::{Home, agent, tree};
use crate::{Intent, recover, undo};
use std::cell::Cell;
use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::path::{Path, PathBuf};

#[derive(Clone, Copy, Debug, PartialEq)]
enum Fault {
    /// One write fails, as in a read-only folder.
    Once,
    /// Every write fails from here on, as on a disk that stays full.
    Lasting,
    /// The process ends, with no cleaning up.
    Death,
}

thread_local! {
    /// How many checkpoints pass before the fault.
    static ARMED: Cell<Option<(usize, Fault)>> = const { Cell::new(None) };
    static STRUCK: Cell<bool> = const { Cell::new(false) };
}

pub fn strike() -> io::Result<()> {
    let Some((left, fault)) = ARMED.get() else {
        return Ok(());
    };
    ARMED.set((left > 0 || fault == Fault::Lasting).then_some((left.saturating_sub(1), fault)));
    STRUCK.set(left == 0);
    match fault {
        _ if left > 0 => Ok(()),
        Fault::Death => resume_unwind(Box::new(())),
        Fault::Once => Err(io::ErrorKind::ReadOnlyFilesystem.into()),
        Fault::Lasting => Err(io::ErrorKind::StorageFull.into()),
    }
}

fn world() -> Home {
    let home = tree(
        r#"
        //- .agents/skills/a = a
        //- .agents/skills/a/scripts/run.sh
        //- .pi/agent/skills/a = a
        //- .claude/skills/a -> ../../.agents/skills/a
        //- .codex/config.toml
        //- .pi/agent/settings.json
        { "skills": ["+$HOME/.agents/skills/a"] }
    "#,
    );
    std::fs::hard_link(home.path(".pi/agent/skills/a/SKILL.md"), home.path("twin.md")).unwrap();
    home
}

fn leftovers(folder: &Path) -> Vec<PathBuf> {
    let inside = std::fs::read_dir(folder)
        .into_iter()
        .flatten()
        .map(|entry| entry.unwrap().path());
    let is_leftover =
        |path: &PathBuf| path.extension().is_some_and(|end| end == "tmp") || path.ends_with("pending.json");
    inside
        .flat_map(|path| {
            if is_leftover(&path) {
                vec![path]
            } else {
                leftovers(&path)
            }
        })
        .collect()
}

/// Whatever strikes and whenever, the next run finds the home as it was or as it should become.
fn survives(prepare: impl Fn(&mut Home), intent: impl Fn(&Home) -> Intent) {
    for (fault, undoing) in [Fault::Once, Fault::Lasting, Fault::Death]
        .into_iter()
        .flat_map(|fault| [(fault, false), (fault, true)])
    {
        let mut home = world();
        prepare(&mut home);
        let original = home.snapshot();
        home.perform(intent(&home)).unwrap();
        let changed = home.snapshot();
        assert_ne!(original, changed);
        undo(&home.place, None).unwrap();
        for checkpoint in 0.. {
            let plan = home.survey().plan(&intent(&home)).unwrap();
            undoing.then(|| plan.apply(&home.place).unwrap());
            STRUCK.set(false);
            ARMED.set(Some((checkpoint, fault)));
            let result = catch_unwind(AssertUnwindSafe(|| {
                if undoing {
                    undo(&home.place, None).is_ok()
                } else {
                    plan.apply(&home.place).is_ok()
                }
            }));
            ARMED.set(None);
            recover(&home.place).unwrap();

            let stands = crate::history(&home.place, 1)
                .unwrap()
                .first()
                .is_some_and(|change| !change.undone);
            let context = format!("{fault:?} at {checkpoint}, undoing: {undoing}");
            assert_eq!(&home.snapshot(), if stands { &changed } else { &original }, "{context}");
            assert!(
                result.ok().is_none_or(|succeeded| succeeded == (stands != undoing)),
                "{context}: the answer was wrong"
            );
            assert_eq!(leftovers(&home.place.data_folder()), [] as [PathBuf; 0], "{context}");
            stands.then(|| undo(&home.place, None).unwrap());
            assert_eq!(crate::TrashItem::all(&home.place).unwrap().len(), 0, "{context}");
            if !STRUCK.get() {
                assert!(checkpoint > 5);
                break;
            }
        }
    }
}

#[test]
fn a_rename_is_all_or_nothing() {
    survives(
        |_| (),
        |home| Intent::Rename {
            skill: home.skill(".agents/skills/a"),
            name: "b".into(),
        },
    );
}

#[test]
fn a_bulk_hide_is_all_or_nothing() {
    survives(
        |_| (),
        |home| Intent::Hide {
            skills: vec![home.skill(".agents/skills/a"), home.skill(".pi/agent/skills/a")],
            hidden: true,
        },
    );
}

#[test]
fn a_switch_is_all_or_nothing() {
    survives(
        |_| (),
        |home| Intent::Prefer {
            skill: home.skill(".agents/skills/a"),
            agent: agent("pi"),
            scope: Some(crate::Scope::Project),
        },
    );
}

#[test]
fn trashing_is_all_or_nothing() {
    survives(
        |_| (),
        |home| Intent::Trash {
            skills: vec![home.skill(".agents/skills/a")],
        },
    );
}

#[cfg(target_os = "linux")]
#[test]
fn a_move_across_file_systems_is_all_or_nothing() {
    use std::os::unix::fs::MetadataExt;
    let memory = tempfile::tempdir_in("/dev/shm").unwrap();
    let prepare = |home: &mut Home| {
        assert_ne!(
            memory.path().metadata().unwrap().dev(),
            home.place.home.metadata().unwrap().dev(),
            "the test needs two file systems"
        );
        let data = memory.path().join(home.place.home.file_name().unwrap());
        home.place
            .env
            .insert("XDG_DATA_HOME".into(), data.to_string_lossy().into());
    };
    survives(prepare, |home| Intent::Trash {
        skills: vec![home.skill(".agents/skills/a")],
    });
}
