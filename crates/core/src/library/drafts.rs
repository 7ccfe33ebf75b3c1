//! Skills that a model has proposed. A draft is one JSON record and no folder, so no agent can load it.

use crate::base::error::{Error, Result};
use crate::base::hash::hash;
use crate::base::language::msg;
use crate::base::paths;
use crate::frontmatter::quote;
use crate::frontmatter::standard::{check_description, check_name};
use crate::os::environment::Environment;
use crate::os::write;
use crate::store::{Record, Relocation, StoredPath, records};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

const FILE_COUNT_LIMIT: usize = 100;
const SIZE_LIMIT: usize = 1 << 20;
const WAITING_LIMIT: usize = 100;

#[derive(Clone, Serialize, Deserialize)]
pub struct Draft {
    pub name: String,
    /// Milliseconds since 1970.
    pub at: u64,
    /// `SKILL.md` and the rest, by their paths in the skill.
    pub files: BTreeMap<String, String>,
    pub installed: Option<Installed>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Installed {
    /// Where it is now: it follows renames and moves, into the trash too.
    pub folder: StoredPath,
    /// The trash item that holds what was there before.
    pub replaced: Option<String>,
}

impl Record for Draft {
    fn relocate(&mut self, relocation: &Relocation) {
        if let Some(installed) = &mut self.installed {
            relocation.stored(&mut installed.folder);
        }
    }
}

pub fn folder(env: &Environment) -> PathBuf {
    env.data_folder().join("drafts")
}

pub fn file(env: &Environment, id: &str) -> PathBuf {
    folder(env)
        .join(id.replace(|c: char| !c.is_ascii_hexdigit(), ""))
        .with_extension("json")
}

/// With their ids, the latest first.
pub fn all(env: &Environment) -> Result<Vec<(String, Draft)>> {
    let stored = records::all::<Draft>(env, &folder(env))?;
    let mut drafts: Vec<_> = stored
        .into_iter()
        .map(|(file, draft)| (paths::file_name(&file.with_extension("")), draft))
        .collect();
    drafts.sort_by_key(|(_, draft)| std::cmp::Reverse(draft.at));
    Ok(drafts)
}

/// Returns the draft's id, which follows from its contents: what a person reviews cannot change under them.
pub fn propose(
    env: &Environment,
    name: &str,
    description: &str,
    body: &str,
    others: Vec<(String, String)>,
) -> Result<String> {
    check_name(name).and_then(|()| check_description(description))?;
    let own = format!(
        "---\nname: {}\ndescription: {}\n---\n\n{}\n",
        quote(name),
        quote(description),
        body.trim_end()
    );
    if others.len() > FILE_COUNT_LIMIT
        || others.iter().map(|(_, text)| text.len()).sum::<usize>() + own.len() > SIZE_LIMIT
    {
        return Err(Error::Refused(msg!("A draft may have 100 files, and 1 MiB in all.")));
    }
    let mut files = BTreeMap::from([("SKILL.md".to_owned(), own)]);
    for (path, text) in others {
        let (path, lower) = (
            path.trim_start_matches("./"),
            path.trim_start_matches("./").to_lowercase(),
        );
        let is_odd = |part: &str| matches!(part, "" | "." | ".." | ".git" | "skill.md") || part.len() > 255;
        let clashes = |known: &String| {
            Path::new(&known.to_lowercase()).starts_with(&lower) || Path::new(&lower).starts_with(known.to_lowercase())
        };
        if lower.split('/').any(is_odd)
            || path.contains(|c: char| c.is_control() || "\\:".contains(c))
            || files.keys().any(clashes)
        {
            return Err(Error::Refused(msg!(
                "{path} is not a free path inside the skill's folder.",
                path
            )));
        }
        files.insert(path.to_owned(), text);
    }
    let id = hash(format!("{files:?}").as_bytes())[..16].to_owned();
    let known = all(env)?;
    if known.iter().any(|(other, _)| *other == id) {
        return Ok(id);
    } else if known.iter().filter(|(_, draft)| draft.installed.is_none()).count() >= WAITING_LIMIT {
        return Err(Error::Refused(msg!("100 drafts are already waiting for review.")));
    }
    let draft = Draft {
        name: name.to_owned(),
        at: records::now(),
        files,
        installed: None,
    };
    records::save_under_lock(env, &file(env, &id), &draft).map(|()| id)
}

impl Draft {
    pub fn load(env: &Environment, id: &str) -> Result<Draft> {
        records::load(env, &file(env, id))?.ok_or_else(|| Error::Refused(msg!("That draft is gone.")))
    }

    /// Each file's path below `folder`, its text, and whether it gets the run bit.
    pub fn files_in(&self, folder: &Path) -> impl Iterator<Item = (PathBuf, &str, bool)> {
        let inside = self
            .files
            .iter()
            .filter_map(|(path, text)| Some((paths::inside(path)?, text)));
        inside.map(|(path, text)| (paths::tidy(&folder.join(path)), text.as_str(), text.starts_with("#!")))
    }

    /// Lays the draft out in a staging folder for as long as `work` takes, and gives it the skill's real folder.
    pub fn staged<T>(&self, env: &Environment, work: impl FnOnce(&Path) -> Result<T>) -> Result<T> {
        let scratch = write::scratch(env)?;
        let folder = crate::disk::Disk::default()
            .real(scratch.path())
            .join(paths::inside(&self.name).unwrap_or("skill".as_ref()));
        for (path, text, runs) in self.files_in(&folder) {
            write::unpack(&path, text.as_bytes(), runs).map_err(Error::writing(&path))?;
        }
        work(&folder)
    }
}
