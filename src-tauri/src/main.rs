//! The Skillscope window: a session of the core, and the web view.
#![warn(unused_crate_dependencies)]
#![cfg_attr(not(debug_assertions), windows_subsystem = "windows")]

mod commands;
mod first_project;
mod frame;
#[cfg(target_os = "linux")]
mod linux;
mod memory;

use clap::Parser;
use skillscope_core::app::{Request, Session};
use skillscope_core::os::{log, surroundings};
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
    /// Print the log to standard error
    #[arg(long)]
    verbose: bool,
}

/// Another start only brings this window forward, on the project that it names.
fn on_second_start(app: &AppHandle, arguments: Vec<String>, folder: String) {
    if let Ok(arguments) = Arguments::try_parse_from(arguments)
        && let Some(project) = arguments.project
    {
        let session = app.state::<Arc<Session>>();
        session.open_project(&PathBuf::from(folder).join(project));
        if let Err(cause) = session.answer(Request::Rescan) {
            tracing::warn!(%cause, "the project of a second start cannot be read");
        }
    }
    for window in app.webview_windows().values() {
        if let Err(cause) = window.unminimize().and_then(|()| window.set_focus()) {
            tracing::warn!(%cause, "the window cannot come forward");
        }
    }
}

/// Before the app is built nobody listens, and the web view asks for itself when it starts.
fn announce_scan(app: &OnceLock<AppHandle>) {
    if let Some(app) = app.get()
        && let Err(cause) = app.emit("changed", ())
    {
        tracing::warn!(%cause, "the web view did not hear of a scan");
    }
}

fn run(Arguments { project, demo, verbose }: Arguments) -> Result<(), Box<dyn Error>> {
    let mut home = surroundings::home()?;
    // The shell may say where the log goes.
    let asked_shell = surroundings::add_login_variables(&mut home);
    log::start(&home, verbose);
    if let Err(cause) = asked_shell {
        tracing::warn!(%cause, "the window runs without the login shell's variables");
    }
    let is_named = project.is_some();
    let env = first_project::env(home, project)?;
    let project = env.project.clone();
    let app_handle = Arc::new(OnceLock::new());
    let session = Arc::new(Session::new(env, {
        let app_handle = app_handle.clone();
        move || announce_scan(&app_handle)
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
            if theme.is_some() {
                app.set_theme(theme);
            }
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
    app_handle.get_or_init(|| app.handle().clone());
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
    let Err(error) = run(Arguments::parse()) else {
        return ExitCode::SUCCESS;
    };
    tracing::error!(%error, "the window cannot start");
    eprintln!("error: {error}");
    // Windows and macOS give a window's program no console. On Linux, the usual cause is that there is no display.
    if !cfg!(target_os = "linux") {
        rfd::MessageDialog::new()
            .set_level(rfd::MessageLevel::Error)
            .set_title("Skillscope cannot start")
            .set_description(error.to_string())
            .show();
    }
    ExitCode::FAILURE
}
