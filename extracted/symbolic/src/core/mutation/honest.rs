//! Whether the two sides of an honest run still fit each other once a mutant has changed each.

use crate::core::{Check, Event, Function, Outcome, Path, Term};

/// Whether both complete, each reads just what the other sends, under the same keys, and each
/// check has the outcome that its terms call for.
pub fn completes([a, b]: &[Path; 2]) -> bool {
    [(a, b), (b, a)].into_iter().all(|(own, peer)| {
        own.is_complete()
            && records(own, true) == records(peer, false)
            && own.events().all(is_right)
    })
}

/// The messages that the run sends, or else those that it reads, each with its key.
fn records(path: &Path, sent: bool) -> Vec<(Term, Option<Term>)> {
    let records = path.events().filter_map(|event| match (event, sent) {
        (&Event::Send { message, under }, true) | (&Event::Receive { message, under }, false) => {
            Some((message, under.map(|key| key.secret)))
        }
        _ => None,
    });
    records.collect()
}

fn is_right(event: &Event) -> bool {
    match *event {
        Event::Check(Check::Same(a, b), outcome) => (a == b) == (outcome == Outcome::Passed),
        Event::Check(
            Check::Open {
                key,
                associated,
                sealed,
            },
            Outcome::Found(plaintext),
        ) => sealed == Function::Seal.of([key, associated, plaintext]),
        _ => true,
    }
}
