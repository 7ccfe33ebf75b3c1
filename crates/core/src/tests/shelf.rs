//! The shelf: what goes on it, what must not, and the way back.

use super::sets::{
    add, change, listed, open, out_of_step, shared, shelve, switch, unmet, use_sets, using, with_ticks, world,
};
use super::{Home, agent, need};
use crate::changes::{Intent, SetChange};

fn on_the_shelf(home: &Home) -> String {
    let mut folders = crate::disk::Disk::default().folders_in(&home.path(".agents/shelved-skills"));
    folders.retain(|folder| !folder.is_symlink());
    Vec::from_iter(folders.iter().map(|folder| crate::base::paths::file_name(folder))).join(" ")
}

fn append(home: &Home, file: &str, text: &str) {
    home.write(file, home.read(file) + text);
}

#[test]
fn what_is_shelved_follows_from_the_sets() {
    need!(SymbolicLinks);
    let home = world();
    let before = home.snapshot();
    add(&home, "Core", "misc");
    change(&home, "Core", SetChange::AlwaysOn(true));
    add(&home, "Web", "misc");
    shelve(&home, "Web", true);
    assert_eq!(on_the_shelf(&home), "web");
    assert!(
        home.verdicts("codex")
            .contains("skipped   .agents/shelved-skills/web  Shelved")
    );
    add(&home, "Web", "data");
    assert_eq!(on_the_shelf(&home), "data web");
    change(&home, "Web", SetChange::Remove(vec!["web".into()]));
    assert_eq!(on_the_shelf(&home), "data");
    change(&home, "Web", SetChange::Delete);
    assert_eq!(home.snapshot(), before);
}

#[test]
fn it_is_put_back_from_the_disk_alone_and_even_without_its_record() {
    need!(SymbolicLinks);
    let home = world();
    let before = home.snapshot();
    shelve(&home, "Web", true);
    std::fs::remove_dir_all(home.env.data_folder()).unwrap();
    shelve(&home, "Web", false);
    assert_eq!(home.snapshot(), before);

    shelve(&home, "Web", true);
    std::fs::remove_dir_all(home.env.data_folder()).unwrap();
    home.remove(".agents/shelved-skills/skillscope-shelf.json");
    let actions = home.survey().checkup().unwrap().actions;
    home.perform(actions[0].step.intent().unwrap()).unwrap();
    assert_eq!(listed(&home, "blog", agent("codex")), "data misc web");
}

#[test]
fn a_skill_keeps_its_switches_there_and_they_can_be_turned() {
    need!(SymbolicLinks);
    let home = world();
    for id in ["pi", "codex", "claude"] {
        switch(&home, shared(&home, "web"), id, false, None);
    }
    let before = home.snapshot();
    shelve(&home, "Web", true);
    use_sets(&home, &["Web"]);
    let has_it = |id| listed(&home, "shop", agent(id)).contains("web");
    assert_eq!(
        ["pi", "codex", "claude", "gemini", "copilot"].map(has_it),
        [false, false, false, true, true]
    );
    shelve(&home, "Web", false);
    use_sets(&home, &[]);
    assert_eq!(home.snapshot(), before);

    shelve(&home, "Web", true);
    use_sets(&home, &["Web"]);
    let web = home.skill(".agents/shelved-skills/web");
    let verdicts =
        crate::advice::verdicts::verdicts(&home.survey(), &web, crate::changes::Copies::TheOneGiven).unwrap();
    let in_codex = verdicts.iter().find(|verdict| verdict.agent == agent("codex")).unwrap();
    assert_eq!(in_codex.actions, [crate::advice::verdicts::Action::SwitchOn]);
    switch(&home, web, "codex", true, None);
    assert!(has_it("codex"));
    shelve(&home, "Web", false);
    assert_eq!(["pi", "codex"].map(has_it), [false, true]);
}

