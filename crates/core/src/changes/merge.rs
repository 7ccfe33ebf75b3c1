//! Merging identical copies of a skill: one is kept, and the others' places lead to it.

use super::builder::{PlanBuilder, names};
use super::share::share_where_lacking;
use crate::base::error::{Error, Result};
use crate::base::language::{Phrase, msg};
use crate::base::paths;
use crate::copies;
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
    /// In the folder of a tool that needs a copy there in any case.
    ToolsOwnFolder,
    /// Links into a project break when it moves.
    Project,
}

pub(super) fn replace_with_link(builder: &mut PlanBuilder, skill: &Handle, keep: &Handle) -> Result<Phrase> {
    let target = builder.subject(skill)?;
    let keep = builder.subject(keep)?;
    check_distinct(builder, &target, &keep)?;
    if !likeness::are_identical(builder.survey, &target.real, &keep.real) {
        let why = msg!(
            "{path} and {other} differ, so neither can stand for the other.",
            path = builder.show(&target.path),
            other = builder.show(&keep.path)
        );
        return Err(Error::Refused(why));
    }
    builder.warn_if_owned(&target);
    merge_identical(builder, &target, &keep)?;
    Ok(msg!(
        "Replaced {path} with a link",
        path = builder.show(&builder.survey.skill_path(&target.real))
    ))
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
            if builder.batch.admit(copy) && merge_identical(builder, copy, keep)? {
                builder.subjects.push(keep.real.clone());
                builder.subjects.push(copy.real.clone());
                merged.insert(copy.real.clone());
            }
        }
    }
    let count = merged.len();

    let names = Phrase::counted(
        count,
        msg!("1 identical skill"),
        msg!("{count} identical skills", count),
    );
    Ok(msg!("Merged {names}", names))
}

pub(super) fn keep_one(builder: &mut PlanBuilder, handles: &[Handle], replace_differing: bool) -> Result<Phrase> {
    let survey = builder.survey;
    let mut kept = Vec::new();
    let mut seen = HashSet::new();
    for chosen in handles.iter().map(|handle| survey.target(handle)) {
        let chosen = chosen?;
        if !seen.insert(chosen.real.clone()) {
            continue;
        }
        let others = survey
            .copies_of(&chosen)
            .filter(|(_, skill)| seen.insert(skill.real.clone()) && survey.owner(&skill.real).is_none());
        let others = others.map(|(_, skill)| Target::of(skill));
        let (mut twins, differing): (Vec<_>, Vec<_>) =
            others.partition(|copy| likeness::are_identical(survey, &copy.real, &chosen.real));
        // A project's copy would tie the user's skill to that project.
        let is_the_users = |copy: &Target| home_of(builder, copy) != Home::Project;
        let better = (0..twins.len())
            .filter(|&index| !is_the_users(&chosen) && is_the_users(&twins[index]))
            .min_by_key(|&index| home_of(builder, &twins[index]));
        let keep = better.map_or(chosen.clone(), |index| {
            std::mem::replace(&mut twins[index], chosen.clone())
        });
        for copy in &twins {
            if builder.batch.admit(copy) {
                merge_identical(builder, copy, &keep)?;
            }
        }
        for copy in &differing {
            if builder.batch.admit(copy) {
                merge_differing(builder, copy, &keep, replace_differing)?;
            }
        }
        builder.subjects.push(keep.real.clone());
        kept.push(keep);
    }
    let (of_project, of_user): (Vec<_>, Vec<_>) = kept
        .iter()
        .cloned()
        .partition(|keep| home_of(builder, keep) == Home::Project);
    // What an agent has only in this project, it still lacks.
    builder.in_environment(builder.machine.home(), |builder| {
        share_where_lacking(builder, &of_user, &survey.targets_in(Scope::User), None)
    })?;
    let readers = survey.targets_in(Scope::Project);
    share_where_lacking(builder, &of_project, &readers, Some(Scope::Project))?;
    let left_out: HashSet<_> = builder.batch.left_out().into_iter().map(|copy| copy.name).collect();
    let (rest, whole): (Vec<_>, Vec<_>) = kept.iter().partition(|keep| left_out.contains(&keep.name));
    Ok(match (whole.len(), rest.len()) {
        (_, 0) => msg!("Kept one copy of {names} for every agent", names = names(whole)),
        (0, _) => msg!("Linked {rest} in part", rest = names(rest)),
        _ => msg!(
            "Kept one copy of {names} for every agent, and linked {rest} in part",
            names = names(whole),
            rest = names(rest)
        ),
    })
}

/// Returns false if it is left out.
fn merge_identical(builder: &mut PlanBuilder, copy: &Target, keep: &Target) -> Result<bool> {
    let reaching_out = likeness::script_reaching_out(builder.survey, &copy.real);
    if let Some(script) = reaching_out
        && let Some(choice) = builder.batch.unticked("merge", copy, msg!("Merge it anyway"))
    {
        let why = msg!(
            "Its {script} reaches outside the skill's folder, and might not find the same files from the other copy.",
            script
        );
        return builder
            .leave_out(copy, Error::Refused(why), Some(choice))
            .map(|()| false);
    }
    builder.expected.merged.extend([copy.real.clone(), keep.real.clone()]);
    Ok(builder
        .attempt(copy, |builder| merge_into(builder, copy, keep))?
        .is_some())
}

