//! Asks the sources of installed skills what they hold now.

use super::merge::{self, Merged};
use super::origins::Origins;
use super::record::{self, InstallRecord};
use super::source::{self, Source, Wanted};
use super::tree::{self, Item, Tree};
use super::{Progress, Staged};
use crate::base::diff::{self, DiffRow};
use crate::base::error::{Error, Result};
use crate::base::language::Language;
use crate::base::language::say;
use crate::base::paths;
use crate::survey::{Handle, Survey};
use serde::Serialize;
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use ts_rs::TS;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, TS)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum UpdateState {
    Current,
    Available,
    /// Installed by the `skills` installer, and unlike upstream. That installer updates it.
    Differs,
    Failed,
}

#[derive(Clone, Debug, Serialize, TS)]
#[non_exhaustive]
pub struct Upstream {
    pub skill: Handle,
    pub name: String,
    pub source: String,
    pub state: UpdateState,
    pub failure: Option<String>,
    pub files: Vec<FileUpdate>,
    /// The record as it is, and as it will be, with upstream's files.
    #[serde(skip)]
    pub(crate) update: Option<std::sync::Arc<(InstallRecord, InstallRecord, Tree)>>,
}

#[derive(Clone, Debug, Serialize, TS)]
#[non_exhaustive]
pub struct FileUpdate {
    pub file: String,
    /// From the installed file to the merged one, or in a conflict to upstream's.
    pub rows: Option<Vec<DiffRow>>,
    pub conflict: bool,
    /// For a conflict in text, both versions between markers.
    pub marked: Option<String>,
}

/// A skill with a known source. One from the installer's lock file has no original files.
struct Installed {
    skill: Handle,
    name: String,
    record: InstallRecord,
    is_ours: bool,
}

/// Checks these skills, or with none given all that have a known source. Each source is fetched once.
pub fn upstreams(survey: &Survey, only: &[Handle], progress: &Progress) -> Result<Vec<Upstream>> {
    let (mut installed, wanted) = (
        installed(survey)?,
        only.iter()
            .map(|skill| survey.target(skill))
            .collect::<Result<Vec<_>>>()?,
    );
    if let Some(unknown) = wanted
        .iter()
        .find(|target| !installed.contains_key(paths::parent(&target.real)))
    {
        return Err(survey.place.refuse(say!(
            "There is no record of where {name} came from.",
            name = unknown.name
        )));
    }
    installed
        .retain(|folder, _| wanted.is_empty() || wanted.iter().any(|target| paths::parent(&target.real) == folder));
    let mut by_source: BTreeMap<Source, Vec<Installed>> = BTreeMap::new();
    installed
        .into_values()
        .for_each(|one| by_source.entry(one.record.source.clone()).or_default().push(one));
    let mut upstreams = Vec::new();
    for (source, skills) in by_source {
        let title = source.title(&survey.place);
        let staged = Staged::of(
            &survey.place,
            Wanted {
                source,
                subpath: None,
                skill: None,
            },
            progress,
        )
        .map_err(|error| survey.place.word(error.phrase()));
        progress.advance(0)?;
        for one in skills {
            let (skill, name) = (one.skill.clone(), one.name.clone());
            let failed = Upstream {
                skill,
                name,
                source: title.clone(),
                state: UpdateState::Failed,
                failure: None,
                files: Vec::new(),
                update: None,
            };
            let compared = staged.as_ref().map_err(String::clone).and_then(|staged| {
                compare(one, staged, failed.clone(), survey.place.language)
                    .map_err(|error| survey.place.word(error.phrase()))
            });
            upstreams.push(compared.unwrap_or_else(|failure| Upstream {
                failure: Some(failure),
                ..failed
            }));
        }
    }
    Ok(upstreams)
}

