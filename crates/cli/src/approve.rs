//! `approve` and `secret`: a person's leave for a Library skill's scripts, and the values that they get.

use crate::arguments::Approve;
use crate::print::{self, BOLD, safe};
use crate::{Context, Result};
use skillscope_core::base::error::Error;
use skillscope_core::library::{Approval, approval};
use skillscope_core::model::AgentId;
use skillscope_core::survey::{Handle, Survey};
use std::io::{IsTerminal, Read, Write};

fn find(context: &Context, given: &str) -> Result<(Survey, Handle, Approval)> {
    let survey = Survey::new(context.env.clone(), &[AgentId::LIBRARY]);
    let skill = survey.find(given, &context.here, None)?;
    let approval = approval::of_skill(&survey, &skill)?;
    Ok((survey, skill, approval))
}

pub fn approve(
    context: &Context,
    Approve {
        skill,
        secret: named,
        revoke,
        consent,
    }: Approve,
) -> Result {
    let ((survey, skill, approval), mut out) = (find(context, &skill)?, print::out());
    if revoke {
        if !consent.write.dry_run {
            approval.revoke(&survey)?;
        }
        let verb = if consent.write.dry_run {
            "would no longer"
        } else {
            "no longer"
        };
        return Ok(writeln!(out, "The scripts of {} {verb} run.", safe(&approval.name)).and_then(|()| out.flush())?);
    }
    writeln!(
        out,
        "{BOLD}{}{BOLD:#} at {}",
        safe(&approval.name),
        safe(&approval.path)
    )?;
    crate::review::points(
        &mut out,
        &skillscope_core::review::installed::read(&survey, &survey.disk, &survey.target(&skill)?),
        false,
    )?;
    writeln!(
        out,
        "A model could run, with any arguments: {}",
        safe(&approval.scripts.join(", "))
    )?;
    for variable in &approval.variables {
        writeln!(
            out,
            "It gets the {} {}.",
            if variable.secret { "secret" } else { "variable" },
            safe(&variable.name)
        )?;
    }
    match approval.runner.trim() {
        "" => writeln!(out, "This is no sandbox: scripts run with all of your rights."),
        runner => writeln!(out, "Scripts run under: {}", safe(runner)),
    }?;
    writeln!(out, "Any change to the skill, or a move, ends the approval.").and_then(|()| out.flush())?;
    if consent.write.dry_run {
        return Ok(());
    } else if !consent.yes {
        print::confirm(&mut out, "Approve it?", "--yes")?;
    }
    if approval.secrets.iter().any(|secret| !named.contains(secret)) {
        let flags: Vec<_> = approval
            .secrets
            .iter()
            .map(|secret| format!("--secret {secret}"))
            .collect();
        let question = format!("Give its scripts the secrets {}?", approval.secrets.join(", "));
        print::confirm(&mut out, &question, &flags.join(" "))?;
    }
    approval.grant(&survey, &approval.secrets)?;
    Ok(writeln!(out, "Approved.").and_then(|()| out.flush())?)
}

/// The value comes from standard input, since arguments are seen by other processes.
pub fn secret(context: &Context, skill: &str, name: &str, clear: bool, earlier: bool, dry_run: bool) -> Result {
    let ((survey, skill, _), mut value) = (find(context, skill)?, String::new());
    match clear || earlier || dry_run {
        true => {}
        false if std::io::stdin().is_terminal() => value = rpassword::prompt_password(format!("{}: ", safe(name)))?,
        false => drop(std::io::stdin().read_to_string(&mut value)?),
    }
    match value.trim_start_matches('\u{feff}').trim_end_matches(['\r', '\n']) {
        _ if dry_run => writeln!(
            print::out(),
            "Dry run, nothing written. The keychain's entry for {} would change.",
            safe(name)
        )?,
        _ if earlier => approval::with_variable(&survey, &skill, name, |values, variable| values.inherit(variable))?,
        "" if !clear => return Err(Error::refused("No value was given.").into()),
        value => approval::with_variable(&survey, &skill, name, |values, variable| {
            values.store(variable, Some(value))
        })?,
    }
    Ok(())
}
