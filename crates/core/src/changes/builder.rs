//! What a kind of change works with.

use super::Proposal;
use super::batch::Batch;
use super::extras::Extra;
use super::follow::MovedSkill;
use super::machine::Machine;
use super::outcome::Outcomes;
use super::verify::Expected;
use crate::base::error::{Error, Result};
use crate::base::language::{Phrase, msg};
use crate::base::paths;
use crate::edit::{Planner, trash};
use crate::frontmatter::edit::{self, New};
use crate::model::{AgentId, Scope, View};
use crate::os::environment::Environment;
use crate::sets::{Projects, Unmet};
use crate::sources::record::RecordChanges;
use crate::store::copies::leads_to;
use crate::store::sets::Sets;
use crate::store::shelf::Shelf;
use crate::survey::{Handle, Survey, Target};
use crate::versions::history::SkillId;
use crate::versions::ours::Concerned;
use rayon::prelude::*;
use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

pub struct PlanBuilder<'a> {
    /// From before the plan.
    pub survey: &'a Survey,
    pub machine: &'a Machine<'a>,
    /// Its place is the survey's, except inside `in_environment`.
    pub plan: Planner<'a>,
    pub batch: &'a mut Batch,
    pub expected: Expected,
    pub installs: RecordChanges,
    pub moved_skill: Option<MovedSkill>,
    /// The real files of the skills that it acts on, as they are before it.
    pub subjects: Vec<PathBuf>,
    /// How many of the first steps are an undo's, and bring back a state exactly as it was.
    pub restoring: usize,
    pub extras: Vec<Extra>,
    /// Loaded when they are first needed.
    pub projects: Option<Projects>,
    /// The project whose wishes it changes.
    pub about_project: Option<PathBuf>,
    /// The located paths of the links that sets have made. Only reconciling touches them.
    pub links_of_sets: HashSet<PathBuf>,
    /// The names that the user has asked to shelve.
    pub shelving: HashSet<String>,
    /// The real folders, as they were, of the skills that go on the shelf.
    pub shelved: HashSet<PathBuf>,
    pub unmet: Vec<Unmet>,
    /// What it does to each skill, by name, where the verdicts would not say.
    pub details: Vec<(String, Phrase)>,
    /// The skills whose news from outside it answers.
    pub settled: Vec<SkillId>,
    /// The skill that it merges an overwritten edit into.
    pub merged: Option<SkillId>,
    /// The real folders that it fills from their sources.
    pub delivered: Vec<PathBuf>,
    /// The real folders of the skills that it makes anew, and that nothing of an earlier one there must pass to.
    pub made: Vec<PathBuf>,
}

impl<'a> PlanBuilder<'a> {
    pub fn new(survey: &'a Survey, machine: &'a Machine<'a>, plan: Planner<'a>, batch: &'a mut Batch) -> Self {
        Self {
            survey,
            machine,
            restoring: 0,
            plan,
            batch,
            expected: Expected::default(),
            installs: RecordChanges::default(),
            moved_skill: None,
            subjects: Vec::new(),
            extras: Vec::new(),
            projects: None,
            about_project: None,
            links_of_sets: HashSet::new(),
            shelving: HashSet::new(),
            shelved: HashSet::new(),
            unmet: Vec::new(),
            details: Vec::new(),
            settled: Vec::new(),
            merged: None,
            delivered: Vec::new(),
            made: Vec::new(),
        }
    }

    pub fn finish(self, summary: Phrase, mut outcomes: Outcomes) -> Proposal {
        Proposal {
            concerned: Concerned {
                settled: self.settled,
                merged: self.merged,
                delivered: self.delivered,
                ..std::mem::take(&mut outcomes.concerned)
            },
            plan: self.plan.finish(summary),
            left_out: self.batch.left_out(),
            arrivals: std::mem::take(&mut self.batch.arrivals).into_values().collect(),
            subjects: self.subjects,
            made: self.made,
            extras: self.extras,
            unmet: self.unmet,
            details: self.details,
            outcomes,
            elsewhere: None,
        }
    }

    pub fn subject(&mut self, handle: &Handle) -> Result<Target> {
        let target = self.survey.target(handle)?;
        self.subjects.push(target.real.clone());
        Ok(target)
    }

    /// For a skill whose own files change. What they then say stands.
    pub fn edit(&mut self, target: &Target) {
        self.warn_if_owned(target);
        self.expected.edited.insert(self.survey.skill_path(&target.real));
    }

