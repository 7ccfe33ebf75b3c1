//! Two teammates change a project's skills and sets. Each pulls the manifest before a change, and seldom syncs first.
//!
//! The manifest then always says what was last done to each skill, by whomever. No edit is lost, and in the end both have
//! the same skills.

use super::machines::machine;
use super::sources::home;
use super::sync::{MANIFEST, drifts, pin, sync};
use super::{Home, agent, need, seeded};
use crate::changes::{Intent, Pick, SetChange};
use crate::sources::Progress;
use crate::sources::pinned::Manifest;
use proptest::prelude::*;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

const SKILLS: [&str; 3] = ["a", "b", "c"];
const MEMBERS: [&str; 2] = ["css", "tax"];

#[derive(Clone, Copy, Debug)]
enum Step {
    Install,
    Update,
    Edit,
    Rename,
    Remove,
    Member,
    UpdateMember,
    EditMember,
    Pin,
    Sync,
    Clean,
}

struct Team {
    homes: [Home; 2],
    forge: Home,
    /// By its name in the source, each skill's name and commit.
    wanted: BTreeMap<&'static str, (String, String)>,
    members: BTreeSet<String>,
    /// By teammate and skill.
    edits: BTreeSet<(usize, &'static str)>,
    clock: usize,
}

fn text(name: &str, version: usize) -> String {
    format!("---\nname: {name}\ndescription: Does {name}.\n---\nBorn as {name}.\n\nStays.\n\nVersion {version}.\n")
}

fn folder_of(home: &Home, born: &str) -> Option<String> {
    let entries = std::fs::read_dir(home.path("shop/.agents/skills"))
        .into_iter()
        .flatten();
    let mut folders =
        entries.map(|entry| format!("shop/.agents/skills/{}", entry.unwrap().file_name().to_string_lossy()));
    folders.find(|folder| {
        home.read(&format!("{folder}/SKILL.md"))
            .contains(&format!("Born as {born}."))
    })
}

impl Team {
    fn new() -> Self {
        let forge = home("");
        SKILLS
            .iter()
            .chain(&MEMBERS)
            .for_each(|name| forge.write(&format!("repo/{name}/SKILL.md"), text(name, 0)));
        let url = forge.commit();
        let homes = [machine(""), machine("//- .agents/skills/job-hunt = job-hunt")];
        homes[1].add_to_set("web", ".agents/skills/job-hunt");
        MEMBERS
            .iter()
            .for_each(|name| homes[0].install(&format!("{url}#@{name}")));
        homes[0].add_to_set("web", ".agents/skills/css");
        homes[0]
            .perform(Intent::UseSets {
                sets: vec!["web".into()],
                project: None,
            })
            .unwrap();
        homes[0].perform(pin()).unwrap();
        homes[1].write(MANIFEST, std::fs::read(homes[0].path(MANIFEST)).unwrap());
        Self {
            homes,
            forge,
            wanted: BTreeMap::new(),
            members: ["css".to_owned()].into(),
            edits: BTreeSet::new(),
            clock: 0,
        }
    }

    fn update(&self, home: &Home, born: &str, folder: &str) {
        self.forge
            .write(&format!("repo/{born}/SKILL.md"), text(born, self.clock));
        self.forge.commit();
        let upstreams = crate::sources::upstreams(&home.survey(), &[home.skill(folder)], &Progress::default()).unwrap();
        let resolved = [(upstreams[0].skill.clone().into(), BTreeMap::new())].into();
        home.perform(Intent::Update { upstreams, resolved }).unwrap();
    }

