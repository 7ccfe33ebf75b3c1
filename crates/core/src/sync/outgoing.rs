//! What the place must get to have the merged state.
//!
//! Nothing unknown is overwritten there: it may be another machine's write whose manifest has not arrived. Contents that
//! cannot lie at their path become spares. What this machine knows to be outdated is put right, so that a folder heals
//! after a file-syncing tool has mixed two writes.

use super::bases::{Local, NewBases};
use super::comparison::Comparison;
use super::reading::Reading;
use super::skill::Skill;
use super::state::{self, Files, Key, SkillState, Value};
use super::there::{Labels, SPARES, There};
use crate::base::error::{Error, Result};
use crate::base::language::msg;
use crate::base::paths;
use crate::edit::Blob;
use crate::model::Scope;
use crate::sources::pinned::{Manifest, Pin};
use std::collections::{BTreeSet, HashSet};
use std::path::PathBuf;

const EARLIER_DIGESTS: usize = 8;

pub struct Outgoing<'a> {
    pub manifest: Manifest,
    pub bases: NewBases<'a>,
    /// Each with its contents and its permissions.
    pub puts: Vec<(PathBuf, Blob, Option<u32>)>,
    pub deletions: Vec<PathBuf>,
    /// The skills whose bases are new, so that the store of versions needs their texts.
    pub recorded: Vec<&'a Skill>,
    /// The skills whose entries change.
    pub given: Vec<&'a Skill>,
    /// The skills that cannot be written, each with the cause.
    pub failed: Vec<(&'a Skill, Error)>,
    comparison: &'a Comparison,
    labels: Labels,
    /// The skills that the user keeps in the place, and links to.
    residents: Vec<&'a Skill>,
    /// The real roots that agents read.
    roots: Vec<PathBuf>,
    /// The hashes that lie, or are about to lie, among the spares.
    spares: BTreeSet<String>,
    needed_spares: BTreeSet<String>,
}

impl Comparison {
    pub fn outgoing(&self) -> Outgoing<'_> {
        let disk = &self.survey().disk;
        let spares = disk.list(&self.there.top.join(SPARES)).unwrap_or_default();
        let mut outgoing = Outgoing {
            manifest: self
                .there
                .manifest
                .clone()
                .unwrap_or_else(|| Manifest::new(Scope::User)),
            bases: self.bases.extend(&self.survey().env, false),
            puts: Vec::new(),
            deletions: Vec::new(),
            recorded: Vec::new(),
            given: Vec::new(),
            failed: Vec::new(),
            comparison: self,
            labels: Labels::of(self.there.labels.values()),
            residents: self
                .skills
                .iter()
                .filter(|skill| skill.lies_below(&self.there.top))
                .collect(),
            roots: self.locations.roots().map(|root| disk.real(root)).collect(),
            spares: spares.iter().map(|entry| entry.name.to_string_lossy().into()).collect(),
            needed_spares: BTreeSet::new(),
        };
        // A name that one skill gives up may go to another.
        let (removed, others): (Vec<_>, Vec<_>) = self.skills.iter().partition(|skill| skill.merged.is_none());
        for skill in removed.into_iter().chain(others) {
            if let Err(error) = outgoing.skill(skill) {
                outgoing.failed.push((skill, error));
            }
        }
        outgoing.items();
        outgoing.clear_up();
        outgoing
    }
}

impl<'a> Outgoing<'a> {
    /// Whether the place stays as it is. Bases may be new all the same.
    pub fn leaves_the_place(&self) -> bool {
        self.puts.is_empty()
            && self.deletions.is_empty()
            && self.comparison.there.manifest.as_ref() == Some(&self.manifest)
    }

