//! Every project on this machine, and a quick way to judge a plan in all of them.
//!
//! Scanning every skill for every agent in every project would take seconds. Skills of different names have no say in
//! each other's status, so a plan is judged on a disk that hides the skills which it does not concern.

use super::builder::PlanBuilder;
use crate::base::error::Result;
use crate::base::paths;
use crate::disk::Disk;
use crate::edit::is_settings_file;
use crate::edit::step::{Content, Step};
use crate::model::{Skill, View};
use crate::os::environment::Environment;
use crate::projects::are_related;
use crate::projects::git::Git;
use crate::store::OwnFiles;
use crate::store::copies::KeptCopy;
use crate::survey::Survey;
use foldhash::HashSet;
use rayon::prelude::*;
use std::ffi::OsStr;
use std::path::PathBuf;

/// Whose verdicts a change can alter.
#[derive(Clone, Copy, PartialEq)]
pub enum Reach {
    Nothing,
    /// Those of the skills that it touches or switches, and of their namesakes, in any project.
    Skills,
    /// Any in its project, in those above and below that, and in its worktrees.
    Project,
    Everything,
}

pub struct Machine<'a> {
    /// Every project with the open one first, and the home, which stands for all other folders.
    pub envs: Vec<Environment>,
    /// The same as they are once trusted, since their switches count from then on.
    pub trusted: Vec<Environment>,
    pub git: Git<'a>,
}

impl<'a> Machine<'a> {
    /// `about` is the project that the change is planned from.
    pub fn of(open: &'a Survey, about: &Environment) -> Result<Self> {
        let mut folders = crate::projects::all(about)?;
        folders.insert(open.disk.real(&open.env.home));
        folders.remove(&open.env.project);
        let envs = Vec::from_iter(
            [&open.env.project]
                .into_iter()
                .chain(&folders)
                .map(|folder| open.env.in_project(folder)),
        );
        Ok(Self {
            trusted: envs.iter().map(Environment::as_trusted).collect(),
            envs,
            git: Git::new(&open.env),
        })
    }

    pub fn home(&self) -> &Environment {
        self.trusted
            .iter()
            .rfind(|env| !env.is_in_project(&env.project))
            .unwrap_or(&self.trusted[0])
    }
}

/// The part of the machine that one plan can alter.
pub struct Reached {
    /// As it is before the plan.
    pub disk: Disk,

    /// Indices into the machine's `envs`.
    pub envs: Vec<usize>,
}

impl Reached {
    pub fn by(builder: &PlanBuilder, reach: Reach) -> Self {
        Self::by_steps(builder, reach, true)
    }

    /// For a plan whose settings are not final yet.
    pub fn by_files_alone(builder: &PlanBuilder, reach: Reach) -> Self {
        Self::by_steps(builder, reach, false)
    }

    fn by_steps(builder: &PlanBuilder, reach: Reach, with_settings: bool) -> Self {
        let survey = builder.survey;
        let ours = OwnFiles::of(&survey.env);
        let is_seen = |step: &&Step| {
            let is_idle = matches!(step, Step::Put { before, after, .. } if before == after);
            // A wish for a copy makes one skill of two, though no agent's file changes.
            !is_idle
                && step
                    .paths()
                    .any(|path| !ours.hold(path) || KeptCopy::is_a_wish(&builder.plan.disk, &survey.env, path))
        };
        let steps = Vec::from_iter(builder.plan.steps().iter().filter(is_seen));
        let is_reached = |index: &usize| match reach {
            _ if steps.is_empty() => false,
            Reach::Nothing => false,
            Reach::Project => are_related(
                &builder.plan.disk,
                &survey.env.project,
                &builder.machine.envs[*index].project,
            ),
            Reach::Skills | Reach::Everything => true,
        };
        let envs = Vec::from_iter((0..builder.machine.envs.len()).filter(is_reached));
        let hides_skills = reach == Reach::Skills && !envs.is_empty();
        let disk = if hides_skills {
            concerned_only(builder, &steps, &ours, with_settings)
        } else {
            survey.disk.aside()
        };
        Self {
            disk: disk.for_many_projects(),
            envs,
        }
    }
}

fn concerned_only(builder: &PlanBuilder, steps: &[&Step], ours: &OwnFiles, with_settings: bool) -> Disk {
    let survey = builder.survey;
    let before = survey.disk.aside();
    let is_folder = |step: &&&Step| matches!(step, Step::Put { before, after, .. } if matches!(before.as_ref().or(after.as_ref()), Some(Content::Folder { .. })));
    let written = Vec::from_iter(
        steps
            .iter()
            .filter(|step| !is_folder(step))
            .flat_map(|step| step.paths()),
    );
    let touched = written
        .iter()
        .flat_map(|path| [path.to_path_buf(), before.real(path), builder.plan.disk.real(path)]);
    let touched = Vec::from_iter(touched.chain(builder.subjects.iter().cloned()));
    let mut names = names_at(survey, &touched);
    names.extend(
        builder
            .expected
            .by_sets
            .values()
            .flat_map(|by_sets| &by_sets.changed)
            .cloned(),
    );
    let concerned = survey.disk_with_only(&names);
    if !with_settings {
        return concerned;
    }
    // A skill may come by a new name, and an entry in the settings may switch more than was meant.
    let writes_settings = written.iter().any(|path| is_settings_file(path, ours));
    let after = if writes_settings { &before } else { &concerned }.with_plan_of(&builder.plan.disk);
    let news = |view: &View| {
        let is_as_before = |skill: &Skill| {
            let mut known = survey.verdicts(&skill.real).filter(|(own, _)| own.agent == view.agent);
            known.any(|(_, old)| (&old.name, old.status, old.is_off()) == (&skill.name, skill.status, skill.is_off()))
        };
        view.agent
            .scan(&after, &survey.env)
            .skills
            .into_iter()
            .filter(|skill| !is_as_before(skill))
            .map(|skill| skill.name)
            .collect::<Vec<_>>()
    };
    let count = names.len();
    names.extend(survey.views.par_iter().flat_map(news).collect::<Vec<_>>());
    if names.len() == count {
        concerned
    } else {
        survey.disk_with_only(&names)
    }
}

/// The names of the skills that lie at or below these real paths, or hold one.
fn names_at(survey: &Survey, reals: &[PathBuf]) -> HashSet<String> {
    let tops: HashSet<&OsStr> = reals.iter().map(|path| path.as_os_str()).collect();
    let holders: HashSet<&OsStr> = reals
        .iter()
        .flat_map(|path| paths::folders_above(path.as_os_str()))
        .collect();
    let is_touched = |skill: &&Skill| {
        let holds_one = paths::is_skill_md(&skill.real) && holders.contains(paths::parent(&skill.real).as_os_str());
        holds_one || skill.real.ancestors().any(|above| tops.contains(above.as_os_str()))
    };
    let touched: Vec<&Skill> = survey
        .views
        .par_iter()
        .flat_map_iter(|view| view.skills.iter().filter(is_touched))
        .collect();
    touched.into_iter().map(|skill| skill.name.clone()).collect()
}
