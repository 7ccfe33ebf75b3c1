//! Every known project with its wishes, while a plan changes them.

use super::entries;
use crate::base::error::Result;
use crate::base::language::Phrase;
use crate::base::paths;
use crate::disk::Disk;
use crate::edit::Planner;
use crate::model::AgentId;
use crate::os::environment::Environment;
use crate::projects::git::{Git, Repository};
use crate::projects::record;
use crate::store::migrate::OldProjectSets;
use crate::store::project_sets::{ProjectSets, Written};
use crate::store::sets::Sets;
use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::path::{Path, PathBuf};

#[derive(Clone)]
pub struct Project {
    pub env: Environment,
    pub record: ProjectSets,
    /// For a worktree, the same folder in the main checkout.
    pub main: Option<PathBuf>,
    /// Why its record cannot be read. Nothing is written there then.
    pub fault: Option<Phrase>,
    /// The located paths of our links that are still there.
    links: HashSet<PathBuf>,
    /// `git stash --all` may hold our files, and could not put them back if we wrote them again.
    pub(super) may_be_stashed: bool,
    /// It has a record on the disk.
    pub(super) is_stored: bool,
    /// The file in which 0.1.0 kept that.
    pub(super) old_file: Option<PathBuf>,
}

/// By real folder.
#[derive(Clone, Default)]
pub struct Projects(pub BTreeMap<PathBuf, Project>);

impl Project {
    fn load(disk: &Disk, env: Environment, git: &Git, old: &[(PathBuf, OldProjectSets)]) -> Self {
        let main = Repository::around(disk, &env.project)
            .and_then(|repository| paths::moved(&env.project, &repository.top, repository.main_checkout()?));
        let mut old_file = None;
        let stored = record::load(disk, &env, git).and_then(|stored| {
            match old
                .iter()
                .find(|(_, old)| stored.is_none() && old.is_of(disk, &env.project))
            {
                Some((file, old)) => {
                    old_file = Some(file.clone());
                    old.migrated(disk, &env).map(Some)
                }
                None => Ok(stored),
            }
        });
        let mut project = Self {
            may_be_stashed: matches!(stored, Ok(Some(_)))
                && old_file.is_none()
                && !record::files(disk, &env.project).iter().all(|file| disk.exists(file))
                && Repository::around(disk, &env.project).is_some_and(|repository| repository.has_a_stash(disk)),
            is_stored: !matches!(stored, Ok(None)),
            fault: stored.as_ref().err().map(|error| error.phrase()),
            record: stored.ok().flatten().unwrap_or_default(),
            env,
            main,
            old_file,
            links: HashSet::new(),
        };
        let links = project
            .record
            .written
            .links
            .iter()
            .map(|link| (link, project.located(&link.path)));
        project.links = links
            .filter(|(link, at)| link.is_at(disk, &project.env, at))
            .map(|(_, at)| at)
            .collect();
        project
    }

    pub(super) fn located(&self, path: &Path) -> PathBuf {
        paths::native(&self.env.project.join(path))
    }
}

/// The sets that the environment's project uses.
pub fn chosen(disk: &Disk, env: &Environment) -> Result<BTreeSet<String>> {
    let git = Git::new(env);
    let mut projects = Projects::load(disk, &git, env, [env.project.clone()])?;
    let main = projects.0.values().flat_map(|project| project.main.clone());
    projects
        .0
        .extend(Projects::load(disk, &git, env, Vec::from_iter(main))?.0);
    Ok(projects.chosen(&env.project).clone())
}

impl Projects {
    pub fn load(disk: &Disk, git: &Git, env: &Environment, folders: impl IntoIterator<Item = PathBuf>) -> Result<Self> {
        let old = OldProjectSets::all(disk, env)?;
        let load = |folder: PathBuf| (folder.clone(), Project::load(disk, env.in_project(&folder), git, &old));
        Ok(Self(folders.into_iter().map(load).collect()))
    }

