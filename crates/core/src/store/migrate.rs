//! Reads what earlier releases stored.

use super::listing::{FileState, Shape};
use super::project_sets::{Original, ProjectSets, Written, WrittenFile, WrittenLink};
use super::sets::Sets;
use super::shelf::{RemovedLink, Shelf, Shelved};
use super::{BaseDirs, Record, Relocation, StoredPath, records};
use crate::base::error::Result;
use crate::base::hash::hash;
use crate::base::language::{Language, Phrase};
use crate::base::{json_text, paths};
use crate::disk::Disk;
use crate::os::environment::Environment;
use crate::os::{files, write};
use base64::Engine;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

impl BaseDirs {
    /// Records of version 1 name no anchors. These are the ones that we took down for them, or else infer.
    pub fn of_version_1(env: &Environment) -> Self {
        let noted = files::read(&note_file(env))
            .ok()
            .and_then(|json| serde_json::from_slice(&json).ok());
        noted.unwrap_or_else(|| Self::of(env).inferred())
    }

    /// Takes them down while the journal can still tell.
    pub fn note_those_of_version_1(env: &Environment) -> Result<()> {
        if files::is_present(&note_file(env)) {
            return Ok(());
        }
        write::save(&note_file(env), &records::to_json(&Self::of_version_1(env)))
    }

    fn inferred(&self) -> Self {
        let Ok(data_in_home) = self.data.strip_prefix(&*self.home) else {
            return self.clone();
        };
        let with_home = |home: &Path| Self {
            home: StoredPath::from(&home),
            data: StoredPath::from(&home.join(data_in_home)),
        };
        let mut vanished = None;
        for path in changed_by_version_1(&self.data) {
            if path.starts_with(&*self.home) {
                return self.clone();
            }
            for above in path.ancestors().skip(1) {
                let data = above.join(data_in_home);
                if path.starts_with(&data) || files::is_folder(&data.join(super::JOURNAL_FOLDER)) {
                    return with_home(above);
                }
                let rest = paths::relative(&path, above);
                let is_agents_folder = rest.to_string_lossy().starts_with('.');
                if is_agents_folder && !files::is_present(above) && files::is_present(&self.home.join(rest)) {
                    vanished = Some(with_home(above));
                }
            }
        }
        vanished.unwrap_or_else(|| self.clone())
    }
}

fn note_file(env: &Environment) -> PathBuf {
    env.data_folder().join("first-home.json")
}

/// The paths in the steps of the journal's entries of version 1.
fn changed_by_version_1(data: &Path) -> impl Iterator<Item = PathBuf> {
    let journal = data.join(super::JOURNAL_FOLDER);
    let mut folders: Vec<_> = files::entries(&journal)
        .unwrap_or_default()
        .into_iter()
        .map(|entry| entry.name)
        .collect();
    folders.sort();
    let read = move |folder| {
        serde_json::from_slice::<Value>(&files::read(&journal.join(folder).join("change.json")).ok()?).ok()
    };
    let paths_in = |entry: Value| {
        let steps = entry["steps"].as_array().into_iter().flatten();
        let paths = steps.flat_map(|step| ["path", "from", "to"].map(|key| step[key].as_str()));
        paths.flatten().map(PathBuf::from).collect::<Vec<_>>()
    };
    folders
        .into_iter()
        .filter_map(read)
        .take_while(|entry| entry["version"] == 1)
        .flat_map(paths_in)
}

/// Version 1 kept no list. An agent's folder in its journal shows the project that holds it.
pub fn projects_of_version_1(env: &Environment) -> Vec<StoredPath> {
    let is_hidden = |folder: &&Path| paths::file_name(folder).starts_with('.');
    let holder = |path: PathBuf| Some(path.ancestors().skip(1).find(is_hidden)?.parent()?.to_owned());
    let projects: BTreeSet<_> = changed_by_version_1(&env.data_folder()).filter_map(holder).collect();
    let relocation = Relocation::between(BaseDirs::of_version_1(env), BaseDirs::of(env));
    let today = |project: PathBuf| {
        relocation
            .as_ref()
            .map_or(project.clone(), |relocation| relocation.path(&project))
    };
    projects
        .into_iter()
        .map(|project| StoredPath::from(&today(project)))
        .collect()
}

