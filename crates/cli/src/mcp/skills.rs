//! MCP's Skills extension: each skill is a manifest, and each of its files a resource at `skill://NAME/PATH`.

use super::Answer;
use base64::prelude::{BASE64_STANDARD, Engine};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use rmcp::ErrorData;
use rmcp::model::{
    GetSkillResult, ListResourcesResult, ListSkillsResult, ReadResourceResult, Resource, ResourceContents, SKILL_MD,
    Skill, SkillResource, SkillResources,
};
use skillscope_core::base::hash::hash;
use skillscope_core::library::Library;

const PAGE: usize = 200;
const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'-')
    .remove(b'.')
    .remove(b'_')
    .remove(b'~')
    .remove(b'/');

fn address(name: &str, path: &str) -> String {
    format!("skill://{}", utf8_percent_encode(&format!("{name}/{path}"), ESCAPED))
}

/// The skill's name, and the path in it.
fn parts(address: &str) -> Option<(String, String)> {
    let decoded = percent_decode_str(address.strip_prefix("skill://")?)
        .decode_utf8()
        .ok()?;
    decoded
        .split_once('/')
        .map(|(name, path)| (name.to_owned(), path.to_owned()))
}

fn manifest(library: &Library, name: &str) -> Answer<Skill> {
    let unfit = |cause: &dyn std::fmt::Display| ErrorData::invalid_params(cause.to_string(), None);
    let served = library.served(name).map_err(|error| unfit(&error))?;
    let resource = |(path, bytes): (&String, &Vec<u8>)| {
        SkillResource::new(
            address(name, path),
            format!("sha256:{}", hash(bytes)),
            bytes.len() as u64,
        )
    };
    let skill = Skill::new(
        address(name, SKILL_MD),
        serde_json::from_value(served.frontmatter).map_err(|error| unfit(&error))?,
        SkillResources::Files(served.files.iter().map(resource).collect()),
    );
    skill.validate().map_err(|error| unfit(&error))?;
    Ok(skill)
}

/// A skill that the extension cannot carry, as for its name or its size, is left to the tools.
pub fn list(library: &Library, cursor: Option<String>) -> Answer<ListSkillsResult> {
    let mut names = Vec::from_iter(library.to_serve().into_iter().map(|(name, _)| name));
    names.retain(|name| cursor.as_deref().is_none_or(|last| *name > last));
    names.sort_unstable();
    let page = names.iter().take(PAGE).filter_map(|name| manifest(library, name).ok());
    let mut result = ListSkillsResult::with_all_items(page.collect());
    result.next_cursor = (names.len() > PAGE).then(|| names[PAGE - 1].to_owned());
    Ok(result)
}

pub fn get(library: &Library, uri: &str) -> Answer<GetSkillResult> {
    match parts(uri) {
        Some((name, path)) if path == SKILL_MD => Ok(GetSkillResult::new(manifest(library, &name)?)),
        _ => Err(ErrorData::invalid_params(format!("There is no skill at {uri}."), None)),
    }
}

pub fn resources(library: &Library) -> ListResourcesResult {
    let resource = |(name, description): (&str, String)| {
        Resource::new(address(name, SKILL_MD), name)
            .with_description(description)
            .with_mime_type("text/markdown")
    };
    ListResourcesResult::with_all_items(library.to_serve().into_iter().map(resource).collect())
}

pub fn read(library: &Library, uri: &str) -> Answer<ReadResourceResult> {
    let missing = |cause: String| ErrorData::resource_not_found(format!("There is no file at {uri}. {cause}"), None);
    let (name, path) = parts(uri).ok_or_else(|| missing(String::new()))?;
    let mut files = library.served(&name).map_err(|error| missing(error.to_string()))?.files;
    let contents = match String::from_utf8(files.remove(&path).ok_or_else(|| missing(String::new()))?) {
        Ok(text) if path.ends_with(".md") => ResourceContents::text(text, uri).with_mime_type("text/markdown"),
        Ok(text) => ResourceContents::text(text, uri),
        Err(error) => ResourceContents::blob(BASE64_STANDARD.encode(error.as_bytes()), uri),
    };
    Ok(ReadResourceResult::new(vec![contents]))
}
