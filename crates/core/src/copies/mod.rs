//! Makes and keeps the copies that stand for links, in the roots of tools that are not known to follow those.
//!
//! The wish is stored, and the files are derived from it. A copy that holds anything of the user's own is never touched.

mod files;
mod moved;

pub use moved::find_again;

use crate::agents::kit::SHARED_ROOT;
use crate::base::error::{Error, Result};
use crate::base::language::msg;
use crate::base::paths;
use crate::disk::Disk;
use crate::edit::{self, Journal, Planner};
use crate::model::{AgentId, Scope};
use crate::os::environment::Environment;
use crate::projects::excludes;
use crate::projects::git::{self, Git, Repository};
use crate::store::copies::{KeptCopy, Standing, WrittenCopy};
use crate::store::shelf::Shelf;
use std::collections::BTreeMap;
use std::path::Path;

/// The tool whose own root holds `folder`, if it needs copies, and the scope of that root.
pub fn needed_by(disk: &Disk, env: &Environment, folder: &Path) -> Option<(AgentId, Scope)> {
    let root = paths::parent(folder);
    let scope_in = |agent: AgentId| {
        let rules = agent.rules();
        let is_its = |scope: &Scope| {
            let own = rules.own_root(env, *scope);
            // The same folder in any project.
            let is_alike = *scope == Scope::Project && root.ends_with(paths::relative(&own, &env.project));
            !own.ends_with(SHARED_ROOT) && (own == root || is_alike)
        };
        Some((agent, [Scope::User, Scope::Project].into_iter().find(is_its)?))
    };
    let is_for_links_too = |agent: AgentId| agent.rules().own_root(env, Scope::User) == root;
    let tools = || AgentId::all(env).filter(|agent| agent.rules().needs_copies());
    let by_a_link = || {
        let is_its = |agent: &AgentId| disk.real(&agent.rules().own_root(env, Scope::User)) == root;
        let is_shared = AgentId::recorded().any(|agent| is_its(&agent));
        tools()
            .find(|agent| !is_shared && is_its(agent))
            .map(|agent| (agent, Scope::User))
    };
    if root.ends_with(SHARED_ROOT) || AgentId::recorded().any(is_for_links_too) {
        return None;
    }
    tools().find_map(scope_in).or_else(by_a_link)
}

/// The repository that holds a copy and not its original. Nothing of such a copy may reach a commit.
pub fn foreign_repository(disk: &Disk, copy: &KeptCopy) -> Option<Repository> {
    Repository::around(disk, paths::parent(&copy.at)).filter(|repository| !copy.of.starts_with(&repository.top))
}

/// Leads from `folder` to the skill at `real`, by a link or by what the tool there needs in its place.
pub fn link_or_keep(plan: &mut Planner, folder: &Path, real: &Path) -> Result<()> {
    match needed_by(&plan.disk, plan.env, folder) {
        Some(_) => keep(plan, folder, real),
        None => plan.link_to(folder, real),
    }
}

/// Whether a copy can be made at `folder`: nothing is there, or only what a tool has left in an earlier one.
pub fn has_room(disk: &Disk, env: &Environment, folder: &Path) -> bool {
    let is_empty = || crate::store::listing::read(disk, &disk.resolve_parents(folder)).is_empty();
    disk.kind(folder).is_none() || (KeptCopy::at(disk, env, folder).is_some() && is_empty())
}

/// Makes `folder` a kept copy of the skill at `real`. What is there must be nothing, or the same as that skill.
pub fn keep(plan: &mut Planner, folder: &Path, real: &Path) -> Result<()> {
    plan.folder(paths::parent(folder))?;
    let copy = KeptCopy {
        at: (&plan.disk.resolve_parents(folder)).into(),
        of: (&real).into(),
    };
    plan.save(&KeptCopy::file(plan.env, &copy.at), &copy)?;
    files::write(plan, &copy)
}

/// Ends the wish, and takes the copy away unless it has been edited.
pub fn release(plan: &mut Planner, folder: &Path) -> Result<()> {
    let at = plan.disk.resolve_parents(folder);
    if let Some(copy) = KeptCopy::at(&plan.disk, plan.env, &at) {
        files::remove(plan, &at, Some(&copy.of))?;
        plan.delete_file(&KeptCopy::file(plan.env, &at))?;
    }
    Ok(())
}

/// Takes away a copy whose original is going. The wish stays, so the copy returns with the original.
pub fn withdraw(plan: &mut Planner, copy: &KeptCopy) -> Result<()> {
    files::remove(plan, &copy.at, Some(&copy.of))
}

