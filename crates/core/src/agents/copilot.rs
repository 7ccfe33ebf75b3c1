//! GitHub Copilot CLI: the strictest reader. One value of the wrong type drops the whole skill.

use super::kit::scan::{self, Scan};
use super::kit::settings::{Dialect, strings};
use super::kit::walk::Walk;
use crate::agents::kit::Basis;
use crate::agents::kit::edits::{self, SettingsEdits};
use crate::agents::kit::{About, Agent, Renaming, Switch};
use crate::frontmatter::standard::{DESCRIPTION_LIMIT, NAME_LIMIT};
use crate::model::AgentId;
use std::collections::HashSet;

use crate::base::error::Result;
use crate::base::language::say;
use crate::base::reason::{Code, Reason};
use crate::base::{paths, text};
use crate::disk::{Disk, Document};
use crate::edit::Planner;
use crate::frontmatter::fence::{self, Fences};
use crate::frontmatter::{HIDE_KEY, Node, Value, dialect};
use crate::model::{Budget, PromptEntry, Root, RootKind, Scope, Skill, Status, View};
use crate::os::place::Place;
use std::path::PathBuf;

pub struct Copilot;

pub const ID: AgentId = AgentId::new("copilot");

const SKILLS: Walk = Walk {
    stops_at_skill: true,
    ..Walk::EVERYWHERE
};
const COMMANDS: Walk = Walk {
    depths: usize::MAX..=usize::MAX,
    loose: Some(0..=0),
    ..Walk::EVERYWHERE
};
const FENCES: Fences = Fences {
    bom: true,
    opens: fence::whole_line,
    closes: |line| fence::whole_line(line).map(|_| 0),
    lone_cr: false,
    may_stay_open: false,
};
const DISABLED: [&str; 1] = ["disabledSkills"];
/// In characters of entries.
const BUDGET: usize = 15_000;

impl Agent for Copilot {
    fn about(&self) -> &'static About {
        &About {
            id: ID,
            name: "Copilot CLI",
            basis: Basis::Recorded("1.0.102"),
            switch: Switch::EveryCopyOfTheName,
            can_hide: true,
            built_in: &["customize-cloud-agent", "github-pr-media"],
            precedence: "Copilot CLI keeps the first copy: the project's .github, .agents and .claude folders, then yours.",
            mcp_add: Some("copilot mcp add skillscope --"),
            listing_notes: &[
                "Past about 15,000 characters of entries, Copilot CLI sends the remaining skills as bare names.",
            ],
        }
    }

    fn folder(&self, place: &Place) -> PathBuf {
        place.folder("COPILOT_HOME", ".copilot")
    }

    fn own_root(&self, place: &Place, scope: Scope) -> PathBuf {
        if scope == Scope::User {
            self.folder(place)
        } else {
            place.project.join(".github")
        }
        .join("skills")
    }

    fn look(&self, scan: &mut Scan) {
        let (disk, place) = (scan.disk, scan.place);
        let settings = scan.settings(&settings_file(place), Dialect::Commented);
        let (ancestors, home) = (scan.up_to_git_root(), disk.real(&place.home));
        let in_project = |name: &'static str| {
            ancestors
                .iter()
                .map(move |folder| Root::standard(folder.join(name).join("skills"), Scope::Project))
        };
        let mut roots: Vec<_> = [".github", ".agents", ".claude"]
            .into_iter()
            .flat_map(in_project)
            .collect();
        roots.push(Root::standard(self.own_root(place, Scope::User), Scope::User));
        roots.extend((self.folder(place) == place.home.join(".copilot")).then(|| Root::shared(&place.home)));
        let from_variable = place
            .var("COPILOT_SKILLS_DIRS")
            .into_iter()
            .flat_map(|list| list.split(','))
            .map(str::trim);
        let extra = strings(&settings.value["skillDirectories"])
            .into_iter()
            .chain(from_variable);
        roots.extend(
            extra.map(|entry| Root::new(place.resolve(entry, &place.project), RootKind::Settings, Scope::User)),
        );
        roots.extend(ancestors.iter().map(|folder| {
            Root::new(
                folder.join(".claude").join("commands"),
                RootKind::Commands,
                Scope::Project,
            )
        }));
        // On the way up from a project, the home's `.github` counts and its other folders do not.
        let is_the_homes = |root: &Root| {
            [".agents", ".claude"]
                .iter()
                .any(|name| paths::parent(&root.path) == home.join(name))
        };
        roots.retain(|root| root.scope == Scope::User || !is_the_homes(root));
        for root in roots {
            let walk = if root.kind == RootKind::Commands {
                &COMMANDS
            } else {
                &SKILLS
            };
            scan.root(root, walk, |document: &_, skill: &mut Skill| {
                read(disk, document, skill)
            });
        }
        scan.merge_links();
        scan.first_of_each_name_wins();
        let disabled: HashSet<_> = strings(&settings.value[DISABLED[0]]).into_iter().collect();
        for skill in scan
            .view
            .skills
            .iter_mut()
            .filter(|skill| skill.status.is_loaded() && disabled.contains(skill.name.as_str()))
        {
            skill.judge(Status::Disabled, settings.blame(Code::SwitchedOff, &skill.name));
        }
        write_listing(scan);
    }

    fn switch_off(&self, edits: &mut SettingsEdits, _: &View, skill: &Skill, scope: Option<Scope>) -> Result<()> {
        if scope == Some(Scope::Project) {
            return Err(self.cannot(
                edits.place,
                say!("switch a skill off for one project: it still sends such a skill to the model"),
            ));
        }
        edits.edit(&settings_file(edits.place), Dialect::Commented, |root| {
            edits::add(root, &DISABLED, &skill.name)
        })
    }

    fn switch_on(&self, edits: &mut SettingsEdits, _: &View, skill: &Skill, scope: Option<Scope>) -> Result<()> {
        if scope == Some(Scope::Project) {
            return Err(self.cannot(edits.place, say!("switch a skill on for one project")));
        }
        edits.edit(&settings_file(edits.place), Dialect::Commented, |root| {
            edits::remove(root, &DISABLED, |name| name == skill.name)
        })
    }

    fn follow(&self, plan: &mut Planner, renaming: &Renaming) -> Result<()> {
        let Some((old, new)) = renaming.names else {
            return Ok(());
        };
        edits::editing(plan, |edits| {
            edits.edit_if_usable(&settings_file(edits.place), Dialect::Commented, |root| {
                edits::rename_entries(root, &DISABLED, renaming, |name| (name == old).then(|| new.to_owned()));
            })
        })
    }
}

