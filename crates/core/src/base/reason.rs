//! Causes as data. The sentences for them are in `sentences`.

use super::language::{Phrase, ToValue, Value};
use serde::Serialize;
use std::path::{Path, PathBuf};
use ts_rs::TS;

/// Why a skill has its status, what is amiss with it, or what is wrong with a settings file.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Reason {
    pub code: Code,
    /// The file that decided it, where that is not the skill's own.
    #[serde(serialize_with = "crate::base::paths::serialize")]
    pub path: Option<PathBuf>,
    pub line: Option<u32>,
    /// The pattern, key, figure or parser message concerned.
    pub detail: Option<String>,
    /// The detail before it was worded in English, where it is a sentence of ours.
    #[serde(skip)]
    pub(crate) phrase: Option<Box<Phrase>>,
}

impl From<Code> for Reason {
    fn from(code: Code) -> Self {
        Self {
            code,
            path: None,
            line: None,
            detail: None,
            phrase: None,
        }
    }
}

impl Reason {
    pub(crate) fn at(code: Code, path: &Path) -> Self {
        Self {
            path: Some(path.to_owned()),
            ..code.into()
        }
    }

    pub(crate) fn line(self, line: impl Into<Option<u32>>) -> Self {
        Self {
            line: line.into(),
            ..self
        }
    }

    pub(crate) fn detail(self, detail: impl ToValue) -> Self {
        match detail.to_value() {
            Value::Text(text) => Self {
                detail: Some(text),
                phrase: None,
                ..self
            },
            Value::Phrase(phrase) => Self {
                detail: Some(phrase.english()),
                phrase: Some(phrase.into()),
                ..self
            },
        }
    }

    /// The detail, ready to be worded.
    pub(crate) fn told(&self) -> Phrase {
        match &self.phrase {
            Some(phrase) => (**phrase).clone(),
            None => Phrase::verbatim(self.detail.as_deref().unwrap_or_default()),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, TS)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Code {
    // Listed, but not in full.
    NameOnly,
    NoRoom,
    Shortened,
    ListedTwice,
    // Hidden.
    HideFlag,
    HidePolicy,
    UserOnly,
    Denied,
    Undescribed,
    ListingOff,
    LeftOut,
    // Shadowed or contested.
    NameTaken,
    NameBuiltIn,
    NameContested,
    // Disabled.
    SwitchedOff,
    NotAllowed,
    PluginOff,
    SkillsOff,
    Uncallable,
    // Rejected.
    NoFrontmatter,
    MisplacedFrontmatter,
    UnclosedFrontmatter,
    Bom,
    Utf16,
    NotUtf8,
    YamlError,
    YamlColon,
    YamlTab,
    YamlRepeatedKey,
    YamlAliases,
    NoDescription,
    NoName,
    WrongType,
    OtherProduct,
    // Skipped.
    Ignored,
    Nested,
    FileInRoot,
    TooDeep,
    WrongFileName,
    LooseFile,
    NotInFolder,
    FolderSkipped,
    DeadLink,
    LinkedFile,
    NotAFile,
    PathNotUtf8,
    TooBig,
    TooMany,
    Untrusted,
    AwaitsFile,
    NoSkillsFlag,
    NotInManifest,
    SettingsBroken,
    OtherPlatform,
    OtherEnvironment,
    // Unknown.
    Unreadable,
    PastLimit,
    // Warnings, and for the stricter agents grounds for rejection.
    NameTooLong,
    NameCharacters,
    NameHyphenAtEdge,
    NameDoubleHyphen,
    NameUnlikeFolder,
    DescriptionTooLong,
    HideFlagNotBoolean,
    HideFlagIgnored,
    FrontmatterDiscarded,
    // Problems with roots and settings.
    SettingsUnparsable,
    SettingsVoided,
    SettingsFatal,
    SettingsLocked,
    PathMissing,
    NotMarkdown,
    PackageMissing,
    PackageVersion,
    LinkLoop,
    // An edit that would change more than its one value.
    Uneditable,
}
