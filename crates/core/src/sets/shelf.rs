//! For agents that have no switch for one project: a set's skills leave the folders that are always read, and are linked
//! into the projects that use it. What lies on the shelf follows from the sets alone.

use super::movable::{Arrival, arrivals};
use super::ties::{self, Moving, Ties};
use super::{Catalog, Projects};
use crate::base::error::{Error, Result};
use crate::base::language::{Phrase, msg};
use crate::base::paths;
use crate::edit::{Planner, trash};
use crate::projects::git::{Git, IGNORE_ALL, Repository};
use crate::store::StoredPath;
use crate::store::sets::Sets;
use crate::store::shelf::{RemovedLink, Shelf, Shelved};
use crate::survey::{Survey, Target, likeness};
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

#[derive(Default)]
pub struct Moved {
    /// As they were before.
    pub arrived: Vec<Target>,
    pub returned: Vec<Returned>,
    /// Those that it has tried and cannot move.
    pub staying: Vec<(Target, Phrase)>,
    /// Those of them that have a namesake on the shelf.
    pub doubled: Vec<Target>,
}

pub struct Returned {
    /// As it was on the shelf.
    pub target: Target,
    /// Its real file now.
    pub real: PathBuf,
    /// The ids of the agents in which it is to be off.
    pub off: BTreeSet<String>,
}

impl Moved {
    pub fn names(&self) -> BTreeSet<String> {
        let returned = self.returned.iter().map(|returned| &returned.target);
        self.arrived
            .iter()
            .chain(returned)
            .map(|target| target.name.clone())
            .collect()
    }
}

/// Whether there is a shelf, or should be.
pub fn is_in_use(plan: &Planner, sets: &Sets) -> bool {
    sets.sets.values().any(|set| set.shelved)
        || !sets.unmigrated_shelf.is_empty()
        || plan.disk.exists(&Shelf::folder(plan.env))
}

