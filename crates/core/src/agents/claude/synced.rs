//! Skills that Claude Code syncs from a claude.ai account. Loading them takes an account, so this follows its documentation.

use super::{AGENT, Layers, SKILLS};
use crate::agents::kit::scan::{self, Scan};
use crate::agents::kit::settings::Settings;
use crate::base::paths;
use crate::base::reason::{Code, Reason};
use crate::model::{Root, RootKind, Scope, Status};
use crate::os::environment::Environment;
use std::path::{Path, PathBuf};

pub const PREFIX: &str = "anthropic-skills:";
const SWITCH: &str = "syncClaudeAiSkills";

/// It holds a folder for each account.
pub fn folder(env: &Environment) -> PathBuf {
    AGENT.own_root(env, Scope::User).join("synced")
}

/// Whether `file` lies in one of the accounts' skills.
pub fn is_skill_in(folder: &Path, file: &Path) -> bool {
    file.strip_prefix(folder).is_ok_and(|rest| rest.iter().count() > 2)
}

pub fn load(scan: &mut Scan, layers: &Layers) {
    let accounts = scan.disk.folders_in(&folder(scan.env));
    if accounts.is_empty() {
        return;
    }
    let signed_in = signed_in_account(scan, layers);
    let switch = layers.get(&[SWITCH]).filter(|(_, value)| **value == false);
    for account in accounts {
        let is_current = signed_in.iter().any(|id| paths::file_name(&account).contains(id));
        let mut found = SKILLS.through(scan.disk, &account);
        found.retain(|found| is_skill_in(paths::parent(&account), &found.path));
        let root = Root::new(account, RootKind::Plugin, Scope::User).labelled("claude.ai");
        let skills = super::add(scan, root, found, PREFIX, paths::folder_name);
        match switch {
            _ if !is_current => scan::overrule(skills, Status::Skipped, &Reason::from(Code::OtherAccount)),
            Some((file, _)) => scan::overrule(skills, Status::Disabled, &file.reason_at(Code::SkillsOff, SWITCH)),
            None => {}
        }
        for skill in skills.iter_mut().filter(|_| is_current) {
            skill.warnings.push(Code::NotVerified.into());
        }
    }
}

/// A key takes the place of the account.
fn signed_in_account(scan: &Scan, layers: &Layers) -> Option<String> {
    let keys = ["ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN"];
    if keys.iter().any(|key| layers.variable(scan.env, key).is_some()) {
        return None;
    }
    let state = Settings::or_empty(scan.disk, &super::state_file(scan.env));
    Some(state.value["oauthAccount"]["accountUuid"].as_str()?.to_owned())
}
