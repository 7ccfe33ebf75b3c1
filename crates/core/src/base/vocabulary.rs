//! The words of a description, in languages with spaces and without.

use std::collections::BTreeSet;

pub fn is_cjk(c: char) -> bool {
    matches!(c, '\u{3040}'..='\u{30ff}' | '\u{3400}'..='\u{9fff}' | '\u{ac00}'..='\u{d7af}')
}

/// Lower-case words, and each pair of neighbouring characters in Chinese, Japanese and Korean.
pub fn terms(text: &str) -> BTreeSet<String> {
    let lower = text.to_lowercase();
    let words = lower
        .split(|c: char| !c.is_alphanumeric() || is_cjk(c))
        .filter(|word| !word.is_empty())
        .map(str::to_owned);
    let pairs = lower
        .chars()
        .zip(lower.chars().skip(1))
        .filter(|(a, b)| is_cjk(*a) && is_cjk(*b))
        .map(|(a, b)| String::from_iter([a, b]));
    words.chain(pairs).collect()
}

/// About how many words it would take in English. Two CJK characters make one.
pub fn length_in_words(text: &str) -> usize {
    text.split(|c: char| !c.is_alphanumeric() || is_cjk(c))
        .filter(|word| !word.is_empty())
        .count()
        + text.chars().filter(|c| is_cjk(*c)).count() / 2
}
