//! Keeps a skill's private files out of what leaves this machine, and out of what git would commit.

use super::Choice;
use super::builder::PlanBuilder;
use crate::base::error::Result;
use crate::base::language::msg;

use crate::base::paths;
use crate::disk::IgnoreFiles;
use crate::projects::git::Repository;

use crate::disk::private::{PrivacyRule, Private};

use crate::survey::Target;
use std::path::Path;

/// The kind of choice that includes them.
pub const PRIVATE_FILES: &str = "private";

/// `None` if the user includes the skill's private files.
pub(super) fn private_choice(builder: &PlanBuilder, target: &Target) -> Option<Choice> {
    builder.batch.unticked(PRIVATE_FILES, target, msg!("Include them"))
}

pub(super) fn leave_out_private(builder: &mut PlanBuilder, target: &Target, private: &[Private]) {
    if !private.is_empty() {
        builder.leave_out_part(
            target,
            msg!(
                "These are private, and stay on this machine: {files}",
                files = listed(private)
            ),
            private_choice(builder, target),
        );
    }
}

pub(super) fn listed(private: &[Private]) -> String {
    Vec::from_iter(private.iter().map(|file| &*file.name)).join(", ")
}

/// The private files in the real folder `from` that another repository would commit, if that folder were at `to`.
pub(super) fn open_to_git(builder: &PlanBuilder, target: &Target, from: &Path, to: &Path) -> Result<Vec<Private>> {
    let disk = builder.plan.disk.fresh();
    let to = disk.resolve_parents(to);
    let repository = Repository::around(&disk, paths::parent(&to))
        .filter(|repository| Repository::around(&disk, paths::parent(from)).as_ref() != Some(repository));
    let Some(repository) = repository.filter(|_| disk.is_folder(from) && private_choice(builder, target).is_some())
    else {
        return Ok(Vec::new());
    };
    let (mut theirs, mut own) = (
        repository.ignore_files(&disk),
        IgnoreFiles::new(&disk, from, &[".gitignore"]),
    );
    let mut private = PrivacyRule::new(&disk, from).all()?;
    private.retain(|file| {
        let (name, is_folder) = (file.name.trim_end_matches('/'), file.name.ends_with('/'));
        !own.ignores(&from.join(name)) && !theirs.ignores(&to) && !theirs.verdict(&to.join(name), is_folder).is_ignore()
    });
    Ok(private)
}
