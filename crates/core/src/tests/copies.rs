//! Kept copies, which stand for links in the roots of tools that are not known to follow those.

use super::sets_in_git::{commit, git, status};
use super::{Home, agent, need, tree, undo};
use crate::changes::{Intent, SetChange};
use crate::copies::refresh;
use crate::model::Scope;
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
        base: home.description_hash(&home.skill(A)),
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
    use_in_a_set(&home);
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

fn use_in_a_set(home: &Home) {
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
}

fn in_a_set() -> Home {
    let home = world();
    home.write("shop/README", "");
    commit(&home, "shop");
    use_in_a_set(&home);
    home
}

fn edit(home: &Home, folder: &str) {
    let file = format!("{folder}/SKILL.md");
    home.write(&file, home.read(&file) + "Mine.\n");
}

fn move_the_project(home: &mut Home) {
    std::fs::rename(home.path("shop"), home.path("store")).unwrap();
    home.env = home.env.in_project(&home.path("store"));
}

#[test]
fn a_sets_copy_stays_and_stays_out_of_git_whatever_befalls_it() {
    need!(SymbolicLinks);
    need!(Git);
    let events: [fn(&mut Home); 4] = [
        |home| edit(home, "shop/.kiro/skills/a"),
        |home| std::fs::remove_dir_all(home.path(A)).unwrap(),
        |home| {
            std::fs::remove_dir_all(home.env.data_folder().join("copies")).unwrap();
            edit(home, A);
        },
        |home| {
            move_the_project(home);
            edit(home, A);
        },
    ];
    for (index, event) in events.into_iter().enumerate() {
        let mut home = in_a_set();
        event(&mut home);
        let project = crate::base::paths::file_name(&home.env.project);
        for _ in 0..2 {
            home.perform(Intent::RepairSets).ok();
            assert_eq!(status(&home, &project), "", "{index}");
        }
        let text = home.read(&format!("{project}/.kiro/skills/a/SKILL.md"));
        assert_eq!(text.contains("Mine."), [0, 3].contains(&index), "{index}");
    }
}

#[test]
fn a_personal_skill_that_is_shared_into_a_project_stays_out_of_git() {
    need!(Git);
    let home = world();
    home.write("shop/README", "");
    commit(&home, "shop");
    share_in_the_project(&home, A);
    assert_eq!(status(&home, "shop"), "");
    edit(&home, "shop/.kiro/skills/a");
    undo(&home.env, None).unwrap();
    assert!(home.read("shop/.kiro/skills/a/SKILL.md").contains("Mine."));
    assert_eq!(status(&home, "shop"), "");
}

#[test]
fn a_projects_own_copy_follows_when_the_project_moves() {
    let mut home = tree("//- shop/.claude/skills/a = a\n//- .claude/settings.json\n//- .kiro/settings.json");
    share_in_the_project(&home, "shop/.claude/skills/a");
    move_the_project(&mut home);
    edit(&home, "store/.claude/skills/a");
    refresh(&home.env).unwrap();
    assert!(home.read("store/.kiro/skills/a/SKILL.md").contains("Mine."));
}

#[test]
fn undoing_a_merge_leaves_the_tool_the_folder_that_it_had() {
    let home = tree("//- .claude/skills/a = a\n//- .kiro/skills/a = a");
    home.perform(Intent::Dedupe { names: Vec::new() }).unwrap();
    edit(&home, A);
    refresh(&home.env).unwrap();
    undo(&home.env, None).unwrap();
    refresh(&home.env).unwrap();
    assert_eq!(home.verdicts("kiro"), "listed    .kiro/skills/a\n");
}

#[test]
fn neither_a_merge_nor_an_edit_of_the_copy_is_reported_as_a_loss() {
    let home = tree("//- .claude/skills/a = a\n//- .kiro/skills/a = a");
    let news = || super::versions::news(&home);
    crate::versions::snapshot(&home.env).unwrap();
    home.perform(Intent::Dedupe { names: Vec::new() }).unwrap();
    crate::versions::snapshot(&home.env).unwrap();
    assert_eq!(news(), "");
    edit(&home, COPY);
    crate::versions::snapshot(&home.env).unwrap();
    assert_eq!(news(), "Changed .kiro/skills/a");
}

