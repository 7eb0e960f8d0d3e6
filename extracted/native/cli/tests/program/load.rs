//! Many peers, slow peers, and peers that do not speak KEMTLS.

use std::io::{Read, Write};
use std::net::{TcpListener, TcpStream};
use std::thread;
use std::time::Duration;

use crate::support::{Process, Sandbox, connect, noise};

/// Starts a record of 16 KiB, and sends it too slowly to finish. Says whether it was cut off.
fn drip(mut socket: TcpStream) -> bool {
    socket.set_nodelay(true).unwrap();
    let record = [22, 3, 3, 0x40, 0].into_iter().chain([0; 3000]);
    record.into_iter().any(|byte| {
        thread::sleep(Duration::from_millis(20));
        socket.write_all(&[byte]).is_err()
    })
}

#[test]
fn two_hundred_clients_are_served_at_once_while_others_stall() {
    let sandbox = Sandbox::with_pki();
    let server = sandbox.echo_server("--handshake-timeout 600");
    let address = server.address;
    let starts: [&[u8]; 3] = [b"", &[22, 3, 3, 0x40, 0, 1], b"GET / HTTP/1.1\r\n\r\n"];
    let stall = |start: &&[u8]| {
        let mut socket = connect(address);
        socket.write_all(start).unwrap();
        socket
    };
    let _stalled: Vec<_> = starts.iter().cycle().take(60).map(stall).collect();
    let _idle = sandbox.library_client(address);

    // All 200 are connected before any sends data, and all are answered before any closes.
    let clients: Vec<_> = thread::scope(|scope| {
        let threads: Vec<_> = (0..200)
            .map(|_| scope.spawn(|| sandbox.library_client(address)))
            .collect();
        threads
            .into_iter()
            .map(|thread| thread.join().unwrap())
            .collect()
    });
    let mut clients: Vec<_> = clients
        .into_iter()
        .zip((0..).map(|seed| noise(4096, seed)))
        .collect();
    for (client, data) in &mut clients {
        client.write_all(data).unwrap();
    }
    for (client, data) in &mut clients {
        let mut echoed = vec![0; data.len()];
        client.read_exact(&mut echoed).unwrap();
        assert!(echoed == *data);
    }
    for (client, _) in &mut clients {
        client.close().unwrap();
        assert_eq!(client.read(&mut [0]).unwrap(), 0);
    }
}

#[test]
fn the_server_cuts_off_a_silent_client_and_one_that_drips() {
    let sandbox = Sandbox::with_pki();
    let mut server = sandbox.echo_server("--handshake-timeout 0.5");
    assert_eq!(connect(server.address).read(&mut [0]).unwrap(), 0);
    server.process.wait_for("timed out after 500ms");
    assert!(drip(connect(server.address)));
    server.process.wait_for("timed out after 500ms");
}

#[test]
fn the_timeout_ends_with_the_handshake() {
    let sandbox = Sandbox::with_pki();
    let mut server = sandbox.echo_server("--handshake-timeout 3");
    let mut client = sandbox.library_client(server.address);
    let _later = connect(server.address);
    server.process.wait_for("timed out");
    client.write_all(b"!").unwrap();
    let mut echoed = [0];
    client.read_exact(&mut echoed).unwrap();
    assert_eq!(&echoed, b"!");
}

#[test]
fn the_server_answers_garbage_with_an_alert_and_goes_on() {
    let sandbox = Sandbox::with_pki();
    let mut server = sandbox.echo_server("");
    let oversized_hello = vec![22, 3, 3, 0, 4, 1, 0xff, 0xff, 0xff];
    for garbage in [
        b"GET /\x1b[2J HTTP/1.1\r\n\r\n".to_vec(),
        noise(50_000, 7),
        oversized_hello,
    ] {
        let mut socket = connect(server.address);
        socket.write_all(&garbage).unwrap();
        let mut alert = [0; 7];
        socket.read_exact(&mut alert).unwrap();
        assert_eq!(alert[..6], [21, 3, 3, 0, 2, 2]);
        drop(socket);
        assert!(!server.process.wait_for("handshake failed").contains('\x1b'));
    }
    assert_eq!(
        sandbox
            .client(&server, "", b"hello")
            .expect(0, "connected")
            .stdout,
        b"hello"
    );
}

/// A client against a server that does this with its socket.
fn client_against(options: &str, serve: fn(TcpStream)) -> crate::support::Ended {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let arguments = format!(
        "client {} --ca ca.crt {options}",
        listener.local_addr().unwrap()
    );
    thread::spawn(move || serve(listener.accept().unwrap().0));
    let sandbox = Sandbox::with_pki();
    Process::start(&mut sandbox.command(&arguments)).finish()
}

#[test]
fn the_client_cuts_off_a_server_that_drips() {
    client_against("--handshake-timeout 0.5", |socket| assert!(drip(socket)))
        .expect(1, "timed out after 500ms");
}

#[test]
fn the_client_refuses_garbage() {
    let client = client_against("", |mut socket| {
        socket.write_all(b"HTTP/1.1 400 \x1b[2J\r\n\r\n").unwrap();
        let _ = socket.read_to_end(&mut Vec::new());
    });
    let client = client.expect(1, "handshake failed");
    assert!(client.stdout.is_empty() && !client.stderr.contains('\x1b'));
}
