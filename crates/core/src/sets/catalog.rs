//! The user's sets and skills as they are apart from any project, so that every project gets the same answer.

use super::Membership;
use crate::agents::Switch;
use crate::base::error::Result;
use crate::base::reason::Code;
use crate::model::{AgentId, RootKind, Scope, Skill, View};
use crate::store::sets::{Sets, SkillSet};
use crate::store::shelf::Shelf;
use crate::survey::{Survey, Target};
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};

pub struct Catalog {
    /// Seen from the home.
    pub home: Survey,
    pub sets: Sets,
    pub shelf: Shelf,
    /// Each set as a plain list of names.
    pub lists: BTreeMap<String, SkillSet>,
    /// The real files that the user has switched off by their paths. A link in a project would get round that.
    off_by_path: HashMap<AgentId, HashSet<PathBuf>>,
    /// By the real file of a shelved skill, the places beside it on the shelf that its files name.
    needs: HashMap<PathBuf, Vec<PathBuf>>,
}

/// What a link to a skill leads to.
#[derive(Clone)]
pub struct Source {
    /// The skill's real file.
    pub real: PathBuf,
    /// Its real folder, or that same file if it has none.
    pub content: PathBuf,
}

impl Catalog {
    /// `installs` is for a plan, whose records of installs are not on the disk yet.
    pub fn new(home: Survey, installs: Option<HashMap<PathBuf, String>>) -> Result<Self> {
        let sets = Sets::on(&home.disk, &home.env)?;
        let mut membership = Membership::new(&home)?;
        if let Some(installs) = installs {
            membership = membership.with_installs(installs);
        }
        let list = |set: &SkillSet| SkillSet {
            skills: membership.names([set]),
            folders: Vec::new(),
            origins: BTreeSet::new(),
            ..*set
        };
        let lists = sets.sets.iter().map(|(name, set)| (name.clone(), list(set))).collect();
        let shelf = membership.shelf;
        let mut off_by_path = HashMap::new();
        for view in home
            .views
            .iter()
            .filter(|view| view.agent.rules().switch_reach() == Switch::OneCopy)
        {
            let off = view
                .skills
                .iter()
                .filter(|skill| skill.is_off())
                .map(|skill| skill.real.clone());
            let shelved = shelf
                .skills
                .values()
                .filter(|skill| skill.off.contains(view.agent.id()));
            let shelved = shelved.map(|skill| home.disk.real(&skill.at.join("SKILL.md")));
            off_by_path.insert(view.agent, off.chain(shelved).collect());
        }
        let mut needs = HashMap::new();
        for skill in shelf.skills.values().filter(|skill| !skill.needs.is_empty()) {
            let beside = skill
                .needs
                .iter()
                .map(|path| skill.at.with_file_name(path.file_name().unwrap_or_default()));
            needs.insert(
                skill.at.join("SKILL.md"),
                beside.filter(|path| home.disk.exists(path)).collect(),
            );
        }
        Ok(Self {
            needs,
            home,
            sets,
            shelf,
            lists,
            off_by_path,
        })
    }

    pub(super) fn lists_where(&self, counts: impl Fn(&String, &SkillSet) -> bool) -> BTreeMap<String, SkillSet> {
        let lists = self.lists.iter().filter(|(name, set)| counts(name, set));
        lists.map(|(name, set)| (name.clone(), set.clone())).collect()
    }

    pub(super) fn sets_with<'a>(&'a self, skill: &'a str) -> impl Iterator<Item = (&'a String, &'a SkillSet)> {
        self.lists.iter().filter(move |(_, set)| set.skills.contains(skill))
    }

    pub(super) fn belongs_on_shelf(&self, skill: &str) -> bool {
        self.sets_with(skill).any(|(_, set)| set.shelved) && !self.sets_with(skill).any(|(_, set)| set.always_on)
    }

    pub(super) fn is_off_by_path(&self, agent: AgentId, real: &Path) -> bool {
        self.off_by_path.get(&agent).is_some_and(|off| off.contains(real))
    }

    pub(super) fn is_on_shelf(&self, real: &Path) -> bool {
        self.home.verdicts(real).any(|(_, skill)| skill.has_code(Code::Shelved))
    }

    pub(super) fn needs_of(&self, real: &Path) -> &[PathBuf] {
        self.needs.get(real).map_or(&[], Vec::as_slice)
    }

    /// Whether an agent finds this very location in the home too.
    pub(super) fn is_found_at(&self, real: &Path, path: &PathBuf) -> bool {
        self.home
            .verdicts(real)
            .any(|(_, skill)| skill.locations().any(|known| known == path))
    }

    /// Of several copies, the one on the shelf, or else the one that most agents use. A plugin's skill needs its plugin, and a command is no skill.
    pub fn source(&self, name: &str) -> Option<Source> {
        let can_be_linked = |(view, skill): &(&View, &Skill)| {
            let is_a_skill =
                skill.status.is_accepted() || skill.has_code(Code::Shelved) || skill.has_code(Code::NobodyReads);
            is_a_skill
                && !matches!(
                    view.root_of(skill).kind,
                    RootKind::Plugin | RootKind::Commands | RootKind::BuiltIn
                )
        };
        let users = |skill: &Skill| {
            self.home
                .verdicts(&skill.real)
                .filter(|(_, one)| one.is_usable())
                .count()
        };
        let copies = self.home.named(name).filter(can_be_linked);
        let (_, best) =
            copies.min_by_key(|(_, skill)| (!skill.has_code(Code::Shelved), std::cmp::Reverse(users(skill))))?;
        Some(Source {
            real: best.real.clone(),
            content: self.home.content_folder(&Target::of(best)),
        })
    }

    /// Whether a project can give the agent one of the user's skills.
    pub fn can_serve(&self, agent: AgentId) -> bool {
        let Survey { disk, env, .. } = &self.home;
        let rules = agent.rules();
        agent.gets_skills(disk, env) && rules.is_served_by_projects() && rules.has_root(env, Scope::Project)
    }
}
