//! The committed vectors are fresh, follow the paper's table, and fail when changed.

use pqwg::spec::bytes::{Bytes, Crypto, Nonce};
use pqwg::spec::handshake::{Part, Primitives};
use pqwg::{Native, PublicKey, Secret, mceliece};
use pqwg_vectors::{COMMITTED, check, generate};
use serde_json::{Value, json};

fn committed() -> Value {
    serde_json::from_str(COMMITTED).unwrap()
}

fn list(value: &Value) -> &[Value] {
    value.as_array().unwrap()
}

fn bytes(value: &Value) -> Vec<u8> {
    hex::decode(value.as_str().unwrap()).unwrap()
}

fn secret(bytes: &[u8]) -> Secret {
    Secret::new(bytes.try_into().unwrap())
}

#[test]
fn the_file_is_what_the_specification_gives() {
    let is_fresh = generate().unwrap() == COMMITTED.replace("\r\n", "\n");
    assert!(
        is_fresh,
        "stale: docs/reference/vectors.md says how to generate it"
    );
    assert!(!COMMITTED.contains("unnamed"));
}

#[test]
fn a_wrong_m1_or_a_replay_costs_no_kem_operation() {
    let file = committed();
    for vector in list(&file["rejections"]) {
        let (name, expected) = (&vector["name"], &vector["expected"]);
        let reason = expected["reason"].as_str().unwrap();
        let needs_kem = ["BadLtk", "UnknownPeer", "BadTime", "Stale", "BadZero"].contains(&reason);
        assert_eq!(expected["kem_operations"] != 0, needs_kem, "{name}");
        assert_eq!(expected["handshake_goes_on"], reason != "BadZero", "{name}");
    }
}

/// The paper's table, written out a second time. It takes only Dagger's outputs from the file.
fn follow_the_paper(file: &Value, vector: &Value, spk_i: &PublicKey, spk_r: &PublicKey) {
    let (inputs, expected) = (&vector["inputs"], &vector["expected"]);
    let last = |entries: &Value, name: &str, field: &str| {
        let entry = list(entries).iter().rfind(|entry| entry["name"] == name);
        bytes(&entry.unwrap_or_else(|| panic!("no {name}"))[field])
    };
    let listed = |name: &str| last(&expected["values"], name, "value");
    let is = |name: &str, value: &[u8]| {
        assert_eq!(listed(name), value, "{name} of {}", vector["name"]);
        value.to_vec()
    };
    let drawn = |side: &str, kind| bytes(list(&inputs[side]["random"][kind]).last().unwrap());
    let h = |parts: &[&[u8]]| Native.hash(parts).to_vec();
    let kdf = |key: &[u8], input: &[u8]| {
        let outputs: [_; 3] = Bytes(Native).kdf(&secret(key), &[Part::Value(&input.to_vec())]);
        outputs.map(|output| output.expose().to_vec())
    };
    let aead = |key: &[u8], hash: &[u8], plaintext: &[u8]| {
        Native.seal(&secret(key), Nonce::Short([0; 12]), hash, plaintext)
    };
    let hedged = |spk: &PublicKey, side: &str, number: u8| {
        let sigma = bytes(&file["identities"][inputs[side]["identity"].as_str().unwrap()]["sigma"]);
        let [coins, ..] = kdf(&sigma, &drawn(side, "r"));
        let (ct, shk) = spk.encapsulate(secret(&coins).expose());
        (ct, is(&format!("shk{number}"), &*shk))
    };
    let ((ct1, shk1), (ct3, shk3)) = (hedged(spk_r, "initiator", 1), hedged(spk_i, "responder", 3));
    let (epk, ct2, shk2) = (listed("epk"), listed("ct2"), listed("shk2"));
    let (spk_i, spk_r) = (spk_i.as_ref(), spk_r.as_ref());
    let psk = match &inputs["psk"] {
        Value::Null => h(&[&Vec::from_iter(spk_i.iter().zip(spk_r).map(|(a, b)| a ^ b))]),
        given => bytes(given),
    };
    let (pair, in_m1_key) = match inputs["profile"] == "repaired" {
        true => (h(&[spk_i, spk_r]), psk.clone()),
        false => Default::default(),
    };
    let under_load = inputs["under_load"] == true;
    let seconds = (1 << 62) + 10 + inputs["time"].as_u64().unwrap() + 5 * u64::from(under_load);
    let timestamp = [seconds.to_be_bytes().as_slice(), &[0; 4]].concat();

    let c1 = is("C1", &h(&[b"Noise_IKpsk2_25519_ChaChaPoly_BLAKE2s"]));
    let h1 = is("H1", &h(&[&c1, b"WireGuard v1 zx2c4 Jason@zx2c4.com"]));
    let c2 = is("C2", &kdf(&c1, &epk)[0]);
    let h2 = is("H2", &h(&[&h1, spk_r]));
    let [c3, kappa3, _] = kdf(&c2, &shk1);
    let h3 = is("H3", &h(&[&h2, &epk]));
    let ltk = is("ltk", &aead(&is("kappa3", &kappa3), &h3, &h(&[spk_i])));
    let [c4, kappa4, _] = kdf(&is("C3", &c3), &[psk.clone(), pair].concat());
    let h4 = is("H4", &h(&[&h3, &ltk]));
    let time = is("time", &aead(&is("kappa4", &kappa4), &h4, &timestamp));
    let h5 = is("H5", &h(&[&h4, &time]));
    let c6 = is("C6", &kdf(&is("C4", &c4), &ct2)[0]);
    let h6 = is("H6", &h(&[&h5, &ct2]));
    let c7 = is("C7", &kdf(&c6, &shk2)[0]);
    let c8 = is("C8", &kdf(&c7, &shk3)[0]);
    let [c9, tau, kappa9] = kdf(&c8, &psk);
    let h9 = is("H9", &h(&[&h6, &is("tau", &tau)]));
    let zero = is("zero", &aead(&is("kappa9", &kappa9), &h9, &[]));
    let [c10, kappa10, _] = kdf(&is("C9", &c9), &[]);
    let h10 = is("H10", &h(&[&h9, &zero]));
    let conf = is("conf", &aead(&is("kappa10", &kappa10), &h10, &[]));
    let [tk_i, tk_r, exported] = kdf(&is("C10", &c10), &[]);
    assert_eq!([listed("tk_i"), listed("tk_r")], [tk_i, tk_r]);
    assert_eq!(bytes(&expected["exported"]), exported);

    let (sid_i, sid_r) = (drawn("initiator", "sid"), drawn("responder", "sid"));
    let messages: [(_, _, _, &[&[u8]]); 3] = [
        ("InitHello", 1, 1168, &[&sid_i, &epk, &ct1, &ltk, &time]),
        ("RespHello", 2, 1176, &[&sid_r, &sid_i, &ct2, &ct3, &zero]),
        ("InitConf", 5, 60, &[&sid_i, &sid_r, &conf]),
    ];
    for (name, kind, length, fields) in messages {
        let recipient = if kind == 2 { spk_i } else { spk_r };
        let mut packet = [&[kind, 0, 0, 0], fields.concat().as_slice()].concat();
        packet.extend(Native.mac(&h(&[b"mac1----", recipient, &in_m1_key]), &[&packet]));
        packet.extend(match under_load && kind != 2 {
            true => Native.mac(&listed("cookie"), &[&packet]),
            false => [0; 16],
        });
        assert_eq!(packet.len(), length);
        assert_eq!(last(&expected["datagrams"], name, "bytes"), packet);
    }
}

