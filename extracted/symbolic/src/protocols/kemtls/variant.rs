//! Which variant a run is of.

use std::fmt::{self, Display, Formatter};

use crate::core::{Event, Path};
use crate::protocols::tls::{self, since_fallback};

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
        path.is_complete().then(|| tls::Variant::with(pdk, mutual))
    }
}

impl tls::Variant for Variant {
    const ALL: [Self; 4] = Self::ALL;

    fn holds_server_chain(self) -> bool {
        self.is_pdk()
    }

    fn is_mutual(self) -> bool {
        self.is_mutual()
    }

    fn of(path: &Path) -> Option<Self> {
        Self::of(path)
    }
}
