//! Brings projects in step with their wishes: on a draft, all that we wrote is taken back and written anew, and the plan
//! gets the difference. So it does not matter what became of our files in the meantime.

use super::excludes::Excludes;
use super::report::{self, Report, written_projects};
use super::switches::Switcher;
use super::work::{Context, Work};
use super::{Project, entries, links};
use crate::base::error::Result;
use crate::base::{json_text, paths};
use crate::copies;
use crate::disk::Disk;
use crate::edit::Planner;
use crate::model::View;
use crate::os::files::Kind;
use crate::projects::git::Standing;
use crate::projects::{are_related, record};
use crate::store::StoredPath;
use crate::store::copies::KeptCopy;
use crate::store::project_sets::{ProjectSets, Written, WrittenFile, WrittenLink, mark_of};
use rayon::prelude::*;
use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::path::{Path, PathBuf};

/// Of all projects, or with `only` of that one and those related to it. One that cannot be written reports that.
pub fn reconcile(plan: &mut Planner, context: &Context, only: Option<&Path>) -> Vec<Report> {
    let mut groups = related_groups(context);
    groups.retain(|group| only.is_none_or(|only| group.iter().any(|project| project.env.project == only)));
    let disk = plan.disk.clone();
    let drafts: Vec<_> = groups
        .par_iter()
        .map(|group| reconcile_group(&disk, context, group))
        .collect();
    let mut reports = Vec::new();
    for (draft, own) in drafts {
        plan.take_over_as_upkeep(draft);
        reports.extend(own);
    }
    for report in &reports {
        plan.remember(&report.project);
    }
    reports
}

/// In each, a main checkout comes before its worktrees, and a folder before those inside it.
fn related_groups<'a>(context: &Context<'a>) -> Vec<Vec<&'a Project>> {
    let projects = context.projects;
    let mut groups: Vec<Vec<&Project>> = Vec::new();
    for (folder, project) in projects
        .0
        .iter()
        .filter(|(folder, project)| projects.needs_care(folder) && (context.is_repair || !project.may_be_stashed))
    {
        let is_related = |other: &&Project| are_related(context.before, folder, &other.env.project);
        let mut group = Vec::from_iter(groups.extract_if(.., |group| group.iter().any(is_related)).flatten());
        group.push(project);
        group.sort_by_key(|project| (project.main.is_some(), &project.env.project));
        groups.push(group);
    }
    groups
}

fn reconcile_group<'a>(disk: &Disk, context: &'a Context<'a>, group: &[&Project]) -> (Planner<'a>, Vec<Report>) {
    let env = &context.catalog.home.env;
    let start = || Vec::from_iter(group.iter().map(|project| Work::new(context, project)));
    let mut works = start();
    let mut draft = Planner::new(env, disk);
    let mut plan = Planner::new(env, disk);
    let fault = match group.iter().find_map(|project| project.fault.clone()) {
        Some(fault) => Some(fault),
        None => write(&mut draft, &mut works)
            .err()
            .map(|error| error.phrase_with(&|path| env.show_from_home(path))),
    };
    match &fault {
        None => plan.take_over(draft),
        Some(fault) => {
            works = start();
            works.iter_mut().for_each(|work| work.faults.push(fault.clone()));
        }
    }
    let ours = links_of(&works).union(&context.projects.links()).cloned().collect();
    let written = written_projects(&plan, context, group);
    let report = |(work, old): (Work, &&Project)| {
        let report = report::of(&plan, work, old, &ours, !written.is_empty());
        Report {
            writes: written.contains(&*report.project) || !report.changed.is_empty(),
            failure: fault.clone(),
            ..report
        }
    };
    let reports = works.into_iter().zip(group).map(report).collect();
    (plan, reports)
}

fn links_of(works: &[Work]) -> HashSet<PathBuf> {
    works.iter().flat_map(|work| work.links.iter().cloned()).collect()
}

