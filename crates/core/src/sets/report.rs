//! What reconciling has done in a project, read off the agents' rules before and after.

use super::Project;
use super::unmet::{self, Unmet, usable};
use super::work::{Context, Work};
use crate::base::language::Phrase;
use crate::base::reason::Code;
use crate::edit::Planner;
use crate::model::{AgentId, RootKind, Skill, View};
use crate::store::OwnFiles;
use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::path::{Path, PathBuf};

/// What reconciling does in one project, and what it cannot do.
#[derive(Default)]
pub struct Report {
    pub project: PathBuf,
    /// It changes more than our own record.
    pub writes: bool,
    /// The names that any agent then has otherwise than before the plan.
    pub changed: BTreeSet<String>,
    /// The names that an agent may lose, since they are not wanted.
    pub going: HashSet<String>,
    /// The names that were off by our switch, and are off by it now.
    pub were_off: HashSet<String>,
    pub off: BTreeSet<String>,
    /// The user's skills that its sets leave out.
    pub left_out: BTreeSet<String>,
    pub plugins_off: BTreeSet<(AgentId, String)>,
    /// The files that git would commit and that an agent needs, each with whether they are written.
    pub shared_files: BTreeMap<String, (AgentId, bool)>,
    /// The located paths of the links that it leaves there.
    pub links: BTreeSet<PathBuf>,
    pub unmet: Vec<Unmet>,
    /// Why nothing could be written there, not even its wishes.
    pub failure: Option<Phrase>,
}

/// Those in which more than our own record is otherwise than before the change.
pub(super) fn written_projects<'g>(plan: &Planner, context: &Context, group: &[&'g Project]) -> BTreeSet<&'g Path> {
    let own_files = OwnFiles::of(plan.env);
    let is_a_change = |path: &PathBuf| {
        let [before, after] = [context.before, &plan.disk].map(|disk| (disk.link_target(path), disk.read(path).ok()));
        !own_files.hold(path) && !path.ends_with(".skillscope/.gitignore") && before != after
    };
    // Entries that were taken out before the change may be gone for good, with no step of this draft.
    let lifted = group
        .iter()
        .flat_map(|old| old.record.written.files.iter().map(|file| old.located(&file.path)));
    let paths = plan.steps().iter().flat_map(|step| step.paths()).map(Path::to_owned);
    let folders = || group.iter().map(|project| &*project.env.project);
    let mut written = BTreeSet::new();
    let mut is_any_shared = false;
    for path in paths.chain(lifted).filter(is_a_change) {
        let holder = folders()
            .filter(|folder| path.starts_with(folder) && !path.ends_with("info/exclude"))
            .max();
        is_any_shared |= holder.is_none();
        written.extend(holder);
    }
    written.extend(folders().next().filter(|_| is_any_shared && written.is_empty()));
    written
}

pub(super) fn of(plan: &Planner, work: Work, old: &Project, ours: &HashSet<PathBuf>, may_differ: bool) -> Report {
    let context = work.context;
    let mut views = match (context.tells_unmet, may_differ) {
        (true, _) => context.scan(&plan.disk, &work.project.env),
        (false, true) => context.scan(&plan.disk, &work.env),
        (false, false) => Vec::new(),
    };
    let mut untrusted = Vec::new();
    for view in views.iter_mut().filter(|view| !view.trusted) {
        untrusted.push(std::mem::replace(view, view.agent.scan(&plan.disk, &work.env)));
    }
    let mut changed = BTreeSet::new();
    let mut going = HashSet::new();
    let present = if may_differ {
        context.scan(context.before, &work.env)
    } else {
        Vec::new()
    };
    for (before, after) in present.iter().zip(&views) {
        let is_short = |skill: &&Skill| skill.has_code(Code::NameOnly);
        let [was_short, is_short] = [before, after]
            .map(|view| BTreeSet::from_iter(view.skills.iter().filter(is_short).map(|skill| &skill.name)));
        let [had, has] = [before, after].map(usable);
        changed.extend(
            had.symmetric_difference(&has)
                .chain(was_short.symmetric_difference(&is_short))
                .map(|name| (*name).clone()),
        );
        for skill in before
            .skills
            .iter()
            .filter(|skill| skill.is_usable() && !has.contains(&skill.name))
        {
            let is_linked = || {
                skill.locations().any(|path| {
                    path.ancestors()
                        .take(2)
                        .any(|way| ours.contains(&context.before.resolve_parents(way)))
                })
            };
            if !work.wants(before.agent, skill) || is_linked() {
                going.insert(skill.name.clone());
            }
        }
    }
    let off = BTreeSet::from_iter(work.off.values().flatten().cloned());
    going.extend(off.iter().cloned());
    let is_the_users = |(view, skill): &(&View, &Skill)| {
        (skill.is_usable() && view.root_of(skill).kind != RootKind::BuiltIn) || skill.has_code(Code::Shelved)
    };
    let names = context
        .catalog
        .home
        .all_skills()
        .filter(is_the_users)
        .map(|(_, skill)| &skill.name);
    let is_left_out =
        |name: &&String| work.has_sets && !work.members.contains(*name) && !work.kept_on.contains_key(*name);
    Report {
        left_out: names.filter(is_left_out).cloned().collect(),
        unmet: unmet::of(&work, &plan.disk, ours, &views, &untrusted),
        project: work.env.project,
        changed,
        going,
        were_off: old.record.written.off.values().flatten().cloned().collect(),
        off,
        plugins_off: work.plugins_off,
        shared_files: work.shared_files,
        links: work.links,
        ..Report::default()
    }
}
