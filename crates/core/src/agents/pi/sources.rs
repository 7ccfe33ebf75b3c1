//! Pi's sources, and the order in which they claim files and then rank them.

use super::patterns::{self, Patterns};
use super::settings::{self, PiSettings};
use super::{packages, trust};
use crate::agents::kit::scan::Scan;
use crate::agents::kit::walk::{ANY_DEPTH, Found, Walk};
use crate::base::reason::{Code, Reason};
use crate::base::{paths, text};
use crate::disk::Disk;
use crate::model::{Root, RootKind, Scope, Status};
use crate::os::files::Kind;
use foldhash::{HashMap, HashMapExt, HashSet, HashSetExt};
use std::ffi::OsString;
use std::path::Path;

/// Pi's own folders: loose files count at the top only.
pub const OWN: Walk = Walk {
    loose: Some(0..=0),
    stops_at_skill: true,
    node_modules: false,
    ignore_files: true,
    ..Walk::EVERYWHERE
};
/// `.agents/skills`: loose files count everywhere but at the top.
pub const SHARED: Walk = Walk {
    loose: Some(1..=*ANY_DEPTH.end()),
    ..OWN
};

pub struct SkillSource {
    pub root: Root,
    /// Each file, and why it is switched off if it is.
    pub files: Vec<(Found, Option<Reason>)>,
}

impl SkillSource {
    fn new(root: Root, found: Vec<Found>, patterns: &Patterns, base: &Path) -> Self {
        Self {
            root,
            files: found
                .into_iter()
                .map(|found| (patterns.against(&found.path, base), found))
                .map(|(off, found)| (found, off))
                .collect(),
        }
    }

    /// Lower is stronger.
    fn rank(&self) -> u8 {
        match (self.root.kind, self.root.scope) {
            (RootKind::Added, _) => 6,
            (RootKind::Package, scope) => 4 + u8::from(scope == Scope::User),
            (kind, scope) => 2 * u8::from(scope == Scope::User) + u8::from(kind != RootKind::Settings),
        }
    }

    fn skip_all(&mut self, reason: &Reason) {
        for (found, _) in &mut self.files {
            found.skip.get_or_insert_with(|| reason.clone());
        }
    }
}

/// A file, or the skills in a folder.
pub fn gather(disk: &Disk, path: &Path) -> Vec<Found> {
    if disk.resolve(path).1 != Some(Kind::File) {
        return OWN.through(disk, path);
    }
    let skip = (!path.to_string_lossy().ends_with(".md")).then(|| Code::NotMarkdown.into());
    vec![Found {
        skip,
        ..Found::file(disk, path)
    }]
}

/// Puts every source's skills into the scan, strongest first.
pub fn load(scan: &mut Scan, user: &PiSettings, project: &PiSettings) {
    let mut sources = collect(scan, user, project);
    if scan.env.no_skills {
        sources
            .iter_mut()
            .for_each(|source| source.skip_all(&Code::NoSkillsFlag.into()));
    }
    // The first source to name a path fixes its rank, however weak that source is.
    let mut claimed = HashSet::new();
    let mut usual_roots = HashMap::new();
    for source in &mut sources {
        source.files.retain(|(found, _)| {
            let first = found.skip.is_some() || claimed.insert(OsString::from(&found.path));
            if !first {
                usual_roots.insert(found.path.clone(), source.root.path.clone());
            }
            first
        });
    }
    sources.sort_by_key(SkillSource::rank);
    let added = added(scan);
    bring_back(&mut sources, &added);
    for SkillSource { root, files } in sources.into_iter().chain(added) {
        let off: HashMap<_, _> = files
            .iter()
            .filter_map(|(found, off)| Some((found.path.clone(), off.clone()?)))
            .collect();
        for skill in scan.add(root, files.into_iter().map(|(found, _)| found).collect(), super::read) {
            if let Some(reason) = off.get(&skill.path).filter(|_| skill.status != Status::Skipped) {
                skill.judge(Status::Disabled, reason.clone());
            }
        }
    }
    scan.merge_links();
    // An entry that names one file only to switch it off should not move its row to another group.
    let roots = &scan.view.roots;
    for skill in scan
        .view
        .skills
        .iter_mut()
        .filter(|skill| skill.status == Status::Disabled && roots[skill.root].path == skill.path)
    {
        let usual = usual_roots
            .get(&skill.path)
            .and_then(|path| roots.iter().rposition(|root| root.path == *path));
        skill.root = usual.unwrap_or(skill.root);
    }
}

