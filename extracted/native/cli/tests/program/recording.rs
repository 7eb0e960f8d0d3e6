//! The key log, `--trace` and `check`.

use std::collections::BTreeSet;
use std::fs::{self, Permissions};
use std::io::{Read, Write};
use std::os::unix::fs::PermissionsExt;

use kemtls::pki::TrustAnchors;
use kemtls::trace::Trace;
use kemtls::{ClientConfig, Role, Stream};

use crate::support::{Process, SERVER, Sandbox, Server, VARIANTS, connect, noise};

#[test]
fn both_sides_append_the_same_secrets_to_a_private_key_log() {
    let sandbox = Sandbox::with_pki();
    let mut command = sandbox.command(&format!("{SERVER} --echo"));
    let server = Server::start(command.env("SSLKEYLOGFILE", "server.log"));
    for options in ["--trace full.trace", "--server-cert server.crt"] {
        let mut client = sandbox.client_command(&server, options);
        Process::start(client.env("SSLKEYLOGFILE", "client.log"))
            .finish()
            .expect(0, "connected");
    }
    let (ours, theirs) = (sandbox.read("client.log"), sandbox.read("server.log"));
    assert_eq!(
        BTreeSet::from_iter(ours.lines()),
        BTreeSet::from_iter(theirs.lines())
    );
    // Six stages and then five, each time with the exporter.
    assert_eq!(ours.lines().count(), 7 + 6);
    assert_eq!(
        (sandbox.mode("client.log"), sandbox.mode("server.log")),
        (0o600, 0o600)
    );

    let text = sandbox.read("full.trace");
    let hello = text.parse::<Trace>().unwrap().stream(Role::Client);
    for line in ours.lines().take(7) {
        let [label, random, secret] = line.split(' ').collect::<Vec<_>>()[..] else {
            panic!("not a line of a key log: {line}");
        };
        assert_eq!(random, hex::encode(&hello[11..43]));
        assert!(text.contains(&format!("secret client {label} {secret}\n")));
    }
}

#[test]
fn each_sides_trace_passes_in_every_variant() {
    let fallback = ("sauth", "", VARIANTS[3].2);
    for (variant, server_options, options) in VARIANTS.into_iter().chain([fallback]) {
        let sandbox = Sandbox::with_pki();
        let server = sandbox.echo_server(&format!("{server_options} --trace server.trace"));
        let client = sandbox.client(
            &server,
            &format!("{options} --trace client.trace"),
            &noise(100_000, 0),
        );
        client.expect(0, &format!("variant {variant},"));
        let [ours, theirs] = ["client.trace", "server.trace"].map(|name| {
            assert_eq!(sandbox.mode(name), 0o600);
            assert!(
                sandbox
                    .run(&format!("check {name}"))
                    .expect(0, "")
                    .text()
                    .ends_with('\n')
            );
            let trace: Trace = sandbox.read(name).parse().unwrap();
            [trace.stream(Role::Client), trace.stream(Role::Server)]
        });
        assert!(
            ours == theirs,
            "the two sides recorded different bytes in {variant}"
        );
    }
}

#[test]
fn a_clients_trace_of_a_fallback_passes() {
    let sandbox = Sandbox::with_pki();
    let options =
        "--server-cert server.crt --cert client.crt --key client.key --trace client.trace";
    sandbox
        .client(&sandbox.echo_server(""), options, b"")
        .expect(0, "after a fallback");
    sandbox.run("check client.trace").expect(0, "");
}

#[test]
fn data_right_behind_the_handshake_is_served_and_not_recorded() {
    let sandbox = Sandbox::with_pki();
    let server = sandbox.echo_server("--trace server.trace");
    let roots = TrustAnchors::load(&sandbox.path("ca.crt")).unwrap();
    let mut connection = ClientConfig::new("127.0.0.1", roots).connect().unwrap();
    let mut socket = connect(server.address);
    let hello = connection.take_output();
    socket.write_all(&hello).unwrap();
    while connection.sending_stage().is_none() {
        let mut byte = [0];
        socket.read_exact(&mut byte).unwrap();
        connection.receive(&byte).unwrap();
    }
    let flight = connection.take_output();
    connection.send(b"early").unwrap();
    connection.close().unwrap();
    socket
        .write_all(&[flight.clone(), connection.take_output()].concat())
        .unwrap();

    let mut echoed = Vec::new();
    Stream::new(connection, socket)
        .read_to_end(&mut echoed)
        .unwrap();
    assert_eq!(echoed, b"early");
    let trace: Trace = sandbox.read("server.trace").parse().unwrap();
    assert!(trace.stream(Role::Client) == [hello, flight].concat());
}

