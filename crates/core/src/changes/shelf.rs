//! For agents that have no switch for one project: a set's skills leave the folders that are always read, and are
//! linked into the projects that use the set.

use super::builder::PlanBuilder;
use super::sets::set_named;
use crate::base::error::{Error, Result};
use crate::base::language::{Phrase, msg};
use crate::base::paths;
use crate::model::{AgentId, Scope};
use crate::sets::Membership;
use crate::store::StoredPath;
use crate::store::sets::{ProjectSets, Sets, Shelved};
use crate::survey::{Survey, Target};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

pub(super) fn shelve(builder: &mut PlanBuilder, name: &str, shelved: bool) -> Result<Phrase> {
    let set = set_named(builder, name)?;
    let members = Membership::new(builder.survey)?.names([&set]);
    if !shelved {
        unshelve(builder, &members)?;
    } else if set.always_on {
        return Err(Error::Refused(msg!(
            "{name} is always on, so its skills stay where they are.",
            name
        )));
    } else {
        shelve_all(builder, name, &members)?;
    }
    let sets = builder.sets()?;
    let membership = Membership::new(builder.survey)?;
    for env in &builder.machine.trusted {
        let (_, record) = ProjectSets::of(&builder.plan.disk, env)?;
        let wanted = membership.names(sets.in_force(&record.sets));
        builder.in_environment(env, |builder| link_shelved(builder, &wanted))?;
    }
    Ok(if shelved {
        msg!("Made the set {name} load only in its projects", name)
    } else {
        msg!("Made the set {name} load everywhere again", name)
    })
}

fn shelve_all(builder: &mut PlanBuilder, set: &str, members: &BTreeSet<String>) -> Result<()> {
    // Links in the folders of agents that are not shown must not break either.
    let everyone = Survey::of(
        builder.survey.disk.aside(),
        builder.survey.env.clone(),
        &AgentId::all().collect::<Vec<_>>(),
    );
    let mut shelved = Vec::new();
    for name in members {
        let own = everyone
            .named(name)
            .filter(|(view, skill)| view.root_of(skill).scope == Scope::User && skill.status.is_accepted());
        let copies: Vec<_> = own.map(|(_, skill)| skill).collect();
        let Some(target) = copies.first().map(|skill| Target::of(skill)) else {
            continue;
        };
        if !builder.plan.disk.exists(&target.path) || !builder.batch.admit(&target) {
            continue;
        }
        if copies.iter().any(|copy| copy.real != target.real) {
            builder.leave_out(
                &target,
                Error::Refused(msg!("It has several copies. Keep one for every agent first.")),
                None,
            )?;
        } else if let Some(skill) = builder.attempt(&target, |builder| shelve_one(builder, &everyone, &target))? {
            builder.subjects.push(target.real.clone());
            shelved.push((name.clone(), skill));
        }
    }
    builder.change_sets(|sets| {
        // A set of a whole folder would lose what leaves that folder.
        sets.sets
            .entry(set.to_owned())
            .or_default()
            .skills
            .extend(shelved.iter().map(|(name, _)| name.clone()));
        sets.shelved.extend(shelved);
    })
}

fn shelve_one(builder: &mut PlanBuilder, everyone: &Survey, target: &Target) -> Result<Shelved> {
    let disk = &everyone.disk;
    let folder = everyone.skill_path(&target.real);
    let ways = everyone.verdicts(&target.real).flat_map(|(_, skill)| skill.locations());
    let ways: BTreeSet<_> = ways.map(|path| disk.resolve_parents(paths::parent(path))).collect();
    let (links, holders): (Vec<_>, Vec<_>) = ways.into_iter().partition(|way| disk.link_target(way).is_some());
    let is_movable = holders.is_empty() || (holders == [folder.clone()] && !builder.machine.git.is_versioned(&folder));
    if folder == target.real || !is_movable || everyone.owner(&target.real).is_some() {
        return Err(Error::Refused(msg!(
            "It is not a folder of your own that can be moved: it belongs to a package or a repository, or is a single file."
        )));
    }
    builder.expected.removed.insert(folder.clone());
    let mut shelved = Shelved {
        at: StoredPath::from(&folder),
        from: None,
        links: Vec::new(),
    };
    for link in links {
        builder.plan.delete_file(&link)?;
        if !builder.survey.env.is_in_project(&link) {
            shelved.links.push(StoredPath::from(&link));
        }
    }
    if !holders.is_empty() {
        let at = builder
            .plan
            .disk
            .real(&Sets::shelf(&builder.survey.env))
            .join(paths::file_name(&folder));
        builder.plan.rename(&folder, &at)?;
        shelved.from = Some(std::mem::replace(&mut shelved.at, StoredPath::from(&at)));
    }
    Ok(shelved)
}

