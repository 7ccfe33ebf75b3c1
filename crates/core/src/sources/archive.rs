//! Unpacks into a catalog, refusing whatever would leave its folder or pass the limits; and packs a zip.

use super::Progress;
use super::catalog::{Blob, Catalog, Entry};
use super::source::unfetchable;
use super::tree::{self, Item, Mode, Tree};
use crate::base::error::{Error, Result};
use crate::base::language::{Phrase, msg};
use crate::base::limits::{TREE_BYTES, TREE_FILES};
use crate::base::paths;
use crate::os::files;
use crate::os::staging::Staging;
use std::io::{self, Read, Seek, Write};
use std::path::Path;

#[derive(Clone, Copy, PartialEq)]
pub enum Format {
    Zip,
    TarGz,
    Tar,
    /// Such as the page that asks to sign in.
    WebPage,
    Markdown,
    Unknown,
}

impl Format {
    /// By the first bytes, since an address need have no ending.
    pub fn of(file: &Path) -> Result<Self> {
        let (start, _) = files::read_start(file, 1024).map_err(Error::reading(file))?;
        let text = start.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&start);
        Ok(match text.trim_ascii_start() {
            [b'P', b'K', ..] => Format::Zip,
            [0x1f, 0x8b, ..] => Format::TarGz,
            _ if start.get(257..262) == Some(b"ustar") => Format::Tar,
            [b'<', ..] => Format::WebPage,
            [b'-', b'-', b'-', ..] => Format::Markdown,
            _ => Format::Unknown,
        })
    }
}

pub struct Unpacker<'a> {
    /// What is being unpacked, for errors.
    title: &'a str,
    staging: &'a Staging,
    progress: &'a Progress,
    bytes: u64,
    catalog: Catalog,
    /// The id that `git archive` puts into a tar.
    commit: Option<String>,
}

impl<'a> Unpacker<'a> {
    pub fn new(title: &'a str, staging: &'a Staging, progress: &'a Progress) -> Self {
        Self {
            title,
            staging,
            progress,
            bytes: 0,
            catalog: Catalog::default(),
            commit: None,
        }
    }

    pub fn refuse(&self, cause: Phrase) -> Error {
        unfetchable(self.title, cause)
    }

    /// The entry's path below `folder`, if its name keeps it there.
    pub fn checked(&self, folder: &str, name: &str) -> Result<String> {
        let slashed = name.replace('\\', "/");
        let parts: Vec<_> = slashed.split('/').filter(|part| !matches!(*part, "" | ".")).collect();
        let is_absolute = slashed.starts_with('/') || parts.first().is_some_and(|first| first.ends_with(':'));
        let relative = parts.join("/");
        if !parts.is_empty() && (is_absolute || paths::inside(&relative).is_none()) {
            return Err(self.refuse(msg!("its entry {name} would land outside its folder", name)));
        }
        Ok(tree::join(folder, &relative))
    }

    fn add(&mut self, path: String, entry: Entry) -> Result<()> {
        if let Entry::File { size, .. } = entry {
            self.bytes += size;
            self.progress.advance(size)?;
        }
        if self.catalog.0.insert(path.clone(), entry).is_some() {
            return Err(self.refuse(msg!("it holds {path} twice", path)));
        }
        if self.bytes > TREE_BYTES {
            return Err(self.refuse(msg!("it is larger than 512 MiB unpacked")));
        }
        if self.catalog.0.len() > TREE_FILES {
            return Err(self.refuse(msg!("it holds more than 20,000 files")));
        }
        Ok(())
    }

    /// Takes a file that is on the disk already.
    pub fn lone_file(&mut self, path: String, file: &Path) -> Result<()> {
        let entry = Entry::File {
            size: files::metadata(file).map_err(Error::reading(file))?.len(),
            blob: Blob::Staged(file.to_owned()),
            mode: Mode::default(),
        };
        self.add(path, entry)
    }

    fn file(&mut self, path: String, contents: impl Read, mode: Option<u32>) -> Result<()> {
        let failed = |error: io::Error| self.refuse(msg!("{name} cannot be unpacked ({error})", name = path, error));
        let (staged, mut file) = self.staging.new_file().map_err(failed)?;
        // What an archive says of its sizes is not believed; what comes out is counted.
        let size = io::copy(&mut contents.take(TREE_BYTES - self.bytes + 1), &mut file).map_err(failed)?;
        let entry = Entry::File {
            blob: Blob::Staged(staged),
            size,
            mode: Mode::of(mode),
        };
        self.add(path, entry)
    }

    /// Unpacks below `folder`.
    pub fn archive(&mut self, file: &Path, folder: &str) -> Result<()> {
        let format = Format::of(file)?;
        let bytes = io::BufReader::new(files::open(file).map_err(Error::reading(file))?);
        match format {
            Format::Zip => self.zip(bytes, folder),
            Format::TarGz => self.tar(flate2::read::GzDecoder::new(bytes), folder),
            Format::Tar => self.tar(bytes, folder),
            Format::WebPage => Err(self.refuse(msg!("it is a web page, perhaps one to sign in on, and not a skill"))),
            Format::Markdown | Format::Unknown => Err(self.refuse(msg!("it is neither an archive nor a SKILL.md"))),
        }
    }

