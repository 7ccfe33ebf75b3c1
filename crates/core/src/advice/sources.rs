//! Where the skills come from: each source with its skills, what they cost, and how much they are used.

use crate::base::error::Result;
use crate::base::language::{Phrase, msg};
use crate::base::paths;
use crate::model::{AgentId, Root, RootKind, Skill, View};
use crate::sources::installed::{clone_of, why_unchecked};
use crate::sources::locks;
use crate::sources::origins::Origins;
use crate::sources::source::without_secrets;
use crate::survey::{Handle, Survey};
use crate::usage::{Usage, tally};
use serde::Serialize;
use std::collections::{BTreeMap, HashMap};
use ts_rs::TS;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, TS)]
#[serde(rename_all = "kebab-case")]
pub enum SourceKind {
    /// Whatever an install came from: a repository, a site, an archive or a folder.
    Installed,
    /// A git checkout that agents read as it is.
    Clone,
    Plugin,
    Package,
    Managed,
    Own,
    Library,
}

#[derive(Clone, Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct SourceSummary {
    /// The same in every language.
    pub key: String,
    pub kind: SourceKind,
    pub title: String,
    /// As an install takes it, where one of our own came from it. What another installer calls it may mean something else to us.
    pub address: Option<String>,
    /// For a plugin, whose it is.
    pub agent: Option<AgentId>,
    /// Its id, where the agent has one switch for it all.
    pub plugin: Option<String>,
    /// Whether any of it is switched on.
    pub is_on: bool,
    pub skills: Vec<SourceSkill>,
    /// What it adds to each request of the agent that it costs most.
    pub tokens: u32,
    /// `None` without logs.
    pub uses: Option<usize>,
    /// Why we cannot look for its updates.
    pub unchecked: Option<String>,
    /// Some agent that we can switch in has one of its skills.
    pub can_switch: bool,
}

#[derive(Clone, Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct SourceSkill {
    pub skill: Handle,
    /// Each way by which an agent reaches it.
    pub at: Vec<Handle>,
    pub name: String,
    /// Every agent that would load it has it switched off.
    pub is_off: bool,
}

/// With the agent, for a plugin.
type Key = (SourceKind, String, Option<AgentId>);

impl SourceSummary {
    fn empty((kind, key, agent): Key) -> Self {
        Self {
            kind,
            title: key.clone(),
            key,
            agent,
            address: None,
            plugin: None,
            is_on: false,
            skills: Vec::new(),
            tokens: 0,
            uses: None,
            unchecked: None,
            can_switch: false,
        }
    }
}

/// A skill counts for one source. A plugin without skills has its switch all the same.
pub fn all(survey: &Survey, usage: Option<&Usage>) -> Result<Vec<SourceSummary>> {
    let uses = usage
        .map(|usage| tally::by_file(survey, usage))
        .transpose()?
        .unwrap_or_default();
    let origins = Origins::read(survey).following_renames(survey);
    let mut sources: BTreeMap<Key, SourceSummary> = BTreeMap::new();
    let mut tokens: HashMap<(Key, AgentId), u32> = HashMap::new();
    for target in survey.skills_on_disk() {
        let verdicts = Vec::from_iter(survey.verdicts(&target.real));
        let owned = verdicts.iter().find(|(view, skill)| view.root_of(skill).is_owned());
        let Some(&(view, skill)) = owned.or(verdicts.first()) else {
            continue;
        };
        let (kind, title, agent) = source_of(survey, &origins, view, skill);
        let key = (kind, title.english(), agent);
        let source = sources.entry(key.clone()).or_insert_with(|| SourceSummary {
            title: survey.env.translate(title),
            unchecked: (key.0 != SourceKind::Installed)
                .then(|| why_unchecked(survey, skill, view.root_of(skill)))
                .flatten()
                .map(|why| survey.env.translate(why)),
            ..SourceSummary::empty(key.clone())
        });
        if source.kind == SourceKind::Installed && origins.is_ours(paths::parent(&skill.real)) {
            source.address = Some(source.title.clone());
        }
        let switchable = || {
            verdicts
                .iter()
                .filter(|(view, _)| view.agent.is_recorded() || view.agent == AgentId::LIBRARY)
        };
        let is_off = switchable().any(|(_, skill)| skill.is_off()) && !switchable().any(|(_, skill)| skill.is_usable());
        source.is_on |= switchable().any(|(_, skill)| skill.status.claims_name() && !skill.is_off());
        source.can_switch |= switchable().any(|(_, skill)| skill.status.is_accepted() || skill.is_off());
        if let Some(own) = uses.get(&*target.real) {
            *source.uses.get_or_insert(0) += own.total();
        }
        for (view, skill) in &verdicts {
            let total = tokens.entry((key.clone(), view.agent)).or_default();
            *total += skill.tokens();
            source.tokens = source.tokens.max(*total);
        }
        source.skills.push(SourceSkill {
            skill: Handle::of(&target.path),
            at: survey.ways_to(&target.real),
            name: target.name,
            is_off,
        });
    }
    for view in &survey.views {
        for (id, is_on) in &view.plugins {
            let key = (SourceKind::Plugin, id.clone(), Some(view.agent));
            let source = sources.entry(key.clone()).or_insert_with(|| SourceSummary::empty(key));
            (source.plugin, source.is_on, source.can_switch) = (Some(id.clone()), *is_on, true);
        }
    }
    let mut sources = Vec::from_iter(sources.into_values());
    for source in &mut sources {
        source.skills.sort_by(|one, other| one.name.cmp(&other.name));
    }
    Ok(sources)
}

fn source_of(survey: &Survey, origins: &Origins, view: &View, skill: &Skill) -> (SourceKind, Phrase, Option<AgentId>) {
    let (env, root) = (&survey.env, view.root_of(skill));
    let label = |root: &Root| Phrase::verbatim(root.label.clone().unwrap_or_else(|| env.show(&root.path)));
    let of_gh = || {
        let locked = locks::of_gh(&skill.name, &survey.disk.read_text(&skill.real).ok()?)?;
        Some(Phrase::verbatim(without_secrets(&locked.label)))
    };
    let is_only_served = || {
        survey
            .verdicts(&skill.real)
            .all(|(view, _)| view.agent == AgentId::LIBRARY)
    };
    let (kind, title) = match root.kind {
        RootKind::Plugin => return (SourceKind::Plugin, label(root), Some(view.agent)),
        RootKind::Package => (SourceKind::Package, label(root)),
        RootKind::Managed => (SourceKind::Managed, label(root)),
        _ if let Some(origin) = origins.of(skill, root).or_else(of_gh) => (SourceKind::Installed, origin),
        _ if let Some(top) = clone_of(survey, &skill.real) => {
            (SourceKind::Clone, Phrase::verbatim(env.show_from_home(top)))
        }
        _ if is_only_served() => (SourceKind::Library, view.agent.title()),
        _ if env.is_in_project(&skill.real) => (
            SourceKind::Own,
            msg!("Kept in {project}", project = paths::file_name(&env.project)),
        ),
        _ => (SourceKind::Own, msg!("Your own")),
    };
    (kind, title, None)
}
