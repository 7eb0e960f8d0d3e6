//! The paper's names for what the specification computes. A value is named for the key or the
//! hash that it follows from, so nothing here says what else goes into it.

/// The name of a value that these tables do not know.
const UNNAMED: &str = "unnamed";

const HASHES: [(&str, &str); 9] = [
    ("spk_i xor spk_r", "psk"),
    ("C1", "H1"),
    ("H1", "H2"),
    ("H2", "H3"),
    ("H3", "H4"),
    ("H4", "H5"),
    ("H5", "H6"),
    ("H6", "H9"),
    ("H9", "H10"),
];
const KDF_OUTPUTS: [(&str, &[&str]); 12] = [
    ("seed_i", &["seed_A", "seed_s"]),
    ("sigma_i", &["coins1"]),
    ("sigma_r", &["coins3"]),
    ("C1", &["C2"]),
    ("C2", &["C3", "kappa3"]),
    ("C3", &["C4", "kappa4"]),
    ("C4", &["C6"]),
    ("C6", &["C7"]),
    ("C7", &["C8"]),
    ("C8", &["C9", "tau", "kappa9"]),
    ("C9", &["C10", "kappa10"]),
    ("C10", &["tk_i", "tk_r", "exported"]),
];
const SEALED: [(&str, &str); 7] = [
    ("kappa3", "ltk"),
    ("kappa4", "time"),
    ("kappa9", "zero"),
    ("kappa10", "conf"),
    ("cookie_key_r", "sealed cookie"),
    ("tk_i", "sealed by initiator"),
    ("tk_r", "sealed by responder"),
];

fn look_up<T: Copy>(table: &[(&str, T)], key: &str) -> Option<T> {
    let entry = table.iter().find(|(known, _)| *known == key);
    entry.map(|&(_, value)| value)
}

/// Nothing, for a hash that serves only a handshake in the other direction.
pub fn hash(inputs: &[&str]) -> Option<String> {
    Some(match inputs {
        ["spk_r"] | ["H1" | "spk_r", "spk_i"] => return None,
        ["spk_i"] => "H(spk_i)".to_owned(),
        ["spk_i", "spk_r"] => "H(spk_i, spk_r)".to_owned(),
        ["text:mac1----", spk, ..] => spk.replace("spk", "m1_key"),
        ["text:cookie--", spk, ..] => spk.replace("spk", "cookie_key"),
        [label] if label.starts_with("text:") => "C1".to_owned(),
        [first, ..] => look_up(&HASHES, first).unwrap_or(UNNAMED).to_owned(),
        [] => UNNAMED.to_owned(),
    })
}

/// The outputs of `KDF` under this key.
pub fn kdf(key: &str) -> impl Iterator<Item = &'static str> + use<> {
    let names = look_up(&KDF_OUTPUTS, key).unwrap_or_default();
    names.iter().copied().chain(std::iter::repeat(UNNAMED))
}

/// What is sealed under this key.
pub fn sealed(key: &str) -> &'static str {
    look_up(&SEALED, key).unwrap_or(UNNAMED)
}
