//! Seeded sequences of changes: each does only what was asked, and as many undos restore the home.

use super::{Home, need, seeded, tree};
use crate::changes::{Copies, Intent};
use crate::model::{AgentId, Scope};
use crate::survey::Handle;
use crate::tests::{redo, undo};
use proptest::prelude::*;
use proptest::test_runner::TestRunner;
use std::cell::Cell;
use std::collections::BTreeSet;

const WORLD: &str = r#"
    //- shop/.pi/skills/a = a
    //- .pi/agent/skills/a = a
    //- .pi/agent/skills/note.md
    ---
    description: A loose file.
    ---
    //- .agents/skills/a = a
    //- .agents/skills/b = b
    //- .codex/skills/a = a
    //- .claude/skills/a = a
    //- .pi/agent/skills/b -> ../../../.agents/skills/b
    //- .agents/skills/b/scripts/run.sh
    //- .agents/skills/b/inner = c
    //- .claude/skills/b -> ../../.agents/skills/b
    //- .claude/skills/gone -> nowhere
    //- .pi/agent/settings.json
    { "skills": ["!c"] }
    //- .codex/config.toml
    //- .gemini/settings.json
    //- .copilot/settings.json
    //- .config/opencode/opencode.json
"#;

/// Turns dice into something that a user could ask for in this state.
pub fn intent(home: &Home, [kind, first, second, third]: [usize; 4]) -> Option<Intent> {
    let survey = home.survey();
    let skills: Vec<_> = survey
        .all_skills()
        .filter(|(_, skill)| skill.status.is_accepted())
        .collect();
    let (view, skill) = *skills.get(first % skills.len().max(1))?;
    let agent = view.agent;
    let is_off = skill.is_off();
    let skill = Handle::of(skill.locations().nth(second % skill.locations().count())?);
    let everything: Vec<_> = survey.all_skills().map(|(_, skill)| Handle::of(&skill.path)).collect();
    let both = vec![skill.clone(), everything[second % everything.len()].clone()];
    let name = ["a", "b", "d", "e", "f", "g"][second % 6].to_owned();
    let root = home.root([".agents/skills", "shop/.agents/skills", ".claude/skills"][third % 3]);
    let scope = [None, None, Some(Scope::Project)][second % 3];
    Some(match kind % 16 {
        0 => Intent::New {
            name,
            description: "d: e".into(),
            root,
            start: crate::changes::Start::Template("script".into()),
            share: Vec::new(),
        },
        1 | 2 => Intent::Rename { skill, name },
        3 => Intent::Move { skill, root },
        4 => Intent::Duplicate { skill, name, root },
        5 => Intent::Hide {
            skills: both,
            hidden: third % 3 > 0,
        },
        6..=8 => Intent::Switch {
            copies: Copies::TheOneGiven,
            skills: vec![skill],
            agents: vec![agent],
            on: is_off,
            scope,
        },
        9 => Intent::Prefer { skill, agent, scope },
        10 => {
            let agent = AgentId::recorded().nth(third % AgentId::recorded().count())?;
            Intent::Share {
                skills: both,
                agents: vec![agent],
                scope,
                copy: first % 2 == 0,
            }
        }
        11 => Intent::Trash { skills: both },
        12 | 13 => Intent::Dedupe { names: Vec::new() },
        14 => Intent::AddFile {
            skill,
            file: format!("notes/{name}.md"),
        },
        _ => Intent::Restore {
            item: crate::edit::trash::TrashItem::all(&home.env).unwrap().pop()?.id,
        },
    })
}

type Names = BTreeSet<(AgentId, String)>;

fn names(survey: &crate::survey::Survey, counts: impl Fn(&crate::model::Skill) -> bool) -> Names {
    survey
        .all_skills()
        .filter(|(_, skill)| counts(skill))
        .map(|(view, skill)| (view.agent, skill.name.clone()))
        .collect()
}

