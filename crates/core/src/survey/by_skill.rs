//! Results for each skill that are kept from one survey to the next.

use crate::base::paths;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// By real file.
pub struct BySkill<T>(foldhash::HashMap<OsString, Arc<T>>);

impl<T> Default for BySkill<T> {
    fn default() -> Self {
        Self(Default::default())
    }
}

impl<'a, T> FromIterator<(&'a Path, Arc<T>)> for BySkill<T> {
    fn from_iter<All: IntoIterator<Item = (&'a Path, Arc<T>)>>(all: All) -> Self {
        Self(all.into_iter().map(|(real, result)| (real.into(), result)).collect())
    }
}

impl<T> BySkill<T> {
    pub fn get(&self, real: &Path) -> Option<&Arc<T>> {
        self.0.get(real.as_os_str())
    }

    /// Drops the skills that these paths are in or above.
    pub fn forget(&mut self, changed: &[PathBuf]) {
        let around: foldhash::HashSet<_> = changed
            .iter()
            .flat_map(|path| path.ancestors())
            .map(Path::as_os_str)
            .collect();
        let changed: foldhash::HashSet<_> = changed.iter().map(|path| path.as_os_str()).collect();
        self.0.retain(|real, _| {
            let mut folders = paths::folders_above(real);
            !folders.next().is_some_and(|own| around.contains(own)) && !folders.any(|above| changed.contains(above))
        });
    }
}
