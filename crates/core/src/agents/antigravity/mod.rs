//! Antigravity. Its reading was recorded from its SDK, which is handed its folders. Those are from its docs.

mod manifests;
mod read;

use super::kit::plugins::Plugin;
use super::kit::scan::Scan;
use super::kit::settings::{Dialect, Settings};
use super::kit::table::{self, Reach};
use super::kit::walk::{Found, Walk};
use super::kit::{Agent, Evidence, Loader, Places, Rule, SHARED_ROOT};
use crate::base::language::msg;
use crate::base::paths;
use crate::base::reason::{Code, Reason};
use crate::disk::Disk;
use crate::model::{AgentId, Budget, Root, RootKind, Scope, Skill, Status};
use manifests::{Filter, Manifest};
use std::cmp::Reverse;
use std::path::{Path, PathBuf};

pub const ID: AgentId = AgentId::new("antigravity");

pub static AGENT: Agent = Agent {
    id: ID,
    name: "Antigravity",
    evidence: Evidence::Docs,
    unknown: &[Rule::Switch],
    places: Places {
        is_installed: Some(|disk, env| {
            let folders = ["config", "antigravity", "antigravity-ide", "antigravity-cli"];
            folders
                .iter()
                .any(|name| disk.is_folder(&env.home.join(".gemini").join(name)))
        }),
        reads_shared: false,
        ..Places::at("~/.gemini/config", SHARED_ROOT)
    },
    loader: Loader::Own { scan, read: read::read },
    can_hide: true,
    precedence: "In Antigravity the project's copy beats yours.",
    listing_notes: &[
        "This listing was recorded from Antigravity's SDK. In its editor, workflows and tools take some of the room.",
    ],
    ..Agent::USUAL
};

const IN_PROJECTS: [&str; 4] = [".agents", ".agent", "_agents", "_agent"];

const WALK: Walk = Walk {
    depths: 0..=1,
    stops_at_skill: true,
    dot_folders: true,
    ..Walk::EVERYWHERE
};

/// In bytes of names, descriptions and paths, each skill's rounded up to a multiple of three.
const BUDGET: usize = 60_000;

fn scan(scan: &mut Scan) {
    let Scan { disk, env, .. } = *scan;
    let (own, top) = (AGENT.folder(env), table::git_root(disk, env));
    let projects = Reach::UpToGitRoot.folders(disk, env);
    let bases = projects
        .iter()
        .flat_map(|folder| IN_PROJECTS.map(|name| folder.join(name)));
    let bases = Vec::from_iter(bases.filter(|base| base.ends_with(".agents") || disk.is_folder(base)));
    let mut read = |base: &Path, from: &[&Path]| Manifest::read(scan, &base.join("skills.json"), from);
    let of_projects = Vec::from_iter(bases.iter().map(|base| read(base, &[paths::parent(base), top])));
    let of_user = read(&own, &[&own]);
    let excluded = Vec::from_iter(
        of_projects
            .iter()
            .chain([&of_user])
            .flat_map(|file| file.excluded.clone()),
    );
    let add_entries = |scan: &mut Scan, manifest: &Manifest, scope| {
        for entry in &manifest.entries {
            let path = if disk.is_file(&entry.path) {
                paths::parent(&entry.path)
            } else {
                &entry.path
            };
            add(
                scan,
                Root::new(path.to_owned(), RootKind::Settings, scope),
                &[&excluded[..], &entry.filters].concat(),
            );
        }
    };
    for base in &bases {
        add(scan, Root::standard(base.join("skills"), Scope::Project), &excluded);
    }
    of_projects
        .iter()
        .for_each(|manifest| add_entries(scan, manifest, Scope::Project));
    for base in [
        own.clone(),
        own.with_file_name("antigravity"),
        own.with_file_name("antigravity-cli"),
    ] {
        add(scan, Root::standard(base.join("skills"), Scope::User), &excluded);
    }
    add_entries(scan, &of_user, Scope::User);
    bases.iter().for_each(|base| add_plugins(scan, base, Scope::Project));
    add_plugins(scan, &own, Scope::User);
    scan.merge_links();
    scan.first_of_each_name_wins();
    list(scan);
}

