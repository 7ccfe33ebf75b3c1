//! Where a home's set-up is kept: a folder, or a git repository of which we have a clone.

use super::checkout::Checkout;
use crate::base::error::{Error, Result};
use crate::base::language::msg;
use crate::base::{paths, pattern};
use crate::disk::Disk;
use crate::os::environment::Environment;
use crate::os::files;
use crate::sources::source::without_secrets;
use crate::sources::{Progress, address};
use crate::store::listing::FILE_BYTES;
use crate::store::records;
use std::path::{Path, PathBuf};

#[derive(Clone, Debug, PartialEq)]
pub enum Place {
    Folder(PathBuf),
    Git { url: String, branch: Option<String> },
}

/// A place that can be read and written as a folder.
pub struct OpenPlace {
    place: Place,
    /// That real folder.
    pub top: PathBuf,
    checkout: Option<Checkout>,
}

impl Place {
    /// A relative path starts at `here`. A bare repository is a git address, and any other path is a folder.
    pub fn parse(text: &str, env: &Environment, here: &Path) -> Result<Self> {
        let text = text.trim();
        if text.is_empty() {
            return Err(Error::Refused(msg!("Name a folder or a git address to sync with.")));
        }
        let (address, branch) = text
            .rsplit_once('#')
            .map_or((text, None), |(address, branch)| (address, Some(branch)));
        let path = env.resolve(address, here);
        let url = if address::is_bare_repository(&path) {
            paths::text(&path).into_owned()
        } else if address.contains(':') && pattern!(r"(?-u)^(?:\w+://|\w[\w.-]*@\w[\w.-]*:)").is_match(address) {
            address.to_owned()
        } else if address.ends_with(".git") && !files::is_present(&path) {
            return Err(Error::Refused(msg!(
                "There is no git repository at {path}.",
                path = env.show_from_home(&path)
            )));
        } else {
            return Ok(Place::Folder(env.resolve(text, here)));
        };
        if !address::is_safe_for_git(&url, branch) {
            return Err(Error::Refused(msg!("Name a folder or a git address to sync with.")));
        }
        let branch = branch.map(str::to_owned);
        Ok(Place::Git { url, branch })
    }

    /// As `parse` reads it from anywhere.
    pub fn text(&self, env: &Environment) -> String {
        match self {
            Place::Folder(path) => env.show_from_home(path),
            Place::Git { url, branch: None } => url.clone(),
            Place::Git {
                url,
                branch: Some(branch),
            } => format!("{url}#{branch}"),
        }
    }

    /// As people read it, without any password.
    pub fn title(&self, env: &Environment) -> String {
        match self {
            Place::Folder(_) => self.text(env),
            Place::Git { .. } => without_secrets(&self.text(env)),
        }
    }

    /// Fetches a repository. No other Skillscope can use its clone while the result lives.
    pub fn open(&self, env: &Environment, progress: &Progress) -> Result<OpenPlace> {
        let mut open = self.as_last_fetched(env)?;
        open.refresh(progress)?;
        Ok(open)
    }

    /// Without the network.
    pub fn as_last_fetched(&self, env: &Environment) -> Result<OpenPlace> {
        let (top, checkout) = match self {
            Place::Folder(path) if path.ancestors().any(files::is_file) => {
                return Err(Error::Refused(msg!(
                    "{path} is in the way: it is not a folder.",
                    path = env.show_from_home(path)
                )));
            }
            Place::Folder(path) => (path.clone(), None),
            Place::Git { url, branch } => {
                let checkout = Checkout::lock(env, url, branch.as_deref())?;
                (checkout.files(), Some(checkout))
            }
        };
        Ok(OpenPlace {
            place: self.clone(),
            top: Disk::default().real(&top),
            checkout,
        })
    }
}

impl OpenPlace {
    pub fn title(&self, env: &Environment) -> String {
        self.place.title(env)
    }

    /// False for a clone that has never been fetched, or holds what could not be pushed.
    pub fn is_known(&self) -> bool {
        self.checkout
            .as_ref()
            .is_none_or(|checkout| checkout.fetched().is_some())
    }

    pub(super) fn seen_at(&self) -> u64 {
        let fetched = self.checkout.as_ref().and_then(Checkout::fetched);
        fetched.map_or_else(records::now, |fetched| fetched.at)
    }

    pub(super) fn largest_file(&self) -> Option<u64> {
        self.checkout.as_ref().map(|_| FILE_BYTES)
    }

    pub fn refresh(&mut self, progress: &Progress) -> Result<()> {
        (self.checkout.iter_mut()).try_for_each(|checkout| checkout.refresh(progress))
    }

    /// Runs `write` on the folder, and hands the result on. False if another machine came first.
    pub fn write(&mut self, progress: &Progress, write: impl FnOnce() -> Result<()>) -> Result<bool> {
        match &mut self.checkout {
            Some(checkout) => checkout.write(progress, write),
            None => write().map(|()| true),
        }
    }
}
