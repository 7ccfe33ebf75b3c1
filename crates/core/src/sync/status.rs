//! A comparison in words. "In step" means that it has found no difference.

use super::comparison::Comparison;
use super::items::Item;
use super::reading;
use super::skill::{Obstacle, Skill};
use super::state::{Key, SkillState, Value};
use crate::base::language::{Phrase, msg};
use crate::disk::private::Private;
use crate::model::AgentId;
use crate::os::command_text;
use crate::review::Review;
use crate::sources::FileUpdate;
use crate::sources::tree;
use serde::Serialize;
use std::collections::BTreeSet;
use ts_rs::TS;

#[derive(Clone, Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct SyncStatus {
    /// As people read it.
    pub place: String,
    /// When the place was last looked at, in milliseconds since 1970.
    #[ts(type = "number")]
    pub seen_at: u64,
    /// The place has no manifest.
    pub is_new: bool,
    /// Those that need the user come first.
    pub differences: Vec<SyncDifference>,
    /// What does not travel.
    pub remarks: Vec<Remark>,
    /// The addresses that a sync would fetch from.
    pub sources: BTreeSet<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, TS)]
#[serde(rename_all = "kebab-case")]
pub enum DifferenceKind {
    Conflict,
    /// It can do something new that needs a look, and waits until that is accepted.
    Held,
    /// For files that are on their way, for a disk, or for a choice.
    Waiting,
    /// Until the user includes it.
    Withheld,
    Incoming,
    Outgoing,
    /// Another machine has it, and only the user can install it here.
    Plugin,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct SyncDifference {
    pub kind: DifferenceKind,
    /// The skill's. Empty for anything else.
    pub id: String,
    pub name: String,
    pub text: String,
    /// A decision must name it.
    pub token: String,
    /// What the version on offer can do that this machine's cannot.
    pub new: Review,
    /// Those in conflict, or those that a version which is held back would change.
    pub files: Vec<FileUpdate>,
    /// The words for choosing each side, where that would settle it.
    pub mine: Option<String>,
    pub theirs: Option<String>,
    /// The lines that install a plugin.
    pub commands: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Remark {
    pub name: String,
    pub text: String,
    /// Including the skill would take along what it names.
    pub can_include: bool,
}

#[derive(Default)]
pub struct Remarks(Vec<(String, Phrase)>);

impl Remarks {
    pub fn add(&mut self, name: &str, text: Phrase) {
        self.0.push((name.to_owned(), text));
    }
}

impl SyncStatus {
    pub fn has(&self, kind: DifferenceKind) -> bool {
        self.differences.iter().any(|difference| difference.kind == kind)
    }
}

impl Comparison {
    pub fn status(&self) -> SyncStatus {
        let env = &self.survey().env;
        let mut differences = Vec::from_iter(self.skills.iter().flat_map(|skill| self.of_skill(skill)));
        differences.extend(self.items.iter().flat_map(|item| self.of_item(item)));
        differences.sort_by_key(|difference| difference.kind);
        let remark = |name: &str, text: Phrase, can_include| Remark {
            name: name.to_owned(),
            text: env.translate(text),
            can_include,
        };
        let mut remarks =
            BTreeSet::from_iter((self.remarks.0.iter()).map(|(name, text)| remark(name, text.clone(), false)));
        for skill in &self.skills {
            remarks.extend(skill.staying_home().map(|text| remark(skill.name(), text, true)));
            if let (Some(_), Some(Err(cause))) = (skill.lacking_origin(), &skill.fetched) {
                let text = msg!(
                    "It cannot be updated here until its source is reached. {cause}",
                    cause = cause.clone()
                );
                remarks.insert(remark(skill.name(), text, false));
            }
        }
        SyncStatus {
            place: self.place.clone(),
            seen_at: self.seen_at,
            is_new: self.there.manifest.is_none(),
            differences,
            remarks: remarks.into_iter().collect(),
            sources: self.sources(),
        }
    }

    fn difference(&self, kind: DifferenceKind, name: &str, text: Phrase) -> SyncDifference {
        SyncDifference {
            kind,
            id: String::new(),
            name: name.to_owned(),
            text: self.survey().env.translate(text),
            token: String::new(),
            new: Review::default(),
            files: Vec::new(),
            mine: None,
            theirs: None,
            commands: Vec::new(),
        }
    }

    fn of_skill(&self, skill: &Skill) -> Vec<SyncDifference> {
        use DifferenceKind::*;
        let env = &self.survey().env;
        let one = |kind, text| SyncDifference {
            id: skill.id.clone(),
            token: skill.token.clone(),
            new: if matches!(kind, Withheld | Outgoing) {
                Review::default()
            } else {
                skill.new.clone()
            },
            ..self.difference(kind, skill.name(), text)
        };
        let question = |why, mine: Option<Phrase>, theirs: Option<Phrase>| SyncDifference {
            mine: mine.map(|words| env.translate(words)),
            theirs: theirs.map(|words| env.translate(words)),
            ..one(Waiting, why)
        };
        match &skill.obstacle {
            Some(Obstacle::Conflict(files)) => {
                let names = Vec::from_iter(files.iter().map(|file| &*file.file)).join(", ");
                let text = msg!("This machine and another both changed {names}.", names);
                let files = files.clone();
                return vec![SyncDifference {
                    files,
                    ..one(Conflict, text)
                }];
            }
            Some(Obstacle::Question { why, mine, theirs }) if skill.strays.is_empty() || theirs.is_some() => {
                return vec![question(*why.clone(), mine.clone(), theirs.clone())];
            }
            Some(Obstacle::NeedsLook) => {
                let held = SyncDifference {
                    files: skill.arriving_files(env),
                    mine: skill
                        .here
                        .as_ref()
                        .map(|_| env.translate(msg!("Use this machine's version everywhere"))),
                    ..one(
                        Held,
                        msg!("Another machine's version can do something new that needs review."),
                    )
                };
                let waiting = (skill.merged != skill.there)
                    .then(|| one(Outgoing, outgoing(skill.there.as_ref(), skill.merged.as_ref())));
                return [held].into_iter().chain(waiting).collect();
            }
            Some(Obstacle::NotFetched) if skill.copy.is_some() => {
                return vec![one(Incoming, msg!("It was updated on another machine."))];
            }
            Some(Obstacle::NotFetched) => return vec![one(Incoming, msg!("It is not on this machine yet."))],
            _ => {}
        }
        let mut all = Vec::new();
        if !skill.strays.is_empty() && (skill.merged.is_some() || skill.obstacle.is_some()) {
            let why = msg!(
                "In {place}, {files} is not what any machine has synced. It may still be arriving, or was edited there.",
                place = self.place,
                files = skill.strays.join(", ")
            );
            let mine = skill
                .here
                .as_ref()
                .map(|_| msg!("Use this machine's version everywhere"));
            all.push(question(why, mine, Some(msg!("Use the files in the sync location"))));
        }
        if skill.is_behind() {
            all.push(one(Incoming, incoming(skill.here.as_ref(), skill.merged.as_ref())));
        }
        if let Some(why) = &skill.withheld {
            all.push(one(Withheld, why.clone()));
        } else if skill.is_ahead() {
            all.push(one(Outgoing, outgoing(skill.there.as_ref(), skill.merged.as_ref())));
        } else if all.is_empty() && skill.lacks_files_there() {
            all.push(one(
                Outgoing,
                msg!("Some of its files are missing in {place}.", place = self.place),
            ));
        }
        all
    }

    fn of_item(&self, item: &Item) -> Vec<SyncDifference> {
        let (name, incoming, outgoing) = match &item.key {
            Key::Set(name) => (
                name,
                msg!("This set was changed on another machine."),
                msg!("This set was changed here."),
            ),
            Key::Note(name) => (
                name,
                msg!("Its note was changed on another machine."),
                msg!("Its note was changed here."),
            ),
            Key::Plugin { agent, id } => return Vec::from_iter(self.of_plugin(item, agent, id)),
            Key::Skill(_) => return Vec::new(),
        };
        let sides = [
            (&item.here, DifferenceKind::Incoming, incoming),
            (&item.there, DifferenceKind::Outgoing, outgoing),
        ];
        let differing = sides.into_iter().filter(|(side, ..)| **side != item.merged);
        differing
            .map(|(_, kind, text)| self.difference(kind, name, text))
            .collect()
    }

    fn of_plugin(&self, item: &Item, agent: &str, id: &str) -> Option<SyncDifference> {
        if item.merged != item.there {
            return Some(self.difference(
                DifferenceKind::Outgoing,
                id,
                msg!("This plugin was installed or removed here."),
            ));
        }
        let (Some(Value::Text(source)), None) = (&item.merged, &item.here) else {
            return None;
        };
        let agent: AgentId = agent.parse().ok()?;
        // The manifest may be a stranger's, so its words are quoted, and none can pass for an option.
        let word = |word: &&str| command_text::quote(word).filter(|_| !word.starts_with('-'));
        let line = |words: &Vec<&str>| Some(words.iter().map(word).collect::<Option<Vec<_>>>()?.join(" "));
        let text = msg!("{agent} has this plugin on another machine.", agent = agent.title());
        Some(SyncDifference {
            commands: (agent.rules().plugins.install)(id, source)
                .iter()
                .filter_map(line)
                .collect(),
            ..self.difference(DifferenceKind::Plugin, id, text)
        })
    }
}

fn incoming(here: Option<&SkillState>, merged: Option<&SkillState>) -> Phrase {
    match (here, merged) {
        (None, _) => msg!("It is not on this machine yet."),
        (_, None) => msg!("It was removed on another machine, and goes to the trash."),
        (Some(old), Some(new)) if old.name != new.name => {
            msg!("It was renamed to {name} on another machine.", name = new.name)
        }
        (Some(old), Some(new)) if old.files != new.files => msg!("It was edited on another machine."),
        _ => msg!("Its agents or its switches were changed on another machine."),
    }
}

fn outgoing(there: Option<&SkillState>, merged: Option<&SkillState>) -> Phrase {
    match (there, merged) {
        (None, _) => msg!("It is new here."),
        (_, None) => msg!("It was removed here."),
        (Some(old), Some(new)) if old.name != new.name => msg!("It was renamed from {name} here.", name = old.name),
        (Some(old), Some(new)) if old.origin != new.origin => msg!("It was updated here."),
        (Some(old), Some(new)) if old.files != new.files => msg!("It was edited here."),
        _ => msg!("Its agents or its switches were changed here."),
    }
}

impl Skill {
    /// Names its private files, apart from caches and from those that were included as they are now.
    pub fn staying_home(&self) -> Option<Phrase> {
        let (reading, files) = (self.reading()?, &self.here.as_ref()?.files);
        let is_shared = |(path, shared): (String, &super::FileKey)| {
            reading::key_of(&reading.file(&path)).is_ok_and(|own| own.hash == shared.hash)
        };
        let stays = |private: &&Private| {
            let name = private.name.trim_end_matches('/');
            let inside = tree::below(files, name).map(|(rest, file)| (tree::join(name, rest), file));
            let mut shared = inside
                .chain(files.get(name).map(|file| (name.to_owned(), file)))
                .peekable();
            !private.is_cache && (shared.peek().is_none() || !shared.all(is_shared))
        };
        let names = Vec::from_iter(reading.private.iter().filter(stays).map(|private| &*private.name));
        (!names.is_empty()).then(|| {
            msg!(
                "These are private, and stay on this machine: {files}",
                files = names.join(", ")
            )
        })
    }
}
