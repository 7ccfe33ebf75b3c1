//! OpenClaw's listing. It takes the first 150 by name, and over budget cuts all descriptions alike, then drops them, and
//! then leaves the last skills out. Sizes are in UTF-16 units.

use super::config::Config;
use super::roots::Persona;
use crate::agents::kit::program::on_path;
use crate::agents::kit::scan::{self, Scan};
use crate::base::reason::{Code, Reason};
use crate::base::text::{self, js_len};
use crate::model::{Budget, PromptEntry, Status};
use std::collections::HashSet;

/// The bundled skills that most machines have, with the length of each description and the program that it needs.
#[rustfmt::skip]
const BUNDLED: [(&str, usize, &str); 22] = [
    ("add-model-provider", 105, ""), ("browser-automation", 159, ""), ("canvas", 102, ""), ("clawhub", 140, ""),
    ("cloud-image-bake", 95, ""), ("configure-channel", 95, ""), ("control-ui", 170, ""), ("diagnose-gateway", 89, ""),
    ("diagram-maker", 90, ""), ("healthcheck", 106, ""), ("meme-maker", 81, ""), ("node-connect", 161, ""),
    ("node-inspect-debugger", 85, ""), ("notion", 110, "curl"), ("python-debugpy", 87, "python3"),
    ("skill-creator", 108, ""), ("spike", 91, ""), ("taskflow", 118, ""), ("taskflow-inbox-triage", 118, ""),
    ("tmux", 111, "tmux"), ("visualize", 114, ""), ("weather", 125, ""),
];
/// A usual length for the path of a bundled skill, without its name.
const BUNDLED_PATH: usize = 60;
/// Its own sentences around the entries, and the note that it adds when it is over budget.
const FRAME: usize = 370;
const NOTE: usize = 111;
/// Over budget, no description keeps more.
const LONGEST_CUT: usize = 220;
const SHORTEST_CUT: usize = 4;

struct Item {
    /// `None` for a bundled skill.
    index: Option<usize>,
    name: String,
    description: String,
    path: String,
}

impl Item {
    /// `None` leaves the description whole, and 0 leaves it out.
    fn description(&self, cut: Option<usize>) -> String {
        let Some(limit) = cut else {
            return self.description.clone();
        };
        let folded = text::one_line(text::start(&self.description, 8 * LONGEST_CUT));
        if js_len(&folded) <= limit {
            return folded;
        }
        let start = text::js_cut(&folded, limit.saturating_sub(3), "");
        [start.trim_end(), "..."].concat().chars().take(limit).collect()
    }

    fn entry(&self, cut: Option<usize>) -> String {
        let [name, description, path] =
            [&self.name, &self.description(cut), &self.path].map(|part| text::escape_xml(part));
        let entry = scan::xml_entry(&name, &description, &path);
        entry.replace("    <description></description>\n", "")
    }
}

fn size(items: &[Item], cut: Option<usize>) -> usize {
    FRAME + cut.map_or(0, |_| NOTE) + items.iter().map(|item| js_len(&item.entry(cut))).sum::<usize>()
}

/// The longest cut among these that fits.
fn longest_fitting(items: &[Item], limit: usize, shortest: usize) -> Option<usize> {
    let cuts = Vec::from_iter(shortest..=LONGEST_CUT);
    cuts[..cuts.partition_point(|cut| size(items, Some(*cut)) <= limit)]
        .last()
        .copied()
}

fn items(scan: &Scan, config: &Config, is_allowed: &dyn Fn(&str) -> bool) -> Vec<Item> {
    let skills = &scan.view.skills;
    let taken = HashSet::<&str>::from_iter(
        skills
            .iter()
            .filter(|skill| skill.status.is_accepted())
            .map(|skill| &*skill.name),
    );
    let only = crate::agents::kit::settings::strings(&config.value["skills"]["allowBundled"]);
    let is_there = |(name, _, program): &(&str, usize, &str)| {
        let is_on =
            config.value["skills"]["entries"][name]["enabled"] != false && (only.is_empty() || only.contains(name));
        let can_run = || program.is_empty() || on_path(scan.disk, &scan.env.search_path(), program).is_some();
        !taken.contains(name) && is_on && is_allowed(name) && can_run()
    };
    let bundled = BUNDLED.into_iter().filter(is_there).map(|(name, length, _)| Item {
        index: None,
        name: name.into(),
        description: "x".repeat(length),
        path: "x".repeat(BUNDLED_PATH + name.len()),
    });
    let own = scan.listed().into_iter().map(|index| Item {
        index: Some(index),
        name: skills[index].name.clone(),
        description: skills[index].described().into(),
        path: scan.env.show_from_home(&skills[index].path),
    });
    let mut items = Vec::from_iter(own.chain(bundled));
    items.sort_by_cached_key(|item| text::as_collated(&item.name));
    items
}

pub fn write(scan: &mut Scan, config: &Config, persona: &Persona, is_allowed: &dyn Fn(&str) -> bool) {
    let items = items(scan, config, is_allowed);
    let of_the_agent = persona.entry["skillsLimits"]["maxSkillsPromptChars"].as_u64();
    let limit = of_the_agent.map_or(super::limit(config, "maxSkillsPromptChars", 18_000), |limit| {
        limit as usize
    });
    let most = super::limit(config, "maxSkillsInPrompt", 150);
    let mut told = &items[..most.min(items.len())];
    let mut cut = None;
    if size(told, None) > limit {
        let counts = Vec::from_iter(1..=told.len());
        told = &told[..counts.partition_point(|count| size(&told[..*count], Some(0)) <= limit)];
        cut = longest_fitting(told, limit, SHORTEST_CUT).or(Some(0));
    }
    // A small model gets a second cut.
    let by_context = scan.env.context_tokens.map_or(usize::MAX, |tokens| tokens as usize / 5);
    if size(told, cut) > by_context {
        let again = longest_fitting(told, by_context, 64).unwrap_or(64);
        cut = Some(again.min(cut.unwrap_or(again)));
    }
    for (position, item) in items.iter().enumerate() {
        let Some(skill) = item.index.map(|index| &mut scan.view.skills[index]) else {
            continue;
        };
        skill.claim = js_len(&item.entry(None)) as u32;
        if position >= most {
            skill.judge(Status::Hidden, Reason::from(Code::PastCount).detail(most));
        } else if position >= told.len() {
            skill.judge(Status::Hidden, Code::LeftOut);
        } else {
            skill.entry = Some(PromptEntry::new(position, item.entry(cut), scan.in_full));
            match cut {
                Some(0) => skill.judge(Status::Listed, Code::NoRoom),
                Some(cut) if js_len(&item.description) > cut => skill.judge(Status::Listed, Code::Shortened),
                _ => {}
            }
        }
    }
    let bundled = items
        .iter()
        .filter(|item| item.index.is_none())
        .map(|item| js_len(&item.entry(None)));
    scan.view.budget = Some(Budget {
        needed: size(&items, None),
        limit,
        bundled: FRAME + bundled.sum::<usize>(),
    });
}
