//! For agents that have no switch for one project: a set's skills leave the folders that are always read, and are
//! linked into the projects that use the set.

use super::Work;
use super::sets::Membership;
use crate::base::error::Result;
use crate::base::language::{Phrase, say};
use crate::base::{paths, text};
use crate::edit::{Moves, Planner};
use crate::model::{AgentId, Scope};
use crate::store::Stored;
use crate::store::sets::{ProjectSets, Sets, Shelved};
use crate::survey::{Survey, Target};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

impl Work<'_> {
    pub(super) fn shelve(&mut self, name: &str, shelved: bool) -> Result<Phrase> {
        let set = self.set_named(name)?;
        let members = Membership::new(self.survey).names([&set]);
        if !shelved {
            self.unshelve(&members)?;
        } else if set.always_on {
            return Err(self.refuse(say!("{name} is always on, so its skills stay where they are.", name)));
        } else {
            self.shelve_all(name, &members)?;
        }
        let sets = self.sets()?;
        for place in self.places() {
            let (_, record) = ProjectSets::of(&self.plan.disk, place)?;
            let wanted = Membership::new(self.survey).names(sets.in_force(&record.sets));
            self.at_place(place, |work| work.link_shelved(&wanted))?;
        }
        Ok(if shelved {
            say!("Made the set {name} load only in its projects", name)
        } else {
            say!("Made the set {name} load everywhere again", name)
        })
    }

    fn shelve_all(&mut self, set: &str, members: &BTreeSet<String>) -> Result<()> {
        // Links in the folders of agents that are not shown must not break either.
        let everyone = Survey::of(
            self.survey.disk.clone(),
            self.survey.place.clone(),
            &AgentId::all().collect::<Vec<_>>(),
        );
        let mut shelved = Vec::new();
        for name in members {
            let own = everyone
                .named(name)
                .filter(|(view, skill)| view.root_of(skill).scope == Scope::User && skill.status.is_accepted());
            let copies: Vec<_> = own.map(|(_, skill)| skill).collect();
            let Some(target) = copies.first().map(|skill| Target::of(skill)) else {
                continue;
            };
            if !self.plan.disk.exists(&target.path) || !self.batch.admit(&target) {
                continue;
            }
            if copies.iter().any(|copy| copy.real != target.real) {
                self.misfit(
                    &target,
                    self.refuse(say!("It has several copies. Keep one for every agent first.")),
                )?;
            } else if let Some(skill) = self.attempt(&target, |work| work.shelve_one(&everyone, &target))? {
                self.plan.add_subject(&target.real);
                shelved.push((name.clone(), skill));
            }
        }
        self.change_sets(|sets| {
            // A set of a whole folder would lose what leaves that folder.
            sets.sets
                .entry(set.to_owned())
                .or_default()
                .skills
                .extend(shelved.iter().map(|(name, _)| name.clone()));
            sets.shelved.extend(shelved);
        })
    }

    fn shelve_one(&mut self, everyone: &Survey, target: &Target) -> Result<Shelved> {
        let disk = &everyone.disk;
        let folder = everyone.extent(&target.real);
        let ways = everyone.verdicts(&target.real).flat_map(|(_, skill)| skill.locations());
        let ways: BTreeSet<_> = ways.map(|path| disk.locate(paths::parent(path))).collect();
        let (links, holders): (Vec<_>, Vec<_>) = ways.into_iter().partition(|way| disk.link_target(way).is_some());
        let is_movable = holders.is_empty() || (holders == [folder.clone()] && !self.is_in_repository(&folder));
        if folder == target.real || !is_movable || everyone.owner(&target.real).is_some() {
            return Err(self.refuse(say!("It is not a folder of your own that can be moved: it belongs to a package or a repository, or is a single file.")));
        }
        let mut shelved = Shelved {
            at: Stored::from(&folder),
            from: None,
            links: Vec::new(),
        };
        for link in links {
            self.plan.delete_file(&link)?;
            if !self.survey.place.is_in_project(&link) {
                shelved.links.push(Stored::from(&link));
            }
        }
        if !holders.is_empty() {
            let at = self
                .plan
                .disk
                .real(&Sets::shelf(&self.survey.place))
                .join(paths::file_name(&folder));
            self.move_folder(&folder, &at)?;
            shelved.from = Some(std::mem::replace(&mut shelved.at, Stored::from(&at)));
        }
        Ok(shelved)
    }

    fn move_folder(&mut self, from: &Path, to: &Path) -> Result<()> {
        self.plan.rename(from, to)?;
        self.mend_links_inside(from, to)
    }

    fn unshelve(&mut self, members: &BTreeSet<String>) -> Result<()> {
        for (name, skill) in self
            .sets()?
            .shelved
            .into_iter()
            .filter(|(name, _)| members.contains(name))
        {
            let file = skill.at.join("SKILL.md");
            let target = Target {
                path: file.clone(),
                real: file,
                name: name.clone(),
            };
            if self.batch.admit(&target) && self.attempt(&target, |work| work.unshelve_one(&skill))?.is_some() {
                self.change_sets(|sets| sets.shelved.remove(&name))?;
            }
        }
        Ok(())
    }

    fn unshelve_one(&mut self, skill: &Shelved) -> Result<()> {
        for place in self.places() {
            self.at_place(place, |work| work.set_links(skill, false))?;
        }
        if !self.plan.disk.exists(&skill.at) {
            return Ok(());
        }
        // It may have been renamed on the shelf.
        let name = skill.at.file_name().unwrap_or_default();
        let mut folder = skill.at.to_path_buf();
        if let Some(from) = &skill.from {
            folder = from.with_file_name(name);
            self.move_folder(&skill.at, &folder)?;
        }
        skill
            .links
            .iter()
            .try_for_each(|link| self.plan.link_to(&link.with_file_name(name), &folder))
    }

    /// Links the shelved skills of these names into the project, and takes out the links to the others.
    pub(super) fn link_shelved(&mut self, wanted: &BTreeSet<String>) -> Result<()> {
        for (name, skill) in self.sets()?.shelved {
            self.set_links(&skill, wanted.contains(&name) && self.plan.disk.exists(&skill.at))?;
        }
        Ok(())
    }

    fn set_links(&mut self, skill: &Shelved, is_wanted: bool) -> Result<()> {
        for root in self.project_roots() {
            let link = root.join(skill.at.file_name().unwrap_or_default());
            let is_ours = self.plan.disk.link_target(&link).is_some() && self.plan.disk.real(&link) == *skill.at;
            if is_ours && !is_wanted {
                self.plan.delete_file(&link)?;
                self.plan.delete_folder_if_empty(&root)?;
                self.plan.delete_folder_if_empty(paths::parent(&root))?;
                self.keep_from_git(&link, false)?;
            } else if is_wanted && self.plan.disk.kind(&link).is_none() {
                self.plan.link_to(&link, &skill.at)?;
                self.keep_from_git(&link, true)?;
            }
        }
        Ok(())
    }

    /// The project's shared folder, and the own folder of each agent that does not read it.
    fn project_roots(&self) -> BTreeSet<PathBuf> {
        let place = self.plan.place;
        let shared = |top: &Path| top.join(".agents").join("skills");
        let reads_shared = |agent: &AgentId| {
            self.survey
                .view(*agent)
                .is_ok_and(|view| view.reads(&shared(&self.survey.place.project)))
        };
        let own = self.real_agents().into_iter().filter(|agent| !reads_shared(agent));
        let roots = own
            .map(|agent| agent.rules().own_root(place, Scope::Project))
            .chain([shared(&place.project)]);
        roots.filter(|root| place.is_in_project(root)).collect()
    }

    /// A link out of the project names this machine's home, and must not be committed.
    fn keep_from_git(&mut self, link: &Path, is_excluded: bool) -> Result<()> {
        let mut folders = self.plan.place.project.ancestors();
        let Some(top) = folders.find(|folder| self.plan.disk.is_folder(&folder.join(".git"))) else {
            return Ok(());
        };
        let file = top.join(".git").join("info").join("exclude");
        let line = format!("/{}", paths::slashed(&paths::relative(link, top)));
        let before = self.plan.read_if_present(&file)?;
        let Ok(old) = str::from_utf8(before.as_deref().unwrap_or_default()) else {
            return Ok(());
        };
        let mut new: String = text::lines(old)
            .map(|(_, own)| own)
            .filter(|own| own.trim_end() != line)
            .collect();
        if is_excluded {
            let start = if new.is_empty() || new.ends_with('\n') {
                ""
            } else {
                "\n"
            };
            new += &format!("{start}{line}\n");
        }
        if new == old {
            Ok(())
        } else {
            self.plan.replace(&file, before, new.into_bytes())
        }
    }
}

/// Keeps the record of each shelved skill with its folder.
pub(super) fn follow_moves(plan: &mut Planner) -> Result<()> {
    let moves = Moves::of(plan.steps());
    if moves.is_empty() {
        return Ok(());
    }
    let old = Sets::on(&plan.disk, plan.place)?;
    let mut new = old.clone();
    for skill in new.shelved.values_mut() {
        skill.at = Stored::from(&moves.destination(&skill.at));
    }
    if new == old {
        Ok(())
    } else {
        plan.save(&Sets::file(plan.place), &new)
    }
}
