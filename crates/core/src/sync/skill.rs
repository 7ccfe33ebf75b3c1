//! One skill's three states, what they merge to, and what keeps it from that.

use super::bases::{Bases, Local};
use super::comparison::{Decision, Wishes};
use super::copies::LocalCopy;
use super::fetching::{Fetched, FetchedSkill};
use super::here::Here;
use super::locations::Locations;
use super::merge::SkillMerge;
use super::reading::{self, Reading};
use super::state::{self, Files, Key, SkillState, Value};
use super::there::{SPARES, There};
use super::withholding;
use crate::base::error::Error;
use crate::base::hash::hash;
use crate::base::language::{Phrase, msg};
use crate::edit::Blob;
use crate::edit::unsaved::UnsavedText;
use crate::os::environment::Environment;
use crate::os::files;
use crate::review::Review;
use crate::review::accepted::Accepted;
use crate::sources::FileUpdate;
use crate::sources::merge::Resolution;
use crate::sources::pinned::Origin;
use crate::sources::record::InstallRecord;
use crate::store::contents::Contents;
use crate::store::listing::Listing;
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

#[derive(Default)]
pub struct Skill {
    pub id: String,
    pub base: Option<SkillState>,
    pub here: Option<SkillState>,
    pub there: Option<SkillState>,
    /// What both sides should have.
    pub merged: Option<SkillState>,
    pub copy: Option<LocalCopy>,
    pub local: Local,
    /// Its folder in the place, if it should have one.
    pub stored: Option<Reading>,
    /// While it has one, neither side changes.
    pub obstacle: Option<Obstacle>,
    /// Why this machine's changes do not go out until the user includes it.
    pub withheld: Option<Phrase>,
    /// The files in its folder there that are not as listed, and whose contents this machine has never had.
    pub strays: Vec<String>,
    /// The user has decided something about it.
    pub is_settled: bool,
    /// Our record of its base is out of date. That matters where both sides agree.
    pub is_to_record: bool,
    /// The user has chosen this machine's files over the strays.
    pub replaces_strays: bool,
    /// The source's version that `there` names, if that has been fetched.
    pub fetched: Option<std::result::Result<Arc<FetchedSkill>, Phrase>>,
    /// What the version that arrives, or that is in conflict, can do that this machine's cannot.
    pub new: Review,
    /// The user accepts that with this sync.
    pub is_accepted: bool,
    /// Stands for the states that a decision is about.
    pub token: String,
    pub(super) known: KnownContents,
    pub(super) has_record: bool,
    pub(super) unreached: BTreeSet<String>,
    pub(super) made: HashMap<String, Blob>,
    spares: PathBuf,
}

/// All that a skill holds here, or has held in a state that this machine has exchanged. Few skills need to ask.
#[derive(Default)]
pub(super) struct KnownContents {
    lists: Vec<Files>,
    hashes: OnceLock<HashSet<String>>,
}

impl KnownContents {
    pub fn add(&mut self, files: &Files) {
        self.lists.push(files.clone());
        self.hashes.take();
    }

    pub fn has(&self, hash: &str) -> bool {
        let all = || self.lists.iter().flatten().map(|(_, file)| file.hash.clone()).collect();
        self.hashes.get_or_init(all).contains(hash)
    }
}

pub enum Obstacle {
    Conflict(Vec<FileUpdate>),
    /// It waits, perhaps for a choice between the two sides. Each has the words for its button.
    Question {
        why: Box<Phrase>,
        mine: Option<Phrase>,
        theirs: Option<Phrase>,
    },
    NotFetched,
    /// What is new in it is not accepted.
    NeedsLook,
}

/// All that the skills of one comparison share.
pub(super) struct Context<'a> {
    pub env: &'a Environment,
    pub locations: &'a Locations,
    pub here: &'a Here<'a>,
    pub there: &'a There,
    pub bases: &'a Bases,
    /// By id, the folders in the place.
    pub stored: &'a HashMap<&'a str, std::result::Result<Reading, Phrase>>,
    pub records: &'a HashMap<PathBuf, InstallRecord>,
    /// By name, what the release before revisions last synced with this place.
    pub old_bases: &'a BTreeMap<String, Listing>,
    pub fetched: &'a Fetched,
    pub wishes: &'a Wishes,
    pub largest_file: Option<u64>,
    pub unsaved: &'a [UnsavedText],
    pub accepted: &'a Accepted,
}

