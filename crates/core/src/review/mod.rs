//! What a skill can make an agent do, each point with its line, and what one version can do that another could not.
//!
//! It reads for known patterns. Plain words can ask for anything, so it never calls a skill safe.

pub mod accepted;
mod flow;
mod hidden;
pub mod installed;
mod instructions;
mod network;
mod reader;
mod settings;
mod signs;
mod text;

pub use reader::{Content, between};

use crate::base::language::{Phrase, msg};
use serde::Serialize;
use std::collections::HashSet;
use ts_rs::TS;

/// From the most to the least surprising.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, TS)]
#[serde(rename_all = "kebab-case")]
pub enum Ability {
    /// Invisible characters, comments and encoded text.
    HidesText,
    DownloadsAndRuns,
    SendsData,
    /// Files of credentials, and variables that hold secrets.
    ReadsSecrets,
    /// Those of agents, the shell or the system.
    ChangesSettings,
    /// When it is loaded, or through hooks.
    RunsByItself,
    PreApprovesTools,
    LeavesFolder,
    RunsScripts,
    ContactsHosts,
}

impl Ability {
    /// As it stands in a list, in the middle of a sentence.
    pub fn words(self) -> Phrase {
        match self {
            Ability::HidesText => msg!("hides text"),
            Ability::DownloadsAndRuns => msg!("downloads and runs code"),
            Ability::SendsData => msg!("sends data"),
            Ability::ReadsSecrets => msg!("reads a secret"),
            Ability::ChangesSettings => msg!("changes settings"),
            Ability::RunsByItself => msg!("runs automatically"),
            Ability::PreApprovesTools => msg!("pre-approves a tool"),
            Ability::LeavesFolder => msg!("reaches outside its folder"),
            Ability::RunsScripts => msg!("runs a script"),
            Ability::ContactsHosts => msg!("contacts a host"),
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, TS)]
#[serde(rename_all = "kebab-case")]
pub enum Level {
    /// No known pattern is in what was read.
    #[default]
    None,
    /// It does what many skills do.
    Ordinary,
    /// A careful person would want to see it.
    Look,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct Point {
    pub kind: Ability,
    pub level: Level,
    /// The path inside the skill.
    pub file: String,
    /// Counted from 1.
    pub line: u32,
    /// The host, secret, tool, path or command concerned.
    pub what: String,
    /// The line itself, with secrets masked and invisible characters spelt out.
    pub excerpt: String,
    pub accepted: bool,
    /// The same wherever the point moves among files of one kind, and another once it does something else.
    pub key: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, TS)]
#[serde(rename_all = "kebab-case")]
pub enum WhyUnread {
    TooLarge,
    NotText,
    /// A folder of installed packages, or a cache.
    Dependencies,
    /// A link to a folder, or to a file of secrets.
    Link,
    TooManyFiles,
    /// Only its first 500 lines of some kind were.
    TooManyPoints,
    Unreadable,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct Unread {
    pub file: String,
    pub why: WhyUnread,
}

/// All that a skill can do, or all that is new in one version of it.
#[derive(Clone, Debug, Default, Serialize, TS)]
pub struct Review {
    pub level: Level,
    /// Whether a point at `look` is not accepted.
    pub needs_look: bool,
    /// Those at `look` first.
    pub points: Vec<Point>,
    pub unread: Vec<Unread>,
}

impl Review {
    fn of(mut points: Vec<Point>, unread: Vec<Unread>) -> Self {
        points.sort_by_key(|point| (std::cmp::Reverse(point.level), point.kind));
        let mut keys = HashSet::new();
        points.retain(|point| keys.insert(point.key.clone()));
        Self {
            level: points.first().map_or(Level::None, |point| point.level),
            needs_look: points.iter().any(|point| point.level == Level::Look && !point.accepted),
            points,
            unread,
        }
    }

    pub fn is_empty(&self) -> bool {
        self.points.is_empty() && self.unread.is_empty()
    }

    /// Without the points that `earlier` has.
    fn beyond(mut self, earlier: &Review) -> Review {
        let known: HashSet<_> = earlier.keys().collect();
        self.points.retain(|point| !known.contains(&point.key));
        Self::of(self.points, self.unread)
    }

    pub fn keys(&self) -> impl Iterator<Item = &String> {
        self.points.iter().map(|point| &point.key)
    }
}
