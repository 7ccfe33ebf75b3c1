//! `try` and `test`: which skill a request calls for.

use crate::print::{self, AMBER, DIM, GREEN, RED, safe};
use crate::{Context, Failure, Result};
use clap::Args;
use serde_json::json;
use skillscope_core::base::error::Error;
use skillscope_core::survey::Survey;
use skillscope_core::triggers::results::Suite;
use skillscope_core::triggers::stage::Stage;
use skillscope_core::triggers::{Asker, ExampleOutcome, ExampleResult, Respondent, Trial};
use std::collections::BTreeMap;
use std::io::Write;
use std::sync::Arc;

#[derive(Args)]
pub struct Asking {
    /// Ask a model behind this OpenAI-compatible API. It is sent the agent's listing and the request
    #[arg(long, value_name = "URL", requires = "model", conflicts_with = "real")]
    endpoint: Option<String>,
    /// The model's name at the endpoint
    #[arg(long, value_name = "NAME", requires = "endpoint")]
    model: Option<String>,
    /// Run the agent itself, so that it can change nothing
    #[arg(long)]
    real: bool,
    /// How often to try each request [default: 3]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=50))]
    runs: Option<u32>,
    /// Print the results as JSON
    #[arg(long)]
    json: bool,
}

impl Asking {
    fn trial(&self, context: &Context) -> Result<Arc<Trial>> {
        let asker = match (self.endpoint.clone(), self.model.clone()) {
            (Some(endpoint), Some(model)) => Some(Asker::Model { endpoint, model }),
            _ if self.real => Some(Asker::Agent),
            _ => None,
        };
        let trial = Arc::new(Trial::new(&context.env, asker, self.runs)?);
        let cancelled = trial.clone();
        // An agent runs in a session of its own, which Ctrl+C does not reach.
        ctrlc::set_handler(move || cancelled.cancel()).map_err(std::io::Error::other)?;
        Ok(trial)
    }
}

/// Each pick with its count, the most often first.
fn counted(picked: &[Option<String>]) -> Vec<(String, usize)> {
    let mut times: BTreeMap<_, usize> = BTreeMap::new();
    for name in picked {
        *times.entry(name).or_default() += 1;
    }
    let mut counted: Vec<_> = times
        .into_iter()
        .map(|(name, times)| (name.as_deref().map_or("no skill".into(), safe), times))
        .collect();
    counted.sort_by_key(|(_, times)| std::cmp::Reverse(*times));
    counted
}

pub fn try_request(context: &Context, request: &str, asking: &Asking) -> Result {
    let agent = context.agent();
    let survey = Survey::new(context.env.clone(), &[agent]);
    let (trial, stage) = (asking.trial(context)?, Stage::of(&survey, agent));
    let tally = trial.ask(&stage, &[request])?.remove(0);
    let Respondent { model, provider } = trial.respondent();
    let caveat = stage.caveat().map(|why| context.env.translate(why));
    let mut causes = tally.errors.clone();
    causes.sort();
    causes.dedup();
    if asking.json {
        let errors = tally.errors.len();
        print::json(&json!({
            "schema": 1, "agent": agent, "model": model, "provider": provider, "query": request,
            "picked": tally.picked, "errors": errors, "causes": causes, "caveat": caveat,
        }))?;
    } else {
        let mut out = print::out();
        for (name, times) in counted(&tally.picked) {
            writeln!(out, "{times} of {}  {name}", tally.picked.len())?;
        }
        caveat.iter().try_for_each(|caveat| writeln!(out, "{caveat}"))?;
        print_respondent(&mut out, &trial.respondent())?;
    }
    causes.iter().for_each(print::error);
    if tally.picked.is_empty() {
        Err(Failure::Reported)
    } else {
        Ok(())
    }
}

pub fn test(context: &Context, names: &[String], asking: &Asking) -> Result {
    let agent = context.agent();
    let survey = context.wide_survey();
    let find = |name: &String| survey.find(name, &context.here, Some(agent));
    let skills = names
        .iter()
        .map(find)
        .collect::<skillscope_core::base::error::Result<Vec<_>>>()?;
    let trial = asking.trial(context)?;
    let results = Suite::of(&survey, agent, &skills)?.run(&trial)?;
    let Respondent { model, provider } = trial.respondent();
    if asking.json {
        print::json(&json!({ "schema": 1, "agent": agent, "model": model, "provider": provider, "results": results }))?;
    } else {
        print_results(&results)?;
        print_respondent(&mut print::out(), &trial.respondent())?;
    }
    if results.is_empty() {
        let why = "There are no examples to run. A skill keeps them in evals/trigger-evals.json.";
        return Err(Error::refused(why).into());
    }
    if results.iter().all(|result| result.passed) {
        Ok(())
    } else {
        Err(Failure::Reported)
    }
}

fn print_respondent(out: &mut impl Write, Respondent { model, provider }: &Respondent) -> std::io::Result<()> {
    match (&**model, &**provider) {
        ("", _) => {}
        (model, "") => writeln!(out, "{DIM}Model: {}{DIM:#}", safe(model))?,
        (model, provider) => writeln!(out, "{DIM}Model: {} ({}){DIM:#}", safe(model), safe(provider))?,
    }
    out.flush()
}

fn print_results(results: &[ExampleResult]) -> Result {
    let mut out = print::out();
    for result in results {
        let (word, style) = match result.outcome {
            ExampleOutcome::Hit => ("hit", GREEN),
            ExampleOutcome::Quiet => ("quiet", GREEN),
            ExampleOutcome::Miss => ("miss", RED),
            ExampleOutcome::FalseFire => ("false fire", RED),
            ExampleOutcome::Error => ("error", AMBER),
        };
        writeln!(
            out,
            "{style}{word:10}{style:#}  {}: {}",
            safe(&result.skill),
            safe(&result.query)
        )?;
        if !result.passed && !result.picked.is_empty() {
            let picks: Vec<_> = counted(&result.picked)
                .iter()
                .map(|(name, times)| format!("{name} ({times})"))
                .collect();
            writeln!(out, "{DIM}{:12}picked: {}{DIM:#}", "", picks.join(", "))?;
        }
        for cause in &result.causes {
            writeln!(out, "{DIM}{:12}{}{DIM:#}", "", safe(cause))?;
        }
    }
    if !results.is_empty() {
        let passed = results.iter().filter(|result| result.passed).count();
        let unrun = results
            .iter()
            .filter(|result| result.outcome == ExampleOutcome::Error)
            .count();
        writeln!(
            out,
            "\nPassed {passed}, failed {}, could not be run {unrun}.",
            results.len() - passed - unrun
        )?;
    }
    Ok(out.flush()?)
}
