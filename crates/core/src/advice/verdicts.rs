//! Each agent's verdict on one skill in words, with what the user can do about it.

use crate::agents::{Rule, Switch};
use crate::base::error::Result;
use crate::base::language::Phrase;
use crate::base::language::msg;
use crate::base::reason::{Code, Reason};
use crate::base::sentences;
use crate::changes::Copies;
use crate::checks::{Severity, Subject};
use crate::model::{AgentId, RootKind, Scope, Skill, Status, View, words};
use crate::store::shelf::{Shelf, Shelved};
use crate::survey::{Handle, Survey, Target};
use serde::Serialize;
use ts_rs::TS;

/// What one agent does with one skill, and why, in words.
#[derive(Clone, Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Verdict {
    pub agent: AgentId,
    /// The copy that it is about.
    pub skill: Handle,
    /// `None` if the agent never comes across the skill.
    pub status: Option<Status>,
    /// The verdict in one sentence.
    pub headline: String,
    /// What decided it.
    pub cause: Option<Message>,
    /// What is amiss, but does not decide it.
    pub warnings: Vec<Message>,
    /// How the agent reaches it, in a sentence, where that is by a copy or not by the way asked about.
    pub through: Option<String>,
    /// The link in the agent's own folder by which it has the skill, as sharing makes them.
    pub link: Option<Handle>,
    /// The other copies of its name, in the agent's order.
    pub namesakes: Vec<Namesake>,
    /// An estimate of what the skill adds to every request.
    pub tokens: u32,
    /// The plugin that it comes with, if that can be switched.
    pub plugin: Option<String>,
    /// The likeliest first.
    pub actions: Vec<Action>,
}

/// A cause or a warning, in words.
#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct Message {
    /// `None` where no reason of the agent's is behind it.
    pub code: Option<Code>,
    /// A few words for a label.
    pub tag: String,
    pub text: String,
    /// The settings or ignore file concerned.
    pub file: Option<Handle>,
}

/// Another skill of the same name in the same agent.
#[derive(Clone, Debug, Serialize, TS)]
pub struct Namesake {
    pub id: Handle,
    /// As people read it.
    pub path: String,
    pub status: Status,
}

/// Something that the user can do about a verdict.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, TS)]
#[serde(rename_all = "kebab-case")]
pub enum Action {
    /// Switch it off in this agent's settings.
    SwitchOff,
    SwitchOn,
    /// Keep it on in this project, beside its sets.
    KeepOn,
    /// Keep it out of the prompt.
    Hide,
    /// Let it into the prompt again.
    Unhide,
    /// Put it where this agent reads it.
    Share,
    /// Make this copy win over its namesakes.
    Prefer,
    Rename,
    CopyAndRename,
    /// Apply the checks' fixes.
    Fix,
    Edit,
    /// Have the agent trust the project.
    Trust,
    Trash,
    Move,
    /// Switch off the plugin that it comes with.
    SwitchPluginOff,
    /// Switch on the plugin that it comes with.
    SwitchPluginOn,
}

pub fn message(survey: &Survey, agent: AgentId, reason: &Reason) -> Message {
    let names_a_skill = matches!(
        reason.code,
        Code::NameTaken
            | Code::NameBuiltIn
            | Code::NameContested
            | Code::ListedTwice
            | Code::Nested
            | Code::LinkLoop
            | Code::SettingsLocked
            | Code::NobodyReads
            | Code::Shelved
            | Code::NameByChance
            | Code::LinkLeavesRoot
            | Code::CopyBehind
            | Code::CopyEdited
    );
    let file = reason
        .path
        .as_deref()
        .filter(|path| !names_a_skill && survey.disk.exists(path))
        .map(Handle::of);
    Message {
        code: Some(reason.code),
        tag: sentences::tag(reason.code, survey.env.language).into(),
        text: survey.env.translate(agent.explain(reason, &survey.env)),
        file,
    }
}

/// One verdict for each agent of the survey. For a whole name, each is on the copy that fares best in that agent.
pub fn verdicts(survey: &Survey, skill: &Handle, copies: Copies) -> Result<Vec<Verdict>> {
    let target = survey.target(skill)?;
    let verdict = |view: &View| {
        let namesakes = survey
            .named(&target.name)
            .filter(|(own, _)| copies == Copies::EveryOneOfItsName && own.agent == view.agent);
        match view
            .skill(&target.real)
            .into_iter()
            .chain(namesakes.map(|(_, skill)| skill))
            .min_by_key(|skill| skill.status)
        {
            Some(skill) if skill.real == target.real => seen(survey, view, skill, &target),
            Some(copy) => seen(survey, view, copy, &Target::of(copy)),
            None => unseen(survey, view, &target),
        }
    };
    Ok(survey.views.iter().map(verdict).collect())
}

