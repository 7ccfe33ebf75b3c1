//! Making a project, or a home, match a set-up.

use super::sets::Membership;
use super::update::ThreeWays;
use super::{Settlement, Work, drift};
use crate::base::error::{Error, Result};
use crate::base::language::{Phrase, say};
use crate::base::paths;
use crate::edit::trash;
use crate::frontmatter::edit::New;
use crate::model::{AgentId, Scope};
use crate::sources::pinned::{Arrival, Holdings, Manifest, Pin, Restoration, Synced};
use crate::sources::record::InstallRecord;
use crate::sources::tree::{self, Links, OWN_FILE, Tree};
use crate::store::Stored;
use crate::store::sets::{ProjectSets, Sets, Shelved, SkillSet};
use crate::survey::Target;
use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};

/// One skill of the set-up.
struct Wanted<'a> {
    name: &'a str,
    pin: &'a Pin,
    arrival: &'a Arrival,
    holdings: &'a Holdings,
    /// The side to take in a conflict.
    keep: Option<&'a Settlement>,
}

impl Work<'_> {
    pub(super) fn sync(&mut self, restoration: &Restoration, keep: Option<&Settlement>) -> Result<Phrase> {
        let place = &self.survey.place;
        let setup = &restoration.setup;
        if setup.scope == Scope::Project && setup.top() != place.project {
            return Err(Error::NotStaged);
        }
        if matches!(keep, Some(Settlement::Text(_))) {
            return Err(self.refuse(say!(
                "A sync can keep your lines or take the pinned ones, but takes no text."
            )));
        }
        let holdings = setup.holdings(&self.plan.disk, place)?;
        let mut synced = Synced::of(&self.plan.disk, place, setup.top())?;
        let mut placed = Vec::new();
        for (name, arrival) in &restoration.arrivals {
            let pin = &setup.manifest.skills[name];
            let file = holdings.root_for(&pin.known_agents()).join(name).join(OWN_FILE);
            let target = Target {
                path: file.clone(),
                real: file,
                name: name.clone(),
            };
            let sync_one = |work: &mut Self| {
                let arrival = arrival.as_ref().map_err(|why| Error::Refused(why.clone()))?;
                let holdings = &holdings;
                let folders = work.sync_one(&Wanted {
                    name,
                    pin,
                    arrival,
                    holdings,
                    keep,
                })?;
                synced.skills.insert(name.clone(), arrival.stored.clone());
                Ok(folders)
            };
            if self.batch.admit(&target)
                && let Some(folders) = self.attempt(&target, sync_one)?
            {
                placed.extend(folders.into_iter().map(|folder| (pin, folder)));
            }
        }
        if setup.is_manifest() {
            self.remove_dropped(&setup.manifest, &holdings, &synced)?;
            synced.skills.retain(|name, _| setup.manifest.skills.contains_key(name));
            synced.save(&mut self.plan)?;
        }
        match setup.scope {
            Scope::User => {
                self.sync_switches(&placed)?;
                self.sync_own_sets(&setup.manifest)?;
            }
            Scope::Project => self.sync_used_sets(&setup.manifest)?,
        }
        Ok(say!("Synced with {path}", path = self.show(&setup.file)))
    }

    /// Returns the real folders of its copies.
    fn sync_one(&mut self, wanted: &Wanted) -> Result<Vec<PathBuf>> {
        let Wanted {
            name,
            pin,
            arrival,
            holdings,
            ..
        } = *wanted;
        arrival.notes.iter().for_each(|note| self.plan.note(note.clone()));
        let agents = pin.known_agents();
        let root = holdings.root_for(&agents);
        let mut folders = Vec::new();
        let mut served = holdings.readers_of(root);
        if let Some(kept) = holdings.kept(name)? {
            folders = [vec![kept.held.folder], kept.twins].concat();
            served = if kept.held.shelved {
                agents.clone()
            } else {
                kept.held.agents
            };
        } else if arrival.files.is_none() {
            self.plan
                .note(say!("{name} is missing, and has no source to fetch it from.", name));
            return Ok(folders);
        } else if pin.shelved {
            folders.push(self.plan.disk.real(&Sets::shelf(&self.survey.place).join(name)));
            self.record_shelved(wanted, &folders[0])?;
            served.clone_from(&agents);
        } else {
            folders.push(self.plan.disk.real(&root.join(name)));
        }
        for folder in &folders {
            if let Some(files) = &arrival.files {
                self.bring_files(wanted, folder, files)?;
            }
            if let Some(record) = arrival.record.clone() {
                let folder = Stored::from(folder);
                self.installs.set(&self.plan, InstallRecord { folder, ..record });
            }
        }
        for root in holdings.roots_to_link(&agents, &served) {
            self.serve(wanted, &root.join(name), &folders[0])?;
        }
        Ok(folders)
    }

    fn check_within_roots(&self, holdings: &Holdings, path: &Path) -> Result<()> {
        if holdings.is_within_roots(path) {
            return Ok(());
        }
        Err(self.refuse(say!(
            "{path} is outside the project's folders for skills, where a manifest may not write.",
            path = self.show(path)
        )))
    }

    fn bring_files(&mut self, wanted: &Wanted, folder: &Path, files: &Tree) -> Result<()> {
        self.check_within_roots(wanted.holdings, folder)?;
        let file = folder.join(OWN_FILE);
        if self.plan.disk.kind(folder).is_none() {
            let all = files.iter().map(|(path, item)| (path.clone(), Some(item.clone())));
            self.change_items(folder, &Tree::new(), all.collect())?;
            return match &wanted.pin.name {
                Some(name) if !wanted.pin.stored => self.set_field(&file, "name", New::Text(name)),
                _ => Ok(()),
            };
        }
        // A folder that has lost its SKILL.md is no skill to any agent, but may have its record.
        let recorded = wanted.holdings.records.get(folder).map(|record| &record.files);
        let ways = ThreeWays {
            name: wanted.name,
            folder,
            base: recorded
                .filter(|_| wanted.arrival.base.is_empty())
                .unwrap_or(&wanted.arrival.base),
            mine: &tree::read_on(&self.plan.disk, folder, Links::Kept, self.survey.place.language)?,
            theirs: files,
        };
        self.plan.add_subject(&file);
        self.merge(&ways, |_| wanted.keep).map(drop)
    }

    fn serve(&mut self, wanted: &Wanted, link: &Path, folder: &Path) -> Result<()> {
        if self.plan.disk.real(link) == folder {
            return Ok(());
        }
        self.check_within_roots(wanted.holdings, &self.plan.disk.locate(link))?;
        if self.plan.disk.kind(link).is_some() {
            self.plan.note(say!(
                "{path} already exists, and is left alone.",
                path = self.show(link)
            ));
            Ok(())
        } else if self.plan.can_link(link, folder) {
            self.plan.link_to(link, folder)
        } else {
            self.plan.note_copy(link);
            self.plan.copy(folder, link)
        }
    }

    /// Notes where it would go if its set were to load everywhere again.
    fn record_shelved(&mut self, wanted: &Wanted, at: &Path) -> Result<()> {
        let agents = wanted.pin.known_agents();
        let root = wanted.holdings.root_for(&agents);
        let way = |root: &Path| Stored::from(&self.plan.disk.real(root).join(wanted.name));
        let links = wanted
            .holdings
            .roots_to_link(&agents, &wanted.holdings.readers_of(root));
        let shelved = Shelved {
            at: Stored::from(&at),
            from: Some(way(root)),
            links: links.into_iter().map(way).collect(),
        };
        self.change_sets(|sets| drop(sets.shelved.insert(wanted.name.to_owned(), shelved)))
    }

    fn remove_dropped(&mut self, manifest: &Manifest, holdings: &Holdings, synced: &Synced) -> Result<()> {
        for name in holdings
            .copies
            .keys()
            .filter(|name| !manifest.skills.contains_key(*name))
        {
            let Some(kept) = drift::dropped(name, holdings, synced) else {
                continue;
            };
            let folders = [vec![kept.held.folder], kept.twins].concat();
            // Links go first, while they still show where they lead.
            let links = holdings.roots().map(|root| self.plan.disk.locate(&root.join(name)));
            let links = links.filter(|link| !folders.contains(link) && folders.contains(&self.plan.disk.real(link)));
            for path in links.collect::<BTreeSet<_>>().iter().chain(&folders) {
                if holdings.is_within_roots(path) {
                    trash::put(&mut self.plan, path, &paths::file_name(path))?;
                }
            }
        }
        Ok(())
    }

    fn sync_switches(&mut self, placed: &[(&Pin, PathBuf)]) -> Result<()> {
        for agent in AgentId::all() {
            let named: Vec<_> = placed
                .iter()
                .filter(|(pin, _)| pin.agents.contains(agent.id()))
                .collect();
            if named.is_empty() {
                continue;
            }
            let view = self.look(agent, None);
            let skills = view.by_file();
            for on in [false, true] {
                let meant = named.iter().filter(|(pin, _)| pin.off.contains(agent.id()) != on);
                let mut files: HashSet<_> = meant
                    .map(|(_, folder)| self.plan.disk.real(&folder.join(OWN_FILE)))
                    .collect();
                files.retain(|file| skills.get(&**file).is_some_and(|skill| skill.is_off() == on));
                if files.is_empty() {
                    continue;
                }
                for refusal in self.set_switches(agent, &files, on, None)? {
                    self.plan.note(refusal.error.phrase());
                }
            }
        }
        Ok(())
    }

    /// A set keeps the members that it has here.
    fn sync_own_sets(&mut self, manifest: &Manifest) -> Result<()> {
        let membership = Membership::new(self.survey);
        self.change_sets(|sets| {
            for (name, pinned) in &manifest.sets {
                let set = sets.sets.entry(name.clone()).or_default();
                let lacking = &pinned.skills - &membership.names([&*set]);
                set.skills.extend(lacking);
                set.always_on = pinned.always_on;
            }
        })
    }

    /// A project may bring a set, but never changes one that the user has.
    fn sync_used_sets(&mut self, manifest: &Manifest) -> Result<()> {
        let used = ProjectSets::of(&self.plan.disk, self.plan.place)?.1.sets;
        if manifest.uses.is_empty() || used == manifest.uses {
            return Ok(());
        }
        self.change_sets(|sets| {
            for name in &manifest.uses {
                let skills = manifest
                    .sets
                    .get(name)
                    .map(|set| set.skills.clone())
                    .unwrap_or_default();
                let brought = SkillSet {
                    skills,
                    ..Default::default()
                };
                sets.sets.entry(name.clone()).or_insert(brought);
            }
        })?;
        let first = self.plan.steps().len();
        self.use_sets(&Vec::from_iter(manifest.uses.iter().cloned()))?;
        // The project's settings could be links to the user's own.
        let place = self.plan.place;
        let data = self.plan.disk.real(&place.data_folder());
        let is_allowed = |path: &Path| {
            place.is_in_project(path)
                || path.starts_with(&data)
                || data.starts_with(path)
                || path.ends_with(".git/info/exclude")
        };
        let mut written = self.plan.steps()[first..].iter().flat_map(|step| step.paths());
        match written.find(|path| !is_allowed(path)) {
            Some(path) => Err(self.refuse(say!(
                "Using the project's sets would write to {path}, outside the project.",
                path = self.show(path)
            ))),
            None => Ok(()),
        }
    }
}
