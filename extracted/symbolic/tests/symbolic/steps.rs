//! The summary of the steps tells the kinds of change apart.

use kemtls_symbolic::protocols::{Wanted, kemtls};
use serde_json::Value;

/// The summary of the mutant with this id, or of the specification if there is none.
fn summary(id: &str) -> Value {
    let mutants = (kemtls::PROTOCOL.mutants)().unwrap();
    let mutant = mutants.iter().find(|it| it.id == id);
    let paths = ["claims/generated/kemtls.steps.json".to_owned()];
    let files = kemtls::PROTOCOL.files(mutant, Wanted(Some(&paths)));
    serde_json::from_str(&files.unwrap()[0].text).unwrap()
}

/// The first event of the specification that the mutant lacks as it is, and the first aspect that
/// differs.
fn first_change(before: &Value, id: &str) -> String {
    let after = summary(id);
    let [old, new] = [before, &after].map(|it| it["events"].as_array().unwrap());
    let gone = old.iter().find(|event| !new.contains(event)).unwrap();
    let keys = ["variant", "role", "step", "event"];
    let same = (new.iter()).find(|event| keys.iter().all(|key| event[key] == gone[key]));
    let differs = |&at: &usize| same.is_none_or(|it| it["hashes"][at] != gone["hashes"][at]);
    let aspect = &before["aspects"][(0..5).find(differs).unwrap()];
    let words = keys.iter().map(|key| &gone[key]).chain([aspect]);
    Vec::from_iter(words.filter_map(Value::as_str)).join(", ")
}

#[test]
fn each_kind_of_mutant_changes_its_own_aspect_at_its_own_step() {
    let before = summary("");
    for (id, change) in [
        (
            "check/PC4/tag",
            "pdk-sauth, client, PC4, check equality, presence",
        ),
        (
            "key/CCRT-under-ETS/clear",
            "pdk-mutual, client, PC1, send Certificate, key",
        ),
        ("secret/ss_S-in-AHS", "sauth, client, C3, accept 3, secrets"),
        (
            "label/c_hs_traffic-and-s_hs_traffic",
            "sauth, client, C2, accept 2, labels",
        ),
        ("transcript/CKC", "sauth, client, C3, accept 3, transcript"),
    ] {
        assert_eq!(first_change(&before, id), change);
    }
}
