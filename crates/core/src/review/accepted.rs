//! The points that the user has accepted, by the skill's name.
//!
//! Each acceptance is a file of its own, so that undoing one never stands in the way of another.

use super::Review;
use crate::base::error::Result;
use crate::disk::Disk;
use crate::edit::Planner;
use crate::os::environment::Environment;
use crate::store::{Record, Relocation, records};
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

#[derive(Default, Serialize, Deserialize)]
pub struct Accepted {
    skills: BTreeMap<String, BTreeSet<String>>,
}

impl Record for Accepted {
    const VERSION: i64 = 1;
    const HAS_PATHS: bool = false;

    fn relocate(&mut self, _: &Relocation) {}
}

pub fn folder(env: &Environment) -> PathBuf {
    env.data_folder().join("accepted")
}

impl Accepted {
    pub fn load(env: &Environment) -> Result<Self> {
        Self::on(&Disk::default(), env)
    }

    pub fn on(disk: &Disk, env: &Environment) -> Result<Self> {
        let mut all = Self::default();
        for (_, one) in records::all_on::<Self>(disk, env, &folder(env))? {
            for (name, keys) in one.skills {
                all.skills.entry(name).or_default().extend(keys);
            }
        }
        Ok(all)
    }

    pub fn has(&self, name: &str, key: &str) -> bool {
        self.skills.get(name).is_some_and(|keys| keys.contains(key))
    }

    /// Marks the points that are accepted for the skill of this name.
    pub fn mark(&self, name: &str, mut review: Review) -> Review {
        for point in &mut review.points {
            point.accepted = self.has(name, &point.key);
        }
        Review::of(review.points, review.unread)
    }

    pub fn add<'a>(plan: &mut Planner, name: &str, keys: impl IntoIterator<Item = &'a String>) -> Result<()> {
        let keys = BTreeSet::from_iter(keys.into_iter().cloned());
        if keys.is_empty() {
            return Ok(());
        }
        let file = records::new_file(&folder(plan.env), name.as_ref(), |file| plan.disk.exists(file));
        let skills = BTreeMap::from([(name.to_owned(), keys)]);
        plan.save(&file, &Self { skills })
    }

    pub fn follow_rename(plan: &mut Planner, old: &str, new: &str) -> Result<()> {
        let keys = Self::on(&plan.disk, plan.env)?.skills.remove(old);
        Self::add(plan, new, keys.iter().flatten())
    }
}
