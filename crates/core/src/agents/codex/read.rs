//! How Codex reads a skill: its frontmatter, and the policy in `agents/openai.yaml` beside it.

use crate::agents::kit::scan;
use crate::agents::kit::settings::Settings;
use crate::base::error::{Error, Result};
use crate::base::reason::{Code, Reason};
use crate::base::{paths, text};
use crate::disk::{Disk, Document};
use crate::edit::Planner;
use crate::frontmatter::edit::{self, New};
use crate::frontmatter::fence::Fences;
use crate::frontmatter::standard::NAME_LIMIT;
use crate::frontmatter::{Node, Value, dialect, repair};
use crate::model::{Skill, Status};
use serde::Deserialize;
use std::path::{Path, PathBuf};

const FENCES: Fences = Fences {
    bom: false,
    opens: |line| (line.trim() == "---").then_some(line.len()),
    closes: |line| (line.trim() == "---").then_some(0),
    lone_cr: false,
    may_stay_open: false,
    blank_lines_first: false,
};
/// The folders in which a plugin may have its manifest, the strongest first.
const HOLDERS: [&str; 3] = [".codex-plugin", ".claude-plugin", ".cursor-plugin"];
const POLICY_KEY: [&str; 2] = ["policy", "allow_implicit_invocation"];

/// A real folder, and the plugin that it lies in. Most skills of a root share that answer.
pub struct Enclosure {
    folder: PathBuf,
    plugin: Option<String>,
}

impl Enclosure {
    pub fn of_plugin(folder: PathBuf, name: &str) -> Self {
        Self {
            folder,
            plugin: Some(name.to_owned()),
        }
    }
    pub fn of(disk: &Disk, root: &Path) -> Self {
        let folder = disk.real(root);
        Self {
            plugin: enclosing_plugin(disk, &folder, None),
            folder,
        }
    }
}

pub fn read(
    disk: &Disk,
    root: Option<&Enclosure>,
    document: &Document,
    skill: &mut Skill,
) -> std::result::Result<(), Reason> {
    let range = scan::yaml_range(document, &FENCES)?;
    if !document.utf8 {
        return Err(Code::NotUtf8.into());
    }
    let repaired = || repair::reparse(&document.head, range.clone(), mend, dialect::libyaml);
    let fields = match dialect::libyaml(&document.head, range.clone(), &document.yaml(range.clone())) {
        Ok(fields)
            if fields
                .get("description")
                .is_some_and(|node| !node.plain && !node.entries().is_empty()) =>
        {
            repaired()?
        }
        fields => fields.or_else(|error| repaired().map_err(|_| error))?,
    };
    for key in ["name", "description", "metadata"] {
        if let Some((again, _)) = fields
            .entries()
            .iter()
            .filter(|(name, _)| name.text() == Some(key))
            .nth(1)
        {
            return Err(Reason::from(Code::YamlRepeatedKey).line(again.line).detail(key));
        }
    }
    let words = |key| match fields.get(key) {
        Some(Node {
            value: Value::List(_) | Value::Map(_),
            ..
        }) => Err(scan::wrong_type(&fields, key)),
        node => Ok(node
            .and_then(Node::scalar)
            .map(text::one_line)
            .filter(|text| !text.is_empty())),
    };
    let is_nested = |node: &Node| matches!(node.value, Value::List(_) | Value::Map(_));
    let misshapen = |node: &Node| {
        !matches!(node.value, Value::Map(_) | Value::Null) || node.get("short-description").is_some_and(is_nested)
    };
    if fields.get("metadata").is_some_and(misshapen) {
        return Err(scan::wrong_type(&fields, "metadata"));
    }
    skill.description = Some(
        words("description")?
            .ok_or_else(|| Reason::from(Code::NoDescription).line(fields.line_of("description")))?
            .into(),
    );
    skill.name = words("name")?.unwrap_or_else(|| paths::folder_name(&skill.real));
    if skill.name.chars().count() > NAME_LIMIT {
        return Err(Reason::from(Code::NameTooLong)
            .line(fields.line_of("name"))
            .detail(skill.name.chars().count()));
    }
    let folder = paths::parent(&skill.real).to_owned();
    if let Some(plugin) = enclosing_plugin(disk, &folder, root) {
        skill.name = format!("{plugin}:{}", skill.name);
    }
    let policy = policy(disk, &folder).unwrap_or_default();
    if !policy.products.is_empty()
        && !policy
            .products
            .iter()
            .any(|product| product.eq_ignore_ascii_case("codex"))
    {
        return Err(Reason::at(Code::OtherProduct, &policy_file(&folder)));
    }
    match policy.allow_implicit_invocation {
        Some(false) => skill.judge(Status::Hidden, Reason::at(Code::HidePolicy, &policy_file(&folder))),
        _ => scan::note_ignored_flag(&fields, skill),
    }
    Ok(())
}