/// Looking for what ties a skill to its place reads every file, so one that was tied is tried again only with `retry`.
pub fn reconcile(plan: &mut Planner, catalog: &Catalog, projects: &Projects, git: &Git, retry: bool) -> Result<Moved> {
    let top = plan.disk.real(&Shelf::folder(plan.env));
    let mut shelf = catalog.shelf.clone();
    let first_folder = plan.made_folders().count();
    take_stock(plan, catalog, &top, &mut shelf)?;
    shelf.tied.retain(|name| !retry && catalog.belongs_on_shelf(name));
    shelf.staying.retain(|name, _| shelf.tied.contains(name));

    let file = |skill: &Shelved| catalog.home.disk.real(&skill.at.join("SKILL.md"));
    let belongs = |name: &String, skill: &Shelved| {
        catalog.belongs_on_shelf(name)
            || catalog
                .home
                .names_of(&file(skill))
                .any(|name| catalog.belongs_on_shelf(name))
    };
    let (mut present, mut leaving) = (Vec::new(), Vec::new());
    for (name, skill) in shelf
        .skills
        .iter()
        .filter(|(_, skill)| plan.disk.kind(&skill.at).is_some())
    {
        if belongs(name, skill) {
            &mut present
        } else {
            &mut leaving
        }
        .push(Target::at(file(skill), name));
    }
    let mut moved = Moved::default();
    shelf.projects.retain(|folder| plan.disk.is_folder(folder));
    let users = projects
        .0
        .keys()
        .filter(|folder| !projects.chosen(folder).is_empty())
        .map(StoredPath::from);
    shelf
        .projects
        .extend(Vec::from_iter(users.filter(|folder| !shelf.projects.contains(folder))));
    let projects = Vec::from_iter(projects.0.values().map(|project| &project.env));
    let mut arrivals = arrivals(plan, catalog, git, &projects, &shelf, &present, &mut moved.staying);
    if !arrivals.is_empty() || (!leaving.is_empty() && !present.is_empty()) {
        let coming = arrivals
            .iter()
            .map(|one| (&one.target, Vec::from_iter(one.ways.iter().cloned())));
        let moving = coming.chain(present.iter().map(|target| (target, Vec::new())));
        let moving = Vec::from_iter(moving.map(|(target, ways)| Moving {
            real: target.real.clone(),
            ways,
        }));
        let untied = moved.staying.len();
        let neighbours = Vec::from_iter(shelf.skills.values().flat_map(|skill| &skill.needs).map(|path| &**path));

        let Ties {
            staying: mut tied,
            mut needs,
        } = ties::of(&catalog.home, &projects, &moving, &neighbours);
        for (index, target) in present.into_iter().enumerate() {
            if let Some(why) = tied.remove(&(arrivals.len() + index)) {
                moved.staying.push((target.clone(), why));
                leaving.push(target);
            }
        }
        for (index, arrival) in std::mem::take(&mut arrivals).into_iter().enumerate() {
            match tied.remove(&index) {
                Some(why) => moved.staying.push((arrival.target, why)),
                None => arrivals.push(Arrival {
                    needs: needs.remove(&index).unwrap_or_default(),
                    ..arrival
                }),
            }
        }
        shelf
            .tied
            .extend(moved.staying[untied..].iter().map(|(target, _)| target.name.clone()));
    }
    if !leaving.is_empty() || !arrivals.is_empty() {
        for link in std::mem::take(&mut shelf.neighbours)
            .iter()
            .filter(|link| catalog.home.disk.link_target(link).is_some())
        {
            plan.delete_file(link)?;
        }
    }
    for (file, name) in ties::naming_the_shelf(&catalog.home, &projects, &leaving) {
        let file = plan.env.show_from_home(&file);
        plan.warn(msg!(
            "{file} refers to {name} by its old path. Change it there by hand.",
            file,
            name
        ));
    }
    for target in leaving {
        if let Some(skill) = shelf.skills.remove(&target.name) {
            let real = put_back(plan, &catalog.home, &target, &skill)?;
            moved.returned.push(Returned {
                target,
                real,
                off: skill.off,
            });
        }
    }
    for arrival in arrivals {
        let mut skill = put_away(plan, &top, &arrival)?;
        // One that replaces another takes over its links and its switches.
        if let Some(earlier) = shelf.skills.remove(&arrival.target.name) {
            let lacking = earlier
                .links
                .into_iter()
                .filter(|link| skill.ways().all(|way| *way != link.at));
            skill.links.extend(Vec::from_iter(lacking));
            skill.off.extend(earlier.off);
        }
        shelf.skills.insert(arrival.target.name.clone(), skill);
        moved.arrived.push(arrival.target);
    }
    shelf.staying.extend(
        moved
            .staying
            .iter()
            .map(|(target, why)| (target.name.clone(), why.clone())),
    );
    let is_doubled = |target: &&Target| {
        shelf
            .skills
            .get(&target.name)
            .is_some_and(|skill| plan.disk.exists(&skill.at))
    };
    moved.doubled = moved
        .staying
        .iter()
        .map(|(target, _)| target)
        .filter(is_doubled)
        .cloned()
        .collect();
    // One that is in the trash keeps its entry, so that it knows its way back once it is restored.
    shelf
        .skills
        .retain(|name, skill| plan.disk.kind(&skill.at).is_some() || catalog.belongs_on_shelf(name));
    for needed in shelf.skills.values().flat_map(|skill| &skill.needs) {
        let link = top.join(needed.file_name().unwrap_or_default());
        if plan.disk.kind(&link).is_none() && plan.disk.exists(needed) {
            plan.link(&link, &paths::relative(needed, &top))?;
            shelf.neighbours.retain(|known| **known != link);
            shelf.neighbours.push(StoredPath::from(&link));
        }
    }
    let is_wanted = catalog.lists.values().any(|set| set.shelved);
    shelf.sets = catalog.lists_where(|_, set| is_wanted && (set.shelved || set.always_on));
    if shelf.skills == catalog.shelf.skills && shelf.sets == catalog.shelf.sets {
        plan.mark_as_upkeep([plan.disk.real(&Shelf::file(plan.env))]);
    }
    save(plan, shelf, first_folder)?;
    Ok(moved)
}

