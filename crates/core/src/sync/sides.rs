//! Reads a skill's two sides, before they are merged.

use super::here;
use super::skill::{Context, Obstacle, Skill, Step, waiting};
use super::state::{self, SkillState};
use crate::base::language::{Phrase, msg};
use crate::disk::private::PrivacyRule;
use crate::sources::record::InstallRecord;

impl Skill {
    /// Gives an entry of version 1 its files and its locations.
    pub(super) fn read_there(&mut self, context: &Context, record: Option<&InstallRecord>) -> Step {
        let (Some(there), Some(pin)) = (&mut self.there, context.there.pin(&self.id)) else {
            return Ok(());
        };
        self.fetched = there
            .origin
            .as_ref()
            .and_then(|origin| context.fetched.0.get(origin).cloned());
        if there.at.is_empty() {
            let present = self.copy.iter().flat_map(|copy| copy.ways.keys().cloned()).collect();
            let known = self.base.iter().flat_map(|base| base.at.iter().cloned());
            let present = if self.copy.is_some() { present } else { known.collect() };
            there.at = context.locations.for_agents(&there.name, &pin.known_agents(), present);
        }
        if let Some(stored) = context.stored.get(&*self.id) {
            let stored = stored.clone().map_err(waiting)?;
            if there.files.is_empty() {
                there.files.clone_from(&stored.files);
            }
            self.stored = Some(stored);
        } else if there.files.is_empty() {
            let at_hand = [
                self.base.as_ref().map(|base| base.files.clone()),
                record.map(|record| state::files_of(&record.files)),
                self.reading().map(|reading| reading.files.clone()),
                self.fetched
                    .iter()
                    .flatten()
                    .map(|fetched| fetched.files.clone())
                    .next(),
            ];
            let files = at_hand
                .into_iter()
                .flatten()
                .find(|files| Some(state::digest(files)) == pin.digest);
            self.there
                .iter_mut()
                .for_each(|there| there.files = files.clone().unwrap_or_default());
        }
        if self
            .there
            .as_ref()
            .is_some_and(|there| state::own_key(&there.files).is_some())
        {
            return Ok(());
        }
        Err(self.lack_of_files(context))
    }

    /// Returns why it cannot be told whether the skill was removed, if so.
    pub(super) fn read_here(
        &mut self,
        context: &Context,
        record: Option<&InstallRecord>,
    ) -> std::result::Result<Option<Phrase>, Obstacle> {
        let is_included = context.wishes.includes(self.name());
        let Some(copy) = &mut self.copy else {
            self.find_strays(context);
            return Ok(context.here.without_a_copy(&mut self.base, &self.local).err());
        };
        if context.there.top.starts_with(&copy.holder) {
            return Err(waiting(msg!("The folder to sync with lies inside this skill.")));
        }
        let reading = copy.reading.as_mut().map_err(|why| waiting(why.clone()))?;
        reading.keep_private(&self.local.private);
        if is_included && !reading.private.is_empty() {
            self.local.private.clear();
            *reading = reading.including_private(&context.locations.survey.disk)?;
        }
        let files = here::shared_files(reading, self.base.as_ref(), record);
        self.known.add(&files);
        let seen = context.here.with_a_copy(copy, files, &mut self.base, &self.local);
        let known_origin = || self.base.as_ref()?.origin.clone();
        self.has_record = record.is_some();
        self.here = Some(SkillState {
            origin: record
                .and_then(|record| context.here.origin(record))
                .or_else(known_origin),
            ..seen.state
        });
        (self.local, self.unreached) = (seen.local, seen.unreached);
        self.find_strays(context);
        Ok(None)
    }

    fn find_strays(&mut self, context: &Context) {
        let listed = self.there.as_ref().map(|there| &there.files);
        listed.into_iter().for_each(|files| self.known.add(files));
        let stored = self
            .stored
            .iter()
            .filter(|stored| listed != Some(&stored.files) && !self.lives_in(&stored.top));
        let strays = stored
            .flat_map(|stored| &stored.files)
            .filter(|(_, file)| !self.known.has(&file.hash));
        self.strays = strays.map(|(path, _)| path.clone()).collect();
        // Another machine may keep the skill itself there, with its private files.
        if let Some((stored, there)) = self
            .stored
            .as_ref()
            .zip(self.there.as_ref())
            .filter(|_| !self.strays.is_empty())
        {
            let mut rule = PrivacyRule::new(&context.locations.survey.disk, &stored.top);
            self.strays
                .retain(|path| there.files.contains_key(path) || !rule.holds_back(path));
        }
    }
}
