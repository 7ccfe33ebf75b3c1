//! The three-way merge of values. What one side has changed stands, and an edit beats a removal.

use super::state::{FileKey, Files, SetState, SkillState, Value};
use crate::base::error::{Error, Result};
use crate::base::language::msg;
use crate::edit::Blob;
use crate::sources::FileUpdate;
use crate::sources::merge::{self, Merged, Resolution};
use crate::sources::record;
use crate::sources::tree::{self, Item, Tree};
use crate::store::listing::FileState;
use std::collections::{BTreeMap, BTreeSet, HashMap};

/// `None` where each side has changed it in its own way.
pub fn scalar<'a, T: PartialEq>(base: &'a T, here: &'a T, there: &'a T) -> Option<&'a T> {
    if here == base || here == there {
        Some(there)
    } else {
        (there == base).then_some(here)
    }
}

fn flag(base: bool, here: bool, there: bool) -> bool {
    if here == base { there } else { here }
}

pub fn members(base: &BTreeSet<String>, here: &BTreeSet<String>, there: &BTreeSet<String>) -> BTreeSet<String> {
    let stays = |one: &&String| flag(base.contains(*one), here.contains(*one), there.contains(*one));
    here.union(there).filter(stays).cloned().collect()
}

/// For a set, a note or a plugin. Two notes that both changed are both kept.
pub fn item(base: Option<&Value>, here: Option<&Value>, there: Option<&Value>) -> Option<Value> {
    if let Some(value) = scalar(&base, &here, &there) {
        return value.cloned();
    }
    Some(match (here, there) {
        (Some(Value::Set(here)), Some(Value::Set(there))) => {
            let none = SetState::default();
            let base = if let Some(Value::Set(base)) = base { base } else { &none };
            Value::Set(SetState {
                skills: members(&base.skills, &here.skills, &there.skills),
                always_on: flag(base.always_on, here.always_on, there.always_on),
                shelved: flag(base.shelved, here.shelved, there.shelved),
            })
        }
        (Some(Value::Text(here)), Some(Value::Text(there))) => {
            let own = here.lines().filter(|line| there.lines().all(|other| other != *line));
            Value::Text(Vec::from_iter(there.lines().chain(own)).join("\n"))
        }
        _ => here.or(there)?.clone(),
    })
}

/// Merges one skill.
pub struct SkillMerge<'a> {
    /// Gives a file's contents by its path and its hash.
    pub contents: &'a dyn Fn(&str, &str) -> Option<Blob>,
    /// What the user has decided for a file, or with the empty path for the skill's name.
    pub resolution: &'a dyn Fn(&str) -> Option<&'a Resolution>,
    /// The texts that neither side has, by hash.
    pub made: HashMap<String, Blob>,
    /// The files that wait for a decision.
    pub conflicts: Vec<FileUpdate>,
    pub has_two_names: bool,
    /// A decision went into the result.
    pub is_settled: bool,
}

