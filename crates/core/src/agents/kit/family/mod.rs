//! What OpenCode and Kilo Code, which is built on it, have in common: the form of their settings, reading and listing.

mod files;
mod permissions;
mod reading;
mod switches;

pub use files::{filled, markdown_agents, note_downloads, with_values};
pub use permissions::wildcard;
pub use reading::{FENCES, fields, read, text_at, with_bare_colon};

use super::Agent;
use super::scan::{self, Scan};
use super::settings::{Dialect, Settings, strings};
use super::walk::Walk;
use crate::base::{paths, text};
use crate::disk::Disk;
use crate::model::{Root, Scope, Status};
use crate::os::environment::Environment;
use crate::os::platform;
use permissions::Permissions;
use serde_json::json;
use std::path::{Path, PathBuf};

/// In other agents' folders they enter dot folders too.
pub const BORROWED: Walk = Walk {
    dot_folders: true,
    ..Walk::EVERYWHERE
};

type Folders = Vec<(PathBuf, Scope)>;

/// What differs between the members.
pub struct Family {
    pub agent: &'static Agent,
    /// What the names of its variables start with.
    pub variables: &'static str,
    /// Which of its own agents a conversation starts with, unless a setting says.
    pub first_agent: &'static str,
    /// The names of the settings in one folder, weakest first.
    pub config_names: &'static [&'static str],
    /// The folders that hold its own skills, agents and settings.
    pub own_folders: fn(&Disk, &Environment) -> Folders,
    /// The settings that are the user's to change, weakest first.
    pub config_files: fn(&Disk, &Environment) -> Vec<PathBuf>,
    pub read_settings: fn(&mut Scan, &Path) -> Settings,
}

impl Family {
    fn variable(&self, name: &str) -> String {
        format!("{}_{name}", self.variables)
    }

    pub fn admin_folder(&self, env: &Environment) -> PathBuf {
        let windows = env.var("ProgramData").unwrap_or(r"C:\ProgramData");
        let shared = platform::pick("/etc", "/Library/Application Support", windows);
        env.system_path(Path::new(shared).join(self.variables.to_lowercase()))
    }

    /// The other agents' folders that it reads.
    pub fn borrowed(&self, env: &Environment) -> Vec<&'static str> {
        let is_set = |name| env.flag(&self.variable(name));
        if is_set("DISABLE_EXTERNAL_SKILLS") {
            Vec::new()
        } else if is_set("DISABLE_CLAUDE_CODE_SKILLS") || is_set("DISABLE_CLAUDE_CODE") {
            vec![".agents"]
        } else {
            vec![".agents", ".claude"]
        }
    }

    /// All settings, weakest first. Those in a variable have its name for a path.
    pub fn layers(&self, scan: &mut Scan) -> Vec<Settings> {
        let Scan { disk, env, .. } = *scan;
        let in_variable = |name| {
            let name = self.variable(name);
            Settings::parse(
                name.as_ref(),
                filled(disk, env, env.var(&name)?, &env.project),
                Dialect::Commented,
            )
            .ok()
        };
        let mut layers = Vec::new();
        for file in (self.config_files)(scan.disk, env) {
            layers.push((self.read_settings)(scan, &file));
        }
        layers.extend(
            (self.own_folders)(disk, env)
                .iter()
                .flat_map(|(folder, _)| markdown_agents(disk, folder)),
        );
        layers.extend(in_variable("CONFIG_CONTENT"));
        let admin = self.admin_folder(env);
        for name in self.config_names {
            layers.push(scan.vital_settings(&admin.join(name), Dialect::Commented));
        }
        if let Some(mut rules) = in_variable("PERMISSION") {
            rules.value = json!({ "permission": rules.value });
            layers.push(rules);
        }
        note_downloads(scan, layers.iter());
        layers
    }

    pub fn hide_denied(&self, scan: &mut Scan, layers: &[Settings]) {
        let rules = Permissions::of(layers, self.first_agent);
        let skills = scan.view.skills.iter_mut();
        for skill in skills.filter(|skill| matches!(skill.status, Status::Listed | Status::Contested)) {
            if let Some(reason) = rules.against(&skill.name) {
                skill.judge(Status::Hidden, reason);
            }
        }
    }
}

/// `name` is one of `Family::borrowed`.
pub fn borrowed_from_home(env: &Environment, name: &str) -> Root {
    if name == ".agents" {
        Root::shared(&env.home)
    } else {
        Root::standard(env.home.join(name).join("skills"), Scope::User)
    }
}

/// The entries of the strongest settings that have `skills.paths`, or `skills` as a list.
pub fn added_paths(layers: &[Settings]) -> Vec<&str> {
    let mut lists = layers
        .iter()
        .flat_map(|file| [&file.value["skills"], &file.value["skills"]["paths"]]);
    let mut written = lists.rfind(|paths| paths.is_array()).map(strings).unwrap_or_default();
    written.retain(|entry| !entry.contains("://"));
    written
}

/// Lists these skills by name.
pub fn list(scan: &mut Scan, mut told: Vec<usize>) {
    told.sort_by_cached_key(|&index| scan.view.skills[index].name.to_lowercase());
    scan.list(&told, |skill| {
        let location = text::escape_xml(&paths::text(&skill.path));
        scan::xml_entry(&skill.name, skill.described(), &location)
    });
}
