//! Ranks skills for a query: rare words count most, and a word in the name more than one in the description.

use crate::base::vocabulary::{self, is_cjk};
use crate::model::Skill;
use std::collections::BTreeSet;

const NAME_WEIGHT: f64 = 2.0;
/// What a word is worth when it only starts like the one asked for, or is one character of a CJK word.
const PARTIAL: f64 = 0.4;

/// The skills that match at all, the best first.
pub fn rank<'a>(skills: Vec<&'a Skill>, query: &str) -> Vec<&'a Skill> {
    let texts: Vec<_> = skills
        .iter()
        .map(|skill| [&skill.name, skill.described()].map(vocabulary::terms))
        .collect();
    let mut scores: Vec<_> = skills
        .iter()
        .map(|skill| {
            if skill.name.eq_ignore_ascii_case(query) {
                1e3
            } else {
                0.0
            }
        })
        .collect();
    let mut wanted = vocabulary::terms(query);
    wanted.extend(
        query
            .split(|c| !is_cjk(c))
            .filter(|run| run.chars().count() == 1)
            .map(str::to_owned),
    );
    for term in wanted.iter().take(64) {
        let fits: Vec<_> = texts
            .iter()
            .map(|[name, description]| NAME_WEIGHT * fit(term, name) + fit(term, description))
            .collect();
        let holders = fits.iter().filter(|fit| **fit > 0.0).count() as f64;
        let rarity = (1.0 + (skills.len() as f64 - holders + 0.5) / (holders + 0.5)).ln();
        for ((score, fit), [_, description]) in scores.iter_mut().zip(fits).zip(&texts) {
            // A long description holds many words by chance.
            *score += rarity * fit / (1.0 + description.len() as f64 / 200.0);
        }
    }
    let mut ranked: Vec<_> = scores
        .into_iter()
        .zip(skills)
        .filter(|(score, _)| *score > 0.0)
        .collect();
    ranked.sort_by(|(a, _), (b, _)| b.total_cmp(a));
    ranked.into_iter().map(|(_, skill)| skill).collect()
}

fn fit(term: &str, terms: &BTreeSet<String>) -> f64 {
    let stem = ["ing", "ed", "es", "s", "e"]
        .iter()
        .find_map(|ending| term.strip_suffix(ending))
        .filter(|stem| stem.len() > 3)
        .unwrap_or(term);
    let is_near = |other: &String| {
        if term.starts_with(is_cjk) {
            other.contains(term)
        } else {
            stem.len() > 2 && other.starts_with(stem)
        }
    };
    match terms.contains(term) {
        true => 1.0,
        false if terms.iter().any(is_near) => PARTIAL,
        false => 0.0,
    }
}
