//! The handshake, in all four variants.
//!
//! A step takes a state and one message, adds its [`Action`]s to a list that the caller owns, and
//! gives the next state. It names the key that each message travels under, and leaves the sealing
//! to its caller.

mod action;
pub mod client;
mod key_schedule;
mod message;
mod primitives;
pub mod server;

pub use action::{Action, Expectation, Kemtls, Step};
pub use message::{ClientHello, KeyShare, Message, MessageKind, PdkOffer, ServerHello};
pub use primitives::{CertifiedKey, Identity, Label, Primitives};
pub use tls_spec::Operations;
pub use tls_spec::handshake::{KeyName, Role, StageKey};

use tls_spec::handshake::{all_or_nothing, out_of_order};

// A server has its key early only with a pre-distributed key, and has then read any client's chain.
tls_spec::roles!(Kemtls, server_sends_early: |_| true);
