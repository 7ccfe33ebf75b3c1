//! A whole home against its place. Making one fetches nothing and writes nothing.

use super::bases::Bases;
use super::copies;
use super::fetching::Fetched;
use super::here::{self, Here};
use super::identity::{self, Known};
use super::items::{self, Item};
use super::locations::Locations;
use super::merge::Renames;
use super::place::OpenPlace;
use super::reading::{Likely, NewStamps, Reader, Stamps};
use super::skill::{Context, Obstacle, Skill};
use super::state::{self, Key, SkillState, Value};
use super::status::Remarks;
use super::there::There;
use crate::base::error::Result;
use crate::base::language::msg;
use crate::base::reason::Code;
use crate::disk::Disk;
use crate::edit::unsaved;
use crate::model::{AgentId, RootKind, Scope};
use crate::os::environment::Environment;
use crate::review::accepted::Accepted;
use crate::sources::Progress;
use crate::sources::merge::Resolution;
use crate::sources::pinned::{Synced, environment_for};
use crate::sources::record::{self, InstallRecord};
use crate::store::shelf::Shelf;
use crate::survey::Survey;
use rayon::prelude::*;
use serde::Deserialize;
use std::collections::{BTreeMap, BTreeSet};
use ts_rs::TS;

/// What the user has said about this sync.
#[derive(Clone, Debug, Default, Deserialize, TS)]
pub struct Wishes {
    /// By the skill's id.
    pub decisions: BTreeMap<String, Decision>,
    /// The names of the skills that travel with their keys and their private files.
    pub include: BTreeSet<String>,
    #[serde(skip)]
    pub include_all: bool,
    /// The side to take in every conflict.
    #[serde(skip)]
    pub keep: Option<Resolution>,
    /// Limits that side to the skills of these names, for which it also answers what waits.
    #[serde(skip)]
    pub keep_for: BTreeSet<String>,
    /// The names of the skills that may arrive though they need a look.
    #[serde(skip)]
    pub accept: BTreeSet<String>,
    /// The records that other installers' skills are about to get.
    #[serde(skip)]
    pub adopted: Vec<InstallRecord>,
}

#[derive(Clone, Debug, Deserialize, TS)]
pub struct Decision {
    /// Of the difference that it answers. It counts for nothing once either side has changed again.
    pub token: String,
    /// For the skill as a whole.
    pub side: Option<Resolution>,
    pub files: BTreeMap<String, Resolution>,
    /// The user has seen what is new in it.
    pub accepts: bool,
}

impl Wishes {
    /// Gives other installers' skills the sources that were traced for them.
    pub fn adopt(&mut self, upstreams: &[crate::sources::Upstream]) {
        self.adopted = upstreams
            .iter()
            .filter_map(|upstream| upstream.traced.as_deref().cloned())
            .collect();
    }

    pub(super) fn includes(&self, name: &str) -> bool {
        self.include_all || self.include.contains(name)
    }
}

pub struct Comparison {
    /// As people read it.
    pub place: String,
    /// When the place was read, or last fetched.
    pub(super) seen_at: u64,
    pub locations: Locations,
    pub there: There,
    pub bases: Bases,
    pub skills: Vec<Skill>,
    pub items: Vec<Item>,
    pub wishes: Wishes,
    pub(super) remarks: Remarks,
    pub fetched: Fetched,
    stamps: NewStamps,
}

impl std::fmt::Debug for Comparison {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(out, "a comparison with {}", self.place)
    }
}

impl Comparison {
    /// `shown` are the agents that the user sees.
    pub fn of(env: &Environment, shown: &[AgentId], place: &OpenPlace, wishes: &Wishes) -> Result<Self> {
        Self::with_fetched(env, shown, place, wishes, Fetched::default())
    }

    /// The same, as it is now. It keeps what has been fetched.
    pub fn again(&self, shown: &[AgentId], place: &OpenPlace) -> Result<Self> {
        Self::with_fetched(&self.survey().env, shown, place, &self.wishes, self.fetched.clone())
    }

    /// Fetches what this machine needs from the skills' sources, or with `for_giving` only what the place needs.
    pub fn fetch(
        mut self,
        shown: &[AgentId],
        place: &OpenPlace,
        for_giving: bool,
        progress: &Progress,
    ) -> Result<Self> {
        let is_changed_here =
            |skill: &&Skill| skill.copy.is_some() && (skill.here.is_none() || skill.here != skill.base);
        let skills = self.skills.iter().filter(|skill| !for_giving || is_changed_here(skill));
        let wanted = BTreeMap::from_iter(skills.filter_map(|skill| Some((to_fetch(skill, for_giving)?, skill.name()))));
        if wanted.is_empty() {
            return Ok(self);
        }
        self.fetched.add(&self.locations.survey.env, &wanted, progress)?;
        self.again(shown, place)
    }

