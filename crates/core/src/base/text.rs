//! Text as the agents' runtimes measure it.

/// JavaScript's white space: U+FEFF is blank and U+0085 is not, the reverse of Rust's.
pub fn is_js_space(c: char) -> bool {
    c == '\u{feff}' || (c.is_whitespace() && c != '\u{85}')
}

/// `None` if it is not valid.
pub fn from_utf16(bytes: &[u8]) -> Option<String> {
    let (pairs, []) = bytes.as_chunks::<2>() else {
        return None;
    };
    let unit = if bytes[0] == 0xff {
        u16::from_le_bytes
    } else {
        u16::from_be_bytes
    };
    String::from_utf16(&pairs[1..].iter().copied().map(unit).collect::<Vec<_>>()).ok()
}

pub fn js_trim(text: &str) -> &str {
    text.trim_matches(is_js_space)
}

/// The length in UTF-16 units.
pub fn js_len(text: &str) -> usize {
    if text.is_ascii() {
        text.len()
    } else {
        text.bytes()
            .map(|byte| u32::from(byte & 0xc0 != 0x80) + u32::from(byte >= 0xf0))
            .sum::<u32>() as usize
    }
}

pub fn without_bom(text: &str) -> &str {
    text.strip_prefix('\u{feff}').unwrap_or(text)
}

/// Turns CRLF and CR into LF.
pub fn with_lf(text: &str) -> String {
    if !text.contains('\r') {
        return text.to_owned();
    }
    text.replace("\r\n", "\n").replace('\r', "\n")
}

/// The line end that the text's first line uses.
pub fn line_end(text: &str) -> &'static str {
    match text.find(['\r', '\n']).map(|at| &text[at..]) {
        Some(rest) if rest.starts_with("\r\n") => "\r\n",
        Some(rest) if rest.starts_with('\r') => "\r",
        _ => "\n",
    }
}

/// `new`, which has plain LF line ends, with the BOM and the line ends of `old`.
///
/// A line that is also in `old` keeps the end it had there, so mixed ends survive an edit.
pub fn with_line_endings_of(old: &str, new: &str) -> String {
    let plain = without_bom(old);
    let end = line_end(old);
    let mut out = old[..old.len() - plain.len()].to_owned();
    if !plain.contains('\r') {
        return out + new;
    }
    let bare = |line: &str| {
        line.trim_end_matches(['\r', '\n']).to_owned() + if line.ends_with(['\r', '\n']) { "\n" } else { "" }
    };
    let [old_lines, new_lines] = [plain, new].map(|text| lines(text).map(|(_, line)| line).collect::<Vec<_>>());
    let [old_keys, new_keys] =
        [&old_lines, &new_lines].map(|lines| lines.iter().map(|line| bare(line)).collect::<Vec<_>>());
    let deadline = std::time::Instant::now() + std::time::Duration::from_secs(1);
    for step in similar::capture_diff_slices_deadline(similar::Algorithm::Myers, &old_keys, &new_keys, Some(deadline)) {
        match step.tag() {
            similar::DiffTag::Equal => out.extend(old_lines[step.old_range()].iter().copied()),
            _ => out.extend(new_keys[step.new_range()].iter().map(|line| line.replace('\n', end))),
        }
    }
    out
}

/// Each line with its offset and its end, which may be LF, CRLF or CR.
pub fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let mut next = 0;
    std::iter::from_fn(move || {
        let start = next;
        let rest = &text[next..];
        let length = match memchr::memchr2(b'\r', b'\n', rest.as_bytes()) {
            Some(at) if rest[at..].starts_with("\r\n") => at + 2,
            Some(at) => at + 1,
            None => rest.len(),
        };
        next += length;
        (length > 0).then(|| (start, &rest[..length]))
    })
}

/// The line, counted from 1, that holds the byte at `offset`.
pub fn line_at(text: &str, offset: usize) -> u32 {
    let ended = lines(text).take_while(|(start, line)| start + line.len() <= offset && line.ends_with(['\r', '\n']));
    ended.count() as u32 + 1
}

pub fn one_line(text: &str) -> String {
    let is_plain = !has_byte(text, |byte| !(b' '..=b'~').contains(&byte)) && !text.contains("  ");
    if is_plain {
        text.trim().to_owned()
    } else {
        text.split_whitespace().collect::<Vec<_>>().join(" ")
    }
}

