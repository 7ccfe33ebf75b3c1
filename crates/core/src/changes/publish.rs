//! Adding a skill to a repository that others install from. It writes into the checkout, and leaves git to the user.
//!
//! The checkout becomes the skill's source. So the install's record is the base of the next merge in either direction:
//! adding it again brings the author's edits there, and an update brings colleagues' edits here.

use super::arrivals::IfItNeedsALook;
use super::builder::PlanBuilder;
use super::export::{standalone_tree, warn_of_contents};
use super::update::change_items;
use crate::base::error::{Error, Result};
use crate::base::language::{Phrase, msg};
use crate::base::{paths, text};
use crate::checks::{Severity, Subject};
use crate::frontmatter;
use crate::projects::git::Repository;
use crate::sources::checkout::Checkout;
use crate::sources::found;
use crate::sources::merge::{self, Merged};
use crate::sources::record::{self, InstallRecord};
use crate::sources::source::Source;
use crate::sources::tree::{self, Links, OWN_FILE, Tree};
use crate::store::listing::Listing;
use crate::survey::{Handle, Target};
use std::collections::HashSet;
use std::path::Path;

/// The kinds of choice that add a skill with errors, and that put it in the place of another.
pub const DESPITE_ERRORS: &str = "errors";
pub const REPLACING: &str = "replace";

const STATES_KEPT: usize = 20;

/// An empty `to` stands for the checkout that the skill was added to last.
pub(super) fn publish(builder: &mut PlanBuilder, skill: &Handle, to: &str) -> Result<Phrase> {
    let survey = builder.survey;
    let target = survey.target(skill)?;
    let known = record::by_folder(&survey.env)?.remove(&survey.skill_path(&target.real));
    let checkout = match to.trim() {
        "" => known
            .as_ref()
            .and_then(|record| Checkout::of_record(survey, record))
            .ok_or_else(|| {
                Error::Refused(msg!(
                    "{name} has no repository, or its checkout has moved. Give the folder of a checkout.",
                    name = target.name
                ))
            })?,
        to => Checkout::at(survey, to)?,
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
    let mut ours = standalone_tree(builder, target)?;
    warn_of_contents(builder, target, &ours);
    // No agent's verdict on it changes.
    builder.subjects.clear();
    let name = frontmatter::field(ours[OWN_FILE].bytes(), "name").unwrap_or_else(|| target.name.clone());
    let base = known
        .as_ref()
        .filter(|record| checkout.is(survey, &record.source) || record.has_been_in(&survey.env, &checkout.top));
    if let Some(record) = base.filter(|record| !checkout.has_reached(&survey.env, record)) {
        return Err(Error::Refused(msg!(
            "That checkout lacks the commit that your {name} came from. Pull there first.",
            name = record.name
        )));
    }
    let subpath = settle_place(builder, target, checkout, base, &name)?;
    let folder = builder.plan.disk.real(&checkout.top.join(&subpath));
    let own_folder = survey.skill_path(&target.real);
    if folder == own_folder {
        builder.plan.note(msg!(
            "{name} lies in that repository already, so every edit is there.",
            name
        ));
        note_install_line(builder, checkout, &name);
        return Ok(());
    } else if !folder.starts_with(&checkout.top) || folder.starts_with(&own_folder) || own_folder.starts_with(&folder) {
        return Err(Error::Refused(msg!(
            "{path} leads out of the repository or into the skill itself, so nothing was changed.",
            path = builder.show(&checkout.top.join(&subpath))
        )));
    }
    let mut theirs = Tree::new();
    if builder.plan.disk.kind(&folder).is_some() {
        theirs = tree::read_on(&builder.plan.disk, &folder, Links::Kept)?;
    }
    match base.filter(|_| theirs.contains_key(OWN_FILE)) {
        Some(base) => {
            keep_what_is_withheld(builder, &own_folder, base, &theirs, &mut ours);
            let grew_from = base.base_of(&survey.env, &checkout.top, &theirs);
            bring_edits(builder, base, &grew_from, &folder, &theirs, &ours)?;
        }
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
            handed_over: states(base, &theirs, &ours),
        };
        remember(builder, known, record);
    }
    note_install_line(builder, checkout, &name);
    Ok(())
}

/// A file that went there with a tick, and now stays behind, is not one that the user has deleted.
fn keep_what_is_withheld(
    builder: &mut PlanBuilder,
    own_folder: &Path,
    base: &InstallRecord,
    theirs: &Tree,
    ours: &mut Tree,
) {
    let mut kept = Vec::new();
    for (file, item) in theirs {
        if base.files.contains_key(file) && !ours.contains_key(file) && builder.plan.disk.exists(&own_folder.join(file))
        {
            ours.insert(file.clone(), item.clone());
            kept.push(file.as_str());
        }
    }
    if !kept.is_empty() {
        builder.plan.warn(msg!(
            "These are left out now, but the repository has them from before, and keeps them: {files}",
            files = text::cut(&kept.join(", "), 300, "…")
        ));
    }
}

