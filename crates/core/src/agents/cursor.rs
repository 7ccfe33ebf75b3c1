//! Cursor: reads five agents' folders, names a skill by its folder, and leaves the listing to its server.

use super::kit::family;
use super::kit::scan::Scan;
use super::kit::table::{self, Namesakes, Needs, Reach, Reading, RootSource, Table};
use super::kit::walk::{Found, Walk};
use super::kit::{Agent, Evidence, Loader, Place, Places, Rule};
use crate::base::language::msg;
use crate::base::reason::{Code, Reason};
use crate::base::{paths, text};
use crate::disk::Disk;
use crate::frontmatter::{HIDE_KEY, Node};
use crate::model::{AgentId, Root, RootKind, Scope, Skill, Status};
use std::collections::HashMap;

pub const ID: AgentId = AgentId::new("cursor");

pub static AGENT: Agent = Agent {
    id: ID,
    name: "Cursor",
    evidence: Evidence::Source,
    unknown: &[Rule::Namesakes, Rule::Switch, Rule::Budget],
    places: Places::at("~/.cursor", ".cursor/skills"),
    loader: Loader::Table(TABLE),
    can_hide: true,
    precedence: "In Cursor .cursor/skills beats the other agents' folders. Between a project's copy and yours, its server decides.",
    listing_notes: &["What this tool sends to its model is not known. These are its skills, in a usual form."],
    ..Agent::USUAL
};

const TABLE: Table = Table {
    sources: &[
        RootSource::Other(|scan| {
            let rules =
                |folder: &std::path::Path| Root::new(folder.join(".cursor/rules"), RootKind::Commands, Scope::Project);
            let roots = Reach::Here.folders(scan.disk, scan.env).into_iter().map(rules);
            let holds_a_skill = |root: &Root| !super::skill_files(scan.disk, &root.path).is_empty();
            roots.filter(holds_a_skill).collect()
        }),
        RootSource::Project(Reach::Here, &[".cursor", ".claude", ".codex", ".grok", ".agents"]),
        RootSource::Own,
        RootSource::User(Place::At("~/.claude/skills")),
        RootSource::User(Place::At("~/.codex/skills")),
        RootSource::User(Place::At("~/.grok/skills")),
        RootSource::Shared,
        RootSource::Other(|scan| {
            let bundled = AGENT.folder(scan.env).join("skills-cursor");
            vec![Root::new(bundled, RootKind::BuiltIn, Scope::User)]
        }),
        RootSource::Load(first_of_each_path_wins),
    ],
    walk: Walk {
        depths: 0..=10,
        node_modules: false,
        ..Walk::EVERYWHERE
    },
    adjust: Some(pass_over),
    reading: Reading {
        fences: family::FENCES,
        needs: Needs {
            name: false,
            description: false,
            ..Needs::NAME_AND_DESCRIPTION
        },
        takes_any_value: true,
        judge,
        ..Reading::STANDARD
    },
    namesakes: Namesakes::EXACT,
    ..Table::USUAL
};

/// In UTF-16 units.
const DESCRIPTION_LIMIT: usize = 1_536;
/// Codex's bundled skills, which it leaves out of Codex's folder.
const OF_CODEX: [&str; 5] = [
    "imagegen",
    "openai-docs",
    "plugin-creator",
    "skill-creator",
    "skill-installer",
];

fn pass_over(_: &Disk, root: &Root, found: &mut Found) {
    let is_of_codex = |name: &str| root.path.ends_with(".codex/skills") && OF_CODEX.contains(&name);
    table::pass_over(root, found, |name| {
        ["__pycache__", "dist", "build"].contains(&name) || is_of_codex(name)
    });
}

fn judge(fields: &Node, skill: &mut Skill) -> Result<(), Reason> {
    skill.name = paths::folder_name(&skill.path);
    let description = fields.get("description").and_then(Node::text).unwrap_or_default();
    skill.description = Some(text::js_cut(description, DESCRIPTION_LIMIT, "").into());
    if text::js_len(description) > DESCRIPTION_LIMIT {
        skill.judge(Status::Listed, Code::Shortened);
    }
    table::hide_by(fields, skill, &[HIDE_KEY], Node::is_true);
    if description.is_empty() && skill.status != Status::Hidden {
        return Err(Reason::from(Code::NoDescription).line(fields.line_of("description")));
    }
    let surfaces = fields.get("metadata").and_then(|metadata| metadata.get("surfaces"));
    let conditions = ["paths", "globs", "environments", "disabled-environments", "alwaysApply"];
    let is_set = |key: &&str| fields.get(key).is_some_and(|value| value.scalar() != Some("false"));
    if let Some(key) = conditions.into_iter().find(is_set).or(surfaces.map(|_| "surfaces")) {
        let doubt = msg!("its {key} key changes when the model gets it", key);
        skill.warnings.push(Reason::from(Code::Uncertain).detail(doubt));
    }
    Ok(())
}

/// One path below the roots of a home, or of a project, counts once, even if its first file is rejected.
fn first_of_each_path_wins(scan: &mut Scan) {
    scan.merge_links();
    let mut first = HashMap::new();
    let mut losers = Vec::new();
    for (index, skill) in scan
        .view
        .skills
        .iter()
        .enumerate()
        .filter(|(_, skill)| skill.is_reached())
    {
        let root = scan.view.root_of(skill);
        let rest = skill.path.strip_prefix(&root.path).unwrap_or(&skill.path);
        let winner = *first
            .entry((root.scope == Scope::User, root.path.file_name(), rest))
            .or_insert(index);
        losers.extend((winner != index && skill.status.is_loaded()).then_some((index, winner)));
    }
    losers
        .into_iter()
        .for_each(|(loser, winner)| scan.shadow(loser, winner));
}
