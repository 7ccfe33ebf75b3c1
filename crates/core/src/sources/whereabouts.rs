//! Tells which skill a record is about, after folders were moved, renamed or replaced outside the app.

use super::found;
use super::record::InstallRecord;
use super::tree::OWN_FILE;
use crate::base::paths;
use crate::edit::trash;
use crate::os::environment::Environment;
use crate::os::files;
use crate::store::StoredPath;
use crate::survey::Survey;
use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

/// The share of its words that a skill in another place must have in common with the original. Half is what two skills
/// from one template can have.
const KINSHIP: f64 = 0.75;

/// The share of its phrases that a skill keeps through any edit short of being rewritten.
const PHRASES_KEPT: f64 = 0.35;

pub struct Located {
    pub record: InstallRecord,
    /// Something else has put a new folder in the place of ours.
    pub is_replaced: bool,
}

/// Whether the skill in this real folder has the original's description, or enough of its phrases, to be that one,
/// edited. Single words are shared by any two skills on one subject.
pub fn could_be(folder: &Path, original: &str) -> bool {
    let own = files::read(&folder.join(OWN_FILE)).unwrap_or_default();
    let own = String::from_utf8_lossy(&own);
    if description(original).is_some_and(|wanted| Some(wanted) == description(&own)) {
        return true;
    }
    let [own, original] =
        [&*own, original].map(|text| Vec::from_iter(crate::base::text::without_bom(text).split_whitespace()));
    let known = HashSet::<_>::from_iter(own.windows(3));
    let kept = original.windows(3).filter(|phrase| known.contains(phrase)).count();
    kept as f64 >= PHRASES_KEPT * original.windows(3).count() as f64
}

fn description(text: &str) -> Option<String> {
    let fields = found::fields(text)?;
    Some(fields.get("description")?.text()?.trim().to_owned()).filter(|text| !text.is_empty())
}

/// The same where the original may be lost, which speaks for neither.
pub fn could_be_recorded(env: &Environment, folder: &Path, record: &InstallRecord) -> bool {
    record
        .original_text(env, OWN_FILE)
        .is_none_or(|original| could_be(folder, &original))
}

/// A folder that was moved keeps its time of birth, and a copy does not. False where the disk does not tell.
fn is_born_after(folder: &Path, written: Option<SystemTime>) -> bool {
    let born = files::metadata(folder)
        .ok()
        .and_then(|metadata| metadata.created().ok());
    born.zip(written).is_some_and(|(born, written)| born > written)
}

/// By real folder. `records` has each with its file. Nothing is written until a skill is updated.
pub fn locate(survey: &Survey, records: Vec<(PathBuf, InstallRecord)>) -> HashMap<PathBuf, Located> {
    let trash = trash::real_folder(&survey.env);
    let mut located = HashMap::new();
    let mut lost = Vec::new();
    for (file, record) in records
        .into_iter()
        .filter(|(_, record)| !record.folder.starts_with(&trash))
    {
        let written = files::metadata(&file)
            .ok()
            .and_then(|metadata| files::changed_at(&metadata).or(metadata.modified().ok()));
        let is_replaced = is_born_after(&record.folder, written);
        let is_another = || {
            files::is_file(&record.folder.join(OWN_FILE)) && !could_be_recorded(&survey.env, &record.folder, &record)
        };
        if !files::is_folder(&record.folder) || (is_replaced && is_another()) {
            lost.push((record, written));
        } else {
            located.insert(record.folder.to_path_buf(), Located { record, is_replaced });
        }
    }
    for (record, written) in lost {
        if let Some(folder) = moved_to(survey, &record, |folder| {
            !located.contains_key(folder) && !is_born_after(folder, written)
        }) {
            let record = InstallRecord {
                folder: StoredPath::from(&folder),
                ..record
            };
            located.insert(
                folder,
                Located {
                    record,
                    is_replaced: false,
                },
            );
        }
    }
    located
}

/// The one skill that has the original's name, or else its description, and most of its words.
fn moved_to(survey: &Survey, record: &InstallRecord, is_free: impl Fn(&Path) -> bool) -> Option<PathBuf> {
    let original = record.original_text(&survey.env, OWN_FILE)?;
    let description = description(&original);
    let names = [record.name.clone(), paths::file_name(&record.folder)];
    let mut candidates = BTreeMap::new();
    for (_, skill) in survey
        .all_skills()
        .filter(|(view, skill)| !view.root_of(skill).is_owned())
    {
        let is_named = names.contains(&skill.name);
        if is_named || description.as_deref() == Some(skill.described().trim()) {
            *candidates.entry(&*skill.real).or_default() |= is_named;
        }
    }
    candidates.retain(|real, _: &mut bool| {
        let is_alike = |text: String| found::likeness(&original, &text) >= KINSHIP;
        let folder = paths::parent(real);
        is_free(folder) && survey.skill_path(real) == folder && survey.disk.read_text(real).is_ok_and(is_alike)
    });
    if candidates.values().any(|is_named| *is_named) {
        candidates.retain(|_, is_named| *is_named);
    }
    let (only, _) = candidates.pop_first().filter(|_| candidates.is_empty())?;
    Some(paths::parent(only).to_owned())
}
