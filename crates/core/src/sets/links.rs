//! Links into a project the members of its sets that an agent does not reach.

use super::catalog::Source;
use super::unmet::{Cause, UnmetStep};
use super::work::Work;
use crate::base::language::{Phrase, msg};
use crate::base::paths;
use crate::copies;
use crate::edit::Planner;
use crate::model::{AgentId, Scope, Skill, Status, View};
use crate::store::copies::leads_to;
use crate::survey::{Handle, likeness};
use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

pub(super) struct Wanted {
    name: String,
    source: Source,
    /// The one agent that it is for, where that is not up to the project's wishes.
    only: Option<AgentId>,
}

/// What one agent comes across, whatever it makes of it.
pub(super) struct Reach<'v> {
    view: &'v View,
    by_name: HashMap<&'v str, Vec<&'v Skill>>,
    by_file: HashMap<&'v Path, &'v Skill>,
}

impl<'v> Reach<'v> {
    pub fn of(view: &'v View) -> Self {
        let mut by_name: HashMap<&str, Vec<_>> = HashMap::new();
        for skill in &view.skills {
            by_name.entry(&skill.name).or_default().push(skill);
        }
        let by_file = view.skills.iter().map(|skill| (&*skill.real, skill)).collect();
        Self { view, by_name, by_file }
    }

    /// Its skills of this name, and the source by any name.
    pub fn copies(&self, name: &str, source: Option<&Source>) -> impl Iterator<Item = &'v Skill> {
        let same_file = source.and_then(|source| self.by_file.get(&*source.real));
        self.by_name.get(name).into_iter().flatten().chain(same_file).copied()
    }
}

/// The user's copy, or else one that is a project's own.
pub(super) fn source_of(work: &Work, name: &str) -> Option<Source> {
    let catalog = work.context.catalog;
    let disk = &catalog.home.disk;
    let is_left_by_a_set = |file: &Path| {
        work.context.projects.0.values().any(|project| {
            let mut links = project.record.written.links.iter();
            links.any(|link| link.is_a_copy() && project.located(&link.path) == paths::parent(file))
        })
    };
    let in_a_project = || {
        let folder = paths::inside(name)?;
        let others = work.context.projects.0.values().map(|project| &project.env);
        [&work.env].into_iter().chain(others).find_map(|env| {
            let roots = AgentId::all(env).map(|agent| agent.rules().own_root(env, Scope::Project));
            let mut files = roots.map(|root| disk.real(&leads_to(disk, env, &root.join(folder)).join("SKILL.md")));
            let real = files.find(|real| env.is_in_project(real) && disk.is_file(real) && !is_left_by_a_set(real))?;
            Some(Source {
                content: paths::parent(&real).to_owned(),
                real,
            })
        })
    };
    catalog.source(name).or_else(in_a_project)
}

/// Returns whether it made a link.
pub(super) fn link(plan: &mut Planner, work: &mut Work, views: &[View], wanted: &[Wanted]) -> bool {
    let count = work.links.len();
    let shared = work.env.project.join(".agents").join("skills");
    let reaches = Vec::from_iter(views.iter().map(Reach::of));
    for Wanted { name, source, only } in wanted {
        let catalog = work.context.catalog;
        let wants = |agent: AgentId| {
            only.map_or(work.wants_name(agent, name), |only| only == agent)
                && !catalog.is_off_by_path(agent, &source.real)
        };
        // A copy that an installer has put in its old place is not the one on the shelf.
        let is_shelved = catalog.is_on_shelf(&source.real);
        let counts = |skill: &Skill| !is_shelved || skill.real == source.real || work.env.is_in_project(&skill.real);
        let has = |reach: &Reach| {
            reach
                .copies(name, Some(source))
                .any(|skill| skill.is_reached() && counts(skill))
        };
        let lacking = reaches.iter().filter(|reach| wants(reach.view.agent) && !has(reach));
        let mut lacking = Vec::from_iter(lacking.map(|reach| reach.view));
        // A copy in the shared folder serves those that would take a link there too.
        lacking.sort_by_key(|view| !view.agent.rules().needs_copies());
        // A link in the shared folder must not displace another agent's copy, or give it what it cannot switch off.
        let is_harmed = |reach: &Reach| {
            let agent = reach.view.agent;
            let is_another = |skill: &Skill| skill.status.is_accepted() && skill.real != source.real && counts(skill);
            let cannot_decline = !wants(agent) && !agent.rules().switches_per_project();
            reach.view.reads(&shared)
                && (reach.copies(name, None).any(is_another)
                    || (cannot_decline && (!has(reach) || catalog.is_off_by_path(agent, &source.real))))
        };
        let may_share = !lacking.is_empty() && !reaches.iter().any(is_harmed);
        let mut served: Vec<(PathBuf, bool)> = Vec::new();
        for view in lacking {
            let agent = view.agent;
            let mut roots = vec![shared.clone(), agent.rules().own_root(&work.env, Scope::Project)];
            let needs_a_copy = agent.rules().needs_copies();
            if needs_a_copy {
                roots.remove(0);
            }
            roots.retain(|root| *root != shared || (may_share && view.reads(root)));
            let is_inside = work.env.is_in_project(&source.real) && agent.rules().has_root(&work.env, Scope::Project);
            let mut obstacle = Some(msg!(
                "A link in this project cannot give it to {agent} alone.",
                agent = agent.title()
            ));
            if !agent.rules().has_root(&work.env, Scope::Project) {
                obstacle = Some(msg!(
                    "{agent} has the same skills in every project.",
                    agent = agent.title()
                ));
            } else if !catalog.can_serve(agent) && !is_inside {
                obstacle = Some(msg!(
                    "{agent} takes no skill through a link in a project.",
                    agent = agent.title()
                ));
            } else if served
                .iter()
                .any(|(root, is_a_copy)| view.reads(root) && (*is_a_copy || !needs_a_copy))
            {
                continue;
            } else {
                for root in roots {
                    obstacle = place(plan, work, &root, source, needs_a_copy);
                    if obstacle.is_none() {
                        served.push((root, needs_a_copy));
                        break;
                    }
                }
            }
            if let Some(why) = obstacle {
                let step = catalog.source(name).map(|_| UnmetStep::Share {
                    skills: vec![Handle::of(&source.real)],
                });
                work.causes.insert((agent, name.clone()), Cause { why, step });
            }
        }
    }
    work.links.len() > count
}

