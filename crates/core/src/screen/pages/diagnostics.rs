//! A text for a bug report. It is in English, and holds no skill's text, no secret and not the home's path.

use crate::model::AgentId;
use crate::os::{log, own_process};
use crate::screen::scanned::Scanned;
use crate::store::config::Config;

const LOG_LINES: usize = 60;

pub fn of(scanned: &Scanned, watch_fault: Option<String>) -> String {
    let survey = scanned.whole();
    let place = &survey.place;
    let mut lines = vec![
        format!("Skillscope {}", env!("CARGO_PKG_VERSION")),
        format!("System: {}", own_process::system()),
        format!("Project: {}", place.show_from_home(&place.project)),
        format!("Watching: {}", watch_fault.as_deref().unwrap_or("no fault")),
    ];
    if let Err(error) = Config::load(place) {
        lines.extend(log::failure(&error));
    }

    lines.push("\nAgents".into());
    for agent in AgentId::all() {
        let is_found = agent.rules().is_found(&survey.disk, place);
        let found = if is_found { "found" } else { "not found" };
        let shown = match survey.view(agent) {
            Ok(view) => format!("{} skills, {} problems", view.skills.len(), view.problems.len()),
            Err(_) => "not shown".into(),
        };
        lines.push(format!("{}: {shown} ({found})", agent.name()));
    }

    lines.push("\nLog".into());
    match log::tail(place, LOG_LINES) {
        Ok(tail) if tail.is_empty() => lines.push("It is empty.".into()),
        Ok(tail) => lines.extend(tail),
        Err(error) => lines.push(format!("It cannot be read: {error}.")),
    }
    log::redacted(&lines.join("\n"), &place.home)
}
