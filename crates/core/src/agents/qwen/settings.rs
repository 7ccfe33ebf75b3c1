//! Qwen Code's four settings files. Their lists add up, and a project's count only if it is trusted.

use super::AGENT;
use crate::agents::kit::settings::{Dialect, Settings, strings};
use crate::agents::kit::table::Reach;
use crate::agents::kit::{Place, SwitchFiles, edits, extensions, variables};
use crate::base::error::Result;
use crate::disk::Disk;
use crate::edit::Planner;
use crate::os::environment::Environment;
use crate::os::platform;
use std::path::PathBuf;

pub const ADMIN_FOLDER: Place = Place::At(platform::pick(
    "/etc/qwen-code",
    "/Library/Application Support/QwenCode",
    r"C:\ProgramData\qwen-code",
));

pub const FILES: SwitchFiles = SwitchFiles {
    keys: &["skills", "disabled"],
    dialect: Dialect::Commented,
    key_of: |name| name.trim().to_lowercase(),
    user: |_, env| user_file(env),
    project: Some(project_file),
    admin: |_, env| admin_files(env).into(),
};

pub fn user_file(env: &Environment) -> PathBuf {
    AGENT.folder(env).join("settings.json")
}

fn project_file(disk: &Disk, env: &Environment) -> Vec<PathBuf> {
    let folders = Reach::Here.folders(disk, env).into_iter();
    let trusted = folders.filter(|_| is_trusted(disk, env));
    trusted
        .map(|folder| folder.join(".qwen").join("settings.json"))
        .collect()
}

/// The administrator's defaults, and their settings.
fn admin_files(env: &Environment) -> [PathBuf; 2] {
    let moved = |variable| env.var(variable).map(|path| env.resolve(path, &env.project));
    let settings = moved("QWEN_CODE_SYSTEM_SETTINGS_PATH").unwrap_or(ADMIN_FOLDER.path(env).join("settings.json"));
    let defaults = moved("QWEN_CODE_SYSTEM_DEFAULTS_PATH").unwrap_or(settings.with_file_name("system-defaults.json"));
    [defaults, settings]
}

fn trust_file(env: &Environment) -> PathBuf {
    let moved = env.var("QWEN_CODE_TRUSTED_FOLDERS_PATH");
    moved.map_or(AGENT.folder(env).join("trustedFolders.json"), |path| {
        env.resolve(path, &env.project)
    })
}

/// It asks for trust only if a setting says so. The nearest rule decides, and of two a refusal.
pub fn is_trusted(disk: &Disk, env: &Environment) -> bool {
    let read = |file: &PathBuf| Settings::read(disk, file, FILES.dialect).unwrap_or_default().value;
    let [defaults, system] = admin_files(env);
    let asks = |file: &PathBuf| read(file)["security"]["folderTrust"]["enabled"].as_bool();
    if [system, user_file(env), defaults].iter().find_map(asks) != Some(true) {
        return true;
    }
    env.trusted.unwrap_or_else(|| {
        let rules = read(&trust_file(env));
        let covering = extensions::trust_rules(disk, env, &rules).into_iter();
        let nearest = covering.max_by_key(|(_, folder, trusts)| (folder.iter().count(), !trusts));
        nearest.is_some_and(|(.., trusts)| trusts)
    })
}

pub fn trust(plan: &mut Planner) -> Result<()> {
    let env = plan.env;
    let grant = |root: &mut _| edits::set(root, &[], &env.project.to_string_lossy(), Some("TRUST_FOLDER".into()));
    edits::editing(plan, |edits| edits.edit(&trust_file(env), FILES.dialect, grant))
}

/// The weakest first, with variables filled in.
pub struct Layers(Vec<Settings>);

impl Layers {
    pub fn read(disk: &Disk, env: &Environment) -> Self {
        let [defaults, system] = admin_files(env);
        let files = [vec![defaults, user_file(env)], project_file(disk, env), vec![system]].concat();
        let own = variables::in_env_file(disk, &AGENT.folder(env).join(".env"));
        let fill = |text: &str| variables::filled(text, |name| env.var(name).or(own.get(name).map(String::as_str)));
        let mut layers = Vec::from_iter(files.iter().flat_map(|file| Settings::read(disk, file, FILES.dialect)));
        (layers.iter_mut()).for_each(|layer| variables::fill_all(&mut layer.value, &fill));
        Self(layers)
    }

    /// The entries of one of the lists under `skills`, each with its file.
    pub fn list(&self, key: &str) -> Vec<(&Settings, &str)> {
        let mut all = Vec::new();
        for file in &self.0 {
            all.extend(
                strings(&file.value["skills"][key])
                    .into_iter()
                    .map(|entry| (file, entry.trim())),
            );
        }
        all
    }
}
