//! Kilo Code lets nothing of a project reach outside it: no setting, no link and no skill's text.

use super::{AGENT, OWN_NAMES, read};
use crate::agents::kit::family;
use crate::agents::kit::scan::Scan;
use crate::agents::kit::settings::{Dialect, Settings, strings};
use crate::agents::kit::walk::{Found, Walk};
use crate::base::language::msg;
use crate::base::reason::{Code, Reason};
use crate::base::{paths, pattern};
use crate::disk::Disk;
use crate::model::{Root, RootKind, Scope, Skill, Status};
use crate::os::environment::Environment;
use serde_json::Value;
use std::collections::HashMap;
use std::path::{Path, PathBuf};

/// Whether a settings file is the user's or the administrator's. One in a variable has the variable's name for a path.
fn is_trusted(env: &Environment, file: &Path) -> bool {
    let moved = |variable| env.var(variable).map(|path| env.resolve(path, &env.project));
    let mut folders = Vec::from(OWN_NAMES.map(|name| env.home.join(name)));
    folders.extend(
        [
            Some(AGENT.folder(env)),
            moved("KILO_CONFIG_DIR"),
            AGENT.admin_folder(env),
        ]
        .into_iter()
        .flatten(),
    );
    file.is_relative()
        || folders.iter().any(|folder| folder == paths::parent(file))
        || moved("KILO_CONFIG").as_deref() == Some(file)
}

/// The first variable that a text asks for, or the first existing file outside `top`.
fn reaching_out<'t>(disk: &Disk, env: &Environment, text: &'t str, folder: &Path, top: &Path) -> Option<&'t str> {
    let lines = text.lines().filter(|line| !line.trim_start().starts_with("//"));
    let mut asked = lines.flat_map(|line| pattern!(r"(?:^|[^$])(\{(env|file):([^}]+)\})").captures_iter(line));
    let is_outside = |file: PathBuf| disk.exists(&file) && !disk.real(&file).starts_with(top);
    let found = asked.find(|found| &found[2] == "env" || is_outside(env.resolve(&found[3], folder)))?;
    Some(found.get(1)?.as_str())
}

/// The key of a value for which it drops the whole file.
fn misshapen(settings: &Value) -> Option<&'static str> {
    let is_an_action = |value: &Value| value.is_null() || ["allow", "ask", "deny"].iter().any(|known| value == known);
    let rules = &settings["permission"]["skill"];
    let are_rules = rules
        .as_object()
        .map_or(is_an_action(rules), |rules| rules.values().all(is_an_action));
    let paths = &settings["skills"]["paths"];
    [("skill", are_rules), ("paths", paths.is_null() || paths.is_array())]
        .into_iter()
        .find(|(_, fits)| !fits)
        .map(|(key, _)| key)
}

pub fn read_settings(scan: &mut Scan, path: &Path) -> Settings {
    let Scan { disk, env, .. } = *scan;
    let file = family::with_values(disk, env, path).unwrap_or_else(|| scan.settings(path, Dialect::Commented));
    let written = disk.read_settings(path).unwrap_or_default();
    let outside = || reaching_out(disk, env, &written, paths::parent(path), &super::tops(disk, env)[0]);
    let refused = (!written.is_empty() && !is_trusted(env, path)).then(outside).flatten();
    match refused.or(misshapen(&file.value)) {
        Some(cause) => {
            scan.view.problems.push(file.reason_at(Code::SettingsVoided, cause));
            Settings::empty(path)
        }
        None => file,
    }
}

/// An entry of `skills.paths`, and whether its skills may lie anywhere. For that, the user must have written it too.
pub fn added_root(disk: &Disk, env: &Environment, layers: &[Settings], entry: &str) -> (Root, bool) {
    let as_written = env.resolve(entry, &env.project);
    let below = entry
        .strip_prefix('/')
        .filter(|rest| !rest.starts_with('/') && !disk.is_folder(&as_written));
    let is_the_users =
        |file: &Settings| is_trusted(env, &file.path) && strings(&file.value["skills"]["paths"]).contains(&entry);
    let is_free = below.is_none() && env.expand(entry).is_absolute() && layers.iter().any(is_the_users);
    let path = below.map_or(as_written, |rest| env.resolve(rest, &env.project));
    (Root::new(path, RootKind::Settings, Scope::User), is_free)
}

pub struct Walked<'a> {
    root: Root,
    found: Vec<Found>,
    /// The folder in which its skills must really lie.
    within: Option<&'a PathBuf>,
}

impl<'a> Walked<'a> {
    pub fn of(disk: &Disk, root: Root, walk: &Walk, within: Option<&'a PathBuf>) -> Self {
        Self {
            found: walk.through(disk, &root.path),
            root,
            within,
        }
    }
}

/// `walked` is the weakest first. A file that is found twice keeps its first place, and has the bounds of its last.
pub fn add_all(scan: &mut Scan, mut walked: Vec<Walked>, top: &Path) {
    let Scan { disk, env, .. } = *scan;
    let mut again = HashMap::new();
    for index in 0..walked.len() {
        let (earlier, later) = walked.split_at_mut(index);
        let Walked { root, found, within } = &mut later[0];
        for other in earlier
            .iter()
            .filter(|other| other.root.path.starts_with(&root.path) || root.path.starts_with(&other.root.path))
        {
            let known = std::collections::HashSet::<_>::from_iter(
                other
                    .found
                    .iter()
                    .filter(|found| found.skip.is_none())
                    .map(|found| &found.path),
            );
            again.extend(
                found
                    .extract_if(.., |found| known.contains(&found.path))
                    .filter(|found| found.skip.is_none())
                    .map(|found| (found.path, *within)),
            );
        }
    }
    for Walked {
        root,
        mut found,
        within,
    } in walked.into_iter().rev()
    {
        let bounds = |path: &Path| again.get(path).copied().unwrap_or(within);
        for found in &mut found {
            if let Some(top) = bounds(&found.path).filter(|top| !found.real.starts_with(top)) {
                found.skip.get_or_insert_with(|| Reason::at(Code::LinkLeavesRoot, top));
            }
        }
        if found.is_empty() && scan.view.roots.iter().any(|known| known.path == root.path) {
            continue;
        }
        let is_a_projects = |skill: &&mut Skill| {
            bounds(&skill.path).is_some() || (env.is_in_project(&env.project) && skill.real.starts_with(top))
        };
        for skill in scan
            .add(root, found, read)
            .iter_mut()
            .filter(is_a_projects)
            .filter(|skill| skill.status.is_loaded())
        {
            let text = disk.read_text(&skill.real).unwrap_or_default();
            if let Some(asked) = reaching_out(disk, env, &text, skill.folder(), top) {
                skill.judge(Status::Rejected, Reason::from(Code::NamesOutside).detail(asked));
            }
        }
    }
}

pub fn doubt_for_an_account(scan: &mut Scan) {
    let accounts = Settings::or_empty(
        scan.disk,
        &scan
            .env
            .folder("XDG_DATA_HOME", ".local/share")
            .join("kilo")
            .join("auth.json"),
    );
    if accounts
        .value
        .as_object()
        .is_some_and(|all| all.values().any(|account| account["type"] == "wellknown"))
    {
        scan.doubt(|_, _| true, msg!("an organisation's account may switch it off"));
    }
}