    /// The addresses that `fetch` would use.
    pub(super) fn sources(&self) -> BTreeSet<String> {
        let origins = self.skills.iter().filter_map(|skill| to_fetch(skill, false));
        origins
            .map(|origin| crate::sources::source::without_secrets(&origin.source))
            .collect()
    }

    pub fn with_fetched(
        env: &Environment,
        shown: &[AgentId],
        place: &OpenPlace,
        wishes: &Wishes,
        fetched: Fetched,
    ) -> Result<Self> {
        let env = environment_for(env, Scope::User);
        let disk = Disk::default();
        let title = place.title(&env);
        let is_here = |agent: &AgentId| shown.contains(agent) || agent.rules().is_installed(&disk, &env);
        let agents = Vec::from_iter(AgentId::all(&env).filter(is_here));
        let ((there, bases, stamps), survey) = rayon::join(
            || {
                (
                    There::read(&disk, &env, &place.top),
                    Bases::load(&env, &title),
                    Stamps::load(&env),
                )
            },
            || Survey::of(disk.clone(), env.clone(), &agents),
        );
        let (there, bases) = (there?, bases?);
        let states = || there.values.values().chain(bases.values()).filter_map(Value::skill);
        let locations = Locations::new(with_agents_of(survey, states()));
        let mut remarks = Remarks::default();
        let reader = Reader::new(&disk, stamps);
        let read_the_home = || -> Result<_> {
            let known_locations = states().flat_map(|state| state.at.iter().map(|at| (at, state.is_single_file)));
            let mut copies = copies::find(&locations, &known_locations.collect(), &mut remarks)?;
            there.refuse_a_project(&disk, &env, &title, &copies)?;
            let known = known_skills(&there, &bases);
            let likely = Likely::of(known.values().flat_map(Known::lists));
            copies.par_iter_mut().for_each(|copy| copy.read(&env, &reader, &likely));
            Ok((identity::assign(&env, &known, copies), known))
        };
        let (home, stored) = rayon::join(read_the_home, || reader.there(&there));
        let (mut copies, known) = home?;
        let ids = BTreeSet::from_iter(known.keys().chain(copies.keys()).cloned());
        let shelf = Shelf::on(&disk, &env)?;
        let here = Here::new(&locations, shelf, known.values().filter_map(|known| known.base));
        let mut records = record::by_folder(&env)?;
        records.extend((wishes.adopted.iter()).map(|record| (record.folder.to_path_buf(), record.clone())));
        let context = Context {
            env: &env,
            locations: &locations,
            here: &here,
            there: &there,
            bases: &bases,
            stored: &stored,
            records: &records,
            old_bases: &Synced::of(&disk, &env, &place.top)?.skills,
            fetched: &fetched,
            wishes,
            largest_file: place.largest_file(),
            unsaved: &unsaved::all(&env)?,
            accepted: &Accepted::load(&env)?,
        };
        let entries = Vec::from_iter(ids.into_iter().map(|id| (copies.remove(&id), id)));
        let skills: Vec<_> = (entries.into_par_iter())
            .map(|(copy, id)| Skill::compare(&context, id, copy))
            .collect();
        let items = items::compare(
            &locations.survey,
            &here,
            &there,
            &bases,
            &renames(&skills),
            &mut remarks,
        )?;
        remark_on_settings(&locations, &mut remarks);
        Ok(Self {
            stamps: reader.finish(),
            place: title,
            seen_at: place.seen_at(),
            wishes: wishes.clone(),
            locations,
            there,
            bases,
            skills,
            items,
            remarks,
            fetched,
        })
    }

    /// Of the home, with every agent that is on this machine or has a switch in the place.
    pub fn survey(&self) -> &Survey {
        &self.locations.survey
    }

    /// Those of the survey, and those whose own roots are about to get a skill.
    pub fn agents_afterwards(&self) -> Vec<AgentId> {
        let locations = self
            .skills
            .iter()
            .flat_map(|skill| &skill.merged)
            .flat_map(|merged| &merged.at);
        let owners = BTreeSet::from_iter(locations.filter_map(|at| Some(at.split_once(':')?.0)));
        let counts = |agent: &AgentId| self.survey().view(*agent).is_ok() || owners.contains(agent.id());
        AgentId::all(&self.survey().env).filter(counts).collect()
    }

    pub fn has_to_take(&self) -> bool {
        self.skills.iter().any(Skill::has_to_take) || self.items.iter().any(Item::has_to_take)
    }

