//! Holds a plan to what the user meant, by running the agents' own rules on the state that it would leave.
//!
//! An agent loses a name, or gains one that was switched off, only if that is what was asked. Where a switch is the
//! cause, the plan sets it right. Otherwise the skill is a misfit.

use super::switch::set_switches;
use super::{Intent, PlanBuilder};
use crate::agents::Switch;
use crate::base::error::Error;
use crate::base::error::Result;
use crate::base::language::{Phrase, say};
use crate::disk::Disk;
use crate::edit::{Moves, trash};
use crate::model::{AgentId, Scope, Skill, Status, View};
use crate::os::place::Place;
use rayon::prelude::*;
use std::borrow::Cow;
use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

/// What an intent may do to the names that agents have.
#[derive(Clone, Copy, PartialEq)]
pub enum Aim {
    /// It adds or removes no skill and no switch, or its whole purpose is to change which count.
    Unchecked,
    /// Every agent keeps every name.
    Keep,
    /// The same, though files and links change their places.
    Merge,
    /// The subject's name changes, and every agent keeps the skill.
    Rename,
    /// A subject's files change, and what they then say stands.
    Edit,
    /// Agents may lose what is moved or removed.
    Remove,
    /// In this agent, or in any.
    Switch { agent: Option<AgentId>, on: bool },
}

impl Aim {
    pub fn of(intent: &Intent) -> Aim {
        use Intent::*;
        match intent {
            Hide { .. } | Export { .. } | SaveTemplate { .. } | DiscardDraft { .. } | Trust { .. } => Aim::Unchecked,
            New { .. } | Duplicate { .. } | Share { .. } | Restore { .. } | AddRoot { .. } => Aim::Keep,
            ReplaceWithLink { .. } | SettleIdentical { .. } | Dedupe { .. } => Aim::Merge,
            KeepOne { .. } => Aim::Merge,
            ShareWith { .. } => Aim::Keep,
            SwitchIn { on, .. } => Aim::Switch { agent: None, on: *on },
            Fit { agent, .. } => Aim::Switch {
                agent: Some(*agent),
                on: false,
            },
            ChangeSet { .. } | UseSets { .. } | Note { .. } => Aim::Unchecked,
            SwitchPlugin { .. } => Aim::Unchecked,
            Pin { .. } | Sync { .. } => Aim::Unchecked,
            Shelve { .. } => Aim::Remove,
            Rename { .. } => Aim::Rename,
            ChangeExamples { .. } | Describe { .. } => Aim::Edit,
            SaveFile { .. } | AddFile { .. } | RenameFile { .. } | DeleteFile { .. } | Fix { .. } | Update { .. } => {
                Aim::Edit
            }
            Move { .. } | Trash { .. } | Install { .. } | InstallDraft { .. } | RollBackDraft { .. } => Aim::Remove,
            Switch { agent, on, .. } => Aim::Switch {
                agent: Some(*agent),
                on: *on,
            },
            Prefer { agent, .. } => Aim::Switch {
                agent: Some(*agent),
                on: true,
            },
        }
    }

    pub fn reaches_other_projects(self) -> bool {
        matches!(self, Aim::Merge | Aim::Rename | Aim::Remove)
    }
}

/// Finds what a skill has become in the planned state.
pub struct Successors<'a> {
    disk: &'a Disk,
    moves: &'a Moves,
    trash: PathBuf,
    after: foldhash::HashMap<&'a Path, &'a Skill>,
}

impl<'a> Successors<'a> {
    pub fn new(place: &Place, disk: &'a Disk, moves: &'a Moves, after: &'a View) -> Self {
        Self {
            disk,
            moves,
            trash: trash::real_folder(place),
            after: after.by_file(),
        }
    }

    /// The same file wherever it has moved, or else the one that its location now leads to.
    pub fn of(&self, before: &Skill) -> Option<&'a Skill> {
        let moved = self.moves.destination(&before.real);
        let same_file = if moved.starts_with(&self.trash) {
            None
        } else {
            self.after.get(&*moved)
        };
        let in_its_place = || {
            before
                .locations()
                .find_map(|path| self.after.get(&*self.disk.real(path)))
        };
        same_file.or_else(in_its_place).copied()
    }
}

