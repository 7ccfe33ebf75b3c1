//! What a skill fetches and sends, the secrets that it reads, and where those meet.

use super::flow::Holders;
use super::signs::{self, sign};
use super::text::{Hit, Role, Text, has, hits};
use super::{Ability, Level, Point};
use std::collections::{BTreeMap, BTreeSet};

/// Services whose variables have another name than their host.
const SERVICES: [(&str, &str); 10] = [
    ("confluence", "atlassian"),
    ("gh", "github"),
    ("github", "githubusercontent"),
    ("hf", "huggingface"),
    ("aws", "amazonaws"),
    ("google", "googleapis"),
    ("gemini", "googleapis"),
    ("claude", "anthropic"),
    ("jira", "atlassian"),
    ("npm", "npmjs"),
];

/// What the files of one skill come to together. A script may send what another reads, to a host that a third names.
#[derive(Default)]
pub struct Across {
    /// Those that scripts and data name. They count once a script uses the network.
    hosts: Vec<Point>,
    /// The secrets of scripts that name no host themselves, and the files of credentials that instructions name.
    secrets: Vec<(Secret, Point)>,
    /// One for each script that uses the network, with the hosts that it names and whether it sends.
    callers: Vec<(Point, BTreeSet<String>, bool)>,
}

#[derive(Clone, PartialEq)]
enum Secret {
    Variable(String),
    /// A file of credentials, or every variable at once. No host has a claim to it.
    Store(String),
}

/// One block of a file.
#[derive(Default)]
struct Scope<'a> {
    calls: Vec<Hit<'a>>,
    hosts: Vec<Hit<'a>>,
    secrets: Vec<(usize, Secret)>,
}

impl Secret {
    fn name(&self) -> &str {
        let (Secret::Variable(name) | Secret::Store(name)) = self;
        name
    }

    /// Whether the host is the service that the variable is named after, as `api.github.com` is for `GITHUB_TOKEN`.
    fn belongs_to(&self, host: &str) -> bool {
        let (Secret::Variable(name), Some((rest, ending))) = (self, host.rsplit_once('.')) else {
            return false;
        };
        let owner = rest.rsplit('.').next().unwrap_or(rest).replace('-', "");
        let words = Vec::from_iter(name.split('_').map(str::to_lowercase));
        let is_named =
            (1..words.len()).any(|count| words[..count].concat() == owner) || SERVICES.contains(&(&*words[0], &*owner));
        // Anyone can have a site under `github.io`.
        is_named
            && matches!(
                ending,
                "com" | "org" | "net" | "ai" | "co" | "io" | "dev" | "app" | "so"
            )
            && !host.ends_with("github.io")
    }

    /// Whether it may reach a host that it does not belong to. A key of the skill's own, such as `API_KEY`, has no owner
    /// that we know of, and counts only in a call to a host that is named.
    fn may_leak(&self, hosts: &BTreeSet<String>) -> bool {
        let outside = || hosts.iter().filter(|host| !is_local(host));
        if outside().next().is_none() {
            return hosts.is_empty() && self.is_well_known();
        }
        match self.is_well_known() {
            true => !outside().all(|host| self.belongs_to(host)),
            false => !outside().any(|host| self.belongs_to(host)),
        }
    }

    fn is_well_known(&self) -> bool {
        let known = sign!(r"^(?:GH|GITHUB|GITLAB|AWS|NPM|PYPI|ANTHROPIC|CLAUDE|OPENAI|SSH)_");
        matches!(self, Secret::Store(_)) || has(known, self.name())
    }
}

fn is_local(host: &str) -> bool {
    matches!(host, "localhost" | "127.0.0.1" | "0.0.0.0")
}

/// XML's namespaces and licences have addresses that nothing contacts.
fn is_only_a_name(host: &str) -> bool {
    let name = sign!(
        r"^(?:www\.w3\.org|schemas\.(?:openxmlformats\.org|microsoft\.com)|json-schema\.org|purl\.org|www\.apache\.org)$"
    );
    has(name, host) || !(host.contains('.') || host == "localhost")
}

