//! The skills of Pi's installed packages: from npm, from git, or in a local folder.

use super::patterns::{self, Patterns, Spellings};
use super::settings::{self, PiSettings};
use super::sources::{OWN, SkillSource, gather};
use crate::agents::kit::glob::Glob;
use crate::agents::kit::scan::Scan;
use crate::agents::kit::settings::{Settings, strings};
use crate::agents::kit::walk::Found;
use crate::base::paths;
use crate::base::reason::{Code, Reason};
use crate::disk::Disk;
use crate::model::{Root, RootKind, Scope};
use crate::os::environment::Environment;
use crate::os::platform;
use serde_json::Value;
use std::path::{Path, PathBuf};

/// What makes two entries the same package.
#[derive(PartialEq)]
pub enum Identity {
    Npm(String),
    /// The host and the repository's path.
    Git(String),
    Local(PathBuf),
}

pub fn identity(env: &Environment, source: &str, base: &Path) -> Identity {
    match source.strip_prefix("npm:") {
        Some(spec) => Identity::Npm(split_npm(spec).0.to_owned()),
        None => git_folder(source.trim())
            .map_or_else(|| Identity::Local(settings::resolve(env, source, base)), Identity::Git),
    }
}

fn split_npm(spec: &str) -> (&str, &str) {
    let spec = spec.trim();
    spec.char_indices()
        .skip(1)
        .find(|(_, c)| *c == '@')
        .map_or((spec, ""), |(at, _)| (&spec[..at], &spec[at + 1..]))
}

fn git_folder(source: &str) -> Option<String> {
    const SHORT: [(&str, &str); 3] = [
        ("github:", "github.com/"),
        ("gitlab:", "gitlab.com/"),
        ("bitbucket:", "bitbucket.org/"),
    ];
    let is_url = ["https://", "http://", "ssh://"]
        .iter()
        .any(|scheme| source.starts_with(scheme));
    let url = if is_url {
        source
    } else {
        source.strip_prefix("git:")?.trim()
    };
    let url = SHORT
        .iter()
        .find_map(|(short, host)| Some(format!("{host}{}", url.strip_prefix(short)?)))
        .unwrap_or_else(|| url.to_owned());
    let (host, path) = match (url.split_once("://"), url.strip_prefix("git@")) {
        (Some((_, rest)), _) => rest
            .split_once('/')
            .and_then(|(host, path)| Some((host.rsplit('@').next()?.split(':').next()?, path)))?,
        (None, Some(rest)) => rest.split_once(':')?,
        (None, None) => match url.split_once('/')? {
            (host, path) if host.contains('.') || host == "localhost" => (host, path),
            _ => ("github.com", url.as_str()),
        },
    };
    let path = path.split(['@', '#']).next()?.trim_end_matches('/');
    let path = if host == "github.com" {
        path.split("/tree/").next()?
    } else {
        path
    };
    let folder = format!("{}/{}", host.to_lowercase(), path.strip_suffix(".git").unwrap_or(path));
    (path.contains('/') && paths::inside(&folder).is_some()).then_some(folder)
}

struct PackageEntry<'a> {
    settings: &'a PiSettings,
    value: &'a Value,
    source: &'a str,
    identity: Identity,
}

impl PackageEntry<'_> {
    /// It starts from nothing, and in a project lies over the user's entry instead of replacing it.
    fn is_overlay(&self) -> bool {
        self.value["autoload"] == false
    }
}

