//! An executable specification of KEMTLS.
//!
//! [`handshake`] is the protocol. It is generic over its values, and can look at one only through
//! the checks of [`handshake::Primitives`], so it runs on bytes and on symbolic terms alike.
//! [`bytes`] is the layer below: the encoding, and a whole connection over the records of [`tls_spec`].
//!
//! There is no I/O and no clock here, and all randomness is passed in.

#![no_std]
#![deny(
    clippy::arithmetic_side_effects,
    clippy::as_conversions,
    clippy::expect_used,
    clippy::indexing_slicing,
    clippy::panic,
    clippy::todo,
    clippy::unimplemented,
    clippy::unreachable,
    clippy::unwrap_used
)]

extern crate alloc;

pub mod algorithms;
pub mod bytes;
pub mod error;
pub mod handshake;

pub use tls_spec as tls;
