//! Moving skills to the trash, restoring them, and emptying it.

use super::builder::{PlanBuilder, agent_names, names};
use super::{Choice, switch};
use crate::agents::Switch;
use crate::base::error::{Error, Result};
use crate::base::language::{Phrase, msg};
use crate::base::paths;
use crate::edit::{self, trash};
use crate::model::{AgentId, RootKind, Skill};
use crate::os::environment::Environment;
use crate::os::write;
use crate::sources::record;
use crate::store::shelf::Shelf;
use crate::survey::{Handle, Survey, Target, mentions};
use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};

/// Why a skill is not ours to delete.
struct Protection {
    why: Phrase,
    choice: Option<Choice>,
}

pub(super) fn trash(builder: &mut PlanBuilder, handles: &[Handle]) -> Result<Phrase> {
    let survey = builder.survey;
    let targets = members_past_links_of_sets(builder, handles)?;
    let mut located = Vec::from_iter(
        targets
            .iter()
            .map(|target| (survey.disk.resolve_parents(&survey.skill_path(&target.path)), target)),
    );
    // Links go first, while they can still be told from what they lead to.
    located.sort_by_cached_key(|(at, _)| survey.disk.link_target(at).is_none());
    let inner = inner_skills(survey, &located);
    let mut trashed = Vec::new();
    let mut protected = Vec::new();
    for (at, target) in located {
        if builder.plan.disk.kind(&at).is_none() {
            continue;
        } else if let Some(protection) = protection(builder, target, &at) {
            protected.push((target, protection));
        } else if let Some(linked) = inner.get(&at).and_then(|inner| linked_from_outside(survey, &at, inner))
            && let Some(choice) = builder
                .batch
                .unticked("inner", target, msg!("Move it to the trash anyway"))
        {
            let why = msg!(
                "{name} holds {linked}, which agents reach by a link of its own.",
                name = target.name,
                linked
            );
            builder.leave_out(target, Error::Refused(why), Some(choice))?;
        } else if builder
            .attempt(target, |builder| builder.trash(&at, &target.name))?
            .is_some()
        {
            trashed.push((at, target));
        }
    }
    protected.retain(|(target, _)| builder.plan.disk.exists(&target.real));
    let switched = switch_off_instead(builder, protected)?;
    warn_of_what_goes(builder, &trashed);
    warn_of_inner_skills(builder, &trashed, &inner);
    let trashed = Vec::from_iter(trashed.into_iter().map(|(_, target)| target));
    let all = || trashed.iter().chain(&switched);
    builder.subjects.extend(all().map(|target| target.real.clone()));
    let going: HashSet<_> = all().map(|target| &target.real).collect();
    let is_last_copy = |name: &String| {
        survey
            .named(name)
            .all(|(_, skill)| going.contains(&skill.real) || !skill.is_usable())
    };
    let names_going = all().flat_map(|target| survey.names_of(&target.real));
    let names_going = names_going.filter(|name| is_last_copy(name)).cloned().collect();
    warn_of_calls(builder, &names_going, &names_going);
    let [moved, off] = [&trashed, &switched].map(|targets| names(targets.iter().copied()));
    Ok(match (trashed.len(), switched.len()) {
        (_, 0) => msg!("Moved {names} to the trash", names = moved),
        (0, _) => msg!("Switched off {off}", off),
        _ => msg!("Moved {moved} to the trash, and switched off {off}", moved, off),
    })
}

/// A link that a set has made would be back at once. To the user, one to the shelf is the skill itself.
fn members_past_links_of_sets(builder: &mut PlanBuilder, handles: &[Handle]) -> Result<Vec<Target>> {
    let survey = builder.survey;
    builder.projects()?;
    let shelf = survey.disk.real(&Shelf::folder(&survey.env));
    let mut targets = Vec::new();
    for target in builder.members(handles)? {
        let mut ways = target
            .path
            .ancestors()
            .take(2)
            .map(|way| survey.disk.resolve_parents(way));
        if !ways.any(|way| builder.links_of_sets.contains(&way)) {
            targets.push(target);
        } else if target.real.starts_with(&shelf) {
            targets.push(Target {
                path: target.real.clone(),
                ..target
            });
        } else {
            let why = msg!(
                "This link comes with the project's sets. Take the skill out of its set, or remove it where it lies."
            );
            builder.leave_out(&target, Error::Refused(why), None)?;
        }
    }
    Ok(targets)
}

