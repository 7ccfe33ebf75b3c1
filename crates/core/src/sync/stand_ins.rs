//! What stands in for the base of a skill that this machine has never exchanged.

use super::skill::{Context, Skill};
use super::state::{self, Files, SkillState, Value};
use crate::edit::Blob;
use crate::os::files;
use crate::sources::pinned::Origin;
use crate::sources::record::{self, InstallRecord};
use crate::store::listing::{FileState, Listing};
use std::time::{Duration, UNIX_EPOCH};

impl Skill {
    /// One of two identical copies that another machine has edited alone started from what both were. And files that the
    /// place once had have not been changed here.
    pub(super) fn inherited_base(&self, context: &Context) -> Option<SkillState> {
        let (copy, reading) = self.copy.as_ref().zip(self.reading())?;
        let of_a_twin = self.there.as_ref().and_then(|there| {
            let keys = context.bases.keys();
            let mut latest =
                keys.filter_map(|key| context.bases.history(key).next()?.value.as_ref().and_then(Value::skill));
            let twin = latest.find(|twin| twin.name == there.name && !twin.at.is_disjoint(&there.at))?;
            Some(SkillState {
                at: &twin.at & &there.at,
                ..twin.clone()
            })
        });
        let earlier = context.there.manifest.as_ref()?.earlier.get(&self.id);
        // One that was written after its removal is wanted again.
        let is_older = || {
            let removed = UNIX_EPOCH + Duration::from_millis(context.there.revision(&self.key()).into_values().max()?);
            Some(files::metadata(&reading.own_file()).ok()?.modified().ok()? < removed)
        };
        let is_earlier = earlier.is_some_and(|earlier| earlier.digests.contains(&state::short_digest(&reading.files)));
        let as_it_is = || SkillState {
            name: copy.name().to_owned(),
            files: reading.files.clone(),
            ..SkillState::default()
        };
        of_a_twin.or_else(|| (is_earlier && (self.there.is_some() || is_older() == Some(true))).then(as_it_is))
    }

    /// Without a base of our own, both sides started from what was last synced by the earlier release, or else from what
    /// was installed here.
    pub(super) fn stand_in_for_a_base(
        &mut self,
        context: &Context,
        record: Option<&InstallRecord>,
        is_unknown: bool,
    ) -> Option<SkillState> {
        let origin = record.and_then(|record| context.here.origin(record));
        let is_akin = |ours: &Origin| {
            self.there
                .iter()
                .flat_map(|there| &there.origin)
                .any(|theirs| theirs.is_akin_to(ours))
        };
        let old = context
            .old_bases
            .get(&self.id)
            .filter(|_| is_unknown && context.there.manifest.is_some());
        let installed = record.filter(|_| old.is_some() || origin.iter().any(is_akin));
        let listing = old
            .filter(|files| !files.is_empty())
            .or(installed.map(|record| &record.files));
        let is_changed = |side: Option<&Files>, path: &str, was: &FileState| {
            side.and_then(|files| files.get(path))
                .is_some_and(|file| file.hash != was.plain_hash())
        };
        let sides = [
            self.reading().map(|reading| &reading.files),
            self.there.as_ref().map(|there| &there.files),
        ];
        let is_disputed = |path: &str, was: &FileState| sides.iter().all(|side| is_changed(*side, path, was));
        // An older record may hold a text itself, or know it by another hash.
        let with_texts = listing.map(|listing| record::with_texts(context.env, listing, is_disputed));
        let texts = with_texts.iter().flat_map(Listing::values);
        self.made
            .extend(texts.filter_map(|file| Some((file.plain_hash(), Blob::Bytes(file.text.clone()?.into())))));
        match (&self.copy, &self.there) {
            (Some(copy), _) => Some(SkillState {
                name: copy.name().to_owned(),
                files: state::files_of(listing?),
                origin,
                ..SkillState::default()
            }),
            (None, Some(there)) => old.map(|_| SkillState {
                files: listing.map_or_else(|| there.files.clone(), state::files_of),
                ..there.clone()
            }),
            (None, None) => None,
        }
    }
}
