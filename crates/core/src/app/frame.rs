//! What the desktop draws around the web view: the native menu, and the theme of the frame.

use super::Session;
use crate::base::language::{Language, Phrase, msg};
use crate::os::{log, platform};
use crate::store::config::{Config, Theme};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

/// The parts of the window that are not the web view's.
pub struct Frame {
    /// Of the title bar and the menus.
    pub theme: Theme,
    /// Of the web view, in percent.
    pub zoom: u32,
    /// From left to right.
    pub menus: Vec<Menu>,
}

/// One menu of the bar.
#[derive(Debug, PartialEq)]
pub struct Menu {
    /// In the window's language.
    pub title: String,
    /// What the system should know of it.
    pub role: MenuRole,
    /// From top to bottom.
    pub items: Vec<MenuItem>,
}

/// macOS adds items of its own to two menus.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum MenuRole {
    /// It has only our items.
    Plain,
    /// It gets the list of windows.
    Window,
    /// It gets the search field.
    Help,
}

/// One line of a menu.
#[derive(Debug, PartialEq)]
pub enum MenuItem {
    /// The web view carries it out.
    Command {
        /// What the web view is sent.
        command: MenuCommand,
        /// In the window's language.
        label: String,
        /// As in `CmdOrCtrl+N`.
        keys: Option<&'static str>,
    },
    /// The desktop carries it out, under its usual keys.
    System {
        /// What it does.
        action: SystemAction,
        /// In the window's language.
        label: String,
    },
    /// A line between two groups.
    Separator,
}

/// The web view's commands that the menu offers.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "kebab-case")]
#[allow(missing_docs)]
pub enum MenuCommand {
    New,
    Install,
    Project,
    AddFolder,
    Settings,
    Undo,
    Redo,
    Palette,
    Search,
    Overview,
    Skills,
    Projects,
    Sources,
    Activity,
    ZoomIn,
    ZoomOut,
    ZoomReset,
    Keys,
    Demo,
    Diagnostics,
}

/// What every desktop program does alike.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(missing_docs)]
pub enum SystemAction {
    Metadata,
    Services,
    Hide,
    HideOthers,
    ShowAll,
    Quit,
    CloseWindow,
    UndoTyping,
    RedoTyping,
    Cut,
    Copy,
    Paste,
    SelectAll,
    FullScreen,
    Minimize,
    Zoom,
}

impl Session {
    /// The frame under the present settings. It does not wait for a scan.
    pub fn frame(&self) -> Frame {
        let config = Config::load(&self.given_env()).unwrap_or_else(|error| {
            // The overview tells the user, who needs a window for that.
            tracing::debug!(cause = log::failure(&error), "the frame has the default settings");
            Config::default()
        });
        let bar = Bar {
            language: super::snapshot::spoken(config.language),
            is_macos: platform::IS_MACOS,
        };
        Frame {
            theme: config.theme,
            zoom: zoom(&config),
            menus: bar.menus(),
        }
    }
}

/// A figure that was written by hand must not make the window unusable.
pub fn zoom(config: &Config) -> u32 {
    config.zoom.unwrap_or(100).clamp(50, 200)
}

struct Bar {
    language: Language,
    is_macos: bool,
}

impl Bar {
    fn menus(&self) -> Vec<Menu> {
        let mut menus = vec![self.file(), self.edit(), self.view()];
        if self.is_macos {
            menus.insert(0, self.application());
            menus.push(self.window());
        }
        menus.push(self.help());
        menus
    }

    fn application(&self) -> Menu {
        let items = vec![
            self.system(SystemAction::Metadata, msg!("About Skillscope")),
            MenuItem::Separator,
            self.settings(),
            MenuItem::Separator,
            self.system(SystemAction::Services, msg!("Services")),
            MenuItem::Separator,
            self.system(SystemAction::Hide, msg!("Hide Skillscope")),
            self.system(SystemAction::HideOthers, msg!("Hide others")),
            self.system(SystemAction::ShowAll, msg!("Show all")),
            MenuItem::Separator,
            self.system(SystemAction::Quit, msg!("Quit Skillscope")),
        ];
        self.menu(Phrase::verbatim("Skillscope"), MenuRole::Plain, items)
    }

    fn file(&self) -> Menu {
        let mut items = vec![
            self.keyed(MenuCommand::New, msg!("New skill"), "CmdOrCtrl+N"),
            self.command(MenuCommand::Install, msg!("Install a skill")),
            MenuItem::Separator,
            self.keyed(MenuCommand::Project, msg!("Open another project…"), "CmdOrCtrl+O"),
            self.command(MenuCommand::AddFolder, msg!("Add a folder…")),
            MenuItem::Separator,
        ];
        if self.is_macos {
            items.push(self.system(SystemAction::CloseWindow, msg!("Close window")));
        } else {
            items.push(self.settings());
            items.push(self.system(SystemAction::Quit, msg!("Quit")));
        }
        self.menu(msg!("File"), MenuRole::Plain, items)
    }

