//! VS Code, as Copilot Chat's Local agent: six folders one level deep, and a skill is named by its folder.

mod header;
mod settings;

use super::kit::plugins;
use super::kit::scan::{self, Scan};
use super::kit::walk::Walk;
use super::kit::{Agent, Evidence, Loader, Place, Places};
use crate::base::reason::{Code, Reason};
use crate::base::{paths, pattern, text};
use crate::disk::{Disk, Document};
use crate::frontmatter::fence::{Fences, whole_line};
use crate::frontmatter::{HIDE_KEY, Node};
use crate::model::{AgentId, Budget, Root, RootKind, Scope, Skill, Status};
use crate::os::environment::Environment;
use crate::os::platform;
use header::{Field, Header};
use settings::Layers;
use std::path::{Path, PathBuf};

pub const ID: AgentId = AgentId::new("vscode");

pub static AGENT: Agent = Agent {
    id: ID,
    name: "VS Code",
    evidence: Evidence::Recorded,
    program: Some(super::kit::program::Program {
        command: "code",
        package: "Code",
        checked: "1.139.1",
    }),
    places: Places {
        folder: Place::By(data_folder),
        user_root: Some(Place::At("~/.copilot/skills")),
        project_root: ".github/skills",
        ..Places::USUAL
    },
    loader: Loader::Own { scan, read },
    can_hide: true,
    built_in: &[
        "agent-customization",
        "chronicle",
        "get-search-view-results",
        "project-setup-info-local",
    ],
    precedence: "In VS Code the project's copy beats yours, and .agents/skills beats the other folders.",
    listing_notes: &["VS Code adds the skills that come with it and with its extensions."],
    ..Agent::USUAL
};

const USUAL: [&str; 6] = [
    ".agents/skills",
    ".github/skills",
    ".claude/skills",
    "~/.agents/skills",
    "~/.copilot/skills",
    "~/.claude/skills",
];

const WALK: Walk = Walk {
    depths: 1..=1,
    dot_folders: true,
    opens_by_name: true,
    ..Walk::EVERYWHERE
};

const FENCES: Fences = Fences {
    bom: false,
    lone_cr: true,
    opens: whole_line,
    closes: |line| whole_line(line).map(|_| 0),
    may_stay_open: true,
    blank_lines_first: false,
};

/// In UTF-16 units.
const DESCRIPTION_LIMIT: usize = 1_024;
/// With its tool for skills on, it has this much room for entries, and then this much for names.
const ROOM: [usize; 2] = [15_000, 5_000];

fn data_folder(env: &Environment) -> PathBuf {
    let usual = platform::pick(
        "${XDG_CONFIG_HOME:-~/.config}/Code",
        "~/Library/Application Support/Code",
        "${APPDATA:-~/AppData/Roaming}/Code",
    );
    let moved = [("VSCODE_PORTABLE", "user-data"), ("VSCODE_APPDATA", "Code")];
    match moved.into_iter().find(|(variable, _)| env.var(variable).is_some()) {
        Some((variable, name)) => env.folder(variable, "").join(name),
        None => Place::At(usual).path(env),
    }
}