/// The sources in the order in which Pi lets them claim paths.
fn collect(scan: &mut Scan, user: &PiSettings, project: &PiSettings) -> Vec<SkillSource> {
    let mut sources = packages::sources(scan, &[project, user]);
    if !scan.view.trusted {
        // Without trust, the project's packages replace none of the user's.
        sources.retain(|source| source.root.scope == Scope::Project);
        sources.extend(packages::sources(scan, &[user]));
    }
    sources.extend(listed(scan, project));
    sources.extend(listed(scan, user));
    let shared = Root::shared(&scan.env.home);
    let ancestors = scan
        .up_to_git_root()
        .into_iter()
        .map(|folder| folder.join(".agents").join("skills"));
    let ancestors = ancestors
        .filter(|path| *path != shared.path)
        .map(|path| (Root::standard(path, Scope::Project), &SHARED, project));
    let mut automatic = vec![(
        Root::standard(project.base.join("skills"), Scope::Project),
        &OWN,
        project,
    )];
    automatic.extend(ancestors);
    automatic.extend([
        (Root::standard(user.base.join("skills"), Scope::User), &OWN, user),
        (shared, &SHARED, user),
    ]);
    for (root, walk, settings) in automatic {
        let overrides = settings
            .skills
            .iter()
            .map(String::as_str)
            .filter(|entry| patterns::is_override(entry));
        let found = walk.through(scan.disk, &root.path);
        let base = paths::parent(&root.path).to_owned();
        sources.push(SkillSource::new(
            root,
            found,
            &Patterns::new(scan.env, &settings.file, overrides),
            &base,
        ));
    }
    if !scan.view.trusted {
        let reason = Reason::at(Code::Untrusted, &trust::file(scan.env));
        sources
            .iter_mut()
            .filter(|source| source.root.scope == Scope::Project)
            .for_each(|source| source.skip_all(&reason));
    }
    sources
}

/// The plain entries of a `skills` list.
fn listed(scan: &mut Scan, settings: &PiSettings) -> Vec<SkillSource> {
    let (marked, plain): (Vec<_>, Vec<_>) = settings
        .skills
        .iter()
        .map(String::as_str)
        .partition(|entry| patterns::is_pattern(entry));
    let patterns = Patterns::new(scan.env, &settings.file, marked);
    let source = |entry: &str| {
        let path = settings::resolve(scan.env, entry, &settings.base);
        if !scan.disk.exists(&path) {
            scan.view
                .problems
                .push(settings.file.reason_at(Code::PathMissing, entry));
        }
        let found = gather(scan.disk, &path);
        SkillSource::new(
            Root::new(path, RootKind::Settings, settings.scope),
            found,
            &patterns,
            &settings.base,
        )
    };
    plain.into_iter().map(source).collect()
}

fn added(scan: &mut Scan) -> Vec<SkillSource> {
    let source = |given: &std::path::PathBuf| {
        let path = match given.to_str() {
            Some(text) => settings::resolve(scan.env, text::js_trim(text), &scan.env.project),
            None => scan.env.project.join(given),
        };
        if !scan.disk.exists(&path) {
            scan.view
                .problems
                .push(Reason::from(Code::PathMissing).detail(path.display()));
        }
        let files = gather(scan.disk, &path)
            .into_iter()
            .map(|found| (found, None))
            .collect();
        SkillSource {
            root: Root::new(path, RootKind::Added, Scope::User),
            files,
        }
    };
    scan.env.added.iter().map(source).collect()
}

/// `--skill` loads a file even if settings switch it off, by whichever of its paths.
fn bring_back(sources: &mut [SkillSource], added: &[SkillSource]) {
    let wanted: HashSet<_> = added
        .iter()
        .flat_map(|source| &source.files)
        .filter(|(found, _)| found.skip.is_none())
        .map(|(found, _)| &found.real)
        .collect();
    if wanted.is_empty() {
        return;
    }
    let mut is_off = HashMap::new();
    for source in sources {
        source.files.retain(|(found, off)| {
            found.skip.is_some()
                || !wanted.contains(&found.real)
                || !*is_off.entry(found.real.clone()).or_insert(off.is_some())
        });
    }
}
