//! Understands what people type and paste: a path, a short form, a page's address, or another installer's command.

use super::source::{Source, without_secrets};
use crate::base::error::{Error, Result};
use crate::base::language::msg;
use crate::base::{paths, pattern};
use crate::os::environment::Environment;
use crate::os::files;
use std::path::Path;

const FORGES: [&str; 5] = [
    "github.com",
    "gitlab.com",
    "bitbucket.org",
    "codeberg.org",
    "dev.azure.com",
];

/// A source, and what part of it is wanted.
#[derive(Clone, Debug, PartialEq)]
pub struct Wanted {
    pub source: Source,
    /// A folder, or any file of a skill.
    pub subpath: String,
    /// With none, all that the source offers.
    pub names: Vec<String>,
    /// In a page's address, only the repository can tell where a branch with slashes ends and the path begins.
    pub reference_may_go_on: bool,
}

impl Wanted {
    pub fn all_of(source: Source) -> Self {
        Self {
            source,
            subpath: String::new(),
            names: Vec::new(),
            reference_may_go_on: false,
        }
    }

    fn in_git(url: &str, reference: &str, subpath: &str) -> Self {
        let source = Source::Git {
            url: url.to_owned(),
            reference: (!reference.is_empty()).then(|| decoded(reference)),
        };
        Self {
            subpath: decoded(subpath.trim_matches('/')),
            ..Self::all_of(source)
        }
    }

    fn named(mut self, name: &str) -> Self {
        if !name.is_empty() {
            self.names.push(decoded(name));
        }
        self
    }

    fn is_sound(&self) -> bool {
        let is_inside = self.subpath.is_empty() || paths::inside(&self.subpath).is_some();
        match &self.source {
            Source::Git { url, reference } => is_inside && is_safe_for_git(url, reference.as_deref()),
            _ => is_inside,
        }
    }
}

/// Git would take a leading dash for an option, and a colon in a ref for a destination.
pub fn is_safe_for_git(url: &str, reference: Option<&str>) -> bool {
    let is_plain = |reference| pattern!(r"^\w[\w./+@-]*$").is_match(reference);
    !url.starts_with('-') && !url.contains(char::is_control) && reference.is_none_or(is_plain)
}

pub fn is_bare_repository(path: &Path) -> bool {
    files::is_file(&path.join("HEAD")) && files::is_folder(&path.join("objects"))
}

/// A relative path starts at `here`. A bare `a/b` is on GitHub, unless there is such a path.
pub fn parse(text: &str, env: &Environment, here: &Path) -> Result<Wanted> {
    let text = text.trim();
    // A file manager's "Copy as path" puts it in quotes.
    let unquoted = ['"', '\'']
        .iter()
        .find_map(|quote| text.strip_prefix(*quote)?.strip_suffix(*quote));
    let text = unquoted.unwrap_or(text);
    let is_a_path =
        pattern!(r"(?i)^(?:[~.]{1,2}[/\\]|/|[a-z]:[/\\])|^[^:.]*\.(?:zip|skill|tar|tar\.gz|tgz)$").is_match(text);
    let path = env.resolve(text.split('#').next().unwrap_or(text), here);
    if is_a_path && !files::is_present(&path) && !files::is_present(&env.resolve(text, here)) {
        return Err(Error::reading(&path)(std::io::ErrorKind::NotFound.into()));
    }
    let wanted = match pattern!(r"^(?:\$ +)?(?:(?:npx|bunx|pnpx|pnpm dlx|yarn dlx) +(?:-\S+ +)*)?(?:skills(?:@\S+)? +(?:add|install)|gh +skill +install|apm +install) +(.+)$").captures(text) {
        Some(command) => of_command(&command[1], text.contains("gh skill"), env, here),
        None => of_address(text, env, here),
    };
    wanted.filter(Wanted::is_sound).ok_or_else(|| {
        Error::Refused(msg!(
            "{text} is not a folder, an archive, a git address, owner/repo or a web address.",
            text = without_secrets(text)
        ))
    })
}

