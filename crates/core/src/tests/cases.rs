//! One home, and in it a case of every kind of intent.

use super::need;
use super::{Home, agent, tree};
use crate::base::stamp::stamp;
use crate::changes::Copies;
use crate::changes::{Intent, Pick};
use crate::edit::trash::TrashItem;
use crate::model::Scope;
use crate::sources::{Progress, Staged};
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

/// Old and new contents overlap wherever they can: copies, the source and the draft all share files.
pub fn world() -> Home {
    let home = world_without_links();
    crate::os::write::link(&home.path(".claude/skills/a"), Path::new("../../.agents/skills/a")).unwrap();
    home
}

pub fn world_without_links() -> Home {
    let home = tree(
        r#"
        //- .agents/skills/a = a
        //- .agents/skills/a/same.md
        same
        //- .pi/agent/skills/a = a
        //- .pi/agent/skills/a/same.md
        same
        //- source/a = a
        //- source/a/same.md
        same
        //- source/a/twin.md
        same
        //- .codex/config.toml
        //- .pi/agent/settings.json
        { "skills": ["+$HOME/.agents/skills/a"] }
        "#,
    );
    std::fs::hard_link(home.path(".pi/agent/skills/a/SKILL.md"), home.path("twin.md")).unwrap();
    home
}

pub const A: &str = ".agents/skills/a";
pub const OTHER_A: &str = ".pi/agent/skills/a";

pub fn install(home: &Home, source: &str, replace: bool) -> Intent {
    let staged = Staged::fetch(&home.place, source, &[], &home.place.home, &Progress::default()).unwrap();
    let picks = (0..staged.offers.len())
        .map(|offer| Pick {
            offer,
            rename: None,
            replace,
        })
        .collect();
    Intent::Install {
        staged: Some(staged.into()),
        picks,
        root: home.root(".agents/skills"),
        share: Vec::new(),
    }
}

pub fn propose(home: &Home, body: &str) -> String {
    crate::library::drafts::propose(
        &home.place,
        "d",
        "Does d.",
        body,
        vec![("same.md".into(), "same".into())],
    )
    .unwrap()
}

