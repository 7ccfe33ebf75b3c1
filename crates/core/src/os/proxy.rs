//! Which proxy leads to an address: the one in the usual variables, or else the one in the system's settings.

use super::environment::Environment;
use super::{platform, process};
use crate::base::pattern;
use std::net::IpAddr;
use std::process::Command;
use std::sync::LazyLock;
use std::time::{Duration, Instant};
use url::Url;

/// The proxy's address, unless the host is exempt.
pub fn for_url(env: &Environment, url: &Url) -> Option<String> {
    let variable = |name: &str| env.var(name).or(env.var(&name.to_uppercase()));
    if is_exempt(url, variable("no_proxy").unwrap_or_default()) {
        return None;
    }
    if let Some(proxy) = variable(&format!("{}_proxy", url.scheme())).or(variable("all_proxy")) {
        return Some(proxy.to_owned());
    }
    static SYSTEM: LazyLock<Settings> = LazyLock::new(Settings::of_the_system);
    SYSTEM.for_url(url)
}

/// An entry of the list is a domain, `host:port`, an address or a range of addresses.
fn is_exempt(url: &Url, list: &str) -> bool {
    let host = url.host_str().unwrap_or_default().trim_matches(['[', ']']);
    let with_port = format!("{host}:{}", url.port_or_known_default().unwrap_or_default());
    list.split([',', ';', ' ']).any(|entry| {
        let entry = entry.to_lowercase();
        let domain = entry.trim_start_matches("*.").trim_start_matches('.');
        let is_below = |name: &str| name == domain || name.ends_with(&format!(".{domain}"));
        match entry.as_str() {
            "" => false,
            "<local>" => !host.contains('.'),
            _ if entry.contains('/') => is_in_range(host, &entry).unwrap_or(false),
            _ if entry.ends_with('*') => host.starts_with(entry.trim_end_matches('*')),
            _ => is_below(host) || is_below(&with_port),
        }
    })
}

fn is_in_range(host: &str, range: &str) -> Option<bool> {
    let (start, length) = range.split_once('/')?;
    let length: u32 = length.parse().ok()?;
    let same_bits = match (host.parse().ok()?, start.parse().ok()?) {
        (IpAddr::V4(host), IpAddr::V4(start)) => (host.to_bits() ^ start.to_bits()).leading_zeros(),
        (IpAddr::V6(host), IpAddr::V6(start)) => (host.to_bits() ^ start.to_bits()).leading_zeros(),
        _ => return None,
    };
    Some(same_bits >= length)
}

#[derive(Debug, Default, PartialEq)]
struct Settings {
    http: Option<String>,
    https: Option<String>,
    socks: Option<String>,
    exempt: String,
}

impl Settings {
    /// Linux desktops pass theirs on in the variables.
    fn of_the_system() -> Self {
        const KEY: &str = r"HKCU\Software\Microsoft\Windows\CurrentVersion\Internet Settings";
        if platform::IS_MACOS {
            Self::of_macos(&output_of("/usr/sbin/scutil", &["--proxy"]))
        } else if platform::IS_WINDOWS {
            Self::of_windows(&output_of("reg", &["query", KEY]))
        } else {
            Self::default()
        }
    }

    fn of_macos(listing: &str) -> Self {
        let pairs: Vec<_> = listing
            .lines()
            .filter_map(|line| line.trim().split_once(" : "))
            .collect();
        let value = |key: String| pairs.iter().find(|(known, _)| *known == key).map(|(_, value)| *value);
        let server = |kind: &str| {
            if value(format!("{kind}Enable"))? != "1" {
                return None;
            }
            let host = value(format!("{kind}Proxy"))?;
            Some(format!("{host}:{}", value(format!("{kind}Port"))?))
        };
        let numbered = pairs.iter().filter(|(key, _)| key.parse::<u32>().is_ok());
        Self {
            http: server("HTTP"),
            https: server("HTTPS"),
            socks: server("SOCKS"),
            exempt: numbered.map(|(_, host)| *host).collect::<Vec<_>>().join(","),
        }
    }

    fn of_windows(listing: &str) -> Self {
        let value = |key: &str| {
            let mut rows = pattern!(r"(?m)^\s*(\w+)\s+REG_\w+ +(.*?)\s*$").captures_iter(listing);
            rows.find(|row| &row[1] == key).map(|row| row[2].to_owned())
        };
        let Some(servers) = value("ProxyServer") else {
            return Self::default();
        };
        if value("ProxyEnable").as_deref() != Some("0x1") {
            return Self::default();
        }
        let server = |kind: &str| {
            let own = servers.split(';').find_map(|entry| entry.strip_prefix(kind));
            own.map(str::to_owned)
        };
        let for_all = (!servers.contains('=')).then(|| servers.clone());
        Self {
            http: server("http=").or(for_all.clone()),
            https: server("https=").or(for_all),
            socks: server("socks="),
            exempt: value("ProxyOverride").unwrap_or_default(),
        }
    }

    fn for_url(&self, url: &Url) -> Option<String> {
        if is_exempt(url, &self.exempt) || is_exempt(url, "localhost,127.0.0.0/8,::1") {
            return None;
        }
        let own = if url.scheme() == "https" {
            &self.https
        } else {
            &self.http
        };
        match (own, &self.socks) {
            (Some(server), _) if server.contains("://") => Some(server.clone()),
            (Some(server), _) => Some(format!("http://{server}")),
            (None, Some(server)) => Some(format!("socks5h://{server}")),
            (None, None) => None,
        }
    }
}

fn output_of(program: &str, arguments: &[&str]) -> String {
    let mut command = Command::new(program);
    command.args(arguments);
    let started = Instant::now();
    match process::run(command, 1 << 16, || started.elapsed() < Duration::from_secs(5)) {
        Ok(ended) => String::from_utf8_lossy(&ended.output).into_owned(),
        Err(error) => {
            tracing::warn!(%error, "the system's proxy settings were not read");
            String::new()
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn url(text: &str) -> Url {
        text.parse().unwrap()
    }

    #[test]
    fn a_host_is_exempt_by_domain_port_or_range() {
        let list = ".corp.example, wiki:8080,10.1.0.0/16";
        for exempt in ["https://git.corp.example", "http://wiki:8080", "http://10.1.200.3"] {
            assert!(is_exempt(&url(exempt), list), "{exempt}");
        }
        for other in ["https://notcorp.example", "http://wiki", "http://10.2.0.1"] {
            assert!(!is_exempt(&url(other), list), "{other}");
        }
    }

    #[test]
    fn the_systems_listings_are_read() {
        let macos = "<dictionary> {\n  ExceptionsList : <array> {\n    0 : *.local\n  }\n  HTTPEnable : 0\n  HTTPSEnable : 1\n  HTTPSPort : 3128\n  HTTPSProxy : gate\n}";
        let windows = "    ProxyEnable    REG_DWORD    0x1\r\n    ProxyServer    REG_SZ    https=gate:3128\r\n    ProxyOverride    REG_SZ    *.local\r\n";
        for settings in [Settings::of_macos(macos), Settings::of_windows(windows)] {
            assert_eq!(settings.for_url(&url("https://a.example")).unwrap(), "http://gate:3128");
            assert_eq!(settings.for_url(&url("https://a.local")), None);
            assert_eq!(settings.for_url(&url("http://a.example")), None);
        }
    }
}
