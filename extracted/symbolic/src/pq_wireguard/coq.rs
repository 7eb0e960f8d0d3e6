//! Holds the hand-written Coq model to the specification.
//!
//! For each setting, the honest run is printed as a theorem: the model has a run in which each role
//! sends, reads, stores and accepts exactly these terms. This knows how the model spells a function.
//! Labels, hashes and the key schedule all come from the run.

use pqwg_spec::error::Error;
use pqwg_spec::handshake::Role;

use super::{Entry, Event, Function, HonestRun, Name, Node, Setting, Term, honest_run};
use crate::GeneratedFile;
use crate::conformance::NOTICE;
use crate::conformance::coq::no_such_run;

/// The conformance theorems of all four settings, and the handshakes that they speak of.
pub fn files() -> Vec<GeneratedFile> {
    files_for(&Vec::from_iter(
        Setting::all().map(|setting| (setting, honest_run(setting))),
    ))
}

/// The theorems that the model has these runs. A run that failed, or that the model has no terms
/// for, gives a theorem that fails and says why.
pub fn files_for(runs: &[(Setting, Result<HonestRun, Error>)]) -> Vec<GeneratedFile> {
    let mut handshakes = format!(
        "(** {NOTICE}\n\n    \
         What each role of the specification does in an honest run of each setting. *)\n\n\
         From KemProof Require Export PqWireGuard.Conformance.\n"
    );
    let mut theorems = format!(
        "(** {NOTICE}\n\n    \
         The model has each honest run of the specification. *)\n\n\
         From KemProof Require Import PqWireGuard.Generated.Handshakes PqWireGuard.Witnesses.Comparison.\n"
    );
    for (
        Setting {
            profile,
            configured_psk,
        },
        run,
    ) in runs
    {
        let (psk, mode) = if *configured_psk {
            ("secret", "SecretPsk")
        } else {
            ("default", "DefaultPsk")
        };
        let name = format!("{}_{psk}", profile.name());
        let header = format!("Definition {name}_handshake : handshake :=");
        let spelt = (run.as_ref())
            .map_err(|error| format!("a role refuses with {error:?}"))
            .and_then(handshake);
        handshakes += &match spelt {
            Ok(body) => format!("\n{header}\n{body}"),
            Err(why) => no_such_run(&header, &why),
        };
        theorems += &format!(
            "\nTheorem {name}_conforms : Conforms {profile:?} {mode} {name}_handshake.\n\
             Proof. compare_with_the_honest_run. Qed.\n"
        );
    }
    vec![file("Handshakes", handshakes), file("Conforming", theorems)]
}

fn file(name: &str, text: String) -> GeneratedFile {
    let path = format!("proofs/coq/PqWireGuard/Generated/{name}.v");
    GeneratedFile { path, text }
}

fn handshake(run: &HonestRun) -> Result<String, String> {
    let mut speller = Speller::default();
    let mut arms = String::new();
    for (role, entries) in [
        (Role::Initiator, &run.initiator),
        (Role::Responder, &run.responder),
    ] {
        let mut deeds = Vec::new();
        for Entry { step, event } in entries {
            if let Some(deed) = speller.deed(event)? {
                deeds.push(format!("(\"{step:?}\", {deed})"));
            }
        }
        let deeds = deeds.join(";\n         ");
        arms += &format!("    | {role:?} =>\n        [{deeds}]\n");
    }
    let definitions = speller.definitions;
    Ok(format!(
        "{definitions}  fun as_role =>\n    match as_role with\n{arms}    end.\n"
    ))
}

/// Names each application once, since a term is far larger as a tree.
#[derive(Default)]
struct Speller {
    named: Vec<(Term, String)>,
    definitions: String,
}

impl Speller {
    fn deed(&mut self, event: &Event) -> Result<Option<String>, String> {
        Ok(Some(match event {
            Event::Send { body, m1 } => format!("Sent {}", self.packet(body, m1)?),
            Event::Receive { body, m1 } => format!("Read {}", self.packet(body, m1)?),
            Event::Greeted(timestamp) => format!("TookTimestamp {}", self.spell(timestamp)?),
            Event::Store(timestamp) => format!("Stored {}", self.spell(timestamp)?),
            Event::Accept {
                tk_i,
                tk_r,
                exported,
            } => {
                let keys = self.spell_all([tk_i, tk_r, exported])?;
                format!("Accepted (tuple {})", list(&keys))
            }
            Event::Draw(_) | Event::Check(..) | Event::Share { .. } => return Ok(None),
        }))
    }

    fn packet(&mut self, body: &Term, m1: &Term) -> Result<String, String> {
        Ok(format!("(Pair {} {})", self.spell(body)?, self.spell(m1)?))
    }

    fn spell_all<'a>(
        &mut self,
        terms: impl IntoIterator<Item = &'a Term>,
    ) -> Result<Vec<String>, String> {
        terms.into_iter().map(|term| self.spell(term)).collect()
    }

    fn spell(&mut self, term: &Term) -> Result<String, String> {
        if let Some((_, name)) = self.named.iter().find(|(named, _)| named == term) {
            return Ok(name.clone());
        }
        let (function, arguments) = match term.node() {
            Node::Label(text) => return Ok(format!("(Const \"{}\")", text.replace('"', "\"\""))),
            Node::Name(name) => return Ok(value(*name)),
            Node::Variable(_) => return Err("an honest run has a variable".to_owned()),
            Node::Apply(function, arguments) => (*function, self.spell_all(arguments)?),
        };
        let name = format!("t{}", self.named.len() + 1);
        self.definitions += &format!("  let {name} := {} in\n", apply(function, &arguments)?);
        self.named.push((term.clone(), name.clone()));
        Ok(name)
    }
}

fn value(name: Name) -> String {
    match name {
        Name::Ssk(role) => format!("(ssk (party_of {role:?}))"),
        Name::Sigma(role) => format!("(sigma (party_of {role:?}))"),
        Name::R(role) => format!("(randomness (run_of {role:?}))"),
        Name::Sid(role) => format!("(sid (run_of {role:?}))"),
        Name::Esk => "(esk (run_of Initiator))".to_owned(),
        Name::E => "(ephemeral_coins (run_of Responder))".to_owned(),
        Name::Psk => "the_psk".to_owned(),
        Name::Timestamp => "the_time".to_owned(),
    }
}

fn apply(function: Function, arguments: &[String]) -> Result<String, String> {
    Ok(match (function, arguments) {
        (Function::PublicKey(_), [secret_key]) => format!("Pk {secret_key}"),
        (Function::SharedSecret(_), [key, coins]) => format!("shared {key} {coins}"),
        (Function::Ciphertext(_), [key, coins]) => format!("ciphertext {key} {coins}"),
        (Function::Xor, [a, b]) => format!("xor {a} {b}"),
        (Function::Hash, parts) => format!("hash {}", list(parts)),
        (Function::Kdf(output), [key, input @ ..]) => format!("kdf {output} {key} {}", list(input)),
        (Function::Mac, [key, body]) => format!("Hmac {key} {body}"),
        (Function::Seal, [key, associated]) => format!("seal {key} {associated} nothing"),
        (Function::Seal, [key, associated, text]) => format!("seal {key} {associated} {text}"),
        (Function::Message(kind), fields) => format!("message \"{kind:?}\" {}", list(fields)),
        _ => return Err(format!("the model has no function {function:?}")),
    })
}

fn list(items: &[String]) -> String {
    format!("[{}]", items.join("; "))
}