/// Prepares the home for the intent of this kind. The numbers after the last kind are variations.
pub fn case(kind: usize, home: &Home) -> Option<Intent> {
    let skill = home.skill(A);
    let skills = vec![skill.clone(), home.skill(OTHER_A)];
    let root = home.root("shop/.agents/skills");
    let file = "same.md".to_owned();
    let pi = agent("pi");
    Some(match kind {
        0 => Intent::New {
            name: "b".into(),
            description: "d".into(),
            root,
            template: "script".into(),
        },
        1 => Intent::Rename {
            skill,
            name: "b".into(),
        },
        2 => Intent::Move { skill, root },
        3 => Intent::Duplicate {
            skill,
            name: "b".into(),
            root,
        },
        4 => Intent::Hide { skills, hidden: true },
        5 => Intent::Switch {
            copies: Copies::TheOneGiven,
            skills: vec![skill],
            agents: vec![agent("codex")],
            on: false,
            scope: None,
        },
        6 => Intent::Prefer {
            skill,
            agent: pi,
            scope: Some(Scope::Project),
        },
        7 => Intent::Share {
            skills: vec![skill],
            agents: vec![agent("claude")],
            scope: None,
            copy: true,
        }
        .after(
            home,
            Intent::Trash {
                skills: vec![home.skill(".claude/skills/a")],
            },
        ),
        8 => Intent::Trash { skills },
        9 => {
            home.perform(Intent::Trash { skills }).unwrap();
            Intent::Restore {
                item: TrashItem::all(&home.place).unwrap().remove(0).id,
            }
        }
        10 => Intent::ReplaceWithLink {
            skill: home.skill(OTHER_A),
            keep: skill,
        },
        11 => Intent::Dedupe { names: Vec::new() },
        12 => Intent::Dedupe { names: Vec::new() },
        13 => Intent::SaveFile {
            skill,
            file,
            text: "same\nand more".into(),
            base: stamp(b"same\n"),
        },
        14 => Intent::AddFile {
            skill,
            file: "notes/new.md".into(),
        },
        15 => Intent::RenameFile {
            skill,
            file,
            to: "SAME.md".into(),
        },
        16 => Intent::DeleteFile { skill, file },
        17 => install(home, "source", true),
        18 => {
            home.perform(install(home, "source", true)).unwrap();
            home.write("source/a/new.md", "same\n");
            home.write("source/a/same.md", "same\nmore\n");
            home.remove("source/a/twin.md");
            Intent::Update {
                upstreams: crate::sources::upstreams(&home.survey(), &[], &Progress::default()).unwrap(),
                settled: BTreeMap::new(),
            }
        }
        19 => Intent::Export {
            skills,
            to: "out.zip".into(),
        },
        20 => Intent::InstallDraft {
            id: propose(home, "Two."),
        }
        .after(
            home,
            Intent::InstallDraft {
                id: propose(home, "One."),
            },
        ),
        21 => {
            home.perform(Intent::InstallDraft {
                id: propose(home, "One."),
            })
            .unwrap();
            Intent::RollBackDraft {
                id: propose(home, "Two."),
            }
            .after(
                home,
                Intent::InstallDraft {
                    id: propose(home, "Two."),
                },
            )
        }
        22 => Intent::DiscardDraft {
            id: propose(home, "One."),
        },
        23 => Intent::SaveTemplate { skill },
        24 => {
            home.write(
                ".agents/skills/c/skill.md",
                "---\nname: c\ndescription: Use for: c\n---\n",
            );
            Intent::Fix {
                skills: vec![home.skill(".agents/skills/c")],
                code: None,
            }
        }
        25 => Intent::Trust { agent: pi },
        26 => Intent::AddRoot { agent: pi, root },
        27 => Intent::KeepOne {
            skills: vec![skill],
            replace_differing: false,
        },
        28 => Intent::Switch {
            copies: Copies::EveryOneOfItsName,
            skills: vec![skill],
            agents: vec![agent("claude"), agent("codex")],
            on: false,
            scope: None,
        },
        29 => {
            home.remove(".claude/skills/a");
            Intent::Share {
                skills: vec![skill],
                agents: vec![agent("claude"), pi],
                scope: None,
                copy: false,
            }
        }
        30 => Intent::Fit {
            agent: agent("claude"),
            name_only: vec![skill],
            unlisted: Vec::new(),
        },
        31 => add_to_set(skill),
        32 => {
            home.write(".agents/skills/c/SKILL.md", "---\nname: c\ndescription: Does c.\n---\n");
            Intent::UseSets {
                sets: vec!["set".into()],
                project: None,
            }
            .after(home, add_to_set(skill))
        }
        33 => {
            std::fs::remove_dir_all(home.path(OTHER_A)).unwrap();
            Intent::Shelve {
                set: "set".into(),
                shelved: true,
            }
            .after(home, add_to_set(skill))
        }
        34 => Intent::Note {
            skill,
            text: "Mine.".into(),
        },
        35 => {
            home.write(".codex/config.toml", "[plugins.\"p@m\"]\n");
            Intent::SwitchPlugin {
                agent: agent("codex"),
                plugin: "p@m".into(),
                on: false,
                scope: None,
            }
        }
        36 => install(home, "source", true).after(home, install(home, "source", true)),
        37 => Intent::Pin {
            to: Some("dotfiles".into()),
            adopted: Vec::new(),
        },
        38 => {
            let other = world_without_links();
            other.perform(super::sync::pin(Some(&home.path("dotfiles")))).unwrap();
            home.write("dotfiles/skills/a/new.md", "same\n");
            super::sync::sync_home(home, "dotfiles", None)
        }
        39 => Intent::ChangeExamples {
            skill,
            add: vec![crate::triggers::examples::Example {
                query: "Do a.".into(),
                should_trigger: true,
            }],
            remove: Vec::new(),
        },
        40 => Intent::Describe {
            skill,
            description: "Does more.".into(),
        },
        _ => return None,
    })
}

fn add_to_set(skill: crate::survey::Handle) -> Intent {
    Intent::ChangeSet {
        set: "set".into(),
        change: crate::changes::SetChange::Add(vec![skill]),
    }
}

impl Intent {
    fn after(self, home: &Home, earlier: Intent) -> Intent {
        home.perform(earlier).unwrap();
        self
    }
}

pub const CASES: usize = 41;

#[test]
fn every_kind_of_intent_has_a_case() {
    need!(SymbolicLinks);
    assert!(case(CASES, &world()).is_none());
    let name = |kind| {
        format!("{:?}", case(kind, &world()).unwrap())
            .split(' ')
            .next()
            .unwrap()
            .to_owned()
    };
    let covered: BTreeSet<_> = (0..CASES).map(name).collect();
    let kinds = <Intent as ts_rs::TS>::decl(&ts_rs::Config::default())
        .matches("\"do\":")
        .count();
    assert_eq!(covered.len(), kinds);
}
