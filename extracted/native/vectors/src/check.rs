//! Recomputes each vector of a file from the inputs in that file.

use kemproof_vector_files::{Summary, check_all, parse};
use kemtls::Backend;

use crate::format::{File, Handshake, Hex, Rejection, VERSION};
use crate::party::Context;
use crate::{Error, run};

/// Runs every vector in the JSON text, and stops at the first that is wrong.
pub fn check(json: &str, backend: Backend) -> Result<Summary, Error> {
    let file: File = parse(json, VERSION)?;
    let handshake = |vector: &Handshake| {
        let context = Context::new(&vector.name, &file.credentials, backend);
        let mut outcome = run::handshake(context, &vector.inputs)?;
        for flight in &mut outcome.flights {
            as_listed(file.version, &mut flight.bytes);
        }
        Ok((outcome, context.handshake_checksum(&vector.inputs)?))
    };
    let rejection = |vector: &Rejection| {
        let context = Context::new(&vector.name, &file.credentials, backend);
        let mut refusal = run::rejection(context, &vector.inputs)?;
        as_listed(file.version, &mut refusal.written);
        Ok((refusal, context.rejection_checksum(&vector.inputs)?))
    };
    check_all(&file.handshakes, handshake, &file.rejections, rejection)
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
