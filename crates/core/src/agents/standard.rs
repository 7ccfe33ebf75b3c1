//! The Agent Skills standard's rules for a name and a description, which Pi gives as warnings.

use crate::reason::{Code, Reason};
use crate::text;

pub const NAME_LIMIT: usize = 64;
pub const DESCRIPTION_LIMIT: usize = 1024;

/// In the order that Pi reports them.
pub fn name_faults(name: &str) -> Vec<Reason> {
    let length = text::js_len(name);
    let plain = !name.is_empty() && name.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-'));
    [
        (length > NAME_LIMIT).then(|| Reason::from(Code::NameTooLong).detail(length)),
        (!plain).then(|| Code::NameCharacters.into()),
        (name.starts_with('-') || name.ends_with('-')).then(|| Code::NameHyphenAtEdge.into()),
        name.contains("--").then(|| Code::NameDoubleHyphen.into()),
    ]
    .into_iter()
    .flatten()
    .collect()
}

pub fn description_fault(description: &str) -> Option<Reason> {
    match text::js_len(description) {
        _ if text::js_trim(description).is_empty() => Some(Code::NoDescription.into()),
        length if length > DESCRIPTION_LIMIT => Some(Reason::from(Code::DescriptionTooLong).detail(length)),
        _ => None,
    }
}
