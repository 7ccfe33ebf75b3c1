//! Claude Code's listing. Over budget, every name stays and whole descriptions go.

use super::Layers;
use crate::agents::kit::scan::Scan;
use crate::agents::kit::settings::{Settings, strings};
use crate::base::reason::Code;
use crate::base::text;
use crate::model::{Budget, PromptEntry, Skill, Status};
use unicode_width::UnicodeWidthChar;

/// The characters that the bundled skills' entries take.
const BUNDLED: usize = 6_316;
const ENTRY_LIMIT: usize = 1_536;

pub fn bare_entry(skill: &Skill) -> String {
    format!("- {}\n", skill.name)
}

/// It counts columns on a terminal, of which a Chinese character takes two.
pub fn width(entry: &str) -> usize {
    entry.chars().map(|c| c.width().unwrap_or(1)).sum()
}

pub fn write(scan: &mut Scan, layers: &Layers) {
    scan.view.frame = Default::default();
    if let Some(file) = layers
        .files
        .iter()
        .find(|file| strings(&file.value["permissions"]["deny"]).contains(&"Skill"))
    {
        for index in scan.listed() {
            scan.view.skills[index].judge(Status::Hidden, file.reason_at(Code::ListingOff, "Skill"));
        }
    }
    let number = |key| layers.get(&[key]).and_then(|(_, value)| value.as_f64());
    let entry_limit = number("skillListingMaxDescChars").map_or(ENTRY_LIMIT, |limit| limit as usize);

    let entry = |skill: &Skill| match &skill.reason {
        Some(_) => bare_entry(skill),
        None => {
            let description = text::js_cut(skill.described(), entry_limit, "…");
            format!(
                "- {}: {}\n",
                skill.name,
                description.replace('<', "&lt;").replace('>', "&gt;")
            )
        }
    };
    let order = scan.listed();
    scan.list(&order, entry);

    for &index in &order {
        let skill = &mut scan.view.skills[index];
        let is_plain = skill.name.is_ascii() && skill.described().is_ascii();
        skill.claim = skill
            .entry
            .as_ref()
            .filter(|_| is_plain)
            .map_or_else(|| width(&entry(skill)) as u32, |entry| entry.length);
    }
    let size = |skill: &Skill| skill.claim as usize;
    let bundled = if layers
        .get(&["disableBundledSkills"])
        .is_some_and(|(_, value)| *value == true)
    {
        0
    } else {
        BUNDLED
    };
    let needed = bundled + scan.view.skills.iter().map(size).sum::<usize>();
    let stated = layers
        .variable(scan.env, "SLASH_COMMAND_TOOL_CHAR_BUDGET")
        .and_then(|limit| limit.parse().ok());
    let limit = stated.unwrap_or_else(|| {
        (context_characters(scan, layers) * number("skillListingBudgetFraction").unwrap_or(0.01)) as usize
    });
    scan.view.budget = Some(Budget { needed, limit, bundled });
    if needed > limit {
        let state = Settings::or_empty(scan.disk, &super::state_file(scan.env));
        let skills = &mut scan.view.skills;
        let mut room = limit.saturating_sub(
            bundled
                + order
                    .iter()
                    .map(|&index| width(&bare_entry(&skills[index])))
                    .sum::<usize>(),
        );
        let mut by_claim = order.clone();
        by_claim.sort_by_cached_key(|&index| {
            std::cmp::Reverse(state.value["skillUsage"][&skills[index].name]["usageCount"].as_u64())
        });
        for index in by_claim {
            let short = bare_entry(&skills[index]);
            match room.checked_sub(size(&skills[index]) - width(&short)) {
                Some(left) => room = left,
                None => {
                    skills[index].judge(Status::Listed, Code::NoRoom);
                    skills[index].entry = skills[index]
                        .entry
                        .take()
                        .map(|entry| PromptEntry::new(entry.position as usize, short, scan.in_full));
                }
            }
        }
    }
    for skill in scan
        .view
        .skills
        .iter_mut()
        .filter(|skill| skill.status == Status::Listed && skill.reason.is_none())
    {
        if skill.described().len() > entry_limit && text::js_len(skill.described()) > entry_limit {
            skill.judge(Status::Listed, Code::Shortened);
        }
    }
}

/// Up to generation 4.6 a model has 200,000 tokens unless `[1m]` follows its name, and a token counts as four characters.
fn context_characters(scan: &Scan, layers: &Layers) -> f64 {
    let in_settings = || Some(layers.get(&["model"])?.1.as_str()?.to_owned());
    let model = layers
        .variable(scan.env, "ANTHROPIC_MODEL")
        .map(|model| model.to_string())
        .or_else(in_settings)
        .unwrap_or_default();
    let is_older = crate::base::pattern!(r"claude-(3|[a-z]+-4(-[0-6])?(-\d{8}|-v|[\[@]|$))").is_match(&model);
    let usual = if is_older && !model.ends_with("[1m]") {
        200_000
    } else {
        1_000_000
    };
    let tokens = scan.env.context_tokens.unwrap_or(usual);
    f64::from(tokens) * if is_older || tokens <= 200_000 { 4.0 } else { 3.0 }
}
