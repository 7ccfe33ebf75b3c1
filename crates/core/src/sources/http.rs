//! One GET, through the user's proxy, that can be cancelled even while the server stalls.

use super::progress::Progress;
use crate::base::error::{Error, Result};
use crate::base::language::Phrase;
use crate::base::language::say;
use crate::os::place::Place;
use crate::os::process::PULSE;
use std::io::Read;
use std::sync::mpsc::{RecvTimeoutError, sync_channel};
use std::time::{Duration, Instant};
use url::Url;

/// How long the server may say nothing.
const SILENCE: Duration = Duration::from_secs(30);

pub fn parse(place: &Place, address: &str) -> Result<Url> {
    let url = Url::parse(address)
        .ok()
        .filter(|url| matches!(url.scheme(), "http" | "https"));
    url.ok_or_else(|| place.refuse(say!("{address} is not a web address.", address)))
}

fn proxy<'a>(place: &'a Place, url: &Url) -> Option<&'a str> {
    let var = |name: &str| place.var(name).or(place.var(&name.to_uppercase()));
    let host = url.host_str()?;
    let mut exempt = var("no_proxy")
        .unwrap_or_default()
        .split(',')
        .map(|entry| entry.trim().trim_start_matches("*.").trim_start_matches('.'));
    let is_exempt = exempt
        .any(|entry| entry == "*" || host == entry || (!entry.is_empty() && host.ends_with(&format!(".{entry}"))));
    var(&format!("{}_proxy", url.scheme()))
        .or(var("all_proxy"))
        .filter(|_| !is_exempt)
}

/// `None` if the server has no such thing.
pub fn get_if_there(place: &Place, url: &Url, limit: u64, progress: &Progress) -> Result<Option<Vec<u8>>> {
    let fail = |cause: Phrase| Error::Fetch {
        from: super::source::Source::Download { url: url.to_string() }.title(place),
        cause: place.word(cause),
    };
    let proxy = proxy(place, url)
        .map(ureq::Proxy::new)
        .transpose()
        .map_err(|error| fail(say!("the proxy setting is not usable ({error})", error)))?;
    let config = ureq::Agent::config_builder()
        .proxy(proxy)
        .user_agent("skillscope")
        .timeout_global(Some(Duration::from_secs(1800)));
    let (agent, address, (chunks, inbox)) = (config.build().new_agent(), url.to_string(), sync_channel(16));
    // The thread ends at its next chunk once nobody is listening.
    std::thread::spawn(move || {
        let read = || {
            let (mut body, mut buffer) = (agent.get(address).call()?.into_body().into_reader(), vec![0; 1 << 16]);
            while let length @ 1.. = body.read(&mut buffer)? {
                chunks
                    .send(Ok(buffer[..length].to_vec()))
                    .map_err(|_| ureq::Error::BodyStalled)?;
            }
            Ok(Vec::new())
        };
        let _ = chunks.send(read());
    });
    let (mut bytes, mut heard) = (Vec::new(), Instant::now());
    while bytes.len() as u64 <= limit {
        progress.advance(0)?;
        match inbox.recv_timeout(PULSE) {
            Ok(Ok(chunk)) if chunk.is_empty() => return Ok(Some(bytes)),
            Ok(Ok(chunk)) => {
                progress.advance(chunk.len() as u64)?;
                bytes.extend(chunk);
                heard = Instant::now();
            }
            Ok(Err(ureq::Error::StatusCode(404 | 410))) => return Ok(None),
            Ok(Err(ureq::Error::StatusCode(429))) => {
                return Err(fail(say!(
                    "the server has had too many requests (429), so try again later"
                )));
            }
            Ok(Err(ureq::Error::StatusCode(status))) => {
                return Err(fail(say!("the server answered with status {status}", status)));
            }
            Ok(Err(error)) => return Err(fail(say!("the connection failed ({error})", error))),
            Err(RecvTimeoutError::Timeout) if heard.elapsed() < SILENCE => {}
            Err(_) => return Err(fail(say!("the server stopped answering"))),
        }
    }
    Err(fail(say!("it is larger than {limit} MiB", limit = limit >> 20)))
}

pub fn get(place: &Place, url: &Url, limit: u64, progress: &Progress) -> Result<Vec<u8>> {
    get_if_there(place, url, limit, progress)?.ok_or_else(|| Error::Fetch {
        from: url.to_string(),
        cause: place.word(say!("the server has nothing there (404)")),
    })
}
