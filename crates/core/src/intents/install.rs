//! Installing what was staged, applying updates, and exporting.

use super::{Work, names};
use crate::base::error::{Error, Result};
use crate::base::language::Phrase;
use crate::base::language::say;
use crate::base::{paths, secrets, text};
use crate::edit::trash;
use crate::frontmatter::edit::New;
use crate::frontmatter::standard::check_name;
use crate::model::{AgentId, Scope};
use crate::sources::merge::{self, Merged};
use crate::sources::record::{self, InstallRecord};
use crate::sources::tree::{self, Item, Tree};
use crate::sources::{self, Staged, Upstream};
use crate::survey::{Handle, Target};
use serde::Deserialize;
use std::collections::BTreeMap;
use std::path::Path;
use ts_rs::TS;

/// One of the staged skills, and what to do if its name is taken.
#[derive(Clone, Debug, Default, Deserialize, TS)]
pub struct Pick {
    /// An index into the offers.
    pub offer: usize,
    pub rename: Option<String>,
    /// Moves what is there to the trash. Without this, it is kept and the pick is left out.
    pub replace: bool,
}

/// How a conflict in one file is settled.
#[derive(Clone, Debug, Deserialize, TS)]
#[serde(rename_all = "kebab-case")]
pub enum Settlement {
    Mine,
    Theirs,
    Text(String),
}

impl Work<'_, '_> {
    pub(super) fn install(
        &mut self,
        staged: &Staged,
        picks: &[Pick],
        root: &Handle,
        share: &[AgentId],
    ) -> Result<Phrase> {
        let (root, mut installed, mut kept) = (self.survey.root(root)?, Vec::new(), Vec::new());
        for pick in picks {
            let offer = staged
                .offers
                .get(pick.offer)
                .ok_or_else(|| Error::NoSuchSkill(self.survey.place.word(say!("number {pick}", pick = pick.offer))))?;
            pick.rename
                .as_deref()
                .map_or(Ok(()), |name| check_name(name, self.survey.place.language))?;
            let name = pick.rename.as_ref().unwrap_or(&offer.folder);
            let (folder, from) = (root.join(name), paths::parent(&offer.file));
            let ends = [self.plan.disk.locate(&folder), self.plan.disk.real(&folder)];
            if ends
                .iter()
                .any(|end| end.starts_with(&staged.top) || from.starts_with(end) || end.starts_with(from))
            {
                return Err(self.survey.place.refuse(say!(
                    "The source is, contains or links to {path}, so nothing was changed.",
                    path = self.show(&folder)
                )));
            } else if self.plan.disk.kind(&folder).is_some() {
                if !pick.replace || installed.iter().any(|target: &Target| target.name == *name) {
                    kept.push(self.show(&folder));
                    continue;
                }
                trash::put(self.plan, &folder, name)?;
                record::follow(self.plan)?;
            }
            let (tree, file) = (staged.tree(offer, self.survey.place.language)?, folder.join("SKILL.md"));
            tree.iter()
                .try_for_each(|(path, item)| item.plan_at(self.plan, &paths::tidy(&folder.join(path))))?;
            if pick.rename.is_some() {
                self.set_field(&file, "name", New::Text(name))?;
            }
            let (source, commit, files) = (staged.source.clone(), staged.commit.clone(), record::originals(&tree));
            InstallRecord {
                folder: (&self.plan.disk.real(&folder)).into(),
                source,
                subpath: offer.subpath.clone(),
                name: offer.name.clone(),
                commit,
                files,
            }
            .save(self.plan)?;
            installed.push(Target {
                real: self.plan.disk.real(&file),
                path: file,
                name: name.clone(),
            });
        }
        if installed.is_empty() && !kept.is_empty() {
            return Err(self.survey.place.refuse(say!(
                "{names} already exists, and is kept. Install under another name, or replace it.",
                names = kept.join(", ")
            )));
        }
        kept.into_iter().for_each(|folder| {
            self.plan
                .note(say!("{folder} already exists, and is kept as it is.", folder))
        });
        let scope = (root.starts_with(&self.survey.place.project)
            && !self.survey.place.home.starts_with(&self.survey.place.project))
        .then_some(Scope::Project);
        for &agent in share {
            self.share_targets(&installed, &self.look(agent, scope), scope, false)?;
        }
        self.plan.plan.focus = installed.first().map(|target| target.path.clone());
        Ok(say!(
            "Installed {names} from {source}",
            names = names(&installed),
            source = staged.source.title(&self.survey.place)
        ))
    }

