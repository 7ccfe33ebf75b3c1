//! What a skill waits for, apart from a conflict: its files, the user's word on a removal, or unsaved text.

use super::skill::{Context, Obstacle, Skill, Step, question, waiting};
use super::state::SkillState;
use crate::base::language::msg;
use crate::os::files::Kind;
use crate::sources::merge::Resolution;
use std::path::PathBuf;

impl Skill {
    pub(super) fn check_arrival(&self, context: &Context, theirs: Option<&SkillState>) -> Step {
        let has = |side: &Option<SkillState>, path: &String, hash: &String| {
            (side.as_ref().and_then(|side| side.files.get(path))).is_some_and(|file| file.hash == *hash)
        };
        let is_removed_here =
            self.here.is_none() && self.base.as_ref().map(|base| &base.files) == theirs.map(|theirs| &theirs.files);
        let is_needed = |path: &String, hash: &String| {
            !has(&self.here, path, hash) && (self.here.is_none() || !has(&self.base, path, hash))
        };
        let mut files = theirs.iter().flat_map(|theirs| &theirs.files);
        let is_renamed = self.base.as_ref().map(|base| &base.name) != theirs.map(|theirs| &theirs.name);
        if (is_removed_here && !is_renamed)
            || files.all(|(path, file)| {
                !is_needed(path, &file.hash) || self.contents(context.env, path, &file.hash).is_some()
            })
        {
            return Ok(());
        }
        Err(self.lack_of_files(context))
    }

    pub(super) fn lack_of_files(&self, context: &Context) -> Obstacle {
        let has_source = self.there.as_ref().is_some_and(|there| there.origin.is_some());
        let why = match &self.fetched {
            None if has_source && self.stored.is_none() => return Obstacle::NotFetched,
            Some(Err(why)) if self.stored.is_none() => why.clone(),
            _ => msg!(
                "Not all of its files have arrived in {path} yet.",
                path = context.env.show_from_home(&context.there.top)
            ),
        };
        let mine = self
            .here
            .as_ref()
            .map(|_| msg!("Use this machine's version everywhere"));
        question(why, mine, None)
    }

    /// A checkout may hold work that no machine has seen, and what lies behind a linked folder is not ours.
    pub(super) fn check_removal(&mut self, context: &Context, side: Option<&Resolution>) -> Step {
        let Some(copy) = self.copy.as_ref().filter(|_| self.merged.is_none()) else {
            return Ok(());
        };
        let disk = &context.locations.survey.disk;
        let shelved = copy.shelved_as.as_ref().map(|_| &copy.holder);
        let is_real = |path: &&PathBuf| matches!(disk.kind(path), Some(Kind::File | Kind::Folder));
        let foreign = (copy.ways.values().filter(|way| !way.is_ours).map(|way| &way.located)).find(is_real);
        let real = copy.ways.values().map(|way| &way.located).filter(is_real);
        let checkout = real
            .chain(shelved.filter(|_| foreign.is_none()))
            .find(|folder| disk.exists(&folder.join(".git")));
        let Some(path) = foreign.or(checkout).map(|path| context.env.show_from_home(path)) else {
            return Ok(());
        };
        match side {
            Some(Resolution::Mine) => {
                self.is_settled = true;
                self.merged.clone_from(&self.here);
                Ok(())
            }
            Some(_) if foreign.is_none() => Ok(()),
            _ => Err(question(
                match foreign {
                    Some(_) => msg!(
                        "It was removed on another machine. Here it is in {path}, which Skillscope does not manage.",
                        path
                    ),
                    None => msg!(
                        "It was removed on another machine. Here {path} is a git checkout.",
                        path
                    ),
                },
                Some(msg!("Keep it everywhere")),
                foreign.is_none().then(|| msg!("Move it to the trash anyway")),
            )),
        }
    }

    /// Once it is saved it merges with the other side's edit. Saved afterwards, it would replace that.
    pub(super) fn check_unsaved_text(&self, context: &Context) -> Step {
        let Some((here, reading)) = self
            .here
            .as_ref()
            .zip(self.reading())
            .filter(|_| !context.unsaved.is_empty())
        else {
            return Ok(());
        };
        let is_typed_in = |path: &String| context.unsaved.iter().any(|text| *text.path == reading.file(path));
        let stays = |path: &String| {
            (self.merged.as_ref())
                .is_some_and(|merged| merged.name == here.name && merged.files.get(path) == here.files.get(path))
        };
        match here.files.keys().find(|path| !stays(path) && is_typed_in(path)) {
            Some(path) => Err(waiting(msg!(
                "It was changed on another machine, and {path} has unsaved text here. Save or discard that first.",
                path
            ))),
            None => Ok(()),
        }
    }
}
