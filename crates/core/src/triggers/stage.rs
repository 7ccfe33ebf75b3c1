//! What one agent's model is told of skills, perhaps with an edit that is not saved yet.

use crate::base::error::{Error, Result};
use crate::base::hash::hash;
use crate::base::language::{Phrase, msg};
use crate::base::reason::Code;
use crate::base::{paths, secrets};
use crate::disk::PlannedEntry;
use crate::model::{AgentId, Skill, View};
use crate::os::environment::Environment;
use crate::survey::Survey;
use std::path::Path;

pub struct Stage {
    pub env: Environment,
    pub view: View,
    /// As it is sent to an endpoint: with the home as `~`, and secrets masked.
    pub listing: String,
    /// It shows a text that is not on the disk.
    pub is_edited: bool,
}

fn is_cut(code: Code) -> bool {
    matches!(code, Code::NameOnly | Code::NoRoom | Code::LeftOut)
}

impl Stage {
    pub fn of(survey: &Survey, agent: AgentId) -> Stage {
        Stage::new(agent.scan_in_full(&survey.disk, &survey.env), &survey.env, false)
    }

    /// As if the file at `real` held these bytes.
    pub fn with_edit(survey: &Survey, agent: AgentId, real: &Path, bytes: Vec<u8>) -> Stage {
        let mut disk = survey.disk.fresh();
        disk.pretend(real, Some(PlannedEntry::File(bytes.into())));
        Stage::new(agent.scan_in_full(&disk, &survey.env), &survey.env, true)
    }

    fn new(view: View, env: &Environment, is_edited: bool) -> Stage {
        let mut listing = secrets::mask(&view.listing()).into_owned();
        if env.home.parent().is_some() {
            for home in [paths::text(&env.home).into_owned(), paths::slashed(&env.home)] {
                listing = listing.replace(&home, "~");
            }
        }
        Stage {
            env: env.clone(),
            view,
            listing,
            is_edited,
        }
    }

    /// A result holds for as long as this stays the same.
    pub fn hash(&self) -> String {
        hash(self.listing.as_bytes())
    }

    /// The same for all but one skill, whose description is what is being tried.
    pub fn hash_without(&self, real: &Path) -> String {
        let others = self.listed().filter(|skill| skill.real != real);
        let mut lines = Vec::from_iter(others.map(|skill| format!("{} {}", skill.name, skill.described())));
        lines.sort();
        hash(lines.join("\n").as_bytes())
    }

    pub fn listed(&self) -> impl Iterator<Item = &Skill> {
        self.view.skills.iter().filter(|skill| skill.entry.is_some())
    }

    pub fn named(&self, name: &str) -> Option<&Skill> {
        self.listed().find(|skill| skill.name == name)
    }

    pub fn skill(&self, real: &Path) -> Option<&Skill> {
        self.view.skills.iter().find(|skill| skill.real == real)
    }

    /// Why the model cannot choose this skill by its description, whatever the request.
    pub fn obstacle(&self, real: &Path) -> Option<Phrase> {
        let agent = self.view.agent;
        let Some(skill) = self.skill(real) else {
            return Some(msg!("{agent} does not find this skill.", agent = agent.title()));
        };

        match &skill.reason {
            Some(reason) if skill.entry.is_none() || is_cut(reason.code) => Some(msg!(
                "{agent} does not give its model this skill's description. {cause}",
                agent = agent.title(),
                cause = agent.explain(reason, &self.env)
            )),
            _ => self.general_obstacle(),
        }
    }

    /// For an answer that is about no skill in particular: what the model was not told.
    pub fn caveat(&self) -> Option<Phrase> {
        let agent = self.view.agent.title();
        let is_cut = |skill: &&Skill| skill.reason.as_ref().is_some_and(|reason| is_cut(reason.code));
        self.general_obstacle()
            .or(match self.view.skills.iter().filter(is_cut).count() {
                _ if self.listed().next().is_none() => Some(msg!("{agent} lists no skill to its model here.", agent)),
                0 => None,
                count => Some(msg!(
                    "Skills whose description {agent} does not give its model: {count}.",
                    agent,
                    count
                )),
            })
    }

    /// Why it can choose no skill by its description.
    fn general_obstacle(&self) -> Option<Phrase> {
        Some(msg!(
            "{agent} gives its model only the skills' names, so a description has no effect. It sends descriptions with {setting} in its settings.",
            agent = self.view.agent.title(),
            setting = self.view.descriptions_need?
        ))
    }

    /// Fails with the obstacle, if there is one.
    pub fn choosable(&self, real: &Path) -> Result<&Skill> {
        if let Some(why) = self.obstacle(real) {
            return Err(Error::Refused(why));
        }
        self.skill(real).ok_or_else(|| Error::NoSuchSkill(self.env.show(real)))
    }

    /// The listed skill whose file a path or a command names: in full, or else by its folder and its own name.
    pub fn reached_by(&self, text: &str) -> Option<&Skill> {
        let text = text.replace('\\', "/");
        let ways = |skill: &Skill| -> Vec<String> {
            let paths = skill.locations().chain([&skill.real]);
            paths.map(|path| paths::slashed(path)).collect()
        };
        let is_named_in_full = |skill: &&Skill| ways(skill).iter().any(|way| text.contains(way));
        // As in `cd FOLDER && cat SKILL.md`.
        let is_entered = |skill: &&Skill| {
            let folder = format!("/{}", paths::folder_name(&skill.path));
            let ends_a_path = |(at, _): (usize, &str)| {
                text[at + folder.len()..]
                    .trim_start_matches('/')
                    .starts_with([' ', ';', '"', '\'', '&'])
            };
            names_a_skills_file_alone(&text) && text.match_indices(&folder).any(ends_a_path)
        };
        let is_named_by_its_end = |skill: &&Skill| {
            let end = format!("{}/{}", paths::folder_name(&skill.path), paths::file_name(&skill.path));
            let starts_a_name =
                |(at, _): (usize, &str)| !text[..at].ends_with(|c: char| c.is_alphanumeric() || "-_.".contains(c));
            text.match_indices(&end).any(starts_a_name)
        };
        self.listed()
            .find(is_named_in_full)
            .or_else(|| self.listed().find(is_named_by_its_end))
            .or_else(|| self.listed().find(is_entered))
    }
}

/// Without a folder before it.
pub(super) fn names_a_skills_file_alone(command: &str) -> bool {
    crate::base::pattern!(r#"(?:^|[\s"'])(?:\./)?SKILL\.md"#).is_match(command)
}
