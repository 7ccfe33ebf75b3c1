//! What would break if a skill's folder moved: paths that name it, and its own paths to its neighbours.

use crate::base::language::{Phrase, msg};
use crate::base::{paths, pattern};
use crate::disk::Clutter;
use crate::model::{AgentId, Scope};
use crate::os::environment::Environment;
use crate::os::files::Kind;
use crate::survey::{Survey, likeness};
use rayon::prelude::*;
use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};

/// Larger files are data.
const TEXT_LIMIT: u64 = 1 << 20;

/// A skill that is to lie on the shelf.
pub(super) struct Moving {
    /// Its real file.
    pub real: PathBuf,
    /// The located paths that lead to it now, and would no longer. Empty if it is there already.
    pub ways: Vec<PathBuf>,
}

/// By the index of each skill.
pub(super) struct Ties {
    /// Why it must stay.
    pub staying: HashMap<usize, Phrase>,
    /// What must lie beside it, wherever it goes.
    pub needs: HashMap<usize, BTreeSet<PathBuf>>,
}

struct Search<'a> {
    survey: &'a Survey,
    /// Real folders and ways, each with the index of its skill.
    folders: HashMap<&'a Path, usize>,
    /// The start of each way as it may be written, up to the skill's own name.
    starts: Vec<(regex::Regex, &'a Path)>,
}

/// One file's path to something outside its skill.
struct Tie {
    file: PathBuf,
    from: Option<usize>,
    to: Option<usize>,
    /// It holds if both ends move.
    is_relative: bool,
    target: PathBuf,
}

/// `survey` is from the home. `neighbours` are what the skills on the shelf need already.
pub(super) fn of(survey: &Survey, projects: &[&Environment], moving: &[Moving], neighbours: &[&Path]) -> Ties {
    let mut folders = HashMap::new();
    for (index, skill) in moving.iter().enumerate() {
        folders.extend(
            skill
                .ways
                .iter()
                .map(PathBuf::as_path)
                .chain([paths::parent(&skill.real)])
                .map(|way| (way, index)),
        );
    }
    let holders = BTreeSet::from_iter(
        moving
            .iter()
            .flat_map(|skill| &skill.ways)
            .map(|way| paths::parent(way)),
    );
    let starts = holders
        .into_iter()
        .flat_map(|holder| Some((start_of(survey, holder)?, holder)))
        .collect();
    let search = Search {
        survey,
        folders,
        starts,
    };

    let skills = survey
        .all_skills()
        .filter(|(view, skill)| !view.root_of(skill).is_owned());
    let skills = BTreeSet::from_iter(skills.map(|(_, skill)| &*skill.real));
    let mut ties: Vec<Tie> = skills.par_iter().flat_map_iter(|real| search.in_skill(real)).collect();
    ties.extend(
        settings_and_instructions(survey, projects)
            .iter()
            .flat_map(|file| search.in_file(file, None)),
    );

    let show = |path: &Path| survey.env.show_from_home(path);
    let arrivals = moving
        .par_iter()
        .enumerate()
        .filter(|(_, skill)| moves_its_folder(skill));
    let reaching_out =
        arrivals.filter_map(|(index, skill)| Some((index, likeness::script_reaching_out(survey, &skill.real)?)));
    let mut staying: HashMap<_, _> = reaching_out
        .map(|(index, file)| (index, msg!("Its script {file} reaches outside its folder.", file)))
        .collect();
    // The shelf is one folder, so it has room for one neighbour of each name.
    let own_folders = moving
        .iter()
        .filter(|skill| !skill.ways.is_empty())
        .map(|skill| paths::parent(&skill.real));
    let beside = neighbours.iter().copied().chain(own_folders);
    let mut by_name: HashMap<_, _> = beside.map(|path| (path.file_name(), path)).collect();
    let mut needs: HashMap<usize, BTreeSet<PathBuf>> = HashMap::new();
    for tie in ties.iter().filter(|tie| tie.is_relative) {
        let Some(index) = tie.from.filter(|index| moves_its_folder(&moving[*index])) else {
            continue;
        };
        let is_beside = tie.target.parent() == paths::parent(&moving[index].real).parent();
        if is_beside && *by_name.entry(tie.target.file_name()).or_insert(&tie.target) == tie.target {
            needs.entry(index).or_default().insert(tie.target.clone());
        } else {
            let why = msg!(
                "{file} needs {path}, which would no longer lie beside it.",
                file = show(&tie.file),
                path = show(&tie.target)
            );
            staying.insert(index, why);
        }
    }
    // What stays holds back whatever it names, and so on.
    loop {
        let count = staying.len();
        for tie in &ties {
            let goes_along = |index: usize| {
                !staying.contains_key(&index) && (moving[index].ways.is_empty() || moves_its_folder(&moving[index]))
            };
            if !(tie.is_relative && tie.from.is_some_and(goes_along))
                && let Some(index) = tie.to
            {
                staying
                    .entry(index)
                    .or_insert_with(|| msg!("{file} names a path in its folder.", file = show(&tie.file)));
            }
        }
        if staying.len() == count {
            return Ties { staying, needs };
        }
    }
}

