//! `publish`: hands a skill over in a repository.

use crate::arguments::Consent;
use crate::changes::Request;
use crate::{Context, Result};
use clap::Args;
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
    /// Go ahead though the review finds something that needs a look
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
        (given.replace, changes::REPLACING),
        (given.accept, changes::ACCEPT),
        (given.anyway, changes::DESPITE_ERRORS),
    ];
    let ticked = choices.iter().filter(|(is_ticked, _)| *is_ticked);
    request
        .options
        .include
        .extend(ticked.map(|(_, kind)| format!("{kind} {name}")));
    request.options.include_all = given.with_private;
    let to = given
        .to
        .map(|to| context.env.resolve(&to, &context.here).to_string_lossy().into());
    let intent = Intent::Publish {
        skill,
        to: to.unwrap_or_default(),
    };
    given.consent.yes |= !request.plan(&intent)?.plan.has_warnings();
    request.offer(intent, &given.consent, false)
}
