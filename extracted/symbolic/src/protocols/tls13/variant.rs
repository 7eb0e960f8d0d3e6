//! Which variant a run is of.

use std::fmt::{self, Display, Formatter};

use crate::core::Path;
use crate::protocols::tls;

/// The four variants of TLS 1.3's full handshake.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Variant {
    /// The server signs.
    Sauth,
    /// Both sides sign.
    Mutual,
    /// `sauth`, with the server's certificate cached.
    CachedSauth,
    /// `mutual`, with the server's certificate cached.
    CachedMutual,
}

impl Display for Variant {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Sauth => "sauth",
            Self::Mutual => "mutual",
            Self::CachedSauth => "cached-sauth",
            Self::CachedMutual => "cached-mutual",
        })
    }
}

impl tls::Variant for Variant {
    const ALL: [Self; 4] = [
        Self::Sauth,
        Self::Mutual,
        Self::CachedSauth,
        Self::CachedMutual,
    ];

    fn holds_server_chain(self) -> bool {
        matches!(self, Self::CachedSauth | Self::CachedMutual)
    }

    fn is_mutual(self) -> bool {
        matches!(self, Self::Mutual | Self::CachedMutual)
    }

    fn of(path: &Path) -> Option<Self> {
        let count = |kind| path.messages().filter(|it| it.kind() == Some(kind)).count();
        let (cached, mutual) = (
            count("CachedCertificate") > 0,
            count("CertificateVerify") > 1,
        );
        path.is_complete().then(|| Self::with(cached, mutual))
    }
}