fn unshelve(builder: &mut PlanBuilder, members: &BTreeSet<String>) -> Result<()> {
    for (name, skill) in builder
        .sets()?
        .shelved
        .into_iter()
        .filter(|(name, _)| members.contains(name))
    {
        let target = Target::at(skill.at.join("SKILL.md"), &name);
        if builder.batch.admit(&target)
            && builder
                .attempt(&target, |builder| unshelve_one(builder, &skill))?
                .is_some()
        {
            builder.change_sets(|sets| sets.shelved.remove(&name))?;
        }
    }
    Ok(())
}

fn unshelve_one(builder: &mut PlanBuilder, skill: &Shelved) -> Result<()> {
    for env in &builder.machine.trusted {
        builder.in_environment(env, |builder| set_links(builder, skill, false))?;
    }
    if !builder.plan.disk.exists(&skill.at) {
        return Ok(());
    }
    // It may have been renamed on the shelf.
    let name = skill.at.file_name().unwrap_or_default();
    let mut folder = skill.at.to_path_buf();
    if let Some(from) = &skill.from {
        folder = from.with_file_name(name);
        builder.plan.rename(&skill.at, &folder)?;
    }
    skill
        .links
        .iter()
        .try_for_each(|link| builder.plan.link_to(&link.with_file_name(name), &folder))
}

/// Links the shelved skills of these names into the project, and takes out the links to the others.
pub(super) fn link_shelved(builder: &mut PlanBuilder, wanted: &BTreeSet<String>) -> Result<()> {
    for (name, skill) in builder.sets()?.shelved {
        set_links(
            builder,
            &skill,
            wanted.contains(&name) && builder.plan.disk.exists(&skill.at),
        )?;
    }
    Ok(())
}

fn set_links(builder: &mut PlanBuilder, skill: &Shelved, is_wanted: bool) -> Result<()> {
    for root in project_roots(builder) {
        let link = root.join(skill.at.file_name().unwrap_or_default());
        let is_ours = builder.plan.disk.link_target(&link).is_some() && builder.plan.disk.real(&link) == *skill.at;
        if is_ours && !is_wanted {
            builder.expected.removed.insert(skill.at.to_path_buf());
            builder.plan.delete_file(&link)?;
            builder.plan.delete_folder_if_empty(&root)?;
            builder.plan.delete_folder_if_empty(paths::parent(&root))?;
        } else if is_wanted && builder.plan.disk.kind(&link).is_none() {
            builder.plan.link_to(&link, &skill.at)?;
        }
    }
    Ok(())
}

/// The project's shared folder, and the own folder of each agent that does not read it.
fn project_roots(builder: &PlanBuilder) -> BTreeSet<PathBuf> {
    let env = builder.plan.env;
    let shared = |top: &Path| top.join(".agents").join("skills");
    let reads_shared = |agent: &AgentId| {
        builder
            .survey
            .view(*agent)
            .is_ok_and(|view| view.reads(&shared(&builder.survey.env.project)))
    };
    let own = builder.real_agents().into_iter().filter(|agent| !reads_shared(agent));
    let roots = own
        .map(|agent| agent.rules().own_root(env, Scope::Project))
        .chain([shared(&env.project)]);
    roots.filter(|root| env.is_in_project(root)).collect()
}
