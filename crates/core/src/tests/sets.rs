//! Sets, the projects that use them, and the shelf.

use super::{Home, agent, need, tree};
use crate::changes::{Copies, Intent, SetChange};
use crate::model::{AgentId, Scope};
use crate::os::environment::Environment;
use crate::survey::{Handle, Survey};
use crate::tests::undo;
use insta::assert_snapshot;

/// Every agent reads `web`, `data` and `misc`, and in the shop also `own`.
fn world() -> Home {
    let mut text = String::from(
        "//- shop/.agents/skills/own = own\n//- shop/.claude/skills/own -> ../../.agents/skills/own\n\
         //- blog/.git/HEAD\n//- .pi/agent/settings.json\n{}\n//- .codex/config.toml\n\
         //- .gemini/settings.json\n{}\n//- .copilot/settings.json\n{}\n//- .config/opencode/opencode.json\n{}\n",
    );
    for name in ["web", "data", "misc"] {
        text +=
            &format!("//- .agents/skills/{name} = {name}\n//- .claude/skills/{name} -> ../../.agents/skills/{name}\n");
    }
    let home = tree(&text);
    add(&home, "Web", "web");
    add(&home, "Data", "data");
    home
}

fn change(home: &Home, set: &str, change: SetChange) {
    let set = set.to_owned();
    home.perform(Intent::ChangeSet { set, change }).unwrap();
}

fn add(home: &Home, set: &str, skill: &str) {
    change(home, set, SetChange::Add(vec![shared(home, skill)]));
}

fn shared(home: &Home, name: &str) -> Handle {
    home.skill(&format!(".agents/skills/{name}"))
}

fn use_sets(home: &Home, sets: &[&str]) -> String {
    let sets = sets.iter().map(|name| name.to_string()).collect();
    home.perform(Intent::UseSets { sets, project: None }).unwrap()
}

fn shelve(home: &Home, set: &str, shelved: bool) {
    let set = set.to_owned();
    home.perform(Intent::Shelve { set, shelved }).unwrap();
}

fn open(home: &mut Home, project: &str) {
    home.env.project = home.path(project);
}

/// The names that the agent lists in this project.
fn listed(home: &Home, project: &str, agent: AgentId) -> String {
    let env = Environment {
        project: home.path(project),
        ..home.env.clone()
    };
    let survey = Survey::new(env, &[agent]);
    let own = survey
        .all_skills()
        .filter(|(view, skill)| skill.entry.is_some() && view.root_of(skill).kind != crate::model::RootKind::BuiltIn);
    let mut names: Vec<_> = own.map(|(_, skill)| skill.name.clone()).collect();
    names.sort();
    names.join(" ")
}

fn shown_agents(home: &Home) -> Vec<AgentId> {
    let agents = home.survey().agents();
    agents.into_iter().filter(|agent| agent.is_verified()).collect()
}

fn members(home: &Home) -> String {
    let sets = crate::advice::projects::sets(&home.survey()).unwrap();
    let line = |set: &crate::advice::projects::SetSummary| format!("{}: {}\n", set.name, set.skills.join(" "));
    sets.iter().map(line).collect()
}

fn out_of_step(home: &Home) -> Vec<String> {
    let projects = crate::advice::projects::using_sets(&home.survey()).unwrap();
    projects.into_iter().flat_map(|project| project.out_of_step).collect()
}

#[test]
fn a_project_has_its_sets_and_its_own_skills_and_others_are_untouched() {
    need!(SymbolicLinks);
    let home = world();
    let before = home.snapshot();
    let notes = use_sets(&home, &["Web"]);
    for agent in shown_agents(&home) {
        let has_switch = agent.rules().switches_per_project();
        let expected = if has_switch { "own web" } else { "data misc own web" };
        assert_eq!(listed(&home, "shop", agent), expected, "{agent:?}");
        assert_eq!(listed(&home, "blog", agent), "data misc web", "{agent:?}");
        let warning = format!("{} has no switch for one project", agent.name());
        assert_eq!(notes.contains(&warning), !has_switch, "{notes}");
    }
    let in_project = home.snapshot().into_iter().filter(|(path, _)| path.starts_with("shop"));
    for (path, content) in in_project {
        assert!(!content.contains("my home"), "{path:?} names this machine: {content}");
    }

    use_sets(&home, &["Data"]);
    assert_eq!(listed(&home, "shop", agent("claude")), "data own");
    use_sets(&home, &[]);
    assert_eq!(home.snapshot(), before);
}

