//! Searches a community index, in the form that the `skills` installer uses. It is off until the user turns it on.

use super::Progress;
use super::download::{self, Downloader};
use super::source::{unfetchable, without_secrets};
use crate::base::error::{Error, Result};
use crate::base::language::msg;
use crate::os::environment::Environment;
use crate::store::config::Config;
use serde::{Deserialize, Serialize};

const DEFAULT_ENDPOINT: &str = "https://skills.sh";

/// A skill that the index knows of.
#[derive(Clone, Debug, Serialize, Deserialize, ts_rs::TS)]
pub struct Listing {
    /// As the index has it.
    pub name: String,
    /// As `install` takes it.
    pub source: String,
    /// How often the index has seen it installed.
    #[serde(default, deserialize_with = "count")]
    #[ts(type = "number")]
    pub installs: u64,
}

/// An index may say `null`.
fn count<'de, D: serde::Deserializer<'de>>(json: D) -> std::result::Result<u64, D::Error> {
    Ok(serde_json::Value::deserialize(json)?.as_u64().unwrap_or_default())
}

#[derive(Deserialize)]
struct Answer {
    skills: Vec<Listing>,
}

impl Config {
    /// The index that a search goes to.
    pub fn market_address(&self) -> &str {
        self.market_endpoint.as_deref().unwrap_or(DEFAULT_ENDPOINT)
    }
}

/// The most installed first.
pub fn search(env: &Environment, config: &Config, text: &str, progress: &Progress) -> Result<Vec<Listing>> {
    let endpoint = config.market_address();
    if !config.market {
        return Err(Error::Refused(msg!(
            "The market is off, since a search sends your words to {endpoint}. Turn it on in Settings, or with search --enable.",
            endpoint = without_secrets(endpoint)
        )));
    }
    if text.trim().chars().count() < 2 {
        return Err(Error::Refused(msg!("A search needs at least two characters.")));
    }
    let mut url = download::parse(&format!(
        "{}/api/search",
        endpoint.trim_end_matches('/').trim_end_matches("/api/search")
    ))?;
    url.query_pairs_mut().append_pair("q", text).append_pair("limit", "20");
    let answer = Downloader { env, progress }.answer(&url)?;
    let unreadable = |error| unfetchable(endpoint, msg!("its answer is not a list of skills ({error})", error));
    let Answer { mut skills } = serde_json::from_slice(&answer).map_err(unreadable)?;
    for skill in &mut skills {
        // The index is a stranger's, and must not point at this machine's own folders.
        let is_repository = crate::base::pattern!(r"^\w[\w-]*/[\w.-]+$").is_match(&skill.source);
        let site = skill.source.trim_start_matches("https://");
        skill.source = if is_repository {
            format!("github:{}@{}", skill.source, skill.name)
        } else {
            format!("https://{site}#@{}", skill.name)
        };
    }
    skills.sort_by_key(|skill| std::cmp::Reverse(skill.installs));
    Ok(skills)
}
