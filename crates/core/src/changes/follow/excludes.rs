//! A link that leads out of its repository means nothing on another machine, and names this one's folders. Each is
//! listed in git's exclude file for as long as it is there, and so is a kept copy of a skill from outside.

use super::links::links_at;
use crate::base::error::{Error, Result};
use crate::base::language::msg;
use crate::base::{paths, text};
use crate::changes::builder::PlanBuilder;
use crate::disk::Disk;
use crate::edit::Planner;
use crate::edit::step::{Content, Step};
use crate::projects::git::Repository;
use crate::store::OwnFiles;
use crate::store::copies::KeptCopy;
use crate::store::records;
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
                "A .gitignore has git commit {path}, which would be a link to this machine. Make a copy instead.",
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
    for copy in changed_wishes(builder)? {
        let repository = Repository::around(&disk, paths::parent(&copy.at));
        if let Some(repository) = repository.filter(|own| !copy.of.starts_with(&own.top)) {
            // One that was edited outlives its wish, and is no less personal for that.
            let lines = wanted.entry(repository.exclude_file()).or_default();
            lines.insert(repository.exclude_line(&copy.at), disk.is_folder(&copy.at));
        }
    }
    wanted
        .iter()
        .try_for_each(|(file, lines)| write(&mut builder.plan, file, lines))
}

/// As they are before the plan, and after it. Sets keep their own copies out of git.
fn changed_wishes(builder: &PlanBuilder) -> Result<Vec<KeptCopy>> {
    let (env, disks) = (
        builder.plan.env,
        [builder.survey.disk.fresh(), builder.plan.disk.fresh()],
    );
    let mut copies = Vec::new();
    for path in builder
        .plan
        .steps()
        .iter()
        .flat_map(Step::paths)
        .filter(|path| KeptCopy::is_a_wish(&disks[1], env, path))
    {
        for disk in &disks {
            copies.extend(records::load_on::<KeptCopy>(disk, env, path)?);
        }
    }
    copies.retain(|copy| !builder.links_of_sets.contains(&*copy.at));
    Ok(copies)
}

fn leads_out(disk: &Disk, link: &Path, top: &Path) -> bool {
    let leaves =
        |written: PathBuf| written.is_absolute() || !paths::tidy(&paths::parent(link).join(written)).starts_with(top);
    disk.link_target(link).is_some_and(leaves)
}

fn write(plan: &mut Planner, file: &Path, wanted: &BTreeMap<String, bool>) -> Result<()> {
    let before = plan.read_if_present(file)?;
    let old = str::from_utf8(before.as_deref().unwrap_or_default()).map_err(|_| Error::Undecodable(file.to_owned()))?;
    let present = BTreeSet::from_iter(old.lines());
    let stays = |line: &&str| wanted.get(line.trim_end_matches(['\r', '\n'])) != Some(&false);
    let mut new: String = text::lines(old).map(|(_, line)| line).filter(stays).collect();
    for (line, _) in wanted
        .iter()
        .filter(|(line, is_wanted)| **is_wanted && !present.contains(line.as_str()))
    {
        let start = if new.is_empty() || new.ends_with('\n') {
            ""
        } else {
            "\n"
        };
        new.extend([start, line, "\n"]);
    }
    if new == old {
        Ok(())
    } else {
        plan.replace(file, before, new.into_bytes())
    }
}
