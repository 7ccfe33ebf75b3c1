//! Advice on what keeps skills from loading as they should.

use super::projects::ProjectSummary;
use super::{Advice, AdviceKind, Adviser, NextStep};
use crate::base::error::Result;
use crate::base::language::{Phrase, msg};
use crate::base::reason::Code;
use crate::changes::{Inspection, fit};
use crate::checks::{Report, Severity};
use crate::model::{Skill, Status, View};
use crate::survey::Handle;
use std::collections::{BTreeSet, HashSet};
use std::path::Path;

/// More skills than this with a key are one piece of advice.
const SECRETS_NAMED: usize = 3;

impl<'a> Adviser<'a> {
    pub(super) fn secrets(&mut self) {
        let holders: Vec<_> = self
            .reports
            .iter()
            .filter_map(|report| Some((report, report.findings.iter().find(|finding| finding.code == "secret")?)))
            .collect();
        let gain = || msg!("It is sent to the model whenever the skill is used.");
        if holders.len() > SECRETS_NAMED {
            let title = msg!("{count} skills hold a key or token", count = holders.len());
            self.advise(AdviceKind::Secret, title, gain(), NextStep::ShowProblems)
                .skills = holders.iter().map(|(report, _)| report.name.clone()).collect();
            return;
        }
        for (report, finding) in holders {
            let step = NextStep::ShowLine {
                skill: report.skill.clone(),
                file: finding.file.clone(),
                line: finding.line,
            };
            self.advise(
                AdviceKind::Secret,
                msg!("{name} holds a key or token", name = report.name),
                gain(),
                step,
            )
            .skills = vec![report.name.clone()];
        }
    }

    pub(super) fn settings(&mut self, view: &View) {
        let is_grave = |code| {
            matches!(
                code,
                Code::SettingsFatal | Code::SettingsUnparsable | Code::SettingsVoided
            )
        };
        if let Some(problem) = view.problems.iter().find(|problem| is_grave(problem.code)) {
            let title = msg!("{agent} cannot use its settings", agent = view.agent.title());
            self.advise(
                AdviceKind::Settings,
                title,
                view.agent.explain(problem, &self.survey.env),
                NextStep::ShowProblems,
            )
            .agent = Some(view.agent);
        }
    }

    fn real_file(&self, report: &Report) -> Option<std::path::PathBuf> {
        Some(self.survey.target(&report.skill).ok()?.real)
    }