/// Takes the source and the skills from a command's arguments. Where they go is for the user to choose here.
fn of_command(arguments: &str, names_follow_source: bool, env: &Environment, here: &Path) -> Option<Wanted> {
    let mut address = None;
    let mut names = Vec::new();
    let mut option = String::new();
    let mut version = None;
    for word in shlex::split(arguments)? {
        if let Some(name) = word.strip_prefix("--skill=") {
            names.push(name.to_owned());
        } else if let Some(pin) = word.strip_prefix("--pin=") {
            version = Some(pin.to_owned());
        } else if option == "--pin" {
            version = Some(word);
            option.clear();
        } else if word.starts_with('-') {
            option = word;
        } else if matches!(&*option, "--skill" | "-s") && (address.is_some() || !word.contains('/')) {
            names.push(word);
        } else if address.is_none() && word.contains(['/', '.']) {
            address = Some(word);
            option.clear();
        } else if names_follow_source && option.is_empty() {
            let (name, own) = word
                .split_once('@')
                .map_or((&*word, None), |(name, own)| (name, Some(own)));
            version = own.map(str::to_owned).or(version);
            names.push(name.to_owned());
        } else if names_follow_source {
            option.clear();
        }
    }
    let mut wanted = of_address(&address?, env, here)?;
    if let (Source::Git { reference, .. }, Some(version)) = (&mut wanted.source, version) {
        *reference = Some(version);
    }
    wanted.names.extend(names.into_iter().filter(|name| name != "*"));
    Some(wanted)
}

fn of_address(text: &str, env: &Environment, here: &Path) -> Option<Wanted> {
    if text.is_empty() || text.contains(char::is_control) {
        return None;
    }
    let by_url = url::Url::parse(text)
        .ok()
        .filter(|url| url.scheme() == "file" && url.fragment().is_none());
    let is_no_repository = |path: &std::path::PathBuf| !files::is_present(&path.join(".git"));
    let path = by_url
        .and_then(|url| url.to_file_path().ok())
        .filter(is_no_repository)
        .unwrap_or_else(|| env.resolve(text, here));
    if files::is_present(&path) && !is_bare_repository(&path) {
        return Some(Wanted::all_of(Source::Local { path }));
    }
    let (address, fragment) = text.split_once('#').unwrap_or((text, ""));
    let (reference, name) = fragment.split_once('@').unwrap_or((fragment, ""));
    let folder = env.resolve(address, here);
    let wanted = if pattern!(r"^https?://").is_match(address) {
        of_web_address(address, reference)
    } else if pattern!(r"^(?:(?:ssh|git|file)://|\w[\w.-]*@\w[\w.-]*:)").is_match(address) {
        Wanted::in_git(address, reference, "")
    } else if files::is_folder(&folder) {
        Wanted::in_git(&paths::text(&folder), reference, "")
    } else if pattern!(r"^\w[\w-]*(?:\.[\w-]+)*\.[a-z]{2,}(?::\d+)?/.").is_match(address) {
        of_web_address(&format!("https://{address}"), reference)
    } else {
        of_short_form(address, reference, env)?
    };
    Some(wanted.named(name))
}

fn of_short_form(address: &str, reference: &str, env: &Environment) -> Option<Wanted> {
    let (address, name) = address.split_once('@').unwrap_or((address, ""));
    // GitLab's groups nest, so a path inside the repository has to be set off.
    if let Some(found) = pattern!(r"^gitlab:(\w[\w.-]*(?:/\w[\w.-]*?)+?)(?:\.git(/.*)?|/-(/.*))?$").captures(address) {
        let url = format!("https://gitlab.com/{}.git", &found[1]);
        let subpath = found.get(2).or(found.get(3)).map_or("", |part| part.as_str());
        return Some(Wanted::in_git(&url, reference, subpath).named(name));
    }
    let found = pattern!(r"^(?:github:)?(\w[\w-]*/[\w.-]+?)(?:\.git)?(/.*|)$").captures(address)?;
    let host = env.var("GH_HOST").filter(|_| !address.starts_with("github:"));
    let url = format!("https://{}/{}.git", host.unwrap_or("github.com"), &found[1]);
    Some(Wanted::in_git(&url, reference, &found[2]).named(name))
}

