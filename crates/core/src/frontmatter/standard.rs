//! The Agent Skills standard's rules for a name and a description, which Pi gives as warnings.

use crate::base::error::{Error, Result};
use crate::base::language::msg;
use crate::base::reason::{Code, Reason};
use crate::base::{pattern, text};

/// The top-level keys that it defines.
pub const KEYS: &[&str] = super::KEYS.split_at(6).0;
pub const NAME_LIMIT: usize = 64;
pub const DESCRIPTION_LIMIT: usize = 1024;

/// In the order that Pi reports them.
pub fn name_faults(name: &str) -> Vec<Reason> {
    let length = text::js_len(name);
    let plain = !name.is_empty()
        && name
            .bytes()
            .all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-'));
    let mut faults = Vec::new();
    if length > NAME_LIMIT {
        faults.push(Reason::from(Code::NameTooLong).detail(length));
    }
    if !plain {
        faults.push(Code::NameCharacters.into());
    }
    if name.starts_with('-') || name.ends_with('-') {
        faults.push(Code::NameHyphenAtEdge.into());
    }
    if name.contains("--") {
        faults.push(Code::NameDoubleHyphen.into());
    }
    faults
}

pub fn description_fault(description: &str) -> Option<Reason> {
    match text::js_len(description) {
        _ if text::js_trim(description).is_empty() => Some(Code::NoDescription.into()),
        length if length > DESCRIPTION_LIMIT => Some(Reason::from(Code::DescriptionTooLong).detail(length)),
        _ => None,
    }
}

pub fn check_description(description: &str) -> Result<()> {
    if text::js_trim(description).is_empty() {
        return Err(Error::Refused(msg!(
            "A skill needs a description: it is all that the model sees when it chooses."
        )));
    }
    description_fault(description).map_or(Ok(()), |fault| Err(Error::Invalid(fault)))
}

pub fn check_name(name: &str) -> Result<()> {
    if name.is_empty() {
        return Err(Error::Refused(msg!("A skill needs a name.")));
    }
    if let Some(fault) = name_faults(name).into_iter().next() {
        return Err(Error::Invalid(fault));
    }
    // Skills travel, so this holds on every system.
    if !crate::base::paths::is_name_on_windows(name) {
        return Err(Error::Refused(msg!("Windows allows no folder named {name}.", name)));
    }
    Ok(())
}

/// Whether a key under `env` can name an environment variable.
pub fn is_variable_name(text: &str) -> bool {
    pattern!(r"^[A-Za-z_][A-Za-z0-9_]*$").is_match(text)
}
