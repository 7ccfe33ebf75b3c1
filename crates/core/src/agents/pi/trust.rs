//! Whether Pi trusts the project. Until it does, it reads nothing there and says nothing of it.

use super::settings::PiSettings;
use crate::agents::kit::edits;
use crate::agents::kit::scan::Scan;
use crate::agents::kit::settings::{Dialect, Settings};
use crate::base::error::Result;
use crate::base::language::msg;
use crate::base::paths;
use crate::base::reason::{Code, Reason};
use crate::edit::Planner;
use crate::model::Scope;
use crate::os::environment::Environment;
use crate::os::platform;
use std::path::{Path, PathBuf};

const GATED: [&str; 8] = [
    "skills",
    "settings.json",
    "mcp.json",
    "extensions",
    "prompts",
    "themes",
    "SYSTEM.md",
    "APPEND_SYSTEM.md",
];

pub fn file(env: &Environment) -> PathBuf {
    super::base(env, Scope::User).join("trust.json")
}

pub fn decide(scan: &mut Scan, user: &PiSettings) -> bool {
    if let Some(assumed) = scan.env.trusted {
        return assumed;
    }
    let saved = saved(scan).unwrap_or_else(|problem| {
        scan.view.problems.push(Reason {
            code: Code::SettingsFatal,
            ..problem
        });
        None
    });
    saved.unwrap_or_else(|| user.file.value["defaultProjectTrust"] == "always" || !has_anything_to_gate(scan))
}

/// The nearest yes or no on the way up from the project. Links in the keys are not resolved.
fn saved(scan: &Scan) -> std::result::Result<Option<bool>, Reason> {
    let store = Settings::read(scan.disk, &file(scan.env), Dialect::Strict)?;
    let Some(entries) = store.value.as_object() else {
        let blank = Reason::at(Code::SettingsFatal, &store.path).detail(msg!("expected an object"));
        return if scan.disk.exists(&store.path) {
            Err(blank)
        } else {
            Ok(None)
        };
    };
    if let Some((key, _)) = entries
        .iter()
        .find(|(_, value)| !value.is_boolean() && !value.is_null())
    {
        return Err(store
            .reason_at(Code::SettingsFatal, key)
            .detail(msg!("each value must be true, false or null")));
    }
    let answer = |folder| {
        entries
            .iter()
            .filter(|(key, _)| names(scan.env, key, folder))
            .find_map(|(_, value)| value.as_bool())
    };
    Ok(scan.env.project.ancestors().find_map(answer))
}

fn names(env: &Environment, key: &str, folder: &Path) -> bool {
    let key = paths::tidy(&env.project.join(key));
    key == folder || (platform::IS_WINDOWS && key.as_os_str().eq_ignore_ascii_case(folder))
}

fn has_anything_to_gate(scan: &Scan) -> bool {
    let own = super::base(scan.env, Scope::Project);
    let home = scan.disk.real(&scan.env.home);
    GATED.iter().any(|name| scan.disk.exists(&own.join(name)))
        || scan
            .env
            .project
            .ancestors()
            .any(|folder| folder != home && scan.disk.exists(&folder.join(".agents/skills")))
}

pub fn grant(plan: &mut Planner) -> Result<()> {
    let env = plan.env;
    plan.guard_with_lock(&file(env));
    edits::editing(plan, |edits| {
        edits.edit(&file(env), Dialect::Strict, |root| {
            let written = root.keys().find(|key| names(env, key, &env.project)).cloned();
            root.insert(
                written.unwrap_or_else(|| env.project.to_string_lossy().into_owned()),
                true.into(),
            );
            Some(())
        })
    })
}
