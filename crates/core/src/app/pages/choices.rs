//! What a new skill can start from, and where a skill can go.

use crate::base::error::Result;
use crate::base::language::msg;
use crate::base::paths;
use crate::changes::{Start, TEMPLATES, new_from_text, own_templates};
use crate::frontmatter;
use crate::model::{AgentId, Root, RootKind, Scope};
use crate::os::environment::Environment;
use crate::sources::checkout::Checkout;
use crate::store::shelf::Shelf;
use crate::survey::{Handle, Survey};
use serde::Serialize;
use ts_rs::TS;

#[derive(Serialize, TS)]
pub struct Choices {
    templates: Vec<TemplateChoice>,
    roots: Vec<RootChoice>,
}

#[derive(Serialize, TS)]
pub struct TemplateChoice {
    id: String,
    title: String,
    purpose: String,
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct RootChoice {
    root: Handle,
    title: String,
    path: String,
    readers: Vec<AgentId>,
    /// The agents for which this is the one place for installs.
    installs_for: Vec<AgentId>,
    /// The agents that keep what the user makes apart from installs, and keep it here.
    made_for: Vec<AgentId>,
    /// The names of what is in it.
    taken: Vec<String>,
}

pub fn of(survey: &Survey) -> Choices {
    let mut destinations = survey.destinations();
    destinations.sort_by_key(|(root, _)| (root.kind != RootKind::Shared, !root.exists));
    let choice = |(root, readers)| root_choice(survey, &root, readers);
    Choices {
        templates: templates(&survey.env),
        roots: destinations.into_iter().map(choice).collect(),
    }
}

fn root_choice(survey: &Survey, root: &Root, readers: Vec<AgentId>) -> RootChoice {
    let env = &survey.env;
    let mut choice = RootChoice {
        root: Handle::of(&root.path),
        title: env.translate(root.heading()),
        path: env.show(&root.path),
        readers,
        installs_for: Vec::new(),
        made_for: Vec::new(),
        taken: Vec::new(),
    };
    for agent in AgentId::built_in() {
        let Some(installs) = agent.rules().install_root(env) else {
            continue;
        };
        if installs == root.path {
            choice.installs_for.push(agent);
        }
        if agent.rules().own_root(env, Scope::User) == root.path {
            choice.made_for.push(agent);
        }
    }
    // The folder may not be there yet. These names are only a hint, and the plan refuses one that is taken.
    if let Ok(entries) = survey.disk.list(&survey.disk.real(&root.path)) {
        choice.taken = entries
            .iter()
            .map(|entry| entry.name.to_string_lossy().into())
            .collect();
    }
    let shelved = survey.disk.folders_in(&Shelf::folder(env));
    let shelved = shelved.iter().filter(|_| root.scope == Scope::User);
    choice
        .taken
        .extend(shelved.map(|folder| crate::base::paths::file_name(folder)));
    choice
}

fn templates(env: &Environment) -> Vec<TemplateChoice> {
    let built_in = TEMPLATES.map(|template| TemplateChoice {
        id: template.id.into(),
        title: env.language.local(template.title).into(),
        purpose: env.language.local(template.purpose).into(),
    });
    let own = own_templates(env).into_iter().map(|folder| TemplateChoice {
        id: paths::file_name(&folder),
        title: paths::file_name(&folder),
        purpose: env.translate(msg!("Your own, from {path}", path = env.show_from_home(&folder))),
    });
    built_in.into_iter().chain(own).collect()
}

#[derive(Serialize, TS)]
pub struct Inherited {
    name: String,
    description: String,
}

pub fn inherited(survey: &Survey, start: &Start) -> Result<Inherited> {
    let file = match start {
        Start::Template(_) => Vec::new(),
        Start::Skill(skill) => survey
            .disk
            .fresh()
            .read(&survey.target(skill)?.real)
            .unwrap_or_default(),
        Start::Markdown(pasted) => new_from_text::Pasted::new(pasted).skill().into(),
    };
    let field = |key| frontmatter::field(&file, key).unwrap_or_default().trim().to_owned();
    Ok(Inherited {
        name: if matches!(start, Start::Skill(_)) {
            String::new()
        } else {
            field("name")
        },
        description: field("description"),
    })
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Handover {
    /// As people read it.
    folder: String,
    install_line: String,
    has_remote: bool,
}

pub fn handover(survey: &Survey, skill: &Handle, to: &str) -> Result<Option<Handover>> {
    let target = survey.target(skill)?;
    let checkout = match to.trim() {
        "" => Checkout::likeliest(survey, &target)?,
        to => Some(Checkout::at(survey, to)?),
    };
    let name = frontmatter::field(&survey.disk.fresh().read(&target.real).unwrap_or_default(), "name");
    Ok(checkout.map(|checkout| Handover {
        folder: survey.env.show_from_home(&checkout.top),
        has_remote: checkout.has_remote(),
        install_line: checkout.install_line(name.as_ref().unwrap_or(&target.name)),
    }))
}

/// The skills that a new one can start from, each with its name and its folder.
pub fn originals(survey: &Survey) -> Vec<(Handle, String, String)> {
    let mut skills = survey.skills_on_disk_where(|_, skill| skill.status.is_accepted());
    skills.sort_by(|one, other| one.name.cmp(&other.name));
    let shown = |skill: crate::survey::Target| {
        (
            Handle::of(&skill.path),
            skill.name,
            survey.env.show(paths::parent(&skill.path)),
        )
    };
    skills.into_iter().map(shown).collect()
}
