//! Whether one copy of a skill can stand in for another, and if not, how they differ.

use super::{Handle, Survey};
use crate::base::diff::{self, DiffRow};
use crate::base::error::Result;
use crate::base::hash::hash;
use crate::base::language::{Phrase, msg};
use crate::base::{paths, pattern, text};
use crate::disk::{Clutter, Disk};
use crate::os::files;
use serde::Serialize;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use ts_rs::TS;

/// Larger files are not compared, and count as differing.
const COMPARE_LIMIT: u64 = 64 << 20;
const DIFFERENCES_SHOWN: usize = 200;

/// On which side a file differs.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, TS)]
#[serde(rename_all = "kebab-case")]
pub enum Difference {
    /// Both skills have it, and not alike.
    Changed,
    /// Only the first skill has it.
    OnlyLeft,
    /// Only the second skill has it.
    OnlyRight,
}

/// One file in which two skills differ.
#[derive(Clone, Debug, Serialize, TS)]
pub struct FileDifference {
    /// From the skill's folder.
    pub file: String,
    pub difference: Difference,
    /// `None` for what is not text.
    pub rows: Option<Vec<DiffRow>>,
    /// A difference that the lines do not show.
    pub note: Option<String>,
}

/// All that bears on how one file of a skill behaves.
#[derive(Debug, PartialEq)]
struct Traits {
    /// The hash of its bytes. In a document, line ends do not count.
    contents: String,
    runs: bool,
    /// Where it leads, if it is a link: a path within the skill, or else a real one.
    leads_to: Option<PathBuf>,
    /// The hashes of the files outside the skill that a document refers to by a relative path.
    refers_to: Vec<String>,
}

struct SkillCopy<'a> {
    disk: &'a Disk,
    skill_path: PathBuf,
    files: BTreeMap<String, PathBuf>,
    is_complete: bool,
}

impl<'a> SkillCopy<'a> {
    fn of(survey: &Survey, disk: &'a Disk, real: &Path) -> Self {
        let skill_path = survey.skill_path(real);
        let (mut files, is_complete) = survey.files_of(disk, real);
        files.retain(|name, _| {
            !name
                .split('/')
                .any(|part| Clutter::of(part.as_ref()) == Some(Clutter::Cache))
        });
        if skill_path == real {
            // A loose file is compared with the other's own, whatever they are named.
            files = BTreeMap::from([("SKILL.md".into(), skill_path.clone())]);
        }
        Self {
            disk,
            skill_path,
            files,
            is_complete,
        }
    }

    fn is_checkout(&self) -> bool {
        self.disk.kind(&self.skill_path.join(".git")).is_some()
    }

    /// A link reads as a line that says where it leads.
    fn bytes(&self, path: &Path) -> Option<Vec<u8>> {
        match self.leads_to(path) {
            Some(target) => Some(format!("-> {}\n", target.display()).into_bytes()),
            None => self.disk.read_up_to(path, COMPARE_LIMIT).ok(),
        }
    }

    fn leads_to(&self, path: &Path) -> Option<PathBuf> {
        self.disk.link_target(path)?;
        let real = self.disk.real(path);
        Some(real.strip_prefix(&self.skill_path).map_or(real.clone(), Path::to_owned))
    }

    /// `None` if it cannot be read.
    fn traits(&self, path: &Path) -> Option<Traits> {
        let bytes = self.bytes(path)?;
        let is_document = path
            .extension()
            .is_some_and(|ending| ["md", "txt"].iter().any(|known| ending.eq_ignore_ascii_case(known)));
        let document = str::from_utf8(&bytes)
            .ok()
            .filter(|text| is_document && !text.starts_with("#!"));
        Some(Traits {
            contents: document.map_or_else(|| hash(&bytes), |text| hash(text::with_lf(text).as_bytes())),
            // Some disks give every file the run bit, which means nothing on a document.
            runs: document.is_none() && self.disk.metadata(path).as_ref().is_some_and(files::is_executable),
            leads_to: self.leads_to(path),
            refers_to: document.map_or(Vec::new(), |text| self.references(path, text)),
        })
    }

    fn references(&self, path: &Path, text: &str) -> Vec<String> {
        let mut hashes = Vec::new();
        for written in pattern!(r"\.\./[\w./-]*\w").find_iter(text) {
            let real = self.disk.real(&paths::parent(path).join(written.as_str()));
            if !real.starts_with(&self.skill_path) && self.disk.exists(&real) {
                hashes.push(
                    self.disk
                        .read(&real)
                        .map_or_else(|_| real.display().to_string(), |bytes| hash(&bytes)),
                );
            }
        }
        hashes
    }
}

