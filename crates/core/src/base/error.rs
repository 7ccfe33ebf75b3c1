//! Why something was refused or failed. Each text names the file, the cause and what to do.

use super::language::msg;
use super::reason::Reason;
use super::sentences;
use crate::base::language::Phrase;
use std::path::{Path, PathBuf};
use std::{fmt, io};

/// The result of anything in the core that can fail.
pub type Result<T> = std::result::Result<T, Error>;

/// Why something was refused or failed. `Display` gives a sentence for the user.
#[derive(Debug)]
pub enum Error {
    /// A file or folder cannot be read.
    Read {
        path: PathBuf,
        cause: io::Error,
    },
    /// A file or folder cannot be written. The change was taken back.
    Write {
        path: PathBuf,
        cause: io::Error,
    },
    /// The file is no longer as it was when the plan was made.
    Changed(PathBuf),
    /// A change stopped partway, and taking it back failed too.
    Stuck {
        journal: PathBuf,
        cause: Box<Error>,
    },
    /// The file or folder is read-only.
    ReadOnly(PathBuf),
    /// A running agent holds this lock on its settings.
    Locked(PathBuf),
    /// Something is at this path already.
    Taken(PathBuf),
    /// An agent has a skill of the name already.
    NameTaken {
        agent: &'static str,
        name: String,
        path: PathBuf,
    },
    /// A name or description breaks the standard.
    Invalid(Reason),
    /// The frontmatter cannot be changed without disturbing the rest.
    Uneditable {
        path: PathBuf,
        reason: Reason,
    },
    /// A settings file cannot be used.
    BadSettings {
        path: PathBuf,
        line: Option<u32>,
        cause: Phrase,
    },
    /// The agent has no means for what was asked.
    Unsupported {
        agent: &'static str,
        what: Phrase,
    },
    /// The change would not do what was meant, for this cause.
    NoEffect(Phrase),
    /// No skill has this name or path.
    NoSuchSkill(String),
    /// Several skills have the name.
    Ambiguous {
        name: String,
        paths: Vec<PathBuf>,
    },
    /// This path leaves the skill's folder.
    OutsideSkill(String),
    /// The file holds bytes that are not UTF-8, which saving would replace.
    Undecodable(PathBuf),
    /// One of our own files was written by a later Skillscope.
    Newer {
        path: PathBuf,
        version: i64,
    },
    /// The store of versions cannot be read or written. Damage has the kind `InvalidData`.
    Store(io::Error),
    /// A source cannot be fetched.
    Fetch {
        from: String,
        cause: Phrase,
    },
    /// A repository cannot be fetched, since git does not start.
    NoGit {
        from: String,
        error: String,
    },
    Cancelled,
    /// An install or update names files that are no longer staged.
    NotStaged,
    /// Any other refusal, as a whole sentence.
    Refused(Phrase),
}

impl std::error::Error for Error {}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(self.phrase().english().trim_end())
    }
}

impl Error {
    /// For the command line and the MCP server, which speak English only.
    pub fn refused(why: impl ToString) -> Error {
        Error::Refused(Phrase::verbatim(why))
    }

    pub fn phrase(&self) -> Phrase {
        self.phrase_with(&|path| path.display().to_string())
    }

    /// `show` writes each path.
    pub fn phrase_with(&self, show: &dyn Fn(&Path) -> String) -> Phrase {
        use Error::*;
        let sentence = |reason| sentences::sentence(reason, Phrase::verbatim("Skillscope"), show);
        match self {
            Read { path, cause } => msg!(
                "Cannot read {path}: {cause}.",
                path = show(path),
                cause = Phrase::of_io(cause)
            ),
            Write { path, cause } => msg!(
                "Cannot write {path}: {cause}. Nothing was changed.",
                path = show(path),
                cause = Phrase::of_io(cause)
            ),
            Changed(path) => msg!(
                "{path} has changed in the meantime. It was left as it is, and nothing was changed.",
                path = show(path)
            ),
            Stuck { journal, cause } => msg!(
                "A change stopped partway and cannot be taken back yet. Its old contents are kept in {path}, and the next start tries again. {cause}",
                path = show(journal),
                cause = cause.phrase()
            ),
            ReadOnly(path) => msg!(
                "{path} is read-only. Make it writable, or copy the skill and change the copy.",
                path = show(path)
            ),
            Locked(path) => msg!(
                "{path} is held by a running agent. Nothing was changed; try again in a moment.",
                path = show(path)
            ),
            Taken(path) => msg!("{path} already exists. Choose another name.", path = show(path)),
            NameTaken { agent, name, path } => msg!(
                "{agent} already has a skill named {name}, at {path}.",
                agent = Phrase::fixed(agent),
                name,
                path = show(path)
            ),
            Invalid(reason) => sentence(reason),
            Uneditable { path, reason } => msg!(
                "Cannot change {path} safely. {cause}",
                path = show(path),
                cause = sentence(reason)
            ),
            BadSettings {
                path,
                line: Some(line),
                cause,
            } => msg!(
                "{path}, line {line}, cannot be used: {cause}. Fix it first; nothing was changed.",
                path = show(path),
                line,
                cause = *cause
            ),
            BadSettings { path, cause, .. } => msg!(
                "{path} cannot be used: {cause}. Fix it first; nothing was changed.",
                path = show(path),
                cause = *cause
            ),
            Unsupported { agent, what } => msg!(
                "{agent} has no way to {what}.",
                agent = Phrase::fixed(agent),
                what = *what
            ),
            NoEffect(cause) => msg!("That would not work. {cause}", cause = *cause),
            NoSuchSkill(name) => msg!("No skill matches {name}.", name),
            Ambiguous { name, paths } => {
                let paths: String = paths.iter().map(|path| format!("\n  {}", path.display())).collect();
                msg!("{name} fits several skills. Give the path of one:{paths}", name, paths)
            }
            OutsideSkill(path) => msg!("{path} is not a file inside the skill's folder.", path),
            Undecodable(path) => msg!(
                "{path} holds bytes that are not UTF-8, and saving would replace them. Convert it in another editor first.",
                path = show(path)
            ),
            Newer { path, version } => msg!(
                "{path} was written by a newer Skillscope, in format {version}. It was left untouched; update Skillscope to use it.",
                path = show(path),
                version
            ),
            Store(cause) => msg!(
                "The version history cannot be used: {cause}.",
                cause = Phrase::of_io(cause)
            ),
            Fetch { from, cause } => msg!(
                "Cannot fetch {from}: {cause}. Nothing was changed.",
                from,
                cause = *cause
            ),
            NoGit { from, error } => msg!(
                "Cannot fetch {from}: git is not installed, or does not work ({error}). Get it from https://git-scm.com/downloads, or install from an archive. Nothing was changed.",
                from,
                error
            ),
            Cancelled => msg!("Cancelled. Nothing was changed."),
            NotStaged => msg!("The source is no longer staged. Fetch it again."),
            Refused(why) => why.clone(),
        }
    }

    pub fn reading(path: &Path) -> impl FnOnce(io::Error) -> Error {
        move |cause| Error::Read {
            path: path.to_owned(),
            cause,
        }
    }

    pub fn writing(path: &Path) -> impl FnOnce(io::Error) -> Error {
        move |cause| Error::Write {
            path: path.to_owned(),
            cause,
        }
    }
}
