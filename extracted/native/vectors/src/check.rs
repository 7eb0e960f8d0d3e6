//! Recomputes each vector of a file from the inputs in that file.

use std::collections::HashSet;
use std::fmt;

use kemtls::Backend;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::format::{File, VERSION};
use crate::party::Context;
use crate::{Error, run};

/// The most characters of a value in an error: a SHA-384 hash in hex.
const SHOWN: usize = 96;

/// How many vectors passed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Summary {
    /// The handshakes that gave every expected value.
    pub handshakes: usize,
    /// The bad inputs that were refused with the expected alert.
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

/// Runs every vector in the JSON text, and stops at the first that is wrong.
pub fn check(json: &str, backend: Backend) -> Result<Summary, Error> {
    let file = parse(json)?;
    let credentials = &file.credentials;
    for vector in &file.handshakes {
        let context = Context {
            vector: &vector.name,
            credentials,
            backend,
        };
        compare(
            context,
            "expected",
            &vector.expected,
            &run::handshake(context, &vector.inputs)?,
        )?;
        if let Some(checksum) = &vector.inputs_sha256 {
            compare(
                context,
                "inputs_sha256",
                checksum,
                &context.handshake_checksum(&vector.inputs)?,
            )?;
        }
    }
    for vector in &file.rejections {
        let context = Context {
            vector: &vector.name,
            credentials,
            backend,
        };
        compare(
            context,
            "expected",
            &vector.expected,
            &run::rejection(context, &vector.inputs)?,
        )?;
        if let Some(checksum) = &vector.inputs_sha256 {
            compare(
                context,
                "inputs_sha256",
                checksum,
                &context.rejection_checksum(&vector.inputs)?,
            )?;
        }
    }
    Ok(Summary {
        handshakes: file.handshakes.len(),
        rejections: file.rejections.len(),
    })
}

fn parse(json: &str) -> Result<File, Error> {
    /// Read first, since another version may have any other fields.
    #[derive(Deserialize)]
    #[serde(expecting = "an object with a version")]
    struct Versioned {
        version: u64,
    }

    let json = json.strip_prefix('\u{feff}').unwrap_or(json);
    let malformed = |error: serde_json::Error| Error::BadInput(error.to_string());
    let Versioned { version } = serde_json::from_str(json).map_err(malformed)?;
    if version != VERSION {
        return Err(Error::BadInput(format!(
            "the file has version {version}, and only version {VERSION} is known"
        )));
    }
    let file: File = serde_json::from_str(json).map_err(malformed)?;
    let handshakes = file.handshakes.iter().map(|vector| &vector.name);
    let mut names = handshakes.chain(file.rejections.iter().map(|vector| &vector.name));
    let mut seen = HashSet::new();
    if let Some(name) = names.find(|&name| !seen.insert(name)) {
        return Err(Error::BadInput(format!("two vectors are named {name:?}")));
    }
    if seen.is_empty() {
        return Err(Error::BadInput("the file holds no vectors".to_owned()));
    }
    Ok(file)
}

fn compare<T: Serialize>(
    context: Context,
    field: &str,
    file: &T,
    computed: &T,
) -> Result<(), Error> {
    let json = |value| serde_json::to_value(value).map_err(|error| context.failed(field, error));
    match difference(field.to_owned(), &json(file)?, &json(computed)?) {
        None => Ok(()),
        Some((field, [file, computed])) => Err(Error::Mismatch {
            vector: context.vector.to_owned(),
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