/// A set of a package or a plugin used to name it in the language of the window.
fn origin_in_english(origin: String) -> String {
    let in_english = |kind: &'static str| {
        let heading = Phrase::fixed("{kind} {label}")
            .with("kind", &Phrase::fixed(kind))
            .with("label", "");
        let with_label = origin
            .strip_prefix(&heading.to(Language::Chinese))
            .map(|label| heading.english() + label);
        with_label.or_else(|| (origin == Language::Chinese.local(kind)).then(|| kind.to_owned()))
    };
    let is_english = origin.is_ascii();
    ["Package", "Plugin", "Managed", "Built in"]
        .into_iter()
        .filter(|_| !is_english)
        .find_map(in_english)
        .unwrap_or(origin)
}

/// 0.1.0 noted which skills were shelved, and not which sets.
pub(super) fn sets(mut stored: Sets) -> Sets {
    for set in stored.sets.values_mut() {
        set.origins = std::mem::take(&mut set.origins)
            .into_iter()
            .map(origin_in_english)
            .collect();
    }
    let shelved = Vec::from_iter(stored.unmigrated_shelf.keys().cloned());
    if !stored.has_marks {
        stored.shelve_those_of(&shelved.iter().collect());
    }
    stored.has_marks = true;
    stored
}

/// A shelved skill as 0.1.0 kept it in `sets.json`. One that only links led to had nothing on the shelf.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct OldShelved {
    at: StoredPath,
    from: Option<StoredPath>,
    links: Vec<StoredPath>,
}

impl OldShelved {
    pub(super) fn paths(&mut self) -> impl Iterator<Item = &mut StoredPath> {
        std::iter::once(&mut self.at)
            .chain(&mut self.from)
            .chain(&mut self.links)
    }
}

pub(super) fn shelf(sets: Sets) -> Shelf {
    let skill = |OldShelved { at, from, links }| {
        // It may have been renamed on the shelf.
        let named = |way: StoredPath| StoredPath::from(&way.with_file_name(at.file_name().unwrap_or_default()));
        let link = |way| RemovedLink {
            at: named(way),
            target: None,
        };
        Shelved {
            from: from.map(named),
            links: links.into_iter().map(link).collect(),
            kept: Vec::new(),
            needs: Vec::new(),
            off: BTreeSet::new(),
            at,
        }
    };
    Shelf {
        skills: sets
            .unmigrated_shelf
            .into_iter()
            .map(|(name, old)| (name, skill(old)))
            .collect(),
        ..Shelf::default()
    }
}

/// A project's sets as 0.1.0 kept them in our data folder, with whole copies of its settings.
#[derive(Serialize, Deserialize)]
pub struct OldProjectSets {
    pub project: StoredPath,
    sets: BTreeSet<String>,
    off: BTreeMap<String, BTreeSet<String>>,
    /// By the agent's id.
    kept_on: BTreeMap<String, BTreeSet<String>>,
    files: Vec<OldFile>,
}

#[derive(Serialize, Deserialize)]
struct OldFile {
    path: StoredPath,
    without: Option<String>,
    with: String,
}

impl Record for OldProjectSets {
    fn relocate(&mut self, relocation: &Relocation) {
        relocation.stored(&mut self.project);
        self.files.iter_mut().for_each(|file| relocation.stored(&mut file.path));
    }
}

impl OldProjectSets {
    pub fn folder(env: &Environment) -> PathBuf {
        env.data_folder().join("project-sets")
    }

    /// Each with the file that it is in.
    pub fn all(disk: &Disk, env: &Environment) -> Result<Vec<(PathBuf, Self)>> {
        records::all_on(disk, env, &Self::folder(env))
    }

    /// A project that has moved since is known by a file that is just as we left it.
    pub fn is_of(&self, disk: &Disk, project: &Path) -> bool {
        let is_there = |file: &OldFile| {
            let now = paths::moved(&file.path, &self.project, project);
            now.is_some_and(|path| disk.read_text(&path).is_ok_and(|text| text == file.with))
        };
        *self.project == *project || (!disk.exists(&self.project) && self.files.iter().any(is_there))
    }

