//! A directory with certificates, and the `kemtls` program's clients and servers.

use std::fs::File;
use std::io::{Read, Write};
use std::net::{SocketAddr, TcpStream};
use std::process::Command;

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
