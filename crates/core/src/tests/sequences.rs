use super::{Home, seeded, tree};
use crate::{AgentId, Handle, Intent, Scope, redo, undo};
use proptest::prelude::*;

const WORLD: &str = r#"
    //- shop/.pi/skills/a = a
    //- .pi/agent/skills/a = a
    //- .pi/agent/skills/note.md
    ---
    description: A loose file.
    ---
    //- .agents/skills/a = a
    //- .agents/skills/b = b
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
fn intent(home: &Home, [kind, first, second, third]: [usize; 4]) -> Option<Intent> {
    let survey = home.survey();
    let skills: Vec<_> = survey.all_skills().map(|(_, skill)| Handle::of(&skill.path)).collect();
    let (skill, other) = (
        skills.get(first % skills.len().max(1))?.clone(),
        skills[second % skills.len()].clone(),
    );
    let (name, agent) = (
        ["a", "b", "c", "d", "e"][second % 5].to_owned(),
        AgentId::recorded().nth(third % AgentId::recorded().count())?,
    );
    let root = home.root([".agents/skills", "shop/.agents/skills", ".claude/skills"][third % 3]);
    let (scope, both) = ([None, Some(Scope::Project)][second % 2], vec![skill.clone(), other]);
    Some(match kind % 13 {
        0 => Intent::New {
            name,
            description: "d: e".into(),
            root,
            template: "script".into(),
        },
        1 | 2 => Intent::Rename { skill, name },
        3 => Intent::Move { skill, root },
        4 => Intent::Duplicate { skill, name, root },
        5 => Intent::Hide {
            skills: both,
            hidden: third % 3 > 0,
        },
        6 => Intent::Switch {
            skills: vec![skill],
            agent,
            on: first % 3 == 0,
            scope,
        },
        7 => Intent::Prefer {
            skill,
            agent: AgentId::REFERENCE,
            scope,
        },
        8 => Intent::Share {
            skills: vec![skill],
            agent,
            scope,
            copy: first % 2 == 0,
        },
        9 => Intent::Trash { skills: both },
        10 => Intent::SettleIdentical { agent: None },
        11 => Intent::AddFile {
            skill,
            file: format!("notes/{name}.md"),
        },
        _ => Intent::Restore {
            item: crate::TrashItem::all(&home.place).unwrap().pop()?.id,
        },
    })
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn previews_come_true_and_as_many_undos_restore_the_tree(dice in prop::collection::vec(prop::array::uniform4(0..1000_usize), 1..10)) {
        let home = tree(WORLD);
        let verdicts = |survey: &crate::Survey| survey.all_skills().map(|(view, skill)| (view.agent, skill.path.clone(), skill.name.clone(), skill.status)).collect::<Vec<_>>();
        let mut states = vec![home.snapshot()];
        for intent in dice.into_iter().filter_map(|dice| intent(&home, dice)) {
            let survey = home.survey();
            let Ok(plan) = survey.plan(&intent) else { continue };
            let promised = verdicts(&crate::Survey::of(plan.disk.fresh(), home.place.clone(), &survey.agents()));
            if plan.apply(&home.place).map_err(|error| TestCaseError::fail(format!("{intent:?}: {error}")))?.is_some() {
                states.push(home.snapshot());
            }
            prop_assert_eq!(verdicts(&home.survey()), promised, "{:?}", intent);
        }
        for state in states.iter().rev().skip(1) {
            undo(&home.place, None).unwrap();
            prop_assert_eq!(&home.snapshot(), state);
        }
        for state in &states[1..] {
            redo(&home.place, None).unwrap();
            prop_assert_eq!(&home.snapshot(), state);
        }
    }
}

#[test]
fn a_disk_that_forgets_only_what_changed_sees_what_a_fresh_one_does() {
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
        survey = crate::Survey::of(
            survey.disk.without(&[home.path(reported)]),
            home.place.clone(),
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
