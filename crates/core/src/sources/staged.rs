//! A source, fetched and laid out for reading, with the skills found in it.

use super::archive::Unpacker;
use super::source::{self, Source, Wanted};
use super::tree::{self, Tree};
use super::{Progress, git, http, well_known};
use crate::agents;
use crate::base::error::{Error, Result};
use crate::base::language::Language;
use crate::base::language::Phrase;
use crate::base::language::say;
use crate::base::limits::TREE_BYTES;
use crate::base::{paths, text};
use crate::disk::Disk;
use crate::frontmatter::Node;
use crate::frontmatter::edit::read_forgivingly;
use crate::frontmatter::fence::LOOSE;
use crate::os::place::Place;
use serde::Serialize;
use std::path::{Path, PathBuf};
use tempfile::TempDir;

#[derive(Clone, Debug, Serialize, ts_rs::TS)]
#[non_exhaustive]
pub struct Offer {
    pub name: String,
    pub description: String,
    /// The name that its folder gets, which is safe whatever the skill calls itself.
    pub folder: String,
    /// Where it is in the source.
    pub subpath: String,
    /// The real file.
    #[serde(skip)]
    pub file: PathBuf,
}

/// The staging folder goes when this does.
#[derive(Debug)]
pub struct Staged {
    _scratch: TempDir,
    pub(crate) source: Source,
    /// The real folder that the offers are in: the staging folder, or a local source itself.
    pub(crate) top: PathBuf,
    pub commit: Option<String>,
    pub offers: Vec<Offer>,
    pub notes: Vec<String>,
}

impl Staged {
    /// A relative path in `source` starts at `here`.
    pub fn fetch(place: &Place, source: &str, here: &Path, progress: &Progress) -> Result<Staged> {
        Self::of(place, source::parse(source, place, here)?, progress)
    }

    pub(super) fn of(place: &Place, Wanted { source, subpath, skill }: Wanted, progress: &Progress) -> Result<Staged> {
        let scratch = crate::os::write::scratch(place)?;
        let (title, disk) = (source.title(place), Disk::default());
        let (staging, lone) = (disk.real(scratch.path()).join("source"), |text: &str| {
            text.to_lowercase().ends_with(".md")
        });
        let (mut unpacker, mut top, mut commit, mut notes) = (
            Unpacker::new(&staging, title.clone(), progress, place.language),
            staging.clone(),
            None,
            Vec::new(),
        );
        let open = |path: &Path| {
            if path.is_file() {
                std::fs::File::open(path)
            } else {
                Err(std::io::ErrorKind::NotFound.into())
            }
            .map_err(Error::reading(path))
        };
        match &source {
            Source::Local { path } if path.is_dir() => top = disk.real(path),
            Source::Local { path } if paths::is_skill_md(path) => top = disk.real(paths::parent(path)),
            Source::Local { path } if lone(&title) => unpacker.file("SKILL.md", open(path)?, false)?,
            Source::Local { path } => unpacker.archive(open(path)?, "")?,
            Source::Git { url, reference } => {
                commit = Some(git::fetch(
                    place,
                    url,
                    reference.as_deref(),
                    subpath.as_deref(),
                    &scratch.path().join("git"),
                    &mut unpacker,
                )?)
            }
            Source::Download { url } => match http::get(place, &http::parse(place, url)?, TREE_BYTES, progress)? {
                bytes if lone(url) => unpacker.file("SKILL.md", &bytes[..], false)?,
                bytes => unpacker.archive(std::io::Cursor::new(bytes), "")?,
            },
            Source::WellKnown { url } => notes = well_known::fetch(place, url, &mut unpacker)?,
        }
        let fail = |cause: Phrase| Error::Fetch {
            from: title.clone(),
            cause: place.word(cause),
        };
        let leaving = unpacker.finish()?;
        let mut offers = offers(&top, &title);
        offers.retain(|offer| {
            subpath
                .as_ref()
                .is_none_or(|subpath| Path::new(&offer.subpath).starts_with(subpath))
        });
        offers.retain(|offer| skill.as_ref().is_none_or(|skill| offer.is_named(skill)));
        // A repository holds much besides its skills, and only their links matter.
        let matters =
            |link: &&String| commit.is_none() || offers.iter().any(|offer| Path::new(link).starts_with(&offer.subpath));
        if let Some(link) = leaving.iter().find(matters) {
            return Err(fail(say!("its link {link} leads outside its folder", link)));
        } else if offers.is_empty() {
            return Err(fail(skill.or(subpath).map_or(say!("it holds no SKILL.md"), |wanted| {
                say!("it holds no skill {wanted}", wanted)
            })));
        }
        Ok(Staged {
            _scratch: scratch,
            source,
            top,
            commit,
            offers,
            notes,
        })
    }

    pub(crate) fn tree(&self, offer: &Offer, language: Language) -> Result<Tree> {
        let mut tree = tree::read(
            paths::parent(&offer.file),
            tree::Links::WithinSource(&self.top),
            language,
        )?;
        // Agents on Linux find the file under no other spelling.
        tree.remove(&paths::file_name(&offer.file))
            .map(|own| tree.insert("SKILL.md".into(), own));
        Ok(tree)
    }
}

impl Offer {
    pub fn is_named(&self, name: &str) -> bool {
        [&self.name, &self.folder, &self.subpath]
            .iter()
            .any(|known| known.eq_ignore_ascii_case(name))
    }
}

/// The skills below `top`, without those that lie inside another.
fn offers(top: &Path, title: &str) -> Vec<Offer> {
    let disk = Disk::default();
    let mut files = agents::skill_files(&disk, top);
    files.sort_by_key(|file| (file.components().count(), file.clone()));
    let mut offers: Vec<Offer> = Vec::new();
    for file in files {
        let subpath = paths::slashed(&paths::relative(paths::parent(&file), top));
        if offers
            .iter()
            .any(|outer| Path::new(&subpath).starts_with(&outer.subpath))
        {
            continue;
        }
        let text = disk.read_text(&file).unwrap_or_default();
        let fields = LOOSE
            .find(&text)
            .and_then(|block| {
                crate::frontmatter::parse(&text, block.yaml.clone())
                    .map(|yaml| yaml.root)
                    .or_else(|_| read_forgivingly(&text, block.yaml))
            })
            .ok();
        let written = |key: &str| {
            text.lines()
                .filter_map(crate::frontmatter::repair::split)
                .find(|(found, value)| *found == key && !crate::frontmatter::repair::parses_alone(value))
        };
        let field = |key| {
            written(key)
                .map(|(_, value)| value)
                .or(fields.as_ref()?.get(key).and_then(Node::scalar))
                .map(text::one_line)
                .filter(|text| !text.is_empty())
        };
        let place = if subpath.is_empty() {
            title.split(['#', '?']).next().unwrap_or(title)
        } else {
            &subpath
        };
        let name = field("name").unwrap_or_else(|| paths::file_name(&Path::new(place).with_extension("")));
        let description = crate::base::secrets::mask(&field("description").unwrap_or_default()).into_owned();
        let folder = text::slug(&name)
            .or_else(|| text::slug(&paths::file_name(Path::new(place))))
            .unwrap_or_else(|| "skill".into());
        offers.push(Offer {
            name,
            description,
            folder,
            subpath,
            file: disk.locate(&file),
        });
    }
    offers.sort_by(|a, b| a.subpath.cmp(&b.subpath));
    offers
}
