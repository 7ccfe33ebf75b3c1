//! OpenCode: reads nearly everything, at any depth, and picks among namesakes at random.

mod logs;
mod permissions;

use crate::agents::kit::Basis;
use crate::agents::kit::edits::{self, SettingsEdits};
use crate::agents::kit::program::Program;
use crate::agents::kit::scan::{self, Scan};
use crate::agents::kit::settings::{Dialect, Settings, strings};
use crate::agents::kit::walk::Walk;
use crate::agents::kit::{About, Agent, Renaming, Switch};
use crate::disk::Disk;
use crate::frontmatter;
use crate::model::AgentId;
use permissions::Permissions;
use std::collections::HashSet;

use crate::agents::kit::logs::Logs;
use crate::base::error::Result;
use crate::base::language::say;
use crate::base::reason::{Code, Reason};
use crate::base::text;
use crate::disk::Document;
use crate::edit::Planner;
use crate::frontmatter::fence::{self, Fences};
use crate::frontmatter::{dialect, repair};
use crate::model::{Root, RootKind, Scope, Skill, Status, View};
use crate::os::place::Place;
use crate::os::platform;
use serde_json::{Value, json};
use std::path::{Path, PathBuf};

pub struct OpenCode;

pub const ID: AgentId = AgentId::new("opencode");

/// In other agents' folders it enters dot folders too.
const BORROWED: Walk = Walk {
    dot_folders: true,
    ..Walk::EVERYWHERE
};
const FENCES: Fences = Fences {
    bom: true,
    opens: |line| matches!(line.strip_prefix("---")?.trim(), "" | "yaml" | "yml").then_some(line.len()),
    closes: fence::line_start,
    lone_cr: false,
    may_stay_open: true,
};
const PERMISSIONS: [&str; 2] = ["permission", "skill"];
const CONFIG_NAMES: [&str; 2] = ["opencode.json", "opencode.jsonc"];

