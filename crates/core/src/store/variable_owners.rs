//! Which skill the values in the keychain belong to. They are stored under a skill's id, which follows its folder.
//!
//! Earlier releases stored a value under the variable's name alone. Such a value stays where it is, and only the
//! skills that inherit it get it.

use super::{Record, Relocation, StoredPath, records};
use crate::base::error::Result;
use crate::base::hash::hash;
use crate::base::paths;
use crate::os::environment::Environment;
use crate::os::write;
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Owners {
    skills: Vec<Owner>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Owner {
    /// The skill's real folder.
    pub folder: StoredPath,
    pub id: String,
    /// The names whose values from an earlier release it gets.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub inherits: BTreeSet<String>,
}

impl Record for Owners {
    fn relocate(&mut self, relocation: &Relocation) {
        self.skills
            .iter_mut()
            .for_each(|owner| relocation.stored(&mut owner.folder));
    }
}

impl Owners {
    fn file(env: &Environment) -> PathBuf {
        env.data_folder().join("variable-owners.json")
    }

    /// `None` until the values of an earlier release have been given their owners.
    pub fn load(env: &Environment) -> Result<Option<Owners>> {
        records::load(env, &Self::file(env))
    }

    /// `first` stands in for the file if there is none yet.
    pub fn update<T>(env: &Environment, first: &Owners, change: impl FnOnce(&mut Owners) -> T) -> Result<T> {
        let _lock = write::lock_data_folder(&env.data_folder())?;
        let mut owners = Self::load(env)?.unwrap_or_else(|| first.clone());
        let result = change(&mut owners);
        owners.save(env)?;
        Ok(result)
    }

    pub fn save(&self, env: &Environment) -> Result<()> {
        records::save(env, &Self::file(env), self)
    }

    pub fn of(&self, folder: &Path) -> Option<&Owner> {
        self.skills.iter().find(|owner| *owner.folder == *folder)
    }

    pub fn entry(&mut self, folder: &Path) -> &mut Owner {
        let index = self
            .skills
            .iter()
            .position(|owner| *owner.folder == *folder)
            .unwrap_or_else(|| {
                self.skills.push(Owner {
                    folder: StoredPath::from(&folder),
                    id: hash(format!("{} {}", folder.display(), records::now()).as_bytes())[..16].to_owned(),
                    inherits: BTreeSet::new(),
                });
                self.skills.len() - 1
            });
        &mut self.skills[index]
    }

    pub fn is_inherited(&self, name: &str) -> bool {
        self.skills.iter().any(|owner| owner.inherits.contains(name))
    }

    /// For a caller that holds the data folder's lock.
    pub fn follow(env: &Environment, change: impl FnOnce(&mut Owners)) -> Result<()> {
        let Some(old) = Self::load(env)? else { return Ok(()) };
        let mut new = old.clone();
        change(&mut new);
        if new.skills == old.skills {
            Ok(())
        } else {
            new.save(env)
        }
    }

    pub fn moved(&mut self, from: &Path, to: &Path) {
        if self.skills.iter().any(|owner| owner.folder.starts_with(from)) {
            self.skills
                .retain(|owner| !owner.folder.starts_with(to) || owner.folder.starts_with(from));
        }
        for owner in &mut self.skills {
            if let Some(folder) = paths::moved(&owner.folder, from, to) {
                owner.folder = StoredPath::from(&folder);
            }
        }
    }

    /// A skill that is made where another once was gets none of its values.
    pub fn made(&mut self, folder: &Path) {
        self.skills.retain(|owner| *owner.folder != *folder);
    }
}
