//! What to do first: a few ranked actions across all agents, each with its gain and one step.
//!
//! Working down the list ends. A change is offered only if planning it gives steps, and none takes back an earlier one:
//! nothing is shared with an agent that has no room.

pub mod activity;
mod faults;
mod looks;
pub mod projects;
mod sharing;
pub mod sources;
mod tidying;
pub mod unused;
pub mod verdicts;

use crate::base::error::Result;
use crate::base::language::Phrase;
use crate::changes::{self, Intent};
use crate::checks::Report;
use crate::model::{AgentId, Scope};
use crate::os::environment::Environment;
use crate::review::installed::Reviewed;
use crate::store::dismissed;
use crate::survey::{Handle, Survey, Target};
use projects::{AgentCost, ProjectSummary};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

/// The state of all skills on one page.
#[derive(Clone, Debug, Serialize, TS)]
pub struct Checkup {
    /// The most important first.
    pub actions: Vec<Advice>,
    /// How many more the user has dismissed.
    pub dismissed: usize,
    /// What is not as it could be, and that no action would mend.
    pub remarks: Vec<String>,
    pub agents: Vec<AgentCost>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[ts(optional, as = "Option<_>")]
    pub projects: Vec<ProjectSummary>,
}

/// One thing worth doing.
#[derive(Clone, Debug, Serialize, TS)]
pub struct Advice {
    pub kind: AdviceKind,
    /// What is the matter.
    pub title: String,
    /// What mending it gains.
    pub gain: String,
    /// The names of the skills concerned.
    pub skills: Vec<String>,
    /// The agent concerned, if it is only one.
    pub agent: Option<AgentId>,
    /// The command that mends it, or that shows more.
    pub command: String,
    pub step: NextStep,
}

/// From the most to the least important.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, TS)]
#[serde(rename_all = "kebab-case")]
pub enum AdviceKind {
    /// A skill can do something that a careful person would want to see. Only accepting that ends it.
    Look,
    /// Something outside has removed a skill, overwritten an edit, or kept an agent from loading one.
    Lost,
    /// A skill holds a key or token.
    Secret,
    /// An agent cannot use one of its settings files.
    Settings,
    Rejected,
    /// A project's skills are not those of its sets.
    OutOfStep,
    OverBudget,
    DeadLinks,
    /// Skills of one name differ.
    Namesakes,
    /// Identical copies can be merged.
    Copies,
    /// No agent reads some skills.
    Unread,
    /// An agent lacks skills that others have.
    Unshared,
    /// Errors that cost none of the user's agents a skill.
    OtherErrors,
}

/// What the window's button does.
#[derive(Clone, Debug, Serialize, TS)]
#[serde(tag = "to", rename_all = "kebab-case")]
pub enum NextStep {
    ShowLine {
        skill: Handle,
        file: String,
        line: u32,
    },
    ShowSkill {
        skill: Handle,
    },
    ShowListing {
        agent: AgentId,
    },
    ShowProblems,
    ShowCollisions,
    ShowProjects,
    ShowActivity,
    ShowReview,
    Fix {
        skills: Vec<Handle>,
    },
    Fit {
        agent: AgentId,
    },
    UseSets {
        project: Handle,
        sets: Vec<String>,
    },
    RepairSets,
    Trash {
        skills: Vec<Handle>,
    },
    Merge {
        names: Vec<String>,
    },
    Share {
        agents: Vec<AgentId>,
        skills: Vec<Handle>,
        scope: Scope,
    },
}

impl NextStep {
    /// `None` for a step that only shows something, or that first lets the user choose.
    pub fn intent(&self) -> Option<Intent> {
        use NextStep::*;
        Some(match self.clone() {
            Fix { skills } => Intent::Fix { skills, code: None },
            UseSets { project, sets } => Intent::UseSets {
                sets,
                project: Some(project),
            },
            RepairSets => Intent::RepairSets,
            Trash { skills } => Intent::Trash { skills },
            Merge { names } => Intent::Dedupe { names },
            Share { agents, skills, scope } => Intent::Share {
                skills,
                agents,
                scope: Some(scope),
                copy: false,
            },
            Fit { .. }
            | ShowLine { .. }
            | ShowSkill { .. }
            | ShowListing { .. }
            | ShowProblems
            | ShowCollisions
            | ShowActivity
            | ShowReview
            | ShowProjects => return None,
        })
    }

