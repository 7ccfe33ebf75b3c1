//! The tools that Hermes Agent has on the command line, and the skills that it leaves out for having or lacking one.

use super::{Variables, read};
use crate::agents::kit::scan::Scan;
use crate::agents::kit::settings::{Settings, strings};
use crate::base::language::{Phrase, msg};
use crate::base::reason::{Code, Reason};
use crate::model::{Skill, Status};
use serde_json::Value;

#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Presence {
    No,
    /// It depends on programs or accounts, which no file of its own tells of.
    LikelyNot,
    Likely,
    Yes,
}

enum Needs {
    Nothing,
    OneOf(&'static [&'static str], Presence),
    Outside(Presence),
}

/// Each toolset with its own tools, where a final `_` stands for all that start so, and what it needs to work.
#[rustfmt::skip]
const TOOLSETS: [(&str, &[&str], Needs); 22] = {
    use {Needs::*, Presence::*};
    const SEARCH_KEYS: &[&str] = &["TAVILY_API_KEY", "EXA_API_KEY", "PARALLEL_API_KEY", "FIRECRAWL_API_KEY", "SEARXNG_URL", "BRAVE_SEARCH_API_KEY"];
    [
        ("terminal", &["terminal", "process"], Nothing),
        ("file", &["read_file", "write_file", "patch", "search_files"], Nothing),
        ("skills", &["skills_list", "skill_view", "skill_manage"], Nothing),
        ("todo", &["todo"], Nothing),
        ("memory", &["memory"], Nothing),
        ("session_search", &["session_search"], Nothing),
        ("clarify", &["clarify"], Nothing),
        ("code_execution", &["execute_code"], Nothing),
        ("delegation", &["delegate_task"], Nothing),
        ("cronjob", &["cronjob"], Nothing),
        ("project", &["project_"], Nothing),
        ("kanban", &["kanban_"], Nothing),
        ("web", &["web_search", "web_extract"], OneOf(SEARCH_KEYS, LikelyNot)),
        ("homeassistant", &["ha_"], OneOf(&["HASS_TOKEN"], No)),
        ("browser", &["browser_"], Outside(Likely)),
        ("vision", &["vision_analyze"], Outside(LikelyNot)),
        ("image_gen", &["image_generate"], Outside(LikelyNot)),
        ("tts", &["text_to_speech"], Outside(LikelyNot)),
        ("computer_use", &["computer_use"], Outside(LikelyNot)),
        ("x_search", &["x_search"], Outside(LikelyNot)),
        ("video", &["video_analyze"], Outside(LikelyNot)),
        ("spotify", &["spotify_"], Outside(LikelyNot)),
    ]
};

/// Whether a name in the settings stands for this toolset.
fn covers(name: &str, toolset: &str) -> bool {
    let among = |names: &[&str]| names.contains(&toolset);
    name == toolset
        || match name {
            "hermes-cli" => !among(&["project", "kanban", "video", "spotify"]),
            "debugging" => among(&["terminal", "file", "web"]),
            "safe" => among(&["web", "vision", "image_gen"]),
            "search" => toolset == "web",
            "coding" => {
                covers("hermes-cli", toolset)
                    && !among(&[
                        "cronjob",
                        "homeassistant",
                        "image_gen",
                        "tts",
                        "computer_use",
                        "x_search",
                    ])
            }
            _ => false,
        }
}

struct Tools<'a> {
    settings: &'a Value,
    variables: &'a Variables<'a>,
}

