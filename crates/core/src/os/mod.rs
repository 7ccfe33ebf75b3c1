//! The only layer that calls the system: files, processes, the network, the keychain, watching, and what differs
//! between platforms. Clippy bans those calls everywhere else.
#![allow(clippy::disallowed_methods, clippy::disallowed_types)]

pub mod command_text;
pub mod database;
pub mod environment;
pub mod faults;
pub mod files;
pub mod folder_lock;
pub mod git;
pub mod http;
pub mod interpreters;
pub mod keychain;
pub mod links;
pub mod log;
pub mod login_shell;
pub mod own_process;
pub mod platform;
pub mod process;
pub mod proxy;
pub mod staging;
pub mod surroundings;
pub mod watch;
pub mod write;