impl Agent for OpenCode {
    fn about(&self) -> &'static About {
        &About {
            id: ID,
            name: "OpenCode",
            basis: Basis::Recorded("1.19.5"),
            switch: Switch::EveryCopyOfTheName,
            can_hide: false,
            built_in: &["customize-opencode"],
            precedence: "OpenCode reads all copies at once and keeps whichever finishes last, so the winner changes from run to run.",
            mcp_add: Some("opencode mcp add skillscope --"),
            listing_notes: &["OpenCode has no budget. Where copies contest a name, the first stands in for them here."],
        }
    }

    fn folder(&self, place: &Place) -> PathBuf {
        place.folder("XDG_CONFIG_HOME", ".config").join("opencode")
    }

    fn program(&self) -> Option<Program> {
        Some(Program {
            command: "opencode",
            package: "opencode-ai",
        })
    }

    fn admin_folder(&self, place: &Place) -> Option<PathBuf> {
        let windows = format!(r"{}\opencode", place.var("ProgramData").unwrap_or(r"C:\ProgramData"));
        Some(place.system_path(platform::pick(
            "/etc/opencode",
            "/Library/Application Support/opencode",
            &windows,
        )))
    }

    fn own_root(&self, place: &Place, scope: Scope) -> PathBuf {
        if scope == Scope::User {
            self.folder(place)
        } else {
            place.project.join(".opencode")
        }
        .join("skills")
    }

    fn read(&self, _: &Disk, document: &Document, skill: &mut Skill) -> std::result::Result<(), Reason> {
        read(document, skill)
    }

    fn look(&self, scan: &mut Scan) {
        let place = scan.place;
        let ancestors = scan.up_to_git_root();
        let files = layers(scan, &ancestors);
        let no_claude = place.flag("OPENCODE_DISABLE_CLAUDE_CODE_SKILLS") || place.flag("OPENCODE_DISABLE_CLAUDE_CODE");
        let borrowed: Vec<_> = [".agents", ".claude"]
            .into_iter()
            .filter(|name| !place.flag("OPENCODE_DISABLE_EXTERNAL_SKILLS") && (*name == ".agents" || !no_claude))
            .collect();
        for folder in ancestors.iter().filter(|folder| **folder != place.home) {
            for name in &borrowed {
                scan.root(
                    Root::standard(folder.join(name).join("skills"), Scope::Project),
                    &BORROWED,
                    read,
                );
            }
        }
        for (folder, scope) in own_folders(place, &ancestors) {
            for name in ["skills", "skill"] {
                scan.root(Root::standard(folder.join(name), scope), &Walk::EVERYWHERE, read);
            }
        }
        for name in borrowed {
            let root = if name == ".agents" {
                Root::shared(&place.home)
            } else {
                Root::standard(place.home.join(name).join("skills"), Scope::User)
            };
            scan.root(root, &BORROWED, read);
        }
        for entry in files
            .iter()
            .map(|file| &file.value["skills"]["paths"])
            .rfind(|paths| paths.is_array())
            .map(strings)
            .unwrap_or_default()
        {
            scan.root(
                Root::new(
                    place.resolve(&with_variables(entry, place), &place.project),
                    RootKind::Settings,
                    Scope::User,
                ),
                &Walk::EVERYWHERE,
                read,
            );
        }
        scan.merge_links();
        let rules = Permissions::of(&files);
        for skill in scan
            .view
            .skills
            .iter_mut()
            .filter(|skill| skill.status == Status::Listed)
        {
            if let Some(reason) = rules.against(&skill.name) {
                skill.judge(Status::Hidden, reason);
            }
        }
        let mut order = scan.listed();
        let mut unlisted_rivals = HashSet::new();
        for copies in scan.namesakes() {
            unlisted_rivals.extend(copies[1..].iter().copied());
            let any_listed = copies
                .iter()
                .any(|&index| scan.view.skills[index].status == Status::Listed);
            for (position, &index) in copies.iter().enumerate() {
                let rival = Reason::at(
                    Code::NameContested,
                    &scan.view.skills[copies[usize::from(position == 0)]].path,
                );
                let skill = &mut scan.view.skills[index];
                // The denial stays in sight, since it holds whichever copy wins.
                let reason = skill
                    .reason
                    .take()
                    .filter(|reason| reason.code == Code::Denied && !any_listed)
                    .unwrap_or(rival);
                skill.judge(Status::Contested, reason);
            }
        }
        order.retain(|index| !unlisted_rivals.contains(index));
        order.sort_by_cached_key(|&index| scan.view.skills[index].name.to_lowercase());
        scan.list(&order, |skill| {
            scan::xml_entry(
                &skill.name,
                skill.described(),
                &text::escape_xml(&crate::base::paths::text(&skill.path)),
            )
        });
    }

    fn switch_off(&self, edits: &mut SettingsEdits, _: &View, skill: &Skill, scope: Option<Scope>) -> Result<()> {
        let file = writable_file(edits, scope.unwrap_or(Scope::User));
        permit(edits, &file, &skill.name, "deny")
    }

    fn switch_on(&self, edits: &mut SettingsEdits, _: &View, skill: &Skill, scope: Option<Scope>) -> Result<()> {
        let Some(Reason {
            code: Code::Denied,
            path: Some(file),
            detail,
            ..
        }) = &skill.reason
        else {
            return Err(self.cannot(edits.place, say!("switch this skill on by itself")));
        };
        let settings = Settings::read(&edits.plan.disk, file, Dialect::Commented).unwrap_or_default();
        let denies_too = |agent: &Value| agent[PERMISSIONS[0]][PERMISSIONS[1]][&skill.name] == "deny";
        let by_an_agent = settings.value["agent"]
            .as_object()
            .is_some_and(|all| all.values().any(denies_too));
        if by_an_agent && !denies_too(&settings.value) {
            let what = say!("switch on a skill that is denied to one of its own agents; change that rule by hand");
            return Err(self.cannot(edits.place, what));
        }
        if scope == Some(Scope::Project) && file.starts_with(self.folder(edits.place)) {
            return permit(edits, &writable_file(edits, Scope::Project), &skill.name, "allow");
        }
        if detail.as_ref() != Some(&skill.name) {
            return permit(edits, file, &skill.name, "allow");
        }
        let earlier = edits.earlier_word(file, &[PERMISSIONS[0], PERMISSIONS[1], &skill.name], "deny");
        edits.edit(file, Dialect::Commented, |root| {
            edits::set(root, &PERMISSIONS, &skill.name, earlier.map(Into::into))
        })
    }

    fn switches_per_project(&self) -> bool {
        true
    }

    fn switched_on_here(&self, disk: &Disk, place: &Place, skills: &[&Skill]) -> Vec<PathBuf> {
        let files = config_files(place, std::slice::from_ref(&place.project))
            .into_iter()
            .filter(|file| place.is_in_project(file));
        let files: Vec<_> = files
            .flat_map(|file| Settings::read(disk, &file, Dialect::Commented))
            .collect();
        let is_named = |skill: &&&Skill| {
            files
                .iter()
                .any(|file| file.value[PERMISSIONS[0]][PERMISSIONS[1]][&skill.name].is_string())
        };
        skills.iter().filter(is_named).map(|skill| skill.real.clone()).collect()
    }

    fn logs(&self, place: &Place) -> Option<Logs> {
        Some(logs::logs(place))
    }

    fn follow(&self, plan: &mut Planner, renaming: &Renaming) -> Result<()> {
        let Some((old, _)) = renaming.names else { return Ok(()) };
        let place = plan.place;
        let ancestors = Scan::new(ID, &plan.disk, place).up_to_git_root();
        for (folder, _) in own_folders(place, &ancestors) {
            for file in markdown_agents_naming(&plan.disk, &folder, old) {
                plan.note(say!(
                    "{path} has a permission for {old}. Change it there by hand.",
                    old,
                    path = place.show(&file)
                ));
            }
        }
        edits::editing(plan, |edits| {
            for file in config_files(place, &ancestors) {
                edits.edit_if_usable(&file, Dialect::Commented, |root| {
                    edits::rename_key(root, &PERMISSIONS, renaming);
                    let agents = edits::object_at(root, &["agent"])
                        .into_iter()
                        .flat_map(|agents| agents.values_mut());
                    for agent in agents.filter_map(Value::as_object_mut) {
                        edits::rename_key(agent, &PERMISSIONS, renaming);
                    }
                })?;
            }
            Ok(())
        })
    }
}

