//! Amp: reads Claude Code's folders too, down to every version of every plugin in its cache.

use super::kit::program::Program;
use super::kit::scan::{self, Scan};
use super::kit::settings::{Dialect, Settings};
use super::kit::table::{self, Namesakes, Reach, Reading, RootSource, Table, Winner};
use super::kit::walk::{Found, Walk};
use super::kit::{Agent, Evidence, Loader, Places, SHARED_ROOT};
use crate::base::paths;
use crate::base::reason::{Code, Reason};
use crate::disk::Disk;
use crate::frontmatter::Node;
use crate::frontmatter::fence::{self, Fences};
use crate::frontmatter::standard::NAME_LIMIT;
use crate::model::{AgentId, Root, RootKind, Scope, Skill};
use crate::os::environment::Environment;
use std::path::PathBuf;

pub const ID: AgentId = AgentId::new("amp");

pub static AGENT: Agent = Agent {
    id: ID,
    name: "Amp",
    evidence: Evidence::Recorded,
    program: Some(Program {
        command: "amp",
        package: "@ampcode/cli",
        checked: "0.0.1790142911-g7618fb",
    }),
    places: Places::at("~/.config/amp", SHARED_ROOT),
    loader: Loader::Table(TABLE),
    precedence: "In Amp your copy beats the project's, and any other folder beats Claude Code's.",
    listing_notes: &[
        "Amp's prompt cannot be seen without an account. These are the skills that it loads, in a usual form.",
    ],
    ..Agent::USUAL
};

const TABLE: Table = Table {
    sources: &[
        RootSource::Other(shared),
        RootSource::Own,
        RootSource::Project(Reach::AllAbove, &[".agents"]),
        RootSource::Other(of_claude_code),
        RootSource::Other(added),
    ],
    walk: Walk {
        depths: 0..=5,
        dot_folders: true,
        node_modules: false,
        ..Walk::EVERYWHERE
    },
    adjust: Some(any_letter_case),
    reading: Reading {
        fences: Fences {
            bom: true,
            lone_cr: false,
            opens: fence::whole_line,
            closes: |line| fence::whole_line(line).map(|_| 0),
            may_stay_open: false,
        },
        takes_any_value: true,
        judge,
        ..Reading::STANDARD
    },
    namesakes: Namesakes {
        in_one_root: Winner::ByChance,
        ..Namesakes::EXACT
    },
    entry: |skill, _| scan::xml_entry(&skill.name, skill.described(), &paths::text(&skill.path)),
    ..Table::USUAL
};

fn settings_file(env: &Environment) -> PathBuf {
    AGENT.folder(env).join("settings.json")
}

fn setting(scan: &Scan, key: &str) -> serde_json::Value {
    let file = Settings::read(scan.disk, &settings_file(scan.env), Dialect::Commented);
    file.unwrap_or_default().value[format!("amp.skills.{key}")].clone()
}

fn shared(scan: &mut Scan) -> Vec<Root> {
    if setting(scan, "disableGlobalAgentsSkills") == true {
        return Vec::new();
    }
    let home = &scan.env.home;
    vec![
        Root::standard(home.join(".config/agents/skills"), Scope::User),
        Root::shared(home),
    ]
}

fn of_claude_code(scan: &mut Scan) -> Vec<Root> {
    if setting(scan, "disableClaudeCodeSkills") == true {
        return Vec::new();
    }
    let folders = Reach::AllAbove.folders(scan.disk, scan.env).into_iter();
    let mut roots: Vec<_> = folders
        .map(|folder| Root::standard(folder.join(".claude/skills"), Scope::Project))
        .collect();
    let user = scan.env.home.join(".claude");
    roots.push(Root::standard(user.join("skills"), Scope::User));
    roots.push(Root::new(user.join("plugins/cache"), RootKind::Plugin, Scope::User).labelled("Claude Code"));
    roots
}

fn added(scan: &mut Scan) -> Vec<Root> {
    let env = scan.env;
    let file = scan.settings(&settings_file(env), Dialect::Commented);
    let written = file.value["amp.skills.path"]
        .as_str()
        .into_iter()
        .flat_map(std::env::split_paths);
    let written = written.filter(|path| !path.as_os_str().is_empty());
    let root = |path: PathBuf| {
        Root::new(
            env.resolve(&paths::text(&path), &env.project),
            RootKind::Settings,
            Scope::User,
        )
    };
    written.map(root).collect()
}

fn any_letter_case(_: &Disk, _: &Root, found: &mut Found) {
    found.skip.take_if(|skip| skip.code == Code::WrongFileName);
}

fn judge(fields: &Node, skill: &mut Skill) -> Result<(), Reason> {
    table::plain_name_only(fields, skill)?;
    if skill.name.len() > NAME_LIMIT {
        return Err(Reason::from(Code::NameTooLong)
            .line(fields.line_of("name"))
            .detail(skill.name.len()));
    }
    Ok(())
}
