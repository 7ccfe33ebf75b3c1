//! What keeps a skill on this machine until the user includes it.

use super::skill::{Context, Skill};
use super::state;
use crate::base::language::{Phrase, msg};
use crate::base::{secrets, text};
use crate::edit::Blob;
use crate::os::files;
use crate::sources::record::InstallRecord;
use crate::store::listing::PIECE_BYTES;
use std::io::{self, BufRead, BufReader, Read};

/// Only what is new to the place counts, so what the user has included once stays so.
pub(super) fn cause(context: &Context, skill: &Skill, record: Option<&InstallRecord>) -> Option<Phrase> {
    let env = context.env;
    let installed = record.filter(|record| !record.source.is_personal(env));
    let installed = installed
        .map(|record| state::files_of(&record.files))
        .unwrap_or_default();
    let listed = |path: &String| skill.there.as_ref()?.files.get(path);
    let earlier = |path: &String| listed(path).or(installed.get(path));
    let shared = skill
        .there
        .iter()
        .flat_map(|there| there.files.values())
        .chain(installed.values());
    let shared = foldhash::HashSet::from_iter(shared.map(|file| &file.hash));
    let mut leading_out = skill.reading().into_iter().flat_map(|reading| reading.leading_out());
    if let Some((path, real)) = leading_out.find(|(path, _)| earlier(path).is_none()) {
        let target = env.show_from_home(real);
        return Some(msg!(
            "{path} links to {target}, which would be copied too.",
            path,
            target
        ));
    }
    let new = skill.merged.iter().flat_map(|merged| &merged.files);
    new.filter(|(_, file)| !shared.contains(&file.hash))
        .find_map(|(path, file)| {
            let contents = skill.contents(env, path, &file.hash)?;
            if let (Blob::File(real), Some(largest)) = (&contents, context.largest_file)
                && files::metadata(real).is_ok_and(|metadata| metadata.len() > largest)
            {
                return Some(msg!(
                    "{path} is larger than 100 MiB, which most git hosts refuse.",
                    path
                ));
            }
            let found = keys_in(&contents).ok().filter(|found| !found.is_empty())?;
            let old = earlier(path).and_then(|file| keys_in(&skill.contents(env, path, &file.hash)?).ok());
            let is_new = |key: &String| old.iter().flatten().all(|(_, known)| known != key);
            let (line, _) = found.into_iter().find(|(_, key)| is_new(key))?;
            Some(msg!("{path}, line {line}, looks like a key or token.", path, line))
        })
}

/// Each with its line. A file is read in pieces that end with a line, and only for as long as it is text.
fn keys_in(contents: &Blob) -> io::Result<Vec<(u32, String)>> {
    let mut reader: Box<dyn BufRead> = match contents {
        Blob::Bytes(bytes) => Box::new(&bytes[..]),
        Blob::File(real) => Box::new(BufReader::new(files::open(real)?)),
    };
    let mut keys = Vec::new();
    let mut lines_before = 0;
    loop {
        let mut piece = Vec::new();
        (&mut reader).take(PIECE_BYTES as u64).read_to_end(&mut piece)?;
        (&mut reader).take(PIECE_BYTES as u64).read_until(b'\n', &mut piece)?;
        let of_windows = piece
            .starts_with(&[0xff, 0xfe])
            .then(|| text::from_utf16(&piece))
            .flatten();
        let piece = of_windows.map_or_else(|| String::from_utf8_lossy(&piece), Into::into);
        if piece.is_empty() || piece.contains('\0') {
            return Ok(keys);
        }
        let found = secrets::find(&piece).into_iter();
        keys.extend(found.map(|span| (lines_before + text::line_at(&piece, span.start), piece[span].to_owned())));
        lines_before += text::line_at(&piece, piece.len()) - 1;
    }
}
