//! Sets, the projects that use them, and the shelf.

use super::{Home, agent, need, tree};
use crate::changes::{Copies, Intent, SetChange};
use crate::model::{AgentId, Scope};
use crate::os::environment::Environment;
use crate::survey::{Handle, Survey};
use crate::tests::undo;
use insta::assert_snapshot;

/// Every agent reads `web`, `data` and `misc`, and in the shop also `own`.
pub fn world() -> Home {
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

pub fn change(home: &Home, set: &str, change: SetChange) {
    let set = set.to_owned();
    home.perform(Intent::ChangeSet { set, change }).unwrap();
}

pub fn add(home: &Home, set: &str, skill: &str) {
    change(home, set, SetChange::Add(vec![shared(home, skill)]));
}

pub fn shared(home: &Home, name: &str) -> Handle {
    home.skill(&format!(".agents/skills/{name}"))
}

pub fn use_sets(home: &Home, sets: &[&str]) -> String {
    home.perform(using(sets)).unwrap()
}

pub fn shelve(home: &Home, set: &str, shelved: bool) {
    let set = set.to_owned();
    home.perform(Intent::Shelve { set, shelved }).unwrap();
}

pub fn open(home: &mut Home, project: &str) {
    home.env.project = home.path(project);
}

/// The names that the agent lists in this project.
pub fn listed(home: &Home, project: &str, agent: AgentId) -> String {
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

pub fn shown_agents(home: &Home) -> Vec<AgentId> {
    home.survey().agents()
}

fn members(home: &Home) -> String {
    let sets = crate::advice::projects::sets(&home.survey()).unwrap();
    let line = |set: &crate::advice::projects::SetSummary| format!("{}: {}\n", set.name, set.skills.join(" "));
    sets.iter().map(line).collect()
}

pub fn out_of_step(home: &Home) -> Vec<String> {
    let projects = crate::advice::projects::known(&home.survey()).unwrap();
    assert!(
        projects
            .iter()
            .all(|project| project.needs_repair || project.out_of_step.is_empty())
    );
    let to_repair = projects.into_iter().filter(|project| project.needs_repair);
    to_repair.map(|project| project.out_of_step.join(" ")).collect()
}

/// What the open project's card says that an agent cannot do, or with "" what none can.
pub fn unmet(home: &Home, id: &str) -> String {
    let projects = crate::advice::projects::known(&home.survey()).unwrap();
    let own = projects[0]
        .unmet
        .iter()
        .filter(|unmet| unmet.agent.map_or("", AgentId::id) == id);
    let line = |unmet: &crate::sets::Unmet| {
        format!(
            "{:?} {}: {}",
            unmet.gap,
            Vec::from_iter(unmet.skills.clone()).join(" "),
            unmet.reason
        )
    };
    Vec::from_iter(own.map(line)).join("\n")
}

/// Makes the change with these ticks, and returns its preview.
pub fn with_ticks(home: &Home, intent: Intent, ticks: &[&str]) -> crate::changes::preview::Preview {
    let options = crate::changes::Options {
        include: ticks.iter().map(|id| id.to_string()).collect(),
        shows_ticks: true,
        ..Default::default()
    };
    let survey = home.survey();
    let proposal = crate::changes::plan(&survey, &intent, &options).unwrap();
    let preview = proposal.preview(&survey);
    proposal.apply(&home.env).unwrap();
    preview
}

pub fn using(sets: &[&str]) -> Intent {
    let sets = sets.iter().map(|name| name.to_string()).collect();
    Intent::UseSets { sets, project: None }
}

pub fn switch(home: &Home, skill: Handle, id: &str, on: bool, scope: Option<Scope>) {
    let (skills, agents) = (vec![skill], vec![agent(id)]);
    home.perform(Intent::Switch {
        copies: Copies::TheOneGiven,
        skills,
        agents,
        on,
        scope,
    })
    .unwrap();
}

#[test]
fn a_project_has_its_sets_and_its_own_skills_and_others_are_untouched() {
    need!(SymbolicLinks);
    let home = world();
    let before = home.snapshot();
    use_sets(&home, &["Web"]);
    for agent in shown_agents(&home) {
        let has_switch = agent.rules().switches_per_project();
        let expected = if has_switch { "own web" } else { "data misc own web" };
        assert_eq!(listed(&home, "shop", agent), expected, "{agent:?}");
        assert_eq!(listed(&home, "blog", agent), "data misc web", "{agent:?}");
        let told = unmet(&home, agent.id());
        assert_eq!(
            told.starts_with(&format!("StaysOn data: {} has no switch for one project", agent.name())),
            !has_switch,
            "{told}"
        );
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
    let switch = |name, on| switch(&home, shared(&home, name), "claude", on, Some(Scope::Project));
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
fn a_skill_that_another_tool_adds_is_switched_off_or_linked_in_by_a_repair() {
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
    assert_eq!(out_of_step(&home), ["second stranger"]);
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
    # Skillscope keeps your sets out of commits, from here
    /.agents/skills/web
    /.claude/skills/web
    # to here.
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
    assert_eq!(home.refusal(using(&["Nope"])), "There is no set Nope.");
    open(&mut home, "");
    assert!(home.refusal(using(&["Web"])).contains("this is your home"));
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

#[test]
fn settings_that_do_not_parse_hold_up_no_other_agent_and_lose_our_entries_once_they_do() {
    need!(SymbolicLinks);
    let home = world();
    let before = home.snapshot();
    use_sets(&home, &["Web"]);
    let whole = home.read("shop/.pi/settings.json");
    home.write("shop/.pi/settings.json", "{");
    use_sets(&home, &["Data"]);
    assert_eq!(listed(&home, "shop", agent("claude")), "data own");
    assert!(unmet(&home, "").contains("cannot be parsed"));
    use_sets(&home, &[]);
    home.write("shop/.pi/settings.json", whole);
    assert_eq!(out_of_step(&home), ["data misc"]);
    use_sets(&home, &[]);
    assert_eq!(home.snapshot(), before);
}

#[test]
fn every_way_to_write_settings_comes_back_byte_for_byte_and_their_secrets_are_not_copied() {
    need!(SymbolicLinks);
    let home = world();
    let secret = "{\r\n\t\"env\": {\"KEY\": \"hunter2\"}, // mine\r\n\t\"skills\": {\"disabled\": [\"x\"]}\r\n}";
    for text in ["", "{ }", "{\n}\n", "// Only a comment\n", "{\"skills\":{}}", secret] {
        home.write("shop/.gemini/settings.json", text);
        use_sets(&home, &["Web"]);
        assert_eq!(listed(&home, "shop", agent("gemini")), "own web", "{text}");
        assert!(!home.read("shop/.git/skillscope-sets.json").contains("hunter2"));
        use_sets(&home, &[]);
        assert_eq!(home.read("shop/.gemini/settings.json"), text);
    }
}

#[test]
fn members_that_an_agent_cannot_reach_are_linked_in_and_a_missing_one_is_named() {
    need!(SymbolicLinks);
    let mut home = world();
    home.write(
        ".pi/agent/skills/solo/SKILL.md",
        "---\nname: solo\ndescription: d\n---\n",
    );
    home.write(".agents/skills/gone/SKILL.md", "---\nname: gone\ndescription: d\n---\n");
    let skills = [
        ".pi/agent/skills/solo",
        "shop/.agents/skills/own",
        ".agents/skills/gone",
    ]
    .map(|path| home.skill(path));
    change(&home, "Web", SetChange::Add(skills.into()));
    std::fs::remove_dir_all(home.path(".agents/skills/gone")).unwrap();
    use_sets(&home, &["Web"]);
    open(&mut home, "blog");
    use_sets(&home, &["Web"]);
    for agent in shown_agents(&home) {
        assert!(listed(&home, "blog", agent).ends_with("own solo web"), "{agent:?}");
    }
    assert!(unmet(&home, "").starts_with("Missing gone: No skill of that name"));
}

#[test]
fn a_link_for_one_agent_does_not_get_round_the_switch_of_another() {
    need!(SymbolicLinks);
    let home = world();
    home.write(
        ".pi/agent/skills/solo/SKILL.md",
        "---\nname: solo\ndescription: d\n---\n",
    );
    change(&home, "Web", SetChange::Add(vec![home.skill(".pi/agent/skills/solo")]));
    switch(&home, home.skill(".pi/agent/skills/solo"), "pi", false, None);
    use_sets(&home, &["Web"]);
    assert_eq!(listed(&home, "shop", agent("gemini")), "own solo web");
    assert_eq!(listed(&home, "shop", agent("pi")), "own web");
    assert_eq!(
        unmet(&home, "pi"),
        "Missing solo: It is switched off in Pi, and not by these sets."
    );
}

#[test]
fn a_plugin_outside_the_sets_goes_off_unless_one_of_its_skills_is_wanted() {
    let home = tree(
        r#"
        //- .claude/skills/web = web
        //- .claude/settings.json
        { "enabledPlugins": { "kit@m": true } }
        //- .claude/plugins/known_marketplaces.json
        { "m": { "source": { "source": "directory", "path": "$HOME/m" }, "installLocation": "$HOME/m" } }
        //- .claude/plugins/installed_plugins.json
        { "version": 2, "plugins": { "kit@m": [{ "scope": "user", "installPath": "$HOME/m/kit" }] } }
        //- m/.claude-plugin/marketplace.json
        { "name": "m", "plugins": [{ "name": "kit", "source": "./kit" }] }
        //- m/kit/skills/a = a
        //- m/kit/skills/b = b
        "#,
    );
    change(&home, "Web", SetChange::Add(vec![home.skill(".claude/skills/web")]));
    let before = home.snapshot();
    assert!(use_sets(&home, &["Web"]).contains("plugin kit@m off here as a whole"));
    assert_eq!(listed(&home, "shop", agent("claude")), "web");
    change(&home, "Web", SetChange::Add(vec![home.skill("m/kit/skills/a")]));
    assert_eq!(members(&home), "Web: kit:a web\n");
    assert_eq!(listed(&home, "shop", agent("claude")), "kit:a kit:b web");
    assert!(unmet(&home, "claude").starts_with("StaysOn kit:b: Claude Code switches the plugin kit@m only as a whole"));
    use_sets(&home, &[]);
    assert_eq!(home.snapshot(), before);
}

#[test]
fn what_is_listed_by_name_alone_is_whole_again_as_far_as_there_is_room() {
    let home = tree("");
    let settings = r#"{ "disableBundledSkills": true, "env": { "SLASH_COMMAND_TOOL_CHAR_BUDGET": "500" },
        "skillOverrides": { "long": "name-only", "short": "name-only" } }"#;
    home.write(".claude/settings.json", settings);
    for (name, length) in [("long", 450), ("short", 100), ("other", 400)] {
        let text = format!("---\ndescription: {}\n---\n", "x".repeat(length));
        home.write(&format!(".claude/skills/{name}/SKILL.md"), text);
    }
    let skills = ["long", "short"].map(|name| home.skill(&format!(".claude/skills/{name}")));
    change(&home, "Both", SetChange::Add(skills.into()));
    use_sets(&home, &["Both"]);
    assert_snapshot!(home.verdicts("claude"), @r"
    listed    .claude/skills/long  NameOnly .claude/settings.json:2
    disabled  .claude/skills/other  SwitchedOff shop/.claude/settings.local.json:3
    listed    .claude/skills/short
    ");
    assert_eq!(out_of_step(&home), [""; 0]);
}

#[test]
fn an_agent_that_does_not_trust_the_project_is_named_until_it_does() {
    need!(SymbolicLinks);
    let mut home = world();
    home.env.trusted = None;
    use_sets(&home, &["Web"]);
    assert!(unmet(&home, "pi").starts_with("Untrusted data misc own: Pi ignores"));
    open(&mut home, "blog");
    let project = Some(home.root("shop"));
    home.perform(Intent::Trust {
        agent: agent("pi"),
        project,
    })
    .unwrap();
    open(&mut home, "shop");
    assert_eq!(
        (&*unmet(&home, "pi"), &*listed(&home, "shop", agent("pi"))),
        ("", "own web")
    );
}

#[test]
fn an_install_asks_which_set_it_joins_and_every_project_follows_in_the_same_change() {
    need!(SymbolicLinks);
    let mut home = world();
    use_sets(&home, &["Web"]);
    open(&mut home, "blog");
    use_sets(&home, &["Data"]);
    home.write("source/a/SKILL.md", "---\nname: a\ndescription: d\n---\n");
    let before = home.snapshot();
    let preview = with_ticks(&home, super::cases::install(&home, "source", false), &["set:Web"]);
    let extras = Vec::from_iter(preview.extras.iter().map(|extra| (&*extra.id, extra.is_ticked)));
    assert_eq!(extras, [("set:Data", false), ("set:Web", true)]);
    assert_eq!(listed(&home, "shop", agent("claude")), "a own web");
    assert_eq!(listed(&home, "blog", agent("pi")), "data");
    undo(&home.env, None).unwrap();
    assert_eq!((home.snapshot(), &*members(&home)), (before, "Data: data\nWeb: web\n"));
}

#[test]
fn a_much_used_skill_that_would_go_off_is_offered_as_always_on() {
    need!(SymbolicLinks);
    let home = world();
    let uses = |count| serde_json::json!({ "usageCount": count, "lastUsedAt": 1_700_000_000_000_u64 });
    home.write(
        ".claude.json",
        serde_json::json!({ "skillUsage": { "misc": uses(32), "data": uses(1) } }).to_string(),
    );
    let preview = with_ticks(&home, using(&["Web"]), &["always:misc"]);
    let offered = Vec::from_iter(
        preview
            .extras
            .iter()
            .filter(|extra| extra.id.starts_with("always"))
            .map(|extra| &*extra.label),
    );
    assert_eq!(offered, ["misc (32 uses)"]);
    assert_eq!(listed(&home, "shop", agent("pi")), "misc own web");
}
