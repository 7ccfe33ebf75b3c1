//! Kimi Code: the top of the repository only, strict YAML, and any Markdown file in a root is a skill.

use super::kit::program::Program;
use super::kit::scan::{Scan, wrong_type};
use super::kit::table::{self, Namesakes, Reach, Reading, RootSource, Table};
use super::kit::walk::{Found, Walk};
use super::kit::{Agent, Evidence, Loader, Places};
use crate::base::reason::{Code, Reason};
use crate::base::{paths, text};
use crate::disk::Disk;
use crate::frontmatter::fence::{self, Fences};
use crate::frontmatter::{HIDE_KEY, Node};
use crate::model::{AgentId, Root, RootKind, Scope, Skill, Status};
use toml_edit::{DocumentMut, Item};

pub const ID: AgentId = AgentId::new("kimi");

pub static AGENT: Agent = Agent {
    id: ID,
    name: "Kimi Code",
    evidence: Evidence::Recorded,
    program: Some(Program {
        command: "kimi",
        package: "@moonshot-ai/kimi-code",
        checked: "2.1.0",
    }),
    places: Places::at("${KIMI_CODE_HOME:-~/.kimi-code}", ".kimi-code/skills"),
    loader: Loader::Table(TABLE),
    can_hide: true,
    precedence: "In Kimi Code the project's copy beats yours, and .kimi-code/skills beats .agents/skills.",
    listing_notes: &["Kimi Code cuts each description to 250 characters."],
    ..Agent::USUAL
};

const TABLE: Table = Table {
    sources: &[
        RootSource::Project(Reach::GitRoot, &[".kimi-code", ".agents"]),
        RootSource::Own,
        RootSource::Shared,
        RootSource::Other(added),
    ],
    walk: Walk {
        depths: 1..=9,
        loose: Some(0..=0),
        stops_at_skill: true,
        dot_folders: true,
        opens_by_name: true,
        ..Walk::EVERYWHERE
    },
    adjust: Some(pass_over),
    reading: Reading {
        fences: Fences {
            bom: true,
            lone_cr: false,
            opens: fence::whole_line,
            closes: |line| (line.trim() == "---").then_some(0),
            may_stay_open: false,
        },
        judge,
        ..Reading::STANDARD
    },
    namesakes: Namesakes {
        ignore_case: true,
        ..Namesakes::EXACT
    },
    frame: ["", ""],
    entry: |skill, _| {
        let description = text::cut(skill.described(), DESCRIPTION_LIMIT, "...");
        format!(
            "- {}: {description}\n  Path: {}\n",
            skill.name,
            paths::slashed(&skill.path)
        )
    },
    ..Table::USUAL
};

const DESCRIPTION_LIMIT: usize = 250;

fn added(scan: &mut Scan) -> Vec<Root> {
    let disk = scan.disk;
    let env = scan.env;
    let file = AGENT.folder(env).join("config.toml");
    let config: DocumentMut =
        disk.read_settings(&file)
            .unwrap_or_default()
            .parse()
            .unwrap_or_else(|error: toml_edit::TomlError| {
                scan.view
                    .problems
                    .push(Reason::at(Code::SettingsUnparsable, &file).detail(error.message().trim()));
                DocumentMut::new()
            });
    let written = config
        .get("extra_skill_dirs")
        .and_then(Item::as_array)
        .into_iter()
        .flatten();
    let root = |path| {
        Root::new(
            env.resolve(path, table::git_root(disk, env)),
            RootKind::Settings,
            Scope::User,
        )
    };
    written.filter_map(|path| path.as_str()).map(root).collect()
}

/// A dot folder or `node_modules` can be a skill, but is not searched for any.
fn pass_over(_: &Disk, root: &Root, found: &mut Found) {
    let set_apart =
        table::folders_between(root, &found.path).find(|name| name.starts_with('.') || name == "node_modules");
    if let Some(name) = set_apart {
        found.skip.get_or_insert(Reason::from(Code::FolderSkipped).detail(name));
    }
}

fn judge(fields: &Node, skill: &mut Skill) -> Result<(), Reason> {
    skill.name = skill.name.trim().to_owned();
    if text::js_len(skill.described()) > DESCRIPTION_LIMIT {
        skill.judge(Status::Listed, Code::Shortened);
    }
    match fields.get("type").map(Node::key).as_deref() {
        None | Some("prompt" | "inline") => {}
        Some(kind @ ("flow" | "reference")) => {
            skill.judge(Status::Hidden, Reason::from(Code::NotForModel).detail(kind))
        }
        Some(_) => return Err(wrong_type(fields, "type")),
    }
    let keys = [HIDE_KEY, "disable_model_invocation", "disableModelInvocation"];
    table::hide_by(fields, skill, &keys, Node::is_true);
    Ok(())
}