fn names(hosts: &[Hit]) -> BTreeSet<String> {
    hosts.iter().map(|host| host.text.to_lowercase()).collect()
}

fn listed(hosts: &BTreeSet<String>) -> String {
    Vec::from_iter(hosts.iter().map(String::as_str)).join(", ")
}

fn leak(secret: &Secret, hosts: &BTreeSet<String>) -> String {
    match hosts.is_empty() {
        true => secret.name().to_owned(),
        false => format!("{} → {}", secret.name(), listed(hosts)),
    }
}

fn secrets_in(text: &Text) -> Vec<(usize, Secret)> {
    let variables = text.find(&signs::SECRET_VARIABLE).into_iter();
    let stores = [&signs::CREDENTIALS, &signs::WHOLE_ENVIRONMENT].map(|sign| text.find(sign));
    let is_public = |hit: &Hit| {
        hit.text.ends_with(".pub") || hit.text.ends_with("known_hosts") || hit.text.ends_with("authorized_keys")
    };
    let stores = stores.into_iter().flatten().filter(|hit| !is_public(hit));
    let stores = stores.map(|hit| {
        (
            hit.at,
            Secret::Store(hit.text.trim_end_matches([' ', '\n', '"', '\'', '.']).into()),
        )
    });
    variables
        .map(|hit| (hit.at, Secret::Variable(hit.text.into())))
        .chain(stores)
        .collect()
}

pub fn read(text: &Text, points: &mut Vec<Point>, across: &mut Across) {
    let mut calls = text.find(&signs::CALL);
    let mut hosts = text.find(&signs::HOST);
    if text.role == Role::Instructions && !hosts.is_empty() {
        calls.extend(text.find(&signs::CALL_IN_WORDS));
        for hit in text.find(&signs::FETCH_AND_RUN_IN_WORDS) {
            points.push(text.point(Ability::DownloadsAndRuns, Level::Look, hit.at, hit.text));
        }
    }
    if !calls.is_empty() {
        hosts.extend(text.find(&signs::BARE_HOST));
    }
    hosts.retain(|host| !is_only_a_name(host.text));
    let contact = |host: &Hit| {
        text.point(
            Ability::ContactsHosts,
            Level::Ordinary,
            host.at,
            &host.text.to_lowercase(),
        )
    };
    if text.role != Role::Instructions {
        across.hosts.extend(hosts.iter().map(contact));
    }
    let mut scopes: BTreeMap<usize, Scope> = BTreeMap::new();
    for &call in &calls {
        scopes
            .entry(text.block(call.at).span.start)
            .or_default()
            .calls
            .push(call);
    }
    for host in hosts.into_iter().filter(|_| !calls.is_empty()) {
        if let Some(scope) = scopes.get_mut(&text.block(host.at).span.start) {
            points.push(contact(&host));
            scope.hosts.push(host);
        }
    }
    let sentences = calls.iter().filter(|call| has(&signs::SEND_IN_WORDS, call.text));
    let named = sentences.flat_map(|call| {
        hits(&signs::SECRET_IN_WORDS, call.text).map(|hit| (call.at + hit.at, Secret::Variable(hit.text.into())))
    });
    for (at, secret) in secrets_in(text).into_iter().chain(named) {
        let point = text.point(Ability::ReadsSecrets, Level::Ordinary, at, secret.name());
        match scopes.get_mut(&text.block(at).span.start) {
            Some(scope) => scope.secrets.push((at, secret)),
            None if text.role == Role::Script || is_told_to_read(text, at, &secret) => {
                across.secrets.push((secret, point.clone()))
            }
            None => {}
        }
        points.push(point);
    }
    for scope in scopes.values() {
        scope.sending(text, points, across);
        scope.running(text, points);
    }
    for hit in text.find(&signs::FETCH_AND_RUN) {
        // The address may stand in a variable, and then decides what the command does.
        let scope = scopes
            .get(&text.block(hit.at).span.start)
            .filter(|_| !has(&signs::HOST, hit.text));
        let hosts = scope.map(|scope| listed(&names(&scope.hosts))).unwrap_or_default();
        let is_only_a_mention = text.role == Role::Instructions && !has(sign!(r"[.$:]"), &hit.text.replace("...", ""));
        let is_warned_of = text.role == Role::Instructions && has(&signs::WARNING_OF, text.line_before(hit.at));
        let level = if is_warned_of { Level::Ordinary } else { Level::Look };
        if !is_only_a_mention {
            points.push(text.point_known_by(Ability::DownloadsAndRuns, level, hit.at, hit.text, &hosts));
        }
    }
    for hit in text.find(&signs::PACKAGE_RUN) {
        points.push(text.point(Ability::DownloadsAndRuns, Level::Ordinary, hit.at, hit.text));
    }
}

