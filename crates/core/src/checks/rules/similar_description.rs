use crate::base::language::Phrase;
use crate::base::language::say;
use crate::base::vocabulary;
use crate::checks::{Check, Severity};
use foldhash::HashMap;
use rayon::prelude::*;
use std::hash::BuildHasher;

pub const CHECK: Check = Check {
    code: "similar-description",
    severity: Severity::Hint,
    title: "Nearly another skill's description",
    explanation: "The model cannot tell such skills apart. Say what is different about each, or keep one.",
    agents: &[],
    example: None,
    run: |_| Vec::new(),
};

/// The share of their terms that two descriptions must have in common.
const ALIKE: f64 = 0.8;
/// A description is compared only with those that share one of its rarest terms, and with at most this many.
const CANDIDATES: usize = 40;

/// Given each skill's name and description, the index and message for each that has a near twin.
pub fn among(skills: &[Option<(&str, &str)>]) -> Vec<(usize, Phrase)> {
    // As sorted hashes, the terms of 10,000 descriptions take a tenth of the room.
    let hashed = |skill: &Option<(&str, &str)>| {
        let terms = vocabulary::terms(skill.map_or("", |(_, description)| description));
        let mut hashes: Vec<_> = terms
            .iter()
            .map(|term| foldhash::quality::FixedState::default().hash_one(term))
            .collect();
        hashes.sort_unstable();
        hashes
    };
    let terms: Vec<_> = skills.par_iter().map(hashed).collect();
    let mut holders: HashMap<u64, Vec<usize>> = HashMap::default();
    for (index, terms) in terms.iter().enumerate() {
        terms
            .iter()
            .for_each(|term| holders.entry(*term).or_default().push(index));
    }
    let twin = |(index, own): (usize, &Vec<u64>)| {
        let (name, _) = skills[index]?;
        let mut lists: Vec<_> = own.iter().map(|term| &holders[term]).collect();
        lists.sort_by_key(|list| list.len());
        // A twin lacks at most a fifth of the terms, so it holds one of that many and one more.
        let others = lists
            .into_iter()
            .take(own.len() / 5 + 1)
            .flatten()
            .filter_map(|&other| Some((other, skills[other]?.0)));
        let is_alike = |(other, _): &(usize, &str)| {
            let shared = own
                .iter()
                .filter(|term| terms[*other].binary_search(term).is_ok())
                .count();
            shared as f64 >= ALIKE * (own.len() + terms[*other].len() - shared) as f64
        };
        // Namesakes are a collision, which has its own view.
        let (_, other) = others
            .filter(|(_, other)| *other != name)
            .take(CANDIDATES)
            .find(is_alike)?;
        Some((
            index,
            say!("The description is nearly the same as that of {other}.", other),
        ))
    };
    terms.par_iter().enumerate().filter_map(twin).collect()
}
