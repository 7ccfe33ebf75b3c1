//! Links follow what moves, and go with what is removed.

use super::{MovedSkill, Sighting};
use crate::base::error::Result;
use crate::base::language::msg;
use crate::base::paths;
use crate::changes::builder::PlanBuilder;
use crate::disk::{Clutter, Disk};
use crate::edit::step::Step;
use crate::edit::{Moves, Planner, trash};
use crate::os::files::Kind;
use crate::survey::Survey;
use rayon::prelude::*;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

/// Everything that changes its place, apart from what goes to the trash.
struct Shifts {
    moves: Moves,
    trash: PathBuf,
    /// Each link or folder of links that bears a renamed skill's name, before and after.
    entries: Vec<(PathBuf, PathBuf)>,
}

impl Shifts {
    fn after(&self, path: &Path) -> PathBuf {
        let renamed = self.entries.iter().find_map(|(old, new)| paths::moved(path, old, new));
        let moved = renamed.unwrap_or_else(|| self.moves.destination(path));
        if moved.starts_with(&self.trash) {
            path.to_owned()
        } else {
            moved
        }
    }
}

/// A link that has to be made anew, somewhere else or with another target.
struct Relink {
    at: PathBuf,
    new_at: PathBuf,
    new_target: PathBuf,
}

/// `before` has met every link that any agent comes across. Returns each way by which agents reach a relocated skill's
/// file, before and after.
pub(super) fn follow(
    builder: &mut PlanBuilder,
    before: &Disk,
    sightings: &[Sighting],
) -> Result<Vec<(PathBuf, PathBuf)>> {
    let mut links = before.links();
    links.retain(|at, _| !builder.links_of_sets.contains(at));
    let mut shifts = Shifts {
        moves: Moves::of(builder.plan.steps()),
        trash: trash::real_folder(builder.plan.env),
        entries: Vec::new(),
    };
    let locations = match &builder.moved_skill {
        Some(moved_skill) => locations(builder.survey, before, moved_skill, sightings, &mut shifts),
        None => Vec::new(),
    };
    shifts.entries.retain(|(old, _)| !builder.links_of_sets.contains(old));
    let plan = &mut builder.plan;
    let moved = Vec::from_iter(plan.steps().iter().filter_map(|step| match step {
        Step::Move { from, .. } if !from.starts_with(&shifts.trash) => Some(from.to_path_buf()),
        _ => None,
    }));
    for from in moved {
        mend_links_inside(plan, before, &from, &shifts.after(&from))?;
    }
    let untouched = links
        .par_iter()
        .filter(|(at, written)| plan.disk.link_target(at).as_ref() == Some(written));
    let relinks: Vec<_> = untouched
        .filter_map(|(at, written)| relink(before, &shifts, at, written))
        .collect();

    for relink in &relinks {
        plan.delete_file(&relink.at)?;
    }
    for (old, new) in shifts
        .entries
        .iter()
        .filter(|(old, _)| !relinks.iter().any(|relink| relink.at == *old))
    {
        plan.rename(old, new)?;
    }
    for relink in &relinks {
        plan.link(&relink.new_at, &relink.new_target)?;
    }
    let is_dead = |at: &PathBuf| !plan.disk.exists(at) && plan.disk.link_target(at).is_some();
    let dead: Vec<_> = links
        .par_iter()
        .map(|(at, _)| (at, shifts.after(at)))
        .filter(|(at, now)| is_dead(now) && before.exists(at))
        .collect();
    for (old_at, at) in &dead {
        let real = before.real(old_at);
        // It led through a link that makes way for the shelf, and the skill is still there.
        if real.ancestors().any(|above| builder.shelved.contains(above)) {
            builder.plan.delete_file(at)?;
            builder.plan.link_to(at, &shifts.after(&real))?;
        } else {
            remove_dead_link(builder, at)?;
        }
    }
    let gone = dead.iter().map(|(_, at)| at).chain(relinks.iter().map(|link| &link.at));
    let gone = Vec::from_iter(
        gone.filter(|at| builder.plan.disk.kind(at).is_none())
            .map(|at| (&**at, None)),
    );
    builder.warn_of_tracked(&gone);
    Ok(locations)
}

fn remove_dead_link(builder: &mut PlanBuilder, at: &Path) -> Result<()> {
    let folder = paths::parent(at);
    let path = builder.show(at);
    if builder.survey.owner(folder).is_some() || builder.plan.writable(folder).is_err() {
        builder.plan.warn(msg!(
            "{path} will become a broken link. Skillscope does not manage it, so it stays.",
            path
        ));
        return Ok(());
    }
    if builder.plan.disk.is_file(&folder.join("SKILL.md")) {
        builder.plan.warn(msg!(
            "{path} links to something being removed, so that skill loses it too.",
            path
        ));
    }

    builder.plan.delete_file(at)?;
    if builder.survey.disk.link_target(&folder.join("SKILL.md")).is_some() {
        builder.plan.delete_folder_if_empty(folder)?;
    }
    Ok(())
}

