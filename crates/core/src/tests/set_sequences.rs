//! Seeded sequences of changes and outside events over three projects, against a model of the user's wishes.
//!
//! A twin of the home goes through the same life without sets. After each step, and a repair if it was an outside one:
//! each agent has the wanted names or the difference is unmet, a second repair changes nothing, and git's status is the
//! twin's. At the end all is taken back, and every byte is the twin's.

use super::sets_in_git::{commit, git, status};
use super::undo_and_records::copy;
use super::{Home, need, seeded, tree};
use crate::advice::projects;
use crate::base::language::Language;
use crate::changes::{self, Intent, Options, SetChange};
use crate::model::{AgentId, RootKind};
use crate::sets::Gap;
use crate::survey::{Handle, Survey};
use proptest::prelude::*;
use proptest::test_runner::{Config, TestRunner};
use std::cell::Cell;
use std::collections::{BTreeMap, BTreeSet};
use std::fs;

type Dice = [usize; 4];
type Names = BTreeSet<String>;

const WORLD: &str = r#"
    //- .agents/skills/a = a
    //- .agents/skills/b = b
    //- .agents/skills/c = c
    //- .claude/skills/a -> ../../.agents/skills/a
    //- .claude/skills/b -> $HOME/.agents/skills/b
    //- .claude/skills/d = d
    //- .pi/agent/skills/e = e
    //- .codex/config.toml
    //- .gemini/settings.json
    //- .copilot/settings.json
    //- .kiro/settings.json
    //- .config/opencode/opencode.json
    //- shop/.gitignore
    settings.local.json
    //- shop/.gemini/settings.json
    { "theme": "x" }
    //- shop/opencode.json
    {}
    //- blog/.gitignore
    settings.local.json
    //- 维基 wiki/README
"#;
const SETS: [&str; 3] = ["web", "data", "核心"];
const ROOTS: [&str; 3] = [".agents/skills", ".claude/skills", ".pi/agent/skills"];

#[derive(Clone, Default)]
struct Set {
    skills: Names,
    always_on: bool,
    shelved: bool,
}

#[derive(Clone, Default)]
struct Project {
    /// `None` in a worktree that follows `blog`.
    sets: Option<Names>,
    kept_on: Names,
    is_git: bool,
    is_worktree: bool,
}

#[derive(Clone, Default)]
struct Model {
    skills: Names,
    sets: BTreeMap<String, Set>,
    projects: BTreeMap<String, Project>,
}

impl Model {
    fn chosen(&self, folder: &str) -> Names {
        self.projects[folder]
            .sets
            .clone()
            .unwrap_or_else(|| self.chosen("blog"))
    }

    fn wanted(&self, folder: &str) -> Names {
        let chosen = self.chosen(folder);
        let sets = self
            .sets
            .iter()
            .filter(|(name, set)| set.always_on || chosen.contains(*name));
        let deciding = [folder]
            .into_iter()
            .chain(self.projects[folder].sets.is_none().then_some("blog"));
        let kept_on = deciding.flat_map(|folder| &self.projects[folder].kept_on);
        sets.flat_map(|(_, set)| &set.skills).chain(kept_on).cloned().collect()
    }

    fn shelved(&self) -> Names {
        let of = |counts: fn(&Set) -> bool| {
            Names::from_iter(
                self.sets
                    .values()
                    .filter(|set| counts(set))
                    .flat_map(|set| set.skills.clone()),
            )
        };
        &(&of(|set| set.shelved) - &of(|set| set.always_on)) & &self.skills
    }

    fn tidy(&mut self) {
        let main_has_none = self.chosen("blog").iter().all(|name| !self.sets.contains_key(name));
        for project in self.projects.values_mut() {
            project
                .sets
                .iter_mut()
                .for_each(|sets| sets.retain(|name| self.sets.contains_key(name)));
            if project.is_worktree && main_has_none && project.sets.as_ref().is_some_and(Names::is_empty) {
                project.sets = None;
            }
            if project.sets.as_ref().map_or(main_has_none, Names::is_empty) {
                project.kept_on.clear();
            }
        }
    }
}

