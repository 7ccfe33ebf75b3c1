//! Puts the core's menus, theme and zoom on the window.

use skillscope_core::app::{self as core_app, Frame, MenuCommand, MenuItem, SystemAction};
use skillscope_core::store::config::Theme;
use tauri::menu::{Menu, MenuEvent, MenuItemBuilder, Submenu, SubmenuBuilder};
use tauri::{AppHandle, Emitter, Manager, Wry};

/// GTK has no ready-made item for quitting.
const QUIT: &str = "quit";

type Builder<'a> = SubmenuBuilder<'a, Wry, AppHandle>;

/// Puts on the window what differs from `before`, or else all of it.
pub fn show(app: &AppHandle, frame: &Frame, before: Option<&Frame>) -> tauri::Result<()> {
    if frame.theme != before.map_or(Theme::System, |before| before.theme) {
        app.set_theme(theme(frame));
    }
    if before.is_none_or(|before| before.menus != frame.menus) {
        app.set_menu(menu(app, frame)?)?;
    }
    if frame.zoom != before.map_or(100, |before| before.zoom) {
        for window in app.webview_windows().values() {
            window.set_zoom(f64::from(frame.zoom) / 100.0)?;
        }
    }
    Ok(())
}

fn menu(app: &AppHandle, frame: &Frame) -> tauri::Result<Menu<Wry>> {
    let bar = Menu::new(app)?;
    for menu in &frame.menus {
        bar.append(&submenu(app, menu)?)?;
    }
    Ok(bar)
}

fn submenu(app: &AppHandle, menu: &core_app::Menu) -> tauri::Result<Submenu<Wry>> {
    // Tauri tells macOS of the menus with these ids.
    let mut built = match menu.role {
        core_app::MenuRole::Plain => SubmenuBuilder::new(app, &menu.title),
        core_app::MenuRole::Window => SubmenuBuilder::with_id(app, tauri::menu::WINDOW_SUBMENU_ID, &menu.title),
        core_app::MenuRole::Help => SubmenuBuilder::with_id(app, tauri::menu::HELP_SUBMENU_ID, &menu.title),
    };
    for item in &menu.items {
        built = match item {
            MenuItem::Separator => built.separator(),
            MenuItem::System { action, label } => with_system_item(app, built, *action, label)?,
            MenuItem::Command { command, label, keys } => {
                let mut item = MenuItemBuilder::with_id(serde_json::to_string(command)?, label);
                if let Some(keys) = keys {
                    item = item.accelerator(keys);
                }
                built.item(&item.build(app)?)
            }
        };
    }
    built.build()
}

fn with_system_item<'a>(
    app: &AppHandle,
    menu: Builder<'a>,
    action: SystemAction,
    label: &str,
) -> tauri::Result<Builder<'a>> {
    Ok(match action {
        SystemAction::Metadata => menu.about_with_text(label, None),
        SystemAction::Services => menu.services_with_text(label),
        SystemAction::Hide => menu.hide_with_text(label),
        SystemAction::HideOthers => menu.hide_others_with_text(label),
        SystemAction::ShowAll => menu.show_all_with_text(label),
        SystemAction::Quit => menu.item(
            &MenuItemBuilder::with_id(QUIT, label)
                .accelerator("CmdOrCtrl+Q")
                .build(app)?,
        ),
        SystemAction::CloseWindow => menu.close_window_with_text(label),
        SystemAction::UndoTyping => menu.undo_with_text(label),
        SystemAction::RedoTyping => menu.redo_with_text(label),
        SystemAction::Cut => menu.cut_with_text(label),
        SystemAction::Copy => menu.copy_with_text(label),
        SystemAction::Paste => menu.paste_with_text(label),
        SystemAction::SelectAll => menu.select_all_with_text(label),
        SystemAction::FullScreen => menu.fullscreen_with_text(label),
        SystemAction::Minimize => menu.minimize_with_text(label),
        SystemAction::Zoom => menu.maximize_with_text(label),
    })
}

/// `None` follows the system.
fn theme(frame: &Frame) -> Option<tauri::Theme> {
    match frame.theme {
        Theme::System => None,
        Theme::Light => Some(tauri::Theme::Light),
        Theme::Dark => Some(tauri::Theme::Dark),
    }
}

pub fn on_menu(app: &AppHandle, event: MenuEvent) {
    if event.id() == QUIT {
        app.exit(0);
    } else if let Ok(command) = serde_json::from_str::<MenuCommand>(event.id().as_ref())
        && let Err(cause) = app.emit("menu", command)
    {
        tracing::warn!(%cause, "the web view did not hear of a command");
    }
}
