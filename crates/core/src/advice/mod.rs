//! What to do first: a few ranked actions across all agents, each with its gain and one step.

pub mod projects;
pub mod verdicts;

use crate::base::error::Result;
use crate::base::language::{Phrase, say};
use crate::base::reason::Code;
use crate::checks::{Report, Severity};
use crate::model::{AgentId, RootKind, Scope, Skill, Status, View};
use crate::survey::{Handle, Survey, likeness};
use projects::{AgentCost, ProjectSummary};
use rayon::prelude::*;
use serde::Serialize;
use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::path::Path;
use ts_rs::TS;

/// More skills than this with a key are one piece of advice.
const SECRETS_NAMED: usize = 3;

/// The state of all skills at a glance.
#[derive(Clone, Debug, Serialize, TS)]
pub struct Checkup {
    /// The most important first.
    pub actions: Vec<Advice>,
    /// Each agent's count and cost.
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
    pub step: Step,
}

/// From the most to the least important.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, TS)]
#[serde(rename_all = "kebab-case")]
pub enum AdviceKind {
    /// A skill holds a key or token.
    Secret,
    /// An agent cannot use one of its settings files.
    Settings,
    /// An agent rejects skills.
    Rejected,
    /// An agent's skills need more than its budget.
    OverBudget,
    /// A project's skills are not those of its sets.
    OutOfStep,
    /// Identical copies can be merged.
    Copies,
    /// An agent lacks skills that others have.
    Unshared,
    /// Errors that cost none of the user's agents a skill.
    OtherErrors,
}

/// What the window's button does.
#[derive(Clone, Debug, Serialize, TS)]
#[serde(tag = "to", rename_all = "kebab-case")]
pub enum Step {
    ShowLine { skill: Handle, file: String, line: u32 },
    ShowProblems,
    Fix { skills: Vec<Handle> },
    Fit { agent: AgentId },
    UseSets { project: Handle, sets: Vec<String> },
    Merge,
    Share { agents: Vec<AgentId>, skills: Vec<Handle> },
}

type ByName<'a> = BTreeMap<&'a str, Vec<(&'a View, &'a Skill)>>;

struct Adviser<'a> {
    survey: &'a Survey,
    reports: &'a [Report],
    actions: Vec<Advice>,
}

/// `reports` are the checks' on every skill, or on those that have findings.
pub fn checkup(survey: &Survey, reports: &[Report]) -> Result<Checkup> {
    let projects = projects::using_sets(survey)?;
    let mut adviser = Adviser {
        survey,
        reports,
        actions: Vec::new(),
    };
    adviser.secrets();
    let rejected = adviser.rejected();
    for view in survey.views.iter().filter(|view| view.agent.is_verified()) {
        adviser.settings(view);
        adviser.budget(view);
    }
    adviser.out_of_step(&projects);
    let own_skills = adviser.own_skills();
    adviser.copies(&own_skills);
    adviser.unshared(&own_skills);
    adviser.other_errors(&rejected);
    adviser.actions.sort_by_key(|advice| advice.kind);
    Ok(Checkup {
        actions: adviser.actions,
        agents: AgentCost::all(survey),
        projects,
    })
}

fn counted(names: &[String]) -> Phrase {
    Phrase::counted(
        names.len(),
        Phrase::verbatim(names.concat()),
        say!("{count} skills", count = names.len()),
    )
}

fn command(words: &[&str]) -> String {
    format!(
        "skillscope {}",
        shlex::try_join(words.iter().copied()).unwrap_or_default()
    )
}

impl<'a> Adviser<'a> {
    fn advise(&mut self, kind: AdviceKind, title: Phrase, gain: Phrase, step: Step) -> &mut Advice {
        let place = &self.survey.place;
        let command = match &step {
            Step::ShowLine { .. } | Step::ShowProblems => command(&["check"]),
            Step::Fix { .. } => command(&["check", "--fix"]),
            Step::Fit { agent } => command(&["fit", "--agent", agent.id()]),
            Step::Merge => command(&["dedupe"]),
            Step::Share { agents, .. } => command(&["share", "--agent", agents[0].id(), "SKILL"]),
            Step::UseSets { project, sets } => command(
                &["set", "use", "--project", project.text()]
                    .into_iter()
                    .chain(sets.iter().map(String::as_str))
                    .collect::<Vec<_>>(),
            ),
        };
        self.actions.push_mut(Advice {
            kind,
            title: place.word(title),
            gain: place.word(gain),
            skills: Vec::new(),
            agent: None,
            command,
            step,
        })
    }

