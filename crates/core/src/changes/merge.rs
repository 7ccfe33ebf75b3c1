//! Merging identical copies of a skill: one is kept, and the others' places lead to it.

use super::PlanBuilder;
use crate::base::error::{Error, Result};
use crate::base::language::{Phrase, say};
use crate::base::paths;
use crate::edit::trash;
use crate::model::{RootKind, Scope};
use crate::survey::{Handle, Target, likeness};
use rayon::prelude::*;
use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::path::{Path, PathBuf};

/// Where a copy lies, from the best place to keep a skill to the worst.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Home {
    /// Under the user's version control, which makes it the original.
    Repository,
    SharedFolder,
    AgentsOwnFolder,
    /// Reached only through links.
    OutsideRoots,
    /// Links into a project break when it moves.
    Project,
}

pub(super) fn replace_with_link(builder: &mut PlanBuilder, skill: &Handle, keep: &Handle) -> Result<Phrase> {
    let target = builder.subject(skill)?;
    let keep = builder.subject(keep)?;
    check_distinct(builder, &target, &keep)?;
    let disk = builder.plan.disk.fresh();
    let [print, kept_print] = [&target, &keep].map(|copy| likeness::fingerprint(builder.survey, &disk, &copy.real));
    if print.is_none() || print != kept_print {
        let why = say!(
            "{path} and {other} differ, so neither can stand for the other.",
            path = builder.show(&target.path),
            other = builder.show(&keep.path)
        );
        return Err(Error::Refused(why));
    }
    builder.warn_if_owned(&target);
    merge_into(builder, &target, &keep)?;
    Ok(say!(
        "Replaced {path} with a link",
        path = builder.show(&builder.survey.extent(&target.real))
    ))
}

pub(super) fn settle_identical(builder: &mut PlanBuilder) -> Result<Phrase> {
    let views = builder.survey.views.iter().filter(|view| view.agent.is_verified());
    merge_all(
        builder,
        views
            .flat_map(|view| view.collisions())
            .map(|copies| &*copies[0].name)
            .collect(),
    )
}

pub(super) fn dedupe(builder: &mut PlanBuilder, names: &[String]) -> Result<Phrase> {
    if let Some(unknown) = names.iter().find(|name| builder.survey.named(name).next().is_none()) {
        return Err(Error::NoSuchSkill(unknown.clone()));
    }
    merge_all(
        builder,
        match names {
            [] => builder.survey.all_skills().map(|(_, skill)| &*skill.name).collect(),
            names => names.iter().map(String::as_str).collect(),
        },
    )
}

fn merge_all(builder: &mut PlanBuilder, names: BTreeSet<&str>) -> Result<Phrase> {
    let mut merged = HashSet::new();
    for mut copies in identical_sets(builder, names) {
        copies.retain(|copy| !merged.contains(&copy.real));
        copies.sort_by_cached_key(|copy| home_of(builder, copy));
        let Some((keep, others)) = copies.split_first() else {
            continue;
        };
        for copy in others {
            if builder.batch.admit(copy)
                && builder
                    .attempt(copy, |builder| merge_into(builder, copy, keep))?
                    .is_some()
            {
                builder.plan.add_subject(&keep.real);
                builder.plan.add_subject(&copy.real);
                merged.insert(copy.real.clone());
            }
        }
    }
    let count = merged.len();
    builder.plan.lead_with(Phrase::counted(
        count,
        say!("1 copy becomes a link"),
        say!("{count} copies become links", count),
    ));
    let names = Phrase::counted(
        count,
        say!("1 identical skill"),
        say!("{count} identical skills", count),
    );
    Ok(say!("Replaced {names} with links", names))
}

/// Packages' and plugins' copies are not ours to replace, and are too short-lived to link to.
fn identical_sets(builder: &PlanBuilder, names: BTreeSet<&str>) -> Vec<Vec<Target>> {
    let survey = builder.survey;
    let disk = survey.disk.fresh();
    let sets_of = |name: &str| {
        let mut seen = HashSet::new();
        let mut copies: Vec<_> = survey
            .named(name)
            .map(|(_, skill)| skill)
            .filter(|skill| seen.insert(&skill.real))
            .collect();
        let mut sets: BTreeMap<String, Vec<Target>> = BTreeMap::new();
        if copies.len() > 1 {
            copies.retain(|skill| survey.owner(&skill.real).is_none());
            for skill in copies {
                if let Some(print) = likeness::fingerprint(survey, &disk, &skill.real) {
                    sets.entry(print).or_default().push(Target::of(skill));
                }
            }
        }
        sets.into_values().filter(|set| set.len() > 1).collect::<Vec<_>>()
    };
    Vec::from_iter(names).into_par_iter().flat_map(sets_of).collect()
}

