//! Real sources to install from: git repositories, archives, and a server on loopback.

use super::Home;
use crate::base::error::Result;
use crate::changes::{Intent, Pick};
use crate::sources::{Progress, Staged};
use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;

pub fn skill(name: &str) -> String {
    format!("---\nname: {name}\ndescription: Does {name}.\n---\nSteps.\n")
}

/// A home whose staging folders are inside it, so that a snapshot shows any that is left behind.
pub fn home(text: &str) -> Home {
    let mut home = super::tree(text);
    home.write("tmp/keep", "");
    let top = home.path("").display().to_string();
    let temporary = home.path("tmp").display().to_string();
    let path = std::env::var("PATH").unwrap();
    home.env.variables.extend([
        ("HOME".into(), top),
        ("TMPDIR".into(), temporary),
        ("PATH".into(), path),
    ]);
    home
}

/// An entry whose content starts with `-> ` is a link.
pub fn tar_gz(entries: &[(&str, &str)]) -> Vec<u8> {
    let mut tar = tar::Builder::new(flate2::write::GzEncoder::new(Vec::new(), Default::default()));
    for (name, content) in entries {
        let mut header = tar::Header::new_gnu();
        // The builder would refuse the names that matter most here.
        header.as_old_mut().name[..name.len()].copy_from_slice(name.as_bytes());
        let link = content.strip_prefix("-> ");
        link.inspect(|target| header.set_link_name(target).unwrap());
        let content = if link.is_some() { "" } else { content };
        header.set_entry_type(if link.is_some() {
            tar::EntryType::Symlink
        } else {
            tar::EntryType::Regular
        });
        header.set_mode(if content.starts_with("#!") { 0o755 } else { 0o644 });
        header.set_size(content.len() as u64);
        header.set_cksum();
        tar.append(&header, content.as_bytes()).unwrap();
    }
    tar.into_inner().unwrap().finish().unwrap()
}

pub fn zip(entries: &[(&str, &str)]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    let options = zip::write::SimpleFileOptions::default();
    for (name, content) in entries {
        match content.strip_prefix("-> ") {
            Some(target) => zip.add_symlink(*name, target, options).unwrap(),
            None => {
                zip.start_file(*name, options).unwrap();
                zip.write_all(content.as_bytes()).unwrap();
            }
        }
    }
    zip.finish().unwrap().into_inner()
}

pub fn response(status: u16, body: impl AsRef<[u8]>) -> Vec<u8> {
    let head = format!(
        "HTTP/1.1 {status} X\r\nContent-Length: {}\r\nConnection: close\r\n\r\n",
        body.as_ref().len()
    );
    [head.as_bytes(), body.as_ref()].concat()
}

/// Answers each request with the bytes for its target, and closes. Returns the address.
pub fn serve(answer: impl Fn(&str) -> Vec<u8> + Send + 'static) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = format!("http://{}", listener.local_addr().unwrap());
    std::thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            let head: Vec<_> = BufReader::new(&stream)
                .lines()
                .map_while(|line| line.ok().filter(|line| !line.is_empty()))
                .collect();
            let _ = stream.write_all(&answer(
                head.first().and_then(|line| line.split(' ').nth(1)).unwrap_or_default(),
            ));
        }
    });
    address
}

impl Home {
    /// Returns its output.
    pub fn git(&self, arguments: &str) -> String {
        let mut git = std::process::Command::new("git");
        git.env_clear().envs(&self.env.variables).current_dir(self.path("repo"));
        git.args(["-c", "user.name=Test", "-c", "user.email=test@example.com"])
            .args(arguments.split(' '));
        let ended = git.output().unwrap();
        assert!(ended.status.success(), "git {arguments}");
        String::from_utf8_lossy(&ended.stdout).trim().to_owned()
    }

    /// Commits what is in `repo`, and returns its address.
    pub fn commit(&self) -> String {
        for step in ["init", "add --all", "commit --message=Change"] {
            self.git(step);
        }
        url::Url::from_file_path(self.path("repo")).unwrap().into()
    }

    pub fn fetch(&self, source: &str) -> Result<Staged> {
        Staged::fetch(&self.env, source, &[], &self.env.home, &Progress::default())
    }

    /// Installs all that the source holds into `~/.agents/skills`, each as `how` says.
    pub fn install_as(&self, source: &str, how: Pick) -> Result<String> {
        let staged = self.fetch(source)?;
        let picks = (0..staged.offers.len())
            .map(|offer| Pick { offer, ..how.clone() })
            .collect();
        self.perform(Intent::Install {
            staged: Some(staged.into()),
            picks,
            root: self.root(".agents/skills"),
            share: Vec::new(),
        })
    }

    pub fn install(&self, source: &str) {
        self.install_as(source, Pick::default()).unwrap();
    }

    /// Why the install fails, having checked that it left nothing behind.
    pub fn failed_install(&self, source: &str) -> String {
        let before = self.snapshot();
        let error = self.install_as(source, Pick::default()).unwrap_err();
        assert_eq!(self.snapshot(), before);
        self.unhomed(&error.to_string())
    }
}
