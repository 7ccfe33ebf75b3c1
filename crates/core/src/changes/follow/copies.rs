//! Kept copies follow their originals as links do: they are renamed with them, refreshed, and go when those go.

use crate::base::error::Result;
use crate::changes::builder::PlanBuilder;
use crate::copies;
use crate::edit::step::Step;
use crate::edit::{Moves, trash};
use crate::store::copies::KeptCopy;
use crate::store::shelf::Shelf;
use std::collections::HashSet;
use std::path::{Path, PathBuf};

pub(super) fn follow(builder: &mut PlanBuilder) -> Result<()> {
    let env = builder.plan.env;
    if builder.plan.steps().is_empty()
        || !KeptCopy::are_any(&builder.survey.disk, env) && !KeptCopy::are_any(&builder.plan.disk, env)
    {
        return Ok(());
    }
    let before = builder.survey.disk.fresh();
    let moves = Moves::of(builder.plan.steps());
    let trash = trash::real_folder(env);
    let moved = |path: &Path| Some(moves.destination(path)).filter(|to| !to.starts_with(&trash));
    let written: HashSet<PathBuf> = builder
        .plan
        .steps()
        .iter()
        .flat_map(Step::paths)
        .map(Into::into)
        .collect();
    let holders: HashSet<&Path> = written.iter().flat_map(|path| path.ancestors()).collect();
    let is_touched = |path: &Path| holders.contains(path) || path.ancestors().any(|above| written.contains(above));
    let changes_the_shelf = written.contains(&before.real(&Shelf::file(env)));
    let mut concerned = HashSet::new();
    for old in KeptCopy::all(&builder.plan.disk.fresh(), env)? {
        let has_a_new_wish = written.contains(&before.real(&KeptCopy::file(env, &old.at)));
        let own_file = old.original_file(&before).filter(|file| is_touched(file));
        if !changes_the_shelf && !has_a_new_wish && !is_touched(&old.at) && !is_touched(&old.of) && own_file.is_none() {
            continue;
        }
        // A wish that this plan has made, or turned back, knows the new places already.
        let place = |path: &Path| moved(path).filter(|_| !has_a_new_wish).unwrap_or(path.to_owned());
        let new = KeptCopy {
            at: (&place(&old.at)).into(),
            of: (&builder.plan.disk.real(&place(&old.of))).into(),
        };
        if new.original_file(&builder.plan.disk).is_some() {
            copies::redirect(&mut builder.plan, &old, &new)?;
            concerned.insert(new.at.to_path_buf());
        } else if new.of != new.at && old.standing(&before, env).follows() {
            copies::withdraw(&mut builder.plan, &old)?;
        }
    }
    copies::reconcile(&mut builder.plan, |copy| concerned.contains(&*copy.at))
}