    fn take(&mut self, step: Step, who: usize, pick: usize) -> bool {
        self.clock += 1;
        let (home, born) = (&self.homes[who], SKILLS[pick % 3]);
        let (folder, member) = (folder_of(home, born), MEMBERS[pick % 2]);
        let is_current = |folder: &&String| {
            self.wanted
                .get(born)
                .is_some_and(|(name, _)| folder.ends_with(&format!("/{name}")))
        };
        match (step, folder.as_ref().filter(is_current)) {
            (Step::Install, _) if folder.is_none() && !self.wanted.contains_key(born) => {
                self.forge.write("repo/clock", self.clock.to_string());
                let staged = Some(home.fetch(&format!("{}#@{born}", self.forge.commit())).unwrap().into());
                let (root, share) = (home.root("shop/.agents/skills"), vec![agent("claude")]);
                home.perform(Intent::Install {
                    staged,
                    picks: vec![Pick::default()],
                    root,
                    share,
                })
                .unwrap();
                self.wanted
                    .insert(born, (born.into(), self.forge.git("rev-parse HEAD")));
            }
            (Step::Update, Some(folder)) => {
                self.update(home, born, folder);
                self.wanted.get_mut(born).unwrap().1 = self.forge.git("rev-parse HEAD");
            }
            // The other has removed or renamed it, and that stands.
            (Step::Update, None) if let Some(folder) = &folder => {
                self.update(home, born, folder);
                let commit = self.forge.git("rev-parse HEAD");
                self.wanted.entry(born).and_modify(|wanted| wanted.1 = commit);
            }
            (Step::Rename, None) if let Some(folder) = &folder => {
                drop(home.rename(folder, &format!("{born}{}", self.clock)).unwrap())
            }
            (Step::Edit, Some(folder)) => {
                home.write(&format!("{folder}/mine.md"), "Mine.");
                self.edits.insert((who, born));
            }
            (Step::Rename, Some(folder)) => {
                let name = format!("{born}{}", self.clock);
                home.rename(folder, &name).unwrap();
                self.wanted.get_mut(born).unwrap().0 = name;
            }
            (Step::Remove, Some(folder)) if !self.edits.contains(&(1 - who, born)) => {
                home.trash(folder);
                self.wanted.remove(born);
                self.edits.remove(&(who, born));
            }
            (Step::UpdateMember, _) if who == 0 => {
                self.update(home, member, &format!(".agents/skills/{member}"));
                home.perform(pin()).unwrap();
            }
            (Step::EditMember, _) if self.members.contains(member) && folder_of(home, member).is_some() => {
                home.write(&format!("shop/.agents/skills/{member}/mine.md"), "Mine.");
                home.perform(pin()).unwrap();
                self.edits.insert((who, member));
            }
            (Step::Member, _) if who == 0 && !self.edits.contains(&(1, member)) => {
                let name = member.to_owned();
                let change = match self.members.remove(&name) {
                    true => SetChange::Remove(vec![name]),
                    false => {
                        self.members.insert(name.clone());
                        SetChange::Add(vec![home.skill(&format!(".agents/skills/{name}"))])
                    }
                };
                home.perform(Intent::ChangeSet {
                    set: "web".into(),
                    change,
                })
                .unwrap();
                home.perform(pin()).unwrap();
            }
            (Step::Pin, _) => drop(home.perform(pin()).unwrap()),
            (Step::Sync, _) => drop(home.perform(sync(home)).unwrap()),
            (Step::Clean, _) if self.edits.iter().all(|(editor, _)| *editor != who) => {
                ["shop/.agents", "shop/.claude"]
                    .iter()
                    .for_each(|folder| crate::os::write::erase(&home.path(folder)).unwrap());
            }
            _ => return false,
        }
        self.homes[1 - who].write(MANIFEST, std::fs::read(home.path(MANIFEST)).unwrap());
        true
    }

    fn check(&self) {
        let manifest = Manifest::read(&Default::default(), &self.homes[0].path(MANIFEST))
            .unwrap()
            .unwrap();
        let own = manifest
            .skills
            .iter()
            .filter(|(name, _)| !MEMBERS.contains(&name.as_str()));
        let pinned = BTreeSet::from_iter(own.map(|(name, pin)| (name.clone(), pin.commit.clone().unwrap())));
        assert_eq!(pinned, self.wanted.values().cloned().collect());
        assert_eq!(manifest.sets["web"].skills, self.members);
        assert!(
            MEMBERS
                .iter()
                .all(|name| manifest.skills.contains_key(*name) == self.members.contains(*name))
        );
        for (who, born) in &self.edits {
            let home = &self.homes[*who];
            assert_eq!(
                home.read(&format!("{}/mine.md", folder_of(home, born).unwrap())),
                "Mine."
            );
        }
    }
}

#[test]
fn two_teammates_never_undo_each_other() {
    use Step::*;
    need!(Git);
    need!(SymbolicLinks);
    let step = proptest::sample::select(vec![
        Install,
        Install,
        Install,
        Update,
        Update,
        Edit,
        Rename,
        Remove,
        Member,
        UpdateMember,
        EditMember,
        Pin,
        Pin,
        Sync,
        Sync,
        Clean,
    ]);
    let [taken, effective] = [0; 2].map(AtomicUsize::new);
    let config = ProptestConfig {
        max_shrink_iters: 0,
        ..seeded(4)
    };
    proptest!(config, |(steps in proptest::collection::vec((step, 0..2usize, 0..6usize), 30..40))| {
        let mut team = Team::new();
        println!("A new team");
        for (step, who, pick) in steps {
            let did_something = team.take(step, who, pick);
            println!("{who} {step:?} {pick}: {did_something}");
            taken.fetch_add(1, Relaxed);
            effective.fetch_add(did_something.into(), Relaxed);
            team.check();
        }
        let usable = [0, 1].map(|who| {
            team.take(Sync, who, 0);
            team.check();
            let home = &team.homes[who];
            assert!(drifts(home).lines().all(|line| line.contains("has edits")), "{}", drifts(home));
            let survey = home.survey();
            let skills = survey.view(agent("claude")).unwrap().skills.iter().filter(|skill| skill.is_usable());
            let version = |skill: &crate::model::Skill| std::fs::read_to_string(&skill.real).unwrap();
            BTreeSet::from_iter(skills.filter(|skill| home.env.is_in_project(&skill.path) && !MEMBERS.contains(&&*skill.name)).map(version))
        });
        assert!(usable[0] == usable[1] && usable[0].len() == team.wanted.len(), "{usable:?}");
        for name in &team.members {
            let file = format!(".agents/skills/{name}/SKILL.md");
            assert_eq!(team.homes[1].read(&format!("shop/{file}")), team.homes[0].read(&file));
        }
        let mate = team.homes[1].verdicts("pi");
        assert!(mate.contains("disabled  .agents/skills/job-hunt"), "{mate}");
        assert!(MEMBERS.iter().all(|name| mate.contains(&format!("listed    shop/.agents/skills/{name}")) == team.members.contains(*name)), "{mate}");
    });
    assert!(effective.into_inner() * 2 > taken.into_inner());
}
