//! The one place where a change brings the shelf and every project with sets along.

use super::builder::PlanBuilder;
use super::machine::Machine;
use super::switch;
use super::verify::BySets;
use crate::agents::Switch;
use crate::base::error::{Error, Result};
use crate::base::language::{Phrase, msg};
use crate::base::paths;
use crate::disk::Disk;
use crate::model::{AgentId, Scope};
use crate::projects::are_related;
use crate::sets::{self, Catalog, Context, Gap, Projects, Report, shelf};
use crate::sources::pinned;
use crate::store::sets::Sets;
use crate::store::shelf::Shelf;
use crate::survey::{Survey, Target};
use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};

/// How a kind of change bears on sets.
#[derive(Clone, Copy, PartialEq)]
pub enum Upkeep {
    None,
    /// It can change which skills there are, or which are on.
    After,
    /// It also reads or rewrites switches, and must meet only the user's own.
    Around,
    /// It is about sets, and repairs them even if it changes no wish.
    Always,
}

/// The kind of tick that lets a project's switches go into a file that git would commit.
pub(super) const SHARED_FILE: &str = "tracked";

/// What the first half has left for the second.
#[derive(Default)]
pub(super) struct Pending {
    installs: Option<HashMap<PathBuf, String>>,
    /// The one project to reconcile, if the change can concern no other.
    pub only: Option<PathBuf>,
    /// The names of the skills that went on the shelf, or left it.
    pub moved: BTreeSet<String>,
    /// The shelved skills of which another copy loads everywhere.
    pub doubled: Vec<Target>,
    /// The user has asked for a repair.
    is_repair: bool,
    returned: Vec<shelf::Returned>,
}

impl PlanBuilder<'_> {
    /// Every known project with its wishes. What is changed here is stored when they are reconciled.
    pub fn projects(&mut self) -> Result<&mut Projects> {
        if self.projects.is_none() {
            let mut projects = self.load_projects(&self.plan.disk.fresh())?;
            if projects.any_needs_care() {
                self.change_sets(|sets| projects.agree_with(sets))?;
            }
            self.links_of_sets = projects.links();
            self.projects = Some(projects);
        }
        Ok(self.projects.get_or_insert_default())
    }

    pub fn load_projects(&self, disk: &Disk) -> Result<Projects> {
        let envs = self.machine.envs.iter().filter(|env| env.is_in_project(&env.project));
        Projects::load(
            disk,
            &self.machine.git,
            &self.survey.env,
            envs.map(|env| env.project.clone()),
        )
    }

    /// What is in the way of a new skill at `folder`: what lies there, or the skill that went from there to the shelf.
    /// A link that a set has made gives way.
    pub fn occupant(&mut self, folder: &Path) -> Result<Option<PathBuf>> {
        let at = self.plan.disk.resolve_parents(folder);
        self.projects()?;
        if self.links_of_sets.remove(&at) && self.plan.disk.link_target(&at).is_some() {
            self.plan.delete_file(&at)?;
            self.projects()?.release(&at);
        }
        if self.plan.disk.kind(&at).is_some() {
            return Ok(Some(folder.to_owned()));
        }
        let shelved = Shelf::folder(self.plan.env).join(at.file_name().unwrap_or_default());
        let is_the_users = !self.survey.env.is_in_project(&at);
        Ok((is_the_users && self.plan.disk.kind(&shelved).is_some()).then_some(shelved))
    }

    pub(super) fn catalog(&self, installs: &Option<HashMap<PathBuf, String>>) -> Result<Catalog> {
        let env = pinned::environment_for(&self.survey.env, Scope::User);
        Catalog::new(
            Survey::of(self.plan.disk.clone(), env, &self.survey.agents()),
            installs.clone(),
        )
    }
}

pub(super) fn before_own_steps(builder: &mut PlanBuilder, upkeep: Upkeep) -> Result<()> {
    if upkeep == Upkeep::Around {
        builder.projects()?;
        let PlanBuilder {
            projects,
            plan,
            machine,
            ..
        } = builder;
        projects
            .iter_mut()
            .for_each(|projects| projects.lift_switches(plan, &machine.git));
    }
    Ok(())
}

/// Comes before links and records follow what has moved. `None` if there is nothing to keep up.
pub(super) fn on_the_shelf(builder: &mut PlanBuilder, upkeep: Upkeep) -> Result<Option<Pending>> {
    if upkeep == Upkeep::None
        || (upkeep == Upkeep::After && builder.plan.steps().is_empty() && builder.projects.is_none())
    {
        return Ok(None);
    }
    let has_projects = builder.projects()?.any_needs_care();
    let sets = builder.sets()?;
    let has_shelf = shelf::is_in_use(&builder.plan, &sets);
    if !has_projects && !has_shelf {
        return Ok(None);
    }
    let installs = |builder: &PlanBuilder| -> Result<_> {
        if sets.sets.values().all(|set| set.origins.is_empty()) {
            return Ok(None);
        }
        let records = builder.installs.outcome(&builder.plan)?.into_iter();
        Ok(Some(
            records
                .map(|(folder, record)| (folder, record.source.title(builder.plan.env)))
                .collect(),
        ))
    };
    let mut moved = shelf::Moved::default();
    // A rename keeps a skill in its sets, and its links are not in place yet.
    if has_shelf && builder.moved_skill.is_none() {
        let catalog = builder.catalog(&installs(builder)?)?;
        let projects = builder.projects.get_or_insert_default();
        moved = shelf::reconcile(
            &mut builder.plan,
            &catalog,
            projects,
            &builder.machine.git,
            upkeep == Upkeep::Always,
        )?;
        for (target, why) in &moved.staying {
            if catalog.shelf.staying.get(&target.name) != Some(why) || builder.shelving.contains(&target.name) {
                builder.leave_out_part(target, msg!("It stays where it is. {why}", why = why.clone()), None);
            }
        }
        tell_of_moves(builder, &moved);
    }
    let names = moved.names();
    let has_same_sets =
        names.is_empty() && builder.sets()?.sets == Sets::on(&builder.survey.disk, builder.plan.env)?.sets;
    Ok(Some(Pending {
        installs: installs(builder)?,
        only: builder.about_project.clone().filter(|_| has_same_sets),
        moved: names,
        doubled: moved.doubled,
        is_repair: builder.about_project.is_some() || (upkeep == Upkeep::Always && builder.plan.steps().is_empty()),
        returned: moved.returned,
    }))
}

