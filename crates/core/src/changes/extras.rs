//! What a change can do besides, if the user ticks it. It is then part of the same plan.

use super::Options;
use super::builder::PlanBuilder;
use crate::base::language::Phrase;

#[derive(Clone, Debug)]
pub struct Extra {
    /// `KIND:SUBJECT`. Among a request's ticks it means yes, and with `not:` before it no.
    pub id: String,
    /// Those with one question are shown together.
    pub question: Phrase,
    pub label: Phrase,
    pub is_ticked: bool,
}

impl Options {
    /// What the user has said of one extra, if anything.
    pub(super) fn tick(&self, kind: &str, subject: &str) -> Option<bool> {
        let has = |id: String| self.include.contains(&id);
        let is_ticked = has(format!("{kind}:{subject}"));
        (is_ticked || has(format!("not:{kind}:{subject}"))).then_some(is_ticked)
    }

    /// The subjects of this kind that are ticked.
    pub(super) fn ticked<'a>(&'a self, kind: &'a str) -> impl Iterator<Item = &'a str> {
        self.include
            .iter()
            .filter_map(move |id| id.strip_prefix(kind)?.strip_prefix(':'))
    }
}

impl PlanBuilder<'_> {
    /// Returns whether to do it. One that is advised starts out ticked where the user sees the tick.
    pub fn offer(&mut self, kind: &str, subject: &str, question: Phrase, label: Phrase, is_advised: bool) -> bool {
        let options = self.batch.options();
        let is_ticked = options.tick(kind, subject).unwrap_or(is_advised && options.shows_ticks);
        self.offer_as(kind, subject, question, label, is_ticked);
        is_ticked
    }

    pub fn offer_as(&mut self, kind: &str, subject: &str, question: Phrase, label: Phrase, is_ticked: bool) {
        let id = format!("{kind}:{subject}");
        if self.extras.iter().all(|extra| extra.id != id) {
            self.extras.push(Extra {
                id,
                question,
                label,
                is_ticked,
            });
        }
    }
}