/// Something that the plan would do unasked.
struct Breach {
    /// The skill as it is now.
    real: PathBuf,
    name: String,
    why: Phrase,
    mend: Option<Mend>,
}

/// The switch that would set it right.
struct Mend {
    real: PathBuf,
    on: bool,
    scope: Option<Scope>,
}

pub(super) fn hold_to(builder: &mut PlanBuilder, aim: Aim) -> Result<()> {
    if aim == Aim::Unchecked || builder.plan.steps().is_empty() {
        return Ok(());
    }
    let survey = builder.survey;
    let concerned = survey.views.iter().filter(|own| can_concern(builder, aim, own));
    let pairs = Vec::from_iter(concerned.flat_map(|own| builder.places().map(move |place| (place, own))));
    let views: Vec<_> = pairs
        .into_par_iter()
        .map(|(place, own)| {
            if place.project == survey.place.project {
                (place, Cow::Borrowed(own))
            } else {
                (place, Cow::Owned(own.agent.look(&survey.disk, place)))
            }
        })
        .collect();
    let is_sound = |(place, before): &(&Place, Cow<View>)| breaches(builder, aim, place, before).is_empty();
    if views.par_iter().all(is_sound) {
        return Ok(());
    }
    // A mend in one project can reach the others, so the verdict waits for a second round.
    for (place, before) in &views {
        let breaches = breaches(builder, aim, place, before);
        builder.at_place(place, |builder| mend(builder, before.agent, &breaches));
    }
    for (place, before) in &views {
        for breach in breaches(builder, aim, place, before) {
            builder.blame(&breach.real, &breach.name, Error::NoEffect(breach.why))?;
        }
    }
    Ok(())
}

/// An edit within a skill matters only to an agent that has switched something off: any other result is the file's own word.
fn can_concern(builder: &PlanBuilder, aim: Aim, view: &View) -> bool {
    match aim {
        Aim::Switch { agent, .. } => agent.is_none_or(|agent| view.agent == agent),
        Aim::Edit => view.skills.iter().any(Skill::is_off),
        _ => true,
    }
}

fn mend(builder: &mut PlanBuilder, agent: AgentId, breaches: &[Breach]) {
    for (on, scope) in [(true, None), (false, None), (false, Some(Scope::Project))] {
        let mends = breaches.iter().filter_map(|breach| breach.mend.as_ref());
        let files: HashSet<_> = mends
            .filter(|mend| (mend.on, mend.scope) == (on, scope))
            .map(|mend| mend.real.clone())
            .collect();
        if files.is_empty() {
            continue;
        }
        // A mend that fails leaves its breach standing, which the second round reports.
        let unmended = builder.plan.clone();
        if set_switches(builder, agent, &files, on, scope).is_err() {
            builder.plan = unmended;
        }
    }
}

fn breaches(builder: &PlanBuilder, aim: Aim, place: &Place, before: &View) -> Vec<Breach> {
    let after = builder.look_from(place, before.agent, None);
    let moves = Moves::of(builder.plan.steps());
    let comparison = Comparison {
        aim,
        place,
        disk: &builder.plan.disk,
        before,
        moves: &moves,
        successors: Successors::new(place, &builder.plan.disk, &moves, &after),
        subjects: builder.plan.subjects().iter().map(PathBuf::as_path).collect(),
        usable: after
            .skills
            .iter()
            .filter(|skill| skill.is_usable())
            .map(|skill| &*skill.name)
            .collect(),
        switched_off: after
            .skills
            .iter()
            .rev()
            .filter(|skill| skill.is_off())
            .map(|skill| (&*skill.name, skill))
            .collect(),
    };
    let mut breaches = comparison.losses();
    breaches.extend(comparison.awakenings());
    breaches
}

/// One agent's view from one project, before and after.
struct Comparison<'a> {
    aim: Aim,
    place: &'a Place,
    /// As the plan would leave it.
    disk: &'a Disk,
    before: &'a View,
    moves: &'a Moves,
    successors: Successors<'a>,
    subjects: HashSet<&'a Path>,
    /// The names that the agent can use afterwards.
    usable: HashSet<&'a str>,
    /// The strongest copy of each name that is off afterwards.
    switched_off: HashMap<&'a str, &'a Skill>,
}

