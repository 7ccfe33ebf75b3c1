//! A skill that a source holds, and the choice among its namesakes.
//!
//! Repositories ship one build of a skill for each agent, translations, and fixtures for their tests.

use crate::base::{paths, pattern, secrets, text};
use crate::frontmatter::edit::read_forgivingly;
use crate::frontmatter::fence::LOOSE;
use crate::frontmatter::{self, Node, repair};
use std::collections::HashSet;
use std::path::Path;

/// The share of its words that a skill must have kept to count as the same one in a new place.
const KINSHIP: f64 = 0.5;

#[derive(Clone, Debug)]
pub struct FoundSkill {
    /// Its folder in the source.
    pub subpath: String,
    pub name: String,
    pub description: String,
    /// A name for its folder that is safe whatever the skill calls itself.
    pub folder: String,
    /// Its author has marked it as not for installing.
    pub is_internal: bool,
    text: String,
}

pub fn fields(text: &str) -> Option<Node> {
    let block = LOOSE.find(text).ok()?;
    match frontmatter::parse(text, block.yaml.clone()) {
        Ok(yaml) => Some(yaml.root),
        Err(_) => read_forgivingly(text, block.yaml).ok(),
    }
}

impl FoundSkill {
    /// `title` is the source's, which names a skill at its top that has no name of its own.
    pub fn new(subpath: String, text: String, title: &str) -> Self {
        let fields = fields(&text);
        let field = |key: &str| {
            let mut lines = text.lines().filter_map(repair::split);
            let unquoted = lines.find(|(found, value)| *found == key && !repair::parses_alone(value));
            let value = match unquoted {
                Some((_, value)) => value,
                None => fields.as_ref()?.get(key)?.scalar()?,
            };
            Some(text::one_line(value)).filter(|value| !value.is_empty())
        };
        let stem = match subpath.as_str() {
            "" => Path::new(title.split('#').next().unwrap_or(title)).with_extension(""),
            subpath => subpath.into(),
        };
        let stem = paths::file_name(&stem);
        let name = field("name").unwrap_or_else(|| stem.clone());
        let internal = fields
            .as_ref()
            .and_then(|fields| fields.get("metadata")?.get("internal"));
        Self {
            folder: folder_for(&name, &stem),
            description: secrets::mask(&field("description").unwrap_or_default()).into_owned(),
            is_internal: internal.is_some_and(frontmatter::means_yes),
            name,
            subpath,
            text,
        }
    }

    pub fn is_named(&self, name: &str) -> bool {
        let last = self.subpath.rsplit('/').next().unwrap_or_default();
        let known = [&self.name, &self.folder, &self.subpath, last];
        known.iter().any(|known| known.eq_ignore_ascii_case(name))
    }

    /// Whether it lies among tests, counting from the folder that was asked for.
    pub fn is_fixture(&self, asked: &str) -> bool {
        let tests = pattern!(r"(?i)^(?:tests?|__tests__|testdata|test[-_]fixtures|_*fixtures_*|e2e)$");
        let rest = self.subpath.strip_prefix(asked).unwrap_or(&self.subpath);
        // `skills/tests/unit` is a skill about tests.
        let mut above = Path::new(rest)
            .parent()
            .into_iter()
            .flatten()
            .take_while(|part| *part != "skills");
        above.any(|part| tests.is_match(&part.to_string_lossy()))
    }

    /// The most general build has the lowest.
    pub fn rank(&self) -> impl Ord + use<> {
        let tool = self.subpath.split('/').find(|part| part.starts_with('.'));
        let kind = match tool {
            _ if self.subpath.is_empty() || self.subpath.starts_with("skills/") => 0,
            Some(".agents") => 1,
            None => 2,
            Some(".claude") => 3,
            Some(_) => 4,
        };
        (
            self.language().is_some(),
            kind,
            self.subpath.matches('/').count(),
            self.subpath.clone(),
        )
    }

    /// The folder above it that names a language other than English.
    fn language(&self) -> Option<&str> {
        let tags =
            pattern!(r"(?i)^(?:zh|cn|ja|jp|ko|es|fr|de|pt|ru|it|tr|vi|th|id|ar|hi|pl|nl|uk)(?:[-_][a-z]{2,4})?$");
        self.subpath.split('/').rev().skip(1).find(|part| tags.is_match(part))
    }
}

/// Whether the build at `subpath` is made for the tool whose folder `root` is, as `.claude/skills/a` for `~/.claude/skills`.
pub fn suits(subpath: &str, root: &Path) -> bool {
    let is_telling = |part: &String| !matches!(part.trim_start_matches('.'), "skills" | "skill" | "agent" | "config");
    let mut parts = root
        .iter()
        .rev()
        .take(3)
        .map(|part| part.to_string_lossy().into_owned());
    let Some(tool) = parts.find(is_telling) else {
        return false;
    };
    let mut above = subpath.split('/').rev().skip(1);
    // A plain `agents` folder holds subagents.
    above.any(|part| match tool.trim_start_matches('.') {
        "agents" => part == ".agents",
        "copilot" | "github" => matches!(part, ".github" | ".copilot" | "copilot"),
        tool => part.trim_start_matches('.').trim_end_matches("-code") == tool,
    })
}

/// Where a skill has gone that is no longer at `old.subpath`. A translation, or another tool's build, is not it.
pub fn successor<'a>(old: &FoundSkill, all: &'a [FoundSkill]) -> Option<&'a FoundSkill> {
    let tool = |found: &FoundSkill| {
        found
            .subpath
            .split('/')
            .find(|part| part.starts_with('.'))
            .map(str::to_owned)
    };
    let is_kin = |found: &&FoundSkill| {
        found.is_named(&old.name)
            && !found.is_fixture("")
            && found.language() == old.language()
            && (tool(found).is_none() || tool(found) == tool(old))
            && likeness(&old.text, &found.text) >= KINSHIP
    };
    all.iter().filter(is_kin).min_by_key(|found| found.rank())
}

/// From 0 to 1, by the words in common.
pub(super) fn likeness(one: &str, other: &str) -> f64 {
    let [one, other] = [one, other].map(|text| text.split_whitespace().collect::<HashSet<_>>());
    2.0 * one.intersection(&other).count() as f64 / (one.len() + other.len()).max(1) as f64
}

/// Letters of any script stay, so that two Chinese names do not become one.
pub fn folder_for(name: &str, stem: &str) -> String {
    let slug = |name: &str| {
        let lower = name.to_lowercase();
        let words: Vec<_> = lower
            .split(|c: char| !c.is_alphanumeric())
            .filter(|word| !word.is_empty())
            .collect();
        let short: String = words.join("-").chars().take(60).collect();
        Some(short.trim_end_matches('-').to_owned()).filter(|slug| !slug.is_empty())
    };
    match slug(name).or_else(|| slug(stem)) {
        Some(slug) if crate::base::paths::is_name_on_windows(&slug) => slug,
        Some(device) => format!("{device}-skill"),
        None => "skill".into(),
    }
}
