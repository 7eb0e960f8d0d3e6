//! A client that exits with 0 has the server's whole input, and the server has written the client's.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::net::TcpStream;
use std::thread;
use std::time::Duration;

use kemtls::Stream;

use crate::support::{Process, SERVER, Sandbox, Server, connect, handshake, input, noise};

/// More than the buffers between two processes hold.
const LARGE: u32 = 24 << 20;

/// A client that has read the first byte of a download.
fn begun(sandbox: &Sandbox, server: &Server) -> Stream<TcpStream> {
    let mut client = sandbox.library_client(server.address);
    client.read_exact(&mut [0]).unwrap();
    client
}

#[test]
fn a_file_goes_to_every_client_from_its_start() {
    let sandbox = Sandbox::with_pki();
    let data = noise(LARGE, 0);
    let server = Server::start(sandbox.command(SERVER).stdin(input(&data)));
    drop(begun(&sandbox, &server));
    let mut paused = begun(&sandbox, &server);
    for _ in 0..2 {
        assert!(
            sandbox
                .client(&server, "", b"")
                .expect(0, "connected")
                .stdout
                == data
        );
    }
    let mut rest = Vec::new();
    paused.read_to_end(&mut rest).unwrap();
    assert!(rest == data[1..]);
}

#[test]
fn a_file_starts_where_the_server_found_it() {
    let sandbox = Sandbox::with_pki();
    let mut file = input(b"header body");
    file.seek(SeekFrom::Start(7)).unwrap();
    let server = Server::start(sandbox.command(SERVER).stdin(file));
    for _ in 0..2 {
        assert_eq!(
            sandbox.client(&server, "", b"").expect(0, "").stdout,
            b"body"
        );
    }
}

#[test]
fn a_file_that_is_cut_short_meanwhile_is_not_passed_off_as_whole() {
    let sandbox = Sandbox::with_pki();
    sandbox.write("file", noise(LARGE, 0));
    let file = File::open(sandbox.path("file")).unwrap();
    let mut server = Server::start(sandbox.command(SERVER).stdin(file));
    let mut client = begun(&sandbox, &server);
    sandbox.write("file", "new");
    assert!(client.read_to_end(&mut Vec::new()).is_err());
    server.process.wait_for("was changed while it was sent");
    assert_eq!(
        sandbox.client(&server, "", b"").expect(0, "").stdout,
        b"new"
    );
}

#[test]
fn a_pipe_goes_to_one_client_and_the_others_fail_with_the_cause() {
    let sandbox = Sandbox::with_pki();
    let (reader, mut writer) = io::pipe().unwrap();
    let mut server = Server::start(sandbox.command(SERVER).stdin(reader));
    // A client that has taken nothing leaves the pipe whole.
    drop(sandbox.library_client(server.address));
    server.process.wait_for("cut off");

    writer.write_all(b"head").unwrap();
    let mut first = begun(&sandbox, &server);
    let refused = |server: &Server| {
        let client = sandbox.client(server, "", b"unwanted");
        assert_eq!(client.expect(1, "input went to another client").stdout, b"");
    };
    refused(&server);
    writer.write_all(b" tail").unwrap();
    drop(writer);
    let mut rest = Vec::new();
    first.read_to_end(&mut rest).unwrap();
    assert_eq!(rest, b"ead tail");
    first.close().unwrap();
    server.process.wait_for(": closed");
    refused(&server);
    assert_eq!(server.process.stdout(), b"");
}

#[test]
fn an_empty_input_serves_any_number_of_senders() {
    let sandbox = Sandbox::with_pki();
    let server = Server::start(&mut sandbox.command(SERVER));
    let _open = sandbox.library_client(server.address);
    let mut sent = Vec::new();
    for seed in 0..3 {
        let data = noise(100_000, seed);
        sandbox.client(&server, "", &data).expect(0, "connected");
        sent.extend(data);
        assert!(server.process.stdout() == sent);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_client_fails_if_the_servers_disk_is_full() {
    let sandbox = Sandbox::with_pki();
    for length in [1, 100_000] {
        let server = Server::start(&mut sandbox.command_after("exec >/dev/full", SERVER));
        sandbox
            .client(&server, "", &noise(length, 0))
            .expect(1, "cannot write what it was sent");
        server.process.finish().expect(2, "No space left");
    }
}

#[test]
fn a_blocked_output_holds_back_success_and_no_handshake() {
    let sandbox = Sandbox::with_pki();
    let mut output = sandbox.fifo("output");
    let server = Server::start(&mut sandbox.command_after("exec >output", SERVER));
    // More than the pipe holds, and so little that the sockets may take the rest.
    let data = noise(100_000, 0);
    let mut sender = Process::start(sandbox.client_command(&server, "").stdin(input(&data)));
    sender.wait_for("connected");
    output.read_exact(&mut [0]).unwrap();
    let blocked = |_| {
        let mut client = sandbox.library_client(server.address);
        client.write_all(&data).unwrap();
        client
    };
    let _blocked = Vec::from_iter((0..20).map(blocked));
    sandbox.client(&server, "", b"").expect(0, "connected");
    drop(server);
    sender.finish().expect(1, "cut off without close_notify");
}

#[test]
fn a_reader_that_pauses_past_every_timeout_gets_its_download() {
    let sandbox = Sandbox::with_pki();
    let data = noise(LARGE, 0);
    let mut command = sandbox.command(&format!("{SERVER} --peer-timeout 1"));
    let server = Server::start(command.stdin(input(&data)));
    let mut output = sandbox.fifo("output");
    let arguments = format!("client {} --ca ca.crt --peer-timeout 1", server.address);
    let mut client = Process::start(&mut sandbox.command_after("exec >output", &arguments));
    client.wait_for("connected");
    thread::sleep(Duration::from_secs(6));
    let reader = thread::spawn(move || {
        let mut received = vec![0; LARGE as usize];
        output.read_exact(&mut received).map(|()| received)
    });
    client.finish().expect(0, "");
    assert!(reader.join().unwrap().unwrap() == data);
}

/// The system gives up on the unsent bytes of a closed socket, and resets it if more arrive.
#[test]
fn the_server_keeps_its_socket_until_the_last_bytes_are_read() {
    let sandbox = Sandbox::with_pki();
    let data = noise(10_000, 0);
    let mut server = Server::start(sandbox.command(SERVER).stdin(input(&data)));
    let mut client = sandbox.library_client(server.address);
    client.close().unwrap();
    server.process.wait_for(": closed");
    for _ in 0..5 {
        client.transport().write_all(b"ignored").unwrap();
        thread::sleep(Duration::from_millis(20));
    }
    let mut received = Vec::new();
    client.read_to_end(&mut received).unwrap();
    assert!(received == data);
}

#[test]
fn only_a_client_that_asks_for_a_receipt_has_to_close_first() {
    let sandbox = Sandbox::with_pki();
    let server = Server::start(sandbox.command(SERVER).stdin(input(b"all")));
    let mut config = sandbox.client_config();
    let mut heard = Vec::new();
    handshake(&config, connect(server.address))
        .read_to_end(&mut heard)
        .unwrap();
    assert_eq!(heard, b"all");

    config.ask_for_receipt = true;
    let mut client = handshake(&config, connect(server.address));
    client.read_exact(&mut heard).unwrap();
    client.write_all(b"later").unwrap();
    client.close().unwrap();
    assert_eq!(client.read(&mut [0]).unwrap(), 0);
    assert_eq!(server.process.stdout(), b"later");
}
