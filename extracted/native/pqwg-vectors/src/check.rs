//! Recomputes each vector of a file from the inputs in that file.

use kemproof_vector_files::{Error, Summary, check_all, compare, parse};
use pqwg::spec::bytes::Crypto;
use pqwg::{Identity, Native};

use crate::format::{File, Handshake, Keys, Rejection, VERSION};
use crate::run::{Identities, Run, checksum, secret};

/// Runs every vector in the JSON text, and stops at the first that is wrong.
pub fn check(json: &str) -> Result<Summary, Error> {
    let file: File = parse(json, VERSION)?;
    let identities: Identities = (file.identities.iter())
        .map(|(name, keys)| Ok((name.clone(), identity(name, keys)?)))
        .collect::<Result<_, Error>>()?;

    let handshake = |vector: &Handshake| {
        let name = &vector.name;
        let outcome = Run::start(&identities, &vector.inputs).and_then(Run::finish);
        let outcome = outcome.map_err(|cause| Error::failed(name, "inputs", cause))?;
        // The first wrong value says more than the first wrong datagram.
        let values = &vector.expected.values;
        compare(name, "expected.values", values, &outcome.values)?;
        Ok((outcome, checksum(&vector.inputs)))
    };
    let rejection = |vector: &Rejection| {
        let (name, inputs) = (&vector.name, &vector.inputs);
        let failed = |cause: String| Error::failed(name, "inputs", cause);
        let base = (file.handshakes.iter())
            .find(|handshake| handshake.name == inputs.handshake)
            .ok_or_else(|| failed(format!("no handshake is named {:?}", inputs.handshake)))?;
        let run = Run::start(&identities, &base.inputs).map_err(failed)?;
        let refusal = run.intrude(inputs, &base.expected).map_err(failed)?;
        Ok((refusal, checksum(inputs)))
    };
    check_all(&file.handshakes, handshake, &file.rejections, rejection)
}

fn identity(name: &str, keys: &Keys) -> Result<Identity, Error> {
    let read = |field, hex| secret(field, hex).map_err(|e| Error::failed(name, "identities", e));
    let identity = Identity::from_seed(&read("seed", &keys.seed)?, read("sigma", &keys.sigma)?);
    let hash = Native.hash(&[identity.public_key().as_ref()]);
    compare(name, "spk_hash", &keys.spk_hash, &hash.as_slice().into())?;
    Ok(identity)
}
