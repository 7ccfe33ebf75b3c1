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
use crate::agents::kit::edits::SettingsEdits;
use crate::agents::kit::headless::Headless;
use crate::agents::kit::program::Program;
use crate::agents::kit::settings::{Settings, folder_keys};
use crate::agents::kit::{Agent, AgentInfo, Basis, Renaming, Switch};
use crate::model::AgentId;

use super::kit::logs::Logs;
use crate::base::error::{Error, Result};
use crate::base::reason::{Code, Reason};
use crate::base::text::{self, escape_xml};
use crate::disk::{Disk, Document};
use crate::edit::Planner;
use crate::frontmatter::fence::{self, LOOSE};
use crate::frontmatter::{HIDE_KEY, Node, standard};
use crate::model::{Scope, Skill, Status, View};
use crate::os::environment::Environment;
use std::path::{Path, PathBuf};

pub struct Pi;

pub const ID: AgentId = AgentId::new("pi");

const FOLDER_VARIABLE: &str = "PI_CODING_AGENT_DIR";

/// The folder that holds a scope's settings, skills and packages.
fn base(env: &Environment, scope: Scope) -> PathBuf {
    match scope {
        Scope::User => env.folder(FOLDER_VARIABLE, ".pi/agent"),
        Scope::Project => env.project.join(".pi"),
    }
}

impl Agent for Pi {
    fn info(&self) -> &'static AgentInfo {
        &AgentInfo {
            id: ID,
            name: "Pi",
            basis: Basis::Recorded("1.11.0"),
            switch: Switch::OneCopy,
            can_hide: true,
            built_in: &[],
            precedence: "Pi keeps the first copy it finds: the project's, then yours, then packages, then added folders.",
            mcp_add: Some("pi mcp add skillscope --"),
            listing_notes: &[
                "Pi sends no listing at all unless its read or bash tool is on.",
                "Pi has no budget: every listed skill is sent in full with every request.",
            ],
        }
    }

    fn folder(&self, env: &Environment) -> PathBuf {
        env.folder(FOLDER_VARIABLE, ".pi")
    }

    fn program(&self) -> Option<Program> {
        Some(Program {
            command: "pi",
            package: "@earendil-works/pi-coding-agent",
        })
    }

    fn own_root(&self, env: &Environment, scope: Scope) -> PathBuf {
        base(env, scope).join("skills")
    }

    fn read(&self, _: &Disk, document: &Document, skill: &mut Skill) -> std::result::Result<(), Reason> {
        read(document, skill)
    }

    fn scan(&self, scan: &mut Scan) {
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

    fn expand(&self, view: &View, disk: &Disk, _: &Environment, call: &str) -> Result<String> {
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

    fn switch_off(&self, edits: &mut SettingsEdits, view: &View, skill: &Skill, scope: Option<Scope>) -> Result<()> {
        switches::off(edits, view.root_of(skill), skill, scope)
    }

    fn switch_on(&self, edits: &mut SettingsEdits, view: &View, skill: &Skill, scope: Option<Scope>) -> Result<()> {
        switches::on(edits, view.root_of(skill), skill, scope)
    }

    fn install_plugin<'a>(&self, id: &'a str, _: &'a str) -> Vec<Vec<&'a str>> {
        vec![vec!["pi", "install", id]]
    }

    fn switches_per_project(&self) -> bool {
        true
    }

    fn switched_on_here(&self, disk: &Disk, env: &Environment, _: &View, skills: &[&Skill]) -> Vec<PathBuf> {
        switches::forced_on_by_project(disk, env, skills)
    }

    fn projects(&self, disk: &Disk, env: &Environment) -> Vec<PathBuf> {
        folder_keys(&Settings::or_empty(disk, &trust::file(env)).value)
    }

    fn headless(&self) -> Option<&'static Headless> {
        Some(&headless::HEADLESS)
    }

    fn logs(&self, env: &Environment) -> Option<Logs> {
        Some(logs::logs(env))
    }

    fn follow(&self, plan: &mut Planner, renaming: &Renaming) -> Result<()> {
        switches::follow(plan, renaming)
    }

    fn trust(&self, plan: &mut Planner) -> Result<()> {
        trust::grant(plan)
    }

    fn add_root(&self, plan: &mut Planner, folder: &Path) -> Result<()> {
        switches::add_root(plan, folder)
    }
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
