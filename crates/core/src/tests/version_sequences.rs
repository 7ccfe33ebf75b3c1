//! After any life of outside edits, removals, moves, our own changes and snapshots, with kills among them:
//!
//! - recording never changes a user's file;
//! - every state that a finished snapshot saw is a version, and every version comes back byte for byte;
//! - what differs from the last look is news, and restoring all news brings back every skill that was seen.
#![cfg(unix)]

use super::versions::{noise, restore, see, snapshot, versions_of};
use super::{Home, seeded, tree, undo};
use crate::changes::Intent;
use crate::os::environment::Environment;
use crate::os::faults::{self, Fault};
use crate::versions::{self, history, news};
use proptest::prelude::*;
use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::atomic::{AtomicUsize, Ordering};

const ROOTS: [&str; 3] = [".agents/skills", ".claude/skills", "shop/.agents/skills"];
const NAMES: [&str; 3] = ["a", "b", "c"];
/// Each of the first two is a folder for the one after it.
const FILES: [&str; 5] = ["x", "x/y z", "x/y z/写.md", "run.sh", "data.bin"];

#[derive(Clone, Debug)]
enum Step {
    /// As an installer does, over whatever is there.
    Install,
    EditText,
    WriteFile(usize),
    RemoveFile(usize),
    RunBit,
    InnerLink(usize),
    EmptyFolder(usize),
    Remove,
    RemoveRoot,
    Move(usize),
    Snapshot,
    /// After so many writes.
    KilledSnapshot(usize),
    FullDisk(usize),
    Look,
    Hide,
    Rename(usize),
    Trash,
    Undo,
    Restore(usize),
}

fn step() -> impl Strategy<Value = Step> {
    use Step::*;
    let number = || 0..90usize;
    prop_oneof![
        3 => Just(Install), 3 => Just(EditText), 5 => number().prop_map(WriteFile), 1 => number().prop_map(RemoveFile),
        1 => Just(RunBit), 1 => number().prop_map(InnerLink), 1 => number().prop_map(EmptyFolder), 2 => Just(Remove),
        1 => Just(RemoveRoot), 3 => number().prop_map(Move), 6 => Just(Snapshot), 3 => (0..3usize).prop_map(KilledSnapshot),
        1 => (0..2usize).prop_map(FullDisk), 1 => Just(Look), 1 => Just(Hide), 1 => number().prop_map(Rename),
        1 => Just(Trash), 1 => Just(Undo), 2 => number().prop_map(Restore),
    ]
}

/// A skill's folder as the test itself reads it.
type Files = BTreeMap<PathBuf, String>;

fn files_of(top: &Path) -> Files {
    let mut files = Files::new();
    let mut waiting = vec![top.to_owned()];
    while let Some(path) = waiting.pop() {
        let metadata = fs::symlink_metadata(&path).unwrap();
        let content = if metadata.is_symlink() {
            format!("-> {:?}", fs::read_link(&path).unwrap())
        } else if metadata.is_dir() {
            waiting.extend(fs::read_dir(&path).unwrap().map(|entry| entry.unwrap().path()));
            "folder".into()
        } else {
            format!(
                "{:o} {}",
                metadata.permissions().mode() & 0o100,
                crate::base::hash::hash(&fs::read(&path).unwrap())
            )
        };
        files.insert(path.strip_prefix(top).unwrap().to_owned(), content);
    }
    files
}

fn clear(path: &Path) -> bool {
    fs::remove_file(path).or_else(|_| fs::remove_dir_all(path)).is_ok()
}

struct Life {
    home: Home,
    clock: u64,
    /// Each state that must be a version.
    recorded: BTreeSet<Files>,
    /// Each state that may be one.
    existed: BTreeSet<Files>,
    /// As it was at the last look, unless we have changed something since.
    seen: Option<BTreeMap<PathBuf, Files>>,
}

impl Life {
    fn place(&self, number: usize) -> PathBuf {
        self.home.path(ROOTS[number % 3]).join(NAMES[number / 3 % 3])
    }

    fn skills(&self) -> BTreeMap<PathBuf, Files> {
        let present = (0..9)
            .map(|number| self.place(number))
            .filter(|place| place.join("SKILL.md").exists());
        present.map(|place| (place.clone(), files_of(&place))).collect()
    }

    fn text(&self, at: &Path) -> String {
        let name = crate::base::paths::file_name(at);
        let text = format!("---\nname: {name}\ndescription: Does it.\n---\nStep {}.\n", self.clock);
        if self.clock.is_multiple_of(5) {
            text.replace('\n', "\r\n")
        } else {
            text
        }
    }

