//! What would break if a skill's folder moved: paths that name it, and its own paths to its neighbours.

use crate::base::language::{Phrase, msg};
use crate::base::{paths, pattern};
use crate::disk::Clutter;
use crate::model::{AgentId, Scope};
use crate::os::environment::Environment;
use crate::os::files::Kind;
use crate::survey::{Survey, Target, likeness};
use rayon::prelude::*;
use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};

const CLUTTER: [Clutter; 4] = [Clutter::Litter, Clutter::Cache, Clutter::Git, Clutter::Dependencies];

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
        } else if survey.disk.exists(&tie.target) {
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

/// What may run or name a skill's file from outside: agents' settings, hooks, scripts and instructions, in the home and
/// in projects.
fn settings_and_instructions(survey: &Survey, projects: &[&Environment]) -> BTreeSet<PathBuf> {
    const INSIDE: [&str; 8] = [
        "hooks",
        "scripts",
        "bin",
        "rules",
        "agents",
        "prompts",
        "extensions",
        "plugin",
    ];
    let disk = &survey.disk;
    let named = |folder: &Path, is_read: &regex::Regex| {
        let entries = disk.list(&disk.real(folder)).unwrap_or_default();
        let names = entries
            .iter()
            .filter(|entry| is_read.is_match(&entry.name.to_string_lossy()));
        Vec::from_iter(names.map(|entry| folder.join(&entry.name)))
    };
    let mut files = BTreeSet::new();
    for top in projects.iter().map(|env| &env.project).chain([&survey.env.home]) {
        files.extend(named(
            top,
            pattern!(r"^(?:AGENTS|CLAUDE|GEMINI|QWEN).*\.md$|^\.(?:mcp|claude)\.json$|^(?:opencode|kilo)\.jsonc?$"),
        ));
    }
    let mut folders = BTreeSet::new();
    for rules in survey
        .targets()
        .into_iter()
        .chain(AgentId::recorded())
        .map(AgentId::rules)
    {
        folders.insert(rules.folder(&survey.env));
        folders.extend(
            projects
                .iter()
                .map(|env| paths::parent(&rules.own_root(env, Scope::Project)).to_owned()),
        );
    }
    for folder in folders {
        files.extend(named(&folder, pattern!(r"^\.?(?:settings|config|hooks|mcp|opencode|kilo).*\.(?:jsonc?|toml|ya?ml)$|\.(?:md|sh|py|[cm]?[jt]s|ps1)$")));
        for inner in INSIDE.map(|name| disk.real(&folder.join(name))) {
            files.extend(
                disk.walk(&inner, &CLUTTER)
                    .flatten()
                    .filter(|walked| walked.kind != Kind::Folder)
                    .map(|walked| walked.path),
            );
        }
    }
    files
}

/// The files outside skills that name one of these on the shelf, each with that name.
pub(super) fn naming_the_shelf<'t>(
    survey: &Survey,
    projects: &[&Environment],
    leaving: &'t [Target],
) -> Vec<(PathBuf, &'t String)> {
    let by_folder: HashMap<_, _> = leaving
        .iter()
        .map(|target| (paths::folder_name(&target.real), &target.name))
        .collect();
    let files = if leaving.is_empty() {
        BTreeSet::new()
    } else {
        settings_and_instructions(survey, projects)
    };
    let mut named = Vec::new();
    for file in files {
        let text = survey.disk.read_text(&file).unwrap_or_default();
        for found in pattern!(r"shelved-skills[/\\]+([\w.-]*\w)").captures_iter(&text) {
            let is_a_switch = is_a_switch(survey, &text, found.get_match().end());
            named.extend(
                by_folder
                    .get(&found[1])
                    .filter(|_| !is_a_switch)
                    .map(|name| (file.clone(), *name)),
            );
        }
    }
    named
}

/// Whether the quoted text around `offset` is the path of a skill's file and no more, as in an agent's switch for it.
fn is_a_switch(survey: &Survey, text: &str, offset: usize) -> bool {
    const QUOTES: [char; 3] = ['"', '\'', '\n'];
    let start = text[..offset].rfind(QUOTES).map_or(0, |quote| quote + 1);
    let end = text[offset..].find(QUOTES).map_or(text.len(), |quote| offset + quote);
    let is_a_whole_value = text[..start]
        .trim_end_matches(QUOTES)
        .trim_end()
        .ends_with(['[', ',', '=']);
    let path = survey.env.expand(text[start..end].trim_start_matches(['+', '-', '!']));
    is_a_whole_value && path.is_absolute() && paths::is_skill_md(&path) && survey.disk.is_file(&path)
}

impl Search<'_> {
    fn in_skill(&self, real: &Path) -> Vec<Tie> {
        let disk = &self.survey.disk;
        let top = self.survey.skill_path(real);
        if top == real {
            return self.in_file(real, Some(real));
        }
        let walk = disk.walk(&top, &CLUTTER);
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
        let bytes = disk.read(file).unwrap_or_default();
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
                if top.is_none() && is_a_switch(self.survey, &text, text.len() - rest.len()) {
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
        for found in pattern!(r"((?:\.\.[/\\])+)([\w.-]*\w)").captures_iter(&text) {
            // A name may go on after a space.
            let rest = text[found.get_match().end()..]
                .split(['/', '\\', '\n', ')', '>', '"', '\'', '`'])
                .next();
            let names = [
                format!("{}{}", &found[2], rest.unwrap_or_default()).replace("%20", " "),
                found[2].to_owned(),
            ];
            let bases = [paths::parent(file), top].map(|base| paths::tidy(&base.join(found[1].replace('\\', "/"))));
            let mut targets = bases.iter().flat_map(|base| names.iter().map(|name| base.join(name)));
            // A neighbour may be installed later.
            let awaited = || (bases[0] == paths::parent(top)).then(|| bases[0].join(&found[2]));
            if let Some(target) = targets.find(|target| disk.exists(target)).or_else(awaited)
                && !target.starts_with(top)
            {
                ties.push(tie(target, true));
            }
        }
        ties
    }
}
