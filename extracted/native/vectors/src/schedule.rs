//! Reads the key schedule out of the HMAC calls that the specification made, and names its values.
//!
//! Nothing is derived here. A call in seven parts is a block of HKDF-Expand, whose middle parts are
//! the HkdfLabel. Any other is HKDF-Extract, or under a finished key the MAC of a Finished.

use std::collections::HashMap;

use kemtls::spec::handshake::Label;
use kemtls::{KeyName, Role};

use crate::format::{Derivation, Hex, Name, Stage};
use crate::watch::Hmac;

/// Marks a value that the client drops in a fallback, and the server never has.
pub const ABANDONED: &str = "abandoned ";

/// The HkdfLabel of RFC 8446, Section 7.1, and the number of the block.
struct Expansion<'a> {
    length: usize,
    label: &'a str,
    context: &'a [u8],
    block: u8,
}

fn expansion(call: &Hmac) -> Option<Expansion<'_>> {
    let [_, head, _, label, _, context, counter] = call.parts.as_slice() else {
        return None;
    };
    Some(Expansion {
        length: u16::from_be_bytes(*head.first_chunk()?).into(),
        label: str::from_utf8(label).ok()?,
        context,
        block: *counter.first()?,
    })
}

/// Every derivation, in the client's order.
pub fn key_schedule(client: &[Hmac], server: &[Hmac], stages: &[Stage]) -> Vec<Derivation> {
    let mut names: HashMap<&[u8], String> = HashMap::new();
    let mut schedule: Vec<Derivation> = Vec::new();
    for call in client {
        let key = names.get(call.key.as_slice()).map_or("0", String::as_str);
        let parent = key.trim_start_matches(ABANDONED);
        let mut value = call.output.clone();
        let (name, function, label, input) = match expansion(call) {
            Some(Expansion {
                length, block: 2.., ..
            }) => {
                if let Some(Derivation {
                    value: Hex(so_far), ..
                }) = schedule.last_mut()
                {
                    so_far.extend(value);
                    so_far.truncate(length);
                }
                continue;
            }
            Some(Expansion {
                length,
                label,
                context,
                ..
            }) => {
                value.truncate(length);
                let name = match stages.iter().find(|stage| stage.secret.0 == value) {
                    Some(stage) => stage.name.0.name().to_owned(),
                    None => expanded_name(parent, label),
                };
                (
                    name,
                    "HKDF-Expand-Label",
                    Some(label.to_owned()),
                    context.to_vec(),
                )
            }
            None => match parent.strip_suffix(" finished key") {
                Some(role) => (
                    format!("{role} verify_data"),
                    "HMAC",
                    None,
                    call.parts.concat(),
                ),
                None => (
                    extracted_name(&value, client).to_owned(),
                    "HKDF-Extract",
                    None,
                    call.parts.concat(),
                ),
            },
        };
        let name = if server.contains(call) {
            name
        } else {
            format!("{ABANDONED}{name}")
        };
        schedule.push(Derivation {
            name: name.clone(),
            function: function.to_owned(),
            key: key.to_owned(),
            label,
            input: Hex(input),
            value: Hex(value),
        });
        names.insert(&call.output, name);
    }
    schedule
}

/// A secret of the chain is known by the client's stage key that comes from it.
fn extracted_name(secret: &[u8], calls: &[Hmac]) -> &'static str {
    let gives = |key| {
        let mut expansions = calls
            .iter()
            .filter(|call| call.key == secret)
            .filter_map(expansion);
        expansions.any(|expansion| expansion.label == Label::Traffic(key).text())
    };
    [
        (KeyName::Chts, "HS"),
        (KeyName::Cahts, "AHS"),
        (KeyName::Cats, "MS"),
    ]
    .into_iter()
    .find(|&(key, _)| gives(key))
    .map_or("ES", |(_, name)| name)
}

fn expanded_name(parent: &str, label: &str) -> String {
    match (parent, label) {
        // The application chooses this label, so it may be like any other.
        ("EMS", _) => "exporter label secret".to_owned(),
        (_, "exporter") => "exported".to_owned(),
        (_, "traffic upd") => format!("next {parent}"),
        _ if label == Label::Derived.text() => format!("d{parent}"),
        _ if label == Label::Exporter.text() => "EMS".to_owned(),
        _ if label == Label::Finished(Role::Client).text() => "client finished key".to_owned(),
        _ if label == Label::Finished(Role::Server).text() => "server finished key".to_owned(),
        _ => format!("{parent} {label}"),
    }
}
