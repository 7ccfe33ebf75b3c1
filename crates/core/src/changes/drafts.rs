//! Installing a draft, rolling that back, and discarding one. No MCP call leads here.

use super::builder::PlanBuilder;
use crate::base::error::{Error, Result};
use crate::base::language::{Phrase, msg};
use crate::edit::trash::TrashItem;
use crate::edit::{Planner, trash};
use crate::frontmatter::standard::check_name;
use crate::library::drafts::{self, Draft, Installed};
use crate::model::{AgentId, Scope};
use crate::os::environment::Environment;
use crate::store::{StoredPath, records};
use crate::survey::Survey;
use std::path::PathBuf;

/// The file of the Library's skill of this name, unless that is built in.
pub fn installed_namesake(survey: &Survey, name: &str) -> Option<PathBuf> {
    let view = AgentId::LIBRARY.scan(&survey.disk, &survey.env);
    let mut copies = view
        .skills
        .iter()
        .filter(|skill| skill.name == name && !view.root_of(skill).is_owned());
    let usual = AgentId::LIBRARY
        .rules()
        .own_root(&survey.env, Scope::User)
        .join(name)
        .join("SKILL.md");
    copies
        .find(|skill| skill.status.is_loaded() || skill.path == usual)
        .map(|skill| skill.path.clone())
}

/// It takes the place of its namesake, which would otherwise shadow it. Without one it goes to the custom layer.
pub(super) fn install_draft(builder: &mut PlanBuilder, id: &str) -> Result<Phrase> {
    let mut draft = Draft::load(builder.plan.env, id)?;
    check_name(&draft.name)?;
    if draft.installed.is_some() {
        return Err(Error::Refused(msg!("{name} is already installed.", name = draft.name)));
    }
    let mut folder = AgentId::LIBRARY
        .rules()
        .own_root(&builder.survey.env, Scope::User)
        .join(&draft.name);
    let mut replaced = None;
    if let Some(file) = installed_namesake(builder.survey, &draft.name) {
        let old = builder.survey.skill_path(&file);
        replaced = Some(builder.trash(&old, &draft.name)?);
        folder = if old == file {
            old.with_file_name(&draft.name)
        } else {
            old
        };
    }
    if builder.plan.disk.kind(&folder).is_some() {
        return Err(Error::Taken(folder));
    }
    for (path, text, runs) in draft.files_in(&folder) {
        builder.plan.create(&path, text.into(), runs)?;
    }
    builder.made.push(builder.plan.disk.real(&folder));
    draft.installed = Some(Installed {
        folder: StoredPath::from(&builder.plan.disk.real(&folder)),
        replaced,
    });
    rewrite(&mut builder.plan, id, &draft)?;
    Ok(msg!("Installed the draft {name}", name = draft.name))
}

/// What was installed goes to the trash, with any edits made since, and what it replaced comes back.
pub(super) fn roll_back_draft(builder: &mut PlanBuilder, id: &str) -> Result<Phrase> {
    let env = builder.plan.env;
    let mut draft = Draft::load(env, id)?;
    let installed = draft
        .installed
        .take()
        .ok_or_else(|| Error::Refused(msg!("{name} is not installed.", name = draft.name)))?;
    let folder = builder.plan.disk.resolve_parents(&installed.folder);
    if let Some((later_id, mut later)) = replacement_of(env, id, &installed)? {
        // That one stays in place, and from now on stands for what this one replaced.
        builder
            .plan
            .note(msg!("A later draft has taken its place, and stays installed."));
        later.installed = later.installed.map(|own| Installed {
            replaced: installed.replaced,
            ..own
        });
        rewrite(&mut builder.plan, &later_id, &later)?;
    } else {
        if builder.plan.disk.kind(&folder).is_some() && !folder.starts_with(trash::real_folder(env)) {
            builder.trash(&folder, &draft.name)?;
        } else {
            builder.plan.note(msg!(
                "{name} is no longer where it was installed, so nothing goes to the trash.",
                name = draft.name
            ));
        }
        if let Some(item) = installed.replaced {
            restore_replaced(builder, &item)?;
        }
    }
    rewrite(&mut builder.plan, id, &draft)?;
    Ok(msg!("Rolled back the draft {name}", name = draft.name))
}

fn restore_replaced(builder: &mut PlanBuilder, item: &str) -> Result<()> {
    if TrashItem::all(builder.plan.env)?.iter().any(|known| known.id == item) {
        trash::restore(&mut builder.plan, item)?;
    } else {
        builder.plan.warn(msg!(
            "What it replaced is no longer in the trash, and cannot come back."
        ));
    }
    Ok(())
}

pub(super) fn discard_draft(builder: &mut PlanBuilder, id: &str) -> Result<Phrase> {
    let draft = Draft::load(builder.plan.env, id)?;
    builder.plan.delete_file(&drafts::file(builder.plan.env, id))?;
    Ok(msg!("Discarded the draft {name}", name = draft.name))
}

fn rewrite(plan: &mut Planner, id: &str, draft: &Draft) -> Result<()> {
    let file = drafts::file(plan.env, id);
    plan.replace(&file, Some(plan.read(&file)?), records::encode(plan.env, draft))
}

/// The draft whose install moved this one's folder to the trash.
fn replacement_of(env: &Environment, id: &str, installed: &Installed) -> Result<Option<(String, Draft)>> {
    let has_replaced_it = |other: &Installed| {
        let item_folder = other.replaced.as_deref().and_then(|item| trash::item_folder(env, item));
        // Version 1 left both drafts naming the same folder. An item's id starts with its time.
        let is_later_in_place = other.folder == installed.folder && other.replaced > installed.replaced;
        item_folder.is_some_and(|item_folder| installed.folder.starts_with(item_folder)) || is_later_in_place
    };
    let mut others = drafts::all(env)?.into_iter().filter(|(other, _)| other != id);
    Ok(others.find(|(_, draft)| draft.installed.as_ref().is_some_and(has_replaced_it)))
}