/// The first `limit` characters.
pub fn start(text: &str, limit: usize) -> &str {
    match text.get(..limit) {
        Some(start) if start.is_ascii() => start,
        _ if text.len() <= limit => text,
        _ => text.char_indices().nth(limit).map_or(text, |(end, _)| &text[..end]),
    }
}

/// At most `limit` characters, ending in `mark` if anything was cut.
pub fn cut(text: &str, limit: usize, mark: &str) -> String {
    if text.len() <= limit || text.chars().count() <= limit {
        return text.to_owned();
    }
    text.chars()
        .take(limit.saturating_sub(mark.chars().count()))
        .chain(mark.chars())
        .collect()
}

/// The same in UTF-16 units, as agents in JavaScript count.
pub fn js_cut(text: &str, limit: usize, mark: &str) -> String {
    if text.len() <= limit || js_len(text) <= limit {
        return text.to_owned();
    }
    let mut room = limit.saturating_sub(js_len(mark));
    let fits = |c: &char| room.checked_sub(c.len_utf16()).inspect(|left| room = *left).is_some();
    text.chars().take_while(fits).chain(mark.chars()).collect()
}

/// A key that sorts names as JavaScript's `localeCompare` does: `_` and `-` before digits, and letter case last.
pub fn as_collated(text: &str) -> (String, std::cmp::Reverse<String>) {
    let rank = |c: char| " _-,;:!?./".find(c).map_or(c, |rank| char::from(rank as u8 + 1));
    (
        text.to_lowercase().chars().map(rank).collect(),
        std::cmp::Reverse(text.to_owned()),
    )
}

/// The nearest valid skill name, with room for a number after it. `None` if it has no Latin letter or digit.
pub fn slug(name: &str) -> Option<String> {
    let lower = name.to_lowercase();
    let words: Vec<_> = lower
        .split(|c: char| !c.is_ascii_alphanumeric())
        .filter(|word| !word.is_empty())
        .collect();
    (!words.is_empty()).then(|| cut(&words.join("-"), 60, "").trim_end_matches('-').to_owned())
}

pub fn escape_xml(text: &str) -> String {
    let bytes = text.as_bytes();
    let mut out = String::with_capacity(text.len() + 32);
    let mut start = 0;
    let mut marks: Vec<_> = memchr::memchr3_iter(b'&', b'<', b'>', bytes)
        .chain(memchr::memchr2_iter(b'"', b'\'', bytes))
        .collect();
    marks.sort_unstable();
    for at in marks {
        out.push_str(&text[start..at]);
        out.push_str(match bytes[at] {
            b'&' => "&amp;",
            b'<' => "&lt;",
            b'>' => "&gt;",
            b'"' => "&quot;",
            _ => "&apos;",
        });
        start = at + 1;
    }
    out + &text[start..]
}

/// Without an early exit, the compiler tests many bytes at once.
pub fn has_byte(text: &str, is_wanted: impl Fn(u8) -> bool) -> bool {
    text.bytes().fold(false, |found, byte| found | is_wanted(byte))
}

/// False only if it has no control character.
pub fn may_have_controls(text: &str) -> bool {
    has_byte(text, |byte| byte < 0x20 || byte == 0x7f || byte == 0xc2)
}

/// The same, line ends aside, and with Unicode's own line and paragraph separators.
pub fn may_be_unusual(text: &str) -> bool {
    has_byte(text, |byte| {
        (byte < 0x20 && byte != b'\n' && byte != b'\r') || matches!(byte, 0x7f | 0xc2 | 0xa8 | 0xa9)
    })
}

/// An estimate: four Latin characters to a token, and one for each CJK character or emoji.
pub fn tokens(text: &str) -> u32 {
    let weight = |byte: u8| u32::from(byte < 0x80) + 2 * u32::from(byte >= 0xc0) + 2 * u32::from(byte >= 0xe0);
    let quarters: u32 = if text.is_ascii() {
        text.len() as u32
    } else {
        text.bytes().map(weight).sum()
    };
    quarters.div_ceil(4)
}

/// As a disk that ignores letter case and Unicode form compares names.
pub fn folded(text: &str) -> String {
    unicode_normalization::UnicodeNormalization::nfd(text)
        .flat_map(char::to_uppercase)
        .collect()
}