impl SkillMerge<'_> {
    pub fn run(&mut self, [base, here, there]: [Option<&SkillState>; 3]) -> Result<Option<SkillState>> {
        if let Some(state) = scalar(&base, &here, &there) {
            return Ok(state.cloned());
        }
        let (Some(here), Some(there)) = (here, there) else {
            let is_edited =
                |state: &&SkillState| base.is_none_or(|base| base.files != state.files || base.name != state.name);
            return Ok(here.or(there).filter(is_edited).cloned());
        };
        let none = SkillState {
            name: here.name.clone(),
            ..SkillState::default()
        };
        let base = base.unwrap_or(&none);
        let name = match (scalar(&base.name, &here.name, &there.name), (self.resolution)("")) {
            (Some(name), _) => name,
            (None, side) => {
                self.has_two_names = side.is_none();
                self.is_settled |= side.is_some();
                if matches!(side, Some(Resolution::Theirs)) {
                    &there.name
                } else {
                    &here.name
                }
            }
        };
        let files = self.files([&base.files, &here.files, &there.files], *name != here.name)?;
        let at = members(&base.at_as(name), &here.at_as(name), &there.at_as(name));
        let agents = here.switches.keys().chain(there.switches.keys());
        let switches = agents.filter_map(|agent| {
            let [base, here, there] = [base, here, there].map(|side| side.switches.get(agent));
            let switch = scalar(&base, &here, &there).copied().unwrap_or(there.or(here));
            Some((agent.clone(), *switch?))
        });
        let origin = scalar(&base.origin, &here.origin, &there.origin).unwrap_or_else(|| {
            let digest = Some(super::state::digest(&files));
            let is_ours = here.origin.as_ref().is_some_and(|origin| origin.digest == digest);
            if is_ours || there.origin.is_none() {
                &here.origin
            } else {
                &there.origin
            }
        });
        Ok(Some(SkillState {
            name: name.clone(),
            is_single_file: there.is_single_file,
            at: if at.is_empty() { there.at_as(name) } else { at },
            origin: origin.clone(),
            switches: switches.collect(),
            files,
        }))
    }

    fn files(&mut self, sides: [&Files; 3], takes_their_name: bool) -> Result<Files> {
        let mut files = Files::default();
        for path in BTreeSet::from_iter(sides[1].keys().chain(sides[2].keys())) {
            let [base, here, there] = sides.map(|side| side.get(path));
            let key = match (scalar(&base, &here, &there), here, there) {
                (Some(key), ..) => key.cloned(),
                (None, Some(here), Some(there)) => {
                    let was = |pick: fn(&FileKey) -> bool| flag(base.is_some_and(pick), pick(here), pick(there));
                    let hashes = [base, Some(here), Some(there)].map(|key| key.map(|key| &*key.hash));
                    let hash = match scalar(&hashes[0], &hashes[1], &hashes[2]) {
                        Some(hash) => hash.unwrap_or_default().to_owned(),
                        None => self.text(path, hashes[0], [&here.hash, &there.hash], takes_their_name)?,
                    };
                    Some(FileKey {
                        hash,
                        executable: was(|key| key.executable),
                        private: was(|key| key.private),
                    })
                }
                (None, here, there) => here.or(there).cloned(),
            };
            files.extend(key.map(|key| (path.clone(), key)));
        }
        match files.keys().find(|path| tree::below(&files, path).next().is_some()) {
            Some(path) => Err(Error::Refused(msg!(
                "{path} is a file on one machine and a folder on another. Rename one of them.",
                path
            ))),
            None => Ok(files),
        }
    }

    /// Returns the hash of the result. In a conflict that is our own.
    fn text(&mut self, path: &str, base: Option<&str>, sides: [&str; 2], takes_their_name: bool) -> Result<String> {
        let item = |hash: &str| Some(Item::plain((self.contents)(path, hash)?.text()?.into_bytes()));
        let [mine, theirs] = sides.map(item);
        let as_tree = |item: &Item| Tree::from([(path.to_owned(), item.clone())]);
        // Without the text of the base, every line in which the two differ is in dispute.
        let base = base
            .and_then(item)
            .map(|base| record::originals(&as_tree(&base)))
            .unwrap_or_default();
        let merge = |first: &Item, second: &Item| {
            let merged = merge::with_known_texts(&base, &as_tree(first), &as_tree(second)).pop();
            merged.map_or(Merged::Clean(Some(first.clone())), |(_, merged)| merged)
        };
        let mut merged = Merged::Whole;
        if let (Some(mine), Some(theirs)) = (&mine, &theirs) {
            // A merge steps round the name and the hide flag of its first side, so both get their turn.
            merged = merge(mine, theirs);
            if (takes_their_name || !matches!(merged, Merged::Clean(_)))
                && let swapped @ Merged::Clean(_) = merge(theirs, mine)
            {
                merged = swapped;
            }
        }
        let resolution = (self.resolution)(path);
        self.is_settled |= resolution.is_some() && !matches!(merged, Merged::Clean(_));
        let result = match (merged, resolution) {
            (Merged::Clean(item), _) => item,
            (Merged::Whole, Some(Resolution::Mine)) => return Ok(sides[0].to_owned()),
            (Merged::Whole, Some(Resolution::Theirs)) => return Ok(sides[1].to_owned()),
            (merged, Some(resolution)) => merged.resolved(path, [mine.as_ref(), theirs.as_ref()], resolution)?,
            (merged, None) => {
                let conflict = FileUpdate::of(path, &merged, mine.as_ref(), theirs.as_ref());
                self.conflicts.push(conflict);
                return Ok(sides[0].to_owned());
            }
        };
        let bytes = result.map(|item| item.bytes().to_vec()).unwrap_or_default();
        let hash = FileState::of_bytes(&bytes).plain_hash();
        self.made.insert(hash.clone(), bytes.into());
        Ok(hash)
    }
}

/// The names of the skills that a merge renames, old and new.
pub type Renames = BTreeMap<String, String>;
