//! What a version that arrives can do that the last could not, and holding back one that needs a look.

use super::builder::{PlanBuilder, names};
use crate::base::error::{Error, Result};
use crate::base::language::{Phrase, msg};
use crate::base::paths;
use crate::edit::Journal;
use crate::edit::step::{Content, Step};
use crate::os::environment::Environment;
use crate::os::files;
use crate::review::accepted::Accepted;
use crate::review::{Review, installed};
use crate::sources::tree::{self, Item, Links, OWN_FILE, Tree};
use crate::store::OwnFiles;
use crate::survey::{Handle, Target};
use serde::Serialize;
use std::collections::{BTreeMap, HashSet};
use std::path::Path;
use ts_rs::TS;

/// The kind of choice that lets a version in though it needs a look.
pub const ACCEPT: &str = "accept";

#[derive(Clone, Debug, Serialize, TS)]
pub struct Arrival {
    pub name: String,
    /// There is no earlier version, so all that it can do is new.
    pub is_first: bool,
    /// The id of the choice that accepts it, if it needs one.
    pub choice: Option<String>,
    /// It waits until it is accepted.
    pub is_held: bool,
    #[serde(flatten)]
    pub new: Review,
}

#[derive(Clone, Copy, PartialEq)]
pub enum IfItNeedsALook {
    /// The user has picked this very skill, and has nothing of it yet.
    Tell,
    Hold,
}

impl PlanBuilder<'_> {
    /// For a skill whose files the plan has just changed from `old` to `new`.
    pub fn review_arrival(&mut self, target: &Target, old: &Tree, new: &Tree, rule: IfItNeedsALook) -> Result<()> {
        let review = tree::what_is_new(old, new);
        if review.is_empty() {
            return Ok(());
        }
        let new = Accepted::on(&self.survey.disk.aside(), self.plan.env)?.mark(&target.name, review);
        let mut is_held = false;
        let needs_a_tick = new.needs_look && rule == IfItNeedsALook::Hold;
        if needs_a_tick {
            match self.batch.unticked_by_name(ACCEPT, target, msg!("Accept it")) {
                Some(choice) => {
                    self.hold_back(target, msg!("It can do something new that needs review."), Some(choice));
                    is_held = true;
                }
                None => Accepted::add(&mut self.plan, &target.name, new.keys())?,
            }
        }
        let arrival = Arrival {
            name: target.name.clone(),
            is_first: old.is_empty(),
            choice: needs_a_tick.then(|| format!("{ACCEPT} {}", target.name)),
            is_held,
            new,
        };
        self.batch.arrivals.insert(target.path.clone(), arrival);
        Ok(())
    }
}

/// `shown` has each skill with the keys of the points that the user saw. One that has come since is not accepted.
pub(super) fn accept(builder: &mut PlanBuilder, shown: &[(Handle, Vec<String>)]) -> Result<Phrase> {
    let survey = builder.survey;
    let mut accepted = BTreeMap::new();
    for (skill, keys) in shown {
        let target = survey.target(skill)?;
        let present = installed::of_skill(survey, skill)?;
        let open = present
            .points
            .iter()
            .filter(|point| !point.accepted && keys.contains(&point.key));
        let open = Vec::from_iter(open.map(|point| &point.key));
        if open.is_empty() && present.points.iter().any(|point| !point.accepted) {
            return Err(Error::Changed(target.real));
        }
        Accepted::add(&mut builder.plan, &target.name, open)?;
        accepted.insert(target.name.clone(), target);
    }
    Ok(msg!("Accepted what {names} can do", names = names(accepted.values())))
}

/// For a change that has been made, such as a sync that nobody watched. The files that it did not write count as they are now.
pub fn arrivals_of(env: &Environment, id: u32) -> Result<Vec<Arrival>> {
    let journal = Journal::of(env);
    let steps = journal.entry(id)?.steps;
    let ours = OwnFiles::of(env);
    let written = Vec::from_iter(steps.iter().filter_map(|step| match step {
        Step::Put {
            path, before, after, ..
        } if !ours.hold(path) => {
            let sides = [before, after].map(|side| side.as_ref().and_then(Content::hash));
            sides.iter().any(Option::is_some).then_some((path, sides))
        }
        _ => None,
    }));
    let own_files = HashSet::<&Path>::from_iter(
        written
            .iter()
            .map(|(path, _)| &***path)
            .filter(|path| paths::is_skill_md(path)),
    );
    let is_a_skill =
        |folder: &&Path| own_files.contains(&*folder.join(OWN_FILE)) || files::is_file(&folder.join(OWN_FILE));
    let mut by_skill: BTreeMap<&Path, Vec<_>> = BTreeMap::new();
    for (path, sides) in &written {
        if let Some(folder) = path.ancestors().skip(1).find(is_a_skill) {
            by_skill
                .entry(folder)
                .or_default()
                .push((paths::slashed(&paths::relative(path, folder)), sides));
        }
    }
    let accepted = Accepted::load(env)?;
    let mut arrivals = Vec::new();
    for (folder, written) in by_skill {
        let now = tree::read(folder, Links::Kept).unwrap_or_default();
        let [old, new] = [0, 1].map(|side| {
            let mut files = now.clone();
            for (name, hashes) in &written {
                match hashes[side].and_then(|hash| journal.contents(id, hash).ok()) {
                    Some(bytes) => files.insert(name.clone(), Item::plain(bytes)),
                    None => files.remove(name),
                };
            }
            files
        });
        let name = paths::file_name(folder);
        arrivals.push(Arrival {
            is_first: !old.contains_key(OWN_FILE),
            choice: None,
            is_held: false,
            new: accepted.mark(&name, tree::what_is_new(&old, &new)),
            name,
        });
    }
    arrivals.retain(|arrival| !arrival.new.is_empty());
    Ok(arrivals)
}
