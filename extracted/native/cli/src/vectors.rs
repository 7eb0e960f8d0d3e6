//! `kemtls vectors`.

use std::fs::File;
use std::path::Path;

use kemtls::pki::SignatureAlgorithm;
use kemtls::{Backend, KemAlgorithm};
use kemtls_vectors::Choice;

use crate::arguments::{BACKENDS, VectorAlgorithms, VectorsCommand};
use crate::failure::{Result, bad_input, failed};
use crate::{console, files};

pub fn run(command: &VectorsCommand) -> Result {
    match command {
        VectorsCommand::Generate {
            out,
            backend,
            algorithms,
        } => generate(out.as_deref(), *backend, algorithms),
        VectorsCommand::Check {
            file: None,
            backend,
        } => check(kemtls_vectors::COMMITTED, "the built-in vectors", *backend),
        VectorsCommand::Check {
            file: Some(path),
            backend,
        } => check(
            &files::read_text(path)?,
            &path.display().to_string(),
            *backend,
        ),
    }
}

fn generate(out: Option<&Path>, backend: Backend, algorithms: &VectorAlgorithms) -> Result {
    let json = match (algorithms.ephemeral, algorithms.kem, algorithms.issuer) {
        (None, None, None) => kemtls_vectors::generate(backend),
        (ephemeral, kem, issuer) => {
            let choice = Choice {
                ephemeral: ephemeral.unwrap_or(KemAlgorithm::MlKem768),
                long_term: kem.unwrap_or(KemAlgorithm::MlKem768),
                issuer: issuer.unwrap_or(SignatureAlgorithm::MlDsa65),
            };
            kemtls_vectors::generate_for(choice, backend)
        }
    };
    let json = json.map_err(failed)?;
    let Some(path) = out else {
        return console::write(json.as_bytes());
    };
    files::write_new(path, File::options(), json.as_bytes())
}

fn check(json: &str, source: &str, only: Option<Backend>) -> Result {
    if bcns15_vectors::is_file_of_bcns15(json) {
        return match bcns15_vectors::check(json) {
            Ok(summary) => console::print(format_args!("bcns15: {summary}\n")),
            Err(error) if error.is_bad_input() => Err(bad_input(error).within(source)),
            Err(error) => Err(failed(error).within(source)),
        };
    }
    let run = if kemtls_pop_vectors::is_file_of_proofs(json) {
        |json, backend| kemtls_pop_vectors::check(json, backend).map(|summary| summary.to_string())
    } else if kemtls_enrolment_vectors::is_file_of_enrolments(json) {
        |json, backend| {
            kemtls_enrolment_vectors::check(json, backend).map(|summary| summary.to_string())
        }
    } else {
        |json, backend| kemtls_vectors::check(json, backend).map(|summary| summary.to_string())
    };
    for &(name, backend) in BACKENDS {
        if only.is_some_and(|only| only != backend) {
            continue;
        }
        match run(json, backend) {
            Ok(summary) => console::print(format_args!("{name}: {summary}\n"))?,
            Err(error) if error.is_bad_input() => return Err(bad_input(error).within(source)),
            Err(error) => {
                return Err(failed(error).within(format_args!("{source}, on the {name} backend")));
            }
        }
    }
    Ok(())
}
