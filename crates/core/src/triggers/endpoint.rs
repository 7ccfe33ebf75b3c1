//! A model behind an OpenAI-compatible API. Only `model` and `messages` are sent, which every such server takes.

use super::replies::{self, Completion, Outlook};
use super::stage::Stage;
use super::{Asker, Trial, Trouble, quoted};
use crate::base::error::{Error, Result};
use crate::base::language::{Phrase, msg};
use crate::base::mutex::locked;
use crate::base::{pattern, text};
use crate::os::environment::Environment;
use crate::os::http::{self, Failure, Reply};
use crate::os::keychain;
use crate::os::process::PULSE;
use serde_json::{Value, json};
use std::sync::Mutex;
use std::time::{Duration, Instant};
use url::Url;

/// For a machine with no keychain, as in CI.
const KEY_VARIABLE: &str = "SKILLSCOPE_API_KEY";
/// Words that make a prompt longer, each by a token or more.
const PADDING: u64 = 100;
const RETRIES: u32 = 4;
const LONGEST_WAIT: Duration = Duration::from_secs(120);

/// A choice among skills alone would flatter every description, since real agents often use none.
const CHOOSING: &str = "You are a coding agent. The skills below give instructions for particular tasks. You load one only \
    when the user's request matches its description, and you handle many requests with none.";
const ANSWERING: &str = "Do not carry out the request. Answer with only the name of the skill that you would load first, or \
    with NONE.";

pub(super) struct Endpoint<'a> {
    env: &'a Environment,
    trial: &'a Trial,
    url: Url,
    model: &'a str,
    key: Option<String>,
    /// A server that asks one call to wait means them all.
    resume_at: Mutex<Instant>,
    /// Once it has been tried.
    cuts_prompts: Mutex<Option<bool>>,
}

/// Takes the API's base, with or without its version, or the whole address.
fn completions_url(endpoint: &str) -> Result<Url> {
    let parsed = Url::parse(endpoint.trim()).ok();
    let Some(mut url) = parsed.filter(|url| matches!(url.scheme(), "http" | "https")) else {
        return Err(Error::Refused(msg!(
            "The endpoint must be an address such as http://localhost:11434/v1."
        )));
    };
    let base = url.path().trim_end_matches('/').trim_end_matches("/chat/completions");
    let base = if base.is_empty() && !url.path().contains("/chat") {
        "/v1"
    } else {
        base
    };
    url.set_path(&format!("{base}/chat/completions"));
    Ok(url)
}

/// Each server has a key of its own, so that a changed address never gets another's.
fn with_key_item<T>(
    endpoint: &str,
    work: impl FnOnce(keychain::Item) -> std::result::Result<T, keychain::Error>,
) -> Result<T> {
    let origin = completions_url(endpoint)?.origin().ascii_serialization();
    let item = keychain::Item {
        service: "skillscope endpoint",
        name: &origin,
    };
    work(item).map_err(|cause| Error::Refused(msg!("The keychain cannot be used: {cause}.", cause)))
}

pub fn has_key(endpoint: &str) -> Result<bool> {
    with_key_item(endpoint, |item| item.is_stored())
}

/// `None` takes the key out of the keychain.
pub fn store_key(endpoint: &str, key: Option<&str>) -> Result<()> {
    with_key_item(endpoint, |item| match key {
        Some(key) => item.set(key.trim()),
        None => item.remove(),
    })
}

impl<'a> Endpoint<'a> {
    pub fn of(env: &'a Environment, trial: &'a Trial) -> Result<Self> {
        let Asker::Model { endpoint, model } = &trial.asker else {
            return Err(Error::Refused(msg!(
                "Suggestions need a model. Set one up in Settings."
            )));
        };
        if model.trim().is_empty() {
            return Err(Error::Refused(msg!("The model needs a name. Give one in Settings.")));
        }
        let key = match env.var(KEY_VARIABLE) {
            Some(key) => Some(key.trim().to_owned()),
            None => with_key_item(endpoint, |item| item.get())?,
        };
        Ok(Self {
            env,
            trial,
            url: completions_url(endpoint)?,
            model: model.trim(),
            key,
            resume_at: Mutex::new(Instant::now()),
            cuts_prompts: Mutex::default(),
        })
    }