#[test]
fn using_no_sets_keeps_what_the_user_wrote_before_and_meanwhile() {
    need!(SymbolicLinks);
    let home = world();
    let file = "shop/.pi/settings.json";
    home.write(file, "\u{feff}{\r\n  \"theme\": \"深色\"\r\n}\r\n");
    let before = home.read(file);
    use_sets(&home, &["Web"]);
    home.write(file, home.read(file).replace("深色", "light"));
    use_sets(&home, &[]);
    assert_eq!(home.read(file), before.replace("深色", "light"));
}

#[test]
fn switches_made_by_hand_are_respected() {
    need!(SymbolicLinks);
    let home = world();
    let claude = agent("claude");
    let switch = |name, on| {
        let skills = vec![shared(&home, name)];
        let scope = Some(Scope::Project);
        let agent = claude;
        home.perform(Intent::Switch {
            copies: Copies::TheOneGiven,
            skills,
            agents: vec![agent],
            on,
            scope,
        })
        .unwrap();
    };
    switch("web", false);
    use_sets(&home, &["Web"]);
    assert_eq!(listed(&home, "shop", claude), "own");
    switch("misc", true);
    assert_eq!(out_of_step(&home), [""; 0]);
    use_sets(&home, &["Data"]);
    assert_eq!(listed(&home, "shop", claude), "data misc own");
    use_sets(&home, &[]);
    assert_eq!(listed(&home, "shop", claude), "data misc own");
}

#[test]
fn a_set_that_is_always_on_joins_any_other() {
    need!(SymbolicLinks);
    let home = world();
    change(&home, "Data", SetChange::AlwaysOn(true));
    use_sets(&home, &["Web"]);
    assert_eq!(listed(&home, "shop", agent("pi")), "data own web");
}

#[test]
fn a_new_skill_puts_a_project_out_of_step_unless_its_source_is_a_set() {
    need!(SymbolicLinks);
    let home = world();
    let write = |folder: &str, name: &str| {
        let text = format!("---\nname: {name}\ndescription: Does it.\n---\n");
        home.write(&format!("{folder}/{name}/SKILL.md"), text);
    };
    write(".pi/agent/skills", "first");
    change(&home, "Pi", SetChange::AddFolder(home.root(".pi/agent/skills")));
    use_sets(&home, &["Pi"]);
    write(".pi/agent/skills", "second");
    write(".agents/skills", "stranger");
    assert_eq!(out_of_step(&home), ["stranger"]);
    use_sets(&home, &["Pi"]);
    assert_eq!(out_of_step(&home), [""; 0]);
    assert_eq!(listed(&home, "shop", agent("pi")), "first own second");
}

#[test]
fn sets_notes_and_switches_follow_a_rename_made_in_another_project() {
    need!(SymbolicLinks);
    let mut home = world();
    let note = Intent::Note {
        skill: shared(&home, "data"),
        text: "私人的".into(),
    };
    let skill_file = home.read(".agents/skills/data/SKILL.md");
    home.perform(note).unwrap();
    assert_eq!(home.read(".agents/skills/data/SKILL.md"), skill_file);
    use_sets(&home, &["Web"]);
    open(&mut home, "blog");
    home.perform(Intent::Rename {
        skill: shared(&home, "data"),
        name: "tables".into(),
    })
    .unwrap();
    assert_eq!(members(&home), "Data: tables\nWeb: web\n");
    let stored = crate::store::sets::Sets::on(&home.survey().disk, &home.env).unwrap();
    assert_eq!(Vec::from_iter(stored.notes), [("tables".into(), "私人的".into())]);
    for id in ["pi", "claude"] {
        assert_eq!(listed(&home, "shop", agent(id)), "own web");
    }
    open(&mut home, "shop");
    use_sets(&home, &[]);
    assert!(!home.path("shop/.pi").exists());
    assert_eq!(listed(&home, "shop", agent("claude")), "misc own tables web");
}