#[test]
fn a_skill_that_would_break_by_moving_stays() {
    need!(SymbolicLinks);
    let hook = r#"{ "hooks": { "Stop": [{ "command": "sh \"$HOME\"/.claude/skills/web/run.sh" }] } }"#;
    for (file, text, shelved) in [
        (".agents/skills/web/SKILL.md", "Read ../data/SKILL.md.", "data web"),
        (
            ".agents/skills/web/SKILL.md",
            "Read ../nowhere.md, or .claude/skills/web/a.md.",
            "data web",
        ),
        (
            ".agents/skills/web/SKILL.md",
            "Read [it](../../../.codex/config.toml).",
            "data",
        ),
        (".agents/skills/misc/SKILL.md", "Read ../web/SKILL.md.", "data"),
        (
            ".agents/skills/misc/SKILL.md",
            r"Run %USERPROFILE%\.agents\skills\web\run.cmd.",
            "data",
        ),
        (
            ".agents/skills/web/SKILL.md",
            "Run ~/.claude/skills/web/run.sh and ../data/run.sh.",
            "",
        ),
        (".claude/settings.json", hook, "data"),
        (
            ".claude/settings.json",
            r#"{ "hooks": [{ "command": "cat ~/.claude/skills/web/SKILL.md" }] }"#,
            "data",
        ),
        (".claude/hooks/start", "$HOME/.claude/skills/web/run", "data"),
        (
            "shop/.mcp.json",
            r#"{ "args": ["~/.agents/skills/web/serve.js"] }"#,
            "data",
        ),
    ] {
        let home = world();
        let earlier = if home.path(file).exists() {
            home.read(file)
        } else {
            String::new()
        };
        home.write(file, earlier + text);
        add(&home, "Web", "data");
        change(&home, "Data", SetChange::Delete);
        shelve(&home, "Web", true);
        assert_eq!(on_the_shelf(&home), shelved, "{text}");
    }
}

#[test]
fn what_a_skill_needs_lies_beside_it_on_the_shelf_and_in_its_projects() {
    need!(SymbolicLinks);
    let home = world();
    home.write(".agents/skills/_shared/style.md", "Rules.");
    append(
        &home,
        ".agents/skills/web/SKILL.md",
        "Read ../misc/SKILL.md and [this](../_shared/style.md).",
    );
    let before = home.snapshot();
    shelve(&home, "Web", true);
    use_sets(&home, &["Web"]);
    for step in 0..3 {
        for folder in [
            "shop/.claude/skills",
            "shop/.claude/skills/web/..",
            "shop/.agents/skills",
        ] {
            for file in ["misc/SKILL.md", "_shared/style.md"] {
                assert!(home.env.home.join(folder).join(file).exists(), "{step} {folder}/{file}");
            }
        }
        assert_eq!(
            listed(&home, "shop", agent("pi")),
            if step == 1 { "misc own web" } else { "own web" }
        );
        assert_eq!(out_of_step(&home), [""; 0]);
        match step {
            0 => add(&home, "Web", "misc"),
            1 => change(&home, "Web", SetChange::Remove(vec!["misc".into()])),
            _ => shelve(&home, "Web", false),
        }
    }
    use_sets(&home, &[]);
    assert_eq!(home.snapshot(), before);
}

#[test]
fn an_agent_that_a_project_cannot_give_it_to_keeps_a_link() {
    need!(SymbolicLinks);
    let mut home = world();
    home.write(".config/kilo/kilo.json", "{}");
    home.write(".openclaw/openclaw.json", "{}");
    crate::os::write::link(&home.path("blog/.claude/skills/web"), &home.path(".claude/skills/web")).unwrap();
    open(&mut home, "blog");
    use_sets(&home, &["Data"]);
    open(&mut home, "shop");
    use_sets(&home, &["Web"]);
    shelve(&home, "Web", true);
    assert_eq!(listed(&home, "shop", agent("kilo")), "own web");
    assert_eq!(listed(&home, "shop", agent("openclaw")), "data misc web");
    assert_eq!(listed(&home, "blog", agent("claude")), "data web");

    assert!(
        home.survey()
            .checkup()
            .unwrap()
            .actions
            .iter()
            .all(|advice| !advice.skills.contains(&"web".into()))
    );
    shelve(&home, "Web", false);
    assert!(!home.path(".kilo").exists());
}

#[test]
fn a_copy_that_an_installer_put_in_its_place_costs_neither() {
    need!(SymbolicLinks);
    let home = world();
    let text = home.read(".agents/skills/web/SKILL.md");
    shelve(&home, "Web", true);
    home.write(".agents/skills/web/SKILL.md", text.clone() + "Newer.");
    use_sets(&home, &["Data"]);
    assert!(unmet(&home, "codex").contains("several copies"));
    let actions = home.survey().checkup().unwrap().actions;
    assert!(
        actions
            .iter()
            .any(|advice| advice.title == "Another copy of web loads everywhere")
    );
    use_sets(&home, &["Web"]);
    assert_eq!(home.read("shop/.agents/skills/web/SKILL.md"), text);
    shelve(&home, "Web", false);
    assert_eq!(home.read(".agents/skills/web-2/SKILL.md"), text);
    assert!(home.read(".agents/skills/web/SKILL.md").ends_with("Newer."));
}