impl Comparison<'_> {
    /// The names of the subjects, for an agent that switches every copy of a name.
    fn switched_names(&self) -> HashSet<&str> {
        if self.before.agent.about().switch != Switch::EveryCopyOfTheName {
            return HashSet::new();
        }
        let subjects = self
            .before
            .skills
            .iter()
            .filter(|skill| self.subjects.contains(&*skill.real));
        subjects.map(|skill| &*skill.name).collect()
    }

    fn losses(&self) -> Vec<Breach> {
        let switched_names = self.switched_names();
        let mut losses = Vec::new();
        for skill in self.before.skills.iter().filter(|skill| skill.is_usable()) {
            let is_subject = self.subjects.contains(&*skill.real);
            let may_change_name = is_subject && matches!(self.aim, Aim::Rename | Aim::Edit | Aim::Remove);
            if !may_change_name && self.usable.contains(&*skill.name) {
                continue;
            }
            let successor = self.successors.of(skill);
            let name = match successor {
                Some(successor) if may_change_name => &successor.name,
                _ => &skill.name,
            };
            if self.usable.contains(&**name) {
                continue;
            }
            let held_back = successor.filter(|skill| skill.is_off());
            let was_asked = match self.aim {
                Aim::Switch { on, .. } => !on && (is_subject || switched_names.contains(&*skill.name)),
                Aim::Edit => true,
                Aim::Remove => held_back.is_none() && (is_subject || self.is_displaced(skill)),
                _ => false,
            };
            if !was_asked {
                let off = held_back.or(self.switched_off.get(&**name).copied());
                losses.push(Breach {
                    real: skill.real.clone(),
                    name: skill.name.clone(),
                    why: say!(
                        "{agent} would lose {name} in {project}.",
                        agent = self.before.agent.title(),
                        name = skill.name,
                        project = self.project()
                    ),
                    mend: off.map(|off| Mend {
                        real: off.real.clone(),
                        on: true,
                        scope: None,
                    }),
                });
            }
        }
        losses
    }

    fn is_displaced(&self, skill: &Skill) -> bool {
        self.moves.destination(&skill.real) != skill.real || !self.disk.exists(&skill.path)
    }

    fn awakenings(&self) -> Vec<Breach> {
        let (off, on): (Vec<_>, Vec<_>) = self.before.skills.iter().partition(|skill| skill.is_off());
        if off.is_empty() {
            return Vec::new();
        }
        // Where a copy that was off and one that was on have become one file, that file is on.
        let were_on = on.iter().filter(|skill| skill.status.claims_name());
        let stay_on: HashSet<_> = were_on
            .filter_map(|skill| Some(&self.successors.of(skill)?.real))
            .collect();
        let switched_names = self.switched_names();
        let by_name = self.before.agent.about().switch == Switch::EveryCopyOfTheName;
        let mut awakenings = Vec::new();
        for skill in off {
            let Some(successor) = self.successors.of(skill) else {
                continue;
            };
            let is_awake = !successor.is_off()
                && successor.status.claims_name()
                && !(by_name && successor.status == Status::Shadowed);
            let is_meant = self.subjects.contains(&*skill.real) || switched_names.contains(&*skill.name);
            let was_asked = is_meant && matches!(self.aim, Aim::Switch { on: true, .. });
            if !is_awake || was_asked || (!by_name && stay_on.contains(&successor.real)) {
                continue;
            }
            let decided_in = skill.reason.as_ref().and_then(|reason| reason.path.as_deref());
            let scope = decided_in
                .is_some_and(|file| self.place.is_in_project(file))
                .then_some(Scope::Project);
            awakenings.push(Breach {
                real: skill.real.clone(),
                name: skill.name.clone(),
                why: say!(
                    "{name} would no longer be switched off in {agent}, in {project}.",
                    agent = self.before.agent.title(),
                    name = skill.name,
                    project = self.project()
                ),
                mend: Some(Mend {
                    real: successor.real.clone(),
                    on: false,
                    scope,
                }),
            });
        }
        awakenings
    }

    fn project(&self) -> String {
        self.place.show_from_home(&self.place.project)
    }
}
