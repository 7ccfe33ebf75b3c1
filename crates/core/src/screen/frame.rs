//! What the desktop draws around the web view: the native menu, and the theme of the frame.

use super::Session;
use crate::base::language::say;
use crate::store::config::{Config, Theme};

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
        let language = super::scanned::spoken(&config);
        let item = |id, label| MenuItem { id, label, keys: None };
        let keyed = |id, label, keys| MenuItem {
            id,
            label,
            keys: Some(keys),
        };
        let rule = || item("", String::new());
        let file = vec![
            keyed("new", say!("New skill").to(language), "CmdOrCtrl+N"),
            item("install", say!("Install and update").to(language)),
            rule(),
            keyed("project", say!("Open another project…").to(language), "CmdOrCtrl+O"),
            item("add-folder", say!("Add a folder…").to(language)),
            rule(),
            keyed("settings", say!("Settings").to(language), "CmdOrCtrl+,"),
            keyed("quit", say!("Quit").to(language), "CmdOrCtrl+Q"),
        ];
        // Undo has no key here, since a text field needs it for itself.
        let edit = vec![
            item("undo", say!("Undo the last change").to(language)),
            item("redo", say!("Redo").to(language)),
            rule(),
            item("cut", say!("Cut").to(language)),
            item("copy", say!("Copy").to(language)),
            item("paste", say!("Paste").to(language)),
            item("select-all", say!("Select all").to(language)),
        ];
        let view = vec![
            keyed("palette", say!("Command palette").to(language), "CmdOrCtrl+P"),
            keyed("search", say!("Search skills").to(language), "CmdOrCtrl+K"),
            rule(),
            item("all", say!("All agents").to(language)),
            item("collisions", say!("Name collisions").to(language)),
            item("problems", say!("Problems").to(language)),
            item("prompt", say!("Prompt preview").to(language)),
            item("library", say!("Library setup").to(language)),
            item("history", say!("History and trash").to(language)),
        ];
        let help = vec![
            keyed("keys", say!("Keyboard shortcuts").to(language), "F1"),
            item("demo", say!("Open the demo").to(language)),
        ];
        Frame {
            theme: config.theme,
            menus: vec![
                (say!("File").to(language), file),
                (say!("Edit").to(language), edit),
                (say!("View").to(language), view),
                (say!("Help").to(language), help),
            ],
        }
    }
}
