//! The log: a small private file in our data folder, and standard error on request.
//!
//! Log paths, counts and kinds of error, never a skill's text or a variable's value. Looking logs at `debug`, which
//! does not reach the file, so that looking writes nothing.

use super::environment::Environment;
use super::{files, own_process};
use crate::base::error::Error;
use crate::base::{paths, secrets};
use std::fs::{self, DirBuilder, OpenOptions};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use tracing::level_filters::LevelFilter;
use tracing::{Level, Subscriber};
use tracing_subscriber::filter::Targets;
use tracing_subscriber::layer::{Layer, SubscriberExt};

/// A file of this size becomes the older one, and the one before it goes.
const FILE_LIMIT: u64 = 256 << 10;
/// Our libraries log too, and may quote what they carry.
const OWN_CRATES: &str = "skillscope";

/// Starts the log for this process. `verbose` also prints it, with every scan, to standard error.
///
/// The file is made when there is a first change or failure to record.
pub fn start(env: &Environment, verbose: bool) {
    if tracing::subscriber::set_global_default(subscriber(env, verbose)).is_err() {
        tracing::debug!("the program has a log already");
    }
    let version = env!("CARGO_PKG_VERSION");
    tracing::debug!(version, system = own_process::system(), project = %env.project.display(), "started");
}

fn subscriber(env: &Environment, verbose: bool) -> impl Subscriber + use<> {
    let layer = |file: Option<PathBuf>, level: LevelFilter| {
        let sink = Sink {
            file,
            home: env.home.clone(),
        };
        let format = tracing_subscriber::fmt::layer().with_writer(move || sink.clone());
        format.with_filter(Targets::new().with_target(OWN_CRATES, level))
    };
    let printed = if verbose { LevelFilter::DEBUG } else { LevelFilter::OFF };
    let layers = vec![layer(Some(file(env)), Level::INFO.into()), layer(None, printed)];
    tracing_subscriber::registry().with(layers)
}

fn file(env: &Environment) -> PathBuf {
    env.data_folder().join("skillscope.log")
}

fn older(file: &Path) -> PathBuf {
    file.with_extension("log.1")
}

/// Up to `count` of the log's last lines.
pub fn tail(env: &Environment, count: usize) -> io::Result<Vec<String>> {
    let newer = file(env);
    let mut lines = Vec::new();
    for path in [older(&newer), newer] {
        match fs::read(&path) {
            Ok(bytes) => lines.extend(String::from_utf8_lossy(&bytes).lines().map(str::to_owned)),
            Err(error) if files::is_absence(&error) => {}
            Err(error) => return Err(error),
        }
    }
    Ok(lines.split_off(lines.len().saturating_sub(count)))
}

/// The text with keys and tokens masked, and the home as `~`.
pub fn redacted(text: &str, home: &Path) -> String {
    let mut text = secrets::mask(text).into_owned();
    if home.parent().is_none() {
        return text;
    }
    for home in [files::canonical(home), home.to_owned()] {
        let plain = home.display().to_string();
        for spelling in [plain.escape_debug().to_string(), paths::slashed(&home), plain] {
            text = text.replace(&spelling, "~");
        }
    }
    text
}

/// A failure of the system or of a file, in words that quote no file's contents.
/// `None` for a refusal, which is an ordinary answer and may quote a skill.
pub fn failure(error: &Error) -> Option<String> {
    match error {
        Error::Read { .. } | Error::Write { .. } | Error::Locked(_) | Error::Newer { .. } | Error::Store(_) => {
            Some(error.to_string())
        }
        Error::BadSettings { path, .. } => Some(format!("{} cannot be used.", path.display())),
        Error::Stuck { cause, .. } => Some(format!(
            "A change cannot be taken back. {}",
            failure(cause).as_deref().unwrap_or("A file is in its way.")
        )),
        // An address may hold a password.
        Error::Fetch { .. } => Some("A fetch failed.".into()),
        _ => None,
    }
}

/// Takes one whole line in each write.
#[derive(Clone)]
struct Sink {
    /// `None` for standard error.
    file: Option<PathBuf>,
    home: PathBuf,
}

impl Write for Sink {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        // A file's name may hold line breaks and terminal escapes.
        let text = redacted(String::from_utf8_lossy(bytes).trim_end(), &self.home);
        let line = text.replace(char::is_control, " ") + "\n";
        match &self.file {
            Some(file) => append(file, &line)?,
            None => io::stderr().write_all(line.as_bytes())?,
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// The file is opened for each line, since several processes share it.
fn append(file: &Path, line: &str) -> io::Result<()> {
    if files::metadata(file).is_ok_and(|metadata| metadata.len() >= FILE_LIMIT) {
        fs::rename(file, older(file))?;
    }
    let mut folder = DirBuilder::new();
    let mut options = OpenOptions::new();
    #[cfg(unix)]
    {
        std::os::unix::fs::DirBuilderExt::mode(&mut folder, 0o700);
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    }
    folder.recursive(true).create(paths::parent(file))?;
    options.create(true).append(true).open(file)?.write_all(line.as_bytes())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tests::tree;
    use tracing::subscriber::with_default;

    #[test]
    fn the_file_is_made_for_the_first_line_of_ours_at_info_and_is_private() {
        let home = tree("");
        let token = ["ghp", "_", "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8"].concat();
        with_default(subscriber(&home.env, false), || {
            tracing::debug!("scanned");
            tracing::warn!(target: "a_library", "its own business");
            assert!(!home.env.data_folder().exists());
            tracing::info!("wrote {}\nwith {token}", paths::slashed(&home.path("a")));
        });
        let lines = tail(&home.env, 10).unwrap();
        assert_eq!(lines.len(), 1);
        assert!(lines[0].contains("wrote ~/a with ghp_••"), "{lines:?}");
        let mode = files::mode(&files::metadata(&file(&home.env)).unwrap());
        assert!(mode.is_none_or(|mode| mode == 0o600));
    }

    #[test]
    fn it_stays_small_and_keeps_its_end() {
        let home = tree("");
        let file = file(&home.env);
        for number in 0..1000 {
            append(&file, &format!("{number:1023}\n")).unwrap();
        }
        let kept = tail(&home.env, usize::MAX).unwrap();
        assert!((256..=512).contains(&kept.len()));
        assert_eq!(tail(&home.env, 1).unwrap(), [format!("{:1023}", 999)]);
    }
}