fn own_folders(place: &Place, ancestors: &[PathBuf]) -> Vec<(PathBuf, Scope)> {
    let in_project = ancestors
        .iter()
        .filter(|folder| **folder != place.home && !place.flag("OPENCODE_DISABLE_PROJECT_CONFIG"));
    let extra = place
        .var("OPENCODE_CONFIG_DIR")
        .map(|folder| place.resolve(folder, &place.project));
    let for_user = [OpenCode.folder(place), place.home.join(".opencode")]
        .into_iter()
        .chain(extra);
    in_project
        .map(|folder| (folder.join(".opencode"), Scope::Project))
        .chain(for_user.map(|folder| (folder, Scope::User)))
        .collect()
}

/// All settings, weakest first. Those in a variable have its name for a path.
fn layers(scan: &mut Scan, ancestors: &[PathBuf]) -> Vec<Settings> {
    let place = scan.place;
    let in_variable = |name: &str| Settings::parse(name.as_ref(), place.var(name)?.to_owned(), Dialect::Commented).ok();
    let mut layers = Vec::new();
    for file in config_files(place, ancestors) {
        layers.push(scan.vital_settings(&file, Dialect::Commented));
    }
    layers.extend(in_variable("OPENCODE_CONFIG_CONTENT"));
    if let Some(folder) = OpenCode.admin_folder(place) {
        layers.extend(CONFIG_NAMES.map(|name| scan.vital_settings(&folder.join(name), Dialect::Commented)));
    }
    if let Some(mut rules) = in_variable("OPENCODE_PERMISSION") {
        rules.value = json!({ "permission": rules.value });
        layers.push(rules);
    }
    layers
}

/// Fills in each `{env:NAME}`.
fn with_variables(text: &str, place: &Place) -> String {
    let value = |found: &regex::Captures| place.var(&found[1]).unwrap_or_default();
    crate::base::pattern!(r"\{env:([^}]+)\}")
        .replace_all(text, value)
        .into_owned()
}

/// Those that are the user's to change, weakest first.
fn config_files(place: &Place, ancestors: &[PathBuf]) -> Vec<PathBuf> {
    let global = OpenCode.folder(place);
    let mut files = vec![global.join("config.json")];
    files.extend(CONFIG_NAMES.map(|name| global.join(name)));
    files.extend(
        place
            .var("OPENCODE_CONFIG")
            .map(|file| place.resolve(file, &place.project)),
    );
    let in_project = ancestors
        .iter()
        .rev()
        .filter(|_| !place.flag("OPENCODE_DISABLE_PROJECT_CONFIG"))
        .cloned();
    let own = own_folders(place, ancestors)
        .into_iter()
        .map(|(folder, _)| folder)
        .filter(|folder| *folder != global);
    files.extend(
        in_project
            .chain(own)
            .flat_map(|folder| CONFIG_NAMES.map(|name| folder.join(name))),
    );
    files
}

