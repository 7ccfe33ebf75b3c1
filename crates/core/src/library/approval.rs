//! A person's leave to run one skill's scripts. It holds for that real folder with exactly those contents.

use super::run;
use super::values::Values;
use super::variables::Variable;
use crate::base::error::{Error, Result};
use crate::base::hash::hash;
use crate::base::language::msg;
use crate::disk::Disk;
use crate::edit::Planner;
use crate::os::environment::Environment;
use crate::os::files::mode;
use crate::os::write;
use crate::store::{Record, Relocation, StoredPath, records};
use crate::survey::{Handle, Survey, Target};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use ts_rs::TS;

const FILE_LIMIT: u64 = 512 << 20;

#[derive(Serialize, Deserialize)]
struct Grant {
    folder: StoredPath,
    digest: String,
    /// The secrets that the second confirmation named.
    secrets: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, TS)]
#[serde(rename_all = "kebab-case")]
pub enum Standing {
    NotApproved,
    /// The skill has changed since it was approved.
    Ended,
    SecretsUnconfirmed,
    Approved,
}

/// What an approval of a skill would cover, and whether it has one.
#[derive(Clone, Debug, Serialize, TS)]
pub struct Approval {
    pub name: String,
    /// The real folder, as people read it.
    pub path: String,
    /// The files that can be run.
    pub scripts: Vec<String>,
    /// Those that the skill declares.
    pub variables: Vec<Variable>,
    /// The names of those that are secret.
    pub secrets: Vec<String>,
    /// The command that scripts run under. Empty means that there is no sandbox.
    pub runner: String,
    pub digest: String,
    pub standing: Standing,
    #[serde(skip)]
    pub(super) folder: PathBuf,
    /// All that the digest covers.
    #[serde(skip)]
    pub(super) files: BTreeMap<String, PathBuf>,
}

pub fn folder(env: &Environment) -> PathBuf {
    env.data_folder().join("approvals")
}

pub fn of_skill(survey: &Survey, skill: &Handle) -> Result<Approval> {
    on_disk(survey, &survey.disk.fresh(), survey.target(skill)?)
}

/// For one that the skill declares.
pub fn with_variable(
    survey: &Survey,
    skill: &Handle,
    name: &str,
    work: impl FnOnce(&Values, &Variable) -> Result<()>,
) -> Result<()> {
    let approval = of_skill(survey, skill)?;
    let variable = approval.variables.iter().find(|variable| variable.name == name);
    let variable = variable.ok_or_else(|| Error::Refused(msg!("The skill declares no variable {name}.", name)))?;
    work(&approval.values(survey)?, variable)
}

/// Keeps an approval through a plan that changes only the skill's examples, which are requests and no code.
pub fn carry_over(survey: &Survey, plan: &mut Planner, target: &Target) -> Result<()> {
    let Some((file, grant)) = grant_for(&survey.env, &survey.skill_path(&target.real))? else {
        return Ok(());
    };
    let digest_on = |disk: &Disk| {
        on_disk(survey, disk, target.clone())
            .ok()
            .map(|approval| approval.digest)
    };
    match (digest_on(&survey.disk.fresh()), digest_on(&plan.disk)) {
        (Some(before), Some(digest)) if before == grant.digest => plan.save(&file, &Grant { digest, ..grant }),
        _ => Ok(()),
    }
}

/// The real folder of each skill that has been approved, with the secrets that were confirmed for it.
pub(super) fn confirmed_secrets(env: &Environment) -> Result<BTreeMap<PathBuf, Vec<String>>> {
    let grants = records::all::<Grant>(env, &folder(env))?.into_iter();
    Ok(grants
        .map(|(_, grant)| (grant.folder.to_path_buf(), grant.secrets))
        .collect())
}

