//! The variables that a skill declares under `env`.

use crate::base::pattern;
use crate::frontmatter::fence::LOOSE;
use crate::frontmatter::{Node, edit};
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
}
