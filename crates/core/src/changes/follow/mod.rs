//! The one place where links, switches and our records follow what a change has moved, renamed or removed.

mod copies;
mod excludes;
mod links;
mod manifest;
mod records;
mod switches;

pub use links::{mend_links_inside, renamed};
pub use manifest::InManifest;
pub use records::note_new_name;

use super::builder::PlanBuilder;
use super::machine::Reached;
use super::outcome::Outcomes;
use crate::base::error::Result;
use crate::edit::step::{Content, Step};
use crate::model::{AgentId, Skill};
use crate::survey::Target;
use rayon::prelude::*;
use std::path::PathBuf;

/// A skill that is renamed, or moved to another root.
pub struct MovedSkill {
    pub target: Target,
    /// Its real folder or loose file, before and after. The kind has planned that move.
    pub from: PathBuf,
    pub to: PathBuf,
    /// Its new name, which the links to it take too.
    pub name: Option<String>,
}

/// One agent's verdict in one project on the skill that is relocated.
struct Sighting {
    /// An index into the machine's `envs`.
    env: usize,
    agent: AgentId,
    skill: Skill,
    has_namesake: bool,
}

/// Adds the steps on links, on kept copies, and on the entries that name a skill.
pub fn on_the_disk(builder: &mut PlanBuilder, reached: &Reached) -> Result<()> {
    let takes_away = |step: &Step| match step {
        Step::Put { before, after, .. } => after.is_none() && !matches!(before, Some(Content::Folder { .. })),
        Step::Move { .. } => true,
    };
    if builder.moved_skill.is_some() || builder.plan.steps().iter().any(takes_away) {
        let sightings = scan_with_every_agent(builder, reached);
        let locations = links::follow(builder, &reached.disk, &sightings)?;
        switches::follow_moved_skill(builder, &reached.disk, &sightings, &locations)?;
    }
    copies::follow(builder)
}

/// Adds the last steps: git's excludes, and the switches that no entry could carry along.
pub fn outcomes(builder: &mut PlanBuilder, reached: &Reached) -> Result<Outcomes> {
    excludes::follow(builder)?;
    let outcomes = Outcomes::of(builder, reached);
    Ok(if switches::keep_as_they_were(builder, &outcomes)? {
        Outcomes::of(builder, reached)
    } else {
        outcomes
    })
}

/// Adds the steps on our own records, and on the project's manifest.
pub fn in_records(builder: &mut PlanBuilder, in_manifest: InManifest) -> Result<()> {
    manifest::follow(builder, in_manifest);
    records::follow(builder)
}

/// Links in the folders of agents that are not shown must not break either. The disk notes each link that a scan meets.
fn scan_with_every_agent(builder: &PlanBuilder, reached: &Reached) -> Vec<Sighting> {
    let envs = &builder.machine.trusted;
    let subject = builder.moved_skill.as_ref().map(|moved_skill| &moved_skill.target.real);
    let sighting = |(env, agent): (usize, AgentId)| {
        let view = agent.scan(&reached.disk, &envs[env]);
        let skill = view.skill(subject?)?;
        let is_namesake =
            |other: &Skill| other.name == skill.name && other.real != skill.real && other.status.is_accepted();
        Some(Sighting {
            env,
            agent,
            has_namesake: view.skills.iter().any(is_namesake),
            skill: skill.clone(),
        })
    };
    let pairs = reached.envs.iter().flat_map(|&env| {
        crate::agents::present(&reached.disk, &envs[env])
            .into_iter()
            .map(move |agent| (env, agent))
    });
    Vec::from_iter(pairs).into_par_iter().filter_map(sighting).collect()
}
