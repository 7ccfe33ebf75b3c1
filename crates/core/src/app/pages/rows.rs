//! The list for one agent and the one for all, and how either changed since it was last sent.

use crate::advice::verdicts::{self, Action};
use crate::app::snapshot::Snapshot;
use crate::base::error::Result;
use crate::base::language::Language;
use crate::base::mutex::locked;
use crate::base::reason::Code;
use crate::base::{sentences, text};
use crate::disk::built_in;
use crate::model::{AgentId, Root, RootKind, Scope, Skill, Status, View};
use crate::sources::origins::Origins;
use crate::store::shelf::Shelf;
use crate::survey::{Handle, Survey};
use foldhash::{HashMap, HashMapExt};
use rayon::prelude::*;
use serde::Serialize;
use std::ffi::OsStr;
use std::path::Path;
use std::sync::{Arc, Mutex};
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
    /// Where switching is the one plain thing to do with it, whether that switches it on.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub switch: Option<bool>,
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
    /// The most that it adds to a request of any of these agents.
    pub tokens: u32,
    /// In the list for all agents, the other files of its name.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[ts(optional, as = "Option<_>")]
    pub copies: Vec<RowCopy>,
    /// How many copies it shadows.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub wins: Option<usize>,
    /// The package, plugin or repository that it came from.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub origin: Option<Origin>,
}

#[derive(Clone, PartialEq, Serialize, TS)]
pub struct Origin {
    /// The same in every language.
    key: String,
    title: String,
}

