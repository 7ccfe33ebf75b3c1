//! The states that this machine has taken from a place or given to one, from which the base of a merge is chosen.
//!
//! A place can lose a write: a file-syncing tool keeps only one of two manifests, a push is refused, a backup comes
//! back. So each state has the revision that it had there, and the base is the latest one that the place has seen. What
//! it has lost then counts as changed here, and is given again.
//!
//! Each exchange adds one record, so undoing it takes back its bases and no others.

use super::state::{Key, Value};
use crate::base::error::Result;
use crate::base::hash::hash;
use crate::disk::Disk;
use crate::edit::step::Step;
use crate::edit::{Journal, Planner};
use crate::model::{AgentId, Scope};
use crate::os::environment::Environment;
use crate::os::{files, own_process};
use crate::sources::pinned::Revision;
use crate::store::{Record, Relocation, StoredPath, records};
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::path::PathBuf;

/// A state is dropped once its entry has this many later ones.
const KEPT: usize = 6;

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Entry {
    pub revision: Revision,
    /// `None` once it is removed.
    pub value: Option<Value>,
    pub local: Local,
    /// The take that this state builds on. It no longer counts once that is undone.
    #[serde(skip_serializing_if = "Option::is_none")]
    rests_on: Option<u64>,
}

/// Where a skill's state was read. If that is gone as a whole, nobody has chosen anything.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Local {
    /// Its real folder or file.
    pub holder: Option<StoredPath>,
    /// Its folder's name in the place, if it had one.
    pub stored_as: Option<String>,
    /// Of its real folder, which tells it wherever it is moved.
    pub birthmark: Option<String>,
    /// What was private until another machine changed the rules. It stays so until the user includes it.
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub private: BTreeSet<String>,
    /// By the agent's id, the file that has its switch.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub settings: BTreeMap<String, StoredPath>,
}

#[derive(Serialize, Deserialize)]
struct Exchange {
    /// The time, in milliseconds since 1970, and always later than that of the one before.
    serial: u64,
    /// Its name in revisions.
    machine: String,
    /// Of the home's folder. A data folder that is copied to another machine must not take its name along.
    birthmark: Option<String>,
    place: String,
    /// By agent, its own root. Where a variable or a profile has moved one, the home counts as another machine.
    roots: BTreeMap<String, String>,
    is_take: bool,
    entries: BTreeMap<String, Entry>,
}

impl Record for Exchange {
    const VERSION: i64 = 1;

    fn relocate(&mut self, relocation: &Relocation) {
        for Entry { local, .. } in self.entries.values_mut() {
            let paths = local.holder.iter_mut().chain(local.settings.values_mut());
            paths.for_each(|path| relocation.stored(path));
        }
    }
}

pub struct Bases {
    place: String,
    /// The earliest first, each with its file.
    exchanges: Vec<(PathBuf, Exchange)>,
    /// Indices into those, of the exchanges that have a state of the entry which still counts.
    by_key: BTreeMap<Key, Vec<usize>>,
}

/// What one exchange adds.
pub struct NewBases<'a> {
    bases: &'a Bases,
    exchange: Exchange,
}

fn folder(env: &Environment) -> PathBuf {
    env.data_folder().join("exchanges")
}

fn own_roots(env: &Environment) -> BTreeMap<String, String> {
    let root = |agent: AgentId| env.show_from_home(&agent.rules().own_root(env, Scope::User));
    AgentId::recorded()
        .map(|agent| (agent.id().to_owned(), root(agent)))
        .collect()
}

/// Whether `later` has seen all that `earlier` has.
fn covers(later: &Revision, earlier: &Revision) -> bool {
    (earlier.iter()).all(|(machine, time)| later.get(machine).is_some_and(|seen| seen >= time))
}

fn join(into: &mut Revision, other: &Revision) {
    for (machine, time) in other {
        let known = into.entry(machine.clone()).or_default();
        *known = (*known).max(*time);
    }
}

impl Bases {
    /// `place` is as `Place::title` has it.
    pub fn load(env: &Environment, place: &str) -> Result<Self> {
        let mut exchanges: Vec<(PathBuf, Exchange)> = records::all(env, &folder(env))?;
        let roots = own_roots(env);
        let is_alike = |(agent, root): (&String, &String)| roots.get(agent).is_none_or(|now| now == root);
        exchanges.retain(|(_, exchange)| exchange.roots.iter().all(is_alike));
        exchanges.sort_by_key(|(_, exchange)| exchange.serial);
        let serials: HashSet<_> = exchanges.iter().map(|(_, exchange)| exchange.serial).collect();
        let mut by_key: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for (index, (_, exchange)) in exchanges.iter().enumerate() {
            for (key, entry) in &exchange.entries {
                if let Some(key) = Key::parse(key)
                    && entry.rests_on.is_none_or(|take| serials.contains(&take))
                {
                    by_key.entry(key).or_default().push(index);
                }
            }
        }
        let place = place.to_owned();
        Ok(Self {
            place,
            exchanges,
            by_key,
        })
    }

    /// The hash of every file in them. The store of versions must keep those texts.
    pub fn hashes(env: &Environment) -> Result<HashSet<String>> {
        let exchanges: Vec<(PathBuf, Exchange)> = records::all(env, &folder(env))?;
        let entries = exchanges.iter().flat_map(|(_, exchange)| exchange.entries.values());
        let files = entries
            .filter_map(|entry| entry.value.as_ref()?.skill())
            .flat_map(|skill| skill.files.values());
        Ok(files.map(|file| file.hash.clone()).collect())
    }