impl Tools<'_> {
    fn presence(&self, toolset: &str, needs: &Needs) -> Presence {
        let chosen = &self.settings["platform_toolsets"]["cli"];
        let is_chosen = match toolset {
            "kanban" => {
                strings(&self.settings["toolsets"]).contains(&"kanban")
                    || self.variables.get("HERMES_KANBAN_TASK").is_some()
            }
            _ if chosen.is_array() => strings(chosen).iter().any(|name| covers(name, toolset)),
            _ => covers("hermes-cli", toolset),
        };
        let disabled = strings(&self.settings["agent"]["disabled_toolsets"]).into_iter();
        let mut disabled = disabled.filter(|name| !["hermes-cli", "coding"].contains(name));
        let is_remote = self.settings["terminal"]["backend"]
            .as_str()
            .is_some_and(|backend| backend != "local");
        match needs {
            _ if !is_chosen || disabled.any(|name| covers(name, toolset)) => Presence::No,
            Needs::Nothing if is_remote && ["terminal", "file", "code_execution"].contains(&toolset) => {
                Presence::Likely
            }
            Needs::Nothing => Presence::Yes,
            Needs::OneOf(names, _) if names.iter().any(|name| self.variables.get(name).is_some()) => Presence::Yes,
            Needs::OneOf(_, otherwise) | Needs::Outside(otherwise) => *otherwise,
        }
    }

    fn has(&self, name: &str, is_a_tool: bool) -> Presence {
        let is_it = |tool: &&str| *tool == name || (tool.ends_with('_') && name.starts_with(tool));
        let holds = |(toolset, tools, _): &&(&str, &[&str], Needs)| {
            if is_a_tool {
                tools.iter().any(is_it)
            } else {
                *toolset == name
            }
        };
        let has_servers = self.settings["mcp_servers"]
            .as_object()
            .is_some_and(|servers| !servers.is_empty());
        match TOOLSETS.iter().find(holds) {
            Some((toolset, _, needs)) => self.presence(toolset, needs),
            None if has_servers => Presence::LikelyNot,
            None => Presence::No,
        }
    }

    /// The condition that counts most against the skill: how sure that is, and the verdict's reason.
    fn against(&self, conditions: &Value) -> Option<(Presence, Reason)> {
        let mut all = Vec::new();
        for (kind, is_a_tool) in [("toolsets", false), ("tools", true)] {
            let required = &conditions[format!("requires_{kind}")];
            // One text in place of a list is read letter by letter.
            all.extend(
                required
                    .as_str()
                    .filter(|one| !one.is_empty())
                    .map(|one| (Presence::Yes, Reason::from(Code::Unmet).detail(one))),
            );
            for name in strings(required) {
                let lacking = match self.has(name, is_a_tool) {
                    Presence::No => Presence::Yes,
                    Presence::LikelyNot => Presence::Likely,
                    Presence::Likely => Presence::LikelyNot,
                    Presence::Yes => Presence::No,
                };
                all.push((lacking, Reason::from(Code::Unmet).detail(name)));
            }
            let replaced = strings(&conditions[format!("fallback_for_{kind}")]).into_iter();
            all.extend(replaced.map(|name| (self.has(name, is_a_tool), Reason::from(Code::NotNeeded).detail(name))));
        }
        all.into_iter()
            .reduce(|worst, next| if next.0 > worst.0 { next } else { worst })
    }
}

fn doubt(skill: &mut Skill, why: Phrase) {
    skill.warnings.push(Reason::from(Code::Uncertain).detail(why));
}

pub fn apply(scan: &mut Scan, settings: &Settings, variables: &Variables) {
    let tools = Tools {
        settings: &settings.value,
        variables,
    };
    let can_list = tools.has("skills", false) == Presence::Yes;
    for skill in scan.view.skills.iter_mut().filter(|skill| skill.status.is_loaded()) {
        let fields = read::conditions(scan.disk, skill);
        if let Some((sureness, reason)) = tools.against(&fields["metadata"]["hermes"]) {
            if matches!(sureness, Presence::Likely | Presence::LikelyNot) {
                doubt(
                    skill,
                    msg!(
                        "whether it has {tool} depends on programs and accounts",
                        tool = reason.detail_phrase()
                    ),
                );
            }
            if sureness >= Presence::Likely {
                skill.judge(Status::Skipped, reason);
            }
        }
        let environments = super::one_or_many(&fields["environments"]);
        let is_a_container = |name: &String| ["docker", "s6"].contains(&&*name.trim().to_lowercase());
        if !environments.is_empty() && environments.iter().all(is_a_container) {
            doubt(skill, msg!("it lists this skill only when it runs in a container"));
        }
        if !can_list && skill.status.is_loaded() {
            skill.judge(Status::Hidden, settings.reason_at(Code::WithoutTool, "skills"));
        }
    }
    if settings.value["agent"]["coding_context"] == "focus" {
        scan.doubt(
            |_, _| true,
            msg!("in a project with code it has other tools, and lists some categories by name only"),
        );
    }
}
