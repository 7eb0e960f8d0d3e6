//! `pki`, `vectors` and `demo`.

use std::fs;

use serde_json::Value;

use crate::support::Sandbox;

#[test]
fn pki_keeps_keys_private_and_overwrites_nothing() {
    let sandbox = Sandbox::empty();
    sandbox.run("pki new/dir").expect(0, "new/dir/ca.crt");
    for party in ["ca", "server", "client"] {
        assert_eq!(sandbox.mode(&format!("new/dir/{party}.key")), 0o600);
    }
    let key = sandbox.read("new/dir/server.key");
    fs::remove_file(sandbox.path("new/dir/ca.crt")).unwrap();
    sandbox.run("pki new/dir").expect(2, "already exists");
    assert_eq!(sandbox.read("new/dir/server.key"), key);
    assert!(!sandbox.path("new/dir/ca.crt").exists());

    sandbox.run("pki other").expect(0, "other/server.key");
    assert_ne!(sandbox.read("other/server.key"), key);
}

#[test]
fn the_built_in_vectors_pass_on_both_backends() {
    let sandbox = Sandbox::empty();
    let backends = |arguments| -> Vec<String> {
        let text = sandbox.run(arguments).expect(0, "").text();
        text.lines()
            .map(|line| line.split(':').next().unwrap().to_owned())
            .collect()
    };
    assert_eq!(backends("vectors check"), ["fast", "spec"]);
    assert_eq!(backends("vectors check --backend spec"), ["spec"]);
}

#[test]
fn generated_vectors_are_the_committed_ones_and_overwrite_nothing() {
    let sandbox = Sandbox::empty();
    assert!(sandbox.run("vectors generate").expect(0, "").text() == kemtls_vectors::COMMITTED);
    sandbox.run("vectors generate --out new.json").expect(0, "");
    assert!(sandbox.read("new.json") == kemtls_vectors::COMMITTED);
    sandbox
        .run("vectors check new.json --backend fast")
        .expect(0, "");

    sandbox.write("old.json", "mine");
    sandbox
        .run("vectors generate --out old.json")
        .expect(2, "old.json already exists");
    assert_eq!(sandbox.read("old.json"), "mine");
}

#[test]
fn a_changed_vector_fails() {
    let is_value =
        |text: &&str| text.len() > 1000 && text.bytes().all(|byte| byte.is_ascii_hexdigit());
    let value = kemtls_vectors::COMMITTED.split('"').find(is_value).unwrap();
    let (kept, last) = value.split_at(value.len() - 1);
    let changed = format!("{kept}{}", if last == "0" { 1 } else { 0 });
    let sandbox = Sandbox::empty();
    sandbox.write(
        "changed.json",
        kemtls_vectors::COMMITTED.replacen(value, &changed, 1),
    );
    sandbox
        .run("vectors check changed.json")
        .expect(1, "changed.json");
}

/// The bytes of a message in the test vectors.
fn size_with_ml_kem_768(message: &str) -> usize {
    fn named<'a>(list: &'a Value, name: &str) -> &'a Value {
        let mut entries = list.as_array().unwrap().iter();
        entries.find(|entry| entry["name"] == name).unwrap()
    }
    let vectors: Value = serde_json::from_str(kemtls_vectors::COMMITTED).unwrap();
    let handshake = named(&vectors["handshakes"], "mutual-768-chacha20");
    let hex = &named(&handshake["expected"]["messages"], message)["bytes"];
    hex.as_str().unwrap().len() / 2
}

#[test]
fn the_demo_shows_every_step_of_every_variant() {
    let text = Sandbox::empty().run("demo").expect(0, "").text();
    let rows: Vec<String> = text
        .lines()
        .map(|row| row.split_whitespace().collect::<Vec<_>>().join(" "))
        .collect();
    let steps = "C1 C2 C3 C4 C5 C6 S1 S2 S3 S4 S5 S6 PC1 PC2 PC3 PC4 PC5 PS1 PS2 PS3 PS4 PS5 PS6 \
                 P1 P2 R1 E1 E2 E3";
    for start in steps
        .split(' ')
        .chain(["sauth:", "mutual:", "pdk-sauth:", "pdk-mutual:"])
    {
        assert!(
            rows.iter().any(|row| row.split(' ').next() == Some(start)),
            "no {start} in:\n{text}"
        );
    }
    let size = size_with_ml_kem_768("ClientKemCiphertext");
    for row in [
        &format!("C3 client sends ClientKemCiphertext {size} bytes under CHTS"),
        "S6 server accepts stage 6, SATS",
        "PC1 client accepts stage 1, ETS",
        "All four variants passed.",
        "C3 client sends Finished 16 bytes under the client's key",
        "S2 server derives the master secret",
        "Both variants of BCNS15 passed.",
        "S2 server sends CachedCertificate 37 bytes under SHTS",
        "All four variants of TLS 1.3 passed.",
        "C2 holder checks the challenge, answers 44 bytes",
        "pdk-mutual handshake complete, and data came back",
        "Keys from all three ways of enrolment passed all four variants.",
    ] {
        assert!(
            rows.iter().any(|other| other == row),
            "no {row:?} in:\n{text}"
        );
    }
}

/// Windows PowerShell writes UTF-16 when output is redirected.
#[test]
fn traces_and_vectors_are_read_in_the_encoding_that_their_mark_names() {
    let sandbox = Sandbox::empty();
    let trace = include_str!("../../../kemtls/tests/stored/pdk-mutual.trace");
    let vectors = kemtls_vectors::COMMITTED;
    for (command, text, said) in [
        ("check", trace, "OK: "),
        ("vectors check", vectors, "all vectors pass"),
    ] {
        let marked = format!("\u{feff}{text}");
        let little = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
        let big = marked.encode_utf16().flat_map(u16::to_be_bytes).collect();
        for bytes in [little, big, marked.into_bytes()] {
            sandbox.write("file", bytes);
            let ended = sandbox.run(&format!("{command} file")).expect(0, "");
            assert!(ended.text().contains(said));
        }
    }
}

#[test]
fn each_kind_of_vectors_is_told_by_its_content() {
    let sandbox = Sandbox::empty();
    sandbox.write(
        "enrolment",
        include_str!("../../../../../vectors/enrolment.json"),
    );
    (sandbox.run("vectors generate --kem x-wing --out chosen")).expect(0, "");
    assert!(sandbox.read("chosen").contains("\"X-Wing\""));
    for (file, count) in [
        ("enrolment", "6, rejections: 6"),
        ("chosen", "4, rejections: 0"),
    ] {
        let ended = sandbox.run(&format!("vectors check {file}")).expect(0, "");
        assert!(ended.text().contains(count), "{}", ended.text());
    }
}
