//! Adding a skill to a repository that others install from. It writes into the checkout, and leaves git to the user.
//!
//! The checkout becomes the skill's source. So the install's record is the base of the next merge in either direction:
//! adding it again brings the author's edits there, and an update brings colleagues' edits here.

use super::arrivals::IfItNeedsALook;
use super::builder::PlanBuilder;
use super::export::standalone_tree;
use super::update::change_items;
use crate::base::error::{Error, Result};
use crate::base::language::{Phrase, msg};
use crate::base::paths;
use crate::checks::{Severity, Subject};
use crate::frontmatter;
use crate::projects::git::Repository;
use crate::sources::checkout::Checkout;
use crate::sources::found;
use crate::sources::merge::{self, Merged};
use crate::sources::record::{self, InstallRecord};
use crate::sources::source::Source;
use crate::sources::tree::{self, Links, OWN_FILE, Tree};
use crate::survey::{Handle, Target};
use std::path::Path;

/// The kinds of choice that add a skill with errors, and that put it in the place of another.
pub const DESPITE_ERRORS: &str = "errors";
pub const REPLACING: &str = "replace";

/// An empty `to` stands for the checkout that the skill was added to last.
pub(super) fn publish(builder: &mut PlanBuilder, skill: &Handle, to: &str) -> Result<Phrase> {
    let survey = builder.survey;
    let target = survey.target(skill)?;
    let known = record::by_folder(&survey.env)?.remove(&survey.skill_path(&target.real));
    let checkout = match (
        to.trim(),
        known.as_ref().and_then(|record| Checkout::of_record(survey, record)),
    ) {
        ("", Some(checkout)) => checkout,
        ("", None) => {
            return Err(Error::Refused(msg!(
                "{name} has no repository yet. Give the folder of a checkout.",
                name = target.name
            )));
        }
        (to, _) => Checkout::at(survey, to)?,
    };
    if builder.batch.admit(&target) {
        add(builder, &target, &checkout, known)?;
    }
    Ok(msg!(
        "Added {name} to {path}",
        name = target.name,
        path = survey.env.show_from_home(&checkout.top)
    ))
}

fn add(builder: &mut PlanBuilder, target: &Target, checkout: &Checkout, known: Option<InstallRecord>) -> Result<()> {
    let survey = builder.survey;
    let ours = standalone_tree(builder, target)?;
    let name = frontmatter::field(ours[OWN_FILE].bytes(), "name").unwrap_or_else(|| target.name.clone());
    let base = known.as_ref().filter(|record| checkout.is(&record.source));
    let subpath = base.map_or_else(
        || format!("skills/{}", found::folder_for(&name, "")),
        |record| record.subpath.clone(),
    );
    let folder = builder.plan.disk.real(&checkout.top.join(&subpath));
    let own_folder = survey.skill_path(&target.real);
    if folder == own_folder {
        builder.plan.note(msg!(
            "{name} lies in that repository already, so every edit is there.",
            name
        ));
        return note_install_line(builder, checkout, &name);
    } else if !folder.starts_with(&checkout.top) || folder.starts_with(&own_folder) || own_folder.starts_with(&folder) {
        return Err(Error::Refused(msg!(
            "{path} leads out of the repository or into the skill itself, so nothing was changed.",
            path = builder.show(&checkout.top.join(&subpath))
        )));
    }
    let mut theirs = Tree::new();
    if builder.plan.disk.kind(&folder).is_some() {
        theirs = tree::read_on(&builder.plan.disk.fresh(), &folder, Links::Kept)?;
    }
    match base.filter(|_| theirs.contains_key(OWN_FILE)) {
        Some(base) => bring_edits(builder, base, &folder, &theirs, &ours)?,
        None if record::digest_of(&theirs) == record::digest_of(&ours) => {}
        None if !theirs.is_empty() && !make_way(builder, target, &folder)? => return Ok(()),
        None => change_items(
            builder,
            &folder,
            &Tree::new(),
            ours.iter()
                .map(|(path, item)| (path.clone(), Some(item.clone())))
                .collect(),
        )?,
    }
    if !passes_checks(builder, target, &folder, &ours)? {
        return Ok(());
    }
    let result = tree::read_on(&builder.plan.disk, &folder, Links::Kept)?;
    builder.review_arrival(target, &theirs, &result, IfItNeedsALook::Hold)?;
    warn_of_ignored(builder, &folder, &ours);
    if own_folder != target.real && survey.owner(&target.real).is_none() {
        let record = InstallRecord {
            folder: (&own_folder).into(),
            source: Source::Local {
                path: checkout.top.clone(),
            },
            subpath,
            name: name.clone(),
            commit: None,
            files: record::originals(&ours),
            locked_hash: None,
        };
        remember(builder, known, record);
    }
    note_install_line(builder, checkout, &name)
}

