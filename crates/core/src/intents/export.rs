//! Packing skills into a zip for another machine.

use super::{Work, names};
use crate::base::error::{Error, Result};
use crate::base::language::{Phrase, say};
use crate::base::{secrets, text};
use crate::sources;
use crate::sources::tree::{self, Item, Links, Tree};
use crate::survey::{Handle, Target};
use std::collections::HashSet;

impl Work<'_> {
    pub(super) fn export(&mut self, handles: &[Handle], to: &str) -> Result<Phrase> {
        let to = self.survey.place.resolve(to.trim(), &self.survey.place.home);
        if to.extension().is_none_or(|ending| ending != "zip") {
            return Err(self.refuse(say!("The file's name must end in .zip.")));
        }
        let targets = self.members(handles)?;
        let mut trees = Vec::new();
        let mut taken = HashSet::new();
        for target in &targets {
            if let Some(tree) = self.attempt(target, |work| work.standalone_tree(target))? {
                let stem = text::slug(&target.name).unwrap_or_else(|| "skill".into());
                let mut folders = std::iter::once(stem.clone()).chain((2..).map(|number| format!("{stem}-{number}")));
                trees.push((
                    folders.find(|folder| taken.insert(folder.clone())).unwrap_or_default(),
                    tree,
                ));
            }
        }
        if !trees.is_empty() {
            self.plan
                .create(&to, sources::zip(&trees).map_err(Error::writing(&to))?, false)?;
        }
        Ok(say!(
            "Exported {names} to {path}",
            names = names(&targets),
            path = self.show(&to)
        ))
    }

    fn standalone_tree(&mut self, target: &Target) -> Result<Tree> {
        let own = Item::File {
            bytes: self.plan.read(&target.real)?,
            executable: false,
        };
        let whole = self.survey.whole(target);
        let mut tree = Tree::new();
        if whole != target.real {
            tree = tree::read(&whole, Links::Followed, self.survey.place.language)?;
        }
        tree.retain(|path, _| !path.eq_ignore_ascii_case("SKILL.md"));
        tree.insert("SKILL.md".into(), own);

        let disk = self.survey.disk.fresh();
        let own_folder = self.survey.extent(&target.real);
        for (path, item) in &tree {
            let content = String::from_utf8_lossy(item.bytes());
            if let Some(secret) = secrets::find(&content).first() {
                let line = text::line_at(&content, secret.start);
                self.plan.note(say!(
                    "{name}/{path}, line {line}, looks like a key or token. It would go into the zip as it is.",
                    path,
                    name = target.name,
                    line
                ));
            }
            // A stranger's skill could link to any of the user's files.
            let real = disk.real(&whole.join(path));
            if !real.starts_with(&whole) && !real.starts_with(&own_folder) {
                self.plan.note(say!(
                    "{name}/{path} links to {target}, which would go into the zip.",
                    path,
                    name = target.name,
                    target = self.show(&real)
                ));
            }
        }
        Ok(tree)
    }
}
