//! The paper's names for what the specification computes. A call is known by its first inputs, so
//! nothing here says what goes into a value.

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

pub fn hmac(inputs: &[&str]) -> Option<String> {
    let Some(key) = inputs.first()?.strip_prefix("prk of ") else {
        return Some(format!("prk of {}", inputs[0]));
    };
    let counter: usize = inputs.last()?.strip_prefix("hex:")?.parse().ok()?;
    let name = look_up(&KDF_OUTPUTS, key).and_then(|names| names.get(counter.checked_sub(1)?));
    Some(name.copied().unwrap_or(UNNAMED).to_owned())
}

pub fn mac(inputs: &[&str]) -> Option<String> {
    Some(match inputs {
        ["cookie_secret_r", ..] => "cookie".to_owned(),
        ["cookie", body, _] => body.replace("body", "m2"),
        [_, body] => body.replace("body", "m1"),
        _ => UNNAMED.to_owned(),
    })
}

pub fn sealed(inputs: &[&str]) -> Option<String> {
    let name = look_up(&SEALED, inputs.first()?);
    Some(name.unwrap_or(UNNAMED).to_owned())
}

/// An output of McEliece's Encap: `ct1` and `shk1` go to the responder, `ct3` and `shk3` back.
pub fn encapsulated(stem: &str, inputs: &[&str]) -> Option<String> {
    let number = if *inputs.first()? == "spk_r" { 1 } else { 3 };
    Some(format!("{stem}{number}"))
}
