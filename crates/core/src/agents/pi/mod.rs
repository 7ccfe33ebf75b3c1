//! Pi, the reference agent: the first copy of a name wins, in the order of its sources.

mod headless;
mod logs;
mod packages;
mod patterns;
mod settings;
mod sources;
mod switches;
mod trust;

pub(super) use sources::{OWN, SHARED};

use super::kit::scan::{self, Scan};
use super::kit::{
    Abilities, Agent, Evidence, Loader, OwnSwitches, PerProject, Place, Places, Plugins, Switch, Switches, Write,
};
use crate::agents::kit::program::Program;
use crate::agents::kit::settings::{Settings, folder_keys};
use crate::model::AgentId;

use crate::base::error::{Error, Result};
use crate::base::reason::{Code, Reason};
use crate::base::text::{self, escape_xml};
use crate::disk::{Disk, Document};
use crate::frontmatter::fence::{self, LOOSE};
use crate::frontmatter::{HIDE_KEY, Node, standard};
use crate::model::{Scope, Skill, Status, View};
use crate::os::environment::Environment;
use std::path::PathBuf;

pub const ID: AgentId = AgentId::new("pi");

const FOLDER_VARIABLE: &str = "PI_CODING_AGENT_DIR";

/// The folder that holds a scope's settings, skills and packages.
fn base(env: &Environment, scope: Scope) -> PathBuf {
    match scope {
        Scope::User => env.folder(FOLDER_VARIABLE, ".pi/agent"),
        Scope::Project => env.project.join(".pi"),
    }
}

pub static AGENT: Agent = Agent {
    id: ID,
    name: "Pi",
    evidence: Evidence::Recorded,
    program: Some(Program {
        command: "pi",
        package: "@earendil-works/pi-coding-agent",
        checked: "1.11.0",
    }),
    places: Places {
        folder: Place::By(|env| env.folder(FOLDER_VARIABLE, ".pi")),
        user_root: Some(Place::By(|env| base(env, Scope::User).join("skills"))),
        project_root: ".pi/skills",
        ..Places::USUAL
    },
    loader: Loader::Own {
        scan,
        read: |_, document, skill| read(document, skill),
    },
    switches: Switches::Own(OwnSwitches {
        reach: Switch::OneCopy,
        write: Write::Each {
            off: |edits, view, skill, scope| switches::off(edits, view.root_of(skill), skill, scope),
            on: |edits, view, skill, scope| switches::on(edits, view.root_of(skill), skill, scope),
        },
        follow: switches::follow,
        per_project: Some(PerProject {
            switched_on: |disk, env, _, skills| switches::forced_on_by_project(disk, env, skills),
            ..PerProject::OFF_ONLY
        }),
    }),
    can_hide: true,
    precedence: "Pi keeps the first copy it finds: the project's, then yours, then packages, then added folders.",
    listing_notes: &[
        "Pi sends no listing at all unless its read or bash tool is on.",
        "Pi has no budget: every listed skill is sent in full with every request.",
    ],
    plugins: Plugins {
        install: |id, _| vec![vec!["pi", "install", id]],
        ..Plugins::NONE
    },
    abilities: Abilities {
        mcp_add: Some("pi mcp add skillscope --"),
        expand: Some(expand),
        trust: Some(trust::grant),
        add_root: Some(switches::add_root),
        projects,
        logs: Some(logs::logs),
        headless: Some(&headless::HEADLESS),
        ..Abilities::NONE
    },
    ..Agent::USUAL
};

fn scan(scan: &mut Scan) {
    let user = settings::load(scan, Scope::User);
    scan.view.trusted = trust::decide(scan, &user);
    let project = settings::load(scan, Scope::Project);
    let heeded = [scan.view.trusted.then_some(&project), Some(&user)];
    scan.view.suggests_commands = Some(
        heeded
            .iter()
            .flatten()
            .find_map(|settings| settings.suggests_commands)
            .unwrap_or(true),
    );
    sources::load(scan, &user, &project);
    scan.first_of_each_name_wins();
    scan.list(&scan.listed(), |skill| {
        scan::xml_entry(
            &escape_xml(&skill.name),
            &escape_xml(skill.described()),
            &escape_xml(&crate::base::paths::text(&skill.path)),
        )
    });
}

fn expand(view: &View, disk: &Disk, call: &str) -> Result<String> {
    let call = call.strip_prefix("/skill:").unwrap_or(call);
    let (name, arguments) = call.split_once(' ').unwrap_or((call, ""));
    let Some(skill) = view
        .skills
        .iter()
        .find(|skill| skill.status.is_loaded() && skill.name == name)
    else {
        return Ok(format!("/skill:{call}"));
    };
    let file = text::with_lf(&disk.read_text(&skill.path).map_err(Error::reading(&skill.path))?);
    let location = skill.path.display();
    let folder = skill.folder().display();
    let body = text::js_trim(fence::body(&file));
    let block = format!(
        "<skill name=\"{name}\" location=\"{location}\">\nReferences are relative to {folder}.\n\n{body}\n</skill>"
    );
    Ok(match text::js_trim(arguments) {
        "" => block,
        arguments => format!("{block}\n\n{arguments}"),
    })
}

fn projects(disk: &Disk, env: &Environment) -> Vec<PathBuf> {
    folder_keys(&Settings::or_empty(disk, &trust::file(env)).value)
}

pub(super) fn read(document: &Document, skill: &mut Skill) -> std::result::Result<(), Reason> {
    let mut range = scan::yaml_range(document, &LOOSE)?;
    // Pi cuts off the last line end, which shows only in a `|+` block that ends in a blank line.
    let end = text::line_end(&document.head);
    if document.head[range.clone()]
        .strip_suffix(end)
        .is_some_and(|rest| rest.ends_with(end))
    {
        range.end -= end.len();
    }
    let fields = scan::strict_fields(document, range.clone())?;
    if let Some(flood) = document
        .yaml(range)
        .as_ref()
        .as_ref()
        .ok()
        .and_then(|yaml| yaml.alias_flood.clone())
    {
        return Err(flood);
    }
    let description = fields
        .get("description")
        .and_then(Node::shared_text)
        .unwrap_or_default();
    match standard::description_fault(&description).map(|fault| fault.line(fields.line_of("description"))) {
        Some(fault) if fault.code == Code::NoDescription => return Err(fault),
        fault => skill.warnings.extend(fault),
    }
    skill.description = Some(description);
    if let Some(name) = fields.get("name").and_then(Node::text).filter(|name| !name.is_empty()) {
        skill.name = name.to_owned();
    }
    skill.warnings.extend(
        standard::name_faults(&skill.name)
            .into_iter()
            .map(|fault| fault.line(fields.line_of("name"))),
    );
    let flag = |code| Reason::from(code).line(fields.line_of(HIDE_KEY));
    match fields.get(HIDE_KEY) {
        Some(value) if value.is_true() => skill.judge(Status::Hidden, flag(Code::HideFlag)),
        Some(value) if crate::frontmatter::means_yes(value) => skill.warnings.push(flag(Code::HideFlagNotBoolean)),
        _ => {}
    }
    Ok(())
}
