//! The Library, our own registry: four layers, of which the first to have a name wins. It reads as Pi does.

use super::kit::scan::{self, Scan};
use super::kit::{
    Agent, Evidence, Loader, OwnSwitches, Place, Places, Refusal, Renaming, Switch, Switches, Switching, Write,
};
use super::{claude, pi};
use crate::base::error::{Error, Result};
use crate::base::reason::{Code, Reason};
use crate::base::text::{escape_xml, js_len};
use crate::disk::{Disk, Document, built_in};
use crate::edit::Planner;
use crate::frontmatter::fence::LOOSE;
use crate::frontmatter::{Node, Value};
use crate::model::{AgentId, Root, RootKind, Scope, Skill, Status};
use crate::os::environment::Environment;
use crate::store::LIBRARY_FOLDER;
use crate::store::config::{self, Config};
use crate::store::library_settings::{LibrarySettings, ToolName};
use std::collections::HashSet;
use std::path::{Path, PathBuf};

pub const ID: AgentId = AgentId::new("library");

/// What the server's instructions say before the listing.
pub const OPENING: &str = "Skills are instructions for particular tasks. When a task fits one below, call read_skill with its name and follow it.\n\n";
/// Claude Code drops whatever a server's instructions have beyond this many UTF-16 units.
const CLAUDE_LIMIT: usize = 4_096;

pub static AGENT: Agent = Agent {
    id: ID,
    name: "Library",
    initials: Some("Li"),
    evidence: Evidence::Source,
    places: Places {
        folder: Place::By(|env| env.data_folder().join(LIBRARY_FOLDER)),
        is_installed: Some(is_installed),
        user_root: Some(Place::By(|env| AGENT.folder(env).join("custom"))),
        install_root: Some(Place::By(|env| AGENT.folder(env).join("host"))),
        ..Places::USUAL
    },
    loader: Loader::Own {
        scan,
        read: |_, document, skill| pi::read(document, skill),
    },
    switches: Switches::Own(OwnSwitches {
        reach: Switch::OneCopy,
        write: Write::Together(switch),
        follow,
        per_project: None,
    }),
    can_hide: true,
    precedence: "The Library keeps the copy in the highest-priority layer: workspace, built in, host, then custom.",
    listing_notes: &[
        "An agent gets this listing when it connects to the Library, in the server's instructions.",
        "Claude Code takes only the first 4,096 characters of them. A longer listing therefore starts with all names.",
    ],

    ..Agent::USUAL
};

fn is_installed(disk: &Disk, env: &Environment) -> bool {
    disk.is_folder(&AGENT.folder(env))
        || Config::on(disk, env).is_ok_and(|config| config.library != LibrarySettings::default())
}

fn scan(scan: &mut Scan) {
    let disk = scan.disk;
    let env = scan.env;
    let file = config::file(scan.env);
    let config = Config::on(disk, env).map_err(|error| match error {
        Error::BadSettings { line, cause, .. } => Reason::at(Code::SettingsFatal, &file).line(line).detail(cause),
        other => Reason::at(Code::SettingsFatal, &file).detail(other),
    });
    let settings = config.clone().unwrap_or_default().library;
    for root in roots(env, &settings) {
        let walk = if root.path.ends_with(".agents/skills") {
            &pi::SHARED
        } else {
            &pi::OWN
        };
        let is_off = root.kind == RootKind::BuiltIn && !settings.builtin;
        let skills = scan.root(root, walk, |document, skill| {
            read(document, skill, &settings.environment)
        });
        if is_off {
            scan::overrule(
                skills,
                Status::Disabled,
                &Reason::at(Code::SkillsOff, &file).detail("builtin"),
            );
        }
    }
    let missing = settings
        .host_dirs
        .iter()
        .filter(|folder| !disk.exists(&env.resolve(folder, &env.home)));
    scan.view
        .problems
        .extend(missing.map(|folder| Reason::at(Code::PathMissing, &file).detail(folder)));
    scan.merge_links();
    let off: HashSet<_> = settings.disabled.iter().map(|entry| real(disk, env, entry)).collect();
    for skill in scan
        .view
        .skills
        .iter_mut()
        .filter(|skill| skill.status != Status::Skipped && off.contains(&skill.real))
    {
        skill.judge(Status::Disabled, Reason::at(Code::SwitchedOff, &file));
    }
    if let Err(problem) = config {
        scan::overrule(
            &mut scan.view.skills,
            Status::Skipped,
            &Reason::at(Code::SettingsBroken, &file),
        );
        scan.view.problems.push(problem);
    }
    scan.first_of_each_name_wins();
    for reason in scan.view.skills.iter_mut().filter_map(|skill| skill.reason.as_mut()) {
        if reason.code == Code::NameTaken && reason.path.as_deref().is_some_and(built_in::holds) {
            reason.code = Code::NameBuiltIn;
        }
    }
    for (index, key) in scan
        .listed()
        .into_iter()
        .filter_map(|index| Some((index, settings.against_listing()?)))
    {
        scan.view.skills[index].judge(Status::Hidden, Reason::at(Code::ListingOff, &file).detail(key));
    }
    scan.list(&scan.listed(), |skill| {
        let [name, description] = [&skill.name, skill.described()].map(escape_xml);
        format!("  <skill>\n    <name>{name}</name>\n    <description>{description}</description>\n  </skill>\n")
    });
    allow_for_a_cut(scan, settings.offers(ToolName::ListSkills));
}

