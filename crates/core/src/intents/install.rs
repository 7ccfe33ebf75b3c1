//! Installing what was staged, and applying updates.

use super::{Work, names};
use crate::base::error::{Error, Result};
use crate::base::language::Phrase;
use crate::base::language::say;
use crate::base::{paths, text};
use crate::edit::trash;
use crate::frontmatter::edit::New;
use crate::frontmatter::standard::check_name;
use crate::model::{AgentId, Scope};
use crate::sources::Offer;
use crate::sources::merge::{self, Merged};
use crate::sources::record::{self, InstallRecord};
use crate::sources::tree::{self, Item, Tree};
use crate::sources::{Staged, Upstream};
use crate::survey::{Handle, Target};
use serde::Deserialize;
use std::collections::BTreeMap;
use std::collections::HashSet;
use std::path::Path;
use ts_rs::TS;

/// One of the staged skills, and what to do if its name is taken.
#[derive(Clone, Debug, Default, Deserialize, TS)]
pub struct Pick {
    /// An index into the offers.
    pub offer: usize,
    /// Another name to install it under.
    pub rename: Option<String>,
    /// Moves what is there to the trash. Without this, it is kept and the pick is left out.
    pub replace: bool,
}

/// How a conflict in one file is settled.
#[derive(Clone, Debug, Deserialize, TS)]
#[serde(rename_all = "kebab-case")]
pub enum Settlement {
    /// Keeps the installed file.
    Mine,
    /// Takes upstream's file.
    Theirs,
    /// Writes this text.
    Text(String),
}

