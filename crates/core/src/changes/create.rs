//! New skills, from a template, from pasted text or as a copy.

use super::builder::PlanBuilder;
use super::follow::mend_links_inside;
use super::new_from_text::{Pasted, with_frontmatter};
use super::{Start, private, share};
use crate::base::error::{Error, Result};
use crate::base::language::{Phrase, msg};
use crate::base::{paths, text};
use crate::checks::{Fix, HIDES_BUILT_IN, Severity, Subject};
use crate::disk::Disk;
use crate::disk::private::{PrivacyRule, Private};
use crate::frontmatter;
use crate::frontmatter::edit::New;
use crate::frontmatter::standard::{check_description, check_name};
use crate::model::{AgentId, Scope};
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
        purpose: "A procedure, with checks and a fallback",
        body: include_str!("../../templates/steps.md"),
        files: &[],
    },
    Template {
        id: "script",
        title: "With a script",
        purpose: "Instructions, with a script for the steps that must be exact",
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
    start: &Start,
    share: &[AgentId],
) -> Result<Phrase> {
    check_name(name)?;
    let root = builder.survey.root(root)?;
    super::sets::offer_to_join(builder, &[name.to_owned()], &root, None)?;
    let folder = root.join(name);
    if let Some(occupant) = builder.occupant(&folder)? {
        return Err(Error::Taken(occupant));
    }
    let mut file = folder.join("SKILL.md");
    match start {
        Start::Template(id) => {
            check_description(description)?;
            from_template(builder, id, &folder)?;
        }
        Start::Skill(skill) => file = from_skill(builder, &builder.survey.target(skill)?, &folder)?,
        Start::Markdown(pasted) => from_markdown(builder, pasted, &file)?,
    }
    builder.set_field(&file, "name", New::Text(name))?;
    let given = frontmatter::field(&builder.plan.read(&file)?, "description").filter(|_| description.is_empty());
    let description = given.as_deref().unwrap_or(description);
    check_description(description)?;
    if given.is_none() {
        builder.set_field(&file, "description", New::Text(description))?;
    }

    builder.made.push(builder.plan.disk.real(&folder));
    let target = Target {
        real: builder.plan.disk.real(&file),
        path: file,
        name: name.to_owned(),
    };
    let bytes = builder.plan.read(&target.real)?;
    for finding in Subject::new(builder.survey, &builder.plan.disk, &target.real, bytes).findings(false) {
        match finding.severity {
            _ if finding.code == HIDES_BUILT_IN => {}
            Severity::Hint => builder.plan.note(Phrase::verbatim(finding.message)),
            _ => builder.plan.warn(Phrase::verbatim(finding.message)),
        }
    }
    builder.warn_of_built_in_name(name);
    let scope = builder.survey.env.is_in_project(&root).then_some(Scope::Project);
    for &agent in share {
        share::link_new(builder, agent, std::slice::from_ref(&target), scope)?;
    }
    if share.is_empty() {
        note_who_lacks(builder, &target, scope);
    }
    builder.plan.focus_on(Some(target.path));
    Ok(msg!("Created {name}", name))
}

fn note_who_lacks(builder: &mut PlanBuilder, target: &Target, scope: Option<Scope>) {
    let mut lacking = builder.survey.targets_in(scope.unwrap_or(Scope::User));
    lacking.retain(|agent| {
        builder
            .scan(*agent, scope)
            .skill(&target.real)
            .is_none_or(|skill| !skill.is_reached())
    });
    if !lacking.is_empty() {
        let agents = Vec::from_iter(lacking.iter().map(|agent| agent.name())).join(", ");
        builder.plan.note(msg!(
            "Until it is shared with them, these do not get it: {agents}.",
            agents
        ));
    }
}

/// The other skill's private files are its own.
fn from_skill(builder: &mut PlanBuilder, target: &Target, folder: &Path) -> Result<PathBuf> {
    let source = builder.survey.content_folder(target);
    let choice = private::private_choice(builder, target);
    if choice.is_none() || source == target.real {
        return copy_into(builder, target, folder);
    }
    let private = PrivacyRule::new(&builder.plan.disk.fresh(), &source).all()?;
    if !private.is_empty() {
        let why = msg!(
            "These are private, and are not copied: {files}",
            files = private::listed(&private)
        );
        builder.leave_out_part(target, why, choice);
    }
    copy_sparing(builder, target, folder, &private)
}

