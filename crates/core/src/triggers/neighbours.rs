//! The skills that share a description's rarer words. It shows whom to tell a skill apart from, and predicts nothing.

use crate::base::vocabulary::{self, is_cjk};
use crate::model::View;
use crate::survey::Handle;
use rayon::prelude::*;
use serde::Serialize;
use std::collections::{BTreeSet, HashMap};
use std::path::Path;
use ts_rs::TS;

const SHOWN: usize = 3;
const WORDS_SHOWN: usize = 6;
/// Nearly every description has these, which a small collection cannot show by itself.
const FILLERS: [&str; 22] = [
    "about", "also", "and", "any", "are", "asked", "asks", "for", "from", "into", "skill", "that", "the", "this",
    "use", "used", "user", "wants", "when", "with", "you", "your",
];

#[derive(Debug, Serialize, TS)]
pub struct Neighbour {
    pub id: Handle,
    pub name: String,
    /// The rarest first.
    pub words: Vec<String>,
}

/// `own` is the real file of the skill that the description is for.
pub fn sharing_words(view: &View, own: Option<&Path>, description: &str) -> Vec<Neighbour> {
    let mut wanted = vocabulary::terms(description);
    wanted.retain(|word| word.starts_with(is_cjk) || (word.chars().count() > 2 && !FILLERS.contains(&&**word)));
    let others = view
        .skills
        .par_iter()
        .filter(|skill| skill.entry.is_some() && Some(&*skill.real) != own);
    let shared: Vec<(_, BTreeSet<String>)> = others
        .map(|skill| (skill, &vocabulary::terms(skill.described()) & &wanted))
        .collect();
    let mut holders: HashMap<&str, usize> = HashMap::new();
    for word in shared.iter().flat_map(|(_, words)| words) {
        *holders.entry(word).or_default() += 1;
    }
    let rarity = |word: &String| (1.0 + shared.len() as f64 / holders[&**word] as f64).ln();
    let mut ranked: Vec<_> = shared
        .iter()
        .filter(|(_, words)| words.len() > 1)
        .map(|(skill, words)| (words.iter().map(rarity).sum::<f64>(), skill, words))
        .collect();
    ranked.sort_by(|(a, ..), (b, ..)| b.total_cmp(a));
    let mut neighbours = Vec::new();
    for (_, skill, words) in ranked.into_iter().take(SHOWN) {
        let mut words: Vec<_> = words.iter().cloned().collect();
        words.sort_by_key(|word| holders[&**word]);
        words.truncate(WORDS_SHOWN);
        neighbours.push(Neighbour {
            id: Handle::of(&skill.path),
            name: skill.name.clone(),
            words,
        });
    }
    neighbours
}
