//! Asks the sources of installed skills what they hold now.

use super::fetcher::Fetcher;
use super::file_update::FileUpdate;
use super::found::{self, FoundSkill};
use super::git::Commit;
use super::installed::{self, Installed, Origin};
use super::locks::{Evidence, Locked};
use super::merge::{self, Merged};
use super::pinned::Pin;
use super::record::{self, InstallRecord};
use super::source::{Source, without_secrets};
use super::trace::{self, Search, Traced, Version};
use super::tree::{self, Item, Links, OWN_FILE, Tree};
use super::{Progress, address, staged, whereabouts};
use crate::base::error::{Error, Result};
use crate::base::language::msg;
use crate::base::paths;
use crate::os::environment::Environment;
use crate::os::files;
use crate::review::Review;
use crate::review::accepted::Accepted;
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
    /// Its folder, as people read it.
    pub path: String,
    /// As people read it, without any password.
    pub source: String,
    /// The outcome of the check.
    pub state: UpdateState,
    /// Why it could not be checked.
    pub failure: Option<String>,
    /// What the updated skill could do that it cannot now. In a conflict, that counts the source's lines.
    pub new: Review,
    /// Those that changed it since it was installed or updated, the latest first.
    pub commits: Vec<Commit>,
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
    /// The digest in our record, if another installer has updated the skill since.
    #[serde(skip)]
    overtaken: Option<String>,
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

