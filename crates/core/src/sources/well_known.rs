//! A site's own index of skills, under `.well-known`. Each file is checked against its digest.

use super::archive::Unpacker;
use super::http;
use crate::base::error::{Error, Result};
use crate::base::language::Phrase;
use crate::base::language::say;
use crate::base::limits::TREE_BYTES;
use crate::base::stamp::stamp;
use crate::os::place::Place;
use serde::Deserialize;
use url::Url;

#[derive(Deserialize)]
struct Index {
    skills: Vec<IndexedSkill>,
}

/// The current form has `url` and `digest`; the older one has only `files`.
#[derive(Deserialize)]
struct IndexedSkill {
    name: String,
    #[serde(rename = "type")]
    kind: Option<String>,
    url: Option<String>,
    digest: Option<String>,
    files: Option<Vec<String>>,
}

/// Returns what the user should know of it.
pub fn fetch(place: &Place, address: &str, unpacker: &mut Unpacker) -> Result<Vec<String>> {
    let fail = |cause: Phrase| Error::Fetch {
        from: address.to_owned(),
        cause: place.word(cause),
    };
    let (at, bytes) = find_index(place, address, unpacker)?
        .ok_or_else(|| fail(say!("the site has no .well-known index of skills")))?;
    let json = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes);
    let index: Index =
        serde_json::from_slice(json).map_err(|error| fail(say!("its index cannot be read ({error})", error)))?;
    let progress = unpacker.progress;
    let get = |relative: &str| {
        http::get(
            place,
            &http::parse(
                place,
                at.join(relative)
                    .map_err(|error| fail(Phrase::verbatim(error)))?
                    .as_str(),
            )?,
            TREE_BYTES,
            progress,
        )
    };
    let mut notes = Vec::new();
    for IndexedSkill {
        name,
        kind,
        url,
        digest,
        files,
    } in index.skills
    {
        match (url, digest, files) {
            (Some(url), Some(digest), _) => {
                let bytes = get(&url)?;
                if !digest.eq_ignore_ascii_case(&format!("sha256:{}", stamp(&bytes))) {
                    return Err(fail(say!(
                        "{name} does not match its digest, so it was damaged or changed on the way",
                        name
                    )));
                }
                match kind.as_deref() {
                    Some("archive") => unpacker.archive(std::io::Cursor::new(bytes), &name)?,
                    _ => unpacker.file(&format!("{name}/SKILL.md"), &bytes[..], false)?,
                }
            }
            (None, _, Some(files)) => {
                files
                    .iter()
                    .try_for_each(|file| unpacker.checked(&format!("{name}/{file}")).map(drop))?;
                files.iter().try_for_each(|file| {
                    unpacker.file(&format!("{name}/{file}"), &get(&format!("./{name}/{file}"))?[..], false)
                })?;
                notes = vec![place.word(say!(
                    "This site's index is of the older kind, which has no digests to check the files against."
                ))];
            }
            _ => return Err(fail(say!("its entry for {name} has no digest", name))),
        }
    }
    Ok(notes)
}

fn find_index(place: &Place, address: &str, unpacker: &Unpacker) -> Result<Option<(Url, Vec<u8>)>> {
    let site = http::parse(place, &format!("{}/", address.trim_end_matches('/')))?;
    let usual = ["agent-skills", "skills"]
        .into_iter()
        .flat_map(|folder| ["", "/"].map(|start| site.join(&format!("{start}.well-known/{folder}/index.json")).ok()));
    let mut candidates: Vec<_> = if address.ends_with("index.json") {
        vec![http::parse(place, address)?]
    } else {
        usual.flatten().collect()
    };
    candidates.dedup();
    for url in candidates {
        // Many sites answer every address with their front page.
        if let Some(bytes) = http::get_if_there(place, &url, 8 << 20, unpacker.progress)?
            .filter(|bytes| !bytes.trim_ascii_start().starts_with(b"<"))
        {
            return Ok(Some((url, bytes)));
        }
    }
    Ok(None)
}