pub(super) type Step = std::result::Result<(), Obstacle>;

pub(super) fn waiting(why: Phrase) -> Obstacle {
    question(why, None, None)
}

pub(super) fn question(why: Phrase, mine: Option<Phrase>, theirs: Option<Phrase>) -> Obstacle {
    let why = why.into();
    Obstacle::Question { why, mine, theirs }
}

impl From<Error> for Obstacle {
    fn from(error: Error) -> Self {
        waiting(error.phrase())
    }
}

impl Skill {
    pub(super) fn compare(context: &Context, id: String, copy: Option<LocalCopy>) -> Self {
        let key = Key::Skill(id.clone());
        let there = context.there.values.get(&key);
        let revision = context.there.revision(&key);
        let base = context.bases.base(&key, &revision, there);
        let history = || context.bases.history(&key);
        let states = history().filter_map(|entry| entry.value.as_ref()?.skill());
        let mut skill = Self {
            base: base.and_then(Value::skill).cloned(),
            there: there.and_then(Value::skill).cloned(),
            local: history().next().map(|entry| entry.local.clone()).unwrap_or_default(),

            spares: context.there.top.join(SPARES),
            id,
            copy,
            ..Self::default()
        };
        states.for_each(|state| skill.known.add(&state.files));
        let latest = history().next();
        skill.obstacle = skill.work_out(context, latest.is_none()).err();
        let on_offer = match &skill.obstacle {
            _ if !skill.strays.is_empty() && skill.new.is_empty() => skill.stored.as_ref().map(|stored| &stored.files),
            Some(Obstacle::Conflict(_)) => skill.there.as_ref().map(|there| &there.files),
            _ => None,
        };
        if let Some(files) = on_offer {
            skill.new = skill.what_is_new_in(context, files);
        }
        skill.is_to_record = context.bases.recorded(&key, &revision).and_then(Value::skill) != skill.there.as_ref()
            || latest.is_some_and(|entry| entry.local.birthmark != skill.local.birthmark);
        skill
    }

    fn work_out(&mut self, context: &Context, is_unknown: bool) -> Step {
        let record = (self.copy.iter().flat_map(LocalCopy::holders)).find_map(|holder| context.records.get(holder));
        self.read_there(context, record)?;
        if self.base.is_none() {
            self.base = self.inherited_base(context).filter(|_| is_unknown);
        }
        if self.base.is_none() {
            self.base = self.stand_in_for_a_base(context, record, is_unknown);
        }
        let absence = self.read_here(context, record)?;
        self.token = self.token_for(context);
        let side = self.side_chosen(context.wishes);
        match (absence, side) {
            (None, _) => {}
            (Some(_), Some(Resolution::Mine)) => self.is_settled = true,
            (Some(_), Some(_)) => self.base = None,
            (Some(_), None) if self.there.is_none() => {}
            (Some(why), None) => {
                let (mine, theirs) = (Some(msg!("Remove it everywhere")), Some(msg!("Put it back")));
                return Err(question(why, mine, theirs));
            }
        }
        let mut theirs = self.there.clone();
        if let (Some(theirs), Some(stored)) = (&mut theirs, self.stored.as_ref().filter(|_| !self.strays.is_empty())) {
            match side {
                Some(Resolution::Theirs) => {
                    for path in std::mem::take(&mut self.strays) {
                        let hash = stored.files[&path].hash.clone();
                        theirs
                            .files
                            .entry(path.clone())
                            .or_insert(stored.files[&path].clone())
                            .hash = hash;
                    }
                    self.is_settled = true;
                }
                Some(_) => self.replaces_strays = true,
                None => {}
            }
        }
        match self.check_arrival(context, theirs.as_ref()) {
            Err(Obstacle::Question { mine: Some(_), .. }) if matches!(side, Some(Resolution::Mine)) => {
                self.is_settled = true;
                self.merged.clone_from(&self.here);
            }
            arrival => {
                arrival?;
                self.merge(context, theirs.as_ref())?;
            }
        }
        self.check_removal(context, side)?;
        self.check_unsaved_text(context)?;
        self.check_what_is_new(context, side)?;
        if self.merged != self.there && !context.wishes.includes(self.name()) {
            self.withheld = withholding::cause(context, self, record);
        }
        Ok(())
    }

