//! New skills, from a template or as a copy.

use super::builder::PlanBuilder;
use super::follow::mend_links_inside;
use super::private;
use crate::base::error::{Error, Result};
use crate::base::language::{Phrase, msg};
use crate::base::{paths, text};
use crate::checks::Subject;
use crate::disk::Disk;
use crate::frontmatter::edit::New;
use crate::frontmatter::quote;
use crate::frontmatter::standard::{check_description, check_name};
use crate::os::environment::Environment;
use crate::survey::{Handle, Target};
use std::path::{Path, PathBuf};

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
        body: include_str!("../../templates/minimal.md"),
        files: &[],
    },
    Template {
        id: "steps",
        title: "Step by step",
        purpose: "A procedure, with checks and a way out",
        body: include_str!("../../templates/steps.md"),
        files: &[],
    },
    Template {
        id: "script",
        title: "With a script",
        purpose: "Instructions around a script that does the exact part",
        body: include_str!("../../templates/script.md"),
        files: &[("scripts/run.sh", include_str!("../../templates/run.sh"))],
    },
    Template {
        id: "references",
        title: "With references",
        purpose: "A short guide that points to longer files",
        body: include_str!("../../templates/references.md"),
        files: &[("references/details.md", include_str!("../../templates/details.md"))],
    },
];

fn own_templates_folder(env: &Environment) -> PathBuf {
    env.config_folder().join("templates")
}

/// The user's own templates: each is an ordinary skill folder, and its name is its id.
pub fn own_templates(env: &Environment) -> Vec<PathBuf> {
    let disk = Disk::default();
    let is_template = |folder: &PathBuf| {
        disk.exists(&folder.join("SKILL.md")) && TEMPLATES.iter().all(|built_in| !folder.ends_with(built_in.id))
    };
    disk.folders_in(&own_templates_folder(env))
        .into_iter()
        .filter(is_template)
        .collect()
}

pub(super) fn create(
    builder: &mut PlanBuilder,
    name: &str,
    description: &str,
    root: &Handle,
    template: &str,
) -> Result<Phrase> {
    check_name(name)?;
    check_description(description)?;
    let root = builder.survey.root(root)?;
    super::sets::offer_to_join(builder, &[name.to_owned()], &root, None)?;
    let folder = root.join(name);
    let own = own_templates(&builder.survey.env);
    let file = folder.join("SKILL.md");
    if let Some(occupant) = builder.occupant(&folder)? {
        return Err(Error::Taken(occupant));
    } else if let Some(template) = TEMPLATES.iter().find(|known| known.id == template) {
        let content = format!(
            "---\nname: {}\ndescription: {}\n---\n\n# {name}\n\n{}",
            quote(name),
            quote(description),
            text::with_lf(template.body)
        );
        builder.plan.create(&file, content.into_bytes(), false)?;
        for (path, content) in template.files {
            builder.plan.create(
                &paths::tidy(&folder.join(path)),
                text::with_lf(content).into_bytes(),
                content.starts_with("#!"),
            )?;
        }
    } else if let Some(source) = own.iter().find(|own| paths::file_name(own) == template) {
        copy_into(
            builder,
            &builder.survey.target(&Handle::of(&source.join("SKILL.md")))?,
            &folder,
        )?;
        builder.set_field(&file, "name", New::Text(name))?;
        builder.set_field(&file, "description", New::Text(description))?;
    } else {
        let ids: Vec<_> = TEMPLATES
            .iter()
            .map(|known| known.id.to_owned())
            .chain(own.iter().map(|own| paths::file_name(own)))
            .collect();
        return Err(Error::Refused(msg!(
            "There is no template {template}. Choose from {names}.",
            template,
            names = ids.join(", ")
        )));
    }
    let real = builder.plan.disk.real(&file);
    let findings = Subject::new(builder.survey, &builder.plan.disk, &real, builder.plan.read(&real)?).findings(false);
    findings
        .into_iter()
        .for_each(|finding| builder.plan.note(Phrase::verbatim(finding.message)));
    builder.plan.focus_on(Some(file));
    Ok(msg!("Created {name}", name))
}

pub(super) fn save_template(builder: &mut PlanBuilder, skill: &Handle) -> Result<Phrase> {
    let target = builder.survey.target(skill)?;
    check_name(&target.name)?;
    let is_built_in = TEMPLATES.iter().any(|built_in| built_in.id == target.name);
    let id = if is_built_in {
        format!("my-{}", target.name)
    } else {
        target.name.clone()
    };
    copy_into(builder, &target, &own_templates_folder(&builder.survey.env).join(id))?;
    Ok(msg!("Saved {name} as a template", name = target.name))
}

pub(super) fn duplicate(builder: &mut PlanBuilder, skill: &Handle, name: &str, root: &Handle) -> Result<Phrase> {
    check_name(name)?;
    let target = builder.survey.target(skill)?;
    let root = builder.survey.root(root)?;
    if let Some(occupant) = builder.occupant(&root.join(name))? {
        return Err(Error::Taken(occupant));
    }
    super::sets::offer_to_join(builder, &[name.to_owned()], &root, None)?;
    let file = copy_into(builder, &target, &root.join(name))?;
    builder.set_field(&file, "name", New::Text(name))?;
    builder.plan.focus_on(Some(file));
    Ok(msg!("Copied {old} as {name}", name, old = target.name))
}

/// Copies a skill to `folder`, and returns the copy's file. A loose file gains a folder.
pub(super) fn copy_into(builder: &mut PlanBuilder, target: &Target, folder: &Path) -> Result<PathBuf> {
    let source = builder.survey.content_folder(target);
    if builder.plan.disk.kind(folder).is_some() {
        return Err(Error::Taken(folder.to_owned()));
    } else if source != target.real {
        let private = private::open_to_git(builder, target, &source, folder)?;
        let spared = Vec::from_iter(private.iter().map(|file| source.join(&file.name)));
        builder.plan.copy_without(&source, folder, &spared)?;
        if !private.is_empty() {
            let why = msg!(
                "These are private, and git would commit them there: {files}",
                files = private::listed(&private)
            );
            builder.leave_out_part(target, why, private::private_choice(builder, target));
        }
        let copy = builder.plan.disk.real(folder);
        mend_links_inside(&mut builder.plan, &builder.survey.disk.fresh(), &source, &copy)?;
    }
    let file = folder.join(
        target
            .path
            .file_name()
            .filter(|_| paths::is_skill_md(&target.path) && source != target.real)
            .unwrap_or("SKILL.md".as_ref()),
    );
    // The copy gets a file of its own, or editing it would edit the original.
    if builder.plan.disk.link_target(&file).is_some() {
        builder.plan.delete_file(&file)?;
    }
    if builder.plan.disk.kind(&file).is_none() {
        builder.plan.copy(&target.real, &file)?;
    }
    Ok(file)
}
