//! `--protocol bcns15`: against itself, and against its authors' OpenSSL in both roles.

use std::io::{Read, Write};
use std::net::TcpListener;
use std::process::Stdio;

use crate::support::*;

const BCNS15: &str = "--protocol bcns15";
/// Each value of `--signature`, with its plain suite and its hybrid.
const SUITES: [(&str, [&str; 2]); 2] = [
    ("ecdsa-p256", ["rlwe-ecdsa", "rlwe-ecdhe-ecdsa"]),
    ("rsa", ["rlwe-rsa", "rlwe-ecdhe-rsa"]),
];

fn with_pki(options: &str) -> Sandbox {
    let sandbox = Sandbox::empty();
    let made = sandbox.run(&format!("pki . --name 127.0.0.1 {BCNS15} {options}"));
    made.expect(0, "of historical interest");
    assert!(!sandbox.path("client.crt").exists());
    sandbox
}

/// The master secret in a key log of one handshake.
fn master_secret(sandbox: &Sandbox, name: &str) -> String {
    let log = sandbox.read(name);
    let ["CLIENT_RANDOM", random, master] = Vec::from_iter(log.split_whitespace())[..] else {
        panic!("{log}");
    };
    assert_eq!((random.len(), master.len()), (64, 96));
    master.to_owned()
}

#[test]
fn every_suite_echoes_and_is_recorded_with_the_signature_in_either_place() {
    let data = noise(100_000, 1);
    for (signer, suites) in SUITES {
        let sandbox = with_pki(&format!("--signature {signer}"));
        for (suite, place) in suites
            .into_iter()
            .flat_map(|it| [(it, "late"), (it, "early")])
        {
            // The hybrid and the late signature are the defaults.
            let mut options = BCNS15.to_owned();
            if place == "early" {
                options += " --signature-place early";
            }
            let name = |what| format!("{suite}-{place}.{what}");
            let mut server = sandbox.command(&format!(
                "{SERVER} --echo {options} --trace {}",
                name("server")
            ));
            let mut server = Server::start(server.env("SSLKEYLOGFILE", name("theirs")));
            if suite == suites[0] {
                options += &format!(" --suite {suite}");
            }
            let mut client =
                sandbox.client_command(&server, &format!("{options} --trace {}", name("client")));
            let client = Process::start(
                client
                    .env("SSLKEYLOGFILE", name("ours"))
                    .stdin(input(&data)),
            );
            let outcome = format!("variant {place}, suite {suite}");
            let ended = client.finish().expect(0, "of historical interest");
            assert!(ended.expect(0, &outcome).stdout == data);
            server.process.wait_for(&outcome);

            assert_eq!(sandbox.read(&name("ours")), sandbox.read(&name("theirs")));
            let master = master_secret(&sandbox, &name("ours"));
            for trace in ["client", "server"].map(name) {
                assert!(sandbox.read(&trace).contains(&master));
                let report = sandbox
                    .run(&format!("check {BCNS15} {trace}"))
                    .expect(0, "")
                    .text();
                assert!(
                    report.starts_with("OK: ") && report.contains(" 3 secrets"),
                    "{report}"
                );
            }
        }
    }
}

#[test]
fn it_is_never_run_unasked() {
    let sandbox = with_pki("");
    let server = sandbox.echo_server(BCNS15);
    for options in ["", "--protocol tls13"] {
        sandbox
            .client(&server, options, b"")
            .expect(1, "handshake_failure");
    }
    let server = sandbox.echo_server("--protocol tls13");
    sandbox
        .client(&server, BCNS15, b"")
        .expect(1, "protocol_version");
}

#[test]
fn a_server_outlasts_silence_junk_and_another_place_of_the_signature() {
    let sandbox = with_pki("");
    let mut server = sandbox.echo_server(&format!("{BCNS15} --handshake-timeout 0.05"));
    let _silent = connect(server.address);
    server.process.wait_for("timed out");

    let server = sandbox.echo_server(BCNS15);
    let (mut junk, mut answer) = (connect(server.address), Vec::new());
    junk.write_all(b"GET / HTTP/1.1\r\n").unwrap();
    junk.read_to_end(&mut answer).unwrap();
    assert_eq!(answer, [21, 3, 3, 0, 2, 2, 10]);
    let early = format!("{BCNS15} --signature-place early");
    sandbox
        .client(&server, &early, b"")
        .expect(1, "is not signed");
    assert_eq!(
        sandbox.client(&server, BCNS15, b"hi").expect(0, "").stdout,
        b"hi"
    );
}

#[test]
fn a_client_succeeds_only_once_the_server_has_written_its_data() {
    let sandbox = with_pki("");
    let command = format!("{SERVER} {BCNS15}");
    let server = Server::start(&mut sandbox.command(&command));
    sandbox.client(&server, BCNS15, b"kept").expect(0, "");
    assert_eq!(server.process.stdout(), b"kept");
    let server = Server::listening(Process::start_unheard(&mut sandbox.command(&command)));
    sandbox
        .client(&server, BCNS15, b"lost")
        .expect(1, "internal_error");
}

