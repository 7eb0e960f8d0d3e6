//! A vector that is changed fails by name, and a file that is unusable is refused.

use kemtls::Backend;
use kemtls_vectors::{COMMITTED, Error, check};
use serde_json::{Value, json};

fn committed() -> Value {
    serde_json::from_str(COMMITTED).unwrap()
}

/// A file for each vector, with its name and the pointer to it.
fn single_vectors() -> Vec<(String, String, Value)> {
    let mut empty = committed();
    let lists = ["handshakes", "rejections"]
        .map(|list| (list, std::mem::replace(&mut empty[list], json!([]))));
    let mut files = Vec::new();
    for (list, vectors) in lists {
        for vector in vectors.as_array().unwrap() {
            let mut file = empty.clone();
            file[list] = json!([vector]);
            files.push((
                vector["name"].as_str().unwrap().to_owned(),
                format!("/{list}/0"),
                file,
            ));
        }
    }
    files
}

fn only(name: &str) -> Value {
    single_vectors()
        .into_iter()
        .find(|vector| vector.0 == name)
        .unwrap()
        .2
}

fn failure(file: &Value) -> Error {
    check(&file.to_string(), Backend::Fast).unwrap_err()
}

/// The pointer to each hex value under this one.
fn hex_values(value: &Value, pointer: &str) -> Vec<String> {
    match value {
        Value::Object(fields) => fields
            .iter()
            .flat_map(|(name, value)| hex_values(value, &format!("{pointer}/{name}")))
            .collect(),
        Value::Array(items) => items
            .iter()
            .enumerate()
            .flat_map(|(index, value)| hex_values(value, &format!("{pointer}/{index}")))
            .collect(),
        // The step labels C1 to C6 would also read as hex.
        Value::String(text) if text.len() > 2 && hex::decode(text).is_ok() => {
            vec![pointer.to_owned()]
        }
        _ => Vec::new(),
    }
}

/// A linear congruential generator.
struct Sample(u64);

impl Sample {
    fn below(&mut self, bound: usize) -> usize {
        self.0 = self
            .0
            .wrapping_mul(6364136223846793005)
            .wrapping_add(1442695040888963407);
        (self.0 >> 33) as usize % bound
    }

    fn flip_a_bit(&mut self, file: &Value, pointer: &str) -> Value {
        let mut file = file.clone();
        let value = file.pointer_mut(pointer).unwrap();
        let mut bytes = hex::decode(value.as_str().unwrap()).unwrap();
        let bit = self.below(8 * bytes.len());
        bytes[bit / 8] ^= 1 << (bit % 8);
        *value = hex::encode(bytes).into();
        file
    }
}

fn assert_names(error: &Error, vector: &str) {
    assert!(!error.is_bad_input(), "{error}");
    assert!(
        error.to_string().starts_with(&format!("vector {vector}: ")),
        "{error}"
    );
}

#[test]
fn a_changed_hex_value_fails_and_is_named() {
    let mut sample = Sample(1);
    for (name, root, file) in single_vectors() {
        for part in ["inputs", "expected"] {
            let root = format!("{root}/{part}");
            let pointers = hex_values(file.pointer(&root).unwrap(), &root);
            for _ in 0..pointers.len().min(12) {
                let pointer = &pointers[sample.below(pointers.len())];
                let error = failure(&sample.flip_a_bit(&file, pointer));
                assert_names(&error, &name);
                if part == "expected" {
                    let field = pointer.rsplit('/').next().unwrap();
                    assert!(
                        error.to_string().contains(&format!(".{field}")),
                        "{pointer}: {error}"
                    );
                }
            }
        }
    }
}

#[test]
fn a_changed_credential_fails() {
    let mut sample = Sample(2);
    let file = only("mutual");
    for name in [
        "authorities/ecdsa",
        "identities/512-client",
        "identities/512-server",
    ] {
        let root = format!("/credentials/{name}");
        for pointer in hex_values(file.pointer(&root).unwrap(), &root) {
            for _ in 0..8 {
                assert_names(&failure(&sample.flip_a_bit(&file, &pointer)), "mutual");
            }
        }
    }
}

