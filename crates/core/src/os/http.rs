//! One GET or POST, with the system's certificates and proxy, that can be stopped even while the server stalls.

use super::environment::Environment;
use super::process::PULSE;
use super::proxy;
use std::io::{self, Read, Write};
use std::sync::mpsc::{RecvTimeoutError, SyncSender, sync_channel};
use std::time::{Duration, Instant};
use ureq::tls::{RootCerts, TlsConfig};
use url::{Host, Url};

/// How long the server may say nothing.
const SILENCE: Duration = Duration::from_secs(30);
const PATIENCE: Duration = Duration::from_secs(1800);

#[derive(Debug)]
pub enum Failure {
    /// Its address may hold a password, so nothing of it is kept.
    BadProxy,
    Status(u16),
    Connection(String),
    Silent,
    TooLarge,
    Stopped,
    Unwritable(io::Error),
}

enum Heard {
    Chunk(Vec<u8>),
    End(Result<(), ureq::Error>),
}

/// Streams the body into `out`. `go_on` is told of each chunk's length, and is asked between chunks too.
pub fn get(
    env: &Environment,
    url: &Url,
    limit: u64,
    out: &mut impl Write,
    mut go_on: impl FnMut(u64) -> bool,
) -> Result<(), Failure> {
    let agent = agent(proxy::for_url(env, url))?;
    let address = url.to_string();
    let (outbox, inbox) = sync_channel(16);
    // The thread ends at its next chunk once nobody is listening.
    std::thread::spawn(move || outbox.send(Heard::End(read(&agent, &address, &outbox))).is_ok());
    let mut total = 0;
    let mut heard = Instant::now();
    loop {
        let length = match inbox.recv_timeout(PULSE) {
            Ok(Heard::Chunk(chunk)) => {
                out.write_all(&chunk).map_err(Failure::Unwritable)?;
                heard = Instant::now();
                chunk.len() as u64
            }
            Ok(Heard::End(Ok(()))) => return Ok(()),
            Ok(Heard::End(Err(ureq::Error::StatusCode(status)))) => return Err(Failure::Status(status)),
            Ok(Heard::End(Err(error))) => return Err(Failure::Connection(error.to_string())),
            Err(RecvTimeoutError::Timeout) if heard.elapsed() < SILENCE => 0,
            Err(_) => return Err(Failure::Silent),
        };
        total += length;
        if !go_on(length) {
            return Err(Failure::Stopped);
        }
        if total > limit {
            return Err(Failure::TooLarge);
        }
    }
}

/// A JSON text for an API.
pub struct Post<'a> {
    pub url: &'a Url,
    pub bearer: Option<&'a str>,
    pub json: &'a str,
    pub time_limit: Duration,
}

/// The server's answer, whatever its status.
pub struct Reply {
    pub status: u16,
    pub retry_after: Option<String>,
    pub body: Vec<u8>,
}

impl Post<'_> {
    /// No redirect is followed, so the text and the key go to that server alone. One on this machine needs no proxy.
    pub fn send(&self, env: &Environment, go_on: impl Fn() -> bool) -> Result<Reply, Failure> {
        let is_local = match self.url.host() {
            Some(Host::Ipv4(address)) => address.is_loopback(),
            Some(Host::Ipv6(address)) => address.is_loopback(),
            host => host == Some(Host::Domain("localhost")),
        };
        let agent = agent(if is_local { None } else { proxy::for_url(env, self.url) })?;
        let mut request = agent.post(self.url.as_str()).content_type("application/json");
        if let Some(key) = self.bearer {
            request = request.header("Authorization", format!("Bearer {key}"));
        }
        let config = request.config().max_redirects(0).http_status_as_error(false);
        let request = config.timeout_global(Some(self.time_limit)).build();
        let json = self.json.to_owned();
        let (outbox, inbox) = sync_channel(1);
        if go_on() {
            std::thread::spawn(move || outbox.send(request.send(json).and_then(Reply::of)).is_ok());
        }
        while go_on() {
            match inbox.recv_timeout(PULSE) {
                Ok(Ok(reply)) => return Ok(reply),
                Ok(Err(ureq::Error::Timeout(_))) | Err(RecvTimeoutError::Disconnected) => return Err(Failure::Silent),
                Ok(Err(error)) => return Err(Failure::Connection(error.to_string())),
                Err(RecvTimeoutError::Timeout) => {}
            }
        }
        Err(Failure::Stopped)
    }
}

impl Reply {
    fn of(mut response: ureq::http::Response<ureq::Body>) -> Result<Reply, ureq::Error> {
        let retry_after = response
            .headers()
            .get("Retry-After")
            .and_then(|value| value.to_str().ok());
        Ok(Reply {
            status: response.status().as_u16(),
            retry_after: retry_after.map(str::to_owned),
            body: response.body_mut().read_to_vec()?,
        })
    }
}

fn agent(proxy: Option<String>) -> Result<ureq::Agent, Failure> {
    let proxy = proxy.map(|address| ureq::Proxy::new(&address));
    let config = ureq::Agent::config_builder()
        .proxy(proxy.transpose().map_err(|_| Failure::BadProxy)?)
        .tls_config(TlsConfig::builder().root_certs(RootCerts::PlatformVerifier).build())
        .user_agent("skillscope")
        .timeout_global(Some(PATIENCE));
    Ok(config.build().new_agent())
}

fn read(agent: &ureq::Agent, address: &str, outbox: &SyncSender<Heard>) -> Result<(), ureq::Error> {
    let mut body = agent.get(address).call()?.into_body().into_reader();
    let mut buffer = vec![0; 1 << 16];
    loop {
        let length = body.read(&mut buffer)?;
        if length == 0 || outbox.send(Heard::Chunk(buffer[..length].to_vec())).is_err() {
            return Ok(());
        }
    }
}
