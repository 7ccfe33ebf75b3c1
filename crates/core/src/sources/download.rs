//! Downloads, and what to say when one fails.

use super::progress::Progress;
use super::source::{unfetchable, without_secrets};
use crate::base::error::{Error, Result};
use crate::base::language::{Phrase, msg};
use crate::base::limits::TREE_BYTES;
use crate::os::environment::Environment;
use crate::os::http::{self, Failure};
use crate::os::staging::Staging;
use std::io::Write;
use std::path::PathBuf;
use url::Url;

/// The most that an index or a search's answer may hold.
const ANSWER_LIMIT: u64 = 8 << 20;

pub fn parse(address: &str) -> Result<Url> {
    match Url::parse(address) {
        Ok(url) if matches!(url.scheme(), "http" | "https") => Ok(url),
        _ => Err(Error::Refused(msg!(
            "{address} is not a web address.",
            address = without_secrets(address)
        ))),
    }
}

pub struct Downloader<'a> {
    pub env: &'a Environment,
    pub progress: &'a Progress,
}

impl Downloader<'_> {
    fn get(&self, url: &Url, limit: u64, out: &mut impl Write) -> std::result::Result<(), Failure> {
        http::get(self.env, url, limit, out, |bytes| self.progress.advance(bytes).is_ok())
    }

    /// A small answer, held in memory.
    pub fn answer(&self, url: &Url) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        self.get(url, ANSWER_LIMIT, &mut bytes)
            .map_err(|failure| self.explain(url, failure, ANSWER_LIMIT))?;
        Ok(bytes)
    }

    /// `None` if the server has nothing there for us. Some say 403 for every path that they lack.
    pub fn answer_if_there(&self, url: &Url) -> Result<Option<Vec<u8>>> {
        let mut bytes = Vec::new();
        match self.get(url, ANSWER_LIMIT, &mut bytes) {
            Ok(()) => Ok(Some(bytes)),
            Err(Failure::Status(400..=410)) => Ok(None),
            Err(failure) => Err(self.explain(url, failure, ANSWER_LIMIT)),
        }
    }

    /// Streams into a new file of the staging folder.
    pub fn file(&self, url: &Url, staging: &Staging) -> Result<PathBuf> {
        let (path, mut file) = staging.new_file().map_err(Error::writing(staging.path()))?;
        self.get(url, TREE_BYTES, &mut file)
            .map_err(|failure| self.explain(url, failure, TREE_BYTES))?;
        Ok(path)
    }

    fn explain(&self, url: &Url, failure: Failure, limit: u64) -> Error {
        let cause = match failure {
            Failure::Stopped => return Error::Cancelled,
            Failure::BadProxy => msg!("the proxy setting is not usable"),
            Failure::Status(404 | 410) => msg!("the server has nothing there (404)"),
            Failure::Status(429) => msg!("the server has had too many requests (429), so try again later"),
            Failure::Status(status) => msg!("the server answered with status {status}", status),
            Failure::Connection(error) => msg!("the connection failed ({error})", error = without_secrets(&error)),
            Failure::Silent => msg!("the server stopped answering"),
            Failure::TooLarge => msg!("it is larger than {limit} MiB", limit = limit >> 20),
            Failure::Unwritable(error) => Phrase::of_io(&error),
        };
        unfetchable(url.as_str(), cause)
    }
}