#[test]
fn a_changed_alert_fails_with_both_values() {
    for (name, root, file) in single_vectors() {
        for (field, wrong) in [
            ("alert", json!("internal_error")),
            ("alert_code", json!(80)),
        ] {
            let mut file = file.clone();
            let Some(value) = file.pointer_mut(&format!("{root}/expected/{field}")) else {
                continue;
            };
            let right = std::mem::replace(value, wrong.clone());
            assert_eq!(
                failure(&file).to_string(),
                format!(
                    "vector {name}: expected.{field}: the file has {wrong}, but the specification gives {right}"
                )
            );
        }
    }
}

#[test]
fn the_randomness_comes_from_the_file() {
    let mut file = only("sauth");
    let vector = &mut file["handshakes"][0];
    vector.as_object_mut().unwrap().remove("inputs_sha256");
    assert!(check(&file.to_string(), Backend::Fast).is_ok());
    file["handshakes"][0]["inputs"]["server"]["ephemeral_coins"] = "00".repeat(32).into();
    assert!(
        matches!(failure(&file), Error::Mismatch { field, .. } if field.starts_with("expected."))
    );
}

#[test]
fn a_missing_entry_fails() {
    let mut file = only("sauth");
    file["handshakes"][0]["expected"]["stages"]
        .as_array_mut()
        .unwrap()
        .pop();
    assert_eq!(
        failure(&file).to_string(),
        "vector sauth: expected.stages: the file has a list of 5, but the specification gives a list of 6"
    );
}

#[test]
fn a_rejection_that_is_taken_fails() {
    let mut file = only("wrong-client-finished");
    file["rejections"][0]["inputs"]["feed"]
        .as_array_mut()
        .unwrap()
        .pop();
    assert_eq!(
        failure(&file).to_string(),
        "vector wrong-client-finished: inputs.feed[0]: it must be refused, but is taken"
    );
}

#[test]
fn a_byte_order_mark_and_crlf_are_fine() {
    let text = format!("\u{feff}{}", COMMITTED.replace('\n', "\r\n"));
    assert_eq!(
        check(&text, Backend::Fast).unwrap(),
        check(COMMITTED, Backend::Fast).unwrap()
    );
}

#[test]
fn unusable_files_are_bad_input() {
    let sauth = only("sauth");
    let with = |pointer: &str, value: Value| {
        let mut file = sauth.clone();
        *file.pointer_mut(pointer).unwrap() = value;
        file.to_string()
    };
    let server = |field: &str, value| with(&format!("/handshakes/0/inputs/server/{field}"), value);
    let vector = &sauth["handshakes"][0];
    let mut unfed = only("oversized-message");
    unfed["rejections"][0]["inputs"]["feed"] = json!([]);
    for (text, cause) in [
        (String::new(), "EOF"),
        (COMMITTED[..5000].to_owned(), "EOF"),
        ("null".to_owned(), "an object with a version"),
        ("{}".to_owned(), "missing field `version`"),
        (r#"{"version": 3, "other": []}"#.to_owned(), "version 3"),
        (
            r#"{"version": 1, "other": []}"#.to_owned(),
            "unknown field `other`",
        ),
        (with("/handshakes", json!([])), "no vectors"),
        (with("/handshakes", json!([vector, vector])), "two vectors"),
        (server("random", json!("abc")), "bad hex"),
        (server("random", json!("zz")), "bad hex"),
        (server("suites", json!(["RC4"])), "\"RC4\" is not one of"),
        (server("identity", json!("nobody")), "no identity"),
        (server("client_authority", json!("nobody")), "no authority"),
        (server("time", json!(u64::MAX)), "out of range"),
        (unfed.to_string(), "nothing to feed"),
    ] {
        let error = check(&text, Backend::Fast).unwrap_err();
        assert!(
            error.is_bad_input() && error.to_string().contains(cause),
            "{cause}: {error}"
        );
    }
}

#[test]
fn inputs_that_cannot_be_run_fail_cleanly() {
    let sauth = only("sauth");
    for (field, value) in [
        ("client/suites", json!([])),
        ("client/ephemeral_seeds", json!([])),
        ("client/random", json!("")),
        ("client/coins", json!("00")),
        ("client/time", json!(1_u64 << 37)),
        ("server/ephemeral_kems", json!([])),
        ("exporter/length", json!(65535)),
        ("exporter/label", json!("x".repeat(300))),
    ] {
        let mut file = sauth.clone();
        *file
            .pointer_mut(&format!("/handshakes/0/inputs/{field}"))
            .unwrap() = value;
        let error = failure(&file);
        assert!(matches!(error, Error::Failed { .. }), "{field}: {error}");
    }
}
