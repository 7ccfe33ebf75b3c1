//! Qwen Code: one level deep, the working folder only, and forgiving of bad YAML.

mod extensions;
mod settings;

use super::kit::hooks::StartHooks;
use super::kit::program::Program;
use super::kit::scan;
use super::kit::scan::{Scan, wrong_type};
use super::kit::settings::Dialect;
use super::kit::table::{self, OnBadYaml, Reach, Reading, RootSource, Table};
use super::kit::walk::Walk;
use super::kit::{Abilities, Agent, Evidence, Loader, Places, Switches};
use crate::base::reason::{Code, Reason};
use crate::base::{pattern, text};
use crate::frontmatter::fence::Fences;
use crate::frontmatter::{HIDE_KEY, Node, Value};
use crate::model::View;
use crate::model::{AgentId, Root, RootKind, Scope, Skill, Status};
use settings::Layers;
use std::collections::HashMap;

pub const ID: AgentId = AgentId::new("qwen");

pub static AGENT: Agent = Agent {
    id: ID,
    name: "Qwen Code",
    evidence: Evidence::Recorded,
    program: Some(Program {
        command: "qwen",
        package: "@qwen-code/qwen-code",
        checked: "0.24.4",
    }),
    places: Places {
        admin: Some(settings::ADMIN_FOLDER),
        ..Places::at("${QWEN_HOME:-~/.qwen}", ".qwen/skills")
    },
    loader: Loader::Table(TABLE),
    switches: Switches::InSettings(settings::FILES),
    can_hide: true,
    precedence: "In Qwen Code the project's copy beats yours, and .qwen/skills beats .agents/skills.",
    listing_notes: &[
        "Past 8,000 characters, most of which its own skills take, Qwen Code sends only the first line of each description.",
    ],
    abilities: Abilities {
        trust: Some(settings::trust),
        start_hooks: Some(|env| StartHooks::new(settings::user_file(env), Dialect::Commented)),
        ..Abilities::NONE
    },
    ..Agent::USUAL
};

const TABLE: Table = Table {
    sources: &[
        RootSource::Project(Reach::Here, &[".qwen", ".agents"]),
        RootSource::Own,
        RootSource::Shared,
        RootSource::Load(load_the_rest),
    ],
    walk: Walk {
        depths: 1..=1,
        dot_folders: true,
        opens_by_name: true,
        ..Walk::EVERYWHERE
    },
    reading: Reading {
        fences: Fences {
            bom: true,
            lone_cr: true,
            opens: |line| (line == "---").then_some(3),
            closes: |line| (line == "---").then_some(0),
            may_stay_open: false,
            blank_lines_first: false,
        },
        on_bad_yaml: OnBadYaml::ReadLines,
        wants_indents: true,
        takes_any_value: true,
        judge,
        ..Reading::STANDARD
    },
    finish: Some(|scan| {
        let layers = Layers::read(scan.disk, scan.env);
        switch_off(scan, &layers);
        fit_listing(scan, &layers);
    }),
    entry,
    ..Table::USUAL
};

/// In characters of entries. Past it, descriptions are cut to their first line, and nothing is left out.
const BUDGET: usize = 8_000;
/// What the bundled skills take of that.
const BUNDLED: usize = 5_856;

/// The word for where a skill comes from.
fn level(root: &Root) -> &'static str {
    match (root.kind, root.scope) {
        (RootKind::Plugin, _) => "extension",
        (_, Scope::User) => "user",
        (_, Scope::Project) => "project",
    }
}

/// Added folders and extensions. A level that is switched off is not read, and so shadows nothing.
fn load_the_rest(scan: &mut Scan) {
    let Scan { disk, env, .. } = *scan;
    scan.view.trusted = settings::is_trusted(disk, env);
    let layers = Layers::read(disk, env);
    for (_, path) in layers.list("directories") {
        TABLE.add(
            &AGENT,
            scan,
            Root::new(env.resolve(path, &env.project), RootKind::Settings, Scope::User),
        );
    }
    extensions::load(scan, &layers);
    for (file, word) in layers.list("disabledLevels") {
        let View { roots, skills, .. } = &mut scan.view;
        for skill in skills
            .chunk_by_mut(|one, other| one.root == other.root)
            .filter(|skills| level(&roots[skills[0].root]) == word)
        {
            scan::overrule(skill, Status::Disabled, &file.reason_at(Code::SkillsOff, word));
        }
    }
    let is_set = |name: &&str| {
        env.var(name)
            .is_some_and(|value| ["1", "true", "yes", "on"].contains(&&*value.trim().to_lowercase()))
    };
    if let Some(name) = ["QWEN_CODE_SAFE_MODE", "QWEN_CODE_SIMPLE"].into_iter().find(is_set) {
        scan::overrule(
            &mut scan.view.skills,
            Status::Disabled,
            &Reason::from(Code::OffByVariable).detail(name),
        );
    }
}

