//! The skills that ship inside the program. They appear on every `Disk`, read-only, under a path of their own.

use super::PlannedEntry;
use std::ffi::OsString;
use std::path::Path;

pub const ROOT: &str = if crate::os::platform::IS_WINDOWS {
    "\\(built in)"
} else {
    "/(built in)"
};

const SKILLS: [(&str, &str); 2] = [
    (
        "why-is-my-skill-not-used",
        include_str!("../../built-in/why-is-my-skill-not-used.md"),
    ),
    ("write-a-skill", include_str!("../../built-in/write-a-skill.md")),
];

pub fn holds(path: &Path) -> bool {
    path.as_os_str().as_encoded_bytes().starts_with(ROOT.as_bytes())
}

pub(super) fn at(path: &Path) -> Option<PlannedEntry> {
    let text = |name: &&str| {
        SKILLS
            .iter()
            .find(|(known, _)| known == name)
            .map(|(_, text)| text.as_bytes())
    };
    match &path
        .strip_prefix(ROOT)
        .ok()?
        .iter()
        .map(|part| part.to_str())
        .collect::<Option<Vec<_>>>()?[..]
    {
        [] => Some(PlannedEntry::Folder),
        [name] => text(name).map(|_| PlannedEntry::Folder),
        [name, "SKILL.md"] => text(name).map(|bytes| PlannedEntry::File(bytes.into())),
        _ => None,
    }
}

pub(super) fn children(folder: &Path) -> Vec<OsString> {
    if folder == Path::new(ROOT) {
        SKILLS.map(|(name, _)| name.into()).into()
    } else {
        vec!["SKILL.md".into()]
    }
}
