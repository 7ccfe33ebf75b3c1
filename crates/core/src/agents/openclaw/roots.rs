//! Which of OpenClaw's own agents is in use, and the folders that it takes skills from.

use super::AGENT;
use super::config::{self, Config};
use crate::agents::kit::plugins::{self, Plugin};
use crate::agents::kit::settings::{Settings, strings};
use crate::base::reason::{Code, Reason};
use crate::base::{paths, pattern};
use crate::disk::Disk;
use crate::model::{Root, RootKind, Scope};
use crate::os::environment::Environment;
use serde_json::Value;
use std::path::{Path, PathBuf};

/// One of the agents that its settings define.
#[derive(Clone)]
pub struct Persona<'a> {
    id: String,
    pub entry: &'a Value,
    /// Where that entry is in the settings.
    pub keys: Vec<String>,
    workspace: PathBuf,
}

fn default_workspace(env: &Environment) -> PathBuf {
    let profile = env
        .var("OPENCLAW_PROFILE")
        .filter(|name| *name != "default" && env.var("OPENCLAW_STATE_DIR").is_none());
    let top = profile.map_or(config::state_folder(env), |name| {
        config::resolve(env, &format!("~/.openclaw-{name}"))
    });
    config::moved(env, "OPENCLAW_WORKSPACE_DIR").unwrap_or(top.join("workspace"))
}

pub fn personas<'a>(config: &'a Config, env: &Environment) -> Vec<Persona<'a>> {
    let agents = &config.value["agents"];
    let by_id = agents["entries"].as_object().into_iter().flatten();
    let mut roster = Vec::from_iter(by_id.map(|(id, entry)| (id.as_str(), entry, ["entries", id].map(str::to_owned))));
    if roster.is_empty() {
        let listed = agents["list"].as_array().into_iter().flatten().enumerate();
        roster.extend(listed.map(|(index, entry)| {
            (
                entry["id"].as_str().unwrap_or_default(),
                entry,
                ["list".into(), index.to_string()],
            )
        }));
    }
    if roster.is_empty() {
        roster.push(("main", &Value::Null, ["entries", "main"].map(str::to_owned)));
    }
    let is_alone = roster.len() == 1;
    let shared = agents["defaults"]["workspace"]
        .as_str()
        .map(|path| config::resolve(env, path));
    let persona = |(id, entry, keys): (&str, &'a Value, [String; 2])| {
        let id = id.to_lowercase();
        let workspace = match (entry["workspace"].as_str(), &shared) {
            (Some(own), _) => config::resolve(env, own),
            _ if is_alone || entry["default"] == true => shared.clone().unwrap_or_else(|| default_workspace(env)),
            (None, Some(shared)) => shared.join(&id),
            (None, None) => config::state_folder(env).join(format!("workspace-{id}")),
        };
        let keys = [&["agents".to_owned()][..], &keys].concat();
        Persona {
            id,
            entry,
            keys,
            workspace,
        }
    };
    roster.into_iter().map(persona).collect()
}

/// The one whose workspace holds the working folder, or else the default.
pub fn persona<'a>(config: &'a Config, disk: &Disk, env: &Environment) -> Persona<'a> {
    let all = personas(config, env);
    let around = all
        .iter()
        .filter(|persona| env.project.starts_with(disk.real(&persona.workspace)));
    let for_the_system = &config.value["agents"]["defaults"]["systemAgent"]["agentId"];
    (around
        .rev()
        .max_by_key(|persona| disk.real(&persona.workspace).iter().count()))
    .or_else(|| all.iter().find(|persona| persona.entry["default"] == true))
    .or_else(|| all.iter().find(|persona| *for_the_system == persona.id))
    .unwrap_or(&all[0])
    .clone()
}

/// Where a link in a root may lead.
#[derive(Clone, Copy, PartialEq)]
pub enum Links {
    Anywhere,
    InsideOrAllowed,
    Inside,
}

pub struct Source {
    pub root: Root,
    pub links: Links,
    pub plugin: Option<Plugin>,
}

