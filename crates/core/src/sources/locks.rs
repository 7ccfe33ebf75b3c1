//! What other installers have recorded of their skills: `skills`, `gh skill` and `apm`. We only ever read it.

use super::address::Wanted;
use super::record;
use super::source::{LATEST_RELEASE, Source, without_secrets};
use super::tree::{Item, Tree};
use super::{address, found};
use crate::base::error::{Error, Result};
use crate::base::hash::hash;
use crate::base::language::{Phrase, msg};
use crate::base::{paths, pattern, text};
use crate::disk::Disk;
use crate::os::environment::Environment;
use crate::store::listing::Listing;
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
    /// Its address is a repository's, whatever it looks like.
    pub is_repository: bool,
    /// The folder of the source that it lies in.
    pub within: String,
    /// `gh skill` was told to keep it at one version.
    pub is_pinned: bool,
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
        match self {
            Evidence::FolderHash(hash) => has_folder_hash(tree, hash),
            Evidence::Commit(_, hashes) => hashes.iter().all(|(path, hash)| has_file_hash(tree.get(path), hash)),
            Evidence::TreeId(_) | Evidence::Nothing => true,
        }
    }

    /// The same for the files as the source has them. `apm` points some links elsewhere as it installs, and hashes the result.
    pub fn fits_the_source(&self, tree: &Tree) -> bool {
        let Evidence::Commit(_, hashes) = self else {
            return self.fits(tree);
        };
        let tree = super::tree::without_links(tree, Item::target);
        let is_rewritten = |path: &str| {
            let own = String::from_utf8_lossy(tree.get(path).map_or(&[], Item::bytes));
            let mut targets = pattern!(r"\[[^\]]+\]\(([^)#?]+)[^)]*\)").captures_iter(&own);
            let leaves = |target: &str| super::tree::resolve(&format!("{path}/../{target}"), |_| None).is_none();
            path.ends_with(".md")
                && targets.any(|link| leaves(&link[1]) || pattern!(r"\.(?:context|memory)\.md$").is_match(&link[1]))
        };
        (hashes.iter()).all(|(path, hash)| has_file_hash(tree.get(path), hash) || is_rewritten(path))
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

    /// Its source, and the folder of that in which to look for it.
    pub fn wanted(&self, env: &Environment) -> Result<Wanted> {
        if self.address.is_empty() {
            return Err(Error::Refused(msg!(
                "Its record names {source} without an address, so it is not looked for.",
                source = without_secrets(&self.label)
            )));
        }
        let mut wanted = address::parse(&self.address, env, &env.project)?;
        if self.is_repository && matches!(wanted.source, Source::WellKnown { .. } | Source::Download { .. }) {
            let (url, reference) = self
                .address
                .split_once('#')
                .map_or((&*self.address, None), |(url, name)| (url, Some(name)));
            let (url, reference) = (url.to_owned(), reference.map(str::to_owned));
            wanted.source = Source::Git { url, reference };
        }
        if wanted.subpath.is_empty() {
            wanted.subpath.clone_from(&self.within);
        }
        Ok(wanted)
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

/// As in `owner/repo`, which an address takes to be on GitHub.
fn is_short(address: &str) -> bool {
    pattern!(r"^\w[\w-]*/").is_match(address)
}

/// The name of something in a registry, or on another host, means nothing on GitHub, where a stranger may own it.
fn unless_short(address: &str) -> String {
    if is_short(address) { "" } else { address }.to_owned()
}

fn as_path(path: &str) -> String {
    let path = path.replace('\\', "/");
    if is_short(&path) { format!("./{path}") } else { path }
}

fn with_reference(address: &str, reference: Option<&str>) -> String {
    match reference.filter(|_| !address.is_empty()) {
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
        let source = text("source").unwrap_or_default();
        let address = match text("sourceType") {
            // Such a skill belongs to an npm package, and is updated with it.
            Some("node_modules") => continue,
            Some("well-known") => match text("sourceBaseUrl").or(text("sourceUrl")).unwrap_or(source) {
                url if url.contains("://") => url.split("/.well-known/").next().unwrap_or(url).to_owned(),
                host => format!("https://{host}"),
            },
            Some("local") => as_path(text("sourceUrl").unwrap_or(source)),
            // The installer means github.com, whatever `GH_HOST` says.
            Some("github") | None => match text("sourceUrl").unwrap_or(source) {
                short if is_short(short) => format!("github:{short}"),
                address => address.to_owned(),
            },
            Some(_) => unless_short(text("sourceUrl").unwrap_or(source)),
        };
        let is_on_github = text("sourceType") == Some("github") && pattern!(r"^[\w-]+/").is_match(source);
        let folder_of =
            |file: &str| paths::slashed(Path::new(&file.replace('\\', "/")).parent().unwrap_or("".as_ref()));
        locked.push(Locked {
            name: name.clone(),
            is_pinned: false,
            label: source.to_owned(),
            address: with_reference(&address, text("ref")),
            is_repository: matches!(text("sourceType"), Some("git" | "github" | "gitlab")),
            within: source
                .splitn(3, '/')
                .nth(2)
                .filter(|_| is_on_github)
                .unwrap_or_default()
                .to_owned(),
            subpath: text("skillPath").map(folder_of),
            evidence: Evidence::of_hash(text("computedHash").or(text("skillFolderHash"))),
            folders: Vec::new(),
        });
    }
    Ok(locked)
}

/// `gh skill` keeps its record in the skill's own frontmatter.
pub fn of_gh(name: &str, own_text: &str) -> Option<Locked> {
    // Every skill is asked, and few have the key.
    if !own_text.contains("metadata") {
        return None;
    }
    let fields = found::fields(own_text)?;
    let text = |key| fields.get("metadata")?.get(key)?.scalar();
    let label = text("github-repo").or(text("local-path"))?;
    // Without a pin, the tag only says what was installed, and `gh` takes the newest release.
    let followed = text("github-ref").map(|name| {
        if name.starts_with("refs/tags/") {
            LATEST_RELEASE
        } else {
            name
        }
    });
    let reference = text("github-pinned").or(followed);
    let reference = reference.map(|name| pattern!(r"^refs/(?:heads|tags)/").replace(name, ""));
    Some(Locked {
        name: name.to_owned(),
        label: label.to_owned(),
        is_pinned: text("github-pinned").is_some(),
        address: match text("github-repo") {
            Some(address) => with_reference(address, reference.as_deref()),
            None => as_path(label),
        },
        subpath: text("github-path").map(|path| {
            pattern!(r"^\.(?:/|$)|/?(?:SKILL\.md)?$")
                .replace_all(path, "")
                .into_owned()
        }),
        evidence: Evidence::of_hash(text("github-tree-sha")),
        is_repository: text("github-repo").is_some(),
        within: String::new(),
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
    /// A proxy's path before the repository's.
    registry_prefix: Option<String>,
    source: Option<String>,
    resolved_url: Option<String>,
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
            return as_path(path);
        }
        if self.is_from_a_registry() {
            return unless_short(self.resolved_url.as_deref().unwrap_or_default());
        }
        let scheme = if self.is_insecure { "http" } else { "https" };
        let host = self.host.as_deref().unwrap_or("github.com");
        let port = self.port.map(|port| format!(":{port}")).unwrap_or_default();
        let prefix = self
            .registry_prefix
            .as_ref()
            .map(|prefix| format!("{}/", prefix.trim_matches('/')));
        let path = match Vec::from_iter(self.repo_url.split('/'))[..] {
            [_, project, name] if host.ends_with(".visualstudio.com") => format!("{project}/_git/{name}"),
            [owner, project, name] if host.ends_with("dev.azure.com") => format!("{owner}/{project}/_git/{name}"),
            _ => format!("{}{}.git", prefix.unwrap_or_default(), self.repo_url),
        };
        let host = host
            .strip_prefix("ssh.")
            .filter(|rest| *rest == "dev.azure.com")
            .unwrap_or(host);
        let url = format!("{scheme}://{host}{port}/{}", path.replace(' ', "%20"));
        with_reference(&url, self.resolved_ref.as_deref())
    }

    fn is_from_a_registry(&self) -> bool {
        self.source.as_deref() == Some("registry")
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
                is_pinned: false,
                subpath: is_alone.then(|| self.virtual_path.clone().unwrap_or_default()),
                is_repository: self.local_path.is_none() && !self.is_from_a_registry(),
                within: self.virtual_path.clone().unwrap_or_default(),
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
    path.rsplit('/').next() == Some("metadata.json") || path.split('/').any(|part| part == "__pypackages__")
}

/// Whether `mine` is what an installer makes of these files.
pub fn is_as_installed(original: &Listing, mine: &Tree) -> bool {
    let mut original = super::tree::without_links(original, crate::store::listing::FileState::target);
    original.retain(|path, _| !is_left_out_by_skills(path));
    record::digest(&original) == record::digest_of(&super::trace::comparable(mine))
}

fn with_line_ends(item: &Item, end: &str) -> Vec<u8> {
    let own = str::from_utf8(item.bytes()).ok().filter(|own| !own.contains('\0'));
    own.map_or(item.bytes().to_vec(), |own| {
        own.replace("\r\n", "\n").replace('\n', end).into_bytes()
    })
}

fn has_file_hash(item: Option<&Item>, wanted: &str) -> bool {
    let fits = |item: &Item| {
        hash(item.bytes()) == wanted
            || ["\n", "\r\n"]
                .iter()
                .any(|end| hash(&with_line_ends(item, end)) == wanted)
    };
    item.is_some_and(fits)
}

/// Whether some system's checkout of these files has this hash. On Windows git gives texts CRLF, and many repositories
/// spare their shell scripts that.
pub fn has_folder_hash(tree: &Tree, wanted: &str) -> bool {
    let checkout = |[usual, of_scripts]: [&str; 2]| {
        let files = tree.iter().filter(|(_, item)| item.target().is_none());
        let end = |path: &str| if path.ends_with(".sh") { of_scripts } else { usual };
        Tree::from_iter(files.map(|(path, item)| (path.clone(), Item::plain(with_line_ends(item, end(path))))))
    };
    let mut checkouts = [["\n", "\n"], ["\r\n", "\r\n"], ["\r\n", "\n"]]
        .into_iter()
        .map(checkout);
    folder_hash(tree) == wanted || checkouts.any(|files| folder_hash(&files) == wanted)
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
