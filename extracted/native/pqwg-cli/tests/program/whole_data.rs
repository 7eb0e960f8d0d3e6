//! A client gets all of the listener's input and has its own written, or fails with the cause.

use std::fs::File;
use std::io::{Read, Write, pipe};
use std::process::Stdio;
use std::time::Instant;

use crate::support::*;

fn rest(mut reader: File) -> Vec<u8> {
    let mut data = Vec::new();
    reader.read_to_end(&mut data).unwrap();
    data
}

/// Alice's `connect`, with an output that has had its first byte and is read no further.
fn paused(sandbox: &Sandbox, server: &Server, options: &str) -> (Process, File) {
    let arguments = format!("connect alice.conf --endpoint {} {options}", server.address);
    let (client, mut reader) = sandbox.start_piped(&arguments, Stdio::null());
    reader.read_exact(&mut [0]).unwrap();
    (client, reader)
}

#[test]
fn a_file_goes_to_every_client_from_its_start() {
    let (sandbox, data) = (Sandbox::with_peers("", ""), noise(500_000, 1));
    let server = sandbox.listen("", &data);
    let unfinished = paused(&sandbox, &server, "");
    let other = sandbox.start("carol", server.address, "", b"").finish();
    assert!(other.expect(0, "").stdout == data);
    drop(unfinished);
    for _ in 0..2 {
        assert!(sandbox.connect(server.address, "", b"").stdout == data);
    }
}

#[test]
fn a_file_may_grow_while_it_is_sent_but_not_shrink() {
    let (sandbox, data) = (Sandbox::with_peers("", ""), noise(500_000, 1));
    sandbox.write("log", &data);
    let server = sandbox.listen_to("", File::open(sandbox.path("log")).unwrap());
    let log = File::options().append(true).open(sandbox.path("log"));
    let mut log = log.unwrap();

    let (client, reader) = paused(&sandbox, &server, "");
    log.write_all(b"more").unwrap();
    assert!(rest(reader) == [&data[1..], b"more"].concat());
    client.finish().expect(0, "");

    let (client, reader) = paused(&sandbox, &server, "");
    log.set_len(400_000).unwrap();
    rest(reader);
    client.finish().expect(1, "was changed while it was sent");
}

#[test]
fn a_pipe_goes_to_one_client_and_the_others_are_told() {
    let sandbox = Sandbox::with_peers("", "");
    for is_killed in [false, true] {
        let (reader, mut writer) = pipe().unwrap();
        let mut server = sandbox.listen_to("", reader);
        writer.write_all(b"head").unwrap();
        let first = sandbox.start("alice", server.address, "", b"");
        eventually(|| first.stdout() == b"head");
        let first = (!is_killed).then_some(first);
        let is_refused = |host| {
            let ended = sandbox
                .start(host, server.address, "", b"unwanted")
                .finish();
            assert_eq!(ended.expect(1, "input went to another client").stdout, b"");
        };
        is_refused("carol");
        writer.write_all(b"tail").unwrap();
        drop(writer);
        if let Some(first) = first {
            assert_eq!(first.finish().expect(0, "").stdout, b"headtail");
        }
        is_refused("alice");
        server.process.wait_for("the stream with alice has failed");
        assert_eq!(server.process.stdout(), b"");
    }
}

#[test]
fn an_empty_input_is_whole_for_every_client() {
    let sandbox = Sandbox::with_peers("", "");
    let (closed, _) = pipe().unwrap();
    for empty in [Stdio::null(), closed.into()] {
        let server = sandbox.listen_to("", empty);
        for client in ["alice", "carol"].map(|host| sandbox.start(host, server.address, "", b"x")) {
            client.finish().expect(0, "");
        }
        assert_eq!(server.process.stdout(), b"xx");
    }
}

#[test]
fn a_terminal_goes_on_to_the_next_client() {
    let sandbox = Sandbox::with_peers("", "");
    let terminal = nix::pty::openpty(None, None).unwrap();
    let server = sandbox.listen_to("", terminal.slave);
    let mut keyboard = File::from(terminal.master);
    for (host, other) in [("alice", "carol"), ("carol", "alice")] {
        let (reader, writer) = pipe().unwrap();
        let client = sandbox.start_with(host, server.address, "", reader);
        writeln!(keyboard, "{host}").unwrap();
        eventually(|| client.stdout() == format!("{host}\n").as_bytes());
        let meanwhile = sandbox.start(other, server.address, "", b"x").finish();
        assert_eq!(meanwhile.expect(0, "").stdout, b"");
        drop(writer);
        client.finish().expect(0, "");
    }
    assert_eq!(server.process.stdout(), b"xx");
}