#[test]
fn check_names_a_wrong_secret() {
    let sandbox = Sandbox::with_pki();
    sandbox
        .client(&sandbox.echo_server(""), "--trace good.trace", b"")
        .expect(0, "wrote good.trace");
    let good = sandbox.read("good.trace");
    let line = good
        .lines()
        .find(|line| line.contains("EXPORTER_SECRET"))
        .unwrap();
    let (right, wrong) = (line.rsplit(' ').next().unwrap(), "ab".repeat(32));
    sandbox.write("bad.trace", good.replace(right, &wrong));
    let report = sandbox.run("check bad.trace").expect(1, "bad.trace").text();
    assert!(
        report.contains(right) && report.contains(&wrong),
        "{report}"
    );
}

#[test]
fn a_server_records_its_first_handshake_alone() {
    let sandbox = Sandbox::with_pki();
    let mut server = sandbox.echo_server("--trace server.trace");
    drop(connect(server.address));
    server.process.wait_for("handshake failed");
    sandbox.client(&server, "", b"").expect(0, "connected");
    let first = sandbox.read("server.trace");
    assert!(first.contains("EXPORTER_SECRET"));
    sandbox.client(&server, "", b"").expect(0, "connected");
    assert_eq!(sandbox.read("server.trace"), first);
}

#[test]
fn a_failed_handshake_is_recorded() {
    let sandbox = Sandbox::with_pki();
    let server = sandbox.echo_server("");
    sandbox
        .client(&server, "--name other.test --trace failed.trace", b"")
        .expect(1, "other.test");
    let trace: Trace = sandbox.read("failed.trace").parse().unwrap();
    assert!(!trace.stream(Role::Server).is_empty());
}

#[test]
fn a_trace_overwrites_nothing() {
    let sandbox = Sandbox::with_pki();
    sandbox.write("old.trace", "mine");
    sandbox
        .client(&sandbox.echo_server(""), "--trace old.trace", b"")
        .expect(2, "old.trace already exists");
    sandbox
        .run(&format!("{SERVER} --trace old.trace"))
        .expect(2, "old.trace already exists");
    assert_eq!(sandbox.read("old.trace"), "mine");
}

#[test]
fn a_key_log_that_others_can_read_gets_no_secret() {
    let sandbox = Sandbox::with_pki();
    let server = sandbox.echo_server("");
    let logging_to = |path| {
        Process::start(
            sandbox
                .client_command(&server, "")
                .env("SSLKEYLOGFILE", path),
        )
        .finish()
    };
    let set_mode =
        |mode| fs::set_permissions(sandbox.path("log"), Permissions::from_mode(mode)).unwrap();
    sandbox.write("log", "mine\n");
    for mode in [0o640, 0o604] {
        set_mode(mode);
        logging_to("log").expect(2, "SSLKEYLOGFILE: log can be read by others");
        Process::start(sandbox.command(SERVER).env("SSLKEYLOGFILE", "log"))
            .finish()
            .expect(2, "chmod 600");
        assert_eq!(
            (sandbox.read("log").as_str(), sandbox.mode("log")),
            ("mine\n", mode)
        );
    }
    set_mode(0o600);
    logging_to("log").expect(0, "connected");
    assert!(sandbox.read("log").starts_with("mine\nCLIENT_HANDSHAKE"));
    logging_to("/dev/null").expect(0, "connected");
}

#[test]
fn a_server_that_is_killed_leaves_no_trace_in_the_way_of_the_next() {
    let sandbox = Sandbox::with_pki();
    drop(sandbox.echo_server("--trace server.trace"));
    assert!(!sandbox.path("server.trace").exists());
    let server = sandbox.echo_server("--trace server.trace");
    sandbox.client(&server, "", b"").expect(0, "connected");
    sandbox.run("check server.trace").expect(0, "");
}

#[test]
fn a_file_that_appears_where_the_trace_was_to_go_is_kept() {
    let sandbox = Sandbox::with_pki();
    let server = sandbox.echo_server("--trace server.trace");
    sandbox.write("server.trace", "mine");
    sandbox.client(&server, "", b"").expect(1, "cut off");
    server
        .process
        .finish()
        .expect(2, "server.trace already exists");
    assert_eq!(sandbox.read("server.trace"), "mine");
}
