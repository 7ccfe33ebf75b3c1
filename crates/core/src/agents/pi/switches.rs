//! Edits of Pi's settings. Paths are written in full: a relative one would match in every root of its scope.

use super::packages::{self, Identity};
use super::patterns::{self, Spellings};
use super::settings::{file, resolve};
use super::{Pi, base};
use crate::agents::kit::settings::{self, Dialect, Settings, text_of};
use crate::agents::kit::{Agent, Renaming};

use crate::base::error::Result;
use crate::base::language::say;
use crate::base::paths;
use crate::edit::Planner;
use crate::model::{Root, RootKind, Scope, Skill};
use crate::os::place::Place;
use jsonc_parser::cst::{CstArray, CstInputValue, CstNode, CstObject};
use std::path::{Path, PathBuf};

fn edit(plan: &mut Planner, scope: Scope, change: impl FnOnce(&CstObject, &[&str]) -> Option<()>) -> Result<()> {
    let path = file(plan.place, scope);
    plan.guard_with_lock(&path);
    settings::edit(plan, &path, Dialect::Strict, |root| {
        change(
            root,
            if root.object_value("skills").is_some() {
                &["skills", "customDirectories"]
            } else {
                &["skills"]
            },
        )
    })
}

pub fn off(plan: &mut Planner, root: &Root, skill: &Skill, scope: Option<Scope>) -> Result<()> {
    if root.kind == RootKind::Added {
        return Err(Pi.cannot(
            plan.place,
            say!("switch off a skill in an added folder, which bypasses the settings; remove the folder instead"),
        ));
    }
    mark(plan, root, skill, scope.unwrap_or(root.scope), '-')
}

pub fn on(plan: &mut Planner, root: &Root, skill: &Skill, scope: Option<Scope>) -> Result<()> {
    let Some(reason) = &skill.reason else { return Ok(()) };
    let decided_in = if reason.path == Some(file(plan.place, Scope::Project)) {
        Scope::Project
    } else {
        Scope::User
    };
    let scope = if scope == Some(Scope::Project) {
        Scope::Project
    } else {
        decided_in
    };
    let Some(entry) = reason
        .detail
        .as_deref()
        .filter(|entry| entry.starts_with('-') && scope == decided_in)
    else {
        return mark(plan, root, skill, scope, '+');
    };
    let (place, path) = (plan.place, paths::slashed(&skill.path));
    edit(plan, scope, |settings, keys| {
        if root.kind != RootKind::Package {
            // In the other scope's settings, the file was listed only so that it could be switched off.
            return settings::remove(settings, keys, |text| {
                text == entry || (text == path && root.scope != scope)
            });
        }
        let package = package_entry(place, settings, root, scope)?.as_object()?;
        settings::remove(&package, &["skills"], |text| text == entry)?;
        let keys: Vec<_> = package
            .properties()
            .iter()
            .filter_map(|key| key.decoded_name())
            .collect();
        if keys == ["source"] {
            package
                .clone()
                .replace_with(text_of(&package.get("source")?.value()?)?.into());
        } else if keys == ["source", "autoload"] && scope == Scope::Project {
            package.remove();
            settings::prune(settings, &["packages"]);
        }
        Some(())
    })
}

/// Writes `-path` or `+path` where it takes effect for the skill in `scope`.
fn mark(plan: &mut Planner, root: &Root, skill: &Skill, scope: Scope, sign: char) -> Result<()> {
    let (place, path) = (plan.place, paths::slashed(&skill.path));
    let entry = format!("{sign}{path}");
    if root.kind == RootKind::Package && root.scope == Scope::Project && scope == Scope::User {
        return Err(Pi.cannot(
            plan.place,
            say!("switch a project's package for the user; choose the project instead"),
        ));
    }
    edit(plan, scope, |settings, keys| {
        if root.kind != RootKind::Package {
            // A scope's patterns reach only the files that it found itself.
            if root.scope != scope {
                settings::add(settings, keys, &path)?;
            }
            return settings::add(settings, keys, &entry);
        }
        let object = |source: String, more: Vec<(String, CstInputValue)>| {
            CstInputValue::Object([vec![("source".into(), source.into())], more].concat())
        };
        let package = match package_entry(place, settings, root, scope) {
            Some(node) => match node.as_string_lit() {
                Some(text) => text.replace_with(object(text_of(&node)?, Vec::new()))?,
                None => node,
            },
            None => {
                let source = root.label.clone()?;
                let is_local = matches!(packages::identity(place, &source, &root.path), Identity::Local(_));
                let source = if is_local { paths::slashed(&root.path) } else { source };
                settings
                    .array_value_or_create("packages")?
                    .append(object(source, vec![("autoload".into(), false.into())]))
            }
        };
        let package = package.as_object()?;
        // An empty list means none, but a list of marks alone means all.
        if package
            .array_value("skills")
            .is_some_and(|list| list.elements().is_empty())
            && package.get("autoload").is_none()
        {
            settings::add(&package, &["skills"], "!*")?;
        }
        settings::add(&package, &["skills"], &entry)
    })
}

