//! Tells which of a home's copies each entry is about.

use super::copies::LocalCopy;
use super::state::{self, Files, SkillState};
use super::there::Labels;
use crate::base::pattern;
use crate::base::text;
use crate::edit::Blob;
use crate::os::environment::Environment;
use crate::store::sets::Renamed;
use std::collections::{BTreeMap, HashMap};

/// What is known of one entry.
pub struct Known<'a> {
    pub base: Option<&'a SkillState>,
    pub there: Option<&'a SkillState>,
    /// As this machine last exchanged it. The place may have lost that.
    pub latest: Option<&'a SkillState>,
    /// Of its folder then.
    pub birthmark: Option<&'a String>,
}

impl<'a> Known<'a> {
    /// The lists of files that its copy is likely to hold.
    pub fn lists(&self) -> impl Iterator<Item = &'a Files> + use<'a> {
        let mut lists = Vec::from_iter(
            [self.there, self.base, self.latest]
                .into_iter()
                .flatten()
                .map(|state| &state.files),
        );
        lists.dedup();
        lists.into_iter()
    }
}

/// By id. A copy that no entry is about gets a new one, and twins become one copy.
pub fn assign(
    env: &Environment,
    known: &BTreeMap<String, Known>,
    copies: Vec<LocalCopy>,
) -> BTreeMap<String, LocalCopy> {
    let mut by_location = HashMap::new();
    let mut by_birthmark = HashMap::new();
    let mut by_name: HashMap<String, Vec<usize>> = HashMap::new();
    for (index, copy) in copies.iter().enumerate() {
        by_location.extend(copy.ways.keys().map(|location| (location.clone(), index)));
        by_birthmark.extend(copy.birthmark.clone().map(|birthmark| (birthmark, index)));
        by_name.entry(copy.name().to_owned()).or_default().push(index);
    }
    let mut matching = Matching {
        free: copies.into_iter().map(Some).collect(),
        assigned: BTreeMap::new(),
    };
    let at_its_location =
        |state: &SkillState| Vec::from_iter(state.at.iter().rev().filter_map(|at| by_location.get(at).copied()));
    let of_its_name = |state: &SkillState| by_name.get(&state.name).cloned().unwrap_or_default();
    let ours = Vec::from_iter(
        known
            .iter()
            .filter_map(|(id, known)| Some((id, known.latest.or(known.base)?))),
    );
    let theirs = Vec::from_iter(known.iter().filter_map(|(id, known)| Some((id, known.there?))));

    // The surest evidence comes first.
    for (id, state) in &ours {
        let has_moved = |state: &SkillState, copy: &LocalCopy| copy.ways.keys().all(|at| !state.at.contains(at));
        let same_folder = known[*id]
            .birthmark
            .and_then(|birthmark| by_birthmark.get(birthmark))
            .copied();
        matching.pair(&[(*id, *state)], |_| Vec::from_iter(same_folder), has_moved);
    }
    // Of two copies that another machine has parted, the entry stays with the one that it has kept there.
    for (id, state) in &ours {
        if let Some(there) = known[*id].there.filter(|there| !state.at.is_subset(&there.at)) {
            let is_kept = |state: &SkillState, copy: &LocalCopy| {
                copy.ways
                    .keys()
                    .any(|at| state.at.contains(at) && there.at.contains(at))
            };
            matching.pair(&[(*id, *state)], at_its_location, is_kept);
        }
    }
    matching.pair(&ours, at_its_location, has_same_files);
    matching.pair(&ours, at_its_location, |_, _| true);
    matching.pair(&ours, of_its_name, |_, _| true);
    matching.pair(&theirs, at_its_location, has_same_files);
    let left = Vec::from_iter((0..matching.free.len()).filter(|index| matching.free[*index].is_some()));
    if !left.is_empty() && ours.iter().any(|(id, _)| !matching.assigned.contains_key(*id)) {
        let renames = Renamed::all(env).unwrap_or_default();
        let is_renamed = |state: &SkillState, copy: &LocalCopy| {
            let follow = |name, renamed: &'_ Renamed| if renamed.from == name { renamed.to.clone() } else { name };
            let now = renames.iter().fold(state.name.clone(), follow);
            now != state.name && copy.has_name(&now)
        };
        matching.pair(&ours, |_| left.clone(), is_renamed);
        matching.pair(&ours, |_| left.clone(), differs_in_name_alone);
    }
    matching.pair(&theirs, at_its_location, |_, _| true);
    matching.pair(&theirs, of_its_name, |_, _| true);
    matching.finish(known)
}

