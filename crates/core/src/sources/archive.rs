//! Unpacks into a staging folder, refusing whatever would leave it or pass the limits; and packs a zip.

use super::Progress;
use super::tree::{Item, Tree};
use crate::base::error::{Error, Result};
use crate::base::language::say;
use crate::base::language::{Language, Phrase, ToValue};
use crate::base::limits::{TREE_BYTES, TREE_FILES};
use crate::base::paths;
use crate::disk::Disk;
use crate::os::write;
use std::io::{self, Read, Seek, Write};
use std::path::{Path, PathBuf};

pub struct Unpacker<'a> {
    /// The real staging folder.
    top: &'a Path,
    /// What is being unpacked, for errors.
    title: String,
    language: Language,
    pub progress: &'a Progress,
    bytes: u64,
    files: usize,
    /// Made last, so that nothing is written through one.
    links: Vec<(PathBuf, PathBuf)>,
}

impl<'a> Unpacker<'a> {
    pub fn new(top: &'a Path, title: String, progress: &'a Progress, language: Language) -> Self {
        Self {
            top,
            title,
            language,
            progress,
            bytes: 0,
            files: 0,
            links: Vec::new(),
        }
    }

    fn refuse(&self, cause: impl ToValue) -> Error {
        Error::Fetch {
            from: self.title.clone(),
            cause: Phrase::fixed("{cause}").with("cause", &cause).to(self.language),
        }
    }

    /// Where an entry goes, if its name keeps it inside.
    pub fn checked(&self, name: &str) -> Result<PathBuf> {
        let slashed = name.replace('\\', "/");
        let parts: Vec<_> = slashed
            .split('/')
            .filter(|part| !part.is_empty() && *part != ".")
            .collect();
        let is_absolute = slashed.starts_with('/') || parts.first().is_some_and(|first| first.ends_with(':'));
        let relative = parts.join("/");
        match paths::inside(&relative).filter(|_| !is_absolute) {
            Some(relative) => Ok(self.top.join(relative)),
            None if parts.is_empty() => Ok(self.top.to_owned()),
            None => Err(self.refuse(say!("its entry {name} would land outside its folder", name))),
        }
    }

    fn count(&mut self) -> Result<()> {
        self.files += 1;
        if self.files > TREE_FILES {
            Err(self.refuse(say!("it holds more than 20,000 files")))
        } else {
            self.progress.advance(0)
        }
    }

    pub fn file(&mut self, name: &str, contents: impl Read, executable: bool) -> Result<()> {
        let path = self.checked(name)?;
        self.count()?;
        // What an archive says of its sizes is not believed; what comes out is counted.
        let written = write::unpack(&path, contents.take(TREE_BYTES - self.bytes + 1), executable)
            .map_err(|error| self.refuse(say!("{name} cannot be unpacked ({error})", name, error)))?;
        self.bytes += written;
        if self.bytes > TREE_BYTES {
            Err(self.refuse(say!("it is larger than 512 MiB unpacked")))
        } else {
            self.progress.advance(written)
        }
    }

    fn link(&mut self, name: &str, target: PathBuf) -> Result<()> {
        self.links.push((self.checked(name)?, target));
        self.count()
    }

    /// A zip or a gzipped tar, told apart by its first bytes, unpacked below `folder`.
    pub fn archive(&mut self, mut bytes: impl Read + Seek, folder: &str) -> Result<()> {
        let mut start = [0; 2];
        bytes
            .read_exact(&mut start)
            .and_then(|()| bytes.rewind())
            .map_err(|_| self.refuse(say!("it is empty")))?;
        match &start {
            b"PK" => self.zip(bytes, folder),
            [0x1f, 0x8b] => self.tar(flate2::read::GzDecoder::new(bytes), folder, None),
            _ => Err(self.refuse(say!("it is neither a zip nor a .tar.gz"))),
        }
    }