    /// Makes room for a file of the skill.
    fn free(&self, skill: &Path, number: usize) -> PathBuf {
        let path = skill.join(FILES[number % FILES.len()]);
        for above in Vec::from_iter(path.ancestors().skip(1).take_while(|above| *above != skill))
            .iter()
            .rev()
        {
            if !fs::symlink_metadata(above).is_ok_and(|metadata| metadata.is_dir()) {
                clear(above);
                fs::create_dir(above).unwrap();
            }
        }
        clear(&path);
        path
    }

    fn snapshot(&mut self) {
        let before = self.home.snapshot();
        snapshot(&self.home);
        assert_eq!(self.home.snapshot(), before);
        self.recorded.extend(self.skills().into_values());
        let Some(seen) = &self.seen else { return };
        let (news, now) = (news::load(&self.home.env).unwrap(), self.skills());
        for place in seen
            .keys()
            .chain(now.keys())
            .filter(|place| seen.get(*place) != now.get(*place))
        {
            let tells_of_it =
                |change: &news::OutsideChange| change.path == *place || change.moved_from.as_ref() == Some(place);
            // One that moved and then went is told by its last place.
            let has_wandered = |change: &news::OutsideChange| change.after.is_none() && change.before.is_some();
            assert!(
                news.iter().any(|change| tells_of_it(change) || has_wandered(change)),
                "{place:?} is not in {news:#?}"
            );
        }
    }

    /// What one of our changes touches is recorded before and after.
    fn ours(&mut self, change: impl FnOnce(&Home) -> bool) -> bool {
        let before = self.skills();
        let is_done = change(&self.home);
        let after = self.skills();
        for (one, other) in [(&before, &after), (&after, &before)] {
            self.recorded.extend(
                one.iter()
                    .filter(|(place, files)| other.get(*place) != Some(files))
                    .map(|(_, files)| files.clone()),
            );
        }
        self.seen.take_if(|_| is_done);
        is_done
    }

    fn versions(&self) -> Vec<(history::SkillId, u32)> {
        let skills = history::with(&self.home.env, |history| history.skills()).unwrap();
        let of = |id| {
            versions_of(&self.home, id)
                .into_iter()
                .map(move |version| (id, version.version))
        };
        skills.iter().flat_map(|skill| of(skill.id)).collect()
    }

    /// Returns what is then in the skill's place.
    fn restore(&self, skill: history::SkillId, version: u32) -> Files {
        self.home.perform(restore(skill, Some(version))).unwrap();
        files_of(
            history::with(&self.home.env, |history| history.skill(skill))
                .unwrap()
                .path(),
        )
    }

    /// Returns whether it did anything.
    fn take(&mut self, step: &Step, pick: usize) -> bool {
        self.clock += 1;
        let present = Vec::from_iter(self.skills().into_keys());
        let skill = match (step, present.len()) {
            (Step::Install, _) | (_, 0) => self.place(pick),
            (_, count) => present[pick % count].clone(),
        };
        let handle = |home: &Home| {
            home.skill(&crate::base::paths::slashed(
                skill.strip_prefix(&home.env.home).unwrap(),
            ))
        };
        match *step {
            Step::Snapshot => self.snapshot(),
            Step::KilledSnapshot(writes) => return is_killed(&self.home, writes),
            Step::FullDisk(writes) => {
                return faults::after(writes, Fault::Lasting, || versions::snapshot(&self.home.env)).1;
            }
            Step::Look => {
                self.snapshot();
                see(&self.home);
                assert_eq!(news::load(&self.home.env).unwrap().len(), 0);
                self.seen = Some(self.skills());
            }
            Step::Undo => return self.ours(|home| undo(&home.env, None).is_ok()),
            Step::Restore(number) => {
                self.snapshot();
                let versions = self.versions();
                let (skill, version) = versions[number % versions.len()];
                self.ours(|home| home.perform(restore(skill, Some(version))).map(|_| true).unwrap());
            }
            _ if matches!(step, Step::Install) || present.is_empty() => {
                clear(&skill);
                fs::create_dir_all(&skill).unwrap();
                fs::write(skill.join("SKILL.md"), self.text(&skill)).unwrap();
            }
            Step::Install => unreachable!(),
            Step::EditText => fs::write(skill.join("SKILL.md"), self.text(&skill)).unwrap(),
            Step::WriteFile(number) => {
                let length = if number == 4 {
                    (1 << 20) + number
                } else {
                    number % 7 * 40
                };
                fs::write(self.free(&skill, number), noise(self.clock % 4, length)).unwrap();
            }
            Step::RemoveFile(number) => return clear(&skill.join(FILES[number % 2 * 3])),
            Step::RunBit => {
                let file = skill.join("SKILL.md");
                let mode = file.metadata().unwrap().permissions().mode() ^ 0o111;
                fs::set_permissions(file, fs::Permissions::from_mode(mode)).unwrap();
            }
            Step::InnerLink(number) => {
                std::os::unix::fs::symlink(format!("nowhere/{}", self.clock), self.free(&skill, number)).unwrap()
            }
            Step::EmptyFolder(number) => fs::create_dir(self.free(&skill, number)).unwrap(),
            Step::Remove => return clear(&skill),
            Step::RemoveRoot => return clear(skill.parent().unwrap()),
            Step::Move(number) => {
                let to = self.place(number);
                if to != skill {
                    clear(&to);
                    fs::create_dir_all(to.parent().unwrap()).unwrap();
                    fs::rename(&skill, to).unwrap();
                }
            }
            Step::Hide => {
                return self.ours(|home| {
                    home.perform(Intent::Hide {
                        skills: vec![handle(home)],
                        hidden: !pick.is_multiple_of(4),
                    })
                    .is_ok()
                });
            }
            Step::Rename(number) => {
                return self.ours(|home| {
                    home.perform(Intent::Rename {
                        skill: handle(home),
                        name: NAMES[number % 3].into(),
                    })
                    .is_ok()
                });
            }
            Step::Trash => {
                return self.ours(|home| {
                    home.perform(Intent::Trash {
                        skills: vec![handle(home)],
                    })
                    .is_ok()
                });
            }
        }
        true
    }
}

