//! Recomputes each vector of a file from the inputs in that file.

use std::collections::HashMap;
use std::fmt;

use kemproof_vector_files::{Error, check_all, parse};
use kemtls_kem::Backend;

use crate::format::{File, Proof, Rejection, VERSION};
use crate::run::{Run, checksum};

/// How many vectors passed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Summary {
    /// The proofs that gave every expected value, and verified.
    pub proofs: usize,
    /// The bad inputs that were refused for the expected reason.
    pub rejections: usize,
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { proofs, rejections } = self;
        write!(
            f,
            "all vectors pass (proofs of possession: {proofs}, rejections: {rejections})"
        )
    }
}

/// Whether the JSON text has the field `proofs`, which a file of handshakes lacks.
pub fn is_file_of_proofs(json: &str) -> bool {
    parse::<serde_json::Value>(json, u64::MAX).is_ok_and(|file| file.get("proofs").is_some())
}

/// Runs every vector in the JSON text, and stops at the first that is wrong.
pub fn check(json: &str, backend: Backend) -> Result<Summary, Error> {
    let file: File = parse(json, VERSION)?;
    let runs: HashMap<&String, Run> = (file.proofs.iter())
        .map(
            |Proof { name, inputs, .. }| match Run::new(backend, inputs) {
                Ok(run) => Ok((name, run)),
                Err(cause) => Err(Error::failed(name, "inputs", cause)),
            },
        )
        .collect::<Result<_, Error>>()?;

    let proof = |Proof { name, inputs, .. }: &Proof| {
        let outcome = runs[name].outcome();
        let outcome = outcome.map_err(|cause| Error::failed(name, "inputs", cause))?;
        Ok((outcome, checksum(inputs)))
    };
    let rejection = |Rejection { name, inputs, .. }: &Rejection| {
        let failed = |cause: String| Error::failed(name, "inputs", cause);
        let base = (runs.get(&inputs.base))
            .ok_or_else(|| failed(format!("no proof is named {:?}", inputs.base)))?;
        let refusal = base.refusal(&inputs.changes).map_err(failed)?;
        Ok((refusal, checksum(inputs)))
    };
    let passed = check_all(&file.proofs, proof, &file.rejections, rejection)?;
    Ok(Summary {
        proofs: passed.handshakes,
        rejections: passed.rejections,
    })
}
