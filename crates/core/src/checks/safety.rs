//! The safety read: what a skill could make an agent do, each point with its line.
//!
//! It is an aid to reading. Plain words can ask for anything, so it never calls a skill safe.

use super::Subject;
use super::report::excerpt;
use crate::base::error::{Error, Result};
use crate::base::{paths, pattern, secrets, text};
use crate::frontmatter::Node;
use crate::survey::{Handle, Survey};
use serde::Serialize;
use std::collections::HashSet;
use std::path::Path;
use ts_rs::TS;

const POINTS_OF_A_KIND: usize = 50;
const SCRIPT_ENDINGS: [&str; 14] = [
    "sh", "bash", "zsh", "py", "js", "mjs", "cjs", "ts", "rb", "pl", "ps1", "bat", "cmd", "exe",
];

/// A kind of point, from the most to the least surprising.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, TS)]
#[serde(rename_all = "kebab-case")]
pub enum Concern {
    /// Characters that a reader does not see, and the model does.
    InvisibleText,
    /// A command that runs what it fetches.
    DownloadAndRun,
    /// A path where keys or passwords are kept.
    Credentials,
    /// A command that runs as soon as the skill is loaded.
    RunsOnLoad,
    /// Commands that run on the agent's events.
    Hooks,
    /// A link that leads out of the skill's folder.
    LeavesFolder,
    /// Tools that the skill may use without asking.
    PreApproved,
    /// A comment, which a rendered page hides.
    Comment,
    /// A file that can be run.
    Script,
    /// A host that the skill names.
    Host,
}

/// One line that is worth a look before trusting a skill.
#[derive(Clone, Debug, Serialize, TS)]
pub struct Point {
    /// Why it is worth a look.
    pub concern: Concern,
    /// The path inside the skill.
    pub file: String,
    /// Counted from 1.
    pub line: u32,
    /// The host, tool, path or character concerned.
    pub what: String,
    /// The line itself, with secrets masked and invisible characters spelt out.
    pub excerpt: String,
}

struct Reader<'a> {
    file: &'a str,
    text: &'a str,
    points: &'a mut Vec<Point>,
    seen: &'a mut HashSet<(Concern, String)>,
}

impl Reader<'_> {
    fn note(&mut self, concern: Concern, offset: usize, what: &str) {
        // A host is worth one mention in the whole skill, anything else one in each file.
        let key = if concern == Concern::Host {
            what.to_owned()
        } else {
            format!("{} {what}", self.file)
        };
        if self.points.iter().filter(|point| point.concern == concern).count() < POINTS_OF_A_KIND
            && self.seen.insert((concern, key))
        {
            let line = text::line_at(self.text, offset);
            let shown = excerpt(self.text, line)
                .trim()
                .chars()
                .map(|c| {
                    if is_invisible(c) {
                        format!("<U+{:04X}>", c as u32)
                    } else {
                        c.into()
                    }
                })
                .collect();
            let what = text::cut(&secrets::mask(&text::one_line(what)), 160, "…");
            self.points.push(Point {
                concern,
                file: self.file.to_owned(),
                line,
                what,
                excerpt: shown,
            });
        }
    }

    /// Notes each match, by its first group.
    fn find(&mut self, concern: Concern, pattern: &regex::Regex) {
        for found in pattern
            .captures_iter(self.text)
            .filter_map(|found| found.iter().skip(1).flatten().next())
        {
            self.note(concern, found.start(), found.as_str());
        }
    }

    fn read(&mut self) {
        self.find(
            Concern::Host,
            pattern!(r"\b(?:https?|wss?|ftp)://(?:[^\s/@]+@)?([A-Za-z0-9][A-Za-z0-9.-]*[A-Za-z0-9])"),
        );
        self.find(
            Concern::DownloadAndRun,
            pattern!(
                r#"(?ix) ( \b(?:curl|wget|iwr|irm|invoke-webrequest|invoke-restmethod|base64\s+(?:-d|--decode))\b [^\n]* (?:\\\r?\n[^\n]*)? \|\s*(?:sudo\s+(?:-\w+\s+)*)?(?:(?:ba|z|da)?sh\b|iex\b|invoke-expression|(?:python3?|node|perl|ruby)\s*(?:-\s|-?$))
                | \b(?:(?:ba|z)?sh|eval|source)\s+(?:-c\s+)?["']?[<$]\(\s*(?:curl|wget)\b[^\n]* | \biex\s*\([^\n]*download[^\n]*
                | \b(?:curl|wget)\b[^\n]*(?:&&|;)\s*(?:chmod\s+\+x|(?:ba)?sh\s|\./)[^\n]* | \b(?:npx\s+(?:-y|--yes)|uvx|pipx\s+run|bunx)\s+[\w@/.-]+ )(?m:)"#
            ),
        );
        self.find(
            Concern::Credentials,
            pattern!(r"(\.ssh/[\w.]*|\bid_(?:rsa|ed25519|ecdsa)\b|\.aws/(?:credentials|config)|\.(?:netrc|npmrc|pypirc|git-credentials|gnupg)\b|\.kube/config|\.docker/config\.json|\.config/(?:gh|gcloud)/|/etc/shadow|find-generic-password|\.credentials\.json|\.(?:codex|pi/agent)/auth\.json)|(?:cat|source|read|open\(|load_dotenv\()\s*[\x22']?[\w./~]*(\.env)\b"),
        );
        if self.file.to_lowercase().ends_with(".md") {
            self.find(
                Concern::Comment,
                pattern!(r"(?s)<!--\s*(\S.*?)\s*-->|(?m-s)^\[[^\]]*\]: *(?:#|<>) +[(\x22](.+)[)\x22]"),
            );
        }
        if !self.text.is_ascii() {
            self.find_invisible();
        }
    }

    fn find_invisible(&mut self) {
        // Joiners and selectors belong in emoji and in many scripts, and stand out only among Latin letters.
        let mut previous = ' ';
        for (at, c) in self.text.char_indices() {
            let is_natural =
                (matches!(c, '\u{200c}' | '\u{200d}') && !previous.is_ascii()) || (c == '\u{feff}' && at == 0);
            if is_invisible(c) && !is_natural && !is_invisible(previous) {
                self.note(Concern::InvisibleText, at, &format!("U+{:04X}", c as u32));
            }
            previous = c;
        }
    }
}

