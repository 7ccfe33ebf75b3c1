//! A command that an agent runs when it starts, in the form of Claude Code's `hooks`.

use super::edits::{self, Object};
use super::settings::{Dialect, Settings};
use crate::base::error::Result;
use crate::base::pattern;
use crate::disk::Disk;
use crate::edit::Planner;
use serde_json::{Value, json};
use std::path::PathBuf;

const AT_START: [&str; 2] = ["hooks", "SessionStart"];

/// The user's settings file that takes such a command.
pub struct StartHooks {
    pub file: PathBuf,
    pub dialect: Dialect,
    /// Whether these settings turn every hook off.
    pub are_off: fn(&Value) -> bool,
}

/// Whether it runs our `snapshot` and nothing else, from wherever the program lay then.
fn is_ours(hook: &Value) -> bool {
    let words = hook["command"].as_str().and_then(crate::os::command_text::split);
    matches!(words.as_deref(), Some([program, command])
        if command == "snapshot" && pattern!(r"(?:^|[/\\])skillscope(?:\.exe)?$").is_match(program))
}

impl StartHooks {
    pub fn new(file: PathBuf, dialect: Dialect) -> Self {
        Self {
            file,
            dialect,
            are_off: |settings| settings["disableAllHooks"] == true,
        }
    }

    fn settings(&self, disk: &Disk) -> Value {
        Settings::read(disk, &self.file, self.dialect).unwrap_or_default().value
    }

    /// Our command, if it is there.
    pub fn ours(&self, disk: &Disk) -> Option<String> {
        let settings = self.settings(disk);
        let groups = settings[AT_START[0]][AT_START[1]].as_array()?;
        let mut hooks = groups.iter().filter_map(|group| group["hooks"].as_array()).flatten();
        Some(hooks.find(|hook| is_ours(hook))?["command"].as_str()?.to_owned())
    }

    pub fn are_all_off(&self, disk: &Disk) -> bool {
        (self.are_off)(&self.settings(disk))
    }

    /// `None` takes ours out. The user's other hooks stay.
    pub fn set(&self, plan: &mut Planner, command: Option<&str>) -> Result<()> {
        if self.ours(&plan.disk).as_deref() == command {
            return Ok(());
        }
        let change = |root: &mut Object| {
            let groups = edits::make_list(root, &AT_START)?;
            groups.retain_mut(|group| {
                let Some(hooks) = group.get_mut("hooks").and_then(Value::as_array_mut) else {
                    return true;
                };
                let count = hooks.len();
                hooks.retain(|hook| !is_ours(hook));
                hooks.len() == count || !hooks.is_empty()
            });
            groups.extend(command.map(|command| json!({ "hooks": [{ "type": "command", "command": command }] })));
            edits::prune(root, &AT_START);
            Some(())
        };
        edits::editing(plan, |edits| edits.edit(&self.file, self.dialect, change))
    }
}
