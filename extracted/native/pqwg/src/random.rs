//! The operating system's generator.

use std::io;

use pqwg_spec::bytes::{Draw, Random, Secret};
use zeroize::Zeroizing;

/// The operating system's generator. It panics if that fails after it has once worked.
pub struct SystemRandom(());

impl SystemRandom {
    /// Fails if the system has no generator.
    pub fn new() -> io::Result<Self> {
        secret().map(|_| Self(()))
    }
}

impl Random for SystemRandom {
    fn fill(&mut self, _: Draw, bytes: &mut [u8]) {
        getrandom::fill(bytes).expect("the system's random generator has stopped working");
    }
}

pub fn secret() -> io::Result<Secret> {
    let mut bytes = Zeroizing::new([0; 32]);
    getrandom::fill(bytes.as_mut_slice())
        .map_err(|error| io::Error::other(format!("the system gives no randomness: {error}")))?;
    Ok(bytes.into())
}
