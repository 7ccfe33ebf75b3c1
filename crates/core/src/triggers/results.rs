//! Runs skills' examples, judges each, and keeps the last two results of a skill for a before and after.

use super::examples::{self, Example};
use super::stage::Stage;
use super::{Respondent, Tally, Trial};
use crate::base::error::Result;
use crate::base::hash::hash;
use crate::disk::Disk;
use crate::edit::step::Step;
use crate::model::{AgentId, Skill};
use crate::os::environment::Environment;
use crate::os::{files, log, write};
use crate::store::sets::Renamed;
use crate::store::{Record, Relocation, records};
use crate::survey::{Handle, Survey, Target};
use serde::{Deserialize, Serialize};
use std::collections::HashSet;
use std::path::{Path, PathBuf};
use ts_rs::TS;

/// What the runs of one example come to. A skill counts as chosen if it was in at least half of the answers.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "kebab-case")]
pub enum ExampleOutcome {
    /// It was chosen, as it should be.
    Hit,
    /// It should have been chosen, and was not.
    Miss,
    /// It was chosen for a request that is not its own.
    FalseFire,
    /// It was rightly passed over.
    Quiet,
    /// No run had an answer.
    Error,
}

/// What became of one example.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct ExampleResult {
    /// The name of the skill whose example it is.
    pub skill: String,
    /// The request.
    pub query: String,
    /// Whether the skill is meant for it.
    pub should_trigger: bool,
    /// Whether it is a hit, or rightly passed over.
    pub passed: bool,
    /// What the runs come to.
    pub outcome: ExampleOutcome,
    /// For each run that had an answer, the name chosen, or `None` for no skill.
    pub picked: Vec<Option<String>>,
    /// For a miss, the other skill that was chosen most often.
    pub taken_by: Option<String>,
    /// How many runs had no answer.
    pub errors: usize,
    /// The causes of those, each once.
    pub causes: Vec<String>,
}

impl ExampleResult {
    pub(super) fn of(skill: &str, example: &Example, tally: Tally) -> Self {
        let Tally {
            picked,
            errors: mut causes,
        } = tally;
        let times = |name: &str| picked.iter().flatten().filter(|picked| *picked == name).count();
        let is_chosen = 2 * times(skill) >= picked.len();
        let outcome = match (example.should_trigger, is_chosen) {
            _ if picked.is_empty() => ExampleOutcome::Error,
            (true, true) => ExampleOutcome::Hit,
            (true, false) => ExampleOutcome::Miss,
            (false, true) => ExampleOutcome::FalseFire,
            (false, false) => ExampleOutcome::Quiet,
        };
        let rivals = picked
            .iter()
            .flatten()
            .filter(|name| *name != skill && outcome == ExampleOutcome::Miss);
        let taken_by = rivals.max_by_key(|name| (times(name), *name)).cloned();
        let errors = causes.len();
        causes.sort();
        causes.dedup();
        Self {
            skill: skill.to_owned(),
            query: example.query.clone(),
            should_trigger: example.should_trigger,
            passed: matches!(outcome, ExampleOutcome::Hit | ExampleOutcome::Quiet),
            outcome,
            picked,
            taken_by,
            errors,
            causes,
        }
    }
}

/// One run of all of a skill's examples.
#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct TestRun {
    /// Milliseconds since 1970.
    #[ts(type = "number")]
    pub at: u64,
    /// The model or the agent.
    pub asked: String,
    #[serde(default)]
    pub respondent: Respondent,
    /// The hash of the other skills in the listing. Empty if that is not known.
    #[serde(default)]
    pub neighbours: String,
    pub description: String,
    /// The hash of the listing.
    pub listing: String,
    pub results: Vec<ExampleResult>,
}

#[derive(Serialize, Deserialize)]
pub struct KeptRuns {
    pub latest: TestRun,
    /// The last run with another description.
    pub earlier: Option<TestRun>,
}

impl Record for KeptRuns {
    fn relocate(&mut self, _: &Relocation) {}
}

impl KeptRuns {
    /// It is named by the skill's path from the home, so that it holds in a home that has moved.
    fn file(env: &Environment, agent: AgentId, real: &Path) -> PathBuf {
        let name = hash(format!("{} {}", agent.id(), env.show_from_home(real)).as_bytes());
        Self::folder(env).join(&name[..32]).with_extension("json")
    }

    fn folder(env: &Environment) -> PathBuf {
        env.data_folder().join("trigger-results")
    }

    /// Takes the results along with the skills that these steps have moved. They are no part of the change, since the
    /// next run would then stand in the way of its undo.
    pub fn follow(env: &Environment, steps: &[Step]) {
        if !files::is_folder(&Self::folder(env)) {
            return;
        }
        for step in steps {
            let Step::Move { from, to, .. } = step else { continue };
            let own_files = [
                (from.to_path_buf(), to.to_path_buf()),
                (from.join("SKILL.md"), to.join("SKILL.md")),
            ];
            for (agent, (from, to)) in
                AgentId::all(env).flat_map(|agent| own_files.iter().map(move |pair| (agent, pair)))
            {
                let follow = |kept| {
                    records::save(env, &Self::file(env, agent, to), &kept)
                        .and_then(|()| write::erase(&Self::file(env, agent, from)))
                };
                if let Err(error) = Self::of(env, agent, from).and_then(|kept| kept.map_or(Ok(()), follow)) {
                    tracing::warn!(cause = log::failure(&error), "trigger results did not follow a change");
                }
            }
        }
    }

