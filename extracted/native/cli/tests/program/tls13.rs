//! `--protocol tls13`: against itself, and against OpenSSL 3.5 in both roles.

use std::collections::BTreeSet;
use std::io::Write;
use std::process::Stdio;

use crate::openssl::OpenSsl;
use crate::support::*;

const TLS13: &str = "--protocol tls13";

fn make_pki(sandbox: &Sandbox, dir: &str, signer: &str) {
    let options = format!("--name 127.0.0.1 --signature {signer} --issuer {signer}");
    sandbox
        .run(&format!("pki {dir} {TLS13} {options}"))
        .expect(0, "server.crt");
}

fn key_log(sandbox: &Sandbox, name: &str) -> BTreeSet<String> {
    let text = sandbox.read(name);
    let lines = text.lines().filter(|line| !line.starts_with('#'));
    lines.map(str::to_owned).collect()
}

#[test]
fn every_variant_echoes_and_a_stale_certificate_falls_back() {
    let sandbox = Sandbox::empty();
    make_pki(&sandbox, ".", "ml-dsa-44");
    make_pki(&sandbox, "old", "ecdsa-p256");
    let data = noise(100_000, 1);
    for (variant, server, client) in VARIANTS {
        let mut server = sandbox.echo_server(&format!("{TLS13} {server}"));
        let name = variant.replace("pdk", "cached");
        let variant = format!("variant {name},");
        let ended = sandbox.client(&server, &format!("{TLS13} {client} --trace {name}"), &data);
        assert!(ended.expect(0, &variant).stdout == data);
        server.process.wait_for(&variant);
        let report = sandbox
            .run(&format!("check {TLS13} {name}"))
            .expect(0, "")
            .text();
        assert!(
            report.contains(&format!("5 secrets are as specified, in a {name} ")),
            "{report}"
        );
        assert_eq!(report.contains("not checked"), name.starts_with("cached"));
        sandbox
            .run(&format!("check {name}"))
            .expect(1, "does not pass");
    }
    let server = sandbox.echo_server(TLS13);
    let ended = sandbox.client(
        &server,
        &format!("{TLS13} --server-cert old/server.crt"),
        b"",
    );
    ended.expect(0, "after a fallback from the cached certificate");
}

#[test]
fn a_refused_or_silent_client_fails() {
    let sandbox = Sandbox::empty();
    make_pki(&sandbox, ".", "ecdsa-p256");
    // The client's handshake is complete before the server has judged it.
    let server = sandbox.echo_server(&format!("{TLS13} --client-ca ca.crt"));
    sandbox
        .client(&server, TLS13, b"")
        .expect(1, "certificate_required");
    sandbox
        .client(&server, "", b"")
        .expect(1, "handshake_failure");

    let mut server = sandbox.echo_server(&format!("{TLS13} --handshake-timeout 0.05"));
    let _silent = connect(server.address);
    server.process.wait_for("timed out");
}

#[test]
fn files_and_options_of_the_other_protocol_are_refused() {
    let kemtls = Sandbox::with_pki();
    kemtls.refuses(
        &format!("{SERVER} {TLS13}"),
        2,
        "a TLS 1.3 leaf needs one of",
    );
    kemtls.refuses("pki new --signature ml-dsa-44", 2, "needs --protocol tls13");
    kemtls.refuses(&format!("pki new {TLS13} --kem x-wing"), 2, "has no KEM");
    kemtls.refuses(
        &format!("pki new {TLS13} --signature xmss-mt"),
        2,
        "has a state",
    );

    let signed = Sandbox::empty();
    make_pki(&signed, ".", "ecdsa-p256");
    signed.refuses(SERVER, 2, "a KEMTLS leaf needs one of");
    let swapped = SERVER.replace("server.key", "client.key");
    signed.refuses(&format!("{swapped} {TLS13}"), 2, "does not match");
}

#[test]
fn openssl_derives_the_same_secrets_in_both_roles() {
    let Some(OpenSsl { program, .. }) = OpenSsl::find("TLS 1.3 with OpenSSL") else {
        return;
    };
    for signer in ["ecdsa-p256", "ml-dsa-65"] {
        for (kem, group) in [
            ("ml-kem-768", "MLKEM768"),
            ("x25519mlkem768", "X25519MLKEM768"),
        ] {
            for (variant, server_options, client_options) in &VARIANTS[..2] {
                let sandbox = Sandbox::empty();
                make_pki(&sandbox, ".", signer);
                let mutual = *variant == "mutual";
                let variant = format!("variant {variant},");
                let openssl = |arguments: String| {
                    let shared = format!(
                        "-groups {group} -CAfile ca.crt -verify_return_error -keylogfile theirs"
                    );
                    let mut command = sandbox.program(&program);
                    command.args(arguments.split_whitespace().chain(shared.split(' ')));
                    command
                };

                let verify = if mutual { "-Verify 2" } else { "" };
                let listen = "s_server -accept 127.0.0.1:0 -cert server.crt -key server.key";
                let theirs = Process::start(&mut openssl(format!("{listen} -rev {verify}")));
                let address = printed(&theirs, "ACCEPT ");
                let mut ours = sandbox.command(&format!(
                    "client {address} --ca ca.crt {TLS13} --kem {kem} {client_options} --trace client"
                ));
                let ours =
                    Process::start(ours.env("SSLKEYLOGFILE", "ours").stdin(input(b"hello\n")));
                assert_eq!(ours.finish().expect(0, &variant).stdout, b"olleh\n");

                let mut ours = sandbox.command(&format!(
                    "{SERVER} {TLS13} --echo {server_options} --trace server"
                ));
                let mut ours = Server::start(ours.env("SSLKEYLOGFILE", "ours"));
                let own = if mutual {
                    "-cert client.crt -key client.key"
                } else {
                    ""
                };
                let (reader, mut writer) = std::io::pipe().unwrap();
                let connect = format!(
                    "s_client -connect {} -verify_ip 127.0.0.1 -brief",
                    ours.address
                );
                let theirs =
                    Process::start(openssl(format!("{connect} {own}")).stdin(Stdio::from(reader)));
                writer.write_all(b"hello there\n").unwrap();
                assert_eq!(printed(&theirs, "hello "), "there");
                drop(writer);
                theirs.finish().expect(0, "Verification: OK");
                ours.process.wait_for(&variant);

                for side in ["client", "server"] {
                    sandbox.run(&format!("check {TLS13} {side}")).expect(0, "");
                }
                let secrets = key_log(&sandbox, "ours");
                assert_eq!(secrets.len(), 2 * 5);
                assert_eq!(secrets, key_log(&sandbox, "theirs"));
            }
        }
    }
}
