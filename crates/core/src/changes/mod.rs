//! How each wish becomes a plan: one file for each kind of change, and the preview of the result.

pub mod across;
mod batch;
mod calls;
mod create;
mod drafts;
pub mod drift;
mod examples;
mod export;
mod files;
pub mod fit;
mod fix;
mod hide;
mod hold;
mod install;
mod intent;
mod merge;
mod pin;
mod plugin;
mod preview;
mod relocate;
mod rename;
pub mod sets;
mod share;
mod shelf;
mod switch;
mod sync;
mod trash;
mod update;
pub mod use_sets;

pub use batch::Misfits;
pub use create::{TEMPLATES, own_templates};
pub use drafts::installed_namesake;
pub use install::Pick;
pub use intent::Intent;
pub use preview::{Effect, Outcome, Preview, preview, preview_of_turn};
pub use sets::SetChange;
pub use trash::empty_trash;
pub use update::Settlement;

use crate::base::error::{Error, Result};
use crate::base::language::{Phrase, say};
use crate::base::reason::Code;
use crate::edit::{Plan, Planner};
use crate::frontmatter::edit::{self, New};
use crate::model::{AgentId, Scope, View};
use crate::os::folder_lock;
use crate::os::place::Place;
use crate::sources::pinned;
use crate::sources::record::RecordChanges;
use crate::store::projects;
use crate::survey::{Handle, Survey, Target};
use batch::Batch;
use hold::Aim;
use std::path::Path;

/// Works out a change without making it.
pub fn plan(survey: &Survey, intent: &Intent, misfits: Misfits) -> Result<Plan> {
    refuse_while_locked(survey)?;
    let own = survey_for(survey, intent)?;
    let survey = own.as_ref().unwrap_or(survey);
    let aim = Aim::of(intent);
    let elsewhere = if aim.reaches_other_projects() {
        other_projects(survey, intent)?
    } else {
        Vec::new()
    };
    let mut batch = Batch::for_intent(intent, misfits);
    // A misfit may have left half its steps behind, so the plan starts over without it.
    loop {
        let mut builder = PlanBuilder {
            survey,
            elsewhere: &elsewhere,
            plan: Planner::new(&survey.place, &survey.disk),
            installs: RecordChanges::default(),
            batch: &mut batch,
        };
        let summary = builder.carry_out(intent)?;
        if builder.batch.is_clean() {
            hold::hold_to(&mut builder, aim)?;
        }
        if builder.batch.is_clean() {
            pin::keep_pinned(&mut builder, intent)?;
            return builder.finish(summary);
        }
        batch.start_over();
    }
}

/// While an agent cannot get at its settings, its verdicts are without them, and would mislead a plan.
fn refuse_while_locked(survey: &Survey) -> Result<()> {
    let problems = survey.views.iter().flat_map(|view| &view.problems);
    let mut locks = problems
        .filter(|problem| problem.code == Code::SettingsLocked)
        .filter_map(|problem| problem.path.as_deref().map(folder_lock::of));
    match locks.find(|lock| folder_lock::stays_held(lock)) {
        Some(lock) => Err(Error::Locked(lock)),
        None => Ok(()),
    }
}

/// The survey to plan from and to preview with, where that is not the one given.
pub fn survey_for(survey: &Survey, intent: &Intent) -> Result<Option<Survey>> {
    Ok(match intent {
        Intent::UseSets {
            project: Some(project), ..
        } => {
            let project = use_sets::project_named(survey, project)?;
            Some(Survey::of(
                survey.disk.clone(),
                Place {
                    project,
                    ..survey.place.clone()
                },
                &survey.agents(),
            ))
        }
        _ if intent.is_for_whole_home() => {
            let home = pinned::place_for(&survey.place, Scope::User);
            Some(Survey::of(survey.disk.clone(), home, &survey.agents()))
        }
        _ if intent.merges_copies() => with_every_reader(survey),
        _ => None,
    })
}

/// A merge must see every copy, and spare agents that are not shown too. The reference agent reads the shared folder.
fn with_every_reader(survey: &Survey) -> Option<Survey> {
    let shown = survey.agents();
    let counts = |agent: &AgentId| {
        shown.contains(agent) || *agent == AgentId::REFERENCE || agent.rules().is_found(&survey.disk, &survey.place)
    };
    let readers = Vec::from_iter(AgentId::all().filter(counts));
    (readers != shown).then(|| Survey::of(survey.disk.clone(), survey.place.clone(), &readers))
}

