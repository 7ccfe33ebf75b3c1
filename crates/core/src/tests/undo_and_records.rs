//! Damaged records, moved homes, and undo and redo after other changes.

use super::cases::{install, propose};
use super::{Home, agent, need, tree};
use crate::base::error::Error;
use crate::changes::{Copies, Intent};
use crate::edit::history;
use crate::edit::trash::TrashItem;
use crate::sources::Progress;
use crate::store::config::Config;
use crate::store::notices::notices;
use crate::tests::{redo, undo};
use insta::assert_snapshot;
use std::fs;
use std::path::Path;

fn three() -> Home {
    tree(
        "
        //- .agents/skills/a = a
        //- .agents/skills/b = b
        //- .agents/skills/c = c
        //- source/n = n
        //- source/m = m
    ",
    )
}

fn skills(home: &Home, names: &str) -> Vec<crate::survey::Handle> {
    names
        .split(' ')
        .map(|name| home.skill(&format!(".agents/skills/{name}")))
        .collect()
}

fn trash(home: &Home, names: &str) {
    home.perform(Intent::Trash {
        skills: skills(home, names),
    })
    .unwrap();
}

fn hide(home: &Home, names: &str) {
    home.perform(Intent::Hide {
        skills: skills(home, names),
        hidden: true,
    })
    .unwrap();
}

fn rename(home: &Home, old: &str, name: &str) {
    home.perform(Intent::Rename {
        skill: skills(home, old).remove(0),
        name: name.into(),
    })
    .unwrap();
}

fn item(home: &Home, name: &str) -> String {
    TrashItem::all(&home.env)
        .unwrap()
        .into_iter()
        .find(|item| item.name == name)
        .unwrap()
        .id
}

fn listed(home: &Home) -> String {
    let survey = crate::survey::Survey::new(home.env.clone(), &[agent("pi")]);
    let listed = survey
        .all_skills()
        .filter(|(_, skill)| skill.status == crate::model::Status::Listed);
    listed
        .map(|(_, skill)| skill.name.clone())
        .collect::<Vec<_>>()
        .join(" ")
}

#[test]
fn each_damaged_record_is_set_aside_and_its_neighbours_work_on() {
    let home = three();
    let data = home.env.data_folder();
    home.perform(install(&home, "source", false)).unwrap();
    trash(&home, "a b");
    hide(&home, "c");
    let (install_of_m, _) = crate::sources::record::all(&home.env)
        .unwrap()
        .into_iter()
        .find(|(_, record)| record.name == "m")
        .unwrap();
    let trashed_a = data.join("trash").join(item(&home, "a")).with_extension("json");
    let damaged = [
        data.join("journal/000001/change.json"),
        data.join("journal/pending.json"),
        data.join("usage.json"),
        install_of_m,
        trashed_a,
    ];
    damaged
        .iter()
        .for_each(|file| fs::write(file, "{\"version\": 2, \"id").unwrap());

    assert_eq!(history(&home.env, 9).unwrap().len(), 2);
    crate::usage::Usage::update(&home.env, &[]).unwrap();
    assert_eq!(
        crate::sources::upstreams(&home.survey(), &[], &Progress::default())
            .unwrap()
            .len(),
        1
    );
    home.perform(Intent::Restore { item: item(&home, "a") }).unwrap();
    undo(&home.env, Some(2)).unwrap();
    assert_eq!(listed(&home), "a b m n");
    assert_eq!(notices(&home.env).unwrap().len(), damaged.len());
    crate::store::notices::dismiss_notices(&home.env).unwrap();
    assert_eq!(notices(&home.env).unwrap().len(), 0);
    assert_eq!(fs::read_dir(data.join("set-aside")).unwrap().count(), damaged.len());
}

pub fn copy(from: &Path, to: &Path) {
    if let Ok(target) = fs::read_link(from) {
        crate::os::write::link(to, &target).unwrap();
    } else if from.is_dir() {
        fs::create_dir_all(to).unwrap();
        fs::read_dir(from)
            .unwrap()
            .flatten()
            .for_each(|entry| copy(&entry.path(), &to.join(entry.file_name())));
    } else {
        fs::copy(from, to).unwrap();
    }
}

pub fn copy_of(home: &Home) -> Home {
    let new = tree("");
    copy(&home.env.home, &new.env.home);
    new
}

#[test]
fn records_belong_to_the_home_that_they_are_in() {
    for is_moved in [false, true] {
        let old = three();
        old.perform(install(&old, "source", false)).unwrap();
        Config::update(&old.env, |config| config.remember_project(&old.env.project)).unwrap();
        trash(&old, "a");
        hide(&old, "b");
        let new = copy_of(&old);
        let old = (!is_moved).then(|| (old.snapshot(), old));

        undo(&new.env, None).unwrap();
        new.perform(Intent::Restore { item: item(&new, "a") }).unwrap();
        new.write("source/n/more.md", "More.");
        let upstreams = crate::sources::upstreams(&new.survey(), &[], &Progress::default()).unwrap();
        new.perform(Intent::Update {
            upstreams,
            resolved: Default::default(),
        })
        .unwrap();
        assert_eq!(
            (listed(&new), new.read(".agents/skills/n/more.md")),
            ("a b c m n".into(), "More.".into())
        );
        assert_eq!(
            Config::load(&new.env).unwrap().recent_projects,
            std::slice::from_ref(&new.env.project)
        );
        assert!(old.is_none_or(|(before, old)| old.snapshot() == before));
    }
}

