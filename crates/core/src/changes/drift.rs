//! How this machine differs from a set-up. It is told without the network, and without writing.

use crate::base::error::Result;
use crate::base::language::{Phrase, msg};
use crate::disk::Disk;
use crate::model::{AgentId, RootKind, Scope};
use crate::os::environment::Environment;
use crate::sets::{self, Membership};
use crate::sources::pinned::{Inventory, Kept, Setup, Standing, Synced};
use crate::sources::record;
use crate::store::sets::Sets;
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
    pub hash: String,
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
    env: &'a Environment,
    all: Vec<Drift>,
}

pub fn status(survey: &Survey, setup: &Setup) -> Result<SetupStatus> {
    let env = &survey.env;
    let inventory = setup.inventory(&Disk::default(), env)?;
    let synced = Synced::of(&Disk::default(), env, setup.top())?;
    let mut drifts = Drifts { env, all: Vec::new() };
    for name in setup.manifest.skills.keys() {
        if let Err(error) = drifts.of_skill(setup, name, &inventory, &synced) {
            drifts.add(name, error.phrase(), false);
        }
    }
    if setup.is_manifest() {
        for name in inventory
            .copies
            .keys()
            .filter(|name| !setup.manifest.skills.contains_key(*name))
        {
            match dropped(name, &inventory, &synced) {
                Some(_) => drifts.add(name, msg!("It has left the manifest, and would go to the trash."), true),
                None => drifts.add(name, msg!("It is not in the manifest. Pin again to add it."), false),
            }
        }
    }
    drifts.of_sets(survey, setup)?;
    Ok(SetupStatus {
        file: env.show(&setup.file),
        is_manifest: setup.is_manifest(),
        skills: setup.manifest.skills.len(),
        sources: setup.sources(),
        drifts: drifts.all,
        hash: setup.hash(),
    })
}

/// For a skill that the manifest lacks: its copy, if the manifest once had it and the user has not edited it.
pub(super) fn dropped(name: &str, inventory: &Inventory, synced: &Synced) -> Option<Kept> {
    synced.skills.get(name)?;
    let kept = inventory.kept(name).ok()??;
    let base = Setup::base(name, &kept, inventory, synced)?;
    (record::digest(base) == kept.digest && kept.private.iter().all(|file| file.is_cache)).then_some(kept)
}

impl Drifts<'_> {
    fn add(&mut self, name: &str, text: Phrase, sync_mends: bool) {
        self.all.push(Drift {
            name: name.to_owned(),
            text: self.env.translate(text),
            sync_mends,
        });
    }

    fn of_skill(&mut self, setup: &Setup, name: &str, inventory: &Inventory, synced: &Synced) -> Result<()> {
        let pin = &setup.manifest.skills[name];
        let Some(kept) = inventory.kept(name)? else {
            if pin.source.is_some() || pin.stored {
                self.add(name, msg!("It is missing."), true);
            } else {
                self.add(name, msg!("It is missing, and has no source to fetch it from."), false);
            }
            return Ok(());
        };
        let stored = setup.stored(self.env, name)?;
        match setup.standing(
            name,
            &kept,
            stored.as_ref(),
            Setup::base(name, &kept, inventory, synced),
        ) {
            Standing::Matches => {}
            Standing::Edited if !setup.is_manifest() => {
                self.add(name, msg!("Its hash is not the one that was locked."), false)
            }
            Standing::Edited => self.add(
                name,
                msg!("It has edits that are not pinned. A sync keeps them."),
                false,
            ),
            Standing::OtherVersion => self.add(name, msg!("Its files are not the pinned ones."), true),
        }
        match (pin.shelved, kept.held.shelved) {
            (true, false) => self.add(name, msg!("It should load only in the projects of its sets."), true),
            (false, true) => self.add(name, msg!("It should load everywhere."), true),
            _ => {}
        }
        // The `skills` installer does not record its agents, so one that lacks the skill may be meant to.
        let agents_are_guessed = setup.locked.get(name).is_some_and(|locked| locked.folders.is_empty());
        if kept.held.shelved || agents_are_guessed {
            return Ok(());
        }
        for agent in pin.known_agents() {
            let is_off = pin.off.contains(agent.id());
            let text = if !kept.held.agents.contains(&agent) {
                msg!("{agent} does not have it.", agent = agent.title())
            } else if is_off && !kept.held.off.contains(&agent) {
                msg!("It should be off in {agent}.", agent = agent.title())
            } else if !is_off && kept.held.off.contains(&agent) {
                msg!("It should be on in {agent}.", agent = agent.title())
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
            let own = Sets::on(&disk, self.env)?.sets;
            let membership = Membership::new(survey)?;
            for (name, pinned) in &manifest.sets {
                let matches = |set: &&_| membership.names([*set]).is_superset(&pinned.skills);
                if own
                    .get(name)
                    .filter(matches)
                    .is_none_or(|set| set.always_on != pinned.always_on)
                {
                    self.add(name, msg!("This set is missing, or is not as pinned."), true);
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
            let used = sets::chosen(&disk, self.env)?;
            for name in manifest.uses.difference(&used) {
                self.add(name, msg!("The project should use this set."), true);
            }
            for name in used.difference(&manifest.uses) {
                self.add(name, msg!("The project should not use this set."), true);
            }
        }
        Ok(())
    }
}
