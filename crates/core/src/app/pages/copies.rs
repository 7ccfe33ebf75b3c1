//! A skill as a name: its copies, its figures and the user's note on it.

use crate::base::error::Result;
use crate::model::AgentId;
use crate::store::sets::Sets;
use crate::survey::{Handle, Survey, likeness};
use crate::usage::{Usage, tally};
use rayon::prelude::*;
use serde::Serialize;
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::Path;
use ts_rs::TS;

#[derive(Serialize, TS)]
pub struct Named {
    note: String,
    /// The one asked about first.
    copies: Vec<NamedCopy>,
}

#[derive(Serialize, TS)]
pub struct NamedCopy {
    id: Handle,
    path: String,
    /// The agents that use this one.
    users: Vec<AgentId>,
    /// To the first.
    identical: bool,
}

/// What takes time to tell of a name.
#[derive(Serialize, TS)]
pub struct Figures {
    /// `None` without logs.
    uses: Option<usize>,
    /// An ISO 8601 time.
    last: Option<String>,
    /// How many of its copies are unlike most.
    differing: usize,
}

pub fn of(survey: &Survey, skill: &Handle) -> Result<Named> {
    let target = survey.target(skill)?;
    let mut files: BTreeMap<(bool, &Path), (&Path, Vec<AgentId>)> = BTreeMap::new();
    for (view, skill) in survey.copies_of(&target) {
        let (_, users) = files
            .entry((skill.real != target.real, &skill.real))
            .or_insert((&skill.path, Vec::new()));
        if skill.is_usable() {
            users.push(view.agent);
        }
    }
    let disk = survey.disk.fresh();
    let print = |real| likeness::fingerprint(survey, &disk, real);
    let own = if files.len() > 1 { print(&target.real) } else { None };
    let copy = |((is_other, real), (path, users)): ((bool, _), (&Path, _))| NamedCopy {
        id: Handle::of(path),
        path: survey.env.show(&survey.skill_path(real)),
        users,
        identical: !is_other || (own.is_some() && print(real) == own),
    };
    let note = Sets::on(&survey.disk, &survey.env)?
        .notes
        .remove(&target.name)
        .unwrap_or_default();
    Ok(Named {
        note,
        copies: files.into_iter().map(copy).collect(),
    })
}

pub fn figures(survey: &Survey, usage: Option<&Usage>) -> Result<HashMap<String, Figures>> {
    let uses = usage
        .map(|usage| tally::by_file(survey, usage))
        .transpose()?
        .unwrap_or_default();
    let mut names: HashMap<&str, BTreeSet<&Path>> = HashMap::new();
    for (_, skill) in survey.all_skills() {
        names.entry(&skill.name).or_default().insert(&skill.real);
    }
    let disk = survey.disk.fresh();
    let of_name = |(name, files): (&str, BTreeSet<&Path>)| {
        // Identical copies share one count, so each kind of copy is counted once.
        let mut kinds: HashMap<String, (usize, Option<usize>)> = HashMap::new();
        for real in &files {
            let print = if files.len() > 1 {
                likeness::fingerprint(survey, &disk, real)
            } else {
                None
            };
            let (copies, total) = kinds
                .entry(print.unwrap_or_else(|| real.display().to_string()))
                .or_default();
            *copies += 1;
            *total = uses.get(real).map(|uses| uses.total()).max(*total);
        }
        let figures = Figures {
            uses: kinds
                .values()
                .filter_map(|(_, total)| *total)
                .reduce(|sum, total| sum + total),
            last: files.iter().filter_map(|real| uses.get(real)?.last.clone()).max(),
            differing: files.len() - kinds.values().map(|(copies, _)| *copies).max().unwrap_or(0),
        };
        (name.to_owned(), figures)
    };
    Ok(names.into_par_iter().map(of_name).collect())
}
