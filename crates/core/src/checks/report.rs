//! Runs the checks on skills and words the results.

use super::rules::{CHECKS, similar_description, unreadable};
use super::{Check, Fix, Hit, Severity, Subject};
use crate::base::error::{Error, Result};
use crate::base::language::{Language, Phrase};
use crate::base::{paths, secrets, text};
use crate::disk::Disk;
use crate::model::{AgentId, RootKind, Status};
use crate::os::files::Kind;
use crate::survey::{Handle, Survey, Target};
use rayon::prelude::*;
use serde::Serialize;
use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use ts_rs::TS;

/// The most hits of one check in one skill that are reported.
const HIT_LIMIT: usize = 20;

#[derive(Clone, Debug, Serialize, TS)]
#[non_exhaustive]
pub struct Finding {
    pub code: &'static str,
    pub severity: Severity,
    /// The path inside the skill.
    pub file: String,
    pub line: u32,
    pub message: String,
    pub explanation: &'static str,
    /// The agents that drop or misread the skill because of it.
    pub agents: Vec<AgentId>,
    /// The line itself, with any secret masked.
    pub excerpt: String,
    /// What the fix does, if there is one.
    pub fix: Option<String>,
    /// For the editor: the whole text once fixed, where the fix is only that.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub(crate) fixed: Option<String>,
}

/// The findings on one skill, the gravest first.
#[derive(Clone, Debug, Serialize, TS)]
#[non_exhaustive]
pub struct Report {
    pub skill: Handle,
    pub name: String,
    /// As people read it.
    pub path: String,
    pub findings: Vec<Finding>,
}

/// What the checks made of one skill, and the verdicts that some of them depend on.
struct Looked {
    verdicts: Vec<(AgentId, Status)>,
    findings: Vec<Finding>,
    /// The name, the description, its line and that line's text.
    described: Option<(String, String, u32, String)>,
}

/// Results by real file, kept from one survey to the next.
#[derive(Default)]
pub(crate) struct Checked(foldhash::HashMap<OsString, Arc<Looked>>);

impl Checked {
    /// Drops the skills that these paths are in or above.
    pub fn forget(&mut self, changed: &[PathBuf]) {
        let around: foldhash::HashSet<_> = changed
            .iter()
            .flat_map(|path| path.ancestors())
            .map(Path::as_os_str)
            .collect();
        let changed: foldhash::HashSet<_> = changed.iter().map(|path| path.as_os_str()).collect();
        self.0.retain(|real, _| {
            let mut folders = paths::folders_above(real);
            !folders.next().is_some_and(|own| around.contains(own)) && !folders.any(|above| changed.contains(above))
        });
    }
}

impl Subject<'_> {
    /// Every hit of every check that is not silenced.
    pub(crate) fn hits(&self) -> impl Iterator<Item = (&'static Check, Hit)> {
        let heeded = CHECKS
            .iter()
            .filter(|check| !self.survey.place.silenced.iter().any(|code| code == check.code));
        heeded.flat_map(|check| {
            (check.run)(self)
                .into_iter()
                .take(HIT_LIMIT)
                .map(move |hit| (*check, hit))
        })
    }

    pub(crate) fn findings(&self, with_text: bool) -> Vec<Finding> {
        let mut findings: Vec<_> = self
            .hits()
            .map(|(check, hit)| self.finding(check, hit, with_text))
            .collect();
        findings.sort_by_key(|finding| (finding.severity, finding.line));
        findings
    }

    fn finding(&self, check: &Check, hit: Hit, with_text: bool) -> Finding {
        let language = self.survey.place.language;
        let other = hit
            .file
            .as_ref()
            .and_then(|name| self.others().iter().find(|other| other.name == *name));
        let fixed = match &hit.fix {
            Some((_, Fix::Text(text))) if with_text => Some(text.clone()),
            _ => None,
        };
        Finding {
            code: check.code,
            severity: hit.severity.unwrap_or(check.severity),
            excerpt: excerpt(other.map_or(&self.text, |other| &other.text), hit.line),
            file: hit.file.unwrap_or_else(|| paths::file_name(self.real)),
            line: hit.line,
            message: secrets::mask(&hit.message.to(language)).into_owned(),
            explanation: language.local(check.explanation),
            agents: check.agents.iter().filter_map(|id| id.parse().ok()).collect(),
            fix: hit.fix.map(|(label, _)| label.to(language)),
            fixed,
        }
    }
}

/// One line of a text, short and with any secret masked.
pub fn excerpt(text: &str, line: u32) -> String {
    let line = text::lines(text)
        .nth(line as usize - 1)
        .map_or("", |(_, line)| line.trim_end());
    let is_key_material = line.trim().len() >= 40
        && line
            .trim()
            .chars()
            .all(|c| c.is_ascii_alphanumeric() || "+/=".contains(c));
    if is_key_material {
        "•".repeat(40)
    } else {
        text::cut(&secrets::mask(line), 200, "…")
    }
}