struct Matching {
    free: Vec<Option<LocalCopy>>,
    assigned: BTreeMap<String, LocalCopy>,
}

impl Matching {
    fn pair(
        &mut self,
        entries: &[(&String, &SkillState)],
        candidates: impl Fn(&SkillState) -> Vec<usize>,
        fits: impl Fn(&SkillState, &LocalCopy) -> bool,
    ) {
        if self.assigned.len() == self.free.len() {
            return;
        }
        for (id, state) in entries {
            if self.assigned.contains_key(*id) {
                continue;
            }
            let is_it = |copy: &mut LocalCopy| copy.is_single_file == state.is_single_file && fits(state, copy);
            let found = (candidates(state).into_iter()).find_map(|index| self.free[index].take_if(is_it));
            self.assigned.extend(found.map(|copy| ((*id).clone(), copy)));
        }
    }

    fn finish(mut self, known: &BTreeMap<String, Known>) -> BTreeMap<String, LocalCopy> {
        let is_in_use = |known: &Known| known.base.or(known.there).or(known.latest).is_some();
        let in_use = known.iter().filter(|(_, known)| is_in_use(known)).map(|(id, _)| id);
        let mut ids = Labels::of(in_use.chain(self.assigned.keys()));
        let mut by_name: HashMap<String, Vec<String>> = HashMap::new();
        for (id, copy) in &self.assigned {
            by_name.entry(copy.name().to_owned()).or_default().push(id.clone());
        }
        for copy in self.free.into_iter().flatten() {
            let namesakes = by_name.entry(copy.name().to_owned()).or_default();
            let twin = namesakes.iter().find(|id| are_twins(&self.assigned[*id], &copy));
            if let Some(first) = twin.and_then(|id| self.assigned.get_mut(id)) {
                first.twins.push(copy.holder);
                first.ways.extend(copy.ways);
                continue;
            }
            let id = ids.free_for(copy.name(), None);
            ids.take(&id);
            namesakes.push(id.clone());
            self.assigned.insert(id, copy);
        }
        self.assigned
    }
}

fn has_same_files(state: &SkillState, copy: &LocalCopy) -> bool {
    (copy.reading.as_ref()).is_ok_and(|reading| state::has_same_contents(&reading.files, &state.files))
}

fn are_twins(one: &LocalCopy, other: &LocalCopy) -> bool {
    let is_in_a_root = |copy: &LocalCopy| copy.shelved_as.is_none();
    let (Ok(ones), Ok(others)) = (&one.reading, &other.reading) else {
        return false;
    };
    one.is_single_file == other.is_single_file
        && is_in_a_root(one)
        && is_in_a_root(other)
        && state::has_same_contents(&ones.files, &others.files)
}

/// As after a rename outside the app, with or without the name in its frontmatter.
fn differs_in_name_alone(state: &SkillState, copy: &LocalCopy) -> bool {
    let Ok(reading) = &copy.reading else { return false };
    let (Some(old), Some(new)) = (state::own_key(&state.files), state::own_key(&reading.files)) else {
        return false;
    };
    if old.hash == new.hash {
        return true;
    }
    let with_old_name = Blob::File(reading.own_file()).text().map(|own| {
        let own = text::with_lf(text::without_bom(&own));
        let name_line = pattern!(r"(?m)^name:.*$").find(&own).map_or(0..0, |line| line.range());
        let line = own[name_line.clone()].replacen(copy.name(), &state.name, 1);
        [&own[..name_line.start], &line, &own[name_line.end..]].concat()
    });
    with_old_name.is_some_and(|own| crate::base::hash::hash(own.as_bytes()) == old.hash)
}
