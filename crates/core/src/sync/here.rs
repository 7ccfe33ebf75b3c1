//! This machine's state of one skill. What cannot be told here is taken from the base, and so counts as unchanged.

use super::bases::Local;
use super::copies::LocalCopy;
use super::locations::Locations;
use super::reading::Reading;
use super::state::{self, Files, SkillState, Switch};
use crate::agents;
use crate::base::language::{Phrase, msg};
use crate::base::paths;
use crate::base::reason::Code;
use crate::disk::{Clutter, Disk};
use crate::edit::Journal;
use crate::model::{AgentId, Skill, Status, View};
use crate::os::files::Kind;
use crate::os::platform;
use crate::sources::pinned::Origin;
use crate::sources::record::InstallRecord;
use crate::sources::source::Source;
use crate::store::StoredPath;
use crate::store::shelf::Shelf;
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

/// So many skills that vanish together, and leave their root empty, were on a disk that is not mounted.
const A_WHOLE_ROOT: usize = 3;

/// What an agent's verdict says of a skill's switch.
#[derive(Clone, Copy, PartialEq)]
pub enum Reported {
    Is(Option<Switch>),
    /// The agent does not come to the switch.
    Nothing,
}

pub fn switch_of(agent: AgentId, skill: &Skill) -> Reported {
    let is_by_name = agent.rules().switch_reach() == agents::Switch::EveryCopyOfTheName;
    // A variable's name stands in place of a path.
    let settings = skill.reason.as_ref().filter(|reason| {
        let file = reason.path.as_deref();
        file.is_some_and(|file| file.is_absolute() && !file.starts_with(skill.folder()) && file != skill.real)
    });
    Reported::Is(match settings.map(|reason| reason.code) {
        // Such a switch travels with the file.
        _ if agent.rules().switches_in_the_skill() => return Reported::Nothing,
        Some(Code::SwitchedOff | Code::Denied | Code::NotAllowed) if skill.is_off() => Some(Switch::Off),
        Some(Code::NameOnly) => Some(Switch::NameOnly),
        Some(Code::UserOnly) => Some(Switch::Unlisted),
        _ if skill.is_usable() || (skill.status == Status::Shadowed && !is_by_name) => None,
        _ => return Reported::Nothing,
    })
}

pub fn has_unreadable_settings(view: &View) -> bool {
    use Code::*;
    let is_about_settings = |code| {
        matches!(
            code,
            SettingsUnparsable | SettingsVoided | SettingsFatal | SettingsLocked
        )
    };
    view.problems.iter().any(|problem| is_about_settings(problem.code))
}

/// Why a location of the base no longer has the skill.
enum Absence {
    Removed,
    /// All that was around it has gone too, so it is put back.
    NotHereYet,
    Unknown(Phrase),
}

pub struct Here<'a> {
    locations: &'a Locations,
    verdicts: Vec<(&'a View, foldhash::HashMap<&'a Path, &'a Skill>)>,
    shelf: Shelf,
    /// By root, how many skills the bases have in it.
    counts: HashMap<&'a Path, usize>,
    removed_by_us: OnceLock<HashSet<PathBuf>>,
}

/// A copy as an entry.
pub struct Seen {
    pub state: SkillState,
    pub local: Local,
    /// The ids of the agents whose switches mean nothing here, since they do not get the skill.
    pub unreached: BTreeSet<String>,
}

impl<'a> Here<'a> {
    pub fn new(locations: &'a Locations, shelf: Shelf, bases: impl Iterator<Item = &'a SkillState>) -> Self {
        let mut counts = HashMap::new();
        for root in bases.flat_map(|base| &base.at).filter_map(|at| locations.root_of(at)) {
            *counts.entry(&*root.path).or_default() += 1;
        }
        Self {
            verdicts: (locations.survey.views.iter().map(|view| (view, view.by_file()))).collect(),
            locations,
            shelf,
            counts,
            removed_by_us: OnceLock::new(),
        }
    }

    fn disk(&self) -> &Disk {
        &self.locations.survey.disk
    }

    /// Whether it is absent, and no change or undo of ours has removed it.
    pub fn has_vanished(&self, path: &Path) -> bool {
        let read = || {
            Journal::of(&self.locations.survey.env)
                .recently_removed()
                .unwrap_or_default()
        };
        self.disk().kind(path).is_none()
            && !self
                .removed_by_us
                .get_or_init(read)
                .contains(&self.disk().resolve_parents(path))
    }

