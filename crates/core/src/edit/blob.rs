//! The contents that a step writes or replaces. Large ones stay on the disk, and are streamed.

use crate::base::error::{Error, Result};
use crate::base::limits::OPEN_BYTES;
use crate::disk::Disk;
use crate::os::{files, write};
use crate::store::listing::PIECE_BYTES;
use sha2::{Digest, Sha256};
use std::collections::HashMap;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

#[derive(Clone, Debug)]
pub enum Blob {
    Bytes(Arc<[u8]>),
    /// A real file. It is held to its hash when it is copied.
    File(PathBuf),
}

/// By hash.
pub type Blobs = HashMap<String, Blob>;

impl From<Vec<u8>> for Blob {
    fn from(bytes: Vec<u8>) -> Self {
        Blob::Bytes(bytes.into())
    }
}

impl Blob {
    /// Fails for a file that is too large to open whole.
    pub fn bytes(&self) -> Result<Vec<u8>> {
        match self {
            Blob::Bytes(bytes) => Ok(bytes.to_vec()),
            Blob::File(path) => (Disk::default().read_in_real(path, OPEN_BYTES)).map_err(Error::reading(path)),
        }
    }

    /// `None` unless it is a text that can be merged.
    pub fn text(&self) -> Option<String> {
        let bytes = match self {
            Blob::Bytes(bytes) => bytes.to_vec(),
            Blob::File(path) => Disk::default().read_in_real(path, PIECE_BYTES as u64).ok()?,
        };
        String::from_utf8(bytes).ok().filter(|text| text.len() <= PIECE_BYTES)
    }

    pub fn hash(&self) -> Result<String> {
        match self {
            Blob::Bytes(bytes) => Ok(crate::base::hash::hash(bytes)),
            Blob::File(path) => hash_of_file(path).map_err(Error::reading(path)),
        }
    }

    /// Writes it beside `path`, and returns where. A file that no longer has this hash is refused.
    pub(super) fn stage(&self, hash: &str, path: &Path, mode: Option<u32>) -> Result<PathBuf> {
        let source = match self {
            Blob::Bytes(bytes) => return write::stage(path, &bytes[..], mode).map_err(Error::writing(path)),
            Blob::File(source) => source,
        };
        let mut reader = Hashing::new(files::open(source).map_err(Error::reading(source))?);
        let staged = write::stage(path, &mut reader, mode).map_err(Error::writing(path))?;
        if reader.finish() != hash {
            return Err(Error::Changed(source.clone()));
        }
        Ok(staged)
    }
}

pub(super) fn hash_of_file(path: &Path) -> io::Result<String> {
    let mut reader = Hashing::new(files::open(path)?);
    io::copy(&mut reader, &mut io::sink())?;
    Ok(reader.finish())
}

struct Hashing<R> {
    inner: R,
    digest: Sha256,
}

impl<R> Hashing<R> {
    fn new(inner: R) -> Self {
        let digest = Sha256::new();
        Self { inner, digest }
    }

    fn finish(self) -> String {
        hex::encode(self.digest.finalize())
    }
}

impl<R: Read> Read for Hashing<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.inner.read(buffer)?;
        self.digest.update(&buffer[..length]);
        Ok(length)
    }
}
