//! Kimi Code: the top of the repository only, strict YAML, and any Markdown file in a root is a skill.

mod plugins;

use super::kit::program::Program;
use super::kit::scan::{Scan, wrong_type};
use super::kit::table::{self, Namesakes, Reach, Reading, RootSource, Table};
use super::kit::walk::{Found, Walk};
use super::kit::{Agent, Evidence, Loader, Places};
use crate::base::pattern;
use crate::base::reason::{Code, Reason};
use crate::base::{paths, text};
use crate::disk::Disk;
use crate::frontmatter::fence::{self, Fences};
use crate::frontmatter::{HIDE_KEY, Node};
use crate::model::{AgentId, Root, RootKind, Scope, Skill, Status};
use toml_edit::{DocumentMut, Item};
use unicode_segmentation::UnicodeSegmentation;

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
        RootSource::Load(plugins::load),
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
    order: Some(order),
    finish: Some(hide_all_without_the_tool),
    list: Some(list),
    reading: Reading {
        fences: Fences {
            bom: true,
            lone_cr: false,
            opens: fence::whole_line,
            closes: |line| (line.trim() == "---").then_some(0),
            may_stay_open: false,
            blank_lines_first: false,
        },
        judge,
        ..Reading::STANDARD
    },
    namesakes: Namesakes {
        ignore_case: true,
        ..Namesakes::EXACT
    },
    ..Table::USUAL
};

const DESCRIPTION_LIMIT: usize = 250;

fn config(scan: &mut Scan) -> DocumentMut {
    let file = AGENT.folder(scan.env).join("config.toml");
    let parsed = scan.disk.read_settings(&file).unwrap_or_default().parse();
    parsed.unwrap_or_else(|error: toml_edit::TomlError| {
        let problem = Reason::at(Code::SettingsUnparsable, &file).detail(error.message().trim());
        if !scan.view.problems.contains(&problem) {
            scan.view.problems.push(problem);
        }
        DocumentMut::new()
    })
}

fn texts(list: Option<&Item>) -> Vec<&str> {
    list.and_then(Item::as_array)
        .into_iter()
        .flatten()
        .filter_map(|item| item.as_str())
        .collect()
}

fn added(scan: &mut Scan) -> Vec<Root> {
    let top = table::git_root(scan.disk, scan.env);
    let config = config(scan);
    let root = |path| Root::new(scan.env.resolve(path, top), RootKind::Settings, Scope::User);
    texts(config.get("extra_skill_dirs")).into_iter().map(root).collect()
}

/// In each folder come its skills, then its loose files, and then what lies deeper.
fn order(root: &Root, found: &Found) -> table::Rank {
    let is_loose = !paths::is_skill_md(&found.path);
    let own = if is_loose {
        &found.path
    } else {
        paths::parent(&found.path)
    };
    let mut rank = Vec::from_iter(
        own.strip_prefix(&root.path)
            .into_iter()
            .flatten()
            .map(|name| (2, name.to_owned())),
    );
    if let Some((group, _)) = rank.last_mut() {
        *group = is_loose.into();
    }
    rank
}

/// Without the tool, or with a system prompt of the user's that has no place for them, it lists no skills.
fn hide_all_without_the_tool(scan: &mut Scan) {
    let folder = AGENT.folder(scan.env);
    let config = config(scan);
    let [enabled, disabled] =
        ["enabled", "disabled"].map(|key| texts(config.get("tools").and_then(|tools| tools.get(key))));
    let prompt = scan.disk.read_settings(&folder.join("SYSTEM.md")).unwrap_or_default();
    let reason = if disabled.contains(&"Skill") || !(enabled.is_empty() || enabled.contains(&"Skill")) {
        Reason::at(Code::WithoutTool, &folder.join("config.toml")).detail("Skill")
    } else if !prompt.trim().is_empty() && !pattern!(r"\$\{(skills|skills_section|base_prompt)\}").is_match(&prompt) {
        Reason::at(Code::OwnPrompt, &folder.join("SYSTEM.md"))
    } else {
        return doubt_for_another_main_agent(scan);
    };
    for index in scan.listed() {
        scan.view.skills[index].judge(Status::Hidden, reason.clone());
    }
}

/// A file can take the place of its main agent, with a prompt and tools of its own.
fn doubt_for_another_main_agent(scan: &mut Scan) {
    let Scan { disk, env, .. } = *scan;
    let top = super::kit::table::git_root(disk, env);
    let bases = [
        AGENT.folder(env),
        env.home.join(".agents"),
        top.join(".kimi-code"),
        top.join(".agents"),
    ];
    let overrides = |folder: std::path::PathBuf| {
        let entries = disk.list(&disk.real(&folder)).unwrap_or_default();
        let mut texts = entries
            .iter()
            .filter_map(|entry| disk.read_settings(&folder.join(&entry.name)).ok());
        texts.any(|text| {
            pattern!(r"(?m)^override: *true").is_match(&text)
                && pattern!(r#"(?m)^name: *["']?agent["']?\s*$"#).is_match(&text)
        })
    };
    if bases.map(|base| base.join("agents")).into_iter().any(overrides) {
        scan.doubt(
            |_, _| true,
            crate::base::language::msg!("a file of yours replaces its main agent, which may then list no skills"),
        );
    }
}

/// It cuts between whole graphemes.
fn shortened(description: &str) -> String {
    if text::js_len(description) <= DESCRIPTION_LIMIT {
        return description.to_owned();
    }
    let mut used = 3;
    let fitting = description.graphemes(true).take_while(|grapheme| {
        used += text::js_len(grapheme);
        used <= DESCRIPTION_LIMIT
    });
    fitting.chain(["..."]).collect()
}

fn list(scan: &mut Scan, order: Vec<usize>) {
    let disk = scan.disk;
    scan.view.frame = Default::default();
    scan.list(&order, |skill| {
        let fields = TABLE.reading.frontmatter(disk, skill);
        let when = ["when_to_use", "when-to-use", "whenToUse"]
            .iter()
            .find_map(|key| fields.as_ref()?.get(key)?.text());
        let when = when.map(|when| format!("  When to use: {when}\n")).unwrap_or_default();
        format!(
            "- {}: {}\n{when}  Path: {}\n",
            skill.name,
            shortened(skill.described()),
            paths::slashed(&skill.path)
        )
    });
}

/// A dot folder or `node_modules` can be a skill, but is not searched for any.
fn pass_over(disk: &Disk, root: &Root, found: &mut Found) {
    let beside = || found.path.with_extension("").join("SKILL.md");
    if found.skip.is_none() && !paths::is_skill_md(&found.path) && disk.is_file(&beside()) {
        found.skip = Some(Reason::at(Code::NameTaken, &beside()));
    }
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