/// `scopes` has the project's settings first.
pub fn sources(scan: &mut Scan, scopes: &[&PiSettings]) -> Vec<SkillSource> {
    let mut entries: Vec<PackageEntry> = Vec::new();
    for &settings in scopes {
        for value in settings.file.value["packages"].as_array().into_iter().flatten() {
            let Some(source) = value.as_str().or(value["source"].as_str()) else {
                continue;
            };
            let entry = PackageEntry {
                settings,
                value,
                source,
                identity: identity(scan.env, source, &settings.base),
            };
            match entries.iter_mut().find(|known| known.identity == entry.identity) {
                Some(known) if settings.scope == Scope::Project => *known = entry,
                Some(known) if known.settings.scope == Scope::User || !known.is_overlay() => {}
                _ => entries.push(entry),
            }
        }
    }
    let source = |entry: &PackageEntry| {
        let beneath = entries.iter().find(|other| {
            entry.is_overlay() && other.settings.scope == Scope::User && other.identity == entry.identity
        });
        let folder = match installed(scan, beneath.unwrap_or(entry)) {
            Ok(folder) => folder,
            Err(problem) => {
                scan.view
                    .problems
                    .extend((!scan.view.problems.contains(&problem)).then_some(problem));
                return None;
            }
        };
        let files = files(scan.disk, scan.env, entry, &folder);
        Some(SkillSource {
            root: Root::new(folder, RootKind::Package, entry.settings.scope).labelled(entry.source),
            files,
        })
    };
    entries.iter().filter_map(source).collect()
}

fn installed(scan: &Scan, entry: &PackageEntry) -> Result<PathBuf, Reason> {
    let base = &entry.settings.base;
    let reason_at = |code| entry.settings.file.reason_at(code, entry.source);
    let mut envs = match &entry.identity {
        Identity::Local(path) => vec![path.clone()],
        Identity::Git(folder) => vec![base.join("git").join(folder)],
        Identity::Npm(name) => vec![base.join("npm").join("node_modules").join(name)],
    };
    if let (Identity::Npm(name), Scope::User, false) =
        (&entry.identity, entry.settings.scope, scan.disk.exists(&envs[0]))
    {
        envs.extend(global_modules(scan).map(|modules| modules.join(name)));
    }
    let folder = envs
        .into_iter()
        .find(|path| scan.disk.exists(path))
        .ok_or_else(|| reason_at(Code::PackageMissing))?;
    if let Some(spec) = entry.source.strip_prefix("npm:") {
        let manifest = Settings::or_empty(scan.disk, &folder.join("package.json"));
        let version = manifest.value["version"]
            .as_str()
            .ok_or_else(|| reason_at(Code::PackageMissing))?;
        // A tag such as `latest` is no range, and fits any version.
        let range = Some(split_npm(spec).1)
            .filter(|range| !range.is_empty())
            .and_then(|range| range.parse::<node_semver::Range>().ok());
        if range.is_some_and(|range| !version.parse().is_ok_and(|version| range.satisfies(&version))) {
            return Err(reason_at(Code::PackageVersion));
        }
    }
    Ok(folder)
}

/// What `npm root -g` would print. Pi runs that command; we run none, and work it out.
fn global_modules(scan: &Scan) -> Option<PathBuf> {
    let env = scan.env;
    let configured = env
        .var("npm_config_prefix")
        .or(env.var("NPM_CONFIG_PREFIX"))
        .map(str::to_owned)
        .or_else(|| {
            let npmrc = scan.disk.read_text(&env.home.join(".npmrc")).ok()?;
            npmrc
                .lines()
                .filter_map(|line| line.split_once('='))
                .find(|(key, _)| key.trim() == "prefix")
                .map(|(_, value)| value.trim().to_owned())
        });
    let prefix = match configured {
        Some(prefix) => env.resolve(&prefix, &env.home),
        None if platform::IS_WINDOWS => Path::new(env.var("APPDATA")?).join("npm"),
        None => {
            let node = env
                .search_path()
                .into_iter()
                .map(|folder| folder.join("node"))
                .find(|node| node.is_absolute() && scan.disk.exists(node))?;
            let real = scan.disk.real(&node);
            // Homebrew keeps each version in `PREFIX/Cellar/node/VERSION`, and tells npm to use `PREFIX`.
            match real.ancestors().nth(4) {
                Some(cellar) if cellar.ends_with("Cellar") => cellar.parent()?.to_owned(),
                _ => real.ancestors().nth(2)?.to_owned(),
            }
        }
    };
    Some(prefix.join(if platform::IS_WINDOWS {
        "node_modules"
    } else {
        "lib/node_modules"
    }))
}

