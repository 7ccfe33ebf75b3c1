//! Finds the kept copies of a project that has been moved. They are known by their place in it, and by their files.

use super::redirect;
use crate::base::error::Result;
use crate::base::paths;
use crate::edit::Planner;
use crate::store::copies::{KeptCopy, WrittenCopy};
use crate::store::listing;
use std::path::Path;

/// The wishes whose root has gone.
fn homeless(plan: &Planner) -> Result<Vec<KeptCopy>> {
    let mut all = KeptCopy::all(&plan.disk.fresh(), plan.env)?;
    all.retain(|copy| !plan.disk.exists(paths::parent(&copy.at)));
    Ok(all)
}

pub(super) fn are_any(plan: &Planner) -> Result<bool> {
    Ok(!homeless(plan)?.is_empty())
}

/// Turns to `project` the wishes whose copies lie there now, as we last wrote them.
pub fn find_again(plan: &mut Planner, project: &Path) -> Result<()> {
    for old in homeless(plan)? {
        let disk = plan.disk.fresh();
        let Some(written) = WrittenCopy::at(&disk, plan.env, &old.at)? else {
            continue;
        };
        let as_moved_from = |top: &Path| {
            let at = paths::moved(&old.at, top, project).filter(|at| disk.is_folder(at))?;
            let files = listing::read(&disk, &at);
            let is_as_written = files.iter().map(|(name, file)| (name, &file.hash)).eq(&written.files);
            let of = paths::moved(&old.of, top, project).unwrap_or(old.of.to_path_buf());
            (is_as_written && KeptCopy::at(&disk, plan.env, &at).is_none()).then(|| KeptCopy {
                at: (&at).into(),
                of: (&of).into(),
            })
        };
        let mut gone = old.at.ancestors().skip(2).take_while(|above| !disk.exists(above));
        if let Some(new) = gone.find_map(as_moved_from) {
            redirect(plan, &old, &new)?;
        }
    }
    Ok(())
}
