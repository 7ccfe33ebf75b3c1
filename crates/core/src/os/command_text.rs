//! A command as people type it into this system's shell.

use super::platform::IS_WINDOWS;
use crate::base::pattern;

/// `None` if a quote is left open.
pub fn split(text: &str) -> Option<Vec<String>> {
    if IS_WINDOWS {
        split_for_windows(text)
    } else {
        shlex::split(text)
    }
}

/// A path as one word. `None` if no quoting can make it one.
pub fn quote(path: &str) -> Option<String> {
    if IS_WINDOWS {
        Some(quote_for_windows(path))
    } else {
        shlex::try_quote(path).ok().map(Into::into)
    }
}

/// Only double quotes group, and a backslash is part of a path.
fn split_for_windows(text: &str) -> Option<Vec<String>> {
    if !text.matches('"').count().is_multiple_of(2) {
        return None;
    }
    let words = pattern!(r#"(?:"[^"]*"|[^\s"])+"#).find_iter(text);
    Some(words.map(|word| word.as_str().replace('"', "")).collect())
}

/// `cmd`, PowerShell and Git Bash all read double quotes, which no path can hold. Git Bash would eat a bare backslash.
fn quote_for_windows(path: &str) -> String {
    if pattern!(r"^[\w:/.-]+$").is_match(path) {
        path.to_owned()
    } else {
        format!("\"{path}\"")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn windows_keeps_backslashes_and_apostrophes() {
        let words = split_for_windows(r#"C:\O'Neil\run.exe  --in="C:\My Files" """#).unwrap();
        assert_eq!(words, [r"C:\O'Neil\run.exe", r"--in=C:\My Files", ""]);
        assert_eq!(split_for_windows(r#"run "open"#), None);
        assert_eq!(quote_for_windows("C:/My Apps/s.exe"), r#""C:/My Apps/s.exe""#);
        assert_eq!(quote_for_windows("C:/Apps/s.exe"), "C:/Apps/s.exe");
    }
}
