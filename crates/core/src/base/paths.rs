//! Path arithmetic that never touches the disk.

use super::pattern;
use std::ffi::OsStr;
use std::path::{Component, MAIN_SEPARATOR, Path, PathBuf, Prefix, PrefixComponent};

/// Removes `.`, `..` and a trailing slash by text alone, as Node's `path.resolve` does.
pub fn tidy(path: &Path) -> PathBuf {
    let mut tidy = PathBuf::new();
    for part in path.components() {
        match part {
            Component::Prefix(prefix) => tidy.push(plain_prefix(prefix)),
            Component::CurDir => {}
            Component::ParentDir => drop(tidy.pop()),
            _ => tidy.push(part),
        }
    }
    tidy
}

/// A Windows drive or share in its one usual spelling: `C:` or `\\server\share`, never with `\\?\`.
///
/// Rust puts that back by itself where a long path needs it.
pub fn plain_prefix(prefix: PrefixComponent) -> PathBuf {
    match prefix.kind() {
        Prefix::Disk(letter) | Prefix::VerbatimDisk(letter) => {
            format!("{}:", char::from(letter).to_ascii_uppercase()).into()
        }
        Prefix::UNC(server, share) | Prefix::VerbatimUNC(server, share) => {
            format!(r"\\{}\{}", server.display(), share.display()).into()
        }
        _ => prefix.as_os_str().into(),
    }
}

/// The same path, `..` and all, with this system's own separator and a plain prefix.
pub fn native(path: &Path) -> PathBuf {
    if MAIN_SEPARATOR == '/' {
        return path.to_owned();
    }
    let mut native = PathBuf::new();
    for part in path.components() {
        match part {
            Component::Prefix(prefix) => native.push(plain_prefix(prefix)),
            _ => native.push(part),
        }
    }
    native
}

/// As `to_string_lossy`, and much quicker on a path that is UTF-8.
pub fn text(path: &Path) -> std::borrow::Cow<'_, str> {
    path.to_str().map_or_else(|| path.to_string_lossy(), Into::into)
}

/// The nearest first, as text, which is quicker to hash and compare than a path.
pub fn folders_above(path: &OsStr) -> impl Iterator<Item = &OsStr> {
    Path::new(path).ancestors().skip(1).map(Path::as_os_str)
}

/// As `join` for one name, in a single allocation.
pub fn child(folder: &Path, name: &OsStr) -> PathBuf {
    let mut path = PathBuf::with_capacity(folder.as_os_str().len() + 1 + name.len());
    path.as_mut_os_string().push(folder);
    path.push(name);
    path
}

/// The path with `/` between its parts, as glob and ignore patterns expect.
pub fn slashed(path: &Path) -> String {
    let text = text(path);
    if MAIN_SEPARATOR == '\\' {
        text.replace('\\', "/")
    } else {
        text.into_owned()
    }
}

/// The way from the folder `base` to `path`, or `path` itself where there is none.
pub fn relative(path: &Path, base: &Path) -> PathBuf {
    pathdiff::diff_paths(path, base).unwrap_or_else(|| path.to_owned())
}

/// Where `path` is once `from` has moved to `to`; `None` if it is not affected.
pub fn moved(path: &Path, from: &Path, to: &Path) -> Option<PathBuf> {
    let rest = path.strip_prefix(from).ok()?;
    Some(if rest.as_os_str().is_empty() {
        to.to_owned()
    } else {
        to.join(rest)
    })
}

pub fn parent(path: &Path) -> &Path {
    path.parent().unwrap_or(path)
}

pub fn file_name(path: &Path) -> String {
    text(path.file_name().unwrap_or_default().as_ref()).into_owned()
}

/// The name of the folder that holds `path`.
pub fn folder_name(path: &Path) -> String {
    file_name(parent(path))
}

pub fn is_skill_md(path: &Path) -> bool {
    path.file_name()
        .is_some_and(|name| name.eq_ignore_ascii_case("SKILL.md"))
}

/// Whether Windows can have a file of this name. It would take some for a device or a stream, and shorten others.
pub fn is_name_on_windows(name: &str) -> bool {
    let is_device = pattern!(r"(?i)^(?:con|prn|aux|nul|com[1-9¹²³]|lpt[1-9¹²³]) *(?:\.|$)").is_match(name);
    let is_forbidden = |c: char| c < ' ' || r#"<>:"/\|?*"#.contains(c);
    !name.is_empty() && !is_device && !name.contains(is_forbidden) && !name.ends_with(['.', ' '])
}

/// Accepts only a path that stays below the folder it is joined to.
pub fn inside(text: &str) -> Option<&Path> {
    let path = Path::new(text);
    let plain = path.components().all(|part| matches!(part, Component::Normal(_)));
    (plain && !text.is_empty() && !text.contains('\0')).then_some(path)
}

/// Writes a path into JSON even when it is not UTF-8.
pub fn serialize<S: serde::Serializer>(path: &Option<PathBuf>, out: S) -> Result<S::Ok, S::Error> {
    serde::Serialize::serialize(&path.as_deref().map(Path::to_string_lossy), out)
}