fn mend(line: &str) -> Option<String> {
    let (key, value) = repair::split(line)?;
    let value = value.split(" #").next()?.trim_end();
    let is_odd = value.starts_with(['[', '{', '@', '`']) && !repair::parses_alone(value);
    (is_odd || (value.contains(": ") && !value.starts_with(['"', '\'', '|', '>'])))
        .then(|| repair::quoted(line, key, value))
}

pub fn plugin_manifest(disk: &Disk, folder: &Path) -> Option<Settings> {
    let mut manifests = HOLDERS.iter().map(|holder| folder.join(holder).join("plugin.json"));
    manifests
        .find(|path| disk.exists(path))
        .map(|path| Settings::or_empty(disk, &path))
}

/// A skill anywhere below a plugin's manifest takes its name as a prefix, installed or not.
fn enclosing_plugin(disk: &Disk, folder: &Path, known: Option<&Enclosure>) -> Option<String> {
    let known = known.filter(|known| folder.starts_with(&known.folder));
    let is_unknown = |above: &&Path| known.is_none_or(|known| above.as_os_str() != known.folder.as_os_str());
    let is_holder = |above: &&Path| HOLDERS.iter().any(|holder| disk.holds(above, holder));
    let own = folder
        .ancestors()
        .take_while(is_unknown)
        .filter(is_holder)
        .find_map(|above| {
            let manifest = plugin_manifest(disk, above)?;
            let name = manifest.value["name"].as_str().filter(|name| !name.trim().is_empty());
            Some(name.map_or_else(|| paths::file_name(above), str::to_owned))
        });
    own.or_else(|| known?.plugin.clone())
}

#[derive(Default, Deserialize)]
struct Policy {
    allow_implicit_invocation: Option<bool>,
    #[serde(default)]
    products: Vec<String>,
}

/// A wrong type anywhere in the file voids the policy, so the other sections are read too.
#[derive(Deserialize)]
struct Sidecar {
    policy: Option<Policy>,
    #[serde(rename = "interface")]
    _interface: Option<yaml_serde::Mapping>,
    #[serde(rename = "dependencies")]
    _dependencies: Option<yaml_serde::Mapping>,
}

fn policy_file(folder: &Path) -> PathBuf {
    folder.join("agents").join("openai.yaml")
}

fn policy(disk: &Disk, folder: &Path) -> Option<Policy> {
    let bytes = disk
        .holds(folder, "agents")
        .then(|| disk.read_up_to(&policy_file(folder), crate::frontmatter::SIZE_LIMIT as u64))?
        .ok()?;
    yaml_serde::from_slice::<Sidecar>(&bytes).ok()?.policy
}

/// Sets the policy that unlists a skill, or takes it out along with a file that held nothing else.
pub fn set_policy(plan: &mut Planner, folder: &Path, hidden: bool) -> Result<()> {
    let path = policy_file(folder);
    let before = plan.read_if_present(&path)?;
    let refuse = |reason| Error::Uneditable {
        path: path.clone(),
        reason,
    };
    let old = String::from_utf8(before.clone().unwrap_or_default()).map_err(|_| refuse(Code::NotUtf8.into()))?;
    if !hidden && policy(&plan.disk, folder).is_none_or(|policy| policy.allow_implicit_invocation != Some(false)) {
        return Ok(());
    }
    // If we turned the author's `true` into `false`, their file comes back as it was.
    let earlier = (!hidden).then(|| plan.earlier_bytes(&path, old.as_bytes())).flatten();
    let hides_to_this = |earlier: &Vec<u8>| {
        edit::in_yaml(&String::from_utf8_lossy(earlier), &POLICY_KEY, New::Bool(false)).is_ok_and(|text| text == old)
    };
    if let Some(earlier) = earlier.filter(hides_to_this) {
        return plan.replace(&path, before, earlier);
    }
    let new = edit::in_yaml(&old, &POLICY_KEY, if hidden { New::Bool(false) } else { New::Nothing }).map_err(refuse)?;
    if new.is_empty() && plan.disk.kind(&path) == Some(crate::os::files::Kind::File) {
        plan.delete_file(&path)?;
        return plan.delete_folder_if_empty(paths::parent(&path));
    }
    plan.replace(&path, before, new.into_bytes())
}
