//! A checkout on this machine of a repository that skills are handed over in.

use super::record::{self, InstallRecord};
use super::source::{Source, without_secrets};
use crate::base::error::{Error, Result};
use crate::base::language::msg;
use crate::base::{paths, pattern};
use crate::disk::Disk;
use crate::os::environment::Environment;
use crate::os::{command_text, git};
use crate::{agents, frontmatter};

use crate::survey::{Survey, Target};
use std::path::PathBuf;

pub struct Checkout {
    /// The real folder.
    pub top: PathBuf,
    /// The address that it is pushed to, without any password.
    remote: Option<String>,
}

impl Checkout {
    /// From the folder that the user gives: its top, or its `skills`.
    pub fn at(survey: &Survey, given: &str) -> Result<Checkout> {
        let (env, disk) = (&survey.env, survey.disk.fresh());
        let folder = disk.real(&env.resolve(given, &env.home));
        let path = env.show_from_home(&folder);
        if !disk.is_folder(&folder) {
            return Err(Error::Refused(msg!("There is no folder at {path}.", path)));
        }
        match folder.ancestors().find(|above| disk.exists(&above.join(".git"))) {
            Some(top) if top == folder || top.join("skills") == folder => Ok(Checkout {
                remote: git::remote_address(env, top).map(|address| without_secrets(&address)),
                top: top.to_owned(),
            }),
            Some(top) => Err(Error::Refused(msg!(
                "{path} is not the top of a checkout. It lies in the one at {top}.",
                path,
                top = env.show_from_home(top)
            ))),
            None => Err(Error::Refused(msg!(
                "{path} is not a git checkout. Clone the repository first, or run git init there.",
                path
            ))),
        }
    }

    pub fn of_record(survey: &Survey, record: &InstallRecord) -> Option<Checkout> {
        let Source::Local { path } = &record.source else {
            return None;
        };
        Checkout::at(survey, &paths::text(path)).ok()
    }

    /// The skill's own, or else one that another skill has.
    pub fn likeliest(survey: &Survey, target: &Target) -> Result<Option<Checkout>> {
        let own = survey.skill_path(&target.real);
        let mut records = Vec::from_iter(record::by_folder(&survey.env)?);
        records.sort_by_key(|(folder, _)| (*folder != own, folder.clone()));
        Ok(records
            .iter()
            .find_map(|(_, record)| Checkout::of_record(survey, record)))
    }

    /// Whether the source is this checkout, another of its repository, or that repository.
    pub fn is(&self, survey: &Survey, source: &Source) -> bool {
        let is_its_remote = |url: &str| {
            self.remote
                .as_ref()
                .is_some_and(|remote| host_and_path(remote) == host_and_path(url))
        };
        match source {
            Source::Local { path } if *path == self.top => true,
            Source::Local { path } => match Checkout::at(survey, &paths::text(path)) {
                Ok(other) => other.remote.as_deref().is_some_and(is_its_remote),
                Err(_) => false,
            },
            Source::Git { url, .. } => {
                is_its_remote(url) || source.repository_path().is_some_and(|path| path == self.top)
            }
            _ => false,
        }
    }

    pub fn has_remote(&self) -> bool {
        self.remote.is_some()
    }

    pub fn has_reached(&self, env: &Environment, record: &InstallRecord) -> bool {
        record
            .commit
            .as_ref()
            .is_none_or(|commit| git::has_reached(env, &self.top, commit))
    }

    /// Where under `skills/` it has a skill of this name.
    pub fn place_of(&self, name: &str) -> Option<String> {
        let disk = Disk::default();
        let has_name =
            |file: &PathBuf| frontmatter::field(&disk.read(file).unwrap_or_default(), "name").as_deref() == Some(name);
        let file = agents::skill_files(&disk, &self.top.join("skills"))
            .into_iter()
            .find(has_name)?;
        Some(paths::slashed(&paths::relative(paths::parent(&file), &self.top)))
    }

    /// For the `skills` installer. Skillscope takes the same line as a source.
    pub fn install_line(&self, name: &str) -> String {
        let source = match &self.remote {
            Some(remote) => host_and_path(remote)
                .strip_prefix("github.com/")
                .unwrap_or(remote)
                .to_owned(),
            None => paths::slashed(&self.top),
        };
        let word = |text: &str| command_text::quote(text).unwrap_or_default();
        // It looks no further than a skill at the top, unless it is told to.
        let depth = if Disk::default().exists(&self.top.join("SKILL.md")) {
            " --full-depth"
        } else {
            ""
        };
        format!("npx skills add {} --skill {}{depth}", word(&source), word(name))
    }
}

/// What the SSH and HTTPS addresses of one repository have in common.
fn host_and_path(address: &str) -> String {
    let bare = pattern!(r"^(?:\w+://)?(?:[^@/]+@)?|(?:\.git)?/?$").replace_all(address, "");
    bare.replacen(':', "/", 1)
}
