//! New skills, from a template or as a copy.

use super::{Work, check_name};
use crate::agents::standard;
use crate::error::{Error, Result};
use crate::frontmatter::edit::New;
use crate::frontmatter::quote;
use crate::survey::Handle;
use crate::{paths, text};
use std::path::Path;

pub struct Template {
    pub id: &'static str,
    pub title: &'static str,
    pub purpose: &'static str,
    body: &'static str,
    /// Files beside `SKILL.md`. Those that start with `#!` can be run.
    files: &'static [(&'static str, &'static str)],
}

pub const TEMPLATES: [Template; 4] = [
    Template {
        id: "minimal",
        title: "Minimal",
        purpose: "A heading and a few lines of advice",
        body: include_str!("../../../templates/minimal.md"),
        files: &[],
    },
    Template {
        id: "steps",
        title: "Step by step",
        purpose: "A procedure, with checks and a way out",
        body: include_str!("../../../templates/steps.md"),
        files: &[],
    },
    Template {
        id: "script",
        title: "With a script",
        purpose: "Instructions around a script that does the exact part",
        body: include_str!("../../../templates/script.md"),
        files: &[("scripts/run.sh", include_str!("../../../templates/run.sh"))],
    },
    Template {
        id: "references",
        title: "With references",
        purpose: "A short guide that points to longer files",
        body: include_str!("../../../templates/references.md"),
        files: &[("references/details.md", include_str!("../../../templates/details.md"))],
    },
];

impl Work<'_, '_> {
    pub(super) fn create(&mut self, name: &str, description: &str, root: &Handle, template: &str) -> Result<String> {
        check_name(name)?;
        if text::js_trim(description).is_empty() {
            return Err(Error::Refused(
                "A skill needs a description: it is all that the model sees when it chooses.".into(),
            ));
        }
        standard::description_fault(description).map_or(Ok(()), |fault| Err(Error::Invalid(fault)))?;
        let ids = || TEMPLATES.map(|template| template.id).join(", ");
        let template = TEMPLATES
            .iter()
            .find(|known| known.id == template)
            .ok_or_else(|| Error::Refused(format!("There is no template {template}. Choose from {}.", ids())))?;
        let folder = self.survey.root(root)?.join(name);
        if self.plan.disk.kind(&folder).is_some() {
            return Err(Error::Taken(folder));
        }
        let (file, body) = (folder.join("SKILL.md"), text::with_lf(template.body));
        let content =
            format!("---\nname: {}\ndescription: {}\n---\n\n# {name}\n\n{body}", quote(name), quote(description));
        self.plan.create(&file, content.into_bytes(), false)?;
        for (path, content) in template.files {
            self.plan.create(
                &paths::tidy(&folder.join(path)),
                text::with_lf(content).into_bytes(),
                content.starts_with("#!"),
            )?;
        }
        self.plan.plan.focus = Some(file);
        Ok(format!("Created {name}"))
    }

    pub(super) fn duplicate(&mut self, skill: &Handle, name: &str, root: &Handle) -> Result<String> {
        check_name(name)?;
        let target = self.survey.target(skill)?;
        let file = self.copy_into(&target.real, &self.survey.root(root)?.join(name))?;
        self.set_field(&file, "name", New::Text(name))?;
        self.plan.plan.focus = Some(file);
        Ok(format!("Copied {} as {name}", target.name))
    }

    /// Copies a skill to `folder`, and returns the copy's file. A loose file gains a folder.
    pub(super) fn copy_into(&mut self, real: &Path, folder: &Path) -> Result<std::path::PathBuf> {
        let extent = self.survey.extent(real);
        if self.plan.disk.kind(folder).is_some() {
            return Err(Error::Taken(folder.to_owned()));
        }
        if extent == real {
            return self.plan.copy(real, &folder.join("SKILL.md")).map(|()| folder.join("SKILL.md"));
        }
        self.plan.copy(&extent, folder)?;
        self.mend_links_inside(&extent, &self.plan.disk.real(folder))?;
        Ok(folder.join(real.file_name().unwrap_or_default()))
    }
}
