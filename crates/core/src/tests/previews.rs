//! On random homes with several projects: a preview equals what fresh scans show afterwards, no change leaves a dead
//! link, and working down the overview ends.

use super::cases::{self, CASES};
use super::{Home, agent, change_sequences, need, seeded, survey_from, tree};
use crate::advice::{self, NextStep};
use crate::changes::preview::{Load, Preview};
use crate::changes::{self, Copies, Intent, Options, SetChange, undo};
use crate::disk::Disk;
use crate::edit::undo_redo::Direction;
use crate::model::{AgentId, Scope};
use crate::survey::{Handle, Survey};
use proptest::prelude::*;
use proptest::test_runner::{Config, TestRunner};
use std::cell::Cell;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

/// Picks an action and its arguments.
type Dice = [usize; 4];

/// `blog` and `wiki` are known from the agents' records alone. Pi trusts `wiki`, and not `blog`.
const WORLD: &str = r#"
    //- .agents/skills/a = a
    //- .agents/skills/b = b
    //- .agents/skills/b/inner = c
    //- .pi/agent/skills/d = d
    //- .codex/skills/a = a
    //- .claude/skills/b -> ../../.agents/skills/b
    //- shop/.agents/skills/e = e
    //- blog/.git/HEAD
    //- blog/.pi/skills/d = d
    //- blog/.claude/skills/a -> $HOME/.agents/skills/a
    //- wiki/opencode.json
    { "permission": { "skill": { "a": "deny" } } }
    //- .claude.json
    { "projects": { "$HOME/blog": {}, "$HOME/wiki": {} } }
    //- .pi/agent/trust.json
    { "$HOME/shop": true, "$HOME/wiki": true }
    //- .claude/settings.json
    { "disableBundledSkills": true, "skillListingBudgetFraction": 0.004 }
    //- .codex/config.toml
    [features]
    omit_skill_descriptions = false
    //- .gemini/extensions/kit/gemini-extension.json
    { "name": "kit", "version": "1.0.0" }
    //- .gemini/extensions/kit/skills/f = f
    //- .copilot/settings.json
    //- .config/opencode/opencode.json
"#;
const PROJECTS: [&str; 3] = ["shop", "blog", "wiki"];
const NAMES: [&str; 6] = ["a", "b", "d", "e", "f", "g"];

/// Budgets are so small that a few skills fill them.
fn world() -> Home {
    let mut home = tree(WORLD);
    home.env.trusted = None;
    home.env.context_tokens = Some(8_000);
    home
}

