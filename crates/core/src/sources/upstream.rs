//! Asks the sources of installed skills what they hold now.

use super::fetcher::Fetcher;
use super::file_update::FileUpdate;
use super::found::{self, FoundSkill};
use super::locks::{self, Evidence, Locked};
use super::merge;
use super::origins::Origins;
use super::pinned::{self, Pin, ProjectPins};
use super::record::{self, InstallRecord};
use super::source::{Source, without_secrets};
use super::trace::{self, Search, Traced, Version};
use super::tree::{self, Item, Links, OWN_FILE, Tree};
use super::{Progress, address, staged};
use crate::base::error::{Error, Result};
use crate::base::language::msg;
use crate::base::paths;
use crate::edit::trash;
use crate::os::environment::Environment;
use crate::os::files;
use crate::survey::{Handle, Survey};
use serde::Serialize;
use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use ts_rs::TS;

/// How an installed skill stands against its source.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, TS)]
#[serde(rename_all = "kebab-case")]
pub enum UpdateState {
    /// The source has nothing to bring.
    Current,
    /// The source has changes, which may be in conflict.
    Available,
    /// Another installer put it there, it is unlike upstream, and the version that was installed cannot be found.
    Differs,
    /// It could not be checked.
    Failed,
}

/// One installed skill against its source.
#[derive(Clone, Debug, Serialize, TS)]
pub struct Upstream {
    /// The installed skill.
    pub skill: Handle,
    /// Its name here.
    pub name: String,
    /// As people read it, without any password.
    pub source: String,
    /// The outcome of the check.
    pub state: UpdateState,
    /// Why it could not be checked.
    pub failure: Option<String>,
    /// Those that an update would change.
    pub files: Vec<FileUpdate>,
    /// What the user should know before they update.
    pub notes: Vec<String>,
    /// We have no record of this source for it yet. An update makes one, even if no file changes.
    pub adopts: bool,
    #[serde(skip)]
    pub update: Option<Arc<Update>>,
    /// The record that its install would have left, for a skill that we did not install.
    #[serde(skip)]
    pub traced: Option<Arc<InstallRecord>>,
}

#[derive(Debug)]
pub struct Update {
    /// With the files that the installed ones started from.
    pub record: InstallRecord,
    /// The record once it is updated.
    pub next: InstallRecord,
    pub theirs: Tree,
    /// The installed files at the time of the check.
    pub mine: Tree,
}

/// A skill with a known source.
struct Installed {
    skill: Handle,
    name: String,
    origin: Origin,
}

enum Origin {
    Ours(InstallRecord),
    Theirs(Locked),
    /// A project's manifest, and that project.
    Pinned(Box<Pin>, PathBuf),
}

/// Checks these skills, or with none given all that have a known source. Each source is fetched once.
pub fn upstreams(survey: &Survey, only: &[Handle], progress: &Progress) -> Result<Vec<Upstream>> {
    let mut installed = installed(survey)?;
    let mut wanted = HashSet::new();
    let mut unknown = Vec::new();
    for skill in only {
        let target = survey.target(skill)?;
        if !installed.contains_key(paths::parent(&target.real)) {
            let why = msg!("There is no record of where {name} came from.", name = target.name);
            if only.len() == 1 {
                return Err(Error::Refused(why));
            }
            let mut upstream = Upstream::unchecked(skill.clone(), target.name, String::new());
            upstream.failure = Some(survey.env.translate(why));
            unknown.push(upstream);
        }
        wanted.insert(paths::parent(&target.real).to_owned());
    }
    installed.retain(|folder, _| wanted.is_empty() || wanted.contains(folder));
    Ok([check_all(&survey.env, installed, progress)?, unknown].concat())
}

/// Checks the skills that only other installers have a record of, and that are wanted by their real folder and name.
pub fn adoptable(
    survey: &Survey,
    is_wanted: impl Fn(&Path, &str) -> bool,
    progress: &Progress,
) -> Result<Vec<Upstream>> {
    let mut installed = installed(survey)?;
    installed.retain(|folder, one| matches!(one.origin, Origin::Theirs(_)) && is_wanted(folder, &one.name));
    check_all(&survey.env, installed, progress)
}

