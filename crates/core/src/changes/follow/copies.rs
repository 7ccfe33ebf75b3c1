//! Kept copies follow their originals as links do: they are renamed with them, refreshed, and go when those go.

use crate::base::error::Result;
use crate::changes::builder::PlanBuilder;
use crate::copies;
use crate::edit::{Moves, trash};
use crate::store::copies::KeptCopy;
use crate::store::shelf::Shelf;
use crate::versions::ours::Written;
use std::collections::HashSet;
use std::path::Path;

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
    let written = Written::by(builder.plan.steps());
    let changes_the_shelf = written.has(&before.real(&Shelf::file(env)));
    let touched = KeptCopy::all(&builder.plan.disk.fresh(), env)?
        .into_iter()
        .filter_map(|old| {
            let has_a_new_wish = written.has(&before.real(&KeptCopy::file(env, &old.at)));
            let is_touched = changes_the_shelf
                || has_a_new_wish
                || written.reaches(&old.at)
                || written.reaches(&old.of)
                || old.original_file(&before).is_some_and(|file| written.reaches(&file));
            is_touched.then_some((old, has_a_new_wish))
        });
    let mut concerned = HashSet::new();
    for (old, has_a_new_wish) in Vec::from_iter(touched) {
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