    pub fn pick(&self, stage: &Stage, request: &str) -> std::result::Result<Option<String>, Trouble> {
        let answer = self.complete(&format!("{CHOOSING}\n\n{}\n\n{ANSWERING}", stage.listing), request)?;
        if answer.is_empty() {
            return Err(Trouble::Passing(msg!(
                "The endpoint's answer holds no text from a model."
            )));
        }
        let names: Vec<_> = stage.listed().map(|skill| &*skill.name).collect();
        choice(&answer, &names).ok_or_else(|| {
            Trouble::Passing(msg!(
                "The model named neither a listed skill nor none: {answer}",
                answer = quoted(&answer)
            ))
        })
    }

    /// For a call that is not one of many.
    pub fn complete_once(&self, system: &str, user: &str) -> Result<String> {
        self.complete(system, user).map_err(|trouble| match trouble {
            Trouble::Passing(why) | Trouble::Lasting(why) => Error::Refused(why),
            Trouble::Cancelled => Error::Cancelled,
        })
    }

    fn complete(&self, system: &str, user: &str) -> std::result::Result<String, Trouble> {
        let completion = self.call(system, user)?;
        let model = if completion.model.is_empty() {
            self.model
        } else {
            &completion.model
        };
        self.trial
            .note_respondent(model, self.url.authority().rsplit('@').next().unwrap_or_default());
        if let Some(tokens) = completion.prompt_tokens
            && self.was_cut(system, user, tokens)?
        {
            return Err(Trouble::Lasting(msg!(
                "The server gave the model only {tokens} tokens, and cut the rest of the listing. Give the model a larger context, as with OLLAMA_CONTEXT_LENGTH.",
                tokens
            )));
        }
        completion.text.map_err(Trouble::Passing)
    }

    /// Ollama cuts a prompt to its context, and says so only in the count. Tokenizers differ too much for a count to
    /// prove that, so it is settled by one more call: a longer prompt counts as longer unless it is cut.
    fn was_cut(&self, system: &str, user: &str, tokens: u64) -> std::result::Result<bool, Trouble> {
        let expected = u64::from(text::tokens(system) + text::tokens(user));
        // No context is so small as to cut a short prompt, and some proxies count nothing.
        if expected < 1000 || tokens < 16 || tokens * 2 > expected * 3 {
            return Ok(false);
        }
        let mut known = locked(&self.cuts_prompts);
        if known.is_none() {
            // At the start, since a server may count only what is not in its cache.
            let longer = format!(
                "{}\n\n{system}",
                Vec::from_iter((0..PADDING).map(|number| number.to_string())).join(" ")
            );
            *known = Some(
                self.call(&longer, user)?
                    .prompt_tokens
                    .is_some_and(|more| more < tokens + PADDING / 5),
            );
        }
        Ok(*known == Some(true))
    }

    fn call(&self, system: &str, user: &str) -> std::result::Result<Completion, Trouble> {
        let messages = json!([{ "role": "system", "content": system }, { "role": "user", "content": user }]);
        let body = json!({ "model": self.model, "messages": messages }).to_string();
        let mut retries = 0;
        loop {
            let refusal = match replies::read(&self.send(&body)?) {
                Ok(completion) => return Ok(completion),
                Err(refusal) => refusal,
            };
            let why = msg!(
                "The endpoint answered with status {status}. {said}",
                status = refusal.status,
                said = self.without_key(&refusal.said)
            );
            // A quota is mostly by the minute, so the waits for one add up to more than that.
            let is_quota = refusal.status == 429;
            let wait = refusal
                .wait
                .unwrap_or(Duration::from_secs(if is_quota { 4u64 } else { 2 }.pow(retries)));
            match refusal.outlook {
                Outlook::Later if retries < RETRIES && wait <= LONGEST_WAIT => {
                    let mut resume_at = locked(&self.resume_at);
                    *resume_at = (*resume_at).max(Instant::now() + wait);
                }
                Outlook::Later if is_quota => return Err(Trouble::Lasting(why)),
                Outlook::Lasting => return Err(Trouble::Lasting(why)),
                Outlook::Later | Outlook::OnlyThisRequest => return Err(Trouble::Passing(why)),
            }
            retries += 1;
        }
    }

