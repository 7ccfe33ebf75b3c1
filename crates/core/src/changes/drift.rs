//! How this machine differs from a set-up. It is told without the network, and without writing.

use crate::base::error::Result;
use crate::base::language::{Phrase, say};
use crate::disk::Disk;
use crate::model::{AgentId, RootKind, Scope};
use crate::os::place::Place;
use crate::sets::Membership;
use crate::sources::pinned::{Holdings, Kept, Setup, Standing, Synced};
use crate::sources::record;
use crate::store::sets::{ProjectSets, Sets};
use crate::survey::Survey;
use serde::Serialize;
use std::collections::BTreeSet;
use ts_rs::TS;

/// A set-up against what is here.
#[derive(Clone, Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct SetupStatus {
    /// The manifest or lock file, as people read it.
    pub file: String,
    /// False for another installer's lock file.
    pub is_manifest: bool,
    /// How many skills it lists.
    pub skills: usize,
    /// Every address that a sync may fetch from.
    pub sources: BTreeSet<String>,
    /// Empty if everything matches.
    pub drifts: Vec<Drift>,
    /// Stands for what the user is shown, and may agree to.
    pub stamp: String,
}

/// One difference.
#[derive(Clone, Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Drift {
    /// The skill's, or the set's.
    pub name: String,
    /// In a plain sentence.
    pub text: String,
    /// False for what a sync leaves alone, such as an edit.
    pub sync_mends: bool,
}

struct Drifts<'a> {
    place: &'a Place,
    all: Vec<Drift>,
}

pub fn status(survey: &Survey, setup: &Setup) -> Result<SetupStatus> {
    let place = &survey.place;
    let holdings = setup.holdings(&Disk::default(), place)?;
    let synced = Synced::of(&Disk::default(), place, setup.top())?;
    let mut drifts = Drifts { place, all: Vec::new() };
    for name in setup.manifest.skills.keys() {
        if let Err(error) = drifts.of_skill(setup, name, &holdings, &synced) {
            drifts.add(name, error.phrase(), false);
        }
    }
    if setup.is_manifest() {
        for name in holdings
            .copies
            .keys()
            .filter(|name| !setup.manifest.skills.contains_key(*name))
        {
            match dropped(name, &holdings, &synced) {
                Some(_) => drifts.add(name, say!("It has left the manifest, and would go to the trash."), true),
                None => drifts.add(name, say!("It is not in the manifest. Pin again to add it."), false),
            }
        }
    }
    drifts.of_sets(survey, setup)?;
    Ok(SetupStatus {
        file: place.show(&setup.file),
        is_manifest: setup.is_manifest(),
        skills: setup.manifest.skills.len(),
        sources: setup.sources(),
        drifts: drifts.all,
        stamp: setup.stamp(),
    })
}

/// For a skill that the manifest lacks: its copy, if the manifest once had it and the user has not edited it.
pub(super) fn dropped(name: &str, holdings: &Holdings, synced: &Synced) -> Option<Kept> {
    synced.skills.get(name)?;
    let kept = holdings.kept(name).ok()??;
    let base = Setup::base(name, &kept, holdings, synced)?;
    (record::digest(base) == kept.digest && kept.private.is_empty()).then_some(kept)
}

impl Drifts<'_> {
    fn add(&mut self, name: &str, text: Phrase, sync_mends: bool) {
        self.all.push(Drift {
            name: name.to_owned(),
            text: self.place.word(text),
            sync_mends,
        });
    }

    fn of_skill(&mut self, setup: &Setup, name: &str, holdings: &Holdings, synced: &Synced) -> Result<()> {
        let pin = &setup.manifest.skills[name];
        let Some(kept) = holdings.kept(name)? else {
            if pin.source.is_some() || pin.stored {
                self.add(name, say!("It is missing."), true);
            } else {
                self.add(name, say!("It is missing, and has no source to fetch it from."), false);
            }
            return Ok(());
        };
        let stored = setup.stored(self.place, name)?;
        match setup.standing(name, &kept, stored.as_ref(), Setup::base(name, &kept, holdings, synced)) {
            Standing::Matches => {}
            Standing::Edited if !setup.is_manifest() => {
                self.add(name, say!("Its hash is not the one that was locked."), false)
            }
            Standing::Edited => self.add(
                name,
                say!("It has edits that are not pinned. A sync keeps them."),
                false,
            ),
            Standing::OtherVersion => self.add(name, say!("Its files are not the pinned ones."), true),
        }
        // The `skills` installer does not record its agents, so one that lacks the skill may be meant to.
        let agents_are_guessed = setup.locked.get(name).is_some_and(|locked| locked.folders.is_empty());
        if kept.held.shelved || agents_are_guessed {
            return Ok(());
        }
        for agent in pin.known_agents() {
            let is_off = pin.off.contains(agent.id());
            let text = if !kept.held.agents.contains(&agent) {
                say!("{agent} does not have it.", agent = agent.title())
            } else if is_off && !kept.held.off.contains(&agent) {
                say!("It should be off in {agent}.", agent = agent.title())
            } else if !is_off && kept.held.off.contains(&agent) {
                say!("It should be on in {agent}.", agent = agent.title())
            } else {
                continue;
            };
            if setup.scope == Scope::User || agent != AgentId::LIBRARY {
                self.add(name, text, true);
            }
        }
        Ok(())
    }

    fn of_sets(&mut self, survey: &Survey, setup: &Setup) -> Result<()> {
        let disk = Disk::default();
        let manifest = &setup.manifest;
        if setup.scope == Scope::User {
            let own = Sets::on(&disk, self.place)?.sets;
            let membership = Membership::new(survey)?;
            for (name, pinned) in &manifest.sets {
                let matches = |set: &&_| membership.names([*set]).is_superset(&pinned.skills);
                if own
                    .get(name)
                    .filter(matches)
                    .is_none_or(|set| set.always_on != pinned.always_on)
                {
                    self.add(name, say!("This set is missing, or is not as pinned."), true);
                }
            }
            return Ok(());
        }
        // Sets switch off the user's own skills. Where there are none, as in CI, they make no difference.
        let has_own_skills = survey.all_skills().any(|(view, skill)| {
            let root = view.root_of(skill);
            root.scope == Scope::User && root.kind != RootKind::BuiltIn
        });
        if has_own_skills && !manifest.uses.is_empty() {
            let used = ProjectSets::of(&disk, self.place)?.1.sets;
            for name in manifest.uses.difference(&used) {
                self.add(name, say!("The project should use this set."), true);
            }
            for name in used.difference(&manifest.uses) {
                self.add(name, say!("The project should not use this set."), true);
            }
        }
        Ok(())
    }
}
