//! Edits of Pi's settings. The user's name a skill in full, since a relative path would match in every root of its
//! scope. A project's may be tracked by git, and never name this machine's home.

use super::packages::{self, Identity};
use super::patterns::{self, Spellings};
use super::settings::{file, resolve};
use super::{AGENT, base};
use crate::agents::kit::Renaming;
use crate::agents::kit::edits::{self, Object, SettingsEdits};
use crate::agents::kit::settings::{Dialect, Settings, strings};
use crate::base::error::Result;
use crate::base::language::msg;
use crate::base::paths;
use crate::disk::Disk;
use crate::edit::Planner;
use crate::model::{Root, RootKind, Scope, Skill};
use crate::os::environment::Environment;
use serde_json::{Value, json};
use std::path::{Path, PathBuf};

fn edit(edits: &mut SettingsEdits, scope: Scope, change: impl FnOnce(&mut Object) -> Option<()>) -> Result<()> {
    let path = file(edits.env, scope);
    edits.plan.guard_with_lock(&path);
    edits.edit(&path, Dialect::Strict, change)
}

/// Where the list of skills is: older settings keep it one level down.
fn list_keys(settings: &Object) -> &'static [&'static str] {
    if settings.get("skills").is_some_and(Value::is_object) {
        &["skills", "customDirectories"]
    } else {
        &["skills"]
    }
}

pub fn off(edits: &mut SettingsEdits, root: &Root, skill: &Skill, scope: Option<Scope>) -> Result<()> {
    if root.kind == RootKind::Added {
        let what =
            msg!("switch off a skill in an added folder, which bypasses the settings; remove the folder instead");
        return Err(AGENT.cannot(what));
    }
    mark(edits, root, skill, scope.unwrap_or(root.scope), '-')
}

pub fn on(edits: &mut SettingsEdits, root: &Root, skill: &Skill, scope: Option<Scope>) -> Result<()> {
    let env = edits.env;
    let Some(reason) = &skill.reason else { return Ok(()) };
    let decided_in = if reason.path == Some(file(env, Scope::Project)) {
        Scope::Project
    } else {
        Scope::User
    };
    let scope = if scope == Some(Scope::Project) {
        Scope::Project
    } else {
        decided_in
    };
    let is_exact_and_in_scope =
        |entry: &&str| (entry.starts_with('-') || *entry == own_glob(env, skill)) && scope == decided_in;
    let Some(entry) = reason.detail.as_deref().filter(is_exact_and_in_scope) else {
        return mark(edits, root, skill, scope, '+');
    };
    let is_listing = |text: &str| !patterns::is_override(text) && resolve(env, text, &base(env, scope)) == skill.path;
    edit(edits, scope, |settings| {
        if root.kind != RootKind::Package {
            // In the other scope's settings, the file was listed only so that it could be switched off.
            return edits::remove(settings, list_keys(settings), |text| {
                text == entry || (is_listing(text) && root.scope != scope)
            });
        }
        let packages = edits::list_at(settings, &["packages"])?;
        let index = package_index(env, packages, root, scope)?;
        let package = packages[index].as_object_mut()?;
        edits::remove(package, &["skills"], |text| text == entry)?;
        if package.keys().eq(["source"]) {
            packages[index] = package["source"].take();
        } else if package.keys().eq(["source", "autoload"]) && scope == Scope::Project {
            packages.remove(index);
            edits::prune(settings, &["packages"]);
        }
        Some(())
    })
}

/// Writes `-path` or `+path` where it takes effect for the skill in `scope`.
fn mark(edits: &mut SettingsEdits, root: &Root, skill: &Skill, scope: Scope, sign: char) -> Result<()> {
    let env = edits.env;
    let path = spelt_in(env, scope, &skill.path);
    let entry = if scope == Scope::Project {
        entry_for_project(edits, root, skill, sign)
    } else {
        format!("{sign}{path}")
    };
    if root.kind != RootKind::Package {
        return edit(edits, scope, |settings| {
            // A scope's patterns reach only the files that it found itself.
            if root.scope != scope {
                edits::add(settings, list_keys(settings), &path)?;
            }
            edits::add(settings, list_keys(settings), &entry)
        });
    }
    if root.scope == Scope::Project && scope == Scope::User {
        return Err(AGENT.cannot(msg!(
            "switch a project's package for the user; choose the project instead"
        )));
    }
    edit(edits, scope, |settings| {
        let package = package_as_object(env, edits::make_list(settings, &["packages"])?, root, scope)?;
        // An empty list means none, but a list of marks alone means all.
        if package.get("skills") == Some(&json!([])) && !package.contains_key("autoload") {
            edits::add(package, &["skills"], "!*")?;
        }
        edits::add(package, &["skills"], &entry)
    })
}

fn spelt_in(env: &Environment, scope: Scope, path: &Path) -> String {
    if scope == Scope::Project {
        env.show_from_home(path)
    } else {
        paths::slashed(path)
    }
}

fn own_glob(env: &Environment, skill: &Skill) -> String {
    format!("!**/{}", env.show(&skill.path))
}

