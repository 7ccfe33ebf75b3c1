//! The list for one agent and the matrix for all, and how either changed since it was last sent.

use crate::base::error::Result;
use crate::base::reason::Code;
use crate::base::{sentences, text};
use crate::disk::built_in;
use crate::model::{AgentId, Root, RootKind, Scope, Skill, Status, View};
use crate::sources::origins::Origins;
use crate::survey::{Handle, Survey};
use foldhash::{HashMap, HashMapExt};
use rayon::prelude::*;
use serde::Serialize;
use std::ffi::OsStr;
use std::path::Path;
use std::sync::Arc;

use ts_rs::TS;

#[derive(Clone, PartialEq, Serialize, TS)]
pub struct Group {
    pub root: Handle,
    pub title: String,
    pub path: String,
    pub kind: RootKind,
    pub exists: bool,
}

#[derive(Clone, PartialEq, Serialize, TS)]
pub struct Cell {
    pub status: Status,
    /// A word for a listing that is less than whole, or for the first warning.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub warning: Option<&'static str>,
}

#[derive(Clone, PartialEq, Serialize, TS)]
pub struct Row {
    pub id: Handle,
    pub name: String,
    pub description: Arc<str>,
    pub group: usize,
    /// One for each agent asked about; `None` where that agent never comes across the skill.
    pub cells: Vec<Option<Cell>>,
    /// Shown in place of the description, for a skill that was not read.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub cause: Option<String>,
    /// How many copies it shadows.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub wins: Option<usize>,
    /// The package, plugin or repository that it came from.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub origin: Option<String>,
}

/// The rows from `start` on replace all but the last `keep` of those that the window has.
#[derive(Serialize, TS)]
pub struct RowsUpdate {
    pub revision: u32,
    pub groups: Vec<Group>,
    pub start: usize,
    pub keep: usize,
    pub rows: Vec<Row>,
}

impl RowsUpdate {
    pub fn between(old: &[Row], new: &[Row], groups: Vec<Group>, revision: u32) -> Self {
        let start = old.iter().zip(new).take_while(|(old, new)| old == new).count();
        let keep = old[start..]
            .iter()
            .rev()
            .zip(new[start..].iter().rev())
            .take_while(|(old, new)| old == new)
            .count();
        Self {
            revision,
            groups,
            start,
            keep,
            rows: new[start..new.len() - keep].to_vec(),
        }
    }
}

fn cell(skill: &Skill, language: crate::base::language::Language) -> Cell {
    let partial = skill.reason.as_ref().filter(|_| skill.status == Status::Listed);
    let first = skill.warnings.first().filter(|_| skill.status.is_loaded()).or(partial);
    Cell {
        status: skill.status,
        warning: first.map(|reason| sentences::tag(reason.code, language)),
    }
}

impl Survey {
    pub(super) fn rows(&self, agent: Option<AgentId>, most: usize) -> Result<(Vec<Group>, Vec<Row>)> {
        let origins = Origins::read(self);
        Ok(match agent {
            Some(agent) => self.list(self.view(agent)?, &origins, most),
            None => self.matrix(&origins, most),
        })
    }

    fn group(&self, root: &Root) -> Group {
        Group {
            root: Handle::of(&root.path),
            title: self.place.word(root.heading()),
            path: if root.path == Path::new(built_in::ROOT) {
                String::new()
            } else {
                self.place.show(&root.path)
            },
            kind: root.kind,
            exists: root.exists,
        }
    }

    fn row(&self, skill: &Skill, root: &Root, group: usize, origins: &Origins) -> Row {
        let shown = crate::base::secrets::mask(skill.described());
        let whole = skill
            .description
            .clone()
            .filter(|whole| whole.len() <= 2_000 && **whole == *shown);
        let description = whole.unwrap_or_else(|| text::cut(shown.trim(), 2_000, "…").into());
        let (id, name, origin) = (
            Handle::of(&skill.path),
            text::cut(&skill.name, 200, "…"),
            origins.of(skill, root),
        );
        Row {
            id,
            name,
            description,
            group,
            cells: Vec::new(),
            cause: None,
            wins: None,
            origin,
        }
    }

