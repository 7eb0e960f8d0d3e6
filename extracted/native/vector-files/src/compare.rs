//! Holds the values of a file against the computed ones.

use std::fmt;

use serde::Serialize;
use serde_json::Value;

use crate::Error;

/// The most characters of a value in an error: a SHA-384 hash in hex.
const SHOWN: usize = 96;

/// How many vectors passed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Summary {
    /// The handshakes that gave every expected value.
    pub handshakes: usize,
    /// The bad inputs that were refused in the expected way.
    pub rejections: usize,
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "all vectors pass (handshakes: {}, rejections: {})",
            self.handshakes, self.rejections
        )
    }
}

/// Fails on the first value that differs within this field of a vector.
pub fn compare<T: Serialize>(
    vector: &str,
    field: &str,
    file: &T,
    computed: &T,
) -> Result<(), Error> {
    let json =
        |value| serde_json::to_value(value).map_err(|error| Error::failed(vector, field, error));
    match difference(field.to_owned(), &json(file)?, &json(computed)?) {
        None => Ok(()),
        Some((field, [file, computed])) => Err(Error::Mismatch {
            vector: vector.to_owned(),
            field,
            file,
            computed,
        }),
    }
}

/// The path to a value that differs, and what each side has there.
fn difference(path: String, file: &Value, computed: &Value) -> Option<(String, [String; 2])> {
    match (file, computed) {
        _ if file == computed => None,
        (Value::Object(fields), Value::Object(_)) => fields
            .iter()
            .find_map(|(name, value)| difference(format!("{path}.{name}"), value, &computed[name])),
        (Value::Array(file), Value::Array(computed)) => {
            let mut pairs = file.iter().zip(computed).enumerate();
            let entry = pairs.find_map(|(index, (file, computed))| {
                let name = computed["name"]
                    .as_str()
                    .map(|name| format!(": {name}"))
                    .unwrap_or_default();
                difference(format!("{path}[{index}{name}]"), file, computed)
            });
            entry.or_else(|| {
                Some((
                    path,
                    [file, computed].map(|list| format!("a list of {}", list.len())),
                ))
            })
        }
        (Value::String(file), Value::String(computed))
            if file.len().max(computed.len()) > SHOWN =>
        {
            let byte = file
                .chars()
                .zip(computed.chars())
                .take_while(|(a, b)| a == b)
                .count()
                / 2;
            Some((
                format!("{path}, from byte {byte}"),
                [file, computed].map(|text| excerpt(text, 2 * byte)),
            ))
        }
        _ => Some((path, [file, computed].map(Value::to_string))),
    }
}

fn excerpt(text: &str, start: usize) -> String {
    let mut rest = text.chars().skip(start);
    let shown: String = rest.by_ref().take(SHOWN).collect();
    format!(
        "{shown:?}{}",
        if rest.next().is_some() { "..." } else { "" }
    )
}
