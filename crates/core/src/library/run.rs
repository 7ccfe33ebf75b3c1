//! Runs one file of a skill: with no shell in between, a time limit, capped output and a minimal environment.

use super::variables::Variable;
use crate::base::error::{Error, Result};
use crate::base::language::msg;
use crate::base::{pattern, secrets};
use crate::disk::Disk;
use crate::frontmatter::standard;
use crate::os::environment::Environment;
pub use crate::os::interpreters::of as interpreter;
use crate::os::process::{self, Launch};
use crate::os::{command_text, interpreters, platform};
use crate::store::library_settings::LibrarySettings;
use base64::Engine;
use serde::Serialize;
use std::ffi::OsString;
use std::path::Path;
use std::time::{Duration, Instant};

/// For each of the two streams.
const OUTPUT_LIMIT: usize = 64 << 10;
/// All that a script gets of our own environment, besides what its skill declares.
const INHERITED: [&str; 10] = [
    "PATH",
    "HOME",
    "LANG",
    "LC_ALL",
    "TMPDIR",
    "USERPROFILE",
    "SYSTEMROOT",
    "PATHEXT",
    "TEMP",
    "TMP",
];
/// Many programs for Windows do not start without these.
const INHERITED_ON_WINDOWS: [&str; 7] = [
    "APPDATA",
    "LOCALAPPDATA",
    "COMSPEC",
    "PROGRAMDATA",
    "PROGRAMFILES",
    "SYSTEMDRIVE",
    "WINDIR",
];

fn is_inherited(name: &str) -> bool {
    let name = name.to_uppercase();
    INHERITED.contains(&name.as_str()) || (platform::IS_WINDOWS && INHERITED_ON_WINDOWS.contains(&name.as_str()))
}

#[derive(Debug, Serialize, ts_rs::TS)]
pub struct Ran {
    /// `None` if a signal or the time limit ended it.
    pub exit_code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
    pub timed_out: bool,
    pub truncated: bool,
    pub sandbox: &'static str,
}

pub struct Script<'a> {
    /// The real folder of the skill.
    pub folder: &'a Path,
    pub file: &'a Path,
    pub arguments: &'a [String],
    /// Each with its value, if it has one.
    pub variables: &'a [(&'a Variable, Option<String>)],
}

