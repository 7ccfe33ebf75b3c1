//! Plans a link, or the nearest thing to one that this system allows.

use super::planner::Planner;
use super::step::Content;
use crate::base::error::{Error, Result};
use crate::base::language::msg;
use crate::base::paths;
use crate::disk::built_in;
use crate::os::links;
use crate::store::StoredPath;
use std::path::Path;

impl Planner<'_> {
    /// A link with this target as its text. Failing that it is a junction, and failing that a copy.
    pub fn link(&mut self, path: &Path, target: &Path) -> Result<()> {
        let at = self.make_room(path)?;
        let aim = self.disk.real(&paths::parent(&at).join(target));
        let means = links::means(&at, &aim);
        if means.symbolic {
            self.put_link(&at, target);
        } else if means.junction && self.disk.is_folder(&aim) {
            self.put_link(&at, &paths::tidy(&paths::parent(&at).join(target)));
        } else {
            self.copy_in_place_of_link(&at, &aim)?;
        }
        Ok(())
    }

    fn put_link(&mut self, at: &Path, target: &Path) {
        let target = StoredPath::from(&paths::native(target));
        self.put(at, None, Some(Content::Link { target }));
    }

    fn copy_in_place_of_link(&mut self, at: &Path, aim: &Path) -> Result<()> {
        let is_endless = at.starts_with(aim) || self.standing_in.iter().any(|outer| outer == aim);
        if is_endless || !self.disk.exists(aim) {
            self.warn(msg!(
                "{path} is left out: this system cannot make that link, and its target cannot be copied.",
                path = self.env.show(at)
            ));
            return Ok(());
        }
        self.note_copy(at);
        self.standing_in.push(aim.to_owned());
        let copied = self.copy(aim, at);
        self.standing_in.pop();
        copied
    }

    /// Tells the user that `path` will not be the link that they expect.
    pub fn note_copy(&mut self, path: &Path) {
        self.note(msg!(
            "{path} will be a copy, since this system cannot make a link there. It will not follow later edits.",
            path = self.env.show(path)
        ));
    }

    /// Whether `link_to` can lead from `path` to `real`.
    pub fn can_link(&self, path: &Path, real: &Path) -> bool {
        let means = links::means(&self.disk.resolve_parents(path), real);
        means.symbolic || (means.junction && self.disk.is_folder(real))
    }

    /// Links `path` to `real`: by a relative path if both are in the project or both elsewhere in the home.
    pub fn link_to(&mut self, path: &Path, real: &Path) -> Result<()> {
        if built_in::holds(real) {
            return Err(Error::Refused(msg!(
                "A built-in skill can be copied, but not linked to."
            )));
        }
        if !self.can_link(path, real) {
            return Err(Error::Refused(msg!(
                "This system cannot make a link at {path}. Windows links to a single file, or to a network share, only in Developer Mode.",
                path = self.env.show(path)
            )));
        }
        let at = self.disk.resolve_parents(path);
        let home = self.disk.real(&self.env.home);
        let area = |path: &Path| [&self.env.project, &home].iter().position(|top| path.starts_with(top));
        let is_near = area(&at).is_some() && area(&at) == area(real);
        if links::means(&at, real).junction && self.disk.is_folder(real) {
            self.note(msg!("Over SSH and in some terminals, Windows does not let an agent follow a link. A separate copy works there too."));
            self.link(path, real)
        } else if is_near {
            self.link(path, &paths::relative(real, paths::parent(&at)))
        } else {
            self.link(path, real)
        }
    }
}