#[test]
fn files_and_options_of_other_protocols_are_refused() {
    Sandbox::with_pki().refuses(&format!("{SERVER} {BCNS15}"), 2, "a BCNS15 leaf needs");
    let sandbox = with_pki("");
    // Nothing listens here: each is refused before it connects.
    let client = "client 127.0.0.1:0 --ca ca.crt";
    for (command, options, cause) in [
        (SERVER, "--client-ca ca.crt", "has no --client-ca"),
        (SERVER, "--kem ml-kem-768", "has no --kem"),
        (
            SERVER,
            "--suite aes-128-gcm",
            "this one has rlwe-ecdhe-ecdsa,",
        ),
        (SERVER, "--suite rlwe-rsa", "no --suite signs with that"),
        (client, "--server-cert server.crt", "has no --server-cert"),
        (
            client,
            "--cert server.crt --key server.key",
            "has no --cert",
        ),
        ("pki new", "--signature ml-dsa-44", "rsa or ecdsa-p256"),
        ("pki new", "--kem x-wing", "has no KEM"),
    ] {
        sandbox.refuses(&format!("{command} {BCNS15} {options}"), 2, cause);
    }
    for (command, options, cause) in [
        (client, "--suite rlwe-rsa", "belongs to another --protocol"),
        (client, "--signature-place late", "needs --protocol bcns15"),
        ("pki new", "--issuer rsa", "needs --protocol bcns15"),
        (
            "pki new",
            "--protocol tls13 --signature rsa",
            "needs --protocol bcns15",
        ),
    ] {
        sandbox.refuses(&format!("{command} {options}"), 2, cause);
    }
}

#[test]
fn the_authors_openssl_derives_the_same_secret_in_both_roles() {
    let Ok(program) = std::env::var("OPENSSL_RLWEKEX") else {
        // Unlike `eprintln!`, this is not captured.
        let message = "SKIPPED BCNS15 with its authors' OpenSSL: OPENSSL_RLWEKEX does not name that program\n";
        return std::io::stderr().write_all(message.as_bytes()).unwrap();
    };
    for (signer, suites) in SUITES {
        let sandbox = with_pki(&format!("--signature {signer} --issuer {signer}"));
        for suite in suites {
            let cipher = format!("{}-AES128-GCM-SHA256", suite.to_uppercase());
            let options = format!("{BCNS15} --signature-place early --suite {suite}");
            let outcome = format!("variant early, suite {suite}");
            let openssl = |arguments: String| {
                let mut command = sandbox.program(&program);
                command
                    .args(arguments.split(' '))
                    .args(["-cipher", &cipher]);
                command
            };
            let recorded = |side: &str, theirs: &str| {
                let master = master_secret(&sandbox, &format!("{suite}.{side}.log"));
                let line = format!("Master-Key: {}", master.to_uppercase());
                assert!(
                    theirs.contains(&line) && theirs.contains(&cipher),
                    "{theirs}"
                );
                sandbox
                    .run(&format!("check {BCNS15} {suite}.{side}"))
                    .expect(0, "");
            };

            // This `s_server` cannot pick a free port, and closes without close_notify.
            let address = TcpListener::bind("127.0.0.1:0")
                .unwrap()
                .local_addr()
                .unwrap();
            let listen = format!(
                "s_server -accept {} -cert server.crt -key server.key -www",
                address.port()
            );
            let theirs = Process::start(&mut openssl(listen));
            printed(&theirs, "ACCEPT");
            let mut ours = sandbox.command(&format!(
                "client {address} --ca ca.crt {options} --trace {suite}.client"
            ));
            ours.env("SSLKEYLOGFILE", format!("{suite}.client.log"));
            let ended = Process::start(ours.stdin(input(b"GET / HTTP/1.0\r\n\r\n"))).finish();
            drop(theirs);
            let page = ended
                .expect(1, &outcome)
                .expect(1, "without close_notify")
                .text();
            recorded("client", &page);

            let mut ours =
                sandbox.command(&format!("{SERVER} --echo {options} --trace {suite}.server"));
            let mut ours = Server::start(ours.env("SSLKEYLOGFILE", format!("{suite}.server.log")));
            let (reader, mut writer) = std::io::pipe().unwrap();
            let connect = format!("s_client -connect {} -CAfile ca.crt -tls1_2", ours.address);
            let theirs = Process::start(openssl(connect).stdin(Stdio::from(reader)));
            writer.write_all(b"hello there\n").unwrap();
            assert_eq!(printed(&theirs, "hello "), "there");
            drop(writer);
            let said = theirs.finish().expect(0, "").text();
            assert!(said.contains("Verify return code: 0 (ok)"), "{said}");
            ours.process.wait_for(&outcome);
            ours.process.wait_for(": closed");
            recorded("server", &said);
        }
    }
}
