//! Which system this is. Other layers ask here, and have no `cfg` of their own.

use crate::base::language::Language;

pub const IS_WINDOWS: bool = cfg!(windows);
pub const IS_MACOS: bool = cfg!(target_os = "macos");

/// The language that the user has chosen for their desktop, as far as we speak it.
pub fn system_language() -> Language {
    match sys_locale::get_locale() {
        Some(tag) if tag.starts_with("zh") => Language::Chinese,
        _ => Language::English,
    }
}

/// What a skill's `platforms` may call this system.
pub const NAMES: &[&str] = if IS_MACOS {
    &["macos", "darwin"]
} else if IS_WINDOWS {
    &["windows", "win32"]
} else {
    &[std::env::consts::OS]
};

/// The one of three that is for this system.
pub const fn pick<'a>(linux: &'a str, macos: &'a str, windows: &'a str) -> &'a str {
    if IS_MACOS {
        macos
    } else if IS_WINDOWS {
        windows
    } else {
        linux
    }
}
