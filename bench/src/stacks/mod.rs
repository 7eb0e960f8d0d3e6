//! KEMTLS and TLS 1.3 behind one interface, so that one driver times both.
//!
//! Each chain is a leaf that the root signed. Both use AES-128-GCM with SHA-256, a fresh ephemeral
//! key, and no resumption.

pub mod ours;
pub mod tls;

use std::io::Write;

use anyhow::Result;
use kemtls::Kem;
use kemtls::pki::SignatureAlgorithm;

use ours::Variant;
use tls::{Exchange, Signature};

const SERVER_NAME: &str = "localhost";

/// One side of a connection, with no I/O of its own.
pub trait Side {
    /// Takes bytes from the peer, and hands on the data in them.
    fn receive(&mut self, bytes: &[u8], data: &mut dyn FnMut(&[u8])) -> Result<()>;
    fn send(&mut self, data: &[u8]) -> Result<()>;
    /// Writes all that waits for the peer.
    fn flush(&mut self, wire: &mut dyn Write) -> Result<()>;
    fn can_send(&self) -> bool;
    /// For a client, the server is then explicitly authenticated.
    fn is_connected(&self) -> bool;
}

/// A client and a server that fit each other.
pub trait Stack: Sync {
    fn name(&self) -> &str;
    fn client(&self) -> Result<Box<dyn Side>>;
    fn server(&self) -> Result<Box<dyn Side>>;
}

/// `sauth`, and the two kinds of TLS that the targets name.
pub fn main_three() -> Result<Vec<Box<dyn Stack>>> {
    Ok(vec![
        ours::stack(Variant::Sauth, Kem::MlKem768, SignatureAlgorithm::MlDsa65)?,
        tls::stack(Exchange::MlKem768, Signature::MlDsa65, false)?,
        tls::stack(Exchange::Hybrid, Signature::EcdsaP256, false)?,
    ])
}

/// Every variant at NIST's level 3, and the peers.
pub fn all() -> Result<Vec<Box<dyn Stack>>> {
    let mut stacks = Vec::new();
    for variant in Variant::ALL {
        stacks.push(ours::stack(
            variant,
            Kem::MlKem768,
            SignatureAlgorithm::MlDsa65,
        )?);
    }
    stacks.extend([
        ours::stack(Variant::Sauth, Kem::MlKem768, SignatureAlgorithm::EcdsaP256)?,
        tls::stack(Exchange::MlKem768, Signature::MlDsa65, false)?,
        tls::stack(Exchange::MlKem768, Signature::MlDsa65, true)?,
        tls::stack(Exchange::Hybrid, Signature::EcdsaP256, false)?,
    ]);
    Ok(stacks)
}

/// The nearest to the papers' choice, which is level 1. rustls has no ML-KEM-512.
pub fn as_in_the_papers() -> Result<Vec<Box<dyn Stack>>> {
    let mut stacks = Vec::new();
    for variant in Variant::ALL {
        stacks.push(ours::stack(
            variant,
            Kem::MlKem512,
            SignatureAlgorithm::MlDsa44,
        )?);
    }
    stacks.push(tls::stack(Exchange::MlKem768, Signature::MlDsa44, false)?);
    Ok(stacks)
}
