//! Which of several skills with one name a table's agent takes.

use crate::agents::kit::Rule;
use crate::agents::kit::scan::Scan;
use crate::base::reason::{Code, Reason};
use crate::model::{Skill, Status};
use std::borrow::Cow;

/// The first copy that the agent can read holds the name, even where it is hidden or off.
pub struct Namesakes {
    pub ignore_case: bool,
    /// A copy that it rejects holds the name too.
    pub rejected_hold: bool,
    pub in_one_root: Winner,
}

#[derive(PartialEq)]
pub enum Winner {
    FirstFolder,

    /// It depends on the order in which the disk lists them.
    ByChance,
}

impl Namesakes {
    pub const EXACT: Namesakes = Namesakes {
        ignore_case: false,
        rejected_hold: false,
        in_one_root: Winner::FirstFolder,
    };

    fn holds_name(&self, skill: &Skill) -> bool {
        match skill.reason.as_ref().map(|reason| reason.code) {
            Some(Code::AwaitsFile) => true,
            Some(Code::PluginOff | Code::SkillsOff | Code::NameBuiltIn) => false,
            Some(Code::NoName | Code::NoFrontmatter | Code::MisplacedFrontmatter | Code::Bom) => false,
            _ => skill.status.is_accepted() || (self.rejected_hold && skill.status == Status::Rejected),
        }
    }

    /// Returns the contested copies that do not stand in for their name in the listing.
    pub fn choose_winners(&self, scan: &mut Scan) -> Vec<usize> {
        let groups = scan.view.namesakes_by(|skill| {
            let folds = self.ignore_case && skill.name.chars().any(char::is_uppercase);
            let name = || {
                if folds {
                    skill.name.to_lowercase().into()
                } else {
                    Cow::from(&skill.name)
                }
            };
            self.holds_name(skill).then(name)
        });
        let agent = scan.view.agent.rules();
        let mut rivals = Vec::new();
        for copies in groups {
            let first = copies[0];
            for &other in &copies[1..] {
                let skills = &mut scan.view.skills;
                if skills[other].status == Status::Shadowed {
                    continue;
                }
                let scope_of = |index: usize| scan.view.roots[skills[index].root].scope;
                let doubt = match scope_of(first) == scope_of(other) {
                    _ if !agent.knows(Rule::Namesakes) => Some(Rule::Namesakes),
                    false if !agent.knows(Rule::ProjectOrUser) => Some(Rule::ProjectOrUser),
                    true if !agent.knows(Rule::OrderOfFolders) => Some(Rule::OrderOfFolders),
                    _ => None,
                };
                if doubt.is_some() || (self.in_one_root == Winner::ByChance && skills[other].root == skills[first].root)
                {
                    for (one, rival) in [(first, other), (other, first)] {
                        let reason =
                            doubt.map_or_else(|| Reason::at(Code::NameByChance, &skills[rival].path), Rule::as_reason);
                        if skills[one].status.is_loaded() {
                            skills[one].judge(Status::Contested, reason);
                        }
                    }
                    rivals.push(other);
                } else if skills[other].status.is_loaded() {
                    scan.shadow(other, first);
                }
            }
        }
        rivals
    }
}