/// What another program might do. Returns the path that changed.
fn outside_edit(home: &Home, [kind, top, root, name]: Dice) -> PathBuf {
    let top = ["", "", "shop/", "blog/", "wiki/"][top % 5];
    let folder = format!(
        "{top}{}/skills/{}",
        [".agents", ".claude", ".gemini"][root % 3],
        NAMES[name % 6]
    );
    let at = home.path(&folder);
    let other = NAMES[(name + root / 3 % 2) % 6];
    let skill = |words| {
        format!(
            "---\nname: {}\ndescription: Does {}.\n---\nSteps.\n",
            NAMES[name % 6],
            other.repeat(words)
        )
    };
    match kind % 6 {
        0 | 1 if !at.is_symlink() => home.write(&format!("{folder}/SKILL.md"), skill(1 + kind % 6 * 70)),
        2 | 3 if !at.is_symlink() && !at.exists() && !folder.starts_with(".agents") => {
            crate::os::write::link(&at, &home.path(&format!(".agents/skills/{other}"))).unwrap()
        }
        4 if at.exists() => std::fs::remove_dir_all(&at).unwrap(),
        _ => {
            let file = format!("{}/.claude/settings.local.json", PROJECTS[root % 3]);
            home.write(&file, format!(r#"{{ "skillOverrides": {{ "{other}": "off" }} }}"#));
            return home.path(&file).parent().unwrap().to_owned();
        }
    }
    at.ancestors().nth(2).unwrap().to_owned()
}

/// The kinds that `change_sequences` has, and those that are about several agents, sets, plugins or the budget.
fn intent(home: &Home, dice @ [kind, first, second, third]: Dice) -> Option<Intent> {
    let survey = home.survey();
    let all = Vec::from_iter(survey.all_skills().map(|(_, skill)| Handle::of(&skill.path)));
    let skills = vec![
        all.get(first % all.len().max(1))?.clone(),
        all[second % all.len()].clone(),
    ];
    let scope = (third % 3 == 0).then_some(Scope::Project);
    let set = "set".to_owned();
    Some(match kind / 16 % 20 {
        0 => Intent::KeepOne {
            skills,
            replace_differing: third % 2 == 0,
        },
        1 => Intent::Switch {
            skills,
            copies: Copies::EveryOneOfItsName,
            agents: survey.agents(),
            on: false,
            scope,
        },
        2 => Intent::Share {
            skills,
            agents: survey.agents(),
            scope,
            copy: false,
        },
        3 => survey.fit(agent(["claude", "codex"][third % 2])).unwrap(),
        4 => Intent::SwitchPlugin {
            agent: agent("gemini"),
            plugin: "kit".into(),
            on: third % 2 == 0,
            scope: None,
        },
        5 | 6 if advice::projects::sets(&survey).unwrap().is_empty() => Intent::ChangeSet {
            set,
            change: SetChange::Add(skills),
        },
        5 => Intent::UseSets {
            sets: vec![set],
            project: Some(Handle::of(&home.path(PROJECTS[third % 3]))),
        },
        6 => Intent::Shelve {
            set,
            shelved: third % 3 > 0,
        },
        _ => change_sequences::intent(home, dice)?,
    })
}

struct State {
    /// What each agent lists and can use in each project, by a fresh scan.
    agents: BTreeMap<(String, AgentId), (Load, BTreeSet<String>)>,
    dead_links: BTreeSet<PathBuf>,
}

impl State {
    fn of(home: &Home, agents: &[AgentId]) -> Self {
        let mut state = BTreeMap::new();
        for project in PROJECTS
            .map(|project| home.path(project))
            .iter()
            .filter(|project| project.exists())
        {
            for view in Survey::new(home.env.in_project(project), agents).views {
                let usable = view
                    .skills
                    .iter()
                    .filter(|skill| skill.is_usable())
                    .map(|skill| skill.name.clone());
                state.insert(
                    (Handle::text_of(project), view.agent),
                    (Load::of(&view), usable.collect()),
                );
            }
        }
        let is_dead = |path: &PathBuf| home.env.home.join(path).is_symlink() && !home.env.home.join(path).exists();
        Self {
            agents: state,
            dead_links: home.snapshot().into_keys().filter(is_dead).collect(),
        }
    }

    /// `moves_links` is for a change that may move, or bring back, a link that was dead already.
    fn assert_foretold(&self, after: &State, preview: &Preview, moves_links: bool) {
        let what = &preview.summary;
        for (key, (old, had)) in &self.agents {
            let (new, has) = &after.agents[key];
            let told = preview
                .agents
                .iter()
                .find(|change| (change.project.text(), change.agent) == (&key.0, key.1));
            assert_eq!(
                told.map_or((old, old), |told| (&told.before, &told.after)),
                (old, new),
                "{what}: {key:?}"
            );
            let names = told.map(|told| told.names.clone()).unwrap_or_default();
            if what.starts_with("Renamed") {
                assert_eq!(
                    had.len() + names.gained.len(),
                    has.len() + names.lost.len(),
                    "{what}: {key:?}"
                );
            } else {
                assert_eq!((names.lost, names.gained), (had - has, has - had), "{what}: {key:?}");
            }
        }
        assert!(
            moves_links || after.dead_links.is_subset(&self.dead_links),
            "{what}: {:?}",
            &after.dead_links - &self.dead_links
        );
    }
}

/// Returns the paths that it changed, if it did anything.
fn apply_as_previewed(home: &Home, survey: &Survey, intent: &Intent, options: &Options) -> Option<Vec<PathBuf>> {
    let proposal = changes::plan(survey, intent, options).ok()?;
    let preview = proposal.preview(survey);
    let before = State::of(home, &survey.agents());
    let change = proposal.apply(&home.env).unwrap()?;
    before.assert_foretold(
        &State::of(home, &survey.agents()),
        &preview,
        matches!(intent, Intent::Restore { .. }),
    );
    Some(change.paths(&home.env).unwrap())
}

/// Later edits may stand in the way.
fn undo_as_previewed(home: &Home) {
    let survey = home.survey();
    let Ok(preview) = undo::preview(&survey, None, Direction::Undo) else {
        return;
    };
    let before = State::of(home, &survey.agents());
    super::undo(&home.env, None).unwrap();
    before.assert_foretold(
        &State::of(home, &survey.agents()),
        &preview,
        preview.summary.contains("to the trash"),
    );
}

/// Presses each button from the top, and dismisses what only shows something. Returns how many changes that made.
fn work_down_the_overview(home: &Home) -> usize {
    let mut done = Vec::new();
    for _ in 0..30 {
        let survey = home.survey();
        let Some(advice) = survey.checkup().unwrap().actions.into_iter().next() else {
            return done.len();
        };
        let intent = match advice.step {
            NextStep::Fit { agent } => {
                assert!(
                    !done.contains(&advice.command),
                    "an action has undone {}: {done:?}",
                    advice.command
                );
                Some(survey.fit(agent).unwrap())
            }
            step => step.intent(),
        };
        match intent {
            Some(intent) => {
                assert!(
                    apply_as_previewed(home, &survey, &intent, &Options::keep_going()).is_some(),
                    "{} does nothing",
                    advice.title
                );
                done.push(advice.command);
            }
            None => advice::dismiss(&home.env, advice.kind, advice.agent, &advice.skills).unwrap(),
        }
    }
    panic!("the overview does not end: {done:?}");
}

#[test]
fn previews_are_true_in_every_project_no_link_dies_and_the_overview_ends() {
    need!(SymbolicLinks);
    let (asked, applied, advised) = (Cell::new(0), Cell::new(0), Cell::new(0));
    let sequence = |(start, steps): (Vec<Dice>, Vec<(Dice, Dice)>)| {
        let home = world();
        start.into_iter().for_each(|dice| drop(outside_edit(&home, dice)));
        // As in the window, one disk lasts, and hears only of what its own scans have looked at.
        let mut disk = Disk::default();
        for (dice, outside) in steps {
            let survey = Survey::of(disk.clone(), home.env.clone(), &home.survey().agents());
            let options = Options {
                include_all: dice[3] % 5 == 0,
                ..Options::keep_going()
            };
            let mut changed = intent(&home, dice)
                .and_then(|intent| apply_as_previewed(&home, &survey, &intent, &options))
                .unwrap_or_default();
            asked.set(asked.get() + 1);
            applied.set(applied.get() + usize::from(!changed.is_empty()));
            let is_watched = |path: &Path| !path.starts_with(home.path("blog")) && !path.starts_with(home.path("wiki"));
            changed.extend(Some(outside_edit(&home, outside)).filter(|path| is_watched(path)));
            disk = disk.without(&changed);
            if outside[3] % 5 == 0 {
                undo_as_previewed(&home);
                disk = Disk::default();
            }
        }
        advised.set(advised.get() + work_down_the_overview(&home));
        Ok(())
    };
    let dice = || prop::array::uniform4(0..10_000_usize);
    let homes = (
        prop::collection::vec(dice(), 0..10),
        prop::collection::vec((dice(), dice()), 1..10),
    );
    TestRunner::new(Config {
        max_shrink_iters: 30,
        ..seeded(24)
    })
    .run(&homes, sequence)
    .unwrap();
    assert!(
        applied.get() * 2 > asked.get() && advised.get() > 24,
        "{applied:?} of {asked:?} applied, and {advised:?} from the overview"
    );
}

#[test]
fn the_preview_of_every_kind_of_change_and_of_its_undo_is_true_in_every_project() {
    need!(SymbolicLinks);
    for kind in CASES {
        let home = cases::world();
        let projects = serde_json::json!({ "projects": { Handle::text_of(&home.path("blog")): {} } });
        home.write(".claude.json", projects.to_string());
        crate::os::write::link(&home.path("blog/.claude/skills/mine"), &home.path(cases::A)).unwrap();
        let intent = cases::case(kind, &home);
        assert!(
            apply_as_previewed(&home, &survey_from(&home.env), &intent, &Options::default()).is_some(),
            "{intent:?}"
        );
        undo_as_previewed(&home);
    }
}