    fn skill(&mut self, skill: &'a Skill) -> Result<()> {
        let there = &self.comparison.there;
        let (key, label, pin) = (skill.key(), there.labels.get(&skill.id), there.pin(&skill.id));
        let is_of_version_1 =
            pin.is_some_and(|pin| pin.at.is_empty()) && skill.here.is_some() && skill.merged.is_some();
        if skill.obstacle.is_some() || skill.withheld.is_some() || !(skill.is_ahead() || is_of_version_1) {
            if let (Some(state), Some(stored)) = (&skill.there, &skill.stored) {
                self.store(skill, &state.files, stored, false)?;
            }
            if skill.obstacle.is_none() && skill.here == skill.there && skill.is_to_record {
                let local = skill.local_with(label.filter(|_| skill.stored.is_some()));
                self.bases
                    .took(&key, there.revision(&key), skill.there.clone().map(Value::from), local);
                self.recorded.push(skill);
            }
            return Ok(());
        }
        let mut new = None;
        if let Some(merged) = &skill.merged {
            let is_renamed = skill.there.as_ref().is_none_or(|there| there.name != merged.name);
            let label =
                (label.filter(|_| !is_renamed).cloned()).unwrap_or_else(|| self.labels.free_for(&merged.name, label));
            let is_stored = self.must_be_stored(merged);
            if is_stored {
                let stored = Reading::of_the_place(&self.comparison.survey().disk, &there.store().join(&label))?;
                self.store(skill, &merged.files, &stored, true)?;
            }
            new = Some((self.pin(skill, merged, &label, is_stored), label));
        }
        if let Some(label) = label {
            self.manifest.skills.remove(label);
            self.labels.release(label);
        }
        new.iter().for_each(|(_, label)| self.labels.take(label));
        if let Some(old) = skill
            .there
            .as_ref()
            .filter(|old| skill.merged.as_ref().is_none_or(|new| new.files != old.files))
        {
            let digests = &mut self.manifest.earlier.entry(skill.id.clone()).or_default().digests;
            digests.insert(0, state::short_digest(&old.files));
            digests.truncate(EARLIER_DIGESTS);
        }
        let local = skill.local_with(new.as_ref().filter(|(pin, _)| pin.stored).map(|(_, label)| label));
        let revision = self
            .bases
            .gave(&key, &there.revision(&key), skill.here.clone().map(Value::from), local);
        self.manifest.revisions.insert(key.to_string(), revision);
        self.manifest.skills.extend(new.map(|(pin, label)| (label, pin)));
        self.recorded.push(skill);
        self.given.push(skill);
        Ok(())
    }

    /// Only a repository can be asked for an earlier version.
    fn must_be_stored(&self, state: &SkillState) -> bool {
        let env = &self.comparison.survey().env;
        state.origin.as_ref().is_none_or(|origin| {
            let is_reachable = origin
                .source(env, &env.home)
                .is_ok_and(|source| !source.is_personal(env));
            !is_reachable || origin.commit.is_none() || origin.digest != Some(state::digest(&state.files))
        })
    }

    fn pin(&self, skill: &Skill, state: &SkillState, label: &str, is_stored: bool) -> Pin {
        let earlier = self.comparison.there.pin(&skill.id);
        let agents = self.comparison.locations.readers(&state.at);
        let mut copies = match (&skill.copy, earlier) {
            (_, Some(earlier)) if earlier.at == state.at => earlier.copies.clone(),
            (Some(copy), _) => {
                // Where one root links to another, two locations are one folder.
                let location_of = |holder: &PathBuf| {
                    let ways = copy.ways.iter().filter(|(_, way)| way.located == *holder);
                    Some(ways.min_by_key(|(_, way)| way.path != way.located)?.0.clone())
                };
                copy.holders().filter_map(location_of).collect()
            }
            (None, _) => BTreeSet::new(),
        };
        copies.retain(|location| state.at.len() > 1 && state.at.contains(location));
        Pin {
            agents: agents.iter().map(|agent| agent.id().to_owned()).collect(),
            shelved: skill.copy.as_ref().is_some_and(|copy| copy.shelved_as.is_some()),
            copies,
            ..There::pin_for(&skill.id, label, state, is_stored)
        }
    }

