//! What a test may need of the system, beyond what every system has.
//!
//! Rust cannot skip a test once it runs. One that lacks something returns early, and prints a line by which
//! `tests/systems/tally.mjs` counts it as skipped.

use crate::os::links;
use std::fs;
use std::process::Command;

#[derive(Clone, Copy)]
pub enum Need {
    SymbolicLinks,
    Junctions,
    /// `a` and `A` are one name, as on a Mac and on Windows.
    FoldingDisk,
    /// So are `é` in one character and in two, as on a Mac.
    UnicodeFolding,
    ExactDisk,
    /// Names that are not UTF-8, which a Mac's disk refuses.
    #[cfg(unix)]
    AnyBytesInNames,
    Git,
}

impl Need {
    pub fn is_met(self) -> bool {
        let scratch = tempfile::tempdir().unwrap();
        let folder = scratch.path();
        fs::write(folder.join("a"), "").unwrap();
        fs::write(folder.join("\u{e9}"), "").unwrap();
        match self {
            Need::SymbolicLinks => links::means(&folder.join("link"), folder).symbolic,
            Need::Junctions => links::means(&folder.join("link"), folder).junction,
            Need::FoldingDisk => folder.join("A").exists(),
            Need::UnicodeFolding => folder.join("e\u{301}").exists(),
            Need::ExactDisk => !folder.join("A").exists(),
            #[cfg(unix)]
            Need::AnyBytesInNames => {
                use std::os::unix::ffi::OsStrExt;
                fs::write(folder.join(std::ffi::OsStr::from_bytes(b"\xe9")), "").is_ok()
            }
            Need::Git => Command::new("git")
                .arg("--version")
                .output()
                .is_ok_and(|ran| ran.stdout.starts_with(b"git")),
        }
    }

    pub fn is_missing(self) -> bool {
        let words = match self {
            Need::SymbolicLinks => "symbolic links",
            Need::Junctions => "junctions",
            Need::FoldingDisk => "a disk that ignores case",
            Need::UnicodeFolding => "a disk that ignores Unicode form",
            Need::ExactDisk => "a disk that heeds case",
            #[cfg(unix)]
            Need::AnyBytesInNames => "names that are not UTF-8",
            Need::Git => "git",
        };
        if self.is_met() {
            return false;
        }
        // The harness keeps what a passing test prints, unless that is written to the stream itself.
        let line = format!(
            "\n{}: skipped for want of {words}\n",
            std::thread::current().name().unwrap_or_default()
        );
        std::io::Write::write_all(&mut std::io::stdout(), line.as_bytes()).is_ok()
    }
}

/// Ends the test, as skipped, on a machine that lacks this.
macro_rules! need {
    ($need:ident) => {
        if $crate::tests::Need::$need.is_missing() {
            return;
        }
    };
}
pub(crate) use need;
