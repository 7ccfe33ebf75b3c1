//! What other installers have recorded of their skills: `skills`, `gh skill` and `apm`. We only ever read it.

use super::source::Source;
use super::tree::{Item, Tree};
use super::{address, found};
use crate::base::error::{Error, Result};
use crate::base::hash::hash;
use crate::base::language::Phrase;
use crate::base::{paths, pattern, text};
use crate::disk::Disk;
use crate::os::environment::Environment;
use serde::Deserialize;
use serde_json::Value;
use std::collections::BTreeMap;
use std::path::Path;

pub const SKILLS_LOCK: &str = "skills-lock.json";
pub const APM_LOCK: &str = "apm.lock.yaml";

/// One skill, as another installer recorded it.
#[derive(Clone, Debug)]
pub struct Locked {
    pub name: String,
    /// The source as that installer spells it.
    pub label: String,
    pub address: String,
    /// Its folder in the source, if the record says.
    pub subpath: Option<String>,
    pub evidence: Evidence,
    /// The folders that it was put in, from the project or the home. Only `apm` says.
    pub folders: Vec<String>,
}

/// What tells the version that was installed from the source's others.
#[derive(Clone, Debug, PartialEq)]
pub enum Evidence {
    /// With the SHA-256 of each file as it was installed.
    Commit(String, BTreeMap<String, String>),
    /// Git's id of the skill's folder.
    TreeId(String),
    /// As [`folder_hash`] gives it.
    FolderHash(String),
    Nothing,
}

impl Evidence {
    /// False if these files are surely not the ones that were recorded.
    pub fn fits(&self, tree: &Tree) -> bool {
        // A checkout on Windows may have changed the line ends.
        let as_committed =
            |bytes: &[u8]| str::from_utf8(bytes).map_or(bytes.to_vec(), |text| text::with_lf(text).into_bytes());
        match self {
            Evidence::FolderHash(hash) => {
                let files = tree.iter().filter(|(_, item)| item.target().is_none());
                let plain = files.map(|(path, item)| (path.clone(), Item::plain(as_committed(item.bytes()))));
                folder_hash(tree) == *hash || folder_hash(&plain.collect()) == *hash
            }
            Evidence::Commit(_, hashes) => hashes.iter().all(|(path, wanted)| {
                let bytes = tree.get(path).map(Item::bytes);
                bytes.is_some_and(|bytes| hash(bytes) == *wanted || hash(&as_committed(bytes)) == *wanted)
            }),
            Evidence::TreeId(_) | Evidence::Nothing => true,
        }
    }

    fn of_hash(hash: Option<&str>) -> Self {
        match hash {
            Some(id) if id.len() == 40 => Evidence::TreeId(id.to_owned()),
            Some(hash) if !hash.is_empty() => Evidence::FolderHash(hash.to_owned()),
            _ => Evidence::Nothing,
        }
    }
}

impl Locked {
    /// The name of the folder that its installer puts it in.
    pub fn folder_name(&self) -> String {
        if !self.folders.is_empty() {
            return self.name.clone();
        }
        let name = self.name.to_lowercase();
        match pattern!(r"[^a-z0-9._]+")
            .replace_all(&name, "-")
            .trim_matches(['.', '-'])
        {
            "" => found::folder_for(&name, ""),
            name => name.to_owned(),
        }
    }

    pub fn source(&self, env: &Environment) -> Result<Source> {
        Ok(address::parse(&self.address, env, &env.project)?.source)
    }
}

fn read(disk: &Disk, file: &Path) -> Result<Option<String>> {
    if !disk.exists(file) {
        return Ok(None);
    }
    let text = disk.read_text(file).map_err(Error::reading(file))?;
    Ok(Some(text::without_bom(&text).to_owned()))
}

fn unusable(file: &Path, cause: impl ToString) -> Error {
    Error::BadSettings {
        path: file.to_owned(),
        line: None,
        cause: Phrase::verbatim(cause),
    }
}

fn with_reference(address: &str, reference: Option<&str>) -> String {
    match reference {
        Some(reference) => format!("{address}#{reference}"),
        None => address.to_owned(),
    }
}

/// The `skills` installer's lock file, for a project or for the user.
pub fn of_skills(disk: &Disk, file: &Path) -> Result<Vec<Locked>> {
    let Some(json) = read(disk, file)? else {
        return Ok(Vec::new());
    };
    let lock: Value = serde_json::from_str(&json).map_err(|error| unusable(file, error))?;
    let mut locked = Vec::new();
    for (name, entry) in lock["skills"].as_object().into_iter().flatten() {
        let text = |key| entry[key].as_str().filter(|text| !text.is_empty());
        let address = match text("sourceType") {
            // Such a skill belongs to an npm package, and is updated with it.
            Some("node_modules") => continue,
            Some("well-known") => {
                let site = text("sourceUrl").and_then(|url| url.split("/.well-known/").next());
                text("sourceBaseUrl").or(site)
            }
            _ => text("sourceUrl").or(text("source")),
        };
        let folder_of = |file| paths::slashed(Path::new(file).parent().unwrap_or("".as_ref()));
        locked.push(Locked {
            name: name.clone(),
            label: text("source").unwrap_or_default().to_owned(),
            address: with_reference(address.unwrap_or_default(), text("ref")),
            subpath: text("skillPath").map(folder_of),
            evidence: Evidence::of_hash(text("computedHash").or(text("skillFolderHash"))),
            folders: Vec::new(),
        });
    }
    Ok(locked)
}

