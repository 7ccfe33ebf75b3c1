//! Codex: nothing is shadowed, the frontmatter is read strictly, and hiding has a file of its own.

mod config;
mod headless;
mod layers;
mod listing;
mod logs;
mod read;

use super::kit::plugins::declared;
use super::kit::scan::{self, Scan};
use super::kit::settings::Settings;
use super::kit::walk::Walk;
use crate::agents::kit::headless::Headless;
use crate::agents::kit::program::Program;
use crate::agents::kit::{Agent, AgentInfo, Basis, Refusal, Renaming, Switch, Switching};
use crate::disk::{Disk, Document};
use crate::model::AgentId;

use super::kit::logs::Logs;
use crate::base::error::Result;
use crate::base::language::msg;
use crate::base::paths;
use crate::base::reason::{Code, Reason};
use crate::edit::Planner;
use crate::model::{Root, RootKind, Scope, Skill, Status};
use crate::os::environment::Environment;
use config::CodexConfig;
use std::path::{Path, PathBuf};

pub struct Codex;

pub const ID: AgentId = AgentId::new("codex");

const WALK: Walk = Walk {
    depths: 0..=6,
    linked_files: false,
    ..Walk::EVERYWHERE
};
/// Codex stops after this many folders in one root, the root included.
const FOLDER_LIMIT: usize = 2_000;

impl Agent for Codex {
    fn info(&self) -> &'static AgentInfo {
        &AgentInfo {
            id: ID,
            name: "Codex",
            basis: Basis::Recorded("0.177.3"),
            switch: Switch::OneCopy,
            can_hide: true,
            built_in: &[],
            precedence: "Codex lists every copy. A $name that fits more than one calls none of them.",
            mcp_add: Some("codex mcp add skillscope --"),
            listing_notes: &[
                "Without an account, Codex was seen to send names and paths but no descriptions, unless omit_skill_descriptions is false in its config.toml.",
                "The budget is 2% of the model's context. Over it, descriptions are shortened first, and then skills are left out.",
            ],
        }
    }

    fn folder(&self, env: &Environment) -> PathBuf {
        env.folder("CODEX_HOME", ".codex")
    }

    fn program(&self) -> Option<Program> {
        Some(Program {
            command: "codex",
            package: "@openai/codex",
        })
    }

    fn own_root(&self, env: &Environment, scope: Scope) -> PathBuf {
        if scope == Scope::User {
            self.folder(env)
        } else {
            env.project.join(".codex")
        }
        .join("skills")
    }

    fn read(&self, disk: &Disk, document: &Document, skill: &mut Skill) -> std::result::Result<(), Reason> {
        read::read(disk, None, document, skill)
    }

    fn scan(&self, scan: &mut Scan) {
        let (config, broken) = match CodexConfig::read(scan.disk, scan.env) {
            Ok(config) => (config, None),
            Err(problem) => (CodexConfig::default(), Some(problem)),
        };
        for root in roots(scan, &config) {
            let off = config.bundled_off.clone().filter(|_| root.kind == RootKind::BuiltIn);
            add(scan, root, off);
        }
        plugins(scan, &config);
        scan.merge_links();
        config.apply(&mut scan.view.skills);
        if let Some(problem) = broken {
            scan::overrule(
                &mut scan.view.skills,
                Status::Skipped,
                &Reason {
                    code: Code::SettingsBroken,
                    ..problem.clone()
                },
            );
            scan.view.problems.push(problem);
        }
        for copies in scan.namesakes() {
            for (position, &index) in copies.iter().enumerate() {
                let twin = Reason::at(
                    Code::ListedTwice,
                    &scan.view.skills[copies[usize::from(position == 0)]].path,
                );
                scan.view.skills[index].reason.get_or_insert(twin);
            }
        }
        listing::write(scan, &config);
    }

    fn switch(&self, plan: &mut Planner, asked: &Switching) -> Result<Vec<Refusal>> {
        let mut able = Vec::new();
        let mut refusals = Vec::new();
        for &skill in asked.skills {
            let has_entry = skill
                .reason
                .as_ref()
                .is_some_and(|reason| reason.code == Code::SwitchedOff);
            let lacking = match (asked.on, asked.scope) {
                (true, _) if !has_entry => msg!("switch this skill on by itself"),
                (true, Some(Scope::Project)) => msg!("switch a skill on for one project"),
                (false, Some(Scope::Project)) => {
                    msg!("switch a skill off for one project, since it ignores that setting there")
                }
                _ => {
                    able.push(skill);
                    continue;
                }
            };
            refusals.push(Refusal::of(skill, self.cannot(lacking)));
        }
        if !able.is_empty() {
            config::switch(plan, &able, asked.on)?;
        }
        Ok(refusals)
    }

    fn plugin_source(&self, disk: &Disk, env: &Environment, root: &Root) -> Option<String> {
        let config: toml_edit::DocumentMut = disk
            .read_settings(&self.folder(env).join("config.toml"))
            .ok()?
            .parse()
            .ok()?;
        let market = config
            .get("marketplaces")?
            .get(root.label.as_ref()?.rsplit_once('@')?.1)?;
        let source = market.get("source")?.as_str()?;
        (market.get("source_type")?.as_str()? != "local").then(|| source.to_owned())
    }

    fn install_plugin<'a>(&self, id: &'a str, source: &'a str) -> Vec<Vec<&'a str>> {
        super::kit::plugins::from_a_marketplace("codex", "add", id, source)
    }

    fn switch_plugin(&self, plan: &mut Planner, id: &str, on: bool, scope: Scope) -> Result<()> {
        if scope == Scope::Project {
            return Err(self.cannot(msg!("switch a plugin for one project")));
        }
        config::switch_plugin(plan, id, on)
    }

    fn hide(&self, plan: &mut Planner, skill: &Skill, hidden: bool) -> Result<()> {
        read::set_policy(plan, paths::parent(&skill.real), hidden)
    }

    fn projects(&self, disk: &Disk, env: &Environment) -> Vec<PathBuf> {
        CodexConfig::read(disk, env)
            .map(|config| config.projects)
            .unwrap_or_default()
    }

    fn headless(&self) -> Option<&'static Headless> {
        // On Windows it may run with no sandbox at all.
        (!crate::os::platform::IS_WINDOWS).then_some(&headless::HEADLESS)
    }

    fn logs(&self, env: &Environment) -> Option<Logs> {
        Some(logs::logs(env))
    }

    fn follow(&self, plan: &mut Planner, renaming: &Renaming) -> Result<()> {
        config::follow(plan, renaming)
    }
}