/// Keeps the links inside a moved or copied folder leading where they led. `before` has the original.
pub fn mend_links_inside(plan: &mut Planner, before: &Disk, from: &Path, to: &Path) -> Result<()> {
    for link in links_at(&plan.disk.fresh(), to).into_iter().filter(|_| from != to) {
        let Some(original) = paths::moved(&link, to, from) else {
            continue;
        };
        let Some(written) = before
            .link_target(&original)
            .filter(|own| plan.disk.link_target(&link).as_ref() == Some(own))
        else {
            continue;
        };
        let folder = paths::parent(&link);
        let old_aim = paths::tidy(&paths::parent(&original).join(&written));
        let aim = paths::moved(&old_aim, from, to).unwrap_or(old_aim);
        if paths::tidy(&folder.join(&written)) != aim {
            plan.delete_file(&link)?;
            plan.link(
                &link,
                &if written.is_absolute() {
                    aim
                } else {
                    paths::relative(&aim, folder)
                },
            )?;
        }
    }
    Ok(())
}

/// The located path if it is a link, or else the links below it.
pub(super) fn links_at(disk: &Disk, at: &Path) -> Vec<PathBuf> {
    if disk.link_target(at).is_some() {
        return vec![at.to_owned()];
    }
    let inside = disk.walk(at, &[Clutter::Git]).flatten();
    inside
        .filter(|walked| walked.kind == Kind::Link)
        .map(|walked| walked.path)
        .collect()
}

/// The folder or loose file under a new name. A `SKILL.md` that has no folder of its own keeps its name.
pub fn renamed(skill_path: &Path, is_file: bool, name: &str) -> PathBuf {
    match is_file {
        true if paths::is_skill_md(skill_path) => skill_path.to_owned(),
        true => skill_path.with_file_name(format!("{name}.md")),
        false => skill_path.with_file_name(name),
    }
}

/// Also adds to `shifts` the entries that take the skill's new name.
fn locations(
    survey: &Survey,
    disk: &Disk,
    moved_skill: &MovedSkill,
    sightings: &[Sighting],
    shifts: &mut Shifts,
) -> Vec<(PathBuf, PathBuf)> {
    let MovedSkill { target, from, to, name } = moved_skill;
    let known = sightings.iter().flat_map(|sighting| sighting.skill.locations());
    let mut entries = vec![(from.clone(), to.clone())];
    let mut locations = Vec::new();
    for path in BTreeSet::from_iter(known.chain([&target.path, &target.real])) {
        let skill_path = survey.skill_path(path);
        let at = disk.resolve_parents(&skill_path);
        let new_at = match name {
            _ if at == *from => to.clone(),
            Some(name) => renamed(&at, skill_path == *path, name),
            None => at.clone(),
        };
        // Of two links in one folder, only the first can take the new name.
        let is_taken = entries.iter().any(|(old, new)| *new == new_at && *old != at);
        let new_path = if is_taken {
            None
        } else if new_at.parent() == at.parent() {
            paths::moved(
                path,
                &skill_path,
                &skill_path.with_file_name(new_at.file_name().unwrap_or_default()),
            )
        } else {
            paths::moved(&target.real, from, to)
        };
        if !is_taken && !entries.iter().any(|(old, _)| *old == at) {
            entries.push((at, new_at));
        }
        locations.push((path.clone(), new_path.unwrap_or_else(|| path.clone())));
    }
    shifts
        .entries
        .extend(entries.into_iter().skip(1).filter(|(old, new)| old != new));
    locations
}

/// `None` if the link is right as it is.
fn relink(disk: &Disk, shifts: &Shifts, at: &Path, written: &Path) -> Option<Relink> {
    let new_at = shifts.after(at);
    let old_aim = disk.resolve_parents(&paths::parent(at).join(written));
    let aim = shifts.after(&old_aim);
    let passes_a_shift = passes_a_shift(disk, at, written, shifts);
    if new_at == at && aim == old_aim && !passes_a_shift {
        return None;
    }
    let new_target = if aim.parent() == old_aim.parent() && written.file_name().is_some() && !passes_a_shift {
        // Where only the last name changes, the rest stays as the user wrote it.
        written.with_file_name(aim.file_name().unwrap_or_default())
    } else if written.is_absolute() {
        aim
    } else {
        paths::relative(&aim, paths::parent(&new_at))
    };
    (new_at != at || new_target != written).then(|| Relink {
        at: at.to_owned(),
        new_at,
        new_target,
    })
}

/// Whether a folder on the way to the link's target, as that is written, changes its place.
fn passes_a_shift(disk: &Disk, at: &Path, written: &Path, shifts: &Shifts) -> bool {
    let folders = written
        .ancestors()
        .skip(1)
        .filter(|folder| folder.file_name().is_some());
    folders
        .map(|folder| disk.resolve_parents(&paths::parent(at).join(folder)))
        .any(|folder| shifts.after(&folder) != folder)
}
