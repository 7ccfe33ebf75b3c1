//! What the window shows and asks for. It serves the window alone, and changes with it.

mod attention;
mod collisions;
mod demo;
mod detail;
mod editor;
mod fetching;
mod frame;
mod library;
mod markup;
mod overview;
mod plans;
mod prompt;
mod request;
mod rows;
mod scanned;
mod session;
mod settings;
mod types;

pub use frame::{Frame, MenuItem};
pub use request::{Failure, Request};
pub use session::Session;

#[cfg(test)]
pub(crate) use demo::plant;