    fn list(&self, view: &View, origins: &Origins, most: usize) -> (Vec<Group>, Vec<Row>) {
        let mut wins: HashMap<&OsStr, usize> = HashMap::new();
        for reason in view
            .skills
            .iter()
            .filter_map(|skill| skill.reason.as_ref())
            .filter(|reason| matches!(reason.code, Code::NameTaken | Code::NameBuiltIn))
        {
            reason
                .path
                .iter()
                .for_each(|winner| *wins.entry(winner.as_os_str()).or_default() += 1);
        }
        let row = |skill: &Skill| Row {
            cells: vec![Some(cell(skill, self.place.language))],
            cause: skill
                .reason
                .as_ref()
                .filter(|_| !skill.status.is_accepted())
                .map(|reason| self.place.word(view.agent.explain(reason, &self.place))),
            wins: wins.get(skill.path.as_os_str()).copied(),
            ..self.row(skill, view.root_of(skill), skill.root, origins)
        };
        (
            view.roots.iter().map(|root| self.group(root)).collect(),
            view.skills.iter().take(most).map(row).collect(),
        )
    }

    /// One row for each file, under the root where it really lies.
    fn matrix(&self, origins: &Origins, most: usize) -> (Vec<Group>, Vec<Row>) {
        let mut roots: Vec<(&Root, AgentId)> = self
            .views
            .iter()
            .flat_map(|view| view.roots.iter().map(|root| (root, view.agent)))
            .collect();
        // A folder that several agents read is named after the one it belongs to.
        let is_own = |(root, agent): &(&Root, AgentId)| root.path.starts_with(agent.rules().folder(&self.place));
        roots.sort_by_key(|entry| {
            (
                entry.0.scope == Scope::User,
                entry.0.kind != RootKind::Shared,
                entry.0.kind != RootKind::Standard,
                !is_own(entry),
            )
        });
        let (mut groups, mut group_of) = (Vec::new(), HashMap::new());
        for entry @ (root, agent) in &roots {
            group_of.entry(root.path.as_os_str()).or_insert_with(|| {
                let mut group = self.group(root);
                if is_own(entry) && root.kind == RootKind::Standard && root.scope == Scope::User && root.label.is_none()
                {
                    group.title = self.place.word(agent.title());
                }
                groups.push(group);
                groups.len() - 1
            });
        }
        let mut by_file: HashMap<&OsStr, Vec<Option<&Skill>>> = HashMap::new();
        for (column, view) in self.views.iter().enumerate() {
            for skill in &view.skills {
                by_file
                    .entry(skill.real.as_os_str())
                    .or_insert_with(|| vec![None; self.views.len()])[column] = Some(skill);
            }
        }
        let row = |skills: Vec<Option<&Skill>>| {
            let seen = || {
                self.views
                    .iter()
                    .zip(&skills)
                    .filter_map(|(view, skill)| Some((view, (*skill)?)))
            };
            let (view, skill) = seen().min_by_key(|(_, skill)| {
                (
                    skill.path.as_os_str() != skill.real.as_os_str(),
                    !skill.status.is_accepted(),
                )
            })?;
            let root = view.root_of(skill);
            let cells = skills
                .iter()
                .map(|skill| skill.map(|skill| cell(skill, self.place.language)))
                .collect();
            Some(Row {
                cells,
                ..self.row(skill, root, group_of[root.path.as_os_str()], origins)
            })
        };
        let mut rows: Vec<_> = by_file
            .into_values()
            .collect::<Vec<_>>()
            .into_par_iter()
            .filter_map(row)
            .collect();
        rows.par_sort_unstable_by(|a, b| (a.group, a.id.text()).cmp(&(b.group, b.id.text())));
        rows.truncate(most);
        (groups, rows)
    }
}