#[test]
fn an_output_that_cannot_be_written_is_a_failure_at_both_ends() {
    let sandbox = Sandbox::with_peers("", "");
    let server = Server::listening(Process::start_unheard(&mut sandbox.command(LISTEN)));
    let client = sandbox.start("alice", server.address, "", b"x");
    let cause = "has stopped: cannot write to standard output";
    client.finish().expect(1, cause);
    server.process.finish().expect(2, "cannot write");

    let mut server = sandbox.listen("", b"x");
    let arguments = format!("connect alice.conf --endpoint {}", server.address);
    let client = Process::start_unheard(&mut sandbox.command(&arguments));
    client.finish().expect(2, "cannot write");
    server.process.wait_for(cause);
}

#[test]
fn a_listeners_blocked_reader_holds_up_no_other_peer() {
    let (sandbox, data) = (Sandbox::with_peers("", ""), noise(500_000, 1));
    let (process, mut reader) = sandbox.start_piped(&format!("{LISTEN} --verbose"), input(b"hi"));
    let mut server = Server::listening(process);
    let uploader = sandbox.start("alice", server.address, "", &data);
    wait_until_paused(&mut server.process);

    let other = sandbox.start("carol", server.address, "", b"").finish();
    assert_eq!(other.expect(0, "").stdout, b"hi");
    let mut written = vec![0; data.len()];
    reader.read_exact(&mut written).unwrap();
    assert!(written == data);
    uploader.finish().expect(0, "");
}

/// The tests of the stream pause for 1000 seconds of a simulated clock.
#[test]
fn a_client_whose_reader_pauses_goes_on_answering() {
    let (sandbox, data) = (Sandbox::with_peers("", ""), noise(500_000, 1));
    let server = sandbox.listen("", &data);
    let (mut client, reader) = paused(&sandbox, &server, "--verbose");
    wait_until_paused(&mut client);
    assert!(rest(reader) == data[1..]);
    client.finish().expect(0, "");
}

/// Waits for more full segments than a pipe and two windows hold, so that some have come again.
fn wait_until_paused(receiver: &mut Process) {
    for _ in 0..160 {
        receiver.wait_for("got Transport (1232 bytes)");
    }
}

/// A listener and a client that has had part of its input.
fn receiving(sandbox: &Sandbox) -> (Server, Process, impl Write + use<>) {
    let (reader, mut writer) = pipe().unwrap();
    let server = sandbox.listen_to("", reader);
    writer.write_all(b"head").unwrap();
    let client = sandbox.start("alice", server.address, "", b"");
    eventually(|| client.stdout() == b"head");
    (server, client, writer)
}

#[test]
fn a_receiving_client_learns_that_its_listener_has_restarted() {
    let sandbox = Sandbox::with_peers("", "");
    let (server, client, _open) = receiving(&sandbox);
    let again = format!("listen bob.conf --listen {}", server.address);
    drop(server);
    let _server = Server::start(sandbox.command(&again).stdin(input(b"another")));
    let ended = client.finish().expect(1, "the listener has restarted");
    assert_eq!(ended.stdout, b"head");
}

#[test]
fn a_receiving_client_gives_up_on_a_listener_that_is_gone() {
    let sandbox = Sandbox::with_peers("", "");
    // The same limit holds for the handshake, which a busy machine may not finish in the first.
    let mut tries = [1, 10, 50].into_iter().map(|seconds| {
        let (reader, _open) = pipe().unwrap();
        let server = sandbox.listen_to("", reader);
        let options = format!("--timeout {seconds}");
        let mut client = sandbox.start("alice", server.address, &options, b"x");
        if client.wait_for("handshake").contains("handshake with") {
            let start = Instant::now();
            eventually(|| server.process.stdout() == b"x" || start.elapsed().as_secs() >= seconds);
        }
        drop(server);
        client.finish()
    });
    let ended = tries.find(|ended| ended.stderr.contains("handshake with bob"));
    ended.unwrap().expect(1, "the data is not complete");
}

#[test]
fn a_client_learns_that_another_with_its_key_has_taken_its_place() {
    let sandbox = Sandbox::with_peers("", "");
    let server = sandbox.listen("--echo", b"");
    let (reader, mut writer) = pipe().unwrap();
    let first = sandbox.start_with("alice", server.address, "", reader);
    writer.write_all(b"1").unwrap();
    eventually(|| first.stdout() == b"1");
    assert_eq!(sandbox.connect(server.address, "", b"2").stdout, b"2");
    first
        .finish()
        .expect(1, "a later connect with the same key");
}
