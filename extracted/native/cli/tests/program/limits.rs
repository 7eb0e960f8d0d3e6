//! An honest client gets through, whoever holds the server's places.

use std::io::{BufRead, BufReader, Read, Write};
use std::thread;
use std::time::Duration;

use rustix::process::{Resource, getrlimit, setrlimit};

use crate::support::{Process, SERVER, Sandbox, Server, assert_echoes, connect, handshake};

const NO_HURRY: &str = "--handshake-timeout 600";

fn assert_served(sandbox: &Sandbox, server: &Server) {
    let client = sandbox.client(server, NO_HURRY, b"hello");
    assert_eq!(client.expect(0, "connected").stdout, b"hello");
}

/// Whether this process may open so many files. If not, says so.
fn may_open(files: u64) -> bool {
    let mut limit = getrlimit(Resource::Nofile);
    limit.current = limit.current.map(|current| current.max(files));
    let allowed = setrlimit(Resource::Nofile, limit).is_ok();
    if !allowed {
        // The test harness would swallow `eprintln!`.
        let message = format!("SKIPPED {files} open files: `ulimit -Hn` is lower\n");
        std::io::stderr().write_all(message.as_bytes()).unwrap();
    }
    allowed
}

#[test]
fn five_thousand_silent_connections_are_held_and_keep_nobody_out() {
    if !may_open(8192) {
        return;
    }
    let sandbox = Sandbox::empty();
    sandbox
        .run("pki . --name 127.0.0.1 --issuer ecdsa-p256 --kem ml-kem-512")
        .expect(0, "");
    let arguments = format!("{SERVER} --echo --max-per-address 6000 {NO_HURRY}");
    let server = Server::start(&mut sandbox.command_after("ulimit -Sn 256", &arguments));
    let mut config = sandbox.client_config();
    config.server_chain =
        Some(kemtls::pki::load_certificates(&sandbox.path("server.crt")).unwrap());
    let fifth = || Vec::from_iter((0..1000).map(|_| handshake(&config, connect(server.address))));
    let mut clients = thread::scope(|scope| {
        [(); 5]
            .map(|()| scope.spawn(fifth))
            .map(|thread| thread.join().unwrap())
    });
    assert_served(&sandbox, &server);
    clients
        .iter_mut()
        .flatten()
        .for_each(|client| client.write_all(b"!").unwrap());
    for client in clients.iter_mut().flatten() {
        let mut echoed = [0];
        client.read_exact(&mut echoed).unwrap();
        assert_eq!(&echoed, b"!");
    }
}

#[test]
fn at_either_limit_the_oldest_stalled_handshake_makes_room() {
    let sandbox = Sandbox::with_pki();
    for (option, limit) in [
        ("--max-connections", "4 connections is"),
        ("--max-per-address", "4 connections from one address"),
    ] {
        let mut server = sandbox.echo_server(&format!("{option} 4 {NO_HURRY}"));
        let mut established = sandbox.library_client(server.address);
        assert_echoes(&mut established);
        let mut stalled = Vec::from_iter((0..10).map(|_| connect(server.address)));
        assert_served(&sandbox, &server);
        for socket in &mut stalled[..8] {
            let line = server
                .process
                .wait_for(&format!("dropped: the limit of {limit}"));
            assert!(
                line.starts_with(&format!("{}:", socket.local_addr().unwrap())),
                "{line}"
            );
            assert_eq!(socket.read(&mut [0]).unwrap(), 0);
        }
        assert_echoes(&mut established);
        assert_echoes(&mut handshake(&sandbox.client_config(), stalled.remove(8)));
    }
}

#[test]
fn connections_in_use_keep_their_places_until_one_ends() {
    let sandbox = Sandbox::with_pki();
    let mut server = sandbox.echo_server("--max-connections 2 --peer-timeout 600");
    let mut clients = [(); 2].map(|()| sandbox.library_client(server.address));
    clients.iter_mut().for_each(assert_echoes);
    sandbox
        .client(&server, "", b"")
        .expect(1, "handshake failed");
    server
        .process
        .wait_for("refused: the limit of 2 connections");
    clients[0].close().unwrap();
    server.process.wait_for(": closed");
    assert_served(&sandbox, &server);
    assert_echoes(&mut clients[1]);
}

