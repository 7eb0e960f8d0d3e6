//! An executable specification of enrolment: how a KEM key, which cannot sign a request, gets a
//! certificate.
//!
//! [`handshake`] is the protocol. It is generic over its values, and can look at one only through
//! the checks of [`handshake::Primitives`], so it runs on bytes and on symbolic terms alike.
//! [`bytes`] gives it those primitives on bytes.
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

pub mod bytes;
pub mod handshake;
