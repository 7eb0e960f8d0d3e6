//! Real signatures for the specification. The KEMs are those of KEMTLS.

use std::sync::Arc;

use kemtls_algorithms::{KemAlgorithm, SignatureAlgorithm, SigningKey};
use kemtls_pki::TrustAnchors;
use kemtls_spec::bytes::{Chain, Notices};
use tls13_spec::bytes::Crypto;
use tls13_spec::handshake::CertifiedKey;

use super::{Error, Scheme};
use crate::{Alert, Kem, Native, Role};

pub fn scheme(algorithm: SignatureAlgorithm) -> Scheme {
    Scheme(algorithm.scheme_name)
}

impl Crypto for Native {
    type SigningKey = Arc<SigningKey>;

    fn groups() -> impl Iterator<Item = (Kem, u16)> {
        (KemAlgorithm::ALL.into_iter()).filter_map(|one| Some((one.kem, one.group.ok()?)))
    }

    fn schemes() -> impl Iterator<Item = (Scheme, u16)> {
        SignatureAlgorithm::for_handshakes().map(|one| (scheme(one), one.scheme))
    }

    fn sign(&self, key: &Arc<SigningKey>, content: &[u8]) -> Result<Vec<u8>, Error> {
        key.sign(content, &mut Vec::new())
            .map_err(|cause| Error::refused(Alert::INTERNAL_ERROR, format!("cannot sign: {cause}")))
    }

    fn verify(&self, key: &CertifiedKey<Vec<u8>>, content: &[u8], signature: &[u8]) -> bool {
        SignatureAlgorithm::for_handshakes()
            .any(|one| scheme(one) == key.scheme && one.verifies(&key.key, content, signature))
    }

    fn verify_chain(&self, owner: Role, chain: &Chain) -> Result<CertifiedKey<Vec<u8>>, Error> {
        let (sent, known) = (
            TrustAnchors::verify_signer,
            TrustAnchors::verify_known_signer,
        );
        let leaf = self.check_chain(owner, chain, sent, known);
        let leaf = leaf.map_err(crate::Error::without_step)?;
        Ok(CertifiedKey {
            scheme: scheme(leaf.algorithm),
            key: leaf.key,
        })
    }

    fn notices(&self) -> Notices {
        self.notices.clone()
    }
}
