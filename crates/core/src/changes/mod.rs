//! The one path from a request to a plan. Each kind of change has a file, and gives its own steps and what it expects
//! agents to gain or lose. Then:
//!
//! 1. `follow` makes links, switches and our records follow what moved.
//! 2. `upkeep` brings the shelf and the projects with sets back in step.
//! 3. `verify` runs the agents' real rules in every project, and compares the outcome with what was expected.
//! 4. `preview` tells the difference.

mod apply;
mod arrivals;
mod batch;
mod builder;
mod extras;
mod follow;
mod intent;
mod machine;
mod outcome;
mod policy;
pub mod preview;
mod upkeep;
mod verify;

mod agent_settings;
mod create;
mod drafts;
pub mod drift;
mod examples;
pub mod exchange;
mod export;
mod files;
pub mod fit;
mod fix;
mod give;
mod hide;
mod install;
mod merge;
mod merge_edit;
pub mod new_from_text;
mod pin;
mod pin_sets;
mod private;
mod publish;
mod rename;
mod restore;
mod rewrite;
mod sets;
mod share;
mod switch;
mod switch_source;
mod sync;
mod take;
mod team_sets;
mod trash;
pub mod undo;
mod update;
mod use_sets;

pub use crate::sources::merge::Resolution;
pub use agent_settings::runs_a_program;
pub use arrivals::{ACCEPT, Arrival, arrivals_of};
pub use batch::{Choice, LeftOut, Options};
pub use builder::agent_names;
pub use create::{TEMPLATES, own_templates};
pub use drafts::installed_namesake;
pub use install::Pick;
pub use intent::{Copies, Intent, Start};
pub use pin::COMMIT;
pub use pin_sets::adoptable;
pub use private::PRIVATE_FILES;
pub use publish::{DESPITE_ERRORS, REPLACING};
pub use restore::WantedVersion;
pub use sets::{JOIN, SetChange};
pub use share::{DISPLACING, folder_in};
pub use trash::empty_trash;

use crate::base::error::{Error, Result};
use crate::base::language::{Phrase, msg};
use crate::base::reason::Code;
use crate::edit::step::Step;
use crate::edit::{Plan, Planner};
use crate::os::folder_lock;
use crate::sets::{Report, Unmet};
use crate::store::OwnFiles;
use crate::survey::{Survey, Target};
use batch::Batch;
use builder::PlanBuilder;
use machine::{Machine, Reach, Reached};
use outcome::Outcomes;
use policy::Policy;
use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};
use upkeep::Upkeep;

/// A change that has been worked out, with all that its preview needs.
pub struct Proposal {
    pub plan: Plan,
    pub left_out: Vec<LeftOut>,
    /// The versions that it brings or holds back, and that can do something new.
    pub arrivals: Vec<Arrival>,
    /// The real files of the skills that it acts on, as they are before it.
    subjects: Vec<PathBuf>,
    /// The real folders of the skills that it makes anew.
    made: Vec<PathBuf>,
    pub extras: Vec<extras::Extra>,
    unmet: Vec<Unmet>,
    details: Vec<(String, Phrase)>,
    outcomes: Outcomes,
    concerned: crate::versions::ours::Concerned,
    /// Of the project that it is about, where that is not the open one.
    elsewhere: Option<Survey>,
}

/// Works out a change without making it.
pub fn plan(open: &Survey, intent: &Intent, options: &Options) -> Result<Proposal> {
    plan_by(Policy::of(intent), open, intent, options)
}

/// Whether a change would do anything of its own. That spares reconciling every project to find out.
pub fn does_something(open: &Survey, intent: &Intent) -> bool {
    let mut policy = Policy::of(intent);
    if policy.upkeep != Upkeep::Always {
        policy.upkeep = Upkeep::None;
    }
    plan_by(policy, open, intent, &Options::keep_going()).is_ok_and(|proposal| !proposal.plan.is_empty())
}

