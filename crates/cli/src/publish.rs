//! `publish`: hands a skill over in a repository.

use crate::arguments::Consent;
use crate::changes::Request;
use crate::{Context, Result, print};
use clap::Args;
use skillscope_core::base::error::Error;
use skillscope_core::changes::{self, Intent};

#[derive(Args)]
pub struct Publish {
    skill: String,
    /// The checkout [default: the one that the skill was put in last]
    #[arg(long, value_name = "DIR")]
    to: Option<String>,
    /// Move a different skill that is in its place to the trash
    #[arg(long)]
    replace: bool,
    /// Go ahead though the skill needs review
    #[arg(long)]
    accept: bool,
    /// Go ahead though the checks find an error
    #[arg(long)]
    anyway: bool,
    /// Include .env and its like, ignored files, and those that only you may read
    #[arg(long)]
    with_private: bool,
    #[command(flatten)]
    consent: Consent,
}

pub fn run(context: &Context, mut given: Publish) -> Result {
    let mut request = Request::new(context);
    let skill = request.skill(&given.skill)?;
    let name = request.survey.target(&skill)?.name;
    let choices = [
        (given.replace, changes::REPLACING, "--replace"),
        (given.accept, changes::ACCEPT, "--accept"),
        (given.anyway, changes::DESPITE_ERRORS, "--anyway"),
    ];
    let ticked = choices.iter().filter(|(is_ticked, ..)| *is_ticked);
    request
        .options
        .include
        .extend(ticked.map(|(_, kind, _)| format!("{kind} {name}")));
    request.options.keep_going = true;
    request.options.include_all = given.with_private;
    let to = given
        .to
        .map(|to| context.env.resolve(&to, &context.here).to_string_lossy().into());
    let intent = Intent::Publish {
        skill,
        to: to.unwrap_or_default(),
    };
    let proposal = request.plan(&intent)?;
    for skill in proposal.left_out.iter().filter(|skill| !skill.is_partial) {
        let waits_for = |kind: &str| {
            skill
                .choice
                .as_ref()
                .is_some_and(|choice| choice.id == format!("{kind} {name}"))
        };
        if let Some((.., flag)) = choices.iter().find(|(_, kind, _)| waits_for(kind)) {
            proposal
                .arrivals
                .iter()
                .try_for_each(|arrival| crate::review::points(&mut print::out(), &arrival.new, false))?;
            let why = context.env.translate(skill.why.clone());
            return Err(Error::refused(format!("{why} Nothing was changed. {flag} goes ahead.")).into());
        }
    }
    given.consent.yes |= !proposal.plan.has_warnings();
    request.offer(intent, &given.consent, false)
}
