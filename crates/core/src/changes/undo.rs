//! Undo and redo. Their own steps come from the journal, and then take the same path as any change, since links and
//! switches may have been added in the meantime.

use super::batch::{Batch, Batching, Options};
use super::builder::PlanBuilder;
use super::machine::{Machine, Reach, Reached};
use super::preview::{self, Preview};
use super::{Proposal, follow};
use crate::base::error::Result;
use crate::edit::step::Step;
use crate::edit::undo_redo::{Direction, UndoRedo};
use crate::edit::{self, Change, Journal, Note};
use crate::store::OwnFiles;
use crate::survey::Survey;
use std::borrow::Borrow;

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
        Ok((undo_redo.commit(journal)?, proposal.plan.notes))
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
    let reached = Reached::by(&builder, reach);
    follow::on_the_disk(&mut builder, &reached)?;
    let outcomes = follow::outcomes(&mut builder, &reached)?;
    // Nothing may keep users from getting their work back.
    for (_, violation) in outcomes.violations() {
        builder.plan.warn(violation.why.clone());
    }
    let proposal = builder.finish(undo_redo.summary(), outcomes);
    undo_redo.extend(journal, &proposal.plan)?;
    Ok((undo_redo, proposal))
}
