//! Which skills have a source that can be asked for updates, and why the others from elsewhere have none.

use super::locks::{self, Locked};
use super::origins::Origins;
use super::pinned::{self, Pin, ProjectPins};
use super::record::{self, InstallRecord};
use super::source::{LATEST_RELEASE, Source};
use super::tree::{self, Links, OWN_FILE};
use super::whereabouts::{self, Located};
use crate::base::error::Result;
use crate::base::language::{Phrase, msg};
use crate::base::paths;
use crate::model::{Root, RootKind, Skill};
use crate::os::environment::Environment;
use crate::survey::{Handle, Survey};
use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

/// A skill with a known source.
pub(super) struct Installed {
    pub skill: Handle,
    pub name: String,
    pub origin: Origin,
}

pub(super) enum Origin {
    /// With another installer's record of it, since that installer may update it too.
    Ours(InstallRecord, Option<Box<Locked>>),
    Theirs(Locked),
    /// A project's manifest, and that project.
    Pinned(Box<Pin>, PathBuf),
}

/// By real folder.
pub(super) fn all(survey: &Survey) -> Result<BTreeMap<PathBuf, Installed>> {
    let mut installed = BTreeMap::new();

    let mut pins = ProjectPins::default();
    let origins = Origins::read(survey).following_renames(survey);
    let locked_as = |skill: &Skill, root: &Root| {
        let of_gh = || locks::of_gh(&skill.name, &survey.disk.read_text(&skill.real).unwrap_or_default());
        origins.entry(skill, root).cloned().or_else(of_gh)
    };
    for (folder, Located { record, is_replaced }) in whereabouts::locate(survey, record::all(&survey.env)?) {
        // The link that is still here leads to another skill.
        if survey.disk.link_target(&folder).is_some() {
            continue;
        }
        let file = folder.join(OWN_FILE);
        let seen = survey.verdicts(&file).next();
        let one = Installed {
            skill: Handle::of(seen.map_or(&file, |(_, skill)| &skill.path)),
            name: seen.map_or(paths::file_name(&folder), |(_, skill)| skill.name.clone()),
            origin: match pins.of(&survey.env, &folder) {
                Some((pin, project)) if has_overtaken(&survey.env, &pin, &record) => {
                    Origin::Pinned(pin.into(), project.into())
                }
                _ => match seen.and_then(|(view, skill)| locked_as(skill, view.root_of(skill))) {
                    Some(locked) if has_taken_over(&survey.env, &locked, &record, is_replaced) => {
                        Origin::Theirs(locked)
                    }
                    locked => Origin::Ours(record, locked.map(Box::new)),
                },
            },
        };
        installed.insert(folder, one);
    }
    let mut looked_at = HashSet::new();
    for (view, skill) in survey.all_skills() {
        let folder = paths::parent(&skill.real);
        let root = view.root_of(skill);
        if root.is_owned() || installed.contains_key(folder) || survey.skill_path(&skill.real) != folder {
            continue;
        }
        let locked = match looked_at.insert(&skill.real) {
            true => locked_as(skill, root),
            false => origins.entry(skill, root).cloned(),
        };
        let pinned = (pins.of(&survey.env, folder)).map(|(pin, project)| Origin::Pinned(pin.into(), project.into()));
        if let Some(origin) = pinned.or(locked.map(Origin::Theirs)) {
            let one = Installed {
                skill: Handle::of(&skill.path),
                name: skill.name.clone(),
                origin,
            };
            installed.insert(folder.to_owned(), one);
        }
    }
    Ok(installed)
}

/// Whether another installer has since put the skill there from another source, or pinned it.
fn has_taken_over(env: &Environment, locked: &Locked, record: &InstallRecord, is_replaced: bool) -> bool {
    let title = |source: &Source| source.title(env).replace(".git", "");
    let follows_releases =
        matches!(&record.source, Source::Git { reference: Some(name), .. } if name == LATEST_RELEASE);
    let has_other_files =
        || tree::read(&record.folder, Links::Kept).is_ok_and(|mine| !locks::is_as_installed(&record.files, &mine));
    (is_replaced || (follows_releases && locked.is_pinned))
        && locked
            .wanted(env)
            .is_ok_and(|wanted| title(&wanted.source) != title(&record.source))
        && has_other_files()
}

/// Whether a teammate's update has come with the project's files, which our record knows nothing of.
fn has_overtaken(env: &Environment, pin: &Pin, record: &InstallRecord) -> bool {
    let is_by_git = |digest: String| {
        [&pin.digest, &pin.edited].contains(&&Some(digest.clone()))
            || pinned::is_brought_by_git(env, &record.folder, &digest, record)
    };
    pin.digest != Some(record::digest(&record.files))
        && tree::read(&record.folder, Links::Kept).is_ok_and(|mine| is_by_git(record::digest_of(&mine)))
}

/// The real top of the git checkout that a skill lies in, unless that is the project's own or the home's.
pub fn clone_of<'a>(survey: &Survey, real: &'a Path) -> Option<&'a Path> {
    let Survey { env, disk, .. } = survey;
    let is_theirs = |folder: &&Path| !env.real_home.starts_with(folder) && !env.project.starts_with(folder);
    real.ancestors()
        .skip(1)
        .take_while(is_theirs)
        .find(|folder| disk.holds(folder, ".git"))
}

/// Why we cannot look for updates of a skill that has no record and is not the user's own.
pub fn why_unchecked(survey: &Survey, skill: &Skill, root: &Root) -> Option<Phrase> {
    match root.kind {
        RootKind::Plugin => Some(msg!("It is a plugin, which its agent installs and updates.")),
        RootKind::Package => Some(msg!("It is a package, which its package manager installs and updates.")),
        RootKind::Managed => Some(msg!("An administrator puts it there.")),
        RootKind::BuiltIn => Some(msg!("It is updated with its agent.")),
        _ => clone_of(survey, &skill.real).map(|top| {
            msg!(
                "It is a git clone. To update it, run git pull in {path}.",
                path = survey.env.show_from_home(top)
            )
        }),
    }
}
