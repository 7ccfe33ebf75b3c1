//! One home, and in it a case of every kind of intent.

use super::{Home, agent, need, tree};
use crate::base::hash::hash;
use crate::changes::{Copies, Intent, Pick};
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
    let staged = Staged::fetch(&home.env, source, &[], &home.env.home, &Progress::default()).unwrap();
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
    crate::library::drafts::propose(&home.env, "d", "Does d.", body, vec![("same.md".into(), "same".into())]).unwrap()
}

/// Prepares the home for the intent of one of the `CASES`.
pub fn case(kind: &str, home: &Home) -> Intent {
    let skill = home.skill(A);
    let skills = vec![skill.clone(), home.skill(OTHER_A)];
    let root = home.root("shop/.agents/skills");
    let file = "same.md".to_owned();
    let pi = agent("pi");
    match kind {
        "new" => Intent::New {
            name: "b".into(),
            description: "d".into(),
            root,
            start: crate::changes::Start::Template("script".into()),
            share: Vec::new(),
        },
        "rename" => Intent::Rename {
            skill,
            name: "b".into(),
        },
        "move" => Intent::Move { skill, root },
        "duplicate" => Intent::Duplicate {
            skill,
            name: "b".into(),
            root,
        },
        "restore-a-version" | "restore-what-is-gone" | "merge-edit" => {
            let record = || crate::versions::snapshot(&home.env).unwrap();
            record();
            let skill = super::versions::id(home, A);
            if kind == "restore-what-is-gone" {
                std::fs::remove_dir_all(home.path(A)).unwrap();
                home.remove(".claude/skills/a");
            } else {
                home.write(&format!("{A}/same.md"), "mine");
                record();
                home.write(&format!("{A}/same.md"), "same\n");
                home.write(&format!("{A}/new/theirs.md"), "theirs");
            }
            record();
            match kind {
                "merge-edit" => Intent::MergeEdit {
                    skill,
                    resolved: BTreeMap::new(),
                },
                _ => super::versions::restore(skill, (kind == "restore-a-version").then_some(2)),
            }
        }
        "start-hook" => Intent::StartHook {
            agent: agent("claude"),
            on: true,
            program: Some(home.path("bin/skillscope")),
        },
        "hide" => Intent::Hide { skills, hidden: true },
        "switch" => Intent::Switch {
            copies: Copies::TheOneGiven,
            skills: vec![skill],
            agents: vec![agent("codex")],
            on: false,
            scope: None,
        },
        "prefer" => Intent::Prefer {
            skill,
            agent: pi,
            scope: Some(Scope::Project),
        },
        "share-a-copy" => Intent::Share {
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
        "trash" => Intent::Trash { skills },
        "restore" => {
            home.perform(Intent::Trash { skills }).unwrap();
            Intent::Restore {
                item: TrashItem::all(&home.env).unwrap().remove(0).id,
            }
        }
        "replace-with-link" => Intent::ReplaceWithLink {
            skill: home.skill(OTHER_A),
            keep: skill,
        },
        "dedupe" => Intent::Dedupe { names: Vec::new() },
        "save-file" => Intent::SaveFile {
            skill,
            file,
            text: "same\nand more".into(),
            base: hash(b"same\n"),
        },
        "add-file" => Intent::AddFile {
            skill,
            file: "notes/new.md".into(),
        },
        "rename-file" => Intent::RenameFile {
            skill,
            file,
            to: "SAME.md".into(),
        },
        "delete-file" => Intent::DeleteFile { skill, file },
        "install" => install(home, "source", true),
        "update" => {
            home.perform(install(home, "source", true)).unwrap();
            home.write("source/a/new.md", "same\n");
            home.write("source/a/same.md", "same\nmore\n");
            home.remove("source/a/twin.md");
            Intent::Update {
                upstreams: crate::sources::upstreams(&home.survey(), &[], &Progress::default()).unwrap(),
                resolved: BTreeMap::new(),
            }
        }
        "export" => Intent::Export {
            skills,
            to: "out.zip".into(),
        },
        "install-draft" => Intent::InstallDraft {
            id: propose(home, "Two."),
        }
        .after(
            home,
            Intent::InstallDraft {
                id: propose(home, "One."),
            },
        ),
        "roll-back-draft" => {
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
        "discard-draft" => Intent::DiscardDraft {
            id: propose(home, "One."),
        },
        "save-template" => Intent::SaveTemplate { skill },
        "fix" => {
            home.write(
                ".agents/skills/c/skill.md",
                "---\nname: c\ndescription: Use for: c\n---\n",
            );
            Intent::Fix {
                skills: vec![home.skill(".agents/skills/c")],
                code: None,
            }
        }
        "trust" => Intent::Trust {
            agent: pi,
            project: None,
        },
        "add-root" => Intent::AddRoot { agent: pi, root },
        "keep-one" => Intent::KeepOne {
            skills: vec![skill],
            replace_differing: false,
        },
        "switch-in-several" => Intent::Switch {
            copies: Copies::EveryOneOfItsName,
            skills: vec![skill],
            agents: vec![agent("claude"), agent("codex")],
            on: false,
            scope: None,
        },
        "share-with-several" => {
            home.remove(".claude/skills/a");
            Intent::Share {
                skills: vec![skill],
                agents: vec![agent("claude"), pi],
                scope: None,
                copy: false,
            }
        }
        "fit" => Intent::Fit {
            agent: agent("claude"),
            name_only: vec![skill],
            unlisted: Vec::new(),
        },
        "change-set" => add_to_set(skill),
        "use-sets" => {
            home.write(".agents/skills/c/SKILL.md", "---\nname: c\ndescription: Does c.\n---\n");
            Intent::UseSets {
                sets: vec!["set".into()],
                project: None,
            }
            .after(home, add_to_set(skill))
        }
        "shelve" => {
            std::fs::remove_dir_all(home.path(OTHER_A)).unwrap();
            Intent::Shelve {
                set: "set".into(),
                shelved: true,
            }
            .after(home, add_to_set(skill))
        }
        "keep-on" | "repair-sets" => {
            home.perform(case("use-sets", home)).unwrap();
            home.remove("shop/.pi/settings.json");
            home.write(".agents/skills/d/SKILL.md", "---\nname: d\ndescription: Does d.\n---\n");
            match kind {
                "keep-on" => Intent::KeepOn {
                    skill: "c".into(),
                    kept: true,
                    project: None,
                },
                _ => Intent::RepairSets,
            }
        }
        "switch-source" => Intent::SwitchSource {
            source: "Your own".into(),
            skills: vec![skill],
            on: false,
            scope: None,
        },
        "accept" => {
            home.write(".agents/skills/a/run.sh", "true\n");
            let review = crate::review::installed::of_skill(&home.survey(), &skill).unwrap();
            Intent::Accept {
                shown: vec![(skill, review.keys().cloned().collect())],
            }
        }
        "note" => Intent::Note {
            skill,
            text: "Mine.".into(),
        },
        "switch-plugin" => {
            home.write(".codex/config.toml", "[plugins.\"p@m\"]\n");
            Intent::SwitchPlugin {
                agent: agent("codex"),
                plugin: "p@m".into(),
                on: false,
                scope: None,
            }
        }
        "install-again" => install(home, "source", true).after(home, install(home, "source", true)),
        "pin" => home.giving("dotfiles"),
        "sync" => {
            let other = world_without_links();
            other.write(".agents/skills/a/new.md", "same\n");
            other.give(home.path("dotfiles"));
            home.taking("dotfiles")
        }
        "change-examples" => Intent::ChangeExamples {
            skill,
            add: vec![crate::triggers::examples::Example {
                query: "Do a.".into(),
                should_trigger: true,
            }],
            remove: Vec::new(),
        },
        "describe" => Intent::Describe {
            base: home.description_hash(&skill),
            skill,
            description: "Does more.".into(),
        },
        "publish" => Intent::Publish {
            skill,
            to: "~/shop".into(),
        },
        "save-back" => {
            let file = home.path(".agents/skills/gone/SKILL.md");
            crate::edit::unsaved::keep(&home.env, &file, String::new(), "same\n".into()).unwrap();
            Intent::SaveBack {
                id: crate::edit::unsaved::id(&file),
            }
        }
        _ => panic!("there is no case {kind}"),
    }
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

pub const CASES: [&str; 50] = [
    "restore-a-version",
    "restore-what-is-gone",
    "merge-edit",
    "start-hook",
    "new",
    "rename",
    "move",
    "duplicate",
    "hide",
    "switch",
    "prefer",
    "share-a-copy",
    "trash",
    "restore",
    "replace-with-link",
    "dedupe",
    "save-file",
    "add-file",
    "rename-file",
    "delete-file",
    "install",
    "update",
    "export",
    "install-draft",
    "roll-back-draft",
    "discard-draft",
    "save-template",
    "fix",
    "trust",
    "add-root",
    "keep-one",
    "switch-in-several",
    "share-with-several",
    "fit",
    "change-set",
    "use-sets",
    "keep-on",
    "repair-sets",
    "shelve",
    "note",
    "switch-plugin",
    "install-again",
    "pin",
    "sync",
    "change-examples",
    "describe",
    "publish",
    "save-back",
    "accept",
    "switch-source",
];

#[test]
fn every_kind_of_intent_has_a_case() {
    need!(SymbolicLinks);
    let name = |kind| {
        format!("{:?}", case(kind, &world()))
            .split(' ')
            .next()
            .unwrap()
            .to_owned()
    };
    let covered: BTreeSet<_> = CASES.into_iter().map(name).collect();
    let kinds = <Intent as ts_rs::TS>::decl(&ts_rs::Config::default())
        .matches("\"do\":")
        .count();
    assert_eq!(covered.len(), kinds);
}