#[test]
fn redo_repeats_what_was_last_undone() {
    let home = three();
    trash(&home, "a");
    undo(&home.env, None).unwrap();
    rename(&home, "b", "d");
    undo(&home.env, None).unwrap();
    assert_eq!(redo(&home.env, None).unwrap().summary, "Renamed b to d");
    assert_eq!(
        redo(&home.env, None).unwrap_err().to_string(),
        "There is nothing to redo."
    );
    hide(&home, "c");
    undo(&home.env, Some(2)).unwrap();
    assert_eq!(redo(&home.env, None).unwrap().id, 2);
    assert_eq!(listed(&home), "a d");
}

#[test]
fn redoing_a_trashing_spares_another_skill_in_that_place() {
    let home = three();
    trash(&home, "a");
    undo(&home.env, None).unwrap();
    home.write(".agents/skills/a/new-work.md", "Mine.");
    assert!(matches!(redo(&home.env, None), Err(Error::Changed(_))));
    fs::rename(
        home.path(".agents/skills/a/new-work.md"),
        home.path(".agents/skills/a/.DS_Store"),
    )
    .unwrap();
    redo(&home.env, None).unwrap();
}

#[test]
fn undo_steps_over_all_that_concerned_a_skill_deleted_for_good() {
    let home = three();
    hide(&home, "a b");
    rename(&home, "b", "d");
    trash(&home, "d");
    crate::changes::empty_trash(&home.env, &[item(&home, "d")]).unwrap();
    assert!(
        undo(&home.env, Some(3))
            .unwrap_err()
            .to_string()
            .contains("no longer in the trash")
    );
    assert_eq!(undo(&home.env, None).unwrap().id, 1);
    assert_eq!(listed(&home), "a c");
}

#[test]
fn undo_keeps_the_link_when_the_copy_that_it_replaced_is_gone() {
    need!(SymbolicLinks);
    let home = tree(
        "
        //- .agents/skills/a = a
        //- .claude/skills/a = a
    ",
    );
    home.perform(Intent::Dedupe { names: Vec::new() }).unwrap();
    crate::changes::empty_trash(&home.env, &[item(&home, "a")]).unwrap();
    assert_eq!(
        undo(&home.env, None).unwrap_err().to_string(),
        "There is nothing to undo."
    );
    assert_eq!(home.verdicts("claude"), "listed    .claude/skills/a\n");
}

#[test]
fn undo_brings_back_those_of_several_that_are_still_in_the_trash() {
    let home = three();
    home.perform(install(&home, "source", false)).unwrap();
    trash(&home, "a b m n");
    home.perform(Intent::Restore { item: item(&home, "m") }).unwrap();
    crate::changes::empty_trash(&home.env, &[item(&home, "b")]).unwrap();
    undo(&home.env, Some(2)).unwrap();
    assert_eq!(listed(&home), "a c m n");
    assert_eq!(
        crate::sources::upstreams(&home.survey(), &[], &Progress::default())
            .unwrap()
            .len(),
        2
    );
}