fn package_entry(place: &Place, settings: &CstObject, root: &Root, scope: Scope) -> Option<CstNode> {
    let wanted = packages::identity(place, root.label.as_deref()?, &base(place, root.scope));
    let source = |node: &CstNode| text_of(node).or_else(|| text_of(&node.as_object()?.get("source")?.value()?));
    let is_wanted = |node: &CstNode| {
        source(node).is_some_and(|source| packages::identity(place, &source, &base(place, scope)) == wanted)
    };
    settings.array_value("packages")?.elements().into_iter().find(is_wanted)
}

pub fn add_root(plan: &mut Planner, folder: &Path) -> Result<()> {
    edit(plan, Scope::User, |settings, keys| {
        settings::add(settings, keys, &paths::slashed(folder))
    })
}

/// Rewrites the entries that name a renamed or moved skill, each in the form it was written in.
pub fn follow(plan: &mut Planner, renaming: &Renaming) -> Result<()> {
    let place = plan.place;
    for scope in [Scope::User, Scope::Project] {
        if Settings::read(&plan.disk, &file(place, scope), Dialect::Strict).is_err() {
            continue;
        }
        edit(plan, scope, |settings, keys| {
            let base = base(place, scope);
            settings::list_at(settings, keys).inspect(|list| rewrite(place, list, Some(&base), renaming));
            let packages = settings
                .array_value("packages")
                .map(|list| list.elements())
                .unwrap_or_default();
            let filters = packages
                .iter()
                .filter_map(|package| package.as_object()?.array_value("skills"));
            filters.for_each(|list| rewrite(place, &list, None, renaming));
            Some(())
        })?;
    }
    Ok(())
}

/// `base` is where plain entries start from; in a package's filter they are patterns instead.
fn rewrite(place: &Place, list: &CstArray, base: Option<&Path>, renaming: &Renaming) {
    for node in list.elements() {
        let (Some(entry), Some(literal)) = (text_of(&node), node.as_string_lit()) else {
            continue;
        };
        let (sign, written) = entry.split_at(usize::from(patterns::is_override(&entry)));
        let renamed = renaming.files.iter().find_map(|(old, new)| {
            let named = match base.filter(|_| sign.is_empty()) {
                Some(base) => Some(resolve(place, written, base))
                    .filter(|path| path == old || (paths::is_skill_md(old) && path == paths::parent(old)))?,
                None => named_exactly(place, written, old, !matches!(sign, "+" | "-"))?,
            };
            let now = if named == *old { new } else { paths::parent(new) };
            (named != now).then(|| respell(written, &named, now))
        });
        if let Some(renamed) = renamed.filter(|renamed| renamed != written) {
            literal.replace_with(format!("{sign}{renamed}").into());
        }
    }
}

/// The file or its folder, if `written` spells it out from some base, or as a bare name where that counts.
fn named_exactly(place: &Place, written: &str, file: &Path, bare_counts: bool) -> Option<PathBuf> {
    let exact = patterns::exact(place, written);
    let is_bare = !exact.contains('/');
    let spelt = file
        .ancestors()
        .skip(1)
        .any(|base| Spellings::of(file, base).include(&exact));
    let named = if exact.ends_with(&paths::file_name(file)) {
        file
    } else {
        paths::parent(file)
    };
    (spelt && (bare_counts || !is_bare) && exact != "SKILL.md").then(|| named.to_owned())
}

/// Changes only the parts of the entry that changed in the path, or else writes the path in full.
fn respell(written: &str, old: &Path, new: &Path) -> String {
    let common = old
        .ancestors()
        .find(|above| new.starts_with(above))
        .unwrap_or(Path::new(""));
    let (old_end, new_end) = (
        paths::slashed(&paths::relative(old, common)),
        paths::slashed(&paths::relative(new, common)),
    );
    match written.trim_end_matches('/').strip_suffix(&old_end) {
        Some(start) if start.is_empty() || start.ends_with('/') => format!("{start}{new_end}"),
        _ => paths::slashed(new),
    }
}
