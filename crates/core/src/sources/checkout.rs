//! A checkout on this machine of a repository that skills are handed over in.

use super::record::{self, InstallRecord};
use super::source::{Source, without_secrets};
use crate::base::error::{Error, Result};
use crate::base::language::msg;
use crate::base::{paths, pattern};
use crate::os::{command_text, git};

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

    /// Whether the source is this checkout, or the repository that it is a clone of.
    pub fn is(&self, source: &Source) -> bool {
        match source {
            Source::Local { path } => *path == self.top,
            Source::Git { url, .. } => self
                .remote
                .as_ref()
                .is_some_and(|remote| host_and_path(remote) == host_and_path(url)),
            _ => false,
        }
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
        format!("npx skills add {} --skill {}", word(&source), word(name))
    }
}

/// What the SSH and HTTPS addresses of one repository have in common.
fn host_and_path(address: &str) -> String {
    let bare = pattern!(r"^(?:\w+://)?(?:[^@/]+@)?|(?:\.git)?/?$").replace_all(address, "");
    bare.replacen(':', "/", 1)
}