/// Puts one skill back where it was, for a change to its locations. Reconciling shelves it again. Returns its real file.
pub fn take_off(plan: &mut Planner, home: &Survey, name: &str) -> Result<PathBuf> {
    let mut shelf = Shelf::on(&plan.disk, plan.env)?;
    let skill = shelf
        .skills
        .remove(name)
        .ok_or_else(|| Error::NoSuchSkill(name.to_owned()))?;
    let target = Target::at(plan.disk.real(&skill.at.join("SKILL.md")), name);
    let real = put_back(plan, home, &target, &skill)?;
    plan.save(&Shelf::file(plan.env), &shelf)?;
    Ok(real)
}

/// Gives an entry to each folder on the shelf, and a link there to each entry that lies elsewhere.
fn take_stock(plan: &mut Planner, catalog: &Catalog, top: &Path, shelf: &mut Shelf) -> Result<()> {
    for skill in shelf.skills.values_mut() {
        let at = top.join(skill.at.file_name().unwrap_or_default());
        if plan.disk.resolve_parents(&skill.at) != at
            && skill.from.is_none()
            && plan.disk.kind(&at).is_none()
            && plan.disk.exists(&skill.at)
        {
            plan.link_to(&at, &skill.at)?;
            skill.at = StoredPath::from(&at);
        }
    }
    let known = shelf.skills.values().map(|skill| &skill.at).chain(&shelf.neighbours);
    let known = BTreeSet::from_iter(known.map(|at| plan.disk.resolve_parents(at)));
    for at in plan.disk.folders_in(top).into_iter().filter(|at| !known.contains(at)) {
        let real = plan.disk.real(&at.join("SKILL.md"));
        let names = catalog.home.names_of(&real).cloned().chain([paths::file_name(&at)]);
        let is_free = |name: &String| {
            shelf
                .skills
                .get(name)
                .is_none_or(|other| plan.disk.kind(&other.at).is_none())
        };
        if let Some(name) = names.into_iter().find(is_free).filter(|_| plan.disk.exists(&real)) {
            let shared = plan.disk.real(&plan.env.home.join(".agents").join("skills"));
            let from = Some(StoredPath::from(&shared.join(paths::file_name(&at))));
            let skill = Shelved {
                at: StoredPath::from(&at),
                from,
                links: Vec::new(),
                kept: Vec::new(),
                needs: Vec::new(),
                off: BTreeSet::new(),
            };
            shelf.skills.insert(name, skill);
        }
    }
    Ok(())
}

fn put_away(plan: &mut Planner, top: &Path, arrival: &Arrival) -> Result<Shelved> {
    let mut folder = paths::parent(&arrival.target.real).to_owned();
    let at = top.join(folder.file_name().unwrap_or_default());
    let mut links = Vec::new();
    for way in &arrival.ways {
        if let Some(target) = plan.disk.link_target(way) {
            plan.delete_file(way)?;
            links.push(RemovedLink {
                at: StoredPath::from(way),
                target: Some(StoredPath::from(&target)),
            });
        }
    }
    let from = arrival.ways.contains(&folder).then(|| StoredPath::from(&folder));
    if from.is_some() {
        plan.rename(&folder, &at)?;
        folder.clone_from(&at);
    } else {
        plan.link_to(&at, &folder)?;
    }
    arrival.kept.iter().try_for_each(|link| plan.link_to(link, &folder))?;
    let kept = arrival.kept.iter().map(StoredPath::from).collect();
    Ok(Shelved {
        at: StoredPath::from(&at),
        from,
        links,
        kept,
        needs: arrival.needs.iter().map(StoredPath::from).collect(),
        off: arrival.off.clone(),
    })
}

