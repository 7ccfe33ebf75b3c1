//! What the window shows and asks for. It serves the window alone, and changes with it.
//!
//! A `Session` is one window. It holds a `Workspace` for each project that is open, and answers each `Request` with
//! one of the `pages`, which turn a survey into data.

mod demo;
mod failure;
mod frame;
mod jobs;
mod own_writes;
mod pages;
mod plans;
mod recorder;
mod request;
mod session;
mod settings;
mod snapshot;
mod syncing;
mod trials;
mod types;
mod workspace;
mod workspaces;

pub use failure::Failure;
pub use frame::{Frame, Menu, MenuCommand, MenuItem, MenuRole, SystemAction};
pub use request::Request;
pub use session::Session;
