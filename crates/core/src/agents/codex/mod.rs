//! Codex: nothing is shadowed, the frontmatter is read strictly, and hiding has a file of its own.

mod config;
mod headless;
mod layers;
mod limits;
mod listing;
mod logs;
mod plugins;
mod read;

use super::kit::plugins::from_a_marketplace;
use super::kit::scan::{self, Scan};
use super::kit::walk::Walk;
use super::kit::{
    Abilities, Agent, Evidence, Loader, OwnSwitches, Places, Plugins, Refusal, Switch, Switches, Switching, Write,
};
use crate::agents::kit::program::Program;
use crate::disk::Disk;
use crate::model::AgentId;

use crate::base::error::Result;
use crate::base::language::msg;
use crate::base::paths;
use crate::base::reason::{Code, Reason};
use crate::edit::Planner;
use crate::model::{Root, RootKind, Scope, Skill, Status};
use crate::os::environment::Environment;
use config::CodexConfig;
use std::path::{Path, PathBuf};

pub const ID: AgentId = AgentId::new("codex");

const WALK: Walk = Walk {
    depths: 0..=6,
    linked_files: false,
    ..Walk::EVERYWHERE
};

pub static AGENT: Agent = Agent {
    id: ID,
    name: "Codex",
    initials: Some("Cx"),
    evidence: Evidence::Recorded,
    program: Some(Program {
        command: "codex",
        package: "@openai/codex",
        checked: "0.177.3",
    }),
    places: Places::at("${CODEX_HOME:-~/.codex}", ".codex/skills"),
    loader: Loader::Own {
        scan,
        read: |disk, document, skill| read::read(disk, None, document, skill),
    },
    switches: Switches::Own(OwnSwitches {
        reach: Switch::OneCopy,
        write: Write::Together(switch),
        follow: config::follow,
        per_project: None,
    }),
    can_hide: true,
    precedence: "Codex lists every copy. A $name that fits more than one calls none of them.",
    listing_notes: &[
        "Without an account, Codex was seen to send names and paths but no descriptions, unless omit_skill_descriptions is false in its config.toml.",
        "The budget is 2% of the model's context. Over it, descriptions are shortened first, and then skills are left out.",
    ],
    plugins: Plugins {
        switch: Some(switch_plugin),
        source: plugin_source,
        install: |id, source| from_a_marketplace("codex", "add", id, source),
    },
    abilities: Abilities {
        mcp_add: Some("codex mcp add skillscope --"),
        hide: Some(|plan, skill, hidden| read::set_policy(plan, paths::parent(&skill.real), hidden)),
        projects,
        logs: Some(logs::logs),
        // On Windows it may run with no sandbox at all.
        headless: if crate::os::platform::IS_WINDOWS {
            None
        } else {
            Some(&headless::HEADLESS)
        },
        ..Abilities::NONE
    },
    ..Agent::USUAL
};

fn scan(scan: &mut Scan) {
    let (config, broken) = match CodexConfig::read(scan.disk, scan.env) {
        Ok(config) => (config, None),
        Err(problem) => (CodexConfig::default(), Some(problem)),
    };
    for root in roots(scan, &config) {
        let off = config.bundled_off.clone().filter(|_| root.kind == RootKind::BuiltIn);
        add(scan, root, off);
    }
    plugins::load(scan, &config);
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

fn switch(plan: &mut Planner, asked: &Switching) -> Result<Vec<Refusal>> {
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
        refusals.push(Refusal::of(skill, AGENT.cannot(lacking)));
    }
    if !able.is_empty() {
        config::switch(plan, &able, asked.on)?;
    }
    Ok(refusals)
}

fn plugin_source(disk: &Disk, env: &Environment, root: &Root) -> Option<String> {
    let config: toml_edit::DocumentMut = disk
        .read_settings(&AGENT.folder(env).join("config.toml"))
        .ok()?
        .parse()
        .ok()?;
    let market = config
        .get("marketplaces")?
        .get(root.label.as_ref()?.rsplit_once('@')?.1)?;
    let source = market.get("source")?.as_str()?;
    (market.get("source_type")?.as_str()? != "local").then(|| source.to_owned())
}

fn switch_plugin(plan: &mut Planner, id: &str, on: bool, scope: Scope) -> Result<()> {
    if scope == Scope::Project {
        return Err(AGENT.cannot(msg!("switch a plugin for one project")));
    }
    config::switch_plugin(plan, id, on)
}

fn projects(disk: &Disk, env: &Environment) -> Vec<PathBuf> {
    CodexConfig::read(disk, env)
        .map(|config| config.projects)
        .unwrap_or_default()
}

fn roots(scan: &Scan, config: &CodexConfig) -> Vec<Root> {
    let disk = scan.disk;
    let own = AGENT.folder(scan.env).join("skills");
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
    roots.push(Root::new(
        layers::admin_folder(scan.env).join("skills"),
        RootKind::Managed,
        Scope::User,
    ));
    roots.extend(for_agents.iter().rev().map(|folder| in_project(folder, ".agents")));
    roots
}

fn add(scan: &mut Scan, root: Root, off: Option<Reason>) {
    let disk = scan.disk;
    let mut found = WALK.through(disk, &root.path);
    limits::pass_over_the_excess(disk, &root.path, &mut found);
    let enclosure = (!found.is_empty()).then(|| read::Enclosure::of(disk, &root.path));
    let skills = scan.add(root, found, |document: &_, skill: &mut Skill| {
        read::read(disk, enclosure.as_ref(), document, skill)
    });
    if let Some(off) = off {
        scan::overrule(skills, Status::Disabled, &off);
    }
}