/// The other projects that we know of, as they are once trusted, since their switches count from then on.
fn other_projects(survey: &Survey, intent: &Intent) -> Result<Vec<Place>> {
    let mut folders = projects::others(&survey.place)?;
    // One file's switch may come to stand for a project's copy. The home shows what that does everywhere else.
    if intent.merges_copies() {
        folders.insert(survey.disk.real(&survey.place.home));
    }
    if matches!(intent, Intent::Rename { .. } | Intent::Move { .. }) {
        folders.extend(projects_with_own_skills(survey));
    }
    folders.remove(&survey.place.project);
    Ok(folders
        .into_iter()
        .map(|project| Place {
            project,
            trusted: Some(true),
            ..survey.place.clone()
        })
        .collect())
}

/// Of the many that agents' records name, only these can link to a skill. A copied home's records name the old one's.
fn projects_with_own_skills(survey: &Survey) -> Vec<std::path::PathBuf> {
    let Survey { disk, place, .. } = survey;
    let home = disk.real(&place.home);
    let data = crate::base::paths::relative(&place.data_folder(), &place.home);
    let mut folders = crate::agents::recorded_projects(disk, place);
    folders.retain(|project| {
        let there = Place {
            project: project.clone(),
            ..place.clone()
        };
        let is_in_another_home = !project.starts_with(&home)
            && project
                .ancestors()
                .any(|above| disk.is_folder(&above.join(&data)) && !home.starts_with(above));
        let has_folder = |agent: AgentId| {
            disk.is_folder(crate::base::paths::parent(
                &agent.rules().own_root(&there, Scope::Project),
            ))
        };
        *project != home && !is_in_another_home && AgentId::all().any(has_folder)
    });
    folders
}

/// A plan in the making. Each intent's method returns the summary for the history.
struct PlanBuilder<'a> {
    survey: &'a Survey,
    elsewhere: &'a [Place],
    /// Its place is the survey's, except inside `at_place`.
    plan: Planner<'a>,
    installs: RecordChanges,
    batch: &'a mut Batch,
}

impl<'a> PlanBuilder<'a> {
    fn carry_out(&mut self, intent: &Intent) -> Result<Phrase> {
        match intent {
            Intent::New {
                name,
                description,
                root,
                template,
            } => create::create(self, name, description, root, template),
            Intent::Rename { skill, name } => rename::rename(self, skill, name),
            Intent::Move { skill, root } => rename::move_to(self, skill, root),
            Intent::Duplicate { skill, name, root } => create::duplicate(self, skill, name, root),
            Intent::Hide { skills, hidden } => hide::hide(self, skills, *hidden),
            Intent::Switch {
                skills,
                agent,
                on,
                scope,
            } => switch::switch(self, skills, *agent, *on, *scope),
            Intent::SwitchPlugin {
                agent,
                plugin,
                on,
                scope,
            } => plugin::switch_plugin(self, *agent, plugin, *on, *scope),
            Intent::Prefer { skill, agent, scope } => switch::prefer(self, skill, *agent, *scope),
            Intent::Share {
                skills,
                agent,
                scope,
                copy,
            } => share::share(self, skills, *agent, *scope, *copy),
            Intent::Trash { skills } => trash::trash(self, skills),
            Intent::Restore { item } => trash::restore(self, item),
            Intent::ReplaceWithLink { skill, keep } => merge::replace_with_link(self, skill, keep),
            Intent::SettleIdentical { .. } => merge::settle_identical(self),
            Intent::Dedupe { names } => merge::dedupe(self, names),
            Intent::KeepOne {
                skills,
                replace_differing,
            } => across::keep_one(self, skills, *replace_differing),
            Intent::SwitchIn {
                skills,
                agents,
                on,
                scope,
            } => across::switch_in(self, skills, agents, *on, *scope),
            Intent::ShareWith {
                skills,
                agents,
                scope,
                copy,
            } => across::share_with(self, skills, agents, *scope, *copy),
            Intent::Fit {
                agent,
                name_only,
                unlisted,
            } => fit::fit(self, *agent, name_only, unlisted),
            Intent::ChangeSet { set, change } => sets::change_set(self, set, change),
            Intent::UseSets { sets, .. } => use_sets::use_sets(self, sets),
            Intent::Shelve { set, shelved } => shelf::shelve(self, set, *shelved),
            Intent::Note { skill, text } => sets::note_on(self, skill, text),
            Intent::SaveFile {
                skill,
                file,
                text,
                base,
            } => files::save_file(self, skill, file, text, base),
            Intent::ChangeExamples { skill, add, remove } => examples::change_examples(self, skill, add, remove),
            Intent::Describe { skill, description } => examples::describe(self, skill, description),
            Intent::AddFile { skill, file } => files::add_file(self, skill, file),
            Intent::RenameFile { skill, file, to } => files::rename_file(self, skill, file, to),
            Intent::DeleteFile { skill, file } => files::delete_file(self, skill, file),
            Intent::Install {
                staged,
                picks,
                root,
                share,
            } => install::install(self, staged.as_ref().ok_or(Error::NotStaged)?, picks, root, share),
            Intent::Update { upstreams, settled } => update::update(self, upstreams, settled),
            Intent::Pin { to, adopted } => pin::pin(self, to.as_deref(), adopted),
            Intent::Sync { restoration, keep } => {
                sync::sync(self, restoration.as_ref().ok_or(Error::NotStaged)?, keep.as_ref())
            }
            Intent::Export { skills, to } => export::export(self, skills, to),
            Intent::InstallDraft { id } => drafts::install_draft(self, id),
            Intent::RollBackDraft { id } => drafts::roll_back_draft(self, id),
            Intent::DiscardDraft { id } => drafts::discard_draft(self, id),
            Intent::SaveTemplate { skill } => create::save_template(self, skill),
            Intent::Fix { skills, code } => fix::fix(self, skills, code.as_deref()),
            Intent::Trust { agent } => trust(self, *agent),
            Intent::AddRoot { agent, root } => add_root(self, *agent, root),
        }
    }