    /// The main checkout whose wishes hold in a worktree that has chosen no sets of its own.
    pub fn followed(&self, folder: &Path) -> Option<&Project> {
        let project = self.0.get(folder).filter(|project| project.record.sets.is_none())?;
        self.0
            .get(project.main.as_ref()?)
            .filter(|main| main.record.sets.is_some())
    }

    pub fn chosen(&self, folder: &Path) -> &BTreeSet<String> {
        static NONE: BTreeSet<String> = BTreeSet::new();
        let deciding = self.followed(folder).or(self.0.get(folder));
        deciding
            .and_then(|project| project.record.sets.as_ref())
            .unwrap_or(&NONE)
    }

    /// By name, with the ids of the agents. No id means all.
    pub fn kept_on(&self, folder: &Path) -> BTreeMap<String, BTreeSet<String>> {
        let deciding = self.followed(folder).into_iter().chain(self.0.get(folder));
        deciding.flat_map(|project| project.record.kept_on.clone()).collect()
    }

    /// A worktree that is given the sets of its main checkout follows it from then on.
    pub fn choose(&mut self, folder: &Path, sets: BTreeSet<String>) {
        if *self.chosen(folder) == sets {
            return;
        }
        let main = self.0.get(folder).and_then(|project| project.main.as_ref());
        let is_usual = main.map_or(sets.is_empty(), |main| *self.chosen(main) == sets);
        if let Some(project) = self.0.get_mut(folder) {
            project.record.sets = (!is_usual).then_some(sets);
        }
    }

    /// With no agent, for all. A worktree that follows its main checkout has that one's too, and ends them there.
    pub fn keep_on(&mut self, folder: &Path, name: &str, agent: Option<AgentId>, kept: bool) {
        let main = self
            .followed(folder)
            .filter(|_| !kept)
            .map(|main| main.env.project.clone());
        for folder in main.as_deref().into_iter().chain([folder]) {
            let Some(project) = self.0.get_mut(folder) else {
                continue;
            };
            let kept_on = &mut project.record.kept_on;
            match (agent.map(|agent| agent.id().to_owned()), kept_on.get_mut(name)) {
                (None, _) if kept => drop(kept_on.insert(name.to_owned(), BTreeSet::new())),
                (None, _) => drop(kept_on.remove(name)),
                (Some(id), None) => kept_on.extend(kept.then(|| (name.to_owned(), BTreeSet::from([id])))),
                (Some(_), Some(agents)) if agents.is_empty() => {}
                (Some(id), Some(agents)) if kept => drop(agents.insert(id)),
                (Some(id), Some(agents)) => {
                    agents.remove(&id);
                    if agents.is_empty() {
                        kept_on.remove(name);
                    }
                }
            }
        }
    }

    /// `keeps_old` is for a name that another skill still has.
    pub fn follow_rename(&mut self, old: &str, new: &str, keeps_old: bool) {
        for kept_on in self.0.values_mut().map(|project| &mut project.record.kept_on) {
            let agents = if keeps_old {
                kept_on.get(old).cloned()
            } else {
                kept_on.remove(old)
            };
            kept_on.extend(agents.map(|agents| (new.to_owned(), agents)));
        }
    }

    pub fn users_of<'a>(&'a self, set: &'a str) -> impl Iterator<Item = &'a PathBuf> {
        self.0.keys().filter(move |folder| self.chosen(folder).contains(set))
    }

    /// Whether it uses sets, or still has something of ours.
    pub(super) fn needs_care(&self, folder: &Path) -> bool {
        self.0[folder].is_stored || self.0[folder].record.sets.is_some() || !self.chosen(folder).is_empty()
    }

    pub fn any_needs_care(&self) -> bool {
        self.0.keys().any(|folder| self.needs_care(folder))
    }

    /// The located paths of the links that we have made for sets.
    pub fn links(&self) -> HashSet<PathBuf> {
        self.0
            .values()
            .flat_map(|project| project.links.iter().cloned())
            .collect()
    }