fn seen(survey: &Survey, view: &View, skill: &Skill, target: &Target) -> Verdict {
    let agent = view.agent;
    let is_namesake = |other: &&Skill| {
        other.name == skill.name && other.real != skill.real && skill.status.claims_name() && other.status.claims_name()
    };
    let namesake = |other: &Skill| Namesake {
        id: Handle::of(&other.path),
        path: survey.env.show(&other.path),
        status: other.status,
    };
    let root = view.root_of(skill);
    let is_shared = root.path == agent.rules().own_root(&survey.env, root.scope)
        && root.kind == RootKind::Standard
        && survey.disk.link_target(skill.folder()).is_some()
        && survey.verdicts(&skill.real).any(|(_, other)| other.path == other.real);
    let verdict = Verdict {
        agent,
        skill: Handle::of(&target.path),
        status: Some(skill.status),
        headline: survey.env.translate(words::headline(skill, agent.title())),
        cause: skill.reason.as_ref().map(|reason| message(survey, agent, reason)),
        warnings: skill
            .warnings
            .iter()
            .map(|reason| message(survey, agent, reason))
            .collect(),
        through: way_to(survey, view, skill, target).map(|way| survey.env.translate(way)),
        link: is_shared.then(|| Handle::of(&skill.path)),
        namesakes: view.skills.iter().filter(is_namesake).map(namesake).collect(),
        tokens: skill.tokens(),
        plugin: view.plugin_of(skill).map(str::to_owned),
        actions: can_be_fixed(survey, skill)
            .then_some(Action::Fix)
            .into_iter()
            .chain(actions(view, skill))
            .collect(),
    };
    if skill.has_code(Code::Shelved) {
        on_the_shelf(survey, skill, verdict)
    } else {
        verdict
    }
}

fn way_to(survey: &Survey, view: &View, skill: &Skill, asked: &Target) -> Option<Phrase> {
    let path = survey.env.show(&view.root_of(skill).path);
    if skill.warnings.iter().any(|warning| warning.code == Code::CopyBehind) {
        Some(msg!("Through a copy in {path}.", path))
    } else if survey.is_kept_copy(&skill.path) {
        Some(msg!("Through a copy in {path}, which is kept current.", path))
    } else if skill.path == asked.path {
        None
    } else if skill.path == skill.real {
        Some(msg!("From {path}.", path))
    } else {
        Some(msg!("Through a link in {path}.", path))
    }
}

/// A switch by path cannot name a skill there, so it is in the shelf's record, and the skill is not linked in.
fn on_the_shelf(survey: &Survey, skill: &Skill, mut verdict: Verdict) -> Verdict {
    let Survey { disk, env, .. } = survey;
    let agent = verdict.agent;
    // Records that cannot be read are reported with the sets.
    let shelf = Shelf::on(disk, env).unwrap_or_default();
    let is_off =
        |shelved: &Shelved| shelved.off.contains(agent.id()) && disk.real(&shelved.at.join("SKILL.md")) == skill.real;
    if agent.rules().switch_reach() == Switch::OneCopy && shelf.skills.values().any(is_off) {
        let text = env.translate(msg!(
            "You have switched it off in {agent}, so no project links it in for {agent}.",
            agent = agent.title()
        ));
        verdict.cause = verdict.cause.map(|cause| Message { text, ..cause });
        verdict.actions.push(Action::SwitchOn);
    } else if agent.rules().is_served_by_projects()
        && crate::sets::chosen(&disk.fresh(), env).is_ok_and(|sets| !sets.is_empty())
    {
        verdict.actions.push(Action::KeepOn);
    }
    verdict
}

/// Whether the agent stumbles over the file, and a check knows the fix.
fn can_be_fixed(survey: &Survey, skill: &Skill) -> bool {
    let mut codes = skill.reason.iter().chain(&skill.warnings).map(|reason| reason.code);
    let stumbles = skill.status == Status::Rejected
        || codes.any(|code| {
            matches!(
                code,
                Code::WrongFileName | Code::FrontmatterDiscarded | Code::RestDiscarded
            )
        });
    let has_fix = |bytes| {
        Subject::new(survey, &survey.disk, &skill.real, bytes)
            .hits()
            .any(|(check, hit)| check.severity == Severity::Error && hit.fix.is_some())
    };
    stumbles && survey.disk.read(&skill.real).is_ok_and(has_fix)
}

