//! What the papers call the values of a run.

use tls_spec::handshake::Role;

use super::EXPORTER;
use super::backend::{empty, zero};
use super::run::COINS;
use crate::core::{Event, Function, Names, Node, Term, Tree};

/// The names in a tree of this role.
pub fn names(role: Role, tree: &Tree) -> Names {
    let mut names = Names::default();
    let entries = tree.pruned().all_entries();
    for entry in &entries {
        match entry.event {
            Event::Send { message, .. } => name_message(&mut names, message, role),
            Event::Receive { message, .. } => name_message(&mut names, message, role.other()),
            Event::Accept(stage) => {
                names.give(stage.key.secret, stage.key.name.to_uppercase());
                name_secret(&mut names, stage.key.secret, secret_behind(stage.key.name));
            }
            Event::Report(EXPORTER, ref secret) => names.give(secret[0], "exporter"),
            ref event => (event.message().into_iter())
                .for_each(|message| name_message(&mut names, message, role.other())),
        }
    }
    let terms = Term::subterms(entries.iter().flat_map(|entry| entry.event.terms()));
    for term in &terms {
        if let Some((Function::Hmac(_), &[key, _])) = term.application() {
            name_secret(&mut names, key, "MS");
        }
    }
    for term in terms {
        if let Some(name) = name_by_form(term) {
            names.give(term, name);
        }
    }
    names
}

fn name_message(names: &mut Names, message: Term, sender: Role) {
    let abbreviation = match (message.kind(), sender) {
        (None, _) => return,
        (Some("Certificate"), Role::Server) => "CRT".to_owned(),
        (Some("Certificate"), Role::Client) => "CCRT".to_owned(),
        (Some("Finished"), Role::Server) => "SF".to_owned(),
        (Some("Finished"), Role::Client) => "CF".to_owned(),
        (Some("CertificateVerify"), Role::Server) => "SCV".to_owned(),
        (Some("CertificateVerify"), Role::Client) => "CCV".to_owned(),
        (Some(kind), _) => kind.chars().filter(char::is_ascii_uppercase).collect(),
    };
    names.give(message, abbreviation);
}

/// Names the extracted secret that this key is expanded from.
fn name_secret(names: &mut Names, key: Term, name: &str) {
    if let Some(&secret) = key.arguments().first()
        && matches!(secret.function(), Some(Function::Extract(_)))
    {
        names.give(secret, name);
    }
}

fn secret_behind(key: &str) -> &'static str {
    match key {
        "Ets" => "ES",
        "Chts" | "Shts" => "HS",
        "Cahts" | "Sahts" => "AHS",
        _ => "MS",
    }
}

fn name_by_form(term: Term) -> Option<String> {
    let name = match term.node() {
        Node::Random("coins_S_pdk") => "coins_S",
        Node::Random(seed) if seed.starts_with("seed") => "seed",
        Node::Apply(function, arguments) => match (function, &arguments[..]) {
            (Function::SecretKey(_), [seed]) if matches!(seed.node(), Node::Random(_)) => "sk_e",
            (Function::PublicKey(_), &[key]) if name_by_form(key)? == "sk_e" => "pk_e",
            (Function::Hmac(_), _) => "verify_data",
            (Function::Extract(_), &[salt, _]) if salt == zero() => "ES",
            (Function::Extract(_), _) => "derived_secret",
            (Function::Expand(_), &[.., context]) if context == empty() => "finished_key",
            (Function::Expand(_), [.., context]) if context.arguments() == [Term::log([])] => {
                "salt"
            }
            (Function::SharedSecret(_), &[_, coins]) => return subscripted("ss", coins),
            (Function::Ciphertext(_), [_, secret]) => {
                return subscripted("ct", *secret.arguments().last()?);
            }
            (Function::Decapsulate(_), [_, ciphertext]) => match ciphertext.node() {
                Node::Variable(field) => return Some(field.stem.replace("ct_", "ss_")),
                _ => "ss",
            },
            _ => return None,
        },
        _ => return None,
    };
    Some(name.to_owned())
}

/// The stem, with the letter for the key that these coins encapsulate to.
fn subscripted(stem: &str, coins: Term) -> Option<String> {
    let Node::Random(name) = coins.node() else {
        return None;
    };
    Some(format!("{stem}_{}", name.strip_prefix(COINS)?.get(..1)?))
}