#[test]
fn a_skill_there_can_be_renamed_trashed_and_restored_through_a_projects_link() {
    need!(SymbolicLinks);
    let home = world();
    shelve(&home, "Web", true);
    use_sets(&home, &["Web"]);
    let skill = home.skill("shop/.claude/skills/web");
    home.perform(Intent::Rename {
        skill,
        name: "site".into(),
    })
    .unwrap();
    assert_eq!(listed(&home, "shop", agent("claude")), "own site");
    let skills = vec![home.skill("shop/.claude/skills/site")];
    home.perform(Intent::Trash { skills }).unwrap();
    assert!(!home.path("shop/.claude/skills/site").is_symlink() && on_the_shelf(&home).is_empty());
    let item = crate::edit::trash::TrashItem::all(&home.env).unwrap().remove(0).id;
    home.perform(Intent::Restore { item }).unwrap();
    assert_eq!(listed(&home, "shop", agent("codex")), "data misc own site");
    shelve(&home, "Web", false);
    assert_eq!(listed(&home, "blog", agent("claude")), "data misc site");
}

#[test]
fn a_set_of_a_folder_keeps_what_has_left_that_folder_and_a_linked_skill_stays_where_it_lies() {
    need!(SymbolicLinks);
    let home = world();
    home.write("code/far/SKILL.md", "---\nname: far\ndescription: d\n---\n");
    crate::os::write::link(&home.path(".agents/skills/far"), "../../code/far".as_ref()).unwrap();
    let before = home.snapshot();
    change(&home, "All", SetChange::AddFolder(home.root(".agents/skills")));
    shelve(&home, "All", true);
    use_sets(&home, &["All"]);
    assert_eq!(listed(&home, "blog", agent("codex")), "");
    assert_eq!(listed(&home, "shop", agent("codex")), "data far misc own web");
    use_sets(&home, &[]);
    shelve(&home, "All", false);
    assert_eq!(home.snapshot(), before);
}

#[test]
fn choosing_sets_shelves_in_the_same_change_once_no_known_project_would_lose() {
    need!(SymbolicLinks);
    let mut home = world();
    let before = home.snapshot();
    with_ticks(&home, using(&["Web"]), &[]);
    assert_eq!(on_the_shelf(&home), "");
    open(&mut home, "blog");
    with_ticks(&home, using(&["Data"]), &[]);
    assert_eq!(listed(&home, "shop", agent("codex")), "misc own web");
    assert_eq!(listed(&home, "blog", agent("copilot")), "data misc");
    with_ticks(&home, using(&[]), &[]);
    open(&mut home, "shop");
    with_ticks(&home, using(&[]), &[]);
    assert_eq!(home.snapshot(), before);
}

#[test]
fn its_name_is_taken_for_an_install_and_a_replacement_takes_over_its_links() {
    need!(SymbolicLinks);
    let home = world();
    shelve(&home, "Web", true);
    use_sets(&home, &["Web"]);
    home.write("source/web/SKILL.md", "---\nname: web\ndescription: Newer.\n---\n");
    assert!(
        home.refusal(super::cases::install(&home, "source", false))
            .contains("already exists")
    );
    home.perform(super::cases::install(&home, "source", true)).unwrap();
    assert!(home.read("shop/.claude/skills/web/SKILL.md").contains("Newer"));
    shelve(&home, "Web", false);
    assert!(home.read(".claude/skills/web/SKILL.md").contains("Newer"));
}

#[test]
fn copies_are_shelved_once_they_are_merged_and_enabling_keeps_one_on_in_another_project() {
    need!(SymbolicLinks);
    let home = world();
    home.write(".codex/skills/web/SKILL.md", home.read(".agents/skills/web/SKILL.md"));
    shelve(&home, "Web", true);
    use_sets(&home, &["Data"]);
    home.perform(Intent::Dedupe { names: Vec::new() }).unwrap();
    assert_eq!(on_the_shelf(&home), "web");
    switch(&home, home.skill(".agents/shelved-skills/web"), "claude", true, None);
    assert_eq!(
        ["claude", "pi"].map(|id| listed(&home, "shop", agent(id))),
        ["data own web", "data own"]
    );
}