    fn zip(&mut self, bytes: impl Read + Seek, folder: &str) -> Result<()> {
        let mut zip =
            zip::ZipArchive::new(bytes).map_err(|error| self.refuse(msg!("it is damaged ({error})", error)))?;
        for index in 0..zip.len() {
            let damaged = |error: &dyn std::fmt::Display| msg!("it is damaged or locked ({error})", error = error);
            let mut entry = zip.by_index(index).map_err(|error| self.refuse(damaged(&error)))?;
            let name = self.name(entry.name_raw())?;
            let path = self.checked(folder, &name)?;
            if entry.is_symlink() {
                let mut target = String::new();
                let read = entry.by_ref().take(4096).read_to_string(&mut target);
                read.map_err(|error| self.refuse(damaged(&error)))?;
                self.add(path, Entry::Link(target))?;
            } else if !name.ends_with(['/', '\\']) {
                let mode = entry.unix_mode();
                self.file(path, entry, mode)?;
            }
        }
        Ok(())
    }

    fn tar(&mut self, bytes: impl Read, folder: &str) -> Result<()> {
        let title = self.title;
        let damaged = |error: io::Error| unfetchable(title, msg!("it is damaged or cut short ({error})", error));
        // Even what is passed over has to be read, so that is bounded too.
        let mut tar = tar::Archive::new(bytes.take(4 * TREE_BYTES));
        for entry in tar.entries().map_err(damaged)? {
            let mut entry = entry.map_err(damaged)?;
            let path = self.checked(folder, &self.name(&entry.path_bytes())?)?;
            let target = self.name(&entry.link_name_bytes().unwrap_or_default())?;
            let mode = entry.header().mode().ok();
            match entry.header().entry_type() {
                tar::EntryType::Regular | tar::EntryType::Continuous | tar::EntryType::GNUSparse => {
                    self.file(path, entry, mode)?
                }
                tar::EntryType::Symlink => self.add(path, Entry::Link(target))?,
                tar::EntryType::Link => {
                    let original = self.catalog.0.get(&self.checked(folder, &target)?).cloned();
                    self.add(path, original.ok_or_else(|| damaged(io::ErrorKind::NotFound.into()))?)?
                }
                tar::EntryType::XGlobalHeader if entry.size() < 4096 => {
                    let fields = entry.pax_extensions().map_err(damaged)?.into_iter().flatten().flatten();
                    let mut ids = fields
                        .filter(|field| field.key() == Ok("comment"))
                        .filter_map(|field| field.value().ok());
                    self.commit = ids
                        .find(|id| crate::base::pattern!(r"^[0-9a-f]{40,64}$").is_match(id))
                        .map(Into::into);
                }
                _ => self.progress.advance(0)?,
            }
        }
        // The checksum of a .tar.gz comes at its very end.
        io::copy(&mut tar.into_inner(), &mut io::sink()).map_err(damaged)?;
        Ok(())
    }

    /// Windows packs names in its own code page, and does not say which. A guess could install them garbled.
    fn name(&self, raw: &[u8]) -> Result<String> {
        String::from_utf8(raw.to_vec()).map_err(|_| {
            self.refuse(msg!(
                "the name of its entry {name} is not UTF-8. Unpack it with your system's own tool, and install from the folder",
                name = raw.escape_ascii()
            ))
        })
    }

    /// Takes back all that is below `folder`.
    pub fn forget(&mut self, folder: &str) {
        self.catalog.0.retain(|path, _| !tree::is_within(path, folder));
    }

    /// For a forge's archive of a commit, which has all in one folder. As in a commit, a link matters only to its skill.
    pub fn finish_as_commit(self) -> (Catalog, Option<String>) {
        let entries = self.catalog.0.into_iter();
        let inside = entries.filter_map(|(path, entry)| Some((path.split_once('/')?.1.to_owned(), entry)));
        (Catalog(inside.collect()), self.commit)
    }

    pub fn finish(self) -> Result<Catalog> {
        match self.catalog.escaping_link() {
            Some(link) => Err(self.refuse(msg!("its link {link} leads outside its folder", link))),
            None => Ok(self.catalog),
        }
    }
}

/// A zip with one folder for each named tree.
pub fn zip(trees: &[(String, Tree)]) -> io::Result<Vec<u8>> {
    let mut zip = zip::ZipWriter::new(io::Cursor::new(Vec::new()));
    let options = zip::write::SimpleFileOptions::default().compression_method(zip::CompressionMethod::Deflated);
    for (folder, tree) in trees {
        for (path, item) in tree {
            let name = tree::join(folder, path);
            match item {
                Item::Link(target) => zip.add_symlink(name, target, options)?,
                Item::File { bytes, mode } => {
                    zip.start_file(name, options.unix_permissions(mode.bits().unwrap_or(0o644)))?;
                    zip.write_all(bytes)?;
                }
            }
        }
    }
    Ok(zip.finish()?.into_inner())
}
