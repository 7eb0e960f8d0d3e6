//! Our handshakes and rustls behind one interface, so that one driver times all.
//!
//! All use AES-128-GCM with SHA-256, a fresh ephemeral key, and no resumption.

pub mod ours;
pub mod tls;

use std::io::Write;

use anyhow::Result;
use kemtls::Kem;
use kemtls::pki::{Algorithms, SignatureAlgorithm};

use ours::{Parties, Variant};
use tls::{Exchange, Shape, Signature};

pub const SERVER_NAME: &str = "localhost";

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

/// The targets are for ML-KEM-768 alone, which is not the default.
const LEVEL_3: Option<Kem> = Some(Kem::MlKem768);

fn under(root: SignatureAlgorithm) -> Result<Parties> {
    Parties::new(Algorithms::new(kemtls::KemAlgorithm::MlKem768, root))
}

/// `sauth`, and the two kinds of TLS that the targets name.
pub fn main_three() -> Result<Vec<Box<dyn Stack>>> {
    let parties = under(SignatureAlgorithm::MlDsa65)?;
    Ok(vec![
        Box::new(parties.stack("ours, sauth", Variant::Sauth, LEVEL_3)?),
        tls::stack(Exchange::MlKem768, Signature::MlDsa65, Shape::Plain)?,
        tls::stack(Exchange::Hybrid, Signature::EcdsaP256, Shape::Plain)?,
    ])
}

/// Every variant at NIST's level 3, the default key shares, and the peers.
pub fn all() -> Result<Vec<Box<dyn Stack>>> {
    let (ml_dsa, ecdsa) = (
        under(SignatureAlgorithm::MlDsa65)?,
        under(SignatureAlgorithm::EcdsaP256)?,
    );
    let mut stacks: Vec<Box<dyn Stack>> = Vec::new();
    for variant in Variant::ALL {
        let name = format!("ours, {}", variant.name());
        stacks.push(Box::new(ml_dsa.stack(&name, variant, LEVEL_3)?));
    }
    stacks.extend([
        Box::new(ecdsa.stack("ours, sauth, ECDSA root", Variant::Sauth, LEVEL_3)?),
        Box::new(ml_dsa.stack("ours, sauth, X25519MLKEM768", Variant::Sauth, None)?),
        tls::stack(Exchange::MlKem768, Signature::MlDsa65, Shape::Plain)?,
        tls::stack(Exchange::MlKem768, Signature::MlDsa65, Shape::Mutual)?,
        tls::stack(Exchange::Hybrid, Signature::EcdsaP256, Shape::Plain)?,
    ]);
    Ok(stacks)
}

/// The nearest to the papers' TLS 1.3, as rustls has no ML-KEM-512. Then both protocols at level 3
/// with an intermediate CA, where the flight of TLS outgrows the congestion window.
pub fn beside_the_papers() -> Result<Vec<Box<dyn Stack>>> {
    let root = SignatureAlgorithm::MlDsa65;
    let parties = Parties::new(Algorithms {
        intermediate: Some(root),
        ..Algorithms::new(kemtls::KemAlgorithm::MlKem768, root)
    })?;
    Ok(vec![
        Box::new(parties.stack("ours, level 3 sauth, intermediate", Variant::Sauth, LEVEL_3)?),
        tls::stack(Exchange::MlKem768, Signature::MlDsa65, Shape::Intermediate)?,
        tls::stack(Exchange::MlKem768, Signature::MlDsa44, Shape::Plain)?,
        tls::stack(Exchange::MlKem768, Signature::MlDsa44, Shape::Intermediate)?,
    ])
}