/// Returns its real file afterwards.
fn put_back(plan: &mut Planner, home: &Survey, target: &Target, skill: &Shelved) -> Result<PathBuf> {
    let mut folder = plan.disk.real(&skill.at);
    for link in skill.kept.iter().chain(skill.ways()) {
        if plan.disk.link_target(link).is_some() && plan.disk.real(link) == folder {
            plan.delete_file(link)?;
        }
    }
    match &skill.from {
        Some(from) if plan.disk.kind(from).is_none() => folder = move_back(plan, &skill.at, from)?,
        Some(from) if likeness::are_identical(home, &target.real, &plan.disk.real(&from.join("SKILL.md"))) => {
            trash::put(plan, &skill.at, &target.name)?;
            folder = plan.disk.real(from);
        }
        Some(from) => {
            let beside = (2..).map(|number| from.with_file_name(format!("{}-{number}", paths::file_name(from))));
            let free = beside
                .into_iter()
                .find(|path| plan.disk.kind(path).is_none())
                .unwrap_or_default();
            plan.warn(msg!(
                "Another {name} has taken the place of yours, which comes back as {path}. Choose between them under Name collisions.",
                name = target.name,
                path = plan.env.show_from_home(&free)
            ));
            folder = move_back(plan, &skill.at, &free)?;
        }
        None if plan.disk.link_target(&skill.at).is_some() => plan.delete_file(&skill.at)?,
        None => {}
    }
    // A link may lead through another, and gets its own text back once that one is there.
    let mut waiting = Vec::from_iter(skill.links.iter().filter(|link| plan.disk.kind(&link.at).is_none()));
    while !waiting.is_empty() {
        let leads_there = |link: &&RemovedLink| {
            link.target
                .as_ref()
                .is_some_and(|target| plan.disk.real(&paths::parent(&link.at).join(&**target)) == folder)
        };
        match waiting.iter().position(leads_there).map(|index| waiting.remove(index)) {
            Some(RemovedLink {
                at,
                target: Some(target),
            }) => plan.link(at, target)?,
            _ => plan.link_to(&waiting.remove(0).at, &folder)?,
        }
    }
    Ok(plan.disk.real(&folder.join("SKILL.md")))
}

fn move_back(plan: &mut Planner, at: &Path, to: &Path) -> Result<PathBuf> {
    plan.rename(at, to)?;
    Ok(plan.disk.real(to))
}

/// An empty shelf goes, with the folders that were made for it.
fn save(plan: &mut Planner, mut shelf: Shelf, first_folder: usize) -> Result<()> {
    let env = plan.env;
    let mut sets = Sets::on(&plan.disk, env)?;
    // Without our data folder, the shelf's record is all that says which sets there are.
    if !std::mem::take(&mut sets.unmigrated_shelf).is_empty()
        || (!plan.disk.exists(&Sets::file(env)) && !sets.sets.is_empty())
    {
        plan.save(&Sets::file(env), &sets)?;
    }
    let file = Shelf::file(env);
    let ignore_file = file.with_file_name(".gitignore");
    if shelf.skills.is_empty() && shelf.sets.is_empty() {
        if plan.disk.exists(&file) {
            plan.delete_file(&file)?;
        }
        if plan.disk.read(&ignore_file).is_ok_and(|text| text == IGNORE_ALL) {
            plan.delete_file(&ignore_file)?;
        }
        plan.delete_folder_if_empty(paths::parent(&file))?;
        return shelf
            .folders
            .iter()
            .rev()
            .try_for_each(|folder| plan.delete_folder_if_empty(folder));
    }
    plan.folder(paths::parent(&file))?;
    // A home can be a repository, which ignored these skills where they were.
    if Repository::around(&plan.disk, &plan.disk.real(paths::parent(&file))).is_some()
        && !plan.disk.exists(&ignore_file)
    {
        plan.create(&ignore_file, IGNORE_ALL.to_vec(), false)?;
    }
    let data = plan.disk.real(&env.data_folder());
    let made = plan
        .made_folders()
        .skip(first_folder)
        .filter(|folder| !folder.starts_with(&data) && !data.starts_with(folder));
    let folders: BTreeMap<_, _> = shelf
        .folders
        .iter()
        .map(|folder| &**folder)
        .chain(made)
        .map(|folder| (folder.to_owned(), StoredPath::from(&folder)))
        .collect();
    shelf.folders = folders.into_values().collect();
    if Shelf::stored(&plan.disk, env)?.as_ref() != Some(&shelf) {
        plan.save(&file, &shelf)?;
    }
    Ok(())
}
