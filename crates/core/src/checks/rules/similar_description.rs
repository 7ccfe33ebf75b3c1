use crate::base::language::{Phrase, msg};
use crate::base::vocabulary;
use crate::checks::{Affects, Check, Described, Run, Severity};
use foldhash::{HashMap, HashSet};
use rayon::prelude::*;
use std::hash::BuildHasher;

pub const CHECK: Check = Check {
    code: "similar-description",
    severity: Severity::Hint,
    title: "Nearly another skill's description",
    explanation: "The model cannot tell such skills apart. Say what is different about each, or keep one.",
    affects: Affects::Nobody,
    run: Run::AcrossSkills(run),
};

/// The share of their terms' weight that two descriptions must have in common.
const ALIKE: f64 = 0.7;
/// A description is compared only with those that share one of its rarest terms, and with at most this many.
const CANDIDATES: usize = 40;

/// The terms of all descriptions. As sorted hashes, those of 10,000 take a tenth of the room.
struct Index {
    terms: Vec<Vec<u64>>,
    holders: HashMap<u64, Vec<usize>>,
}

fn run(skills: &[&Described]) -> Vec<(usize, Phrase)> {
    let index = Index::of(skills);
    let twin = |own: usize| {
        // Namesakes are a collision, which has its own view.
        let others = index
            .candidates(own)
            .filter(|&other| skills[other].name != skills[own].name);
        let twin = others
            .take(CANDIDATES)
            .find(|&other| index.likeness(own, other) >= ALIKE)?;
        let other = &skills[twin].name;
        Some((
            own,
            msg!("The description is nearly the same as that of {other}.", other),
        ))
    };
    (0..skills.len()).into_par_iter().filter_map(twin).collect()
}

impl Index {
    fn of(skills: &[&Described]) -> Self {
        let hasher = foldhash::quality::FixedState::default();
        let hashed = |skill: &&Described| {
            let mut hashes = Vec::from_iter(
                vocabulary::terms(&skill.description)
                    .iter()
                    .map(|term| hasher.hash_one(term)),
            );
            hashes.sort_unstable();
            hashes
        };
        let terms: Vec<_> = skills.par_iter().map(hashed).collect();
        let mut holders: HashMap<u64, Vec<usize>> = HashMap::default();
        for (skill, terms) in terms.iter().enumerate() {
            for term in terms {
                holders.entry(*term).or_default().push(skill);
            }
        }
        Self { terms, holders }
    }

    /// Those that share one of the skill's terms, the rarest terms first.
    fn candidates(&self, skill: usize) -> impl Iterator<Item = usize> {
        let mut lists: Vec<_> = self.terms[skill].iter().map(|term| &self.holders[term]).collect();
        lists.sort_by_key(|list| list.len());
        let mut seen = HashSet::default();
        let rarest = lists.into_iter().take(self.terms[skill].len() / 3 + 1);
        rarest.flatten().copied().filter(move |other| seen.insert(*other))
    }

    /// A term that many skills have tells little, so a family's shared wording does not make its members alike.
    /// One that only a pair has counts in full.
    fn weight(&self, term: &u64) -> f64 {
        let others = self.holders[term].len().saturating_sub(1).max(1);
        1.0 / (others as f64).sqrt()
    }

    fn likeness(&self, one: usize, other: usize) -> f64 {
        let mut shared = 0.0;
        let mut all: f64 = self.terms[other].iter().map(|term| self.weight(term)).sum();
        for term in &self.terms[one] {
            if self.terms[other].binary_search(term).is_ok() {
                shared += self.weight(term);
            } else {
                all += self.weight(term);
            }
        }
        shared / all
    }
}
