//! Gemini CLI: one level deep, the project folder only, and no way to hide a skill.

use super::kit::scan::{self, Scan};
use super::kit::settings::{self, Dialect, Settings, strings};
use super::kit::walk::Walk;
use crate::agents::kit::Basis;
use crate::agents::kit::edits::{self, SettingsEdits};
use crate::agents::kit::{About, Agent, Renaming, Switch};
use crate::disk::Disk;
use crate::model::AgentId;
use std::collections::HashMap;

use crate::base::error::Result;
use crate::base::language::say;
use crate::base::reason::{Code, Reason};
use crate::base::{paths, text};
use crate::disk::Document;
use crate::edit::Planner;
use crate::frontmatter::dialect;
use crate::frontmatter::fence::{self, Fences};
use crate::model::{Root, RootKind, Scope, Skill, Status, View};
use crate::os::place::Place;
use std::path::PathBuf;

pub struct Gemini;

pub const ID: AgentId = AgentId::new("gemini");

const WALK: Walk = Walk {
    depths: 0..=1,
    node_modules: false,
    opens_by_name: true,
    ..Walk::EVERYWHERE
};
const FENCES: Fences = Fences {
    bom: false,
    opens: |line| (line == "---").then_some(3),
    closes: fence::line_start,
    lone_cr: false,
    may_stay_open: false,
};
const DISABLED: [&str; 2] = ["skills", "disabled"];

