//! The cipher suites.

use message_fields::Fields;

/// A cipher suite of RFC 8446: the record cipher, and the hash of the key schedule.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Fields)]
pub enum Suite {
    /// AES-128-GCM with SHA-256.
    Aes128Gcm,
    /// AES-256-GCM with SHA-384.
    Aes256Gcm,
    /// ChaCha20-Poly1305 with SHA-256.
    ChaCha20Poly1305,
}

impl Suite {
    /// Every suite.
    pub const ALL: [Self; 3] = [Self::Aes128Gcm, Self::Aes256Gcm, Self::ChaCha20Poly1305];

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

    /// The suite with this number, if we know it.
    pub fn from_number(number: u16) -> Option<Self> {
        Self::ALL.into_iter().find(|suite| suite.number() == number)
    }
}
