//! Packing skills into a zip for another machine.

use super::{Work, names};
use crate::base::error::{Error, Result};
use crate::base::language::{Phrase, say};
use crate::base::{secrets, text};
use crate::frontmatter::{Node, standard};
use crate::sources::tree::{self, Item, Links, Tree};
use crate::sources::{self, found};
use crate::survey::{Handle, Target};
use std::collections::HashSet;
use std::path::Path;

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
                self.warn_of_upload(&target.name, &tree);
                let stem = found::folder_for(&target.name, "");
                let mut folders = std::iter::once(stem.clone()).chain((2..).map(|number| format!("{stem}-{number}")));
                let folder = folders.find(|folder| taken.insert(folder.clone()));
                trees.push((folder.unwrap_or_default(), tree));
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

    fn warn_of_upload(&mut self, name: &str, tree: &Tree) {
        let fields = found::fields(&String::from_utf8_lossy(tree[tree::OWN_FILE].bytes()));
        let field = |key| {
            fields
                .as_ref()
                .and_then(|fields| fields.get(key)?.scalar())
                .unwrap_or_default()
        };
        let mut keys: Vec<_> = fields
            .iter()
            .flat_map(Node::entries)
            .map(|(key, _)| key.key())
            .collect();
        // The standard's keys are all that claude.ai's upload takes.
        keys.retain(|key| !standard::KEYS.contains(&key.as_str()));
        let mut causes = Vec::new();
        if !keys.is_empty() {
            causes.push(say!(
                "it has keys beyond the standard's ({keys})",
                keys = keys.join(", ")
            ));
        }
        if !standard::name_faults(field("name")).is_empty() {
            causes.push(say!("its name is not 1 to 64 lower-case letters, digits and hyphens"));
        }
        if standard::description_fault(field("description")).is_some() || field("description").contains(['<', '>']) {
            causes.push(say!(
                "its description is missing, is over 1,024 characters or has angle brackets"
            ));
        }
        for cause in causes {
            self.plan.note(say!(
                "An upload to claude.ai would refuse {name}: {cause}.",
                name,
                cause
            ));
        }
    }

    fn standalone_tree(&mut self, target: &Target) -> Result<Tree> {
        let own = Item::plain(self.plan.read(&target.real)?);
        let whole = self.survey.whole(target);
        let mut tree = Tree::new();
        if whole != target.real {
            tree = tree::read(&whole, Links::Followed, self.survey.place.language)?;
        }
        tree.retain(|path, _| !path.eq_ignore_ascii_case("SKILL.md"));
        tree.insert("SKILL.md".into(), own);

        self.warn_of_secrets(&target.name, &[&whole, &self.survey.extent(&target.real)], &tree);
        Ok(tree)
    }

    /// For files that are about to leave this machine. They were read from the first of the skill's own `folders`.
    pub(super) fn warn_of_secrets(&mut self, name: &str, folders: &[&Path], tree: &Tree) {
        let disk = self.survey.disk.fresh();
        for (path, item) in tree {
            let content = String::from_utf8_lossy(item.bytes());
            if let Some(secret) = secrets::find(&content).first() {
                let line = text::line_at(&content, secret.start);
                self.plan.warn(say!(
                    "{name}/{path}, line {line}, looks like a key or token. It would be copied as it is.",
                    path,
                    name,
                    line
                ));
            }
            // A stranger's skill could link to any of the user's files.
            let real = disk.real(&folders[0].join(path));
            if !folders.iter().any(|folder| real.starts_with(folder)) {
                self.plan.warn(say!(
                    "{name}/{path} links to {target}, which would be copied too.",
                    path,
                    name,
                    target = self.show(&real)
                ));
            }
        }
    }
}