fn on_disk(survey: &Survey, disk: &Disk, target: Target) -> Result<Approval> {
    let env = &survey.env;
    let (at, (files, is_complete)) = (survey.skill_path(&target.real), survey.files_of(disk, &target.real));
    if !is_complete {
        return Err(Error::Refused(msg!(
            "Not every file of {name} can be read, so it cannot be approved.",
            name = target.name
        )));
    }
    let mut lines = String::new();
    let mut scripts = Vec::new();
    let mut variables = Vec::new();
    for (name, path) in &files {
        let bytes = disk
            .resolve(path)
            .1
            .filter(|kind| *kind == crate::os::files::Kind::File)
            .map(|_| disk.read_up_to(path, FILE_LIMIT));
        let bytes = bytes.transpose().map_err(Error::reading(path))?.unwrap_or_default();
        let runs = disk
            .metadata(&disk.real(path))
            .as_ref()
            .and_then(mode)
            .is_some_and(|mode| mode & 0o111 != 0);
        lines += &format!("{name:?} {:?} {runs} {}\n", disk.link_target(path), hash(&bytes));
        scripts.extend(run::interpreter(path, &bytes).map(|_| name.clone()));
        if *path == target.real {
            variables = Variable::for_scripts(&String::from_utf8_lossy(&bytes));
        }
    }
    let secrets: Vec<_> = variables
        .iter()
        .filter(|variable| variable.secret)
        .map(|variable| variable.name.clone())
        .collect();
    let digest = hash(lines.as_bytes());
    let grant = if is_the_projects(env, disk) {
        None
    } else {
        grant_for(env, &at)?
    };
    let standing = match grant.map(|(_, grant)| grant) {
        None => Standing::NotApproved,
        Some(record) if record.digest != digest => Standing::Ended,
        Some(record) if secrets.iter().all(|secret| record.secrets.contains(secret)) => Standing::Approved,
        Some(_) => Standing::SecretsUnconfirmed,
    };
    let runner = crate::store::config::Config::load(env)?.library.runner;
    Ok(Approval {
        name: target.name,
        path: env.show_from_home(&at),
        scripts,
        variables,
        secrets,
        runner,
        digest,
        standing,
        folder: at,
        files,
    })
}

impl Record for Grant {
    fn relocate(&mut self, relocation: &Relocation) {
        relocation.stored(&mut self.folder);
    }
}

/// With the file that it is kept in.
fn grant_for(env: &Environment, skill_folder: &Path) -> Result<Option<(PathBuf, Grant)>> {
    Ok(records::all::<Grant>(env, &folder(env))?
        .into_iter()
        .find(|(_, grant)| *grant.folder == *skill_folder))
}

/// A project that points our data folder into itself could bring its own approvals.
fn is_the_projects(env: &Environment, disk: &Disk) -> bool {
    let is_inside = |path: &Path| disk.is_within(path, &env.project);
    is_inside(&folder(env)) && !is_inside(&env.home)
}

impl Approval {
    /// Approves the contents that this describes. Scripts run only if `secrets` names every secret.
    pub fn grant(&self, survey: &Survey, secrets: &[String]) -> Result<()> {
        let env = &survey.env;
        self.values(survey)?.settle_owners()?;
        let record = Grant {
            folder: StoredPath::from(&self.folder),
            digest: self.digest.clone(),
            secrets: secrets.to_vec(),
        };
        let file = match grant_for(env, &self.folder)? {
            Some((file, _)) => file,
            None => records::new_file(&folder(env), &self.folder, crate::os::files::is_present),
        };
        records::save_under_lock(env, &file, &record)
    }

    /// Ends the approval, if there is one.
    pub fn revoke(&self, survey: &Survey) -> Result<()> {
        self.values(survey)?.settle_owners()?;
        grant_for(&survey.env, &self.folder)?.map_or(Ok(()), |(file, _)| write::erase(&file))
    }

    pub fn values<'a>(&self, survey: &'a Survey) -> Result<Values<'a>> {
        Values::of(survey, &self.folder)
    }
}
