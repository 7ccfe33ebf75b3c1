//! The skills in a home, each once however many locations lead to it.

use super::locations::Locations;
use super::reading::{Likely, Reader, Reading};
use super::state;
use super::status::Remarks;
use crate::base::error::Result;
use crate::base::language::{Phrase, msg};
use crate::base::paths;
use crate::disk::Disk;
use crate::model::{Root, RootKind, Scope, Skill, Status, View};
use crate::os::environment::Environment;
use crate::os::files;
use crate::sources::tree::OWN_FILE;
use crate::store::copies::leads_to;
use crate::store::shelf::Shelf;
use rayon::prelude::*;
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};

pub struct LocalCopy {
    /// Its real folder, or its real file if it has none.
    pub holder: PathBuf,
    pub is_single_file: bool,
    pub birthmark: Option<String>,
    /// By location.
    pub ways: BTreeMap<String, Way>,
    /// Its name on the shelf. Its ways are then those that it had before.
    pub shelved_as: Option<String>,
    pub reading: std::result::Result<Reading, Phrase>,
    /// The holders of the copies that are the same as it, as some installers make one for each agent.
    pub twins: Vec<PathBuf>,
}

#[derive(Clone)]
pub struct Way {
    /// As agents reach it.
    pub path: PathBuf,
    pub located: PathBuf,
    /// It lies in a usual root itself, and not in something that a link or a setting leads to.
    pub is_ours: bool,
}

struct Sighting {
    location: String,
    path: PathBuf,
    is_single_file: bool,
}

impl LocalCopy {
    fn new(holder: PathBuf, is_single_file: bool) -> Self {
        Self {
            holder,
            is_single_file,
            birthmark: None,
            ways: BTreeMap::new(),
            shelved_as: None,
            reading: Err(Phrase::default()),
            twins: Vec::new(),
        }
    }

    pub fn read(&mut self, env: &Environment, reader: &Reader, likely: &Likely) {
        let folder = files::metadata(&self.holder).ok().filter(|_| !self.is_single_file);
        self.birthmark = folder.and_then(|folder| files::birthmark(&self.holder, &folder));
        let reading = reader.here(&self.holder, self.is_single_file, likely);
        self.reading = reading.map_err(|error| error.phrase_with(&|path| env.show_from_home(path)));
    }

    pub fn holders(&self) -> impl Iterator<Item = &PathBuf> {
        std::iter::once(&self.holder).chain(&self.twins)
    }

    /// The real file that agents read in one of its holders.
    pub fn own_file(&self, disk: &Disk, holder: &Path) -> PathBuf {
        if self.is_single_file {
            holder.to_owned()
        } else {
            let path = self
                .reading
                .as_ref()
                .map_or(OWN_FILE, |reading| state::own_path(&reading.files));
            disk.follow(holder, path.as_ref()).0
        }
    }

    pub fn has_name(&self, name: &str) -> bool {
        (self.ways.keys()).any(|location| state::name_at(location, self.is_single_file) == name)
    }

    /// That of the way which is no link, if it has one.
    pub fn name(&self) -> &str {
        let own = self.ways.iter().min_by_key(|(_, way)| way.located != self.holder);
        own.map_or("", |(location, _)| state::name_at(location, self.is_single_file))
    }
}

pub fn holds_a_skill(disk: &Disk, folder: &Path) -> bool {
    let is_own = |name: &Path| paths::is_skill_md(name) && disk.is_file(&folder.join(name));
    let listed = || disk.list(&disk.real(folder)).unwrap_or_default();
    is_own(OWN_FILE.as_ref()) || listed().iter().any(|entry| is_own(entry.name.as_ref()))
}

/// `known` has the locations that other machines or earlier syncs name, each with whether it is a single file. They count
/// even where no agent of this machine looks.
pub fn find(locations: &Locations, known: &BTreeMap<&String, bool>, remarks: &mut Remarks) -> Result<Vec<LocalCopy>> {
    let disk = &locations.survey.disk;
    let known_paths: Vec<_> = Vec::from_iter(known)
        .into_par_iter()
        .filter_map(|(location, is_single_file)| {
            Some(Sighting {
                path: locations.path(location)?,
                location: (*location).clone(),
                is_single_file: *is_single_file,
            })
        })
        .collect();
    let is_known: HashSet<_> = known_paths.iter().map(|known| &*known.path).collect();
    let mut sightings = seen_by_agents(locations, remarks);
    let is_seen: HashSet<_> = sightings.iter().map(|seen| seen.path.clone()).collect();
    sightings.retain(|seen| !is_known.contains(&*seen.path));
    let is_there = |known: &&Sighting| match known.is_single_file {
        _ if is_seen.contains(&known.path) => true,
        true => disk.is_file(&known.path),
        false => holds_a_skill(disk, &known.path),
    };
    let present = Vec::from_iter(known_paths.iter().filter(is_there).chain(&sightings));
    let real_roots: HashMap<_, _> = locations.roots().map(|root| (root, disk.real(root))).collect();
    let way_to = |path: &Path| {
        let located = disk.resolve_parents(path);
        let root = locations.root_above(path).map(|root| &*root.path);
        let is_ours = root.is_some_and(|root| paths::moved(path, root, &real_roots[root]).as_ref() == Some(&located));
        let path = path.to_owned();
        Way { path, located, is_ours }
    };
    let found: Vec<_> = (present.into_par_iter())
        .map(|seen| {
            (
                seen,
                way_to(&seen.path),
                disk.resolve(&leads_to(disk, &locations.survey.env, &seen.path)),
            )
        })
        .collect();

    let mut copies: BTreeMap<PathBuf, LocalCopy> = BTreeMap::new();
    let mut taken = HashSet::new();
    for (seen, way, (holder, kind)) in found {
        if !taken.insert(&seen.location) {
            let why = msg!("A skill in the agent's own folder has the same name.");
            remarks.add(&locations.survey.env.show_from_home(&seen.path), why);
            continue;
        }
        let is_single_file = kind == Some(files::Kind::File);
        let copy = (copies.entry(holder.clone())).or_insert_with(|| LocalCopy::new(holder, is_single_file));
        copy.ways.insert(seen.location.clone(), way);
    }
    for (name, shelved) in Shelf::on(disk, &locations.survey.env)?.skills {
        if !holds_a_skill(disk, &shelved.at) {
            continue;
        }
        let holder = disk.real(&shelved.at);
        let copy = (copies.entry(holder.clone())).or_insert_with(|| LocalCopy::new(holder, false));
        let is_a_way = |located: &Path| shelved.ways().any(|way| disk.resolve_parents(way) == located);
        // The links that serve some agents in the meantime are the shelf's own.
        (copy.ways).retain(|_, way| is_a_way(&way.located) || shelved.kept.iter().all(|kept| **kept != way.located));
        let is_named_alike = |path: &Path| shelved.ways().any(|way| way.file_name() == path.file_name());
        for known in known_paths.iter().filter(|known| is_named_alike(&known.path)) {
            let way = way_to(&known.path);
            copy.ways
                .extend(is_a_way(&way.located).then(|| (known.location.clone(), way)));
        }
        for way in shelved.ways().map(|way| disk.resolve_parents(way)) {
            let paths = real_roots
                .iter()
                .filter_map(|(root, real)| paths::moved(&way, real, root));
            for path in paths.filter(|path| !is_known.contains(&**path)) {
                copy.ways
                    .extend(locations.spell(&path).map(|location| (location, way_to(&path))));
            }
        }
        copy.shelved_as = Some(name);
    }
    Ok(copies.into_values().filter(|copy| !copy.ways.is_empty()).collect())
}

