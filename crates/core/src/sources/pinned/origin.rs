//! The part of a manifest's entry that says where a skill comes from.

use super::{MANIFEST, Manifest, Pin};
use crate::base::error::{Error, Result};
use crate::base::language::msg;
use crate::base::paths;
use crate::disk::Disk;
use crate::model::Scope;
use crate::os::environment::Environment;
use crate::os::git;
use crate::sources::address;
use crate::sources::catalog::Contents;
use crate::sources::fetcher::Fetcher;
use crate::sources::record::{self, InstallRecord};
use crate::sources::source::{Source, without_secrets};
use serde::{Deserialize, Serialize};
use std::collections::HashMap;
use std::path::{Path, PathBuf};

/// The version of a source that a skill started from.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Origin {
    pub source: String,
    pub reference: Option<String>,
    pub path: String,
    pub commit: Option<String>,
    pub digest: Option<String>,
}

impl Origin {
    /// Without any password or token. A path starts at `top` if it lies below that, or else at `~` if it can.
    pub fn of(env: &Environment, record: &InstallRecord, top: Option<&Path>) -> Self {
        let spelt = |path: &Path| match top.and_then(|top| path.strip_prefix(top).ok()) {
            Some(rest) => format!("./{}", paths::slashed(rest)),
            None => env.show_from_home(path),
        };
        let source = match (&record.source, &record.source.repository_path()) {
            (Source::Local { path }, _) => spelt(path),
            (Source::Git { url, .. }, Some(path)) if Path::new(url).is_absolute() || record.source.is_personal(env) => {
                spelt(path)
            }
            (Source::Git { url, .. } | Source::Download { url } | Source::WellKnown { url }, _) => without_secrets(url),
        };
        let reference = match &record.source {
            Source::Git { reference, .. } => reference.clone(),
            _ => None,
        };
        Self {
            source,
            reference,
            path: record.subpath.clone(),
            commit: record.commit.clone(),
            digest: Some(record::digest(&record.files)),
        }
    }

    /// Whether the two are versions of one skill.
    pub fn is_akin_to(&self, other: &Self) -> bool {
        (&self.source, &self.path) == (&other.source, &other.path)
    }

    /// A source with a commit or a ref is a repository, whatever its address looks like.
    pub fn source(&self, env: &Environment, top: &Path) -> Result<Source> {
        let address = &self.source;
        let source = if address.starts_with(['.', '~', '/']) || Path::new(address).is_absolute() {
            let path = env.resolve(address, top);
            Source::Local { path }
        } else {
            address::parse(address, env, top)?.source
        };
        if self.commit.is_none() && self.reference.is_none() {
            return Ok(source);
        }
        let url = match source {
            Source::Local { path } => paths::text(&path).into_owned(),
            Source::Git { url, .. } | Source::Download { url } | Source::WellKnown { url } => url,
        };
        let reference = self.reference.clone();
        Ok(Source::Git { url, reference })
    }

    /// Its files, which must have its digest.
    pub fn fetch(&self, fetcher: &mut Fetcher, source: &Source, name: &str) -> Result<Contents> {
        let title = source.title(fetcher.env);
        let Some(pinned) = &self.digest else {
            let why = msg!("{name} has a source but no digest. Install it, and pin again.", name);
            return Err(Error::Refused(why));
        };
        let snapshot = fetcher.at(source, self.commit.as_deref())?;
        let gone = || Error::Refused(msg!("{source} no longer holds {name}.", source = title, name));
        let contents = snapshot.contents(&self.path)?.ok_or_else(gone)?;
        let found = record::digest_of(&contents.tree);
        if found != *pinned {
            return Err(Error::Refused(msg!(
                "{name} in {source} is not what was pinned: its digest is {found}, and not {pinned}.",
                name,
                source = title,
                found,
                pinned
            )));
        }
        Ok(contents)
    }
}

/// Each manifest is read once.
#[derive(Default)]
pub struct ProjectPins(HashMap<PathBuf, Option<Manifest>>);

impl ProjectPins {
    /// The entry with a source that a project's manifest has for the skill in this real folder, and that project.
    pub fn of<'f>(&mut self, env: &Environment, folder: &'f Path) -> Option<(Pin, &'f Path)> {
        let root = folder.parent().filter(|root| root.ends_with("skills"))?;
        let project = root
            .parent()?
            .parent()
            .filter(|project| !env.real_home.starts_with(project))?;
        let read = || Manifest::read(&Disk::default(), &project.join(MANIFEST)).ok().flatten();
        let manifest = self.0.entry(project.to_owned()).or_insert_with(read).as_ref()?;
        let pin = manifest.skills.get(&paths::file_name(folder))?;
        (manifest.scope() != Some(Scope::User) && pin.source.is_some()).then(|| (pin.clone(), project))
    }
}

/// Whether git may have changed an installed skill's files behind its record.
pub fn is_brought_by_git(env: &Environment, folder: &Path, digest: &str, record: &InstallRecord) -> bool {
    record::digest(&record.files) != digest && is_committed(env, folder)
}

pub(super) fn is_committed(env: &Environment, folder: &Path) -> bool {
    git::tracked_files(env, folder).is_some_and(|files| !files.is_empty())
}
