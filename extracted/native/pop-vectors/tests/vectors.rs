//! The committed vectors are fresh, and fail when changed.

use kemtls_kem::Backend;
use kemtls_pop_vectors::{Summary, check, generate, is_file_of_proofs};
use serde_json::{Value, json};

const COMMITTED: &str = include_str!("../../../../vectors/ml-kem-pop.json");

#[test]
fn the_file_is_what_the_specification_gives() {
    let is_fresh = generate().unwrap() == COMMITTED.replace("\r\n", "\n");
    assert!(
        is_fresh,
        "stale: docs/reference/vectors.md says how to generate it"
    );
}

#[test]
fn the_fast_code_passes_it_as_windows_saves_it() {
    let saved = format!(
        "\u{feff}{}",
        COMMITTED.replace("\r\n", "\n").replace('\n', "\r\n")
    );
    assert!(is_file_of_proofs(&saved));
    assert!(!is_file_of_proofs(r#"{"version": 2, "handshakes": []}"#));
    let all = Summary {
        proofs: 6,
        rejections: 18,
    };
    assert_eq!(check(&saved, Backend::Fast), Ok(all));
}

#[test]
fn a_changed_value_is_named() {
    let mut file: Value = serde_json::from_str(COMMITTED).unwrap();
    for list in ["proofs", "rejections"] {
        file[list].as_array_mut().unwrap().truncate(1);
    }
    assert!(check(&file.to_string(), Backend::Fast).is_ok());
    let complaint = |pointer: &str, value: Value| {
        let mut file = file.clone();
        *file.pointer_mut(pointer).unwrap() = value;
        check(&file.to_string(), Backend::Fast)
            .unwrap_err()
            .to_string()
    };
    for (field, value) in file["proofs"][0]["expected"].as_object().unwrap() {
        let other = if value.is_number() {
            json!(1)
        } else {
            json!("00")
        };
        let said = complaint(&format!("/proofs/0/expected/{field}"), other);
        assert!(said.contains(&format!("expected.{field}")), "{said}");
    }
    let past_the_end = json!([{"proof_byte": {"at": 53026, "xor": 1}}]);
    for (pointer, value, cause) in [
        ("/version", json!(2), "has version 2"),
        ("/proofs/0/inputs/seed", json!("00"), "must have 64 bytes"),
        ("/proofs/0/inputs/attributes", json!("00"), "expected."),
        (
            "/proofs/0/inputs/parameter_set",
            json!("x"),
            "no parameter set",
        ),
        ("/rejections/0/inputs/base", json!("x"), "no proof is named"),
        (
            "/rejections/0/inputs/changes",
            json!([]),
            "the proof verifies",
        ),
        (
            "/rejections/0/inputs/changes",
            past_the_end,
            "has no byte 53026",
        ),
        (
            "/rejections/0/expected/reason",
            json!("h1"),
            "expected.reason",
        ),
    ] {
        let said = complaint(pointer, value);
        assert!(said.contains(cause), "{said}");
    }
}
