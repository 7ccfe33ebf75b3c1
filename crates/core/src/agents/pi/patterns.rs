//! The patterns in Pi's `skills` lists: `-path` beats `+path`, which beats `!glob` and allow-lists.

use super::settings;
use crate::agents::kit::glob::Glob;
use crate::agents::kit::settings::Settings;
use crate::base::paths;
use crate::base::reason::{Code, Reason};
use crate::os::environment::Environment;
use std::collections::HashMap;
use std::path::Path;

pub fn is_override(entry: &str) -> bool {
    entry.starts_with(['!', '+', '-'])
}

pub fn is_pattern(entry: &str) -> bool {
    is_override(entry) || entry.contains(['*', '?'])
}

/// The spellings of one file that patterns are tried on.
pub struct Spellings {
    /// From the base, and absolute: for the file and, if it is a `SKILL.md`, for its folder.
    exact: Vec<String>,
    bare: Vec<String>,
}

impl Spellings {
    pub fn of(file: &Path, base: &Path) -> Self {
        let count = if file.file_name().is_some_and(|name| name == "SKILL.md") {
            2
        } else {
            1
        };
        let spelt = || file.ancestors().take(count);
        let exact = spelt().flat_map(|path| [paths::slashed(&paths::relative(path, base)), paths::slashed(path)]);
        Self {
            exact: exact.collect(),
            bare: spelt().map(paths::file_name).collect(),
        }
    }

    pub fn include(&self, exact: &str) -> bool {
        self.exact.iter().any(|spelling| spelling == exact)
    }

    fn match_(&self, glob: &Glob) -> bool {
        self.exact
            .iter()
            .chain(&self.bare)
            .any(|spelling| glob.matches(spelling))
    }

    /// Whether one entry, of any kind, picks this file.
    pub fn picked_by(&self, env: &Environment, entry: &str) -> bool {
        match entry.strip_prefix(['+', '-']) {
            Some(path) => self.include(&exact(env, path)),
            None => self.match_(&glob(env, entry.strip_prefix('!').unwrap_or(entry))),
        }
    }
}

pub fn exact(env: &Environment, path: &str) -> String {
    paths::slashed(&settings::expand(
        env,
        path.strip_prefix("./").or(path.strip_prefix(".\\")).unwrap_or(path),
    ))
}

fn glob(env: &Environment, pattern: &str) -> Glob {
    Glob::new(&paths::slashed(&settings::expand(env, pattern)))
}

pub struct Patterns<'a> {
    file: &'a Settings,
    allowed: Vec<(Glob, &'a str)>,
    excluded: Vec<(Glob, &'a str)>,
    forced_on: HashMap<String, &'a str>,
    forced_off: HashMap<String, &'a str>,
}

impl<'a> Patterns<'a> {
    /// An entry without a mark joins the allow-list.
    pub fn new(env: &Environment, file: &'a Settings, entries: impl IntoIterator<Item = &'a str>) -> Self {
        let mut patterns = Self {
            file,
            allowed: Vec::new(),
            excluded: Vec::new(),
            forced_on: HashMap::new(),
            forced_off: HashMap::new(),
        };
        for entry in entries {
            match entry.split_at_checked(1) {
                Some(("+", path)) => drop(patterns.forced_on.insert(exact(env, path), entry)),
                Some(("-", path)) => drop(patterns.forced_off.insert(exact(env, path), entry)),
                Some(("!", pattern)) => patterns.excluded.push((glob(env, pattern), entry)),
                _ => patterns.allowed.push((glob(env, entry), entry)),
            }
        }
        patterns
    }

    /// Why the file is switched off, if it is.
    pub fn against(&self, file: &Path, base: &Path) -> Option<Reason> {
        if self.allowed.is_empty() && self.excluded.is_empty() && self.forced_off.is_empty() {
            return None;
        }
        let spellings = Spellings::of(file, base);
        if let Some(entry) = spellings
            .exact
            .iter()
            .find_map(|spelling| self.forced_off.get(spelling))
        {
            return Some(self.file.reason_at(Code::SwitchedOff, entry));
        }
        if spellings
            .exact
            .iter()
            .any(|spelling| self.forced_on.contains_key(spelling))
        {
            return None;
        }
        if let Some((_, entry)) = self.excluded.iter().find(|(glob, _)| spellings.match_(glob)) {
            return Some(self.file.reason_at(Code::SwitchedOff, entry));
        }
        let (_, first) = self.allowed.first()?;
        (!self.allowed.iter().any(|(glob, _)| spellings.match_(glob)))
            .then(|| self.file.reason_at(Code::NotAllowed, first))
    }
}
