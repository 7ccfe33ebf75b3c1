//! `skillscope.toml`. It may be a stranger's text, so it names skills and agents, and never a place to write to.

use super::{Files, Origin};
use crate::base::error::{Error, Result};
use crate::base::language::{Phrase, msg};
use crate::base::limits::OPEN_BYTES;
use crate::base::{paths, pattern, text, toml_text};
use crate::disk::{Clutter, Disk};
use crate::edit::Planner;
use crate::model::{AgentId, Scope};
use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::ops::Not;
use std::path::Path;
use std::sync::Arc;
use toml_edit::DocumentMut;

pub const MANIFEST: &str = "skillscope.toml";
/// The folder beside a home's manifest that holds the skills which no source has as they are.
pub const STORE: &str = "skills";
const VERSION: i64 = 2;
const HEADING: &str = "# Written by Skillscope. `skillscope sync` installs these skills.\n";
const HEADING_OF_VERSION_1: &str =
    "# Written by `skillscope pin`, which keeps no comments. `skillscope sync` installs these skills.\n";
/// The last line of a home's manifest. One that is cut short would otherwise read as a smaller set-up.
const END: &str = "[end]";

/// For each machine that has written an entry, when it last did, in milliseconds since 1970.
pub type Revision = BTreeMap<String, u64>;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Manifest {
    version: i64,
    /// Version 1 does not say.
    scope: Option<Scope>,
    /// The sets that the project uses.
    #[serde(default, rename = "use", skip_serializing_if = "BTreeSet::is_empty")]
    pub uses: BTreeSet<String>,
    #[serde(default)]
    pub sets: BTreeMap<String, PinnedSet>,
    /// By the name of the skill's folder.
    #[serde(default)]
    pub skills: BTreeMap<String, Pin>,
    /// By the skill's name.
    #[serde(default)]
    pub notes: BTreeMap<String, String>,
    /// By agent and then by id, where each comes from. That is empty where the id says it all.
    #[serde(default)]
    pub plugins: BTreeMap<String, BTreeMap<String, String>>,
    /// Those of removed entries stay, which tells them from entries that were never there.
    #[serde(default)]
    pub revisions: BTreeMap<String, Revision>,
    /// By a skill's id. A machine that has lost its bases can tell by them that its copy is merely old.
    #[serde(default)]
    pub earlier: BTreeMap<String, Earlier>,
    #[serde(default, skip_serializing)]
    end: Option<IgnoredAny>,
    /// The file as it was read.
    #[serde(skip)]
    written: Option<Arc<str>>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct PinnedSet {
    pub skills: BTreeSet<String>,
    #[serde(skip_serializing_if = "Not::not")]
    pub always_on: bool,
    #[serde(skip_serializing_if = "Not::not")]
    pub shelved: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Pin {
    /// What stands for it through renames, if that is not its key.
    pub id: Option<String>,
    /// The name of its folder, if a namesake has taken that key.
    pub folder: Option<String>,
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
    /// Those that list it without its description.
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub name_only: BTreeSet<String>,
    /// Those that keep it as a command alone.
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub unlisted: BTreeSet<String>,
    /// Its locations in a home. Without them, `agents` decides.
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub at: BTreeSet<String>,
    /// Those of several locations that are no links.
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub copies: BTreeSet<String>,
    #[serde(skip_serializing_if = "Not::not")]
    pub single_file: bool,
    /// By path, which tells whether they have all arrived.
    #[serde(skip_serializing_if = "Files::is_empty")]
    pub files: Files,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Earlier {
    /// The starts of the digests that a skill's files had, the latest first.
    pub digests: Vec<String>,
}

#[derive(Deserialize)]
struct Heading {
    version: i64,
}

impl Manifest {
    pub fn new(scope: Scope) -> Self {
        Self {
            version: VERSION,
            scope: Some(scope),
            uses: BTreeSet::new(),
            sets: BTreeMap::new(),
            skills: BTreeMap::new(),
            notes: BTreeMap::new(),
            plugins: BTreeMap::new(),
            revisions: BTreeMap::new(),
            earlier: BTreeMap::new(),
            end: None,
            written: None,
        }
    }

    /// `None` if there is no such file.
    pub fn read(disk: &Disk, file: &Path) -> Result<Option<Self>> {
        if !disk.exists(file) {
            return Ok(None);
        }
        let unusable = |line, cause| Error::BadSettings {
            path: file.to_owned(),
            line,
            cause,
        };
        let bytes = disk.read_up_to(file, 8 * OPEN_BYTES).map_err(Error::reading(file))?;
        let whole = String::from_utf8(bytes).map_err(|_| Error::Undecodable(file.to_owned()))?;
        let plain = text::without_bom(&whole);
        // Twice as quick as the parser that keeps comments.
        let parsed = toml::from_str::<Self>(plain);
        let version = match &parsed {
            Ok(manifest) => manifest.version,
            Err(_) => toml::from_str(plain).map_or(0, |heading: Heading| heading.version),
        };
        if version > VERSION {
            let path = file.to_owned();
            return Err(Error::Newer { path, version });
        }
        let manifest = parsed.map_err(|error| {
            if let Some(marker) = pattern!(r"(?m)^<{7} ").find(plain) {
                let cause = msg!("it has a conflict that git could not merge. Settle that first");
                return unusable(Some(text::line_at(plain, marker.start())), cause);
            }
            let line = error.span().map(|span| text::line_at(plain, span.start));
            unusable(line, Phrase::verbatim(error.message()))
        })?;
        if version > 1 && manifest.scope != Some(Scope::Project) && manifest.end.is_none() {
            return Err(unusable(
                None,
                msg!("it has not arrived whole: its last line, [end], is missing"),
            ));
        }
        if let Some(fault) = manifest.fault() {
            return Err(unusable(None, fault));
        }
        let written = Some(whole.into());
        Ok(Some(Self { written, ..manifest }))
    }

    /// Whose it is. Version 1 shows that only by the keys that it uses.
    pub fn scope(&self) -> Option<Scope> {
        let pins = || self.skills.values();
        let is_a_homes = pins().any(|pin| pin.stored || pin.shelved || !pin.off.is_empty())
            || (self.uses.is_empty() && !self.sets.is_empty());
        let is_a_projects = !self.uses.is_empty() || pins().any(|pin| pin.edited.is_some() || pin.source.is_none());
        let by_its_keys = (is_a_homes.then_some(Scope::User)).or(is_a_projects.then_some(Scope::Project));
        self.scope.or(by_its_keys)
    }

    pub fn is_version_1(&self) -> bool {
        self.version == 1
    }

    /// Gives a home's manifest of version 1 today's form. A project's stays readable to teammates with that version.
    pub fn upgrade_for_a_home(&mut self) {
        self.version = VERSION;
        self.scope = Some(Scope::User);
    }

    /// Plans to write it over `earlier`, as that was read. Only what differs is touched, so comments stay.
    pub fn save(&self, plan: &mut Planner, file: &Path, earlier: Option<&Self>) -> Result<()> {
        if let Some(fault) = self.fault() {
            return Err(Error::Refused(msg!("Nothing is pinned, since {fault}.", fault)));
        }
        if earlier == Some(self) {
            return Ok(());
        }
        let written = earlier.and_then(|earlier| earlier.written.as_deref());
        let text = self.written_over(written.unwrap_or_default(), earlier);
        let text = text.ok_or_else(|| Error::Changed(file.to_owned()))?;
        plan.replace(file, written.map(|text| text.into()), text.into_bytes())
    }

    fn written_over(&self, written: &str, earlier: Option<&Self>) -> Option<String> {
        let plain = text::with_lf(text::without_bom(written)).replace(HEADING_OF_VERSION_1, HEADING);
        let plain = pattern!(r"\n?\n\[end\][ \t]*(?:\n|$)").replace(&plain, "\n");
        let mut document: DocumentMut = plain.parse().ok()?;
        let mut earlier = earlier.cloned();
        if let Some(earlier) = &mut earlier {
            self.move_renamed(earlier, &mut document);
        }
        let before = earlier
            .as_ref()
            .map_or(Ok(serde_json::json!({})), serde_json::to_value)
            .ok()?;
        toml_text::carry_over(document.as_table_mut(), &before, &serde_json::to_value(self).ok()?)?;
        // New entries go between the old ones, where git can merge those of two people.
        for (_, item) in document.iter_mut() {
            item.as_table_mut().into_iter().for_each(|table| table.sort_values());
        }
        let heading = if earlier.is_none() { HEADING } else { "" };
        let mut text = format!("{heading}{document}");
        if self.scope == Some(Scope::User) {
            text += &format!("\n{END}\n");
        }
        Some(text::with_line_endings_of(written, &text))
    }

    /// Gives the entries that have been renamed their new keys, so that their comments go with them.
    fn move_renamed(&self, earlier: &mut Self, document: &mut DocumentMut) -> Option<()> {
        let only_in = |one: &Self, other: &Self| {
            Vec::from_iter(
                one.skills
                    .keys()
                    .filter(|key| !other.skills.contains_key(*key))
                    .cloned(),
            )
        };
        let (gone, mut new) = (only_in(earlier, self), only_in(self, earlier));
        let is_alone = gone.len() == 1 && new.len() == 1;
        let tables = document.get_mut("skills")?.as_table_like_mut()?;
        for old_key in gone {
            let old = &earlier.skills[&old_key];
            let is_it = |key: &String| match (&self.skills[key], old.origin()) {
                (pin, _) if !pin.at.is_empty() => pin.id.as_ref().unwrap_or(key) == old.id.as_ref().unwrap_or(&old_key),
                (pin, Some(origin)) => pin.is_akin_to(&origin),
                (pin, None) => is_alone && pin.source.is_none(),
            };
            if let Some(key) = new.iter().position(is_it).map(|index| new.swap_remove(index)) {
                let (table, pin) = tables.remove(&old_key).zip(earlier.skills.remove(&old_key))?;
                tables.insert(&key, table);
                earlier.skills.insert(key, pin);
            }
        }
        Some(())
    }

    /// Whether a skill's folder can have this name on every system, and stay directly in its root.
    pub fn allows_name(name: &str) -> bool {
        crate::base::paths::is_name_on_windows(name) && !name.starts_with('.')
    }

    /// Whether a skill can have a file at this path.
    pub fn allows_path(path: &str) -> bool {
        let is_plain =
            |part: &str| !matches!(part, "" | "." | "..") && Clutter::of(part.as_ref()) != Some(Clutter::Git);
        paths::inside(path).is_some() && !path.contains('\\') && path.split('/').all(is_plain)
    }

    pub fn fault(&self) -> Option<Phrase> {
        let mut spellings = HashSet::new();
        for (name, pin) in &self.skills {
            if !pin.folder.iter().chain([name]).all(|name| Self::allows_name(name))
                || !spellings.insert(text::folded(name))
            {
                return Some(msg!("{name} cannot be the name of a skill's folder", name));
            }
            if !pin.path.is_empty() && (paths::inside(&pin.path).is_none() || pin.path.contains('\\')) {
                return Some(msg!("the path of {name} leaves its source", name));
            }
            if !pin.files.keys().all(|path| Self::allows_path(path)) {
                return Some(msg!("a file of {name} leaves its folder", name));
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

    pub fn origin(&self) -> Option<Origin> {
        Some(Origin {
            source: self.source.clone()?,
            reference: self.reference.clone(),
            path: self.path.clone(),
            commit: self.commit.clone(),
            digest: self.digest.clone(),
        })
    }

    /// Whether it pins some version of that skill.
    pub fn is_akin_to(&self, origin: &Origin) -> bool {
        self.origin().is_some_and(|own| own.is_akin_to(origin))
    }

    /// Edits that were made to another version say nothing of this one.
    pub fn with_origin(self, origin: Option<&Origin>) -> Self {
        let is_the_same = self.digest.as_ref() == origin.and_then(|origin| origin.digest.as_ref());
        Self {
            edited: self.edited.filter(|_| is_the_same),
            source: origin.map(|origin| origin.source.clone()),
            reference: origin.and_then(|origin| origin.reference.clone()),
            path: origin.map(|origin| origin.path.clone()).unwrap_or_default(),
            commit: origin.and_then(|origin| origin.commit.clone()),
            digest: origin.and_then(|origin| origin.digest.clone()),
            ..self
        }
    }
}