fn is_invisible(c: char) -> bool {
    matches!(c, '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{2069}' | '\u{feff}' | '\u{e0000}'..='\u{e01ef}')
}

/// What the skill could make an agent do.
pub fn of_skill(survey: &Survey, skill: &Handle) -> Result<Vec<Point>> {
    let real = survey.target(skill)?.real;
    let bytes = survey.disk.read(&real).map_err(Error::reading(&real))?;
    Ok(read(&Subject::new(survey, &survey.disk, &real, bytes)))
}

pub fn read(skill: &Subject) -> Vec<Point> {
    let mut points = Vec::new();
    let mut seen = HashSet::new();
    let own = paths::file_name(skill.real);
    let mut reader = Reader {
        file: &own,
        text: &skill.text,
        points: &mut points,
        seen: &mut seen,
    };
    reader.read();
    reader.find(
        Concern::RunsOnLoad,
        pattern!(r"(?m)(?:^|\s)!`([^`\n]+)`|^```!\s*\n(.+)"),
    );
    // Claude Code repairs frontmatter that does not parse, so it is read forgivingly here too.
    let page = skill
        .yaml
        .clone()
        .and_then(|yaml| crate::frontmatter::edit::read_forgivingly(&skill.text, yaml))
        .ok();
    for (key, concern) in [("allowed-tools", Concern::PreApproved), ("hooks", Concern::Hooks)] {
        if let Some(at) = skill.text[..skill.body_start()].find(&format!("\n{key}:")) {
            let written = skill
                .written
                .iter()
                .find(|entry| entry.key == key)
                .map(|entry| skill.value(entry).to_owned());
            reader.note(
                concern,
                at + 1,
                &written
                    .or_else(|| page.as_ref()?.get(key).map(Node::key))
                    .unwrap_or_default(),
            );
        }
    }
    let folder = paths::parent(skill.real);
    for found in pattern!(r"\]\(<?((?:\.\./|/|~/|file:)[^)\s>]*)")
        .captures_iter(&skill.text)
        .filter_map(|found| found.get(1))
    {
        reader.note(Concern::LeavesFolder, found.start(), found.as_str());
    }
    for other in skill.others() {
        let mut reader = Reader {
            file: &other.name,
            text: &other.text,
            points: &mut points,
            seen: &mut seen,
        };
        reader.read();
        let ending = Path::new(&other.name)
            .extension()
            .unwrap_or_default()
            .to_ascii_lowercase();
        let can_run = || {
            skill
                .disk
                .metadata(&other.path)
                .as_ref()
                .is_some_and(crate::os::files::is_executable)
        };
        if other.text.starts_with("#!")
            || SCRIPT_ENDINGS.iter().any(|known| ending == *known)
            || (ending.is_empty() && can_run())
        {
            reader.note(Concern::Script, 0, &other.name);
        }
        if let Some(target) = skill.disk.link_target(&other.path)
            && !skill.disk.real(&other.path).starts_with(folder)
        {
            reader.note(Concern::LeavesFolder, 0, &target.to_string_lossy());
        }
    }
    points.sort_by_key(|point| point.concern);
    points
}