/// Equal for two skills if either can stand in for the other. None can for a checkout, or for what cannot be read.
pub fn fingerprint(survey: &Survey, disk: &Disk, real: &Path) -> Option<String> {
    let copy = SkillCopy::of(survey, disk, real);
    if !copy.is_complete || copy.is_checkout() {
        return None;
    }
    let mut lines = format!("loose: {}\n", copy.skill_path == real);
    for (name, path) in &copy.files {
        lines += &format!("{name:?} {:?}\n", copy.traits(path)?);
    }
    Some(hash(lines.as_bytes()))
}

pub fn are_identical(survey: &Survey, one: &Path, other: &Path) -> bool {
    let disk = survey.disk.fresh();
    fingerprint(survey, &disk, one).is_some_and(|print| Some(print) == fingerprint(survey, &disk, other))
}

/// A script that climbs out of the skill's folder, and so may find other files from another copy.
pub fn script_reaching_out(survey: &Survey, real: &Path) -> Option<String> {
    let disk = survey.disk.fresh();
    let is_script = pattern!(r"(?i)\.(?:sh|bash|zsh|fish|py|[cm]?[jt]s|rb|pl|php|lua|ps1|bat|cmd)$");
    let reaches_out = |(name, path): &(String, PathBuf)| {
        let is_own = !name.split('/').any(|part| Clutter::of(part.as_ref()).is_some());
        let Some(script) = is_own.then(|| disk.read_text(path).ok()).flatten() else {
            return false;
        };
        let depth = name.matches('/').count();
        (is_script.is_match(name) || script.starts_with("#!")) && script.lines().any(|line| levels_up(line) > depth)
    };
    survey
        .files_of(&disk, real)
        .0
        .into_iter()
        .find(reaches_out)
        .map(|(name, _)| name)
}

/// How far above a script's own folder one of its lines goes.
fn levels_up(line: &str) -> usize {
    let dots = line
        .split(['/', '\\', '"', '\'', ' ', '=', ')', ';'])
        .filter(|part| *part == "..")
        .count();
    let parents = pattern!(r"\.parent\b|\bdirname\b|\bSplit-Path\b|\b__dirname\b")
        .find_iter(line)
        .count();
    let indexed = pattern!(r"\.parents\[(\d+)\]")
        .captures(line)
        .and_then(|found| found[1].parse().ok());
    // The first parent is the script's own folder.
    dots + parents.saturating_sub(1) + indexed.unwrap_or(0)
}

impl Survey {
    /// Compares two skills, folder against folder. Empty if they are identical.
    pub fn compare(&self, left: &Handle, right: &Handle) -> Result<Vec<FileDifference>> {
        let disk = self.disk.fresh();
        let left = SkillCopy::of(self, &disk, &self.target(left)?.real);
        let right = SkillCopy::of(self, &disk, &self.target(right)?.real);
        let told = |file: &str, sides: [bool; 2], rows, note: Option<Phrase>| {
            let difference = match sides {
                [true, true] => Difference::Changed,
                [true, false] => Difference::OnlyLeft,
                [false, _] => Difference::OnlyRight,
            };
            FileDifference {
                file: file.to_owned(),
                difference,
                rows,
                note: note.map(|note| self.env.translate(note)),
            }
        };
        let mut names = Vec::from_iter(left.files.keys().chain(right.files.keys()).collect::<BTreeSet<_>>());
        names.sort_by_key(|name| *name != "SKILL.md");
        let mut differences = Vec::new();
        for name in names {
            let sides = [&left, &right];
            let traits = sides.map(|copy| copy.traits(copy.files.get(name)?));
            if traits[0].is_some() && traits[0] == traits[1] {
                continue;
            }
            let [old, new] = sides.map(|copy| copy.files.get(name).map_or(Some(Vec::new()), |path| copy.bytes(path)));
            let rows = old
                .zip(new)
                .and_then(|(old, new)| diff::of_file(Path::new(name), &old, &new));
            let note = match &traits {
                [Some(left), Some(right)] => unseen_difference(left, right, rows.as_ref().is_some_and(Vec::is_empty)),
                _ => None,
            };
            differences.push(told(name, sides.map(|copy| copy.files.contains_key(name)), rows, note));
            if differences.len() == DIFFERENCES_SHOWN {
                break;
            }
        }
        if left.is_checkout() || right.is_checkout() {
            let note = msg!("A git checkout has a history of its own.");
            differences.push(told(
                ".git",
                [left.is_checkout(), right.is_checkout()],
                Some(Vec::new()),
                Some(note),
            ));
        }
        Ok(differences)
    }
}

fn unseen_difference(left: &Traits, right: &Traits, lines_agree: bool) -> Option<Phrase> {
    if left.runs != right.runs {
        Some(msg!("Only one of them is executable."))
    } else if left.contents == right.contents {
        Some(msg!("They refer to files outside their folders, and those differ."))
    } else {
        lines_agree.then(|| msg!("They differ in line ends or a byte order mark."))
    }
}
