//! OpenCode: reads nearly everything, at any depth, and picks among namesakes at random.

use super::kit::scan::{self, Scan};
use super::kit::settings::{self, Dialect, Settings, strings};
use super::kit::walk::Walk;
use crate::agents::kit::Basis;
use crate::agents::kit::{About, Agent, Renaming, Switch};
use crate::model::AgentId;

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
use serde_json::Value;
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

    fn own_root(&self, place: &Place, scope: Scope) -> PathBuf {
        if scope == Scope::User {
            self.folder(place)
        } else {
            place.project.join(".opencode")
        }
        .join("skills")
    }

    fn look(&self, scan: &mut Scan) {
        let (place, ancestors) = (scan.place, scan.up_to_git_root());
        let files: Vec<_> = config_files(place, &ancestors)
            .iter()
            .map(|path| scan.vital_settings(path, Dialect::Commented))
            .collect();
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
                Root::new(place.resolve(entry, &place.project), RootKind::Settings, Scope::User),
                &Walk::EVERYWHERE,
                read,
            );
        }
        scan.merge_links();
        let rules = Rules::of(&files);
        for skill in scan
            .view
            .skills
            .iter_mut()
            .filter(|skill| skill.status == Status::Listed)
        {
            rules
                .against(&skill.name)
                .inspect(|reason| skill.judge(Status::Hidden, reason.clone()));
        }
        let mut order = scan.listed();
        for copies in scan.namesakes() {
            order.retain(|index| !copies[1..].contains(index));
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
        order.sort_by_cached_key(|&index| scan.view.skills[index].name.to_lowercase());
        scan.list(&order, |skill| {
            scan::xml_entry(
                &skill.name,
                skill.described(),
                &text::escape_xml(&crate::base::paths::text(&skill.path)),
            )
        });
    }

    fn switch_off(&self, plan: &mut Planner, _: &View, skill: &Skill, scope: Option<Scope>) -> Result<()> {
        let file = writable_file(plan, scope.unwrap_or(Scope::User));
        permit(plan, &file, &skill.name, "deny")
    }

    fn switch_on(&self, plan: &mut Planner, _: &View, skill: &Skill, scope: Option<Scope>) -> Result<()> {
        let Some(Reason {
            code: Code::Denied,
            path: Some(file),
            detail,
            ..
        }) = &skill.reason
        else {
            return Err(self.cannot(plan.place, say!("switch this skill on by itself")));
        };
        if scope == Some(Scope::Project) && file.starts_with(self.folder(plan.place)) {
            return permit(plan, &writable_file(plan, Scope::Project), &skill.name, "allow");
        }
        if detail.as_ref() != Some(&skill.name) {
            return permit(plan, file, &skill.name, "allow");
        }
        let earlier = settings::earlier_word(plan, file, &[PERMISSIONS[0], PERMISSIONS[1], &skill.name], "deny");
        settings::edit(plan, file, Dialect::Commented, |root| {
            settings::set(root, &PERMISSIONS, &skill.name, earlier.map(Into::into))
        })
    }

    fn follow(&self, plan: &mut Planner, renaming: &Renaming) -> Result<()> {
        let files = config_files(plan.place, std::slice::from_ref(&plan.place.project));
        files
            .iter()
            .try_for_each(|file| settings::rename_key(plan, file, Dialect::Commented, &PERMISSIONS, renaming))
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

/// Weakest first.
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

fn writable_file(plan: &Planner, scope: Scope) -> PathBuf {
    let folder = if scope == Scope::User {
        OpenCode.folder(plan.place)
    } else {
        plan.place.project.clone()
    };
    let [plain, commented] = CONFIG_NAMES.map(|name| folder.join(name));
    if plan.disk.exists(&commented) { commented } else { plain }
}

/// Puts a rule for one name last, where it beats the others.
fn permit(plan: &mut Planner, file: &Path, name: &str, action: &str) -> Result<()> {
    settings::edit(plan, file, Dialect::Commented, |root| {
        let mut rules = root.clone();
        for key in PERMISSIONS {
            // A single word stands for the rule `*`.
            if let Some((property, word)) = rules
                .get(key)
                .and_then(|property| Some((property.clone(), settings::text_of(&property.value()?)?)))
            {
                property.set_value(jsonc_parser::cst::CstInputValue::Object(vec![(
                    "*".into(),
                    word.into(),
                )]));
            }
            rules = rules.object_value_or_create(key)?;
        }
        match rules.get(name) {
            Some(last) if last.next_property().is_none() => last.set_value(action.into()),
            earlier => {
                earlier.into_iter().for_each(|earlier| earlier.remove());
                rules.append(name, action.into());
            }
        }
        Some(())
    })
}

/// The permission rules for skills: a pattern, and the reason it gives if it denies.
struct Rules(Vec<(String, Option<Reason>)>);

impl Rules {
    fn of(files: &[Settings]) -> Self {
        // The files merge key by key, and a key keeps the place it first had.
        let mut merged: Vec<(&str, Rules)> = Vec::new();
        for file in files {
            let tool = file.value["tools"]["skill"]
                .as_bool()
                .map(|on| (!on).then(|| file.blame(Code::ListingOff, "skill")));
            let whole = file.value["permission"]
                .is_string()
                .then_some(("*", &file.value["permission"]));
            let by_tool = file.value["permission"]
                .as_object()
                .into_iter()
                .flatten()
                .map(|(tool, rules)| (tool.as_str(), rules));
            let rule = |pattern: &str, action: &Value| {
                (
                    pattern.to_owned(),
                    (action == "deny").then(|| file.blame(Code::Denied, pattern)),
                )
            };
            let listed = whole
                .into_iter()
                .chain(by_tool)
                .filter(|(tool, _)| wildcard(tool, "skill"))
                .flat_map(|(tool, rules)| match rules {
                    Value::Object(rules) => rules
                        .iter()
                        .map(|(pattern, action)| (tool, rule(pattern, action)))
                        .collect(),
                    action => vec![(tool, rule("*", action))],
                });
            for (tool, rule) in tool
                .map(|reason| ("skill", ("*".to_owned(), reason)))
                .into_iter()
                .chain(listed)
            {
                let at = merged
                    .iter()
                    .position(|(known, _)| *known == tool)
                    .unwrap_or(merged.len());
                merged.extend((at == merged.len()).then(|| (tool, Rules(Vec::new()))));
                match merged[at].1.0.iter_mut().find(|(pattern, _)| *pattern == rule.0) {
                    Some(known) => *known = rule,
                    None => merged[at].1.0.push(rule),
                }
            }
        }
        Rules(merged.into_iter().flat_map(|(_, rules)| rules.0).collect())
    }

    /// The last rule that matches decides.
    fn against(&self, name: &str) -> Option<Reason> {
        self.0.iter().rfind(|(pattern, _)| wildcard(pattern, name))?.1.clone()
    }
}

fn wildcard(pattern: &str, name: &str) -> bool {
    if !pattern.contains(['*', '?']) {
        return pattern == name;
    }
    // Which prefixes of the name the pattern so far can match.
    let name: Vec<_> = name.chars().collect();
    let mut reached: Vec<_> = (0..=name.len()).map(|length| length == 0).collect();
    for wanted in pattern.chars() {
        let first = reached.iter().position(|&is| is).unwrap_or(usize::MAX);
        let step = |length: usize| length > 0 && reached[length - 1] && (wanted == '?' || wanted == name[length - 1]);
        reached = (0..=name.len())
            .map(|length| if wanted == '*' { length >= first } else { step(length) })
            .collect();
    }
    reached[name.len()]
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
