//! How a project differs from its manifest. It is told without the network, and without writing.

use super::team_sets;
use crate::base::error::Result;
use crate::base::language::{Phrase, msg};
use crate::disk::Disk;
use crate::model::{AgentId, RootKind, Scope, Skill, Status};
use crate::os::environment::Environment;
use crate::sources::pinned::{Inventory, Setup, Standing, Synced};
use crate::sources::tree::OWN_FILE;
use crate::survey::Survey;
use serde::Serialize;
use std::collections::{BTreeSet, HashMap};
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
    /// What keeps an agent from having the team's skills, and is no difference from the file. Each is a sentence.
    pub remarks: Vec<String>,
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
            let record = inventory.records.get(&inventory.copies[name][0].folder);
            if let Some(new) = inventory.new_name(name, &setup.manifest, &synced) {
                drifts.all.retain(|drift| drift.name != *new);
                drifts.add(name, msg!("The team has renamed it to {new}.", new), true);
            } else if inventory.has_left(name, &synced).is_some() {
                drifts.add(name, msg!("It has left the manifest, and would go to the trash."), true);
            } else if synced.had_from_a_source(name) {
                drifts.add(name, msg!("The team has removed it, and a sync leaves your copy. Remove it, or pin to put it back for everyone."), false);
            } else if record.is_some_and(|record| record.source.is_personal(env)) {
                drifts.add(
                    name,
                    msg!("It comes from this machine. A pin adds it once its folder is committed."),
                    false,
                );
            } else {
                drifts.add(name, msg!("It is not in the manifest. Pin again to add it."), false);
            }
        }
        drifts.of_sets(survey, setup, &synced)?;
    }
    Ok(SetupStatus {
        file: env.show(&setup.file),
        is_manifest: setup.is_manifest(),
        skills: setup.manifest.skills.len(),
        sources: setup.sources(),
        drifts: drifts.all,
        remarks: remarks(survey, setup, &inventory)
            .into_iter()
            .map(|remark| env.translate(remark))
            .collect(),
        hash: setup.hash(),
    })
}

fn remarks(survey: &Survey, setup: &Setup, inventory: &Inventory) -> Vec<Phrase> {
    let mut remarks = Vec::new();
    let members = setup.manifest.sets.values().flat_map(|set| &set.skills);
    let is_absent = |name: &&String| !setup.manifest.skills.contains_key(*name) && survey.named(name).next().is_none();
    let absent = BTreeSet::from_iter(members.filter(is_absent).map(String::as_str));
    if !absent.is_empty() {
        let names = Vec::from_iter(absent).join(", ");
        remarks.push(msg!(
            "Its sets also name skills that have no source, and are not on this machine: {names}.",
            names
        ));
    }
    let pinned = (inventory.copies.iter()).filter(|(name, _)| setup.manifest.skills.contains_key(*name));
    let names = HashMap::<_, _>::from_iter(
        pinned.map(|(name, copies)| (survey.disk.real(&copies[0].folder.join(OWN_FILE)), name)),
    );
    let text = |skill: &Skill| survey.disk.read_real(&skill.real).ok();
    for (view, teams) in survey
        .all_skills()
        .filter(|(_, skill)| matches!(skill.status, Status::Shadowed | Status::Contested))
    {
        let Some(name) = names.get(&teams.real) else { continue };
        let is_a_rival = |other: &&Skill| {
            other.name == teams.name
                && other.is_usable()
                && !survey.env.is_in_project(&other.real)
                && text(other) != text(teams)
        };
        if let Some(rival) = view.skills.iter().find(is_a_rival) {
            let (agent, path) = (view.agent.title(), survey.env.show(&survey.skill_path(&rival.path)));
            remarks.push(msg!(
                "{agent} may use {path} in place of the team's {name}.",
                agent,
                path,
                name = *name
            ));
        }
    }
    remarks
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
            if inventory.is_in_the_home(name, &setup.manifest, synced) {
                if inventory.is_updated_in_the_home(name, pin) {
                    self.add(name, msg!("It was updated here. Pin again to record that."), false);
                }
            } else if pin.source.is_some() {
                self.add(name, msg!("It is missing."), true);
            } else {
                self.add(name, msg!("It is missing, and has no source to fetch it from. Ask for its folder to be committed, or drop its entry."), false);
            }
            return Ok(());
        };
        match (setup.standing(name, &kept, inventory, synced), setup.is_manifest()) {
            (Standing::Matches, _) => {}
            (Standing::Edited, false) => self.add(
                name,
                msg!("Its hash is not the one that was locked. A sync leaves it as it is."),
                false,
            ),
            (Standing::Edited, true) => self.add(
                name,
                msg!("It has edits that are not pinned. A sync keeps them."),
                false,
            ),
            (Standing::UpdatedHere, _) => self.add(name, msg!("It was updated here. Pin again to record that."), false),
            (Standing::OtherVersion, false) => self.add(name, msg!("Its hash is not the one that was locked."), true),
            (Standing::OtherVersion, true) => self.add(name, msg!("Its files are not the pinned ones."), true),
        }
        // The `skills` installer does not record its agents, so one that lacks the skill may be meant to.
        if setup.locked.get(name).is_some_and(|locked| locked.folders.is_empty()) {
            return Ok(());
        }
        let had = |agent: &AgentId| {
            synced
                .pins
                .get(name)
                .is_some_and(|base| base.agents.contains(agent.id()))
        };
        for agent in (&pin.known_agents() - &kept.held.agents)
            .into_iter()
            .filter(|agent| *agent != AgentId::LIBRARY)
        {
            self.add(
                name,
                msg!("{agent} does not have it.", agent = agent.title()),
                !had(&agent),
            );
        }
        let unwanted = kept
            .held
            .agents
            .iter()
            .filter(|agent| had(agent) && !pin.agents.contains(agent.id()));
        for agent in unwanted {
            self.add(
                name,
                msg!("{agent} should no longer have it.", agent = agent.title()),
                true,
            );
        }
        Ok(())
    }

    fn of_sets(&mut self, survey: &Survey, setup: &Setup, synced: &Synced) -> Result<()> {
        // Sets switch off the user's own skills. Where there are none, as in CI, they make no difference.
        let has_own_skills = survey.all_skills().any(|(view, skill)| {
            let root = view.root_of(skill);
            root.scope == Scope::User && root.kind != RootKind::BuiltIn
        });
        if !has_own_skills {
            return Ok(());
        }
        for set in team_sets::compare(survey, &Disk::default(), &setup.manifest, synced)? {
            let text = match (&set.here, &set.merged) {
                _ if set.here == set.merged && set.there == set.merged => continue,
                _ if set.here == set.merged => {
                    msg!("This set, or its use, was changed here. Pin again to record that.")
                }
                (None, _) => msg!("The project should use this set."),
                (_, None) => msg!("The project should not use this set."),
                _ => msg!("The team has changed this set."),
            };
            self.add(&set.name, text, set.here != set.merged);
        }
        Ok(())
    }
}