    fn edit(&self) -> Menu {
        // Undo has no key here, since a text field needs it for itself.
        let mut items = vec![
            self.command(MenuCommand::Undo, msg!("Undo the last change")),
            self.command(MenuCommand::Redo, msg!("Redo")),
            MenuItem::Separator,
        ];
        // On macOS, text fields hear these keys only through the menu.
        if self.is_macos {
            items.push(self.system(SystemAction::UndoTyping, msg!("Undo typing")));
            items.push(self.system(SystemAction::RedoTyping, msg!("Redo typing")));
            items.push(MenuItem::Separator);
        }
        items.extend([
            self.system(SystemAction::Cut, msg!("Cut")),
            self.system(SystemAction::Copy, msg!("Copy")),
            self.system(SystemAction::Paste, msg!("Paste")),
            self.system(SystemAction::SelectAll, msg!("Select all")),
        ]);
        self.menu(msg!("Edit"), MenuRole::Plain, items)
    }

    fn view(&self) -> Menu {
        let mut items = vec![
            self.keyed(MenuCommand::Palette, msg!("Search everything"), "CmdOrCtrl+K"),
            self.command(MenuCommand::Search, msg!("Filter the list")),
            MenuItem::Separator,
            self.command(MenuCommand::Overview, msg!("Overview")),
            self.command(MenuCommand::Skills, msg!("Skills")),
            self.command(MenuCommand::Projects, msg!("Projects")),
            self.command(MenuCommand::Sources, msg!("Sources")),
            self.command(MenuCommand::Activity, msg!("Activity")),
            MenuItem::Separator,
            // The web view hears their keys itself, on any layout.
            self.command(MenuCommand::ZoomIn, msg!("Zoom in")),
            self.command(MenuCommand::ZoomOut, msg!("Zoom out")),
            self.command(MenuCommand::ZoomReset, msg!("Actual size")),
        ];
        if self.is_macos {
            items.push(MenuItem::Separator);
            items.push(self.system(SystemAction::FullScreen, msg!("Full screen")));
        }
        self.menu(msg!("View"), MenuRole::Plain, items)
    }

    fn window(&self) -> Menu {
        let items = vec![
            self.system(SystemAction::Minimize, msg!("Minimise")),
            self.system(SystemAction::Zoom, msg!("Zoom")),
        ];
        self.menu(msg!("Window"), MenuRole::Window, items)
    }

    fn help(&self) -> Menu {
        let items = vec![
            self.keyed(MenuCommand::Keys, msg!("Keyboard shortcuts"), "F1"),
            self.command(MenuCommand::Demo, msg!("Open the demo")),
            self.command(MenuCommand::Diagnostics, msg!("Copy diagnostics")),
        ];
        self.menu(msg!("Help"), MenuRole::Help, items)
    }

    fn settings(&self) -> MenuItem {
        self.keyed(MenuCommand::Settings, msg!("Settings"), "CmdOrCtrl+,")
    }

    fn menu(&self, title: Phrase, role: MenuRole, items: Vec<MenuItem>) -> Menu {
        let title = title.to(self.language);
        Menu { title, role, items }
    }

    fn command(&self, command: MenuCommand, label: Phrase) -> MenuItem {
        self.keyed(command, label, None)
    }

    fn keyed(&self, command: MenuCommand, label: Phrase, keys: impl Into<Option<&'static str>>) -> MenuItem {
        MenuItem::Command {
            command,
            label: label.to(self.language),
            keys: keys.into(),
        }
    }

    fn system(&self, action: SystemAction, label: Phrase) -> MenuItem {
        let label = label.to(self.language);
        MenuItem::System { action, label }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The titles of the menus that have an item whose label starts so.
    fn menus_with(start: &str, is_macos: bool) -> Vec<String> {
        let fits = |item: &MenuItem| match item {
            MenuItem::Command { label, .. } | MenuItem::System { label, .. } => label.starts_with(start),
            MenuItem::Separator => false,
        };
        let language = Language::English;
        let mut menus = Bar { language, is_macos }.menus();
        menus.retain(|menu| menu.items.iter().any(fits));
        menus.into_iter().map(|menu| menu.title).collect()
    }

    #[test]
    fn each_system_has_the_standard_items_once_and_where_it_expects_them() {
        assert_eq!(
            menus_with("", true),
            ["Skillscope", "File", "Edit", "View", "Window", "Help"]
        );
        assert_eq!(menus_with("", false), ["File", "Edit", "View", "Help"]);
        for label in ["Quit", "Settings"] {
            assert_eq!(menus_with(label, true), ["Skillscope"]);
            assert_eq!(menus_with(label, false), ["File"]);
        }
        assert_eq!(menus_with("Close window", true), ["File"]);
        assert_eq!(menus_with("Minimise", true), ["Window"]);
    }
}
