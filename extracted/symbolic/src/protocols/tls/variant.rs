//! Which variant a run is of.

use std::fmt::Display;

use super::{FALL_BACK, Handshake};
use crate::core::message::from_term;
use crate::core::{Event, Path, Position};

/// One of four variants. It is shown as the claims call it.
pub trait Variant: Copy + Eq + Display + 'static {
    /// Every variant.
    const ALL: [Self; 4];

    /// Whether the client has the server's chain beforehand, and the server takes it.
    fn holds_server_chain(self) -> bool;
    /// Whether the client is authenticated too.
    fn is_mutual(self) -> bool;
    /// The variant that the run completed, if it completed.
    fn of(path: &Path) -> Option<Self>;

    /// The variant that has these two.
    fn with(holds_server_chain: bool, mutual: bool) -> Self {
        let fits =
            |it: &Self| (it.holds_server_chain(), it.is_mutual()) == (holds_server_chain, mutual);
        Self::ALL
            .into_iter()
            .find(fits)
            .expect("there is one of each")
    }

    /// Its name as part of an identifier in a model.
    fn identifier(self) -> String {
        self.to_string().replace('-', "_")
    }
}

/// The variants that the run can still complete with the keys that it has. A key that leads to none
/// counts for all, so that it does not escape every claim.
pub fn ahead<H: Handshake>(at: &Position<'_>) -> Vec<H::Variant> {
    let has_keys = (at.past.iter()).any(|entry| matches!(entry.event, Event::Accept(_)));
    let drops_keys = |future: &Path| has_keys && H::FALLBACK_RESTARTS && fallback(future).is_some();
    let futures = at.futures().into_iter().filter(|it| !drops_keys(it));
    let reached = Vec::from_iter(futures.filter_map(|Path { entries, ending }| {
        let entries = [at.past, &entries].concat();
        H::Variant::of(&Path { entries, ending })
    }));
    let counts = |variant: &H::Variant| reached.is_empty() || reached.contains(variant);
    H::Variant::ALL.into_iter().filter(counts).collect()
}

/// If the run fell back, whether it did so with an early certificate.
pub fn fallback(path: &Path) -> Option<bool> {
    from_term(path.events().find_map(|event| event.reported(FALL_BACK))?[0])
}

/// The events of a run, less those that a fallback made void.
pub fn since_fallback(path: &Path) -> impl Iterator<Item = &Event> {
    let fallback = path
        .events()
        .position(|it| it.reported(FALL_BACK).is_some());
    path.events().skip(fallback.unwrap_or(0))
}
