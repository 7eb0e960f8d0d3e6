//! A directory with certificates, and the `kemtls` program's clients and servers.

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

    /// A client of the library, with its handshake complete.
    pub fn library_client(&self, address: SocketAddr) -> Stream<TcpStream> {
        let roots = TrustAnchors::load(&self.path("ca.crt")).unwrap();
        let connection = ClientConfig::new("127.0.0.1", roots).connect().unwrap();
        let mut stream = Stream::new(connection, connect(address));
        stream.handshake().unwrap();
        stream
    }
}

pub fn connect(address: SocketAddr) -> TcpStream {
    let socket = TcpStream::connect_timeout(&address, PATIENCE).unwrap();
    socket.set_read_timeout(Some(PATIENCE)).unwrap();
    socket.set_write_timeout(Some(PATIENCE)).unwrap();
    socket
}
