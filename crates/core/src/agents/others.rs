//! The folders of tools that we have not run. Their skills are judged by the standard alone.

use super::kit::scan::{self, Scan};
use super::kit::walk::Walk;
use crate::agents::kit::{Agent, AgentInfo, Basis, Switch};
use crate::model::AgentId;

use crate::base::paths;
use crate::base::reason::{Code, Reason};
use crate::disk::{Disk, Document};
use crate::frontmatter::fence::LOOSE;
use crate::frontmatter::{Node, standard};
use crate::model::{Root, Scope, Skill};
use crate::os::environment::Environment;
use crate::store::config::Config;
use std::path::PathBuf;

pub struct Others;

pub const ID: AgentId = AgentId::new("other");

const FOLDERS: &str = include_str!("others.tsv");
const WALK: Walk = Walk {
    stops_at_skill: true,
    node_modules: false,
    ..Walk::EVERYWHERE
};

impl Agent for Others {
    fn info(&self) -> &'static AgentInfo {
        &AgentInfo {
            id: ID,
            name: "Other tools",
            basis: Basis::Unverified,
            switch: Switch::Nothing,
            can_hide: false,
            built_in: &[],
            precedence: "",
            mcp_add: None,
            listing_notes: &[],
        }
    }

    fn folder(&self, env: &Environment) -> PathBuf {
        env.home.join(".agents")
    }

    fn is_found(&self, disk: &Disk, env: &Environment) -> bool {
        roots(disk, env).any(|root| disk.is_folder(&root.path))
    }

    fn own_root(&self, env: &Environment, scope: Scope) -> PathBuf {
        if scope == Scope::User { &env.home } else { &env.project }
            .join(".agents")
            .join("skills")
    }

    fn read(&self, _: &Disk, document: &Document, skill: &mut Skill) -> std::result::Result<(), Reason> {
        read(document, skill)
    }

    fn scan(&self, scan: &mut Scan) {
        let disk = scan.disk;
        for root in roots(disk, scan.env).filter(|root| disk.is_folder(&root.path)) {
            scan.root(root, &WALK, read);
        }
        scan.merge_links();
    }
}

/// The user's own tools first, so that a folder goes by the name that they gave it.
pub(super) fn roots(disk: &Disk, env: &Environment) -> impl Iterator<Item = Root> {
    let mut own = Vec::new();
    for (tool, folders) in Config::on(disk, env).unwrap_or_default().tools {
        for folder in folders {
            let scope = if env.expand(&folder).is_relative() {
                Scope::Project
            } else {
                Scope::User
            };
            own.push(Root::standard(env.resolve(&folder, &env.project), scope).labelled(&tool));
        }
    }
    own.into_iter().chain(known_roots(env))
}

fn known_roots(env: &Environment) -> impl Iterator<Item = Root> {
    let rows = || {
        FOLDERS
            .lines()
            .filter_map(|line| <[&str; 3]>::try_from(line.split('\t').collect::<Vec<_>>()).ok())
    };
    let in_project = rows().filter(|[_, folder, _]| *folder != "-" && env.project != env.home);
    let in_project = in_project
        .map(|[tool, folder, _]| Root::standard(paths::tidy(&env.project.join(folder)), Scope::Project).labelled(tool));
    let for_user = rows().filter(|[.., folder]| *folder != "-");
    in_project
        .chain(for_user.map(|[tool, _, folder]| Root::standard(user_folder(env, folder), Scope::User).labelled(tool)))
}

/// Reads `~/x` and `${VARIABLE:-~/x}/y`.
fn user_folder(env: &Environment, written: &str) -> PathBuf {
    let parts = written
        .strip_prefix("${")
        .and_then(|rest| rest.split_once(":-~/"))
        .and_then(|(variable, rest)| Some((variable, rest.split_once("}/")?)));
    match parts {
        Some((variable, (default, rest))) => paths::tidy(&env.folder(variable, default).join(rest)),
        None => env.resolve(written, &env.home),
    }
}

fn read(document: &Document, skill: &mut Skill) -> Result<(), Reason> {
    let fields = scan::strict_fields(document, scan::yaml_range(document, &LOOSE)?)?;
    let description = fields
        .get("description")
        .and_then(Node::text)
        .ok_or(Code::NoDescription)?;
    let name = fields.get("name").and_then(Node::text).ok_or(Code::NoName)?;
    match standard::description_fault(description).map(|fault| fault.line(fields.line_of("description"))) {
        Some(fault) if fault.code == Code::NoDescription => return Err(fault),
        fault => skill.warnings.extend(fault),
    }
    let unlike = (name != skill.name).then(|| Code::NameUnlikeFolder.into());
    skill.warnings.extend(
        standard::name_faults(name)
            .into_iter()
            .chain(unlike)
            .map(|fault| fault.line(fields.line_of("name"))),
    );
    (skill.name, skill.description) = (name.to_owned(), Some(description.into()));
    Ok(())
}
