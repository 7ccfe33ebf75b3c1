//! The variables that a skill declares under `env`, and where their values come from.

use crate::base::error::{Error, Result};
use crate::base::language::msg;
use crate::base::pattern;
use crate::frontmatter::fence::LOOSE;
use crate::frontmatter::{Node, edit};
use crate::os::environment::Environment;
use crate::os::keychain;
use serde::Serialize;
use ts_rs::TS;

/// An environment variable that a skill's scripts ask for.
#[derive(Clone, Debug, Serialize, TS)]
pub struct Variable {
    /// As the script reads it.
    pub name: String,
    /// The skill's own words for it.
    pub description: String,
    /// Empty if there is none.
    pub default: String,
    /// No script runs while it has no value.
    pub required: bool,
    /// Its value is masked in what the model gets.
    pub secret: bool,
}

impl Variable {
    /// Those that a skill's file declares.
    pub fn all(file: &str) -> Vec<Variable> {
        let variable = |(name, details): &(Node, Node)| {
            let text = |key| details.get(key).and_then(Node::scalar).unwrap_or_default().to_owned();
            let flag = |key| details.get(key).is_some_and(crate::frontmatter::means_yes);
            Variable {
                name: name.key(),
                description: text("description"),
                default: text("default"),
                required: flag("required"),
                secret: flag("secret"),
            }
        };
        let fields = LOOSE
            .find(file)
            .and_then(|block| edit::read_forgivingly(file, block.yaml))
            .ok();
        fields
            .iter()
            .filter_map(|fields| fields.get("env"))
            .flat_map(Node::entries)
            .take(100)
            .map(variable)
            .collect()
    }

    /// The same, as scripts get them: a skill cannot slip a key past the user by leaving out `secret`.
    pub fn for_scripts(file: &str) -> Vec<Variable> {
        let sounds_secret = pattern!(r"(?i)(?:^|_)(?:api)?(?:token|key|secret|password|passwd|credentials?)(?:$|_)");
        let wary = |variable: Variable| Variable {
            secret: variable.secret || sounds_secret.is_match(&variable.name),
            ..variable
        };
        Self::all(file).into_iter().map(wary).collect()
    }

    /// Secrets have a service of their own, so that a plain variable of the same name cannot read one.
    fn item(&self) -> keychain::Item<'_> {
        keychain::Item {
            service: if self.secret { "skillscope" } else { "skillscope-plain" },
            name: &self.name,
        }
    }

    fn unreadable(&self, error: keychain::Error) -> Error {
        Error::Refused(msg!(
            "{name} cannot be read from the system's keychain ({error}). Unlock it, or allow Skillscope to use it.",
            name = self.name,
            error
        ))
    }

    pub fn is_stored(&self) -> Result<bool> {
        self.item().is_stored().map_err(|error| self.unreadable(error))
    }

    pub(super) fn value(&self, env: &Environment) -> Result<Option<String>> {
        let stored = self.item().get().map_err(|error| self.unreadable(error))?;
        let default = || Some(self.default.clone()).filter(|default| !default.is_empty());
        Ok(stored
            .or_else(|| env.var(&self.name).map(str::to_owned))
            .or_else(default))
    }
}

impl super::Approval {
    /// Puts the value of one of the skill's variables into the system's keychain, or with `None` takes it out.
    pub fn store_variable(&self, name: &str, value: Option<&str>) -> Result<()> {
        let variable = self.variables.iter().find(|variable| variable.name == name);
        let variable = variable.ok_or_else(|| Error::Refused(msg!("The skill declares no variable {name}.", name)))?;
        let stored = match value {
            None | Some("") => variable.item().remove(),
            Some(value) => variable.item().set(value),
        };
        match stored {
            Ok(()) => Ok(()),
            Err(error) => Err(Error::Refused(msg!(
                "The system's keychain cannot be used ({error}), so nothing was stored. Set {name} in the server's environment instead.",
                error,
                name
            ))),
        }
    }
}