    /// Returns their real files.
    pub(super) fn rejected(&mut self) -> HashSet<&'a Path> {
        let mut rejections = Vec::from_iter(
            self.survey
                .all_skills()
                .filter(|(_, skill)| skill.status == Status::Rejected),
        );
        let files = HashSet::from_iter(rejections.iter().map(|(_, skill)| &*skill.real));
        let has_fix = |report: &&Report| {
            report
                .findings
                .iter()
                .any(|finding| finding.severity == Severity::Error && finding.fix.is_some())
        };
        let is_rejected = |report: &&Report| self.real_file(report).is_some_and(|real| files.contains(&*real));
        let fixable = Vec::from_iter(self.reports.iter().filter(has_fix).filter(is_rejected));
        // What has just broken outside is better restored than mended by hand.
        rejections.retain(|(_, skill)| {
            !self.tells_of(AdviceKind::Lost, &skill.name) || fixable.iter().any(|report| report.name == skill.name)
        });
        let fixable = Vec::from_iter(fixable.iter().map(|report| report.skill.clone()));
        let mut named = HashSet::new();
        let first_verdicts = rejections.iter().filter(|(_, skill)| named.insert(&skill.real));
        let names = Vec::from_iter(first_verdicts.map(|(_, skill)| skill.name.clone()));
        let Some((view, cause)) = rejections
            .first()
            .and_then(|(view, skill)| Some((view, skill.reason.as_ref()?)))
        else {
            return files;
        };
        let agents: BTreeSet<_> = rejections.iter().map(|(view, _)| view.agent).collect();
        let title = match agents.len() {
            1 => msg!(
                "{agent} rejects {names}",
                agent = view.agent.title(),
                names = Phrase::skills(&names)
            ),
            count if names.len() == 1 => msg!("{count} of your agents reject {name}", count, name = names[0]),
            _ => msg!("Some of your agents reject {names}", names = Phrase::skills(&names)),
        };
        let fix = NextStep::Fix {
            skills: fixable.clone(),
        };
        let can_fix = !fixable.is_empty() && self.does_something(&fix);
        let gain = match if can_fix { fixable.len() } else { 0 } {
            _ if names.len() == 1 => view.agent.explain(cause, &self.survey.env),
            0 => msg!("They will load once you fix their frontmatter by hand."),
            count => msg!("{count} of those skills can be fixed automatically.", count),
        };
        let step = if can_fix { fix } else { NextStep::ShowProblems };
        let advice = self.advise(AdviceKind::Rejected, title, gain, step);
        advice.skills = names;
        advice.agent = (agents.len() == 1).then_some(view.agent);
        files
    }

    pub(super) fn budget(&mut self, view: &View) -> Result<()> {
        let Some(budget) = view.budget.filter(|budget| budget.needed > budget.limit) else {
            return Ok(());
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
        let agent = view.agent;
        let title = msg!(
            "{agent} is at {share}% of its budget",
            agent = agent.title(),
            share = budget.share()
        );
        let (gain, step) = match fit::obstacle_in(self.survey, view)? {
            Some(obstacle) => (obstacle, NextStep::ShowListing { agent }),
            None => (
                msg!(
                    "Descriptions are cut short for {names}. Make room by choosing which skills it can do without.",
                    names = Phrase::skills(&names)
                ),
                NextStep::Fit { agent },
            ),
        };
        let advice = self.advise(AdviceKind::OverBudget, title, gain, step);
        advice.skills = names;
        advice.agent = Some(agent);
        Ok(())
    }

    pub(super) fn out_of_step(&mut self, projects: &[ProjectSummary], inspection: &Inspection) {
        if let Some(first) = inspection.doubled.first() {
            let names = Vec::from_iter(inspection.doubled.iter().map(|target| target.name.clone()));
            let title = msg!(
                "Another copy of {names} loads everywhere",
                names = Phrase::skills(&names)
            );
            let gain = msg!("Yours loads only in its set's projects. Keep one of the two.");
            self.advise(
                AdviceKind::Namesakes,
                title,
                gain,
                NextStep::ShowSkill {
                    skill: Handle::of(&first.path),
                },
            )
            .skills = names;
        }
        if !inspection.misplaced.is_empty() {
            let names = Phrase::skills(&inspection.misplaced);
            let title = msg!("Your sets do not match where {names} can load", names);
            let gain = msg!("A repair moves each skill to where its sets say.");
            self.advise_repair(title, gain, NextStep::RepairSets).skills =
                inspection.misplaced.iter().cloned().collect();
            // That repair takes in every project.
            return;
        }
        let projects = Vec::from_iter(projects.iter().filter(|project| project.needs_repair));
        let (title, step) = match projects[..] {
            [] => return,
            [project] => (
                msg!("{project} does not match its sets", project = project.name),
                NextStep::UseSets {
                    project: project.id.clone(),
                    sets: project.sets.clone(),
                },
            ),
            _ => (
                msg!("{count} projects do not match their sets", count = projects.len()),
                NextStep::RepairSets,
            ),
        };
        let names = BTreeSet::from_iter(projects.iter().flat_map(|project| &project.out_of_step));
        let gain = match names.len() {
            0 => msg!("A repair brings its settings up to date, and keeps them out of git."),
            _ => msg!(
                "A repair switches {names} on or off, as the sets say.",
                names = Phrase::skills(names.iter().copied())
            ),
        };
        self.advise_repair(title, gain, step).skills = names.into_iter().cloned().collect();
    }

    fn advise_repair(&mut self, title: Phrase, gain: Phrase, step: NextStep) -> &mut Advice {
        let step = if self.does_something(&step) {
            step
        } else {
            NextStep::ShowProjects
        };
        self.advise(AdviceKind::OutOfStep, title, gain, step)
    }

    pub(super) fn other_errors(&mut self, rejected: &HashSet<&Path>) {
        let has_error = |report: &&Report| {
            report
                .findings
                .iter()
                .any(|finding| finding.severity == Severity::Error && finding.code != "secret")
        };
        let is_told = |report: &&Report| {
            self.tells_of(AdviceKind::Unread, &report.name)
                || self.real_file(report).is_some_and(|real| rejected.contains(&*real))
        };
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
            msg!("Your agents may misread such a skill, and others may drop it.")
        } else {
            msg!("Only agents that you do not have drop or misread such a skill.")
        };
        let names: Vec<_> = reports.iter().map(|report| report.name.clone()).collect();
        let title = Phrase::counted(
            names.len(),
            msg!("{name} has an error", name = names[0]),
            msg!("{count} skills have errors", count = names.len()),
        );
        self.advise(AdviceKind::OtherErrors, title, gain, NextStep::ShowProblems)
            .skills = names;
    }
}
