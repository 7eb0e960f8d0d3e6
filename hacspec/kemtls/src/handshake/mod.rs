//! The handshake, in all four variants.
//!
//! A step takes a state and one message, and gives the next state and a list of [`Action`]s. It
//! names the key that each message travels under, and leaves the sealing to its caller.

mod action;
pub mod client;
mod key_schedule;
mod message;
mod primitives;
pub mod server;

pub use action::{Action, Expectation, KeyName, Role, StageKey, Step};
pub use message::{ClientHello, KeyShare, Message, MessageKind, PdkOffer, ServerHello};
pub use primitives::{CertifiedKey, Identity, Label, Primitives};

use crate::error::{Alert, Error};

fn out_of_order<T>() -> Result<T, Error> {
    Err(Error::refused(
        Alert::UNEXPECTED_MESSAGE,
        "this handshake message is out of order",
    ))
}

/// The step that was under way when these actions ended.
fn latest_step<P: Primitives>(actions: &[Action<P>]) -> Option<Step> {
    actions.iter().rev().find_map(|action| match action {
        Action::Step(step) => Some(*step),
        _ => None,
    })
}