    /// Moves what is at `path` to the trash, with agents expected to lose it. Returns the item's id.
    pub fn trash(&mut self, path: &Path, name: &str) -> Result<String> {
        self.expected
            .removed
            .insert(leads_to(&self.plan.disk, self.plan.env, path));
        trash::put(&mut self.plan, path, name)
    }

    /// Does some of the work as if it were asked for in another project.
    pub fn in_environment<T>(&mut self, env: &'a Environment, work: impl FnOnce(&mut Self) -> T) -> T {
        let own = std::mem::replace(&mut self.plan.env, env);
        let result = work(self);
        self.plan.env = own;
        result
    }

    /// The agent's view of the planned state. A project's settings are judged as they will be once it is trusted.
    pub fn scan(&self, agent: AgentId, scope: Option<Scope>) -> View {
        let mut env = self.plan.env.clone();
        if scope == Some(Scope::Project) {
            env.trusted = Some(true);
        } else if env.trusted.is_none() {
            env.trusted = self.survey.view(agent).ok().map(|view| view.trusted);
        }
        agent.scan(&self.plan.disk, &env)
    }

    pub fn set_field(&mut self, file: &Path, key: &str, new: New) -> Result<()> {
        let before = self.plan.read(file)?;
        let after = edit::in_skill(&before, key, new).map_err(|reason| Error::Uneditable {
            path: file.to_owned(),
            reason,
        })?;
        self.plan.replace(file, Some(before), after)
    }

    pub fn show(&self, path: &Path) -> String {
        self.survey.env.show(path)
    }

    pub fn sets(&self) -> Result<Sets> {
        Sets::on(&self.plan.disk, self.plan.env)
    }

    pub fn change_sets<T>(&mut self, change: impl FnOnce(&mut Sets) -> T) -> Result<T> {
        let old = self.sets()?;
        let mut new = old.clone();
        let result = change(&mut new);
        if new != old {
            self.plan.save(&Sets::file(self.plan.env), &new)?;
        }
        Ok(result)
    }

    pub fn change_shelf(&mut self, change: impl FnOnce(&mut Shelf)) -> Result<()> {
        let old = Shelf::on(&self.plan.disk, self.plan.env)?;
        let mut new = old.clone();
        change(&mut new);
        if new != old {
            self.plan.save(&Shelf::file(self.plan.env), &new)?;
            self.change_sets(|sets| sets.unmigrated_shelf.clear())?;
        }
        Ok(())
    }

    pub fn warn_of_built_in_name(&mut self, name: &str) {
        for agent in self.survey.having_built_in(name) {
            self.plan
                .warn(msg!("It replaces {agent}'s own {name}.", name, agent = agent.title()));
        }
    }

    /// For located paths that go. One without a name is told by its path in the repository.
    pub fn warn_of_tracked(&mut self, gone: &[(&Path, Option<&String>)]) {
        let git = &self.machine.git;
        let tracked = |&(at, name): &(&Path, Option<&String>)| {
            let top = git.tracking(at)?.top;
            let name = name
                .cloned()
                .unwrap_or_else(|| paths::slashed(&paths::relative(at, &top)));
            Some((top, name))
        };
        let mut by_repository: BTreeMap<PathBuf, Vec<String>> = BTreeMap::new();
        for (top, name) in gone.par_iter().filter_map(tracked).collect::<Vec<_>>() {
            by_repository.entry(top).or_default().push(name);
        }
        for (top, names) in by_repository {
            self.plan.warn(msg!(
                "Git in {path} tracks these, and will show them as deleted: {names}.",
                path = self.survey.env.show_from_home(&top),
                names = names.join(", ")
            ));
        }
    }

    pub fn warn_if_owned(&mut self, target: &Target) {
        if let Some(owner) = self.survey.owner(&target.real) {
            self.plan.warn(msg!(
                "{name} belongs to something else ({owner}), whose next update will overwrite this change.",
                name = target.name,
                owner
            ));
        }
    }
}

/// One skill by its name, several by their number.
pub fn names<'t>(targets: impl IntoIterator<Item = &'t Target>) -> Phrase {
    Phrase::skills(targets.into_iter().map(|target| &target.name))
}

/// One agent by its name, several by their number.
pub fn agent_names(agents: impl IntoIterator<Item = AgentId>) -> Phrase {
    match Vec::from_iter(std::collections::BTreeSet::from_iter(agents))[..] {
        [only] => only.title(),
        ref agents => msg!("{count} agents", count = agents.len()),
    }
}