/// An extension's skill answers to its bare name too, and `defaultDisabled` holds unless `enabled` has the same entry.
fn switch_off(scan: &mut Scan, layers: &Layers) {
    let enabled = layers.list("enabled");
    let mut off = layers.list("defaultDisabled");
    off.retain(|(_, entry)| !enabled.iter().any(|(_, other)| other.eq_ignore_ascii_case(entry)));
    off.extend(layers.list("disabled"));
    let off = HashMap::<_, _>::from_iter(
        off.into_iter()
            .map(|(file, entry)| (entry.to_lowercase(), (file, entry))),
    );
    let View { roots, skills, .. } = &mut scan.view;
    for skill in skills
        .iter_mut()
        .filter(|skill| skill.status.is_loaded() && !off.is_empty())
    {
        let name = skill.name.to_lowercase();
        let bare = name
            .split_once(':')
            .filter(|_| roots[skill.root].kind == RootKind::Plugin);
        if let Some((file, entry)) = off.get(&name).or_else(|| off.get(bare?.1)) {
            skill.judge(Status::Disabled, file.reason_at(Code::SwitchedOff, entry));
        }
    }
}

/// Within the budget, `when_to_use` follows the description.
fn fit_listing(scan: &mut Scan, layers: &Layers) {
    let listed = scan.listed();
    let mut whole = Vec::new();
    let has_bundled = layers.list("disabledLevels").iter().all(|(_, word)| *word != "bundled");
    let mut needed = if has_bundled { BUNDLED } else { 0 };
    for &index in &listed {
        let mut skill = scan.view.skills[index].clone();
        let fields = TABLE.reading.frontmatter(scan.disk, &skill);
        if let Some(when) = fields.as_ref().and_then(|fields| fields.get("when_to_use")?.text()) {
            skill.description = Some(format!("{} — {when}", skill.described()).into());
        }
        needed += text::js_len(&entry(&skill, scan.view.root_of(&skill)));
        whole.push(skill.description);
    }
    for (index, whole) in listed.into_iter().zip(whole) {
        let skill = &mut scan.view.skills[index];
        let first_line = skill.described().lines().next().map(|line| line.trim().into());
        skill.description = if needed <= BUDGET { whole.clone() } else { first_line };
        if skill.description != whole {
            skill.judge(Status::Listed, Code::Shortened);
        }
    }
}

fn judge(fields: &Node, skill: &mut Skill) -> Result<(), Reason> {
    if !pattern!(r"^[\p{L}\p{N}_:.-]+$").is_match(&skill.name) {
        return Err(Reason::from(Code::NameCharacters).line(fields.line_of("name")));
    }
    table::check_types(fields, &["model"], |value| {
        matches!(value, Value::Text(_) | Value::Null)
    })?;
    table::check_types(fields, &["allowedTools"], |value| matches!(value, Value::List(_)))?;
    match fields.get("paths").map(|paths| &paths.value) {
        Some(Value::List(globs))
            if globs
                .iter()
                .any(|glob| pattern!(r"^/|^\w:|(^|/)\.\.(/|$)").is_match(&glob.key())) =>
        {
            return Err(wrong_type(fields, "paths"));
        }
        Some(Value::List(globs)) if globs.iter().any(|glob| !glob.key().trim().is_empty()) => {
            let globs = Vec::from_iter(globs.iter().map(Node::key)).join(", ");
            skill.judge(
                Status::Skipped,
                Reason::from(Code::AwaitsFile)
                    .line(fields.line_of("paths"))
                    .detail(globs),
            );
        }
        None | Some(Value::List(_) | Value::Null) => {}
        Some(_) => return Err(wrong_type(fields, "paths")),
    }
    table::hide_by(fields, skill, &[HIDE_KEY], |flag| flag.scalar() == Some("true"));
    Ok(())
}

fn entry(skill: &Skill, root: &Root) -> String {
    let [name, description] = [&skill.name, skill.described()].map(text::escape_xml);
    let level = level(root);
    format!(
        "<skill>\n<name>\n{name}\n</name>\n<description>\n{description} ({level})\n</description>\n<location>\n{level}\n</location>\n</skill>\n"
    )
}