    fn send(&self, body: &str) -> std::result::Result<Reply, Trouble> {
        let go_on = || !self.trial.is_cancelled();
        while go_on() && Instant::now() < *locked(&self.resume_at) {
            std::thread::sleep(PULSE);
        }
        let post = http::Post {
            url: &self.url,
            bearer: self.key.as_deref(),
            json: body,
            time_limit: self.trial.time_limit,
        };
        post.send(self.env, go_on).map_err(|failure| match failure {
            Failure::Stopped => Trouble::Cancelled,
            Failure::Silent => Trouble::Passing(no_answer_in(self.trial.time_limit)),
            Failure::Connection(cause) => Trouble::Passing(msg!(
                "The endpoint cannot be reached: {cause}.",
                cause = self.without_key(&cause)
            )),
            _ => Trouble::Lasting(msg!("The proxy's address cannot be used.")),
        })
    }

    /// Some servers repeat a key that they refuse.
    fn without_key(&self, said: &str) -> String {
        match self.key.as_deref().filter(|key| !key.is_empty()) {
            Some(key) => quoted(&said.replace(key, "…")),
            None => quoted(said),
        }
    }
}

pub(super) fn no_answer_in(limit: Duration) -> Phrase {
    msg!(
        "There was no answer within {seconds} seconds.",
        seconds = limit.as_secs()
    )
}

/// A listed name, or no skill. The outer `None` is for an answer that is neither, or that could be read in two ways.
fn choice(answer: &str, names: &[&str]) -> Option<Option<String>> {
    let unfenced = pattern!(r"^```\w*\n|```$").replace_all(answer, "");
    let said = match serde_json::from_str(&unfenced) {
        Ok(Value::Object(fields)) if fields.len() == 1 => match fields.values().next()? {
            Value::Null => return Some(None),
            value => value.as_str()?.to_owned(),
        },
        _ => unfenced.lines().find(|line| !line.trim().is_empty())?.to_owned(),
    };
    let bare = said.trim_matches(|c: char| c.is_whitespace() || "\"'`*.。/$".contains(c));
    let exact = names.iter().find(|name| **name == said.trim() || **name == bare);
    if exact.is_none() && ["none", "null"].iter().any(|word| word.eq_ignore_ascii_case(bare)) {
        return Some(None);
    }
    let name = exact.or_else(|| names.iter().find(|name| name.eq_ignore_ascii_case(bare)))?;
    Some(Some((*name).to_owned()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_answer_is_a_name_or_none_or_unreadable() {
        let read = |answer| choice(answer, &["pdf", "PDF-forms", "表格"]);
        for answer in [
            "pdf",
            "`pdf`.",
            "**PDF**\nIt fits.",
            "```json\n{\"skill\": \"pdf\"}\n```",
        ] {
            assert_eq!(read(answer), Some(Some("pdf".into())), "{answer}");
        }
        assert_eq!(read("表格。"), Some(Some("表格".into())));
        for answer in ["NONE", "None.", "{\"skill\": null}"] {
            assert_eq!(read(answer), Some(None), "{answer}");
        }
        for answer in ["", "docx", "Not pdf", "pdf or PDF-forms", "Here is your report"] {
            assert_eq!(read(answer), None, "{answer}");
        }
    }

    #[test]
    fn an_address_is_taken_as_people_give_it() {
        for (given, path) in [
            ("http://localhost:11434", "/v1/chat/completions"),
            ("http://localhost/api/v1/", "/api/v1/chat/completions"),
            ("http://localhost/chat/completions", "/chat/completions"),
            (
                " http://localhost/v1/chat/completions?api-version=1 ",
                "/v1/chat/completions",
            ),
        ] {
            assert_eq!(completions_url(given).unwrap().path(), path);
        }
        assert!(completions_url("localhost:11434").is_err());
    }
}