struct Life {
    home: Home,
    twin: Home,
    model: Model,
    /// For names that are new.
    count: usize,
    log: Vec<String>,
}

fn pick<T: Clone>(all: impl IntoIterator<Item = T>, die: usize) -> Option<T> {
    let all = Vec::from_iter(all);
    all.get(die % all.len().max(1)).cloned()
}

fn write_skill(home: &Home, folder: &str, name: &str) {
    home.write(
        &format!("{folder}/{name}/SKILL.md"),
        format!("---\nname: {name}\ndescription: Does it.\n---\n"),
    );
}

fn survey_in(home: &Home, folder: &str) -> Survey {
    super::survey_from(&home.env.in_project(&home.path(folder)))
}

/// The user's own copy, wherever it lies now.
fn handle(home: &Home, name: &str) -> Handle {
    Handle::of(&survey_in(home, "").named(name).next().unwrap().1.real)
}

/// What each agent can use, and which of that is the project's own.
fn usable(home: &Home, folder: &str) -> BTreeMap<AgentId, (Names, Names)> {
    let survey = survey_in(home, folder);
    let views = survey.views.iter().filter(|view| view.agent.is_recorded());
    let of = |view: &crate::model::View| {
        let skills = || {
            view.skills
                .iter()
                .filter(|skill| skill.is_usable() && view.root_of(skill).kind != RootKind::BuiltIn)
        };
        let own = view
            .skills
            .iter()
            .filter(|skill| skill.status.is_accepted() && !survey.disk.is_within(&skill.real, &home.path(".agents")));
        let own = own.filter(|skill| {
            view.root_of(skill).scope == crate::model::Scope::Project && !survey.is_through_link(&skill.path)
        });
        (
            view.agent,
            (
                skills().map(|skill| skill.name.clone()).collect(),
                own.map(|skill| skill.name.clone()).collect(),
            ),
        )
    };
    views.map(of).collect()
}

impl Life {
    fn new() -> Self {
        let [home, twin] = [(); 2].map(|()| {
            let home = tree(WORLD);
            ["shop", "blog"].into_iter().for_each(|folder| commit(&home, folder));
            git(&home, "blog", "checkout -q -b team");
            home.write("blog/.pi/settings.json", "{ \"skills\": [] }\n");
            commit(&home, "blog");
            git(&home, "blog", "checkout -q main");
            home
        });
        let project = |is_git| Project {
            sets: Some(Names::new()),
            is_git,
            ..Project::default()
        };
        let model = Model {
            skills: ["a", "b", "c", "d", "e"].map(String::from).into(),
            sets: BTreeMap::new(),
            projects: [("shop", true), ("blog", true), ("维基 wiki", false)]
                .map(|(name, is_git)| (name.into(), project(is_git)))
                .into(),
        };
        Self {
            home,
            twin,
            model,
            count: 0,
            log: Vec::new(),
        }
    }

