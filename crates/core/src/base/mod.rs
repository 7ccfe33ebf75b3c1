//! Text, paths, reasons, errors and limits. Nothing here touches the disk or knows of skills' places.

pub mod diff;
pub mod error;
pub mod hash;
pub mod invisible;
pub mod json_text;
pub mod language;
pub mod limits;
pub mod mutex;
pub mod paths;
pub mod reason;
pub mod secrets;
pub mod sentences;
pub mod text;
pub mod toml_text;
pub mod vocabulary;

/// Compiles a pattern once.
macro_rules! pattern {
    ($source:expr) => {{
        static PATTERN: std::sync::LazyLock<regex::Regex> =
            std::sync::LazyLock::new(|| regex::Regex::new($source).expect("a valid pattern"));
        &*PATTERN
    }};
}
pub(crate) use pattern;
