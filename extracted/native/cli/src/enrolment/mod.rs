//! `kemtls request`, `challenge`, `answer` and `issue`. `docs/guide/enrolment.md` is their manual.

pub mod arguments;
pub mod authority;
pub mod holder;
mod state_file;

use std::path::Path;

use kemtls::pki::{NewFile, REQUEST_LABEL, Request, create_all, load_object};
use kemtls_enrolment::Error;

use crate::console;
use crate::failure::{Failure, Result, bad_input, failed};

pub fn refusal(error: Error) -> Failure {
    if error.is_bad_input() {
        bad_input(error)
    } else {
        failed(error)
    }
}

/// The one object with this label in a file.
fn read<T, E: std::error::Error>(
    path: &Path,
    label: &'static str,
    parse: impl FnOnce(&[u8]) -> std::result::Result<T, E>,
) -> Result<T> {
    let der = load_object(path, label).map_err(bad_input)?;
    parse(&der).map_err(|error| bad_input(error).within(path.display()))
}

fn read_request(path: &Path) -> Result<Request> {
    read(path, REQUEST_LABEL, Request::from_der)
}

/// Writes all of the files or none.
fn write(files: &[NewFile]) -> Result {
    create_all(files).map_err(bad_input)?;
    for file in files {
        console::status(format_args!("wrote {}", file.path.display()));
    }
    Ok(())
}