    fn secrets(&mut self) {
        let holders: Vec<_> = self
            .reports
            .iter()
            .filter_map(|report| Some((report, report.findings.iter().find(|finding| finding.code == "secret")?)))
            .collect();
        let gain = || say!("It is sent to the model whenever the skill is used.");
        if holders.len() > SECRETS_NAMED {
            let title = say!("{count} skills hold a key or token", count = holders.len());
            self.advise(AdviceKind::Secret, title, gain(), Step::ShowProblems)
                .skills = holders.iter().map(|(report, _)| report.name.clone()).collect();
            return;
        }
        for (report, finding) in holders {
            let step = Step::ShowLine {
                skill: report.skill.clone(),
                file: finding.file.clone(),
                line: finding.line,
            };
            self.advise(
                AdviceKind::Secret,
                say!("{name} holds a key or token", name = report.name),
                gain(),
                step,
            )
            .skills = vec![report.name.clone()];
        }
    }

    fn settings(&mut self, view: &View) {
        let is_grave = |code| {
            matches!(
                code,
                Code::SettingsFatal | Code::SettingsUnparsable | Code::SettingsVoided
            )
        };
        if let Some(problem) = view.problems.iter().find(|problem| is_grave(problem.code)) {
            let title = say!("{agent} cannot use its settings", agent = view.agent.title());
            self.advise(
                AdviceKind::Settings,
                title,
                view.agent.explain(problem, &self.survey.place),
                Step::ShowProblems,
            )
            .agent = Some(view.agent);
        }
    }

    fn real_file(&self, report: &Report) -> Option<std::path::PathBuf> {
        Some(self.survey.target(&report.skill).ok()?.real)
    }

