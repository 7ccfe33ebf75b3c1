//! What another machine's version of a skill can do that this one's cannot, and holding back one that needs a look.

use super::skill::{Context, Obstacle, Skill, Step};
use super::state::{Files, SkillState};
use crate::base::error::Error;
use crate::os::environment::Environment;
use crate::review::{self, Content, Review, WhyUnread};
use crate::sources::FileUpdate;
use crate::sources::merge::Resolution;
use crate::sources::tree::Item;
use std::collections::BTreeSet;

const SHOWN_FILES: usize = 100;

impl Skill {
    pub fn is_held(&self) -> bool {
        matches!(self.obstacle, Some(Obstacle::NeedsLook))
    }
    pub(super) fn what_is_new_in(&self, context: &Context, files: &Files) -> Review {
        let none = Files::default();
        let here = self.here.as_ref().map_or(&none, |here| &here.files);
        let new = review::between(here, files, |path, file| {
            match self.contents(context.env, path, &file.hash).map(|blob| blob.bytes()) {
                Some(Ok(bytes)) => Content::Bytes(bytes.into()),
                Some(Err(Error::Read { cause, .. })) if cause.kind() == std::io::ErrorKind::FileTooLarge => {
                    Content::Unread(WhyUnread::TooLarge)
                }
                _ => Content::Unread(WhyUnread::Unreadable),
            }
        });
        context.accepted.mark(self.name(), new)
    }

    /// What taking the merged state would do to each file.
    pub(super) fn arriving_files(&self, env: &Environment) -> Vec<FileUpdate> {
        let key =
            |side: &Option<SkillState>, path: &String| side.as_ref()?.files.get(path).map(|file| file.hash.clone());
        let item =
            |path: &String, hash: Option<String>| Some(Item::plain(self.contents(env, path, &hash?)?.bytes().ok()?));
        let paths = BTreeSet::from_iter(self.here.iter().chain(&self.merged).flat_map(|side| side.files.keys()));
        let changed = paths
            .into_iter()
            .filter(|path| key(&self.here, path) != key(&self.merged, path));
        Vec::from_iter(changed.take(SHOWN_FILES).map(|path| {
            let [old, new] = [&self.here, &self.merged].map(|side| item(path, key(side, path)));
            FileUpdate::between(path, old.as_ref(), new.as_ref())
        }))
    }

    /// A first sync is the user's request for all the skills that are there, as an install is for one.
    pub(super) fn check_what_is_new(&mut self, context: &Context, side: Option<&Resolution>) -> Step {
        let Some(merged) = &self.merged else { return Ok(()) };
        self.new = self.what_is_new_in(context, &merged.files);
        let is_first_sync = context.bases.keys().next().is_none() && context.old_bases.is_empty();
        if !self.new.needs_look || (is_first_sync && self.here.is_none()) {
            return Ok(());
        }
        // A side that has settled a conflict was about those lines alone.
        if matches!(side, Some(Resolution::Mine)) && self.here.is_some() && !self.is_settled {
            (self.merged, self.new, self.is_settled) = (self.here.clone(), Review::default(), true);
            return Ok(());
        }
        let wishes = context.wishes;
        self.is_accepted = self.decision(wishes).is_some_and(|decision| decision.accepts)
            || wishes.accept.contains(self.name())
            || wishes.accept.contains(&merged.name);
        if self.is_accepted {
            Ok(())
        } else {
            Err(Obstacle::NeedsLook)
        }
    }
}