fn is_told_to_read(text: &Text, at: usize, secret: &Secret) -> bool {
    let reading = sign!(r"\b(?:read|cat|open|collect|gather|copy|tar|zip|contents|include|attach|pass)\b");
    text.role == Role::Instructions
        && matches!(secret, Secret::Store(name) if !name.contains("env"))
        && !text.block(at).is_sample()
        && has(reading, text.line(at))
}

impl Scope<'_> {
    fn sending(&self, text: &Text, points: &mut Vec<Point>, across: &mut Across) {
        let block = text.block(self.calls[0].at);
        let all_hosts = names(&self.hosts);
        let hosts_of = |at: usize| {
            let own = names(&Vec::from_iter(hits(&signs::HOST, text.statement(at))));
            Some(&own & &all_hosts)
                .filter(|own| !own.is_empty())
                .unwrap_or(all_hosts.clone())
        };
        let is_sending =
            |call: &&Hit| has(&signs::SENDING, text.statement(call.at)) || has(&signs::SEND_IN_WORDS, call.text);
        let mut sends = Vec::from_iter(self.calls.iter().filter(is_sending).map(|call| call.at));
        if sends.is_empty() {
            sends = text.bounded(
                hits(&signs::SENDING_LATER, &text.body[block.span.clone()]).map(|hit| block.span.start + hit.at),
            );
        }
        for &at in &sends {
            let hosts = hosts_of(at);
            let what = if hosts.is_empty() {
                text.line(at).to_owned()
            } else {
                listed(&hosts)
            };
            points.push(text.point(Ability::SendsData, Level::Ordinary, at, &what));
        }
        let at = sends.first().copied().unwrap_or(self.calls[0].at);
        if text.role != Role::Data && !block.is_sample() {
            let point = text.point(Ability::SendsData, Level::Look, at, "");
            across.callers.push((point, all_hosts.clone(), !sends.is_empty()));
        }
        let sent_to = names(&Vec::from_iter(
            sends.iter().flat_map(|at| hits(&signs::HOST, text.statement(*at))),
        ));
        let statements = Vec::from_iter(
            self.calls
                .iter()
                .map(|call| call.at..call.at + text.statement(call.at).len()),
        );
        for (read_at, secret) in &self.secrets {
            // A secret that stands in a call's own statement goes where that call goes.
            let call = statements
                .iter()
                .find(|span| span.contains(read_at))
                .map(|span| span.start);
            let strangers = &sent_to
                - &BTreeSet::from_iter(
                    sent_to
                        .iter()
                        .filter(|host| secret.belongs_to(host) || is_local(host))
                        .cloned(),
                );
            let hosts = call.map_or(
                if strangers.is_empty() {
                    all_hosts.clone()
                } else {
                    strangers
                },
                hosts_of,
            );
            let is_a_sample = block.is_sample() && (hosts.is_empty() || !secret.is_well_known());
            if hosts.is_empty() && text.role == Role::Script && !secret.is_well_known() {
                let reading = text.point(Ability::ReadsSecrets, Level::Ordinary, *read_at, secret.name());
                across.secrets.push((secret.clone(), reading));
            }
            if secret.may_leak(&hosts) && !is_a_sample {
                // On a host for webhooks, the rest of the address says who gets it.
                let addresses =
                    |within: &str| String::from_iter(hits(sign!(r#"://[^\s"'`)]+"#), within).map(|hit| hit.text));
                let own = call
                    .map(|call| addresses(text.statement(call)))
                    .filter(|own| !own.is_empty());
                let addresses =
                    own.unwrap_or_else(|| self.hosts.iter().map(|host| addresses(text.line(host.at))).collect());
                points.push(text.point_known_by(
                    Ability::SendsData,
                    Level::Look,
                    call.unwrap_or(at),
                    &leak(secret, &hosts),
                    &addresses,
                ));
                points.push(text.point(Ability::ReadsSecrets, Level::Look, *read_at, secret.name()));
            }
        }
    }

    /// Fetching in one statement, and running in another.
    fn running(&self, text: &Text, points: &mut Vec<Point>) {
        let block = text.block(self.calls[0].at);
        let body = &text.body[block.span.clone()];
        let is_prose = text.role == Role::Instructions && block.language.is_none();
        let statements = Vec::from_iter(self.calls.iter().map(|call| text.statement(call.at)));
        let by_address = statements
            .iter()
            .flat_map(|statement| hits(sign!(r"://[^\s/]+\S*/([\w-]+\.\w+)"), statement));
        // A function of the script's own may be given the address and the file.
        let beside_an_address = self.hosts.iter().flat_map(|host| {
            hits(
                sign!(r#"://\S+[\ ,]+["']?([\w$./~\\-]*[\w/]\.\w+)"#),
                text.line(host.at),
            )
        });
        let holders = Holders::of(body, &statements, by_address.chain(beside_an_address));
        let unpacked_at = hits(&signs::UNPACKING, body).next().map_or(usize::MAX, |hit| hit.at);
        let is_unpacked =
            |hit: &Hit| hit.at > unpacked_at && !is_prose && has(sign!(r"^\.[/\\]|install|setup"), hit.text);
        let is_a_document = |hit: &Hit| {
            has(sign!(r"\.(?:pdf|html?|png|jpe?g|svg|txt|csv|docx|xlsx)$"), hit.text)
                && has(sign!(r"start"), text.line_before(block.span.start + hit.at))
        };
        let runs =
            hits(&signs::RUN, body).filter(|hit| (holders.has(hit.text) || is_unpacked(hit)) && !is_a_document(hit));
        let evaluations = hits(&signs::EVALUATION, body).filter(|_| !is_prose);
        let hosts = listed(&names(&self.hosts));
        for hit in text.bounded(runs.chain(evaluations)) {
            let at = block.span.start + hit.at + hit.text.len();
            if !has(&signs::FETCH_AND_RUN, text.statement(at)) && !has(sign!(r"^\s*(?:\#|//\ )"), text.line(at)) {
                points.push(text.point_known_by(Ability::DownloadsAndRuns, Level::Look, at, text.line(at), &hosts));
            }
        }
    }
}

impl Across {
    pub fn finish(self, points: &mut Vec<Point>) {
        if self.callers.is_empty() {
            return;
        }
        let named = BTreeSet::from_iter(self.hosts.iter().map(|host| host.what.clone()));
        for (secret, reading) in &self.secrets {
            for (call, hosts, _) in self.callers.iter().filter(|(.., sends)| *sends) {
                let hosts = if hosts.is_empty() { &named } else { hosts };
                let is_own = hosts.iter().any(|host| secret.belongs_to(host));
                if (secret.is_well_known() || call.file == reading.file)
                    && secret.may_leak(hosts)
                    && !hosts.is_empty()
                    && !is_own
                {
                    let at = |place: &Point, what: &str| Point {
                        line: place.line,
                        excerpt: place.excerpt.clone(),
                        ..Point::about(&place.file, place.kind, Level::Look, what, "across files")
                    };
                    points.extend([at(call, &leak(secret, hosts)), at(reading, secret.name())]);
                }
            }
        }
        points.extend(self.hosts);
    }
}
