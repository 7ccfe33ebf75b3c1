//! OpenClaw's settings: JSON5, with other files included at any depth, and variables filled in.

use crate::agents::kit::settings::{Dialect, Settings, strings};
use crate::agents::kit::variables;
use crate::base::language::{Phrase, msg};
use crate::base::reason::{Code, Reason};
use crate::base::{paths, pattern};
use crate::disk::Disk;
use crate::os::environment::Environment;
use serde_json::Value;
use std::collections::HashMap;
use std::path::{Path, PathBuf};

const INCLUDE: &str = "$include";
const INCLUDE_DEPTH: usize = 10;

/// A path as OpenClaw takes it. Its `~` is `OPENCLAW_HOME`, if that is set.
pub fn resolve(env: &Environment, written: &str) -> PathBuf {
    let written = written.trim();
    match written
        .strip_prefix('~')
        .filter(|rest| rest.is_empty() || rest.starts_with(['/', '\\']))
    {
        Some(rest) => paths::tidy(
            &env.folder("OPENCLAW_HOME", "")
                .join(rest.trim_start_matches(['/', '\\'])),
        ),
        None => env.resolve(written, &env.project),
    }
}

pub fn moved(env: &Environment, variable: &str) -> Option<PathBuf> {
    env.var(variable).map(|written| resolve(env, written))
}

pub fn state_folder(env: &Environment) -> PathBuf {
    moved(env, "OPENCLAW_STATE_DIR").unwrap_or_else(|| resolve(env, "~/.openclaw"))
}

/// `clawdbot` is its earlier name. A new file beside that one would drop all its settings.
fn main_file(disk: &Disk, env: &Environment) -> PathBuf {
    let [usual, earlier] = ["openclaw.json", "clawdbot.json"].map(|name| state_folder(env).join(name));
    let is_the_earlier = !disk.exists(&usual) && disk.exists(&earlier);
    moved(env, "OPENCLAW_CONFIG_PATH").unwrap_or(if is_the_earlier { earlier } else { usual })
}

#[derive(Default)]
pub struct Config {
    pub file: PathBuf,
    pub value: Value,
    /// Why OpenClaw does not start.
    pub fault: Option<Reason>,
    /// Each file as it is written, the main one among them.
    parts: HashMap<PathBuf, Value>,
    /// Those that its files add to the process's.
    variables: HashMap<String, String>,
}

impl Config {
    pub fn read(disk: &Disk, env: &Environment) -> Self {
        let mut config = Self {
            file: main_file(disk, env),
            ..Self::default()
        };
        let file = config.file.clone();
        if disk.exists(&file) {
            match config.load(disk, env, &file, 0) {
                Ok(value) => config.value = value,
                Err(fault) => config.fault = Some(fault),
            }
        }
        config.read_variables(disk, env);
        let mut value = config.value.take();
        variables::fill_all(&mut value, &|text| config.filled(env, text));
        config.value = value;
        config.fault = config
            .fault
            .take()
            .or_else(|| Some(fatal(&file, misshapen(&config.value)?)));
        config
    }

    fn load(&mut self, disk: &Disk, env: &Environment, file: &Path, depth: usize) -> Result<Value, Reason> {
        let text = disk
            .read_settings(file)
            .map_err(|error| fatal(file, Phrase::of_io(&error)))?;
        let written = Settings::parse_any(file, &text, Dialect::Loose).map_err(|reason| Reason {
            code: Code::SettingsFatal,
            ..reason
        })?;
        if depth == 0 && !written.is_object() {
            return Err(fatal(file, msg!("expected an object")));
        }
        self.parts.insert(file.to_owned(), written.clone());
        self.with_includes(disk, env, file, written, depth)
    }

    fn with_includes(
        &mut self,
        disk: &Disk,
        env: &Environment,
        file: &Path,
        mut value: Value,
        depth: usize,
    ) -> Result<Value, Reason> {
        let named = value.as_object_mut().and_then(|object| object.shift_remove(INCLUDE));
        let inner: Vec<&mut Value> = match &mut value {
            Value::Object(entries) => entries.values_mut().collect(),
            Value::Array(items) => items.iter_mut().collect(),
            _ => Vec::new(),
        };
        let has_siblings = !inner.is_empty();
        for item in inner {
            *item = self.with_includes(disk, env, file, item.take(), depth)?;
        }
        let Some(named) = named else { return Ok(value) };
        let mut whole = Value::Null;
        for written in strings(&named).into_iter().chain(named.as_str()) {
            let path = paths::tidy(&paths::parent(file).join(written));
            let more = std::env::split_paths(env.var("OPENCLAW_INCLUDE_ROOTS").unwrap_or_default());
            let more = more
                .filter(|root| !root.as_os_str().is_empty())
                .map(|root| resolve(env, &paths::text(&root)));
            let mut allowed = more.chain([paths::parent(&self.file).to_owned()]);
            if depth == INCLUDE_DEPTH || !allowed.any(|root| disk.real(&path).starts_with(disk.real(&root))) {
                return Err(fatal(file, msg!("it may not include {written}", written)));
            }
            merge(&mut whole, self.load(disk, env, &path, depth + 1)?);
        }
        if has_siblings {
            merge(&mut whole, value);
        }
        Ok(whole)
    }