/// By real folder.
fn installed(survey: &Survey) -> Result<BTreeMap<std::path::PathBuf, Installed>> {
    let (mut installed, origins, trash) = (
        BTreeMap::new(),
        Origins::read(survey),
        crate::edit::trash::real_folder(&survey.place),
    );
    for (view, skill) in survey.all_skills() {
        let Some(entry) = origins.entry(skill, view.root_of(skill)) else {
            continue;
        };
        let text = |key| entry[key].as_str().filter(|text| !text.is_empty());
        let address = text("sourceUrl").or(text("source")).unwrap_or_default().to_owned()
            + &text("ref").map(|name| format!("#{name}")).unwrap_or_default();
        // A source that cannot be understood is reported when it fails to fetch.
        let source = source::parse(&address, &survey.place, &survey.place.project)
            .map_or(Source::Local { path: address.into() }, |wanted| wanted.source);
        let (folder, subpath) = (
            paths::parent(&skill.real),
            paths::slashed(paths::parent(Path::new(text("skillPath").unwrap_or("?/")))),
        );
        let record = InstallRecord {
            folder: (&folder).into(),
            source,
            subpath,
            name: skill.name.clone(),
            commit: None,
            files: BTreeMap::new(),
        };
        installed.entry(folder.to_owned()).or_insert(Installed {
            skill: Handle::of(&skill.path),
            name: skill.name.clone(),
            record,
            is_ours: false,
        });
    }
    for (_, record) in record::all(&survey.place)?
        .into_iter()
        .filter(|(_, record)| crate::os::files::is_folder(&record.folder) && !record.folder.starts_with(&trash))
    {
        let file = record.folder.join("SKILL.md");
        let target = survey.target(&Handle::of(
            survey.verdicts(&file).next().map_or(&file, |(_, skill)| &skill.path),
        ))?;
        installed.insert(
            record.folder.to_path_buf(),
            Installed {
                skill: Handle::of(&target.path),
                name: target.name,
                record,
                is_ours: true,
            },
        );
    }
    Ok(installed)
}

fn compare(
    Installed { record, is_ours, .. }: Installed,
    staged: &Staged,
    blank: Upstream,
    language: Language,
) -> Result<Upstream> {
    // Upstream may have moved it.
    let offer = staged
        .offers
        .iter()
        .find(|offer| offer.subpath == record.subpath)
        .or_else(|| staged.offers.iter().find(|offer| offer.is_named(&record.name)));
    let offer = offer.ok_or_else(|| {
        Error::Refused(
            say!(
                "{source} no longer holds {name}.",
                source = blank.source,
                name = record.name
            )
            .to(language),
        )
    })?;
    let (mine, theirs) = (
        tree::read(&record.folder, tree::Links::Kept, language)?,
        staged.tree(offer, language)?,
    );
    let told = |file: &String, new: Option<&Item>| {
        let rows = diff::of_bytes(mine.get(file).map_or(&[], Item::bytes), new.map_or(&[], Item::bytes));
        FileUpdate {
            file: file.clone(),
            rows,
            conflict: false,
            marked: None,
        }
    };
    if !is_ours {
        // The installer leaves this file out.
        let paths: BTreeSet<_> = mine
            .keys()
            .chain(theirs.keys())
            .filter(|path| *path != "metadata.json")
            .collect();
        let differing = paths
            .into_iter()
            .filter(|path| mine.get(*path).map(Item::bytes) != theirs.get(*path).map(Item::bytes));
        let files: Vec<_> = differing.map(|path| told(path, theirs.get(path))).collect();
        return Ok(Upstream {
            state: if files.is_empty() {
                UpdateState::Current
            } else {
                UpdateState::Differs
            },
            files,
            ..blank
        });
    }
    let file = |(file, merged): (String, Merged)| match merged {
        Merged::Clean(item) => told(&file, item.as_ref()),
        Merged::Conflict(marked) => FileUpdate {
            conflict: true,
            marked,
            ..told(&file, theirs.get(&file))
        },
    };
    let files: Vec<_> = merge::files(&record, &mine, &theirs).into_iter().map(file).collect();
    let next = InstallRecord {
        subpath: offer.subpath.clone(),
        commit: staged.commit.clone(),
        files: record::originals(&theirs),
        ..record.clone()
    };
    let state = if files.is_empty() {
        UpdateState::Current
    } else {
        UpdateState::Available
    };
    Ok(Upstream {
        state,
        files,
        update: Some((record, next, theirs).into()),
        ..blank
    })
}
