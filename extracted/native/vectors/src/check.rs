//! Recomputes each vector of a file from the inputs in that file.

use kemproof_vector_files::{Summary, check_names, compare};
use kemtls::Backend;

use crate::format::{File, VERSION};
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
        compare(
            context.vector,
            "expected",
            &vector.expected,
            &run::handshake(context, &vector.inputs)?,
        )?;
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
        compare(
            context.vector,
            "expected",
            &vector.expected,
            &run::rejection(context, &vector.inputs)?,
        )?;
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

fn parse(json: &str) -> Result<File, Error> {
    let file: File = kemproof_vector_files::parse(json, VERSION)?;
    let handshakes = file.handshakes.iter().map(|vector| &vector.name);
    check_names(handshakes.chain(file.rejections.iter().map(|vector| &vector.name)))?;
    Ok(file)
}
