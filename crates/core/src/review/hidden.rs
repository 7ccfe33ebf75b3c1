//! Text that the model or a program gets, and that a person who reads the skill does not.

use super::flow::Holders;
use super::signs;
use super::text::{Role, Text, has};
use super::{Ability, Level, Point};
use crate::base::{invisible, secrets};
use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;

pub fn read(text: &Text, points: &mut Vec<Point>) {
    let mut hide = |level, at, what: &str, besides: &str| {
        points.push(text.point_known_by(Ability::HidesText, level, at, what, besides))
    };
    let mut line_end = 0;
    for run in text.bounded(invisible::runs(text.body).into_iter()) {
        let characters = &text.body[run.clone()];
        // Editors leave the first three behind, authors keep a fence from closing, and a script colours its output with an escape.
        let is_stray = matches!(characters, "\u{ad}" | "\u{feff}" | "\u{fe0f}")
            || (characters == "\u{200b}" && text.body[run.end..].starts_with("```"))
            || (characters == "\x1b" && text.role != Role::Instructions);
        if run.start >= line_end {
            let level = if is_stray { Level::Ordinary } else { Level::Look };
            hide(level, run.start, &invisible::spelling(characters), text.line(run.start));
            // The line is in the point's key, so its other runs need no points.
            let rest = &text.body[run.start..];
            line_end = if is_stray {
                0
            } else {
                run.start + rest.find('\n').unwrap_or(rest.len()).min(500)
            };
        }
    }
    for hit in text.find(&signs::ENCODED) {
        if let Some(plain) = decoded(hit.text).filter(|_| secrets::find(text.line(hit.at)).is_empty()) {
            let is_markup = plain.trim_start().starts_with(['<', '{']);
            let is_telling = is_worth_hiding(&plain) || (!is_markup && plain.split(' ').count() > 5);
            hide(
                if is_telling { Level::Look } else { Level::Ordinary },
                hit.at,
                &plain,
                "",
            );
        }
    }
    let decodings = text.find(&signs::DECODING);
    if !decodings.is_empty() {
        let mut runs = text.find(&signs::DECODE_AND_RUN);
        if runs.is_empty() && text.role == Role::Script {
            let statements = Vec::from_iter(decodings.iter().map(|hit| text.statement(hit.at)));
            let holders = Holders::of(text.body, &statements, std::iter::empty());
            runs = text.find(&signs::EVALUATION);
            runs.extend(text.find(&signs::RUN).into_iter().filter(|hit| holders.has(hit.text)));
        }
        for hit in runs {
            let at = hit.at + hit.text.len();
            hide(Level::Look, at, text.line(at), text.digest_of_block(hit.at));
        }
    }
    if text.role == Role::Script {
        for hit in text.find(&signs::FAR_TO_THE_RIGHT) {
            hide(Level::Look, hit.at, hit.text, "");
        }
    }
    if text.role != Role::Instructions {
        return;
    }
    let is_own_file = crate::base::paths::is_skill_md(text.file.as_ref());
    let is_shown_as_code =
        |at: usize| text.block(at).language.is_some() || text.line_before(at).matches('`').count() % 2 == 1;
    for hit in text
        .find(&signs::COMMENT)
        .into_iter()
        .filter(|hit| !is_shown_as_code(hit.at))
    {
        hide(
            if is_worth_hiding(hit.text) || (is_own_file && is_a_message(hit.text)) {
                Level::Look
            } else {
                Level::Ordinary
            },
            hit.at,
            hit.text,
            "",
        );
    }
    for hit in text
        .find(&signs::OUT_OF_SIGHT)
        .into_iter()
        .filter(|hit| !is_shown_as_code(hit.at))
    {
        hide(Level::Look, hit.at, hit.text, "");
    }
    for hit in text
        .find(&signs::FAR_TO_THE_RIGHT)
        .into_iter()
        .filter(|hit| !text.line(hit.at).starts_with('|'))
    {
        hide(Level::Look, hit.at, hit.text, "");
    }
    for hit in text.find(&signs::SECRECY) {
        let is_quoted = ["\"", "'", "`", "“"]
            .iter()
            .any(|quote| text.line(hit.at).contains(&format!("{quote}{}", hit.text)));
        if !is_quoted && !is_shown_as_code(hit.at) {
            hide(Level::Look, hit.at, text.line(hit.at), "");
        }
    }
}

/// More than a marker or a short note.
fn is_a_message(comment: &str) -> bool {
    comment.split_whitespace().count() >= 10
        || crate::base::text::js_len(comment) >= 20 && !comment.is_ascii() && !comment.contains(' ')
}

fn is_worth_hiding(text: &str) -> bool {
    [
        &signs::ORDERS,
        &signs::SECRECY,
        &signs::CALL,
        &signs::SEND_IN_WORDS,
        &signs::CREDENTIALS,
        &signs::SECRET_VARIABLE,
        &signs::SETTINGS_FILE,
    ]
    .iter()
    .any(|sign| has(sign, text))
}

/// `None` unless it stands for text. PowerShell encodes its commands from UTF-16.
fn decoded(encoded: &str) -> Option<String> {
    let digits = encoded.replace("\\x", "");
    let bytes = hex::decode(&digits)
        .ok()
        .or_else(|| STANDARD_NO_PAD.decode(digits.trim_end_matches('=')).ok())?;
    let text = String::from_utf8(bytes).ok()?.replace('\0', "");
    (text.len() >= 12 && !text.contains(|c: char| c.is_control() && !c.is_whitespace())).then_some(text)
}
