//! How an agent switches a skill off and on.

use super::Agent;
use super::edits::{self, SettingsEdits};
use super::switch_files::SwitchFiles;
use crate::base::error::{Error, Result};
use crate::base::language::{Phrase, msg};
use crate::base::reason::{Code, Reason};
use crate::disk::Disk;
use crate::edit::Planner;
use crate::frontmatter::edit::{self, New};
use crate::model::{Scope, Skill, View};
use crate::os::environment::Environment;
use std::path::PathBuf;

pub enum Switches {
    None,
    /// This key of the skill's own frontmatter is set to true.
    InSkill(&'static str),
    /// Its settings have a list of names.
    InSettings(SwitchFiles),
    Own(OwnSwitches),
}

/// What an entry in the agent's settings can switch off.
#[derive(Clone, Copy, PartialEq)]
pub enum Switch {
    OneCopy,
    EveryCopyOfTheName,
    Nothing,
}

type SwitchOne = fn(&mut SettingsEdits, &View, &Skill, Option<Scope>) -> Result<()>;

pub struct OwnSwitches {
    pub reach: Switch,
    pub write: Write,
    /// Carries a rename or a move into the settings that name the skill.
    pub follow: fn(&mut Planner, &Renaming) -> Result<()>,
    /// If a project's own settings can switch off one of the user's skills.
    pub per_project: Option<PerProject>,
}

pub enum Write {
    /// For settings in JSON or YAML. `on` takes back the entry that the skill's reason names, and is called again while
    /// one remains.
    Each { off: SwitchOne, on: SwitchOne },
    /// Returns the skills that it cannot write.
    Together(fn(&mut Planner, &Switching) -> Result<Vec<Refusal>>),
}

type SwitchedOn = fn(&Disk, &Environment, &View, &[&Skill]) -> Vec<PathBuf>;

pub struct PerProject {
    /// The files of a project that can hold its switches, the best first, if it has a choice.
    pub files: fn(&Disk, &Environment) -> Vec<PathBuf>,
    /// Of these skills, the real files of those that the project's settings switch on in so many words.
    pub switched_on: SwitchedOn,
}

impl PerProject {
    pub const OFF_ONLY: PerProject = PerProject {
        files: |_, _| Vec::new(),
        switched_on: |_, _, _, _| Vec::new(),
    };
}

/// A skill that a plan has renamed or moved, for agents whose settings mention it.
pub struct Renaming<'a> {
    /// Each location of its file, before and after.
    pub files: &'a [(PathBuf, PathBuf)],
    /// Its name in this agent's eyes, before and after, if that changes.
    pub names: Option<(&'a str, &'a str)>,
    /// Another skill still has the old name, so entries for that name must stay.
    pub name_shared: bool,
}

pub struct Switching<'a> {
    pub view: &'a View,
    pub skills: &'a [&'a Skill],
    pub on: bool,
    /// `None` leaves the choice to the agent.
    pub scope: Option<Scope>,
}

/// Why one skill cannot be switched.
pub struct Refusal {
    pub real: PathBuf,
    pub name: String,
    pub error: Error,
}

impl Refusal {
    pub fn of(skill: &Skill, error: Error) -> Self {
        Self {
            real: skill.real.clone(),
            name: skill.name.clone(),
            error,
        }
    }
}

impl Agent {
    pub fn switch_reach(&self) -> Switch {
        match &self.switches {
            Switches::None => Switch::Nothing,
            Switches::InSkill(_) | Switches::InSettings(_) => Switch::EveryCopyOfTheName,
            Switches::Own(own) => own.reach,
        }
    }

    pub fn switches_in_the_skill(&self) -> bool {
        matches!(self.switches, Switches::InSkill(_))
    }

    pub fn switches_per_project(&self) -> bool {
        self.per_project().is_some()
    }

    fn per_project(&self) -> Option<&PerProject> {
        match &self.switches {
            Switches::None | Switches::InSkill(_) => None,
            Switches::InSettings(files) => files.project.map(|_| &PerProject::OFF_ONLY),
            Switches::Own(own) => own.per_project.as_ref(),
        }
    }

    pub fn project_settings(&self, disk: &Disk, env: &Environment) -> Vec<PathBuf> {
        self.per_project().map_or(Vec::new(), |own| (own.files)(disk, env))
    }