#[test]
fn a_copy_that_was_edited_travels_to_another_machine_as_a_skill_of_its_own() {
    let (first, second, place) = super::sync_homes::pair("//- .kiro/settings.json");
    second.write(".kiro/settings.json", "{}");
    let sync = || first.sync(&place) + &second.sync(&place);
    first.perform(share(&first, ".agents/skills/a", &["kiro"])).unwrap();
    assert_eq!(sync(), "");
    assert!(!second.path(COPY).is_symlink() && files_of(&second, COPY) == files_of(&first, COPY));
    edit(&first, COPY);
    assert_eq!(sync(), "");
    assert!(second.read(".kiro/skills/a/SKILL.md").contains("Mine."));
    assert!(!second.read(".agents/skills/a/SKILL.md").contains("Mine."));
}

fn share_in_the_project(home: &Home, folder: &str) {
    let intent = Intent::Share {
        skills: vec![home.skill(folder)],
        agents: vec![agent("kiro")],
        scope: Some(Scope::Project),
        copy: false,
    };
    home.perform(intent).unwrap();
}

#[test]
fn a_personal_copy_is_out_of_git_for_just_as_long_as_any_checkout_has_it() {
    need!(Git);
    let mut home = world();
    home.write("blog/README", "");
    commit(&home, "blog");
    git(&home, "blog", "worktree add -q ../draft");
    for folder in ["draft", "blog"] {
        home.env = home.env.in_project(&home.path(folder));
        share_in_the_project(&home, A);
    }
    undo(&home.env, None).unwrap();
    assert_eq!(status(&home, "draft"), "");
    home.perform(Intent::Trash {
        skills: vec![home.skill(A)],
    })
    .unwrap();
    home.write("blog/.kiro/skills/a/SKILL.md", "The team's.");
    refresh(&home.env).unwrap();
    assert_ne!(status(&home, "blog"), "");
}

#[test]
fn a_personal_edit_reaches_no_commit_by_way_of_a_copy() {
    need!(Git);
    let mut home = world();
    home.write("blog/README", "");
    home.env = home.env.in_project(&home.path("blog"));
    share_in_the_project(&home, A);
    git(&home, "blog", "init -q");
    refresh(&home.env).unwrap();
    assert!(!status(&home, "blog").contains(".kiro"));
    git(&home, "blog", "add -f .kiro");
    commit(&home, "blog");
    edit(&home, A);
    refresh(&home.env).unwrap();
    assert_eq!(status(&home, "blog"), "");
    assert!(home.verdicts("kiro").contains("CopyBehind"));
    let verdicts =
        crate::advice::verdicts::verdicts(&home.survey(), &home.skill(A), crate::changes::Copies::TheOneGiven).unwrap();
    let in_kiro = verdicts
        .into_iter()
        .find(|verdict| verdict.agent == agent("kiro"))
        .unwrap();
    assert!(!in_kiro.through.unwrap().contains("kept current"));
}

#[test]
fn a_sets_edited_copy_does_not_stand_in_for_a_skill_in_the_trash() {
    need!(SymbolicLinks);
    need!(Git);
    let home = in_a_set();
    edit(&home, "shop/.kiro/skills/a");
    home.perform(Intent::Trash {
        skills: vec![home.skill(A)],
    })
    .unwrap();
    assert_eq!(home.verdicts("claude"), "");
    assert!(home.read("shop/.kiro/skills/a/SKILL.md").contains("Mine."));
}

#[test]
fn a_copy_that_outlives_its_original_does_so_on_the_other_machine_too() {
    let (first, second, place) = super::sync_homes::pair("//- .kiro/settings.json");
    let sync = || first.sync(&place) + &second.sync(&place);
    first.perform(share(&first, ".agents/skills/a", &["kiro"])).unwrap();
    assert_eq!(sync(), "");
    std::fs::remove_dir_all(first.path(".agents/skills/a")).unwrap();
    assert_eq!(sync(), "");
    assert_eq!(files_of(&second, COPY), files_of(&first, COPY));
    assert!(!second.path(".agents/skills/a").exists());
}

#[test]
fn hiding_names_a_tool_that_is_not_known_to_obey() {
    let home = shared();
    let notes = home
        .perform(Intent::Hide {
            skills: vec![home.skill(A)],
            hidden: true,
        })
        .unwrap();
    assert!(
        notes.contains("This is not known to work in Kiro, so count on a being listed there."),
        "{notes}"
    );
}
