use crate::checks::Finding;
use crate::checks::{Check, Severity};
use crate::language::say;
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

pub fn finding(real: &Path, error: &std::io::Error) -> Finding {
    Finding::bare(&CHECK, real, say!("The file cannot be read: {error}.", error))
}