impl Agent for Gemini {
    fn about(&self) -> &'static About {
        &About {
            id: ID,
            name: "Gemini CLI",
            basis: Basis::Recorded("0.61.0"),
            switch: Switch::EveryCopyOfTheName,
            can_hide: false,
            built_in: &["antigravity-support", "skill-creator"],
            precedence: "In Gemini CLI the project's copy beats yours, and .agents/skills beats .gemini/skills.",
            mcp_add: Some("gemini mcp add --scope user skillscope"),
            listing_notes: &["Gemini CLI has no budget, and no way to keep a loaded skill out of the prompt."],
        }
    }

    fn folder(&self, place: &Place) -> PathBuf {
        base(place, Scope::User).join(".gemini")
    }

    fn own_root(&self, place: &Place, scope: Scope) -> PathBuf {
        base(place, scope).join(".gemini").join("skills")
    }

    fn look(&self, scan: &mut Scan) {
        let place = scan.place;
        let mut files = vec![load_settings(scan, Scope::User)];
        scan.view.trusted = is_trusted(scan, &files[0]);
        if scan.view.trusted && settings_file(place, Scope::Project) != files[0].path {
            files.insert(0, load_settings(scan, Scope::Project));
        }
        if place.project != base(place, Scope::User) {
            scan.root(
                Root::standard(place.project.join(".agents").join("skills"), Scope::Project),
                &WALK,
                read,
            );
            scan.root(
                Root::standard(self.own_root(place, Scope::Project), Scope::Project),
                &WALK,
                read,
            );
        }
        if !scan.view.trusted {
            scan::overrule(
                &mut scan.view.skills,
                Status::Skipped,
                &Reason::at(Code::Untrusted, &trust_file(place)),
            );
        }
        scan.root(Root::shared(&base(place, Scope::User)), &WALK, read);
        scan.root(
            Root::standard(self.own_root(place, Scope::User), Scope::User),
            &WALK,
            read,
        );
        extensions(scan);
        scan.merge_links();
        scan.first_of_each_name_wins();
        // Switching off comes after collisions, so it never brings back a shadowed copy.
        let all_off = files
            .iter()
            .find(|file| file.value["skills"]["enabled"].is_boolean())
            .filter(|file| file.value["skills"]["enabled"] == false);
        let mut names = HashMap::new();
        for file in &files {
            for name in strings(&file.value["skills"]["disabled"]) {
                names.entry(name.to_lowercase()).or_insert((file, name));
            }
        }
        for skill in scan.view.skills.iter_mut().filter(|skill| skill.status.is_loaded()) {
            let named = || {
                names
                    .get(&skill.name.to_lowercase())
                    .map(|(file, name)| file.blame(Code::SwitchedOff, name))
            };
            if let Some(reason) = all_off
                .map(|file| file.blame(Code::SkillsOff, "enabled"))
                .or_else(named)
            {
                skill.judge(Status::Disabled, reason);
            }
        }
        let mut order = scan.listed();
        order.sort_by_key(|&index| std::cmp::Reverse(scan.view.skills[index].root));
        scan.list(&order, |skill| {
            scan::xml_entry(&skill.name, skill.described(), &crate::base::paths::text(&skill.path))
        });
    }

    fn switch_off(&self, edits: &mut SettingsEdits, _: &View, skill: &Skill, scope: Option<Scope>) -> Result<()> {
        let file = settings_file(edits.place, scope.unwrap_or(Scope::User));
        edits.edit(&file, Dialect::Commented, |root| {
            edits::add(root, &DISABLED, &skill.name)
        })
    }

    fn switch_on(&self, edits: &mut SettingsEdits, _: &View, skill: &Skill, scope: Option<Scope>) -> Result<()> {
        let Some(Reason {
            code: Code::SwitchedOff,
            path: Some(file),
            ..
        }) = &skill.reason
        else {
            return Err(self.cannot(edits.place, say!("switch this skill on by itself")));
        };
        if scope == Some(Scope::Project) && *file != settings_file(edits.place, Scope::Project) {
            return Err(self.cannot(
                edits.place,
                say!("switch on for one project a skill that is off for the user"),
            ));
        }
        edits.edit(file, Dialect::Commented, |root| {
            edits::remove(root, &DISABLED, |name| same_name(name, &skill.name))
        })
    }

    fn switches_per_project(&self) -> bool {
        true
    }

    fn projects(&self, disk: &Disk, place: &Place) -> Vec<PathBuf> {
        let registry = Settings::or_empty(disk, &self.folder(place).join("projects.json"));
        [
            &registry.value["projects"],
            &Settings::or_empty(disk, &trust_file(place)).value,
        ]
        .into_iter()
        .flat_map(settings::folder_keys)
        .collect()
    }

    fn follow(&self, plan: &mut Planner, renaming: &Renaming) -> Result<()> {
        let Some((old, new)) = renaming.names else {
            return Ok(());
        };
        edits::editing(plan, |edits| {
            for scope in [Scope::User, Scope::Project] {
                edits.edit_if_usable(&settings_file(edits.place, scope), Dialect::Commented, |root| {
                    edits::rename_entries(root, &DISABLED, renaming, |name| {
                        same_name(name, old).then(|| new.to_owned())
                    });
                })?;
            }
            Ok(())
        })
    }

    fn trust(&self, plan: &mut Planner) -> Result<()> {
        let place = plan.place;
        let grant = |root: &mut _| edits::set(root, &[], &place.project.to_string_lossy(), Some("TRUST_FOLDER".into()));
        edits::editing(plan, |edits| edits.edit(&trust_file(place), Dialect::Commented, grant))
    }
}

fn base(place: &Place, scope: Scope) -> PathBuf {
    if scope == Scope::User {
        place.folder("GEMINI_CLI_HOME", "")
    } else {
        place.project.clone()
    }
}

fn settings_file(place: &Place, scope: Scope) -> PathBuf {
    base(place, scope).join(".gemini").join("settings.json")
}

fn trust_file(place: &Place) -> PathBuf {
    Gemini.folder(place).join("trustedFolders.json")
}

fn same_name(a: &str, b: &str) -> bool {
    a.chars()
        .flat_map(char::to_lowercase)
        .eq(b.chars().flat_map(char::to_lowercase))
}

fn load_settings(scan: &mut Scan, scope: Scope) -> Settings {
    scan.vital_settings(&settings_file(scan.place, scope), Dialect::Commented)
}