/// `gh skill` keeps its record in the skill's own frontmatter.
pub fn of_gh(name: &str, own_text: &str) -> Option<Locked> {
    let fields = found::fields(own_text)?;
    let text = |key| fields.get("metadata")?.get(key)?.scalar();
    let label = text("github-repo").or(text("local-path"))?;
    let reference = text("github-pinned").or(text("github-ref"));
    let reference = reference.map(|name| pattern!(r"^refs/(?:heads|tags)/").replace(name, ""));
    Some(Locked {
        name: name.to_owned(),
        label: label.to_owned(),
        address: with_reference(label, reference.as_deref()),
        subpath: text("github-path").map(|path| {
            pattern!(r"^\.(?:/|$)|/?(?:SKILL\.md)?$")
                .replace_all(path, "")
                .into_owned()
        }),
        evidence: Evidence::of_hash(text("github-tree-sha")),
        folders: Vec::new(),
    })
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct ApmLock {
    dependencies: Vec<Dependency>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Dependency {
    repo_url: String,
    host: Option<String>,
    port: Option<u16>,
    is_insecure: bool,
    local_path: Option<String>,
    resolved_commit: Option<String>,
    resolved_ref: Option<String>,
    virtual_path: Option<String>,
    deployed_files: Vec<String>,
    deployed_file_hashes: BTreeMap<String, String>,
}

impl Dependency {
    fn address(&self) -> String {
        if let Some(path) = &self.local_path {
            return path.clone();
        }
        let scheme = if self.is_insecure { "http" } else { "https" };
        let host = self.host.as_deref().unwrap_or("github.com");
        let port = self.port.map(|port| format!(":{port}")).unwrap_or_default();
        let url = format!("{scheme}://{host}{port}/{}.git", self.repo_url);
        with_reference(&url, self.resolved_ref.as_deref())
    }

    /// A package may hold several skills, and each has a copy for each agent.
    fn skills(&self) -> Vec<Locked> {
        let mut folders: BTreeMap<&str, Vec<String>> = BTreeMap::new();
        for path in &self.deployed_files {
            if let Some(found) = pattern!(r"^(.+?/skills/([^/]+))").captures(path)
                && let Some(name) = found.get(2)
            {
                folders.entry(name.as_str()).or_default().push(found[1].to_owned());
            }
        }
        let is_alone = folders.len() == 1;
        let mut skills = Vec::new();
        for (name, mut folders) in folders {
            folders.dedup();
            let hashes = super::tree::below(&self.deployed_file_hashes, &folders[0]);
            let hashes = hashes.map(|(path, hash)| (path.to_owned(), hash.trim_start_matches("sha256:").to_owned()));
            skills.push(Locked {
                name: name.to_owned(),
                label: self.local_path.clone().unwrap_or(self.repo_url.clone()),
                address: self.address(),
                subpath: is_alone.then(|| self.virtual_path.clone().unwrap_or_default()),
                evidence: match &self.resolved_commit {
                    Some(commit) => Evidence::Commit(commit.clone(), hashes.collect()),
                    None => Evidence::Nothing,
                },
                folders,
            });
        }
        skills
    }
}

pub fn of_apm(disk: &Disk, file: &Path) -> Result<Vec<Locked>> {
    let Some(yaml) = read(disk, file)? else {
        return Ok(Vec::new());
    };
    let lock: ApmLock = yaml_serde::from_str(&yaml).map_err(|error| unusable(file, error))?;
    Ok(lock.dependencies.iter().flat_map(Dependency::skills).collect())
}

pub fn is_left_out_by_skills(path: &str) -> bool {
    path.rsplit('/').next() == Some("metadata.json")
}

/// The `skills` installer's hash: each file's path and bytes, in the order of JavaScript's `localeCompare`.
pub fn folder_hash(tree: &Tree) -> String {
    let counts = |path: &str| !path.split('/').any(|part| part == "node_modules");
    let mut files: Vec<_> = tree
        .iter()
        .filter(|(path, item)| matches!(item, Item::File { .. }) && counts(path))
        .collect();
    // As JavaScript's `localeCompare` orders them.
    let mut collator = feruca::Collator::new(Default::default(), false, true);
    files.sort_by(|(one, _), (other, _)| collator.collate(one.as_str(), other.as_str()));
    let parts: Vec<&[u8]> = files
        .iter()
        .flat_map(|(path, item)| [path.as_bytes(), item.bytes()])
        .collect();
    hash(&parts.concat())
}
