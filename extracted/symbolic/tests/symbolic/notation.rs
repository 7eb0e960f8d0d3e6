//! The text of terms, paths and trees.

use kemtls_spec::handshake::server::ClientAuthentication::Off;
use kemtls_symbolic::{honest_run, trace_client};

use crate::support::{client, inputs, server};

fn assert_has_lines(text: &str, expected: &[&str]) {
    let mut lines = text.lines();
    for line in expected {
        assert!(
            lines.any(|found| found == *line),
            "no line `{line}` in its place in\n{text}"
        );
    }
}

#[test]
fn a_term_alone_is_written_in_full() {
    let chain = server(Off).identity.chain;
    assert_eq!(
        chain.to_string(),
        r#"certificate("server", pk(sk(seed_of_server)))"#
    );
}

#[test]
fn a_path_names_its_messages_secrets_and_keys() {
    let run = honest_run(&client(None, false), &server(Off)).unwrap();
    assert_has_lines(
        &run.server.to_string(),
        &[
            "S1  new ss_e[pk(sk(seed_e1))]",
            "S1  let secret1 = extract(0, 0)",
            r#"S1  let secret2 = extract(expand<"derived">(secret1, hash()), ss_e[pk(sk(seed_e1))])"#,
            r#"S1  accept stage 1: CHTS = expand<"c hs traffic">(secret2, hash(received1, sent1)), sid [received1, sent1]"#,
            "S2  send under SHTS: sent2 = EncryptedExtensions()",
            "    complete",
        ],
    );
}

#[test]
fn a_tree_indents_the_arms_of_a_check() {
    let tree = trace_client(&client(None, false), &inputs()).unwrap();
    assert_has_lines(
        &tree.to_string(),
        &[
            "C2  receive in the clear: received1",
            "C2  parse received1",
            "    | ServerHello<Aes128Gcm, MlKem768>(nonce1, session_id1, ct_e1)",
            "C2    same session_id1, session_id",
            "      | passed",
            "C3      receive under SHTS: received2",
            "      | failed",
            "    | failed",
            "      abort: the message does not parse (decode_error, in step C2)",
        ],
    );
    assert_has_lines(
        &tree.pruned().to_string(),
        &["C2  same session_id1, session_id: passed"],
    );
}
