//! What a user can ask for, and how each wish becomes a plan.

mod copies;
mod create;
mod drafts;
mod files;
mod fix;
mod hide;
mod install;
mod preview;
mod relocate;
mod switch;
pub mod why;

pub use create::{TEMPLATES, own_templates};
pub use drafts::installed_namesake;
pub use install::{Pick, Settlement};
pub use preview::{Effect, Outcome, Preview, preview};

use crate::base::error::{Error, Result};
use crate::base::language::Phrase;
use crate::base::language::say;
use crate::edit::trash;
use crate::edit::{Plan, Planner};
use crate::frontmatter::edit::{self, New};
use crate::model::{AgentId, Scope};
use crate::sources::{Staged, Upstream, record};
use crate::survey::{Handle, Survey, Target};

use serde::Deserialize;
use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

/// A `scope` of `None` means the user's settings, or the project's where only those can take effect.
#[derive(Clone, Debug, Deserialize, ts_rs::TS)]
#[serde(tag = "do", rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Intent {
    New {
        name: String,
        description: String,
        root: Handle,
        template: String,
    },
    Rename {
        skill: Handle,
        name: String,
    },
    Move {
        skill: Handle,
        root: Handle,
    },
    Duplicate {
        skill: Handle,
        name: String,
        root: Handle,
    },
    Hide {
        skills: Vec<Handle>,
        hidden: bool,
    },
    Switch {
        skills: Vec<Handle>,
        agent: AgentId,
        on: bool,
        scope: Option<Scope>,
    },
    /// Switches off the copies that stand in this one's way.
    Prefer {
        skill: Handle,
        agent: AgentId,
        scope: Option<Scope>,
    },
    Share {
        skills: Vec<Handle>,
        agent: AgentId,
        scope: Option<Scope>,
        copy: bool,
    },
    Trash {
        skills: Vec<Handle>,
    },
    Restore {
        item: String,
    },
    /// Replaces `skill` with a link to `keep`, which must be identical.
    ReplaceWithLink {
        skill: Handle,
        keep: Handle,
    },
    /// Replaces every identical namesake with a link, for one agent or for all.
    SettleIdentical {
        agent: Option<AgentId>,
    },
    /// `base` is the stamp of the file that the editing started from.
    SaveFile {
        skill: Handle,
        file: String,
        text: String,
        base: String,
    },
    AddFile {
        skill: Handle,
        file: String,
    },
    RenameFile {
        skill: Handle,
        file: String,
        to: String,
    },
    DeleteFile {
        skill: Handle,
        file: String,
    },
    /// Installs into `root`, and links into the own folders of the `share` agents.
    Install {
        #[serde(skip)]
        staged: Option<Arc<Staged>>,
        picks: Vec<Pick>,
        root: Handle,
        share: Vec<AgentId>,
    },
    /// `settled` has each skill to update, with the settlement of each of its files in conflict.
    Update {
        #[serde(skip)]
        upstreams: Vec<Upstream>,
        settled: BTreeMap<String, BTreeMap<String, Settlement>>,
    },
    Export {
        skills: Vec<Handle>,
        to: String,
    },
    InstallDraft {
        id: String,
    },
    /// Restores what the draft replaced.
    RollBackDraft {
        id: String,
    },
    DiscardDraft {
        id: String,
    },
    SaveTemplate {
        skill: Handle,
    },
    /// Applies the fixes of one check, or of all.
    Fix {
        skills: Vec<Handle>,
        code: Option<String>,
    },
    Trust {
        agent: AgentId,
    },
    /// Writes an added folder into the agent's own settings.
    AddRoot {
        agent: AgentId,
        root: Handle,
    },
}

/// Works out a change without making it.
pub fn plan(survey: &Survey, intent: &Intent) -> Result<Plan> {
    let mut planner = Planner::new(&survey.place, &survey.disk);
    let mut work = Work {
        survey: survey,
        plan: &mut planner,
    };
    let summary = match intent {
        Intent::New {
            name,
            description,
            root,
            template,
        } => work.create(name, description, root, template),
        Intent::Rename { skill, name } => work.rename(skill, name),
        Intent::Move { skill, root } => work.move_to(skill, root),
        Intent::Duplicate { skill, name, root } => work.duplicate(skill, name, root),
        Intent::Hide { skills, hidden } => work.hide(skills, *hidden),
        Intent::Switch {
            skills,
            agent,
            on,
            scope,
        } => work.switch(skills, *agent, *on, *scope),
        Intent::Prefer { skill, agent, scope } => work.prefer(skill, *agent, *scope),
        Intent::Share {
            skills,
            agent,
            scope,
            copy,
        } => work.share(skills, *agent, *scope, *copy),
        Intent::Trash { skills } => work.trash(skills),
        Intent::Restore { item } => work.restore(item),
        Intent::ReplaceWithLink { skill, keep } => work.replace_with_link(skill, keep),
        Intent::SettleIdentical { agent } => work.settle_identical(*agent),
        Intent::SaveFile {
            skill,
            file,
            text,
            base,
        } => work.save_file(skill, file, text, base),
        Intent::AddFile { skill, file } => work.add_file(skill, file),
        Intent::RenameFile { skill, file, to } => work.rename_file(skill, file, to),
        Intent::DeleteFile { skill, file } => work.delete_file(skill, file),
        Intent::Install {
            staged,
            picks,
            root,
            share,
        } => work.install(staged.as_ref().ok_or(Error::NotStaged)?, picks, root, share),
        Intent::Update { upstreams, settled } => work.update(upstreams, settled),
        Intent::Export { skills, to } => work.export(skills, to),
        Intent::InstallDraft { id } => work.install_draft(id),
        Intent::RollBackDraft { id } => work.roll_back_draft(id),
        Intent::DiscardDraft { id } => work.discard_draft(id),
        Intent::SaveTemplate { skill } => work.save_template(skill),
        Intent::Fix { skills, code } => work.fix(skills, code.as_deref()),
        Intent::Trust { agent } => work.trust(*agent),
        Intent::AddRoot { agent, root } => work.add_root(*agent, root),
    }?;
    record::follow(&mut planner)?;
    Ok(planner.finish(summary))
}