/// Returns why it cannot.
fn place(plan: &mut Planner, work: &mut Work, root: &Path, source: &Source, as_a_copy: bool) -> Option<Phrase> {
    let root = plan.disk.real(root);
    let is_loose = source.content == source.real;
    let name = if is_loose {
        source.real.file_stem()
    } else {
        source.content.file_name()
    };
    let folder = root.join(name.unwrap_or_default());
    let link = if is_loose && !as_a_copy {
        folder.join("SKILL.md")
    } else {
        folder.clone()
    };
    if !copies::has_room(&plan.disk, plan.env, &folder) {
        let is_there = leads_to(&plan.disk, plan.env, &link) == source.content;
        return (!is_there).then(|| {
            msg!(
                "{path} already exists, and is left alone.",
                path = work.env.show(&folder)
            )
        });
    }
    if let Some(obstacle) = work.obstacle(&plan.disk, &link, &root) {
        return Some(work.explain(obstacle, &root));
    }
    // A link that stays in the project is relative, so that it moves with it.
    let is_near = work.env.is_in_project(&source.content);
    let target = if is_near {
        paths::relative(&source.content, paths::parent(&link))
    } else {
        source.content.clone()
    };
    let made = if as_a_copy {
        copies::keep(plan, &link, &source.content)
    } else if plan.can_link(&link, &source.content) {
        plan.link(&link, &target)
    } else {
        plan.link_to(&link, &target)
    };
    if let Err(error) = made {
        return Some(error.phrase_with(&|path| work.env.show(path)));
    }
    work.links.insert(link);
    // Some agents take a `..` from the link, and not from where it leads.
    for needed in work.context.catalog.needs_of(&source.real) {
        let link = root.join(needed.file_name().unwrap_or_default());
        let is_free = plan.disk.kind(&link).is_none() && work.obstacle(&plan.disk, &link, &root).is_none();
        if is_free && plan.can_link(&link, needed) && plan.link(&link, needed).is_ok() {
            work.links.insert(link);
        }
    }
    None
}

/// Every name that the project wants and that can be linked, once for each file.
pub(super) fn members(work: &Work) -> Vec<Wanted> {
    let mut seen = HashSet::new();
    let sources = work.names().filter_map(|name| {
        Some(Wanted {
            name: name.clone(),
            source: source_of(work, name)?,
            only: None,
        })
    });
    sources
        .filter(|wanted| seen.insert(wanted.source.real.clone()))
        .collect()
}

/// An agent may borrow from the main checkout only while a worktree has no such folder. What our links have cost it so.
pub(super) fn displaced(
    plan: &Planner,
    work: &Work,
    ours: &HashSet<PathBuf>,
    before: &[View],
    after: &[View],
) -> Vec<Wanted> {
    let mut lost = Vec::new();
    for (before, after) in before.iter().zip(after) {
        let found = after.by_file();
        for skill in before
            .skills
            .iter()
            .filter(|skill| skill.is_usable() && paths::is_skill_md(&skill.real))
        {
            let is_gone = found
                .get(&*skill.real)
                .is_none_or(|skill| skill.status == Status::Skipped);
            if is_gone && (work.wants(before.agent, skill) || work.is_its_own(&plan.disk, ours, before, skill)) {
                let source = Source {
                    real: skill.real.clone(),
                    content: paths::parent(&skill.real).to_owned(),
                };
                lost.push(Wanted {
                    name: skill.name.clone(),
                    source,
                    only: Some(before.agent),
                });
            }
        }
    }
    lost
}

/// Some ways to copy a project follow its links. What they leave is the user's skill, and would be committed.
pub(super) fn has_become_a_copy(work: &Work, at: &Path) -> bool {
    let home = &work.context.catalog.home;
    let source = work.context.catalog.source(&paths::file_name(at));
    let copy = at.join("SKILL.md");
    home.disk.real(&copy) == copy && source.is_some_and(|source| likeness::are_identical(home, &source.real, &copy))
}
