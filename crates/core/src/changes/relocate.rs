//! Changes where a skill lies. The links to it and the settings that name it follow, in every project that we know of.

use super::PlanBuilder;
use super::rename::renamed;
use crate::agents::Renaming;
use crate::base::error::Result;
use crate::base::paths;
use crate::disk::{Clutter, Disk};
use crate::edit::Moves;
use crate::model::{AgentId, Skill, View};
use crate::os::files::Kind;
use crate::survey::{Survey, Target};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

/// Everything that changes its place.
#[derive(Default)]
struct Shifts {
    /// Located paths, before and after: the skill itself, and each link or folder of links that bears its name.
    entries: Vec<(PathBuf, PathBuf)>,
    /// Each way by which agents reach the skill's file, before and after.
    locations: Vec<(PathBuf, PathBuf)>,
}

impl Shifts {
    fn after(&self, path: &Path) -> PathBuf {
        self.entries
            .iter()
            .find_map(|(old, new)| paths::moved(path, old, new))
            .unwrap_or_else(|| path.to_owned())
    }
}

/// A link that has to be made anew, somewhere else or with another target.
struct Relink {
    at: PathBuf,
    new_at: PathBuf,
    new_target: PathBuf,
}

/// Moves the real `from` to `to`. With a `name`, the links to it take that name too.
pub(super) fn relocate(
    builder: &mut PlanBuilder,
    target: &Target,
    from: &Path,
    to: &Path,
    name: Option<&str>,
) -> Result<()> {
    // Links in the folders of agents that are not shown must not break either.
    let agents: Vec<_> = AgentId::all().collect();
    let surveys: Vec<_> = builder
        .places()
        .map(|place| Survey::of(builder.survey.disk.clone(), place.clone(), &agents))
        .collect();
    let shifts = shifts(&surveys, target, from, to, name);
    let relinks = relinks(&builder.survey.disk, &shifts, from);

    for relink in &relinks {
        builder.plan.delete_file(&relink.at)?;
    }
    for (old, new) in &shifts.entries {
        if !relinks.iter().any(|relink| relink.at == *old) {
            builder.plan.rename(old, new)?;
        }
    }
    // A link that stood where the skill now is has done its job.
    for relink in relinks.iter().filter(|relink| name.is_some() || relink.new_at != to) {
        builder.plan.link(&relink.new_at, &relink.new_target)?;
    }
    mend_links_inside(builder, from, to)?;

    let own = shifts.locations.iter().find(|(old, _)| *old == target.path);
    builder.plan.focus_on(own.map(|(_, new)| new.clone()));
    follow_in_settings(builder, &surveys, target, &shifts.locations)
}