/// What others have changed in the repository stays.
fn bring_edits(
    builder: &mut PlanBuilder,
    base: &InstallRecord,
    folder: &Path,
    theirs: &Tree,
    ours: &Tree,
) -> Result<()> {
    let mut changes = Vec::new();
    for (file, merged) in merge::files(builder.plan.env, &base.files, theirs, ours) {
        let Merged::Clean(new) = merged else {
            return Err(Error::Refused(msg!(
                "{file} has changed both here and in the repository. Update {name} first, which merges the two.",
                file,
                name = base.name
            )));
        };
        changes.push((file, new));
    }
    change_items(builder, folder, theirs, changes)?;
    if record::digest_of(&tree::read_on(&builder.plan.disk, folder, Links::Kept)?) != record::digest_of(ours) {
        builder.plan.note(msg!(
            "The repository's copy has changes that yours lacks. They stay, and an update brings them here."
        ));
    }
    Ok(())
}

/// Returns whether the place is free.
fn make_way(builder: &mut PlanBuilder, target: &Target, folder: &Path) -> Result<bool> {
    if let Some(choice) = builder.batch.unticked_by_name(REPLACING, target, msg!("Replace it")) {
        let why = msg!(
            "The repository has a different skill at {path}.",
            path = builder.show(folder)
        );
        builder.leave_out(target, Error::Refused(why), Some(choice))?;
        return Ok(false);
    }
    builder.trash(folder, &paths::file_name(folder))?;
    Ok(true)
}

/// On the files as they would arrive, where a link to one that stays home is broken.
fn passes_checks(builder: &mut PlanBuilder, target: &Target, folder: &Path, ours: &Tree) -> Result<bool> {
    let file = folder.join(OWN_FILE);
    let mut findings =
        Subject::new(builder.survey, &builder.plan.disk, &file, builder.plan.read(&file)?).findings(false);
    findings.retain(|finding| finding.severity != Severity::Hint && ours.contains_key(&finding.file));
    let told = |finding: &crate::checks::Finding| {
        msg!(
            "{file}, line {line}: {message}",
            file = finding.file,
            line = finding.line,
            message = finding.message
        )
    };
    if let Some(error) = findings.iter().find(|finding| finding.severity == Severity::Error)
        && let Some(choice) = builder
            .batch
            .unticked_by_name(DESPITE_ERRORS, target, msg!("Add it anyway"))
    {
        let why = msg!("The checks find an error. {error}", error = told(error));
        builder.leave_out(target, Error::Refused(why), Some(choice))?;
        return Ok(false);
    }
    findings.iter().for_each(|finding| builder.plan.warn(told(finding)));
    Ok(true)
}

fn warn_of_ignored(builder: &mut PlanBuilder, folder: &Path, ours: &Tree) {
    let disk = builder.plan.disk.clone();
    let Some(repository) = Repository::around(&disk, folder) else {
        return;
    };
    let mut rules = repository.ignore_files(&disk);
    let ignored = Vec::from_iter(
        ours.keys()
            .filter(|file| rules.ignores(&folder.join(file)))
            .map(String::as_str),
    );
    if !ignored.is_empty() {
        builder.plan.warn(msg!(
            "The repository's .gitignore would keep these out of a commit: {files}",
            files = ignored.join(", ")
        ));
    }
}

fn remember(builder: &mut PlanBuilder, known: Option<InstallRecord>, record: InstallRecord) {
    let env = builder.plan.env;
    match known {
        Some(known) if known.source != record.source => builder.plan.warn(msg!(
            "Updates of {name} will come from {new}, and no longer from {old}.",
            name = record.name,
            new = record.source.title(env),
            old = known.source.title(env)
        )),
        Some(known) if record::digest(&known.files) == record::digest(&record.files) => return,
        _ => {}
    }
    builder.installs.set(&builder.plan, record);
}

fn note_install_line(builder: &mut PlanBuilder, checkout: &Checkout, name: &str) -> Result<()> {
    builder.plan.note(msg!(
        "Skillscope commits and pushes nothing. Once you have, others install it with: {line}",
        line = checkout.install_line(name)
    ));
    Ok(())
}
