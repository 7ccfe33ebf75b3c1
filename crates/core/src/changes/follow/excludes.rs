//! A link that leads out of its repository means nothing on another machine, and names this one's folders. Each is
//! listed in git's exclude file for as long as it is there, and so is a kept copy of a skill from outside.

use super::links::links_at;
use crate::base::error::{Error, Result};
use crate::base::language::msg;
use crate::base::paths;
use crate::changes::builder::PlanBuilder;
use crate::copies;
use crate::disk::Disk;
use crate::edit::step::{Content, Step};
use crate::projects::excludes;
use crate::projects::git::Repository;
use crate::store::OwnFiles;
use crate::store::copies::KeptCopy;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

pub(super) fn follow(builder: &mut PlanBuilder) -> Result<()> {
    let ours = OwnFiles::of(builder.plan.env);
    let disk = builder.plan.disk.clone();
    let mut links = BTreeSet::new();
    for step in &builder.plan.steps()[builder.restoring..] {
        match step {
            Step::Put {
                path, before, after, ..
            } if [before, after]
                .iter()
                .any(|side| matches!(side, Some(Content::Link { .. }))) =>
            {
                links.insert(path.to_path_buf());
            }
            Step::Move { from, to, .. } => {
                let moved = links_at(&disk, to);
                links.extend(moved.iter().filter_map(|link| paths::moved(link, to, from)));
                links.extend(moved);
            }
            Step::Put { .. } => {}
        }
    }
    // For each exclude file, whether each line should be in it.
    let mut wanted: BTreeMap<PathBuf, BTreeMap<String, bool>> = BTreeMap::new();
    links.retain(|link| !ours.hold(link) && !builder.links_of_sets.contains(link));
    for link in &links {
        let Some(repository) = Repository::around(&disk, paths::parent(link)) else {
            continue;
        };
        let inside = paths::relative(link, &repository.top);
        if leads_out(&disk, link, &repository.top) && repository.insists_on(&disk, link) {
            let why = msg!(
                "Because of a .gitignore, git would commit {path}, a link that works only on this machine. Make a copy instead.",
                path = builder.show(link)
            );
            builder.leave_out_cause_of(
                &disk.real(&link.join("SKILL.md")),
                &paths::file_name(link),
                Error::Refused(why),
            )?;
        }
        let is_needed = repository
            .worktrees(&disk)
            .iter()
            .any(|top| leads_out(&disk, &top.join(&inside), top));
        if is_needed || leads_out(&builder.survey.disk.fresh(), link, &repository.top) {
            let line = repository.exclude_line(link);
            wanted
                .entry(repository.exclude_file())
                .or_default()
                .insert(line, is_needed);
        }
    }
    for copy in changed_copies(builder)? {
        let Some(repository) = copies::foreign_repository(&disk, &copy) else {
            continue;
        };
        // One that was edited outlives its wish, and is no less personal for that.
        let inside = paths::relative(&copy.at, &repository.top);
        let is_needed = repository
            .worktrees(&disk)
            .iter()
            .any(|top| disk.is_folder(&top.join(&inside)));
        if !is_needed || !builder.links_of_sets.contains(&*copy.at) {
            let lines = wanted.entry(repository.exclude_file()).or_default();
            lines.insert(repository.exclude_line(&copy.at), is_needed);
        }
    }
    wanted
        .iter()
        .try_for_each(|(file, lines)| excludes::write(&mut builder.plan, file, lines))
}

/// Those that the plan makes, moves or takes away, as they are before it and after.
fn changed_copies(builder: &PlanBuilder) -> Result<Vec<KeptCopy>> {
    let (env, disks) = (
        builder.plan.env,
        [builder.survey.disk.fresh(), builder.plan.disk.fresh()],
    );
    let written = BTreeSet::from_iter(builder.plan.steps().iter().flat_map(Step::paths));
    let mut copies = Vec::new();
    for disk in disks.iter().filter(|_| !written.is_empty()) {
        let is_changed = |copy: &KeptCopy| {
            written.contains(&*copy.at) || written.contains(&*disk.real(&KeptCopy::file(env, &copy.at)))
        };
        copies.extend(KeptCopy::all(disk, env)?.into_iter().filter(is_changed));
    }
    Ok(copies)
}

fn leads_out(disk: &Disk, link: &Path, top: &Path) -> bool {
    let leaves =
        |written: PathBuf| written.is_absolute() || !paths::tidy(&paths::parent(link).join(written)).starts_with(top);
    disk.link_target(link).is_some_and(leaves)
}