/// States the rule apart from the code that keeps it: by names alone, on the real disk.
fn assert_only_what_was_asked(intent: &Intent, before: &crate::survey::Survey, after: &crate::survey::Survey) {
    let of = |handles: &[Handle]| {
        let files: Vec<_> = handles
            .iter()
            .map(|handle| before.target(handle).unwrap().real)
            .collect();
        names(before, |skill| {
            files.iter().any(|file| skill.real.starts_with(before.skill_path(file)))
        })
    };
    let only = |agent: &AgentId, names: Names| names.into_iter().filter(|(own, _)| own == agent).collect();
    let (may_lose, may_wake): (Names, Names) = match intent {
        Intent::Rename { skill, .. } | Intent::Move { skill, .. } => (of(std::slice::from_ref(skill)), Names::new()),
        Intent::Trash { skills } => (of(skills), Names::new()),
        Intent::Switch {
            skills,
            agents,
            on: false,
            ..
        } => (only(&agents[0], of(skills)), Names::new()),
        Intent::Switch { skills, agents, .. } => (Names::new(), only(&agents[0], of(skills))),
        Intent::Prefer { skill, agent, .. } => (Names::new(), only(agent, of(std::slice::from_ref(skill)))),
        _ => Default::default(),
    };
    let had = names(before, crate::model::Skill::is_usable);
    let has = names(after, crate::model::Skill::is_usable);
    assert!(
        had.difference(&has).all(|name| may_lose.contains(name)),
        "{intent:?} lost {:?}",
        had.difference(&has)
    );
    // A new file under a name that was off is a new skill, which was asked for.
    let files: BTreeSet<_> = before
        .all_skills()
        .map(|(view, skill)| (view.agent, &skill.real))
        .collect();
    let was_off = &names(before, crate::model::Skill::is_off) - &had;
    for (view, skill) in after
        .all_skills()
        .filter(|(view, skill)| skill.is_usable() && files.contains(&(view.agent, &skill.real)))
    {
        let name = (view.agent, skill.name.clone());
        assert!(
            !was_off.contains(&name) || may_wake.contains(&name),
            "{intent:?} woke {name:?}"
        );
    }
    if let Intent::Rename { skill, .. } = intent {
        for (view, _) in before
            .verdicts(&before.target(skill).unwrap().real)
            .filter(|(_, skill)| skill.is_usable())
        {
            let count = |names: &Names| names.iter().filter(|(agent, _)| *agent == view.agent).count();
            assert!(count(&has) >= count(&had), "{intent:?} cost {:?} a skill", view.agent);
        }
    }
}

#[test]
fn plans_do_only_what_was_asked_and_as_many_undos_restore_the_tree() {
    need!(SymbolicLinks);
    let asked = Cell::new(0);
    let applied = Cell::new(0);
    let verdicts = |survey: &crate::survey::Survey| {
        survey
            .all_skills()
            .map(|(view, skill)| (view.agent, skill.path.clone(), skill.name.clone(), skill.status))
            .collect::<Vec<_>>()
    };
    let sequence = |dice: Vec<[usize; 4]>| {
        let home = tree(WORLD);
        let mut states = vec![home.snapshot()];
        for intent in dice.into_iter().filter_map(|dice| intent(&home, dice)) {
            let survey = home.survey();
            asked.set(asked.get() + 1);
            let Ok(plan) = survey.plan_what_fits(&intent) else {
                continue;
            };
            let promised = verdicts(&crate::survey::Survey::of(
                plan.plan.disk.fresh(),
                home.env.clone(),
                &survey.agents(),
            ));
            if plan.apply(&home.env).unwrap().is_some() {
                applied.set(applied.get() + 1);
                states.push(home.snapshot());
            }
            let after = home.survey();
            assert_eq!(verdicts(&after), promised, "{intent:?}");
            assert_only_what_was_asked(&intent, &survey, &after);
        }
        for state in states.iter().rev().skip(1) {
            undo(&home.env, None).unwrap();
            assert_eq!(&home.snapshot(), state);
        }
        for state in &states[1..] {
            redo(&home.env, None).unwrap();
            assert_eq!(&home.snapshot(), state);
        }
        Ok(())
    };
    let dice = prop::collection::vec(prop::array::uniform4(0..1000_usize), 1..14);
    TestRunner::new(proptest::test_runner::Config {
        max_shrink_iters: 60,
        ..seeded(40)
    })
    .run(&dice, sequence)
    .unwrap();
    assert!(
        applied.get() * 5 > asked.get() * 3,
        "only {} of {} were applied",
        applied.get(),
        asked.get()
    );
}

#[test]
fn a_disk_that_forgets_only_what_changed_sees_what_a_fresh_one_does() {
    need!(SymbolicLinks);
    let home = super::tree(
        "
        //- .agents/skills/a = a
        //- .agents/skills/a/notes/x.md
        //- .agents/skills/ab = ab
        //- elsewhere/c = c
        //- .pi/agent/skills/c -> ../../../elsewhere/c
    ",
    );
    let mut survey = home.survey();
    let skill = "---\nname: ab\ndescription: New.\n---\n";
    for (file, text, reported) in [
        (".agents/skills/a/SKILL.md", skill, ".agents/skills/a/SKILL.md"),
        (
            ".agents/skills/a/notes/SKILL.md",
            skill,
            ".agents/skills/a/notes/SKILL.md",
        ),
        (".agents/skills/deep/er/SKILL.md", skill, ".agents/skills/deep"),
        ("elsewhere/c/SKILL.md", skill, "elsewhere"),
        (".agents/skills/.gitignore", "a", ".agents/skills/.gitignore"),
    ] {
        home.write(file, text);
        let before = format!("{:?}", survey.views);
        survey = crate::survey::Survey::of(
            survey.disk.without(&[home.path(reported)]),
            home.env.clone(),
            &survey.agents(),
        );
        assert_ne!(format!("{:?}", survey.views), before);
        assert_eq!(
            format!("{:?}", survey.views),
            format!("{:?}", home.survey().views),
            "{file}"
        );
    }
}