fn of_web_address(address: &str, fragment: &str) -> Wanted {
    let address = pattern!(r"^https?://(?:www\.)?(github|gitlab)\.com/").replace(address, "https://$1.com/");
    let (page, query) = address.split_once('?').unwrap_or((&address, ""));
    let page = page.trim_end_matches('/');
    let host = page.split('/').nth(2).unwrap_or_default();
    let host = host.rsplit('@').next().unwrap_or(host);
    let is_anchor = pattern!(r"^(?:readme(?:-ov-file)?|L\d+(?:[-C]L?\d+)*)$").is_match(fragment);
    let reference = if is_anchor { "" } else { fragment };
    let download = |url: &str| Wanted::all_of(Source::Download { url: url.to_owned() });

    if pattern!(r"(?i)\.(?:zip|skill|tar|tar\.gz|tgz)$").is_match(page) {
        // A forge shows a page at `blob`, and has the file itself at `raw`.
        return download(&pattern!(r"^(https://github\.com/[^/]+/[^/]+|.*/-)/blob/").replace(&address, "$1/raw/"));
    }
    if page.contains("/_git/") {
        let value = |key: &str| query.split('&').find_map(|pair| pair.strip_prefix(key));
        let version = value("version=").and_then(|version| version.get(2..));
        return Wanted::in_git(
            page,
            version.unwrap_or(reference),
            &decoded(value("path=").unwrap_or_default()),
        );
    }
    // A pack has an index of its own there, and a site's skill comes from that site.
    if pattern!(r"^https://(?:www\.)?skills\.sh/p/[^/]+").is_match(page) {
        return Wanted::all_of(Source::WellKnown { url: page.to_owned() });
    }
    if let Some(found) = pattern!(r"^https://(?:www\.)?skills\.sh/site/([\w.:-]+)/?([^/]*)$").captures(page) {
        let url = format!("https://{}", &found[1]);
        return Wanted::all_of(Source::WellKnown { url }).named(&found[2]);
    }
    if let Some(found) = pattern!(r"^https://(?:www\.)?skills\.sh/([\w-]+/[\w.-]+)/?([^/]*)$").captures(page) {
        return Wanted::in_git(&format!("https://github.com/{}.git", &found[1]), "", "").named(&found[2]);
    }
    let forge_page = pattern!(
        r"(?x)^(?: (https://github\.com/[^/]+/[^/]+) / (?:tree|blob|raw|commit) (?:/refs/(?:heads|tags))?
        | (https://(?:[^/@]*@)?bitbucket\.org/[^/]+/[^/]+) / src
        | (https?://.+?) (?: /-/(?:tree|blob|raw) | /src/(?:branch|tag|commit) | /(?:tree|blob) )
        ) / (?<reference>[^/]+) (?<path>/.*|)$"
    );
    if let Some(found) = forge_page.captures(page) {
        let url = (1..=3)
            .find_map(|group| found.get(group))
            .map_or("", |url| url.as_str());
        return Wanted {
            reference_may_go_on: true,
            ..Wanted::in_git(url, &found["reference"], &found["path"])
        };
    }
    if let Some(found) = pattern!(r"^(https://github\.com/[^/]+/[^/]+)(/.*)$").captures(page) {
        return Wanted::in_git(&found[1], reference, &found[2]);
    }
    if FORGES.contains(&host) || page.ends_with(".git") {
        Wanted::in_git(page, reference, "")
    } else if page.to_lowercase().ends_with(".md") {
        download(&address)
    } else {
        Wanted::all_of(Source::WellKnown {
            url: address.to_string(),
        })
    }
}

fn decoded(text: &str) -> String {
    percent_encoding::percent_decode_str(text)
        .decode_utf8_lossy()
        .into_owned()
}
