//! Disks that know one file by several spellings. On Linux these run on the mount of `scripts/test-other-systems`.

use super::{Home, agent, need, tree};
use crate::changes::Intent;
use crate::os::environment::Environment;
use crate::survey::Handle;
use crate::tests::undo;
use insta::assert_snapshot;

/// Pi's settings name one folder twice.
fn twice(on_disk: &str, otherwise: &str) -> Home {
    tree(&format!(
        r#"
        //- {on_disk}/a = a
        //- .pi/agent/settings.json
        {{ "skills": ["~/{on_disk}", "~/{otherwise}"] }}
        "#
    ))
}

fn assert_never_merged_with_itself(home: &Home, on_disk: &str, otherwise: &str) {
    assert_eq!(home.verdicts("pi"), format!("listed    {on_disk}/a\n"));
    let before = home.snapshot();
    let file = |folder: &str| Handle::of(&home.path(folder).join("a").join("SKILL.md"));
    for (skill, keep) in [(on_disk, otherwise), (otherwise, on_disk)] {
        let intent = Intent::ReplaceWithLink {
            skill: file(skill),
            keep: file(keep),
        };
        assert_eq!(home.refusal(intent), "These are one file already.");
    }
    for intent in [
        Intent::Dedupe { names: Vec::new() },
        Intent::Dedupe { names: Vec::new() },
    ] {
        assert!(home.survey().plan(&intent).unwrap().is_empty());
    }
    assert_eq!(home.snapshot(), before);
}

#[test]
#[cfg_attr(target_os = "linux", ignore = "needs a disk that ignores case")]
fn one_folder_in_two_cases_is_never_merged_with_itself() {
    need!(FoldingDisk);
    assert_never_merged_with_itself(&twice("Code", "code"), "Code", "code");
}

#[test]
#[cfg_attr(target_os = "linux", ignore = "needs a disk that ignores Unicode form")]
fn one_folder_in_two_unicode_forms_is_never_merged_with_itself() {
    need!(UnicodeFolding);
    let composed = "caf\u{e9}";
    let decomposed = "cafe\u{301}";
    assert_never_merged_with_itself(&twice(composed, decomposed), composed, decomposed);
}

#[test]
#[cfg_attr(target_os = "linux", ignore = "needs a disk that ignores case")]
fn a_miscased_link_leads_to_the_same_skill_and_follows_its_rename() {
    need!(FoldingDisk);
    need!(SymbolicLinks);
    let home = twice("Code", "Code");
    crate::os::write::link(&home.path(".claude/skills/a"), &home.path("code/a")).unwrap();
    assert_never_merged_with_itself(&home, "Code", "code");
    home.perform(Intent::Rename {
        skill: home.skill("Code/a"),
        name: "b".into(),
    })
    .unwrap();
    assert_snapshot!(home.verdicts("claude"), @"listed    .claude/skills/b");
}

#[test]
#[cfg_attr(target_os = "linux", ignore = "needs a disk that ignores case")]
fn a_miscased_path_does_not_let_the_trash_take_the_project() {
    need!(FoldingDisk);
    let home = tree(
        r#"
        //- shop = shop
        //- shop/main.rs
        //- .pi/agent/settings.json
        { "skills": ["~/SHOP"] }
        "#,
    );
    let skills = vec![home.skill("SHOP")];
    home.perform(Intent::Trash { skills }).unwrap();
    assert!(home.path("shop/main.rs").exists() && !home.path("shop/SKILL.md").exists());
}

#[test]
#[cfg_attr(target_os = "linux", ignore = "needs a disk that ignores case")]
fn a_miscased_project_is_the_same_project() {
    need!(FoldingDisk);
    let home = tree("");
    let miscased = Environment::new(home.env.home.clone(), home.path("SHOP"), Default::default());
    assert_eq!(miscased.project.as_os_str(), home.env.project.as_os_str());
}

#[test]
fn on_a_disk_that_heeds_case_two_cases_are_two_skills() {
    need!(ExactDisk);
    let home = twice("Code", "code");
    home.write("code/a/SKILL.md", home.read("Code/a/SKILL.md"));
    let verdicts = home.verdicts("pi");
    assert_eq!(verdicts, "listed    Code/a\nshadowed  code/a  NameTaken Code/a\n");
}

#[test]
fn a_link_of_the_same_name_follows_a_rename_that_changes_only_the_case() {
    need!(SymbolicLinks);
    let home = tree("//- .agents/skills/Foo = Foo\n//- .claude/skills/Foo -> ../../.agents/skills/Foo");
    let before = home.snapshot();
    home.perform(Intent::Rename {
        skill: home.skill(".agents/skills/Foo"),
        name: "foo".into(),
    })
    .unwrap();
    assert_snapshot!(home.verdicts("claude"), @"listed    .claude/skills/foo");
    undo(&home.env, None).unwrap();
    assert_eq!(home.snapshot(), before);
}

#[test]
fn a_rename_that_changes_only_the_case_is_made_and_undone() {
    let home = tree("//- .claude/skills/Foo = Foo");
    let before = home.snapshot();
    home.perform(Intent::Rename {
        skill: home.skill(".claude/skills/Foo"),
        name: "foo".into(),
    })
    .unwrap();
    assert_eq!(home.survey().view(agent("claude")).unwrap().skills[0].name, "foo");
    undo(&home.env, None).unwrap();
    assert_eq!(home.snapshot(), before);
}
