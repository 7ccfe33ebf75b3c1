//! Tells Skillscope's own bookkeeping from the user's files.

use super::{LIBRARY_FOLDER, project_sets, shelf};
use crate::disk::Disk;
use crate::os::environment::Environment;
use std::path::{Path, PathBuf};

pub struct OwnFiles {
    data: PathBuf,
    library: PathBuf,
}

impl OwnFiles {
    pub fn of(env: &Environment) -> Self {
        let data = Disk::default().real(&env.data_folder());
        Self {
            library: data.join(LIBRARY_FOLDER),
            data,
        }
    }

    /// The Library's skills lie in our data folder, and so does `config.toml` on a Mac, but both are the user's.
    /// The records of a project and of the shelf lie with those.
    pub fn hold(&self, real: &Path) -> bool {
        let lies_elsewhere = real.ends_with(shelf::FILE_NAME) || project_sets::is_record(real);
        lies_elsewhere
            || (real.starts_with(&self.data)
                && !real.starts_with(&self.library)
                && real != self.data.join("config.toml"))
    }
}