/// Strongest first.
pub fn sources(config: &Config, persona: &Persona, disk: &Disk, env: &Environment) -> Vec<Source> {
    let source = |root, links| Source {
        root,
        links,
        plugin: None,
    };
    let in_workspace = |top: &Path| {
        let root = |path| Root::standard(top.join(path), Scope::User).labelled(env.language.local("Workspace"));
        ["skills", ".agents/skills"].map(|path| source(root(path), Links::InsideOrAllowed))
    };
    let mut all = Vec::from(in_workspace(&persona.workspace));
    // With its own folder moved, it leaves the shared one alone.
    if config::state_folder(env) == config::resolve(env, "~/.openclaw") {
        all.push(source(Root::shared(&env.home), Links::Anywhere));
    }
    all.push(source(
        Root::standard(AGENT.own_root(env, Scope::User), Scope::User),
        Links::Anywhere,
    ));
    let usual = || config::state_folder(env).join("agents").join(&persona.id).join("agent");
    let own_folder = persona.entry["agentDir"]
        .as_str()
        .map_or_else(usual, |path| config::resolve(env, path));
    let workshop = Root::new(own_folder.join("workshop-skills"), RootKind::Settings, Scope::User);
    all.extend(disk.is_folder(&workshop.path).then(|| source(workshop, Links::Inside)));
    all.extend(of_plugins(config, persona, disk, env));
    let added = strings(&config.value["skills"]["load"]["extraDirs"]).into_iter().rev();
    all.extend(added.map(|path| {
        source(
            Root::new(config::resolve(env, path), RootKind::Settings, Scope::User),
            Links::InsideOrAllowed,
        )
    }));
    let working = persona.entry["cwd"]
        .as_str()
        .or(config.value["agents"]["defaults"]["cwd"].as_str());
    all.extend(
        working
            .into_iter()
            .flat_map(|path| in_workspace(&config::resolve(env, path))),
    );
    all
}

/// A plugin's id and its roots.
fn contents(disk: &Disk, folder: &Path) -> (String, Vec<PathBuf>) {
    let roots = |named: Vec<&str>| Vec::from_iter(named.into_iter().map(|path| paths::tidy(&folder.join(path))));
    let native = Settings::or_empty(disk, &folder.join("openclaw.plugin.json")).value;
    if let Some(id) = native["id"].as_str() {
        return (id.to_owned(), roots(strings(&native["skills"])));
    }
    let manifests = [
        ".codex-plugin/plugin.json",
        ".cursor-plugin/plugin.json",
        ".claude-plugin/plugin.json",
    ];
    let manifest = plugins::first_present(disk, folder, &manifests);
    let mut named = plugins::declared(&manifest.value["skills"]);
    if named.is_empty() || !manifest.path.ends_with(manifests[0]) {
        named.insert(0, "skills");
    }
    let name = manifest.value["name"]
        .as_str()
        .map_or_else(|| paths::file_name(folder), str::to_owned);
    let id = pattern!("[^a-z0-9]+")
        .replace_all(&name.to_lowercase(), "-")
        .trim_matches('-')
        .to_owned();
    (id, roots(named))
}

fn of_plugins(config: &Config, persona: &Persona, disk: &Disk, env: &Environment) -> Vec<Source> {
    let settings = &config.value["plugins"];
    let named = strings(&settings["load"]["paths"])
        .into_iter()
        .map(|path| config::resolve(env, path));
    let in_workspace = disk.folders_in(&persona.workspace.join(".openclaw").join("extensions"));
    let installed = disk.folders_in(&config::state_folder(env).join("extensions"));
    let mut all: Vec<Source> = Vec::new();
    for folder in named.chain(in_workspace.iter().cloned()).chain(installed) {
        let (id, roots) = contents(disk, &folder);
        if all.iter().any(|known| known.root.label.as_ref() == Some(&id)) {
            continue;
        }
        let [allowed, denied] = ["allow", "deny"].map(|key| strings(&settings[key]));
        let stated = settings["entries"][&id]["enabled"].as_bool();
        let is_let_in = match allowed.is_empty() {
            true => stated == Some(true) || !in_workspace.contains(&folder),
            false => allowed.contains(&&*id),
        };
        let is_on = is_let_in && settings["enabled"] != false && stated != Some(false) && !denied.contains(&&*id);
        all.extend(
            roots
                .into_iter()
                .filter(|root| root.starts_with(&folder))
                .map(|root| Source {
                    root: Root::new(root, RootKind::Plugin, Scope::User).labelled(&id),
                    links: Links::InsideOrAllowed,
                    plugin: Some(Plugin {
                        entry: Reason::at(Code::PluginOff, &config.file).detail(&id),
                        id: id.clone(),
                        is_on,
                    }),
                }),
        );
    }
    all
}
