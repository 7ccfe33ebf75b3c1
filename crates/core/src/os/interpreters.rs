//! What runs a script, by this system's conventions.

use super::environment::Environment;
use super::files;
use super::platform::IS_WINDOWS;
use crate::base::text;
use std::ffi::OsString;
use std::path::Path;

/// The words before the file's own path. `None` if it is not something to run.
pub fn of(file: &Path, bytes: &[u8]) -> Option<Vec<String>> {
    // The system would choke on a byte order mark or a CR in this line, and would need the run bit.
    let start = String::from_utf8_lossy(&bytes[..bytes.len().min(256)]);
    let first_line = text::without_bom(&start).lines().next().unwrap_or_default();
    if let Some(line) = first_line.strip_prefix("#!").map(str::trim)
        && !line.is_empty()
    {
        if IS_WINDOWS {
            return without_unix_folders(line);
        }
        return Some(line.splitn(2, [' ', '\t']).map(|word| word.trim().to_owned()).collect());
    }
    let has_run_bit = || file.metadata().as_ref().is_ok_and(files::is_executable);
    let words: &[&str] = match &*file.extension().unwrap_or_default().to_string_lossy().to_lowercase() {
        "py" => &["python3"],
        "js" | "mjs" | "cjs" => &["node"],
        "sh" => &["sh"],
        "rb" => &["ruby"],
        // Windows runs no such file by default. The user has approved this one, and a group policy still wins.
        "ps1" if IS_WINDOWS => &["pwsh", "-NoProfile", "-ExecutionPolicy", "Bypass", "-File"],
        "ps1" => &["pwsh", "-File"],
        "cmd" | "bat" if IS_WINDOWS => &[],
        "exe" => &[],
        _ if has_run_bit() && start.contains('\0') => &[],
        _ => return None,
    };
    Some(words.iter().map(|word| (*word).to_owned()).collect())
}

/// A `#!` line with its program by name alone, since Windows has no `/usr/bin`.
fn without_unix_folders(line: &str) -> Option<Vec<String>> {
    let mut words = super::command_text::split(line)?;
    if words.first()?.ends_with("/env") {
        words.remove(0);
        if words.first()? == "-S" {
            words.remove(0);
        }
    }
    let program = words.first_mut()?;
    if program.starts_with('/') {
        *program = program.rsplit('/').next()?.to_owned();
    }
    Some(words)
}

/// What to start for a program's name. Unix looks it up by itself.
#[cfg(unix)]
pub fn resolve_parents(name: &std::ffi::OsStr, _: &Environment) -> OsString {
    name.to_owned()
}

/// What to start for a program's name. Windows by itself would try `.exe` alone, and knows some by other names.
#[cfg(windows)]
pub fn resolve_parents(name: &std::ffi::OsStr, env: &Environment) -> OsString {
    let on_path = |name: &std::ffi::OsStr| {
        let found = which::which_in_all(name.to_owned(), env.var("PATH"), &env.project);
        found.into_iter().flatten().collect::<Vec<_>>()
    };
    // These folders hold stubs, which open the Store or start WSL.
    let is_stub = |path: &Path| {
        let folder = crate::base::paths::folder_name(path).to_lowercase();
        folder == "windowsapps" || folder == "system32"
    };
    let installed = |name: &str| on_path(name.as_ref()).into_iter().find(|path| !is_stub(path));
    // Git for Windows brings a shell, but puts only its `cmd` folder on the PATH.
    let of_git = |name: &str| {
        let git = installed("git")?;
        let mut shells = git
            .ancestors()
            .skip(2)
            .take(2)
            .map(|top| top.join(format!(r"bin\{name}.exe")));
        shells.find(|shell| shell.is_file())
    };
    let first = |name: &std::ffi::OsStr| on_path(name).into_iter().next();
    let found = match name.to_str() {
        Some("python3" | "python") => ["python3", "python", "py"].into_iter().find_map(installed),
        Some(shell @ ("sh" | "bash")) => installed(shell).or_else(|| of_git(shell)),
        Some("pwsh") => first(name).or_else(|| first("powershell".as_ref())),
        _ => None,
    };
    found
        .or_else(|| first(name))
        .map_or_else(|| name.to_owned(), Into::into)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn windows_takes_the_programs_name_from_the_first_line() {
        for (line, expected) in [
            ("/bin/bash -e", "bash -e"),
            ("/usr/bin/env python3", "python3"),
            ("/usr/bin/env -S uv run --script", "uv run --script"),
            ("C:/Python/python.exe", "C:/Python/python.exe"),
        ] {
            assert_eq!(without_unix_folders(line).unwrap().join(" "), expected);
        }
        assert_eq!(without_unix_folders("/usr/bin/env"), None);
    }
}
