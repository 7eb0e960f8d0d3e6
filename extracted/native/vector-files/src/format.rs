//! What every file of vectors is made of.

use encoding_rs::UTF_8;
use serde::de::{DeserializeOwned, Error as _};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::Error;

/// Declares objects that have exactly these fields.
#[macro_export]
macro_rules! objects {
    ($($name:ident { $($(#[$note:meta])* $field:ident: $type:ty,)* })*) => {$(
        #[derive(Clone, serde::Serialize, serde::Deserialize)]
        #[serde(deny_unknown_fields)]
        pub struct $name { $($(#[$note])* pub $field: $type,)* }
    )*};
}

/// Bytes, written in hex.
#[derive(Clone, PartialEq, Eq)]
pub struct Hex(pub Vec<u8>);

impl From<&[u8]> for Hex {
    fn from(bytes: &[u8]) -> Self {
        Self(bytes.to_vec())
    }
}

impl Serialize for Hex {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&hex::encode(&self.0))
    }
}

impl<'de> Deserialize<'de> for Hex {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let bytes = hex::decode(String::deserialize(deserializer)?);
        bytes
            .map(Self)
            .map_err(|error| D::Error::custom(format!("bad hex ({error})")))
    }
}

/// Reads JSON text, if its version is from 1 to the latest.
pub fn parse<File: DeserializeOwned>(json: &str, latest: u64) -> Result<File, Error> {
    /// Read first, since another version may have any other fields.
    #[derive(Deserialize)]
    #[serde(expecting = "an object with a version")]
    struct Versioned {
        version: u64,
    }

    let (json, ..) = UTF_8.decode(json.as_bytes());
    let malformed = |error: serde_json::Error| Error::BadInput(error.to_string());
    let Versioned { version } = serde_json::from_str(&json).map_err(malformed)?;
    if !(1..=latest).contains(&version) {
        return Err(Error::BadInput(format!(
            "the file has version {version}, and the latest that is known is {latest}"
        )));
    }
    serde_json::from_str(&json).map_err(malformed)
}
