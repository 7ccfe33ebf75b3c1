//! This process: the system that it runs on, and the files that came with it.

use super::files;
use std::path::{Path, PathBuf};

/// As in `linux x86_64`.
pub fn system() -> String {
    format!("{} {}", std::env::consts::OS, std::env::consts::ARCH)
}

/// A number that no other running process has.
pub fn id() -> u32 {
    std::process::id()
}

/// This program's own file.
pub fn program() -> std::io::Result<PathBuf> {
    Ok(crate::base::paths::native(&std::env::current_exe()?))
}

/// The command line that was installed beside this program, if one was.
pub fn command_line() -> Option<PathBuf> {
    beside("skillscope")
}

/// A program that was installed beside this one, which may have been started through a link.
pub(super) fn beside(name: &str) -> Option<PathBuf> {
    let name = format!("{name}{}", std::env::consts::EXE_SUFFIX);
    let beside = files::canonical(&program().ok()?).with_file_name(name);
    files::is_file(&beside).then_some(beside)
}

/// Whether a program lies where it will not stay: on a disk image, in macOS's quarantine, or in a running AppImage.
pub fn is_transient(program: &Path) -> bool {
    let envs = crate::base::pattern!(r"^/Volumes/[^/]+/[^/]+\.app/|/AppTranslocation/|/\.mount_[^/]+/");
    envs.is_match(&program.to_string_lossy())
}

/// Where scratch folders are made.
pub fn scratch_folder() -> PathBuf {
    std::env::temp_dir()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_program_on_a_disk_image_is_transient_and_an_installed_one_is_not() {
        for (folder, expected) in [
            ("/Volumes/Skillscope 1", true),
            ("/private/var/folders/x/T/AppTranslocation/1F/d", true),
            ("/Applications", false),
            ("/Volumes/Work/Applications", false),
        ] {
            let program = format!("{folder}/Skillscope.app/Contents/MacOS/skillscope");
            assert_eq!(is_transient(Path::new(&program)), expected, "{folder}");
        }
    }
}
