//! OpenCode: reads nearly everything, at any depth, and picks among namesakes at random.

mod logs;

pub(super) use logs::logs;

use super::kit::{Abilities, Agent, Evidence, Loader, OwnSwitches, PerProject, Place, Places, Switch, Switches, Write};
use super::opencode2;
use crate::agents::kit::family::{self, BORROWED, Family};
use crate::agents::kit::program::Program;
use crate::agents::kit::scan::{self, Scan};
use crate::agents::kit::settings::Dialect;
use crate::agents::kit::settings::Settings;
use crate::agents::kit::walk::Walk;
use crate::base::language::msg;
use crate::base::reason::{Code, Reason};
use crate::disk::Disk;
use crate::disk::Document;
use crate::model::RootKind;
use crate::model::{AgentId, Root, Scope, Skill, Status};
use crate::os::environment::Environment;
use std::collections::HashSet;
use std::path::Path;
use std::path::PathBuf;

pub const ID: AgentId = AgentId::new("opencode");

const CONFIG_NAMES: [&str; 2] = ["opencode.json", "opencode.jsonc"];

static FAMILY: Family = Family {
    agent: &AGENT,
    variables: "OPENCODE",
    first_agent: "build",
    config_names: &CONFIG_NAMES,
    own_folders: |disk, env| own_folders(env, &scan::up_to_git_root(disk, env)),
    config_files: |disk, env| config_files(env, &scan::up_to_git_root(disk, env)),
    read_settings,
};

