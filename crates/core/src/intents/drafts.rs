//! Installing a draft, rolling that back, and discarding one. No MCP call leads here.

use super::Work;
use crate::base::error::{Error, Result};
use crate::base::language::Phrase;
use crate::base::language::say;
use crate::edit::trash;
use crate::frontmatter::standard::check_name;
use crate::library::drafts::{self, Draft, Installed};
use crate::model::{AgentId, Scope};
use crate::sources::record;
use crate::store::{Stored, records};
use crate::survey::Survey;
use std::path::PathBuf;

/// The file of the Library's skill of this name, unless that is built in.
pub fn installed_namesake(survey: &Survey, name: &str) -> Option<PathBuf> {
    let view = AgentId::LIBRARY.look(&survey.disk, &survey.place);
    let mut copies = view
        .skills
        .iter()
        .filter(|skill| skill.name == name && !view.root_of(skill).is_owned());
    let usual = AgentId::LIBRARY
        .rules()
        .own_root(&survey.place, Scope::User)
        .join(name)
        .join("SKILL.md");
    copies
        .find(|skill| skill.status.is_loaded() || skill.path == usual)
        .map(|skill| skill.path.clone())
}

impl Work<'_, '_> {
    /// It takes the place of its namesake, which would otherwise shadow it. Without one it goes to the custom layer.
    pub(super) fn install_draft(&mut self, id: &str) -> Result<Phrase> {
        let draft = Draft::load(self.plan.place, id)?;
        check_name(&draft.name, self.survey.place.language)?;
        if draft.installed.is_some() {
            return Err(self
                .survey
                .place
                .refuse(say!("{name} is already installed.", name = draft.name)));
        }
        let old = installed_namesake(self.survey, &draft.name).map(|file| self.survey.extent(&file));
        let replaced = old
            .as_ref()
            .map(|old| trash::put(self.plan, old, &draft.name))
            .transpose()?;
        record::follow(self.plan)?;
        let custom = || {
            AgentId::LIBRARY
                .rules()
                .own_root(&self.survey.place, Scope::User)
                .join(&draft.name)
        };
        let folder = old.map_or_else(custom, |old| {
            if self.survey.disk.is_folder(&old) {
                old
            } else {
                old.with_file_name(&draft.name)
            }
        });
        if self.plan.disk.kind(&folder).is_some() {
            return Err(Error::Taken(folder));
        }
        draft
            .files_in(&folder)
            .try_for_each(|(path, text, runs)| self.plan.create(&path, text.into(), runs))?;
        let summary = say!("Installed the draft {name}", name = draft.name);
        self.rewrite_draft(
            id,
            Draft {
                installed: Some(Installed {
                    folder: Stored::from(&folder),
                    replaced,
                }),
                ..draft
            },
        )
        .map(|()| summary)
    }

    /// What was installed goes to the trash, with any edits made since.
    pub(super) fn roll_back_draft(&mut self, id: &str) -> Result<Phrase> {
        let mut draft = Draft::load(self.plan.place, id)?;
        let installed = draft.installed.take().ok_or_else(|| {
            self.survey
                .place
                .refuse(say!("{name} is not installed.", name = draft.name))
        })?;
        if self.plan.disk.kind(&installed.folder).is_some() {
            trash::put(self.plan, &installed.folder, &draft.name)?;
            record::follow(self.plan)?;
        }
        installed
            .replaced
            .map(|item| trash::restore(self.plan, &item))
            .transpose()?;
        let summary = say!("Rolled back the draft {name}", name = draft.name);
        self.rewrite_draft(id, draft).map(|()| summary)
    }

    pub(super) fn discard_draft(&mut self, id: &str) -> Result<Phrase> {
        let draft = Draft::load(self.plan.place, id)?;
        self.plan.delete_file(&drafts::file(self.plan.place, id))?;
        Ok(say!("Discarded the draft {name}", name = draft.name))
    }

    fn rewrite_draft(&mut self, id: &str, draft: Draft) -> Result<()> {
        let file = drafts::file(self.plan.place, id);
        self.plan
            .replace(&file, Some(self.plan.read(&file)?), records::encode(&draft))
    }
}
