use std::io::{Cursor, ErrorKind, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::thread;
use std::time::Duration;

use kemtls::*;

use crate::harness::*;

fn sockets() -> (TcpStream, TcpStream) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let client = TcpStream::connect(listener.local_addr().unwrap()).unwrap();
    (client, listener.accept().unwrap().0)
}

#[test]
fn a_request_gets_its_reply_in_every_case() {
    for case in CASES {
        let (setup, (near, far)) = (Setup::new(case), sockets());
        let mut server = Stream::new(setup.server.accept().unwrap(), far);
        let echo = thread::spawn(move || {
            server.handshake_within(Duration::from_secs(60)).unwrap();
            let mut request = Vec::new();
            server.read_to_end(&mut request).unwrap();
            server.write_all(&request).unwrap();
            server.close().unwrap();
        });
        let (request, mut reply) = (vec![7; 200_000], Vec::new());
        let mut client = Stream::new(setup.client.connect().unwrap(), near);
        client.write_all(&request).unwrap();
        client.close().unwrap();
        client.read_to_end(&mut reply).unwrap();
        echo.join().unwrap();
        assert!(reply == request, "{case:?}");
    }
}

/// Reads recorded bytes, and keeps each write apart.
struct Recording(Cursor<Vec<u8>>, Vec<Vec<u8>>);

impl Read for Recording {
    fn read(&mut self, buffer: &mut [u8]) -> std::io::Result<usize> {
        self.0.read(&mut buffer[..1])
    }
}

impl Write for Recording {
    fn write(&mut self, bytes: &[u8]) -> std::io::Result<usize> {
        self.1.push(bytes.to_vec());
        Ok(bytes.len())
    }

    fn flush(&mut self) -> std::io::Result<()> {
        Ok(())
    }
}

#[test]
fn each_flight_is_one_write_and_a_bare_end_is_an_error() {
    for (case, role, flights) in [
        (Case::Sauth, Role::Client, 2),
        (Case::Mutual, Role::Server, 3),
        (Case::PdkMutual, Role::Client, 2),
        (Case::PdkMutual, Role::Server, 1),
    ] {
        let setup = Setup::new(case);
        let from_peer = Cursor::new(setup.run().trace.stream(role.other()));
        let mut stream = Stream::new(setup.start(role), Recording(from_peer, Vec::new()));
        stream.handshake().unwrap();
        assert_eq!(stream.transport().1.len(), flights, "{case:?}");
        assert_eq!(
            stream.read(&mut [0]).unwrap_err().kind(),
            ErrorKind::UnexpectedEof
        );
    }
}

#[test]
fn a_silent_peer_runs_out_of_time() {
    let (_silent, socket) = sockets();
    let mut server = Stream::new(Setup::new(Case::Sauth).start(Role::Server), socket);
    assert_eq!(
        server
            .handshake_within(Duration::from_millis(50))
            .unwrap_err()
            .kind(),
        ErrorKind::TimedOut
    );
}
