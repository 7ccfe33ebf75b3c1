//! One skill's versions, as the window and the command line list them.

use super::compare;
use super::history::{Cause, History, Tracked};
use crate::base::error::Result;
use crate::base::language::msg;
use crate::disk::Disk;
use crate::os::environment::Environment;
use crate::sources::record;
use crate::store::listing;
use serde::Serialize;
use ts_rs::TS;

#[derive(Serialize, TS)]
pub struct Version {
    /// Counted from 1. Thinning leaves gaps.
    pub version: u32,
    /// Milliseconds since 1970.
    #[ts(type = "number")]
    pub at: u64,
    pub by: Author,
    /// How it came about, in a few words.
    pub summary: String,
    /// The same that a manifest has for these files.
    pub digest: String,
    pub files: usize,
    pub not_kept: Vec<String>,
    /// It is the one on the disk.
    pub current: bool,
}

#[derive(Serialize, TS)]
#[serde(rename_all = "kebab-case")]
pub enum Author {
    Found,
    Outside,
    Git,
    Skillscope,
}

/// The earliest first.
pub fn of(env: &Environment, history: &History, skill: &Tracked) -> Result<Vec<Version>> {
    // While versions are off, the last one may be behind the disk.
    let on_the_disk = (!super::is_on(env)?).then(|| listing::read(&Disk::default(), skill.path()));
    let mut versions = Vec::new();
    for event in history.versions(skill.id)? {
        let Some(files) = history.listing_of(&event.state)? else {
            continue;
        };
        let (by, summary) = match event.cause {
            Cause::Found => (Author::Found, msg!("As Skillscope found it")),
            Cause::Outside if event.state.version == 1 => (Author::Outside, msg!("Added outside Skillscope")),
            Cause::Outside if event.is_replaced => (Author::Outside, msg!("Replaced outside Skillscope")),
            Cause::Outside => (Author::Outside, msg!("Changed outside Skillscope")),
            Cause::Checkout(branch) => (Author::Git, msg!("Git switched to {branch}", branch)),
            Cause::Ours(summary) => (Author::Skillscope, summary),
        };
        versions.push(Version {
            version: event.state.version,
            at: event.at,
            by,
            summary: env.translate(summary),
            digest: record::digest(&files),
            files: files.len(),
            not_kept: compare::not_kept(history, &files)?,
            current: event.state.version == skill.state.version
                && !skill.state.is_gone
                && on_the_disk.as_ref().is_none_or(|now| *now == files),
        });
    }
    Ok(versions)
}
