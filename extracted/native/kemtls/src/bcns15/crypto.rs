//! ECDH, signatures and certificates for the specification.

use std::sync::Arc;

use aws_lc_rs::agreement::{self, ECDH_P256, PrivateKey};
use bcns15_spec::bytes::{Chain, Crypto};
use bcns15_spec::handshake::CertifiedKey;
use kemtls_algorithms::{SignatureAlgorithm, SigningKey};
use kemtls_pki::{TrustAnchors, VerifyingKey};

use super::{Error, Scheme};
use crate::{Alert, Native, Role, Secret};

pub fn algorithm(scheme: Scheme) -> SignatureAlgorithm {
    match scheme {
        Scheme::Rsa => SignatureAlgorithm::Rsa,
        Scheme::Ecdsa => SignatureAlgorithm::EcdsaP256,
    }
}

pub fn scheme(of: SignatureAlgorithm) -> Option<Scheme> {
    Scheme::ALL.into_iter().find(|&one| algorithm(one) == of)
}

/// A leaf's key, as the specification takes it.
pub fn certified(leaf: VerifyingKey) -> Result<CertifiedKey<Vec<u8>>, Error> {
    let unsupported = Error::refused(
        Alert::UNSUPPORTED_CERTIFICATE,
        "no suite has the leaf's key",
    );
    Ok(CertifiedKey {
        scheme: scheme(leaf.algorithm).ok_or(unsupported)?,
        key: leaf.key,
    })
}

impl Crypto for Native {
    type Scalar = PrivateKey;
    type SigningKey = Arc<SigningKey>;

    fn generate_point(&self, seed: &Secret) -> Result<(Vec<u8>, PrivateKey), Error> {
        // The seed's second half serves if its first is out of range.
        let pair = seed.expose().chunks(32).find_map(|candidate| {
            let scalar = PrivateKey::from_private_key(&ECDH_P256, candidate).ok()?;
            Some((scalar.compute_public_key().ok()?.as_ref().to_vec(), scalar))
        });
        pair.ok_or(Error::refused(
            Alert::INTERNAL_ERROR,
            "the seed of ECDH holds no scalar",
        ))
    }

    fn agree(&self, scalar: PrivateKey, point: &[u8]) -> Result<Secret, Error> {
        let bad = Error::refused(
            Alert::ILLEGAL_PARAMETER,
            "the peer's share is not an uncompressed point of P-256",
        );
        // The library would take other forms too.
        if !point.starts_with(&[4]) {
            return Err(bad);
        }
        let theirs = agreement::UnparsedPublicKey::new(&ECDH_P256, point);
        agreement::agree(&scalar, theirs, bad, |secret| {
            Ok(self.shared(point, Secret::new(secret)))
        })
    }

    fn verify_chain(&self, chain: &Chain) -> Result<CertifiedKey<Vec<u8>>, Error> {
        let verify = TrustAnchors::verify_classical_signer;
        let leaf = self.check_chain(Role::Server, chain, verify, verify);
        certified(leaf.map_err(crate::Error::without_step)?)
    }

    fn sign(&self, key: &Arc<SigningKey>, content: &[u8]) -> Result<Vec<u8>, Error> {
        tls13_spec::bytes::Crypto::sign(self, key, content).map_err(tls13_spec::Error::without_step)
    }

    fn verify(&self, key: &CertifiedKey<Vec<u8>>, content: &[u8], signature: &[u8]) -> bool {
        algorithm(key.scheme).verifies(&key.key, content, signature)
    }

    fn exchanged(&self, reply: [&[u8]; 2], key: &Secret) {
        if self.log.is_some() {
            self.shared(&reply.concat(), key.clone());
        }
    }

    fn asks_for_receipt(&self) -> bool {
        self.notices.receipt
    }
}
