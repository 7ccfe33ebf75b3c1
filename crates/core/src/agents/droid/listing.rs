//! Droid's listing. Every name is sent, and each description for which there is still room.

use super::settings;
use crate::agents::kit::scan::Scan;
use crate::base::reason::Code;
use crate::base::text;
use crate::frontmatter::standard::DESCRIPTION_LIMIT;
use crate::model::{Budget, PromptEntry, Scope, Status};

/// What its bundled skills take, in UTF-16 units.
const BUNDLED: usize = 5_381;
/// The size at which it compacts a conversation, unless a setting or a smaller model lowers that.
const TOKENS: u64 = 250_000;

fn limit(scan: &Scan) -> usize {
    let setting = |key: &str| {
        let files = settings::levels(scan.disk, scan.env, key).into_iter();
        files
            .map(|file| file.value[key].clone())
            .find(|value| !value.is_null())
            .unwrap_or_default()
    };
    let model = setting("sessionDefaultSettings")["model"].clone();
    let for_the_model = setting("compactionTokenLimitPerModel")[model.as_str().unwrap_or_default()].as_u64();
    let tokens = for_the_model
        .or(setting("compactionTokenLimit").as_u64())
        .unwrap_or(TOKENS);
    let context = scan.env.context_tokens.map_or(u64::MAX, u64::from);
    (tokens.min(context) * 6 / 100).max(1) as usize
}

pub fn write(scan: &mut Scan, mut order: Vec<usize>) {
    let limit = limit(scan);
    let view = &mut scan.view;
    view.frame = Default::default();
    order.sort_by_key(|&index| view.root_of(&view.skills[index]).scope == Scope::User);
    let names: usize = order
        .iter()
        .map(|&index| text::js_len(&view.skills[index].name) + 1)
        .sum();
    let mut room = limit.saturating_sub(BUNDLED + names);
    let mut needed = BUNDLED + names;
    for (position, index) in order.into_iter().enumerate() {
        let skill = &mut view.skills[index];
        let description = text::js_cut(skill.described(), DESCRIPTION_LIMIT, "…");
        let size = 2 + text::js_len(&description);
        needed += size;
        skill.claim = (text::js_len(&skill.name) + 1 + size) as u32;
        let entry = match room.checked_sub(size) {
            Some(left) => {
                room = left;
                if description != skill.described() {
                    skill.judge(Status::Listed, Code::Shortened);
                }
                format!("{}: {description}\n", skill.name)
            }
            None => {
                skill.judge(Status::Listed, Code::NoRoom);
                format!("{}\n", skill.name)
            }
        };
        skill.entry = Some(PromptEntry::new(position, entry, scan.in_full));
    }
    view.budget = Some(Budget {
        needed,
        limit,
        bundled: BUNDLED,
    });
}
