//! The English for each reason. `{agent}`, `{path}`, `{detail}` and `{at}`, the place, are filled in.

use super::language::{Language, Phrase, msg};
use super::reason::{Code, Reason};
use std::path::Path;

/// A few words for a tag, and a sentence.
fn wording(code: Code) -> (&'static str, &'static str) {
    use Code::*;
    match code {
        NameOnly => (
            "Name only",
            "{at} tells {agent} to send its name without the description.",
        ),
        NoRoom => (
            "Name only",
            "The listing is over {agent}'s budget, so the model gets this name without its description.",
        ),
        Shortened => ("Shortened", "{agent} cuts the description short in its listing."),
        ListedTwice => (
            "Listed twice",
            "{path} has the same name. {agent} lists both, and a call by name reaches neither.",
        ),
        HideFlag => (
            "Hidden",
            "disable-model-invocation keeps it out of the prompt. It runs only when you call it.",
        ),
        HidePolicy => (
            "Hidden",
            "Its agents/openai.yaml turns off implicit invocation. It runs only when you call it.",
        ),
        UserOnly => ("Hidden", "{at} makes it a command for you alone."),
        Denied => (
            "Denied",
            "The permission rule \"{detail}\" in {at} keeps it out of the prompt. It stays a slash command.",
        ),
        Undescribed => (
            "No description",
            "It has no description, so {agent} loads it but does not tell the model.",
        ),
        AwaitsFile => (
            "Waits for a file",
            "Its paths key keeps it out until a file matching {detail} is read.",
        ),
        ListingOff => (
            "Listing off",
            "\"{detail}\" in {at} keeps all skills out of the prompt.",
        ),
        LeftOut => (
            "Left out",
            "The listing is over {agent}'s budget, and has no room left for this skill.",
        ),
        NameTaken => ("Shadowed", "{path} has the same name and comes first."),
        NameBuiltIn => (
            "Shadowed",
            "A built-in skill has the same name and comes first. Copy this one under another name to use both.",
        ),
        OtherPlatform => ("Other platform", "Its platforms key allows only {detail}."),
        OtherEnvironment => (
            "Other environment",
            "Its environments key allows only {detail}, and the Library's environment setting is not that.",
        ),
        NameContested => (
            "Contested",
            "{path} has the same name, and {agent} picks one of them at random on each start.",
        ),
        SwitchedOff => ("Off", "It is switched off in {at}."),
        NotAllowed => (
            "Off",
            "The entry {detail} in {at} lets only certain skills through, and this is not one.",
        ),
        PluginOff => ("Plugin off", "Its plugin, {detail}, is not switched on in {at}."),
        SkillsOff => ("Off", "\"{detail}\" in {at} switches off all skills of this kind."),
        OffByVariable => ("Off", "The variable {detail} switches off all skills."),
        NameRefused => (
            "Name refused",
            "{agent} loads no skill named \"{detail}\": the name is reserved, or has <, > or unusual spaces.",
        ),
        NameByChance => (
            "Contested",
            "{path} has the same name, and which one {agent} takes depends on the order in which the disk lists them.",
        ),
        NoBody => (
            "No instructions",
            "There is nothing after the frontmatter, and {agent} wants instructions.",
        ),
        Unmet => (
            "Missing requirement",
            "Its metadata asks for {detail}, which {agent} does not find here.",
        ),
        NotForModel => (
            "Hidden",
            "Its type is {detail}, and {agent} does not tell the model of such skills.",
        ),
        LinkLeavesRoot => (
            "Link leaves the skills folder",
            "It is a link that leads out of {path}, and {agent} does not follow such links there.",
        ),
        Shelved => (
            "Not in this project",
            "Its set loads only in the projects that use it. It is kept in {path}, which {agent} does not read.",
        ),
        NobodyReads => (
            "Not read",
            "Neither {agent} nor any other agent shown here reads {path}. Share the skill to put it to use.",
        ),
        LinkAsText => (
            "Link as text",
            "It is a text file that names {detail}. Git checks a link out like this where core.symlinks is off.",
        ),
        OtherAccount => (
            "Other account",
            "It was synced from an account, and {agent} is not signed in to that account.",
        ),
        NotVerified => (
            "Not verified",
            "It comes from an account. This verdict follows {agent}'s documentation, and was not checked by running it.",
        ),
        CutInstructions => (
            "Cut for Claude Code",
            "Claude Code takes only {detail} characters from a server, and this description is past that limit.",
        ),
        CopyBehind => (
            "Outdated copy",
            "{agent} has a copy of {path}, which has changed since. The open window, or your next change, refreshes the copy, unless it is committed to another repository.",
        ),
        CopyEdited => (
            "Edited copy",
            "This copy was edited, so it no longer follows {path}. Compare the two, and keep one.",
        ),
        HiddenByKey => ("Hidden", "Its {detail} key keeps it out of the prompt."),
        PastCount => (
            "Left out",
            "{agent} lists only the first {detail} skills in name order, and this one is past that limit.",
        ),
        NameReserved => (
            "Name reserved",
            "{agent} keeps any skill named {detail} out of the prompt. Rename it.",
        ),
        WithoutTool => (
            "Listing off",
            "{at} leaves {agent} without its {detail} tool, so it lists no skill.",
        ),
        Forbidden => ("Off", "The policy \"{detail}\" in {at} forbids it."),
        OffInPlugin => ("Off", "{path} has it switched off in its extension."),
        UnknownKey => (
            "Unknown key",
            "{at}: {agent} allows no key {detail} in a plugin's skill.",
        ),
        NamesOutside => (
            "Refers to outside content",
            "Its text has {detail}, and {agent} refuses that in a project's skill.",
        ),
        TooManySkills => (
            "Too many",
            "{agent} loads only the first {detail} skills of one folder.",
        ),
        NotNeeded => ("Not needed", "It stands in for {detail}, which {agent} has."),
        SkippedByKey => ("Skipped for a key", "{agent} skips a skill that has the key {detail}."),
        Uncertain => ("Not certain", "This may not hold for {agent}: {detail}."),
        SkillsFromServer => (
            "Skills from a server",
            "{agent} also downloads skills from {detail} at each start. Those are not shown here, and win over skills of the same name.",
        ),
        OwnPrompt => (
            "Listing off",
            "{path} replaces {agent}'s prompt, and has no place for skills.",
        ),
        ManifestRefused => (
            "Plugin refused",
            "{agent} loads nothing from {path}: the plugin's manifest is missing, or not as it must be.",
        ),
        PluginMissing => (
            "Plugin missing",
            "The plugin {detail} is switched on in {at}, but its files are gone. Install it again in {agent}, or switch it off.",
        ),
        PluginConflict => (
            "Plugin refused",
            "{agent} does not load the plugin {detail}: it has a manifest, and its entry in {path} claims to replace one.",
        ),
        Uncallable => (
            "Off",
            "It is hidden from the model, and user-invocable takes away its command, so nobody can call it.",
        ),
        NoFrontmatter => (
            "No frontmatter",
            "The file does not start with frontmatter between two --- lines.",
        ),
        MisplacedFrontmatter => (
            "Misplaced frontmatter",
            "{at}: {agent} wants a line of just --- at the very start of the file.",
        ),
        UnclosedFrontmatter => ("Unclosed frontmatter", "The frontmatter has no closing --- line."),
        Bom => (
            "Byte order mark",
            "The file starts with a byte order mark (BOM), which {agent} cannot get past.",
        ),
        Utf16 => ("UTF-16", "The file is saved as UTF-16. {agent} reads only UTF-8."),
        NotUtf8 => ("Not UTF-8", "The file holds bytes that are not UTF-8."),
        YamlError => ("Bad YAML", "{at}: the frontmatter is not valid YAML ({detail})."),
        YamlColon => ("Bad YAML", "{at}: the {detail} has a colon and no quotes."),
        YamlTab => ("Bad YAML", "{at}: indented with a tab, which YAML does not allow."),
        YamlRepeatedKey => ("Bad YAML", "{at}: the key {detail} appears a second time."),
        YamlAliases => ("Bad YAML", "{at}: more YAML aliases than {agent} will expand."),
        NoDescription => (
            "No description",
            "The frontmatter needs a description, written as text.",
        ),
        NoName => (
            "No name",
            "The frontmatter has no name, and {agent} does not fall back on the folder's.",
        ),
        WrongType => (
            "Wrong type",
            "{at}: {detail} holds a kind of value that {agent} does not accept there.",
        ),
        OtherProduct => (
            "Other product",
            "Its agents/openai.yaml reserves it for other products.",
        ),
        Ignored => ("Ignored", "Ignored by \"{detail}\" in {at}."),
        Nested => (
            "Nested",
            "It lies inside another skill, {path}, and {agent} looks no further.",
        ),
        FileInRoot => (
            "Behind a stray file",
            "{path} makes the whole skills folder one skill, so {agent} reads no other skill there.",
        ),
        TooDeep => (
            "Too deep",
            "It is too deep: {agent} looks at most {detail} down from the skills folder.",
        ),
        WrongFileName => (
            "Wrong file name",
            "The file must be named SKILL.md, in exactly those capitals.",
        ),
        LooseFile => (
            "Loose file",
            "{agent} takes no single Markdown file from here. It needs a folder, and the name SKILL.md.",
        ),
        NotInFolder => (
            "No folder",
            "It is directly in the skills folder, and {agent} needs each skill in a folder of its own.",
        ),
        FolderSkipped => (
            "Folder skipped",
            "{agent} does not look inside a folder named {detail}.",
        ),
        DeadLink => ("Broken link", "It is a link to {detail}, where there is nothing."),
        LinkedFile => (
            "Linked file",
            "SKILL.md is itself a link. {agent} follows links to folders, but not to files.",
        ),
        NotAFile => ("Not a file", "SKILL.md is a pipe, socket or device, not a file."),
        PathNotUtf8 => (
            "Unreadable name",
            "A name in its path is not UTF-8, so {agent} cannot open it.",
        ),
        TooBig => ("Too big", "{agent} skips a file of more than {detail}."),
        TooMany => (
            "Too many",
            "{agent} stops after {detail} subfolders of one skills folder.",
        ),
        Untrusted => (
            "Untrusted project",
            "{agent} does not trust this project, and reads none of its skills until it does.",
        ),
        NoSkillsFlag => ("--no-skills", "--no-skills leaves only the paths given with --skill."),
        NotInManifest => ("Not offered", "{path} does not name it among the package's skills."),
        SettingsBroken => ("Broken settings", "{agent} loads no skills while it cannot use {at}."),
        RuleUnknown => ("Not known", "For {agent}, we do not know {detail}."),
        LinksUnknown => (
            "Not known",
            "It is behind a link, and {agent} is not known to follow links. Share the skill to give {agent} a copy.",
        ),
        Unreadable => ("Unreadable", "It cannot be read: {detail}."),
        PastLimit => ("Past a limit", "It is past a limit of Skillscope's: {detail}."),
        NameTooLong => ("Invalid name", "The name has {detail} characters; the limit is 64."),
        NameCharacters => (
            "Invalid name",
            "A name should have only lower-case letters a–z, digits and hyphens.",
        ),
        NameHyphenAtEdge => ("Invalid name", "A name must not start or end with a hyphen."),
        NameDoubleHyphen => ("Invalid name", "A name must not have two hyphens in a row."),
        NameUnlikeFolder => (
            "Name unlike folder",
            "The standard wants the name to equal the folder's.",
        ),
        DescriptionTooLong => (
            "Long description",
            "The description has {detail} characters; the limit is 1,024.",
        ),
        HideFlagNotBoolean => (
            "Not hidden",
            "{at}: {agent} hides a skill only for a bare true, so the model still sees this one.",
        ),
        HideFlagIgnored => (
            "Not hidden",
            "{agent} ignores disable-model-invocation, so the model still sees this skill.",
        ),
        RestDiscarded => (
            "Frontmatter cut short",
            "{at}: {agent} stops reading the frontmatter here, and misses the description or hide flag below.",
        ),
        FrontmatterDiscarded => (
            "Frontmatter lost",
            "{at}: {agent} cannot read the frontmatter and drops all of it, any description or hide flag included.",
        ),
        SettingsUnparsable => (
            "Settings ignored",
            "{at} does not parse ({detail}), so {agent} treats it as empty and its switches lapse.",
        ),
        SettingsVoided => (
            "Settings ignored",
            "The value of \"{detail}\" in {at} is not one that {agent} knows, so it ignores the whole file.",
        ),
        SettingsFatal => ("Settings unusable", "{agent} fails to start because of {at}: {detail}."),
        SettingsLocked => (
            "Settings locked",
            "{path} is locked. If {agent} starts now, it runs without these settings.",
        ),
        PathMissing => ("Missing path", "There is nothing at {detail}."),
        NotMarkdown => ("Not Markdown", "A single file counts only if its name ends in .md."),
        PackageMissing => ("Package missing", "The package {detail} in {at} is not installed."),
        PackageVersion => ("Wrong version", "The installed version does not fit {detail} in {at}."),
        LinkLoop => (
            "Link loop",
            "{path} leads back to a folder above it, and {agent} may go round in circles there.",
        ),
        Uneditable => (
            "Cannot edit",
            "The edit would disturb other values. Make it in the editor instead.",
        ),
    }
}

/// A few words for a tag.
pub fn tag(code: Code, language: Language) -> &'static str {
    language.local(wording(code).0)
}

pub fn sentence(reason: &Reason, agent: Phrase, show: &dyn Fn(&Path) -> String) -> Phrase {
    let pattern = wording(reason.code).1;
    let path = reason.path.as_deref().map(show).unwrap_or_default();
    let at = match (&reason.path, reason.line) {
        (Some(_), Some(line)) if pattern.contains("{at} ") => msg!("{path}, line {line},", path, line),
        (Some(_), Some(line)) => msg!("{path}, line {line}", path, line),
        (Some(_), None) => Phrase::name(&path),
        (None, line) => msg!("Line {line}", line = line.unwrap_or(1)),
    };
    let detail = match (reason.code, reason.detail.as_deref()) {
        (Code::TooDeep, Some("1")) => msg!("1 folder"),
        (Code::TooDeep, Some(count)) => msg!("{count} folders", count),
        _ => reason.detail_phrase(),
    };
    Phrase::fixed(pattern)
        .with("agent", &agent)
        .with("path", &path)
        .with("at", &at)
        .with("detail", &detail)
}
