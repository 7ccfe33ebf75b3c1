//! Tells Skillscope's own bookkeeping from the user's files.

use super::LIBRARY_FOLDER;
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
    pub fn hold(&self, real: &Path) -> bool {
        real.starts_with(&self.data) && !real.starts_with(&self.library) && real != self.data.join("config.toml")
    }
}
