//! The Library's skills as whole folders, for hosts that load skills over MCP's Skills extension.

use super::Library;
use super::run::Mask;
use super::tools::is_hidden;
use crate::base::error::{Error, Result};
use crate::disk::private::PrivacyRule;
use crate::frontmatter;
use crate::frontmatter::edit::{self, New};
use crate::frontmatter::fence::LOOSE;
use crate::model::Skill;
use crate::store::library_settings::ToolName;
use serde_json::Value;
use std::collections::BTreeMap;

/// Hosts need not load a larger skill.
const MOST_FILES: usize = 512;
const MOST_BYTES: u64 = 16 << 20;
const OWN_FILE: &str = "SKILL.md";

pub struct Served {
    /// As the served `SKILL.md` has it, which a host checks.
    pub frontmatter: Value,
    /// By their paths in the skill, with its secrets masked.
    pub files: BTreeMap<String, Vec<u8>>,
}

impl Library {
    /// The names and descriptions of those that a host's model may choose.
    pub fn to_serve(&self) -> Vec<(&str, String)> {
        let offered = self
            .loaded()
            .filter(|skill| self.settings.offers(ToolName::ReadSkill) && !is_hidden(skill));
        offered
            .map(|skill| (&*skill.name, crate::base::secrets::mask(skill.described()).into_owned()))
            .collect()
    }

    /// It gives no more than the tools that the settings offer would.
    pub fn served(&self, name: &str) -> Result<Served> {
        if !self.settings.offers(ToolName::ReadSkill) {
            return Err(Error::NoSuchSkill(name.to_owned()));
        }
        let skill = self.skill(name)?;
        let mask = self.mask(skill)?;
        let read = |file: &std::path::Path| {
            self.survey
                .disk
                .read_up_to(file, MOST_BYTES)
                .map_err(Error::reading(file))
        };
        let own = with_name(mask.apply(&read(&skill.real)?, usize::MAX).into_bytes(), skill);
        let text = String::from_utf8_lossy(&own);
        let fields = LOOSE
            .find(&text)
            .and_then(|block| frontmatter::parse(&text, block.yaml));
        let frontmatter = fields
            .map_err(|reason| Error::Uneditable {
                path: skill.real.clone(),
                reason,
            })?
            .root
            .to_json();
        let mut room = MOST_BYTES.saturating_sub(own.len() as u64);
        let mut files = BTreeMap::from([(OWN_FILE.to_owned(), own)]);
        for (path, file) in self.other_files(skill) {
            let Some(bytes) = without_secrets(read(&file)?, &mask) else {
                continue;
            };
            room = room
                .checked_sub(bytes.len() as u64)
                .filter(|_| files.len() < MOST_FILES)
                .ok_or_else(|| {
                    Error::refused(format!(
                        "{name} has more than 512 files or 16 MiB. Read it with read_skill."
                    ))
                })?;
            files.insert(path, bytes);
        }
        Ok(Served { frontmatter, files })
    }

    /// A host fetches all that is named, unasked. So a file that is private, or a link that leads out, is not.
    fn other_files(&self, skill: &Skill) -> Vec<(String, std::path::PathBuf)> {
        let folder = self.survey.skill_path(&skill.real);
        if folder == skill.real || !self.settings.offers(ToolName::ReadSkillFile) {
            return Vec::new();
        }
        let disk = &self.survey.disk;
        let mut privacy = PrivacyRule::new(disk, &folder);
        let names = self.survey.files_of(disk, &skill.real).0.into_keys();
        let open = names.filter(|name| !name.eq_ignore_ascii_case(OWN_FILE) && !privacy.holds_back(name));
        let inside = open.filter_map(|name| Some((name.clone(), self.file(skill, &name).ok()?)));
        inside.filter(|(_, file)| disk.is_file(file)).collect()
    }
}

/// Only UTF-8 can be masked without harm. Any other file is served as it is, or with a secret in it not at all.
fn without_secrets(bytes: Vec<u8>, mask: &Mask) -> Option<Vec<u8>> {
    if str::from_utf8(&bytes).is_ok() && !bytes.contains(&0) {
        return Some(mask.apply(&bytes, usize::MAX).into_bytes());
    }
    // Without its zero bytes, a token in UTF-16 reads as one in ASCII.
    let plain = Vec::from_iter(bytes.iter().copied().filter(|byte| *byte != 0));
    (mask.apply(&plain, usize::MAX) == String::from_utf8_lossy(&plain)).then_some(bytes)
}

/// The Library falls back on the folder's name, and the extension wants one in the file.
fn with_name(file: Vec<u8>, skill: &Skill) -> Vec<u8> {
    edit::in_skill(&file, "name", New::Text(&skill.name)).unwrap_or(file)
}
