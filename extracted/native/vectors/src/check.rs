//! Recomputes each vector of a file from the inputs in that file.

use kemproof_vector_files::{Summary, check_names, compare};
use kemtls::Backend;

use crate::format::{File, Hex, VERSION};
use crate::party::Context;
use crate::{Error, run};

/// Runs every vector in the JSON text, and stops at the first that is wrong.
pub fn check(json: &str, backend: Backend) -> Result<Summary, Error> {
    let file = parse(json)?;
    let credentials = &file.credentials;
    for vector in &file.handshakes {
        let context = Context {
            vector: &vector.name,
            credentials,
            backend,
        };
        let mut outcome = run::handshake(context, &vector.inputs)?;
        for flight in &mut outcome.flights {
            as_listed(file.version, &mut flight.bytes);
        }
        compare(context.vector, "expected", &vector.expected, &outcome)?;
        if let Some(checksum) = &vector.inputs_sha256 {
            compare(
                context.vector,
                "inputs_sha256",
                checksum,
                &context.handshake_checksum(&vector.inputs)?,
            )?;
        }
    }
    for vector in &file.rejections {
        let context = Context {
            vector: &vector.name,
            credentials,
            backend,
        };
        let mut refusal = run::rejection(context, &vector.inputs)?;
        as_listed(file.version, &mut refusal.written);
        compare(context.vector, "expected", &vector.expected, &refusal)?;
        if let Some(checksum) = &vector.inputs_sha256 {
            compare(
                context.vector,
                "inputs_sha256",
                checksum,
                &context.rejection_checksum(&vector.inputs)?,
            )?;
        }
    }
    Ok(Summary {
        handshakes: file.handshakes.len(),
        rejections: file.rejections.len(),
    })
}

/// Version 1 does not list the ChangeCipherSpec that follows the record of a ServerHello.
fn as_listed(version: u64, Hex(written): &mut Hex) {
    const CHANGE_CIPHER_SPEC: [u8; 6] = [20, 3, 3, 0, 1, 1];
    if let (1, &[22, _, _, high, low, ..]) = (version, written.as_slice()) {
        let end = 5 + usize::from(u16::from_be_bytes([high, low]));
        if written[end..].starts_with(&CHANGE_CIPHER_SPEC) {
            written.drain(end..end + CHANGE_CIPHER_SPEC.len());
        }
    }
}

fn parse(json: &str) -> Result<File, Error> {
    let file: File = kemproof_vector_files::parse(json, VERSION)?;
    let handshakes = file.handshakes.iter().map(|vector| &vector.name);
    check_names(handshakes.chain(file.rejections.iter().map(|vector| &vector.name)))?;
    Ok(file)
}
