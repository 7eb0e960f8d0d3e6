//! RSA with the padding of PKCS #1 v1.5. Only BCNS15 takes it, so it is not in the list of issuers.

use aws_lc_rs::encoding::AsDer;
use aws_lc_rs::rand::SystemRandom;
use aws_lc_rs::rsa::KeySize;
use aws_lc_rs::signature::{KeyPair, RSA_PKCS1_SHA256, RsaKeyPair};
use const_oid::db::rfc5912::SHA_256_WITH_RSA_ENCRYPTION;
use webpki::aws_lc_rs as verifiers;

use crate::signature::Verify;
use crate::{NewKey, SignatureAlgorithm, SignatureDescription, SigningKey};

impl SignatureAlgorithm {
    /// RSA of 2048 to 8192 bits. A new key has 3072, and comes from the system's randomness and not
    /// from the seed. New certificates use SHA-256.
    #[expect(non_upper_case_globals, reason = "it is used like a variant")]
    pub const Rsa: Self = Self(&SignatureDescription {
        name: "rsa",
        title: "RSA",
        scheme_name: "rsa_pkcs1_sha256",
        scheme: 0x0401,
        oid: SHA_256_WITH_RSA_ENCRYPTION,
        curve: None,
        stateful: false,
        generate: |_| generate(),
        read: |der| {
            let key = RsaKeyPair::from_pkcs8(der).or_else(|_| RsaKeyPair::from_der(der));
            key.ok().map(signing_key)
        },
        // An identifier's parameters may be NULL or absent (RFC 4055, section 5).
        verify: Verify::Library(&[
            verifiers::RSA_PKCS1_2048_8192_SHA256,
            verifiers::RSA_PKCS1_2048_8192_SHA384,
            verifiers::RSA_PKCS1_2048_8192_SHA512,
            verifiers::RSA_PKCS1_2048_8192_SHA256_ABSENT_PARAMS,
            verifiers::RSA_PKCS1_2048_8192_SHA384_ABSENT_PARAMS,
            verifiers::RSA_PKCS1_2048_8192_SHA512_ABSENT_PARAMS,
        ]),
    });
}

fn generate() -> Option<NewKey> {
    let key = RsaKeyPair::generate(KeySize::Rsa3072).ok()?;
    Some(NewKey {
        pkcs8: key.as_der().ok()?.as_ref().to_vec().into(),
        key: signing_key(key),
        state: Vec::new(),
    })
}

fn signing_key(key: RsaKeyPair) -> SigningKey {
    let public = key.public_key().as_ref().to_vec();
    SigningKey::stateless(&public, move |message| {
        let mut signature = vec![0; key.public_modulus_len()];
        let signed = key.sign(
            &RSA_PKCS1_SHA256,
            &SystemRandom::new(),
            message,
            &mut signature,
        );
        signed.ok().map(|()| signature)
    })
}
