//! Chooses the inputs of the vectors, and runs them.

mod forge;
mod handshakes;
mod inputs;
mod rejections;

use kemtls::Backend;

use crate::format::{File, Handshake, Rejection, VERSION};
use crate::party::Context;
use crate::{Error, run};

/// The JSON text of the vectors. It is the same on every run, and on both backends.
pub fn generate(backend: Backend) -> Result<String, Error> {
    let credentials = inputs::credentials()?;
    let context = |vector| Context::new(vector, &credentials, backend);

    let mut handshakes = Vec::new();
    for (name, description, configure) in handshakes::CASES {
        let mut inputs = inputs::handshake(name);
        configure(&mut inputs.client, &mut inputs.server);
        inputs::add_seeds(name, &mut inputs.client);
        handshakes.push(Handshake {
            name: name.to_owned(),
            description: description.to_owned(),
            inputs_sha256: Some(context(name).handshake_checksum(&inputs)?),
            expected: run::handshake(context(name), &inputs)?,
            inputs,
        });
    }

    let mut rejections = Vec::new();
    for case in rejections::CASES {
        let context = context(case.name);
        let inputs = forge::inputs(context, case, &handshakes)?;
        let expected = run::rejection(context, &inputs)?;
        if expected.alert_code != case.alert.0 {
            let cause = format!(
                "it must be {}, but the specification sends {}",
                case.alert, expected.alert
            );
            return Err(context.failed("expected.alert", cause));
        }
        rejections.push(Rejection {
            name: case.name.to_owned(),
            description: case.description.to_owned(),
            basis: case.basis.to_owned(),
            inputs_sha256: Some(context.rejection_checksum(&inputs)?),
            inputs,
            expected,
        });
    }

    let file = File {
        version: VERSION,
        credentials,
        handshakes,
        rejections,
    };
    let json =
        serde_json::to_string_pretty(&file).map_err(|error| Error::failed("all", "JSON", error))?;
    Ok(json + "\n")
}
