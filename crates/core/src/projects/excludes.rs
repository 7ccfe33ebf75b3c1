//! Single lines in git's exclude file.

use crate::base::error::{Error, Result};
use crate::base::text;
use crate::edit::Planner;
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

/// `wanted` says of each line whether it should be there.
pub fn write(plan: &mut Planner, file: &Path, wanted: &BTreeMap<String, bool>) -> Result<()> {
    let before = plan.read_if_present(file)?;
    let old = str::from_utf8(before.as_deref().unwrap_or_default()).map_err(|_| Error::Undecodable(file.to_owned()))?;
    let present = BTreeSet::from_iter(old.lines());
    let stays = |line: &&str| wanted.get(line.trim_end_matches(['\r', '\n'])) != Some(&false);
    let mut new: String = text::lines(old).map(|(_, line)| line).filter(stays).collect();
    for (line, _) in wanted
        .iter()
        .filter(|(line, is_wanted)| **is_wanted && !present.contains(line.as_str()))
    {
        let start = if new.is_empty() || new.ends_with('\n') {
            ""
        } else {
            "\n"
        };
        new.extend([start, line, "\n"]);
    }
    if new == old {
        Ok(())
    } else {
        plan.replace(file, before, new.into_bytes())
    }
}