    /// Makes the folder `stored` hold `files`. Unless `must_be_whole`, it passes over what this machine lacks.
    fn store(&mut self, skill: &Skill, files: &Files, stored: &Reading, must_be_whole: bool) -> Result<()> {
        if state::has_same_contents(files, &stored.files) || skill.lives_in(&stored.top) {
            return Ok(());
        }
        let Comparison { there, locations, .. } = self.comparison;
        let (disk, env) = (&locations.survey.disk, &locations.survey.env);
        // Where agents read the place itself, a file at its path would give them a skill.
        let is_read = self.roots.iter().any(|root| stored.top.starts_with(root))
            || self.residents.iter().any(|other| other.lives_in(&stored.top));
        let may_go = |path: &String| {
            let file = stored.files.get(path);
            !is_read
                && file.is_none_or(|file| {
                    (skill.replaces_strays && skill.strays.contains(path)) || skill.known.has(&file.hash)
                })
        };
        let (mut puts, mut spares) = (Vec::new(), Vec::new());
        let mut is_whole = true;
        for (path, file) in files {
            if stored.files.get(path).is_some_and(|present| present.hash == file.hash) {
                continue;
            }
            let Some(contents) = skill.contents(env, path, &file.hash) else {
                is_whole = false;
                continue;
            };
            let at = stored.file(path);
            let has_room = stored.files.contains_key(path)
                || (disk.kind(&at).is_none()
                    && at
                        .ancestors()
                        .all(|above| disk.link_target(above).is_none() && !disk.is_file(above)));
            if may_go(path) && has_room {
                puts.push((
                    at,
                    contents,
                    file.mode()
                        .or(stored.files.get(path).filter(|old| old.executable).map(|_| 0o644)),
                ));
            } else {
                spares.push((file.hash.clone(), contents, file.mode()));
            }
        }
        if !is_whole && must_be_whole {
            return Err(Error::Refused(msg!("One of its files is on neither side any more.")));
        }
        for (hash, contents, mode) in spares {
            if disk.link_target(&there.top.join(SPARES)).is_some() {
                return Err(Error::Taken(there.top.join(SPARES)));
            } else if self.spares.insert(hash.clone()) {
                self.puts.push((there.top.join(SPARES).join(&hash), contents, mode));
            }
            self.needed_spares.insert(hash);
        }
        // While files are still on their way, the folder is another machine's to finish.
        if is_whole {
            self.puts.extend(puts);
            let unlisted = stored
                .files
                .keys()
                .filter(|path| !files.contains_key(*path) && may_go(path));
            self.deletions.extend(unlisted.map(|path| stored.file(path)));
        } else {
            self.needed_spares.extend(files.values().map(|file| file.hash.clone()));
        }
        Ok(())
    }

    fn items(&mut self) {
        let there = &self.comparison.there;
        for item in &self.comparison.items {
            let revision = there.revision(&item.key);
            if item.merged != item.there
                || (there.manifest.as_ref().is_some_and(Manifest::is_version_1) && matches!(item.key, Key::Set(_)))
            {
                There::put(&mut self.manifest, &item.key, item.merged.as_ref());
                let revision = self
                    .bases
                    .gave(&item.key, &revision, item.here.clone(), Local::default());
                self.manifest.revisions.insert(item.key.to_string(), revision);
            } else if item.here == item.there && item.base != item.there {
                self.bases
                    .took(&item.key, revision, item.there.clone(), Local::default());
            }
        }
        if there.manifest.as_ref() != Some(&self.manifest) {
            self.manifest.upgrade_for_a_home();
        }
    }

    /// Removes the known files of the folders that no entry has any more, and the spares that none needs.
    fn clear_up(&mut self) {
        let Comparison {
            there,
            skills,
            bases,
            locations,
            ..
        } = self.comparison;
        let disk = &locations.survey.disk;
        let is_in_use = |label: &str| self.manifest.skills.get(label).is_some_and(|pin| pin.stored);
        let folders = disk.list(&there.store()).unwrap_or_default();
        let folders = folders.iter().map(|entry| entry.name.to_string_lossy());
        let unused = HashSet::<_>::from_iter(folders.filter(|label| !is_in_use(label)));
        for skill in skills.iter().filter(|_| !unused.is_empty()) {
            let locals = Vec::from_iter(bases.history(&skill.key()).map(|entry| &entry.local));
            let earlier = locals.iter().filter_map(|local| local.stored_as.as_ref());
            let labels = earlier.chain(there.labels.get(&skill.id).filter(|_| skill.stored.is_some()));
            for label in BTreeSet::from_iter(labels.filter(|label| unused.contains(label.as_str()))) {
                let folder = there.store().join(label);
                let was_the_skill = locals.iter().any(|local| local.holder.as_deref() == Some(&folder));
                if was_the_skill || self.residents.iter().any(|other| other.lives_in(&folder)) {
                    continue;
                }
                let Ok(left) = Reading::of_the_place(disk, &folder) else {
                    continue;
                };
                let known = left.files.iter().filter(|(_, file)| skill.known.has(&file.hash));
                self.deletions.extend(known.map(|(path, _)| left.file(path)));
            }
        }
        let is_known = |hash: &&String| skills.iter().any(|skill| skill.known.has(hash));
        let spent = self.spares.difference(&self.needed_spares).filter(is_known);
        self.deletions
            .extend(spent.map(|hash| paths::native(&there.top.join(SPARES).join(hash))));
        self.deletions.sort();
        self.deletions.dedup();
    }
}