fn home_of(builder: &PlanBuilder, copy: &Target) -> Home {
    let mut roots: Vec<_> = builder
        .survey
        .verdicts(&copy.real)
        .flat_map(|(view, _)| &view.roots)
        .collect();
    roots.retain(|root| root.exists && copy.real.starts_with(builder.survey.disk.real(&root.path)));
    if !roots.is_empty() && roots.iter().all(|root| root.scope == Scope::Project) {
        Home::Project
    } else if is_in_repository(builder, &builder.survey.extent(&copy.real)) {
        Home::Repository
    } else if roots.iter().any(|root| root.kind == RootKind::Shared) {
        Home::SharedFolder
    } else if roots.is_empty() {
        Home::OutsideRoots
    } else {
        Home::AgentsOwnFolder
    }
}

/// A home that is itself a repository usually tracks only a few files, so there its index decides.
pub(super) fn is_in_repository(builder: &PlanBuilder, path: &Path) -> bool {
    let disk = &builder.survey.disk;
    let home = disk.real(&builder.survey.place.home);
    let mut folders = path.ancestors().take_while(|folder| !home.starts_with(folder));
    if folders.any(|folder| disk.exists(&folder.join(".git"))) {
        return true;
    }
    match (
        path.strip_prefix(&home),
        disk.read_up_to(&home.join(".git/index"), u64::MAX),
    ) {
        // From version 4 on, an index does not spell its paths out.
        (Ok(rest), Ok(index)) => {
            index.get(7) >= Some(&4) || memchr::memmem::find(&index, paths::slashed(rest).as_bytes()).is_some()
        }
        _ => false,
    }
}

fn check_distinct(builder: &PlanBuilder, copy: &Target, keep: &Target) -> Result<()> {
    let disk = &builder.survey.disk;
    let kept = builder.survey.extent(&keep.real);
    if disk.identity(&copy.real) == disk.identity(&keep.real) {
        Err(Error::Refused(say!("These are one file already.")))
    } else if disk.is_within(&kept, &builder.survey.extent(&copy.real)) {
        Err(Error::Refused(say!(
            "{path} lies inside the copy that would go.",
            path = builder.show(&kept)
        )))
    } else {
        Ok(())
    }
}

/// A copy that agents reach only through links stays where it is, and the links change.
pub(super) fn merge_into(builder: &mut PlanBuilder, copy: &Target, keep: &Target) -> Result<()> {
    check_distinct(builder, copy, keep)?;
    let old = builder.survey.extent(&copy.real);
    let kept = builder.survey.extent(&keep.real);
    let links = only_links_to(builder, copy, &old);
    if links.is_none() && home_of(builder, copy) == Home::OutsideRoots {
        return Err(Error::Refused(say!(
            "{path} lies outside the agents' folders, and stays as it is.",
            path = builder.show(&old)
        )));
    }
    let replaced = links.clone().unwrap_or_else(|| BTreeSet::from([old.clone()]));
    if let Some(tracked) = replaced.iter().find(|path| {
        is_in_repository(builder, paths::parent(path)) || (**path == old && is_in_repository(builder, path))
    }) {
        return Err(Error::Refused(say!(
            "{path} is in a git repository, and stays as it is.",
            path = builder.show(tracked)
        )));
    }
    for path in &replaced {
        warn_of_crossing(builder, path, &kept);
        if links.is_some() {
            builder.plan.delete_file(path)?;
        } else {
            trash::put(&mut builder.plan, path, &copy.name)?;
            builder.installs.hand_over(&old, &kept);
        }
        builder.plan.link_to(path, &kept)?;
    }
    Ok(())
}

/// `None` if some agent reaches the copy where it lies, or through a link to just a part of it.
fn only_links_to(builder: &PlanBuilder, copy: &Target, extent: &Path) -> Option<BTreeSet<PathBuf>> {
    let disk = &builder.survey.disk;
    let mut links = BTreeSet::new();
    for path in builder
        .survey
        .verdicts(&copy.real)
        .flat_map(|(_, skill)| skill.locations())
    {
        let at = disk.locate(&builder.survey.extent(path));
        if disk.link_target(&at).is_none() || disk.real(&at) != extent {
            return None;
        }
        links.insert(at);
    }
    (!links.is_empty()).then_some(links)
}

fn warn_of_crossing(builder: &mut PlanBuilder, link: &Path, kept: &Path) {
    let path = builder.show(link);
    match [link, kept].map(|end| builder.survey.place.is_in_project(end)) {
        [true, false] => builder.plan.note(say!(
            "{path} becomes a link out of the project, which will lead nowhere for others who check it out.",
            path
        )),
        [false, true] => builder.plan.note(say!(
            "{path} becomes a link into this project, and breaks if the project moves.",
            path
        )),
        _ => {}
    }
}
