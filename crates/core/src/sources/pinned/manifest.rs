//! `skillscope.toml`. It may be a stranger's text, so it names skills and agents, and never a place to write to.

use crate::base::error::{Error, Result};
use crate::base::language::{Phrase, msg};
use crate::base::{paths, pattern, text};
use crate::disk::Disk;
use crate::model::AgentId;
use crate::os::environment::Environment;
use crate::sources::address;
use crate::sources::source::{Source, without_secrets};
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::ops::Not;
use std::path::Path;

pub const MANIFEST: &str = "skillscope.toml";
/// The folder beside a home's manifest that holds the skills which no source has as they are.
pub const STORE: &str = "skills";
const VERSION: i64 = 1;
const HEADING: &str =
    "# Written by `skillscope pin`, which keeps no comments. `skillscope sync` installs these skills.\n";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Manifest {
    version: i64,
    /// The sets that the project uses.
    #[serde(default, rename = "use", skip_serializing_if = "BTreeSet::is_empty")]
    pub uses: BTreeSet<String>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub sets: BTreeMap<String, PinnedSet>,
    /// By the name of the skill's folder.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub skills: BTreeMap<String, Pin>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct PinnedSet {
    pub skills: BTreeSet<String>,
    #[serde(skip_serializing_if = "Not::not")]
    pub always_on: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Pin {
    pub source: Option<String>,
    /// The branch or tag that updates follow.
    #[serde(rename = "ref")]
    pub reference: Option<String>,
    /// Its folder in the source.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub path: String,
    pub commit: Option<String>,
    /// Of its files in the source.
    pub digest: Option<String>,
    /// The digest of the project's copy, if that had edits when it was pinned.
    pub edited: Option<String>,
    /// Its name, where the user has given it another than the source's.
    pub name: Option<String>,
    /// Its files are in the store.
    #[serde(skip_serializing_if = "Not::not")]
    pub stored: bool,
    /// It loads only in the projects that use its set.
    #[serde(skip_serializing_if = "Not::not")]
    pub shelved: bool,
    /// By id. Those of a later release are passed over.
    pub agents: BTreeSet<String>,
    /// The agents in which it is switched off.
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub off: BTreeSet<String>,
}

#[derive(Deserialize)]
struct Heading {
    version: i64,
}

impl Default for Manifest {
    fn default() -> Self {
        Self {
            version: VERSION,
            uses: BTreeSet::new(),
            sets: BTreeMap::new(),
            skills: BTreeMap::new(),
        }
    }
}

impl Manifest {
    /// `None` if there is no such file.
    pub fn read(disk: &Disk, file: &Path) -> Result<Option<Self>> {
        if !disk.exists(file) {
            return Ok(None);
        }
        let whole = disk.read_text(file).map_err(Error::reading(file))?;
        let toml = text::without_bom(&whole);
        let unusable = |line, cause| Error::BadSettings {
            path: file.to_owned(),
            line,
            cause,
        };
        let unparsed = |error: toml_edit::de::Error| {
            let line = error.span().map(|span| text::line_at(toml, span.start));
            unusable(line, Phrase::verbatim(error.message()))
        };
        let Heading { version } = toml_edit::de::from_str(toml).map_err(unparsed)?;
        if version > VERSION {
            let path = file.to_owned();
            return Err(Error::Newer { path, version });
        }
        let manifest: Self = toml_edit::de::from_str(toml).map_err(unparsed)?;
        match manifest.fault() {
            Some(fault) => Err(unusable(None, fault)),
            None => Ok(Some(manifest)),
        }
    }

    pub fn to_toml(&self) -> String {
        let toml = toml_edit::ser::to_string_pretty(self).expect("a manifest holds only what TOML can");
        format!("{HEADING}{toml}")
    }

    /// Whether a skill's folder can have this name on every system, and stay directly in its root.
    pub fn allows_name(name: &str) -> bool {
        crate::base::paths::is_name_on_windows(name) && !name.starts_with('.')
    }

    pub fn fault(&self) -> Option<Phrase> {
        let mut spellings = HashSet::new();
        for (name, pin) in &self.skills {
            if !Self::allows_name(name) || !spellings.insert(text::folded(name)) {
                return Some(msg!("{name} cannot be the name of a skill's folder", name));
            }
            if !pin.path.is_empty() && (paths::inside(&pin.path).is_none() || pin.path.contains('\\')) {
                return Some(msg!("the path of {name} leaves its source", name));
            }
            let is_id = |commit: &String| pattern!(r"^(?:[0-9a-f]{40}|[0-9a-f]{64})$").is_match(commit);
            if !pin.commit.iter().all(is_id) {
                return Some(msg!("the commit of {name} is not a full id", name));
            }
        }
        None
    }
}

impl Pin {
    pub fn known_agents(&self) -> BTreeSet<AgentId> {
        self.agents.iter().filter_map(|id| id.parse().ok()).collect()
    }

    /// Leaves out any password or token. `top` is the manifest's folder.
    pub fn set_source(&mut self, source: &Source, top: &Path) {
        let spelt = |path: &Path| match path.strip_prefix(top) {
            Ok(rest) => format!("./{}", paths::slashed(rest)),
            Err(_) => paths::slashed(path),
        };
        self.source = Some(match source {
            Source::Local { path } => spelt(path),
            Source::Git { url, .. } if Path::new(url).is_absolute() => spelt(url.as_ref()),
            Source::Git { url, .. } | Source::Download { url } | Source::WellKnown { url } => without_secrets(url),
        });
        if let Source::Git { reference, .. } = source {
            self.reference.clone_from(reference);
        }
    }

    /// A source with a commit or a ref is a repository, whatever its address looks like.
    pub fn source(&self, env: &Environment, top: &Path) -> Result<Option<Source>> {
        let Some(address) = &self.source else {
            return Ok(None);
        };
        let source = if address.starts_with(['.', '~', '/']) || Path::new(address).is_absolute() {
            let path = env.resolve(address, top);
            Source::Local { path }
        } else {
            address::parse(address, env, top)?.source
        };
        if self.commit.is_none() && self.reference.is_none() {
            return Ok(Some(source));
        }
        let url = match source {
            Source::Local { path } => paths::text(&path).into_owned(),
            Source::Git { url, .. } | Source::Download { url } | Source::WellKnown { url } => url,
        };
        let reference = self.reference.clone();
        Ok(Some(Source::Git { url, reference }))
    }
}
