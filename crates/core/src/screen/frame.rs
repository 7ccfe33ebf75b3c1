//! What the desktop draws around the web view: the native menu, and the theme of the frame.

use super::Session;
use crate::config::{Config, Theme};
use crate::language::say;

/// `id` is one of the window's commands, or one that the desktop knows itself. An empty one is a separator.
#[derive(PartialEq)]
pub struct MenuItem {
    pub id: &'static str,
    pub label: String,
    pub keys: Option<&'static str>,
}

#[derive(PartialEq)]
pub struct Frame {
    pub theme: Theme,
    pub menus: Vec<(String, Vec<MenuItem>)>,
}

impl Session {
    /// It does not wait for a scan.
    pub fn frame(&self) -> Frame {
        let config = Config::load(&self.place()).unwrap_or_default();
        config.language.speak();
        let item = |id, label| MenuItem { id, label, keys: None };
        let keyed = |id, label, keys| MenuItem { id, label, keys: Some(keys) };
        let rule = || item("", String::new());
        let file = vec![
            keyed("new", say!("New skill"), "CmdOrCtrl+N"),
            item("install", say!("Install and update")),
            rule(),
            keyed("project", say!("Open another project…"), "CmdOrCtrl+O"),
            item("add-folder", say!("Add a folder…")),
            rule(),
            keyed("settings", say!("Settings"), "CmdOrCtrl+,"),
            keyed("quit", say!("Quit"), "CmdOrCtrl+Q"),
        ];
        // Undo has no key here, since a text field needs it for itself.
        let edit = vec![
            item("undo", say!("Undo the last change")),
            item("redo", say!("Redo")),
            rule(),
            item("cut", say!("Cut")),
            item("copy", say!("Copy")),
            item("paste", say!("Paste")),
            item("select-all", say!("Select all")),
        ];
        let view = vec![
            keyed("palette", say!("Command palette"), "CmdOrCtrl+P"),
            keyed("search", say!("Search skills"), "CmdOrCtrl+K"),
            rule(),
            item("all", say!("All agents")),
            item("collisions", say!("Name collisions")),
            item("problems", say!("Problems")),
            item("prompt", say!("Prompt preview")),
            item("library", say!("Library setup")),
            item("history", say!("History and trash")),
        ];
        let help = vec![keyed("keys", say!("Keyboard shortcuts"), "F1"), item("demo", say!("Open the demo"))];
        Frame {
            theme: config.theme,
            menus: vec![(say!("File"), file), (say!("Edit"), edit), (say!("View"), view), (say!("Help"), help)],
        }
    }
}
