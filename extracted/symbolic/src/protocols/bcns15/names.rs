//! What the docs call the values of a run.

use bcns15_spec::handshake::{Label, Role};

use super::{ECDH, HINT, RING};
use crate::core::{Event, Function, Names, Term, Tree};

/// The names in a tree of this side.
pub fn names(side: Role, tree: &Tree) -> Names {
    let (mut names, entries) = (Names::default(), tree.pruned().all_entries());
    for entry in &entries {
        let Some(message) = entry.event.message() else {
            continue;
        };
        let is_own = matches!(entry.event, Event::Send { .. });
        let name = match (message.kind(), is_own == (side == Role::Client)) {
            (Some("Finished"), true) => "CF".to_owned(),
            (Some("Finished"), false) => "SF".to_owned(),
            (Some("Certificate"), _) => "CRT".to_owned(),
            (kind, _) => (kind.unwrap_or_default()).replace(char::is_lowercase, ""),
        };
        names.give(message, name);
    }
    for term in Term::subterms(entries.iter().flat_map(|entry| entry.event.terms())) {
        name_by_form(term).inspect(|name| names.give(term, name));
    }
    names
}

fn name_by_form(term: Term) -> Option<&'static str> {
    let has = |text| term.arguments().get(1) == Some(&Term::label(text));
    Some(match term.application()? {
        (Function::PublicKey(RING), _) => "b",
        (Function::PublicKey(ECDH), _) => "point",
        (Function::PublicKey(_), _) => "pk_S",
        (Function::Ciphertext(HINT), _) => "c",
        (Function::SharedSecret(_) | Function::Decapsulate(RING), _) => "ss_ring",
        (Function::Decapsulate(_), _) => "ss_ecdh",
        (Function::Extract(_), _) => "premaster",
        (Function::Hash, _) => "parameters",
        (Function::Digest(_), _) => "digest",
        (Function::List, parts) if parts.len() == 2 && !term.is_constant() => "nonces",
        _ if has(Label::MasterSecret.text()) => "master",
        _ if has(Label::KeyExpansion.text()) => "key_block",
        _ if has(Label::finished(Role::Client)) => "client_tag",
        _ if has(Label::finished(Role::Server)) => "server_tag",
        _ if has("client write") => "client_write",
        _ if has("server write") => "server_write",
        _ => return None,
    })
}
