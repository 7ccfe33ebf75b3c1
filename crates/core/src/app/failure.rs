//! An error as the window gets it.

use super::session::Session;
use crate::base::error::Error;
use serde::Serialize;
use ts_rs::TS;

/// The window tells failures apart by their kind, never by their text.
#[derive(Debug, Serialize, TS)]
pub struct Failure {
    kind: FailureKind,
    message: String,
}

#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "kebab-case")]
pub enum FailureKind {
    Changed,
    Gone,
    Cancelled,
    Other,
}

impl Session {
    /// An error as the window shows it, in its language.
    pub fn failure(&self, error: Error) -> Failure {
        Failure {
            message: self.snapshot().env().message(&error),
            ..error.into()
        }
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        let kind = match error {
            Error::Changed(_) => FailureKind::Changed,
            Error::NoSuchSkill(_) => FailureKind::Gone,
            Error::Cancelled => FailureKind::Cancelled,
            _ => FailureKind::Other,
        };
        Self {
            kind,
            message: error.to_string(),
        }
    }
}
