//! The committed vectors pass, and a changed one does not.

use bcns15_vectors::{Summary, check, is_file_of_bcns15};
use serde_json::{Value, json};

const COMMITTED: &str = include_str!("../../../../vectors/bcns15.json");

#[test]
fn the_committed_vectors_pass() {
    // Our eight modes, and the four suites in each role with the authors' OpenSSL.
    let (made_again, replayed) = (8, 8);
    assert_eq!(
        check(COMMITTED),
        Ok(Summary {
            made_again,
            replayed
        })
    );
    assert!(is_file_of_bcns15(COMMITTED));
    assert!(!is_file_of_bcns15(r#"{"version": 1, "handshakes": [{}]}"#));
}

#[test]
fn a_changed_value_is_named() {
    let whole: Value = serde_json::from_str(COMMITTED).unwrap();
    for (index, path, named) in [
        (0, "/client/ring", "flights[2]"),
        (0, "/server/nonce", "flights[1]"),
        (0, "/signature", "signature: it does not hold"),
        (0, "/suite", "suite: the name is unknown"),
        (8, "/flights/3", "flights[3]: a record does not decrypt"),
        (8, "/master_secret", "master_secret"),
        (9, "/flights/4", "flights[4]: a record does not decrypt"),
        (9, "/data/0", "data"),
    ] {
        let (mut file, mut vector) = (whole.clone(), whole["handshakes"][index].clone());
        let Some(Value::String(text)) = vector.pointer_mut(path) else {
            panic!("{path} is no text");
        };
        let last = text.pop();
        text.push(if last == Some('0') { '1' } else { '0' });
        file["handshakes"] = json!([vector]);
        let error = check(&file.to_string()).unwrap_err().to_string();
        assert!(error.contains(named), "{path}: {error}");
    }
}
