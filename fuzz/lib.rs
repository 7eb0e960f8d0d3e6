//! What the fuzz targets share. Each input is a list of edits to something valid, so that the
//! fuzzer starts deep in the handshake, with no corpus.

#[path = "../extracted/native/kemtls/tests/bcns15/support.rs"]
pub mod bcns15_harness;
#[path = "../extracted/native/enrolment/tests/enrolment/harness.rs"]
pub mod enrolment_harness;
#[path = "../extracted/native/kemtls/tests/suite/harness.rs"]
pub mod harness;
#[path = "../extracted/native/pqwg/tests/suite/harness.rs"]
pub mod pqwg_harness;
#[path = "../extracted/native/kemtls/tests/tls13/harness.rs"]
pub mod tls13_harness;

use std::sync::LazyLock;

use harness::{CASES, Sent, Setup, feed};
use kemtls::{KeyName, Role};

/// An honest handshake.
pub struct Honest {
    pub setup: Setup,
    pub to_client: Vec<Sent>,
    pub to_server: Vec<Sent>,
    pub trace: String,
}

static HONEST: LazyLock<Vec<Honest>> = LazyLock::new(|| {
    let honest = |case| {
        let setup = Setup::new(case);
        let run = setup.run();
        let (to_client, to_server) = (
            run.client.messages(Role::Server),
            run.server.messages(Role::Client),
        );
        Honest {
            setup,
            to_client,
            to_server,
            trace: run.trace.to_string(),
        }
    };
    CASES.map(honest).into()
});

/// One of the honest handshakes.
pub fn honest(choice: u8) -> &'static Honest {
    &HONEST[usize::from(choice) % HONEST.len()]
}

/// At a position, removes so many bytes and puts these in their place.
pub type Edit = (u16, u8, Vec<u8>);

/// The bytes with the edits.
pub fn edited(bytes: &[u8], edits: &[Edit]) -> Vec<u8> {
    let mut bytes = bytes.to_vec();
    for (at, removed, added) in edits {
        let at = usize::from(*at) % (bytes.len() + 1);
        bytes.splice(
            at..bytes.len().min(at + usize::from(*removed)),
            added.iter().copied(),
        );
    }
    bytes
}

/// A case; changes to its messages, each a message, a key, a new place and edits; then raw bytes.
pub type Script = (u8, Vec<(u8, Option<u8>, Option<u8>, Vec<Edit>)>, Vec<u8>);

/// A side must not panic, and may complete only with the keys of the honest handshake.
pub fn drive(role: Role, (case, changes, raw): Script) {
    use KeyName::*;
    let honest = honest(case);
    let right = if role == Role::Client {
        &honest.to_client
    } else {
        &honest.to_server
    };
    let mut messages = right.clone();
    for (which, key, copy_to, edits) in changes.iter().take(8) {
        let which = usize::from(*which) % messages.len();
        let mut changed = (messages[which].0, edited(&messages[which].1, edits));
        if let Some(key) = key {
            changed.0 = [Ets, Chts, Shts, Cahts, Sahts, Cats, Sats]
                .get(usize::from(key % 8))
                .copied();
        }
        match copy_to {
            Some(place) => messages.insert(usize::from(*place) % (messages.len() + 1), changed),
            None => messages[which] = changed,
        }
    }
    let mut side = honest.setup.start(role);
    if feed(&mut side, &messages).is_ok() && side.is_connected() {
        let exported =
            |side: &kemtls::Connection| side.export(b"fuzz", b"", 32).unwrap().expose().to_vec();
        let mut reference = honest.setup.start(role);
        feed(&mut reference, right).unwrap();
        assert_eq!(exported(&side), exported(&reference));
    }
    let _ = side.receive(&raw);
    assert!(side.take_data().is_empty(), "data came from nobody");
}
