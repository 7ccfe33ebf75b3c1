//! How we know an agent's rules, and which of them we do not know.

use crate::base::language::{Phrase, msg};
use crate::base::reason::{Code, Reason};
use serde::Serialize;
use ts_rs::TS;

/// The strongest first.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, TS)]
#[serde(rename_all = "kebab-case")]
pub enum Evidence {
    /// The real agent was run.
    Recorded,
    /// Its loader was read.
    Source,
    /// Its maker's manual was read.
    Docs,
    /// Only its folders are known.
    Standard,
}

impl Evidence {
    pub fn words(self) -> Phrase {
        match self {
            Evidence::Recorded => msg!("Recorded by running it"),
            Evidence::Source => msg!("From its source code"),
            Evidence::Docs => msg!("From its maker's docs"),
            Evidence::Standard => msg!("By the standard alone"),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Rule {
    OtherFolders,
    Depth,
    Links,
    BadFiles,
    Hiding,
    Namesakes,
    /// Of `Namesakes`, only between a project's skill and the user's.
    ProjectOrUser,
    /// Of `Namesakes`, only between two of the user's skills, or two of a project's.
    OrderOfFolders,
    Switch,
    Budget,
}

impl Rule {
    /// For a tool of which only the folders are known.
    pub const ALL: &[Rule] = {
        use Rule::*;
        &[OtherFolders, Depth, Links, BadFiles, Hiding, Namesakes, Switch, Budget]
    };

    /// Follows "It is not known".
    pub fn question(self) -> Phrase {
        match self {
            Rule::OtherFolders => msg!("whether it reads other folders too"),
            Rule::Depth => msg!("how deep it looks for skills"),
            Rule::Links => msg!("whether it follows links"),
            Rule::BadFiles => msg!("whether it loads a file that breaks the standard"),
            Rule::Hiding => msg!("whether it obeys disable-model-invocation"),
            Rule::Namesakes => msg!("which of two skills with one name it uses"),
            Rule::ProjectOrUser => msg!("whether a project's skill beats yours of the same name"),
            Rule::OrderOfFolders => msg!("which of its folders comes first"),
            Rule::Switch => msg!("where it records that a skill is switched off"),
            Rule::Budget => msg!("how many skills it has room for"),
        }
    }

    /// For a verdict that turns on it.
    pub fn as_reason(self) -> Reason {
        let code = match self {
            Rule::Links => Code::LinksUnknown,
            _ => Code::RuleUnknown,
        };
        Reason::from(code).detail(self.question())
    }
}