#[test]
fn peers_that_fall_silent_give_way_at_a_full_server() {
    let sandbox = Sandbox::with_pki();
    let mut server = sandbox.echo_server("--max-connections 2 --peer-timeout 0.01");
    let mut clients = [(); 2].map(|()| {
        let mut client = sandbox.library_client(server.address);
        assert_echoes(&mut client);
        thread::sleep(Duration::from_millis(100));
        client
    });
    assert_served(&sandbox, &server);
    server.process.wait_for("silent the longest");
    assert!(clients[0].read(&mut [0]).is_err());
    assert_echoes(&mut clients[1]);
}

#[test]
fn a_lack_of_descriptors_lowers_the_limit_and_keeps_nobody_out() {
    let sandbox = Sandbox::with_pki();
    let arguments = format!("{SERVER} --echo {NO_HURRY}");
    let mut server = Server::start(&mut sandbox.command_after("ulimit -n 40", &arguments));
    server.process.wait_for("allows 8 of 10000 connections");
    let _crowd = Vec::from_iter((0..60).map(|_| connect(server.address)));
    assert_served(&sandbox, &server);
}

#[cfg(target_os = "linux")]
#[test]
fn the_server_outlives_a_failed_accept() {
    use rustix::process::{Pid, Rlimit, prlimit};

    let sandbox = Sandbox::with_pki();
    let arguments = format!("{SERVER} --echo {NO_HURRY}");
    let mut server = Server::start(&mut sandbox.command_after("echo $$ >pid", &arguments));
    let pid = Pid::from_raw(sandbox.read("pid").trim().parse().unwrap()).unwrap();
    let few = Rlimit {
        current: Some(20),
        maximum: Some(20),
    };
    prlimit(Some(pid), Resource::Nofile, few).unwrap();
    let crowd = Vec::from_iter((0..20).map(|_| connect(server.address)));
    server.process.wait_for("cannot accept a connection");
    drop(crowd);
    assert_served(&sandbox, &server);
}

#[test]
fn a_log_that_nobody_reads_stops_no_client() {
    let sandbox = Sandbox::with_pki();
    let log = sandbox.fifo("log");
    let process =
        Process::start(&mut sandbox.command_after("exec 2>log", &format!("{SERVER} --echo")));
    let mut line = String::new();
    BufReader::new(&log).read_line(&mut line).unwrap();
    let address = line.trim().rsplit(' ').next().unwrap().parse().unwrap();
    let mut filler = log.try_clone().unwrap();
    // This fills the pipe, and stays blocked until the tests end.
    thread::spawn(move || filler.write_all(&vec![b'.'; 4 << 20]));
    let server = Server { process, address };
    for _ in 0..10 {
        assert_served(&sandbox, &server);
    }
}

/// A socket of the test's own that drops every packet, as a host that has lost its power.
#[cfg(target_os = "linux")]
fn go_dead(socket: &std::net::TcpStream) {
    const RETURN: u16 = 6;
    let drop_all = socket2::SockFilter::new(RETURN, 0, 0, 0);
    socket2::SockRef::from(socket)
        .attach_filter(&[drop_all])
        .unwrap();
}

#[cfg(target_os = "linux")]
#[test]
fn the_server_notices_a_dead_client_even_after_its_close_notify() {
    let sandbox = Sandbox::with_pki();
    for closes in [false, true] {
        let mut command = sandbox.command(&format!("{SERVER} --peer-timeout 1"));
        let mut server = Server::start(command.stdin(std::process::Stdio::piped()));
        let mut client = sandbox.library_client(server.address);
        if closes {
            client.close().unwrap();
        }
        server.process.wait_for("connected");
        go_dead(client.transport());
        server.process.wait_for("timed out");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn the_client_notices_a_dead_server() {
    let sandbox = Sandbox::with_pki();
    let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let address = listener.local_addr().unwrap();
    let mut command = sandbox.command(&format!(
        "client {address} --ca ca.crt --peer-timeout 1 {NO_HURRY}"
    ));
    let mut client = Process::start(command.stdin(std::process::Stdio::piped()));
    let identity =
        kemtls::pki::Identity::load(&sandbox.path("server.crt"), &sandbox.path("server.key"));
    let identity = kemtls::Identity::new(kemtls::Backend::Fast, &identity.unwrap()).unwrap();
    let server = thread::spawn(move || {
        let connection = kemtls::ServerConfig::new(identity).accept().unwrap();
        let mut stream = kemtls::Stream::new(connection, listener.accept().unwrap().0);
        stream.handshake().map(|()| stream)
    });
    client.wait_for("connected");
    let server = server.join().unwrap().unwrap();
    go_dead(server.transport());
    client.finish().expect(1, "timed out");
}
