//! Homes that share a place, and short ways to sync them.

use super::sources::home;
use super::{Home, agent};
use crate::base::error::Result;
use crate::changes::exchange::Exchange;
use crate::changes::{Copies, Intent, SetChange};
use crate::os::environment::Environment;
use crate::sources::Progress;
use crate::sync::{Comparison, OpenPlace, Place, SyncStatus, Wishes};
use std::path::Path;

pub fn machine(files: &str) -> Home {
    home(&format!(
        "//- .claude/settings.json\n{{}}\n//- .codex/config.toml\n//- .pi/agent/settings.json\n{{}}\n{files}"
    ))
}

fn shown(env: &Environment) -> Vec<crate::model::AgentId> {
    crate::agents::shown(&Default::default(), env)
}

pub fn open(env: &Environment, place: impl AsRef<Path>) -> Result<OpenPlace> {
    Place::parse(&place.as_ref().to_string_lossy(), env, &env.home)?.open(env, &Progress::default())
}

pub fn both_ways(env: &Environment, place: &mut OpenPlace, wishes: &Wishes) -> Result<SyncStatus> {
    let exchange = Exchange {
        env,
        shown: &shown(env),
        progress: &Progress::default(),
        is_unattended: false,
        apply: &|proposal| proposal.apply(env),
    };
    let comparison = Comparison::of(env, exchange.shown, place, wishes)?;
    Ok(exchange.run(place, comparison)?.1)
}

pub fn assert_same(one: &str, other: &str) {
    assert!(
        one == other,
        "{}",
        similar::TextDiff::from_lines(one, other).unified_diff()
    );
}

/// A line for each difference.
pub fn told(status: &SyncStatus) -> String {
    let lines = status.differences.iter();
    lines
        .map(|one| format!("{:?} {}: {}\n", one.kind, one.name, one.text))
        .collect()
}

impl Home {
    pub fn compared(&self, place: impl AsRef<Path>, wishes: &Wishes, for_giving: bool) -> Result<Comparison> {
        let (place, shown) = (open(&self.env, place)?, shown(&self.env));
        Comparison::of(&self.env, &shown, &place, wishes)?.fetch(&shown, &place, for_giving, &Progress::default())
    }

    pub fn giving(&self, place: impl AsRef<Path>) -> Intent {
        Intent::Give(self.compared(place, &Wishes::default(), true).unwrap().into())
    }

    pub fn taking(&self, place: impl AsRef<Path>) -> Intent {
        Intent::Take(self.compared(place, &Wishes::default(), false).unwrap().into())
    }

    pub fn give(&self, place: impl AsRef<Path>) {
        self.perform(self.giving(place)).unwrap();
    }

    pub fn take(&self, place: impl AsRef<Path>) {
        self.perform(self.taking(place)).unwrap();
    }

    /// Returns what still differs.
    pub fn sync(&self, place: impl AsRef<Path>) -> String {
        self.sync_with(place, &Wishes::default())
    }

    pub fn sync_with(&self, place: impl AsRef<Path>, wishes: &Wishes) -> String {
        told(&both_ways(&self.env, &mut open(&self.env, place).unwrap(), wishes).unwrap())
    }

    pub fn status(&self, place: impl AsRef<Path>) -> Result<SyncStatus> {
        let place = open(&self.env, place)?;
        Ok(Comparison::of(&self.env, &shown(&self.env), &place, &Wishes::default())?.status())
    }

    /// What its agents have, with the texts, and its sets and notes.
    pub fn set_up(&self) -> String {
        let survey = self.survey();
        let skills = survey.all_skills().filter(|(_, skill)| skill.real.exists());
        let mut lines = Vec::from_iter(skills.map(|(view, skill)| {
            let code = skill.reason.as_ref().map(|reason| reason.code);
            let files = crate::store::listing::read(&survey.disk, &survey.skill_path(&skill.real));
            let digest = &crate::sources::record::digest(&files)[7..15];
            let ways =
                std::collections::BTreeSet::from_iter(skill.locations().map(|path| self.env.show_from_home(path)));
            format!(
                "{} {} {:?} {code:?} {ways:?} {digest}",
                view.agent.id(),
                skill.name,
                skill.status
            )
        }));
        lines.sort();
        let sets = crate::store::sets::Sets::on(&survey.disk, &self.env).unwrap();
        lines.extend(
            sets.sets
                .iter()
                .map(|(name, set)| format!("{name} {:?} {} {}", set.skills, set.always_on, set.shelved)),
        );
        lines.push(format!("{:?}", sets.notes));
        lines.join("\n")
    }

    pub fn switch(&self, skill: &str, id: &str, on: bool) -> Result<String> {
        self.perform(Intent::Switch {
            copies: Copies::TheOneGiven,
            skills: vec![self.skill(skill)],
            agents: vec![agent(id)],
            on,
            scope: None,
        })
    }

    pub fn add_to_set(&self, set: &str, skill: &str) {
        let change = SetChange::Add(vec![self.skill(skill)]);
        self.perform(Intent::ChangeSet {
            set: set.into(),
            change,
        })
        .unwrap();
    }

    pub fn trash(&self, skill: &str) {
        self.perform(Intent::Trash {
            skills: vec![self.skill(skill)],
        })
        .unwrap();
    }

    pub fn rename(&self, skill: &str, name: &str) -> Result<String> {
        self.perform(Intent::Rename {
            skill: self.skill(skill),
            name: name.into(),
        })
    }
}