fn scan(scan: &mut Scan) {
    let Scan { disk, env, .. } = *scan;
    let settings = Layers::read(scan);
    let only_plugins = settings.says(
        "chat.customizations.strictPluginOnlyCustomization",
        true,
        Code::SkillsOff,
    );
    let mut locations = settings.locations(&USUAL);
    locations.retain(|(written, _)| !pattern!(r"[*?\[\]{}\\]|^(/|[A-Za-z]:|~$|~[^/]|$)").is_match(written));
    locations.sort_by_key(|(written, _)| written.starts_with('~'));
    let projects = project_folders(disk, env, &settings);
    for (written, off) in locations {
        let (bases, scope) = if written.starts_with('~') {
            (vec![&*env.home], Scope::User)
        } else {
            (projects.clone(), Scope::Project)
        };
        for path in bases.into_iter().map(|base| env.resolve(&written, base)) {
            let is_in_home = paths::parent(paths::parent(&path)) == env.home;
            let root = match USUAL.contains(&&*written) {
                true if is_in_home && path.ends_with(".agents/skills") => Root::shared(&env.home),
                true if is_in_home && !path.ends_with(".github/skills") => Root::standard(path, Scope::User),
                true => Root::standard(path, scope),
                false if off.is_some() => continue,
                false => Root::new(path, RootKind::Settings, scope),
            };
            let skills = add(scan, root, &WALK);
            if let Some(entry) = off.as_ref().or(only_plugins.as_ref()) {
                scan::overrule(skills, Status::Disabled, entry);
            }
        }
    }
    add_plugins(scan, &settings);
    if let Some(entry) = settings.all_off() {
        scan::overrule(&mut scan.view.skills, Status::Disabled, &entry);
    }
    scan.merge_links_by(|_, skill| &skill.name);
    scan.first_of_each_name_wins();
    if !settings.is_on("github.copilot.chat.agentDebugLog.fileLogging.enabled") {
        let is_reserved = |skill: &&mut Skill| skill.status == Status::Listed && skill.name.ends_with("troubleshoot");
        for skill in scan.view.skills.iter_mut().filter(is_reserved) {
            skill.judge(
                Status::Hidden,
                Reason::from(Code::NameReserved).detail(&*skill.name.clone()),
            );
        }
    }
    list(scan, settings.is_on("github.copilot.chat.skillTool.enabled"));
}

fn add<'s>(scan: &'s mut Scan, root: Root, walk: &Walk) -> &'s mut [Skill] {
    let disk = scan.disk;
    scan.root(root, walk, |document: &_, skill: &mut Skill| {
        read(disk, document, skill)
    })
}

/// A setting takes in the folders above, up to a repository's top. A worktree's top is none, nor is the home.
fn project_folders<'a>(disk: &Disk, env: &'a Environment, settings: &Layers) -> Vec<&'a Path> {
    let home = disk.real(&env.home);
    let mut folders = Vec::from_iter(env.project.ancestors().take_while(|folder| *folder != home));
    let top = folders.iter().position(|folder| disk.is_folder(&folder.join(".git")));
    match top.filter(|_| settings.is_on("chat.useCustomizationsInParentRepositories")) {
        Some(top) => folders.truncate(top + 1),
        None => folders = vec![&env.project],
    }
    folders
}

/// It takes all that Copilot CLI has installed, also those that are off there.
fn add_plugins(scan: &mut Scan, settings: &Layers) {
    let Scan { disk, env, .. } = *scan;
    let marketplaces = disk.folders_in(&env.home.join(".copilot").join("installed-plugins"));
    let installed = marketplaces.iter().flat_map(|marketplace| disk.folders_in(marketplace));
    let mut folders = Vec::from_iter(installed.chain(settings.added_plugins(scan)));
    folders.sort_by_cached_key(|folder| paths::file_name(folder));
    let first = scan.view.skills.len();
    for folder in folders {
        let manifest = plugins::first_present(
            disk,
            &folder,
            &[".plugin/plugin.json", ".claude-plugin/plugin.json", "plugin.json"],
        );
        let root = |path: &Path| {
            Root::new(paths::tidy(path), RootKind::Plugin, Scope::User).labelled(&paths::file_name(&folder))
        };
        let walk = |depths| Walk {
            depths,
            stops_at_skill: true,
            ..WALK
        };
        let before = scan.view.skills.len();
        for written in ["skills"]
            .into_iter()
            .chain(plugins::declared(&manifest.value["skills"]))
        {
            add(scan, root(&folder.join(written)), &walk(0..=1));
        }
        if scan.view.skills.len() == before && disk.is_file(&folder.join("SKILL.md")) {
            add(scan, root(&folder), &walk(0..=0));
        }
    }
    if let Some(entry) = settings.says("chat.plugins.enabled", false, Code::SkillsOff) {
        scan::overrule(&mut scan.view.skills[first..], Status::Disabled, &entry);
    }
}

