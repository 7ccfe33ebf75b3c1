//! OpenCode 2: version 1's folders with other rules. A skill goes by its folder's name, and the last copy found wins.

mod rules;

use super::kit::family::{self, Family};
use super::kit::program::Program;
use super::kit::scan::{self, Scan};
use super::kit::settings::{Dialect, Settings, strings};
use super::kit::table;
use super::kit::walk::Walk;
use super::kit::{Abilities, Agent, Evidence, Loader, OwnSwitches, PerProject, Place, Places, Switch, Switches, Write};
use super::opencode;
use crate::base::language::msg;
use crate::base::reason::{Code, Reason};
use crate::base::{paths, pattern, text};
use crate::disk::{Disk, Document};
use crate::frontmatter::{HIDE_KEY, Node, Value, dialect};
use crate::model::{AgentId, Root, RootKind, Scope, Skill, Status};
use crate::os::environment::Environment;
use rules::Rules;
use std::path::{Path, PathBuf};

pub const ID: AgentId = AgentId::new("opencode2");

pub static AGENT: Agent = Agent {
    id: ID,
    name: "OpenCode 2",
    initials: Some("O2"),
    evidence: Evidence::Recorded,
    program: Some(Program {
        command: "opencode",
        package: "@opencode/cli",
        checked: "2.2.5",
    }),
    places: Places {
        folder: Place::By(folder),
        is_installed: Some(|disk, env| opencode::is_installed_as(ID, disk, env)),
        project_root: ".opencode/skills",
        admin: Some(Place::By(|env| FAMILY.admin_folder(env))),
        ..Places::USUAL
    },
    loader: Loader::Own {
        scan,
        read: |_, document, skill| read(document, skill),
    },
    switches: Switches::Own(OwnSwitches {
        reach: Switch::EveryCopyOfTheName,
        write: Write::Each {
            off: |edits, _, skill, scope| FAMILY.deny(edits, skill, scope),
            on: |edits, _, skill, scope| FAMILY.allow(edits, skill, scope),
        },
        follow: |plan, renaming| FAMILY.follow(plan, renaming),
        per_project: Some(PerProject {
            files: |disk, env| FAMILY.project_settings(disk, env, ".opencode"),
            switched_on: |disk, env, _, skills| FAMILY.named_here(disk, env, skills),
        }),
    }),
    can_hide: true,
    built_in: &["opencode", "report"],
    precedence: "OpenCode 2 goes by folder name. A folder from the settings wins, then its own, .agents and .claude, and in each the nearest.",
    listing_notes: &["OpenCode 2 has no budget."],
    abilities: Abilities {
        mcp_add: Some("opencode mcp add --global skillscope --"),
        logs: Some(opencode::logs),
        ..Abilities::NONE
    },
    ..Agent::USUAL
};

const CONFIG_NAMES: [&str; 2] = ["opencode.json", "opencode.jsonc"];

static FAMILY: Family = Family {
    agent: &AGENT,
    variables: "OPENCODE",
    first_agent: "build",
    config_names: &CONFIG_NAMES,
    own_folders,
    config_files,
    read_settings: settings,
};

const WALK: Walk = Walk {
    depths: 0..=6,
    loose: Some(0..=0),
    stops_at_skill: true,
    node_modules: false,
    ..Walk::EVERYWHERE
};

struct Layer {
    file: Settings,
    is_admins: bool,
}

fn folder(env: &Environment) -> PathBuf {
    let moved = env
        .var("OPENCODE_CONFIG_DIR")
        .map(|path| env.resolve(path, &env.project));
    moved.unwrap_or_else(|| opencode::AGENT.folder(env))
}

/// From the top of the disk down to the project. Neither git nor the home stops it.
fn folders_down<'a>(disk: &Disk, env: &'a Environment) -> Vec<&'a Path> {
    let variables = ["OPENCODE_CONFIG_PROJECT_DISABLE", "OPENCODE_DISABLE_PROJECT_CONFIG"];
    let is_off = variables
        .into_iter()
        .find(|name| env.var(name).is_some())
        .is_some_and(|name| env.flag(name));
    let mut folders = Vec::from_iter(env.project.ancestors());
    folders.retain(|_| !is_off && env.project != disk.real(&folder(env)));
    folders.reverse();
    folders
}

