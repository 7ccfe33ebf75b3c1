//! Kept copies, which stand for links in the roots of tools that are not known to follow those.

use super::{Home, agent, need, tree, undo};
use crate::changes::{Intent, SetChange};
use crate::copies::refresh;
use crate::store::listing;
use std::collections::BTreeMap;

const A: &str = ".claude/skills/a";
const COPY: &str = ".kiro/skills/a";

pub fn share(home: &Home, folder: &str, agents: &[&str]) -> Intent {
    Intent::Share {
        skills: vec![home.skill(folder)],
        agents: agents.iter().map(|id| agent(id)).collect(),
        scope: None,
        copy: false,
    }
}

pub fn files_of(home: &Home, folder: &str) -> BTreeMap<String, String> {
    let names = listing::read(&Default::default(), &home.path(folder)).into_keys();
    names
        .map(|name| (name.clone(), home.read(&format!("{folder}/{name}"))))
        .collect()
}

fn world() -> Home {
    tree("//- .claude/skills/a = a\n//- .claude/skills/a/notes.md\nOne.\n//- .kiro/settings.json\n//- .cursor/mcp.json")
}

fn shared() -> Home {
    let home = world();
    home.perform(share(&home, A, &["kiro"])).unwrap();
    home
}

#[test]
fn a_copy_is_one_skill_with_its_original_and_says_when_it_is_behind() {
    let home = shared();
    assert_eq!(files_of(&home, COPY), files_of(&home, A));
    assert_eq!(
        home.survey().view(agent("kiro")).unwrap().skills[0].real,
        home.path(".claude/skills/a/SKILL.md")
    );
    assert!(
        home.survey()
            .plan(&Intent::Dedupe { names: Vec::new() })
            .is_ok_and(|plan| plan.is_empty())
    );
    home.write(".claude/skills/a/notes.md", "Two.");
    assert_eq!(
        home.verdicts("kiro"),
        "listed    .kiro/skills/a  CopyBehind .claude/skills/a\n"
    );
    refresh(&home.env).unwrap();
    assert_eq!(home.verdicts("kiro"), "listed    .kiro/skills/a\n");
    assert_eq!(home.read(".kiro/skills/a/notes.md"), "Two.");
}

#[test]
fn undo_takes_the_copy_back_also_after_a_refresh() {
    let home = shared();
    home.write(".claude/skills/a/more.md", "More.");
    refresh(&home.env).unwrap();
    undo(&home.env, None).unwrap();
    assert!(!home.path(COPY).exists());
    assert_eq!(home.read(".claude/skills/a/more.md"), "More.");
}

#[test]
fn a_copy_outlives_an_original_that_is_deleted_outside() {
    let home = shared();
    let files = files_of(&home, A);
    std::fs::remove_dir_all(home.path(A)).unwrap();
    refresh(&home.env).unwrap();
    assert_eq!(files_of(&home, COPY), files);
    assert_eq!(home.verdicts("kiro"), "listed    .kiro/skills/a\n");
}

#[test]
fn merging_leaves_a_tools_own_copy_a_folder_and_keeps_it_current() {
    need!(SymbolicLinks);
    let home = tree("//- .agents/skills/a = a\n//- .claude/skills/a = a\n//- .kiro/skills/a = a");
    home.perform(Intent::Dedupe { names: Vec::new() }).unwrap();
    assert!(home.path(A).is_symlink() && !home.path(COPY).is_symlink());
    home.perform(Intent::Describe {
        skill: home.skill(A),
        description: "Better.".into(),
    })
    .unwrap();
    assert!(home.read(".kiro/skills/a/SKILL.md").contains("Better."));
}

#[test]
fn a_link_in_such_a_root_has_no_verdict_until_it_is_shared_again() {
    need!(SymbolicLinks);
    let home = tree("//- .claude/skills/a = a\n//- .kiro/skills/a -> ../../.claude/skills/a");
    assert_eq!(home.verdicts("kiro"), "unknown   .kiro/skills/a  LinksUnknown\n");
    home.perform(share(&home, A, &["kiro"])).unwrap();
    assert_eq!(home.verdicts("kiro"), "listed    .kiro/skills/a\n");
    assert!(!home.path(COPY).is_symlink());
}

#[test]
fn a_shelved_set_reaches_the_tool_in_its_project_alone() {
    need!(SymbolicLinks);
    let home = shared();
    let change = SetChange::Add(vec![home.skill(A)]);
    home.perform(Intent::ChangeSet {
        set: "Web".into(),
        change,
    })
    .unwrap();
    home.perform(Intent::UseSets {
        sets: vec!["Web".into()],
        project: None,
    })
    .unwrap();
    let shelve = |shelved| {
        home.perform(Intent::Shelve {
            set: "Web".into(),
            shelved,
        })
        .unwrap()
    };
    shelve(true);
    assert_eq!(home.verdicts("kiro"), "listed    shop/.kiro/skills/a\n");
    assert!(!home.path("shop/.kiro/skills/a").is_symlink());
    shelve(false);
    assert_eq!(home.verdicts("kiro"), "listed    .kiro/skills/a\n");
}
