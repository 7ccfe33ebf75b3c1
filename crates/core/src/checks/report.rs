//! Runs the checks on skills and words the results.

use super::{CHECKS, Check, Described, Fix, Hit, Run, Severity, Subject};
use crate::base::error::{Error, Result};
use crate::base::language::Language;
use crate::base::{paths, secrets, text};
use crate::disk::Disk;
use crate::model::{AgentId, Root, RootKind, Skill, Status};
use crate::os::environment::Environment;
use crate::os::files::Kind;
use crate::survey::{BySkill, Handle, Survey, Target};
use rayon::prelude::*;
use serde::Serialize;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use ts_rs::TS;

/// The most hits of one check in one skill that are reported.
const HIT_LIMIT: usize = 20;

/// One fault in one place of a skill.
#[derive(Clone, Debug, Serialize, TS)]
pub struct Finding {
    /// The check's stable name.
    pub code: &'static str,
    /// How much it matters.
    pub severity: Severity,
    /// The path inside the skill.
    pub file: String,
    /// Counted from 1.
    pub line: u32,
    /// What is wrong here.
    pub message: String,
    /// Why such a fault matters.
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
    pub fixed: Option<String>,
}

/// The findings on one skill, the gravest first.
#[derive(Clone, Debug, Serialize, TS)]
pub struct Report {
    /// The skill that was checked.
    pub skill: Handle,
    /// What agents call it.
    pub name: String,
    /// As people read it.
    pub path: String,
    /// Empty if nothing was found.
    pub findings: Vec<Finding>,
}

/// What the checks made of one skill, and the verdicts that some of them depend on.
struct Looked {
    verdicts: Vec<(AgentId, Status)>,
    findings: Vec<Finding>,
    described: Option<Described>,
}

/// Results by real file, kept from one survey to the next.
#[derive(Default)]
pub struct Checked(BySkill<Looked>);

impl Checked {
    /// Drops the skills that these paths are in or above.
    pub fn forget(&mut self, changed: &[PathBuf]) {
        self.0.forget(changed);
    }
}

/// The checks that are not silenced.
fn heeded(env: &Environment) -> impl Iterator<Item = &'static Check> {
    CHECKS.iter().copied().filter(|check| !check.is_silenced(env))
}

impl Subject<'_> {
    /// Every hit of every check that is not silenced. Each fix has been proved.
    pub fn hits(&self) -> impl Iterator<Item = (&'static Check, Hit)> {
        self.proposals()
            .map(|(check, hit)| (check, self.with_proved_fix(check, hit)))
    }

    /// The same as the rules give them.
    pub(super) fn proposals(&self) -> impl Iterator<Item = (&'static Check, Hit)> {
        heeded(&self.survey.env).flat_map(|check| {
            let hits = match check.run {
                Run::OnText(run) => run(self),
                Run::OnReadError(_) | Run::AcrossSkills(_) => Vec::new(),
            };
            hits.into_iter().take(HIT_LIMIT).map(move |hit| (check, hit))
        })
    }

    fn described(&self) -> Option<Described> {
        let line = self.line_of("description")?;
        let mut description = Arc::from(self.description()?);
        if let Ok(document) = self.disk.document(self.real) {
            description = document.shared(description);
        }
        Some(Described {
            name: self.name(),
            description,
            line,
            excerpt: excerpt(&self.text, line),
        })
    }

    pub fn findings(&self, with_text: bool) -> Vec<Finding> {
        let mut findings: Vec<_> = self
            .proposals()
            .map(|(check, hit)| self.finding(check, hit, with_text))
            .collect();
        findings.sort_by_key(|finding| (finding.severity, finding.line));
        findings
    }

    fn finding(&self, check: &Check, hit: Hit, with_text: bool) -> Finding {
        let language = self.survey.env.language;
        // A fix that does not hold still shows who reads this line otherwise.
        let agents = check.affects.agents(Some((&super::misreaders::Sample::of(self), &hit)));
        let hit = self.with_proved_fix(check, hit);
        let other = hit
            .file
            .as_ref()
            .and_then(|name| self.others().iter().find(|other| other.name == *name));
        let fixed = match &hit.fix {
            Some((_, Fix::Text(text))) if with_text => Some(text.clone()),
            _ => None,
        };

        Finding {
            agents,
            excerpt: excerpt(other.map_or(&self.text, |other| &other.text), hit.line),
            fixed,
            ..Finding::new(check, hit, self.real, language)
        }
    }
}