    fn token_for(&self, context: &Context) -> String {
        if self.here == self.there && self.strays.is_empty() {
            return String::new();
        }
        let [here, there] = [&self.here, &self.there].map(|side| side.as_ref().map(|side| (&side.name, &side.files)));
        let strays = self
            .stored
            .iter()
            .flat_map(|stored| self.strays.iter().map(|path| &stored.files[path]));
        let revision = context.there.revision(&Key::Skill(self.id.clone()));
        hash(format!("{here:?} {there:?} {:?} {revision:?}", Vec::from_iter(strays)).as_bytes())[..16].to_owned()
    }

    pub(super) fn decision<'w>(&self, wishes: &'w Wishes) -> Option<&'w Decision> {
        wishes
            .decisions
            .get(&self.id)
            .filter(|decision| decision.token == self.token)
    }

    /// For the skill as a whole. A side for every conflict does not answer what only waits.
    fn side_chosen<'w>(&self, wishes: &'w Wishes) -> Option<&'w Resolution> {
        let named = wishes.keep.as_ref().filter(|_| wishes.keep_for.contains(self.name()));
        self.decision(wishes)
            .and_then(|decision| decision.side.as_ref())
            .or(named)
    }

    fn merge(&mut self, context: &Context, theirs: Option<&SkillState>) -> Step {
        let wishes = context.wishes;
        let (decision, side) = (self.decision(wishes), self.side_chosen(wishes));
        let for_all = wishes.keep.as_ref().filter(|_| wishes.keep_for.is_empty());
        let mut merge = SkillMerge {
            contents: &|path, hash| self.contents(context.env, path, hash),
            resolution: &|path| {
                let own = decision.and_then(|decision| decision.files.get(path));
                own.or(side.filter(|_| path.is_empty() || decision.is_none()))
                    .or(for_all)
            },
            made: HashMap::new(),
            conflicts: Vec::new(),
            has_two_names: false,
            is_settled: false,
        };
        let merged = merge.run([self.base.as_ref(), self.here.as_ref(), theirs])?;
        if let (true, Some(here), Some(there)) = (merge.has_two_names, &self.here, theirs) {
            let (mine, theirs) = (&here.name, &there.name);
            let why = msg!(
                "It is named {mine} here, and {theirs} on another machine.",
                mine,
                theirs
            );
            let [mine, theirs] = [mine, theirs].map(|name| Some(msg!("Call it {name}", name)));
            return Err(question(why, mine, theirs));
        }
        if !merge.conflicts.is_empty() {
            return Err(Obstacle::Conflict(merge.conflicts));
        }
        let SkillMerge { made, is_settled, .. } = merge;
        self.is_settled |= is_settled;
        self.merged = merged;
        self.made.extend(made);
        Ok(())
    }

    pub fn key(&self) -> Key {
        Key::Skill(self.id.clone())
    }

    /// As the user knows it.
    pub fn name(&self) -> &str {
        let state = self
            .here
            .as_ref()
            .map(|here| &*here.name)
            .or(self.copy.as_ref().map(LocalCopy::name));
        let other = || self.there.as_ref().or(self.base.as_ref()).map(|state| &*state.name);
        state.or_else(other).unwrap_or(&self.id)
    }

    pub fn local_with(&self, stored_as: Option<&String>) -> Local {
        Local {
            stored_as: stored_as.cloned(),
            ..self.local.clone()
        }
    }

    /// Whether the place lists contents that it does not have.
    pub(super) fn lacks_files_there(&self) -> bool {
        let Some((there, stored)) = self.there.as_ref().zip(self.stored.as_ref()) else {
            return false;
        };
        let lacks = |(path, file): (&String, &state::FileKey)| {
            stored.files.get(path).is_none_or(|own| own.hash != file.hash)
                && !files::is_file(&self.spares.join(&file.hash))
        };
        there.files != stored.files && !self.lives_in(&stored.top) && there.files.iter().any(lacks)
    }

    pub fn reading(&self) -> Option<&Reading> {
        self.copy.as_ref()?.reading.as_ref().ok()
    }

    /// Whether this real folder is the skill itself. A user may keep it in the place, and link to it.
    pub fn lives_in(&self, folder: &std::path::Path) -> bool {
        let is_linked_into = self
            .reading()
            .is_some_and(|reading| reading.own_file().starts_with(folder));
        is_linked_into
            || self
                .copy
                .iter()
                .flat_map(LocalCopy::holders)
                .any(|holder| holder == folder)
    }

    /// Whether it lives anywhere in this real folder.
    pub(super) fn lies_below(&self, top: &std::path::Path) -> bool {
        let mut holders = self.copy.iter().flat_map(LocalCopy::holders);
        holders.any(|holder| holder.starts_with(top))
            || self.reading().is_some_and(|own| own.own_file().starts_with(top))
    }

    /// A file's contents by their hash, from wherever they are.
    pub fn contents(&self, env: &Environment, path: &str, hash: &str) -> Option<Blob> {
        let on_a_side = || {
            [self.reading(), self.stored.as_ref()]
                .into_iter()
                .flatten()
                .find_map(|side| side.find(path, hash))
        };
        let fetched = || self.fetched.as_ref()?.as_ref().ok()?.contents.get(hash).cloned();
        let private = self
            .reading()
            .filter(|reading| reading.is_private(path))
            .map(|reading| reading.file(path));
        let has_them = |file: &PathBuf| files::is_file(file) && reading::key_of(file).is_ok_and(|key| key.hash == hash);
        let unlisted = || private.into_iter().chain([self.spares.join(hash)]).find(has_them);
        let kept = || Contents::if_any(env, |store| store.piece(hash)).ok()?.map(Blob::from);
        let on_the_disk = || on_a_side().or_else(fetched).or_else(unlisted).map(Blob::File);
        self.made.get(hash).cloned().or_else(on_the_disk).or_else(kept)
    }

    /// Whether this machine's agents would see a difference if it took the merged state.
    pub fn is_behind(&self) -> bool {
        let (Some(here), Some(merged)) = (&self.here, &self.merged) else {
            return self.obstacle.is_none() && self.here != self.merged;
        };
        let matters = |(agent, _): &(&String, _)| {
            !self.unreached.contains(*agent) && agent.parse::<crate::model::AgentId>().is_ok()
        };
        (&here.name, &here.at, &here.files) != (&merged.name, &merged.at, &merged.files)
            || !here
                .switches
                .iter()
                .filter(matters)
                .eq(merged.switches.iter().filter(matters))
    }

    /// The source's version that this machine should have a record of, and has not.
    pub fn lacking_origin(&self) -> Option<&Origin> {
        let origin = self.merged.as_ref()?.origin.as_ref()?;
        let has_it = self.has_record
            && self
                .here
                .as_ref()
                .is_some_and(|here| here.origin.as_ref() == Some(origin));
        (!has_it).then_some(origin)
    }

    /// The files of that version, if they are the ones that are here.
    pub fn untouched_files(&self) -> Option<&Files> {
        let files = &self.reading()?.files;
        (self.lacking_origin()?.digest == Some(state::digest(files))).then_some(files)
    }

    pub fn has_to_take(&self) -> bool {
        let can_be_recorded = matches!(self.fetched, Some(Ok(_))) || self.untouched_files().is_some();
        self.obstacle.is_none()
            && (self.is_behind() || self.is_settled || (self.lacking_origin().is_some() && can_be_recorded))
    }

    pub fn is_ahead(&self) -> bool {
        self.obstacle.is_none() && self.merged != self.there
    }
}
