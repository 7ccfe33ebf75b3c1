//! Terminal output. A skill's text is a stranger's, and never reaches the terminal as an escape.

use anstyle::{AnsiColor, Style};
use skillscope_core::base::error::Error;
use skillscope_core::base::{invisible, secrets};
use skillscope_core::model::Status;
use std::fmt::Display;
use std::io::{self, BufWriter, IsTerminal, Write};
use std::sync::atomic::{AtomicBool, Ordering};

pub const BOLD: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();
pub const AMBER: Style = AnsiColor::Yellow.on_default();
pub const RED: Style = AnsiColor::Red.on_default();
pub const GREEN: Style = AnsiColor::Green.on_default();

static IS_FOR_JSON: AtomicBool = AtomicBool::new(false);

/// From now on, `out` is standard error.
pub fn keep_output_for_json() {
    IS_FOR_JSON.store(true, Ordering::Relaxed);
}

pub fn is_for_json() -> bool {
    IS_FOR_JSON.load(Ordering::Relaxed)
}

/// Where text for people goes. It drops colours unless it is a terminal.
pub fn out() -> impl Write {
    let stream: Box<dyn Write> = if is_for_json() {
        Box::new(anstream::stderr())
    } else {
        Box::new(anstream::stdout().lock())
    };
    BufWriter::new(stream)
}

/// The text on one line, with secrets masked and control and invisible characters spelt out.
pub fn safe(text: &str) -> String {
    lines(&text.replace(['\n', '\t'], " "))
}

/// The same, keeping line breaks and tabs.
pub fn lines(text: &str) -> String {
    let mut safe = String::with_capacity(text.len());
    for c in secrets::mask(text).chars() {
        let can_steer = c.is_control() || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
        if can_steer && c != '\n' && c != '\t' {
            safe.extend(c.escape_unicode())
        } else {
            safe.push(c)
        }
    }
    invisible::spelt_out(&safe).into_owned()
}

/// The status as a word, padded for a column.
pub fn status(status: Option<Status>) -> String {
    let style = match status {
        Some(Status::Listed) => GREEN,
        Some(Status::Hidden) => AnsiColor::Blue.on_default(),
        Some(Status::Shadowed | Status::Contested) => AnsiColor::Magenta.on_default(),
        Some(Status::Rejected | Status::Unknown) => RED,
        Some(Status::Disabled | Status::Skipped) | None => DIM,
    };
    format!("{style}{:9}{style:#}", status.map_or("not seen", Status::word))
}

/// `at` is in milliseconds since 1970.
pub fn time(at: u64) -> String {
    let at = jiff::Timestamp::from_millisecond(at as i64).unwrap_or_default();
    at.to_zoned_datetime(jiff::tz::TimeZone::system())
        .strftime("%Y-%m-%d %H:%M")
        .to_string()
}

pub fn json(value: &impl serde::Serialize) -> io::Result<()> {
    let mut out = BufWriter::with_capacity(1 << 16, io::stdout().lock());
    serde_json::to_writer_pretty(&mut out, value)?;
    writeln!(out)?;
    out.flush()
}

/// Asks at a terminal. Elsewhere it fails, and names the `flag` that says yes.
pub fn confirm(out: &mut impl Write, question: &str, flag: &str) -> crate::Result {
    if !io::stdin().is_terminal() {
        return Err(Error::refused(format!("Nothing was changed. Add {flag} to go ahead.")).into());
    }
    write!(out, "{} [y/N] ", safe(question)).and_then(|()| out.flush())?;
    let answer = io::stdin().lines().next().transpose()?.unwrap_or_default();
    if answer.starts_with(['y', 'Y']) {
        Ok(())
    } else {
        Err(Error::Cancelled.into())
    }
}

pub fn warning(message: &impl Display) {
    anstream::eprintln!("{AMBER}warning:{AMBER:#} {}", lines(&message.to_string()));
}

pub fn error(message: &impl Display) {
    anstream::eprintln!("{RED}error:{RED:#} {}", lines(&message.to_string()));
}

/// The fields of `value`, after `schema`.
pub fn json_with_schema(value: &impl serde::Serialize) -> io::Result<()> {
    #[derive(serde::Serialize)]
    struct WithSchema<T> {
        schema: u32,
        #[serde(flatten)]
        value: T,
    }
    json(&WithSchema { schema: 1, value })
}
