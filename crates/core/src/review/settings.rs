//! Changes to the settings of agents, the shell and the system, which outlast the skill's own run.

use super::signs::{self, sign};
use super::text::{Role, Text, has};
use super::{Ability, Level, Point};

pub fn read(text: &Text, points: &mut Vec<Point>) {
    if text.role == Role::Data {
        return;
    }
    let is_printed = |at| {
        has(
            sign!(r"^\s*(?:echo|printf?|console\.\w+|write-host|log\w*)\b[^|>]*$"),
            text.line(at),
        )
    };
    let mut writes_files = None;
    for file in text.find(&signs::SETTINGS_FILE) {
        let line = text.line(file.at);
        let is_written = has(&signs::WRITING_TO, text.line_before(file.at)) || has(&signs::WRITING, line);
        let level = match text.role {
            _ if is_written => Level::Look,
            // The path may be put in a variable first.
            Role::Script
                if is_assigned(line) && *writes_files.get_or_insert_with(|| has(&signs::WRITING, text.body)) =>
            {
                Level::Look
            }
            Role::Instructions if has(&signs::SETTINGS_IN_WORDS, line) => {
                match has(&signs::LIFTING_PERMISSIONS, line) {
                    true => Level::Look,
                    false => Level::Ordinary,
                }
            }
            _ => continue,
        };
        let written = if level == Level::Look {
            text.digest_of_block(file.at)
        } else {
            ""
        };
        let name = file.text.trim_start_matches(['/', '"', '\'']);
        points.push(text.point_known_by(Ability::ChangesSettings, level, file.at, name, written));
    }
    for command in text
        .find(&signs::SETTINGS_COMMAND)
        .into_iter()
        .filter(|hit| !is_printed(hit.at))
    {
        let level = if text.role == Role::Script {
            Level::Look
        } else {
            Level::Ordinary
        };
        points.push(text.point(Ability::ChangesSettings, level, command.at, command.text));
    }
}

fn is_assigned(line: &str) -> bool {
    has(
        sign!(r#"^\s*(?:(?:const|let|var|local|export|readonly)\ +)?[\w$.]+(?::\ *\w+)?\ *=[^=] | ^\s*(?:for|with)\ "#),
        line,
    )
}
