//! Merging identical copies of a skill: one is kept, and the others' places lead to it.

use super::Work;
use crate::base::error::{Error, Result};
use crate::base::language::{Phrase, say};
use crate::base::paths;
use crate::edit::trash;
use crate::model::{RootKind, Scope};
use crate::survey::{Handle, Target, likeness};
use rayon::prelude::*;
use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::path::{Path, PathBuf};

/// Where a copy lies, from the best place to keep a skill to the worst.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Home {
    /// Under the user's version control, which makes it the original.
    Repository,
    SharedFolder,
    AgentsOwnFolder,
    /// Reached only through links.
    OutsideRoots,
    /// Links into a project break when it moves.
    Project,
}

impl Work<'_> {
    pub(super) fn replace_with_link(&mut self, skill: &Handle, keep: &Handle) -> Result<Phrase> {
        let target = self.subject(skill)?;
        let keep = self.subject(keep)?;
        self.check_distinct(&target, &keep)?;
        let disk = self.plan.disk.fresh();
        let [print, kept_print] = [&target, &keep].map(|copy| likeness::fingerprint(self.survey, &disk, &copy.real));
        if print.is_none() || print != kept_print {
            let why = say!(
                "{path} and {other} differ, so neither can stand for the other.",
                path = self.show(&target.path),
                other = self.show(&keep.path)
            );
            return Err(self.refuse(why));
        }
        self.warn_if_owned(&target);
        self.merge_into(&target, &keep)?;
        Ok(say!(
            "Replaced {path} with a link",
            path = self.show(&self.survey.extent(&target.real))
        ))
    }

    pub(super) fn settle_identical(&mut self) -> Result<Phrase> {
        let views = self.survey.views.iter().filter(|view| view.agent.is_verified());
        self.merge_all(
            views
                .flat_map(|view| view.collisions())
                .map(|copies| &*copies[0].name)
                .collect(),
        )
    }

    pub(super) fn dedupe(&mut self, names: &[String]) -> Result<Phrase> {
        if let Some(unknown) = names.iter().find(|name| self.survey.named(name).next().is_none()) {
            return Err(Error::NoSuchSkill(unknown.clone()));
        }
        self.merge_all(match names {
            [] => self.survey.all_skills().map(|(_, skill)| &*skill.name).collect(),
            names => names.iter().map(String::as_str).collect(),
        })
    }

    fn merge_all(&mut self, names: BTreeSet<&str>) -> Result<Phrase> {
        let mut merged = HashSet::new();
        for mut copies in self.identical_sets(names) {
            copies.retain(|copy| !merged.contains(&copy.real));
            copies.sort_by_cached_key(|copy| self.home_of(copy));
            let Some((keep, others)) = copies.split_first() else {
                continue;
            };
            for copy in others {
                if self.batch.admit(copy) && self.attempt(copy, |work| work.merge_into(copy, keep))?.is_some() {
                    self.plan.add_subject(&keep.real);
                    self.plan.add_subject(&copy.real);
                    merged.insert(copy.real.clone());
                }
            }
        }
        let count = merged.len();
        self.plan.lead_with(Phrase::counted(
            count,
            say!("1 copy becomes a link"),
            say!("{count} copies become links", count),
        ));
        let names = Phrase::counted(
            count,
            say!("1 identical skill"),
            say!("{count} identical skills", count),
        );
        Ok(say!("Replaced {names} with links", names))
    }

    /// Packages' and plugins' copies are not ours to replace, and are too short-lived to link to.
    fn identical_sets(&self, names: BTreeSet<&str>) -> Vec<Vec<Target>> {
        let survey = self.survey;
        let disk = survey.disk.fresh();
        let sets_of = |name: &str| {
            let mut seen = HashSet::new();
            let mut copies: Vec<_> = survey
                .named(name)
                .map(|(_, skill)| skill)
                .filter(|skill| seen.insert(&skill.real))
                .collect();
            let mut sets: BTreeMap<String, Vec<Target>> = BTreeMap::new();
            if copies.len() > 1 {
                copies.retain(|skill| survey.owner(&skill.real).is_none());
                for skill in copies {
                    if let Some(print) = likeness::fingerprint(survey, &disk, &skill.real) {
                        sets.entry(print).or_default().push(Target::of(skill));
                    }
                }
            }
            sets.into_values().filter(|set| set.len() > 1).collect::<Vec<_>>()
        };
        Vec::from_iter(names).into_par_iter().flat_map(sets_of).collect()
    }

    fn home_of(&self, copy: &Target) -> Home {
        let mut roots: Vec<_> = self
            .survey
            .verdicts(&copy.real)
            .flat_map(|(view, _)| &view.roots)
            .collect();
        roots.retain(|root| root.exists && copy.real.starts_with(self.survey.disk.real(&root.path)));
        if !roots.is_empty() && roots.iter().all(|root| root.scope == Scope::Project) {
            Home::Project
        } else if self.is_in_repository(&self.survey.extent(&copy.real)) {
            Home::Repository
        } else if roots.iter().any(|root| root.kind == RootKind::Shared) {
            Home::SharedFolder
        } else if roots.is_empty() {
            Home::OutsideRoots
        } else {
            Home::AgentsOwnFolder
        }
    }

    /// A home that is itself a repository usually tracks only a few files, so there its index decides.
    pub(super) fn is_in_repository(&self, path: &Path) -> bool {
        let disk = &self.survey.disk;
        let home = disk.real(&self.survey.place.home);
        let mut folders = path.ancestors().take_while(|folder| !home.starts_with(folder));
        if folders.any(|folder| disk.exists(&folder.join(".git"))) {
            return true;
        }
        match (
            path.strip_prefix(&home),
            disk.read_up_to(&home.join(".git/index"), u64::MAX),
        ) {
            // From version 4 on, an index does not spell its paths out.
            (Ok(rest), Ok(index)) => {
                index.get(7) >= Some(&4) || memchr::memmem::find(&index, paths::slashed(rest).as_bytes()).is_some()
            }
            _ => false,
        }
    }

    fn check_distinct(&self, copy: &Target, keep: &Target) -> Result<()> {
        let disk = &self.survey.disk;
        let kept = self.survey.extent(&keep.real);
        if disk.identity(&copy.real) == disk.identity(&keep.real) {
            Err(self.refuse(say!("These are one file already.")))
        } else if disk.is_within(&kept, &self.survey.extent(&copy.real)) {
            Err(self.refuse(say!(
                "{path} lies inside the copy that would go.",
                path = self.show(&kept)
            )))
        } else {
            Ok(())
        }
    }

    /// A copy that agents reach only through links stays where it is, and the links change.
    pub(super) fn merge_into(&mut self, copy: &Target, keep: &Target) -> Result<()> {
        self.check_distinct(copy, keep)?;
        let old = self.survey.extent(&copy.real);
        let kept = self.survey.extent(&keep.real);
        let links = self.only_links_to(copy, &old);
        if links.is_none() && self.home_of(copy) == Home::OutsideRoots {
            return Err(self.refuse(say!(
                "{path} lies outside the agents' folders, and stays as it is.",
                path = self.show(&old)
            )));
        }
        let replaced = links.clone().unwrap_or_else(|| BTreeSet::from([old.clone()]));
        if let Some(tracked) = replaced
            .iter()
            .find(|path| self.is_in_repository(paths::parent(path)) || (**path == old && self.is_in_repository(path)))
        {
            return Err(self.refuse(say!(
                "{path} is in a git repository, and stays as it is.",
                path = self.show(tracked)
            )));
        }
        for path in &replaced {
            self.warn_of_crossing(path, &kept);
            if links.is_some() {
                self.plan.delete_file(path)?;
            } else {
                trash::put(&mut self.plan, path, &copy.name)?;
                self.installs.hand_over(&old, &kept);
            }
            self.plan.link_to(path, &kept)?;
        }
        Ok(())
    }

    /// `None` if some agent reaches the copy where it lies, or through a link to just a part of it.
    fn only_links_to(&self, copy: &Target, extent: &Path) -> Option<BTreeSet<PathBuf>> {
        let disk = &self.survey.disk;
        let mut links = BTreeSet::new();
        for path in self
            .survey
            .verdicts(&copy.real)
            .flat_map(|(_, skill)| skill.locations())
        {
            let at = disk.locate(&self.survey.extent(path));
            if disk.link_target(&at).is_none() || disk.real(&at) != extent {
                return None;
            }
            links.insert(at);
        }
        (!links.is_empty()).then_some(links)
    }

    fn warn_of_crossing(&mut self, link: &Path, kept: &Path) {
        let path = self.show(link);
        match [link, kept].map(|end| self.survey.place.is_in_project(end)) {
            [true, false] => self.plan.note(say!(
                "{path} becomes a link out of the project, which will lead nowhere for others who check it out.",
                path
            )),
            [false, true] => self.plan.note(say!(
                "{path} becomes a link into this project, and breaks if the project moves.",
                path
            )),
            _ => {}
        }
    }
}