    fn command(&self, survey: &Survey) -> String {
        use NextStep::*;
        let (start, rest): (&[&str], Vec<&str>) = match self {
            ShowLine { .. } | ShowProblems => (&["check"], vec![]),
            ShowSkill { skill } => (&["why"], vec![skill.text()]),
            ShowListing { agent } => (&["prompt", "--agent"], vec![agent.id()]),
            ShowCollisions => (&["list"], vec![]),
            ShowProjects => (&["set", "list"], vec![]),
            ShowReview => (&["review"], vec![]),
            ShowActivity => (&["changes"], vec![]),
            Fix { .. } => (&["check", "--fix"], vec![]),
            Fit { agent } => (&["fit", "--agent"], vec![agent.id()]),
            UseSets { project, sets } => (
                &["set", "use", "--project", project.text()],
                sets.iter().map(String::as_str).collect(),
            ),
            RepairSets => (&["set", "repair"], vec![]),
            Trash { skills } => (&["remove"], skills.iter().map(Handle::text).collect()),
            Merge { .. } => (&["dedupe"], vec![]),
            Share { agents, skills, scope } => (
                match scope {
                    Scope::User => &["share", "--keep-going", "--agent"],
                    Scope::Project => &["share", "--keep-going", "--scope", "project", "--agent"],
                },
                [agents[0].id()]
                    .into_iter()
                    .chain(skills.iter().map(|skill| shortest_name(survey, skill)))
                    .collect(),
            ),
        };
        format!(
            "skillscope {}",
            shlex::try_join(start.iter().copied().chain(rest)).unwrap_or_default()
        )
    }
}

/// How a command names the skill: by its name, unless that fits another file too.
fn shortest_name<'a>(survey: &'a Survey, handle: &'a Handle) -> &'a str {
    let only = |target: Target| {
        let (_, first) = survey.named(&target.name).next()?;
        let is_plain = !first.name.starts_with('-') && !first.name.contains(std::path::is_separator);
        (is_plain && survey.named(&target.name).all(|(_, other)| other.real == target.real)).then_some(&*first.name)
    };
    survey.target(handle).ok().and_then(only).unwrap_or(handle.text())
}

struct Adviser<'a> {
    survey: &'a Survey,
    reports: &'a [Report],
    actions: Vec<Advice>,
    remarks: Vec<Phrase>,
}

/// `reports` are the checks' on every skill, or on those that have findings.
pub fn checkup(survey: &Survey, reports: &[Report], reviewed: &[Reviewed]) -> Result<Checkup> {
    let inspection = changes::inspect_sets(survey)?;
    let projects = projects::using_sets(survey, &inspection);
    let mut adviser = Adviser {
        survey,
        reports,
        actions: Vec::new(),
        remarks: Vec::new(),
    };
    adviser.looks(reviewed);
    adviser.losses();
    adviser.secrets();
    let rejected = adviser.rejected();
    for view in &survey.views {
        adviser.settings(view);
        adviser.budget(view)?;
    }
    adviser.out_of_step(&projects, &inspection);
    adviser.dead_links();
    adviser.copies();
    adviser.unread();
    adviser.unshared();
    adviser.other_errors(&rejected);
    adviser.actions.sort_by_key(|advice| advice.kind);
    let dismissed = dismissed::keys(&survey.env)?;
    let is_dismissed = |advice: &Advice| {
        keys(advice.kind, advice.agent, &advice.skills)
            .iter()
            .all(|key| dismissed.contains(key))
    };
    let (dismissed, actions): (Vec<_>, _) = adviser.actions.into_iter().partition(is_dismissed);
    let remarks = adviser
        .remarks
        .into_iter()
        .map(|remark| survey.env.translate(remark))
        .collect();
    Ok(Checkup {
        actions,
        dismissed: dismissed.len(),
        remarks,
        agents: AgentCost::all(survey),
        projects,
    })
}

/// The item stays away until it is about a skill that it was not about before.
pub fn dismiss(env: &Environment, kind: AdviceKind, agent: Option<AgentId>, skills: &[String]) -> Result<()> {
    match kind {
        AdviceKind::Look => Ok(()),
        AdviceKind::Lost => activity::dismiss_losses(env, skills),
        _ => dismissed::add(env, keys(kind, agent, skills)),
    }
}

fn keys(kind: AdviceKind, agent: Option<AgentId>, skills: &[String]) -> Vec<String> {
    let key = |subject: &str| format!("{} {subject}", serde_json::json!(kind).as_str().unwrap_or_default());
    match (kind, agent) {
        (AdviceKind::Settings | AdviceKind::OverBudget, Some(agent)) => vec![key(agent.id())],
        _ if skills.is_empty() => vec![key("")],
        _ => skills.iter().map(|name| key(name)).collect(),
    }
}

impl Adviser<'_> {
    fn advise(&mut self, kind: AdviceKind, title: Phrase, gain: Phrase, step: NextStep) -> &mut Advice {
        let env = &self.survey.env;
        self.actions.push_mut(Advice {
            kind,
            title: env.translate(title),
            gain: env.translate(gain),
            skills: Vec::new(),
            agent: None,
            command: step.command(self.survey),
            step,
        })
    }

    /// Whether advice of this kind has been given on the skill.
    fn tells_of(&self, kind: AdviceKind, name: &String) -> bool {
        (self.actions.iter()).any(|advice| advice.kind == kind && advice.skills.contains(name))
    }

    fn does_something(&self, step: &NextStep) -> bool {
        step.intent()
            .is_some_and(|intent| changes::does_something(self.survey, &intent))
    }
}
