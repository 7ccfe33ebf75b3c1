//! Builds the UI when it is stale, so that `cargo run` and `cargo install` need no other step.
#![allow(clippy::disallowed_methods, clippy::disallowed_types)]

use std::path::Path;
use std::process::Command;
use std::time::SystemTime;

const SOURCES: [&str; 4] = ["ui/src", "ui/index.html", "ui/vite.config.ts", "package-lock.json"];

/// When the file, or anything in the folder, last changed.
fn changed(path: &Path) -> Option<SystemTime> {
    let inside = std::fs::read_dir(path)
        .into_iter()
        .flatten()
        .flatten()
        .filter_map(|entry| changed(&entry.path()));
    inside
        .chain(path.metadata().and_then(|about| about.modified()).ok())
        .max()
}

fn npm(top: &Path, arguments: &[&str]) {
    let status = Command::new(if cfg!(windows) { "npm.cmd" } else { "npm" })
        .args(arguments)
        .current_dir(top)
        .status();
    let status = status.expect("the window's UI is built with npm: install Node.js 20.19 or later");
    assert!(status.success(), "npm {} failed", arguments.join(" "));
}

fn main() {
    let top = Path::new(&std::env::var_os("CARGO_MANIFEST_DIR").expect("Cargo sets this")).join("..");
    for source in SOURCES
        .iter()
        .chain(&["ui/dist/index.html", "crates/core/src", "crates/core/locales"])
    {
        println!("cargo::rerun-if-changed=../{source}");
    }
    if changed(&top.join("node_modules/.package-lock.json")) < changed(&top.join("package-lock.json")) {
        npm(&top, &["ci", "--include=dev", "--no-audit", "--no-fund"]);
    }
    npm(&top, &["run", "--silent", "messages"]);
    if changed(&top.join("ui/dist/index.html")) < SOURCES.iter().filter_map(|source| changed(&top.join(source))).max() {
        npm(&top, &["run", "build"]);
    }
    tauri_build::build();
}
