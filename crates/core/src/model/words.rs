//! The words for statuses and roots.

use super::{Root, RootKind, Scope, Skill, Status};
use crate::base::language::{Phrase, msg};
use crate::base::reason::Code;

impl Status {
    /// The word for it in JSON and on the command line.
    pub fn word(self) -> &'static str {
        match self {
            Status::Listed => "listed",
            Status::Hidden => "hidden",
            Status::Contested => "contested",
            Status::Shadowed => "shadowed",
            Status::Disabled => "disabled",
            Status::Rejected => "rejected",
            Status::Unknown => "unknown",
            Status::Skipped => "skipped",
        }
    }
}

/// The verdict in a sentence of its own, which the cause then follows.
pub fn headline(skill: &Skill, agent: Phrase) -> Phrase {
    match skill.status {
        Status::Listed => msg!("{agent} lists this skill.", agent),
        Status::Hidden => msg!("{agent} loads it, but does not tell the model.", agent),
        Status::Contested => msg!("{agent} may or may not use this copy.", agent),
        Status::Shadowed => msg!("{agent} does not use this copy here.", agent),
        Status::Disabled => msg!("{agent} does not load this skill.", agent),
        Status::Rejected => msg!("{agent} rejects this skill.", agent),
        Status::Unknown => msg!("Skillscope cannot tell what {agent} does with it.", agent),
        Status::Skipped if skill.has_code(Code::AwaitsFile) => {
            msg!("{agent} holds this skill back until it is needed.", agent)
        }
        Status::Skipped if skill.has_code(Code::Shelved) => msg!("{agent} does not get this skill here.", agent),
        Status::Skipped => msg!("{agent} never reads this skill.", agent),
    }
}

impl Root {
    /// What a list calls this source.
    pub fn heading(&self) -> Phrase {
        let kind = match (self.kind, self.scope) {
            (RootKind::Standard, _) if let Some(tool) = &self.label => return Phrase::verbatim(tool),
            (RootKind::Standard, Scope::Project) => msg!("Project"),
            (RootKind::Standard, Scope::User) => msg!("User"),
            (RootKind::Shared, _) => msg!("Shared"),
            (RootKind::Settings, Scope::Project) => msg!("Project settings"),
            (RootKind::Settings, Scope::User) => msg!("User settings"),
            (RootKind::Package, _) => msg!("Package"),
            (RootKind::Plugin, _) => msg!("Plugin"),
            (RootKind::Added, _) => msg!("Added folder"),
            (RootKind::Commands, _) => msg!("Commands"),
            (RootKind::Managed, _) => msg!("Managed"),
            (RootKind::Unread, _) => msg!("Read by no agent"),
            (RootKind::Shelf, _) => msg!("Only in their projects"),
            (RootKind::BuiltIn, _) => msg!("Built in"),
        };
        match &self.label {
            Some(label) => Phrase::fixed("{kind} {label}").with("kind", &kind).with("label", label),
            None => kind,
        }
    }
}
