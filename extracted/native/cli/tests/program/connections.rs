//! `client` against `server`.

use std::fs;
use std::io::{Read, Write};
use std::path::Path;
use std::process::Stdio;

use crate::support::{Process, SERVER, Sandbox, Server, VARIANTS, input, noise};

#[test]
fn every_variant_carries_data_between_the_two_backends() {
    let sandbox = Sandbox::with_pki();
    for (variant, server_options, options) in VARIANTS {
        let mut server = sandbox.echo_server(&format!("{server_options} --backend spec"));
        let said = format!("variant {variant},");
        let client = sandbox
            .client(&server, options, b"hello\0\x1b\xff")
            .expect(0, &said);
        assert_eq!(client.stdout, b"hello\0\x1b\xff");
        assert!(!client.stderr.contains("fallback"));
        assert!(!server.process.wait_for(&said).contains("fallback"));
    }
}

#[test]
fn a_stale_server_certificate_falls_back() {
    let sandbox = Sandbox::with_pki();
    sandbox.run("pki old --name 127.0.0.1").expect(0, "wrote");
    sandbox.write(
        "both.crt",
        sandbox.read("ca.crt") + &sandbox.read("old/ca.crt"),
    );
    for (variant, server_options, options) in &VARIANTS[..2] {
        let mut server = sandbox.echo_server(server_options);
        let arguments = format!(
            "client {} --ca both.crt --server-cert old/server.crt {options}",
            server.address
        );
        let client = Process::start(sandbox.command(&arguments).stdin(input(b"hello"))).finish();
        let said = format!("variant {variant},");
        assert_eq!(
            client.expect(0, &said).expect(0, "after a fallback").stdout,
            b"hello"
        );
        assert!(server.process.wait_for(&said).contains("after a fallback"));
    }
}

#[test]
fn megabytes_are_echoed() {
    let sandbox = Sandbox::with_pki();
    let data = noise(24 << 20, 0);
    let client = sandbox.client(&sandbox.echo_server(""), "", &data);
    assert!(client.expect(0, "connected").stdout == data);
}

#[test]
fn megabytes_cross_in_both_directions_whichever_ends_first() {
    let sandbox = Sandbox::with_pki();
    for (up, down) in [(12 << 20, 12 << 20), (0, 2 << 20), (2 << 20, 0)] {
        let (up, down) = (noise(up, 1), noise(down, 2));
        let mut server = Server::start(sandbox.command(SERVER).stdin(input(&down)));
        assert!(
            sandbox
                .client(&server, "", &up)
                .expect(0, "connected")
                .stdout
                == down
        );
        server.process.wait_for(": closed");
        assert!(server.process.stdout() == up);
    }
}

#[test]
fn a_stream_that_is_cut_off_is_an_error_on_both_sides() {
    let sandbox = Sandbox::with_pki();
    let mut server = sandbox.echo_server("");
    drop(sandbox.library_client(server.address));
    server.process.wait_for("cut off without close_notify");

    let mut client = Process::start(sandbox.client_command(&server, "").stdin(Stdio::piped()));
    client.wait_for("connected");
    drop(server);
    client.finish().expect(1, "cut off without close_notify");
}

#[test]
fn a_forged_record_gets_an_alert() {
    let sandbox = Sandbox::with_pki();
    let mut server = sandbox.echo_server("");
    let mut client = sandbox.library_client(server.address);
    let record = [&[23, 3, 3, 0, 32][..], &[0; 32]].concat();
    client.transport().write_all(&record).unwrap();
    let error = client.read(&mut [0]).unwrap_err();
    assert!(error.to_string().contains("bad_record_mac"), "{error}");
    server.process.wait_for("bad_record_mac");
}

#[test]
fn certificates_from_openssl_work_in_every_variant() {
    let sandbox = Sandbox::empty();
    let fixtures = Path::new(env!("CARGO_MANIFEST_DIR")).join("../pki/tests/openssl");
    for (from, to) in [
        ("root.crt", "ca.crt"),
        ("server-chain.crt", "server.crt"),
        ("server.key", "server.key"),
        ("client-chain.crt", "client.crt"),
        ("client.key", "client.key"),
    ] {
        fs::copy(fixtures.join(from), sandbox.path(to)).unwrap();
    }
    for (variant, server_options, options) in VARIANTS {
        let server = sandbox.echo_server(server_options);
        let client = sandbox.client(&server, &format!("--name localhost {options}"), b"hello");
        assert_eq!(
            client.expect(0, &format!("variant {variant},")).stdout,
            b"hello"
        );
    }
}

#[test]
fn suites_and_kems_are_negotiated() {
    let sandbox = Sandbox::with_pki();
    let server =
        sandbox.echo_server("--suite chacha20-poly1305 --suite aes-256-gcm --kem ml-kem-512");
    for (options, code, said) in [
        ("--kem ml-kem-512", 0, "suite chacha20-poly1305"),
        (
            "--kem ml-kem-512 --suite aes-256-gcm",
            0,
            "suite aes-256-gcm",
        ),
        (
            "--kem ml-kem-1024 --kem ml-kem-512 --kem ml-kem-512",
            0,
            "connected",
        ),
        (
            "--kem ml-kem-512 --suite aes-128-gcm",
            1,
            "handshake_failure",
        ),
        ("", 1, "handshake_failure"),
    ] {
        sandbox.client(&server, options, b"").expect(code, said);
    }
}

#[test]
fn a_wrong_name_or_ca_fails_the_handshake() {
    let sandbox = Sandbox::with_pki();
    let mut server = sandbox.echo_server("");
    sandbox
        .client(&server, "--name other.test", b"secret")
        .expect(1, "not valid for the name \"other.test\"");
    server.process.wait_for("bad_certificate");

    let fixture = Path::new(env!("CARGO_MANIFEST_DIR")).join("../pki/tests/openssl/root.crt");
    fs::copy(fixture, sandbox.path("ca.crt")).unwrap();
    sandbox
        .client(&server, "", b"secret")
        .expect(1, "not a trusted CA");
    server.process.wait_for("unknown_ca");
}

#[test]
fn a_client_certificate_is_required_unless_it_is_optional() {
    let sandbox = Sandbox::with_pki();
    let mut strict = sandbox.echo_server("--client-ca ca.crt");
    for options in ["", "--server-cert server.crt"] {
        sandbox
            .client(&strict, options, b"hello")
            .expect(1, "certificate_required");
        strict.process.wait_for("the client sent no certificate");
    }
    let lenient = sandbox.echo_server("--client-ca ca.crt --client-cert-optional");
    for (variant, _, options) in VARIANTS {
        sandbox
            .client(&lenient, options, b"")
            .expect(0, &format!("variant {variant},"));
    }
    sandbox.run("pki other").expect(0, "wrote");
    let stranger = "--cert other/client.crt --key other/client.key";
    sandbox
        .client(&lenient, stranger, b"")
        .expect(1, "handshake failed: the peer stopped");
}
