//! VS Code's settings: the user's, and the workspace's over them.

use super::AGENT;
use crate::agents::kit::scan::Scan;
use crate::agents::kit::settings::{Dialect, Settings};
use crate::base::reason::{Code, Reason};
use serde_json::Value;
use std::path::PathBuf;

/// The weaker first.
pub struct Layers([Settings; 2]);

impl Layers {
    pub fn read(scan: &mut Scan) -> Layers {
        let user = AGENT.folder(scan.env).join("User").join("settings.json");
        let workspace = scan.env.project.join(".vscode").join("settings.json");
        Layers([user, workspace].map(|file| scan.settings(&file, Dialect::Forgiving)))
    }

    /// The entry that has the last word on this key, if it says `value`.
    pub fn says(&self, key: &str, value: bool, code: Code) -> Option<Reason> {
        let file = self.0.iter().rfind(|file| at(&file.value, key).is_some())?;
        (*at(&file.value, key)? == value).then(|| file.reason_at(code, key))
    }

    pub fn is_on(&self, key: &str) -> bool {
        self.says(key, true, Code::SwitchedOff).is_some()
    }

    pub fn all_off(&self) -> Option<Reason> {
        let is_set = self.0.iter().any(|file| at(&file.value, USE_SKILLS).is_some());
        let key = if is_set { USE_SKILLS } else { "chat.useClaudeSkills" };
        (self.says(key, false, Code::SkillsOff)).or_else(|| self.says("chat.disableAIFeatures", true, Code::SkillsOff))
    }

    /// The usual folders and then the added ones, as they are written, each with the entry that switches it off.
    pub fn locations(&self, usual: &[&str]) -> Vec<(String, Option<Reason>)> {
        let mut all = Vec::from_iter(usual.iter().map(|written| ((*written).to_owned(), None)));
        for file in &self.0 {
            for (written, is_on) in flags(file, "chat.agentSkillsLocations") {
                let off = (!is_on).then(|| file.reason_at(Code::SkillsOff, written));
                match all.iter_mut().find(|(known, _)| known == written) {
                    Some(known) => known.1 = off,
                    None => all.push((written.to_owned(), off)),
                }
            }
        }
        all
    }

    /// Only the user's file can name them.
    pub fn added_plugins(&self, scan: &Scan) -> Vec<PathBuf> {
        let named = flags(&self.0[0], "chat.pluginLocations").filter(|(_, is_on)| *is_on);
        named
            .map(|(written, _)| scan.env.resolve(written, &scan.env.project))
            .collect()
    }
}

const USE_SKILLS: &str = "chat.useAgentSkills";

/// Any dot of a key may be written as a nested object.
fn at<'a>(object: &'a Value, key: &str) -> Option<&'a Value> {
    let mut splits = key.match_indices('.').map(|(dot, _)| (&key[..dot], &key[dot + 1..]));
    (object.get(key)).or_else(|| splits.find_map(|(outer, inner)| at(object.get(outer)?, inner)))
}

fn flags<'a>(file: &'a Settings, key: &str) -> impl Iterator<Item = (&'a str, bool)> {
    let entries = at(&file.value, key).and_then(Value::as_object).into_iter().flatten();
    entries.filter_map(|(written, value)| {
        let is_on = value
            .as_bool()
            .or_else(|| value.as_str()?.trim().to_lowercase().parse().ok())?;
        Some((written.trim(), is_on))
    })
}