/// A plan in the making. Each intent's method returns the summary for the history.
struct Work<'a, 'p> {
    survey: &'a Survey,
    plan: &'p mut Planner<'a>,
}

impl Work<'_, '_> {
    fn subject(&mut self, handle: &Handle) -> Result<Target> {
        let target = self.survey.target(handle)?;
        self.plan.plan.subjects.push(target.real.clone());
        Ok(target)
    }

    fn subjects(&mut self, handles: &[Handle]) -> Result<Vec<Target>> {
        handles.iter().map(|handle| self.subject(handle)).collect()
    }

    fn show(&self, path: &Path) -> String {
        self.survey.place.show(path)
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

    fn trash(&mut self, handles: &[Handle]) -> Result<Phrase> {
        let targets = self.subjects(handles)?;
        // Links go first, while they can still be told from what they lead to.
        let mut doomed: Vec<_> = targets
            .iter()
            .map(|target| (self.plan.disk.locate(&self.survey.extent(&target.path)), target))
            .collect();
        doomed.sort_by_key(|(at, _)| self.survey.disk.link_target(at).is_none());
        for (at, target) in doomed {
            if self.plan.disk.kind(&at).is_none() {
                continue;
            }
            match self.plan.disk.link_target(&at).filter(|_| self.plan.disk.exists(&at)) {
                Some(_) => self.plan.note(say!(
                    "{path} is a link. Only the link goes; {target} stays.",
                    path = self.show(&at),
                    target = self.show(&self.survey.disk.real(&at))
                )),
                None => self.warn_if_owned(target),
            }
            trash::put(self.plan, &at, &target.name)?;
        }
        for target in &targets {
            for (view, skill) in self.survey.verdicts(&target.real) {
                let is_left_dead = |path: &&std::path::PathBuf| {
                    !self.plan.disk.exists(path) && self.plan.disk.kind(&self.survey.extent(path)).is_some()
                };
                for link in skill
                    .locations()
                    .filter(is_left_dead)
                    .map(|path| self.show(&self.survey.extent(path)))
                    .collect::<Vec<_>>()
                {
                    self.plan.note(say!(
                        "{agent} loses it too: {link} links to it, and will lead nowhere.",
                        link,
                        agent = view.agent.title()
                    ));
                }
            }
        }
        Ok(say!("Moved {names} to the trash", names = names(&targets)))
    }

    fn restore(&mut self, item: &str) -> Result<Phrase> {
        let (name, path) = trash::restore(self.plan, item)?;
        self.plan.plan.focus = Some(if self.plan.disk.is_folder(&path) {
            path.join("SKILL.md")
        } else {
            path
        });
        Ok(say!("Restored {name} from the trash", name))
    }

    fn trust(&mut self, agent: AgentId) -> Result<Phrase> {
        agent.rules().trust(self.plan)?;
        let (name, project) = (
            agent.name(),
            self.survey.place.show_from_home(&self.survey.place.project),
        );
        self.plan.note(say!("Trust covers more than skills: {name} will also use this project's settings and run its extensions. It extends to every folder inside.", name));
        Ok(say!("Trusted {project} in {name}", project, name))
    }

    fn add_root(&mut self, agent: AgentId, root: &Handle) -> Result<Phrase> {
        let added = self
            .survey
            .place
            .added
            .iter()
            .find(|path| Handle::text_of(path) == root.text());
        let folder = added.cloned().map_or_else(|| self.survey.root(root), Ok)?;
        agent.rules().add_root(self.plan, &folder)?;
        Ok(say!(
            "Added {path} to {agent}'s settings",
            path = self.show(&folder),
            agent = agent.title()
        ))
    }
}

/// One skill by its name, several by their number.
fn names(targets: &[Target]) -> Phrase {
    match targets {
        [only] => Phrase::verbatim(&only.name),
        _ => say!("{count} skills", count = targets.len()),
    }
}