fn merge_differing(builder: &mut PlanBuilder, copy: &Target, keep: &Target, is_asked: bool) -> Result<()> {
    let path = builder.show(&builder.survey.skill_path(&copy.real));
    if !is_asked && let Some(choice) = builder.batch.unticked("replace", copy, msg!("Replace it")) {
        return builder.leave_out(
            copy,
            Error::Refused(msg!("{path} differs from the copy that stays.", path)),
            Some(choice),
        );
    }
    if builder
        .attempt(copy, |builder| merge_into(builder, copy, keep))?
        .is_some()
    {
        builder.plan.warn(msg!(
            "{path} differs, and no agent will read it any more. Undo brings it back.",
            path
        ));
    }
    Ok(())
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
    } else if builder.machine.git.is_versioned(&builder.survey.skill_path(&copy.real)) {
        Home::Repository
    } else if roots.iter().any(|root| root.kind == RootKind::Shared) {
        Home::SharedFolder
    } else if copies::needed_by(&builder.survey.disk, &builder.survey.env, paths::parent(&copy.real)).is_some() {
        Home::ToolsOwnFolder
    } else if roots.is_empty() {
        Home::OutsideRoots
    } else {
        Home::AgentsOwnFolder
    }
}

fn check_distinct(builder: &PlanBuilder, copy: &Target, keep: &Target) -> Result<()> {
    let disk = &builder.survey.disk;
    let kept = builder.survey.skill_path(&keep.real);
    if disk.identity(&copy.real) == disk.identity(&keep.real) {
        Err(Error::Refused(msg!("These are one file already.")))
    } else if disk.is_within(&kept, &builder.survey.skill_path(&copy.real)) {
        Err(Error::Refused(msg!(
            "{path} lies inside the copy that would go.",
            path = builder.show(&kept)
        )))
    } else {
        Ok(())
    }
}

/// A copy that agents reach only through links stays where it is, and the links change.
fn merge_into(builder: &mut PlanBuilder, copy: &Target, keep: &Target) -> Result<()> {
    check_distinct(builder, copy, keep)?;
    let old = builder.survey.skill_path(&copy.real);
    let kept = builder.survey.skill_path(&keep.real);
    let links = only_links_to(builder, copy, &old);
    if links.is_none() && home_of(builder, copy) == Home::OutsideRoots {
        return Err(Error::Refused(msg!(
            "{path} lies outside the agents' folders, and stays as it is.",
            path = builder.show(&old)
        )));
    }
    let replaced = links.clone().unwrap_or_else(|| BTreeSet::from([old.clone()]));
    if let Some(tracked) = replaced.iter().find(|path| builder.machine.git.is_versioned(path)) {
        return Err(Error::Refused(msg!(
            "{path} is in a git repository, and stays as it is.",
            path = builder.show(tracked)
        )));
    }
    builder.plan.rely_on(&kept);
    builder.plan.rely_on(&old);
    for path in &replaced {
        let needed_by = copies::needed_by(&builder.plan.disk, builder.plan.env, path).filter(|_| links.is_none());
        if let Some((agent, _)) = needed_by
            && likeness::are_identical(builder.survey, &copy.real, &keep.real)
        {
            builder.plan.note(msg!(
                "{agent} is not known to follow links, so its copy stays, and Skillscope keeps it current.",
                agent = agent.title()
            ));
            builder.installs.hand_over(&old, &kept);
            return copies::keep(&mut builder.plan, path, &kept);
        }
        warn_of_crossing(builder, path, &kept);
        if links.is_some() {
            builder.plan.delete_file(path)?;
        } else {
            trash::put(&mut builder.plan, path, &copy.name)?;
            builder.installs.hand_over(&old, &kept);
        }
        copies::link_or_keep(&mut builder.plan, path, &kept)?;
    }
    Ok(())
}

/// `None` if some agent reaches the copy where it lies, or through a link to just a part of it.
fn only_links_to(builder: &PlanBuilder, copy: &Target, skill_path: &Path) -> Option<BTreeSet<PathBuf>> {
    let disk = &builder.survey.disk;
    let mut links = BTreeSet::new();
    for path in builder
        .survey
        .verdicts(&copy.real)
        .flat_map(|(_, skill)| skill.locations())
        .filter(|path| !builder.survey.is_kept_copy(path))
    {
        let at = disk.resolve_parents(&builder.survey.skill_path(path));
        if disk.link_target(&at).is_none() || disk.real(&at) != skill_path {
            return None;
        }
        links.insert(at);
    }
    (!links.is_empty()).then_some(links)
}

fn warn_of_crossing(builder: &mut PlanBuilder, link: &Path, kept: &Path) {
    let path = builder.show(link);
    match [link, kept].map(|end| builder.survey.env.is_in_project(end)) {
        [true, false] => builder.plan.warn(msg!(
            "{path} becomes a link out of the project, so others who check it out will not have the skill.",
            path
        )),
        [false, true] => builder.plan.warn(msg!(
            "{path} becomes a link into this project, and breaks if the project moves.",
            path
        )),
        _ => {}
    }
}
