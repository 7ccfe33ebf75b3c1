//! Which version of an agent is installed, told from its files. Nothing is run.

use super::settings::Settings;
use crate::base::paths;
use crate::disk::Disk;
use crate::os::environment::Environment;
use std::path::{Path, PathBuf};

#[derive(Clone, Copy)]
pub struct Program {
    pub command: &'static str,
    /// Its name at npm.
    pub package: &'static str,
    /// The version that the rules were checked against.
    pub checked: &'static str,
}

impl Program {
    /// That of the first such command in the search path, where its way of installing leaves one to read.
    pub fn installed_version(&self, disk: &Disk, env: &Environment) -> Option<String> {
        let mut folders = env.search_path();
        // Several agents' own installers use this folder, which a dock's search path lacks.
        folders.push(env.home.join(".local").join("bin"));
        let command = on_path(disk, &folders, self.command)?;
        let real = disk.real(&command);
        // On Windows, npm puts a script beside `node_modules` instead of a link into it.
        let beside = paths::parent(&command).join("node_modules").join(self.package);
        let mut packages = real.ancestors().skip(1).chain([&*beside]);
        packages
            .find_map(|folder| self.of_package(disk, folder))
            .or_else(|| real.ancestors().find_map(|path| self.in_name(path)))
    }

    fn of_package(&self, disk: &Disk, folder: &Path) -> Option<String> {
        let manifest = Settings::or_empty(disk, &folder.join("package.json")).value;
        let version = manifest["version"]
            .as_str()
            .filter(|_| manifest["name"] == self.package)?;
        Some(version.to_owned())
    }

    /// As in `claude/versions/2.1.0` and Homebrew's `gemini-cli/0.70.0`.
    fn in_name(&self, path: &Path) -> Option<String> {
        let name = paths::file_name(path);
        let version = crate::base::pattern!(r"^\d+\.\d+\.\d+").find(&name)?;
        let mut above = path.ancestors().skip(1).map(paths::file_name);
        let owner = above.find(|name| name != "versions")?;
        let is_ours = owner.split(['-', '@']).any(|word| word == self.command);
        is_ours.then(|| version.as_str().to_owned())
    }
}

/// The first file that a command's name leads to in these folders.
pub fn on_path(disk: &Disk, folders: &[PathBuf], command: &str) -> Option<PathBuf> {
    let names = ["", ".cmd", ".exe"].map(|ending| format!("{command}{ending}"));
    let folders = folders.iter().filter(|folder| folder.is_absolute());
    folders
        .flat_map(|folder| names.iter().map(|name| folder.join(name)))
        .find(|path| disk.is_file(path))
}