/// Checks a skill against a source that the user gives it. A relative path starts at `here`.
pub fn upstream_from(
    survey: &Survey,
    skill: &Handle,
    source: &str,
    here: &Path,
    progress: &Progress,
) -> Result<Upstream> {
    let env = &survey.env;
    let target = survey.target(skill)?;
    let folder = survey.skill_path(&target.real);
    if folder == target.real {
        return Err(Error::Refused(msg!(
            "{name} has no folder of its own, so it cannot be updated.",
            name = target.name
        )));
    }
    let mut fetcher = Fetcher::new(env, progress);
    let mut wanted = address::parse(source, env, here)?;
    staged::settle_reference(&mut wanted, &mut fetcher)?;
    staged::settle_repository(&mut wanted, &mut fetcher);
    let snapshot = fetcher.latest(&wanted.source)?;
    let mut builds = staged::choose(&snapshot, &wanted, &mut Vec::new())?;
    if wanted.names.is_empty() && (wanted.subpath.is_empty() || builds.len() > 1) {
        wanted.names = vec![target.name.clone()];
        builds = staged::choose(&snapshot, &wanted, &mut Vec::new())?;
    }
    builds.sort_by_key(|found| (!found::suits(&found.subpath, paths::parent(&folder)), found.rank()));
    let mine = tree::read(&folder, Links::Kept)?;
    let search = Search {
        source: &wanted.source,
        subpath: &builds.first().ok_or(Error::NotStaged)?.subpath,
        evidence: &Evidence::Nothing,
        mine: Some(&mine),
    };
    let mut upstream = Upstream::unchecked(Handle::of(&target.path), target.name, snapshot.title.clone());
    let original = match search.run(&mut fetcher)? {
        Traced::Certain(version) => version,
        Traced::Closest(version) => {
            upstream.notes.push(env.translate(msg!(
                "No version in the source is the same as yours. The closest is taken as the original, and what differs from it as your edits."
            )));
            version
        }
        Traced::Lost => return Err(upstream.gone()),
    };
    upstream.adopt(&mut fetcher, adopted(&folder, &wanted.source, &upstream.name, original))?;
    Ok(upstream)
}

fn check_all(env: &Environment, installed: BTreeMap<PathBuf, Installed>, progress: &Progress) -> Result<Vec<Upstream>> {
    let mut fetcher = Fetcher::new(env, progress);
    let mut upstreams = Vec::new();
    for (folder, Installed { skill, name, origin }) in installed {
        let mut upstream = Upstream::unchecked(skill, name, String::new());
        let checked = match origin {
            Origin::Ours(record) => upstream.fetch(&mut fetcher, record),
            Origin::Theirs(locked) => upstream.trace(&mut fetcher, &folder, &locked),
            Origin::Pinned(pin, project) => upstream.follow_pin(&mut fetcher, &folder, &pin, &project),
        };
        progress.advance(0)?;
        upstream.failure = checked.err().map(|error| env.translate(error.phrase()));
        upstreams.push(upstream);
    }
    upstreams.sort_by(|a, b| a.source.cmp(&b.source));
    Ok(upstreams)
}

/// By real folder.
fn installed(survey: &Survey) -> Result<BTreeMap<PathBuf, Installed>> {
    let mut installed = BTreeMap::new();
    let trash = trash::real_folder(&survey.env);
    let mut pins = ProjectPins::default();
    for (folder, record) in record::by_folder(&survey.env)? {
        if !files::is_folder(&folder) || folder.starts_with(&trash) {
            continue;
        }
        let file = folder.join(OWN_FILE);
        let seen = survey.verdicts(&file).next().map(|(_, skill)| skill);
        let one = Installed {
            skill: Handle::of(seen.map_or(&file, |skill| &skill.path)),
            name: seen.map_or(paths::file_name(&folder), |skill| skill.name.clone()),
            origin: match pins.of(&survey.env, &folder) {
                Some((pin, project)) if has_overtaken(&survey.env, &pin, &record) => {
                    Origin::Pinned(pin.into(), project.into())
                }
                _ => Origin::Ours(record),
            },
        };
        installed.insert(folder, one);
    }
    let origins = Origins::read(survey);
    let mut looked_at = HashSet::new();
    for (view, skill) in survey.all_skills() {
        let folder = paths::parent(&skill.real);
        let root = view.root_of(skill);
        if root.is_owned() || installed.contains_key(folder) || survey.skill_path(&skill.real) != folder {
            continue;
        }
        let mut locked = origins.entry(skill, root).cloned();
        if locked.is_none() && looked_at.insert(&skill.real) {
            locked = locks::of_gh(&skill.name, &survey.disk.read_text(&skill.real).unwrap_or_default());
        }
        let pinned = (pins.of(&survey.env, folder)).map(|(pin, project)| Origin::Pinned(pin.into(), project.into()));
        if let Some(origin) = pinned.or(locked.map(Origin::Theirs)) {
            let one = Installed {
                skill: Handle::of(&skill.path),
                name: skill.name.clone(),
                origin,
            };
            installed.insert(folder.to_owned(), one);
        }
    }
    Ok(installed)
}

