//! A folder for what is being fetched. Nothing in it need last.

use super::environment::Environment;
use super::{files, write};
use crate::base::error::Result;
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

/// The folder goes when this does.
#[derive(Debug)]
pub struct Staging {
    _folder: tempfile::TempDir,
    real: PathBuf,
    names_given: AtomicUsize,
}

impl Staging {
    pub fn new(env: &Environment) -> Result<Self> {
        let folder = write::scratch(env)?;
        Ok(Self {
            real: files::canonical(folder.path()),
            _folder: folder,
            names_given: AtomicUsize::new(0),
        })
    }

    pub fn path(&self) -> &Path {
        &self.real
    }

    /// A path in it that nothing has yet. It is a number, which every system allows.
    pub fn new_path(&self) -> PathBuf {
        self.real.join(self.names_given.fetch_add(1, Relaxed).to_string())
    }

    pub fn new_file(&self) -> io::Result<(PathBuf, File)> {
        let path = self.new_path();
        let file = File::create_new(&path)?;
        Ok((path, file))
    }
}
