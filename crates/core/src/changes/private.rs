//! Keeps a skill's private files out of what leaves this machine, and out of what git would commit.

use super::Choice;
use super::builder::PlanBuilder;
use crate::base::error::Result;
use crate::base::language::msg;
use crate::base::limits::TREE_BYTES;
use crate::base::paths;
use crate::disk::IgnoreFiles;
use crate::projects::git::Repository;
use crate::sources::pinned::Kept;
use crate::sources::private::{PrivacyRule, Private};
use crate::sources::record::{self, InstallRecord};
use crate::sources::tree::Item;
use crate::store::listing::FileState;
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

/// A private file that came with the skill, or was pinned before, travels only as it was then.
pub(super) fn hold_back_private_edits(
    builder: &PlanBuilder,
    kept: &mut Kept,
    store: &Path,
    record: Option<&InstallRecord>,
) {
    let disk = builder.plan.disk.fresh();
    let mut rule = PrivacyRule::new(&disk, &kept.held.folder);
    let mut is_private = |name: &&String| {
        let mut ways = Path::new(name).ancestors().filter(|way| !way.as_os_str().is_empty());
        ways.any(|way| rule.judge(way).is_some())
    };
    let known_private = kept.private.len();
    for name in Vec::from_iter(kept.tree.keys().filter(&mut is_private).cloned()) {
        let now = kept.tree[&name].state().plain_hash();
        let original = record.and_then(|record| record.files.get(&name));
        let stored = disk.read_up_to(&store.join(&name), TREE_BYTES).ok().map(Item::plain);
        let known = original
            .map(FileState::plain_hash)
            .into_iter()
            .chain(stored.iter().map(|item| item.state().plain_hash()));
        if known.into_iter().any(|known| known == now) {
            continue;
        }
        // Without its original, the file stays home.
        let as_it_came = || record?.original_text(builder.plan.env, &name);
        match stored.or_else(|| Some(Item::plain(as_it_came()?.into_bytes()))) {
            Some(earlier) => kept.tree.insert(
                name.clone(),
                Item::File {
                    bytes: earlier.bytes().into(),
                    mode: kept.tree[&name].mode(),
                },
            ),
            None => kept.tree.remove(&name),
        };
        kept.private.push(Private { name, is_cache: false });
    }
    if kept.private.len() > known_private {
        kept.digest = record::digest_of(&kept.tree);
    }
}
