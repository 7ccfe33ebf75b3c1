//! The skills and commands of one of Claude Code's plugins. They are named `plugin:skill`, so they clash with no others.

use super::{SKILLS, read};
use crate::agents::kit::plugins::{Plugin, declared};
use crate::agents::kit::scan::{self, Scan};
use crate::agents::kit::settings::Settings;
use crate::agents::kit::walk::Found;
use crate::base::paths;
use crate::base::reason::Reason;
use crate::disk::Disk;
use crate::model::{Root, RootKind, Scope, Status};
use serde_json::Value;
use std::path::{Path, PathBuf};

pub const MANIFEST: &str = ".claude-plugin/plugin.json";
const COMPONENTS: [&str; 5] = ["skills", "commands", "agents", "hooks", "outputStyles"];

pub struct Contents<'a> {
    pub plugin: &'a Plugin,
    pub folder: PathBuf,
    pub scope: Scope,
    pub manifest: Value,
    /// What its marketplace says of it.
    pub entry: Value,
    pub is_whole_marketplace: bool,
    /// Its own `SKILL.md` is then a plain skill already.
    pub is_in_skill_root: bool,
}

impl<'a> Contents<'a> {
    pub fn of(disk: &Disk, plugin: &'a Plugin, folder: &Path, scope: Scope) -> Self {
        Self {
            plugin,
            folder: paths::tidy(folder),
            scope,
            manifest: Settings::or_empty(disk, &folder.join(MANIFEST)).value,
            entry: Value::Null,
            is_whole_marketplace: false,
            is_in_skill_root: false,
        }
    }

    /// An entry that is not strict stands in for the manifest, and so there must be none.
    pub fn has_conflict(&self) -> bool {
        let declares = COMPONENTS.iter().any(|key| !self.entry[key].is_null());
        self.entry["strict"] == false && declares && !self.manifest.is_null()
    }

    pub fn load(&self, scan: &mut Scan, refusal: Option<&Reason>) {
        let first = scan.view.skills.len();
        let prefix = format!("{}:", self.manifest["name"].as_str().unwrap_or(self.plugin.name()));
        self.commands(scan, &prefix);
        for path in self.skill_paths(scan.disk) {
            self.skills(scan, path, &prefix);
        }
        if let Some(reason) = refusal {
            scan::overrule(&mut scan.view.skills[first..], Status::Skipped, reason);
        }
    }

    fn root(&self, path: &str) -> Root {
        Root::new(paths::tidy(&self.folder.join(path)), RootKind::Plugin, self.scope).labelled(&self.plugin.id)
    }

    fn skill_paths(&self, disk: &Disk) -> Vec<&str> {
        let exists = |path: &&str| disk.is_folder(&self.folder.join(path));
        let by_entry = declared(&self.entry["skills"]);
        // Where plugins share one folder, the entry says which of its skills are this one's.
        if self.is_whole_marketplace && by_entry.iter().any(exists) {
            return by_entry;
        }
        let mut paths = vec!["skills"];
        paths.extend(declared(&self.manifest["skills"]));
        paths.extend(by_entry);
        let is_one_skill = paths.len() == 1 && !exists(&"skills") && disk.is_file(&self.folder.join("SKILL.md"));
        if is_one_skill && !self.is_in_skill_root {
            vec!["."]
        } else {
            paths
        }
    }

    /// `path` is one skill, which goes by its frontmatter's name, or a folder of skills, which go by their folders'.
    fn skills(&self, scan: &mut Scan, path: &str, prefix: &str) {
        let disk = scan.disk;
        let root = self.root(path);
        let single = root.path.join("SKILL.md");
        if disk.is_file(&single) {
            let found = Found::file(disk, &single);
            let stated = disk
                .document(&found.real)
                .ok()
                .and_then(|document| read::stated_name(&document));
            let name = plain(&stated.unwrap_or_else(|| paths::folder_name(&single)));
            super::add(scan, root, vec![found], prefix, |_| name.clone());
        } else {
            let found = SKILLS.through(disk, &root.path);
            super::add(scan, root, found, prefix, |file| plain(&paths::folder_name(file)));
        }
    }

    /// The manifest's replace the folder, and the entry's come on top.
    fn commands(&self, scan: &mut Scan, prefix: &str) {
        let usual = Value::from("commands");
        let own = Some(&self.manifest["commands"]).filter(|own| !own.is_null());
        for stated in [own.unwrap_or(&usual), &self.entry["commands"]] {
            for path in declared(stated) {
                let root = self.root(path);
                if scan.disk.is_file(&root.path) {
                    let name = paths::file_name(&root.path.with_extension(""));
                    one_command(scan, root, prefix, &name);
                } else {
                    super::commands_in(scan, root, prefix);
                }
            }
            for (name, command) in stated.as_object().into_iter().flatten() {
                let root = command["source"].as_str().map(|path| self.root(path));
                if let Some(root) = root.filter(|root| scan.disk.is_file(&root.path)) {
                    one_command(scan, root, prefix, name);
                }
            }
        }
    }
}

fn one_command(scan: &mut Scan, root: Root, prefix: &str, name: &str) {
    let found = vec![Found::file(scan.disk, &root.path)];
    super::add(scan, root, found, prefix, |_| name.to_owned());
}

/// Each UTF-16 unit but ASCII letters, digits and `_` becomes a hyphen, so names in other scripts can collide.
fn plain(name: &str) -> String {
    let kept = |unit: u16| char::from_u32(unit.into()).filter(|c| c.is_ascii_alphanumeric() || *c == '_');
    name.encode_utf16().map(|unit| kept(unit).unwrap_or('-')).collect()
}
