//! A small home that shows every status, written to a scratch folder for the user to play in.

use crate::base::error::{Error, Result};
use crate::base::paths;
use crate::os::place::Place;
use crate::os::write;
use std::path::Path;
use tempfile::TempDir;

const HOME: &str = include_str!("../../demo/home.txt");

/// The folder goes when the `TempDir` does.
pub fn open() -> Result<(TempDir, Place)> {
    let scratch = TempDir::with_prefix("skillscope-demo-").map_err(Error::writing(&std::env::temp_dir()))?;
    let home = dunce::canonicalize(scratch.path()).map_err(Error::reading(scratch.path()))?;
    // Frontmatter nested past the limit, for the one status that no small file gives.
    plant(
        &home,
        &crate::base::text::with_lf(HOME).replace("$DEEP", &format!("{}{}", "[".repeat(70), "]".repeat(70))),
    )?;
    Ok((
        scratch,
        Place::new(home.clone(), home.join("code").join("storefront"), Default::default()),
    ))
}

/// Writes a tree that is given as one text: each `//- path` line starts a file, and `//- path -> target` is a link.
pub fn plant(home: &Path, tree: &str) -> Result<()> {
    for part in format!("\n{tree}")
        .replace("$HOME", &paths::slashed(home))
        .split("\n//- ")
        .skip(1)
    {
        let (heading, content) = part.split_once('\n').unwrap_or((part, ""));
        match heading.split_once(" -> ") {
            // Windows may refuse links, and the demo does without them there.
            Some((path, target)) => write::link(&home.join(path), Path::new(target))
                .or_else(|error| if cfg!(windows) { Ok(()) } else { Err(error) })?,
            None => write::save(
                &home.join(heading),
                format!("{}\n", content.trim_end_matches('\n')).as_bytes(),
            )?,
        }
    }
    Ok(())
}