#[test]
fn a_shelved_set_loads_only_in_its_projects_for_every_agent() {
    need!(SymbolicLinks);
    let mut home = world();
    add(&home, "Data", "misc");
    let before = home.snapshot();
    shelve(&home, "Web", true);
    shelve(&home, "Data", true);
    use_sets(&home, &["Web"]);
    open(&mut home, "blog");
    use_sets(&home, &["Data"]);
    for agent in shown_agents(&home) {
        assert_eq!(listed(&home, "shop", agent), "own web", "{agent:?}");
        assert_eq!(listed(&home, "blog", agent), "data misc", "{agent:?}");
    }
    assert_eq!(out_of_step(&home), [""; 0]);
    assert_snapshot!(home.read("shop/.git/info/exclude"), @r"
    /.agents/skills/web
    /.claude/skills/web
    ");

    shelve(&home, "Web", false);
    assert_eq!(listed(&home, "blog", agent("codex")), "data misc web");
    for _ in 0..5 {
        undo(&home.env, None).unwrap();
    }
    assert_eq!(home.snapshot(), before);
}

#[test]
fn a_skill_that_stays_on_and_calls_one_that_goes_off_is_named() {
    need!(SymbolicLinks);
    let home = world();
    let file = ".agents/skills/web/SKILL.md";
    home.write(
        file,
        home.read(file) + "First run /data. The misc folder holds the rest.\n",
    );
    let notes = use_sets(&home, &["Web"]);
    let calls: Vec<_> = notes.lines().filter(|note| note.contains("mentions")).collect();
    assert_eq!(calls, ["web mentions data, which will no longer load."]);
}

#[test]
fn what_cannot_be_done_with_a_set_is_refused_with_its_cause() {
    need!(SymbolicLinks);
    let mut home = world();
    let using = |set: &str| Intent::UseSets {
        sets: vec![set.into()],
        project: None,
    };
    assert_eq!(home.refusal(using("Nope")), "There is no set Nope.");
    use_sets(&home, &["Web"]);
    home.write("shop/.pi/settings.json", "{");
    assert!(home.refusal(using("Data")).contains("does not parse"));
    open(&mut home, "");
    assert!(home.refusal(using("Web")).contains("this is your home"));
}

#[test]
fn a_set_that_another_process_changes_during_planning_is_not_reversed() {
    need!(SymbolicLinks);
    let home = world();
    let survey = home.survey();
    crate::store::sets::Sets::on(&survey.disk, &home.env).unwrap();
    add(&home, "Web", "misc");
    let late = Intent::ChangeSet {
        set: "Web".into(),
        change: SetChange::AlwaysOn(true),
    };
    let plan = survey.plan(&late).unwrap();
    assert!(plan.apply(&home.env).is_err());
    let sets = crate::store::sets::Sets::on(&home.survey().disk, &home.env).unwrap();
    assert_eq!(Vec::from_iter(&sets.sets["Web"].skills), ["misc", "web"]);
}

#[test]
fn a_set_of_a_plugin_has_its_skills_in_any_language_and_an_unreadable_record_does_not_empty_it() {
    use crate::base::language::Language;
    let mut home = tree(
        "//- .gemini/extensions/kit/gemini-extension.json\n{\"name\":\"kit\",\"version\":\"1\"}\n//- .gemini/extensions/kit/skills/a = a",
    );
    let survey = home.survey();
    let (view, skill) = survey.named("a").next().unwrap();
    // Earlier releases stored the heading as the window showed it.
    let change = SetChange::AddOrigin(view.root_of(skill).heading().to(Language::Chinese));
    home.perform(Intent::ChangeSet {
        set: "kit".into(),
        change,
    })
    .unwrap();
    for language in [Language::English, Language::Chinese] {
        home.env.language = language;
        assert_eq!(crate::advice::projects::sets(&home.survey()).unwrap()[0].skills, ["a"]);
    }
    crate::os::write::save(&home.env.data_folder().join("installs/x.json"), br#"{"version":99}"#).unwrap();
    assert!(
        home.refusal(Intent::UseSets {
            sets: vec!["kit".into()],
            project: None
        })
        .contains("newer Skillscope")
    );
}
