//! What has changed, by whomever, on one timeline.

use crate::advice::activity::{self, Group};
use crate::base::error::Result;
use crate::base::language::msg;
use crate::changes::agent_names;
use crate::edit::trash::{self, TrashItem};
use crate::edit::{Change, Journal};
use crate::os::environment::Environment;
use crate::review::{Ability, Level};
use crate::survey::Handle;
use crate::versions::history::{self, History, SkillId};
use crate::versions::news::{self, OutsideChange, OutsideKind};
use crate::versions::{self, compare};
use serde::Serialize;
use ts_rs::TS;

/// One page of the timeline takes this many outside events for each of its rows, since many can be one row.
const EVENTS_A_ROW: u32 = 20;
/// Only so many items have their lines counted.
const COUNTED: usize = 30;
/// Of each of those, so many skills are reviewed.
const REVIEWED: usize = 100;

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Activity {
    is_on: bool,
    /// Why the versions are not up to date.
    fault: Option<String>,
    news: Vec<OutsideItem>,
    /// The latest first.
    earlier: Vec<TimelineEntry>,
    has_more: bool,
}

#[derive(Serialize, TS)]
#[serde(tag = "by", rename_all = "kebab-case")]
pub enum TimelineEntry {
    Outside(OutsideItem),
    /// With what it put into the trash, as long as that is there.
    Us {
        change: Change,
        trashed: Vec<TrashItem>,
        /// Its files are erased, so it stays as it is.
        #[serde(rename = "isForgotten")]
        is_forgotten: bool,
    },
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct OutsideItem {
    title: String,
    /// What happened, in a few words.
    summary: String,
    #[ts(type = "number")]
    at: u64,
    /// The gravest first.
    changes: Vec<ChangedSkill>,
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct ChangedSkill {
    skill: SkillId,
    event: u32,
    name: String,
    path: String,
    root: String,
    /// For one that is there, to show it in the list.
    handle: Option<Handle>,
    kind: OutsideKind,
    /// The version to compare with, and to restore.
    before: Option<u32>,
    after: Option<u32>,
    is_loss: bool,
    is_by_git: bool,
    overwrites_an_edit: bool,
    /// A restore would take back a change of ours too.
    includes_ours: bool,
    can_restore: bool,
    /// The gravest thing that is new in it and needs a look. It is worked out only for the first of the news.
    to_look_at: Option<Ability>,
    /// What its files do not show.
    remarks: Vec<String>,
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct NewsCount {
    total: usize,
    has_a_loss: bool,
}

impl TimelineEntry {
    fn at(&self) -> u64 {
        match self {
            TimelineEntry::Outside(item) => item.at,
            TimelineEntry::Us { change, .. } => change.at,
        }
    }
}

pub fn news_count(env: &Environment) -> Result<NewsCount> {
    let groups = activity::grouped(news::load(env)?, true);
    Ok(NewsCount {
        total: groups.len(),
        has_a_loss: groups.iter().any(Group::is_loss),
    })
}

/// A store that fails leaves our own history to be shown.
pub fn of(env: &Environment, limit: u32, mut fault: Option<String>) -> Result<Activity> {
    let is_on = versions::is_on(env).unwrap_or(false);
    let outside = history::if_any(env, |history| {
        let news = if is_on { news::all(history)? } else { Vec::new() };
        let earlier = news::earlier(history, &news, limit * EVENTS_A_ROW)?;
        let has_more = history.outside_events(limit * EVENTS_A_ROW + 1)?.len() as u32 > limit * EVENTS_A_ROW;
        let items = |changes, is_news| {
            let groups = activity::grouped(changes, is_news).into_iter().enumerate();
            Vec::from_iter(groups.map(|(index, group)| item(env, history, &group, is_news && index < COUNTED)))
        };
        Ok((items(news, true), items(earlier, false), has_more))
    });
    let (news, outside, has_more) = outside.unwrap_or_else(|error| {
        fault = Some(env.message(&error));
        Default::default()
    });
    let mut earlier = Vec::from_iter(outside.into_iter().map(TimelineEntry::Outside));
    let in_the_trash = TrashItem::all(env)?;
    for entry in Journal::of(env).entries()?.take(limit as usize + 1) {
        let entry = entry?;
        let ids = trash::items_of(env, &entry.steps);
        earlier.push(TimelineEntry::Us {
            change: entry.shown(env),
            is_forgotten: Journal::of(env).is_forgotten(entry.change.id),
            trashed: in_the_trash
                .iter()
                .filter(|item| ids.contains(&item.id))
                .cloned()
                .collect(),
        });
    }
    earlier.sort_by_key(|entry| std::cmp::Reverse(entry.at()));
    let has_more = has_more || earlier.len() > limit as usize;
    earlier.truncate(limit as usize);
    Ok(Activity {
        is_on,
        fault,
        news,
        earlier,
        has_more,
    })
}

fn item(env: &Environment, history: &History, group: &Group, counts_lines: bool) -> OutsideItem {
    let summary = match &group.0[..] {
        [only] if only.branch.is_none() => match only.kind {
            OutsideKind::Gone => msg!("Removed outside Skillscope"),
            OutsideKind::Unloaded => msg!(
                "No longer loaded by {agents}",
                agents = agent_names(activity::losers(only))
            ),
            OutsideKind::Changed => match counts_lines.then(|| line_counts(env, history, only)).flatten() {
                Some((added, removed)) => msg!("Changed outside Skillscope, +{added} −{removed} lines", added, removed),
                None => msg!("Changed outside Skillscope"),
            },
            OutsideKind::New => msg!("Added outside Skillscope"),
            OutsideKind::Moved => msg!("Moved or renamed"),
            OutsideKind::Unreadable => msg!("Cannot be read"),
        },
        _ => group.tally(),
    };
    OutsideItem {
        title: env.translate(group.title(env)),
        summary: env.translate(summary),
        at: group.at(),
        changes: Vec::from_iter(group.0.iter().enumerate().map(|(index, change)| {
            ChangedSkill {
                to_look_at: (counts_lines && index < REVIEWED)
                    .then(|| to_look_at(history, change))
                    .flatten(),
                ..changed_skill(env, change)
            }
        })),
    }
}

/// `None` also where the versions cannot be read, which the diff then says.
fn to_look_at(history: &History, change: &OutsideChange) -> Option<Ability> {
    let new = compare::what_is_new(history, &change.skill, [change.worth_restoring(), change.after]).ok()?;
    let open = new
        .points
        .iter()
        .find(|point| point.level == Level::Look && !point.accepted);
    open.map(|point| point.kind)
}

/// Added and removed. `None` where no line has changed, or the versions cannot be read, which the diff then says.
fn line_counts(env: &Environment, history: &History, change: &OutsideChange) -> Option<(usize, usize)> {
    let files = compare::differences(env, history, &change.skill, [change.worth_restoring(), change.after]).ok()?;
    let changed = || {
        files
            .iter()
            .flat_map(|file| file.rows.iter().flatten())
            .filter(|row| row.changed)
    };
    let counts = (
        changed().filter(|row| row.new.is_some()).count(),
        changed().filter(|row| row.old.is_some()).count(),
    );
    (counts != (0, 0)).then_some(counts)
}

fn changed_skill(env: &Environment, change: &OutsideChange) -> ChangedSkill {
    use OutsideKind::{Changed, Gone, Unloaded, Unreadable};
    let skill = &change.skill;
    let mut remarks = Vec::new();
    if let Some(from) = &change.moved_from {
        remarks.push(msg!("It was at {path}.", path = env.show_from_home(from)));
    }
    if change.includes_ours {
        remarks.push(msg!("You have changed it in Skillscope since. This comparison includes that, and a restore would take it back too."));
    }
    let had_it = activity::losers(change);
    if change.kind == Gone && change.branch.is_none() && skill.state.is_gone && !had_it.is_empty() {
        remarks.push(msg!("{agents} had it.", agents = agent_names(had_it)));
    }
    for (agent, why) in &change.lost_by {
        remarks.push(msg!(
            "{agent} no longer loads it. {why}",
            agent = agent.title(),
            why = *why
        ));
    }
    if let Some(unreadable) = skill.unreadable.as_ref().filter(|_| change.kind == Unreadable) {
        remarks.push(msg!(
            "{why} So we cannot tell whether the skill is still there.",
            why = unreadable.why
        ));
    }
    if let Some(owner) = &skill.place.owner {
        remarks.push(msg!("It belongs to something else ({owner}).", owner = *owner));
    }
    let lacks_a_link = || skill.links.iter().any(|link| !crate::os::files::is_present(&link.at));
    let before = change.worth_restoring();
    let is_in_sight = skill.place.is_reached_from(&env.project);
    let differs_now = skill.state.is_gone || before != Some(skill.state.version);
    let can_restore = match change.kind {
        Gone | Changed => differs_now,
        Unloaded => lacks_a_link(),
        Unreadable => true,
        _ => false,
    };
    ChangedSkill {
        skill: skill.id,
        event: change.event,
        name: skill.name.clone(),
        path: env.show_from_home(&change.path),
        root: env.show_from_home(&skill.place.root),
        handle: (!skill.state.is_gone && skill.unreadable.is_none() && is_in_sight)
            .then(|| Handle::of(&skill.file_at(skill.path()))),
        kind: change.kind,
        before,
        after: change.after,
        is_loss: change.is_loss(),
        is_by_git: change.branch.is_some(),
        overwrites_an_edit: change.overwritten.is_some(),
        includes_ours: change.includes_ours,
        to_look_at: None,
        can_restore: can_restore && skill.place.owner.is_none(),
        remarks: remarks.into_iter().map(|remark| env.translate(remark)).collect(),
    }
}