/// Every skill that some agent comes across, apart from built-in ones and legacy commands.
pub fn checkable(survey: &Survey) -> Vec<Handle> {
    let mut by_file = BTreeMap::new();
    for (view, skill) in survey.all_skills() {
        if !matches!(view.root_of(skill).kind, RootKind::BuiltIn | RootKind::Commands)
            && !skill.folder().ends_with("commands")
        {
            let known = by_file.entry(skill.real.as_os_str()).or_insert(&skill.path);
            *known = if skill.path == skill.real { &skill.path } else { known };
        }
    }
    by_file
        .into_iter()
        .filter(|(real, _)| survey.disk.about(Path::new(real)).is_some_and(|about| about.is_file()))
        .map(|(_, path)| Handle::of(path))
        .collect()
}

/// The skills in a folder at any depth, or the one that a file is, whether or not any agent reads them.
pub fn skills_at(survey: &Survey, path: &Path) -> Result<Vec<Handle>> {
    match survey.disk.resolve(path).1 {
        Some(Kind::Folder) => Ok(crate::agents::skill_files(&survey.disk, path)
            .iter()
            .map(|file| Handle::of(file))
            .collect()),
        Some(Kind::File) => Ok(vec![Handle::of(path)]),
        _ => Err(Error::reading(path)(std::io::ErrorKind::NotFound.into())),
    }
}

/// One report for each skill, in the order given.
pub fn check(survey: &Survey, skills: &[Handle]) -> Result<Vec<Report>> {
    check_reusing(survey, skills, &mut Checked::default())
}

/// Takes from `checked` what still holds, and leaves there the results for these skills.
pub fn check_reusing(survey: &Survey, skills: &[Handle], checked: &mut Checked) -> Result<Vec<Report>> {
    let targets = skills
        .iter()
        .map(|skill| survey.target(skill))
        .collect::<Result<Vec<_>>>()?;
    let look = |real: &PathBuf, disk: &Disk| match disk.read(real) {
        Ok(bytes) => {
            let subject = Subject::new(survey, disk, real, bytes);
            let name = subject
                .field("name")
                .and_then(|name| name.text())
                .map_or_else(|| subject.place_name(), str::to_owned);
            let described = subject.description().zip(subject.line_of("description"));
            (
                subject.findings(false),
                described.map(|(text, line)| (name, text.to_owned(), line, excerpt(&subject.text, line))),
            )
        }
        Err(_) if survey.place.silenced.iter().any(|code| code == unreadable::CHECK.code) => (Vec::new(), None),
        Err(error) => (vec![unreadable::finding(real, &error, survey.place.language)], None),
    };
    let recall = |Target { real, .. }: &Target| {
        let verdicts: Vec<_> = survey
            .verdicts(real)
            .map(|(view, skill)| (view.agent, skill.status))
            .collect();
        let known = checked
            .0
            .get(real.as_os_str())
            .filter(|known| known.verdicts == verdicts)
            .cloned();
        known.unwrap_or_else(|| {
            // What the checks ask of the disk need not be kept, or watched.
            let (findings, described) = look(real, &survey.disk.fresh());
            Arc::new(Looked {
                verdicts,
                findings,
                described,
            })
        })
    };
    let looked: Vec<_> = targets.par_iter().map(recall).collect();
    checked.0 = targets
        .iter()
        .zip(&looked)
        .map(|(target, looked)| (target.real.clone().into(), looked.clone()))
        .collect();
    let (findings, descriptions): (Vec<_>, Vec<_>) =
        looked.iter().map(|one| (one.findings.clone(), &one.described)).unzip();
    let report = |(target, findings): (&Target, _)| Report {
        skill: Handle::of(&target.path),
        name: target.name.clone(),
        path: survey.place.show(&target.path),
        findings,
    };
    let mut reports: Vec<_> = targets.iter().zip(findings).map(report).collect();
    if !survey
        .place
        .silenced
        .iter()
        .any(|code| code == similar_description::CHECK.code)
    {
        let texts: Vec<_> = descriptions
            .iter()
            .map(|described| {
                described
                    .as_ref()
                    .map(|(name, text, ..)| (name.as_str(), text.as_str()))
            })
            .collect();
        for (index, message) in similar_description::among(&texts) {
            let Some((.., line, excerpt)) = descriptions[index].clone() else {
                continue;
            };
            reports[index].findings.push(Finding {
                line,
                excerpt,
                ..Finding::bare(
                    &similar_description::CHECK,
                    &targets[index].real,
                    message,
                    survey.place.language,
                )
            });
        }
    }
    Ok(reports)
}

impl Finding {
    /// For the checks that do not run on one skill's text.
    pub(super) fn bare(check: &Check, real: &Path, message: Phrase, language: Language) -> Finding {
        let message = message.to(language);
        let (code, severity, explanation, file) = (
            check.code,
            check.severity,
            language.local(check.explanation),
            paths::file_name(real),
        );
        Finding {
            code,
            severity,
            file,
            line: 1,
            message,
            explanation,
            agents: Vec::new(),
            excerpt: String::new(),
            fix: None,
            fixed: None,
        }
    }
}
