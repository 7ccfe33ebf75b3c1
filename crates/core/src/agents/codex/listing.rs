//! Codex's listing. Over budget, descriptions are shortened alike, and then the last skills are left out.

use super::config::CodexConfig;
use crate::agents::kit::scan::Scan;
use crate::base::reason::Code;
use crate::base::{paths, text};
use crate::frontmatter::standard::DESCRIPTION_LIMIT;
use crate::model::{Budget, PromptEntry, Root, RootKind, Scope, Status};

const DEFAULT_CONTEXT_TOKENS: i64 = 272_000;
const LARGEST_CONTEXT_TOKENS: i64 = 872_000;
const LARGEST_SETTING: i64 = 10_000;
/// So much of the table of roots costs nothing.
const FREE_TABLE_BYTES: usize = 143;
const BYTES_PER_TOKEN: usize = 4;

pub fn write(scan: &mut Scan, config: &CodexConfig) {
    let mut order = scan.listed();
    let roots = scan.view.roots.clone();
    let skills = &mut scan.view.skills;
    if let Some(reason) = &config.listing_off {
        return order
            .iter()
            .for_each(|&index| skills[index].judge(Status::Hidden, reason.clone()));
    }
    let rank = |root: &Root| {
        (
            root.kind != RootKind::BuiltIn,
            root.kind != RootKind::Managed,
            root.scope == Scope::User,
        )
    };
    order.sort_by_key(|&index| {
        (
            rank(&roots[skills[index].root]),
            &skills[index].name,
            skills[index].path.as_os_str(),
        )
    });
    let mut used: Vec<_> = order.iter().map(|&index| skills[index].root).collect();
    used.sort_unstable();
    used.dedup();
    let table = used
        .iter()
        .enumerate()
        .map(|(alias, &root)| format!("- `r{alias}` = `{}`\n", paths::slashed(&roots[root].path)));
    scan.view.frame = (table.collect::<String>() + "\n", String::new());
    // Each entry's end, and as much of its description as is ever sent.
    let parts: Vec<_> = skills
        .iter()
        .map(|skill| {
            let alias = used.binary_search(&skill.root).unwrap_or(0);
            let rest = skill.path.strip_prefix(&roots[skill.root].path).unwrap_or(&skill.path);
            (
                format!("(file: r{alias}/{})\n", paths::slashed(rest)),
                text::cut(skill.described(), DESCRIPTION_LIMIT, "..."),
            )
        })
        .collect();
    let names: Vec<_> = skills.iter().map(|skill| skill.name.clone()).collect();
    let entry = |index: usize, characters: usize| {
        let (file, description) = &parts[index];
        let description = text::start(description, characters);
        [
            "- ",
            &names[index],
            ": ",
            description,
            if description.is_empty() { "" } else { " " },
            file,
        ]
    };

    let context = scan
        .env
        .context_tokens
        .map(i64::from)
        .or(config.context_tokens)
        .unwrap_or(DEFAULT_CONTEXT_TOKENS);
    let limit = config
        .budget_tokens
        .map_or(context.min(LARGEST_CONTEXT_TOKENS) / 50, |tokens| {
            tokens.min(LARGEST_SETTING)
        })
        .max(0) as usize
        * BYTES_PER_TOKEN;
    // Codex counts whole tokens for each line.
    let cost = |line: &[&str]| {
        line.iter()
            .map(|part| part.len())
            .sum::<usize>()
            .next_multiple_of(BYTES_PER_TOKEN)
    };
    let table_cost = scan
        .view
        .frame
        .0
        .len()
        .saturating_sub(FREE_TABLE_BYTES)
        .next_multiple_of(BYTES_PER_TOKEN);
    let total = |characters| {
        table_cost
            + order
                .iter()
                .map(|&index| cost(&entry(index, characters)))
                .sum::<usize>()
    };
    let full = if config.sends_descriptions {
        DESCRIPTION_LIMIT
    } else {
        0
    };
    let needed = total(full);
    let lengths: Vec<_> = (1..=full).collect();
    let characters = if needed <= limit {
        full
    } else {
        lengths.partition_point(|&characters| total(characters) <= limit)
    };
    // What is left goes round, a character to each in turn.
    let mut kept = vec![characters; skills.len()];
    let mut spare = limit.checked_sub(total(characters)).filter(|_| needed > limit);
    while let Some(mut left) = spare.take() {
        let mut has_grown = false;
        for &index in &order {
            let rise = cost(&entry(index, kept[index] + 1)) - cost(&entry(index, kept[index]));
            if rise <= left && kept[index] < full && entry(index, kept[index]) != entry(index, full) {
                (left, kept[index], has_grown) = (left - rise, kept[index] + 1, true);
            }
        }
        spare = has_grown.then_some(left);
    }
    let mut room = limit.saturating_sub(table_cost);
    let mut bundled = 0;
    for (position, &index) in order.iter().enumerate() {
        let skill = &mut skills[index];
        skill.claim = cost(&entry(index, full)) as u32;
        let characters = kept[index];
        let line = entry(index, characters);
        let Some(left) = room.checked_sub(cost(&line)) else {
            skill.judge(Status::Hidden, Code::LeftOut);
            continue;
        };
        room = left;
        bundled += if roots[skill.root].kind == RootKind::BuiltIn {
            cost(&line)
        } else {
            0
        };
        if config.sends_descriptions && skill.described().chars().count() > characters {
            skill
                .reason
                .get_or_insert(if characters == 0 { Code::NoRoom } else { Code::Shortened }.into());
        }
        skill.entry = Some(PromptEntry::new(position, line.concat(), scan.in_full));
    }
    scan.view.budget = Some(Budget { needed, limit, bundled });
    scan.view.descriptions_need = (!config.sends_descriptions).then_some("features.omit_skill_descriptions = false");
}
