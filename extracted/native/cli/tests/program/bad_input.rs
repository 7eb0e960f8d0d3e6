//! Arguments, files and standard streams that cannot be used.

use std::fs::File;

use crate::support::{Process, SERVER, Sandbox, Server, input};

#[test]
fn bad_arguments_and_files_are_named() {
    let sandbox = Sandbox::with_pki();
    sandbox.write("text", "\x1b[2J is no trace\n");
    sandbox.write("escape", "kemtls-trace 1\nsecret \x1b[2J a 00\n");
    sandbox.write("binary", [0xff, 0]);
    sandbox.write("cut", [0xff, 0xfe, 0]);
    File::create(sandbox.path("huge"))
        .unwrap()
        .set_len((64 << 20) + 1)
        .unwrap();
    let server = sandbox.echo_server("");
    let address = server.address;
    let client = format!("client {address} --ca ca.crt");
    for (arguments, said) in [
        ("", "Usage"),
        ("pki dir --name a..b", "a..b"),
        ("pki dir --kem rsa", "ml-kem-768"),
        ("pki text", "text"),
        ("check missing", "cannot read missing"),
        ("check .", "cannot read ."),
        ("check text", "text: line 1"),
        ("check escape", "escape: line 2"),
        ("check binary", "binary: the file is not UTF-8"),
        ("check cut", "cut: the file is not UTF-16LE"),
        ("check huge", "huge: the file is larger than"),
        ("vectors check missing", "cannot read missing"),
        ("vectors check text", "text: "),
        (
            "vectors generate --out missing/out",
            "cannot write missing/out",
        ),
        (
            "server --listen 127.0.0.1:0 --cert missing --key server.key",
            "cannot read missing",
        ),
        (
            "server --listen 127.0.0.1:0 --cert server.crt --key client.key",
            "client.key does not match",
        ),
        (
            &format!("server --listen {address} --cert server.crt --key server.key"),
            "cannot listen on",
        ),
        (&format!("{SERVER} --client-ca text"), "text: "),
        (&format!("{SERVER} --client-cert-optional"), "--client-ca"),
        (
            &format!("{SERVER} --max-connections 0"),
            "--max-connections",
        ),
        (
            &format!("{SERVER} --max-per-address 0"),
            "--max-per-address",
        ),
        (&format!("{SERVER} --peer-timeout 0"), "number of seconds"),
        ("client 127.0.0.1 --ca ca.crt", "HOST:PORT"),
        (
            &format!("client {address} --ca server.key"),
            "server.key: no certificate",
        ),
        (&format!("{client} --cert client.crt"), "--key"),
        (&format!("{client} --name a/b"), "a/b"),
        (&format!("{client} --server-cert ca.crt"), "ca.crt: "),
        (
            &format!("{client} --server-cert server.crt --name other.test"),
            "server.crt: ",
        ),
        (
            &format!("{client} --trace missing/trace"),
            "cannot write missing/trace",
        ),
        (
            &format!("{client} --handshake-timeout 0"),
            "number of seconds",
        ),
        (
            &format!("{client} --handshake-timeout nan"),
            "number of seconds",
        ),
        (
            &format!("{client} --handshake-timeout 1e30"),
            "number of seconds",
        ),
    ] {
        let ended = sandbox.run(arguments).expect(2, said);
        assert!(!ended.stderr.contains('\x1b'), "{arguments}");
    }
}

#[test]
fn a_key_log_that_cannot_be_opened_is_named() {
    let sandbox = Sandbox::with_pki();
    let server = Process::start(sandbox.command(SERVER).env("SSLKEYLOGFILE", "missing/log"));
    server
        .finish()
        .expect(2, "SSLKEYLOGFILE: cannot write missing/log");
}

#[test]
fn a_closed_standard_output_is_an_error_and_no_panic() {
    let said = "cannot write to standard output";
    let sandbox = Sandbox::with_pki();
    let echo = sandbox.echo_server("");
    let client = format!("client {} --ca ca.crt --trace trace", echo.address);
    for arguments in ["demo", "vectors generate", &client, "check trace"] {
        Process::start_unheard(sandbox.command(arguments).stdin(input(b"hello")))
            .finish()
            .expect(2, said);
    }
    let server = Server::listening(Process::start_unheard(&mut sandbox.command(SERVER)));
    sandbox
        .client(&server, "", b"hello")
        .expect(1, "cannot write what it was sent");
    server.process.finish().expect(2, said);
}

#[test]
fn unreadable_input_is_not_passed_off_as_its_end() {
    let sandbox = Sandbox::with_pki();
    let mut server = sandbox.echo_server("");
    let directory = File::open(sandbox.path(".")).unwrap();
    let client = Process::start(sandbox.client_command(&server, "").stdin(directory));
    client.finish().expect(2, "cannot read standard input");
    server.process.wait_for("cannot read its whole input");
}