/// Not if only links lead to it, or if it is on the shelf already.
fn moves_its_folder(skill: &Moving) -> bool {
    skill.ways.iter().any(|way| way == paths::parent(&skill.real))
}

/// Matches `~/.claude/skills/`, `$HOME/.claude/skills/`, `$CODEX_HOME/skills/` and the like, but no project's path.
fn start_of(survey: &Survey, holder: &Path) -> Option<regex::Regex> {
    let roots = survey.views.iter().flat_map(|view| &view.roots).map(|root| &*root.path);
    let spellings = roots.filter(|root| survey.disk.real(root) == holder).chain([holder]);
    let ending = |folder: &Path| {
        let [last, above] = [folder, paths::parent(folder)].map(|part| regex::escape(&paths::file_name(part)));
        format!(r"(?:[^\s.][/\\]+{above}|(?:_HOME|_DIR)[^\s/\\]*)[/\\]+{last}[/\\]+")
    };
    regex::Regex::new(&Vec::from_iter(BTreeSet::from_iter(spellings.map(ending))).join("|")).ok()
}

/// The files at the top of each agent's folder, in the home and in projects: settings with hooks, and instructions.
fn settings_and_instructions(survey: &Survey, projects: &[&Environment]) -> Vec<PathBuf> {
    let mut folders = BTreeSet::new();
    for rules in AgentId::recorded().map(AgentId::rules) {
        let own = rules.folder(&survey.env);
        folders.extend([own.join("hooks"), own.join("agents"), own]);
        folders.extend(
            projects
                .iter()
                .map(|env| paths::parent(&rules.own_root(env, Scope::Project)).to_owned()),
        );
    }
    let mut files = Vec::from_iter(
        projects
            .iter()
            .flat_map(|env| ["AGENTS.md", "CLAUDE.md"].map(|name| env.project.join(name))),
    );
    for folder in folders {
        let entries = survey.disk.list(&survey.disk.real(&folder)).unwrap_or_default();
        let is_read = pattern!(
            r"^(?:settings|config|hooks|mcp|opencode|kilo).*\.(?:jsonc?|toml|ya?ml)$|\.(?:md|sh|py|[cm]?[jt]s|ps1)$"
        );
        let names = entries
            .iter()
            .filter(|entry| is_read.is_match(&entry.name.to_string_lossy()));
        files.extend(names.map(|entry| folder.join(&entry.name)));
    }
    files
}

impl Search<'_> {
    fn in_skill(&self, real: &Path) -> Vec<Tie> {
        let disk = &self.survey.disk;
        let top = self.survey.skill_path(real);
        if top == real {
            return self.in_file(real, Some(real));
        }
        let walk = disk.walk(
            &top,
            &[Clutter::Litter, Clutter::Cache, Clutter::Git, Clutter::Dependencies],
        );
        let files = walk.flatten().filter(|walked| walked.kind == Kind::File);
        files
            .flat_map(|walked| self.in_file(&walked.path, Some(&top)))
            .collect()
    }

    fn skill_at(&self, path: &Path) -> Option<usize> {
        path.ancestors().find_map(|above| self.folders.get(above).copied())
    }

    /// `top` is the real folder of the skill that the file is in.
    fn in_file(&self, file: &Path, top: Option<&Path>) -> Vec<Tie> {
        let disk = &self.survey.disk;
        let bytes = disk.read_up_to(file, TEXT_LIMIT).unwrap_or_default();
        let text = String::from_utf8_lossy(&bytes);
        let from = top.and_then(|top| self.skill_at(top));
        let tie = |target: PathBuf, is_relative| Tie {
            file: file.to_owned(),
            from,
            to: self.skill_at(&target),
            is_relative,
            target,
        };
        let mut ties = Vec::new();
        for (start, holder) in &self.starts {
            for rest in start.find_iter(&text).map(|found| &text[found.end()..]) {
                let name = rest.split(['/', '\\', '\n']).next().unwrap_or_default();
                // In settings, the path of the skill's file is its switch.
                if top.is_none() && pattern!(r#"^[/\\]+SKILL\.md["']"#).is_match(&rest[name.len()..]) {
                    continue;
                }
                let word = pattern!(r"^[\w.-]*\w").find(name).map_or("", |word| word.as_str());
                ties.extend(
                    [name, word]
                        .map(|name| tie(holder.join(name), false))
                        .into_iter()
                        .filter(|tie| tie.to.is_some()),
                );
            }
        }
        let Some(top) = top else { return ties };
        for found in pattern!(r"(?:\.\.[/\\])+[\w.-]*\w").find_iter(&text) {
            let written = found.as_str().replace('\\', "/");
            let targets = [paths::parent(file), top].map(|base| paths::tidy(&base.join(&written)));
            if let Some(target) = targets.into_iter().find(|target| disk.exists(target))
                && !target.starts_with(top)
            {
                ties.push(tie(target, true));
            }
        }
        ties
    }
}