    /// Whether the user has undone a sync, and has changed nothing since.
    pub fn has_an_undone_take(env: &Environment) -> Result<bool> {
        let (journal, folder) = (Journal::of(env), Disk::default().real(&folder(env)));
        for id in journal.redo_stack()? {
            let steps = journal.load(id)?.map(|entry| entry.steps).unwrap_or_default();
            if steps.iter().flat_map(Step::paths).any(|path| path.starts_with(&folder)) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    pub fn keys(&self) -> impl Iterator<Item = &Key> {
        self.by_key.keys()
    }

    pub fn values(&self) -> impl Iterator<Item = &Value> {
        let entries = self
            .exchanges
            .iter()
            .flat_map(|(_, exchange)| exchange.entries.values());
        entries.filter_map(|entry| entry.value.as_ref())
    }

    /// The latest first.
    fn states(&self, key: &Key) -> impl Iterator<Item = (&Exchange, &Entry)> + use<'_> {
        let text = key.to_string();
        let indices = self.by_key.get(key).into_iter().flatten().rev();
        indices.map(move |index| (&self.exchanges[*index].1, &self.exchanges[*index].1.entries[&text]))
    }

    /// The latest first.
    pub fn history(&self, key: &Key) -> impl Iterator<Item = &Entry> + use<'_> {
        self.states(key).map(|(_, entry)| entry)
    }

    fn seen_by(&self, key: &Key, revision: &Revision) -> Option<(&Exchange, &Entry)> {
        // Without a revision, a state says nothing of any other place.
        self.states(key).find(|(exchange, entry)| {
            covers(revision, &entry.revision) && (!entry.revision.is_empty() || exchange.place == self.place)
        })
    }

    /// The latest state that a place with this revision has seen.
    pub fn recorded(&self, key: &Key, revision: &Revision) -> Option<&Value> {
        self.seen_by(key, revision)?.1.value.as_ref()
    }

    /// The base for an entry that the place has at this revision, with this value.
    pub fn base<'a>(&'a self, key: &Key, revision: &Revision, there: Option<&'a Value>) -> Option<&'a Value> {
        let seen = self.seen_by(key, revision).map(|(_, entry)| entry);
        let is_behind = !revision.is_empty() && self.history(key).any(|entry| covers(&entry.revision, revision));
        match seen {
            Some(entry) if entry.revision == *revision || !is_behind => entry.value.as_ref(),
            _ => there.filter(|_| is_behind),
        }
    }

    pub fn extend(&self, env: &Environment, is_take: bool) -> NewBases<'_> {
        let last = self.exchanges.last().map(|(_, exchange)| exchange);
        let serial = records::now().max(last.map_or(0, |last| last.serial + 1));
        let home = files::metadata(&env.real_home).ok();
        let birthmark = home.and_then(|metadata| files::birthmark(&env.real_home, &metadata));
        let machine = match last.filter(|last| last.birthmark == birthmark) {
            Some(last) => last.machine.clone(),
            None => {
                hash(format!("{serial} {} {birthmark:?} {:?}", own_process::id(), env.home).as_bytes())[..10].into()
            }
        };
        let exchange = Exchange {
            serial,
            machine,
            birthmark,
            place: self.place.clone(),
            roots: own_roots(env),
            is_take,
            entries: BTreeMap::new(),
        };
        NewBases { bases: self, exchange }
    }
}

impl NewBases<'_> {
    /// This machine has all of `value`, which the place has at `revision`.
    pub fn took(&mut self, key: &Key, revision: Revision, value: Option<Value>, local: Local) {
        let earlier_take = self.bases.states(key).find(|(exchange, _)| exchange.is_take);
        let rests_on = earlier_take.filter(|_| !self.exchange.is_take);
        let entry = Entry {
            revision,
            value,
            local,
            rests_on: rests_on.map(|(take, _)| take.serial),
        };
        self.exchange.entries.insert(key.to_string(), entry);
    }

    /// The place gets all of `here`, on top of what it has at `there`. Returns the revision of the result.
    pub fn gave(&mut self, key: &Key, there: &Revision, here: Option<Value>, local: Local) -> Revision {
        let mut revision = Revision::new();
        self.bases
            .history(key)
            .for_each(|entry| join(&mut revision, &entry.revision));
        let Exchange { machine, serial, .. } = &self.exchange;
        let before = revision.get(machine).max(there.get(machine));
        revision.insert(machine.clone(), before.map_or(0, |time| time + 1).max(*serial));
        self.took(key, revision.clone(), here, local);
        join(&mut revision, there);
        revision
    }

    pub fn is_empty(&self) -> bool {
        self.exchange.entries.is_empty()
    }

    pub fn save(&self, plan: &mut Planner) -> Result<()> {
        if self.is_empty() {
            return Ok(());
        }
        let file = folder(plan.env).join(format!("{:013}.json", self.exchange.serial));
        plan.save(&file, &self.exchange)
    }

    /// Removes the records that no merge can need any more. `there` gives an entry's revision in the place.
    pub fn drop_old(&self, plan: &mut Planner, there: impl Fn(&Key) -> Revision) -> Result<()> {
        let bases = self.bases;
        let mut needed = HashSet::new();
        for key in bases.keys() {
            let latest_take = bases.states(key).find(|(exchange, _)| exchange.is_take);
            let kept = bases.states(key).take(KEPT).chain(latest_take);
            needed.extend(
                kept.chain(bases.seen_by(key, &there(key)))
                    .map(|(exchange, _)| exchange.serial),
            );
        }
        let mut old = (bases.exchanges.iter()).filter(|(_, exchange)| !needed.contains(&exchange.serial));
        old.try_for_each(|(file, _)| plan.delete_file(file))
    }
}