/// Its folder there: where it was added before, or where the repository has its name. That folder follows a rename.
fn settle_place(
    builder: &mut PlanBuilder,
    target: &Target,
    checkout: &Checkout,
    base: Option<&InstallRecord>,
    name: &str,
) -> Result<String> {
    let survey = builder.survey;
    let own_folder = survey.skill_path(&target.real);
    let before = base.and_then(|record| {
        let is_there = builder
            .plan
            .disk
            .exists(&checkout.top.join(&record.subpath).join(OWN_FILE));
        is_there.then(|| record.subpath.clone()).or_else(|| {
            record
                .names(&survey.env)
                .iter()
                .find_map(|name| checkout.place_of(name))
        })
    });
    let folder_name = found::folder_for(name, "");
    let Some(before) = before else {
        let subpath = checkout.place_of(name).unwrap_or(format!("skills/{folder_name}"));
        let is_anothers = |record: &InstallRecord| {
            *record.folder != own_folder
                && record.subpath == subpath
                && !record.handed_over.is_empty()
                && checkout.is(survey, &record.source)
                && builder.plan.disk.exists(&record.folder)
        };
        if let Some(other) = record::by_folder(&survey.env)?.into_values().find(is_anothers) {
            return Err(Error::Refused(msg!(
                "{subpath} in the repository came from your skill at {path}. Add that one again first, or choose another name.",
                subpath,
                path = builder.show(&other.folder)
            )));
        }
        if base.is_some_and(|record| record.has_been_in(&survey.env, &checkout.top)) {
            builder.plan.warn(msg!(
                "The repository no longer has {name} where you added it. This adds it anew.",
                name
            ));
        }
        return Ok(subpath);
    };
    let (parent, old_name) = before.rsplit_once('/').unwrap_or(("", &before));
    let renamed = tree::join(parent, &folder_name);
    let old = builder.plan.disk.real(&checkout.top.join(&before));
    let is_renamed = base.is_some_and(|record| {
        record
            .names(&survey.env)
            .iter()
            .any(|old| old != name && found::folder_for(old, "") == old_name)
    }) && !before.is_empty()
        && old_name != folder_name;
    if !is_renamed || old == own_folder || !old.starts_with(&checkout.top) {
        return Ok(before);
    }
    builder.expected.edited.insert(old.clone());
    builder.plan.rename(&old, &old.with_file_name(&folder_name))?;
    Ok(renamed)
}

/// What the repository has had of the skill, for `InstallRecord::base_of`.
fn states(base: Option<&InstallRecord>, theirs: &Tree, ours: &Tree) -> Vec<Listing> {
    let mut states = vec![record::originals(ours)];
    match base {
        Some(base) => states.extend([&base.files].into_iter().chain(&base.handed_over).cloned()),
        None if theirs.is_empty() => {}
        None => states.push(record::originals(theirs)),
    }
    let mut seen = HashSet::new();
    states.retain(|state| seen.insert(record::digest(state)));
    states.truncate(STATES_KEPT);
    states
}

/// What others have changed in the repository stays.
fn bring_edits(
    builder: &mut PlanBuilder,
    base: &InstallRecord,
    grew_from: &Listing,
    folder: &Path,
    theirs: &Tree,
    ours: &Tree,
) -> Result<()> {
    if record::digest(grew_from) != record::digest(&base.files) {
        builder.plan.warn(msg!(
            "The repository lacks edits that you added before, as on another branch. They go there again."
        ));
    }
    let mut changes = Vec::new();
    for (file, merged) in merge::files(builder.plan.env, grew_from, theirs, ours) {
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
        Some(known)
            if known.subpath == record.subpath && record::digest(&known.files) == record::digest(&record.files) =>
        {
            return;
        }
        _ => {}
    }
    builder.installs.set(&builder.plan, record);
}

fn note_install_line(builder: &mut PlanBuilder, checkout: &Checkout, name: &str) {
    let line = checkout.install_line(name);
    builder.plan.note(if checkout.has_remote() {
        msg!(
            "Skillscope commits and pushes nothing. Once you have, others install it with: {line}",
            line
        )
    } else {
        msg!(
            "The repository has no remote yet, so this line works only on this machine: {line}",
            line
        )
    });
}