    /// Returns whether it changed anything.
    fn perform(&mut self, folder: &str, intent: &Intent, tick: Option<String>) -> bool {
        let told = crate::base::pattern!(r#"Handle \{ text: ("[^"]*")[^}]*\}"#)
            .replace_all(&format!("{intent:?}"), "$1")
            .replace('"', "");
        self.log
            .push(format!("in {folder}: {} {tick:?}", self.home.unhomed(&told)));
        let survey = survey_in(&self.home, folder);
        let options = Options {
            include: tick.into_iter().collect(),
            ..Options::default()
        };
        let proposal =
            changes::plan(&survey, intent, &options).unwrap_or_else(|error| panic!("{error}\n{:#?}", self.log));
        proposal.apply(&survey.env).unwrap().is_some()
    }

    fn new_name(&mut self) -> String {
        self.count += 1;
        format!("private-{}", self.count)
    }

    /// What the user does in the app.
    fn change(&mut self, [kind, first, second, third]: Dice) -> Option<bool> {
        let folder = pick(self.model.projects.keys().cloned(), first)?;
        let skill = pick(self.model.skills.iter().cloned(), second)?;
        let known = pick(self.model.sets.keys().cloned(), third);
        let change_set = |set, change| Intent::ChangeSet { set, change };
        let mut tick = None;
        let intent = match (kind % 14, known) {
            (0 | 1, _) | (_, None) => {
                let set = SETS[third % 3].to_owned();
                self.model
                    .sets
                    .entry(set.clone())
                    .or_default()
                    .skills
                    .insert(skill.clone());
                change_set(set, SetChange::Add(vec![handle(&self.home, &skill)]))
            }
            (2..=5, _) => {
                let sets = self
                    .model
                    .sets
                    .keys()
                    .enumerate()
                    .filter(|(index, _)| (second % 7 + 1) >> index & 1 == 1);
                let sets = Names::from_iter(sets.map(|(_, name)| name.clone()));
                if sets != self.model.chosen(&folder) {
                    let follows = self.model.projects[&folder].is_worktree && sets == self.model.chosen("blog");
                    self.model.projects.get_mut(&folder)?.sets = (!follows).then(|| sets.clone());
                }
                Intent::UseSets {
                    sets: sets.into_iter().collect(),
                    project: None,
                }
            }
            (6 | 7, Some(set)) => {
                let wish = self.model.sets.get_mut(&set).filter(|set| !set.always_on)?;
                wish.shelved = !wish.shelved;
                Intent::Shelve {
                    set,
                    shelved: wish.shelved,
                }
            }
            (8, Some(set)) => {
                let wish = self.model.sets.get_mut(&set)?;
                (wish.always_on, wish.shelved) = (!wish.always_on, false);
                change_set(set, SetChange::AlwaysOn(wish.always_on))
            }
            (9, Some(set)) if second % 3 == 0 => {
                self.model.sets.remove(&set);
                change_set(set, SetChange::Delete)
            }
            (9, Some(set)) => {
                let member = pick(self.model.sets[&set].skills.clone(), second)?;
                self.model.sets.get_mut(&set)?.skills.remove(&member);
                change_set(set, SetChange::Remove(vec![member]))
            }
            (10, _) => {
                let is_in_sight = survey_in(&self.home, &folder).named(&skill).next().is_some();
                (is_in_sight && !self.model.chosen(&folder).is_empty()).then_some(())?;
                self.model.projects.get_mut(&folder)?.kept_on.insert(skill.clone());
                Intent::KeepOn {
                    skill,
                    kept: true,
                    project: None,
                }
            }
            (11, Some(set)) => {
                let name = self.new_name();
                self.model.skills.insert(name.clone());
                if second % 2 == 0 {
                    self.model.sets.get_mut(&set)?.skills.insert(name.clone());
                    tick = Some(format!("set:{set}"));
                }
                let new = |home: &Home| Intent::New {
                    name: name.clone(),
                    description: "Does it.".into(),
                    root: home.root(ROOTS[first % 3]),
                    start: crate::changes::Start::Template("minimal".into()),
                    share: Vec::new(),
                };
                self.twin.perform(new(&self.twin)).unwrap();
                new(&self.home)
            }
            (12, _) if !self.is_a_projects_too(&skill) => {
                let name = self.new_name();
                let lists = self.model.sets.values_mut().map(|set| &mut set.skills);
                let lists = lists.chain(self.model.projects.values_mut().map(|project| &mut project.kept_on));
                for names in lists
                    .chain([&mut self.model.skills])
                    .filter(|names| names.contains(&skill))
                {
                    names.remove(&skill);
                    names.insert(name.clone());
                }
                let rename = |home: &Home| Intent::Rename {
                    skill: handle(home, &skill),
                    name: name.clone(),
                };
                self.twin.perform(rename(&self.twin)).unwrap();
                rename(&self.home)
            }
            (13, _) if self.model.skills.len() > 3 && !self.is_a_projects_too(&skill) => {
                self.model.skills.remove(&skill);
                let trash = |home: &Home| Intent::Trash {
                    skills: vec![handle(home, &skill)],
                };
                self.twin.perform(trash(&self.twin)).unwrap();
                trash(&self.home)
            }
            _ => return None,
        };
        self.model.tidy();
        let before = self.files(&self.home);
        let has_changed = self.perform(&folder, &intent, tick);
        if has_changed && first % 4 == 0 {
            let env = self.home.env.in_project(&self.home.path(&folder));
            super::undo(&env, None).unwrap();
            self.assert_same(&self.files(&self.home), &before, "after undo");
            super::redo(&env, None).unwrap();
        }
        Some(has_changed)
    }

    fn is_a_projects_too(&self, name: &str) -> bool {
        self.model
            .projects
            .keys()
            .any(|folder| self.twin.path(&format!("{folder}/.agents/skills/{name}")).exists())
    }

    /// Life outside the app, in both homes.
    fn event(&mut self, [kind, first, second, _]: Dice) -> Option<()> {
        let folder = pick(self.model.projects.keys().cloned(), first)?;
        let project = self.model.projects[&folder].clone();
        let is_alone = folder != "blog" && !project.is_worktree;
        let name = self.new_name();
        let kind = kind % 14;
        self.log.push(format!("event {kind} in {folder}, {name}"));
        let in_both = |event: &dyn Fn(&Home)| [&self.home, &self.twin].into_iter().for_each(event);
        match kind {
            0 | 1 if project.is_git => {
                in_both(&|home| drop(git(home, &folder, ["clean -fdxq", "stash --all -q"][kind])))
            }
            2 => in_both(&|home| {
                let is_on_main = git(home, "blog", "branch --show-current") == "main\n";
                git(
                    home,
                    "blog",
                    if is_on_main {
                        "checkout -q team"
                    } else {
                        "checkout -q main"
                    },
                );
            }),
            3 | 4 if !self.model.projects.contains_key("topic") => {
                in_both(&|home| drop(git(home, "blog", "worktree add -q -b topic ../topic main")));
                self.model.projects.insert(
                    "topic".into(),
                    Project {
                        is_git: true,
                        is_worktree: true,
                        ..Project::default()
                    },
                );
            }
            5 if is_alone => {
                in_both(&|home| fs::rename(home.path(&folder), home.path(&name)).unwrap());
                self.model.projects.remove(&folder);
                self.model.projects.insert(name, project);
            }
            6 if is_alone && self.model.projects.len() < 5 => {
                in_both(&|home| copy(&home.path(&folder), &home.path(&name)));
                self.model.projects.insert(name, project);
            }
            7 => {
                in_both(&|home| write_skill(home, ROOTS[second % 3], &name));
                self.model.skills.insert(name);
            }
            8 if is_alone => {
                let name =
                    pick(self.model.skills.iter().cloned(), second).filter(|name| !name.starts_with("private"))?;
                in_both(&|home| {
                    // Git replaces whatever it ignores.
                    let _ = crate::os::write::remove_file(&home.path(&format!("{folder}/.agents/skills/{name}")));
                    write_skill(home, &format!("{folder}/.agents/skills"), &name);
                    if project.is_git {
                        git(home, &folder, &format!("add -f .agents/skills/{name}"));
                        git(home, &folder, "commit -q --allow-empty -m skill");
                    }
                });
            }
            9 => in_both(&|home| {
                let file = format!("{folder}/.claude/settings.local.json");
                let text = fs::read_to_string(home.path(&file)).unwrap_or("{}".into());
                let mut settings: BTreeMap<String, serde_json::Value> = serde_json::from_str(&text).unwrap();
                settings.insert(name.replace("private", "key"), true.into());
                home.write(&file, serde_json::to_string(&settings).unwrap());
            }),
            10 if self.home.env.data_folder().exists() => {
                fs::remove_dir_all(self.home.env.data_folder()).unwrap();
                let used = Names::from_iter(self.model.projects.keys().flat_map(|folder| self.model.chosen(folder)));
                let is_in_use = !used.is_empty() || self.model.sets.values().any(|set| set.shelved);
                self.model
                    .sets
                    .retain(|name, set| used.contains(name) || set.shelved || (set.always_on && is_in_use));
            }
            11 => self.home.env.language = [Language::Chinese, Language::English][second % 2],
            12 if self.model.projects.len() < 5 => {
                in_both(&|home| drop(git(home, "", &format!("clone -q -b main blog {name}"))));
                self.model.projects.insert(
                    name,
                    Project {
                        sets: Some(Names::new()),
                        is_git: true,
                        ..Project::default()
                    },
                );
            }
            13 => {
                // A root is out of reach for a while, as on a disk that is not mounted, and a repair comes in between.
                let (root, away) = (self.home.path(ROOTS[second % 3]), self.home.path("away"));
                fs::rename(&root, &away).unwrap();
                crate::os::write::link(&root, "unmounted".as_ref()).unwrap();
                self.perform("blog", &Intent::RepairSets, None);
                crate::os::write::remove_file(&root).unwrap();
                fs::rename(away, root).unwrap();
            }
            _ => return None,
        }
        Some(())
    }

    /// Returns whether there was anything to repair.
    fn repair(&mut self) -> bool {
        let mut has_changed = false;
        for folder in self.model.projects.clone().into_keys() {
            let is_noticed = projects::known(&survey_in(&self.home, &folder)).unwrap()[0].needs_repair;
            let before = usable(&self.home, &folder);
            let sets = self.model.chosen(&folder).into_iter().collect();
            has_changed |= self.perform(&folder, &Intent::UseSets { sets, project: None }, None);
            assert!(
                is_noticed || usable(&self.home, &folder) == before,
                "not noticed: {:#?}",
                self.log
            );
        }
        has_changed
    }

    fn check(&mut self) {
        let Self {
            home, twin, model, log, ..
        } = &*self;
        let shelf = crate::disk::Disk::default().folders_in(&home.path(".agents/shelved-skills"));
        assert_eq!(
            Names::from_iter(shelf.iter().map(|folder| crate::base::paths::file_name(folder))),
            model.shelved(),
            "{log:#?}"
        );
        let cards = projects::known(&survey_in(home, "blog")).unwrap();
        for (folder, project) in &model.projects {
            let card = cards.iter().find(|card| card.name == *folder);
            let chosen = model.chosen(folder);
            assert_eq!(
                card.map_or(Names::new(), |card| card.sets.iter().cloned().collect()),
                chosen,
                "{folder}: {log:#?}"
            );
            assert!(card.is_none_or(|card| !card.needs_repair), "{folder}: {log:#?}");
            let without_sets = usable(twin, folder);
            for (agent, (has, _)) in usable(home, folder) {
                let (all, own) = &without_sets[&agent];
                let what = format!("{agent:?} in {folder}: {:#?} {log:#?}", card.map(|card| &card.unmet));
                let Some(card) = card.filter(|_| !chosen.is_empty()) else {
                    // A worktree may still borrow its main checkout's links.
                    let least = &(all - &model.shelved()) | own;
                    assert!(
                        has == least || (project.is_worktree && has.is_superset(&least)),
                        "{has:?} {least:?} {what}"
                    );
                    continue;
                };
                let unmet = |gap| {
                    let own = card
                        .unmet
                        .iter()
                        .filter(|unmet| unmet.gap == gap && unmet.agent.is_none_or(|own| own == agent));
                    Names::from_iter(own.flat_map(|unmet| unmet.skills.clone()))
                };
                let wanted = &model.wanted(folder) | own;
                assert_eq!(
                    (&wanted - &has, &has - &wanted),
                    (unmet(Gap::Missing), unmet(Gap::StaysOn)),
                    "{what}"
                );
                assert!(unmet(Gap::Missing).is_disjoint(&model.skills), "{what}");
                let has_a_free_file = match agent.id() {
                    "pi" => !twin.path(&format!("{folder}/.pi/settings.json")).exists(),
                    "gemini" => !twin.path(&format!("{folder}/.gemini/settings.json")).exists(),
                    _ => agent.rules().switches_per_project(),
                };
                assert!(!has_a_free_file || has.is_subset(&wanted), "{what}");
            }
            if project.is_git {
                assert_eq!(status(home, folder), status(twin, folder), "{folder}: {log:#?}");
            }
        }
        assert!(
            !self.perform("blog", &Intent::RepairSets, None),
            "a second repair: {:#?}",
            self.log
        );
        self.log.pop();
    }

    /// All but git's own state. What an agent has rewritten is compared as values.
    fn files(&self, home: &Home) -> BTreeMap<String, String> {
        let mut files = BTreeMap::new();
        for (path, content) in home.snapshot() {
            let path = crate::base::paths::slashed(&path);
            let is_gits = path.contains("/.git/") || path == "topic/.git";
            if path.ends_with("settings.local.json") && content.contains("key-") {
                let settings: BTreeMap<String, serde_json::Value> = serde_json::from_str(&home.read(&path)).unwrap();
                files.insert(path, format!("{settings:?}"));
            } else if !is_gits || path.ends_with("info/exclude") || path.contains("skillscope") {
                files.insert(path, home.unhomed(&content));
            }
        }
        files
    }

    fn assert_same(&self, one: &BTreeMap<String, String>, other: &BTreeMap<String, String>, when: &str) {
        let [one, other] = [one, other].map(BTreeSet::from_iter);
        assert!(
            one == other,
            "{when}: {:#?} {:#?}",
            Vec::from_iter(one.symmetric_difference(&other)),
            self.log
        );
    }

    fn take_everything_back(&mut self) {
        for folder in self.model.projects.clone().into_keys() {
            self.perform(
                &folder,
                &Intent::UseSets {
                    sets: Vec::new(),
                    project: None,
                },
                None,
            );
        }
        for set in self.model.sets.clone().into_keys() {
            self.perform("blog", &Intent::Shelve { set, shelved: false }, None);
        }
        self.assert_same(&self.files(&self.home), &self.files(&self.twin), "at the end");
    }
}

#[test]
fn sets_hold_whatever_happens_to_the_projects() {
    need!(Git);
    need!(SymbolicLinks);
    let [steps, changes, events, repairs] = [(); 4].map(|()| Cell::new(0));
    let sequence = |all: Vec<(Dice, Dice)>| {
        let mut life = Life::new();
        // It starts with some sets, and some projects that use them.
        for (kind, (dice, _)) in [0, 0, 0, 2, 2, 2].into_iter().zip(&all) {
            life.change([kind, dice[3] | 1, dice[2], dice[1]]);
        }
        for (change, event) in all {
            steps.update(|count| count + 1);
            changes.update(|count| count + usize::from(life.change(change) == Some(true)));
            life.check();
            if event[3] % 3 > 0 && life.event(event).is_some() {
                events.update(|count| count + 1);
                repairs.update(|count| count + usize::from(life.repair()));
                life.check();
            }
        }
        life.take_everything_back();
        Ok(())
    };
    let dice = || prop::array::uniform4(0..10_000_usize);
    let mut runner = TestRunner::new(Config {
        max_shrink_iters: 0,
        ..seeded(5)
    });
    runner
        .run(&prop::collection::vec((dice(), dice()), 10..20), sequence)
        .unwrap();
    let [steps, changes, events, repairs] = [steps, changes, events, repairs].map(Cell::into_inner);
    assert!(
        changes * 3 > steps * 2 && repairs * 4 > events,
        "{changes} changes in {steps} steps, {repairs} repairs after {events} events"
    );
}
