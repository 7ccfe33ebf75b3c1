//! The parts of Pi's `settings.json` that bear on skills.

use crate::agents::kit::scan::Scan;
use crate::agents::kit::settings::{Dialect, Settings, strings};
use crate::base::language::msg;
use crate::base::reason::{Code, Reason};
use crate::base::text;
use crate::disk::Disk;
use crate::model::Scope;
use crate::os::environment::Environment;
use crate::os::{folder_lock, platform};
use serde_json::Value;
use std::path::{Path, PathBuf};

pub struct PiSettings {
    pub file: Settings,
    pub scope: Scope,
    /// What relative entries start from.
    pub base: PathBuf,
    pub skills: Vec<String>,
    pub suggests_commands: Option<bool>,
}

impl PiSettings {
    pub fn empty(env: &Environment, scope: Scope) -> Self {
        Self::from_file(Settings::empty(&file(env, scope)), env, scope)
    }

    fn from_file(file: Settings, env: &Environment, scope: Scope) -> Self {
        let skills = strings(skill_list(&file.value))
            .into_iter()
            .map(str::to_owned)
            .collect();
        let suggests_commands = [&file.value, &file.value["skills"]]
            .iter()
            .find_map(|holder| holder["enableSkillCommands"].as_bool());
        Self {
            scope,
            base: super::base(env, scope),
            skills,
            suggests_commands,
            file,
        }
    }
}

pub fn file(env: &Environment, scope: Scope) -> PathBuf {
    super::base(env, scope).join("settings.json")
}

/// The `skills` list, or the one in the older `{ "customDirectories": [...] }` form.
fn skill_list(settings: &Value) -> &Value {
    if settings["skills"].is_object() {
        &settings["skills"]["customDirectories"]
    } else {
        &settings["skills"]
    }
}

pub fn load(scan: &mut Scan, scope: Scope) -> PiSettings {
    let path = file(scan.env, scope);
    if is_locked(scan.disk, &path) {
        scan.view.problems.push(Reason::at(Code::SettingsLocked, &path));
        return PiSettings::empty(scan.env, scope);
    }
    let file = scan.settings(&path, Dialect::Strict);
    let is_list_of = |list: &Value, is_item: fn(&Value) -> bool| {
        list.is_null() || list.as_array().is_some_and(|items| items.iter().all(is_item))
    };
    for (key, usable) in [
        ("skills", is_list_of(skill_list(&file.value), Value::is_string)),
        (
            "packages",
            is_list_of(&file.value["packages"], |item| {
                item.is_string() || item["source"].is_string()
            }),
        ),
    ] {
        if !usable {
            scan.view.problems.push(
                file.reason_at(Code::SettingsFatal, key)
                    .detail(msg!("\"{key}\" must be a list of strings", key)),
            );
        }
    }
    PiSettings::from_file(file, scan.env, scope)
}

/// Pi takes the lock even to read, and does without the file if it cannot get it.
fn is_locked(disk: &Disk, file: &Path) -> bool {
    folder_lock::stays_held(&disk.resolve_parents(&folder_lock::of(file)))
}

/// A path entry as Pi reads it, before it is made absolute: `~` and `file://` are understood.
pub fn expand(env: &Environment, entry: &str) -> PathBuf {
    match entry.strip_prefix("file://") {
        Some(url) => {
            let path =
                percent_encoding::percent_decode_str(url.strip_prefix("localhost").unwrap_or(url)).decode_utf8_lossy();
            if platform::IS_WINDOWS {
                path.trim_start_matches('/').into()
            } else {
                path.as_ref().into()
            }
        }
        None => env.expand(entry),
    }
}

pub fn resolve(env: &Environment, entry: &str, base: &Path) -> PathBuf {
    crate::base::paths::tidy(&base.join(expand(env, text::js_trim(entry))))
}