fn is_trusted(scan: &mut Scan, user: &Settings) -> bool {
    let place = scan.place;
    let by_variable = place
        .var("GEMINI_CLI_TRUST_WORKSPACE")
        .and_then(|value| value.parse().ok());
    let by_setting = (user.value["security"]["folderTrust"]["enabled"] == false).then_some(true);
    let restricted = (place.var("GEMINI_RESTRICTED_MODE") == Some("true")).then_some(false);
    place
        .trusted
        .or(restricted)
        .or(by_variable)
        .or(by_setting)
        .unwrap_or_else(|| {
            let rules = scan.vital_settings(&trust_file(place), Dialect::Commented).value;
            let covers = |(path, rule): &(&String, &serde_json::Value)| {
                let path = paths::tidy(&place.project.join(path));
                place.project.starts_with(scan.disk.real(if *rule == "TRUST_PARENT" {
                    paths::parent(&path)
                } else {
                    &path
                }))
            };
            let deciding = rules
                .as_object()
                .into_iter()
                .flatten()
                .filter(covers)
                .max_by_key(|(path, _)| path.len());
            deciding.is_some_and(|(_, rule)| rule == "TRUST_FOLDER" || rule == "TRUST_PARENT")
        })
}

fn extensions(scan: &mut Scan) {
    let folder = Gemini.folder(scan.place).join("extensions");
    let enablement = Settings::or_empty(scan.disk, &folder.join("extension-enablement.json"));
    // Gemini puts a slash at both ends, even before a drive's letter.
    let mut project = paths::slashed(&scan.place.project) + "/";
    if !project.starts_with('/') {
        project.insert(0, '/');
    }
    for extension in scan.disk.folders_in(&folder).into_iter().rev() {
        let install = Settings::or_empty(scan.disk, &extension.join(".gemini-extension-install.json")).value;
        let extension = install["source"]
            .as_str()
            .filter(|_| install["type"] == "link")
            .map_or(extension.clone(), |source| extension.join(source));
        let manifest = Settings::or_empty(scan.disk, &extension.join("gemini-extension.json")).value;
        let Some(name) = manifest["name"].as_str() else {
            continue;
        };
        // The last rule for this folder decides. A `!` switches off, and a final `*` takes in subfolders.
        let applies = |rule: &&str| {
            let path = rule.trim_start_matches('!');
            path.strip_suffix('*')
                .map_or(project == path, |above| project.starts_with(above))
        };
        let off = strings(&enablement.value[name]["overrides"])
            .into_iter()
            .rfind(applies)
            .is_some_and(|rule| rule.starts_with('!'));
        let skills = scan.root(
            Root::new(extension.join("skills"), RootKind::Plugin, Scope::User).labelled(name),
            &WALK,
            read,
        );
        if off {
            scan::overrule(skills, Status::Disabled, &enablement.blame(Code::PluginOff, name));
        }
    }
}

fn read(document: &Document, skill: &mut Skill) -> std::result::Result<(), Reason> {
    let range = scan::yaml_range(document, &FENCES)?;
    let fields = dialect::js_yaml(&document.head, range.clone(), &document.yaml(range.clone()));
    if let Some(reason) = fields.as_ref().err().filter(|reason| reason.code == Code::PastLimit) {
        return Err(reason.clone());
    }
    let value = |key| Some(fields.as_ref().ok()?.get(key)?.text()?.to_owned());
    let (name, description) = value("name")
        .zip(value("description"))
        .map_or_else(|| read_lines(&document.head[range]), Ok)?;
    skill.name = name.replace([':', '\\', '/', '<', '>', '*', '?', '"', '|'], "-");
    skill.description = Some(description.into());
    if let Ok(fields) = &fields {
        scan::note_ignored_flag(fields, skill);
    }
    Ok(())
}

/// Gemini's second try: the raw text after each key, at any indent, the last one winning.
fn read_lines(yaml: &str) -> std::result::Result<(String, String), Reason> {
    let (mut name, mut description) = (None, None);
    let mut lines = yaml.lines().peekable();
    while let Some(line) = lines.next().map(text::js_trim) {
        if let Some(value) = line.strip_prefix("name:") {
            name = Some(text::js_trim(value).to_owned());
        } else if let Some(value) = line.strip_prefix("description:") {
            let more =
                std::iter::from_fn(|| lines.next_if(|next| next.starts_with([' ', '\t']) && !next.trim().is_empty()));
            let parts: Vec<_> = std::iter::once(value)
                .chain(more)
                .map(text::js_trim)
                .filter(|part| !part.is_empty())
                .collect();
            description = Some(parts.join(" "));
        }
    }
    Ok((name.ok_or(Code::NoName)?, description.ok_or(Code::NoDescription)?))
}
