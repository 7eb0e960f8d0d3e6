//! The values that the claims speak of, as one run has them.
//!
//! They come from its packets and its KEM operations, and not from the key schedule, which would
//! hide a value that it leaves out.

use super::{EPHEMERAL, GREETED, KEYS};
use crate::core::message::content;
use crate::core::{Algorithm, Entry, Event, Function, Position, Step, Term, Tree};

/// What a run has seen so far. A value that it lacks is the empty list. That is public, so no
/// claim that it is secret holds.
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs, reason = "the paper's own names")]
pub struct View {
    pub epk: Term,
    pub timestamp: Term,
    /// `shk1`, `shk2` and `shk3`.
    pub secrets: [Term; 3],
    /// The stored timestamp that the latest step found.
    pub latest: Term,
}

/// The number of the ciphertext and the secret that this step has from this KEM.
pub(super) fn share_number(step: Step, kem: Algorithm) -> usize {
    match (kem, step) {
        (EPHEMERAL, _) => 2,
        (_, "I1" | "R1") => 1,
        _ => 3,
    }
}

impl View {
    /// What a run has seen in these entries.
    pub fn of(past: &[Entry]) -> Self {
        let nothing = Term::nothing();
        let is_initiator = past.first().is_some_and(|entry| entry.step == "I1");
        let mut view = Self {
            epk: nothing,
            timestamp: if is_initiator {
                Term::given("timestamp")
            } else {
                nothing
            },
            secrets: [nothing; 3],
            latest: nothing,
        };
        for Entry { step, event } in past {
            match *event {
                Event::Encapsulate(share) | Event::Decapsulate(share) => {
                    view.secrets[share_number(step, share.kem) - 1] = share.secret;
                }
                Event::Load(latest) => view.latest = latest,
                Event::Report(GREETED, ref timestamp) => view.timestamp = timestamp[0],
                _ if view.epk == nothing => {
                    let epk = event.message().and_then(|it| content(it).field("epk"));
                    view.epk = epk.unwrap_or(nothing);
                }
                _ => {}
            }
        }
        view
    }

    /// The keys that the run will accept, on the first path on which it does.
    pub fn keys_ahead(at: &Position<'_>) -> Option<Vec<Term>> {
        let futures = at.futures();
        let mut events = futures.iter().flat_map(|path| path.events());
        events.find_map(|event| event.reported(KEYS).map(<[Term]>::to_vec))
    }

    /// The key of a MAC or a sealed field.
    pub fn key_of(field: Option<Term>) -> Term {
        match field.and_then(Term::application) {
            Some((Function::Mac | Function::Seal, &[key, ..])) => key,
            _ => Term::nothing(),
        }
    }

    /// The pre-shared key of a run that was given none: what it makes of the two public keys' xor.
    pub fn default_psk(tree: &Tree) -> Option<Term> {
        let entries = tree.all_entries();
        let terms = Term::subterms(entries.iter().flat_map(|entry| entry.event.terms()));
        let is_xor = |part: &Term| part.function() == Some(Function::Xor);
        terms
            .into_iter()
            .find(|it| it.arguments().iter().any(is_xor))
    }
}
