//! What every file of vectors is made of.

use std::collections::HashSet;

use serde::de::{DeserializeOwned, Error as _};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::Error;

/// Declares objects that have exactly these fields.
#[macro_export]
macro_rules! objects {
    ($($name:ident { $($field:ident: $type:ty,)* })*) => {$(
        #[derive(Clone, serde::Serialize, serde::Deserialize)]
        #[serde(deny_unknown_fields)]
        pub struct $name { $(pub $field: $type,)* }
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

/// Reads JSON text, if it has the known version.
pub fn parse<File: DeserializeOwned>(json: &str, known: u64) -> Result<File, Error> {
    /// Read first, since another version may have any other fields.
    #[derive(Deserialize)]
    #[serde(expecting = "an object with a version")]
    struct Versioned {
        version: u64,
    }

    let json = json.strip_prefix('\u{feff}').unwrap_or(json);
    let malformed = |error: serde_json::Error| Error::BadInput(error.to_string());
    let Versioned { version } = serde_json::from_str(json).map_err(malformed)?;
    if version != known {
        return Err(Error::BadInput(format!(
            "the file has version {version}, and only version {known} is known"
        )));
    }
    serde_json::from_str(json).map_err(malformed)
}

/// Refuses a file with no vector, or with two of one name.
pub fn check_names<'a>(mut names: impl Iterator<Item = &'a String>) -> Result<(), Error> {
    let mut seen = HashSet::new();
    if let Some(name) = names.find(|&name| !seen.insert(name)) {
        return Err(Error::BadInput(format!("two vectors are named {name:?}")));
    }
    if seen.is_empty() {
        return Err(Error::BadInput("the file holds no vectors".to_owned()));
    }
    Ok(())
}
