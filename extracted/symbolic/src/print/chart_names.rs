//! What the charts of attacks call each message, in the format of a names file.

use serde_json::{Map, Value, json};

use super::GeneratedFile;

/// The names for one prover's traces. Each pattern is a message as that prover writes it.
pub fn file<'a>(
    protocol: &str,
    prover: &str,
    names: impl IntoIterator<Item = (String, &'a str)>,
) -> GeneratedFile {
    let terms = names
        .into_iter()
        .map(|(pattern, name)| (pattern, Value::from(name)));
    let names = json!({ "version": 1, prover: { "terms": Map::from_iter(terms) } });
    GeneratedFile {
        path: format!("claims/generated/{protocol}.{prover}.names.json"),
        text: format!("{names:#}\n"),
    }
}