fn protection(builder: &PlanBuilder, target: &Target, at: &Path) -> Option<Protection> {
    let (survey, git) = (builder.survey, &builder.machine.git);
    let is_link = survey.disk.link_target(at).is_some();
    if let Some(owner) = survey.owner(if is_link { paths::parent(at) } else { at }) {
        let why = msg!("It belongs to something else ({owner}).", owner);
        return Some(Protection { why, choice: None });
    }
    let checkout = if git.is_checkout(at) {
        at.to_owned()
    } else {
        git.tracking(at)
            .filter(|repository| !is_the_users(survey, &repository.top, at))?
            .top
    };
    Some(Protection {
        why: msg!("It is part of the git checkout {path}.", path = builder.show(&checkout)),
        choice: Some(
            builder
                .batch
                .unticked("delete", target, msg!("Move it to the trash anyway"))?,
        ),
    })
}

/// A repository around a whole root is a project, or holds the user's own files. Any other is someone's skills, cloned.
fn is_the_users(survey: &Survey, top: &Path, at: &Path) -> bool {
    let roots = survey.views.iter().flat_map(|view| &view.roots);
    let usual = roots.filter(|root| {
        matches!(
            root.kind,
            RootKind::Standard | RootKind::Shared | RootKind::Unread | RootKind::Commands | RootKind::Shelf
        )
    });
    let holds_the_root = |root: PathBuf| at.starts_with(&root) && root != top && root.starts_with(top);
    let is_the_project = survey.env.is_in_project(at) && survey.env.project.starts_with(top);
    is_the_project || usual.map(|root| survey.disk.real(&root.path)).any(holds_the_root)
}

/// Returns those that at least one agent can switch off. The others are left out.
fn switch_off_instead<'t>(
    builder: &mut PlanBuilder,
    protected: Vec<(&'t Target, Protection)>,
) -> Result<Vec<&'t Target>> {
    let mut off: HashMap<PathBuf, Vec<AgentId>> = HashMap::new();
    let mut refused = HashMap::new();
    for view in builder.survey.views.iter().filter(|_| !protected.is_empty()) {
        let skills = view.by_file();
        // A switch by name would also hit the user's own skill of that name.
        let by_name = view.agent.rules().switch_reach() == Switch::EveryCopyOfTheName;
        let stays =
            |real: &PathBuf| builder.plan.disk.exists(real) && protected.iter().all(|(target, _)| target.real != *real);
        let has_namesake = |skill: &Skill| {
            builder
                .survey
                .named(&skill.name)
                .any(|(own, other)| own.agent == view.agent && other.status.claims_name() && stays(&other.real))
        };
        let loaded = protected
            .iter()
            .filter_map(|(target, _)| skills.get(&*target.real))
            .filter(|skill| skill.is_usable());
        let mut files: HashSet<_> = loaded
            .filter(|skill| !by_name || !has_namesake(skill))
            .map(|skill| skill.real.clone())
            .collect();
        // Such an agent's only switch is an edit of the skill itself.
        if files.is_empty() || view.agent.rules().switches_in_the_skill() {
            continue;
        }
        switch::expect_switched(builder, &files, false);
        for refusal in switch::write_switches(builder, view.agent, &files, false, None)? {
            files.remove(&refusal.real);
            refused.insert(refusal.real, refusal.error.phrase());
        }
        files
            .into_iter()
            .for_each(|real| off.entry(real).or_default().push(view.agent));
    }
    let mut switched = Vec::new();
    for (target, Protection { why, choice }) in protected {
        if let Some(agents) = off.remove(&target.real) {
            builder.leave_out_part(
                target,
                msg!(
                    "{why} It stays on the disk, and is switched off in {agents}.",
                    why,
                    agents = agent_names(agents)
                ),
                choice,
            );
            switched.push(target);
        } else {
            let cause = refused.remove(&target.real).unwrap_or_default();
            builder.leave_out(
                target,
                Error::Refused(msg!("{why} It stays as it is. {cause}", why, cause)),
                choice,
            )?;
        }
    }
    Ok(switched)
}

fn warn_of_what_goes(builder: &mut PlanBuilder, trashed: &[(PathBuf, &Target)]) {
    let disk = &builder.survey.disk;

    for (at, target) in trashed {
        if disk.link_target(at).is_none() {
            warn_of_other_mounts(builder, target);
        } else if builder.plan.disk.exists(&disk.real(at)) && disk.exists(at) {
            builder.plan.note(msg!(
                "{path} is a link. Only the link goes; {target} stays.",
                path = builder.show(at),
                target = builder.show(&disk.real(at))
            ));
        }
    }
    builder.warn_of_tracked(&Vec::from_iter(
        trashed.iter().map(|(at, target)| (&**at, Some(&target.name))),
    ));
}

