//! The values of one skill's variables: in the keychain for that skill alone, or else from the environment.

use super::approval;
use super::variables::Variable;
use crate::base::error::{Error, Result};
use crate::base::language::msg;
use crate::base::paths;
use crate::disk::Disk;
use crate::model::AgentId;
use crate::os::environment::Environment;
use crate::os::files;
use crate::os::keychain::{self, Item};
use crate::store::variable_owners::Owners;
use crate::survey::Survey;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

pub struct Values<'a> {
    env: &'a Environment,
    owners: Owners,
    /// The skill's real folder.
    folder: PathBuf,
}

/// Secrets have a service of their own, so that a plain variable of the same name cannot read one.
fn item<'a>(variable: &Variable, name: &'a str) -> Item<'a> {
    Item {
        service: if variable.secret {
            "skillscope"
        } else {
            "skillscope-plain"
        },
        name,
    }
}

/// An earlier release's secret goes to the skills that the user confirmed it for, in any project. One that was never
/// confirmed goes to the only skill that declares it. A value that is no secret stays with all that declare it.
fn first_owners(env: &Environment, disk: &Disk) -> Result<Owners> {
    let confirmed = approval::confirmed_secrets(env)?;
    let mut owners = Owners::default();
    for (folder, secrets) in &confirmed {
        owners
            .entry(folder)
            .inherits
            .extend(secrets.iter().map(|name| inheritance(name, true)));
    }
    let view = AgentId::LIBRARY.scan(disk, env);
    let in_sight = view.skills.iter().map(|skill| skill.real.clone());
    let mut declarers: BTreeMap<(String, bool), Vec<PathBuf>> = BTreeMap::new();
    for file in BTreeSet::from_iter(in_sight.chain(confirmed.keys().map(|folder| folder.join("SKILL.md")))) {
        let Some(document) = disk
            .document(&file)
            .ok()
            .filter(|document| document.head.contains("env"))
        else {
            continue;
        };
        let folder = if paths::is_skill_md(&file) {
            paths::parent(&file)
        } else {
            &file
        };
        for Variable { name, secret, .. } in Variable::for_scripts(&document.head) {
            declarers.entry((name, secret)).or_default().push(folder.to_owned());
        }
    }
    for ((name, is_secret), folders) in declarers {
        let name = inheritance(&name, is_secret);
        if !is_secret || (folders.len() == 1 && !owners.is_inherited(&name)) {
            folders
                .iter()
                .for_each(|folder| owners.entry(folder).inherits.extend([name.clone()]));
        }
    }
    Ok(owners)
}

/// Before a change can move a skill away from the approval that an earlier release gave it. The caller holds the data
/// folder's lock.
pub fn settle_owners(env: &Environment) -> Result<()> {
    if files::is_folder(&approval::folder(env)) && Owners::load(env)?.is_none() {
        first_owners(env, &Disk::default())?.save(env)?;
    }
    Ok(())
}

/// A skill that inherits a plain value must not get a secret by declaring the name anew.
fn inheritance(name: &str, is_secret: bool) -> String {
    if is_secret {
        format!("secret {name}")
    } else {
        name.to_owned()
    }
}

impl<'a> Values<'a> {
    pub fn of(survey: &'a Survey, folder: &Path) -> Result<Self> {
        let owners = match Owners::load(&survey.env)? {
            Some(owners) => owners,
            None => first_owners(&survey.env, &survey.disk)?,
        };
        Ok(Self {
            env: &survey.env,
            owners,
            folder: folder.to_owned(),
        })
    }

    /// Before an approval changes, since the first owners are read off the approvals of the earlier release.
    pub(super) fn settle_owners(&self) -> Result<()> {
        Owners::update(self.env, &self.owners, |_| ())
    }

    /// The names in the keychain that may have the value, the skill's own first.
    fn names(&self, variable: &Variable) -> Vec<String> {
        let Some(owner) = self.owners.of(&self.folder) else {
            return Vec::new();
        };
        let inherits = owner.inherits.contains(&inheritance(&variable.name, variable.secret));
        [format!("{} {}", variable.name, owner.id)]
            .into_iter()
            .chain(inherits.then(|| variable.name.clone()))
            .collect()
    }

    pub fn is_stored(&self, variable: &Variable) -> Result<bool> {
        for name in self.names(variable) {
            if item(variable, &name)
                .is_stored()
                .map_err(|error| unreadable(variable, error))?
            {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// An earlier release has stored a value of this name, which the skill does not get.
    pub fn can_inherit(&self, variable: &Variable) -> Result<bool> {
        let is_there = item(variable, &variable.name)
            .is_stored()
            .map_err(|error| unreadable(variable, error))?;
        Ok(is_there && !self.is_stored(variable)?)
    }

    pub fn inherit(&self, variable: &Variable) -> Result<()> {
        if !self.can_inherit(variable)? {
            return Err(Error::Refused(msg!(
                "There is no earlier value of {name} that this skill lacks.",
                name = variable.name
            )));
        }
        let name = inheritance(&variable.name, variable.secret);
        Owners::update(self.env, &self.owners, |owners| {
            owners.entry(&self.folder).inherits.extend([name])
        })
    }

    pub(super) fn get(&self, variable: &Variable) -> Result<Option<String>> {
        for name in self.names(variable) {
            if let Some(value) = item(variable, &name)
                .get()
                .map_err(|error| unreadable(variable, error))?
            {
                return Ok(Some(value));
            }
        }
        let default = || Some(variable.default.clone()).filter(|default| !default.is_empty());
        Ok(self.env.var(&variable.name).map(str::to_owned).or_else(default))
    }

    /// `None` takes the value out of the keychain.
    pub fn store(&self, variable: &Variable, value: Option<&str>) -> Result<()> {
        let unusable = |error| {
            Error::Refused(msg!(
                "The system's keychain cannot be used ({error}), so nothing was stored. Set {name} in the server's environment instead.",
                error,
                name = variable.name
            ))
        };
        let id = Owners::update(self.env, &self.owners, |owners| owners.entry(&self.folder).id.clone())?;
        let own = format!("{} {id}", variable.name);
        match value {
            None | Some("") => item(variable, &own).remove().map_err(unusable)?,
            Some(value) => item(variable, &own).set(value).map_err(unusable)?,
        }
        let name = inheritance(&variable.name, variable.secret);
        let was_last_heir = Owners::update(self.env, &self.owners, |owners| {
            owners.entry(&self.folder).inherits.remove(&name) && !owners.is_inherited(&name)
        })?;
        // Only a removal takes the earlier value away. It may be that of a skill which is out of sight.
        if was_last_heir && value.is_none_or(str::is_empty) {
            item(variable, &variable.name).remove().map_err(unusable)?;
        }
        Ok(())
    }
}

fn unreadable(variable: &Variable, error: keychain::Error) -> Error {
    Error::Refused(msg!(
        "{name} cannot be read from the system's keychain ({error}). Unlock it, or allow Skillscope to use it.",
        name = variable.name,
        error
    ))
}