fn add(scan: &mut Scan, root: Root, filters: &[Filter]) {
    if scan.view.roots.iter().any(|known| known.path == root.path) {
        return;
    }
    let disk = scan.disk;
    let (top, is_usual) = (root.path.clone(), root.kind == RootKind::Standard);
    let way_to = |file: &Path| match paths::parent(file).strip_prefix(&top) {
        Ok(way) if way.file_name().is_some() => paths::text(way).replace('\\', "/"),
        _ => paths::file_name(&top),
    };
    let mut found = WALK.through(disk, &top);
    for found in &mut found {
        let is_reached = match found.skip.as_ref().map(|skip| skip.code) {
            Some(Code::WrongFileName) => is_spelt_well_enough(disk, found),
            Some(Code::TooDeep | Code::Nested) => filters.iter().any(|filter| filter.reaches(&way_to(&found.path))),
            _ => false,
        };
        found.skip.take_if(|_| is_reached);
    }
    let skills = scan.add(root, found, |document: &_, skill: &mut Skill| {
        read::read(disk, document, skill)
    });
    if filters.iter().all(Filter::is_empty) {
        return;
    }
    for skill in skills.iter_mut().filter(|skill| skill.status.is_accepted()) {
        let way = way_to(&skill.path);
        if let Some(entry) = filters.iter().find_map(|filter| filter.refuses(&way, skill)) {
            skill.judge(Status::Disabled, entry);
            let doubt =
                || Reason::from(Code::Uncertain).detail(msg!("its SDK obeys this entry, and its editor may not"));
            skill.warnings.extend(is_usual.then(doubt));
        }
    }
}

/// Only the ending has to be in lower case. `SKILL.md` itself comes first.
fn is_spelt_well_enough(disk: &Disk, found: &Found) -> bool {
    let has_the_usual = disk
        .list(&disk.real(paths::parent(&found.path)))
        .is_ok_and(|entries| entries.iter().any(|entry| entry.name == "SKILL.md"));
    found.path.extension().is_some_and(|ending| ending == "md") && !has_the_usual
}

fn add_plugins(scan: &mut Scan, base: &Path, scope: Scope) {
    let Scan { disk, env, .. } = *scan;
    let is_plugin = |folder: &PathBuf| disk.is_file(&folder.join("plugin.json"));
    for folder in disk.folders_in(&base.join("plugins")).into_iter().filter(is_plugin) {
        let name = paths::file_name(&folder);
        let manifest = Settings::or_empty(disk, &folder.join("plugin.json"));
        let config =
            Settings::read(disk, &AGENT.folder(env).join("config.json"), Dialect::Commented).unwrap_or_default();
        let plugin = match config.value["plugins"][&name]["enabled"].as_bool() {
            Some(is_on) => Plugin::stated(&name, is_on, &config),
            None => Plugin::stated(&name, manifest.value["disabled"] != true, &manifest),
        };
        let root = Root::new(folder.join("skills"), RootKind::Plugin, scope).labelled(&name);
        scan.plugin(&plugin, |scan| add(scan, root, &[]));
    }
}

/// While the listing is over budget, the longest entry goes, and of equals the first by name.
fn list(scan: &mut Scan) {
    let mut order = scan.listed();
    let skills = &mut scan.view.skills;
    for &index in &order {
        let skill = &mut skills[index];
        skill.claim =
            (skill.name.len() + skill.described().len() + skill.path.as_os_str().len()).next_multiple_of(3) as u32;
    }
    let needed = order.iter().map(|&index| skills[index].claim as usize).sum();
    order.sort_by(|&one, &other| skills[one].name.cmp(&skills[other].name));
    let mut longest_first = order.clone();
    longest_first.sort_by_key(|&index| Reverse(skills[index].claim));
    let mut left: usize = needed;
    for index in longest_first {
        if left > BUDGET {
            left -= skills[index].claim as usize;
            skills[index].judge(Status::Hidden, Code::LeftOut);
        }
    }
    order.retain(|&index| skills[index].status == Status::Listed);
    scan.view.budget = Some(Budget {
        needed,
        limit: BUDGET,
        bundled: 0,
    });
    scan.view.frame = ("<skills>\nAvailable skills:\n".into(), "\n\n</skills>".into());
    scan.list(&order, |skill| {
        format!(
            "- {} ({}): {}\n",
            skill.name,
            paths::text(&skill.path),
            skill.described()
        )
    });
}