fn header_of(document: &Document) -> Result<Header, Reason> {
    let range = scan::yaml_range(document, &FENCES)?;
    if !document.head[range.clone()].trim_start().starts_with('{') {
        return Ok(Header::read(&document.head, range));
    }
    let field = |(key, value): &(Node, Node)| Field {
        key: key.key(),
        text: value.scalar().map(str::to_owned),
        line: key.line,
    };
    let parsed = document.yaml(range);
    let fields = parsed.as_ref().as_ref().map_err(Clone::clone)?.root.entries();
    Ok(Header {
        fields: fields.iter().map(field).collect(),
        stop: None,
    })
}

/// It refuses no file. One without a description is a command for the user, and still holds its name.
fn read(_: &Disk, document: &Document, skill: &mut Skill) -> Result<(), Reason> {
    let header = match header_of(document) {
        Ok(header) => header,
        Err(fault) if fault.code == Code::PastLimit => return Err(fault),
        Err(fault) => {
            let is_lost = fault.code != Code::NoFrontmatter;
            skill
                .warnings
                .extend(is_lost.then(|| Reason::from(Code::FrontmatterDiscarded).line(fault.line)));
            Header::default()
        }
    };
    let given = header.get("description").and_then(|field| field.text.as_deref());
    let description = pattern!("<[^>]+>").replace_all(given.unwrap_or_default(), "");
    skill.description = (!description.is_empty()).then(|| text::js_cut(&description, DESCRIPTION_LIMIT, "").into());
    let flag = header.get(HIDE_KEY);
    let may_be_meant = |field: &&Field| {
        ["true", "yes", "on", "1"].contains(&&*field.text.as_deref().unwrap_or_default().to_lowercase())
    };
    match flag.filter(may_be_meant) {
        Some(flag) if flag.text.as_deref() == Some("true") => {
            skill.judge(Status::Hidden, Reason::from(Code::HideFlag).line(flag.line))
        }
        Some(flag) => skill
            .warnings
            .push(Reason::from(Code::HideFlagNotBoolean).line(flag.line)),
        None => {}
    }
    let is_lost = |key: &str| header.get(key).is_none() && document.head.contains(&format!("{key}:"));
    if let Some(line) = header.stop.filter(|_| is_lost("description") || is_lost(HIDE_KEY)) {
        skill.warnings.push(Reason::from(Code::RestDiscarded).line(line));
    }
    if skill.status == Status::Listed && description.is_empty() {
        skill.judge(Status::Hidden, Code::Undescribed);
    } else if skill.status == Status::Listed && text::js_len(&description) > DESCRIPTION_LIMIT {
        skill.judge(Status::Listed, Code::Shortened);
    }
    Ok(())
}

fn entry(skill: &Skill) -> String {
    let escaped = |text: &str| text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
    let (name, description, path) = (
        escaped(&skill.name),
        escaped(skill.described()),
        paths::text(&skill.path),
    );
    format!("<skill>\n<name>{name}</name>\n<description>{description}</description>\n<file>{path}</file>\n</skill>\n")
}

fn list(scan: &mut Scan, has_budget: bool) {
    scan.view.frame = ("<skills>\n".into(), "</skills>".into());
    let mut order = scan.listed();
    if has_budget {
        let (mut needed, mut names) = (0, 0);
        order.retain(|&index| {
            let skill = &mut scan.view.skills[index];
            skill.claim = text::js_len(&entry(skill)) as u32;
            needed += skill.claim as usize;
            if needed > ROOM[0] {
                names += text::js_len(&skill.name) + if names == 0 { 0 } else { ", ".len() };
                let fits = names <= ROOM[1];
                skill.judge(
                    if fits { Status::Listed } else { Status::Hidden },
                    if fits { Code::NoRoom } else { Code::LeftOut },
                );
            }
            names <= ROOM[1]
        });
        scan.view.budget = Some(Budget {
            needed,
            limit: ROOM[0],
            bundled: 0,
        });
    }
    scan.list(&order, |skill| {
        if skill.has_code(Code::NoRoom) {
            format!("{}, ", skill.name)
        } else {
            entry(skill)
        }
    });
}
