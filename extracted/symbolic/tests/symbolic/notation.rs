//! The text of terms and roles.

use kemtls_spec::handshake::server::ClientAuthentication::Off;
use kemtls_symbolic::protocols::kemtls::{Kemtls, configurations::variants};

use crate::support::server;

#[test]
fn a_term_alone_is_written_in_full() {
    let chain = server(Off).identity.chain.to_string();
    assert_eq!(
        chain,
        "Certificate(server, PublicKey(SecretKey(seed_of_server)))"
    );
}

#[test]
fn a_role_names_its_values_and_indents_the_arms_of_a_check() {
    let setup = variants();
    let text = setup.clients[0]
        .trace::<Kemtls>(&setup.inputs)
        .unwrap()
        .to_string();
    let mut lines = text.lines();
    for line in [
        "C1  let pk_e = PublicKey(sk_e)",
        "C2  same session_id1, session_id: passed",
        "C2  let HS = Extract(salt, ss_e)",
        r#"C2  let CHTS = Expand(HS, "c hs traffic", Digest([CH, received1]))"#,
        "C3  receive received3 under Shts",
        "C3  parse received3: CertificateRequest([MlKem768])",
        "C3    receive received4 under Shts",
        "      complete",
    ] {
        assert!(
            lines.any(|it| it == line),
            "no `{line}` in its place in\n{text}"
        );
    }
}