impl Finding {
    /// Without what only the skill's text can give.
    fn new(check: &Check, hit: Hit, real: &Path, language: Language) -> Finding {
        Finding {
            code: check.code,
            severity: hit.severity.unwrap_or(check.severity),
            file: hit.file.unwrap_or_else(|| paths::file_name(real)),
            line: hit.line,
            message: secrets::mask(&hit.message.to(language)).into_owned(),
            explanation: language.local(check.explanation),
            agents: check.affects.agents(None),
            excerpt: String::new(),
            fix: hit.fix.map(|(label, _)| label.to(language)),
            fixed: None,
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
    let is_a_skill =
        |root: &Root, skill: &Skill| root.kind != RootKind::Commands && !skill.folder().ends_with("commands");
    survey
        .skills_on_disk_where(is_a_skill)
        .iter()
        .map(|target| Handle::of(&target.path))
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
    let disk = survey.disk.aside();
    let recall = |Target { real, .. }: &Target| {
        let verdicts: Vec<_> = survey
            .verdicts(real)
            .map(|(view, skill)| (view.agent, skill.status))
            .collect();
        match checked.0.get(real) {
            Some(known) if known.verdicts == verdicts => known.clone(),
            _ => Arc::new(inspect(survey, &disk, real, verdicts)),
        }
    };
    let looked: Vec<_> = targets.par_iter().map(recall).collect();

    checked.0 = targets
        .iter()
        .map(|target| &*target.real)
        .zip(looked.iter().cloned())
        .collect();
    let mut reports = Vec::new();
    for (target, looked) in targets.iter().zip(&looked) {
        reports.push(Report {
            skill: Handle::of(&target.path),
            name: target.name.clone(),
            path: survey.env.show(&target.path),
            findings: looked.findings.clone(),
        });
    }
    for (index, finding) in across_skills(&survey.env, &targets, &looked) {
        // Room for three more would be most of the report's size.
        reports[index].findings.reserve_exact(1);
        reports[index].findings.push(finding);
    }
    tracing::debug!(skills = reports.len(), "checked");
    Ok(reports)
}

fn inspect(survey: &Survey, disk: &Disk, real: &Path, verdicts: Vec<(AgentId, Status)>) -> Looked {
    let mut looked = Looked {
        verdicts,
        findings: Vec::new(),
        described: None,
    };
    match disk.read_real(real) {
        Ok(bytes) => {
            let subject = Subject::new(survey, disk, real, bytes);
            looked.findings = subject.findings(false);
            looked.described = subject.described();
        }
        Err(error) => {
            for check in heeded(&survey.env) {
                if let Run::OnReadError(run) = check.run {
                    looked
                        .findings
                        .push(Finding::new(check, run(&error), real, survey.env.language));
                }
            }
        }
    }
    looked
}

/// Each finding comes with the index of its target.
fn across_skills(env: &Environment, targets: &[Target], looked: &[Arc<Looked>]) -> Vec<(usize, Finding)> {
    let mut owners = Vec::new();
    let mut described = Vec::new();
    for (index, looked) in looked.iter().enumerate() {
        if let Some(one) = &looked.described {
            owners.push(index);
            described.push(one);
        }
    }
    let mut findings = Vec::new();
    for check in heeded(env) {
        let Run::AcrossSkills(run) = check.run else {
            continue;
        };
        for (index, message) in run(&described) {
            let owner = owners[index];
            let hit = Hit::at(described[index].line, message);
            let finding = Finding {
                excerpt: described[index].excerpt.clone(),
                ..Finding::new(check, hit, &targets[owner].real, env.language)
            };
            findings.push((owner, finding));
        }
    }
    findings
}