/// For a copy whose folder the plan has moved, or whose original it has.
pub fn redirect(plan: &mut Planner, old: &KeptCopy, new: &KeptCopy) -> Result<()> {
    if old.at != new.at {
        files::move_record(plan, &old.at, &new.at)?;
        plan.delete_file(&KeptCopy::file(plan.env, &old.at))?;
    }
    plan.save(&KeptCopy::file(plan.env, &new.at), new)
}

/// Brings the copies for which `is_concerned` in step with their wishes and originals.
pub fn reconcile(plan: &mut Planner, is_concerned: impl Fn(&KeptCopy) -> bool) -> Result<()> {
    let env = plan.env;
    for written in WrittenCopy::all(&plan.disk.fresh(), env)? {
        match plan.disk.exists(&KeptCopy::file(env, &written.at)) {
            true => {}
            false if written.was_there => files::forget(plan, &written.at)?,
            false => files::remove(plan, &written.at, None)?,
        }
    }
    let git = Git::new(env);
    let shelf = Shelf::on(&plan.disk, env)?;
    let shelved = Vec::from_iter(shelf.skills.values().map(|skill| plan.disk.real(&skill.at)));
    for copy in KeptCopy::all(&plan.disk.fresh(), env)?
        .iter()
        .filter(|copy| is_concerned(copy))
    {
        // While its sets decide where the skill loads, their copies in the projects take the place of this one.
        let is_shelved = shelved.iter().any(|real| **real == *copy.of)
            && needed_by(&plan.disk, env, &copy.at)
                .is_some_and(|(agent, scope)| scope == Scope::User && agent.rules().has_root(env, Scope::Project));
        let has_a_place = || plan.disk.is_folder(paths::parent(&copy.at)) && copy.original_file(&plan.disk).is_some();
        let is_committed = || {
            foreign_repository(&plan.disk, copy).is_some()
                && git.standing(&copy.at, paths::parent(&copy.at)) == Some(git::Standing::Tracked)
        };
        let mut draft = Planner::new(env, &plan.disk);
        let done = match copy.standing(&plan.disk.fresh(), env) {
            standing if standing.follows() && is_shelved => withdraw(&mut draft, copy),
            Standing::Behind if is_committed() => Err(Error::Refused(msg!(
                "Git tracks it, and its original is not in that repository."
            ))),
            standing if standing.follows() => files::write(&mut draft, copy),
            Standing::Unmade if !is_shelved && has_a_place() => files::write(&mut draft, copy),
            _ => continue,
        };
        match done {
            Ok(()) => plan.take_over_as_upkeep(draft),
            Err(error) => plan.warn(msg!(
                "The copy at {path} stays as it is. {cause}",
                path = env.show(&copy.at),
                cause = error.phrase_with(&|path| env.show(path))
            )),
        }
    }
    Ok(())
}

/// Catches up with what was done to the originals outside. It is in no history, since an undo would be undone at once.
pub fn refresh(env: &Environment) -> Result<()> {
    if !KeptCopy::are_any(&Disk::default(), env) {
        return Ok(());
    }
    edit::exclusively(env, refresh_in)
}

/// The same, for a caller that is inside `exclusively`.
pub fn refresh_in(journal: &Journal) -> Result<()> {
    let mut plan = Planner::new(journal.env, &Disk::default());
    if !KeptCopy::are_any(&plan.disk, journal.env) {
        return Ok(());
    }
    find_again(&mut plan, || crate::projects::all(journal.env))?;
    keep_out_of_git(&mut plan)?;
    reconcile(&mut plan, |_| true)?;
    plan.finish(Default::default()).run_without_history(journal)
}

/// A folder may have become a repository since it got its copy.
fn keep_out_of_git(plan: &mut Planner) -> Result<()> {
    let disk = plan.disk.fresh();
    let mut lines: BTreeMap<_, BTreeMap<_, _>> = BTreeMap::new();
    for copy in KeptCopy::all(&disk, plan.env)?
        .iter()
        .filter(|copy| disk.is_folder(&copy.at))
    {
        let is_ours = || disk.exists(&WrittenCopy::file(plan.env, &copy.at));
        if let Some(repository) = foreign_repository(&disk, copy).filter(|_| is_ours()) {
            lines
                .entry(repository.exclude_file())
                .or_default()
                .insert(repository.exclude_line(&copy.at), true);
        }
    }
    lines
        .iter()
        .try_for_each(|(file, lines)| excludes::write(plan, file, lines))
}