    fn absence(&self, location: &str, base: &SkillState, local: &Local) -> Absence {
        let (disk, env) = (self.disk(), &self.locations.survey.env);
        let (Some(root), Some(path)) = (self.locations.root_of(location), self.locations.path(location)) else {
            return Absence::Unknown(msg!("No agent reads {location} on this machine.", location));
        };
        let in_a_root =
            |real: &Path| (self.locations.roots()).any(|root| paths::parent(real).starts_with(disk.real(root)));
        let outside = local.holder.as_deref().filter(|holder| !in_a_root(holder));
        for above in path.ancestors().take_while(|above| *above != env.home) {
            let (real, kind) = disk.resolve(above);
            let is_unreadable = kind == Some(Kind::Refused)
                || (kind == Some(Kind::Folder) && above.starts_with(&root.path) && disk.list(&real).is_err());
            let path = env.show_from_home(above);
            if is_unreadable {
                return Absence::Unknown(msg!("{path} cannot be read.", path));
            } else if kind.is_none() && disk.link_target(above).is_some() && !in_a_root(&real) {
                let target = env.show_from_home(&real);
                return Absence::Unknown(msg!("{path} leads to {target}, which is not there.", path, target));
            }
        }
        if !base.is_single_file
            && base.files.keys().any(|file| disk.is_file(&path.join(file)))
            && !self.is_left_for_private_files(&path.join(state::own_path(&base.files)))
        {
            return Absence::Unknown(msg!("{path} has lost its SKILL.md.", path = env.show_from_home(&path)));
        }
        if !self.has_vanished(&path) {
            return Absence::Removed;
        }
        let is_empty = |folder: &Path| {
            let entries = disk.list(&disk.real(folder)).unwrap_or_default();
            entries.iter().all(|entry| Clutter::is_litter(&entry.name))
        };
        let was_full = self.counts.get(&*root.path).is_some_and(|count| *count >= A_WHOLE_ROOT);
        let shelf = Shelf::folder(env);
        match outside.map(paths::parent) {
            Some(folder) if folder == disk.real(&shelf) && self.has_vanished(folder) => Absence::NotHereYet,
            Some(folder) if folder == disk.real(&shelf) && self.has_a_stranger_on_the_shelf() => Absence::Unknown(
                msg!("The shelved-skills folder was changed by hand. Repair your sets first."),
            ),
            Some(folder) if !folder.starts_with(disk.real(&root.path)) && self.has_vanished(folder) => {
                Absence::Unknown(msg!("{path} cannot be read.", path = env.show_from_home(folder)))
            }
            _ if !disk.exists(&root.path) || (was_full && is_empty(&root.path)) => Absence::NotHereYet,
            _ => Absence::Removed,
        }
    }

    fn has_a_stranger_on_the_shelf(&self) -> bool {
        let known = self
            .shelf
            .skills
            .values()
            .map(|skill| &skill.at)
            .chain(&self.shelf.neighbours);
        let known = HashSet::<_>::from_iter(known.filter_map(|at| at.file_name()));
        let folders = self.disk().folders_in(&Shelf::folder(&self.locations.survey.env));
        folders
            .iter()
            .filter_map(|folder| folder.file_name())
            .any(|name| !known.contains(name))
    }

    fn is_left_for_private_files(&self, own_file: &Path) -> bool {
        self.disk().kind(own_file).is_none() && !self.has_vanished(own_file)
    }

    /// For a skill of the base that has no copy. It is no longer in the base if it is only not here yet.
    pub fn without_a_copy(&self, base: &mut Option<SkillState>, local: &Local) -> Result<(), Phrase> {
        let Some(state) = base else { return Ok(()) };
        let (mut is_removed, mut is_awaited) = (false, false);
        for location in &state.at {
            let is_a_link = || {
                self.locations
                    .path(location)
                    .is_some_and(|path| self.disk().link_target(&path).is_some())
            };
            match self.absence(location, state, local) {
                Absence::Unknown(why) => return Err(why),
                // A link that leads nowhere has only lost what another location had.
                Absence::Removed => is_removed |= !is_a_link(),
                Absence::NotHereYet => is_awaited = true,
            }
        }
        if is_awaited && !is_removed {
            *base = None;
        }
        Ok(())
    }