fn roots(scan: &Scan, config: &CodexConfig) -> Vec<Root> {
    let disk = scan.disk;
    let own = Codex.folder(scan.env).join("skills");
    let up_to = |is_marker: &dyn Fn(&Path) -> bool| {
        let is_top = |folder: &Path| config.root_markers.iter().any(|marker| is_marker(&folder.join(marker)));
        let folders = scan.ancestors(is_top);
        if folders.last().is_some_and(|top| is_top(top)) {
            folders
        } else {
            vec![scan.env.project.clone()]
        }
    };
    // An empty `.git` folder marks the root for `.agents` but not for `.codex`.
    let for_codex = up_to(&|marker| {
        disk.exists(marker)
            && !(marker.ends_with(".git") && disk.is_folder(marker) && !disk.exists(&marker.join("HEAD")))
    });
    let for_agents = up_to(&|marker| disk.exists(marker));
    let in_project = |folder: &PathBuf, name: &str| Root::standard(folder.join(name).join("skills"), Scope::Project);
    let mut roots: Vec<_> = for_codex
        .iter()
        .map(|folder| in_project(folder, ".codex"))
        .filter(|root| root.path != own)
        .collect();
    roots.extend([Root::standard(own.clone(), Scope::User), Root::shared(&scan.env.home)]);
    roots.push(Root::new(own.join(".system"), RootKind::BuiltIn, Scope::User));
    let admin = layers::admin_folder(scan.env);
    roots.extend(admin.map(|folder| Root::new(folder.join("skills"), RootKind::Managed, Scope::User)));
    roots.extend(for_agents.iter().rev().map(|folder| in_project(folder, ".agents")));
    roots
}

fn add(scan: &mut Scan, root: Root, off: Option<Reason>) {
    let disk = scan.disk;
    let mut found = WALK.through(disk, &root.path);
    if found.len() >= FOLDER_LIMIT {
        let entries = disk.list(&disk.real(&root.path)).unwrap_or_default();
        let mut folders = entries.iter().filter(|entry| {
            entry.kind != crate::os::files::Kind::File && !entry.name.as_encoded_bytes().starts_with(b".")
        });
        if let Some(first_unread) = folders.nth(FOLDER_LIMIT - 1) {
            let is_unread = |path: &Path| {
                path.strip_prefix(&root.path)
                    .is_ok_and(|rest| rest.iter().count() > 2 || rest.iter().next() >= Some(&first_unread.name))
            };
            for found in found
                .iter_mut()
                .filter(|found| found.skip.is_none() && is_unread(&found.path))
            {
                found.skip = Some(Reason::from(Code::TooMany).detail("2,000"));
            }
        }
    }
    let enclosure = (!found.is_empty()).then(|| read::Enclosure::of(disk, &root.path));
    let skills = scan.add(root, found, |document: &_, skill: &mut Skill| {
        read::read(disk, enclosure.as_ref(), document, skill)
    });
    if let Some(off) = off {
        scan::overrule(skills, Status::Disabled, &off);
    }
}

/// Plugins are read from the cache: the version named `local`, else the highest.
fn plugins(scan: &mut Scan, config: &CodexConfig) {
    for plugin in config.plugins.iter().filter(|plugin| !plugin.marketplace().is_empty()) {
        let versions = scan.disk.folders_in(
            &Codex
                .folder(scan.env)
                .join("plugins")
                .join("cache")
                .join(plugin.marketplace())
                .join(plugin.name()),
        );
        let rank = |folder: &PathBuf| {
            let version = paths::file_name(folder);
            (
                version == "local",
                version.parse::<node_semver::Version>().ok(),
                version,
            )
        };
        let Some(folder) = versions.into_iter().max_by_key(rank) else {
            scan.missing_plugin(plugin);
            continue;
        };
        let manifest = read::plugin_manifest(scan.disk, &folder)
            .unwrap_or_else(|| Settings::empty(&folder))
            .value;
        let mut named = declared(&manifest["skills"]);
        named.extend(named.is_empty().then_some("skills"));
        scan.plugin(plugin, |scan| {
            for path in named {
                let root = Root::new(paths::tidy(&folder.join(path)), RootKind::Plugin, Scope::User);
                add(scan, root.labelled(&plugin.id), config.plugins_off.clone());
            }
        });
    }
}
