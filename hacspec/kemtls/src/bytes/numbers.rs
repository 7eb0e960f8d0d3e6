//! The numbers and sizes of the wire format.

use crate::algorithms::{Group, Kem, Suite};
use crate::handshake::MessageKind;

pub const LEGACY_VERSION: u16 = 0x0303;
pub const TLS_1_3: u16 = 0x0304;

pub const NEW_SESSION_TICKET: u8 = 4;
pub const KEY_UPDATE: u8 = 24;

pub const SERVER_NAME: u16 = 0;
pub const SUPPORTED_GROUPS: u16 = 10;
pub const SIGNATURE_ALGORITHMS: u16 = 13;
pub const SUPPORTED_VERSIONS: u16 = 43;
pub const SIGNATURE_ALGORITHMS_CERT: u16 = 50;
pub const KEY_SHARE: u16 = 51;
pub const PRE_DISTRIBUTED_KEY: u16 = 0xfff1;
pub const EARLY_CERTIFICATE: u16 = 0xfff2;
pub const RECEIPT: u16 = 0xfff3;
pub const KNOWN_EXTENSIONS: [u16; 9] = [
    SERVER_NAME,
    SUPPORTED_GROUPS,
    SIGNATURE_ALGORITHMS,
    SUPPORTED_VERSIONS,
    SIGNATURE_ALGORITHMS_CERT,
    KEY_SHARE,
    PRE_DISTRIBUTED_KEY,
    EARLY_CERTIFICATE,
    RECEIPT,
];

/// The random value that makes a ServerHello a HelloRetryRequest (RFC 8446, Section 4.1.3).
pub const HELLO_RETRY: [u8; 32] = [
    0xcf, 0x21, 0xad, 0x74, 0xe5, 0x9a, 0x61, 0x11, 0xbe, 0x1d, 0x8c, 0x02, 0x1e, 0x65, 0xb8, 0x91,
    0xc2, 0xa2, 0x11, 0x16, 0x7a, 0xbb, 0x8c, 0x5e, 0x07, 0x9e, 0x09, 0xe2, 0xc8, 0xa8, 0x33, 0x9c,
];

impl MessageKind {
    /// Its handshake type.
    pub fn number(self) -> u8 {
        match self {
            Self::ClientHello => 1,
            Self::ServerHello => 2,
            Self::EncryptedExtensions => 8,
            Self::Certificate => 11,
            Self::CertificateRequest => 13,
            Self::Finished => 20,
            Self::ClientKemCiphertext => 0x20,
            Self::ServerKemCiphertext => 0x21,
        }
    }

    /// The kind of an encoded message.
    pub fn of(encoded: &[u8]) -> Option<Self> {
        use MessageKind::*;
        [
            ClientHello,
            ServerHello,
            EncryptedExtensions,
            Certificate,
            CertificateRequest,
            Finished,
            ClientKemCiphertext,
            ServerKemCiphertext,
        ]
        .into_iter()
        .find(|kind| encoded.first() == Some(&kind.number()))
    }
}

impl Suite {
    /// Its number in a hello.
    pub fn number(self) -> u16 {
        match self {
            Self::Aes128Gcm => 0x1301,
            Self::Aes256Gcm => 0x1302,
            Self::ChaCha20Poly1305 => 0x1303,
        }
    }

    /// The bytes in a hash, and so in each secret of the key schedule.
    pub fn hash_len(self) -> u16 {
        if self == Self::Aes256Gcm { 48 } else { 32 }
    }

    /// The bytes in a record key.
    pub fn key_len(self) -> u16 {
        if self == Self::Aes128Gcm { 16 } else { 32 }
    }

    pub(super) fn from_number(number: u16) -> Option<Self> {
        Self::ALL.into_iter().find(|suite| suite.number() == number)
    }
}

impl Kem {
    /// Its number as a signature scheme, which is how a long-term KEM is negotiated.
    pub fn scheme(self) -> u16 {
        match self {
            Self::MlKem512 => 0xfe33,
            Self::MlKem768 => 0xfe34,
            Self::MlKem1024 => 0xfe35,
        }
    }

    pub(super) fn from_scheme(number: u16) -> Option<Self> {
        Self::ALL.into_iter().find(|kem| kem.scheme() == number)
    }
}

impl Group {
    /// Its number in a key share.
    pub fn number(self) -> u16 {
        match (self.kem, self.legacy) {
            (Kem::MlKem512, false) => 0x0200,
            (Kem::MlKem768, false) => 0x0201,
            (Kem::MlKem1024, false) => 0x0202,
            (Kem::MlKem512, true) => 0x01fc,
            (Kem::MlKem768, true) => 0x01fd,
            (Kem::MlKem1024, true) => 0x01fe,
        }
    }

    pub(super) fn from_number(number: u16) -> Option<Self> {
        Kem::ALL
            .into_iter()
            .flat_map(|kem| [Self { kem, legacy: false }, Self { kem, legacy: true }])
            .find(|group| group.number() == number)
    }
}
