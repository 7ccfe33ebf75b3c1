//! An empty bare repository, served on loopback.

use super::Home;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};

pub struct Server(Child);

impl Drop for Server {
    fn drop(&mut self) {
        self.0.kill().and_then(|()| self.0.wait()).unwrap();
    }
}

/// Returns its address too.
pub fn serve(forge: &Home) -> (String, Server) {
    super::sets_in_git::git(forge, "", "init -q --bare place.git");
    let port = std::net::TcpListener::bind("127.0.0.1:0")
        .unwrap()
        .local_addr()
        .unwrap()
        .port();
    // Started by `git`, the server would outlive the process that we can stop.
    let programs = super::sets_in_git::git(forge, "", "--exec-path");
    let mut daemon = Command::new(PathBuf::from(programs.trim()).join("git-daemon"));
    daemon.env_clear().envs(&forge.env.variables).stderr(Stdio::null());
    daemon.args([
        "--listen=127.0.0.1",
        "--export-all",
        "--enable=receive-pack",
        &format!("--port={port}"),
    ]);
    let server = Server(
        daemon
            .arg(format!("--base-path={}", forge.env.home.display()))
            .spawn()
            .unwrap(),
    );
    while std::net::TcpStream::connect(("127.0.0.1", port)).is_err() {
        std::thread::sleep(std::time::Duration::from_millis(20));
    }
    (format!("git://127.0.0.1:{port}/place.git"), server)
}
