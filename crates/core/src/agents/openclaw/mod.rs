//! OpenClaw: works in a workspace of its own and in no project, and loads a skill only if what it asks for is there.

mod config;
mod listing;
mod requirements;
mod roots;
mod switches;

use super::kit::program::Program;
use super::kit::scan::{self, Scan};
use super::kit::settings::strings;
use super::kit::table::{self, Namesakes, Needs, OnBadYaml, Reading};
use super::kit::walk::{Found, Shape, Walk};
use super::kit::{Agent, Evidence, InProjects, Loader, OwnSwitches, Place, Places, Switch, Switches, Write};
use crate::base::language::msg;
use crate::base::reason::{Code, Reason};
use crate::base::{paths, text};
use crate::disk::{Disk, Document};
use crate::frontmatter::fence::{self, Fences};
use crate::frontmatter::{self, HIDE_KEY};
use crate::model::View;
use crate::model::{AgentId, RootKind, Skill, Status};
use crate::os::environment::Environment;
use crate::os::files::Kind;
use config::Config;
use roots::{Links, Persona, Source};
use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

pub const ID: AgentId = AgentId::new("openclaw");

pub static AGENT: Agent = Agent {
    id: ID,
    name: "OpenClaw",
    initials: Some("Ow"),
    evidence: Evidence::Recorded,
    program: Some(Program {
        command: "openclaw",
        package: "openclaw",
        checked: "2026.9.6",
    }),
    places: Places {
        folder: Place::By(folder),
        in_projects: InProjects::Nothing,
        ..Places::USUAL
    },
    loader: Loader::Own { scan, read },
    switches: Switches::Own(OwnSwitches {
        reach: Switch::EveryCopyOfTheName,
        write: Write::Each {
            off: switches::off,
            on: switches::on,
        },
        follow: switches::follow,
        per_project: None,
    }),
    can_hide: true,
    precedence: "In OpenClaw the workspace's copy wins, then ~/.agents/skills, then its own folder. It reads no project.",
    listing_notes: &["OpenClaw lists the first 150 skills by name. Over budget, it cuts all descriptions alike."],
    ..Agent::USUAL
};

const WALK: Walk = Walk {
    depths: 0..=6,
    stops_at_skill: true,
    node_modules: false,
    opens_by_name: true,
    ..Walk::EVERYWHERE
};

const READING: Reading = Reading {
    fences: Fences {
        bom: true,
        lone_cr: true,
        opens: fence::whole_line,
        closes: |line| fence::whole_line(line).map(|_| 0),
        may_stay_open: false,
        blank_lines_first: false,
    },
    on_bad_yaml: OnBadYaml::QuoteDescription,
    needs: Needs {
        name: false,
        ..Needs::NAME_AND_DESCRIPTION
    },
    takes_any_value: true,
    judge: |fields, skill| {
        skill.name = skill.name.trim().to_owned();
        if let Some(list) = fields.get("description").filter(|node| node.scalar().is_none()) {
            skill.description = Some(list.key().into());
        }
        table::hide_by(fields, skill, &[HIDE_KEY], frontmatter::means_yes);
        Ok(())
    },
    ..Reading::STANDARD
};

/// Its bundled skills, which beat a plugin's and an added folder's.
#[rustfmt::skip]
const BUNDLED: [&str; 51] = [
    "1password", "apple-notes", "apple-reminders", "bear-notes", "blogwatcher", "blucli", "camsnap", "clawhub",
    "coding-agent", "control-ui", "diagram-maker", "eightctl", "gemini", "gh-issues", "gifgrep", "github", "gog",
    "goplaces", "healthcheck", "himalaya", "mcporter", "meme-maker", "model-usage", "nano-pdf", "node-connect",
    "node-inspect-debugger", "notion", "obsidian", "openai-whisper", "openai-whisper-api", "openhue", "oracle",
    "ordercli", "peekaboo", "python-debugpy", "sag", "sherpa-onnx-tts", "skill-creator", "songsee", "sonoscli", "spike",
    "spotify-player", "summarize", "taskflow", "taskflow-inbox-triage", "things-mac", "tmux", "trello", "visualize",
    "weather", "xurl",
];

fn folder(env: &Environment) -> PathBuf {
    let settings = config::moved(env, "OPENCLAW_CONFIG_PATH").filter(|_| env.var("OPENCLAW_STATE_DIR").is_none());
    settings.map_or(config::state_folder(env), |file| paths::parent(&file).to_owned())
}

