//! The Skillscope window: a session of the core, and the web view.
#![warn(unused_crate_dependencies)]
#![cfg_attr(not(debug_assertions), windows_subsystem = "windows")]

mod commands;
mod first_project;
mod frame;
#[cfg(target_os = "linux")]
mod linux;

use clap::Parser;
use skillscope_core::app::{Request, Session};
use skillscope_core::os::{log, surroundings};
use std::error::Error;
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};
use std::thread::JoinHandle;
use tauri::{AppHandle, Emitter, Manager, RunEvent, WindowEvent};

/// A scan makes many small allocations on several threads, which the system's allocator is slow at.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

type Fault = Box<dyn Error + Send + Sync>;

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

/// Asks the login shell, which can take a second, and starts the first scan.
fn open_session(
    Arguments { project, demo, verbose }: Arguments,
    app: Arc<OnceLock<AppHandle>>,
) -> Result<Arc<Session>, Fault> {
    let mut home = surroundings::home()?;
    // The shell may say where the log goes.
    let asked_shell = surroundings::add_login_variables(&mut home);
    log::start(&home, verbose);
    if let Err(cause) = asked_shell {
        tracing::warn!(%cause, "the window runs without the login shell's variables");
    }
    let is_named = project.is_some();
    let env = first_project::env(home, project);
    let project = env.project.clone();
    let session = Arc::new(Session::new(env, move || announce_scan(&app)));
    if demo {
        session.open_demo()?;
    } else if is_named {
        session.open_project(&project);
    }
    session.watch();
    Ok(session)
}

fn take_over(app: &AppHandle, opening: JoinHandle<Result<Arc<Session>, Fault>>) -> Result<(), Fault> {
    let session = opening.join().map_err(|_| "the session did not open")??;
    let frame = session.frame();
    app.manage(session);
    Ok(frame::show(app, &frame, None)?)
}

fn run(arguments: Arguments) -> Result<(), Fault> {
    if let Some(project) = &arguments.project {
        surroundings::check_project(project)?;
    }
    let mut builder = tauri::Builder::default();
    if !arguments.demo {
        builder = builder.plugin(tauri_plugin_single_instance::init(|app, arguments, folder| {
            // The main thread has its turn only once there is a session.
            let own = app.clone();
            let work = move || drop(std::thread::spawn(move || on_second_start(&own, arguments, folder)));
            if let Err(cause) = app.run_on_main_thread(work) {
                tracing::warn!(%cause, "a second start went unheard");
            }
        }));
    }
    let app_handle = Arc::new(OnceLock::new());
    // The session opens while the window and the web view start.
    let opening = std::thread::spawn({
        let app_handle = app_handle.clone();
        move || open_session(arguments, app_handle)
    });
    let app = builder
        .on_menu_event(frame::on_menu)
        .setup(move |app| {
            if let Err(error) = take_over(app.handle(), opening) {
                give_up(&error);
            }
            Ok(())
        })
        .plugin(tauri_plugin_dialog::init())
        .plugin(tauri_plugin_window_state::Builder::default().build())
        .invoke_handler(tauri::generate_handler![
            commands::ask,
            commands::pick,
            commands::open_in_editor,
            commands::reveal,
            commands::open_link
        ])
        .on_window_event(|window, event| {
            if matches!(event, WindowEvent::Focused(true))
                && let Some(session) = window.try_state::<Arc<Session>>()
            {
                session.focused();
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

fn give_up(error: &Fault) -> ! {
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
    std::process::exit(1)
}

fn main() {
    #[cfg(target_os = "linux")]
    linux::prepare();
    // Otherwise freed memory goes back to the system only at a thread's next allocation, which an idle one never makes.
    mimalloc::option_set(mimalloc::sys::mi_option_purge_delay, 0);
    if let Err(error) = run(Arguments::parse()) {
        give_up(&error);
    }
}
