//! What the checks find: in all skills for the Problems page, and in one for its pane and the editor.

use crate::base::error::{Error, Result};
use crate::base::text;
use crate::checks::{CHECKS, Check, Finding, Report, Severity, Subject};
use crate::os::environment::Environment;
use crate::survey::{Handle, Survey};
use serde::Serialize;
use std::collections::BTreeMap;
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

impl Attention {
    pub fn new(groups: &[FindingGroup], unused: Option<usize>) -> Self {
        let grave = groups.iter().filter(|group| group.severity != Severity::Hint);
        Self {
            findings: grave.map(|group| group.total).sum(),
            unused,
        }
    }
}

/// The findings of one check at one severity.
#[derive(Serialize, TS)]
pub struct FindingGroup {
    code: &'static str,
    title: &'static str,
    severity: Severity,
    total: usize,
    /// The skills in which a fix is on offer.
    fixable: Vec<Handle>,
    findings: Vec<(Handle, String, Finding)>,
}

#[derive(Serialize, TS)]
pub struct CheckChoice {
    code: &'static str,
    title: &'static str,
    silenced: bool,
}

pub fn grouped(env: &Environment, reports: &[Report]) -> Vec<FindingGroup> {
    let mut groups: BTreeMap<_, FindingGroup> = BTreeMap::new();
    for report in reports {
        let id = &report.skill;
        for finding in &report.findings {
            let group = groups
                .entry((finding.severity, finding.code))
                .or_insert_with(|| empty_group(env, finding));
            group.total += 1;
            if finding.fix.is_some() && group.fixable.last() != Some(id) {
                group.fixable.push(id.clone());
            }
            if group.total <= SHOWN {
                group.findings.push((id.clone(), report.name.clone(), finding.clone()));
            }
        }
    }
    groups.into_values().collect()
}

fn empty_group(env: &Environment, finding: &Finding) -> FindingGroup {
    let check = CHECKS.iter().find(|check| check.code == finding.code);
    FindingGroup {
        code: finding.code,
        title: check.map_or(finding.code, |check| env.language.local(check.title)),
        severity: finding.severity,
        total: 0,
        fixable: Vec::new(),
        findings: Vec::new(),
    }
}

/// The findings on one skill: of the file, or of `typed` as the editor would save it.
pub fn of_skill(survey: &Survey, skill: &Handle, typed: Option<&str>) -> Result<Vec<Finding>> {
    let real = survey.target(skill)?.real;
    let disk = survey.disk.fresh();
    let mut bytes = disk.read(&real).map_err(Error::reading(&real))?;
    if let Some(typed) = typed
        && let Ok(saved) = str::from_utf8(&bytes)
    {
        bytes = text::with_line_endings_of(saved, typed).into_bytes();
    }
    Ok(Subject::new(survey, &disk, &real, bytes).findings(typed.is_some()))
}

pub fn check_choices(env: &Environment) -> Vec<CheckChoice> {
    let choice = |check: &&Check| CheckChoice {
        code: check.code,
        title: env.language.local(check.title),
        silenced: check.is_silenced(env),
    };
    CHECKS.iter().map(choice).collect()
}
