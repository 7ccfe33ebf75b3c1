//! Writes a project's switches for one agent, into the first file that may take them.

use super::entries;
use super::unmet::{Cause, UnmetStep};
use super::work::{Obstacle, Work};
use crate::agents::kit::Switching;
use crate::base::error::Result;
use crate::base::language::msg;
use crate::base::paths;
use crate::base::reason::Code;
use crate::edit::Planner;
use crate::model::{Scope, Skill, View};
use crate::os::environment::Environment;
use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};

/// Switches that are written on a planner of their own, and not yet part of the plan.
struct Draft<'e> {
    plan: Planner<'e>,
    plugins: BTreeSet<String>,
    /// By real file.
    refused: HashMap<PathBuf, Cause>,
}

pub(super) struct Switcher<'a, 'w> {
    pub view: &'a View,
    pub env: &'a Environment,
    /// The links that sets have made.
    pub ours: &'a HashSet<PathBuf>,
    /// The projects in which this one's settings may count too.
    pub dependents: &'a [&'a Work<'w>],
}

impl<'a> Switcher<'a, '_> {
    pub fn switch_off_unwanted(&self, plan: &mut Planner, work: &mut Work) {
        let agent = self.view.agent;
        let mut skills = work.unwanted(&plan.disk, self.ours, self.view);
        let by_hand = agent.rules().switched_on_here(&plan.disk, self.env, self.view, &skills);
        for skill in skills.extract_if(.., |skill| by_hand.contains(&skill.real)) {
            let why = msg!(
                "The project's own settings for {agent} switch it on.",
                agent = agent.title()
            );
            work.causes
                .insert((agent, skill.name.clone()), Cause { why, step: None });
        }
        let files = agent.rules().project_settings(&plan.disk, self.env);
        let choices = if files.is_empty() {
            vec![None]
        } else {
            files.into_iter().map(Some).collect()
        };
        let mut shared = None;
        for file in &choices {
            if let Some(path) = self.try_file(plan, work, file, &mut skills, false) {
                shared.get_or_insert((file, work.inside(&path)));
            }
        }
        if let Some((file, path)) = shared.filter(|_| !skills.is_empty()) {
            let stored = work.project.record.shared_files.contains(&path);
            let may_write = (work.context.consent)(&self.env.project, &path).unwrap_or(stored);
            // To write there now would stand in the way of the stash.
            let files = &work.project.record.written.files;
            let waits = !work.context.is_repair
                && files
                    .iter()
                    .any(|file| paths::slashed(&file.path) == path && entries::has_entries(file));
            work.shared_files.insert(path, (agent, may_write));
            if may_write && !waits {
                self.try_file(plan, work, file, &mut skills, true);
            }
        }
    }

    /// Leaves in `skills` those that another file might take. Returns the file, if it is git that stands in the way.
    fn try_file(
        &self,
        plan: &mut Planner,
        work: &mut Work,
        file: &Option<PathBuf>,
        skills: &mut Vec<&Skill>,
        may_be_committed: bool,
    ) -> Option<PathBuf> {
        let agent = self.view.agent;
        let mut going = skills.clone();
        while !going.is_empty() {
            let draft = match self.draft(plan, file, &going, false) {
                Ok(draft) => draft,
                Err(error) => {
                    work.blame(agent, &going, error.phrase_with(&|path| self.env.show(path)), None);
                    skills.clear();
                    return None;
                }
            };
            let blocked = self.obstacle(work, &draft);
            if let Some((obstacle, path)) =
                blocked.filter(|(obstacle, _)| *obstacle != Obstacle::Git || !may_be_committed)
            {
                work.blame(
                    agent,
                    &going,
                    work.explain(obstacle, &path),
                    Some(UnmetStep::ChooseSets),
                );
                return (obstacle == Obstacle::Git).then_some(path);
            }
            let needed = self.needed_elsewhere(&draft);
            let count = going.len();
            for skill in going.extract_if(.., |skill| needed.contains_key(&skill.name)) {
                let why = msg!(
                    "{agent} applies this project's settings in {project} too, which needs it.",
                    agent = agent.title(),
                    project = self.env.show_from_home(needed[&skill.name])
                );
                work.causes.insert(
                    (agent, skill.name.clone()),
                    Cause {
                        why,
                        step: Some(UnmetStep::ChooseSets),
                    },
                );
            }
            if going.len() == count {
                let done = HashSet::<&Path>::from_iter(going.iter().map(|skill| &*skill.real));
                skills.retain(|skill| !done.contains(&*skill.real));
                self.accept(plan, work, draft, &going);
                break;
            }
        }
        None
    }

    /// A plugin whose skills have no switch goes off as a whole, if none of them is wanted.
    fn draft(&self, plan: &Planner, file: &Option<PathBuf>, skills: &[&Skill], on: bool) -> Result<Draft<'a>> {
        let view = self.view;
        let rules = view.agent.rules();
        let mut draft = Draft {
            plan: Planner::new(self.env, &plan.disk),
            plugins: BTreeSet::new(),
            refused: HashMap::new(),
        };
        draft.plan.project_settings.clone_from(file);
        let scope = Scope::Project;
        let refusals = rules.switch(
            &mut draft.plan,
            &Switching {
                view,
                skills,
                on,
                scope: Some(scope),
            },
        )?;
        let going = HashSet::<&Path>::from_iter(skills.iter().map(|skill| &*skill.real));
        let staying = view
            .skills
            .iter()
            .filter(|skill| skill.is_usable() && !going.contains(&*skill.real));
        let needed = HashSet::<&str>::from_iter(staying.filter_map(|skill| view.plugin_of(skill)));
        let by_file = view.by_file();
        for refusal in refusals {
            let why = match view.plugin_of(by_file[&*refusal.real]) {
                Some(plugin) if needed.contains(plugin) => msg!(
                    "{agent} switches the plugin {plugin} only as a whole, and some of its skills are wanted.",
                    agent = view.agent.title(),
                    plugin
                ),
                Some(plugin) => {
                    if draft.plugins.insert(plugin.to_owned()) {
                        rules.switch_plugin(&mut draft.plan, plugin, false, scope)?;
                    }
                    continue;
                }
                None => refusal.error.phrase(),
            };
            draft.refused.insert(refusal.real, Cause { why, step: None });
        }
        Ok(draft)
    }

    fn obstacle(&self, work: &Work, draft: &Draft) -> Option<(Obstacle, PathBuf)> {
        let mut files = draft.plan.written_files();
        files.find_map(|file| Some((work.obstacle(&draft.plan.disk, file, file)?, file.to_owned())))
    }

    /// The names that the draft would take from a project that wants them, each with that project.
    fn needed_elsewhere(&self, draft: &Draft) -> HashMap<String, &Path> {
        let disk = &draft.plan.disk;
        let written = Vec::from_iter(draft.plan.written_files());
        let mut needed = HashMap::new();
        for other in self.dependents {
            let view = self.view.agent.scan(disk, &other.env);
            for skill in view.skills.iter().filter(|skill| skill.is_off()) {
                let file = skill.reason.as_ref().and_then(|reason| reason.path.as_ref());
                if file.is_some_and(|file| written.contains(&&*disk.real(file)))
                    && (other.wants(view.agent, skill) || other.is_its_own(disk, self.ours, &view, skill))
                {
                    needed.insert(skill.name.clone(), &*other.env.project);
                }
            }
        }
        needed
    }

    fn accept(&self, plan: &mut Planner, work: &mut Work, mut draft: Draft, off: &[&Skill]) {
        let agent = self.view.agent;
        for skill in off {
            match draft.refused.remove(&skill.real) {
                Some(cause) => drop(work.causes.insert((agent, skill.name.clone()), cause)),
                None => drop(
                    work.off
                        .entry(agent.id().to_owned())
                        .or_default()
                        .insert(skill.name.clone()),
                ),
            }
        }
        work.plugins_off
            .extend(draft.plugins.into_iter().map(|plugin| (agent, plugin)));
        for file in draft.plan.written_files() {
            work.files
                .entry(file.to_owned())
                .or_insert_with(|| plan.disk.read_text(file).ok());
        }
        plan.take_over(draft.plan);
    }

    /// Gives its description back to each member that the user's settings list by name alone, as far as there is room.
    pub fn restore_descriptions(&self, plan: &mut Planner, work: &mut Work) {
        let agent = self.view.agent;
        let is_shortened = |skill: &&Skill| {
            let file = skill.reason.as_ref().and_then(|reason| reason.path.as_ref());
            skill.has_code(Code::NameOnly)
                && file.is_some_and(|file| file.parent() == Some(&agent.rules().folder(self.env)))
                && work.wants(agent, skill)
                // An entry that says "on" would beat their switch.
                && self.dependents.iter().all(|other| other.wants(agent, skill))
        };
        let mut skills = Vec::from_iter(self.view.skills.iter().filter(is_shortened));
        let file = agent.rules().project_settings(&plan.disk, self.env).into_iter().next();
        while !skills.is_empty()
            && let Ok(draft) = self.draft(plan, &file, &skills, true)
            && self.obstacle(work, &draft).is_none()
        {
            let after = agent.scan(&draft.plan.disk, self.env);
            let mut excess = after
                .budget
                .map_or(0, |budget| budget.needed.saturating_sub(budget.limit));
            if excess == 0 {
                return self.accept(plan, work, draft, &[]);
            }
            let whole = after.by_file();
            let growth = |skill: &Skill| {
                whole
                    .get(&*skill.real)
                    .map_or(0, |whole| whole.claim.saturating_sub(skill.claim))
            };
            skills.sort_by_key(|skill| growth(skill));
            while excess > 0
                && let Some(longest) = skills.pop()
            {
                excess = excess.saturating_sub(growth(longest) as usize);
            }
        }
    }
}
