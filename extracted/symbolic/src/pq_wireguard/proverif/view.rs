//! The values that the claims speak of, as one run has them.
//!
//! They come from its packets and its KEM operations, and not from the key schedule, which would
//! hide a value that it leaves out.

use pqwg_spec::handshake::Step;

use crate::pq_wireguard::{Check, Event, Function, Kem, Kind, Node, Term, Tree};
use crate::tree::Next;

/// What a run has seen so far.
#[derive(Clone, Default)]
pub struct View {
    pub epk: Option<Term>,
    pub timestamp: Option<Term>,
    /// `shk1`, `shk2` and `shk3`.
    pub secrets: [Option<Term>; 3],
}

/// The number of the ciphertext and the secret that this step has from this KEM.
pub fn share_number(step: Step, kem: Kem) -> usize {
    match (kem, step) {
        (Kem::LongTerm, Step::I1 | Step::R1) => 1,
        (Kem::Ephemeral, _) => 2,
        (Kem::LongTerm, Step::R2 | Step::I2 | Step::R3) => 3,
    }
}

/// The field of this name, if the message is an InitHello.
pub fn hello_field<'a>(message: &'a Term, name: &str) -> Option<&'a Term> {
    let fields = message.arguments_of(Function::Message(Kind::InitHello))?;
    let mut named = Kind::InitHello.fields().iter().zip(fields);
    named.find_map(|(known, field)| (*known == name).then_some(field))
}

/// The key of a MAC or a sealed field, if the term is one.
pub fn key_of(term: &Term, function: Function) -> Option<&Term> {
    term.arguments_of(function)?.first()
}

/// The keys that the run accepts, on the first path on which it does.
pub fn keys_ahead(next: &Next<Event>) -> Option<[Term; 3]> {
    let Next::Branch(branch) = next else {
        return None;
    };
    branch.arms.iter().find_map(|(_, tree)| {
        let here = tree.entries.iter().find_map(|entry| match &entry.event {
            Event::Accept {
                tk_i,
                tk_r,
                exported,
            } => Some([tk_i, tk_r, exported].map(Term::clone)),
            _ => None,
        });
        here.or_else(|| keys_ahead(&tree.next))
    })
}

/// The pre-shared key of a run that was given none: what it makes of the two public keys' xor.
pub fn default_psk(tree: &Tree) -> Option<Term> {
    let mut entries = tree.paths().into_iter().flat_map(|path| path.entries);
    entries.find_map(|entry| match &entry.event {
        Event::Send { body: term, .. } | Event::Check(Check::Open { key: term, .. }, _) => {
            around_xor(term)
        }
        _ => None,
    })
}

fn around_xor(term: &Term) -> Option<Term> {
    let Node::Apply(_, arguments) = term.node() else {
        return None;
    };
    if arguments
        .iter()
        .any(|part| part.arguments_of(Function::Xor).is_some())
    {
        return Some(term.clone());
    }
    arguments.iter().find_map(around_xor)
}
