//! A certificate chain with its key.

use std::path::Path;

use kemtls::{Backend, Identity};

use crate::failure::{Result, bad_input};

pub fn load(backend: Backend, cert: &Path, key: &Path) -> Result<Identity> {
    let loaded = kemtls::pki::Identity::load(cert, key).map_err(bad_input)?;
    Identity::new(backend, &loaded).map_err(|error| bad_input(error).within(key.display()))
}
