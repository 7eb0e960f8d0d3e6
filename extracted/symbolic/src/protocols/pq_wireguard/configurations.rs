//! The settings that are extracted.

use pqwg_spec::handshake::{Profile, Role as Side};

use super::backend::other;
use super::mutants::mutated;
use super::{Stored, names, of_role, spk, trace_initiator, trace_responder};
use crate::core::mutation::Mutant;
use crate::core::{Role, Term, TraceError};

/// What two peers have agreed on beforehand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Setting {
    /// The profile.
    pub profile: Profile,
    /// Whether they have configured a pre-shared key. If not, they take the default one.
    pub configured_psk: bool,
}

impl Setting {
    /// All four.
    pub fn all() -> impl Iterator<Item = Self> {
        Profile::ALL.into_iter().flat_map(|profile| {
            [true, false].map(|configured_psk| Self {
                profile,
                configured_psk,
            })
        })
    }

    /// The kind of its pre-shared key, as the claims call it.
    pub fn mode(self) -> &'static str {
        if self.configured_psk {
            "secret"
        } else {
            "default"
        }
    }

    /// The pre-shared key that a run is given.
    pub fn psk(self) -> Option<Term> {
        self.configured_psk.then(|| Term::given("psk"))
    }

    /// One side in this setting. It is given its own `ssk` and `σ`, and its peer's `spk`. Then come
    /// the pre-shared key if one is configured, and an initiator's timestamp.
    pub fn trace(self, side: Side) -> Result<Role, TraceError> {
        self.role(side, None)
    }

    /// The same in a mutant, if one is given.
    pub fn role(self, side: Side, mutant: Option<&Mutant>) -> Result<Role, TraceError> {
        let (tree, timestamp) = match side {
            Side::Initiator => (trace_initiator(self)?, Some(Term::given("timestamp"))),
            Side::Responder => (trace_responder(self, Stored::Unknown)?, None),
        };
        let tree = mutated(tree, mutant);
        let own = ["ssk", "sigma"].map(|stem| Term::given(of_role(stem, side)));
        let shared = [Some(spk(other(side))), self.psk(), timestamp];
        let (profile, mode) = (self.profile, self.mode());
        Ok(Role {
            name: format!(
                "{profile:?}{}{}{side:?}",
                mode[..1].to_uppercase(),
                &mode[1..]
            ),
            summary: format!(
                "The {} in the {} profile, with a {mode} pre-shared key.",
                format!("{side:?}").to_lowercase(),
                profile.name(),
            ),
            parameters: own
                .into_iter()
                .chain(shared.into_iter().flatten())
                .collect(),
            names: names(&tree),
            tree,
        })
    }
}
