//! Packing skills into a zip for another machine.

use super::builder::{PlanBuilder, names};
use super::private::{leave_out_private, private_choice};
use crate::base::error::{Error, Result};
use crate::base::language::{Phrase, msg};
use crate::base::{secrets, text};
use crate::frontmatter::{Node, standard};
use crate::sources::tree::{self, Item, Tree};
use crate::sources::{self, found};
use crate::survey::{Handle, Target};
use std::collections::HashSet;
use std::path::Path;

const LINKED_FILES: &str = "linked";

pub(super) fn export(builder: &mut PlanBuilder, handles: &[Handle], to: &str) -> Result<Phrase> {
    let to = builder.survey.env.resolve(to.trim(), &builder.survey.env.home);
    if to.extension().is_none_or(|ending| ending != "zip") {
        return Err(Error::Refused(msg!("The file's name must end in .zip.")));
    }
    let targets = builder.members(handles)?;
    let mut trees = Vec::new();
    let mut taken = HashSet::new();
    for target in &targets {
        if let Some(tree) = builder.attempt(target, |builder| standalone_tree(builder, target))? {
            warn_of_contents(builder, target, &tree);
            warn_of_upload(builder, &target.name, &tree);
            let stem = found::folder_for(&target.name, "");
            let mut folders = std::iter::once(stem.clone()).chain((2..).map(|number| format!("{stem}-{number}")));
            let folder = folders.find(|folder| taken.insert(folder.clone()));
            trees.push((folder.unwrap_or_default(), tree));
        }
    }
    if !trees.is_empty() {
        builder
            .plan
            .create(&to, sources::zip(&trees).map_err(Error::writing(&to))?, false)?;
    }
    Ok(msg!(
        "Exported {names} to {path}",
        names = names(&targets),
        path = builder.show(&to)
    ))
}

fn warn_of_upload(builder: &mut PlanBuilder, name: &str, tree: &Tree) {
    let fields = found::fields(&String::from_utf8_lossy(tree[tree::OWN_FILE].bytes()));
    let field = |key| {
        fields
            .as_ref()
            .and_then(|fields| fields.get(key)?.scalar())
            .unwrap_or_default()
    };
    let mut keys: Vec<_> = fields
        .iter()
        .flat_map(Node::entries)
        .map(|(key, _)| key.key())
        .collect();
    // The standard's keys are all that claude.ai's upload takes.
    keys.retain(|key| !standard::KEYS.contains(&key.as_str()));
    let mut causes = Vec::new();
    if !keys.is_empty() {
        causes.push(msg!(
            "it has keys beyond the standard's ({keys})",
            keys = keys.join(", ")
        ));
    }
    if !standard::name_faults(field("name")).is_empty() {
        causes.push(msg!("its name is not 1 to 64 lower-case letters, digits and hyphens"));
    }
    if standard::description_fault(field("description")).is_some() || field("description").contains(['<', '>']) {
        causes.push(msg!(
            "its description is missing, is over 1,024 characters or has angle brackets"
        ));
    }
    for cause in causes {
        builder.plan.note(msg!(
            "An upload to claude.ai would refuse {name}: {cause}.",
            name,
            cause
        ));
    }
}

pub(super) fn standalone_tree(builder: &mut PlanBuilder, target: &Target) -> Result<Tree> {
    let own = Item::plain(builder.plan.read(&target.real)?);
    let whole = builder.survey.content_folder(target);
    let mut tree = Tree::new();
    if whole != target.real {
        let is_included = private_choice(builder, target).is_none();
        let (shared, private) = tree::read_to_share(&builder.plan.disk.fresh(), &whole, |_| is_included)?;
        leave_out_private(builder, target, &private);
        tree = shared;
    }
    tree.retain(|path, _| !path.eq_ignore_ascii_case("SKILL.md"));
    tree.insert("SKILL.md".into(), own);
    leave_out_links(builder, target, &mut tree);
    builder.subjects.push(target.real.clone());
    Ok(tree)
}

/// A link can lead to any of the user's files.
fn leave_out_links(builder: &mut PlanBuilder, target: &Target, files: &mut Tree) {
    let Some(choice) = builder.batch.unticked(LINKED_FILES, target, msg!("Copy them in")) else {
        return;
    };
    let (disk, whole) = (&builder.plan.disk, builder.survey.content_folder(target));
    let is_outside = |file: &String| file != tree::OWN_FILE && !disk.real(&whole.join(file)).starts_with(&whole);
    let outside = Vec::from_iter(files.keys().filter(|file| is_outside(file)).cloned());
    if !outside.is_empty() {
        files.retain(|file, _| !outside.contains(file));
        let why = msg!(
            "These are linked from outside the skill, and stay on this machine: {files}",
            files = text::cut(&outside.join(", "), 300, "…")
        );
        builder.leave_out_part(target, why, Some(choice));
    }
}

pub(super) fn warn_of_contents(builder: &mut PlanBuilder, target: &Target, tree: &Tree) {
    let folders = [
        builder.survey.content_folder(target),
        builder.survey.skill_path(&target.real),
    ];
    warn_of_secrets(builder, &target.name, &[&folders[0], &folders[1]], tree);
}

/// For files that are about to leave this machine. They were read from the first of the skill's own `folders`.
pub(super) fn warn_of_secrets(builder: &mut PlanBuilder, name: &str, folders: &[&Path], tree: &Tree) {
    let disk = builder.survey.disk.fresh();
    for (path, item) in tree {
        let content = String::from_utf8_lossy(item.bytes());
        if let Some(secret) = secrets::find(&content).first() {
            let line = text::line_at(&content, secret.start);
            builder.plan.warn(msg!(
                "{name}/{path}, line {line}, looks like a key or token. It would be copied as it is.",
                path,
                name,
                line
            ));
        }
        // A stranger's skill could link to any of the user's files.
        let real = disk.real(&folders[0].join(path));
        if !folders.iter().any(|folder| real.starts_with(folder)) {
            builder.plan.warn(msg!(
                "{name}/{path} links to {target}, which would be copied too.",
                path,
                name,
                target = builder.show(&real)
            ));
        }
    }
}
