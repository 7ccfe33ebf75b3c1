//! Fetches the skills that the place leaves to their sources. They wait on the disk, and not in memory.

use super::state::{self, Files};
use crate::base::error::{Error, Result};
use crate::base::language::Phrase;
use crate::os::environment::Environment;
use crate::os::staging::Staging;
use crate::os::write;
use crate::sources::fetcher::Fetcher;
use crate::sources::pinned::Origin;
use crate::sources::record::InstallRecord;
use crate::sources::source::Source;
use crate::sources::trace::Version;
use crate::sources::tree::Item;
use crate::sources::{self, Progress};
use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// A failure is kept as its sentence.
#[derive(Clone, Default)]
pub struct Fetched(pub(super) BTreeMap<Origin, std::result::Result<Arc<FetchedSkill>, Phrase>>);

pub struct FetchedSkill {
    /// As an install would have left it, but for its folder.
    pub record: InstallRecord,
    pub files: Files,
    /// By hash.
    pub contents: HashMap<String, PathBuf>,
    pub staging: Arc<Staging>,
}

impl Fetched {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// `wanted` has each skill's name. Each repository is fetched once.
    pub(super) fn add(
        &mut self,
        env: &Environment,
        wanted: &BTreeMap<&Origin, &str>,
        progress: &Progress,
    ) -> Result<()> {
        let staging = Arc::new(Staging::new(env)?);
        let sources = Vec::from_iter(wanted.keys().map(|origin| origin.source(env, &env.home)));
        let mut fetcher = Fetcher::new(env, progress);
        let commits = sources.iter().zip(wanted.keys());
        fetcher
            .prefetch(commits.filter_map(|(source, origin)| Some((source.as_ref().ok()?, origin.commit.as_deref()?))));
        for (source, (origin, name)) in sources.into_iter().zip(wanted) {
            let fetched = source.and_then(|source| fetch(&mut fetcher, &staging, origin, &source, name));
            progress.advance(0)?;
            let fetched = fetched.map(Arc::new).map_err(|error| error.phrase());
            self.0.insert((*origin).clone(), fetched);
        }
        Ok(())
    }
}

fn fetch(
    fetcher: &mut Fetcher,
    staging: &Arc<Staging>,
    origin: &Origin,
    source: &Source,
    name: &str,
) -> Result<FetchedSkill> {
    let tree = origin.fetch(fetcher, source, name)?.tree;
    let mut contents = HashMap::new();
    for item in tree.values().filter(|item| matches!(item, Item::File { .. })) {
        let file = staging.new_path();
        write::unpack(&file, item.bytes(), false).map_err(Error::writing(&file))?;
        contents.insert(item.state().plain_hash(), file);
    }
    let version = Version {
        commit: origin.commit.clone(),
        subpath: origin.path.clone(),
        tree,
    };
    let mut record = sources::adopted(Path::new(""), source, name, version);
    record.files.values_mut().for_each(|file| file.text = None);
    Ok(FetchedSkill {
        files: state::files_of(&record.files),
        record,
        contents,
        staging: staging.clone(),
    })
}