#[test]
fn undo_names_the_later_change_in_its_way() {
    let home = three();
    hide(&home, "a");
    rename(&home, "a", "d");
    assert_snapshot!(undo(&home.env, Some(1)).unwrap_err(), @r#"Change 2, "Renamed a to d", came later and also changed ~/.agents/skills/a/SKILL.md. Undo that one first."#);
}

#[test]
fn switches_in_one_file_are_made_and_undone_in_any_order() {
    need!(SymbolicLinks);
    for id in crate::model::AgentId::recorded()
        .filter(|agent| agent.rules().switch_reach() != crate::agents::Switch::Nothing)
        .chain([crate::model::AgentId::LIBRARY])
        .map(crate::model::AgentId::id)
    {
        let home = tree(
            "
            //- shop/.agents/skills/a = a
            //- shop/.agents/skills/b = b
            //- .claude/skills -> ../shop/.agents/skills
            //- .hermes/skills -> ../shop/.agents/skills
            //- .agents/skills -> ../shop/.agents/skills
        ",
        );
        let survey = crate::survey::Survey::new(home.env.clone(), &[agent(id)]);
        let plans = ["a", "b"].map(|name| {
            let skills = vec![home.skill(&format!("shop/.agents/skills/{name}"))];
            survey
                .plan(&Intent::Switch {
                    copies: Copies::TheOneGiven,
                    skills,
                    agents: vec![agent(id)],
                    on: false,
                    scope: None,
                })
                .unwrap()
        });
        let off = || {
            let survey = crate::survey::Survey::new(home.env.clone(), &[agent(id)]);
            survey
                .all_skills()
                .filter(|(_, skill)| skill.is_off())
                .map(|(_, skill)| skill.name.clone())
                .collect::<std::collections::BTreeSet<_>>()
                .into_iter()
                .collect::<String>()
        };
        plans.iter().for_each(|plan| drop(plan.apply(&home.env).unwrap()));
        assert_eq!(off(), "ab", "{id}");
        undo(&home.env, Some(1)).unwrap();
        assert_eq!(off(), "b", "{id}");
        undo(&home.env, Some(2)).unwrap();
        redo(&home.env, Some(1)).unwrap();
        assert_eq!(off(), "a", "{id}");
    }
}

#[test]
fn undoing_a_switch_keeps_what_the_agent_has_saved_since_and_refuses_a_clash() {
    let home = tree("//- .claude/skills/a = a");
    let file = ".claude/settings.json";
    home.perform(Intent::Switch {
        copies: Copies::TheOneGiven,
        skills: vec![home.skill(".claude/skills/a")],
        agents: vec![agent("claude")],
        on: false,
        scope: None,
    })
    .unwrap();
    home.write(file, r#"{"skillOverrides":{"a":"name-only"}}"#);
    assert!(matches!(undo(&home.env, None), Err(Error::Changed(_))));
    home.write(file, r#"{"model":"x","skillOverrides":{"a":"off"},"z":1}"#);
    undo(&home.env, None).unwrap();
    assert_eq!(home.read(file), r#"{"model":"x","z":1}"#);
}

#[test]
fn pruning_bounds_the_journal_and_spares_what_the_trash_and_updates_need() {
    let home = three();
    home.perform(install(&home, "source", false)).unwrap();
    trash(&home, "a");
    let survey = home.survey();
    let plan = survey
        .plan(&Intent::AddFile {
            skill: home.skill(".agents/skills/b"),
            file: "x".into(),
        })
        .unwrap();
    for _ in 0..520 {
        plan.apply(&home.env).unwrap();
        home.remove(".agents/skills/b/x");
    }
    let kept = history(&home.env, usize::MAX).unwrap();
    assert!((480..=501).contains(&kept.len()) && kept.last().unwrap().id == 2);
    undo(&home.env, Some(2)).unwrap();
    home.write("source/n/more.md", "More.");
    let upstreams = crate::sources::upstreams(&home.survey(), &[], &Progress::default()).unwrap();
    home.perform(Intent::Update {
        upstreams,
        resolved: Default::default(),
    })
    .unwrap();
    assert_eq!(
        (listed(&home), home.read(".agents/skills/n/more.md")),
        ("a b c m n".into(), "More.".into())
    );
}

#[test]
fn a_variable_for_the_agents_never_moves_our_own_folders() {
    let home = three();
    let set = |value: Option<&str>| {
        let mut env = home.env.clone();
        Config::load(&env).unwrap().apply(&mut env);
        let variables = ["XDG_CONFIG_HOME", "XDG_DATA_HOME"]
            .map(|name| Some((name.to_owned(), home.path(value?).display().to_string())));
        Config::update(&env, |config| config.env = variables.into_iter().flatten().collect()).unwrap();
    };
    set(Some("elsewhere"));
    set(None);
    assert!(Config::load(&home.env).unwrap().env.is_empty() && !home.path("elsewhere").exists());
}

#[test]
fn rolling_back_a_draft_takes_that_draft_wherever_it_is_now() {
    let home = three();
    let custom = home.env.data_folder().join("library/custom");
    let body = |name: &str| {
        fs::read_to_string(custom.join(name).join("SKILL.md"))
            .ok()
            .map(|text| text.lines().last().unwrap().to_owned())
    };
    let [one, two] = ["One.", "Two."].map(|body| propose(&home, body));
    let install_both = || [&one, &two].map(|id| home.perform(Intent::InstallDraft { id: id.clone() }).unwrap());
    let roll_back = |id: &String| home.perform(Intent::RollBackDraft { id: id.clone() }).unwrap();

    install_both();
    roll_back(&one);
    assert_eq!(body("d").as_deref(), Some("Two."));
    home.perform(Intent::Rename {
        skill: crate::survey::Handle::of(&custom.join("d/SKILL.md")),
        name: "e".into(),
    })
    .unwrap();
    roll_back(&two);
    assert_eq!((body("d"), body("e")), (None, None));

    install_both();
    let all: Vec<_> = TrashItem::all(&home.env)
        .unwrap()
        .into_iter()
        .map(|item| item.id)
        .collect();
    crate::changes::empty_trash(&home.env, &all).unwrap();
    assert!(roll_back(&two).contains("cannot come back"));
    roll_back(&one);
    assert_eq!(body("d"), None);
    assert!(
        crate::library::drafts::all(&home.env)
            .unwrap()
            .iter()
            .all(|(_, draft)| draft.installed.is_none())
    );
}