    /// Takes out of `base` what is only not here yet.
    pub fn with_a_copy(&self, copy: &LocalCopy, files: Files, base: &mut Option<SkillState>, earlier: &Local) -> Seen {
        let name = base.as_ref().map(|base| &*base.name).filter(|name| copy.has_name(name));
        let mut seen = Seen {
            state: SkillState {
                name: name.unwrap_or(copy.name()).to_owned(),
                is_single_file: copy.is_single_file,
                at: copy.ways.keys().cloned().collect(),
                origin: None,
                switches: BTreeMap::new(),
                files,
            },
            local: Local {
                holder: Some(StoredPath::from(&copy.holder)),
                birthmark: copy.birthmark.clone(),
                ..earlier.clone()
            },
            unreached: BTreeSet::new(),
        };
        if let Some(base) = base {
            for location in Vec::from_iter(base.at.difference(&seen.state.at).cloned()) {
                let has_another = || {
                    self.locations
                        .path(&location)
                        .is_some_and(|path| super::holds_a_skill(self.disk(), &path))
                };
                match self.absence(&location, base, &Local::default()) {
                    Absence::Removed => {}
                    Absence::Unknown(_) if has_another() => {}
                    Absence::NotHereYet => drop(base.at.remove(&location)),
                    Absence::Unknown(_) => drop(seen.state.at.insert(location)),
                }
            }
            seen.state.switches.clone_from(&base.switches);
        }
        self.read_switches(copy, base, &mut seen);
        seen
    }

    fn read_switches(&self, copy: &LocalCopy, base: &mut Option<SkillState>, seen: &mut Seen) {
        let files = Vec::from_iter(copy.holders().map(|holder| copy.own_file(self.disk(), holder)));
        let shelved = (copy.shelved_as.as_ref()).and_then(|name| self.shelf.skills.get(name));
        let switches = &mut seen.state.switches;
        if let Some(shelved) = shelved {
            let has_own_switch = |id: &&String| {
                id.parse()
                    .is_ok_and(|agent: AgentId| !agent.rules().switches_in_the_skill())
            };
            switches.retain(|id, switch| *switch != Switch::Off || !has_own_switch(&id));
            switches.extend(
                shelved
                    .off
                    .iter()
                    .filter(has_own_switch)
                    .map(|id| (id.clone(), Switch::Off)),
            );
            return;
        }
        for (view, verdicts) in self.verdicts.iter().filter(|(view, _)| !has_unreadable_settings(view)) {
            let id = view.agent.id();
            let verdicts = files.iter().filter_map(|file| verdicts.get(&**file));
            let reported = verdicts.filter_map(|skill| match switch_of(view.agent, skill) {
                Reported::Is(switch) => Some((switch, skill)),
                Reported::Nothing => None,
            });
            // Of twins, one that is on gives the agent the skill.
            match reported.min_by_key(|(switch, _)| switch.is_some()) {
                Some((Some(switch), skill)) => {
                    switches.insert(id.to_owned(), switch);
                    let file = skill.reason.as_ref().and_then(|reason| reason.path.as_ref());
                    seen.local
                        .settings
                        .extend(file.map(|file| (id.to_owned(), StoredPath::from(file))));
                }
                Some((None, _)) => {
                    switches.remove(id);
                    let file = seen.local.settings.remove(id);
                    if let Some(base) = base
                        .as_mut()
                        .filter(|_| file.is_some_and(|file| self.has_vanished(&file)))
                    {
                        base.switches.remove(id);
                    }
                }
                None => drop(seen.unreached.insert(id.to_owned())),
            }
        }
    }

    /// `None` for a source that is a path on this machine and no repository.
    pub fn origin(&self, record: &InstallRecord) -> Option<Origin> {
        let travels = !matches!(record.source, Source::Local { .. });
        travels.then(|| Origin::of(&self.locations.survey.env, record, None))
    }
}

/// The files that count as the skill's. A private one counts as it was shared or installed, whatever it holds now.
pub fn shared_files(reading: &Reading, base: Option<&SkillState>, record: Option<&InstallRecord>) -> Files {
    let mut files = reading.files.clone();
    if reading.private.is_empty() && !platform::IS_WINDOWS {
        return files;
    }
    let installed = record
        .filter(|_| base.is_none())
        .map(|record| state::files_of(&record.files));
    for (path, key) in base
        .map(|base| &base.files)
        .or(installed.as_ref())
        .into_iter()
        .flatten()
    {
        match files.get_mut(path) {
            // Windows has no such bits.
            Some(own) if platform::IS_WINDOWS => (own.executable, own.private) = (key.executable, key.private),
            None if reading.is_private(path) => drop(files.insert(path.clone(), key.clone())),
            _ => {}
        }
    }
    files
}
