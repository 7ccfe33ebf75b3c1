//! Seeded sequences of changes and outside events on skills that tools get as kept copies.
//!
//! After each step, and a refresh if it was an outside one: a tool's root holds no link, each folder there is the same
//! as its original or holds an edit of the user's, no such edit is lost, a tool has just the skills that it was given,
//! and a second refresh changes nothing.

use super::copies::{files_of, share};
use super::{Home, redo, seeded, tree, undo};
use crate::changes::Intent;
use crate::edit::trash::TrashItem;
use proptest::prelude::*;
use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::PathBuf;

const TOOLS: [(&str, &str); 2] = [("kiro", ".kiro/skills"), ("windsurf", ".codeium/windsurf/skills")];
const ROOTS: [&str; 2] = [".claude/skills", ".pi/agent/skills"];
/// Each skill has its number in this file, whatever it is called.
const ID: &str = "id.txt";
const EDIT: &str = "typed into a copy";

/// A tool's root, and a skill's number.
type Given = BTreeSet<(&'static str, String)>;

struct Life {
    home: Home,
    count: usize,
    edits: Vec<String>,
    log: Vec<String>,
}

fn pick<T>(all: impl IntoIterator<Item = T>, die: usize) -> Option<T> {
    let mut all = Vec::from_iter(all);
    (!all.is_empty()).then(|| all.swap_remove(die % all.len()))
}

impl Life {
    fn new() -> Self {
        let skill = |n: usize| format!("//- {0}/s{n} = s{n}\n//- {0}/s{n}/{ID}\n{n}\n", ROOTS[n % 2]);
        let tools = "//- .kiro/settings.json\n//- .codeium/windsurf/settings.json\n";
        let home = tree(&(String::from_iter((0..3).map(skill)) + tools));
        Life {
            home,
            count: 0,
            edits: Vec::new(),
            log: Vec::new(),
        }
    }

    fn folders_in(&self, root: &str) -> Vec<String> {
        let entries = fs::read_dir(self.home.path(root)).into_iter().flatten();
        let names = entries.map(|entry| format!("{root}/{}", entry.unwrap().file_name().to_string_lossy()));
        BTreeSet::from_iter(names).into_iter().collect()
    }

    fn id_of(&self, folder: &str) -> String {
        self.home.read(&format!("{folder}/{ID}"))
    }

    fn originals(&self) -> BTreeMap<String, String> {
        let folders = ROOTS.iter().flat_map(|root| self.folders_in(root));
        folders.map(|folder| (self.id_of(&folder), folder)).collect()
    }

    fn copies(&self) -> Vec<(&'static str, String)> {
        let in_root = |root| self.folders_in(root).into_iter().map(move |folder| (root, folder));
        TOOLS.iter().flat_map(|(_, root)| in_root(*root)).collect()
    }

    fn is_edited(&self, folder: &str) -> bool {
        files_of(&self.home, folder).values().any(|text| text.contains(EDIT))
    }

    fn given(&self) -> Given {
        self.copies()
            .iter()
            .map(|(root, folder)| (*root, self.id_of(folder)))
            .collect()
    }

    fn perform(&mut self, intent: Intent) -> bool {
        let told = self.home.unhomed(&format!("{intent:?}"));
        let done = self.home.perform(intent);
        self.log.push(format!("{told}: {done:?}"));
        done.is_ok()
    }

    fn outside(&mut self, what: String) {
        self.log.push(what);
        crate::copies::refresh(&self.home.env).unwrap();
    }

    fn step(&mut self, [kind, first, second]: [usize; 3]) -> Option<()> {
        self.count += 1;
        let (id, original) = pick(self.originals(), first)?;
        let skill = self.home.skill(&original);
        let (tool, root) = TOOLS[second % 2];
        let fresh = format!("new-{}", self.count);
        let mut expected = self.given();
        match kind % 16 {
            0..=3 => {
                let is_done = self.perform(share(&self.home, &original, &[tool]));
                assert!(is_done || expected.contains(&(root, id.clone())), "{:#?}", self.log);
                expected.insert((root, id));
            }
            4 => _ = self.perform(Intent::Rename { skill, name: fresh }),
            5 => {
                _ = self.perform(Intent::Move {
                    skill,
                    root: self.home.root(ROOTS[second % 2]),
                })
            }
            6 => assert!(
                self.perform(Intent::Describe {
                    base: self.home.description_hash(&skill),
                    skill,
                    description: fresh
                }),
                "{:#?}",
                self.log
            ),
            7 => {
                assert!(self.perform(Intent::Trash { skills: vec![skill] }), "{:#?}", self.log);
                self.check();
                if second % 2 == 0 {
                    undo(&self.home.env, None).unwrap();
                } else {
                    let all = TrashItem::all(&self.home.env).unwrap();
                    assert!(
                        self.perform(Intent::Restore {
                            item: all[0].id.clone()
                        }),
                        "{:#?}",
                        self.log
                    );
                }
            }
            8 => _ = self.perform(Intent::Dedupe { names: Vec::new() }),
            9 => {
                let undone = undo(&self.home.env, None);
                self.log.push(format!("undo: {:?}", undone.as_ref().err()));
                undone.ok()?;
                self.check();
                self.log.push("redo".into());
                redo(&self.home.env, None).unwrap_or_else(|error| panic!("{error}\n{:#?}", self.log));
            }
            10 => {
                let file = format!("{original}/SKILL.md");
                self.home.write(&file, self.home.read(&file) + &fresh);
                self.outside(format!("edit {original}"));
            }
            11 => {
                self.home
                    .write(&format!("{original}/more 文/{}.md", second % 2), &fresh);
                self.outside(format!("add to {original}"));
            }
            12 => {
                fs::remove_dir_all(self.home.path(&format!("{original}/more 文"))).ok()?;
                self.outside(format!("take from {original}"));
            }
            13 => {
                let (_, copy) = pick(self.copies(), first)?;
                let (file, edit) = (
                    format!("{copy}/{}", ["SKILL.md", "own.md"][second % 2]),
                    format!("{EDIT}, {fresh}."),
                );
                self.home.write(
                    &file,
                    fs::read_to_string(self.home.path(&file)).unwrap_or_default() + &edit,
                );
                self.edits.push(edit);
                self.outside(format!("edit {file}"));
            }
            14 => {
                let (root, copy) = pick(
                    self.copies().into_iter().filter(|(_, copy)| !self.is_edited(copy)),
                    first,
                )?;
                let gone = (root, self.id_of(&copy));
                fs::remove_dir_all(self.home.path(&copy)).unwrap();
                if self.given().iter().all(|pair| *pair != gone) {
                    expected.remove(&gone);
                }
                self.outside(format!("remove {copy}"));
            }
            _ => {
                self.perform(Intent::Hide {
                    skills: vec![skill],
                    hidden: second % 2 == 0,
                });
            }
        }
        assert_eq!(self.given(), expected, "{:#?}", self.log);
        Some(())
    }

    fn check(&self) {
        let (log, originals) = (&self.log, self.originals());
        let mut texts = String::new();
        for (_, copy) in self.copies() {
            assert!(!self.home.path(&copy).is_symlink(), "{copy} is a link {log:#?}");
            let files = files_of(&self.home, &copy);
            texts.extend(files.values().cloned());
            if !self.is_edited(&copy) {
                let original = originals.get(&self.id_of(&copy));
                let original = original.unwrap_or_else(|| panic!("{copy} is left behind {log:#?}"));
                assert_eq!(files, files_of(&self.home, original), "{copy} {log:#?}");
                assert_eq!(
                    PathBuf::from(&copy).file_name(),
                    PathBuf::from(original).file_name(),
                    "{log:#?}"
                );
            }
        }
        assert!(
            self.edits.iter().all(|edit| texts.contains(edit)),
            "an edit is lost {log:#?}"
        );
        let before = self.home.snapshot();
        crate::copies::refresh(&self.home.env).unwrap();
        assert_eq!(self.home.snapshot(), before, "{log:#?}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { max_shrink_iters: 60, ..seeded(16) })]

    #[test]
    fn a_tool_has_the_current_skill_and_its_users_edits_stay(steps in prop::collection::vec([0..16usize, 0..12usize, 0..12usize], 8..20)) {
        let mut life = Life::new();
        for dice in steps {
            life.step(dice);
            life.check();
        }
    }
}