#[test]
fn every_handshake_follows_the_table_of_the_paper() {
    let file = committed();
    let key =
        |name| mceliece::key_gen(secret(&bytes(&file["identities"][name]["seed"])).expose()).0;
    let (alice, bob) = (key("alice"), key("bob"));
    assert_eq!(list(&file["handshakes"]).len(), 6);
    for vector in list(&file["handshakes"]) {
        follow_the_paper(&file, vector, &alice, &bob);
    }
}

/// The file with one handshake, `repaired/cookie`, and one rejection.
fn small() -> Value {
    let mut file = committed();
    for kind in ["handshakes", "rejections"] {
        file[kind] = json!([list(&file[kind]).last()]);
    }
    file
}

#[test]
fn a_changed_value_fails_and_is_named() {
    let file = small();
    assert_eq!(check(&file.to_string()).unwrap().rejections, 1);
    for (pointer, named) in [
        ("/identities/bob/spk_hash", "vector bob: spk_hash"),
        ("/identities/alice/sigma", "prk of sigma_i"),
        ("/handshakes/0/inputs/psk", "m1_key_r"),
        ("/handshakes/0/inputs/time", "time"),
        ("/handshakes/0/inputs/initiator/address", "cookie"),
        ("/handshakes/0/inputs/responder/address", "inputs_blake2s"),
        ("/handshakes/0/inputs/responder/random/e/0", "ct2"),
        ("/handshakes/0/expected/values/0/value", "H(spk_i)"),
        ("/handshakes/0/expected/values/40/inputs/0", "values[40"),
        ("/handshakes/0/expected/datagrams/3/bytes", "from byte 1175"),
        ("/handshakes/0/expected/exported", "expected.exported"),
        ("/rejections/0/inputs/datagram", "reject/cookie-tag"),
        ("/rejections/0/expected/reason", "expected.reason"),
        ("/rejections/0/expected/kem_operations", "kem_operations"),
    ] {
        let mut changed = file.clone();
        let value = changed.pointer_mut(pointer).unwrap();
        *value = match &*value {
            Value::String(text) => {
                let last = if text.ends_with('0') { '1' } else { '0' };
                json!(format!("{}{last}", &text[..text.len() - 1]))
            }
            number => json!(number.as_u64().unwrap() + 1),
        };
        let error = check(&changed.to_string()).unwrap_err();
        assert!(!error.is_bad_input(), "{pointer}: {error}");
        assert!(error.to_string().contains(named), "{pointer}: {error}");
    }
}

#[test]
fn inputs_that_cannot_run_are_named() {
    for (pointer, value, named) in [
        ("/version", json!(2), "version 2"),
        ("/identities/alice/seed", json!("00"), "seed must have 32"),
        ("/handshakes", json!([]), "no handshake is named"),
        ("/handshakes/0/inputs/profile", json!("x"), "no profile"),
        (
            "/handshakes/0/inputs/under_load",
            json!(false),
            "never drawn",
        ),
        (
            "/handshakes/0/inputs/initiator/identity",
            json!("bob"),
            "own",
        ),
        (
            "/handshakes/0/inputs/initiator/random/r",
            json!([]),
            "lacks",
        ),
        ("/rejections/0/inputs/after", json!(99), "has 9 datagrams"),
    ] {
        let mut file = small();
        *file.pointer_mut(pointer).unwrap() = value;
        let error = check(&file.to_string()).unwrap_err().to_string();
        assert!(error.contains(named), "{pointer}: {error}");
    }
}
