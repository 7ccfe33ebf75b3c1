//! Follows what a statement fetches or decodes into the files and variables that hold it, to tell when it is run.

use super::signs;
use super::text::{Hit, hits};
use std::collections::BTreeSet;

/// The files and variables of a block that hold it.
pub struct Holders<'a>(BTreeSet<&'a str>);

impl<'a> Holders<'a> {
    /// Those that `statements` fill, with every file that the block writes and the names in `more`.
    pub fn of(block: &'a str, statements: &[&'a str], more: impl Iterator<Item = Hit<'a>>) -> Self {
        let filled = statements
            .iter()
            .flat_map(|statement| hits(&signs::SAVED_AS, statement));
        let all = filled.chain(more).chain(hits(&signs::WRITTEN, block));
        let mut names = BTreeSet::from_iter(all.map(|hit| file_or_variable(hit.text)));
        names.retain(|name| !matches!(*name, "" | "-" | "null"));
        for passed in signs::PASSED_ON.captures_iter(block.as_bytes()) {
            let [to, from] = [1, 2].map(|group| passed.get(group).map_or("", |name| &block[name.range()]));
            if names.contains(from) {
                names.insert(to);
            }
        }
        Self(names)
    }

    pub fn has(&self, word: &str) -> bool {
        self.0.contains(file_or_variable(word))
    }
}

fn file_or_variable(word: &str) -> &str {
    let last = word.rsplit(['/', '\\']).next().unwrap_or(word);
    last.trim_matches(['$', '{', '}', '.'])
}
