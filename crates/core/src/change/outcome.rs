//! What a plan would do: to files, and to each agent's verdicts, by running the real rules on the planned state.

use super::planner::Plan;
use super::step::{self, Content, Step};
use super::trash;
use super::write::Contents;
use crate::agents::AgentId;
use crate::diff::{self, DiffRow};
use crate::language::say;
use crate::place::Place;
use crate::survey::{Handle, Survey};
use crate::verdict::{Skill, Status, View};
use foldhash::{HashMap, HashSet};
use rayon::prelude::*;
use serde::Serialize;
use std::path::{Path, PathBuf};
use ts_rs::TS;

#[derive(Clone, Debug, Serialize, TS)]
#[non_exhaustive]
pub struct Preview {
    pub summary: String,
    /// What the user should know before they agree.
    pub notes: Vec<String>,
    pub files: Vec<FileChange>,
    pub effects: Vec<Effect>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, TS)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum FileChangeKind {
    Create,
    Edit,
    Delete,
    Move,
    Link,
    Unlink,
    Trash,
    Restore,
}

#[derive(Clone, Debug, Serialize, TS)]
#[non_exhaustive]
pub struct FileChange {
    pub kind: FileChangeKind,
    pub path: String,
    /// Where it moves, or where the link leads.
    pub to: Option<String>,
    pub rows: Vec<DiffRow>,
}

/// One agent's verdict on one skill, before and after. `None` means that the agent does not come across it.
#[derive(Clone, Debug, Serialize, TS)]
#[non_exhaustive]
pub struct Effect {
    pub agent: AgentId,
    pub name: String,
    pub path: String,
    pub before: Option<Status>,
    pub after: Option<Outcome>,
}

#[derive(Clone, Debug, Serialize, TS)]
#[non_exhaustive]
pub struct Outcome {
    pub status: Status,
    pub cause: Option<String>,
    /// For a new skill, what the model will be told of it.
    pub entry: Option<String>,
    pub tokens: u32,
}

impl Plan {
    pub fn is_empty(&self) -> bool {
        self.steps.is_empty()
    }

    pub fn summary(&self) -> &str {
        &self.summary
    }

    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    /// The skill to show once the plan is applied.
    pub fn focus(&self) -> Option<Handle> {
        self.focus.as_deref().map(Handle::of)
    }

    /// The plan without its picture of the disk, for holding on to.
    pub(crate) fn detached(self) -> Plan {
        Plan { disk: Default::default(), ..self }
    }

    /// `survey` is the one that the plan was made from.
    pub fn preview(&self, survey: &Survey) -> Preview {
        let place = &survey.place;
        let after: Vec<_> = survey.views.par_iter().map(|view| view.agent.look_in_full(&self.disk, place)).collect();
        let (mut notes, mut effects) = (self.notes.clone(), Vec::new());
        for (old, new) in survey.views.iter().zip(&after) {
            if old.trusted && !new.trusted {
                notes.push(say!("After this, {agent} asks you to trust the project, and ignores its skills and settings until you do.", agent = old.agent.name()));
            }
            effects.extend(self.effects(place, old, new));
        }
        let contents = |stamp: &str| Ok(self.blobs.get(stamp).map(|bytes| bytes.to_vec()).unwrap_or_default());
        Preview { summary: self.summary.clone(), notes, files: files(place, &self.steps, &contents), effects }
    }

    /// The verdicts that change, and those on the plan's own subjects even if they do not.
    fn effects(&self, place: &Place, old: &View, new: &View) -> Vec<Effect> {
        let moves: Vec<_> = self.steps.iter().filter(|step| matches!(step, Step::Move { .. })).cloned().collect();
        let subjects: HashSet<_> = self.subjects.iter().map(|real| real.as_os_str()).collect();
        let mut later: HashMap<_, _> = new.skills.iter().map(|skill| (skill.real.as_os_str(), skill)).collect();
        let effect = |before: Option<&Skill>, after: Option<&Skill>| {
            let skill = after.or(before)?;
            let cause = |skill: &Skill| {
                skill.reason.iter().chain(&skill.warnings).next().map(|reason| reason.message(new.agent, place))
            };
            let after = after.map(|skill| Outcome {
                status: skill.status,
                cause: cause(skill),
                tokens: skill.tokens(),
                entry: skill
                    .entry
                    .as_ref()
                    .filter(|_| before.is_none())
                    .map(|entry| crate::checks::secrets::mask(&entry.text).into_owned()),
            });
            Some(Effect {
                agent: new.agent,
                name: skill.name.clone(),
                path: place.show(&skill.path),
                before: before.map(|skill| skill.status),
                after,
            })
        };
        let mut effects = Vec::new();
        for before in &old.skills {
            let after = later.remove(step::destination(&moves, &before.real).as_os_str());
            let code = |skill: &Skill| skill.reason.as_ref().map(|reason| reason.code);
            let is_same = after.is_some_and(|after| {
                (after.status, code(after), &after.name) == (before.status, code(before), &before.name)
            });
            if !is_same || subjects.contains(before.real.as_os_str()) {
                effects.extend(effect(Some(before), after));
            }
        }
        effects.extend(
            new.skills
                .iter()
                .filter(|skill| later.contains_key(skill.real.as_os_str()))
                .filter_map(|skill| effect(None, Some(skill))),
        );
        effects
    }
}

/// The steps as a person would tell them: without new folders, and without our own bookkeeping.
pub fn files(place: &Place, steps: &[Step], contents: Contents) -> Vec<FileChange> {
    use FileChangeKind::*;
    let trash: PathBuf = trash::real_folder(place);
    let data = crate::paths::parent(&trash);
    let library = data.join(crate::library::FOLDER);
    let bytes = |content: &Option<Content>| match content {
        Some(Content::File { stamp, .. }) => contents(stamp).unwrap_or_default(),
        _ => Vec::new(),
    };
    let told = |step: &Step| {
        let change =
            |kind, path: &Path, to: Option<String>| FileChange { kind, path: place.show(path), to, rows: Vec::new() };
        Some(match step {
            Step::Move { from, to } if to.starts_with(&trash) => change(Trash, from, None),
            Step::Move { from, to } if from.starts_with(&trash) => change(Restore, to, None),
            Step::Move { from, to } => change(Move, from, Some(place.show(to))),
            Step::Put { path, .. } if path.starts_with(data) && !path.starts_with(&library) => return None,
            Step::Put { path, before, after, .. } => {
                let kind = match (before, after) {
                    (_, Some(Content::Link { target })) => return Some(change(Link, path, Some(place.show(target)))),
                    (Some(Content::Link { .. }), _) => return Some(change(Unlink, path, None)),
                    (Some(Content::Folder { .. }), _) | (_, Some(Content::Folder { .. })) => return None,
                    (None, _) => Create,
                    (_, None) => Delete,
                    _ => Edit,
                };
                FileChange {
                    rows: diff::of_bytes(&bytes(before), &bytes(after)).unwrap_or_default(),
                    ..change(kind, path, None)
                }
            }
        })
    };
    steps.iter().filter_map(told).collect()
}
