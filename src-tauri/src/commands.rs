//! What the web view can call: the core's requests, and the few things that need the desktop.

use crate::frame;
use skillscope_core::app::{Failure, Request, Session};
use skillscope_core::base::error::Error;
use skillscope_core::os::surroundings;
use skillscope_core::survey::Handle;
use std::sync::{Arc, Once};
use tauri::ipc::Response;
use tauri::{AppHandle, State};
use tauri_plugin_dialog::DialogExt;

type Shared<'a> = State<'a, Arc<Session>>;

/// The system would run some other kinds of file instead of showing them.
const DOCUMENTS: [&str; 9] = ["md", "txt", "json", "jsonc", "yaml", "yml", "toml", "csv", "xml"];

/// `tests/systems/start.mjs` waits for the line that this logs.
static FIRST_ANSWER: Once = Once::new();

fn failure(error: impl ToString) -> Failure {
    Error::refused(error).into()
}

#[tauri::command]
pub async fn ask(app: AppHandle, session: Shared<'_>, request: Request) -> Result<Response, Failure> {
    let shared = session.inner().clone();
    // Only a setting changes the frame.
    let frame_before = match request {
        Request::Set { .. } => Some(session.frame()),
        _ => None,
    };
    let answer = tauri::async_runtime::spawn_blocking(move || shared.answer(request))
        .await
        .map_err(failure)?;
    let answer = answer.map_err(|error| session.failure(error))?;
    FIRST_ANSWER.call_once(|| tracing::debug!("the web view has had its first answer"));

    if let Some(before) = frame_before {
        frame::show(&app, &session.frame(), Some(&before)).map_err(failure)?;
    }
    Ok(Response::new(answer))
}

#[tauri::command(async)]
pub fn pick(app: AppHandle, archive: bool) -> Option<String> {
    let dialog = app.dialog().file();
    let picked = if archive {
        dialog
            .add_filter("zip, skill, tar.gz", &["zip", "skill", "gz", "tgz"])
            .blocking_pick_file()
    } else {
        dialog.blocking_pick_folder()
    };
    picked.map(|path| path.to_string())
}

#[tauri::command(async)]
pub fn open_in_editor(session: Shared, handle: Handle, file: Option<String>) -> Result<(), Failure> {
    let path = session.path_of(&handle, file.as_deref())?;
    let real = surroundings::resolved(&path)?;
    let ending = real.extension().unwrap_or_default();
    if DOCUMENTS.iter().any(|known| ending.eq_ignore_ascii_case(known)) {
        tauri_plugin_opener::open_path(path, None::<&str>).map_err(failure)
    } else {
        reveal(session, handle, file)
    }
}

#[tauri::command(async)]
pub fn reveal(session: Shared, handle: Handle, file: Option<String>) -> Result<(), Failure> {
    let path = session.path_of(&handle, file.as_deref())?;
    let folder = surroundings::folder_around(&path).unwrap_or(&path);
    // Not every Linux file manager can select a file.
    tauri_plugin_opener::reveal_item_in_dir(&path)
        .or_else(|_| tauri_plugin_opener::open_path(folder, None::<&str>))
        .map_err(failure)
}

#[tauri::command(async)]
pub fn open_link(address: String) -> Result<(), Failure> {
    match tauri::Url::parse(&address) {
        Ok(url) if matches!(url.scheme(), "http" | "https") => {
            tauri_plugin_opener::open_url(url, None::<&str>).map_err(failure)
        }
        _ => Err(failure("Only web addresses can be opened.")),
    }
}
