//! `kemtls pki`.

use std::time::SystemTime;

use kemtls::pki::{Pki, SignatureAlgorithm};
use kemtls::{Kem, parameter_set};

use crate::arguments::PkiArguments;
use crate::failure::{Result, bad_input};
use crate::{console, random};

pub fn run(arguments: &PkiArguments) -> Result {
    let pki = generate(&arguments.name, arguments.kem, arguments.issuer)?;
    for path in pki.write(&arguments.dir).map_err(bad_input)? {
        console::status(format_args!("wrote {}", path.display()));
    }
    Ok(())
}

/// A PKI from the system's randomness and clock.
pub fn generate(name: &str, kem: Kem, issuer: SignatureAlgorithm) -> Result<Pki> {
    let seed = random::bytes()?;
    Pki::generate(name, parameter_set(kem), issuer, SystemTime::now(), &seed).map_err(bad_input)
}
