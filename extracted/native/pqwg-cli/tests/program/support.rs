//! A directory with keys and peers files, and the `pqwg` program's listeners and clients.

use std::net::{SocketAddr, UdpSocket};
use std::sync::LazyLock;

pub use crate::processes::*;

pub const BINARY: &str = env!("CARGO_BIN_EXE_pqwg");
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
        let arguments = format!("listen bob.conf --listen 127.0.0.1:0 {options}");
        Server::start(self.command(&arguments).stdin(input(data)))
    }

    pub fn start(&self, host: &str, to: SocketAddr, options: &str, data: &[u8]) -> Process {
        let mut arguments = format!("connect {host}.conf --endpoint {to} {options}");
        if !options.contains("--retry") {
            arguments += " --retry 0.05";
        }
        Process::start(self.command(&arguments).stdin(input(data)))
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
