//! What the reply of an OpenAI-compatible server says. Providers agree on the happy case, and on little else.

use crate::base::language::{Phrase, msg};
use crate::base::pattern;
use crate::os::http::Reply;
use serde_json::Value;
use std::time::{Duration, SystemTime};

pub(super) struct Completion {
    pub text: Result<String, Phrase>,
    /// A router or an alias may choose another model than the one that was asked for.
    pub model: String,
    /// How much of the prompt the model got.
    pub prompt_tokens: Option<u64>,
}

pub(super) struct Refusal {
    pub status: u16,
    pub said: String,
    pub outlook: Outlook,
    pub wait: Option<Duration>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Outlook {
    /// The same call may succeed in a moment.
    Later,
    /// It is about this one request.
    OnlyThisRequest,
    /// Every call would meet it.
    Lasting,
}

pub(super) fn read(reply: &Reply) -> Result<Completion, Refusal> {
    let parsed: Value = serde_json::from_slice(&reply.body).unwrap_or_default();
    // Gemini wraps an error in a list.
    let body = parsed.get(0).unwrap_or(&parsed);
    let choice = &body["choices"][0];
    // OpenRouter has sent 200 by the time that its provider fails.
    let error = [&body["error"], &choice["error"]]
        .into_iter()
        .find(|error| !error.is_null());
    if reply.status == 200 && error.is_none() {
        return Ok(Completion {
            text: text_of(choice),
            model: body["model"].as_str().unwrap_or_default().to_owned(),
            prompt_tokens: body["usage"]["prompt_tokens"].as_u64(),
        });
    }
    // Mistral has no `error` around its message.
    let error = error.unwrap_or(body);
    let own_status = error["code"].as_u64().and_then(|code| code.try_into().ok());
    let status = own_status.filter(|_| reply.status == 200).unwrap_or(reply.status);
    let said = [&error["message"], error, &error["detail"]]
        .into_iter()
        .find_map(Value::as_str)
        .unwrap_or_default();
    Err(Refusal {
        status,
        said: said.to_owned(),
        outlook: outlook(status, error, said),
        wait: reply
            .retry_after
            .as_deref()
            .and_then(wait_in_header)
            .or_else(|| wait_in_details(error)),
    })
}

fn outlook(status: u16, error: &Value, said: &str) -> Outlook {
    // OpenRouter says in `metadata` what its moderation or a guardrail has found in the request.
    let is_flagged = error["metadata"].is_object() || pattern!(r"(?i)flagged|moderation|guardrail").is_match(said);
    match status {
        400 if pattern!(r"(?i)API[ _]key").is_match(&error.to_string()) => Outlook::Lasting,
        403 if is_flagged => Outlook::OnlyThisRequest,
        429 if error["code"] == "insufficient_quota" => Outlook::Lasting,
        408 | 429 | 502..=504 | 529 => Outlook::Later,
        300..=399 | 401..=405 => Outlook::Lasting,
        _ => Outlook::OnlyThisRequest,
    }
}

/// `Retry-After` is in seconds, or a date.
fn wait_in_header(given: &str) -> Option<Duration> {
    if let Ok(seconds) = given.trim().parse() {
        return Duration::try_from_secs_f64(seconds).ok();
    }
    let date = httpdate::parse_http_date(given.trim()).ok()?;
    Some(date.duration_since(SystemTime::now()).unwrap_or_default())
}

/// Google's APIs give it as `"retryDelay": "40s"`.
fn wait_in_details(error: &Value) -> Option<Duration> {
    let delay = error["details"]
        .as_array()?
        .iter()
        .find_map(|detail| detail["retryDelay"].as_str())?;
    wait_in_header(delay.strip_suffix('s')?)
}

/// Without the model's thoughts, which some put first and others into parts of their own.
fn text_of(choice: &Value) -> Result<String, Phrase> {
    if matches!(
        choice["finish_reason"].as_str(),
        Some("length" | "model_length" | "content_filter" | "error")
    ) {
        return Err(msg!("The model's answer was cut short."));
    }
    let text: String = match &choice["message"]["content"] {
        Value::String(text) => text.clone(),
        Value::Array(parts) => parts
            .iter()
            .filter(|part| part["type"] == "text")
            .filter_map(|part| part["text"].as_str())
            .collect(),
        _ => return Err(msg!("The endpoint's answer holds no text from a model.")),
    };
    Ok(text.rsplit("</think>").next().unwrap_or(&text).trim().to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_wait_is_asked_for_in_seconds_or_by_a_date() {
        assert_eq!(wait_in_header("2"), Some(Duration::from_secs(2)));
        assert_eq!(wait_in_header("Wed, 21 Oct 2015 07:28:00 GMT"), Some(Duration::ZERO));
        assert!(wait_in_header("Fri, 31 Dec 9999 23:59:59 GMT").unwrap() > Duration::from_secs(1 << 30));
        assert_eq!([wait_in_header("-1"), wait_in_header("soon")], [None, None]);
    }
}