impl Work<'_> {
    pub(super) fn install(
        &mut self,
        staged: &Staged,
        picks: &[Pick],
        root: &Handle,
        share: &[AgentId],
    ) -> Result<Phrase> {
        let place = &self.survey.place;
        let root = self.survey.root(root)?;
        let mut installed = Vec::new();
        let mut filled = HashSet::new();
        let mut kept = Vec::new();
        for pick in picks {
            let unknown = || Error::NoSuchSkill(place.word(say!("number {pick}", pick = pick.offer)));
            let offer = staged.offers.get(pick.offer).ok_or_else(unknown)?;
            let name = pick.rename.as_ref().unwrap_or(&offer.folder);
            let folder = root.join(name);
            let offered = Target {
                path: offer.file.clone(),
                real: offer.file.clone(),
                name: name.clone(),
            };
            if !self.batch.admit(&offered)
                || self
                    .attempt(&offered, |work| work.check_destination(staged, offer, pick, &folder))?
                    .is_none()
            {
                continue;
            }
            if self.plan.disk.kind(&folder).is_some() && (!pick.replace || filled.contains(&folder)) {
                kept.push(self.show(&folder));
                continue;
            }
            installed.extend(self.attempt(&offered, |work| work.install_one(staged, offer, pick, &folder))?);
            filled.insert(folder);
        }
        if installed.is_empty() && !kept.is_empty() {
            let names = kept.join(", ");
            return Err(self.refuse(say!(
                "{names} already exists, and is kept. Install under another name, or replace it.",
                names
            )));
        }
        for folder in kept {
            self.plan
                .note(say!("{folder} already exists, and is kept as it is.", folder));
        }
        // A skill that cannot be shared is installed all the same.
        let shareable: Vec<_> = installed
            .iter()
            .filter(|target| self.batch.admit(target))
            .cloned()
            .collect();
        let scope = place.is_in_project(&root).then_some(Scope::Project);
        for &agent in share {
            self.share_targets(&shareable, &self.look(agent, scope), scope, false)?;
        }
        self.plan.focus_on(installed.first().map(|target| target.path.clone()));
        Ok(say!(
            "Installed {names} from {source}",
            names = names(&installed),
            source = staged.source.title(place)
        ))
    }

    fn check_destination(&self, staged: &Staged, offer: &Offer, pick: &Pick, folder: &Path) -> Result<()> {
        if let Some(name) = &pick.rename {
            check_name(name, self.survey.place.language)?;
        }
        let disk = &self.plan.disk;
        let is_in_source = disk.is_within(folder, &staged.top) || disk.is_within(paths::parent(folder), &staged.top);
        if is_in_source || disk.is_within(&offer.file, folder) {
            return Err(self.refuse(say!(
                "The source is, contains or links to {path}, so nothing was changed.",
                path = self.show(folder)
            )));
        }
        Ok(())
    }

    /// Whatever is in its place goes to the trash.
    fn install_one(&mut self, staged: &Staged, offer: &Offer, pick: &Pick, folder: &Path) -> Result<Target> {
        let name = paths::file_name(folder);
        let tree = staged.tree(offer, self.survey.place.language)?;
        if self.plan.disk.kind(folder).is_some() {
            trash::put(&mut self.plan, folder, &name)?;
        }
        for (path, item) in &tree {
            item.plan_at(&mut self.plan, &paths::tidy(&folder.join(path)))?;
        }
        let file = folder.join("SKILL.md");
        if pick.rename.is_some() {
            self.set_field(&file, "name", New::Text(&name))?;
        }
        let record = InstallRecord {
            folder: (&self.plan.disk.real(folder)).into(),
            source: staged.source.clone(),
            subpath: offer.subpath.clone(),
            name: offer.name.clone(),
            commit: staged.commit.clone(),
            files: record::originals(&tree),
        };
        self.installs.set(&self.plan, record);
        Ok(Target {
            real: self.plan.disk.real(&file),
            path: file,
            name,
        })
    }

    /// `settled` is keyed by the skill's handle, and then by file.
    pub(super) fn update(
        &mut self,
        upstreams: &[Upstream],
        settled: &BTreeMap<String, BTreeMap<String, Settlement>>,
    ) -> Result<Phrase> {
        let mut updated = Vec::new();
        for upstream in upstreams {
            for target in self.members(std::slice::from_ref(&upstream.skill))? {
                if self.attempt(&target, |work| {
                    work.update_one(upstream, settled.get(upstream.skill.text()))
                })? == Some(true)
                {
                    self.plan.add_subject(&target.real);
                    updated.push(target);
                }
            }
        }
        Ok(say!("Updated {names}", names = names(&updated)))
    }

    /// Returns whether there was anything to do.
    fn update_one(&mut self, upstream: &Upstream, settled: Option<&BTreeMap<String, Settlement>>) -> Result<bool> {
        let place = &self.survey.place;
        let Some((record, next, theirs)) = upstream.update.as_deref() else {
            return Ok(false);
        };
        // The skill may have been edited since the check.
        let mine = tree::read(&record.folder, tree::Links::Kept, place.language)?;
        let merged = merge::files(record, &mine, theirs);
        if merged.is_empty() {
            return Ok(false);
        }
        for (file, merged) in merged {
            let new = match (merged, settled.and_then(|files| files.get(&file))) {
                (Merged::Clean(new), _) => new,
                (Merged::Conflict(_), Some(settlement)) => settle(place, record, &file, &mine, theirs, settlement)?,
                (Merged::Conflict(_), None) => {
                    let name = &upstream.name;
                    return Err(self.refuse(say!("You and upstream both changed {file} in {name}. Choose between the two first; the skill is untouched.", file, name)));
                }
            };
            self.change_item(&record.folder, &file, mine.get(&file), new)?;
        }
        self.installs.set(&self.plan, next.clone());
        Ok(true)
    }

    fn change_item(&mut self, folder: &Path, file: &str, old: Option<&Item>, new: Option<Item>) -> Result<()> {
        let path = paths::tidy(&folder.join(file));
        if self.plan.disk.locate(&path) != path {
            return Err(Error::OutsideSkill(file.to_owned()));
        }
        match (old, new) {
            (Some(Item::File { bytes: old, .. }), Some(Item::File { bytes, .. })) => {
                self.plan.replace(&path, Some(old.clone()), bytes)
            }
            (old, new) if old == new.as_ref() => Ok(()),
            (old, new) => {
                old.map_or(Ok(()), |_| self.plan.delete_file(&path))?;
                match new {
                    Some(new) => new.plan_at(&mut self.plan, &path),
                    None => path
                        .ancestors()
                        .skip(1)
                        .take_while(|above| *above != folder)
                        .try_for_each(|above| self.plan.delete_folder_if_empty(above)),
                }
            }
        }
    }
}

fn settle(
    place: &crate::os::place::Place,
    record: &InstallRecord,
    file: &str,
    mine: &Tree,
    theirs: &Tree,
    settlement: &Settlement,
) -> Result<Option<Item>> {
    let (mine, theirs) = (mine.get(file), theirs.get(file));
    let with = |bytes| {
        Some(Item::File {
            bytes,
            executable: false,
        })
    };
    Ok(match settlement {
        Settlement::Mine => mine.cloned(),
        Settlement::Theirs => mine
            .zip(theirs)
            .filter(|_| file == "SKILL.md")
            .and_then(|(mine, theirs)| with(merge::theirs_with_my_choices(record, mine, theirs)?))
            .or(theirs.cloned()),
        Settlement::Text(text)
            if text
                .lines()
                .any(|line| line.starts_with("<<<<<<<") || line.starts_with(">>>>>>>")) =>
        {
            return Err(place.refuse(say!("{file} still has conflict markers.", file)));
        }
        Settlement::Text(text) => {
            with(text::dressed_like(&String::from_utf8_lossy(mine.map_or(&[], Item::bytes)), text).into_bytes())
        }
    })
}
