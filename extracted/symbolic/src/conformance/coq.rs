//! Prints handshakes as Coq definitions, and the theorems that the model conforms to them.

use kemtls_spec::handshake::{Role, Step};

use super::handshake::{Deed, Handshake};
use super::spelling::{Expression, Meaning, Random};
use super::{NOTICE, Specified};
use crate::GeneratedFile;

/// The definitions have a file of their own, in whose terms the claims are read.
pub(super) fn handshakes(specified: &[Specified]) -> GeneratedFile {
    let mut text = format!(
        "(** {NOTICE}\n\n    \
         What each role of the specification does in an honest run of each variant. *)\n\n\
         From KemProof Require Export Kemtls.Conformance.\n"
    );
    for (variant, handshake) in specified {
        let header = format!(
            "Definition {}_handshake : handshake :=",
            variant.identifier()
        );
        text += &match handshake {
            Ok(handshake) => format!("\n{header}\n{}", body(handshake)),
            Err(why) => no_such_run(&header, why),
        };
    }
    file("Handshakes", text)
}

/// A handshake with no deeds, which no model has.
pub fn no_such_run(header: &str, why: &str) -> String {
    // Inside a string, nothing can end the comment.
    format!(
        "\n(** No model conforms to this run: \"{}\". *)\n{header} fun _ => [].\n",
        why.replace('"', "")
    )
}

pub(super) fn theorems(specified: &[Specified]) -> GeneratedFile {
    let mut text = format!(
        "(** {NOTICE}\n\n    \
         The model has each honest run of the specification. *)\n\n\
         From KemProof Require Import Kemtls.Generated.Handshakes Kemtls.Witnesses.Comparison.\n"
    );
    for (variant, _) in specified {
        let name = variant.identifier();
        text += &format!(
            "\nTheorem {name}_conforms : Conforms {variant:?} {name}_handshake.\n\
             Proof. compare_with_the_honest_run. Qed.\n"
        );
    }
    file("Conforming", text)
}

fn file(name: &str, text: String) -> GeneratedFile {
    let path = format!("proofs/coq/Kemtls/Generated/{name}.v");
    GeneratedFile { path, text }
}

fn body(handshake: &Handshake) -> String {
    let mut text = String::new();
    for (name, meaning) in &handshake.names {
        let value = match meaning {
            Meaning::Random(origin) => random(origin),
            Meaning::Abbreviation(expression) => term(expression),
        };
        text += &format!("  let {name} := {value} in\n");
    }
    text += "  fun as_role =>\n    match as_role with\n";
    for (role, deeds) in &handshake.roles {
        let deeds = Vec::from_iter(deeds.iter().map(labelled)).join(";\n         ");
        text += &format!("    | {role:?} =>\n        [{deeds}]\n");
    }
    text + "    end.\n"
}

fn labelled((step, deed): &(Step, Deed)) -> String {
    let deed = match deed {
        Deed::Sent(wire) => format!("Sent {}", argument(wire)),
        Deed::Read(wire) => format!("Read {}", argument(wire)),
        Deed::TookPeer(name) => format!("TookPeer {}", argument(name)),
        Deed::Accepted {
            stage,
            name,
            log,
            key,
        } => format!(
            "Accepted {stage} {name} {} {}",
            argument(log),
            argument(key)
        ),
    };
    format!("(\"{step:?}\", {deed})")
}

fn random(origin: &Random) -> String {
    match origin {
        Random::Nonce(role) => format!("nonce_of (run_of {role:?})"),
        Random::EphemeralKey => "EphemeralKey (run_of Client)".to_owned(),
        Random::LongTermKey(owner) => format!("LongTermKey {}", party(*owner)),
        Random::SharedSecret {
            maker,
            purpose,
            key,
        } => format!(
            "SharedSecret (run_of {maker:?}) \"{purpose}\" {}",
            argument(key)
        ),
    }
}

fn term(expression: &Expression) -> String {
    match expression {
        Expression::Text(text) => format!("Const \"{text}\""),
        Expression::Party(role) => format!("Name {}", party(*role)),
        Expression::SessionId => "session_id_of (run_of Client)".to_owned(),
        Expression::Incidental(field) => term(field),
        Expression::Algorithms(_) => "Name algorithms".to_owned(),
        Expression::Named(name) => name.clone(),
        Expression::Tuple(items) => {
            format!(
                "tuple [{}]",
                Vec::from_iter(items.iter().map(term)).join("; ")
            )
        }
        Expression::Apply(function, arguments) => {
            let (initial, rest) = function.split_at(1);
            let arguments = Vec::from_iter(arguments.iter().map(argument)).join(" ");
            format!("{}{rest} {arguments}", initial.to_uppercase())
        }
    }
}

fn argument(expression: &Expression) -> String {
    match expression {
        Expression::Named(name) => name.clone(),
        _ => format!("({})", term(expression)),
    }
}

fn party(role: Role) -> &'static str {
    match role {
        Role::Client => "the_client",
        Role::Server => "the_server",
    }
}
