//! Where a skill comes from, and how to name that without giving a password away.

use crate::base::error::Error;
use crate::base::language::Phrase;
use crate::base::pattern;
use crate::os::environment::Environment;
use serde::{Deserialize, Serialize};
use std::path::PathBuf;

/// As a ref, the tag of the highest version that is no pre-release, unless the repository has a ref of this very name.
pub const LATEST_RELEASE: &str = "latest-release";

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub enum Source {
    /// A folder, an archive or a lone `SKILL.md` on this machine.
    Local {
        path: PathBuf,
    },
    Git {
        url: String,
        reference: Option<String>,
    },
    /// An archive or a `SKILL.md` at an address.
    Download {
        url: String,
    },
    /// A site with an index, or else a download whose address does not show it.
    WellKnown {
        url: String,
    },
}

impl Source {
    /// Whether only this user on this machine can reach it. A repository outside the home may be on a shared disk.
    pub fn is_personal(&self, env: &Environment) -> bool {
        match self {
            Source::Local { .. } => true,
            _ => self
                .repository_path()
                .is_some_and(|path| path.starts_with(&env.home) || path.starts_with(&env.real_home)),
        }
    }

    /// Of a repository on this machine's disks, however it was typed.
    pub fn repository_path(&self) -> Option<PathBuf> {
        let Source::Git { url, .. } = self else { return None };
        let parsed = url::Url::parse(url).ok().filter(|url| url.scheme() == "file");
        Some(parsed.and_then(|url| url.to_file_path().ok()).unwrap_or(url.into())).filter(|path| path.is_absolute())
    }

    pub fn title(&self, env: &Environment) -> String {
        match self {
            Source::Local { path } => env.show_from_home(path),
            Source::Git {
                url,
                reference: Some(reference),
            } => format!("{}#{reference}", without_secrets(url)),
            Source::Git { url, .. } | Source::Download { url } | Source::WellKnown { url } => without_secrets(url),
        }
    }
}

/// The text without the user and password of any address in it. SSH needs its user, which is no secret.
pub fn without_credentials(text: &str) -> String {
    let bare = pattern!(r"(?i)\b(https?|socks\w*)://[^/\s]*@").replace_all(text, "$1://");
    pattern!(r"(://[^/:@\s]*):[^/\s]*@")
        .replace_all(&bare, "$1@")
        .into_owned()
}

/// The same, and without queries, where signed addresses keep their tokens.
pub fn without_secrets(text: &str) -> String {
    // A password that was pasted with a slash in it makes no valid address, and is quoted in the error.
    let bare = without_credentials(text);
    let bare = pattern!(r"://[^/:@\s]+:\d*[^\d/\s]\S*@").replace_all(&bare, "://");
    pattern!(r"(://[^?\s]*)\?[^\s']*").replace_all(&bare, "$1").into_owned()
}

pub fn unfetchable(from: &str, cause: Phrase) -> Error {
    Error::Fetch {
        from: without_secrets(from),
        cause,
    }
}