/// Whether a teammate's update has come with the project's files, which our record knows nothing of.
fn has_overtaken(env: &Environment, pin: &Pin, record: &InstallRecord) -> bool {
    let is_by_git = |digest: String| {
        [&pin.digest, &pin.edited].contains(&&Some(digest.clone()))
            || pinned::is_brought_by_git(env, &record.folder, &digest, record)
    };
    pin.digest != Some(record::digest(&record.files))
        && tree::read(&record.folder, Links::Kept).is_ok_and(|mine| is_by_git(record::digest_of(&mine)))
}

/// The record that an install of this version would have left.
pub fn adopted(folder: &Path, source: &Source, name: &str, original: Version) -> InstallRecord {
    let own = original
        .tree
        .get(OWN_FILE)
        .map(|own| String::from_utf8_lossy(own.bytes()));
    let fields = own.and_then(|own| found::fields(&own));
    let own_name = fields.as_ref().and_then(|fields| fields.get("name")?.scalar());
    InstallRecord {
        folder: (&folder).into(),
        source: source.clone(),
        name: own_name.unwrap_or(name).to_owned(),
        files: record::originals(&original.tree),
        subpath: original.subpath,
        commit: original.commit,
        locked_hash: None,
    }
}

impl Upstream {
    fn unchecked(skill: Handle, name: String, source: String) -> Self {
        Self {
            skill,
            name,
            source,
            state: UpdateState::Failed,
            failure: None,
            files: Vec::new(),
            notes: Vec::new(),
            adopts: false,
            update: None,
            traced: None,
        }
    }

    fn gone(&self) -> Error {
        Error::Refused(msg!(
            "{source} no longer holds {name}.",
            source = self.source,
            name = self.name
        ))
    }

    fn follow_pin(&mut self, fetcher: &mut Fetcher, folder: &Path, pin: &Pin, project: &Path) -> Result<()> {
        let origin = pin.origin().ok_or_else(|| self.gone())?;
        self.source = without_secrets(&origin.source);
        let source = origin.source(fetcher.env, project)?;
        let mut tree = tree::read(folder, Links::Kept)?;
        if origin.digest != Some(record::digest_of(&tree)) {
            tree = origin.fetch(fetcher, &source, &self.name)?.tree;
        }
        let (commit, subpath) = (origin.commit, origin.path);
        self.adopt(
            fetcher,
            adopted(folder, &source, &self.name, Version { commit, subpath, tree }),
        )
    }

    /// For a skill that another installer put there.
    fn trace(&mut self, fetcher: &mut Fetcher, folder: &Path, locked: &Locked) -> Result<()> {
        let env = fetcher.env;
        self.source = without_secrets(&locked.label);
        let wanted = locked.wanted(env)?;
        let source = wanted.source.clone();
        self.source = source.title(env);
        let latest = fetcher.latest(&source)?;
        let now_at = trace::locate(&latest, locked, &wanted.subpath)?.ok_or_else(|| self.gone())?;
        let mine = tree::read(folder, Links::Kept)?;
        let envs: BTreeSet<_> = locked.subpath.iter().chain([&now_at]).collect();
        for subpath in envs {
            let search = Search {
                source: &source,
                subpath,
                evidence: &locked.evidence,
                mine: Some(&mine),
            };
            if let Traced::Certain(original) = search.run(fetcher)? {
                return self.adopt(fetcher, adopted(folder, &source, &locked.name, original));
            }
        }
        let mine = trace::comparable(&mine);
        let theirs = trace::comparable(&latest.contents(&now_at)?.ok_or_else(|| self.gone())?.tree);
        for path in mine.keys().chain(theirs.keys()).collect::<BTreeSet<_>>() {
            if mine.get(path).map(Item::bytes) != theirs.get(path).map(Item::bytes) {
                self.files
                    .push(FileUpdate::between(path, mine.get(path), theirs.get(path)));
            }
        }
        self.state = UpdateState::Differs;
        Ok(())
    }