fn limit(config: &Config, key: &str, usual: usize) -> usize {
    (config.value["skills"]["limits"][key].as_u64()).map_or(usual, |limit| limit as usize)
}

fn read(disk: &Disk, document: &Document, skill: &mut Skill) -> Result<(), Reason> {
    READING.read(disk, document, skill).map(drop)
}

/// It links all plugins' skills into one root. The first plugin keeps a folder's name, and the last folder a skill's.
fn pool_plugins(scan: &mut Scan) {
    let View { roots, skills, .. } = &mut scan.view;
    let of_a_plugin = |skill: &Skill| roots[skill.root].kind == RootKind::Plugin;
    let first = skills.iter().position(of_a_plugin).unwrap_or_default();
    let count = skills[first..].iter().take_while(|skill| of_a_plugin(skill)).count();
    let pool = &mut skills[first..first + count];
    let mut holders = HashMap::new();
    for skill in pool.iter_mut().filter(|skill| skill.status.is_loaded()) {
        let holder = holders
            .entry(paths::folder_name(&skill.path))
            .or_insert_with(|| skill.path.clone());
        if *holder != skill.path {
            skill.judge(Status::Shadowed, Reason::at(Code::NameTaken, holder));
        }
    }
    pool.sort_by_cached_key(|skill| {
        (
            skill.status == Status::Shadowed,
            Reverse(paths::folder_name(&skill.path)),
        )
    });
}

fn scan(scan: &mut Scan) {
    let Scan { disk, env, .. } = *scan;
    let config = Config::read(disk, env);
    scan.view.problems.extend(config.fault.clone());
    let persona = roots::persona(&config, disk, env);
    for mut source in roots::sources(&config, &persona, disk, env) {
        match source.plugin.take() {
            Some(plugin) => scan.plugin(&plugin, |scan| add(scan, &config, source)),
            None => add(scan, &config, source),
        }
    }
    scan.merge_links();
    pool_plugins(scan);
    Namesakes::EXACT.choose_winners(scan);
    let allowed = switches::allow_list(&config, &persona);
    let names = allowed
        .as_ref()
        .map(|(_, list)| HashSet::<_>::from_iter(strings(list).into_iter().map(str::trim)));
    let is_allowed = |name: &str| names.as_ref().is_none_or(|names| names.contains(name));
    let without_its_tool = lacks_the_tool_to_read(&config, &persona);
    for skill in scan.view.skills.iter_mut().filter(|skill| skill.status.is_loaded()) {
        apply_settings(&config, disk, env, skill);
        if let Some((keys, _)) = allowed
            .as_ref()
            .filter(|_| skill.status.is_loaded() && !is_allowed(&skill.name))
        {
            skill.judge(
                Status::Hidden,
                Reason::at(Code::NotAllowed, &config.file).detail(keys.join(".")),
            );
        } else if without_its_tool && skill.status == Status::Listed {
            skill.judge(
                Status::Hidden,
                Reason::at(Code::ListingOff, &config.file).detail("tools"),
            );
        }
    }
    let tools = [&config.value["tools"], &persona.entry["tools"]];
    if !without_its_tool
        && tools
            .iter()
            .any(|tools| tools["profile"] == "minimal" || tools["allow"].is_array())
    {
        scan.doubt(
            |_, _| true,
            msg!("it lists no skill unless its settings leave it the read tool"),
        );
    }
    listing::write(scan, &config, &persona, &is_allowed);
}

fn lacks_the_tool_to_read(config: &Config, persona: &Persona) -> bool {
    [&config.value["tools"], &persona.entry["tools"]].iter().any(|tools| {
        let denied = strings(&tools["deny"]);
        denied.contains(&"read")
            || denied.contains(&"group:fs")
            || (tools["profile"] == "messaging" && tools["alsoAllow"].is_null())
    })
}

