//! Text typed into the editor and not yet saved, kept so that a crash does not lose it.

use super::step::{Content, Contents, Step};
use crate::base::error::Result;
use crate::base::hash::hash;
use crate::base::paths;
use crate::frontmatter::edit::{self, New};
use crate::frontmatter::fence::LOOSE;
use crate::frontmatter::{HIDE_KEY, Node};
use crate::os::environment::Environment;
use crate::os::{files, write};
use crate::store::{Record, Relocation, StoredPath, records};
use serde::{Deserialize, Serialize};
use std::path::{Path, PathBuf};

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct UnsavedText {
    /// The real file.
    pub path: StoredPath,
    /// The hash of the file that the editing started from.
    pub base: String,
    pub text: String,
}

impl Record for UnsavedText {
    fn relocate(&mut self, relocation: &Relocation) {
        relocation.stored(&mut self.path);
    }
}

fn folder(env: &Environment) -> PathBuf {
    env.data_folder().join("unsaved")
}

pub fn id(real: &Path) -> String {
    hash(real.as_os_str().as_encoded_bytes())[..32].to_owned()
}

/// With the file that it is kept in.
fn find(env: &Environment, real: &Path) -> Result<Option<(PathBuf, UnsavedText)>> {
    Ok(records::all::<UnsavedText>(env, &folder(env))?
        .into_iter()
        .find(|(_, kept)| *kept.path == *real))
}

pub fn load(env: &Environment, real: &Path) -> Result<Option<UnsavedText>> {
    Ok(find(env, real)?.map(|(_, kept)| kept))
}

pub fn keep(env: &Environment, real: &Path, base: String, text: String) -> Result<()> {
    let _lock = write::lock_data_folder(&env.data_folder())?;
    let file = match find(env, real)? {
        Some((file, _)) => file,
        None => records::new_file(&folder(env), real, files::is_present),
    };
    records::save(
        env,
        &file,
        &UnsavedText {
            path: StoredPath::from(&real),
            base,
            text,
        },
    )
}

pub fn discard(env: &Environment, real: &Path) -> Result<()> {
    find(env, real)?.map_or(Ok(()), |(file, _)| write::erase(&file))
}

pub fn all(env: &Environment) -> Result<Vec<UnsavedText>> {
    Ok(records::all(env, &folder(env))?
        .into_iter()
        .map(|(_, kept)| kept)
        .collect())
}

pub fn with_id(env: &Environment, wanted: &str) -> Result<Option<UnsavedText>> {
    Ok(all(env)?.into_iter().find(|kept| id(&kept.path) == wanted))
}

/// Keeps unsaved text with its file when that is renamed, moved or hidden. On any failure it stays as it was.
pub fn follow(env: &Environment, steps: &[Step], contents: Contents) {
    let follow_all = || {
        for (file, old) in records::all::<UnsavedText>(env, &folder(env))? {
            let mut new = old.clone();
            steps.iter().for_each(|step| new.follow(step, contents));
            if new != old && (new.path == old.path || find(env, &new.path)?.is_none()) {
                records::save(env, &file, &new)?;
            }
        }
        Result::Ok(())
    };
    if let Err(error) = follow_all() {
        tracing::warn!(
            cause = crate::os::log::failure(&error),
            "unsaved text did not follow a change"
        );
    }
}

impl UnsavedText {
    fn follow(&mut self, step: &Step, contents: Contents) {
        match step {
            Step::Move { from, to, .. } => {
                if let Some(moved) = paths::moved(&self.path, from, to) {
                    self.path = StoredPath::from(&moved);
                }
            }
            Step::Put {
                path,
                before: Some(Content::File { hash: old, .. }),
                after: Some(Content::File { hash: new, .. }),
                ..
            } => {
                if *path == self.path
                    && *old == self.base
                    && let (Ok(before), Ok(after)) = (contents(old), contents(new))
                    && let Some(text) = carry(&before, &after, &self.text)
                {
                    self.base.clone_from(new);
                    self.text = text;
                }
            }
            Step::Put { .. } => {}
        }
    }
}

/// Makes the same edit in the unsaved text, if it was one of the name or the hide flag and nothing else.
fn carry(before: &[u8], after: &[u8], unsaved: &str) -> Option<String> {
    let file = str::from_utf8(after).ok()?;
    let fields = edit::read_forgivingly(file, LOOSE.find(file).ok()?.yaml).ok()?;
    let name = fields.get("name").and_then(Node::text).map_or(New::Nothing, New::Text);
    let flag = fields
        .get(HIDE_KEY)
        .map_or(New::Nothing, |flag| New::Bool(flag.is_true()));
    let (key, new) = [("name", name), (HIDE_KEY, flag)]
        .into_iter()
        .find(|(key, new)| edit::in_skill(before, key, *new).is_ok_and(|edited| edited == after))?;
    String::from_utf8(edit::in_skill(unsaved.as_bytes(), key, new).ok()?).ok()
}
