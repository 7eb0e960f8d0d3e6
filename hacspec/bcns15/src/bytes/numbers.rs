//! The numbers that TLS 1.3 does not have (RFC 5246, 5746 and 8422).

use tls_spec::numbers::{CERTIFICATE, CERTIFICATE_VERIFY, CLIENT_HELLO, FINISHED, SERVER_HELLO};

use crate::handshake::MessageKind;

pub const TLS_1_2: u16 = 0x0303;
pub const EC_POINT_FORMATS: u16 = 11;
pub const RENEGOTIATION_INFO: u16 = 0xff01;
/// The suite that stands for an empty `renegotiation_info`.
pub const RENEGOTIATION_SCSV: u16 = 0x00ff;
pub const NAMED_CURVE: u8 = 3;
pub const P256: u16 = 23;
pub const UNCOMPRESSED: u8 = 0;
pub const NO_COMPRESSION: u8 = 0;

impl MessageKind {
    pub(super) fn number(self) -> u8 {
        match self {
            Self::ClientHello => CLIENT_HELLO,
            Self::ServerHello => SERVER_HELLO,
            Self::Certificate => CERTIFICATE,
            Self::ServerKeyExchange => 12,
            Self::ServerHelloDone => 14,
            Self::CertificateVerify => CERTIFICATE_VERIFY,
            Self::ClientKeyExchange => 16,
            Self::Finished => FINISHED,
        }
    }

    /// The kind of an encoded message.
    pub fn of(encoded: &[u8]) -> Option<Self> {
        let all = [
            Self::ClientHello,
            Self::ServerHello,
            Self::Certificate,
            Self::ServerKeyExchange,
            Self::ServerHelloDone,
            Self::ClientKeyExchange,
            Self::CertificateVerify,
            Self::Finished,
        ];
        all.into_iter()
            .find(|kind| encoded.starts_with(&[kind.number()]))
    }
}