    /// The base that is on record for a skill.
    pub fn recorded(&self, skill: &Skill) -> Option<&SkillState> {
        let key = skill.key();
        self.bases.recorded(&key, &self.there.revision(&key))?.skill()
    }

    /// Spares the next comparison the reading of folders that have not changed.
    pub fn remember_stamps(&self) -> Result<()> {
        self.stamps.save(&self.survey().env)
    }
}

fn to_fetch(skill: &Skill, for_giving: bool) -> Option<&crate::sources::pinned::Origin> {
    let theirs = skill
        .there
        .as_ref()?
        .origin
        .as_ref()
        .filter(|_| skill.fetched.is_none());
    match skill.obstacle {
        Some(Obstacle::NotFetched) => theirs,
        None if !for_giving && skill.untouched_files().is_none() => theirs.filter(|_| skill.lacking_origin() == theirs),
        _ => None,
    }
}

/// An agent that is not installed yet gets its switches all the same, as it does its links.
fn with_agents_of<'a>(survey: Survey, states: impl Iterator<Item = &'a SkillState>) -> Survey {
    let named = BTreeSet::from_iter(states.flat_map(|state| state.switches.keys()).map(String::as_str));
    let counts = |agent: &AgentId| survey.view(*agent).is_ok() || named.contains(agent.id());
    let agents = Vec::from_iter(AgentId::all(&survey.env).filter(counts));
    if agents == survey.agents() {
        survey
    } else {
        survey.widened(&agents)
    }
}

fn known_skills<'a>(there: &'a There, bases: &'a Bases) -> BTreeMap<String, Known<'a>> {
    let known = |key: &Key| {
        let Key::Skill(id) = key else { return None };
        let theirs = there.values.get(key);
        let known = Known {
            base: bases.base(key, &there.revision(key), theirs).and_then(Value::skill),
            there: theirs.and_then(Value::skill),
            birthmark: bases
                .history(key)
                .next()
                .and_then(|entry| entry.local.birthmark.as_ref()),
            latest: bases
                .history(key)
                .next()
                .and_then(|entry| entry.value.as_ref()?.skill()),
        };
        Some((id.clone(), known))
    };
    BTreeSet::from_iter(there.values.keys().chain(bases.keys()))
        .into_iter()
        .filter_map(known)
        .collect()
}

/// A name that another skill has, or gets, stays what it is.
fn renames(skills: &[Skill]) -> Renames {
    let going_on = skills
        .iter()
        .filter(|skill| skill.obstacle.is_none() && skill.withheld.is_none());
    let mut renames = Renames::new();
    for skill in going_on {
        if let (Some(base), Some(merged)) = (&skill.base, &skill.merged) {
            let names = [Some(base), skill.here.as_ref(), skill.there.as_ref()]
                .into_iter()
                .flatten();
            // Sets know a skill by the name in its file, which moving its folder does not change.
            let own = |state: &SkillState| state::own_key(&state.files).cloned();
            let names = names.filter(|_| own(base) != own(merged));
            let old = names.map(|state| &state.name).filter(|name| **name != merged.name);
            renames.extend(old.map(|name| (name.clone(), merged.name.clone())));
        }
    }
    if !renames.is_empty() {
        for skill in skills {
            let name = skill.merged.as_ref().map(|merged| &*merged.name);
            renames.remove(
                name.or(skill.obstacle.as_ref().map(|_| skill.name()))
                    .unwrap_or_default(),
            );
        }
    }
    renames
}

fn remark_on_settings(locations: &Locations, remarks: &mut Remarks) {
    let env = &locations.survey.env;
    for view in &locations.survey.views {
        let agent = view.agent.title();
        if here::has_unreadable_settings(view) {
            let name = env.translate(agent.clone());
            remarks.add(
                &name,
                msg!("Its settings cannot be read, so its switches are not synced."),
            );
        }
        for skill in &view.skills {
            let ignored = skill.reason.as_ref().filter(|reason| reason.code == Code::Ignored);
            let file = ignored.and_then(|reason| reason.path.as_ref());
            if let Some(file) = file.filter(|file| !file.starts_with(skill.folder())) {
                let why = msg!(
                    "{agent} skips skills because of this file, which is not synced.",
                    agent = agent.clone()
                );
                remarks.add(&env.show_from_home(file), why);
            }
        }
        for root in (view.roots.iter()).filter(|root| root.kind == RootKind::Settings && root.exists) {
            let why = msg!(
                "{agent} reads this folder because of a setting that is not synced. The skills in it are synced.",
                agent = agent.clone()
            );
            remarks.add(&env.show_from_home(&root.path), why);
        }
    }
}