fn entry_for_project(edits: &SettingsEdits, root: &Root, skill: &Skill, sign: char) -> String {
    let env = edits.env;
    let start = match root.kind {
        RootKind::Package => root.path.clone(),
        RootKind::Standard if root.scope == Scope::Project => paths::parent(&root.path).to_owned(),
        _ if root.scope == Scope::Project && env.is_in_project(&skill.path) => base(env, Scope::Project),
        _ => return format!("{sign}{}", env.show_from_home(&skill.path)),
    };
    let relative = paths::relative(&skill.path, &start);
    let twins = [".pi", ".agents"].map(|folder| env.project.join(folder).join(&relative));
    let has_twin = root.kind == RootKind::Standard
        && twins
            .iter()
            .any(|twin| *twin != skill.path && edits.plan.disk.exists(twin));
    if has_twin && sign == '-' {
        own_glob(env, skill)
    } else {
        format!("{sign}{}", paths::slashed(&relative))
    }
}

pub fn forced_on_by_project(disk: &Disk, env: &Environment, skills: &[&Skill]) -> Vec<PathBuf> {
    let settings = Settings::or_empty(disk, &file(env, Scope::Project));
    let forced: Vec<_> = strings(&settings.value["skills"])
        .into_iter()
        .filter(|entry| entry.starts_with('+'))
        .collect();
    let is_forced = |skill: &&&Skill| {
        forced
            .iter()
            .any(|entry| Spellings::of(&skill.path, &base(env, Scope::Project)).picked_by(env, entry))
    };
    skills
        .iter()
        .filter(is_forced)
        .map(|skill| skill.real.clone())
        .collect()
}

/// The package's entry in the form that takes filters. One that only the other scope has gets an entry here.
fn package_as_object<'p>(
    env: &Environment,
    packages: &'p mut Vec<Value>,
    root: &Root,
    scope: Scope,
) -> Option<&'p mut Object> {
    let index = package_index(env, packages, root, scope).unwrap_or(packages.len());
    if index == packages.len() {
        let written = root.label.clone()?;
        let is_local = matches!(packages::identity(env, &written, &root.path), Identity::Local(_));
        let source = if is_local {
            spelt_in(env, scope, &root.path)
        } else {
            written
        };
        packages.push(json!({ "source": source, "autoload": false }));
    }
    let package = &mut packages[index];
    if package.is_string() {
        *package = json!({ "source": package.take() });
    }
    package.as_object_mut()
}

fn package_index(env: &Environment, packages: &[Value], root: &Root, scope: Scope) -> Option<usize> {
    let wanted = packages::identity(env, root.label.as_deref()?, &base(env, root.scope));
    packages.iter().position(|package| {
        let source = package.as_str().or(package["source"].as_str());
        source.is_some_and(|source| packages::identity(env, source, &base(env, scope)) == wanted)
    })
}

pub fn add_root(plan: &mut Planner, folder: &Path) -> Result<()> {
    let add = |settings: &mut Object| edits::add(settings, list_keys(settings), &paths::slashed(folder));
    edits::editing(plan, |edits| edit(edits, Scope::User, add))
}

/// Rewrites the entries that name a renamed or moved skill, each in the form it was written in.
pub fn follow(plan: &mut Planner, renaming: &Renaming) -> Result<()> {
    let env = plan.env;
    edits::editing(plan, |edits| {
        for scope in [Scope::User, Scope::Project] {
            edits.plan.guard_with_lock(&file(env, scope));
            edits.edit_if_usable(&file(env, scope), Dialect::Strict, |settings| {
                if let Some(list) = edits::list_at(settings, list_keys(settings)) {
                    rewrite(env, list, Some(&base(env, scope)), renaming);
                }
                for package in edits::list_at(settings, &["packages"]).into_iter().flatten() {
                    if let Some(filter) = package.get_mut("skills").and_then(Value::as_array_mut) {
                        rewrite(env, filter, None, renaming);
                    }
                }
            })?;
        }
        Ok(())
    })
}

/// `base` is where plain entries start from; in a package's filter they are patterns instead.
fn rewrite(env: &Environment, list: &mut [Value], base: Option<&Path>, renaming: &Renaming) {
    for slot in list {
        let Value::String(entry) = slot else { continue };
        if let Some((_, new)) = renaming
            .files
            .iter()
            .find(|(old, _)| *entry == format!("!**/{}", env.show(old)))
        {
            *entry = format!("!**/{}", env.show(new));
            continue;
        }
        let (sign, written) = entry.split_at(usize::from(patterns::is_override(entry)));
        let renamed = renaming.files.iter().find_map(|(old, new)| {
            let named = match base {
                Some(base) if sign.is_empty() => Some(resolve(env, written, base))
                    .filter(|path| path == old || (paths::is_skill_md(old) && path == paths::parent(old)))?,
                _ => named_exactly(env, written, old, !matches!(sign, "+" | "-"))?,
            };
            let now = if named == *old { new } else { paths::parent(new) };
            (named != now).then(|| respell(env, written, &named, now))
        });
        if let Some(renamed) = renamed {
            *entry = format!("{sign}{renamed}");
        }
    }
}

/// The file or its folder, if `written` spells it out from some base, or as a bare name where that counts.
fn named_exactly(env: &Environment, written: &str, file: &Path, bare_counts: bool) -> Option<PathBuf> {
    let exact = patterns::exact(env, written);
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
fn respell(env: &Environment, written: &str, old: &Path, new: &Path) -> String {
    let common = old
        .ancestors()
        .find(|above| new.starts_with(above))
        .unwrap_or(Path::new(""));
    let old_end = paths::slashed(&paths::relative(old, common));
    let new_end = paths::slashed(&paths::relative(new, common));
    match written.trim_end_matches('/').strip_suffix(&old_end) {
        Some(start) if start.is_empty() || start.ends_with('/') => format!("{start}{new_end}"),
        _ if Path::new(written).is_absolute() => paths::slashed(new),
        _ => env.show_from_home(new),
    }
}
