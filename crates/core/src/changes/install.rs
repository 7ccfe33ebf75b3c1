//! Installing what was staged.

use super::arrivals::IfItNeedsALook;
use super::builder::{PlanBuilder, names};
use super::{sets, share};
use crate::base::error::{Error, Result};
use crate::base::language::{Phrase, msg};
use crate::base::paths;

use crate::frontmatter::edit::New;
use crate::frontmatter::standard::check_name;
use crate::model::{AgentId, Scope};
use crate::sources::record::{self, InstallRecord};
use crate::sources::tree::{self, Links, Tree};
use crate::sources::{Offer, Staged};
use crate::survey::{Handle, Target};
use serde::Deserialize;
use std::collections::HashSet;
use std::path::Path;
use ts_rs::TS;

/// One of the staged skills, and what to do if its name is taken.
#[derive(Clone, Debug, Default, Deserialize, TS)]
pub struct Pick {
    /// An index into the offers.
    pub offer: usize,
    /// Another name to install it under.
    pub rename: Option<String>,
    /// Moves what is there to the trash. Without this, it is kept and the pick is left out.
    pub replace: bool,
}

pub(super) fn install(
    builder: &mut PlanBuilder,
    staged: &Staged,
    picks: &[Pick],
    into: &Handle,
    share: &[AgentId],
) -> Result<Phrase> {
    let env = &builder.survey.env;
    let root = builder.survey.root(into)?;
    let mut installed = Vec::new();
    let mut filled = HashSet::new();
    let mut kept = Vec::new();
    let mut arriving = Vec::new();
    for pick in picks {
        let unknown = || Error::NoSuchSkill(env.translate(msg!("number {pick}", pick = pick.offer)));
        let general = staged.offers.get(pick.offer).ok_or_else(unknown)?;
        let offer = general.build_for(builder.survey, into)?;
        let name = pick.rename.as_ref().unwrap_or(&offer.folder);
        let folder = root.join(name);
        let offered = Target::at(offer.file.clone(), name);
        let check = |builder: &mut PlanBuilder| check_destination(builder, staged, offer, pick, &folder);
        if !builder.batch.admit(&offered) || builder.attempt(&offered, check)?.is_none() {
            continue;
        }
        if let Some(occupant) = builder
            .occupant(&folder)?
            .filter(|_| !pick.replace || filled.contains(&folder))
        {
            kept.push(builder.show(&occupant));
            continue;
        }
        installed.extend(builder.attempt(&offered, |builder| install_one(builder, staged, offer, pick, &folder))?);
        arriving.push(pick.rename.as_ref().unwrap_or(&offer.name).clone());
        filled.insert(folder);
        if offer.subpath != general.subpath {
            builder.plan.note(msg!(
                "{name} comes from {path}, the build made for this folder.",
                name = offer.name,
                path = offer.subpath
            ));
        }
    }
    if installed.is_empty() && !kept.is_empty() {
        let names = kept.join(", ");
        return Err(Error::Refused(msg!(
            "{names} already exists, and is kept. Install under another name, or replace it.",
            names
        )));
    }
    for folder in kept {
        builder
            .plan
            .note(msg!("{folder} already exists, and is kept as it is.", folder));
    }
    sets::offer_to_join(builder, &arriving, &root, Some(&staged.source.title(env)))?;
    // A skill that cannot be shared is installed all the same.
    let scope = env.is_in_project(&root).then_some(Scope::Project);
    for &agent in share {
        share::link_new(builder, agent, &installed, scope)?;
    }
    builder
        .plan
        .focus_on(installed.first().map(|target| target.path.clone()));
    Ok(msg!(
        "Installed {names} from {source}",
        names = names(&installed),
        source = staged.source.title(env)
    ))
}

fn check_destination(builder: &PlanBuilder, staged: &Staged, offer: &Offer, pick: &Pick, folder: &Path) -> Result<()> {
    if let Some(name) = &pick.rename {
        check_name(name)?;
    }
    let disk = &builder.plan.disk;
    let is_in_source = staged
        .local_folder
        .as_ref()
        .is_some_and(|top| disk.is_within(folder, top) || disk.is_within(paths::parent(folder), top));
    if is_in_source || disk.is_within(&offer.file, folder) {
        return Err(Error::Refused(msg!(
            "The source is, contains or links to {path}, so nothing was changed.",
            path = builder.show(folder)
        )));
    }
    Ok(())
}

/// Whatever is in its place goes to the trash.
fn install_one(
    builder: &mut PlanBuilder,
    staged: &Staged,
    offer: &Offer,
    pick: &Pick,
    folder: &Path,
) -> Result<Target> {
    let name = paths::file_name(folder);
    let tree = staged.tree(offer)?;
    let mut replaced = Tree::new();
    if let Some(occupant) = builder.occupant(folder)? {
        // If it cannot be read, all that the new one can do is told.
        replaced =
            tree::read_on(&builder.plan.disk, &builder.plan.disk.real(&occupant), Links::Kept).unwrap_or_default();
        builder.trash(&occupant, &name)?;
    }
    for (path, item) in &tree {
        item.plan_at(&mut builder.plan, &paths::tidy(&folder.join(path)))?;
    }
    let file = folder.join("SKILL.md");
    if pick.rename.is_some() {
        builder.set_field(&file, "name", New::Text(&name))?;
    }
    builder.warn_of_built_in_name(&name);
    // Some agents go by the folder, and the others by the name in the file.
    if pick.rename.is_none() && offer.name != name {
        builder.warn_of_built_in_name(&offer.name);
    }
    let record = InstallRecord {
        folder: (&builder.plan.disk.real(folder)).into(),
        source: staged.source.clone(),
        subpath: offer.subpath.clone(),
        name: offer.name.clone(),
        commit: staged.commit.clone(),
        files: record::originals(&tree),
        locked_hash: None,
        handed_over: Vec::new(),
    };
    builder.made.push(record.folder.to_path_buf());
    builder.installs.set(&builder.plan, record);
    let target = Target {
        real: builder.plan.disk.real(&file),
        path: file,
        name,
    };
    builder.review_arrival(&target, &replaced, &tree, IfItNeedsALook::Tell)?;
    Ok(target)
}
