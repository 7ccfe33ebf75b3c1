//! Finds out which skill a request calls for, by asking a model or the agent itself with the agent's real listing.
//!
//! Nothing here predicts: matching words picks the right skill far too seldom to be believed.

pub mod endpoint;
pub mod examples;
pub mod neighbours;
mod real;
mod replies;
pub mod results;
pub mod stage;
pub mod suggest;
mod trial;

pub use results::{ExampleOutcome, ExampleResult};
pub use trial::{Asker, Respondent, Tally, Trial};

use crate::base::language::Phrase;
use crate::base::{secrets, text};

/// Why a run has no answer. That is never counted as a miss.
enum Trouble {
    /// The next run may do better.
    Passing(Phrase),
    /// Every run would fail alike, so no more are made.
    Lasting(Phrase),
    Cancelled,
}

/// A model's or a server's words, fit to stand in a message of ours.
fn quoted(said: &str) -> String {
    text::cut(&secrets::mask(&text::one_line(said)), 300, "…")
}
