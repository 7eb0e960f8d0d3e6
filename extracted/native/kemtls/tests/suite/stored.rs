//! Files that users keep. Those in `tests/stored` were written by the program of commit 98d48bc.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use kemtls::pki::TrustAnchors;
use kemtls::trace::check;
use kemtls::*;

use crate::harness::*;

fn stored(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("tests/stored")
        .join(name)
}

#[test]
fn stored_keys_and_certificates_make_a_handshake() {
    let roots = TrustAnchors::load(&stored("ca.crt")).unwrap();
    let [server, client] = ["server", "client"].map(|party| {
        let [cert, key] = ["crt", "key"].map(|kind| stored(&format!("{party}.{kind}")));
        pki::Identity::load(&cert, &key).unwrap()
    });
    for known in [None, Some(server.chain.clone())] {
        let mut setup = Setup::new(Case::Mutual);
        setup.client.roots = Arc::new(roots.clone());
        setup.client.server_chain = known;
        setup.client.identity = Some(Identity::new(Backend::Fast, &client).unwrap());
        setup.server.client_roots = Some(Arc::new(roots.clone()));
        setup.server.identity = Identity::new(Backend::Fast, &server).unwrap();
        let run = setup.run();
        assert_eq!((&run.client.error, &run.server.error), (&None, &None));
        assert!(run.client.connection.is_connected());
        assert_eq!(run.server.connection.peer_chain(), Some(&client.chain));
    }
}

#[test]
fn stored_traces_pass() {
    for variant in ["mutual", "pdk-mutual"] {
        let text = std::fs::read_to_string(stored(&format!("{variant}.trace"))).unwrap();
        let report = check(&text.parse().unwrap());
        assert_eq!(
            (report.is_ok(), report.variant),
            (true, Some(variant)),
            "{report}"
        );
    }
}
