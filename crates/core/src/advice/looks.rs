//! The skills that a careful person would want to look at.

use super::{AdviceKind, Adviser, NextStep};
use crate::base::language::{Phrase, msg};
use crate::review::installed::Reviewed;
use std::collections::BTreeSet;

/// So many are named.
const NAMED: usize = 6;

impl Adviser<'_> {
    pub(super) fn looks(&mut self, reviewed: &[Reviewed]) {
        let open = reviewed.iter().filter(|skill| !skill.to_look_at.is_empty());
        let names = BTreeSet::from_iter(open.clone().map(|skill| skill.target.name.clone()));
        let kinds = BTreeSet::from_iter(open.flat_map(|skill| &skill.to_look_at));
        let Some(kinds) = (kinds.into_iter().map(|kind| kind.words()))
            .reduce(|first, second| msg!("{first}, {second}", first, second))
        else {
            return;
        };
        let skills = Phrase::skills(&names);
        let title = Phrase::counted(
            names.len(),
            msg!("{skills} can do something that needs review", skills),
            msg!("{skills} can do things that need review", skills),
        );
        let named = (names.iter().take(NAMED).map(Phrase::name))
            .chain((names.len() > NAMED).then(|| Phrase::verbatim("…")))
            .reduce(|first, second| msg!("{first}, {second}", first, second));
        let gain = match names.len() {
            1 => msg!("Found in it: {kinds}.", kinds),
            _ => msg!("Found in {names}: {kinds}.", names = named.unwrap_or_default(), kinds),
        };
        self.advise(AdviceKind::Look, title, gain, NextStep::ShowReview).skills = names.into_iter().collect();
    }
}
