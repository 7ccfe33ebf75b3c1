//! The checks. Fixes are applied in this order, from the encoding inwards.

mod bom;
mod broken_link;
mod cut_by_dashes;
mod cut_by_hash;
mod env_shape;
mod field_shape;
mod file_name;
pub(super) mod flag_not_boolean;
pub(super) mod hides_built_in;
mod home_path;
mod invalid_name;
mod invalid_yaml;
mod key_separator;
mod link_as_text;
mod long_body;
mod long_compatibility;
mod long_description;
mod missing_description;
mod missing_frontmatter;
pub(super) mod missing_name;
pub(super) mod misspelt_key;
mod name_unlike_folder;
mod needs_quotes;
mod no_trigger;
mod not_text;
mod not_utf_8;
pub(super) mod partly_hidden;
mod placeholder;
pub(super) mod repeated_key;
mod script_not_executable;
mod secret;
mod similar_description;
mod tab_indent;
mod taken_for_argument;
mod text_before_fence;
mod unclosed_fence;
mod unquoted_colon;
mod unreadable;
mod utf_16;
mod vague_description;
mod wrapped_to_margin;

pub const CHECKS: &[&super::Check] = &[
    &utf_16::CHECK,
    &not_utf_8::CHECK,
    &bom::CHECK,
    &text_before_fence::CHECK,
    &link_as_text::CHECK,
    &missing_frontmatter::CHECK,
    &tab_indent::CHECK,
    &key_separator::CHECK,
    &unquoted_colon::CHECK,
    &wrapped_to_margin::CHECK,
    &needs_quotes::CHECK,
    &cut_by_hash::CHECK,
    &cut_by_dashes::CHECK,
    &repeated_key::CHECK,
    &invalid_yaml::CHECK,
    &misspelt_key::CHECK,
    &missing_name::CHECK,
    &missing_description::CHECK,
    &not_text::CHECK,
    &long_description::CHECK,
    &flag_not_boolean::CHECK,
    &file_name::CHECK,
    &unreadable::CHECK,
    &invalid_name::CHECK,
    &name_unlike_folder::CHECK,
    &long_compatibility::CHECK,
    &field_shape::CHECK,
    &env_shape::CHECK,
    &broken_link::CHECK,
    &script_not_executable::CHECK,
    &home_path::CHECK,
    &unclosed_fence::CHECK,
    &placeholder::CHECK,
    &taken_for_argument::CHECK,
    &long_body::CHECK,
    &partly_hidden::CHECK,
    &hides_built_in::CHECK,
    &secret::CHECK,
    &vague_description::CHECK,
    &no_trigger::CHECK,
    &similar_description::CHECK,
];
