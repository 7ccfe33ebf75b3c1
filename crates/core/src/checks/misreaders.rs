//! Which agents a finding affects, by having each of them read the file as it is and as it would be once fixed.

use super::{Fix, Hit, Subject};
use crate::base::paths;
use crate::base::reason::{Code, Reason};
use crate::disk::{Disk, Document};
use crate::model::{AgentId, Skill, Status};
use std::path::Path;
use std::sync::Arc;

/// A skill's file, whose contents need not be those on the disk.
pub struct Sample<'a> {
    disk: &'a Disk,
    real: &'a Path,
    bytes: &'a [u8],
    /// Decoded, so that a fault of the encoding does not cover up one of the text.
    text: &'a str,
}

struct Reading {
    result: Option<(Status, String, Option<Arc<str>>)>,
    /// Why it rejects the file, or drops its frontmatter.
    refusal: Option<Reason>,
}

impl<'a> Sample<'a> {
    pub fn of(skill: &'a Subject) -> Self {
        Self {
            disk: skill.disk,
            real: skill.real,
            bytes: &skill.bytes,
            text: &skill.text,
        }
    }

    /// Whether any agent that loads the file would not load one of these bytes.
    pub fn is_lost_with(&self, bytes: &[u8]) -> bool {
        let (before, after) = (document(self.bytes), document(bytes));
        let loads = |agent, document| {
            self.read_by(agent, document)
                .result
                .is_some_and(|(status, ..)| status.is_loaded())
        };
        AgentId::built_in().any(|agent| loads(agent, &before) && !loads(agent, &after))
    }

    fn read_by(&self, agent: AgentId, document: &Document) -> Reading {
        let mut skill = Skill::unread(paths::folder_name(self.real), self.real.into(), self.real.into(), 0);
        match agent.rules().read(self.disk, document, &mut skill) {
            Ok(()) => Reading {
                refusal: skill
                    .warnings
                    .into_iter()
                    .find(|warning| matches!(warning.code, Code::FrontmatterDiscarded | Code::RestDiscarded)),
                result: Some((skill.status, skill.name, skill.description)),
            },
            Err(reason) => Reading {
                result: None,
                refusal: Some(reason),
            },
        }
    }

    /// Those that stumble over the hit's line, or would read the file otherwise once it is fixed.
    pub fn misreaders(&self, hit: &Hit) -> Vec<AgentId> {
        let (before, after) = match &hit.fix {
            Some((_, Fix::Bytes(fixed))) => (document(self.bytes), Some(document(fixed))),
            Some((_, Fix::Text(fixed))) => (document(self.text.as_bytes()), Some(document(fixed.as_bytes()))),
            _ => (document(self.text.as_bytes()), None),
        };
        let is_affected = |agent: &AgentId| {
            let now = self.read_by(*agent, &before);
            let then = after.as_ref().map(|after| self.read_by(*agent, after));
            let stumbles_here = now
                .refusal
                .as_ref()
                .is_some_and(|refusal| refusal.line == Some(hit.line));
            let cause = |reading: &Reading| reading.refusal.as_ref().map(|refusal| refusal.code);
            stumbles_here || then.is_some_and(|then| then.result != now.result || cause(&then) != cause(&now))
        };
        AgentId::recorded().filter(is_affected).collect()
    }

    /// Those that reject the file or drop its frontmatter. Their parsers differ on which line is at fault.
    pub fn refusers(&self) -> Vec<AgentId> {
        let document = document(self.text.as_bytes());
        AgentId::recorded()
            .filter(|agent| self.read_by(*agent, &document).refusal.is_some())
            .collect()
    }
}

fn document(bytes: &[u8]) -> Document {
    Document::new(bytes, bytes.len() as u64)
}