fn tell_of_moves(builder: &mut PlanBuilder, moved: &shelf::Moved) {
    for target in &moved.arrived {
        // A copy that the change merges into it goes along.
        let copies = builder.survey.copies_of(target).map(|(_, skill)| &skill.real);
        let copies = copies
            .filter(|real| builder.expected.merged.contains(*real))
            .chain([&target.real]);
        let folders = Vec::from_iter(copies.map(|real| paths::parent(real).to_owned()));
        builder.expected.removed.extend(folders);
        builder.shelved.insert(paths::parent(&target.real).to_owned());
        builder.subjects.push(target.real.clone());
    }
    builder
        .subjects
        .extend(moved.returned.iter().map(|returned| returned.target.real.clone()));
    if !moved.arrived.is_empty() {
        let names = Phrase::skills(moved.arrived.iter().map(|target| &target.name));
        builder
            .plan
            .note(msg!("Sets now decide which projects get a link to {names}.", names));
    }
    if !moved.returned.is_empty() {
        let names = Phrase::skills(moved.returned.iter().map(|returned| &returned.target.name));
        builder.plan.note(msg!("{names} will load everywhere again.", names));
    }
}

/// What is unmet takes more scans, so it is told only `for_all`, or where the change is about it.
pub(super) fn in_projects(builder: &mut PlanBuilder, pending: Pending, for_all: bool) -> Result<Vec<Report>> {
    restore_switches(builder, &pending.returned)?;
    let catalog = builder.catalog(&pending.installs)?;
    let options = builder.batch.options().clone();
    let about = builder.about_project.clone();
    let consent = |project: &Path, file: &str| {
        options
            .tick(SHARED_FILE, file)
            .filter(|_| about.as_deref() == Some(project))
    };
    let context = Context {
        catalog: &catalog,
        projects: builder.projects.get_or_insert_default(),
        git: &builder.machine.git,
        before: &builder.survey.disk.aside(),
        consent: &consent,
        is_repair: for_all || pending.is_repair,
        tells_unmet: for_all || about.is_some() || !pending.moved.is_empty(),
    };
    let reports = sets::reconcile(&mut builder.plan, &context, pending.only.as_deref());
    for report in &reports {
        expect(builder, report);
        let is_asked_for = about.as_ref() == Some(&report.project);
        for unmet in &report.unmet {
            let is_a_new_loss = unmet.gap != Gap::StaysOn && !unmet.skills.is_disjoint(&pending.moved);
            if is_asked_for || is_a_new_loss || unmet.gap == Gap::Fault {
                builder.unmet.push(unmet.clone());
            }
        }
        if let Some(failure) = report.failure.clone().filter(|_| is_asked_for) {
            return Err(Error::Refused(failure));
        }
    }
    Ok(reports)
}

/// For an undo or a redo, whose own steps may take our switches away.
pub(super) fn expect_switches_to_go(builder: &mut PlanBuilder, projects: &Projects) {
    for (folder, project) in projects
        .0
        .iter()
        .filter(|(_, project)| !project.record.written.off.is_empty())
    {
        let were_off = project.record.written.off.values().flatten().cloned().collect();
        expect(
            builder,
            &Report {
                project: folder.clone(),
                were_off,
                ..Report::default()
            },
        );
    }
}

/// What is written in one project can count in those related to it.
fn expect(builder: &mut PlanBuilder, report: &Report) {
    builder.links_of_sets.extend(report.links.iter().cloned());
    let Machine { envs, .. } = builder.machine;
    for env in envs.iter().filter(|env| env.is_in_project(&env.project)) {
        if are_related(&builder.plan.disk, &env.project, &report.project) {
            let BySets { changed, going, coming } = builder.expected.by_sets.entry(env.project.clone()).or_default();
            changed.extend(report.changed.iter().cloned());
            going.extend(report.going.iter().cloned());
            coming.extend(report.were_off.iter().cloned());
        }
    }
}

/// A switch by path may have been turned on the shelf, where the agent's settings could not name the skill.
fn restore_switches(builder: &mut PlanBuilder, returned: &[shelf::Returned]) -> Result<()> {
    let by_path =
        |agent: &AgentId| agent.rules().switch_reach() == Switch::OneCopy && !agent.rules().switches_in_the_skill();
    for agent in builder
        .survey
        .targets()
        .into_iter()
        .filter(|agent| !returned.is_empty() && by_path(agent))
    {
        let home = builder.machine.home();
        let view = agent.scan(&builder.plan.disk, home);
        let skills = view.by_file();
        for on in [false, true] {
            let is_wrong = |one: &&shelf::Returned| {
                one.off.contains(agent.id()) != on && skills.get(&*one.real).is_some_and(|skill| skill.is_off() == on)
            };
            let files = HashSet::from_iter(returned.iter().filter(is_wrong).map(|one| one.real.clone()));
            if !files.is_empty() {
                builder.in_environment(home, |builder| switch::write_switches(builder, agent, &files, on, None))?;
            }
        }
    }
    Ok(())
}
