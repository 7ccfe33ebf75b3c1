//! A text for a bug report. It is in English, and holds no skill's text, no secret and not the home's path.

use crate::app::snapshot::Snapshot;
use crate::os::{log, own_process};
use crate::store::config::Config;

const LOG_LINES: usize = 60;

pub fn of(snapshot: &Snapshot, watch_fault: Option<String>) -> String {
    let survey = snapshot.all_agents();
    let env = &survey.env;
    let mut lines = vec![
        format!("Skillscope {}", env!("CARGO_PKG_VERSION")),
        format!("System: {}", own_process::system()),
        format!("Project: {}", env.show_from_home(&env.project)),
        format!("Watching: {}", watch_fault.as_deref().unwrap_or("no fault")),
    ];
    if let Err(error) = Config::load(env) {
        lines.extend(log::failure(&error));
    }

    lines.push("\nAgents".into());
    for agent in crate::agents::present(&survey.disk, env) {
        let is_found = agent.rules().is_installed(&survey.disk, env);
        let found = if is_found { "found" } else { "not found" };
        let shown = match survey.view(agent) {
            Ok(view) => format!("{} skills, {} problems", view.skills.len(), view.problems.len()),
            Err(_) => "not shown".into(),
        };
        lines.push(format!("{}: {shown} ({found})", agent.name()));
    }

    lines.push("\nLog".into());
    match log::tail(env, LOG_LINES) {
        Ok(tail) if tail.is_empty() => lines.push("It is empty.".into()),
        Ok(tail) => lines.extend(tail),
        Err(error) => lines.push(format!("It cannot be read: {error}.")),
    }
    log::redacted(&lines.join("\n"), &env.home)
}
