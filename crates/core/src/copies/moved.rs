//! Finds the kept copies of a project that has been moved. They are known by their place in it, and by their files.

use super::redirect;
use crate::base::error::Result;
use crate::base::paths;
use crate::edit::Planner;
use crate::store::copies::{KeptCopy, WrittenCopy};
use crate::store::listing;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

/// Turns each wish whose root has gone to the project that has its copy now, as we last wrote it. The projects are
/// asked for only if there is such a wish.
pub fn find_again(plan: &mut Planner, projects: impl FnOnce() -> Result<BTreeSet<PathBuf>>) -> Result<()> {
    let mut homeless = KeptCopy::all(&plan.disk.fresh(), plan.env)?;
    homeless.retain(|copy| !plan.disk.exists(paths::parent(&copy.at)));
    if homeless.is_empty() {
        return Ok(());
    }
    let projects = projects()?;
    for old in homeless {
        let disk = plan.disk.fresh();
        let Some(written) = WrittenCopy::at(&disk, plan.env, &old.at)? else {
            continue;
        };
        let as_moved = |top: &Path, project: &Path| {
            let at = paths::moved(&old.at, top, project).filter(|at| disk.is_folder(at))?;
            let of = paths::moved(&old.of, top, project).unwrap_or(old.of.to_path_buf());
            let is_it = written.matches(&listing::read(&disk, &at)) && KeptCopy::at(&disk, plan.env, &at).is_none();
            is_it.then(|| KeptCopy {
                at: (&at).into(),
                of: (&of).into(),
            })
        };
        let gone = || old.at.ancestors().skip(2).take_while(|above| !disk.exists(above));
        if let Some(new) = projects
            .iter()
            .find_map(|project| gone().find_map(|top| as_moved(top, project)))
        {
            redirect(plan, &old, &new)?;
        }
    }
    Ok(())
}