fn unseen(survey: &Survey, view: &View, target: &Target) -> Verdict {
    let agent = view.agent;
    let name = view.agent.title();
    let own = [Scope::User, Scope::Project].map(|scope| survey.env.show(&agent.rules().own_root(&survey.env, scope)));
    let folder = survey
        .env
        .show(crate::base::paths::parent(&survey.skill_path(&target.path)));
    let is_certain = agent.rules().knows(Rule::OtherFolders);
    let text = match view
        .skills
        .iter()
        .find(|skill| skill.name == target.name && skill.status.is_loaded())
    {
        Some(other) => msg!(
            "{name} does not read {folder}. It has another {other}, at {path}.",
            name,
            folder,
            other = target.name,
            path = survey.env.show(&other.path)
        ),
        None if !is_certain => msg!(
            "{name} is not known to read {folder}. Its own folder is {user}.",
            name,
            folder,
            user = own[usize::from(!agent.rules().has_root(&survey.env, Scope::User))]
        ),
        None if !agent.rules().has_root(&survey.env, Scope::Project) => {
            msg!(
                "{name} does not read {folder}. Its own folder is {user}.",
                name,
                folder,
                user = own[0]
            )
        }
        None => msg!(
            "{name} does not read {folder}. Its own folders are {user} and {project}.",
            name,
            folder,
            user = own[0],
            project = own[1]
        ),
    };
    let can_share = survey.disk.exists(&target.real)
        && !view
            .skills
            .iter()
            .any(|skill| skill.name == target.name && skill.status.is_loaded());
    Verdict {
        agent,
        skill: Handle::of(&target.path),
        status: None,
        headline: survey.env.translate(if is_certain {
            msg!("{name} does not see this skill.", name)
        } else {
            msg!("{name} may not see this skill.", name)
        }),
        cause: Some(Message {
            code: None,
            tag: survey.env.translate(msg!("Not seen")),
            text: survey.env.translate(text),
            file: None,
        }),
        warnings: Vec::new(),
        through: None,
        link: None,
        namesakes: Vec::new(),
        tokens: 0,
        plugin: None,
        actions: can_share.then_some(Action::Share).into_iter().collect(),
    }
}

/// The likeliest first.
pub fn actions(view: &View, skill: &Skill) -> Vec<Action> {
    use Action::*;
    let switch = view.agent.rules().switch_reach();
    let root = view.root_of(skill);
    let by_copy = switch == Switch::OneCopy;
    let can_switch = switch != Switch::Nothing
        && root.kind != RootKind::Added
        && (by_copy || root.kind != RootKind::Plugin || !skill.name.contains(':'));
    let mut actions = match (skill.status, skill.reason.as_ref().map(|reason| reason.code)) {
        (_, Some(Code::SwitchedOff | Code::NotAllowed | Code::Denied | Code::UserOnly | Code::NameOnly))
            if skill.status != Status::Skipped =>
        {
            return vec![SwitchOn];
        }
        (_, Some(Code::NameBuiltIn)) if by_copy => return vec![CopyAndRename, Prefer],
        (_, Some(Code::NameBuiltIn | Code::NameReserved)) => return vec![Rename],
        (_, Some(Code::NameTaken)) if crate::disk::built_in::holds(&skill.real) => return vec![Prefer],
        (_, Some(Code::NameTaken | Code::NameContested | Code::NameByChance | Code::ListedTwice)) => {
            return [by_copy.then_some(Prefer), Some(Rename), Some(Trash)]
                .into_iter()
                .flatten()
                .collect();
        }
        (_, Some(Code::HideFlag | Code::HidePolicy)) => vec![Unhide],
        (_, Some(Code::Untrusted)) if !view.trusted => vec![Trust],
        (_, Some(Code::PluginOff)) if view.plugin_of(skill).is_some() => vec![SwitchPluginOn],
        (_, Some(Code::NameRefused)) => vec![Rename],
        (_, Some(Code::NobodyReads | Code::LinksUnknown)) => vec![Share],
        (_, Some(Code::Ignored)) => vec![Move],
        (_, Some(Code::DeadLink)) => vec![Trash],
        (_, Some(Code::TooDeep | Code::Nested | Code::FolderSkipped | Code::LinkedFile)) => vec![Share],
        (Status::Rejected, _) | (_, Some(Code::Undescribed)) => vec![Edit],
        _ => Vec::new(),
    };
    for warning in skill.warnings.iter().filter(|_| skill.status.is_loaded()) {
        actions.push(match warning.code {
            Code::HideFlagNotBoolean => Hide,
            Code::HideFlagIgnored if by_copy => Hide,
            Code::HideFlagIgnored
            | Code::NotVerified
            | Code::RuleUnknown
            | Code::Uncertain
            | Code::CopyBehind
            | Code::CopyEdited
            | Code::CutInstructions => continue,
            Code::DescriptionTooLong | Code::FrontmatterDiscarded | Code::RestDiscarded => Edit,
            _ => Rename,
        });
    }
    actions.extend((skill.status.is_loaded() && can_switch).then_some(SwitchOff));
    actions.extend((skill.status.is_loaded() && view.plugin_of(skill).is_some()).then_some(SwitchPluginOff));
    actions.dedup();
    actions
}
