use crate::base::language::say;
use crate::base::language::{Language, Phrase};
use crate::checks::{Check, Finding, Severity};
use std::path::Path;

pub const CHECK: Check = Check {
    code: "unreadable",
    severity: Severity::Error,
    title: "Unreadable file",
    explanation: "The file could not be checked at all.",
    agents: &[],
    example: None,
    run: |_| Vec::new(),
};

pub fn finding(real: &Path, error: &std::io::Error, language: Language) -> Finding {
    Finding::bare(
        &CHECK,
        real,
        say!("The file cannot be read: {error}.", error = Phrase::of_io(error)),
        language,
    )
}
