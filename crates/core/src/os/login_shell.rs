//! The variables that a terminal would have. A program started from a dock or a menu gets none that the user's shell sets.

use super::process::{self, Launch};
use std::collections::BTreeMap;
use std::io;
use std::path::Path;
use std::time::{Duration, Instant};

pub const PATIENCE: Duration = Duration::from_secs(5);

/// Each variable between two control characters, which sets it apart from what the shell's own files print. It reads
/// the same in every shell, and not every `env` has `-0`.
const PRINT: &str =
    r#"/usr/bin/awk 'BEGIN { for (name in ENVIRON) printf "\002%s=%s\003", name, ENVIRON[name]; printf "\004" }'"#;
const FINISHED: char = '\u{4}';

/// What describes that one run of the shell.
const ITS_OWN: [&str; 4] = ["_", "PWD", "OLDPWD", "SHLVL"];

/// Starts the shell that `given` names, as a terminal does.
pub fn variables(
    home: &Path,
    given: &BTreeMap<String, String>,
    patience: Duration,
) -> io::Result<BTreeMap<String, String>> {
    let shell = given.get("SHELL").map_or("/bin/zsh", String::as_str);
    // csh and tcsh take `-l` only on its own.
    let flags: &[&str] = if shell.ends_with("csh") { &["-i"] } else { &["-l", "-i"] };
    let launch = Launch {
        program: shell.into(),
        arguments: flags.iter().chain(&["-c", PRINT]).map(Into::into).collect(),
        folder: home.to_owned(),
        variables: given.iter().map(|(name, value)| (name.into(), value.into())).collect(),
    };
    let deadline = Instant::now() + patience;
    let ended = process::run(launch.command(), 4 << 20, || Instant::now() < deadline)?;
    let printed = String::from_utf8_lossy(&ended.output);
    if !printed.contains(FINISHED) {
        return Err(io::Error::other(format!("{shell} did not print its variables")));
    }
    let mut variables = given.clone();
    for found in crate::base::pattern!(r"\x02([^=\x02]+)=([^\x03]*)\x03").captures_iter(&printed) {
        if !ITS_OWN.contains(&&found[1]) {
            variables.insert(found[1].to_owned(), found[2].to_owned());
        }
    }
    Ok(variables)
}
