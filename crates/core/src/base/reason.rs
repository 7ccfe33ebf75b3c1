//! Causes as data. The sentences for them are in `sentences`.

use super::language::{Phrase, ToValue, Value};
use serde::Serialize;
use std::path::{Path, PathBuf};
use ts_rs::TS;

/// Why a skill has its status, what is amiss with it, or what is wrong with a settings file.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Reason {
    /// The kind of cause.
    pub code: Code,
    /// The file that decided it, where that is not the skill's own.
    #[serde(serialize_with = "crate::base::paths::serialize")]
    pub path: Option<PathBuf>,
    /// Counted from 1, in `path` or else in the skill's own file.
    pub line: Option<u32>,
    /// The pattern, key, figure or parser message concerned.
    pub detail: Option<String>,
    /// The detail before it was worded in English, where it is a sentence of ours.
    #[serde(skip)]
    pub phrase: Option<Box<Phrase>>,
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
    pub fn at(code: Code, path: &Path) -> Self {
        Self {
            path: Some(path.to_owned()),
            ..code.into()
        }
    }

    pub fn line(self, line: impl Into<Option<u32>>) -> Self {
        Self {
            line: line.into(),
            ..self
        }
    }

    pub fn detail(self, detail: impl ToValue) -> Self {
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
    pub fn detail_phrase(&self) -> Phrase {
        match &self.phrase {
            Some(phrase) => (**phrase).clone(),
            None => Phrase::verbatim(self.detail.as_deref().unwrap_or_default()),
        }
    }
}

