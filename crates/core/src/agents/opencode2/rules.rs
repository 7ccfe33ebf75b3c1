//! OpenCode 2's rules for skills. Those of all files join into one list, and the last that matches decides.

use super::Layer;
use crate::agents::kit::family::wildcard;
use crate::agents::kit::settings::Settings;
use crate::base::reason::{Code, Reason};
use crate::model::Status;
use serde_json::Value;
use std::collections::HashMap;

#[derive(Default)]
struct RuleList {
    /// `None` allows.
    verdicts: Vec<Option<Reason>>,
    /// The last rule for each plain id, and the rules that are patterns, as indices.
    by_id: HashMap<String, usize>,
    patterns: Vec<(String, usize)>,
}

impl RuleList {
    fn push(&mut self, pattern: &str, denial: Option<Reason>) {
        let index = self.verdicts.len();
        self.verdicts.push(denial);
        if pattern.contains(['*', '?']) {
            self.patterns.push((pattern.to_owned(), index));
        } else {
            self.by_id.insert(pattern.to_owned(), index);
        }
    }

    fn against(&self, id: &str) -> Option<Reason> {
        let matches = |(pattern, _): &&(String, usize)| wildcard(pattern, id) || pattern.strip_suffix(" *") == Some(id);
        let by_pattern = self.patterns.iter().rfind(matches).map(|(_, index)| index);
        self.verdicts[*by_pattern.max(self.by_id.get(id))?].clone()
    }

    fn add(&mut self, file: &Settings, action: &str, resource: &str, effect: &Value) {
        if wildcard(action, "skill") && ["allow", "ask", "deny"].iter().any(|known| effect == known) {
            self.push(
                resource,
                (effect == "deny").then(|| file.reason_at(Code::Denied, resource)),
            );
        }
    }

    /// `holder` is a whole file, or one agent's part of it.
    fn add_all(&mut self, file: &Settings, holder: &Value, is_an_agents: bool) {
        let is_replaced = |tool: &str| is_an_agents && !holder["permission"][tool].is_null();
        for (tool, is_on) in entries(&holder["tools"])
            .into_iter()
            .filter(|(tool, _)| !is_replaced(tool))
        {
            if let Some(is_on) = is_on.as_bool().filter(|_| wildcard(tool, "skill")) {
                self.push("*", (!is_on).then(|| file.reason_at(Code::ListingOff, tool)));
            }
        }
        for (action, for_it) in entries(&holder["permission"]) {
            for (resource, effect) in entries(for_it) {
                self.add(file, action, resource, effect);
            }
        }
        for rule in holder["permissions"].as_array().into_iter().flatten() {
            if let (Some(action), Some(resource)) = (rule["action"].as_str(), rule["resource"].as_str()) {
                self.add(file, action, resource, &rule["effect"]);
            }
        }
    }
}

/// In JavaScript's order, which has keys of digits first. A single word stands for the entry `*`.
fn entries(value: &Value) -> Vec<(&str, &Value)> {
    let mut entries = match value {
        Value::Object(map) => Vec::from_iter(map.iter().map(|(key, value)| (key.as_str(), value))),
        Value::String(_) => vec![("*", value)],
        _ => Vec::new(),
    };
    entries.sort_by_key(|(key, _)| key.parse::<u32>().unwrap_or(u32::MAX));
    entries
}

/// In one file the newer form replaces the older.
fn of_agent<'a>(file: &'a Settings, name: &str) -> &'a Value {
    let forms = ["agents", "agent"].map(|key| &file.value[key][name]);
    forms.into_iter().find(|part| !part.is_null()).unwrap_or_default()
}

fn first_agent(layers: &[Layer]) -> &str {
    let last = |name: &str, key: &str| {
        let values = layers.iter().map(|layer| &of_agent(&layer.file, name)[key]);
        values.rev().find(|value| !value.is_null()).cloned().unwrap_or_default()
    };
    let can_start = |name: &&str| {
        let exists =
            ["build", "plan"].contains(name) || layers.iter().any(|layer| !of_agent(&layer.file, name).is_null());
        let is_off = ["disable", "disabled", "hidden"]
            .iter()
            .any(|key| last(name, key) == true);
        exists && !is_off && last(name, "mode") != "subagent"
    };
    let chosen = layers
        .iter()
        .rev()
        .find_map(|layer| layer.file.value["default_agent"].as_str());
    chosen.into_iter().chain(["build"]).find(can_start).unwrap_or("plan")
}

pub struct Rules {
    permissions: RuleList,
    policies: RuleList,
}

impl Rules {
    /// `layers` are the weakest first.
    pub fn of(layers: &[Layer]) -> Self {
        let mut permissions = RuleList::default();
        permissions.push("browser", Some(Reason::from(Code::NameReserved).detail("browser")));
        for Layer { file, .. } in layers {
            permissions.add_all(file, &file.value, false);
        }
        let agent = first_agent(layers);
        for Layer { file, .. } in layers {
            permissions.add_all(file, of_agent(file, agent), true);
        }
        // Among policies the administrator's win, and then the earliest file's.
        let (admins, others): (Vec<_>, Vec<_>) = layers.iter().partition(|layer| layer.is_admins);
        let mut policies = RuleList::default();
        for Layer { file, .. } in others.into_iter().rev().chain(admins) {
            let lists = [&file.value["experimental"]["policies"], &file.value["policies"]];
            for rule in lists.into_iter().filter_map(Value::as_array).flatten() {
                let resource = rule["resource"].as_str().unwrap_or_default();
                let is_for = |action| rule["action"].as_str().is_some_and(|own| wildcard(own, action));
                let pattern = match resource.strip_prefix("skill:") {
                    Some(pattern) if is_for("integration.use") => pattern,
                    _ if is_for("skill.use") => resource,
                    _ => continue,
                };
                policies.push(
                    pattern,
                    (rule["effect"] == "deny").then(|| file.reason_at(Code::Forbidden, resource)),
                );
            }
        }
        Self { permissions, policies }
    }

    pub fn against(&self, id: &str) -> Option<(Status, Reason)> {
        let forbidden = self.policies.against(id).map(|reason| (Status::Disabled, reason));
        forbidden.or_else(|| Some((Status::Hidden, self.permissions.against(id)?)))
    }
}