fn write(plan: &mut Planner, works: &mut [Work]) -> Result<()> {
    let mut excludes = Excludes::default();
    for work in works.iter_mut() {
        take_back(plan, work, &mut excludes)?;
    }
    let mut views = Vec::new();
    for index in 0..works.len() {
        let ours = links_of(works);
        views.push(link_members(plan, &mut works[index], &ours));
    }
    let ours = links_of(works);
    for (index, linked) in views.into_iter().enumerate() {
        let (done, later) = works.split_at_mut(index + 1);
        let work = &mut done[index];
        let env = work.env.clone();
        // The switches of an earlier project may count here too.
        let views = if index > 0 && work.has_sets {
            work.context.scan(&plan.disk, &env)
        } else {
            linked
        };
        let dependents = Vec::from_iter(later.iter().filter(|other| depends_on(&other.project, &env.project)));
        for view in views.iter().filter(|view| view.agent.rules().switches_per_project()) {
            let switcher = Switcher {
                view,
                env: &env,
                ours: &ours,
                dependents: &dependents,
            };
            switcher.switch_off_unwanted(plan, work);
            switcher.restore_descriptions(plan, work);
        }
    }
    for work in works.iter_mut() {
        finish(plan, work, &mut excludes)?;
    }
    excludes.write(plan)
}

fn depends_on(project: &Project, other: &Path) -> bool {
    project
        .main
        .iter()
        .chain([&project.env.project])
        .any(|folder| folder.starts_with(other))
}

fn take_back(plan: &mut Planner, work: &mut Work, excludes: &mut Excludes) -> Result<()> {
    let git = work.context.git;
    work.faults = entries::take_out(plan, git, &mut work.project);
    let project = &work.project;
    let written = &project.record.written;
    excludes.review(plan, &project.env.project.join(".git"), false);
    for file in &written.files {
        let path = project.located(&file.path);
        excludes.review(plan, &path, false);
        let is_empty = |text: String| json_text::parse(&text).is_some_and(|value| value == serde_json::json!({}));
        if file.is_new
            && plan.disk.read_text(&path).is_ok_and(is_empty)
            && git.standing(&path, &path) != Some(Standing::Tracked)
        {
            plan.delete_file(&path)?;
        }
    }
    let was_copied = written
        .place
        .as_ref()
        .is_some_and(|place| *place != mark_of(&project.env.project));
    if was_copied {
        copies::find_again(plan, || Ok([project.env.project.clone()].into()))?;
    }
    for link in &written.links {
        let at = project.located(&link.path);
        excludes.review(plan, &at, project.old_file.is_some());
        let is_ours = link.is_at(&plan.disk, plan.env, &at)
            || ((was_copied || link.is_a_copy()) && links::has_become_a_copy(work, &at));
        if git.standing(&at, paths::parent(&at)) == Some(Standing::Tracked) {
            continue;
        } else if !is_ours {
            let is_left = link.is_a_copy() && plan.disk.kind(&at) == Some(Kind::Folder);
            work.left_copies.extend(is_left.then_some(at));
        } else if plan.disk.link_target(&at).is_none() && KeptCopy::at(&plan.disk, plan.env, &at).is_some() {
            copies::release(plan, &at)?;
        } else {
            let all = if plan.disk.link_target(&at).is_some() {
                Vec::new()
            } else {
                plan.tree(&at)?
            };
            all.iter()
                .skip(1)
                .rev()
                .try_for_each(|(path, _)| plan.delete_file(path))?;
            plan.delete_file(&at)?;
        }
    }
    for folder in written.folders.iter().rev() {
        plan.delete_folder_if_empty(&project.located(folder))?;
    }
    Ok(())
}

/// Returns the agents' views with the links in place.
fn link_members(plan: &mut Planner, work: &mut Work, ours: &HashSet<PathBuf>) -> Vec<View> {
    if !work.has_sets {
        return Vec::new();
    }
    let before = work.context.scan(&plan.disk, &work.env);
    if !links::link(plan, work, &before, &links::members(work)) {
        return before;
    }
    let after = work.context.scan(&plan.disk, &work.env);
    let displaced = links::displaced(plan, work, ours, &before, &after);
    if links::link(plan, work, &after, &displaced) {
        work.context.scan(&plan.disk, &work.env)
    } else {
        after
    }
}

