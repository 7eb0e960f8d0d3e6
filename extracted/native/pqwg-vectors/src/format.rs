//! The objects of the file.

use std::collections::BTreeMap;
use std::net::SocketAddr;

pub use kemproof_vector_files::Hex;
use kemproof_vector_files::{objects, vectors};
use serde::{Deserialize, Serialize};

pub const VERSION: u64 = 1;

objects! {
    File {
        version: u64,
        identities: BTreeMap<String, Keys>,
        handshakes: Vec<Handshake>,
        rejections: Vec<Rejection>,
    }
    Keys {
        seed: Hex,
        sigma: Hex,
        spk_hash: Hex,
    }

    Handshake {
        name: String,
        description: String,
        inputs: Inputs,
        inputs_blake2s: Option<Hex>,
        expected: Outcome,
    }
    Inputs {
        profile: String,
        psk: Option<Hex>,
        time: u32,
        under_load: bool,
        initiator: Party,
        responder: Party,
        afterwards: Vec<Data>,
    }
    Party {
        identity: String,
        address: SocketAddr,
        random: BTreeMap<String, Vec<Hex>>,
    }
    Data {
        from: Side,
        data: Hex,
    }
    Outcome {
        values: Vec<Value>,
        datagrams: Vec<Datagram>,
        exported: Hex,
    }
    Value {
        name: String,
        function: String,
        inputs: Vec<String>,
        value: Hex,
    }
    Datagram {
        name: String,
        from: Side,
        bytes: Hex,
    }

    Rejection {
        name: String,
        description: String,
        inputs: Intrusion,
        inputs_blake2s: Option<Hex>,
        expected: Refusal,
    }
    Intrusion {
        handshake: String,
        after: usize,
        to: Side,
        datagram: Hex,
    }
    Refusal {
        reason: String,
        kem_operations: usize,
        handshake_goes_on: bool,
    }
}

vectors!(inputs_blake2s: Handshake => Outcome, Rejection => Refusal);

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Side {
    Initiator,
    Responder,
}

impl Side {
    pub fn other(self) -> Self {
        match self {
            Self::Initiator => Self::Responder,
            Self::Responder => Self::Initiator,
        }
    }

    /// The end of the names of its values.
    pub fn suffix(self) -> &'static str {
        match self {
            Self::Initiator => "i",
            Self::Responder => "r",
        }
    }
}

impl Inputs {
    pub fn party(&self, side: Side) -> &Party {
        match side {
            Side::Initiator => &self.initiator,
            Side::Responder => &self.responder,
        }
    }
}
