//! Puts the core's menus and theme on the window.

use skillscope_core::Theme;
use skillscope_core::screen::{Frame, MenuItem};
use tauri::menu::{Menu, MenuEvent, MenuItemBuilder, SubmenuBuilder};
use tauri::{AppHandle, Emitter};

pub fn menu(app: &AppHandle, frame: &Frame) -> tauri::Result<Menu<tauri::Wry>> {
    let bar = Menu::new(app)?;
    if cfg!(target_os = "macos") {
        bar.append(
            &SubmenuBuilder::new(app, "Skillscope")
                .about(None)
                .separator()
                .hide()
                .quit()
                .build()?,
        )?;
    }
    for (title, items) in &frame.menus {
        let mut menu = SubmenuBuilder::new(app, title);
        for MenuItem { id, label, keys } in items {
            menu = match *id {
                "" => menu.separator(),
                // On macOS, text fields hear these keys only through the menu.
                "cut" if cfg!(target_os = "macos") => menu.undo().redo().cut_with_text(label),
                "cut" => menu.cut_with_text(label),
                "copy" => menu.copy_with_text(label),
                "paste" => menu.paste_with_text(label),
                "select-all" => menu.select_all_with_text(label),
                _ => menu.item(
                    &keys
                        .iter()
                        .fold(MenuItemBuilder::with_id(*id, label), |item, keys| {
                            item.accelerator(keys)
                        })
                        .build(app)?,
                ),
            };
        }
        bar.append(&menu.build()?)?;
    }
    Ok(bar)
}

pub fn theme(frame: &Frame) -> Option<tauri::Theme> {
    match frame.theme {
        Theme::System => None,
        Theme::Light => Some(tauri::Theme::Light),
        Theme::Dark => Some(tauri::Theme::Dark),
    }
}

pub fn on_menu(app: &AppHandle, event: MenuEvent) {
    match event.id().as_ref() {
        "quit" => app.exit(0),
        command => drop(app.emit("menu", command)),
    }
}
