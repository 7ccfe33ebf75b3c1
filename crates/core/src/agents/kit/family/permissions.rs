//! The permission rules, as far as they concern skills. The last rule that matches decides.

use crate::agents::kit::settings::Settings;
use crate::base::reason::{Code, Reason};
use serde_json::Value;
use std::collections::HashMap;

struct Rule {
    /// A pattern for the tool's name.
    tool: String,
    /// A pattern for the skill's.
    pattern: String,
    denial: Option<Reason>,
    /// Null, which takes out a weaker file's rule.
    is_void: bool,
}

pub struct Permissions {
    rules: Vec<Rule>,
    /// The last rule for each plain name, and the rules that are patterns, as indices.
    by_name: HashMap<String, usize>,
    patterns: Vec<usize>,
}

impl Permissions {
    /// `files` are the weakest first.
    pub fn of(files: &[Settings], first_agent: &str) -> Self {
        let mut rules = merged(files.iter().flat_map(|file| rules_in(file, &file.value)));
        // The rules of the agent that a conversation starts with come after all others.
        let chosen = files.iter().rev().find_map(|file| file.value["default_agent"].as_str());
        let agent = chosen.unwrap_or(first_agent);
        // `build` is the first agent's name, or was.
        let mut names = if agent == first_agent || agent == "build" {
            vec!["build", first_agent]
        } else {
            vec![agent]
        };
        names.dedup();
        rules.extend(merged(files.iter().flat_map(|file| {
            names.iter().flat_map(|name| rules_in(file, &file.value["agent"][name]))
        })));
        let mut by_name = HashMap::new();
        let mut patterns = Vec::new();
        for (index, rule) in rules.iter().enumerate() {
            if rule.pattern.contains(['*', '?']) {
                patterns.push(index);
            } else {
                by_name.insert(rule.pattern.clone(), index);
            }
        }
        Self {
            rules,
            by_name,
            patterns,
        }
    }

    pub fn against(&self, name: &str) -> Option<Reason> {
        let by_pattern = self
            .patterns
            .iter()
            .rfind(|&&index| wildcard(&self.rules[index].pattern, name));
        let last = by_pattern.max(self.by_name.get(name))?;
        self.rules[*last].denial.clone()
    }
}

/// `holder` is the whole file, or one agent's part of it.
fn rules_in(file: &Settings, holder: &Value) -> Vec<Rule> {
    let mut rules = Vec::new();
    if let Some(is_on) = holder["tools"]["skill"].as_bool() {
        let denial = (!is_on).then(|| file.reason_at(Code::ListingOff, "skill"));
        rules.push(Rule {
            tool: "skill".into(),
            pattern: "*".into(),
            denial,
            is_void: false,
        });
    }
    for (tool, for_tool) in entries(&holder["permission"]) {
        if !wildcard(tool, "skill") {
            continue;
        }
        for (pattern, action) in entries(for_tool) {
            let denial = (action == "deny").then(|| file.reason_at(Code::Denied, pattern));
            rules.push(Rule {
                tool: tool.to_owned(),
                pattern: pattern.to_owned(),
                denial,
                is_void: action.is_null(),
            });
        }
    }
    rules
}

/// A single word stands for the entry `*`.
fn entries(value: &Value) -> Vec<(&str, &Value)> {
    match value {
        Value::Null => Vec::new(),
        Value::Object(map) => map.iter().map(|(key, value)| (key.as_str(), value)).collect(),
        word => vec![("*", word)],
    }
}

/// The files merge key by key, and a key keeps the place that it first had.
fn merged(rules: impl Iterator<Item = Rule>) -> Vec<Rule> {
    let mut merged: Vec<Rule> = Vec::new();
    let mut rule_places = HashMap::new();
    let mut tool_places = HashMap::new();
    for rule in rules {
        tool_places.entry(rule.tool.clone()).or_insert(merged.len());
        let env = *rule_places
            .entry((rule.tool.clone(), rule.pattern.clone()))
            .or_insert(merged.len());
        if env < merged.len() {
            merged[env] = rule;
        } else {
            merged.push(rule);
        }
    }
    merged.retain(|rule| !rule.is_void);
    merged.sort_by_key(|rule| tool_places[&rule.tool]);
    merged
}

pub fn wildcard(pattern: &str, name: &str) -> bool {
    if !pattern.contains(['*', '?']) {
        return pattern == name;
    }
    // Which prefixes of the name the pattern so far can match.
    let name: Vec<_> = name.chars().collect();
    let mut reached: Vec<_> = (0..=name.len()).map(|length| length == 0).collect();
    for wanted in pattern.chars() {
        let first = reached.iter().position(|&is| is).unwrap_or(usize::MAX);
        let step = |length: usize| length > 0 && reached[length - 1] && (wanted == '?' || wanted == name[length - 1]);
        reached = (0..=name.len())
            .map(|length| if wanted == '*' { length >= first } else { step(length) })
            .collect();
    }
    reached[name.len()]
}
