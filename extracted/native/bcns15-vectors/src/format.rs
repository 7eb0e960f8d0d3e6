//! The fields of the file.

use kemproof_vector_files::{Hex, objects};

objects! {
    File {
        version: u64,
        ca: Hex,
        server_name: String,
        time: u64,
        handshakes: Vec<Handshake>,
    }
    Handshake {
        name: String,
        suite: String,
        signature_in: String,
        certificate: Hex,
        signature: Hex,
        client: Option<Randomness>,
        server: Option<Randomness>,
        flights: [Hex; 6],
        data: [Hex; 2],
        master_secret: Hex,
    }
    Randomness {
        nonce: Hex,
        ring: Hex,
        ecdh: Hex,
    }
}
