//! A directory with keys and peers files, and the `pqwg` program's listeners and clients.

use std::fs::File;
use std::net::{SocketAddr, UdpSocket};
use std::process::Stdio;
use std::sync::LazyLock;
use std::time::{Duration, Instant};

pub use crate::processes::*;

pub const BINARY: &str = env!("CARGO_BIN_EXE_pqwg");
pub const LISTEN: &str = "listen bob.conf --listen 127.0.0.1:0";
pub const PROFILES: [&str; 2] = ["Profile = original", "Profile = repaired"];
pub const PSK: &str = "PresharedKey = BwcHBwcHBwcHBwcHBwcHBwcHBwcHBwcHBwcHBwcHBwc=";

/// The name and the text of each key file, made once by the program.
static KEY_FILES: LazyLock<Vec<(String, String)>> = LazyLock::new(|| {
    let sandbox = Sandbox::empty();
    let make = |name| {
        let (key, public) = (format!("{name}.key"), format!("{name}.pub"));
        sandbox.run(&format!("genkey {key}")).expect(0, "");
        let text = sandbox.run(&format!("pubkey {key}")).expect(0, "").text();
        [(key.clone(), sandbox.read(&key)), (public, text)]
    };
    ["alice", "bob", "carol"].iter().flat_map(make).collect()
});

impl Sandbox {
    /// `bob.conf` has the peers alice and carol, and their files have bob.
    pub fn with_peers(interface: &str, peer: &str) -> Self {
        let sandbox = Self::empty();
        for (name, text) in &*KEY_FILES {
            sandbox.write(name, text);
        }
        sandbox.configure("alice", interface, &["bob"], peer);
        sandbox.configure("carol", interface, &["bob"], peer);
        sandbox.configure("bob", interface, &["carol", "alice"], peer);
        sandbox
    }

    pub fn configure(&self, host: &str, interface: &str, peers: &[&str], peer: &str) {
        let mut text = format!("[Interface]\nPrivateKey = {host}.key\n{interface}\n");
        for name in peers {
            text += &format!("[Peer]\nPublicKey = {name}.pub\n{peer}\n");
        }
        self.write(&format!("{host}.conf"), text);
    }

    pub fn listen(&self, options: &str, data: &[u8]) -> Server {
        self.listen_to(options, input(data))
    }

    pub fn listen_to(&self, options: &str, stdin: impl Into<Stdio>) -> Server {
        Server::start(self.command(&format!("{LISTEN} {options}")).stdin(stdin))
    }

    pub fn start(&self, host: &str, to: SocketAddr, options: &str, data: &[u8]) -> Process {
        self.start_with(host, to, options, input(data))
    }

    pub fn start_with(
        &self,
        host: &str,
        to: SocketAddr,
        options: &str,
        stdin: impl Into<Stdio>,
    ) -> Process {
        let mut arguments = format!("connect {host}.conf --endpoint {to} {options}");
        if !options.contains("--retry") {
            arguments += " --retry 0.05";
        }
        Process::start(self.command(&arguments).stdin(stdin))
    }

    /// Starts the program with a pipe as its standard output, and gives the other end too.
    pub fn start_piped(&self, arguments: &str, stdin: impl Into<Stdio>) -> (Process, File) {
        assert!(
            self.program("mkfifo")
                .arg("fifo")
                .status()
                .unwrap()
                .success()
        );
        let mut shell = self.program("sh");
        shell.args(["-c", &format!("exec \"$0\" {arguments} > fifo"), BINARY]);
        let process = Process::start(shell.stdin(stdin));
        let reader = File::open(self.path("fifo")).unwrap();
        std::fs::remove_file(self.path("fifo")).unwrap();
        (process, reader)
    }

    /// Runs alice's `connect`, which must succeed.
    #[track_caller]
    pub fn connect(&self, to: SocketAddr, options: &str, data: &[u8]) -> Ended {
        let ended = self.start("alice", to, options, data).finish();
        ended.expect(0, "handshake with bob")
    }

    /// The key in the file that the listener named last.
    pub fn last_key(&self, server: &Server) -> String {
        let paths = String::from_utf8(server.process.stdout()).unwrap();
        self.read(paths.lines().last().unwrap())
    }
}

#[track_caller]
pub fn eventually(mut is_so: impl FnMut() -> bool) {
    let start = Instant::now();
    while !is_so() {
        assert!(start.elapsed() < PATIENCE, "it never came about");
        std::thread::sleep(Duration::from_millis(10));
    }
}

pub fn socket() -> UdpSocket {
    let socket = UdpSocket::bind("127.0.0.1:0").unwrap();
    socket.set_read_timeout(Some(PATIENCE)).unwrap();
    socket
}

/// A seeded generator: Knuth's 64-bit congruential one.
pub struct Dice(pub u64);

impl Dice {
    pub fn below(&mut self, limit: usize) -> usize {
        self.0 = self.0.wrapping_mul(6364136223846793005);
        self.0 = self.0.wrapping_add(1442695040888963407);
        (self.0 >> 33) as usize % limit
    }
}
