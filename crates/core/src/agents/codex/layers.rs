//! The files around the user's `config.toml`: an administrator's, and those of a project that Codex trusts.

use super::config::at;
use crate::disk::Disk;
use crate::os::environment::Environment;
use crate::os::platform;
use std::path::{Path, PathBuf};
use toml_edit::{DocumentMut, Item};

pub struct Layer {
    pub path: PathBuf,
    pub top: Item,
}

impl Layer {
    pub fn of_user(disk: &Disk, env: &Environment) -> Layer {
        let path = super::config::file(env);
        Layer::read(disk, path.clone()).unwrap_or(Layer { path, top: Item::None })
    }

    fn read(disk: &Disk, path: PathBuf) -> Option<Layer> {
        let document: DocumentMut = disk.read_settings(&path).ok()?.parse().ok()?;
        Some(Layer {
            path,
            top: document.into_item(),
        })
    }
}

/// Strongest first. They merge key by key.
#[derive(Default)]
pub struct Layers(Vec<Layer>);

pub fn admin_folder(env: &Environment) -> PathBuf {
    let on_windows = Path::new(env.var("ProgramData").unwrap_or(r"C:\ProgramData"))
        .join("OpenAI")
        .join("Codex");
    env.system_path(if platform::IS_WINDOWS {
        on_windows
    } else {
        "/etc/codex".into()
    })
}

impl Layers {
    pub fn around(user: Layer, disk: &Disk, env: &Environment) -> Self {
        let admin = |name: &str| Layer::read(disk, admin_folder(env).join(name));
        let mut layers = Vec::from_iter(admin("managed_config.toml"));
        for folder in trusted_folders(&user, disk, env) {
            let path = folder.join(".codex").join("config.toml");
            layers.extend(Layer::read(disk, path).filter(|layer| layer.path != user.path));
        }
        layers.push(user);
        layers.extend(admin("config.toml"));
        Self(layers)
    }

    /// A user's file that cannot be read counts as an empty one.
    pub fn load(disk: &Disk, env: &Environment) -> Self {
        Self::around(Layer::of_user(disk, env), disk, env)
    }

    pub fn find(&self, keys: &[&str]) -> Option<(&Path, &Item)> {
        self.0
            .iter()
            .find_map(|layer| Some((&*layer.path, at(&layer.top, keys)?)))
    }

    /// The keys of a table, each once, with the strongest file that has it.
    pub fn keys(&self, table: &str) -> Vec<(&Path, &str)> {
        let mut seen = std::collections::HashSet::new();
        let mut keys = Vec::new();
        for layer in &self.0 {
            let entries = layer.top.get(table).and_then(Item::as_table_like);
            let names = entries
                .into_iter()
                .flat_map(|entries| entries.iter())
                .map(|(key, _)| key);
            keys.extend(names.filter(|key| seen.insert(*key)).map(|key| (&*layer.path, key)));
        }
        keys
    }
}

/// From the project up to its repository's top. A folder that the user has not rated is trusted as the repository is.
fn trusted_folders<'a>(user: &Layer, disk: &Disk, env: &'a Environment) -> Vec<&'a Path> {
    let mut folders: Vec<_> = env.project.ancestors().collect();
    let top = folders.iter().position(|folder| disk.exists(&folder.join(".git")));
    folders.truncate(top.unwrap_or(0) + 1);
    let level = |folder: &Path| at(&user.top, &["projects", folder.to_str()?, "trust_level"])?.as_str();
    let of_repository = folders.last().and_then(|top| level(top));
    folders.retain(|folder| env.trusted != Some(false) && level(folder).or(of_repository) == Some("trusted"));
    folders
}