    /// `settled` is keyed by the skill's handle, and then by file.
    pub(super) fn update(
        &mut self,
        upstreams: &[Upstream],
        settled: &BTreeMap<String, BTreeMap<String, Settlement>>,
    ) -> Result<Phrase> {
        let mut updated = Vec::new();
        for (upstream, update) in upstreams
            .iter()
            .filter_map(|upstream| Some((upstream, upstream.update.as_ref()?)))
        {
            let (record, next, theirs) = &**update;
            // The skill may have been edited since the check.
            let mine = tree::read(&record.folder, None, self.survey.place.language)?;
            let merged = merge::files(record, &mine, theirs);
            if !merged.is_empty() {
                updated.push(self.subject(&upstream.skill)?);
                next.save(self.plan)?;
            }
            for (file, merged) in merged {
                let settlement = settled.get(upstream.skill.text()).and_then(|files| files.get(&file));
                let new = match (merged, settlement) {
                    (Merged::Clean(new), _) => new,
                    (Merged::Conflict(_), Some(settlement)) => {
                        settle(&self.survey.place, record, &file, &mine, theirs, settlement)?
                    }
                    (Merged::Conflict(_), None) => {
                        return Err(self.survey.place.refuse(say!(
                            "You and upstream both changed {file} in {name}. Settle that first; the skill is untouched.",
                            file,
                            name = upstream.name
                        )));
                    }
                };
                self.change_item(&record.folder, &file, mine.get(&file), new)?;
            }
        }
        Ok(say!("Updated {names}", names = names(&updated)))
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
                    Some(new) => new.plan_at(self.plan, &path),
                    None => path
                        .ancestors()
                        .skip(1)
                        .take_while(|above| *above != folder)
                        .try_for_each(|above| self.plan.delete_folder_if_empty(above)),
                }
            }
        }
    }

    pub(super) fn export(&mut self, handles: &[Handle], to: &str) -> Result<Phrase> {
        let (to, mut trees) = (
            self.survey.place.resolve(to.trim(), &self.survey.place.home),
            Vec::<(String, Tree)>::new(),
        );
        if to.extension().is_none_or(|ending| ending != "zip") {
            return Err(self.survey.place.refuse(say!("The file's name must end in .zip.")));
        }
        let targets = handles
            .iter()
            .map(|handle| self.survey.target(handle))
            .collect::<Result<Vec<_>>>()?;
        for target in &targets {
            let (whole, own) = (
                self.survey.whole(target),
                Item::File {
                    bytes: self.plan.read(&target.real)?,
                    executable: false,
                },
            );
            let mut tree = if whole == target.real {
                Tree::new()
            } else {
                tree::read(&whole, None, self.survey.place.language)?
            };
            tree.retain(|path, _| !path.eq_ignore_ascii_case("SKILL.md"));
            tree.insert("SKILL.md".into(), own);
            for (path, item) in &tree {
                let content = String::from_utf8_lossy(item.bytes());
                if let Some(secret) = secrets::find(&content).first() {
                    self.plan.note(say!(
                        "{name}/{path}, line {line}, looks like a key or token. It would go into the zip as it is.",
                        path,
                        name = target.name,
                        line = text::line_at(&content, secret.start)
                    ));
                }
            }
            let stem = text::slug(&target.name).unwrap_or_else(|| "skill".into());
            let mut folders = std::iter::once(stem.clone()).chain((2..).map(|number| format!("{stem}-{number}")));
            trees.push((
                folders
                    .find(|folder| trees.iter().all(|(taken, _)| taken != folder))
                    .unwrap_or_default(),
                tree,
            ));
        }
        self.plan
            .create(&to, sources::zip(&trees).map_err(Error::writing(&to))?, false)?;
        Ok(say!(
            "Exported {names} to {path}",
            names = names(&targets),
            path = self.show(&to)
        ))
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