/// By the located folder that holds them.
type InnerSkills<'s> = HashMap<PathBuf, Vec<&'s Skill>>;

/// The skills that agents use, that lie in the folder of a chosen one and are not chosen themselves.
fn inner_skills<'s>(survey: &'s Survey, located: &[(PathBuf, &Target)]) -> InnerSkills<'s> {
    let holders: HashSet<&Path> = located.iter().map(|(at, _)| &**at).collect();
    let chosen: HashSet<_> = located.iter().map(|(_, target)| &target.real).collect();
    let mut inner = InnerSkills::new();
    for (_, skill) in survey
        .all_skills()
        .filter(|(_, skill)| skill.is_usable() && !chosen.contains(&skill.real))
    {
        for holder in skill.real.ancestors().filter(|above| holders.contains(above)) {
            inner.entry(holder.to_owned()).or_default().push(skill);
        }
    }
    inner
}

/// The name of one that is more than a part of the skill at `holder`.
fn linked_from_outside<'s>(survey: &Survey, holder: &Path, inner: &[&'s Skill]) -> Option<&'s String> {
    let is_outside = |path: &PathBuf| {
        !survey
            .disk
            .resolve_parents(&survey.skill_path(path))
            .starts_with(holder)
    };
    let linked = inner.iter().find(|skill| skill.locations().any(is_outside))?;
    Some(&linked.name)
}

fn warn_of_inner_skills(builder: &mut PlanBuilder, trashed: &[(PathBuf, &Target)], inner: &InnerSkills) {
    for (target, skills) in trashed.iter().filter_map(|(at, target)| Some((target, inner.get(at)?))) {
        let names = BTreeSet::from_iter(skills.iter().map(|skill| &*skill.name));
        builder.plan.warn(msg!(
            "The folder of {name} holds other skills, which go with it: {inner}.",
            name = target.name,
            inner = Vec::from_iter(names).join(", ")
        ));
    }
}

/// Warns where a skill that is not among those `off` afterwards calls one of those that go.
pub(super) fn warn_of_calls(builder: &mut PlanBuilder, going: &BTreeSet<String>, off: &BTreeSet<String>) {
    for (name, called) in mentions::calls(builder.survey, |skill| !off.contains(&skill.name), going) {
        builder.plan.warn(match &called[..] {
            [called] => msg!("{name} mentions {called}, which will no longer load.", name, called),
            _ => msg!(
                "{name} mentions skills that will no longer load: {called}.",
                name,
                called = called.join(", ")
            ),
        });
    }
}

/// A folder that is mounted in two places is two rows to an agent, and the preview cannot show both going.
fn warn_of_other_mounts(builder: &mut PlanBuilder, target: &Target) {
    const COMPARED: usize = 32;
    let disk = &builder.survey.disk;
    for (_, other) in builder
        .survey
        .named(&target.name)
        .filter(|(_, other)| other.real != target.real)
        .take(COMPARED)
    {
        if disk.identity(&other.real) == disk.identity(&target.real) {
            builder.plan.warn(msg!(
                "{path} is the same folder, and goes too.",
                path = builder.show(other.folder())
            ));
        }
    }
}

pub(super) fn restore(builder: &mut PlanBuilder, item: &str) -> Result<Phrase> {
    let (name, path) = trash::restore(&mut builder.plan, item)?;
    let file = if builder.plan.disk.is_folder(&path) {
        path.join("SKILL.md")
    } else {
        path
    };
    builder.plan.focus_on(Some(file));
    Ok(msg!("Restored {name} from the trash", name))
}

/// Deletes these items for good, with their versions and the records of where they were installed from.
pub fn empty_trash(env: &Environment, ids: &[String]) -> Result<()> {
    let mut origins = Vec::new();
    edit::exclusively(env, |_| {
        let installs = record::all(env)?;
        for item_folder in ids.iter().filter_map(|id| trash::item_folder(env, id)) {
            origins.extend(trash::origin_of(env, &item_folder)?);
            trash::erase(env, &item_folder)?;
            for (file, _) in installs
                .iter()
                .filter(|(_, record)| record.folder.starts_with(&item_folder))
            {
                write::erase(file)?;
            }
        }
        Ok(())
    })?;
    crate::versions::forgetting::forget_removed(env, &origins)
}
