//! Keys and tokens in a text: finding them, and masking them wherever we print it.

use super::pattern;
use std::borrow::Cow;
use std::collections::HashSet;
use std::ops::Range;

/// The characters of a secret that stay visible, enough to tell its kind.
const SHOWN: usize = 4;

pub fn find(text: &str) -> Vec<Range<usize>> {
    // Every secret is a long run with a digit in it. Most texts have none, and need no pattern compiled.
    if !crate::base::text::has_byte(text, |byte| byte.is_ascii_digit()) {
        return Vec::new();
    }
    let mut runs = text
        .as_bytes()
        .split(|byte| !byte.is_ascii_alphanumeric() && !b"+/_-".contains(byte));
    if !runs.any(|run| run.len() >= 20 && run.iter().any(u8::is_ascii_digit)) {
        return Vec::new();
    }
    let known = pattern!(
        r"(?x-u) \b(?: sk-[A-Za-z0-9_-]{20,} | [sr]k_live_[A-Za-z0-9]{16,} | gh[pousr]_[A-Za-z0-9]{30,} | github_pat_\w{30,} | glpat-[\w-]{20,}
        | (?:AKIA|ASIA)[A-Z0-9]{16} | AIza[\w-]{35} | xox[abprs]-[\w-]{20,} | (?:hf|npm)_[A-Za-z0-9]{30,} | eyJ[\w-]{15,}\.eyJ[\w-]{15,}\.[\w-]{20,} )"
    );
    let assigned = pattern!(
        r#"(?i-u)(?:api[_-]?key|secret|token|password|bearer)[a-z_]*["']?[ \t]*[:= ][ \t]*["']?([A-Za-z0-9+/_-]{24,}={0,2})"#
    );
    let private_key = pattern!(r"-----BEGIN [A-Z ]*PRIVATE KEY-----\s+((?:[A-Za-z0-9+/=]{20,}\s+)+)");
    let mut found: Vec<_> = known
        .find_iter(text)
        .map(|found| found.range())
        .filter(|span| looks_random(&text[span.clone()]))
        .collect();
    let captured = |pattern: &'static regex::Regex| {
        pattern
            .captures_iter(text)
            .filter_map(|found| Some(found.get(1)?.range()))
    };
    let others = captured(assigned)
        .filter(|span| looks_random(&text[span.clone()]) && !text[span.clone()].starts_with("eyJ"))
        .chain(captured(private_key));
    found.extend(
        others
            .filter(|span| {
                !found
                    .iter()
                    .any(|known| known.start < span.end && span.start < known.end)
            })
            .collect::<Vec<_>>(),
    );
    found.sort_by_key(|span| span.start);
    found
}

/// Tells a real key from `sk-your-key-here`, `ghp_xxxx…` and the like.
fn looks_random(text: &str) -> bool {
    let lower = text.to_ascii_lowercase();
    let kind = |byte: &u8| (byte.is_ascii_digit(), byte.is_ascii_uppercase());
    let changes = text
        .as_bytes()
        .windows(2)
        .filter(|pair| kind(&pair[0]) != kind(&pair[1]))
        .count();
    !["example", "xxxx", "your", "placeholder", "dummy", "redacted"]
        .iter()
        .any(|word| lower.contains(word))
        && text.contains(|c: char| c.is_ascii_digit())
        && changes >= 4
}

/// The text with all but the start of each key or token hidden.
pub fn mask(text: &str) -> Cow<'_, str> {
    hide(
        text,
        find(text)
            .into_iter()
            .map(|span| span.start + SHOWN..span.end)
            .collect(),
    )
}

/// A diff shows lines that nobody asked to see, so it also hides whatever is given as a password or the like. With the
/// `other` side of a settings file, it hides every value that both have: no name tells which of those is a secret.
pub fn mask_for_diff(text: &str, other: Option<&String>) -> String {
    let credential = pattern!(
        r#"(?i)(?:pass(?:word|wd|phrase)|secret|token|api[_-]?key|credentials?)["']?[ \t]*[:=][ \t]*(?:"([^"\n]+)"|'([^'\n]+)'|([^\s"'{\[$<][^\s,]{5,})[ \t]*(?m:$))"#
    );
    let mut spans = Vec::from_iter(credential.captures_iter(text).filter_map(last_group));
    let in_an_address = pattern!(r"://[^\s/:@]*:([^\s/@$<{]+)@");
    spans.extend(in_an_address.captures_iter(text).filter_map(last_group));
    if let Some(other) = other {
        let theirs: HashSet<_> = values(other).map(|span| &other[span]).collect();
        spans.extend(values(text).filter(|span| theirs.contains(&text[span.clone()])));
    }
    spans.extend(find(text).into_iter().map(|span| span.start + SHOWN..span.end));
    hide(text, spans).into_owned()
}