fn settings_file(place: &Place) -> PathBuf {
    Copilot.folder(place).join("settings.json")
}

fn read(disk: &Disk, document: &Document, skill: &mut Skill) -> std::result::Result<(), Reason> {
    let is_command = !paths::is_skill_md(&skill.path);
    let range = scan::yaml_range(document, &FENCES).or_else(|reason| {
        if is_command && reason.code == Code::NoFrontmatter {
            Ok(0..0)
        } else {
            Err(reason)
        }
    })?;
    let parsed = document.yaml(range.clone());
    parsed
        .as_ref()
        .as_ref()
        .ok()
        .and_then(|yaml| yaml.repeated.clone())
        .map_or(Ok(()), Err)?;
    let fields = dialect::libyaml(&document.head, range, &parsed)?;
    if !matches!(fields.value, Value::Map(_) | Value::Null) {
        skill
            .warnings
            .push(Reason::from(Code::FrontmatterDiscarded).line(fields.line));
    }
    for (key, node) in fields.entries() {
        let fits = match (key.text().unwrap_or_default(), &node.value) {
            ("argument-hint", Value::Null) => true,
            ("allowed-tools", Value::List(items)) => items.iter().all(|item| item.text().is_some()),
            ("name" | "description" | "argument-hint" | "allowed-tools", _) => node.text().is_some(),
            (HIDE_KEY | "user-invocable", value) => matches!(value, Value::Bool(_)),
            _ => true,
        };
        if !fits {
            return Err(scan::wrong_type(&fields, &key.key()));
        }
    }
    let fault = |code, key| Reason::from(code).line(fields.line_of(key));
    match fields.get("name").and_then(Node::text) {
        Some(name) => skill.name = name.trim().to_owned(),
        None if is_command => skill.name = paths::file_name(&skill.path.with_extension("")),
        None => {}
    }
    let name = &skill.name;
    if !name.starts_with(|c: char| c.is_ascii_alphanumeric())
        || !name.chars().all(|c| c.is_ascii_alphanumeric() || "-_.: ".contains(c))
    {
        return Err(fault(Code::NameCharacters, "name"));
    }
    if name.len() > NAME_LIMIT {
        return Err(fault(Code::NameTooLong, "name").detail(name.len()));
    }
    skill.name = name.split_whitespace().collect::<Vec<_>>().join("-");
    let description = fields
        .get("description")
        .and_then(Node::text)
        .map_or_else(|| opening(disk, skill), |text| text.trim().to_owned());
    if text::js_len(&description) > DESCRIPTION_LIMIT {
        return Err(fault(Code::DescriptionTooLong, "description").detail(text::js_len(&description)));
    }
    skill.description = Some(description.into());
    if fields.get(HIDE_KEY).is_some_and(Node::is_true) {
        skill.judge(Status::Hidden, fault(Code::HideFlag, HIDE_KEY));
    }
    Ok(())
}

/// What stands in for a missing description: the body without its heading.
fn opening(disk: &Disk, skill: &Skill) -> String {
    let file = disk.read_text(&skill.real).unwrap_or_default();
    let lines = fence::body(&file)
        .lines()
        .map(str::trim)
        .skip_while(|line| line.is_empty() || line.starts_with('#'));
    text::cut(
        &lines
            .filter(|line| !line.is_empty())
            .take(3)
            .collect::<Vec<_>>()
            .join(" "),
        DESCRIPTION_LIMIT,
        "",
    )
}

fn write_listing(scan: &mut Scan) {
    let limit = scan
        .place
        .var("SKILL_CHAR_BUDGET")
        .and_then(|limit| limit.parse().ok())
        .unwrap_or(BUDGET);
    let (mut needed, mut has_room) = (0, true);
    for (position, index) in scan.listed().into_iter().enumerate() {
        let skill = &mut scan.view.skills[index];
        let location = if scan.view.roots[skill.root].scope == Scope::Project {
            "project"
        } else {
            "user"
        };
        let (name, description) = (text::escape_xml(&skill.name), text::escape_xml(skill.described()));
        let mut entry = format!(
            "<skill>\n  <name>{name}</name>\n  <description>{description}</description>\n  <location>{location}</location>\n</skill>\n"
        );
        skill.claim = text::js_len(&entry) as u32;
        needed += text::js_len(&entry);
        if needed > limit {
            entry = if std::mem::take(&mut has_room) {
                name
            } else {
                format!(", {name}")
            };
            skill.judge(Status::Listed, Code::NoRoom);
        }
        skill.entry = Some(PromptEntry::new(position, entry, scan.in_full));
    }
    if !has_room {
        scan.view.frame.1.insert(0, '\n');
    }
    scan.view.budget = Some(Budget {
        needed,
        limit,
        bundled: 0,
    });
}