pub static AGENT: Agent = Agent {
    id: ID,
    name: "OpenCode",
    initials: Some("OC"),
    evidence: Evidence::Recorded,
    program: Some(Program {
        command: "opencode",
        package: "opencode-ai",
        checked: "1.19.5",
    }),
    places: Places {
        is_installed: Some(|disk, env| is_installed_as(ID, disk, env)),
        admin: Some(Place::By(|env| FAMILY.admin_folder(env))),
        ..Places::at("${XDG_CONFIG_HOME:-~/.config}/opencode", ".opencode/skills")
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
    built_in: &["customize-opencode"],
    precedence: "OpenCode reads all copies at once and keeps whichever finishes last, so the winner changes from run to run.",
    listing_notes: &["OpenCode has no budget. Where copies contest a name, the first stands in for them here."],
    abilities: Abilities {
        mcp_add: Some("opencode mcp add skillscope --"),
        logs: Some(logs),
        ..Abilities::NONE
    },
    ..Agent::USUAL
};

fn scan(scan: &mut Scan) {
    let env = scan.env;
    let ancestors = scan.up_to_git_root();
    let files = FAMILY.layers(scan);
    let borrowed = FAMILY.borrowed(env);
    for folder in ancestors.iter().filter(|folder| **folder != env.home) {
        for name in &borrowed {
            scan.root(
                Root::standard(folder.join(name).join("skills"), Scope::Project),
                &BORROWED,
                read,
            );
        }
    }
    for (folder, scope) in own_folders(env, &ancestors) {
        for name in ["skills", "skill"] {
            scan.root(Root::standard(folder.join(name), scope), &Walk::EVERYWHERE, read);
        }
    }
    for name in borrowed {
        scan.root(family::borrowed_from_home(env, name), &BORROWED, read);
    }
    for entry in family::added_paths(&files) {
        let root = Root::new(env.resolve(entry, &env.project), RootKind::Settings, Scope::User);
        scan.root(root, &Walk::EVERYWHERE, read);
    }
    scan.merge_links();
    FAMILY.hide_denied(scan, &files);
    let mut order = scan.listed();
    let mut unlisted_rivals = HashSet::new();
    for copies in scan.namesakes() {
        unlisted_rivals.extend(copies[1..].iter().copied());
        let any_listed = copies
            .iter()
            .any(|&index| scan.view.skills[index].status == Status::Listed);
        for (position, &index) in copies.iter().enumerate() {
            let rival = Reason::at(
                Code::NameContested,
                &scan.view.skills[copies[usize::from(position == 0)]].path,
            );
            let skill = &mut scan.view.skills[index];
            // The denial stays in sight, since it holds whichever copy wins.
            let reason = skill
                .reason
                .take()
                .filter(|reason| reason.code == Code::Denied && !any_listed)
                .unwrap_or(rival);
            skill.judge(Status::Contested, reason);
        }
    }
    order.retain(|index| !unlisted_rivals.contains(index));
    family::list(scan, order);
}

fn own_folders(env: &Environment, ancestors: &[PathBuf]) -> Vec<(PathBuf, Scope)> {
    let in_project = ancestors
        .iter()
        .filter(|folder| **folder != env.home && !env.flag("OPENCODE_DISABLE_PROJECT_CONFIG"));
    let extra = env
        .var("OPENCODE_CONFIG_DIR")
        .map(|folder| env.resolve(folder, &env.project));
    let for_user = [AGENT.folder(env), env.home.join(".opencode")].into_iter().chain(extra);
    in_project
        .map(|folder| (folder.join(".opencode"), Scope::Project))
        .chain(for_user.map(|folder| (folder, Scope::User)))
        .collect()
}

/// Those that are the user's to change, weakest first.
fn config_files(env: &Environment, ancestors: &[PathBuf]) -> Vec<PathBuf> {
    let global = AGENT.folder(env);
    let mut files = vec![global.join("config.json")];
    files.extend(CONFIG_NAMES.map(|name| global.join(name)));
    files.extend(env.var("OPENCODE_CONFIG").map(|file| env.resolve(file, &env.project)));
    let in_project = ancestors
        .iter()
        .rev()
        .filter(|_| !env.flag("OPENCODE_DISABLE_PROJECT_CONFIG"))
        .cloned();
    let own = own_folders(env, ancestors)
        .into_iter()
        .map(|(folder, _)| folder)
        .filter(|folder| *folder != global);
    files.extend(
        in_project
            .chain(own)
            .flat_map(|folder| CONFIG_NAMES.map(|name| folder.join(name))),
    );
    files
}

fn read(document: &Document, skill: &mut Skill) -> std::result::Result<(), Reason> {
    family::read(document, skill, mend)
}

pub(super) fn mend(line: &str) -> Option<String> {
    family::with_bare_colon(line).map(|(key, value)| format!("{key}: |-\n  {value}"))
}

fn read_settings(scan: &mut Scan, path: &Path) -> Settings {
    let file =
        family::with_values(scan.disk, scan.env, path).unwrap_or_else(|| scan.vital_settings(path, Dialect::Commented));
    if !file.value["permissions"].is_null() {
        let reason = file.reason_at(Code::SettingsFatal, "permissions");
        scan.view
            .problems
            .push(reason.detail(msg!("only OpenCode 2 knows the key permissions")));
    }
    file
}

/// Both versions have one folder and one command, so only one of them counts as installed: the one that the user has
/// ticked, or else the one that the command leads to, or else version 2 if it has left its marks.
pub(super) fn is_installed_as(version: AgentId, disk: &Disk, env: &Environment) -> bool {
    let versions = [ID, opencode2::ID];
    let folder = version.rules().folder(env);
    let is_the_second = || match versions.iter().find_map(|version| version.installed_version(env)) {
        Some(number) => !number.starts_with("0.") && !number.starts_with("1."),
        None => {
            let has_its_rules = |name: &&str| {
                Settings::read(disk, &folder.join(name), Dialect::Commented)
                    .is_ok_and(|file| file.value["permissions"].is_array())
            };
            disk.exists(&folder.join("service.json")) || CONFIG_NAMES.iter().any(has_its_rules)
        }
    };
    disk.is_folder(&folder) && is_the_second() == (version != ID)
}
