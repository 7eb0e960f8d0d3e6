//! `kemtls pki`.

use std::time::SystemTime;

use kemtls::pki::{Algorithms, KemAlgorithm, Pki, SignatureAlgorithm, SigningIdentity};

use crate::arguments::{PkiArguments, ProtocolName};
use crate::failure::{Result, bad_input};
use crate::protocol::HISTORICAL;
use crate::{console, random};

pub fn run(arguments: &PkiArguments) -> Result {
    let &PkiArguments {
        ref dir,
        ref name,
        protocol,
        kem,
        signature,
        issuer,
        intermediate,
    } = arguments;
    if protocol == ProtocolName::Kemtls && signature.is_some() {
        return Err(bad_input(
            "--signature needs --protocol tls13 or bcns15: in KEMTLS, only a CA signs",
        ));
    }
    if protocol != ProtocolName::Kemtls && kem.is_some() {
        return Err(bad_input(
            "a certificate for tls13 or bcns15 has no KEM; use --signature in place of --kem",
        ));
    }
    let rsa = SignatureAlgorithm::Rsa;
    if protocol != ProtocolName::Bcns15
        && [signature, Some(issuer), intermediate].contains(&Some(rsa))
    {
        return Err(bad_input("rsa needs --protocol bcns15"));
    }
    let mut issuers = [issuer].into_iter().chain(intermediate);
    if let Some(issuer) = issuers.find(|issuer| issuer.stateful) {
        console::status(format_args!(
            "making a key of {issuer}, which takes a while; never copy it with its .state, nor restore that from a backup"
        ));
    }
    let written = match protocol {
        ProtocolName::Kemtls => {
            let algorithms = Algorithms {
                intermediate,
                ..Algorithms::new(kem.unwrap_or(KemAlgorithm::MlKem768), issuer)
            };
            generate(name, algorithms)?.write(dir)
        }
        ProtocolName::Tls13 => {
            let leaves = signature.unwrap_or(SignatureAlgorithm::MlDsa65);
            generate_signers(name, leaves, issuer, intermediate)?.write(dir)
        }
        ProtocolName::Bcns15 => {
            let leaf = signature.unwrap_or(SignatureAlgorithm::EcdsaP256);
            if ![rsa, SignatureAlgorithm::EcdsaP256].contains(&leaf) {
                return Err(bad_input("for bcns15, --signature is rsa or ecdsa-p256"));
            }
            console::status(HISTORICAL);
            generate_signers(name, leaf, issuer, intermediate)?.write_without_client(dir)
        }
    };
    for path in written.map_err(bad_input)? {
        console::status(format_args!("wrote {}", path.display()));
    }
    Ok(())
}

/// A PKI from the system's randomness and clock.
pub fn generate(name: &str, algorithms: Algorithms) -> Result<Pki> {
    let seed = random::bytes()?;
    Pki::generate_with(name, algorithms, SystemTime::now(), &seed).map_err(bad_input)
}

/// The same for TLS 1.3 and BCNS15.
pub fn generate_signers(
    name: &str,
    leaves: SignatureAlgorithm,
    root: SignatureAlgorithm,
    intermediate: Option<SignatureAlgorithm>,
) -> Result<Pki<SigningIdentity>> {
    let (now, seed) = (SystemTime::now(), random::bytes()?);
    Pki::generate_signers(name, leaves, root, intermediate, now, &seed).map_err(bad_input)
}
