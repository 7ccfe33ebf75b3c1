//! The ways to spell where a skill comes from.

use crate::base::error::Result;
use crate::base::language::say;
use crate::base::{paths, pattern};
use crate::os::place::Place;
use serde::{Deserialize, Serialize};
use std::path::{Path, PathBuf};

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
    WellKnown {
        url: String,
    },
}

/// A source, and what part of it is wanted.
#[derive(Debug, PartialEq)]
pub struct Wanted {
    pub source: Source,
    pub subpath: Option<String>,
    pub skill: Option<String>,
}

impl Source {
    /// Without any password that the address holds.
    pub fn title(&self, place: &Place) -> String {
        let bare = |url: &str| pattern!(r"//[^/@]*@").replace(url, "//").into_owned();
        match self {
            Source::Local { path } => place.show_from_home(path),
            Source::Git {
                url,
                reference: Some(reference),
            } => format!("{}#{reference}", bare(url)),
            Source::Git { url, .. } | Source::Download { url } | Source::WellKnown { url } => bare(url),
        }
    }
}

/// A relative path starts at `here`. A bare `a/b` is on GitHub, unless there is such a path.
pub fn parse(text: &str, place: &Place, here: &Path) -> Result<Wanted> {
    let (text, whole) = (text.trim(), |source| {
        Ok(Wanted {
            source,
            subpath: None,
            skill: None,
        })
    });
    let unknown = || {
        place.refuse(say!(
            "{text} is not a folder, an archive, a git address, owner/repo or a web address.",
            text
        ))
    };
    let path = place.resolve(text, here);
    if text.is_empty() || text.contains(char::is_control) {
        return Err(unknown());
    } else if path.exists() && !(path.join("HEAD").is_file() && path.join("objects").is_dir()) {
        return whole(Source::Local { path });
    }
    let (address, fragment) = text.split_once('#').unwrap_or((text, ""));
    let (reference, skill) = fragment.split_once('@').unwrap_or((fragment, ""));
    let git = |url: String, named: &str, subpath: &str, picked: &str| {
        let some = |first: &str, second: &str| {
            [first, second]
                .into_iter()
                .find(|text| !text.is_empty())
                .map(str::to_owned)
        };
        let subpath = percent_encoding::percent_decode_str(subpath.trim_matches('/')).decode_utf8_lossy();
        let subpath = some(
            subpath
                .strip_suffix("SKILL.md")
                .unwrap_or(&subpath)
                .trim_end_matches('/'),
            "",
        );
        // Git would take a leading dash for an option, and a colon in a ref for a destination.
        let is_plain =
            pattern!(r"^(?:\w[\w./+-]*)?$").is_match(reference) && !named.starts_with('-') && !named.contains(':');
        if url.starts_with('-')
            || !is_plain
            || subpath
                .as_deref()
                .is_some_and(|subpath| paths::inside(subpath).is_none())
        {
            return Err(unknown());
        }
        Ok(Wanted {
            source: Source::Git {
                url,
                reference: some(reference, named),
            },
            subpath,
            skill: some(picked, skill),
        })
    };
    let part = |found: &regex::Captures, index| found.get(index).map_or(String::new(), |part| part.as_str().to_owned());
    let is_web = address.starts_with("https://") || address.starts_with("http://");
    if is_web && pattern!(r"\.(?:zip|skill|tar\.gz|tgz)(?:\?|$)").is_match(address) {
        whole(Source::Download { url: address.into() })
    } else if let Some(found) = pattern!(r"^(https://github\.com/[^/]+/[^/]+|https?://.+?)(?:/-)?/(?:tree|blob)/([^/]+)(/.*)?$").captures(address) {
        git(part(&found, 1), &found[2], &part(&found, 3), "")
    } else if pattern!(r"^(?:(?:ssh|git|file)://|\w[\w.-]*@\w[\w.-]*:|https://(?:github\.com|gitlab\.com|bitbucket\.org|codeberg\.org|dev\.azure\.com)/)|^https?://.*\.git/?$").is_match(address) {
        git(address.into(), "", "", "")
    } else if is_web {
        whole(if address.ends_with("/SKILL.md") { Source::Download { url: address.into() } } else { Source::WellKnown { url: address.into() } })
    } else if place.resolve(address, here).is_dir() {
        git(place.resolve(address, here).to_string_lossy().into(), "", "", "")
    } else if let Some(found) = pattern!(r"^(?:(github|gitlab):)?(\w[\w-]*/[\w.-]+?)(?:\.git)?(/[^@]*)?(?:@(.+))?$").captures(address) {
        let host = if part(&found, 1) == "gitlab" { "gitlab.com" } else { place.var("GH_HOST").unwrap_or("github.com") };
        git(format!("https://{host}/{}.git", &found[2]), "", &part(&found, 3), &part(&found, 4))
    } else {
        Err(unknown())
    }
}