/// For one line that is shown without the rest of its file, and may be a command or a part of a private key.
pub fn mask_line(line: &str) -> String {
    let given = pattern!(
        r#"(?xi-u) \ (?:-u|--user)\ ["']?[\w.@-]+:([\w.!@\#%+=-]+) | [?&][a-z_]*(?:token|key|secret|password|sig|signature)=([\w.%+-]{8,})
        | (?:api-?key|token|authorization):\ (?:bearer\ |basic\ )?([\w.=+/-]{12,}) | ^\s*([a-z0-9+/=]{40,})\s*$"#
    );
    mask_for_diff(
        &hide(line, given.captures_iter(line).filter_map(last_group).collect()),
        None,
    )
}

/// Whether files or folders of this name usually hold nothing but secrets.
pub fn is_for_secrets(name: &str) -> bool {
    let usual = pattern!(
        r"(?ix)^(?: \.env(?:rc|[._-].*)? | .+\.env | \.dev\.vars | [._]netrc | \.(?:npmrc|pypirc|pgpass|git-credentials|ssh|aws|gnupg)
        | id_(?:rsa|dsa|ecdsa|ed25519) | .+\.(?:pem|key|p12|pfx|keystore)
        | \.?(?:credentials?|secrets?|token|client_secret.*)\.(?:json|ya?ml|toml|txt) )$"
    );
    usual.is_match(name) && !pattern!(r"(?i)\b(?:example|sample|template|dist)\b").is_match(name)
}

/// For such a file. Only the names of its variables show.
pub fn mask_whole(text: &str) -> String {
    let value = pattern!(r"(?m)^(?:(?:export )?[A-Z_]{2}[A-Z0-9_]*=)?(.*)$");
    hide(text, value.captures_iter(text).filter_map(last_group).collect()).into_owned()
}

fn last_group(found: regex::Captures) -> Option<Range<usize>> {
    Some(found.iter().skip(1).flatten().last()?.range())
}

/// The comments and the values of a text in JSON, TOML or YAML, or of variables. Keys and flags are not among them.
fn values(text: &str) -> impl Iterator<Item = Range<usize>> {
    let token = pattern!(
        r#"(?mx)
        (?:"(?:[^"\\\n]|\\.)*" | '[^'\n]*' | [\w.-]+) [\ \t]* [:=] (?:[\ \t]* ([^\s"'{\[] [^\n"'{}]*))?
        | "((?:[^"\\\n]|\\.)*)" | '([^'\n]*)' | ^[\ \t]* \[\[?[\w.-]+\]\]? | ([^\s"'{}\[\],-] [^\n"'{}]*)"#
    );
    let is_flag = |span: &Range<usize>| matches!(&text[span.clone()], "true" | "false" | "null");
    let without_comma = |span: Range<usize>| span.start..span.start + text[span].trim_end_matches([',', ' ']).len();
    token
        .captures_iter(text)
        .filter_map(last_group)
        .map(without_comma)
        .filter(move |span| !is_flag(span))
}

/// Each hidden character becomes one dot, so that positions in the text still hold.
fn hide(text: &str, mut spans: Vec<Range<usize>>) -> Cow<'_, str> {
    if spans.is_empty() {
        return text.into();
    }
    spans.sort_by_key(|span| span.start);
    let mut masked = String::with_capacity(text.len());
    let mut done = 0;
    for span in spans {
        let (start, end) = (span.start.max(done), span.end.max(done));
        masked.push_str(&text[done..start]);
        masked.extend(
            text[start..end]
                .chars()
                .map(|c| if c.is_whitespace() { c } else { '•' }),
        );
        done = end;
    }
    (masked + &text[done..]).into()
}