/// Checks these skills, or with none given all that have a known source. Each source is fetched once.
pub fn upstreams(survey: &Survey, only: &[Handle], progress: &Progress) -> Result<Vec<Upstream>> {
    let mut installed = installed::all(survey)?;
    let mut wanted = HashSet::new();
    let mut unknown = Vec::new();
    for skill in only {
        let target = survey.target(skill)?;
        if !installed.contains_key(paths::parent(&target.real)) {
            let mut verdicts = survey.verdicts(&target.real);
            let why = verdicts.find_map(|(view, skill)| installed::why_unchecked(survey, skill, view.root_of(skill)));
            let why = why.unwrap_or(msg!(
                "There is no record of where {name} came from.",
                name = target.name
            ));
            if only.len() == 1 {
                return Err(Error::Refused(why));
            }
            let mut upstream = Upstream::unchecked(&survey.env, skill.clone(), target.name, String::new());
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
    let mut installed = installed::all(survey)?;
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
    let mut upstream = Upstream::unchecked(env, Handle::of(&target.path), target.name, snapshot.title.clone());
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
        let mut upstream = Upstream::unchecked(env, skill, name, String::new());
        let checked = match origin {
            Origin::Ours(record, locked) => upstream.fetch(&mut fetcher, record, locked.as_deref()),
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
        handed_over: Vec::new(),
    }
}

impl Upstream {
    fn unchecked(env: &Environment, skill: Handle, name: String, source: String) -> Self {
        Self {
            path: env.show_from_home(paths::parent(skill.text().as_ref())),
            skill,
            name,
            source,
            state: UpdateState::Failed,
            failure: None,
            new: Review::default(),
            commits: Vec::new(),
            files: Vec::new(),
            notes: Vec::new(),
            adopts: false,
            update: None,
            traced: None,
            overtaken: None,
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
            // A lock file knows its skills by name, and so claims any namesake too.
            let is_this_one = |original: &Version| {
                let own = original.tree.get(OWN_FILE).map_or(&[][..], Item::bytes);
                whereabouts::could_be(folder, &String::from_utf8_lossy(own))
            };
            if let Traced::Certain(original) = search.run(fetcher)?
                && is_this_one(&original)
            {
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
        self.fetch(fetcher, record, None)
    }

    fn fetch(&mut self, fetcher: &mut Fetcher, mut record: InstallRecord, locked: Option<&Locked>) -> Result<()> {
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
        if let Source::Local { path } = &record.source {
            record.files = record.base_of(env, path, &contents.tree);
        }
        let mine = tree::read(&record.folder, Links::Kept)?;
        let is_untouched = record::digest_of(&mine) == record::digest(&record.files);
        if !is_untouched || record::digest(&next.files) != record::digest(&record.files) {
            self.find_commits(fetcher, &record, &next)?;
        }
        let search = Search {
            source: &record.source,
            subpath: &next.subpath,
            evidence: locked.map_or(&Evidence::Nothing, |locked| &locked.evidence),
            mine: Some(&mine),
        };
        let later = Vec::from_iter(self.commits.iter().map(|commit| commit.id.clone()));
        if !self.adopts
            && let Some(version) = search.overtaking(fetcher, &record.files, &later)?
        {
            self.commits.truncate(
                later
                    .iter()
                    .position(|id| Some(id) == version.commit.as_ref())
                    .unwrap_or(0),
            );
            self.overtaken = Some(record::digest(&record.files));
            record = adopted(&record.folder, &record.source, &record.name, version);
        }
        self.compare(fetcher.env, record, next, contents.tree, mine)
    }

    /// A checkout changes when the user adds to it or switches its branch, and is quickly read again.
    fn look_at_checkout(&mut self, env: &Environment, record: InstallRecord) {
        let mut now = Upstream::unchecked(env, self.skill.clone(), self.name.clone(), String::new());
        let checked = now.fetch(&mut Fetcher::new(env, &Progress::default()), record, None);
        now.failure = checked.err().map(|error| env.translate(error.phrase()));
        let sides = |one: &Upstream| {
            one.update
                .as_ref()
                .map(|update| [&update.record.files, &update.next.files].map(record::digest))
        };
        if sides(&now) != sides(self) || !self.files.iter().any(|file| file.conflict) {
            *self = now;
        }
    }

    /// The files are here already, so a history that cannot be had is only a note.
    fn find_commits(&mut self, fetcher: &mut Fetcher, record: &InstallRecord, next: &InstallRecord) -> Result<()> {
        let (Source::Git { url, .. }, Some(old), Some(tip)) = (&record.source, &record.commit, &next.commit) else {
            return Ok(());
        };
        let Some(repository) = fetcher.repository_if_any(url)?.filter(|_| old != tip) else {
            return Ok(());
        };
        let note = match repository.borrow_mut().commits_since(old, tip, &next.subpath) {
            Ok(Some(commits)) => {
                self.commits = commits;
                return Ok(());
            }
            Ok(None) => msg!(
                "The source's history no longer leads from the commit that you have. It was rewritten, or the address has another owner now."
            ),
            Err(Error::Cancelled) => return Err(Error::Cancelled),
            Err(error) => msg!("Its commits are not known. {cause}", cause = error.phrase()),
        };
        self.notes.push(fetcher.env.translate(note));
        Ok(())
    }

    fn compare(
        &mut self,
        env: &Environment,
        record: InstallRecord,
        next: InstallRecord,
        theirs: Tree,
        mine: Tree,
    ) -> Result<()> {
        let merged = merge::files(env, &record.files, &mine, &theirs);
        self.files = merged
            .iter()
            .map(|(file, merged)| FileUpdate::of(file, merged, mine.get(file), theirs.get(file)))
            .collect();
        let mut updated = mine.clone();
        for (file, merged) in merged {
            let sides = [mine.get(&file), theirs.get(&file)];
            match Merged::resolved(merged, &file, sides, &merge::Resolution::Theirs)? {
                Some(item) => updated.insert(file, item),
                None => updated.remove(&file),
            };
        }
        self.new = tree::what_is_new(&mine, &updated);
        if !self.new.points.is_empty() {
            self.new = Accepted::load(env)?.mark(&self.name, std::mem::take(&mut self.new));
        }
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

/// Brings an earlier check into line with the disk, after an update, an undo or a loss. It uses no network.
///
/// A conflict keeps the user's text as it was at the check, so that a hand merge of an older text is refused.
pub fn refresh(env: &Environment, upstreams: &mut Vec<Upstream>) -> Result<()> {
    if upstreams.is_empty() {
        return Ok(());
    }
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
        let stored = records.remove(&*update.record.folder);
        if let Some(stored) = stored
            .as_ref()
            .filter(|stored| !stored.handed_over.is_empty() && !upstream.adopts)
        {
            upstream.look_at_checkout(env, stored.clone());
            continue;
        }
        let stored = stored.filter(|stored| stored.source == update.record.source);
        upstream.adopts = stored.is_none() && upstream.traced.is_some();
        let stored = stored.filter(|stored| upstream.overtaken != Some(record::digest(&stored.files)));
        let record = stored.or(upstream.traced.as_deref().cloned());
        let record = record.unwrap_or_else(|| update.record.clone());
        let is_same_base = record::digest(&record.files) == record::digest(&update.record.files);
        if is_same_base && upstream.files.iter().any(|file| file.conflict) {
            continue;
        }
        upstream.failure = None;
        let mine = tree::read(&record.folder, Links::Kept);
        if let Err(error) =
            mine.and_then(|mine| upstream.compare(env, record, update.next.clone(), update.theirs.clone(), mine))
        {
            upstream.state = UpdateState::Failed;
            upstream.failure = Some(env.translate(error.phrase()));
        }
    }
    Ok(())
}
