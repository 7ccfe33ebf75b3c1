//! The words for statuses and roots.

use super::{Root, RootKind, Scope, Skill, Status};
use crate::base::language::{Phrase, say};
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
        Status::Listed => say!("{agent} lists this skill.", agent),
        Status::Hidden => say!("{agent} loads it, but does not tell the model.", agent),
        Status::Contested => say!("{agent} may or may not use this copy.", agent),
        Status::Shadowed => say!("{agent} does not use this copy here.", agent),
        Status::Disabled => say!("{agent} does not load this skill.", agent),
        Status::Rejected => say!("{agent} rejects this skill.", agent),
        Status::Unknown => say!("Skillscope cannot tell what {agent} does with it.", agent),
        Status::Skipped
            if skill
                .reason
                .as_ref()
                .is_some_and(|reason| reason.code == Code::AwaitsFile) =>
        {
            say!("{agent} holds this skill back until it is needed.", agent)
        }
        Status::Skipped => say!("{agent} never reads this skill.", agent),
    }
}

impl Root {
    /// What a list calls this source.
    pub fn heading(&self) -> Phrase {
        let kind = match (self.kind, self.scope) {
            (RootKind::Standard, _) if let Some(tool) = &self.label => return Phrase::verbatim(tool),
            (RootKind::Standard, Scope::Project) => say!("Project"),
            (RootKind::Standard, Scope::User) => say!("User"),
            (RootKind::Shared, _) => say!("Shared"),
            (RootKind::Settings, Scope::Project) => say!("Project settings"),
            (RootKind::Settings, Scope::User) => say!("User settings"),
            (RootKind::Package, _) => say!("Package"),
            (RootKind::Plugin, _) => say!("Plugin"),
            (RootKind::Added, _) => say!("Added folder"),
            (RootKind::Commands, _) => say!("Commands"),
            (RootKind::Managed, _) => say!("Managed"),
            (RootKind::Unread, _) => say!("Read by no agent"),
            (RootKind::BuiltIn, _) => say!("Built in"),
        };
        match &self.label {
            Some(label) => Phrase::fixed("{kind} {label}").with("kind", &kind).with("label", label),
            None => kind,
        }
    }
}
