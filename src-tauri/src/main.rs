//! The Skillscope window: a session of the core, and the web view.
#![cfg_attr(not(debug_assertions), windows_subsystem = "windows")]

mod commands;
mod frame;
#[cfg(target_os = "linux")]
mod linux;
mod memory;

use clap::Parser;
use skillscope_core::screen::{Request, Session};
use skillscope_core::{Config, Place};
use std::error::Error;
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::{Arc, OnceLock};
use tauri::{AppHandle, Emitter, Manager, RunEvent, WindowEvent};

/// Shows every agent skill as each coding agent really sees it.
#[derive(Parser)]
#[command(name = "skillscope-desktop", version)]
struct Arguments {
    /// The folder that the agents run in [default: the last one opened, or else the current folder]
    project: Option<PathBuf>,
    /// Open a scratch home that shows every status, instead of yours
    #[arg(long, conflicts_with = "project")]
    demo: bool,
}

fn place(project: Option<PathBuf>) -> Result<Place, Box<dyn Error>> {
    let home = std::env::home_dir().ok_or("cannot tell where your home folder is; set HOME")?;
    let env = || {
        std::env::vars_os()
            .filter_map(|(name, value)| name.into_string().ok().zip(value.into_string().ok()))
            .collect()
    };
    if let Some(missing) = project.as_ref().filter(|project| !project.is_dir()) {
        return Err(format!("there is no project folder at {}", missing.display()).into());
    }
    let config = Config::load(&Place::new(home.clone(), home.clone(), env())).unwrap_or_default();
    let recent = || config.recent_projects.into_iter().find(|project| project.is_dir());
    // Started from a dock or a menu, the current folder is the top of the disk.
    let current = || std::env::current_dir().ok().filter(|folder| folder.parent().is_some());
    Ok(Place::new(
        home.clone(),
        project.or_else(recent).or_else(current).unwrap_or(home),
        env(),
    ))
}

/// Another start only brings this window forward, on the project that it names.
fn on_second_start(app: &AppHandle, arguments: Vec<String>, folder: String) {
    if let Ok(Arguments {
        project: Some(project), ..
    }) = Arguments::try_parse_from(arguments)
    {
        let session = app.state::<Arc<Session>>();
        session.open_project(&PathBuf::from(folder).join(project));
        let _ = session.answer(Request::Rescan);
    }
    for window in app.webview_windows().values() {
        let _ = window.unminimize().and_then(|()| window.set_focus());
    }
}

fn run(Arguments { project, demo }: Arguments) -> Result<(), Box<dyn Error>> {
    let (is_named, place) = (project.is_some(), place(project)?);
    let (project, app_handle) = (place.project.clone(), Arc::new(OnceLock::<AppHandle>::new()));
    let session = Arc::new(Session::new(place, {
        let app_handle = app_handle.clone();
        move || drop(app_handle.get().map(|app| app.emit("changed", ())))
    }));
    if demo {
        session.open_demo()?;
    } else if is_named {
        session.open_project(&project);
    }
    // The first scan runs while the web view starts.
    session.watch();

    let frame = session.frame();
    let theme = frame::theme(&frame);
    let mut builder = tauri::Builder::default();
    if !demo {
        builder = builder.plugin(tauri_plugin_single_instance::init(on_second_start));
    }
    let app = builder
        .menu(move |app| frame::menu(app, &frame))
        .on_menu_event(frame::on_menu)
        .setup(move |app| {
            theme.inspect(|_| app.set_theme(theme));
            Ok(())
        })
        .plugin(tauri_plugin_dialog::init())
        .plugin(tauri_plugin_window_state::Builder::default().build())
        .manage(session)
        .invoke_handler(tauri::generate_handler![
            commands::ask,
            commands::pick,
            commands::open_in_editor,
            commands::reveal,
            commands::open_link
        ])
        .on_window_event(|window, event| {
            if matches!(event, WindowEvent::Focused(true)) {
                window.state::<Arc<Session>>().focused();
            }
        })
        .build(tauri::generate_context!())?;
    let _ = app_handle.set(app.handle().clone());
    app.run(|app, event| {
        if matches!(event, RunEvent::Exit) {
            app.state::<Arc<Session>>().remove_scratch();
        }
    });
    Ok(())
}

fn main() -> ExitCode {
    #[cfg(target_os = "linux")]
    linux::prepare();
    run(Arguments::parse())
        .inspect_err(|error| eprintln!("error: {error}"))
        .map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}