/// Of the folders of this name on that way, those that are not the user's own.
fn in_projects(disk: &Disk, env: &Environment, name: &str) -> Vec<(PathBuf, Scope)> {
    let users = [env.home.join(".agents"), env.home.join(".claude"), folder(env)].map(|own| disk.real(&own));
    let scope = |base: &Path| {
        if env.real_home.starts_with(base) {
            Scope::User
        } else {
            Scope::Project
        }
    };
    let folders = folders_down(disk, env)
        .into_iter()
        .map(|base| (base.join(name), scope(base)));
    folders
        .filter(|(folder, _)| !users.contains(&disk.real(folder)))
        .collect()
}

/// Weakest first, as are the lists below.
fn own_folders(disk: &Disk, env: &Environment) -> Vec<(PathBuf, Scope)> {
    [vec![(folder(env), Scope::User)], in_projects(disk, env, ".opencode")].concat()
}

fn config_files(disk: &Disk, env: &Environment) -> Vec<PathBuf> {
    let files_in = |folder: &Path| CONFIG_NAMES.map(|name| folder.join(name));
    let mut files = Vec::from(files_in(&folder(env)));
    files.extend(env.var("OPENCODE_CONFIG").map(|file| env.resolve(file, &env.project)));
    files.extend(folders_down(disk, env).into_iter().flat_map(files_in));
    files.extend(
        in_projects(disk, env, ".opencode")
            .iter()
            .flat_map(|(folder, _)| files_in(folder)),
    );
    files
}

fn layers(scan: &mut Scan) -> Vec<Layer> {
    let Scan { disk, env, .. } = *scan;
    let admin = FAMILY.admin_folder(env);
    let own = own_folders(disk, env);
    let mut files = Vec::new();
    for path in config_files(disk, env) {
        files.push(settings(scan, &path));
        let holder = paths::parent(&path);
        if path.ends_with(CONFIG_NAMES[1]) && own.iter().any(|(folder, _)| folder == holder) {
            files.extend(family::markdown_agents(disk, holder));
        }
    }
    let variable = "OPENCODE_CONFIG_CONTENT";
    let given = env
        .var(variable)
        .map(|text| family::filled(disk, env, text, &env.project));
    files.extend(given.and_then(|text| Settings::parse(variable.as_ref(), text, Dialect::Commented).ok()));
    files.extend(CONFIG_NAMES.map(|name| settings(scan, &admin.join(name))));
    files.extend(family::markdown_agents(disk, &admin));
    let layer = |file: Settings| Layer {
        is_admins: file.path.starts_with(&admin),
        file,
    };
    files
        .into_iter()
        .filter(|file| !file.value.is_null())
        .map(layer)
        .collect()
}

fn settings(scan: &mut Scan, path: &Path) -> Settings {
    family::with_values(scan.disk, scan.env, path).unwrap_or_else(|| scan.settings(path, Dialect::Commented))
}

fn roots(disk: &Disk, env: &Environment, layers: &[Layer]) -> Vec<Root> {
    let is_off = env.flag("OPENCODE_DISABLE_CLAUDE_CODE") || env.flag("OPENCODE_DISABLE_CLAUDE_CODE_SKILLS");
    let mut roots = Vec::new();
    for name in [".claude", ".agents"].into_iter().skip(is_off.into()) {
        roots.push(family::borrowed_from_home(env, name));
        let folders = in_projects(disk, env, name).into_iter();
        roots.extend(folders.map(|(folder, scope)| Root::standard(folder.join("skills"), scope)));
    }
    for (folder, scope) in own_folders(disk, env) {
        roots.extend(["skill", "skills"].map(|name| Root::standard(folder.join(name), scope)));
    }
    let admin = FAMILY.admin_folder(env);
    roots.extend(["skill", "skills"].map(|name| Root::new(admin.join(name), RootKind::Managed, Scope::User)));
    for entry in added(layers) {
        let root = Root::new(env.resolve(entry, &env.project), RootKind::Settings, Scope::User);
        if roots.iter().all(|known| known.path != root.path) {
            roots.push(root);
        }
    }
    roots
}

fn added(layers: &[Layer]) -> impl Iterator<Item = &str> {
    let lists = layers.iter().map(|layer| &layer.file.value["skills"]);
    lists
        .flat_map(|list| [strings(list), strings(&list["paths"])].concat())
        .filter(|entry| !entry.contains("://"))
}