/// A model or a web page often gives frontmatter that is not quite YAML. The checks' fixes mend what they can.
fn from_markdown(builder: &mut PlanBuilder, pasted: &str, file: &Path) -> Result<()> {
    let pasted = Pasted::new(pasted);
    let target = Target::at(file.to_owned(), &paths::folder_name(file));
    let choice = builder.batch.unticked("whole", &target, msg!("Keep all of it"));
    let mut text = with_frontmatter(if choice.is_some() {
        pasted.skill()
    } else {
        &pasted.whole
    })?;
    if choice.is_some() && !pasted.around().is_empty() {
        let why = msg!(
            "Only the skill in this text is taken, and not the words around it: {words}",
            words = text::cut(&pasted.around(), 200, "…")
        );
        builder.leave_out_part(&target, why, choice);
    }
    loop {
        let subject = Subject::new(builder.survey, &builder.plan.disk, file, text.clone().into_bytes());
        let fix = subject
            .hits()
            .filter(|_| subject.fault.is_some())
            .find_map(|(_, hit)| hit.fix);
        let Some((_, Fix::Text(fixed))) = fix else {
            return builder.plan.create(file, text.into_bytes(), false);
        };
        text = fixed;
    }
}

fn from_template(builder: &mut PlanBuilder, id: &str, folder: &Path) -> Result<()> {
    let own = own_templates(&builder.survey.env);
    if let Some(template) = TEMPLATES.iter().find(|known| known.id == id) {
        let content = with_frontmatter(&format!(
            "# {}\n\n{}",
            paths::file_name(folder),
            text::with_lf(template.body)
        ))?;
        builder
            .plan
            .create(&folder.join("SKILL.md"), content.into_bytes(), false)?;
        for (path, content) in template.files {
            builder.plan.create(
                &paths::tidy(&folder.join(path)),
                text::with_lf(content).into_bytes(),
                content.starts_with("#!"),
            )?;
        }
    } else if let Some(source) = own.iter().find(|own| paths::file_name(own) == id) {
        copy_into(
            builder,
            &builder.survey.target(&Handle::of(&source.join("SKILL.md")))?,
            folder,
        )?;
    } else {
        let ids: Vec<_> = TEMPLATES
            .iter()
            .map(|known| known.id.to_owned())
            .chain(own.iter().map(|own| paths::file_name(own)))
            .collect();
        return Err(Error::Refused(msg!(
            "There is no template {template}. Choose from {names}.",
            template = id,
            names = ids.join(", ")
        )));
    }
    Ok(())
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
    builder.made.push(builder.plan.disk.real(&root.join(name)));
    builder.set_field(&file, "name", New::Text(name))?;
    builder.warn_of_built_in_name(name);
    builder.plan.focus_on(Some(file));
    Ok(msg!("Copied {old} as {name}", name, old = target.name))
}

/// Copies a skill to `folder`, and returns the copy's file. A loose file gains a folder.
pub(super) fn copy_into(builder: &mut PlanBuilder, target: &Target, folder: &Path) -> Result<PathBuf> {
    let private = private::open_to_git(builder, target, &builder.survey.content_folder(target), folder)?;
    let file = copy_sparing(builder, target, folder, &private)?;
    if !private.is_empty() {
        let why = msg!(
            "These are private, and git would commit them there: {files}",
            files = private::listed(&private)
        );
        builder.leave_out_part(target, why, private::private_choice(builder, target));
    }
    Ok(file)
}

fn copy_sparing(builder: &mut PlanBuilder, target: &Target, folder: &Path, private: &[Private]) -> Result<PathBuf> {
    let source = builder.survey.content_folder(target);
    if builder.plan.disk.kind(folder).is_some() {
        return Err(Error::Taken(folder.to_owned()));
    } else if source != target.real {
        let spared = Vec::from_iter(private.iter().map(|file| source.join(&file.name)));
        builder.plan.copy_without(&source, folder, &spared)?;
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