/// Keeps the links inside a moved or copied folder leading where they led.
pub(super) fn mend_links_inside(builder: &mut PlanBuilder, from: &Path, to: &Path) -> Result<()> {
    let disk = builder.plan.disk.fresh();
    if from == to || !disk.is_folder(to) {
        return Ok(());
    }
    for link in disk
        .walk(to, &[Clutter::Git])
        .flatten()
        .filter(|walked| walked.kind == Kind::Link)
    {
        let folder = paths::parent(&link.path);
        let (Some(written), Some(old_folder)) = (disk.link_target(&link.path), paths::moved(folder, to, from)) else {
            continue;
        };
        let old_aim = paths::tidy(&old_folder.join(&written));
        let aim = paths::moved(&old_aim, from, to).unwrap_or(old_aim);
        if paths::tidy(&folder.join(&written)) != aim {
            builder.plan.delete_file(&link.path)?;
            builder.plan.link(
                &link.path,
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

/// `surveys` are those of `places`, from before the plan.
fn follow_in_settings(
    builder: &mut PlanBuilder,
    surveys: &[Survey],
    target: &Target,
    files: &[(PathBuf, PathBuf)],
) -> Result<()> {
    let real = Moves::of(builder.plan.steps()).destination(&target.real);
    for (place, survey) in builder.places().zip(surveys) {
        for (view, skill) in survey.verdicts(&target.real) {
            let is_namesake = |(other_view, other): (&View, &Skill)| {
                other_view.agent == view.agent && other.real != skill.real && other.status.is_accepted()
            };
            // The user's own settings speak for every project, so a namesake in any of them keeps its entries.
            let name_shared = surveys.iter().any(|survey| survey.named(&skill.name).any(is_namesake));
            builder.at_place(place, |builder| {
                let moved = builder.look(view.agent, None);
                let new_name = moved
                    .skill(&real)
                    .map(|moved| &*moved.name)
                    .filter(|new| *new != skill.name);
                let names = new_name.map(|new| (&*skill.name, new));
                view.agent.rules().follow(
                    &mut builder.plan,
                    &Renaming {
                        files,
                        names,
                        name_shared,
                    },
                )
            })?;
        }
    }
    Ok(())
}

fn shifts(surveys: &[Survey], target: &Target, from: &Path, to: &Path, name: Option<&str>) -> Shifts {
    let known = surveys
        .iter()
        .flat_map(|survey| survey.verdicts(&target.real))
        .flat_map(|(_, skill)| skill.locations());
    let locations: BTreeSet<_> = known.chain([&target.path, &target.real]).collect();
    let survey = &surveys[0];
    let mut shifts = Shifts {
        entries: vec![(from.to_owned(), to.to_owned())],
        ..Shifts::default()
    };
    for path in locations {
        let extent = survey.extent(path);
        let at = survey.disk.locate(&extent);
        let new_at = match name {
            _ if at == from => to.to_owned(),
            Some(name) => renamed(&at, extent == *path, name),
            None => at.clone(),
        };
        // Of two links in one folder, only the first can take the new name.
        let is_taken = shifts.entries.iter().any(|(old, new)| *new == new_at && *old != at);
        let new_path = if is_taken {
            None
        } else if new_at.parent() == at.parent() {
            paths::moved(
                path,
                &extent,
                &extent.with_file_name(new_at.file_name().unwrap_or_default()),
            )
        } else {
            paths::moved(&target.real, from, to)
        };
        if !is_taken && !shifts.entries.iter().any(|(old, _)| *old == at) {
            shifts.entries.push((at, new_at));
        }
        shifts
            .locations
            .push((path.clone(), new_path.unwrap_or_else(|| path.clone())));
    }
    shifts.entries.retain(|(old, new)| old != new);
    shifts
}

/// Among the links that any survey on this disk has followed, apart from those inside the skill.
fn relinks(disk: &Disk, shifts: &Shifts, skill: &Path) -> Vec<Relink> {
    let mut relinks = Vec::new();
    for (at, written) in disk.links() {
        let new_at = shifts.after(&at);
        if at.starts_with(skill) || (new_at == at && !leads_through(disk, &at, shifts)) {
            continue;
        }
        let old_aim = disk.locate(&paths::parent(&at).join(&written));
        let aim = shifts.after(&old_aim);
        let new_target = if aim.parent() == old_aim.parent()
            && written.file_name().is_some()
            && !passes_a_shift(disk, &at, &written, shifts)
        {
            // Where only the last name changes, the rest stays as the user wrote it.
            written.with_file_name(aim.file_name().unwrap_or_default())
        } else if written.is_absolute() {
            aim
        } else {
            paths::relative(&aim, paths::parent(&new_at))
        };
        if new_at != at || new_target != written {
            relinks.push(Relink { at, new_at, new_target });
        }
    }
    relinks
}

/// Whether a folder on the way to the link's target, as that is written, changes its place.
fn passes_a_shift(disk: &Disk, at: &Path, written: &Path, shifts: &Shifts) -> bool {
    let folders = written
        .ancestors()
        .skip(1)
        .filter(|folder| folder.file_name().is_some());
    folders
        .map(|folder| disk.locate(&paths::parent(at).join(folder)))
        .any(|folder| shifts.after(&folder) != folder)
}

/// Whether the link points at or through something that changes its place.
fn leads_through(disk: &Disk, link: &Path, shifts: &Shifts) -> bool {
    let Some(written) = disk.link_target(link) else {
        return false;
    };
    let aim = disk.locate(&paths::parent(link).join(&written));
    shifts.after(&aim) != aim || passes_a_shift(disk, link, &written, shifts)
}