    /// Returns their real files.
    fn rejected(&mut self) -> HashSet<&'a Path> {
        let rejections: Vec<_> = self
            .survey
            .all_skills()
            .filter(|(view, skill)| view.agent.is_verified() && skill.status == Status::Rejected)
            .collect();
        let mut files = HashSet::new();
        let mut names = Vec::new();
        for (_, skill) in &rejections {
            if files.insert(&*skill.real) {
                names.push(skill.name.clone());
            }
        }
        let Some((view, cause)) = rejections
            .first()
            .and_then(|(view, skill)| Some((view, skill.reason.as_ref()?)))
        else {
            return files;
        };
        let agents: BTreeSet<_> = rejections.iter().map(|(view, _)| view.agent).collect();
        let has_fix = |report: &&Report| {
            report
                .findings
                .iter()
                .any(|finding| finding.severity == Severity::Error && finding.fix.is_some())
        };
        let is_rejected = |report: &&Report| self.real_file(report).is_some_and(|real| files.contains(&*real));
        let fixable: Vec<_> = self
            .reports
            .iter()
            .filter(has_fix)
            .filter(is_rejected)
            .map(|report| report.skill.clone())
            .collect();
        let title = match agents.len() {
            1 => say!(
                "{agent} rejects {names}",
                agent = view.agent.title(),
                names = counted(&names)
            ),
            count => say!("{count} of your agents reject {names}", count, names = counted(&names)),
        };
        let gain = match fixable.len() {
            _ if names.len() == 1 => view.agent.explain(cause, &self.survey.place),
            0 => say!("They load once their frontmatter is mended by hand."),
            count => say!("A fix that needs no guess is ready for {count} of them.", count),
        };
        let step = if fixable.is_empty() {
            Step::ShowProblems
        } else {
            Step::Fix { skills: fixable }
        };
        let advice = self.advise(AdviceKind::Rejected, title, gain, step);
        advice.skills = names;
        advice.agent = (agents.len() == 1).then_some(view.agent);
        files
    }

    fn budget(&mut self, view: &View) {
        let Some(budget) = view.budget.filter(|budget| budget.needed > budget.limit) else {
            return;
        };
        let is_cut = |skill: &&Skill| {
            skill
                .reason
                .as_ref()
                .is_some_and(|reason| matches!(reason.code, Code::NoRoom | Code::Shortened | Code::LeftOut))
        };
        let names: Vec<_> = view
            .skills
            .iter()
            .filter(is_cut)
            .map(|skill| skill.name.clone())
            .collect();
        let title = say!(
            "{agent} is {share}% over its budget",
            agent = view.agent.title(),
            share = budget.share() - 100
        );
        let gain = say!(
            "It cuts {names} short, whichever they are. Make room from those that you use least instead.",
            names = counted(&names)
        );
        let advice = self.advise(AdviceKind::OverBudget, title, gain, Step::Fit { agent: view.agent });
        advice.skills = names;
        advice.agent = Some(view.agent);
    }

    fn out_of_step(&mut self, projects: &[ProjectSummary]) {
        for project in projects.iter().filter(|project| !project.out_of_step.is_empty()) {
            let title = say!("{project} is out of step with its sets", project = project.name);
            let gain = say!(
                "Using them again switches {names}.",
                names = counted(&project.out_of_step)
            );
            let step = Step::UseSets {
                project: project.id.clone(),
                sets: project.sets.clone(),
            };
            self.advise(AdviceKind::OutOfStep, title, gain, step)
                .skills
                .clone_from(&project.out_of_step);
        }
    }

    /// The user's own skills: neither a project's nor a package's.
    fn own_skills(&self) -> ByName<'a> {
        let mut skills = ByName::new();
        for (view, skill) in self.survey.all_skills().filter(|(_, skill)| skill.status.is_accepted()) {
            let root = view.root_of(skill);
            if root.scope == Scope::User
                && matches!(root.kind, RootKind::Standard | RootKind::Shared | RootKind::Settings)
            {
                skills.entry(&*skill.name).or_default().push((view, skill));
            }
        }
        skills
    }

    fn copies(&mut self, own_skills: &ByName) {
        let survey = self.survey;
        let disk = survey.disk.fresh();
        let has_twins = |copies: &[(&View, &Skill)]| {
            let files: BTreeSet<_> = copies.iter().map(|(_, skill)| skill.real.as_os_str()).collect();
            let mut seen = HashSet::new();
            files.len() > 1
                && files
                    .iter()
                    .filter_map(|real| likeness::fingerprint(survey, &disk, Path::new(real)))
                    .any(|print| !seen.insert(print))
        };
        let names: Vec<_> = own_skills
            .par_iter()
            .filter(|(_, copies)| has_twins(copies))
            .map(|(&name, _)| name.to_owned())
            .collect();
        if !names.is_empty() {
            let title = say!("There are identical copies of {names}", names = counted(&names));
            self.advise(
                AdviceKind::Copies,
                title,
                say!("With one copy, an edit reaches every agent."),
                Step::Merge,
            )
            .skills = names;
        }
    }

    fn unshared(&mut self, own_skills: &ByName) {
        let survey = self.survey;
        let shown: Vec<_> = AgentId::recorded()
            .filter(|agent| survey.view(*agent).is_ok())
            .collect();
        let mut agents = BTreeSet::new();
        let mut names = Vec::new();
        let mut skills = Vec::new();
        for (&name, copies) in own_skills {
            let same_files = copies.iter().flat_map(|(_, skill)| survey.verdicts(&skill.real));
            let knowers: HashSet<_> = survey
                .named(name)
                .chain(same_files)
                .filter(|(_, skill)| skill.status != Status::Skipped)
                .map(|(view, _)| view.agent)
                .collect();
            let lacking: Vec<_> = shown.iter().filter(|agent| !knowers.contains(agent)).collect();
            let usable = copies
                .iter()
                .find(|(view, skill)| skill.is_usable() && shown.contains(&view.agent));
            if let Some((_, skill)) = usable
                && !lacking.is_empty()
            {
                agents.extend(lacking);
                names.push(name.to_owned());
                skills.push(Handle::of(&skill.path));
            }
        }
        let agents: Vec<AgentId> = agents.into_iter().collect();
        let (title, agent) = match agents[..] {
            [] => return,
            [only] => (
                say!(
                    "{agent} cannot see {names}",
                    agent = only.title(),
                    names = counted(&names)
                ),
                Some(only),
            ),
            _ => (
                say!("Only some of your agents see {names}", names = counted(&names)),
                None,
            ),
        };
        let gain = say!("A link gives an agent what lies in a folder that it does not read.");
        let advice = self.advise(AdviceKind::Unshared, title, gain, Step::Share { agents, skills });
        advice.skills = names;
        advice.agent = agent;
    }

    fn other_errors(&mut self, rejected: &HashSet<&Path>) {
        let has_error = |report: &&Report| {
            report
                .findings
                .iter()
                .any(|finding| finding.severity == Severity::Error && finding.code != "secret")
        };
        let is_told = |report: &&Report| self.real_file(report).is_some_and(|real| rejected.contains(&*real));
        let reports: Vec<_> = self
            .reports
            .iter()
            .filter(has_error)
            .filter(|report| !is_told(report))
            .collect();
        if reports.is_empty() {
            return;
        }
        let affected = reports
            .iter()
            .flat_map(|report| &report.findings)
            .flat_map(|finding| &finding.agents);
        let gain = if affected.into_iter().any(|agent| self.survey.view(*agent).is_ok()) {
            say!("Your agents may misread them, and others may drop them.")
        } else {
            say!("Only agents that you do not have drop or misread them.")
        };
        let names: Vec<_> = reports.iter().map(|report| report.name.clone()).collect();
        let title = say!("There are errors in {names}", names = counted(&names));
        self.advise(AdviceKind::OtherErrors, title, gain, Step::ShowProblems)
            .skills = names;
    }
}
