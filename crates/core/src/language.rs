//! The language of the core's sentences. English stands in the code, and is the key to `locales/zh-CN.json`.
//!
//! It is one setting for the whole process. Only the window changes it, so the command line and the server stay in English.

use serde::{Deserialize, Serialize};
use std::borrow::Cow;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, ts_rs::TS)]
pub enum Language {
    #[default]
    #[serde(rename = "system")]
    System,
    #[serde(rename = "en")]
    English,
    #[serde(rename = "zh-CN")]
    Chinese,
}

static IS_CHINESE: AtomicBool = AtomicBool::new(false);

impl Language {
    pub fn speak(self) {
        let is_chinese = match self {
            Language::System => sys_locale::get_locale().is_some_and(|tag| tag.starts_with("zh")),
            chosen => chosen == Language::Chinese,
        };
        IS_CHINESE.store(is_chinese, Relaxed);
    }

    pub fn spoken() -> Language {
        if IS_CHINESE.load(Relaxed) { Language::Chinese } else { Language::English }
    }
}

/// A fixed text in the current language. One that is not in the catalogue comes back as it is.
pub fn local(english: &'static str) -> &'static str {
    match (Language::spoken() == Language::Chinese).then(|| rust_i18n::t!(english, locale = "zh-CN")) {
        Some(Cow::Borrowed(translated)) => translated,
        _ => english,
    }
}

/// Makes Cargo notice a change to the catalogue.
const _: &str = include_str!("../locales/zh-CN.json");

/// As `format!`, in the current language. Every value is named.
macro_rules! say {
    (@value $name:ident) => { $name };
    (@value $name:ident $value:expr) => { $value };
    ($english:literal) => { $crate::language::local($english).to_owned() };
    ($english:literal, $($name:ident $(= $value:expr)?),+ $(,)?) => {
        match $crate::language::Language::spoken() {
            $crate::language::Language::English => format!($english, $($name = $crate::language::say!(@value $name $($value)?)),+),
            _ => rust_i18n::replace_patterns(
                $crate::language::local($english),
                &[$(stringify!($name)),+],
                &[$($crate::language::say!(@value $name $($value)?).to_string()),+],
            ),
        }
    };
}
pub(crate) use say;
