//! Finds an installed skill again that was moved or renamed outside the app.

use super::found;
use super::record::InstallRecord;
use super::tree::OWN_FILE;
use crate::base::paths;
use crate::edit::trash;
use crate::os::files;
use crate::store::StoredPath;
use crate::survey::Survey;
use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};

/// The share of its words that a skill must have in common with the original. Half is what two skills from one
/// template can have.
const KINSHIP: f64 = 0.75;

/// A record whose folder has gone passes to the one skill without a record that has its name or its description, and
/// most of its words. Nothing is written until that skill is updated.
pub fn follow(survey: &Survey, mut records: HashMap<PathBuf, InstallRecord>) -> HashMap<PathBuf, InstallRecord> {
    let trash = trash::real_folder(&survey.env);
    let is_lost = |folder: &&PathBuf| !folder.starts_with(&trash) && !files::is_present(folder);
    for lost in BTreeSet::from_iter(records.keys().filter(is_lost).cloned()) {
        let record = &records[&lost];
        let Some(original) = record.original_text(&survey.env, OWN_FILE) else {
            continue;
        };
        let fields = found::fields(&original);
        let description = fields
            .as_ref()
            .and_then(|fields| fields.get("description")?.text())
            .map(str::trim);
        let names = [record.name.clone(), paths::file_name(&lost)];
        let candidates = survey.all_skills().filter(|(view, skill)| {
            (names.contains(&skill.name) || description == Some(skill.described().trim()))
                && !view.root_of(skill).is_owned()
        });
        let is_it = |real: &&Path| {
            let folder = paths::parent(real);
            let is_alike = |text: String| found::likeness(&original, &text) >= KINSHIP;
            !records.contains_key(folder)
                && survey.skill_path(real) == folder
                && survey.disk.read_text(real).is_ok_and(is_alike)
        };
        let candidates = BTreeSet::from_iter(candidates.map(|(_, skill)| &*skill.real));
        if let [only] = Vec::from_iter(candidates.into_iter().filter(is_it))[..] {
            let folder = paths::parent(only).to_owned();
            let record = InstallRecord {
                folder: StoredPath::from(&folder),
                ..record.clone()
            };
            records.insert(folder, record);
        }
    }
    records
}
