//! Sets and projects as lists show them.

use crate::base::error::Result;
use crate::base::paths;
use crate::model::{AgentId, Budget, Skill, View};
use crate::sets::Membership;
use crate::store::sets::{ProjectSets, Sets};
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
    /// The skills that are on although its sets leave them out, or the reverse.
    pub out_of_step: Vec<String>,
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
        survey
            .views
            .iter()
            .filter(|view| view.agent.is_verified())
            .map(cost)
            .collect()
    }
}

pub fn sets(survey: &Survey) -> Result<Vec<SetSummary>> {
    let env = &survey.env;
    let stored = Sets::on(&survey.disk, env)?;
    if stored.sets.is_empty() {
        return Ok(Vec::new());
    }
    let projects = ProjectSets::all(&survey.disk, env)?;
    let membership = Membership::new(survey)?;
    let mut summaries = Vec::new();
    for (name, set) in &stored.sets {
        let skills = membership.names([set]);
        let users = projects.iter().filter(|(_, project)| project.sets.contains(name));
        summaries.push(SetSummary {
            name: name.clone(),
            sources: set
                .folders
                .iter()
                .map(|folder| env.show_from_home(folder))
                .chain(set.origins.iter().cloned())
                .collect(),
            always_on: set.always_on,
            shelved: skills
                .iter()
                .filter(|skill| stored.shelved.contains_key(*skill))
                .count(),
            projects: users.map(|(_, record)| record.project.display().to_string()).collect(),
            skills: skills.into_iter().collect(),
        });
    }
    Ok(summaries)
}

/// The open one first, and then those that use sets.
pub fn known(survey: &Survey) -> Result<Vec<ProjectSummary>> {
    let mut projects = summaries(survey, Vec::from_iter(crate::projects::all(&survey.env)?))?;
    projects.sort_by_key(|project| (!project.is_open, project.sets.is_empty()));
    Ok(projects)
}

pub fn using_sets(survey: &Survey) -> Result<Vec<ProjectSummary>> {
    let records = ProjectSets::all(&survey.disk, &survey.env)?;
    let folders = records.iter().map(|(_, record)| record.project.to_path_buf());
    summaries(
        survey,
        folders.filter(|folder| crate::os::files::is_folder(folder)).collect(),
    )
}

fn summaries(survey: &Survey, folders: Vec<PathBuf>) -> Result<Vec<ProjectSummary>> {
    let sets = Sets::on(&survey.disk, &survey.env)?;
    // The user's own skills are read once for all, and other projects' folders are not watched.
    let disk = survey.disk.without(&[]);
    let agents = survey.agents();
    let summary = |project: PathBuf| {
        let env = survey.env.in_project(&project);
        let (_, record) = ProjectSets::of(&disk, &env)?;
        let mut there = Survey::of(disk.clone(), env.clone(), &agents);
        let costs = AgentCost::all(&there);
        if !record.sets.is_empty() && there.views.iter().any(|view| !view.trusted) {
            there = Survey::of(disk.clone(), env.as_trusted(), &agents);
        }
        Ok(ProjectSummary {
            id: Handle::of(&project),
            name: paths::file_name(&project),
            path: survey.env.show_from_home(&project),
            is_open: project == survey.env.project,
            out_of_step: crate::changes::out_of_step(&there, &sets, &record)?
                .into_iter()
                .collect(),
            sets: record
                .sets
                .into_iter()
                .filter(|name| sets.sets.contains_key(name))
                .collect(),
            agents: costs,
        })
    };
    folders.into_par_iter().map(summary).collect()
}
