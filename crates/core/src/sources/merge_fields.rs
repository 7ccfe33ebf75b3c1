//! A merge that is clean by lines can still break the frontmatter, as when both sides add one key in different places.
//! Then it is merged again, key by key.

use super::merge::Piece;
use crate::base::{pattern, text};
use crate::frontmatter::{self, fence::LOOSE};

/// Each key with its lines.
type Fields<'a> = Vec<(&'a str, &'a str)>;

fn yaml(file: &str) -> Option<&str> {
    Some(&file[LOOSE.find(file).ok()?.yaml])
}

/// 3 for valid YAML, 2 for what some agents repair, 1 with a repeated key, and 0 without a frontmatter.
fn soundness(file: &str) -> u8 {
    let Ok(block) = LOOSE.find(file) else { return 0 };
    let keys = Vec::from_iter(fields(&file[block.yaml.clone()]).into_iter().map(|(key, _)| key));
    let repeats = keys.iter().enumerate().any(|(index, key)| keys[..index].contains(key));
    match frontmatter::parse(file, block.yaml) {
        Ok(parsed) if parsed.repeated.is_none() => 3,
        _ if !repeats => 2,
        _ => 1,
    }
}

fn fields(yaml: &str) -> Fields<'_> {
    let key = pattern!(r#"^["']?([^\s#"'-][^:"']*)["']?:"#);
    let keyed = text::lines(yaml).filter_map(|(at, line)| Some((at, key.captures(line)?.get(1)?.as_str())));
    let mut starts = Vec::from_iter(keyed);
    if starts.first().is_none_or(|(at, _)| *at > 0) {
        starts.insert(0, (0, ""));
    }
    let ends = starts.iter().skip(1).map(|(at, _)| *at).chain([yaml.len()]);
    starts
        .iter()
        .zip(ends)
        .map(|(&(start, key), end)| (key, &yaml[start..end]))
        .collect()
}

/// The pieces of a merged `SKILL.md`, with a dispute for what breaks its frontmatter. Others come back as they are.
pub fn with_sound_frontmatter(mut pieces: Vec<Piece>, [base, mine, theirs]: [&str; 3]) -> Vec<Piece> {
    let Some(Piece::Agreed { text: merged }) = pieces.first().cloned() else {
        return pieces;
    };
    let wanted = soundness(mine).min(soundness(theirs));
    let (Ok(block), Some(my_yaml), Some(their_yaml)) = (LOOSE.find(&merged), yaml(mine), yaml(theirs)) else {
        return pieces;
    };
    if soundness(&merged) >= wanted {
        return pieces;
    }
    let agreed = |text: &str| Piece::Agreed { text: text.to_owned() };
    let disputed = |mine: &str, theirs: &str| Piece::Disputed {
        mine: mine.to_owned(),
        theirs: theirs.to_owned(),
    };
    let sides = [yaml(base).unwrap_or_default(), my_yaml, their_yaml].map(fields);
    let mut keys = Vec::new();
    for (key, _) in sides[1].iter().chain(&sides[2]) {
        if !keys.contains(key) {
            keys.push(*key);
        }
    }
    let by_key = keys.into_iter().map(|key| {
        let lines =
            |side: &Fields| String::from_iter(side.iter().filter(|(own, _)| *own == key).map(|(_, lines)| *lines));
        match sides.each_ref().map(lines) {
            [base, mine, theirs] if mine == base => agreed(&theirs),
            [base, mine, theirs] if theirs == base || theirs == mine => agreed(&mine),
            [_, mine, theirs] => disputed(&mine, &theirs),
        }
    });
    let (before, after) = (&merged[..block.yaml.start], &merged[block.yaml.end..]);
    let mut inside = Vec::from_iter(by_key);
    let is_sound = |takes_mine: bool| {
        let texts = inside.iter().map(|piece| match piece {
            Piece::Agreed { text } => &**text,
            Piece::Disputed { mine, .. } if takes_mine => mine,
            Piece::Disputed { theirs, .. } => theirs,
        });
        soundness(&format!("{before}{}{after}", String::from_iter(texts))) >= wanted
    };
    if !is_sound(true) || !is_sound(false) {
        inside = vec![disputed(my_yaml, their_yaml)];
    }
    pieces.splice(..1, [vec![agreed(before)], inside, vec![agreed(after)]].concat());
    // The window shows the agreed lines above a dispute.
    pieces.dedup_by(|next, last| match (last, next) {
        (Piece::Agreed { text }, Piece::Agreed { text: more }) => {
            text.push_str(more);
            true
        }
        _ => false,
    });
    pieces
}
