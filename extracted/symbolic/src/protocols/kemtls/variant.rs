//! Which variant a run is of.

use std::fmt::{self, Display, Formatter};

use super::FALL_BACK;
use crate::core::message::from_term;
use crate::core::{Event, Path, Position};

/// The four variants of KEMTLS.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Variant {
    /// The full handshake, which authenticates the server.
    Sauth,
    /// The full handshake, which authenticates both sides.
    Mutual,
    /// `sauth` with a pre-distributed key.
    PdkSauth,
    /// `mutual` with a pre-distributed key.
    PdkMutual,
}

impl Display for Variant {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Sauth => "sauth",
            Self::Mutual => "mutual",
            Self::PdkSauth => "pdk-sauth",
            Self::PdkMutual => "pdk-mutual",
        })
    }
}

impl Variant {
    /// Every variant.
    pub const ALL: [Self; 4] = [Self::Sauth, Self::Mutual, Self::PdkSauth, Self::PdkMutual];

    /// Its name as part of an identifier in a model.
    pub fn identifier(self) -> String {
        self.to_string().replace('-', "_")
    }

    /// Whether the client has the server's key beforehand.
    pub fn is_pdk(self) -> bool {
        matches!(self, Self::PdkSauth | Self::PdkMutual)
    }

    /// Whether the client is authenticated too.
    pub fn is_mutual(self) -> bool {
        matches!(self, Self::Mutual | Self::PdkMutual)
    }

    /// The variant that the run completed, if it completed.
    pub fn of(path: &Path) -> Option<Self> {
        let is_early = |event: &Event| matches!(event, Event::Accept(it) if it.key.name == "Ets");
        let pdk = since_fallback(path).any(is_early);
        let mutual = path
            .messages()
            .any(|it| it.kind() == Some("ServerKemCiphertext"));
        let mut all = Self::ALL.into_iter().filter(|_| path.is_complete());
        all.find(|variant| (variant.is_pdk(), variant.is_mutual()) == (pdk, mutual))
    }

    /// The variants that the run can still complete with the keys that it has. A key that leads to
    /// none counts for all, so that it does not escape every claim.
    pub fn ahead(at: &Position<'_>) -> Vec<Self> {
        let has_keys = (at.past.iter()).any(|entry| matches!(entry.event, Event::Accept(_)));
        let futures = at.futures().into_iter();
        let reached = Vec::from_iter(
            futures
                .filter(|future| !has_keys || fallback(future).is_none())
                .filter_map(|Path { entries, ending }| {
                    let entries = [at.past, &entries].concat();
                    Self::of(&Path { entries, ending })
                }),
        );
        let counts = |variant: &Self| reached.is_empty() || reached.contains(variant);
        Self::ALL.into_iter().filter(counts).collect()
    }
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