    /// A file that was written through a link keeps its whole path, since it may lie anywhere.
    pub fn migrated(&self, disk: &Disk, env: &Environment) -> Result<ProjectSets> {
        let inside = |path: &Path| StoredPath::from(&path.strip_prefix(&*self.project).unwrap_or(path));
        let file = |old: &OldFile| WrittenFile {
            path: inside(&old.path),
            is_new: old.without.is_none(),
            without: json_text::parse(old.without.as_deref().unwrap_or_default()).unwrap_or_default(),
            with: json_text::parse(&old.with).unwrap_or_default(),
            original: old.without.clone().map(|text| Original {
                text,
                became: hash(old.with.as_bytes()),
            }),
        };
        let links = links_to_the_shelf(disk, env)?;
        let made = self
            .files
            .iter()
            .filter(|old| old.without.is_none())
            .map(|old| inside(&old.path));
        let made = Vec::from_iter(made.chain(links.iter().map(|link| link.path.clone())));
        let holders = made
            .iter()
            .filter(|path| path.is_relative())
            .flat_map(|path| path.ancestors().skip(1));
        let folders = BTreeSet::from_iter(holders.filter(|folder| folder.file_name().is_some()));
        let mut kept_on: BTreeMap<String, BTreeSet<String>> = BTreeMap::new();
        for (agent, names) in &self.kept_on {
            for name in names {
                kept_on.entry(name.clone()).or_default().insert(agent.clone());
            }
        }
        Ok(ProjectSets {
            sets: Some(self.sets.clone()),
            kept_on,
            written: Written {
                off: self.off.clone(),
                files: self.files.iter().map(file).collect(),
                links,
                place: None,
                folders: folders.iter().map(StoredPath::from).collect(),
            },
            ..ProjectSets::default()
        })
    }
}

/// 0.1.0 kept no list of the links that it made in a project.
fn links_to_the_shelf(disk: &Disk, env: &Environment) -> Result<Vec<WrittenLink>> {
    let shelf = Shelf::on(disk, env)?;
    let shelved = BTreeSet::from_iter(shelf.skills.values().map(|skill| disk.real(&skill.at)));
    let top = disk.real(&Shelf::folder(env));
    let mut links = BTreeMap::new();
    for folder in disk
        .folders_in(&env.project)
        .iter()
        .filter(|folder| paths::file_name(folder).starts_with('.'))
    {
        let root = disk.real(&folder.join("skills"));
        for entry in disk.list(&root).unwrap_or_default().iter() {
            let link = root.join(&entry.name);
            let real = disk.real(&link);
            if let (Some(target), Ok(inside)) = (disk.link_target(&link), link.strip_prefix(&env.project))
                && (real.starts_with(&top) || shelved.contains(&real))
            {
                links.insert(inside.to_owned(), WrittenLink::new(inside, &target));
            }
        }
    }
    Ok(links.into_values().collect())
}

/// A file in a record of any version. Up to version 2, a text or a link's target stood in the record itself.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct StoredFileState {
    stamp: String,
    plain: Option<String>,
    pieces: Vec<String>,
    executable: Option<bool>,
    private: bool,
    mode: Option<u32>,
    shape: Shape,
    base64: Option<String>,
    is_link: bool,
}

impl From<StoredFileState> for FileState {
    fn from(stored: StoredFileState) -> Self {
        let decode = |encoded| String::from_utf8(base64::engine::general_purpose::STANDARD.decode(encoded).ok()?).ok();
        let mut state = FileState {
            hash: stored.stamp,
            plain: stored.plain,
            pieces: stored.pieces,
            executable: stored.executable,
            private: stored.private,
            mode: stored.mode,
            shape: stored.shape,
            text: None,
        };
        match stored.base64.and_then(decode) {
            Some(target) if stored.is_link => state.shape = Shape::Link(target),
            Some(text) => {
                let plain = FileState::of_bytes(text.as_bytes()).plain_hash();
                state.plain = (plain != state.hash).then_some(plain);
                state.text = Some(text.into());
            }
            None => {}
        }
        state
    }
}