/// Another file of a row's name.
#[derive(Clone, PartialEq, Serialize, TS)]
pub struct RowCopy {
    id: Handle,
    description: Arc<str>,
    group: usize,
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
    fn between(old: &[Row], new: &[Row], groups: Vec<Group>, revision: u32) -> Self {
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

/// The rows that the window holds, so that only a difference need be sent.
#[derive(Default)]
pub struct SentRows(Mutex<Option<Sent>>);

struct Sent {
    agent: Option<AgentId>,
    revision: u32,
    rows: Vec<Row>,
}

struct Table {
    groups: Vec<Group>,
    rows: Vec<Row>,
}

impl SentRows {
    /// `agent` is `None` for all agents. `have` is the revision that the window says it holds.
    pub fn update(
        &self,
        snapshot: &Snapshot,
        agent: Option<AgentId>,
        have: Option<u32>,
        most: Option<usize>,
    ) -> Result<RowsUpdate> {
        let survey = snapshot.with(agent);
        let origins = Origins::read(survey);
        let most = most.unwrap_or(usize::MAX);
        let Table { groups, rows } = match agent {
            Some(agent) => list(survey, survey.view(agent)?, &origins, most),
            None => of_all(survey, &origins, most),
        };
        let mut sent = locked(&self.0);
        let old: &[Row] = match &*sent {
            Some(sent) if sent.agent == agent && Some(sent.revision) == have => &sent.rows,
            _ => &[],
        };
        let revision = snapshot.revision;
        let update = RowsUpdate::between(old, &rows, groups, revision);
        *sent = Some(Sent { agent, revision, rows });
        Ok(update)
    }
}

fn cell(view: &View, skill: &Skill, language: Language) -> Cell {
    let warning = if skill.status == Status::Listed {
        // A listed skill has a reason only if its listing is less than whole.
        skill.warnings.first().or(skill.reason.as_ref())
    } else if skill.status.is_loaded() {
        skill.warnings.first()
    } else {
        None
    };
    let switch = match verdicts::actions(view, skill).first() {
        Some(Action::SwitchOn) if skill.status != Status::Listed => Some(true),
        Some(Action::SwitchOff) if skill.status == Status::Listed && warning.is_none() => Some(false),
        _ => None,
    };
    Cell {
        switch,
        status: skill.status,
        warning: warning.map(|reason| sentences::tag(reason.code, language)),
    }
}

fn cause(survey: &Survey, view: &View, skill: &Skill) -> Option<String> {
    let reason = skill.reason.as_ref().filter(|_| !skill.status.is_accepted())?;
    Some(survey.env.translate(view.agent.explain(reason, &survey.env)))
}

fn group_of_root(survey: &Survey, root: &Root) -> Group {
    Group {
        root: Handle::of(&root.path),
        title: survey.env.translate(root.heading()),
        path: if root.path == Path::new(built_in::ROOT) {
            String::new()
        } else {
            survey.env.show(&root.path)
        },
        kind: root.kind,
        exists: root.exists,
    }
}

fn bare_row(skill: &Skill, root: &Root, group: usize, origins: &Origins, language: Language) -> Row {
    let shown = crate::base::secrets::mask(skill.described());
    let whole = skill
        .description
        .clone()
        .filter(|whole| whole.len() <= 2_000 && **whole == *shown);
    let description = whole.unwrap_or_else(|| text::cut(shown.trim(), 2_000, "…").into());
    Row {
        id: Handle::of(&skill.path),
        name: text::cut(&skill.name, 200, "…"),
        description,
        group,
        cells: Vec::new(),
        cause: None,
        tokens: skill.tokens(),
        copies: Vec::new(),
        wins: None,
        origin: origins.of(skill, root).map(|origin| Origin {
            key: origin.english(),
            title: origin.to(language),
        }),
    }
}

fn list(survey: &Survey, view: &View, origins: &Origins, most: usize) -> Table {
    let env = &survey.env;
    let mut wins: HashMap<&OsStr, usize> = HashMap::new();
    for reason in view.skills.iter().filter_map(|skill| skill.reason.as_ref()) {
        if matches!(reason.code, Code::NameTaken | Code::NameBuiltIn)
            && let Some(winner) = &reason.path
        {
            *wins.entry(winner.as_os_str()).or_default() += 1;
        }
    }
    let row = |skill: &Skill| Row {
        cells: vec![Some(cell(view, skill, env.language))],
        cause: cause(survey, view, skill),
        wins: wins.get(skill.path.as_os_str()).copied(),
        ..bare_row(skill, view.root_of(skill), skill.root, origins, env.language)
    };
    Table {
        groups: view.roots.iter().map(|root| group_of_root(survey, root)).collect(),
        rows: view.skills.par_iter().take(most).map(row).collect(),
    }
}

/// One row for each name, under the root where its main copy really lies.
fn of_all(survey: &Survey, origins: &Origins, most: usize) -> Table {
    let mut roots: Vec<(&Root, AgentId)> = survey
        .views
        .iter()
        .flat_map(|view| view.roots.iter().map(|root| (root, view.agent)))
        .collect();
    // A folder that several agents read is named after the one it belongs to.
    let is_own = |(root, agent): &(&Root, AgentId)| root.path.starts_with(agent.rules().folder(&survey.env));
    // With the home open as the project, an agent may call the user's folders the project's.
    let first = if survey.env.project == survey.env.real_home {
        Scope::User
    } else {
        Scope::Project
    };
    roots.sort_by_key(|entry| {
        (
            entry.0.scope != first,
            entry.0.kind != RootKind::Shared,
            entry.0.kind != RootKind::Standard,
            !is_own(entry),
        )
    });
    let mut groups = Vec::new();
    let mut group_of = HashMap::new();
    for entry @ (root, agent) in &roots {
        group_of.entry(root.path.as_os_str()).or_insert_with(|| {
            let mut group = group_of_root(survey, root);
            if is_own(entry) && root.kind == RootKind::Standard && root.scope == Scope::User && root.label.is_none() {
                group.title = survey.env.translate(agent.title());
            }
            groups.push(group);
            groups.len() - 1
        });
    }
    // A shelved skill is not the project's own, though a link there may be every agent's way to it.
    let shelf = Root {
        exists: true,
        ..Root::new(Shelf::folder(&survey.env), RootKind::Shelf, Scope::User)
    };
    let real_shelf = survey.disk.real(&shelf.path);
    if survey.disk.exists(&real_shelf) {
        group_of.entry(shelf.path.as_os_str()).or_insert_with(|| {
            groups.push(group_of_root(survey, &shelf));
            groups.len() - 1
        });
    }
    let mut by_file: HashMap<&OsStr, Vec<Option<&Skill>>> = HashMap::new();
    for (column, view) in survey.views.iter().enumerate() {
        for skill in &view.skills {
            by_file
                .entry(skill.real.as_os_str())
                .or_insert_with(|| vec![None; survey.views.len()])[column] = Some(skill);
        }
    }
    let row = |skills: Vec<Option<&Skill>>| {
        let seen = || {
            survey
                .views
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
        let root = if skill.real.starts_with(&real_shelf) {
            &shelf
        } else {
            view.root_of(skill)
        };
        let cells = skills
            .iter()
            .zip(&survey.views)
            .map(|(skill, view)| skill.map(|skill| cell(view, skill, survey.env.language)))
            .collect();
        // An agent's refusal says more than the description, and so does the reason why none loads it.
        let refused = seen().find(|(_, skill)| matches!(skill.status, Status::Rejected | Status::Unknown));
        let (judge, judged) = refused.unwrap_or((view, skill));
        let is_unread = refused.is_some() || seen().all(|(_, skill)| !skill.status.is_accepted());
        Some(Row {
            cells,
            cause: is_unread.then(|| cause(survey, judge, judged)).flatten(),
            tokens: seen().map(|(_, skill)| skill.tokens()).max()?,
            ..bare_row(
                skill,
                root,
                group_of[root.path.as_os_str()],
                origins,
                survey.env.language,
            )
        })
    };
    let mut rows: Vec<_> = by_file
        .into_values()
        .collect::<Vec<_>>()
        .into_par_iter()
        .filter_map(row)
        .collect();
    rows.par_sort_unstable_by(|a, b| (a.group, a.id.text()).cmp(&(b.group, b.id.text())));
    let mut rows = folded(rows);
    rows.truncate(most);
    Table { groups, rows }
}

/// The copies of a name become one row, which has each agent's best verdict. A copy that some agent loads leads it.
fn folded(rows: Vec<Row>) -> Vec<Row> {
    let readers = |row: &Row| {
        row.cells
            .iter()
            .flatten()
            .filter(|cell| cell.status.is_loaded())
            .count()
    };
    let mut leaders: HashMap<&str, usize> = HashMap::new();
    for (index, row) in rows.iter().enumerate() {
        let leader = leaders.entry(&row.name).or_insert(index);
        if readers(row) > readers(&rows[*leader]) {
            *leader = index;
        }
    }
    let leaders: Vec<_> = rows.iter().map(|row| leaders[&*row.name]).collect();
    let mut rows: Vec<_> = rows.into_iter().map(Some).collect();
    for (index, leader) in leaders
        .into_iter()
        .enumerate()
        .filter(|(index, leader)| index != leader)
    {
        let (Some(copy), Some(row)) = (rows[index].take(), &mut rows[leader]) else {
            continue;
        };
        for (best, cell) in row.cells.iter_mut().zip(copy.cells) {
            if cell
                .as_ref()
                .is_some_and(|cell| best.as_ref().is_none_or(|best| cell.status < best.status))
            {
                *best = cell;
            }
        }
        row.tokens = row.tokens.max(copy.tokens);
        if row.cells.iter().flatten().all(|cell| cell.status.is_accepted()) {
            row.cause = None;
        }
        row.copies.push(RowCopy {
            id: copy.id,
            description: copy.description,
            group: copy.group,
        });
    }
    rows.into_iter().flatten().collect()
}
