//! The handshake, in all four variants.
//!
//! A step takes a state and one message, adds its [`Action`]s to a list that the caller owns, and
//! gives the next state. The caller seals each message under the key that the step names.

mod action;
mod authentication;
pub mod client;
mod key_schedule;
mod message;
mod primitives;
pub mod server;

pub use action::{Action, Expectation, Step, Tls13};
pub use message::{ClientHello, KeyShare, Message, MessageKind, ServerHello};
pub use primitives::{CertifiedKey, Identity, Label, Primitives};
pub use tls_spec::Operations;
pub use tls_spec::handshake::{KeyName, Role, StageKey};

// The server has its key before it has read the client's certificate. If it asks for one, it waits.
tls_spec::roles!(Tls13, server_sends_early: |config| {
    config.client_authentication == server::ClientAuthentication::Off
});
