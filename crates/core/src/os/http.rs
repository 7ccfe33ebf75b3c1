//! One GET, with the system's certificates and proxy, that can be stopped even while the server stalls.

use super::place::Place;
use super::process::PULSE;
use super::proxy;
use std::io::{self, Read, Write};
use std::sync::mpsc::{RecvTimeoutError, SyncSender, sync_channel};
use std::time::{Duration, Instant};
use ureq::tls::{RootCerts, TlsConfig};
use url::Url;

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
    place: &Place,
    url: &Url,
    limit: u64,
    out: &mut impl Write,
    mut go_on: impl FnMut(u64) -> bool,
) -> Result<(), Failure> {
    let agent = agent(place, url)?;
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

fn agent(place: &Place, url: &Url) -> Result<ureq::Agent, Failure> {
    let proxy = proxy::for_url(place, url).map(|address| ureq::Proxy::new(&address));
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
