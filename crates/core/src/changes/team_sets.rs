//! The sets of a project's manifest, against those that the project uses on this machine.
//!
//! A team's set is one of the user's sets here. If they have a set of that name with other skills, the team's gets a name
//! of its own, so that neither replaces the other.

use crate::base::error::Result;
use crate::base::paths;
use crate::disk::Disk;
use crate::sets::{self, Membership};
use crate::sources::pinned::{Manifest, Synced};
use crate::store::sets::Sets;
use crate::survey::Survey;
use crate::sync::merge_members;
use std::collections::BTreeSet;

pub(super) struct TeamSet {
    /// In the manifest.
    pub name: String,
    /// Among the user's sets.
    pub local: String,
    /// Its members, on each side on which the project uses it.
    pub here: Option<BTreeSet<String>>,
    pub there: Option<BTreeSet<String>>,
    pub merged: Option<BTreeSet<String>>,
    /// The project uses a set of the user's that only has its name.
    pub has_a_namesake: bool,
}

pub(super) fn compare(survey: &Survey, disk: &Disk, manifest: &Manifest, synced: &Synced) -> Result<Vec<TeamSet>> {
    let chosen = sets::chosen(disk, &survey.env)?;
    if chosen.is_empty() && manifest.uses.is_empty() && synced.sets.is_empty() {
        return Ok(Vec::new());
    }
    let own = Sets::on(disk, &survey.env)?;
    let membership = Membership::new(survey)?;
    let members = |local: &String| own.sets.get(local).map(|set| membership.names([set]));
    let project = paths::file_name(&survey.env.project);
    let is_a_teams = |local: &&String| synced.sets.values().any(|set| set.local == **local);
    let names = chosen
        .iter()
        .filter(|local| !is_a_teams(local))
        .chain(&manifest.uses)
        .chain(synced.sets.keys());
    let mut all = Vec::new();
    for name in BTreeSet::from_iter(names) {
        let listed = manifest.sets.get(name).map(|set| set.skills.clone());
        let there = manifest.uses.contains(name).then(|| listed.unwrap_or_default());
        let known = synced.sets.get(name);
        let is_the_same = |local: &String| match (own.sets.get(local), &there) {
            (Some(set), Some(there)) => set.skills == *there || members(local).as_ref() == Some(there),
            _ => true,
        };
        let numbered = (2..).map(|number| format!("{name} ({project} {number})"));
        let mut candidates = [name.clone(), format!("{name} ({project})")]
            .into_iter()
            .chain(numbered);
        let local = known
            .map(|known| known.local.clone())
            .or_else(|| candidates.find(is_the_same))
            .unwrap_or_default();
        let mut base = known.and_then(|known| known.skills.as_ref());
        // A set that went with our data was not removed by anyone.
        base.take_if(|_| !own.sets.contains_key(&local) && !own.removed.contains(&local));
        let here = members(&local).filter(|_| chosen.contains(&local));
        // Another agent's name for a member is no new member.
        let here = here.map(|here| match base.or(there.as_ref()) {
            Some(known)
                if own.sets[&local].skills == *known
                    && own.sets[&local].folders.is_empty()
                    && own.sets[&local].origins.is_empty() =>
            {
                known.clone()
            }
            _ => here,
        });
        let merged = match (base, &here, &there) {
            (_, Some(here), Some(there)) => Some(merge_members(base.unwrap_or(&BTreeSet::new()), here, there)),
            (Some(_), ..) => None,
            (None, here, there) => here.clone().or(there.clone()),
        };
        all.push(TeamSet {
            has_a_namesake: local != *name && chosen.contains(name),
            name: name.clone(),
            local,
            here,
            there,
            merged,
        });
    }
    Ok(all)
}
