//! A site's own index of skills, under `.well-known`. Each file is checked against its digest.

use super::archive::Unpacker;
use super::download::{self, Downloader};
use crate::base::error::{Error, Result};
use crate::base::hash::hash;
use crate::base::language::{Phrase, msg};
use crate::os::files;
use crate::os::staging::Staging;
use serde::Deserialize;
use url::Url;

const SCHEMA: &str = "https://schemas.agentskills.io/discovery/0.2.0/schema.json";

#[derive(Deserialize)]
struct Index {
    #[serde(rename = "$schema")]
    schema: Option<String>,
    skills: Vec<IndexedSkill>,
}

/// The current form has `url` and `digest`; the older one has only `files`.
#[derive(Deserialize)]
struct IndexedSkill {
    name: String,
    #[serde(rename = "type")]
    kind: Option<String>,
    url: Option<String>,
    digest: Option<String>,
    files: Option<Vec<String>>,
}

pub struct Site<'a> {
    downloader: &'a Downloader<'a>,
    /// The index's own address.
    at: Url,
    json: Vec<u8>,
}

impl<'a> Site<'a> {
    /// An address with a path means the index below that path, and never the whole site's.
    pub fn find(downloader: &'a Downloader<'a>, address: &str) -> Result<Option<Self>> {
        let given = download::parse(address)?;
        let below = |folder| {
            let mut url = given.clone();
            let path = given.path().split("/.well-known/").next().unwrap_or_default();
            url.set_path(&format!(
                "{}/.well-known/{folder}/index.json",
                path.trim_end_matches('/')
            ));
            url
        };
        let candidates = if given.path().ends_with("index.json") {
            vec![given.clone()]
        } else {
            vec![below("agent-skills"), below("skills")]
        };
        for at in candidates {
            let Some(bytes) = downloader.answer_if_there(&at)? else {
                continue;
            };
            let json = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes);
            // Many sites answer every address with their front page.
            if json.trim_ascii_start().starts_with(b"{") {
                let json = json.to_vec();
                return Ok(Some(Self { downloader, at, json }));
            }
        }
        Ok(None)
    }

    /// Fetches the skills of these names, or else all. Returns what the user should know.
    pub fn fetch(&self, names: &[String], staging: &Staging, unpacker: &mut Unpacker) -> Result<Vec<Phrase>> {
        let Index { schema, mut skills } = serde_json::from_slice(&self.json)
            .map_err(|error| unpacker.refuse(msg!("its index cannot be read ({error})", error)))?;
        if let Some(schema) = schema.filter(|schema| schema != SCHEMA) {
            return Err(unpacker.refuse(msg!("its index is of an unknown kind ({schema})", schema)));
        }
        let is_listed = |name: &String| skills.iter().any(|skill| skill.name.eq_ignore_ascii_case(name));
        if !names.is_empty() && names.iter().all(is_listed) {
            skills.retain(|skill| names.iter().any(|name| skill.name.eq_ignore_ascii_case(name)));
        }
        let mut notes = Vec::new();
        if skills.iter().any(|skill| skill.url.is_none() && skill.files.is_some()) {
            notes.push(msg!(
                "This site's index is of the older kind, which has no digests to check the files against."
            ));
        }
        let mut failures = Vec::new();
        for skill in &skills {
            let folder = unpacker.checked("", &skill.name)?;
            match self.fetch_one(skill, &folder, staging, unpacker) {
                Ok(true) => {}
                // The site or the way to it has been tampered with, so none of it is trusted.
                Ok(false) => {
                    return Err(unpacker.refuse(msg!(
                        "{name} does not match its digest, so it was damaged or changed on the way",
                        name = skill.name
                    )));
                }
                Err(Error::Fetch { cause, .. }) => {
                    unpacker.forget(&folder);
                    notes.push(msg!("{name} is left out: {cause}.", name = skill.name, cause));
                    failures.push(cause);
                }
                Err(other) => return Err(other),
            }
        }
        match failures.first() {
            Some(cause) if failures.len() == skills.len() => Err(unpacker.refuse(cause.clone())),
            _ => Ok(notes),
        }
    }

    /// Returns false if it does not match its digest.
    fn fetch_one(
        &self,
        skill: &IndexedSkill,
        folder: &str,
        staging: &Staging,
        unpacker: &mut Unpacker,
    ) -> Result<bool> {
        let get = |relative: &str| {
            let joined = self.at.join(relative).map_or(relative.to_owned(), String::from);
            self.downloader.file(&download::parse(&joined)?, staging)
        };
        match (&skill.url, &skill.digest, &skill.files) {
            (Some(url), Some(digest), _) => {
                let kind = skill.kind.as_deref().unwrap_or("skill-md");
                if !matches!(kind, "skill-md" | "archive") {
                    return Err(unpacker.refuse(msg!("it is of an unknown type ({kind})", kind)));
                }
                let file = get(url)?;
                let found = hash(&files::read(&file).map_err(Error::reading(&file))?);
                if !digest.eq_ignore_ascii_case(&format!("sha256:{found}")) {
                    return Ok(false);
                }
                if kind == "archive" {
                    unpacker.archive(&file, folder)?;
                } else {
                    unpacker.lone_file(unpacker.checked(folder, "SKILL.md")?, &file)?;
                }
            }
            (None, _, Some(names)) => {
                for name in names {
                    let path = unpacker.checked(folder, name)?;
                    unpacker.lone_file(path.clone(), &get(&format!("./{path}"))?)?;
                }
            }
            _ => return Err(unpacker.refuse(msg!("its entry for {name} has no digest", name = skill.name))),
        }
        Ok(true)
    }
}