fn is_killed(home: &Home, writes: usize) -> bool {
    let status = Command::new(std::env::current_exe().unwrap())
        .args(["--exact", "tests::version_sequences::victim", "--ignored"])
        .env(
            "VICTIM",
            serde_json::to_string(&(&home.env.home, &home.env.variables, writes)).unwrap(),
        )
        .stdout(Stdio::null())
        .status()
        .unwrap();
    assert!(status.success() || status.code() == Some(faults::KILLED));
    !status.success()
}

#[test]
#[ignore = "the other test starts it as the process to kill"]
fn victim() {
    let Ok(order) = std::env::var("VICTIM") else { return };
    let (home, variables, writes): (PathBuf, _, usize) = serde_json::from_str(&order).unwrap();
    let env = Environment::new(home.clone(), home.join("shop"), variables);
    // On a pool of one thread, every write passes the thread that the fault is set on.
    let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
    pool.install(|| {
        faults::after(writes, Fault::Kill, || versions::snapshot(&env))
            .0
            .unwrap()
    });
}

#[test]
fn every_recorded_version_comes_back_byte_for_byte() {
    let [taken, effective, kills] = [0; 3].map(AtomicUsize::new);
    proptest!(seeded(12), |(steps in proptest::collection::vec((step(), 0..90usize), 25..45))| {
        let home = tree("//- .agents/skills/a = a\n//- .claude/skills/b = b\n//- shop/.agents/skills/c = c\n//- .pi/agent/settings.json\n{}");
        let mut life = Life { home, clock: 0, recorded: BTreeSet::new(), existed: BTreeSet::new(), seen: None };
        life.take(&Step::Look, 0);
        for (step, pick) in &steps {
            life.existed.extend(life.skills().into_values());
            let did_something = life.take(step, *pick);
            println!("{step:?} {pick}: {did_something}");
            taken.fetch_add(1, Ordering::Relaxed);
            effective.fetch_add(did_something.into(), Ordering::Relaxed);
            kills.fetch_add((did_something && matches!(step, Step::KilledSnapshot(_))).into(), Ordering::Relaxed);
        }
        life.snapshot();
        life.existed.extend(life.skills().into_values());
        let versions = life.versions();
        let mut back = BTreeSet::new();
        for change in news::load(&life.home.env).unwrap().iter().filter(|change| change.before.is_some()) {
            back.insert(life.restore(change.skill.id, change.before.unwrap()));
        }
        let mut is_back = |files: &Files| back.contains(files) || life.skills().values().any(|now| now == files);
        prop_assert!(life.seen.iter().flat_map(BTreeMap::values).all(&mut is_back));
        for (skill, version) in versions {

            let files = life.restore(skill, version);
            prop_assert!(life.existed.contains(&files), "version {version} of {skill} came back as {files:?}");
            life.recorded.remove(&files);
        }
        prop_assert_eq!(life.recorded.first(), None);
    });
    let [taken, effective, kills] = [taken, effective, kills].map(AtomicUsize::into_inner);
    assert!(
        effective * 4 > taken * 3 && kills > 3,
        "{effective} of {taken}, {kills} kills"
    );
}
