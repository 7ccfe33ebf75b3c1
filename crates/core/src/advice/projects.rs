//! Sets and projects as lists show them.

use crate::base::error::Result;
use crate::base::paths;
use crate::changes::{self, Inspection};
use crate::disk::Disk;
use crate::model::{AgentId, Budget, Skill, View};
use crate::projects::git::Git;
use crate::projects::record;
use crate::sets::{Membership, Projects, Report, Unmet};
use crate::store::sets::Sets;
use crate::survey::{Handle, Survey};
use rayon::prelude::*;
use serde::Serialize;
use std::path::PathBuf;
use ts_rs::TS;

/// A named group of skills.
#[derive(Clone, Debug, Serialize, TS)]
pub struct SetSummary {
    pub name: String,
    /// The names of its skills.
    pub skills: Vec<String>,
    /// The folders, packages and repositories that it has all of.
    pub sources: Vec<String>,
    /// It is on in every project that uses any set.
    pub always_on: bool,
    /// It is to load only in the projects that use it.
    pub only_in_its_projects: bool,
    /// How many of its skills are out of the folders that agents always read.
    pub shelved: usize,
    /// The folders of the projects that use it.
    pub projects: Vec<String>,
}

#[derive(Clone, Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct ProjectSummary {
    pub id: Handle,
    pub name: String,
    pub path: String,
    pub is_open: bool,
    pub sets: Vec<String>,
    /// For a worktree that has chosen no sets of its own, the name of the main checkout whose sets these are.
    pub follows: Option<String>,
    /// For one without sets, the name of a project around it that has some.
    pub lies_in: Option<String>,
    /// The skills that stay on beside its sets.
    pub kept_on: Vec<String>,
    /// Those that could.
    pub left_out: Vec<String>,
    /// Using its sets again would write something.
    pub needs_repair: bool,
    /// The skills that an agent would then gain or lose.
    pub out_of_step: Vec<String>,
    /// What would still not be as its sets say.
    pub unmet: Vec<Unmet>,
    pub agents: Vec<AgentCost>,
}

/// What one agent sends with every request.
#[derive(Clone, Debug, Serialize, TS)]
pub struct AgentCost {
    pub agent: AgentId,
    /// How many skills the model is told of.
    pub listed: usize,
    /// An estimate.
    pub tokens: u32,
    /// How much of its room for skills it would need, in percent, if it has a budget.
    pub budget_share: Option<usize>,
}

impl AgentCost {
    pub(super) fn all(survey: &Survey) -> Vec<AgentCost> {
        let cost = |view: &View| AgentCost {
            agent: view.agent,
            listed: view.listed(),
            tokens: view.skills.iter().map(Skill::tokens).sum(),
            budget_share: view.budget.map(Budget::share),
        };
        survey.views.iter().map(cost).collect()
    }
}

pub fn sets(survey: &Survey) -> Result<Vec<SetSummary>> {
    let env = &survey.env;
    let mut stored = Sets::on(&survey.disk, env)?;
    if stored.sets.is_empty() && !record::exists(&Disk::default(), &env.project) {
        return Ok(Vec::new());
    }
    let mut projects = Projects::load(&Disk::default(), &Git::new(env), env, crate::projects::all(env)?)?;
    projects.agree_with(&mut stored);
    let membership = Membership::new(survey)?;
    let is_shelved = |name: &&String| {
        membership
            .shelf
            .skills
            .get(*name)
            .is_some_and(|skill| survey.disk.exists(&skill.at))
    };
    let mut summaries = Vec::new();
    for (name, set) in &stored.sets {
        let skills = membership.names([set]);
        let folders = set.folders.iter().map(|folder| env.show_from_home(folder));
        summaries.push(SetSummary {
            name: name.clone(),
            sources: folders.chain(set.origins.iter().cloned()).collect(),
            always_on: set.always_on,
            only_in_its_projects: set.shelved,
            shelved: skills.iter().filter(is_shelved).count(),
            projects: projects
                .users_of(name)
                .map(|folder| folder.display().to_string())
                .collect(),
            skills: skills.into_iter().collect(),
        });
    }
    Ok(summaries)
}

/// The open one first, and then those that use sets.
pub fn known(survey: &Survey) -> Result<Vec<ProjectSummary>> {
    let inspection = changes::inspect_sets(survey)?;
    let mut projects = summaries(survey, &inspection, Vec::from_iter(inspection.projects.0.keys()));
    projects.sort_by_key(|project| (!project.is_open, project.sets.is_empty()));
    Ok(projects)
}

pub fn using_sets(survey: &Survey, inspection: &Inspection) -> Vec<ProjectSummary> {
    summaries(
        survey,
        inspection,
        inspection.reports.iter().map(|report| &report.project).collect(),
    )
}

fn summaries(survey: &Survey, inspection: &Inspection, folders: Vec<&PathBuf>) -> Vec<ProjectSummary> {
    // The user's own skills are read once for all, and other projects' folders are not watched.
    let disk = survey.disk.without(&[]).for_many_projects();
    let agents = survey.agents();
    let projects = &inspection.projects;
    let summary = |project: &PathBuf| {
        let none = Report::default();
        let report = inspection
            .reports
            .iter()
            .find(|report| report.project == *project)
            .unwrap_or(&none);
        let sets = projects.chosen(project);
        let above = project
            .ancestors()
            .skip(1)
            .find(|above| sets.is_empty() && !projects.chosen(above).is_empty());
        let lost_sets = !sets.is_disjoint(&inspection.lost_sets);
        ProjectSummary {
            id: Handle::of(project),
            name: paths::file_name(project),
            path: survey.env.show_from_home(project),
            is_open: *project == survey.env.project,
            sets: sets.iter().cloned().collect(),
            follows: projects
                .followed(project)
                .map(|main| paths::file_name(&main.env.project)),
            lies_in: above.map(paths::file_name),
            kept_on: projects.kept_on(project).into_keys().collect(),
            left_out: report.left_out.iter().cloned().collect(),
            needs_repair: report.writes || lost_sets,
            out_of_step: report.changed.iter().cloned().collect(),
            unmet: report.unmet.clone(),
            agents: AgentCost::all(&Survey::of(disk.clone(), survey.env.in_project(project), &agents)),
        }
    };
    folders.into_par_iter().map(summary).collect()
}
