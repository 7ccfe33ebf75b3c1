//! Undo and redo. Their own steps come from the journal, and then take the same path as any change, since links and
//! switches may have been added in the meantime.

use super::batch::{Batch, Batching, Options};
use super::builder::PlanBuilder;
use super::machine::{Machine, Reach, Reached};
use super::preview::{self, Preview};
use super::{Proposal, follow, upkeep};
use crate::base::error::{Error, Result};
use crate::base::language::msg;
use crate::base::paths;
use crate::disk::Disk;
use crate::edit::step::{Content, Step};
use crate::edit::undo_redo::{Direction, UndoRedo};
use crate::edit::{self, Change, Journal, Note};
use crate::projects::git::Standing;
use crate::projects::record;
use crate::sets::Projects;
use crate::store::migrate::OldProjectSets;
use crate::store::project_sets::{self, ProjectSets, WrittenFile};
use crate::store::{OwnFiles, records};
use crate::survey::Survey;
use crate::triggers::results::KeptRuns;
use crate::versions::ours;
use std::borrow::Borrow;
use std::path::PathBuf;

/// `None` means the latest change that stands, or the one that was undone last.
pub fn preview(survey: &Survey, id: Option<u32>, direction: Direction) -> Result<Preview> {
    let journal = Journal::of(&survey.env);
    let (undo_redo, mut proposal) = prepare(survey, &journal, id, direction)?;
    for hash in proposal.plan.steps.iter().flat_map(Step::hashes) {
        proposal
            .plan
            .blobs
            .insert(hash.to_owned(), undo_redo.contents(&journal, hash)?.into());
    }
    Ok(preview::of(&proposal, survey))
}

/// `survey` is called once no other change can come in between.
pub fn apply<S: Borrow<Survey>>(
    env: &crate::os::environment::Environment,
    survey: impl FnOnce() -> S,
    id: Option<u32>,
    direction: Direction,
) -> Result<(Change, Vec<Note>)> {
    edit::exclusively(env, |journal| {
        let (undo_redo, proposal) = prepare(survey().borrow(), journal, id, direction)?;
        let Proposal {
            plan, mut concerned, ..
        } = proposal;
        concerned.is_undo_or_redo = true;
        let summary = match direction {
            Direction::Undo => msg!("Undone: {summary}", summary = plan.summary),
            Direction::Redo => plan.summary.clone(),
        };
        let change = ours::around(env, &plan, &summary, &concerned, || undo_redo.commit(journal))?;
        KeptRuns::follow(env, &plan.steps);
        Ok((change, plan.notes))
    })
}

fn prepare(survey: &Survey, journal: &Journal, id: Option<u32>, direction: Direction) -> Result<(UndoRedo, Proposal)> {
    let mut undo_redo = UndoRedo::prepare(journal, id, direction)?;
    let machine = Machine::of(survey, &survey.env)?;
    let mut batch = Batch::new(&Options::default(), Batching::Of(1));
    let mut builder = PlanBuilder::new(
        survey,
        &machine,
        undo_redo.planner(journal, &survey.disk.aside())?,
        &mut batch,
    );
    builder.expected.anything = true;
    if direction == Direction::Undo {
        builder.restoring = builder.plan.steps().len();
    }
    let ours = OwnFiles::of(&survey.env);
    let writes_settings = builder
        .plan
        .steps()
        .iter()
        .flat_map(Step::paths)
        .any(|path| edit::is_settings_file(path, &ours));
    let reach = if writes_settings {
        Reach::Everything
    } else {
        Reach::Skills
    };
    let (mut projects, would_leak) =
        turn_wishes(&builder, journal, &undo_redo).map_err(|error| undo_redo.name_later_change(journal, error))?;
    builder.links_of_sets = projects.links();
    upkeep::expect_switches_to_go(&mut builder, &projects);
    let mut reached = Reached::by(&builder, reach);
    follow::on_the_disk(&mut builder, &reached)?;
    let disk = &builder.plan.disk;
    let dies = |link: &PathBuf| disk.link_target(link).is_some() && !disk.exists(link) && reached.disk.exists(link);
    // A change of 0.1.0 to a project's sets has its wishes in a form that only loading them afresh can read.
    let old_records = disk.real(&OldProjectSets::folder(&survey.env));
    let is_of_old =
        |step: &Step| step.paths().any(|path| path.starts_with(&old_records)) && !undo_redo.upkeep.contains(step);
    let can_reconcile = projects.any_needs_care() && !builder.plan.steps().iter().any(is_of_old);
    if can_reconcile && (undo_redo.needs_upkeep || would_leak || builder.links_of_sets.iter().any(dies)) {
        builder.change_sets(|sets| projects.agree_with(sets))?;
        builder.projects = Some(projects);
        upkeep::in_projects(&mut builder, Default::default(), false)?;
        reached = Reached::by(&builder, Reach::Everything);
    }
    let outcomes = follow::outcomes(&mut builder, &reached)?;
    // Nothing may keep users from getting their work back.
    for (_, violation) in outcomes.violations() {
        builder.plan.warn(violation.why.clone());
    }
    let proposal = builder.finish(undo_redo.summary(), outcomes);
    undo_redo.extend(journal, &proposal.plan)?;
    Ok((undo_redo, proposal))
}

/// The projects as they are now, with each wish that the change set turned back, or forward again. Also whether
/// its steps would put something where git has since come to see it.
fn turn_wishes(builder: &PlanBuilder, journal: &Journal, undo_redo: &UndoRedo) -> Result<(Projects, bool)> {
    let mut would_leak = false;
    let env = &builder.survey.env;
    let mut projects = builder.load_projects(&Disk::default())?;
    for step in undo_redo
        .upkeep
        .iter()
        .filter(|step| step.paths().all(project_sets::is_record))
    {
        let Step::Put {
            path, before, after, ..
        } = step
        else {
            continue;
        };
        let read = |side: &Option<Content>| match side.as_ref().and_then(Content::hash) {
            Some(hash) => records::decode(env, path, &undo_redo.contents(journal, hash)?),
            None => Ok(ProjectSets::default()),
        };
        let to = read(after)?;
        let from = read(before)?;
        if let Some(project) = projects.with_record(path, &from) {
            let files = record::files(&Disk::default(), &project);
            let step_on = |file: &PathBuf| {
                undo_redo
                    .upkeep
                    .iter()
                    .find(|step| step.paths().any(|path| path == file))
            };
            let is_turned = |file: &PathBuf| step_on(file).is_some();
            // To make or remove one of a record's two copies says nothing of the wishes in the other.
            let is_edit = |step: &Step| step.hashes().count() == 2;
            let speaks_too = |file: &PathBuf| step_on(file).map_or_else(|| Disk::default().exists(file), is_edit);
            let is_the_other = |file: &&PathBuf| paths::parent(file).file_name() != paths::parent(path).file_name();
            let has_wishes = is_edit(step) || !files.iter().filter(is_the_other).any(speaks_too);
            projects.adopt_writes(&project, &to);
            if has_wishes && !projects.turn_wishes(&project, &from, &to) {
                return Err(Error::Changed(path.to_path_buf()));
            }
            let is_tracked = |file: &WrittenFile| {
                let at = project.join(&*file.path);
                !to.shared_files.contains(&paths::slashed(&file.path))
                    && builder.machine.git.standing(&at, &at) == Some(Standing::Tracked)
            };
            would_leak |= (has_wishes && !files.iter().all(is_turned)) || to.written.files.iter().any(is_tracked);
        }
    }
    Ok((projects, would_leak))
}