/// Those in usual roots come first.
fn seen_by_agents(locations: &Locations, remarks: &mut Remarks) -> Vec<Sighting> {
    let survey = &locations.survey;
    let roots = survey.views.iter().flat_map(|view| &view.roots);
    let owned = BTreeSet::from_iter(
        roots
            .filter(|root| root.is_owned() && root.exists)
            .map(|root| &root.path),
    );
    let mut looked_at = HashSet::new();
    let mut units = Vec::new();
    for (view, skill) in survey.all_skills() {
        let root = view.root_of(skill);
        let is_skipped = skill.status == Status::Skipped;
        if root.is_owned() || root.kind == RootKind::Shelf || (is_skipped && !paths::is_skill_md(&skill.path)) {
            continue;
        }
        for file in skill.locations() {
            let is_usual = || locations.root_above(file).is_some();
            if looked_at.contains(file.as_os_str())
                || (is_skipped && (owned.iter().any(|root| file.starts_with(root)) || !survey.disk.is_file(file)))
            {
                continue;
            } else if is_usual() {
                // Another agent may load what this one skips.
                looked_at.extend((!is_skipped).then_some(file.as_os_str()));
                units.push(in_usual_root(locations, skill, file));
            } else if !is_skipped {
                units.extend(in_named_folder(locations, view, file));
            }
        }
    }
    units.sort_by_key(|unit| !unit.is_usual);
    let folders: HashSet<_> = units.iter().map(|unit| &*unit.path).collect();
    let mut sightings = Vec::new();
    for unit in &units {
        // A skill inside another travels with that one.
        if unit.path.ancestors().skip(1).any(|above| folders.contains(above)) {
            continue;
        }
        match &unit.location {
            Some(location) => sightings.push(Sighting {
                location: location.clone(),
                path: unit.path.clone(),
                is_single_file: false,
            }),
            None if unit.is_skipped => {}
            None => remarks.add(
                &survey.env.show_from_home(&unit.path),
                msg!("It has no folder or name of its own that every system allows."),
            ),
        }
    }
    let mut seen = HashSet::new();
    sightings.retain(|one| seen.insert((one.location.clone(), one.path.clone())));
    sightings
}

/// A skill's folder, or its file if it has none, by one way to it.
struct Unit {
    path: PathBuf,
    location: Option<String>,
    is_usual: bool,
    is_skipped: bool,
}

fn unit_of(file: &Path) -> &Path {
    if paths::is_skill_md(file) {
        paths::parent(file)
    } else {
        file
    }
}

fn in_usual_root(locations: &Locations, skill: &Skill, file: &Path) -> Unit {
    let is_in_the_root = locations.is_root(unit_of(file));
    let is_markdown = file.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("md"));
    Unit {
        path: if is_in_the_root { file } else { unit_of(file) }.to_owned(),
        location: locations
            .spell(unit_of(file))
            .filter(|_| !is_in_the_root && is_markdown),
        is_usual: true,
        is_skipped: skill.status == Status::Skipped,
    }
}

fn in_named_folder(locations: &Locations, view: &View, file: &Path) -> Option<Unit> {
    let holds = |root: &&Root| file.starts_with(&root.path) && !root.is_owned() && root.kind != RootKind::Shelf;
    let root = view.roots.iter().filter(holds).find(|root| root.scope == Scope::User)?;
    let unit = unit_of(file);
    let rest = unit
        .strip_prefix(&root.path)
        .ok()
        .filter(|rest| !rest.as_os_str().is_empty());
    let rest = rest.unwrap_or(unit.file_name()?.as_ref());
    let holds_much_else = locations.survey.env.home.starts_with(unit);
    Some(Unit {
        path: if holds_much_else { file } else { unit }.to_owned(),
        location: locations.spell_as_own(view.agent, rest).filter(|_| !holds_much_else),
        is_usual: false,
        is_skipped: false,
    })
}