/// The kinds of [`Reason`], grouped by the status that they lead to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, TS)]
#[serde(rename_all = "kebab-case")]
pub enum Code {
    // Listed, but not in full.
    /// A setting has the agent send the name without the description.
    NameOnly,
    /// The listing is over budget, so the description is dropped.
    NoRoom,
    /// The agent cuts the description short.
    Shortened,
    /// The agent lists a namesake too.
    ListedTwice,
    // Hidden.
    /// `disable-model-invocation` is set.
    HideFlag,
    /// `agents/openai.yaml` turns off implicit invocation.
    HidePolicy,
    /// A setting makes it a command for the user alone.
    UserOnly,
    /// A permission rule keeps it out of the prompt.
    Denied,
    /// It has no description, and is loaded all the same.
    Undescribed,
    /// A setting keeps all skills out of the prompt.
    ListingOff,
    /// The listing is over budget, and not even its name is sent.
    LeftOut,
    /// Its `type` is one that the agent does not offer to the model.
    NotForModel,
    /// A system prompt of the user's has no place for skills.
    OwnPrompt,
    /// The settings leave the agent without its tool for skills.
    WithoutTool,
    /// A rule of the agent's own denies its name.
    NameReserved,
    /// The agent lists only so many skills.
    PastCount,
    /// A key of the agent's own in the skill's file keeps it out of the prompt.
    HiddenByKey,
    // Shadowed or contested.
    /// A namesake comes first.
    NameTaken,
    /// A built-in namesake comes first.
    NameBuiltIn,
    /// The agent picks among namesakes at random.
    NameContested,
    /// The disk's order decides among namesakes.
    NameByChance,
    // Disabled.
    /// A setting switches this skill off.
    SwitchedOff,
    /// A setting lets only other skills through.
    NotAllowed,
    /// Its plugin is off.
    PluginOff,
    /// A setting switches off all skills of its kind.
    SkillsOff,
    /// A variable switches off all skills.
    OffByVariable,
    /// It is hidden from the model, and has no command.
    Uncallable,
    /// The skill asks for a system, program, variable or setting that is not there.
    Unmet,
    /// Its plugin has it switched off.
    OffInPlugin,
    /// A policy in the settings forbids it.
    Forbidden,
    // Rejected.
    /// The file has no frontmatter.
    NoFrontmatter,
    /// The frontmatter is not at the very start.
    MisplacedFrontmatter,
    /// The frontmatter has no closing `---`.
    UnclosedFrontmatter,
    /// The file starts with a byte order mark.
    Bom,
    /// The file is UTF-16.
    Utf16,
    /// The file holds bytes that are not UTF-8.
    NotUtf8,
    /// The YAML is invalid in a way that has no code of its own.
    YamlError,
    /// A value has a colon and no quotes.
    YamlColon,
    /// A line is indented with a tab.
    YamlTab,
    /// A key appears twice.
    YamlRepeatedKey,
    /// There are more aliases than the agent expands.
    YamlAliases,
    /// The agent needs a description, and there is none.
    NoDescription,
    /// The agent needs a name, and there is none.
    NoName,
    /// A key holds a kind of value that the agent does not accept.
    WrongType,
    /// `agents/openai.yaml` reserves it for other products.
    OtherProduct,
    /// Its name is reserved, or has characters that the agent refuses.
    NameRefused,
    /// There is nothing after the frontmatter.
    NoBody,
    /// Its text asks for a variable or a file that the agent denies to a project.
    NamesOutside,
    /// It has a key that the agent does not allow.
    UnknownKey,
    // Skipped.
    /// An ignore file matches it.
    Ignored,
    /// It lies inside another skill.
    Nested,
    /// A stray `SKILL.md` makes the whole root one skill.
    FileInRoot,
    /// It lies deeper than the agent looks.
    TooDeep,
    /// Its file is not spelt `SKILL.md`.
    WrongFileName,
    /// It is a single Markdown file, where the agent takes none.
    LooseFile,
    /// Its `SKILL.md` lies directly in the root.
    NotInFolder,
    /// The agent passes over a folder on the way, for its name.
    FolderSkipped,
    /// It is a link to nothing.
    DeadLink,
    /// Its file is a link, and the agent follows links to folders only.
    LinkedFile,
    /// It is a pipe, socket or device.
    NotAFile,
    /// A name in its path is not UTF-8.
    PathNotUtf8,
    /// The file is larger than the agent reads.
    TooBig,
    /// The agent stops before it gets this far in the root.
    TooMany,
    /// Its plugin has no manifest that the agent accepts.
    ManifestRefused,
    /// A key of the agent's own in the skill's file makes it pass over the skill.
    SkippedByKey,
    /// It stands in for a tool that the agent has.
    NotNeeded,
    /// The agent loads only so many skills from one root.
    TooManySkills,
    /// The agent does not trust the project.
    Untrusted,
    /// Its `paths` key holds it back until a matching file is read.
    AwaitsFile,
    /// Pi was started with `--no-skills`.
    NoSkillsFlag,
    /// Its package does not offer it.
    NotInManifest,
    /// The agent loads no skills while a settings file is unusable.
    SettingsBroken,
    /// Its `platforms` key leaves out this system.
    OtherPlatform,
    /// Its `environments` key leaves out the Library's.
    OtherEnvironment,
    /// It is in an `.agents/skills` that none of the agents shown reads.
    NobodyReads,
    /// It is on the shelf, and this project does not link to it.
    Shelved,
    /// It is a link that git has checked out as a text file.
    LinkAsText,
    /// It was synced from an account that the agent is not signed in to.
    OtherAccount,
    /// It is a link that leads out of a root where the agent allows none to.
    LinkLeavesRoot,
    // Unknown.
    /// Skillscope cannot read it.
    Unreadable,
    /// It is past a limit of Skillscope's own.
    PastLimit,
    /// The verdict turns on a rule of the agent's that is not known.
    RuleUnknown,
    /// It is reached through a link, and the agent is not known to follow links.
    LinksUnknown,
    // Warnings, and for the stricter agents grounds for rejection.
    /// The name has more than 64 characters.
    NameTooLong,
    /// The name has more than lower-case letters, digits and hyphens.
    NameCharacters,
    /// The name starts or ends with a hyphen.
    NameHyphenAtEdge,
    /// The name has two hyphens in a row.
    NameDoubleHyphen,
    /// The name is not the folder's.
    NameUnlikeFolder,
    /// The description has more than 1,024 characters.
    DescriptionTooLong,
    /// The hide flag is not the bare `true` that the agent wants.
    HideFlagNotBoolean,
    /// The agent does not know the hide flag.
    HideFlagIgnored,
    /// The agent cannot read the frontmatter, and loads the skill without it.
    FrontmatterDiscarded,
    /// The agent stops reading the frontmatter at a fault, and misses a key that matters.
    RestDiscarded,
    /// The verdict follows the agent's documentation, since checking it takes an account.
    NotVerified,
    /// The verdict also depends on something that no file tells.
    Uncertain,
    /// Claude Code cuts the Library's instructions before this entry ends.
    CutInstructions,
    /// It is a kept copy whose original has changed.
    CopyBehind,
    /// It was a kept copy, until it was edited.
    CopyEdited,
    // Problems with roots and settings.
    /// A settings file does not parse, and counts as empty.
    SettingsUnparsable,
    /// One bad value makes the agent ignore a whole settings file.
    SettingsVoided,
    /// The agent does not start with this settings file.
    SettingsFatal,
    /// A settings file is locked, and the agent would start without it.
    SettingsLocked,
    /// A path in the settings leads to nothing.
    PathMissing,
    /// A single file in the settings does not end in `.md`.
    NotMarkdown,
    /// A package in the settings is not installed.
    PackageMissing,
    /// The installed version is not the one that the settings ask for.
    PackageVersion,
    /// A plugin is on, and its files are gone.
    PluginMissing,
    /// A plugin's manifest and its marketplace's entry exclude each other.
    PluginConflict,
    /// A link leads back to a folder above it.
    LinkLoop,
    /// The settings name a server to download skills from.
    SkillsFromServer,
    // An edit that would change more than its one value.
    /// The edit has to be made in the editor.
    Uneditable,
}