    pub fn of(env: &Environment, agent: AgentId, real: &Path) -> Result<Option<KeptRuns>> {
        records::load(env, &Self::file(env, agent, real))
    }

    fn keep(env: &Environment, agent: AgentId, real: &Path, latest: TestRun) -> Result<()> {
        let earlier = match Self::of(env, agent, real)? {
            Some(kept) if kept.latest.description != latest.description => Some(kept.latest),
            Some(kept) => kept.earlier,
            None => None,
        };
        records::save_under_lock(env, &Self::file(env, agent, real), &KeptRuns { latest, earlier })
    }
}

/// The examples of some skills, ready to be run.
pub struct Suite {
    stage: Stage,
    members: Vec<Member>,
}

struct Member {
    target: Target,
    examples: Vec<Example>,
    /// Why none of them can be run.
    obstacle: Option<String>,
}

impl Suite {
    /// With no skills, all that the agent loads. One whose file of examples cannot be read does not stop the others.
    pub fn of(survey: &Survey, agent: AgentId, skills: &[Handle]) -> Result<Suite> {
        let stage = Stage::of(survey, agent);
        let mut targets: Vec<_> = skills.iter().map(|skill| survey.target(skill)).collect::<Result<_>>()?;
        if skills.is_empty() {
            let loaded = stage.view.skills.iter().filter(|skill| skill.status.is_loaded());
            targets.extend(loaded.map(Target::of));
        }
        let mut seen = HashSet::new();
        targets.retain(|target| seen.insert(target.real.clone()));
        let member = |target: Target| {
            let (examples, obstacle) = match examples::of(survey, &target) {
                Ok(examples) => (examples, stage.obstacle(&target.real)),
                Err(error) => (
                    vec![Example {
                        query: String::new(),
                        should_trigger: true,
                    }],
                    Some(error.phrase()),
                ),
            };
            Member {
                target,
                examples,
                obstacle: obstacle.map(|why| survey.env.translate(why)),
            }
        };
        let members = targets
            .into_iter()
            .map(member)
            .filter(|member| !member.examples.is_empty())
            .collect();
        Ok(Suite { stage, members })
    }

    /// The requests that a run would try.
    pub fn requests(&self) -> Vec<&str> {
        let runnable = self.members.iter().filter(|member| member.obstacle.is_none());
        runnable
            .flat_map(|member| &member.examples)
            .map(|example| &*example.query)
            .collect()
    }

    /// The user may rename or move a skill while its examples run.
    fn file_now(&self, target: &Target, started: u64) -> Result<PathBuf> {
        if files::is_file(&target.real) {
            return Ok(target.real.clone());
        }
        let mut renames = Renamed::all(&self.stage.env)?;
        renames.retain(|renamed| renamed.at >= started);
        let name = Renamed::name_today(target.name.clone(), &renames);
        let view = self.stage.view.agent.scan(&Disk::default(), &self.stage.env);
        let is_it = |skill: &&Skill| skill.name == name && self.stage.skill(&skill.real).is_none();
        Ok(view
            .skills
            .iter()
            .find(is_it)
            .map_or(&target.real, |skill| &skill.real)
            .clone())
    }

    pub fn run(&self, trial: &Trial) -> Result<Vec<ExampleResult>> {
        let stage = &self.stage;
        let started = records::now();
        let mut tallies = trial.ask(stage, &self.requests())?.into_iter();
        let mut all = Vec::new();
        for Member {
            target,
            examples,
            obstacle,
        } in &self.members
        {
            let skill = stage.skill(&target.real);
            let name = skill.map_or(&target.name, |skill| &skill.name);
            let mut results = Vec::new();
            for example in examples {
                let tally = match obstacle {
                    Some(why) => Tally {
                        picked: Vec::new(),
                        errors: vec![why.clone(); trial.runs],
                    },
                    None => tallies.next().unwrap_or_default(),
                };
                results.push(ExampleResult::of(name, example, tally));
            }
            // A run in which nothing was answered must not push out one that tells something.
            if let Some(skill) = skill
                && results.iter().any(|result| result.outcome != ExampleOutcome::Error)
            {
                let run = TestRun {
                    at: records::now(),
                    asked: trial.title(stage),
                    respondent: trial.respondent(),
                    neighbours: stage.hash_without(&target.real),
                    description: crate::base::secrets::mask(skill.described()).into_owned(),
                    listing: stage.hash(),
                    results: results.clone(),
                };
                KeptRuns::keep(&stage.env, stage.view.agent, &self.file_now(target, started)?, run)?;
            }
            all.extend(results);
        }
        Ok(all)
    }
}