fn files(disk: &Disk, env: &Environment, entry: &PackageEntry, folder: &Path) -> Vec<(Found, Option<Reason>)> {
    let offered = offered(disk, env, entry, folder);
    let file = &entry.settings.file;
    let filter = strings(&entry.value["skills"]);
    let nothing_chosen = || file.reason_at(Code::NotAllowed, entry.source);
    if entry.is_overlay() {
        let mut picked: Vec<(Found, Option<Reason>)> = Vec::new();
        for pattern in filter {
            let off = pattern
                .starts_with(['-', '!'])
                .then(|| file.reason_at(Code::SwitchedOff, pattern));
            for found in offered
                .iter()
                .filter(|found| Spellings::of(&found.path, folder).picked_by(env, pattern))
            {
                match picked.iter_mut().find(|(known, _)| known.path == found.path) {
                    Some(known) => known.1 = off.clone(),
                    None => picked.push((found.clone(), off.clone())),
                }
            }
        }
        // The rest stay unclaimed, so that the entry beneath can have them.
        let rest = offered
            .into_iter()
            .filter(|found| !picked.iter().any(|(known, _)| known.path == found.path));
        let rest: Vec<_> = rest
            .map(|found| {
                (
                    Found {
                        skip: found.skip.or_else(|| Some(nothing_chosen())),
                        ..found
                    },
                    None,
                )
            })
            .collect();
        return picked.into_iter().chain(rest).collect();
    }
    let all_off = entry.value["skills"].is_array() && filter.is_empty();
    let patterns = Patterns::new(env, file, filter);
    let off = |found: &Found| {
        if all_off {
            Some(nothing_chosen())
        } else {
            patterns.against(&found.path, folder)
        }
    };
    offered
        .into_iter()
        .map(|found| (off(&found), found))
        .map(|(off, found)| (found, off))
        .collect()
}

/// The files that the package's manifest names, or else those in its `skills` folder.
fn offered(disk: &Disk, env: &Environment, entry: &PackageEntry, folder: &Path) -> Vec<Found> {
    let manifest = Settings::or_empty(disk, &folder.join("package.json"));
    let list = |kind: &str| {
        manifest.value["pi"][kind]
            .as_array()
            .filter(|items| items.iter().all(Value::is_string))
    };
    let filtered = entry.is_overlay() || !entry.value["skills"].is_null();
    let mut by_convention = OWN.through(disk, &folder.join("skills"));
    let follows_manifest = match list("skills") {
        Some(entries) => !(entries.is_empty() && filtered),
        None => {
            entry.value.is_string()
                && ["extensions", "prompts", "themes"]
                    .iter()
                    .any(|kind| list(kind).is_some())
        }
    };
    let left_out = || Some(Reason::at(Code::NotInManifest, &manifest.path));
    let at_top = folder.join("SKILL.md");
    if disk.resolve(&at_top).1 == Some(crate::os::files::Kind::File) {
        by_convention.push(Found {
            skip: left_out(),
            ..Found::file(disk, &at_top)
        });
    }
    if !follows_manifest {
        return by_convention;
    }
    let entries = list("skills")
        .map(|_| strings(&manifest.value["pi"]["skills"]))
        .unwrap_or_default();
    let (overrides, named): (Vec<_>, Vec<_>) = entries.into_iter().partition(|entry| patterns::is_override(entry));
    let patterns = Patterns::new(env, &manifest, overrides);
    let expand = |entry: &str| {
        if patterns::is_pattern(entry) {
            Glob::new(entry).expand(disk, folder)
        } else {
            vec![paths::tidy(&folder.join(entry))]
        }
    };
    let mut found: Vec<_> = named
        .into_iter()
        .flat_map(expand)
        .flat_map(|path| gather(disk, &path))
        .collect();
    found.retain(|found| found.skip.as_ref().is_none_or(|skip| skip.code != Code::NotMarkdown));
    found
        .iter_mut()
        .filter(|found| patterns.against(&found.path, folder).is_some())
        .for_each(|found| found.skip = left_out());
    found.extend(by_convention.into_iter().map(|found| Found {
        skip: found.skip.or_else(left_out),
        ..found
    }));
    found
}