fn scan(scan: &mut Scan) {
    let Scan { disk, env, .. } = *scan;
    let layers = layers(scan);
    for root in roots(disk, env, &layers).into_iter().rev() {
        let mut found = WALK.through(disk, &root.path);
        found.sort_by(|one, other| other.path.as_os_str().cmp(one.path.as_os_str()));
        for found in &mut found {
            table::pass_over(&root, found, |name| ["venv", "__pycache__"].contains(&name));
        }
        let top = root.path.clone();
        // It resolves the folders that it borrows, and a slash at the end keeps it from knowing an added one.
        let is_borrowed = top.ends_with(".agents/skills") || top.ends_with(".claude/skills");
        let has_slash = added(&layers).any(|entry| entry.ends_with('/') && env.resolve(entry, &env.project) == top);
        for skill in scan
            .add(root, found, read)
            .iter_mut()
            .filter(|skill| skill.folder() == top && skill.status.is_accepted())
        {
            if has_slash {
                skill.name = paths::file_name(&top);
            } else if is_borrowed && paths::is_skill_md(&skill.path) {
                skill.name = paths::file_name(&disk.real(&top));
            }
        }
    }
    // Two links to one file are two skills, if they have two names.
    scan.merge_links_by(|_, skill| &skill.name);
    scan.first_of_each_name_wins();
    let rules = Rules::of(&layers);
    for skill in scan.view.skills.iter_mut().filter(|skill| skill.status.is_loaded()) {
        if let Some((status, reason)) = rules.against(&skill.name) {
            skill.judge(status, reason);
        }
    }
    family::note_downloads(scan, layers.iter().map(|layer| &layer.file));
    let mut order = scan.listed();
    order.sort_by_cached_key(|&index| text::as_collated(&scan.view.skills[index].name));
    scan.list(&order, |skill| {
        let (id, description) = (&skill.name, skill.described());
        format!("  <skill>\n    <id>{id}</id>\n    <name>{id}</name>\n    <description>{description}</description>\n  </skill>\n")
    });
}

fn truth(node: &Node) -> Option<bool> {
    if let Value::Number(number) = &node.value {
        return number
            .parse::<f64>()
            .ok()
            .filter(|number| [0.0, 1.0].contains(number))
            .map(|number| number == 1.0);
    }
    match &*node.scalar()?.trim().to_lowercase() {
        "true" | "yes" | "on" | "1" => Some(true),
        "false" | "no" | "off" | "0" => Some(false),
        _ => None,
    }
}

fn read(document: &Document, skill: &mut Skill) -> Result<(), Reason> {
    if !paths::is_skill_md(&skill.path) {
        skill.name = paths::file_name(&skill.path.with_extension(""));
    }
    let fields = match scan::yaml_range(document, &family::FENCES) {
        Ok(range) => dialect::with_merges(&family::fields(document, range, opencode::mend, true)?),
        // It takes what follows the dashes for the name of a language.
        Err(reason) if pattern!("^---[^-\r\n]").is_match(&document.head) => return Err(reason),
        Err(reason) if reason.code == Code::PastLimit || document.size == 0 => return Err(reason),
        Err(reason) => {
            let is_lost = reason.code != Code::NoFrontmatter;
            (skill.warnings).extend(is_lost.then(|| Reason::from(Code::FrontmatterDiscarded).line(reason.line)));
            skill.judge(Status::Hidden, Code::Undescribed);
            return Ok(());
        }
    };
    if !matches!(fields.value, Value::Map(_) | Value::Null) {
        return Err(Reason::from(Code::YamlError)
            .line(fields.line)
            .detail(msg!("expected an object")));
    }
    family::text_at(&fields, "name")?;
    skill.description = family::text_at(&fields, "description")?.map(Into::into);
    let by_metadata = fields.get("metadata").and_then(|metadata| metadata.get(AUTOINVOKE));
    match (by_metadata.and_then(truth), fields.get(HIDE_KEY).and_then(truth)) {
        (Some(false), _) => {
            let reason = Reason::from(Code::HiddenByKey).line(by_metadata.map(|node| node.line));
            skill.judge(Status::Hidden, reason.detail(AUTOINVOKE));
        }
        (None, Some(true)) => skill.judge(
            Status::Hidden,
            Reason::from(Code::HideFlag).line(fields.line_of(HIDE_KEY)),
        ),
        _ if skill.description.is_none() => skill.judge(Status::Hidden, Code::Undescribed),
        _ => {}
    }
    Ok(())
}

const AUTOINVOKE: &str = "opencode/autoinvoke";
