//! Why something was refused or failed. Each text names the file, the cause and what to do.

use crate::reason::Reason;
use crate::words;
use std::io;
use std::path::{Path, PathBuf};

pub type Result<T> = std::result::Result<T, Error>;

#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    #[error("Cannot read {}: {cause}.", path.display())]
    Read { path: PathBuf, cause: io::Error },
    #[error("Cannot write {}: {cause}. Nothing was changed.", path.display())]
    Write { path: PathBuf, cause: io::Error },
    #[error("{} has changed in the meantime. It was left as it is, and nothing was changed.", .0.display())]
    Changed(PathBuf),
    #[error("A change stopped partway and cannot be taken back yet. Its old contents are kept in {}, and the next start tries again. {cause}", journal.display())]
    Stuck { journal: PathBuf, cause: Box<Error> },
    #[error("{} is read-only. Make it writable, or copy the skill and change the copy.", .0.display())]
    ReadOnly(PathBuf),
    #[error("{} is held by a running agent. Nothing was changed; try again in a moment.", .0.display())]
    Locked(PathBuf),
    #[error("{} already exists. Choose another name.", .0.display())]
    Taken(PathBuf),
    #[error("{agent} already has a skill named {name}, at {}.", path.display())]
    NameTaken { agent: &'static str, name: String, path: PathBuf },
    #[error("{}", words::sentence(.0, "", &|path| path.display().to_string()))]
    Invalid(Reason),
    #[error("Cannot change {} safely. {}", path.display(), words::sentence(reason, "Skillscope", &|path| path.display().to_string()))]
    Uneditable { path: PathBuf, reason: Reason },
    #[error("{}{} cannot be used: {cause}. Mend it first; nothing was changed.", path.display(), line.map(|line| format!(", line {line},")).unwrap_or_default())]
    BadSettings { path: PathBuf, line: Option<u32>, cause: String },
    #[error("{agent} has no way to {what}.")]
    Unsupported { agent: &'static str, what: String },
    #[error("That would not work. {0}")]
    NoEffect(String),
    #[error("No skill matches {0}.")]
    NoSuchSkill(String),
    #[error("{name} fits several skills. Give the path of one:{}", paths.iter().map(|path| format!("\n  {}", path.display())).collect::<String>())]
    Ambiguous { name: String, paths: Vec<PathBuf> },
    #[error("{0} is not a file inside the skill's folder.")]
    OutsideSkill(String),
    #[error("{} holds bytes that are not UTF-8, and saving would replace them. Convert it in another editor first.", .0.display())]
    Undecodable(PathBuf),
    #[error("{} was written by a newer Skillscope, in format {version}. It was left untouched; update Skillscope to use it.", path.display())]
    Newer { path: PathBuf, version: i64 },
    #[error("Cannot fetch {from}: {cause}. Nothing was changed.")]
    Fetch { from: String, cause: String },
    #[error("Cancelled. Nothing was changed.")]
    Cancelled,
    #[error("The source is no longer staged. Fetch it again.")]
    NotStaged,
    #[error("{0}")]
    Refused(String),
}

impl Error {
    pub(crate) fn reading(path: &Path) -> impl FnOnce(io::Error) -> Error {
        move |cause| Error::Read { path: path.to_owned(), cause }
    }

    pub(crate) fn writing(path: &Path) -> impl FnOnce(io::Error) -> Error {
        move |cause| Error::Write { path: path.to_owned(), cause }
    }
}