fn plan_by(policy: Policy, open: &Survey, intent: &Intent, options: &Options) -> Result<Proposal> {
    refuse_while_locked(open)?;
    let own = policy.survey_from(open)?;
    let survey = own.as_ref().unwrap_or(open);
    let machine = Machine::of(open, &survey.env)?;
    let mut batch = Batch::new(options, policy.batching);
    // A skill that is left out may have left half its steps behind, so the plan starts over without it.
    loop {
        // What the plan reads beyond the survey is not watched, and must not stay for the next plan.
        let disk = if policy.writes_elsewhere {
            survey.disk.fresh()
        } else {
            survey.disk.aside()
        };
        let planner = Planner::new(&survey.env, &disk);
        let mut builder = PlanBuilder::new(survey, &machine, planner, &mut batch);
        upkeep::before_own_steps(&mut builder, policy.upkeep)?;
        let summary = own_steps(&mut builder, intent)?;
        if builder.batch.is_clean() {
            let outcomes = bring_along(&mut builder, &policy)?;
            verify::refuse_violations(&mut builder, &outcomes)?;
            if builder.batch.is_clean() {
                let proposal = builder.finish(summary, outcomes);
                let elsewhere = own.filter(|_| policy.is_about_another_project());
                return Ok(Proposal { elsewhere, ..proposal });
            }
        }
        batch.start_over();
    }
}

/// Adds all that follows from a change's own steps, and returns the outcome of the whole.
fn bring_along(builder: &mut PlanBuilder, policy: &Policy) -> Result<Outcomes> {
    let pending = upkeep::on_the_shelf(builder, policy.upkeep)?;
    let goes_further = policy.reach == Reach::Project && pending.as_ref().is_some_and(|pending| pending.only.is_none());
    let reach = if goes_further { Reach::Skills } else { policy.reach };
    let mut reached = if pending.is_some() {
        Reached::by_files_alone(builder, reach)
    } else {
        Reached::by(builder, reach)
    };
    follow::on_the_disk(builder, &reached)?;
    follow::in_records(builder, policy.manifest)?;
    if let Some(pending) = pending {
        for report in upkeep::in_projects(builder, pending, false)? {
            if builder.about_project.as_ref() == Some(&report.project) {
                use_sets::conclude(builder, &report)?;
            }
        }
        reached = Reached::by(builder, reach);
    }
    follow::outcomes(builder, &reached)
}

/// What a repair of all sets would do.
#[derive(Default)]
pub struct Inspection {
    /// The skills that would go on the shelf, or leave it.
    pub misplaced: BTreeSet<String>,
    /// The copies that load everywhere, though a skill of their name is on the shelf.
    pub doubled: Vec<Target>,
    /// The sets that would come back from the projects' records.
    pub lost_sets: BTreeSet<String>,
    pub projects: crate::sets::Projects,
    pub reports: Vec<Report>,
}

/// It is the repair itself, without following and verifying, so what it says is what a repair does.
pub fn inspect_sets(open: &Survey) -> Result<Inspection> {
    let machine = Machine::of(open, &open.env)?;
    let mut batch = Batch::new(&Options::default(), batch::Batching::WhateverFits);
    let mut builder = PlanBuilder::new(open, &machine, Planner::new(&open.env, &open.disk.aside()), &mut batch);
    let known = builder.sets()?.sets;
    let mut inspection = Inspection {
        projects: builder.projects()?.clone(),
        ..Inspection::default()
    };
    inspection.lost_sets = builder
        .sets()?
        .sets
        .into_keys()
        .filter(|name| !known.contains_key(name))
        .collect();
    if let Some(pending) = upkeep::on_the_shelf(&mut builder, Upkeep::After)? {
        inspection.misplaced.clone_from(&pending.moved);
        inspection.doubled.clone_from(&pending.doubled);
        inspection.reports = upkeep::in_projects(&mut builder, pending, true)?;
    }
    Ok(inspection)
}

/// For a plan that has waited. A link or a switch that was made in the meantime would not follow what it moves.
pub fn refuse_if_outdated(shown: &Plan, open: &Survey, intent: &Intent, options: &Options) -> Result<()> {
    let ours = OwnFiles::of(&open.env);
    let known: HashSet<&Path> = shown.steps.iter().flat_map(Step::paths).collect();
    let now = plan(open, intent, options)?.plan;
    let mut paths = now.steps.iter().flat_map(Step::paths);
    match paths.find(|path| !known.contains(path) && !ours.hold(path)) {
        Some(path) => Err(Error::Changed(path.to_owned())),
        None => Ok(()),
    }
}

/// While an agent cannot get at its settings, its verdicts are without them, and would mislead a plan.
fn refuse_while_locked(survey: &Survey) -> Result<()> {
    let problems = survey.views.iter().flat_map(|view| &view.problems);
    let mut locks = problems
        .filter(|problem| problem.code == Code::SettingsLocked)
        .filter_map(|problem| problem.path.as_deref().map(folder_lock::of));
    match locks.find(|lock| folder_lock::stays_held(lock)) {
        Some(lock) => Err(Error::Locked(lock)),
        None => Ok(()),
    }
}