fn switch(plan: &mut Planner, asked: &Switching) -> Result<Vec<Refusal>> {
    let env = plan.env;
    let disk = plan.disk.clone();
    edit_config(plan, |config| {
        let settings = &mut config.library;
        if asked.on {
            let files: HashSet<_> = asked.skills.iter().map(|skill| &skill.real).collect();
            settings
                .disabled
                .retain(|entry| !files.contains(&real(&disk, env, entry)));
            settings.builtin |= files.iter().any(|file| built_in::holds(file));
        } else {
            settings
                .disabled
                .extend(asked.skills.iter().map(|skill| env.show_from_home(&skill.path)));
        }
    })?;
    Ok(Vec::new())
}

fn follow(plan: &mut Planner, renaming: &Renaming) -> Result<()> {
    let env = plan.env;
    let renamed = |entry: &str| {
        renaming
            .files
            .iter()
            .find(|(old, _)| *old == env.resolve(entry, &env.home))
    };
    let is_named = |config: Config| config.library.disabled.iter().any(|entry| renamed(entry).is_some());
    if !Config::on(&plan.disk, env).is_ok_and(is_named) {
        return Ok(());
    }
    edit_config(plan, |config| {
        for entry in &mut config.library.disabled {
            *entry = renamed(entry).map_or(entry.clone(), |(_, new)| env.show_from_home(new));
        }
    })
}

/// Strongest first.
fn roots(env: &Environment, settings: &LibrarySettings) -> Vec<Root> {
    let folders =
        |written: &[String], base: &Path| written.iter().map(|text| env.resolve(text, base)).collect::<Vec<_>>();
    let workspace = [AGENT.own_root(env, Scope::Project)]
        .into_iter()
        .chain(folders(&settings.workspace_dirs, &env.project));
    let host = folders(&settings.host_dirs, &env.home)
        .into_iter()
        .chain(AGENT.install_root(env));
    workspace
        .map(|path| Root::standard(path, Scope::Project).labelled(env.language.local("Workspace")))
        .chain([Root::new(built_in::ROOT.into(), RootKind::BuiltIn, Scope::User)])
        .chain(host.map(|path| Root::standard(path, Scope::User).labelled(env.language.local("Host"))))
        .chain([Root::standard(AGENT.own_root(env, Scope::User), Scope::User).labelled(env.language.local("Custom"))])
        .collect()
}

/// A listing that may be cut starts with all names, and with how to get the rest.
fn allow_for_a_cut(scan: &mut Scan, can_search: bool) {
    let listed = scan.listed();
    let view = &mut scan.view;
    let length = |skill: &Skill| skill.entry.as_ref().map_or(0, |entry| entry.length as usize);
    let entries: usize = view.skills.iter().map(length).sum();
    if js_len(OPENING) + js_len(&view.frame.0) + entries + js_len(&view.frame.1) <= CLAUDE_LIMIT {
        return;
    }
    let names: Vec<_> = listed
        .iter()
        .map(|&index| escape_xml(&view.skills[index].name))
        .collect();
    let search = if can_search {
        "If this text is cut short, call list_skills to find the one that fits. "
    } else {
        ""
    };
    view.frame
        .0
        .insert_str(0, &format!("{search}All skills: {}\n\n", names.join(", ")));
    if !claude::AGENT.is_installed(scan.disk, scan.env) {
        return;
    }
    let mut used = js_len(OPENING) + js_len(&view.frame.0);
    for index in listed {
        let skill = &mut view.skills[index];
        used += length(skill);
        if used > CLAUDE_LIMIT {
            skill
                .warnings
                .push(Reason::from(Code::CutInstructions).detail(CLAUDE_LIMIT));
        }
    }
}

fn real(disk: &Disk, env: &Environment, entry: &str) -> PathBuf {
    disk.real(&env.resolve(entry, &env.home))
}

fn read(document: &Document, skill: &mut Skill, environment: &str) -> std::result::Result<(), Reason> {
    pi::read(document, skill)?;
    let fields = scan::strict_fields(document, scan::yaml_range(document, &LOOSE)?)?;
    for (key, here, code) in [
        ("platforms", crate::os::platform::NAMES, Code::OtherPlatform),
        ("environments", &[environment], Code::OtherEnvironment),
    ] {
        let wanted: Vec<_> = match fields.get(key) {
            Some(Node {
                value: Value::List(items),
                ..
            }) => items.iter().filter_map(Node::scalar).collect(),
            other => other
                .and_then(Node::text)
                .unwrap_or_default()
                .split([',', ' '])
                .filter(|word| !word.is_empty())
                .collect(),
        };
        if !wanted.is_empty()
            && !wanted
                .iter()
                .any(|word| here.iter().any(|here| word.eq_ignore_ascii_case(here)))
        {
            skill.judge(
                Status::Skipped,
                Reason::from(code).line(fields.line_of(key)).detail(wanted.join(", ")),
            );
            break;
        }
    }
    Ok(())
}

/// Changes our own configuration as part of a plan, so that it can be previewed and undone.
fn edit_config(plan: &mut Planner, change: impl FnOnce(&mut Config)) -> Result<()> {
    let path = config::file(plan.env);
    let (_, Some(text)) = config::edited(&plan.disk, plan.env, change)? else {
        return Ok(());
    };
    let before = plan.read_if_present(&path)?;
    plan.replace(&path, before, text.into_bytes())
}
