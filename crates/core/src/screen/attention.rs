//! Findings and usage for the window. Both are slow, so they are worked out on demand and kept for the survey.

use super::session::Session;
use crate::base::error::{Error, Result};
use crate::base::mutex::locked;
use crate::checks::safety::{self, Point};
use crate::checks::{CHECKS, Finding, Report, Severity, Subject};
use crate::model::{AgentId, Status};
use crate::store::config::Config;
use crate::survey::{Handle, Survey};
use crate::usage::{Usage, Uses};
use serde::Serialize;
use std::collections::{BTreeMap, HashSet};
use ts_rs::TS;

/// The most findings of one check that the window is sent.
const SHOWN: usize = 100;

#[derive(Serialize, TS)]
pub struct Attention {
    /// Errors and warnings.
    findings: usize,
    /// `None` without data.
    unused: Option<usize>,
}

/// The findings of one check at one severity.
#[derive(Serialize, TS)]
pub struct FindingGroup {
    code: &'static str,
    title: &'static str,
    pub severity: Severity,
    pub total: usize,
    /// The skills in which a fix is on offer.
    fixable: Vec<Handle>,
    findings: Vec<(Handle, String, Finding)>,
}

#[derive(Serialize, TS)]
pub struct Review {
    findings: Vec<Finding>,
    points: Vec<Point>,
}

#[derive(Serialize, TS)]
pub struct CheckChoice {
    code: &'static str,
    title: &'static str,
    silenced: bool,
}

#[derive(Serialize, TS)]
pub struct Unused {
    /// The agents whose logs were found and read.
    pub read: Vec<AgentId>,
    /// The costliest first.
    pub skills: Vec<UnusedSkill>,
}

#[derive(Serialize, TS)]
pub struct UnusedSkill {
    id: Handle,
    name: String,
    path: String,
    tokens: u32,
}

#[derive(Serialize, TS)]
pub struct AgentUses {
    agent: AgentId,
    status: Status,
    /// `None` means no data.
    uses: Option<Uses>,
}

impl Survey {
    /// `reports` are those on every skill; `agent` narrows them to the ones that it comes across.
    pub(super) fn grouped(&self, reports: &[Report], agent: Option<AgentId>) -> Result<Vec<FindingGroup>> {
        let mut groups: BTreeMap<_, FindingGroup> = BTreeMap::new();
        for report in reports {
            let real = self.target(&report.skill)?.real;
            let Some((_, skill)) = self
                .verdicts(&real)
                .find(|(view, _)| agent.is_none_or(|agent| view.agent == agent))
            else {
                continue;
            };
            let id = if agent.is_some() {
                Handle::of(&skill.path)
            } else {
                report.skill.clone()
            };
            for finding in &report.findings {
                let (code, severity) = (finding.code, finding.severity);
                let title = CHECKS
                    .iter()
                    .find(|check| check.code == code)
                    .map_or("", |check| self.place.language.local(check.title));
                let group = groups.entry((severity, code)).or_insert(FindingGroup {
                    code,
                    title,
                    severity,
                    total: 0,
                    fixable: Vec::new(),
                    findings: Vec::new(),
                });
                group.total += 1;
                group
                    .fixable
                    .extend((finding.fix.is_some() && group.fixable.last() != Some(&id)).then(|| id.clone()));
                group
                    .findings
                    .extend((group.total <= SHOWN).then(|| (id.clone(), report.name.clone(), finding.clone())));
            }
        }
        Ok(groups.into_values().collect())
    }

    /// The findings on one skill and its safety read: of the file, or of `text` as the editor would save it.
    pub(super) fn review(&self, skill: &Handle, text: Option<&str>) -> Result<Review> {
        let (real, disk) = (self.target(skill)?.real, self.disk.fresh());
        let saved = disk.read(&real).map_err(Error::reading(&real))?;
        let typed = text
            .zip(str::from_utf8(&saved).ok())
            .map(|(text, saved)| crate::base::text::dressed_like(saved, text).into_bytes());
        let subject = Subject::new(self, &disk, &real, typed.unwrap_or(saved));
        Ok(Review {
            findings: subject.findings(text.is_some()),
            points: if text.is_some() {
                Vec::new()
            } else {
                safety::read(&subject)
            },
        })
    }

    pub(super) fn check_choices(&self) -> Vec<CheckChoice> {
        let choice = |check: &&crate::checks::Check| CheckChoice {
            code: check.code,
            title: self.place.language.local(check.title),
            silenced: self.place.silenced.iter().any(|code| code == check.code),
        };
        CHECKS.iter().map(choice).collect()
    }

    pub(super) fn uses(&self, record: &Usage, skill: &Handle) -> Result<Vec<AgentUses>> {
        let real = self.target(skill)?.real;
        Ok(self
            .verdicts(&real)
            .map(|(view, skill)| AgentUses {
                agent: view.agent,
                status: skill.status,
                uses: record.of(self, view)(skill),
            })
            .collect())
    }

    /// The skills that are listed by an agent with logs, and that no agent's logs show being loaded.
    pub(super) fn unused(&self, record: &Usage, agent: Option<AgentId>) -> Unused {
        let (mut read, mut used, mut unused) = (Vec::new(), HashSet::new(), BTreeMap::new());
        for view in &self.views {
            let (uses_of, is_meant) = (record.of(self, view), agent.is_none_or(|agent| view.agent == agent));
            read.extend((is_meant && record.has_data(view.agent)).then_some(view.agent));
            for (skill, uses) in view.skills.iter().filter_map(|skill| Some((skill, uses_of(skill)?))) {
                if uses.last.is_some() {
                    used.insert(&skill.real);
                } else if is_meant
                    && skill.status == Status::Listed
                    && view.root_of(skill).kind != crate::model::RootKind::BuiltIn
                {
                    let new = || UnusedSkill {
                        id: Handle::of(&skill.path),
                        name: skill.name.clone(),
                        path: self.place.show(skill.folder()),
                        tokens: 0,
                    };
                    let known = unused.entry(&skill.real).or_insert_with(new);
                    known.tokens = known.tokens.max(skill.tokens());
                }
            }
        }
        let mut skills: Vec<_> = unused
            .into_iter()
            .filter(|(real, _)| !used.contains(real))
            .map(|(_, skill)| skill)
            .collect();
        skills.sort_by_key(|skill| std::cmp::Reverse(skill.tokens));
        Unused { read, skills }
    }
}

impl Session {
    pub(super) fn usage(&self) -> Result<Usage> {
        let (_alone, survey) = (locked(&self.reading_logs), self.survey());
        if Config::load(&survey.place)?.no_usage {
            Ok(Usage::default())
        } else {
            Usage::update(&survey.place, &survey.agents())
        }
    }

    pub(super) fn attention(&self, agent: Option<AgentId>) -> Result<Attention> {
        self.watcher.wait_until_settled();

        let findings = self
            .findings(agent)?
            .iter()
            .filter(|group| group.severity != Severity::Hint)
            .map(|group| group.total)
            .sum();
        let unused = self
            .usage()
            .ok()
            .map(|record| self.survey().unused(&record, agent))
            .filter(|unused| !unused.read.is_empty());
        Ok(Attention {
            findings,
            unused: unused.map(|unused| unused.skills.len()),
        })
    }
}