    fn adopt(&mut self, fetcher: &mut Fetcher, record: InstallRecord) -> Result<()> {
        self.adopts = true;
        self.traced = Some(Arc::new(record.clone()));
        self.fetch(fetcher, record)
    }

    fn fetch(&mut self, fetcher: &mut Fetcher, record: InstallRecord) -> Result<()> {
        let env = fetcher.env;
        self.source = record.source.title(env);
        let snapshot = fetcher.latest(&record.source)?;
        let mut subpath = record.subpath.clone();
        let mut contents = snapshot.contents(&subpath)?;
        if contents.is_none() {
            let text = record.original_text(env, OWN_FILE).unwrap_or_default();
            let old = FoundSkill::new(subpath, text, &snapshot.title);
            subpath = found::successor(&old, snapshot.skills()?)
                .ok_or_else(|| self.gone())?
                .subpath
                .clone();
            contents = snapshot.contents(&subpath)?;
            self.notes
                .push(env.translate(msg!("The source has moved it to {subpath}.", subpath)));
        }
        let contents = contents.ok_or_else(|| self.gone())?;
        self.notes
            .extend(contents.gaps.into_iter().map(|gap| env.translate(gap)));
        let next = InstallRecord {
            subpath,
            commit: snapshot.commit.clone(),
            files: record::originals(&contents.tree),
            locked_hash: None,
            ..record.clone()
        };
        self.compare(fetcher.env, record, next, contents.tree)
    }

    fn compare(&mut self, env: &Environment, record: InstallRecord, next: InstallRecord, theirs: Tree) -> Result<()> {
        let mine = tree::read(&record.folder, Links::Kept)?;
        let merged = merge::files(env, &record.files, &mine, &theirs);
        self.files = merged
            .iter()
            .map(|(file, merged)| FileUpdate::of(file, merged, mine.get(file), theirs.get(file)))
            .collect();
        self.state = if self.files.is_empty() {
            UpdateState::Current
        } else {
            UpdateState::Available
        };
        self.update = Some(Arc::new(Update {
            record,
            next,
            theirs,
            mine,
        }));
        Ok(())
    }
}

/// Brings an earlier check into line with the disk, after an update, an undo or a loss. It fetches nothing.
///
/// A conflict keeps the user's text as it was at the check, so that a hand merge of an older text is refused.
pub fn refresh(env: &Environment, upstreams: &mut Vec<Upstream>) -> Result<()> {
    let mut records = record::by_folder(env)?;
    upstreams.retain(|one| {
        one.update
            .as_ref()
            .is_none_or(|update| files::is_folder(&update.record.folder))
    });
    for upstream in upstreams {
        let Some(update) = upstream.update.clone() else {
            continue;
        };
        let stored = records
            .remove(&*update.record.folder)
            .filter(|stored| stored.source == update.record.source);
        upstream.adopts = stored.is_none();
        let record = stored.or(upstream.traced.as_deref().cloned());
        let record = record.unwrap_or_else(|| update.record.clone());
        let is_same_base = record::digest(&record.files) == record::digest(&update.record.files);
        if is_same_base && upstream.files.iter().any(|file| file.conflict) {
            continue;
        }
        upstream.failure = None;
        if let Err(error) = upstream.compare(env, record, update.next.clone(), update.theirs.clone()) {
            upstream.state = UpdateState::Failed;
            upstream.failure = Some(env.translate(error.phrase()));
        }
    }
    Ok(())
}
