//! A directory with certificates, and the `kemtls` program's clients and servers.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{Read, Write};
use std::net::{SocketAddr, TcpStream};
use std::process::Command;
use std::time::{Duration, Instant};

use kemtls::pki::TrustAnchors;
use kemtls::{ClientConfig, Stream};

pub use crate::processes::*;

pub const BINARY: &str = env!("CARGO_BIN_EXE_kemtls");
pub const SERVER: &str = "server --listen 127.0.0.1:0 --cert server.crt --key server.key";

/// Each variant, with the server's and the client's options for it.
pub const VARIANTS: [(&str, &str, &str); 4] = [
    ("sauth", "", ""),
    (
        "mutual",
        "--client-ca ca.crt",
        "--cert client.crt --key client.key",
    ),
    ("pdk-sauth", "", "--server-cert server.crt"),
    (
        "pdk-mutual",
        "--client-ca ca.crt",
        "--server-cert server.crt --cert client.crt --key client.key",
    ),
];

impl Sandbox {
    /// With the files of `kemtls pki`, for the name 127.0.0.1.
    pub fn with_pki() -> Self {
        let sandbox = Self::empty();
        sandbox
            .run("pki . --name 127.0.0.1")
            .expect(0, "server.crt");
        sandbox
    }

    pub fn echo_server(&self, options: &str) -> Server {
        Server::start(&mut self.command(&format!("{SERVER} --echo {options}")))
    }

    pub fn client_command(&self, server: &Server, options: &str) -> Command {
        self.command(&format!("client {} --ca ca.crt {options}", server.address))
    }

    pub fn client(&self, server: &Server, options: &str, data: &[u8]) -> Ended {
        Process::start(self.client_command(server, options).stdin(input(data))).finish()
    }

    /// The program, after these commands of the shell. They may set limits, or redirect with `exec`.
    pub fn command_after(&self, commands: &str, arguments: &str) -> Command {
        let mut command = self.program("sh");
        command.args([
            "-c",
            &format!("{commands} && exec \"$0\" {arguments}"),
            BINARY,
        ]);
        command
    }

    /// A named pipe, open at both ends, which nobody reads until the test does.
    pub fn fifo(&self, name: &str) -> File {
        assert!(self.program("mkfifo").arg(name).status().unwrap().success());
        File::options()
            .read(true)
            .write(true)
            .open(self.path(name))
            .unwrap()
    }

    pub fn client_config(&self) -> ClientConfig {
        ClientConfig::new(
            "127.0.0.1",
            TrustAnchors::load(&self.path("ca.crt")).unwrap(),
        )
    }

    /// A client of the library, with its handshake complete.
    pub fn library_client(&self, address: SocketAddr) -> Stream<TcpStream> {
        handshake(&self.client_config(), connect(address))
    }
}

pub fn handshake(config: &ClientConfig, socket: TcpStream) -> Stream<TcpStream> {
    let mut stream = Stream::new(config.connect().unwrap(), socket);
    stream.handshake().unwrap();
    stream
}

#[track_caller]
pub fn assert_echoes(client: &mut Stream<TcpStream>) {
    let mut echoed = [0];
    client.write_all(b"!").unwrap();
    client.read_exact(&mut echoed).unwrap();
    assert_eq!(&echoed, b"!");
}

pub fn connect(address: SocketAddr) -> TcpStream {
    let socket = TcpStream::connect_timeout(&address, PATIENCE).unwrap();
    socket.set_read_timeout(Some(PATIENCE)).unwrap();
    socket.set_write_timeout(Some(PATIENCE)).unwrap();
    socket
}

/// The three ways of enrolment.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Way {
    Proof,
    Challenge,
    Encrypted,
}

pub const WAYS: [Way; 3] = [Way::Proof, Way::Challenge, Way::Encrypted];
pub const CA: &str = "--ca ca.crt --ca-key ca.key";

impl Sandbox {
    /// Only the CA of `kemtls pki`.
    pub fn with_ca() -> Self {
        let sandbox = Self::with_pki();
        for file in ["server.crt", "server.key", "client.crt", "client.key"] {
            std::fs::remove_file(sandbox.path(file)).unwrap();
        }
        sandbox
    }

    /// Makes `WHO.key` and `WHO.csr` for this way, and for the others also `WHO.state`,
    /// `WHO.challenge` and `WHO.answer`. Gives the command that issues, less its `--out`.
    pub fn prepare(&self, way: Way, who: &str, names: &str, terms: &str) -> String {
        let run = |command: String| self.run(&command).expect(0, "wrote");
        let first = if way == Way::Proof { "csr" } else { "unused" };
        run(format!(
            "request --new-key {who}.key --proof fast {names} --out {who}.{first}"
        ));
        if way == Way::Proof {
            return format!("issue {who}.csr {CA} {names} {terms}");
        }
        let flag = if way == Way::Encrypted {
            "--encrypted-certificate"
        } else {
            ""
        };
        let holder = format!("--key {who}.key --ca ca.crt");
        run(format!("request {holder} {names} --out {who}.csr"));
        run(format!(
            "challenge {who}.csr {CA} {names} {terms} {flag} --state {who}.state --out {who}.challenge"
        ));
        run(format!(
            "answer {who}.challenge --request {who}.csr {holder} --out {who}.answer"
        ));
        format!("issue {who}.answer --state {who}.state {CA}")
    }

    /// Makes `WHO.key` and `WHO.crt`.
    pub fn enrol(&self, way: Way, who: &str, names: &str, terms: &str) -> Ended {
        let issue = self.prepare(way, who, names, terms);
        self.run(&format!("{issue} --out {who}.crt"))
            .expect(0, "certified")
    }

    pub fn assert_every_variant_echoes(&self) {
        for (variant, server, client) in VARIANTS {
            let ended = self.client(&self.echo_server(server), client, b"hello");
            assert_eq!(ended.expect(0, &format!(" {variant}")).stdout, b"hello");
        }
    }

    /// Runs a command that must be refused, and must leave every file as it was.
    #[track_caller]
    pub fn refuses(&self, command: &str, code: i32, cause: &str) {
        let files = || {
            let entries = std::fs::read_dir(self.path(".")).unwrap();
            let paths = entries.map(|entry| entry.unwrap().path());
            BTreeMap::from_iter(paths.map(|path| (path.clone(), std::fs::read(path).ok())))
        };
        let before = files();
        assert!(self.run(command).expect(code, cause).stdout.is_empty());
        assert!(before == files(), "{command} changed a file");
    }
}

/// The first line of a program's standard output that starts so, less that start.
pub fn printed(process: &Process, start: &str) -> String {
    let begun = Instant::now();
    loop {
        let text = String::from_utf8_lossy(&process.stdout()).into_owned();
        let mut lines = text.split_inclusive('\n');
        if let Some(rest) = lines.find_map(|line| line.strip_prefix(start)?.strip_suffix('\n')) {
            return rest.to_owned();
        }
        assert!(begun.elapsed() < PATIENCE, "no {start:?} in:\n{text}");
        std::thread::sleep(Duration::from_millis(5));
    }
}