fn apply_settings(config: &Config, disk: &Disk, env: &Environment, skill: &mut Skill) {
    let asked = requirements::metadata(disk, skill);
    let key = requirements::key_of(disk, skill, &asked);
    let entry = &config.value["skills"]["entries"][&key];
    if entry["enabled"] == false {
        let (file, _) = config.place_of(&["skills", "entries", &key]);
        skill.judge(Status::Disabled, Reason::at(Code::SwitchedOff, &file).detail(key));
    } else if let Some(unmet) = asked
        .is_object()
        .then(|| requirements::first_unmet(&asked, entry, config, disk, env))
        .flatten()
    {
        let asks_the_shell =
            config.value["env"]["shellEnv"]["enabled"] == true || env.var("OPENCLAW_LOAD_SHELL_ENV").is_some();
        if !unmet.is_a_variable || asks_the_shell {
            let doubt = msg!("its service may have other programs and variables than Skillscope sees");
            skill.warnings.push(Reason::from(Code::Uncertain).detail(doubt));
        }
        skill.judge(Status::Disabled, Reason::from(Code::Unmet).detail(unmet.what));
    }
}

fn add(scan: &mut Scan, config: &Config, Source { root, links, .. }: Source) {
    let Scan { disk, env, .. } = *scan;
    if scan.view.roots.iter().any(|known| known.path == root.path) {
        return;
    }
    let is_added = links == Links::InsideOrAllowed && root.kind != RootKind::Standard;
    let mut targets = vec![disk.real(&root.path)];
    let allowed = strings(&config.value["skills"]["load"]["allowSymlinkTargets"]).into_iter();
    targets.extend(
        allowed
            .filter(|_| links == Links::InsideOrAllowed)
            .map(|path| disk.real(&config::resolve(env, path))),
    );
    let mut found = WALK.through(disk, &root.path);
    pass_over_the_excess(disk, &root.path, &mut found, limit(config, "maxCandidatesPerRoot", 300));
    for found in found.iter_mut().filter(|found| found.skip.is_none()) {
        let rest = found.path.strip_prefix(&root.path).unwrap_or(&found.path);
        let is_shallow = is_added && !root.path.ends_with("skills") && !rest.starts_with("skills");
        found.skip = if is_shallow && rest.iter().count() > 3 {
            Some(Reason::from(Code::TooDeep).detail(2))
        } else if found.real != found.path && !found.real.starts_with(disk.real(paths::parent(&found.path))) {
            Some(Code::LinkedFile.into())
        } else if links != Links::Anywhere && !targets.iter().any(|target| found.real.starts_with(target)) {
            Some(Reason::at(Code::LinkLeavesRoot, &root.path))
        } else {
            None
        };
    }
    found.sort_by_cached_key(|found| text::as_collated(&paths::text(paths::parent(&found.path))));
    let skills = scan.add(root, found, |document: &_, skill: &mut Skill| {
        read(disk, document, skill)
    });
    let largest = limit(config, "maxSkillFileBytes", 256_000) as u64;
    let most = limit(config, "maxSkillsLoadedPerSource", 200);
    let mut loaded = 0;
    for skill in skills.iter_mut().filter(|skill| skill.status.is_accepted()) {
        if disk.document(&skill.real).is_ok_and(|document| document.size > largest) {
            skill.judge(Status::Skipped, scan::too_big(largest));
            continue;
        }
        loaded += 1;
        if loaded > most {
            skill.judge(Status::Skipped, Reason::from(Code::TooManySkills).detail(most));
        } else if is_added && BUNDLED.contains(&&*skill.name) {
            skill.judge(Status::Shadowed, Code::NameBuiltIn);
        }
    }
    // In one root, the last of a name wins.
    skills.reverse();
}

/// In each folder it looks at so many of those inside, whether or not they are skills.
fn pass_over_the_excess(disk: &Disk, root: &Path, found: &mut [Found], most: usize) {
    let mut first_unread = HashMap::new();
    for found in found
        .iter_mut()
        .filter(|found| found.skip.is_none() && found.shape == Shape::SkillFile)
    {
        for folder in found.path.ancestors().skip(1).take_while(|folder| *folder != root) {
            let first = first_unread
                .entry(paths::parent(folder).to_owned())
                .or_insert_with_key(|above| {
                    let entries = disk.list(&disk.real(above)).unwrap_or_default();
                    let folders = entries
                        .iter()
                        .filter(|entry| entry.kind != Kind::File && entry.name != "node_modules");
                    let mut names = folders
                        .map(|entry| &entry.name)
                        .filter(|name| !name.as_encoded_bytes().starts_with(b"."));
                    names.nth(most).cloned()
                });
            if first.as_deref().is_some_and(|first| folder.file_name() >= Some(first)) {
                found.skip = Some(Reason::from(Code::TooMany).detail(most));
            }
        }
    }
}
