//! Runs one file of a skill: with no shell in between, a time limit, capped output and a minimal environment.

use super::variables::Variable;
use crate::base::error::{Error, Result};
use crate::base::language::say;
use crate::base::{pattern, secrets, text};
use crate::disk::Disk;
use crate::frontmatter::standard;
use crate::os::files::is_executable;
use crate::os::place::Place;
use crate::os::process;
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
    pub variables: &'a [Variable],
}

/// The words before the file's own path. `None` if it is not something to run.
pub(crate) fn interpreter(file: &Path, bytes: &[u8]) -> Option<Vec<String>> {
    // The system would choke on a byte order mark or a CR in this line, and would need the run bit.
    let start = String::from_utf8_lossy(&bytes[..bytes.len().min(256)]);
    let line = text::without_bom(&start)
        .lines()
        .next()
        .and_then(|line| line.strip_prefix("#!"))
        .map(str::trim);
    if let Some(line) = line.filter(|line| cfg!(unix) && !line.is_empty()) {
        return Some(line.splitn(2, [' ', '\t']).map(|word| word.trim().to_owned()).collect());
    }
    let has_run_bit = || file.metadata().as_ref().is_ok_and(is_executable);
    let words: &[&str] = match &*file.extension().unwrap_or_default().to_string_lossy().to_lowercase() {
        "py" => &[if cfg!(windows) { "python" } else { "python3" }],
        "js" | "mjs" | "cjs" => &["node"],
        "sh" => &["sh"],
        "rb" => &["ruby"],
        "ps1" => &["pwsh", "-File"],
        "exe" => &[],
        _ if has_run_bit() && start.contains('\0') => &[],
        _ => return None,
    };
    Some(words.iter().map(|word| (*word).to_owned()).collect())
}

impl Script<'_> {
    pub fn run(&self, place: &Place, settings: &LibrarySettings, is_cancelled: &dyn Fn() -> bool) -> Result<Ran> {
        let name = crate::base::paths::file_name(self.file);
        let bytes = Disk::default()
            .read_up_to(self.file, 512 << 20)
            .map_err(Error::reading(self.file))?;
        let interpreter = interpreter(self.file, &bytes).ok_or_else(|| {
            place.refuse(say!(
                "{name} is not a script: it has no #! line, and no ending such as .py, .js or .sh.",
                name
            ))
        })?;
        let runner = shlex::split(&settings.runner)
            .ok_or_else(|| place.refuse(say!("The Library's runner has an unclosed quote. Nothing was run.")))?;
        let sandbox = if runner.is_empty() {
            "none: the script ran with all of the user's rights"
        } else {
            "whatever the configured runner provides"
        };
        let mut words: Vec<OsString> = runner.iter().map(|word| place.expand(word).into()).collect();
        words.extend(interpreter.into_iter().map(Into::into).chain([self.file.into()]));

        let values = self.values(place)?;
        let mut command = std::process::Command::new(&words[0]);
        command
            .args(&words[1..])
            .args(self.arguments)
            .current_dir(&place.project)
            .env_clear();
        command.envs(
            place
                .env
                .iter()
                .filter(|(name, _)| INHERITED.contains(&name.to_uppercase().as_str())),
        );
        command.envs(values.iter().map(|(variable, value)| (&variable.name, value)));
        // Python's cache would change the skill, and so end its approval.
        command
            .env("SKILL_DIR", self.folder)
            .env("PYTHONDONTWRITEBYTECODE", "1");

        let mask = Mask::of(
            values
                .into_iter()
                .filter(|(variable, _)| variable.secret)
                .map(|(_, value)| value),
        );
        let deadline = Instant::now() + Duration::from_secs(settings.time_limit.into());
        let ended = process::run(command, OUTPUT_LIMIT + mask.longest() + 1, || {
            Instant::now() < deadline && !is_cancelled()
        })
        .map_err(|error| {
            place.refuse(say!(
                "{path} cannot be started: {error}.",
                error,
                path = words[0].display()
            ))
        })?;
        Ok(Ran {
            exit_code: ended.status.and_then(|status| status.code()),
            stdout: mask.apply(&ended.output, OUTPUT_LIMIT),
            stderr: mask.apply(&ended.errors, OUTPUT_LIMIT),
            timed_out: ended.status.is_none(),
            truncated: ended.output.len().max(ended.errors.len()) > OUTPUT_LIMIT,
            sandbox,
        })
    }

    fn values(&self, place: &Place) -> Result<Vec<(&Variable, String)>> {
        let mut values = Vec::new();
        for variable @ Variable { name, .. } in self.variables {
            // These would let a skill choose what the runner itself is, or loads.
            let is_reserved = INHERITED.contains(&name.to_uppercase().as_str())
                || pattern!(r"^(?:LD_|DYLD_|BASH_ENV$|ENV$)").is_match(name);
            if is_reserved || !standard::is_variable_name(name) {
                return Err(place.refuse(say!(
                    "A skill may not declare the variable {name}. Nothing was run.",
                    name
                )));
            }
            match variable.value(place) {
                Some(value) => values.push((variable, value)),
                None if variable.required => {
                    return Err(place.refuse(say!(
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
        let (mut shown, mut secret_until) = (Vec::new(), 0);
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