/// Returns the summary for the history.
fn own_steps(builder: &mut PlanBuilder, intent: &Intent) -> Result<Phrase> {
    use Intent::*;
    match intent {
        New {
            name,
            description,
            root,
            start,
            share,
        } => create::create(builder, name, description, root, start, share),
        Rename { skill, name } => rename::rename(builder, skill, name),
        Move { skill, root } => rename::move_to(builder, skill, root),
        Duplicate { skill, name, root } => create::duplicate(builder, skill, name, root),
        Hide { skills, hidden } => hide::hide(builder, skills, *hidden),
        Switch {
            skills,
            copies,
            agents,
            on,
            scope,
        } => switch::switch(builder, skills, *copies, agents, *on, *scope),
        SwitchPlugin {
            agent,
            plugin,
            on,
            scope,
        } => agent_settings::switch_plugin(builder, *agent, plugin, *on, *scope),
        SwitchSource {
            source,
            skills,
            on,
            scope,
        } => switch_source::switch_source(builder, source, skills, *on, *scope),
        Prefer { skill, agent, scope } => switch::prefer(builder, skill, *agent, *scope),
        Share {
            skills,
            agents,
            scope,
            copy,
        } => share::share(builder, skills, agents, *scope, *copy),
        Trash { skills } => trash::trash(builder, skills),
        Restore { item } => trash::restore(builder, item),
        RestoreVersions { wanted } => restore::restore_versions(builder, wanted),
        MergeEdit { skill, resolved } => merge_edit::merge_edit(builder, *skill, resolved),
        StartHook { agent, on, program } => agent_settings::start_hook(builder, *agent, *on, program.as_deref()),
        ReplaceWithLink { skill, keep } => merge::replace_with_link(builder, skill, keep),
        Dedupe { names } => merge::dedupe(builder, names),
        KeepOne {
            skills,
            replace_differing,
        } => merge::keep_one(builder, skills, *replace_differing),
        Fit {
            agent,
            name_only,
            unlisted,
        } => fit::fit(builder, *agent, name_only, unlisted),
        ChangeSet { set, change } => sets::change_set(builder, set, change),
        UseSets { sets, .. } => use_sets::use_sets(builder, sets),
        KeepOn { skill, kept, .. } => use_sets::keep_on(builder, skill, *kept),
        RepairSets => Ok(msg!("Reapplied all sets")),
        Shelve { set, shelved } => sets::shelve(builder, set, *shelved),
        Note { skill, text } => sets::note_on(builder, skill, text),
        SaveFile {
            skill,
            file,
            text,
            base,
        } => files::save_file(builder, skill, file, text, base),
        ChangeExamples { skill, add, remove } => examples::change_examples(builder, skill, add, remove),
        Describe {
            skill,
            description,
            base,
        } => examples::describe(builder, skill, description, base),
        SaveBack { id } => files::save_back(builder, id),
        Publish { skill, to } => publish::publish(builder, skill, to),
        AddFile { skill, file } => files::add_file(builder, skill, file),
        RenameFile { skill, file, to } => files::rename_file(builder, skill, file, to),
        DeleteFile { skill, file } => files::delete_file(builder, skill, file),
        Install {
            staged,
            picks,
            root,
            share,
        } => install::install(builder, staged.as_ref().ok_or(Error::NotStaged)?, picks, root, share),
        Update { upstreams, resolved } => update::update(builder, upstreams, resolved),
        Accept { shown } => arrivals::accept(builder, shown),
        Pin { adopted } => pin::pin(builder, adopted),
        Sync {
            restoration,
            keep,
            resolved,
        } => sync::sync(
            builder,
            restoration.as_ref().ok_or(Error::NotStaged)?,
            keep.as_ref(),
            resolved,
        ),
        Take(comparison) => take::take(builder, comparison),
        Give(comparison) => give::give(builder, comparison),
        Export { skills, to } => export::export(builder, skills, to),
        InstallDraft { id } => drafts::install_draft(builder, id),
        RollBackDraft { id } => drafts::roll_back_draft(builder, id),
        DiscardDraft { id } => drafts::discard_draft(builder, id),
        SaveTemplate { skill } => create::save_template(builder, skill),
        Fix { skills, code } => fix::fix(builder, skills, code.as_deref()),
        Trust { agent, .. } => agent_settings::trust(builder, *agent),
        AddRoot { agent, root } => agent_settings::add_root(builder, *agent, root),
    }
}