    fn finish(mut self, summary: Phrase) -> Result<Plan> {
        drafts::follow_moves(&mut self.plan)?;
        shelf::follow_moves(&mut self.plan)?;
        self.installs.plan(&mut self.plan)?;
        Ok(self.plan.finish(summary, self.batch.left_out()))
    }

    fn subject(&mut self, handle: &Handle) -> Result<Target> {
        let target = self.survey.target(handle)?;
        self.plan.add_subject(&target.real);
        Ok(target)
    }

    /// Does some of the work as if it were asked for in another project.
    fn at_place<T>(&mut self, place: &'a Place, work: impl FnOnce(&mut Self) -> T) -> T {
        let own = std::mem::replace(&mut self.plan.place, place);
        let result = work(self);
        self.plan.place = own;
        result
    }

    /// This project's place, and then the others'.
    fn places(&self) -> impl Iterator<Item = &'a Place> + use<'a> {
        std::iter::once(&self.survey.place).chain(self.elsewhere)
    }

    /// The agent's view of the planned state. A project's settings are judged as they will be once it is trusted.
    fn look(&self, agent: AgentId, scope: Option<Scope>) -> View {
        self.look_from(self.plan.place, agent, scope)
    }

    fn look_from(&self, place: &Place, agent: AgentId, scope: Option<Scope>) -> View {
        let mut place = place.clone();
        if scope == Some(Scope::Project) {
            place.trusted = Some(true);
        } else if place.trusted.is_none() {
            place.trusted = self.survey.view(agent).ok().map(|view| view.trusted);
        }
        agent.look(&self.plan.disk, &place)
    }

    fn show(&self, path: &Path) -> String {
        self.survey.place.show(path)
    }

    /// The agents shown whose rules we know from running them.
    fn real_agents(&self) -> Vec<AgentId> {
        AgentId::recorded()
            .filter(|agent| self.survey.view(*agent).is_ok())
            .collect()
    }

    fn set_field(&mut self, file: &Path, key: &str, new: New) -> Result<()> {
        let before = self.plan.read(file)?;
        let after = edit::in_skill(&before, key, new).map_err(|reason| Error::Uneditable {
            path: file.to_owned(),
            reason,
        })?;
        self.plan.replace(file, Some(before), after)
    }

    fn warn_if_owned(&mut self, target: &Target) {
        if let Some(owner) = self.survey.owner(&target.real) {
            self.plan.note(say!(
                "{name} belongs to something else ({owner}), whose next update will overwrite this change.",
                name = target.name,
                owner = owner.heading()
            ));
        }
    }
}

fn trust(builder: &mut PlanBuilder, agent: AgentId) -> Result<Phrase> {
    agent.rules().trust(&mut builder.plan)?;
    let name = agent.title();
    let project = builder.survey.place.show_from_home(&builder.survey.place.project);
    builder.plan.note(say!("Trust covers more than skills: {name} will also use this project's settings and run its extensions. It extends to every folder inside.", name));
    Ok(say!("Trusted {project} in {name}", project, name))
}

fn add_root(builder: &mut PlanBuilder, agent: AgentId, root: &Handle) -> Result<Phrase> {
    let added = builder
        .survey
        .place
        .added
        .iter()
        .find(|path| Handle::text_of(path) == root.text());
    let folder = added.cloned().map_or_else(|| builder.survey.root(root), Ok)?;
    agent.rules().add_root(&mut builder.plan, &folder)?;
    Ok(say!(
        "Added {path} to {agent}'s settings",
        path = builder.show(&folder),
        agent = agent.title()
    ))
}

/// One skill by its name, several by their number.
fn names(targets: &[Target]) -> Phrase {
    match targets {
        [only] => Phrase::verbatim(&only.name),
        _ => say!("{count} skills", count = targets.len()),
    }
}