    fn zip(&mut self, bytes: impl Read + Seek, folder: &str) -> Result<()> {
        let mut zip =
            zip::ZipArchive::new(bytes).map_err(|error| self.refuse(say!("it is damaged ({error})", error)))?;
        for index in 0..zip.len() {
            let mut entry = zip
                .by_index(index)
                .map_err(|error| self.refuse(say!("it is damaged or locked ({error})", error)))?;
            let (own, mode) = (
                String::from_utf8_lossy(entry.name_raw()).into_owned(),
                entry.unix_mode().unwrap_or(0),
            );
            let name = self.checked(&own).map(|_| format!("./{folder}/{own}"))?;
            if entry.is_symlink() {
                let mut target = String::new();
                entry
                    .by_ref()
                    .take(4096)
                    .read_to_string(&mut target)
                    .map_err(|error| self.refuse(error))?;
                self.link(&name, target.into())?;
            } else if !own.ends_with(['/', '\\']) && !own.starts_with("__MACOSX/") {
                self.file(&name, entry, mode & 0o100 != 0)?;
            }
        }
        Ok(())
    }

    /// With `only`, what lies elsewhere is passed over.
    pub fn tar(&mut self, bytes: impl Read, folder: &str, only: Option<&str>) -> Result<()> {
        let title = self.title.clone();
        let language = self.language;
        let damaged = |error: io::Error| Error::Fetch {
            from: title.clone(),
            cause: say!("it is damaged or cut short ({error})", error).to(language),
        };
        // Even what is passed over has to be read, so that is bounded too.
        let mut tar = tar::Archive::new(bytes.take(4 * TREE_BYTES));
        for entry in tar.entries().map_err(damaged)? {
            let entry = entry.map_err(damaged)?;
            let (own, kind) = (
                String::from_utf8_lossy(&entry.path_bytes()).into_owned(),
                entry.header().entry_type(),
            );
            let name = self.checked(&own).map(|_| format!("./{folder}/{own}"))?;
            let target = entry.link_name().map_err(damaged)?.unwrap_or_default().into_owned();
            let executable = entry.header().mode().is_ok_and(|mode| mode & 0o100 != 0);
            match kind {
                _ if only.is_some_and(|only| !Path::new(&own).starts_with(only)) => {}
                tar::EntryType::Regular | tar::EntryType::Continuous | tar::EntryType::GNUSparse => {
                    self.file(&name, entry, executable)?
                }
                tar::EntryType::Symlink => self.link(&name, target)?,
                tar::EntryType::Link => {
                    let original = self
                        .checked(&target.to_string_lossy())
                        .and_then(|_| self.checked(&format!("./{folder}/{}", target.display())))?;
                    self.file(&name, std::fs::File::open(original).map_err(damaged)?, executable)?;
                }
                _ => self.progress.advance(0)?,
            }
        }
        // The checksum of a .tar.gz comes at its very end.
        io::copy(&mut tar.into_inner(), &mut io::sink())
            .map(drop)
            .map_err(damaged)
    }

    /// Makes the links. Returns the names of those that would lead out of the folder, which are not left there.
    pub fn finish(self) -> Result<Vec<String>> {
        let mut leaving = Vec::new();
        for (path, target) in &self.links {
            match Disk::default().locate(path) == *path && !target.has_root() {
                true => write::link(path, target)?,
                false => leaving.push(path),
            }
        }
        let disk = Disk::default();
        let made = self
            .links
            .iter()
            .map(|(path, _)| path)
            .filter(|path| !leaving.contains(path) && !disk.real(path).starts_with(self.top));
        for path in made.collect::<Vec<_>>() {
            write::erase(path)?;
            leaving.push(path);
        }
        Ok(leaving
            .into_iter()
            .map(|path| paths::slashed(&paths::relative(path, self.top)))
            .collect())
    }
}

/// A zip with one folder for each named tree.
pub fn zip(trees: &[(String, Tree)]) -> io::Result<Vec<u8>> {
    let mut zip = zip::ZipWriter::new(io::Cursor::new(Vec::new()));
    let options = zip::write::SimpleFileOptions::default().compression_method(zip::CompressionMethod::Deflated);
    for (name, item) in trees
        .iter()
        .flat_map(|(folder, tree)| tree.iter().map(move |(path, item)| (format!("{folder}/{path}"), item)))
    {
        match item {
            Item::Link(target) => zip.add_symlink(name, target, options)?,
            Item::File { bytes, executable } => {
                zip.start_file(name, options.unix_permissions(if *executable { 0o755 } else { 0o644 }))?;
                zip.write_all(bytes)?;
            }
        }
    }
    Ok(zip.finish()?.into_inner())
}
