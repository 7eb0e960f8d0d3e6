//! The chains of BCNS15, whose leaves have RSA or ECDSA.

use der::asn1::UintRef;
use x509_cert::spki::SubjectPublicKeyInfoOwned;

use super::*;
use crate::algorithm::of_signing_key;

/// No chain check uses a leaf's key, so any number will do as a modulus.
fn key(algorithm: SignatureAlgorithm, bits: usize) -> SubjectPublicKeyInfoOwned {
    let modulus = vec![0xff; bits / 8];
    let numbers = [&modulus[..], &[1, 0, 1]].map(|number| UintRef::new(number).unwrap());
    SubjectPublicKeyInfoOwned {
        algorithm: of_signing_key(algorithm),
        subject_public_key: BitString::from_bytes(&numbers.to_vec().to_der().unwrap()).unwrap(),
    }
}

fn outcome(
    issuer: SignatureAlgorithm,
    key: SubjectPublicKeyInfoOwned,
    usage: KeyUsages,
) -> Result<VerifyingKey, ChainError> {
    let root = authority(SUBJECTS[ROOT], issuer, 1);
    let mut leaf = draft_leaf(&root);
    leaf.public_key = key;
    leaf.set(true, &KeyUsage(usage.into())).unwrap();
    let anchors = TrustAnchors::from_der(&[certify(&root, &root)])?;
    let chain = [root.sign(leaf).unwrap()];
    if issuer == SignatureAlgorithm::Rsa {
        let error = anchors.verify_signer(&chain, SERVER, at(NOW)).unwrap_err();
        assert!(
            matches!(error, ChainError::UnsupportedSignature { .. }),
            "{error}"
        );
    }
    anchors.verify_classical_signer(&chain, SERVER, at(NOW))
}

#[test]
fn a_leaf_needs_a_key_of_a_suite_that_may_sign() {
    use KeyUsages::{DigitalSignature, KeyAgreement, KeyEncipherment};
    use SignatureAlgorithm as S;
    for (algorithm, bits, usage, words) in [
        (S::Rsa, 2048, DigitalSignature, None),
        (S::Rsa, 8192, DigitalSignature, None),
        (S::EcdsaP256, 512, DigitalSignature, None),
        (
            S::Rsa,
            2048,
            KeyEncipherment,
            Some("lacks digitalSignature"),
        ),
        (
            S::EcdsaP256,
            512,
            KeyAgreement,
            Some("lacks digitalSignature"),
        ),
        (S::Rsa, 2040, DigitalSignature, Some("RSA of 2040 bits")),
        (S::Rsa, 8200, DigitalSignature, Some("RSA of 8200 bits")),
        (
            S::EcdsaP384,
            512,
            DigitalSignature,
            Some("secp384r1, but a BCNS15 leaf"),
        ),
        (
            S::MlDsa44,
            512,
            DigitalSignature,
            Some("ML-DSA-44, but a BCNS15 leaf"),
        ),
    ] {
        match (outcome(S::EcdsaP256, key(algorithm, bits), usage), words) {
            (Ok(key), None) => assert_eq!(key.algorithm, algorithm),
            (Err(error), Some(words)) => assert_refused(Err(error), 43, words),
            other => panic!("{other:?}"),
        }
    }
}

#[test]
fn only_here_may_an_issuer_have_rsa() {
    let leaf = key(SignatureAlgorithm::EcdsaP256, 512);
    outcome(SignatureAlgorithm::Rsa, leaf, KeyUsages::DigitalSignature).unwrap();
}