    /// For one of those links that has given way. What comes in its place is not ours.
    pub fn release(&mut self, at: &Path) {
        for project in self.0.values_mut().filter(|project| project.links.contains(at)) {
            project.links.remove(at);
            let top = &project.env.project;
            (project.record.written.links).retain(|link| paths::native(&top.join(&*link.path)) != at);
        }
    }

    /// The project whose record is in `file`, or was before the project moved, and then said `record`.
    pub fn with_record(&self, file: &Path, record: &ProjectSets) -> Option<PathBuf> {
        let disk = Disk::default();
        let is_its = |folder: &&PathBuf| record::files(&disk, folder).iter().any(|own| own == file);
        let has_moved = !disk.exists(paths::parent(file)) && *record != ProjectSets::default();
        let moved = || {
            self.0
                .keys()
                .find(|folder| has_moved && self.0[*folder].record == *record)
        };
        self.0.keys().find(is_its).or_else(moved).cloned()
    }

    /// What an undo or a redo puts back there is ours too.
    pub fn adopt_writes(&mut self, folder: &Path, earlier: &ProjectSets) {
        let Some(project) = self.0.get_mut(folder) else { return };
        let Written {
            files, links, folders, ..
        } = earlier.written.clone();
        project
            .links
            .extend(Vec::from_iter(links.iter().map(|link| project.located(&link.path))));
        project.is_stored = true;
        let written = &mut project.record.written;
        written.files.extend(files);
        written.links.extend(links);
        written.folders.extend(folders);
        written.folders.sort_by_cached_key(|folder| folder.to_path_buf());
    }

    /// Sets each wish in which the two differ. False if one of those has been changed since.
    pub fn turn_wishes(&mut self, folder: &Path, from: &ProjectSets, to: &ProjectSets) -> bool {
        fn turn<T: Clone + PartialEq>(wish: &mut T, from: &T, to: &T) -> bool {
            let fits = from == to || wish == from || wish == to;
            if from != to {
                wish.clone_from(to);
            }
            fits
        }
        self.0.get_mut(folder).is_none_or(|Project { record, .. }| {
            turn(&mut record.sets, &from.sets, &to.sets)
                && turn(&mut record.kept_on, &from.kept_on, &to.kept_on)
                && turn(&mut record.shared_files, &from.shared_files, &to.shared_files)
        })
    }

    /// Drops the sets that the user has removed, and brings back those that were lost with our data folder.
    pub fn agree_with(&mut self, sets: &mut Sets) {
        for project in self.0.values_mut() {
            let ProjectSets {
                sets: Some(chosen),
                members,
                ..
            } = &mut project.record
            else {
                continue;
            };
            chosen.retain(|name| {
                sets.sets.contains_key(name) || (members.contains_key(name) && !sets.removed.contains(name))
            });
            for (name, set) in members.iter().filter(|(name, _)| !sets.removed.contains(*name)) {
                sets.sets.entry(name.clone()).or_insert_with(|| set.clone());
            }
        }
        // To choose no sets is a wish only in a worktree whose main checkout has some.
        let is_idle = |project: &Project| {
            project.record.sets.as_ref().is_some_and(BTreeSet::is_empty)
                && project.main.as_ref().is_none_or(|main| self.chosen(main).is_empty())
        };
        let idle = Vec::from_iter(self.0.values().map(is_idle));
        for (project, _) in self.0.values_mut().zip(idle).filter(|(_, is_idle)| *is_idle) {
            project.record.sets = None;
        }
    }

    /// Takes our entries out of every project's settings, so that a change meets only the user's own. Reconciling puts
    /// them back.
    pub fn lift_switches(&mut self, plan: &mut Planner, git: &Git) {
        for project in self.0.values_mut().filter(|project| !project.may_be_stashed) {
            // What cannot be taken out stays on record, and is reported then.
            entries::take_out(plan, git, project);
            plan.mark_as_upkeep(
                project
                    .record
                    .written
                    .files
                    .iter()
                    .map(|file| project.located(&file.path)),
            );
        }
    }
}
