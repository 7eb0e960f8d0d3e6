//! What the paper calls the values of a run.

use pqwg_spec::handshake::Role;

use super::view::share_number;
use super::{EPHEMERAL, KEYS, View, of_role, spk};
use crate::core::{Check, Entry, Event, Function, Names, Node, Outcome, Term, Tree};

/// The names in a tree of either role.
pub fn names(tree: &Tree) -> Names {
    let mut names = Names::default();
    for role in [Role::Initiator, Role::Responder] {
        names.give(spk(role), of_role("spk", role));
    }
    View::default_psk(tree).inspect(|&psk| names.give(psk, "psk"));
    let entries = tree.all_entries();
    for Entry { step, event } in &entries {
        match *event {
            Event::Encapsulate(share) | Event::Decapsulate(share) => {
                let number = share_number(step, share.kem);
                names.give(share.ciphertext, format!("ct{number}"));
                names.give(share.secret, format!("shk{number}"));
            }
            Event::Send { message, .. } => name_fields(&mut names, message),
            Event::Check(Check::Parse(_), Outcome::Found(it)) if it.kind() == Some("Packet") => {
                names.give(it, "packet");
            }
            Event::Check(Check::Open { key, sealed, .. }, outcome) => {
                names.give(key, "kappa");
                match (outcome, names.of(sealed)) {
                    (Outcome::Found(plaintext), Some("ltk")) => names.give(plaintext, "name"),
                    (Outcome::Found(plaintext), Some("time")) => names.give(plaintext, "timestamp"),
                    _ => {}
                }
            }
            Event::Report(KEYS, ref keys) => {
                let named = keys.iter().zip(["tk_i", "tk_r", "exported"]);
                named.for_each(|(&key, name)| names.give(key, name));
            }
            _ => {}
        }
    }
    let terms = Term::subterms(entries.iter().flat_map(|entry| entry.event.terms()));
    for term in &terms {
        match term.application() {
            Some((Function::Mac, &[key, _])) => names.give(key, "m1_key"),
            Some((Function::Seal, &[key, ..])) => names.give(key, "kappa"),
            _ => {}
        }
    }
    for term in terms {
        if let Some(name) = name_by_form(&names, term) {
            names.give(term, name);
        }
    }
    names
}

/// A value that a message is built from has the name of its field.
fn name_fields(names: &mut Names, message: Term) {
    let fields = message.layout().map_or(&[][..], |layout| layout.fields);
    for (field, &value) in fields.iter().zip(message.arguments()) {
        if value.function().is_some() {
            names.give(value, field.symbol);
            name_fields(names, value);
        }
    }
}

/// A chaining key or a hash is named for what it last took in: `C_shk1`, `H_ltk`.
fn name_by_form(names: &Names, term: Term) -> Option<String> {
    let (function, arguments) = term.application()?;
    let after = |stem: &str, input: Option<&Term>| match input.and_then(|&it| names.of(it)) {
        Some(name) => format!("{stem}_{name}"),
        None => stem.to_owned(),
    };
    match (function, arguments.first()?.node()) {
        (Function::PublicKey(EPHEMERAL), _) => Some("epk".to_owned()),
        (Function::Kdf(1), Node::Given(key)) if key.starts_with("sigma") => {
            Some("coins".to_owned())
        }
        (Function::Kdf(1), _) => Some(after("C", arguments.get(1))),
        (Function::Hash, _) if arguments.len() > 1 => Some(after("H", arguments.last())),
        _ => None,
    }
}