    pub fn switched_on_here(&self, disk: &Disk, env: &Environment, view: &View, skills: &[&Skill]) -> Vec<PathBuf> {
        (self.per_project()).map_or(Vec::new(), |own| (own.switched_on)(disk, env, view, skills))
    }

    pub fn follow(&self, plan: &mut Planner, renaming: &Renaming) -> Result<()> {
        match &self.switches {
            Switches::None | Switches::InSkill(_) => Ok(()),
            Switches::InSettings(files) => files.follow(plan, renaming),
            Switches::Own(own) => (own.follow)(plan, renaming),
        }
    }

    /// Writes the switches of these skills, and returns those that it cannot write.
    pub fn switch(&self, plan: &mut Planner, asked: &Switching) -> Result<Vec<Refusal>> {
        match &self.switches {
            Switches::Own(own) => match own.write {
                Write::Together(write) => write(plan, asked),
                Write::Each { off, on } => self.switch_each(plan, asked, |edits, skill| {
                    (if asked.on { on } else { off })(edits, asked.view, skill, asked.scope)
                }),
            },
            _ if asked.on => self.switch_each(plan, asked, |edits, skill| self.usual_on(edits, skill, asked.scope)),
            _ => self.switch_each(plan, asked, |edits, skill| self.usual_off(edits, skill, asked.scope)),
        }
    }

    fn switch_each(
        &self,
        plan: &mut Planner,
        asked: &Switching,
        switch: impl Fn(&mut SettingsEdits, &Skill) -> Result<()>,
    ) -> Result<Vec<Refusal>> {
        edits::editing(plan, |edits| {
            let mut refusals = Vec::new();
            let admin = self.admin_folder(edits.env);
            // What a variable sets has the variable's name for a path.
            let is_locked = |file: &PathBuf| file.is_relative() || admin.iter().any(|admin| file.starts_with(admin));
            for skill in asked.skills {
                if asked.on && skill.reason.iter().flat_map(|reason| &reason.path).any(is_locked) {
                    let what = msg!("switch on a skill that an administrator or a variable has switched off");
                    refusals.push(Refusal::of(skill, self.cannot(what)));
                    continue;
                }
                match switch(edits, skill) {
                    Err(error @ Error::Unsupported { .. }) => refusals.push(Refusal::of(skill, error)),
                    other => other?,
                }
            }
            Ok(refusals)
        })
    }

    fn usual_off(&self, edits: &mut SettingsEdits, skill: &Skill, scope: Option<Scope>) -> Result<()> {
        match (&self.switches, scope.unwrap_or(Scope::User)) {
            (Switches::InSettings(files), scope) => files.off(self, edits, skill, scope),
            (Switches::InSkill(key), Scope::User) => {
                let agent = Phrase::fixed(self.name);
                (edits.plan).note(msg!("{agent} keeps this switch in the skill's own file.", agent));
                set_in_skill(edits.plan, skill, key, New::Bool(true))
            }
            (Switches::InSkill(_), Scope::Project) => Err(self.cannot(msg!("switch a skill off for one project"))),
            _ => Err(self.cannot(msg!("switch a skill off"))),
        }
    }

    fn usual_on(&self, edits: &mut SettingsEdits, skill: &Skill, scope: Option<Scope>) -> Result<()> {
        let Some(Reason {
            code: Code::SwitchedOff,
            path: Some(file),
            detail: Some(entry),
            ..
        }) = &skill.reason
        else {
            return Err(self.cannot(msg!("switch this skill on by itself")));
        };
        if scope == Some(Scope::Project) && !edits.env.is_in_project(file) {
            return Err(self.cannot(msg!("switch on for one project a skill that is off for the user")));
        }
        match &self.switches {
            _ if *file == skill.path => set_in_skill(edits.plan, skill, entry, New::Nothing),
            Switches::InSettings(files) => files.on(edits, file, skill),
            _ => Err(self.cannot(msg!("switch a skill on"))),
        }
    }
}

fn set_in_skill(plan: &mut Planner, skill: &Skill, key: &str, new: New) -> Result<()> {
    let before = plan.read(&skill.real)?;
    let after = edit::in_skill(&before, key, new).map_err(|reason| Error::Uneditable {
        path: skill.real.clone(),
        reason,
    })?;
    plan.replace(&skill.real, Some(before), after)
}
