//! The numbers that KEMTLS adds to those of TLS 1.3.

pub use tls_spec::numbers::*;

use crate::algorithms::{Group, Kem};
use crate::handshake::MessageKind;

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

impl MessageKind {
    /// Its handshake type.
    pub fn number(self) -> u8 {
        match self {
            Self::ClientHello => CLIENT_HELLO,
            Self::ServerHello => SERVER_HELLO,
            Self::EncryptedExtensions => ENCRYPTED_EXTENSIONS,
            Self::Certificate => CERTIFICATE,
            Self::CertificateRequest => CERTIFICATE_REQUEST,
            Self::Finished => FINISHED,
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
