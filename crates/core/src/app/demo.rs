//! A small home that shows every status, written to a scratch folder for the user to play in.

use crate::base::error::{Error, Result};
use crate::base::{paths, text};
use crate::os::environment::Environment;
use crate::os::{files, own_process, platform, write};
use std::path::Path;
use tempfile::TempDir;

/// Each `//- path` line starts a file, and `//- path -> target` is a link.
const HOME: &str = include_str!("../../demo/home.txt");

/// The folder goes when the `TempDir` does.
pub fn open() -> Result<(TempDir, Environment)> {
    let scratch = TempDir::with_prefix("skillscope-demo-").map_err(Error::writing(&own_process::scratch_folder()))?;
    let home = files::canonical(scratch.path());
    // Frontmatter nested past the limit, for the one status that no small file gives.
    let deep = "[".repeat(70) + &"]".repeat(70);
    let tree = format!("\n{}", text::with_lf(HOME))
        .replace("$DEEP", &deep)
        .replace("$HOME", &paths::slashed(&home));
    for entry in tree.split("\n//- ").skip(1) {
        plant(&home, entry)?;
    }
    let project = home.join("code").join("storefront");
    Ok((scratch, Environment::new(home, project, Default::default())))
}

fn plant(home: &Path, entry: &str) -> Result<()> {
    let (heading, content) = entry.split_once('\n').unwrap_or((entry, ""));
    let Some((path, target)) = heading.split_once(" -> ") else {
        let content = format!("{}\n", content.trim_end_matches('\n'));
        return write::save(&home.join(heading), content.as_bytes());
    };
    match write::link(&home.join(path), Path::new(target)) {
        // Windows may refuse links, and the demo does without them there.
        Err(_) if platform::IS_WINDOWS => Ok(()),
        linked => linked,
    }
}
