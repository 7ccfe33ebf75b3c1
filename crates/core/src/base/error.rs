//! Why something was refused or failed. Each text names the file, the cause and what to do.

use super::language::say;
use super::reason::Reason;
use super::sentences;
use crate::base::language::Phrase;
use std::fmt;
use std::io;
use std::path::{Path, PathBuf};

/// The result of anything in the core that can fail.
pub type Result<T> = std::result::Result<T, Error>;

/// Why something was refused or failed. `Display` gives a sentence for the user.
#[derive(Debug)]
#[non_exhaustive]
pub enum Error {
    /// A file or folder cannot be read.
    Read {
        /// The file or folder concerned.
        path: PathBuf,
        /// What the system said.
        cause: io::Error,
    },
    /// A file or folder cannot be written. The change was taken back.
    Write {
        /// The file or folder concerned.
        path: PathBuf,
        /// What the system said.
        cause: io::Error,
    },
    /// The file is no longer as it was when the plan was made.
    Changed(PathBuf),
    /// A change stopped partway, and taking it back failed too.
    Stuck {
        /// Where the old contents are kept.
        journal: PathBuf,
        /// What stands in the way.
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
        /// The agent's title.
        agent: &'static str,
        /// The name that was wanted.
        name: String,
        /// The skill that has it.
        path: PathBuf,
    },
    /// A name or description breaks the standard.
    Invalid(Reason),
    /// The frontmatter cannot be changed without disturbing the rest.
    Uneditable {
        /// The file or folder concerned.
        path: PathBuf,
        /// What is wrong with it.
        reason: Reason,
    },
    /// A settings file cannot be used.
    BadSettings {
        /// The file or folder concerned.
        path: PathBuf,
        /// Counted from 1, where the parser names one.
        line: Option<u32>,
        /// What the parser said.
        cause: String,
    },
    /// The agent has no means for what was asked.
    Unsupported {
        /// The agent's title.
        agent: &'static str,
        /// What was asked, as a verb and its object.
        what: String,
    },
    /// The change would not do what was meant, for this cause.
    NoEffect(String),
    /// No skill has this name or path.
    NoSuchSkill(String),
    /// Several skills have the name.
    Ambiguous {
        /// As it was given.
        name: String,
        /// The skills that it fits.
        paths: Vec<PathBuf>,
    },
    /// This path leaves the skill's folder.
    OutsideSkill(String),
    /// The file holds bytes that are not UTF-8, which saving would replace.
    Undecodable(PathBuf),
    /// One of our own files was written by a later Skillscope.
    Newer {
        /// The file or folder concerned.
        path: PathBuf,
        /// The number of its format.
        version: i64,
    },
    /// A source cannot be fetched.
    Fetch {
        /// Its address.
        from: String,
        /// What went wrong.
        cause: String,
    },
    /// The user stopped it.
    Cancelled,
    /// An install or update names files that are no longer staged.
    NotStaged,
    /// Any other refusal, as a whole sentence.
    Refused(String),
}

impl std::error::Error for Error {}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.phrase().english())
    }
}

impl Error {
    /// A variant that holds a sentence has it worded already, in the language of the place that it came from.
    pub(crate) fn phrase(&self) -> Phrase {
        use Error::*;
        let sentence = |reason| {
            sentences::sentence(reason, Phrase::verbatim("Skillscope"), &|path| {
                path.display().to_string()
            })
        };
        match self {
            Read { path, cause } => say!(
                "Cannot read {path}: {cause}.",
                path = path.display(),
                cause = Phrase::of_io(cause)
            ),
            Write { path, cause } => say!(
                "Cannot write {path}: {cause}. Nothing was changed.",
                path = path.display(),
                cause = Phrase::of_io(cause)
            ),
            Changed(path) => say!(
                "{path} has changed in the meantime. It was left as it is, and nothing was changed.",
                path = path.display()
            ),
            Stuck { journal, cause } => say!(
                "A change stopped partway and cannot be taken back yet. Its old contents are kept in {path}, and the next start tries again. {cause}",
                path = journal.display(),
                cause = cause.phrase()
            ),
            ReadOnly(path) => say!(
                "{path} is read-only. Make it writable, or copy the skill and change the copy.",
                path = path.display()
            ),
            Locked(path) => say!(
                "{path} is held by a running agent. Nothing was changed; try again in a moment.",
                path = path.display()
            ),
            Taken(path) => say!("{path} already exists. Choose another name.", path = path.display()),
            NameTaken { agent, name, path } => say!(
                "{agent} already has a skill named {name}, at {path}.",
                agent = Phrase::fixed(agent),
                name,
                path = path.display()
            ),
            Invalid(reason) => sentence(reason),
            Uneditable { path, reason } => say!(
                "Cannot change {path} safely. {cause}",
                path = path.display(),
                cause = sentence(reason)
            ),
            BadSettings {
                path,
                line: Some(line),
                cause,
            } => say!(
                "{path}, line {line}, cannot be used: {cause}. Mend it first; nothing was changed.",
                path = path.display(),
                line,
                cause
            ),
            BadSettings { path, cause, .. } => say!(
                "{path} cannot be used: {cause}. Mend it first; nothing was changed.",
                path = path.display(),
                cause
            ),
            Unsupported { agent, what } => say!("{agent} has no way to {what}.", agent = Phrase::fixed(agent), what),
            NoEffect(cause) => say!("That would not work. {cause}", cause),
            NoSuchSkill(name) => say!("No skill matches {name}.", name),
            Ambiguous { name, paths } => {
                let paths: String = paths.iter().map(|path| format!("\n  {}", path.display())).collect();
                say!("{name} fits several skills. Give the path of one:{paths}", name, paths)
            }
            OutsideSkill(path) => say!("{path} is not a file inside the skill's folder.", path),
            Undecodable(path) => say!(
                "{path} holds bytes that are not UTF-8, and saving would replace them. Convert it in another editor first.",
                path = path.display()
            ),
            Newer { path, version } => say!(
                "{path} was written by a newer Skillscope, in format {version}. It was left untouched; update Skillscope to use it.",
                path = path.display(),
                version
            ),
            Fetch { from, cause } => say!("Cannot fetch {from}: {cause}. Nothing was changed.", from, cause),
            Cancelled => say!("Cancelled. Nothing was changed."),
            NotStaged => say!("The source is no longer staged. Fetch it again."),
            Refused(text) => Phrase::verbatim(text),
        }
    }

    pub(crate) fn reading(path: &Path) -> impl FnOnce(io::Error) -> Error {
        move |cause| Error::Read {
            path: path.to_owned(),
            cause,
        }
    }

    pub(crate) fn writing(path: &Path) -> impl FnOnce(io::Error) -> Error {
        move |cause| Error::Write {
            path: path.to_owned(),
            cause,
        }
    }
}
