//! The steps on the files of one kept copy. All are upkeep: they follow from the wish, and are worked out afresh.

use crate::base::error::{Error, Result};
use crate::base::hash::hash;
use crate::base::language::msg;
use crate::base::paths;
use crate::disk::Disk;
use crate::disk::private::PrivacyRule;
use crate::edit::Planner;
use crate::os::files::Kind;
use crate::projects::git::Repository;
use crate::store::copies::{KeptCopy, WrittenCopy, digest, original_listing};
use crate::store::listing::{self, FILE_BYTES, Listing, OWN_FILE, Shape};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

fn as_upkeep(plan: &mut Planner, work: impl FnOnce(&mut Planner) -> Result<()>) -> Result<()> {
    let first = plan.steps().len();
    work(plan)?;
    let paths = Vec::from_iter(
        plan.steps()[first..]
            .iter()
            .flat_map(|step| step.paths())
            .map(Path::to_owned),
    );
    plan.mark_as_upkeep(paths);
    Ok(())
}

/// The original's files that the copy gets. Private ones stay out of another repository.
fn wanted(disk: &Disk, copy: &KeptCopy, of: &Path, original: &Listing) -> Listing {
    let repository = |path: &Path| Repository::around(disk, paths::parent(path));
    let is_open_to_git = repository(&copy.at).is_some_and(|own| repository(of) != Some(own));
    let mut privacy = (is_open_to_git && disk.is_folder(of)).then(|| PrivacyRule::new(disk, of));
    let mut wanted = original.clone();
    wanted.retain(|name, file| {
        file.shape != Shape::Unread && !privacy.as_mut().is_some_and(|privacy| privacy.holds_back(name))
    });
    wanted
}

/// A link that leaves the skill leads to the same place from the copy.
fn target_in_copy(disk: &Disk, of: &Path, name: &str, written: &str) -> PathBuf {
    let aim = paths::tidy(&paths::parent(&of.join(name)).join(written));
    if aim.starts_with(of) && Path::new(written).is_relative() {
        written.into()
    } else {
        disk.real(&aim)
    }
}

pub(super) fn write(plan: &mut Planner, copy: &KeptCopy) -> Result<()> {
    let disk = plan.disk.fresh();
    let of = disk.real(&copy.of);
    let original = original_listing(&disk, &of);
    let wanted = wanted(&disk, copy, &of, &original);
    let present = listing::read(&disk, &copy.at);
    let was_there = WrittenCopy::at(&disk, plan.env, &copy.at)?.is_none_or(|written| written.was_there)
        && present.contains_key(OWN_FILE);
    as_upkeep(plan, |plan| {
        for name in present.keys().filter(|name| !wanted.contains_key(*name)) {
            delete(plan, &copy.at, name)?;
        }
        let mut files = BTreeMap::new();
        for (name, file) in &wanted {
            let at = paths::native(&copy.at.join(name));
            let source = if disk.is_file(&of) { of.clone() } else { of.join(name) };
            let target = file.target().map(|written| target_in_copy(&disk, &of, name, &written));
            let stamp = (target.as_ref()).map_or(file.hash.clone(), |target| hash(paths::slashed(target).as_bytes()));
            let mode = plan.mode_of(&disk.real(&source)).map(|mode| mode | 0o200);
            let runs_alike = |mode: u32| plan.mode_of(&at).is_none_or(|own| own & 0o100 == mode & 0o100);
            let is_there = present.get(name).is_some_and(|own| own.hash == stamp);
            if !is_there || (target.is_none() && !mode.is_none_or(runs_alike)) {
                let bytes = || disk.read_up_to(&source, FILE_BYTES).map_err(Error::reading(&source));
                match (target, plan.disk.kind(&at)) {
                    // In one step, so that the tool never finds the skill without its file.
                    (None, Some(Kind::File)) => plan.rewrite(&at, bytes()?, mode.unwrap_or(0o644))?,
                    (target, there) => {
                        there.map_or(Ok(()), |_| plan.delete_file(&at))?;
                        match target {
                            Some(target) if plan.can_link(&at, &disk.real(&source)) => plan.link(&at, &target)?,
                            Some(_) => continue,
                            None => plan.create_with_mode(&at, bytes()?, mode)?,
                        }
                    }
                }
            }
            files.insert(name.clone(), stamp);
        }
        let written = WrittenCopy {
            at: copy.at.clone(),
            files,
            original: digest(&original),
            was_there,
        };
        plan.save(&WrittenCopy::file(plan.env, &copy.at), &written)
    })
}

fn delete(plan: &mut Planner, top: &Path, name: &str) -> Result<()> {
    let at = paths::native(&top.join(name));
    if plan.disk.kind(&at) != Some(Kind::Folder) {
        plan.delete_file(&at)?;
    }
    let mut folders = at.ancestors().take_while(|folder| folder.starts_with(top));
    folders.try_for_each(|folder| plan.delete_folder_if_empty(folder))
}

/// Takes the copy away if all that it holds is as we wrote it, or as the original has it. Our list goes in any case.
pub(super) fn remove(plan: &mut Planner, at: &Path, of: Option<&Path>) -> Result<()> {
    let disk = plan.disk.fresh();
    let Some(written) = WrittenCopy::at(&disk, plan.env, at)? else {
        return Ok(());
    };
    let original = of.map(|of| original_listing(&disk, of)).unwrap_or_default();
    let present = match disk.kind(at) {
        Some(Kind::Folder) => listing::read(&disk, at),
        _ => Listing::new(),
    };
    let is_ours = present.iter().all(|(name, file)| {
        file.shape == Shape::EmptyFolder
            || written.files.get(name) == Some(&file.hash)
            || original.get(name).is_some_and(|other| other.hash == file.hash)
    });
    if !is_ours {
        plan.note(msg!(
            "{path} has been edited, so it stays as a skill of its own.",
            path = plan.env.show(at)
        ));
    }
    as_upkeep(plan, |plan| {
        for name in present.keys().filter(|_| is_ours) {
            delete(plan, at, name)?;
        }
        plan.delete_file(&WrittenCopy::file(plan.env, at))
    })
}

pub(super) fn forget(plan: &mut Planner, at: &Path) -> Result<()> {
    as_upkeep(plan, |plan| plan.delete_file(&WrittenCopy::file(plan.env, at)))
}

pub(super) fn move_record(plan: &mut Planner, from: &Path, to: &Path) -> Result<()> {
    let Some(written) = WrittenCopy::at(&plan.disk, plan.env, from)? else {
        return Ok(());
    };
    as_upkeep(plan, |plan| {
        plan.delete_file(&WrittenCopy::file(plan.env, from))?;
        let at = (&to).into();
        plan.save(&WrittenCopy::file(plan.env, to), &WrittenCopy { at, ..written })
    })
}