/// Records what was written, and keeps it out of git.
fn finish(plan: &mut Planner, work: &mut Work, excludes: &mut Excludes) -> Result<()> {
    let Context {
        catalog,
        projects,
        git,
        before,
        ..
    } = *work.context;
    let old = &work.project.record;
    let located = |file: &WrittenFile| work.project.located(&file.path);
    let mut shared_files = if work.has_sets {
        old.shared_files.clone()
    } else {
        BTreeSet::new()
    };
    shared_files.retain(|file| !work.shared_files.contains_key(file));
    shared_files.extend(
        work.shared_files
            .iter()
            .filter(|(_, (_, may))| *may)
            .map(|(file, _)| file.clone()),
    );

    let mut files = Vec::from_iter(
        old.written
            .files
            .iter()
            .filter(|file| entries::has_entries(file))
            .cloned(),
    );
    let mut off = work.off.clone();
    // Those are entries that could not be taken out.
    for (agent, names) in old.written.off.iter().filter(|_| !files.is_empty()) {
        off.entry(agent.clone()).or_default().extend(names.iter().cloned());
    }
    for (path, without) in &work.files {
        let mut with = String::from_utf8_lossy(&plan.read(path)?).into_owned();
        // Whoever has saved the file since may have put its keys in another order.
        if let Ok(present) = before.read_text(path)
            && present != with
            && entries::mean_the_same(&present, &with)
        {
            plan.replace(path, Some(with.into_bytes()), present.clone().into_bytes())?;
            with = present;
        }
        let mut file = entries::record(work.inside(path).as_ref(), without.as_deref(), &with);
        file.is_new |= old
            .written
            .files
            .iter()
            .any(|known| known.is_new && located(known) == *path);
        // Entries that were stashed have just been written again.
        files.retain(|stashed| stashed.path != file.path || stashed.with != file.with);
        files.push(file);
    }
    let personal = files
        .iter()
        .filter(|file| !shared_files.contains(&paths::slashed(&file.path)));
    let is_untracked = |path: &PathBuf| git.standing(path, path) != Some(Standing::Tracked);
    for path in personal
        .map(located)
        .filter(is_untracked)
        .chain(work.links.union(&work.left_copies).cloned())
    {
        excludes.add(plan, &path);
    }

    let holds_ours = |folder: &Path| {
        work.files
            .keys()
            .chain(&work.links)
            .any(|path| path.starts_with(folder))
    };
    let made = plan
        .made_folders()
        .filter(|folder| work.env.is_in_project(folder) && holds_ours(folder))
        .map(Path::to_owned);
    let earlier = old.written.folders.iter().map(|folder| work.project.located(folder));
    let folders = BTreeSet::from_iter(
        earlier
            .filter(|folder| (work.has_sets || !files.is_empty()) && plan.disk.is_folder(folder))
            .chain(made),
    );
    let stored = |path: &PathBuf| StoredPath::from(&work.inside(path));
    let written_link = |at: &PathBuf| WrittenLink::new(&stored(at), &plan.disk.link_target(at).unwrap_or_default());
    let chosen = projects.chosen(&work.env.project);
    let in_force = BTreeSet::from_iter(catalog.sets.in_force(chosen).map(|(name, _)| name));
    let record = ProjectSets {
        kept_on: if work.has_sets {
            old.kept_on.clone()
        } else {
            BTreeMap::new()
        },
        shared_files,
        members: catalog.lists_where(|name, _| in_force.contains(name)),
        written: Written {
            off,
            files,
            links: work.links.union(&work.left_copies).map(written_link).collect(),
            place: work
                .links
                .first()
                .or(work.left_copies.first())
                .map(|_| mark_of(&work.env.project)),
            folders: folders.iter().map(stored).collect(),
        },
        ..old.clone()
    };
    let mut draft = Planner::new(&work.env, &plan.disk);
    record::save(&mut draft, git, &record)?;
    if let Some(file) = work.project.old_file.as_ref().filter(|file| plan.disk.exists(file)) {
        draft.delete_file(file)?;
    }
    plan.take_over(draft);
    Ok(())
}