    /// The first that defines a name wins, and the settings fill what is still blank.
    fn read_variables(&mut self, disk: &Disk, env: &Environment) {
        let is_refused = pattern!(r"^(?:OPENCLAW_|CLAWHUB_|AWS_|PATH$)|_(?:API_KEY|TOKEN|BASE_URL|API_HOST|ENDPOINT)$");
        let mut nearest = variables::in_env_file(disk, &env.project.join(".env"));
        nearest.retain(|name, _| !is_refused.is_match(name));
        if env.var("OPENCLAW_STATE_DIR").is_none() {
            self.variables = variables::in_env_file(disk, &resolve(env, "~/.config/openclaw/gateway.env"));
        }
        self.variables
            .extend(variables::in_env_file(disk, &state_folder(env).join(".env")));
        self.variables.extend(nearest);
        self.variables.retain(|name, _| !env.variables.contains_key(name));
        for (name, value) in self.value["env"]["vars"].as_object().into_iter().flatten() {
            if let Some(value) = value.as_str().filter(|_| self.variable(env, name).is_none()) {
                self.variables.insert(name.clone(), self.filled(env, value));
            }
        }
    }

    /// `None` if it is blank.
    pub fn variable<'a>(&'a self, env: &'a Environment, name: &str) -> Option<&'a str> {
        let values = [env.var(name), self.variables.get(name).map(String::as_str)];
        values.into_iter().flatten().find(|value| !value.trim().is_empty())
    }

    fn filled(&self, env: &Environment, text: &str) -> String {
        let value = |found: &regex::Captures| match &found[1] {
            "$" => found[0][1..].to_owned(),
            _ => self.variable(env, &found[2]).unwrap_or(&found[0]).to_owned(),
        };
        (pattern!(r"(\$?)\$\{([A-Z_][A-Z0-9_]*)\}").replace_all(text, value)).into_owned()
    }

    /// The file in which the value at `keys` is best written, and its keys there. That is an included file where the
    /// include stands alone.
    pub fn place_of<'k>(&self, keys: &'k [&'k str]) -> (PathBuf, &'k [&'k str]) {
        let mut place = (self.file.clone(), keys);
        let mut rest = keys;
        let mut value = self.parts.get(&self.file).unwrap_or_default();
        loop {
            let alone = value.as_object().filter(|object| object.len() == 1);
            let included = alone.and_then(|object| object.get(INCLUDE)?.as_str());
            let included = included.map(|written| paths::tidy(&paths::parent(&place.0).join(written)));
            if let Some((file, part)) = included.and_then(|file| self.parts.get_key_value(&file))
                && self.fault.is_none()
            {
                (place, value) = ((file.clone(), rest), part);
            } else if let Some((key, later)) = rest.split_first() {
                (value, rest) = (
                    key.parse::<usize>()
                        .ok()
                        .and_then(|index| value.get(index))
                        .unwrap_or(&value[key]),
                    later,
                );
            } else {
                return place;
            }
        }
    }
}

fn fatal(file: &Path, cause: Phrase) -> Reason {
    Reason::at(Code::SettingsFatal, file).detail(cause)
}

/// Objects merge key by key, and lists join.
fn merge(into: &mut Value, later: Value) {
    match (into, later) {
        (Value::Object(own), Value::Object(other)) => {
            (other.into_iter()).for_each(|(key, value)| merge(own.entry(key).or_insert(Value::Null), value));
        }
        (Value::Array(own), Value::Array(other)) => own.extend(other),
        (into, later) => *into = later,
    }
}

/// Of its schema, only the parts about skills.
fn misshapen(value: &Value) -> Option<Phrase> {
    let unknown = |part: &Value, known: &[&str]| {
        let key = part.as_object()?.keys().find(|key| !known.contains(&key.as_str()))?;
        Some(msg!("it does not know the key {key}", key))
    };
    let skills = &value["skills"];
    let of_entry = |(key, entry): (&String, &Value)| {
        let is_well_formed = entry.is_object() && (entry["enabled"].is_boolean() || entry.get("enabled").is_none());
        let wrong = (!is_well_formed).then(|| msg!("the entry {key} holds the wrong kind of value", key));
        wrong.or_else(|| unknown(entry, &["enabled", "apiKey", "env", "config"]))
    };
    unknown(
        skills,
        &["allowBundled", "load", "install", "limits", "workshop", "entries"],
    )
    .or_else(|| skills["entries"].as_object()?.iter().find_map(of_entry))
}