impl Script<'_> {
    pub fn run(&self, env: &Environment, settings: &LibrarySettings, is_cancelled: &dyn Fn() -> bool) -> Result<Ran> {
        let name = crate::base::paths::file_name(self.file);
        let bytes = Disk::default()
            .read_up_to(self.file, 512 << 20)
            .map_err(Error::reading(self.file))?;
        let interpreter = interpreter(self.file, &bytes).ok_or_else(|| {
            Error::Refused(msg!(
                "{name} is not a script: it has no #! line, and no ending such as .py, .js or .sh.",
                name
            ))
        })?;
        let runner = command_text::split(&settings.runner)
            .ok_or_else(|| Error::Refused(msg!("The Library's runner has an unclosed quote. Nothing was run.")))?;
        let sandbox = if runner.is_empty() {
            "none: the script ran with all of the user's rights"
        } else {
            "whatever the configured runner provides"
        };
        let mut words: Vec<OsString> = runner.iter().map(|word| env.expand(word).into()).collect();
        words.extend(interpreter.into_iter().map(Into::into).chain([self.file.into()]));

        let values = self.values()?;
        let program = words.remove(0);
        words.extend(self.arguments.iter().map(Into::into));
        let launch = Launch {
            program: interpreters::resolve_parents(&program, env),
            arguments: words,
            folder: env.project.clone(),
            variables: self.environment(env, &values),
        };

        let mask = Mask::of(
            values
                .into_iter()
                .filter(|(variable, _)| variable.secret)
                .map(|(_, value)| value),
        );
        let deadline = Instant::now() + Duration::from_secs(settings.time_limit.into());
        let ended = process::run(launch.command(), OUTPUT_LIMIT + mask.longest() + 1, || {
            Instant::now() < deadline && !is_cancelled()
        })
        .map_err(|error| {
            Error::Refused(msg!(
                "{path} cannot be started: {error}.",
                error,
                path = program.display()
            ))
        })?;
        let output = process::as_utf_8(ended.output);
        let errors = process::as_utf_8(ended.errors);
        Ok(Ran {
            exit_code: ended.status.and_then(|status| status.code()),
            stdout: mask.apply(&output, OUTPUT_LIMIT),
            stderr: mask.apply(&errors, OUTPUT_LIMIT),
            timed_out: ended.status.is_none(),
            truncated: output.len().max(errors.len()) > OUTPUT_LIMIT,
            sandbox,
        })
    }

    fn environment(&self, env: &Environment, values: &[(&Variable, String)]) -> Vec<(OsString, OsString)> {
        let inherited = env.variables.iter().filter(|(name, _)| is_inherited(name));
        let declared = values.iter().map(|(variable, value)| (&variable.name, value));
        let mut all: Vec<_> = inherited
            .chain(declared)
            .map(|(name, value)| (name.into(), value.into()))
            .collect();
        all.push(("SKILL_DIR".into(), self.folder.into()));
        // Python's cache would change the skill, and so end its approval.
        all.push(("PYTHONDONTWRITEBYTECODE".into(), "1".into()));
        if platform::IS_WINDOWS {
            // Or it would fail to print what the old code page lacks.
            all.push(("PYTHONUTF8".into(), "1".into()));
        }
        all
    }

    fn values(&self) -> Result<Vec<(&Variable, String)>> {
        let mut values = Vec::new();
        for (variable @ Variable { name, .. }, value) in self.variables {
            // These would let a skill choose what the runner itself is, or loads.
            let is_reserved = is_inherited(name) || pattern!(r"^(?:LD_|DYLD_|BASH_ENV$|ENV$)").is_match(name);
            if is_reserved || !standard::is_variable_name(name) {
                return Err(Error::Refused(msg!(
                    "A skill may not declare the variable {name}. Nothing was run.",
                    name
                )));
            }
            match value {
                Some(value) => values.push((*variable, value.clone())),
                None if variable.required => {
                    return Err(Error::Refused(msg!(
                        "The required variable {name} has no value. The user can store one in the skill's Scripts tab in Skillscope, or set it in the server's environment. Nothing was run.",
                        name
                    )));
                }
                None => {}
            }
        }
        Ok(values)
    }
}

/// Secret values, in the forms in which a script is likely to print them.
pub(super) struct Mask(Vec<String>);

impl Mask {
    pub fn of(values: impl Iterator<Item = String>) -> Self {
        let forms = |value: String| {
            let base64 = base64::engine::general_purpose::STANDARD_NO_PAD.encode(&value);
            let in_url = url::form_urlencoded::byte_serialize(value.as_bytes()).collect();
            let in_json = serde_json::Value::from(value.as_str()).to_string();
            // What follows a value can change the last character of its Base64.
            [
                base64[..value.len() * 4 / 3].to_owned(),
                in_url,
                in_json[1..in_json.len() - 1].to_owned(),
                value.trim().to_owned(),
            ]
        };
        Self(values.flat_map(forms).filter(|form| !form.is_empty()).collect())
    }

    fn longest(&self) -> usize {
        self.0.iter().map(String::len).max().unwrap_or(0)
    }

    /// The first `limit` bytes as text. A secret that the limit cuts in two is masked too.
    pub fn apply(&self, bytes: &[u8], limit: usize) -> String {
        let mut shown = Vec::new();
        let mut secret_until = 0;
        for (at, byte) in bytes.iter().enumerate().take(limit) {
            match self
                .0
                .iter()
                .filter(|form| bytes[at..].starts_with(form.as_bytes()))
                .map(String::len)
                .max()
            {
                Some(length) => {
                    shown.extend(if at >= secret_until { "[secret]" } else { "" }.bytes());
                    secret_until = secret_until.max(at + length);
                }
                None => shown.extend((at >= secret_until).then_some(byte)),
            }
        }
        secrets::mask(&String::from_utf8_lossy(&shown)).into_owned()
    }
}