fn writable_file(edits: &SettingsEdits, scope: Scope) -> PathBuf {
    let plan = &edits.plan;
    let folder = if scope == Scope::User {
        OpenCode.folder(plan.place)
    } else {
        plan.place.project.clone()
    };
    let [plain, commented] = CONFIG_NAMES.map(|name| folder.join(name));
    if plan.disk.exists(&commented) { commented } else { plain }
}

/// Puts a rule for one name last, where it beats the others.
fn permit(edits: &mut SettingsEdits, file: &Path, name: &str, action: &str) -> Result<()> {
    if name.contains(['*', '?']) {
        return Err(OpenCode.cannot(
            edits.place,
            say!("switch a skill whose name has * or ?, which it reads as a pattern; rename the skill first"),
        ));
    }
    edits.edit(file, Dialect::Commented, |root| {
        let mut rules = root;
        for key in PERMISSIONS {
            let slot = rules.entry(key).or_insert_with(|| json!({}));
            // A single word stands for the rule `*`.
            if slot.is_string() {
                *slot = json!({ "*": slot.take() });
            }
            rules = slot.as_object_mut()?;
        }
        rules.shift_remove(name);
        rules.insert(name.to_owned(), action.into());
        Some(())
    })
}

/// The agents that a user has written as Markdown files, and whose frontmatter has a rule for this skill.
fn markdown_agents_naming(disk: &Disk, folder: &Path, name: &str) -> Vec<PathBuf> {
    let has_rule = |file: &PathBuf| {
        let text = disk.read_text(file).unwrap_or_default();
        let fields = fence::LOOSE
            .find(&text)
            .and_then(|block| frontmatter::parse(&text, block.yaml));
        fields.is_ok_and(|yaml| !yaml.root.to_json()[PERMISSIONS[0]][PERMISSIONS[1]][name].is_null())
    };
    let folders = ["agent", "agents"].map(|name| disk.real(&folder.join(name)));
    let files = folders
        .iter()
        .flat_map(|folder| disk.walk(folder, &[]).flatten())
        .map(|walked| walked.path);
    files
        .filter(|file| file.extension().is_some_and(|ending| ending == "md"))
        .filter(has_rule)
        .collect()
}

fn read(document: &Document, skill: &mut Skill) -> std::result::Result<(), Reason> {
    let range = scan::yaml_range(document, &FENCES)?;
    let again =
        |mend: fn(&str) -> Option<String>| repair::reparse(&document.head, range.clone(), mend, dialect::js_yaml).ok();
    // Its parser takes tabs, and its one retry does not get past a BOM.
    let retry = || again(tabs_as_margin).or_else(|| again(mend).filter(|_| !document.head.starts_with('\u{feff}')));
    let first = dialect::js_yaml(&document.head, range.clone(), &document.yaml(range.clone()));
    let fields = first.or_else(|error| retry().ok_or(error))?;
    let text_at = |key| {
        fields
            .get(key)
            .map(|node| {
                node.text()
                    .filter(|_| !dialect::is_typed_in_yaml_1_1(node))
                    .map(str::to_owned)
                    .ok_or_else(|| scan::wrong_type(&fields, key))
            })
            .transpose()
    };
    skill.name = text_at("name")?.ok_or(Code::NoName)?;
    skill.description = text_at("description")?.map(Into::into);
    match skill.description {
        Some(_) => scan::note_ignored_flag(&fields, skill),
        None => skill.judge(Status::Hidden, Code::Undescribed),
    }
    Ok(())
}

/// A tab counts for no indent at all.
fn tabs_as_margin(line: &str) -> Option<String> {
    line.starts_with('\t').then(|| line.trim_start_matches('\t').to_owned())
}

fn mend(line: &str) -> Option<String> {
    let entry = repair::split(line).filter(|(key, value)| {
        line.starts_with(key) && !key.contains('-') && value.contains(':') && !value.starts_with(['"', '\''])
    });
    entry
        .map(|(key, value)| format!("{key}: |-\n  {value}"))
        .or_else(|| tabs_as_margin(line))
}
