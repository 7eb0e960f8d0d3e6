//! The handshake, in both profiles.
//!
//! ```text
//! I1  initiator::send_hello      -- InitHello -->   R1  responder::read_hello
//! I2  initiator::read_response   <-- RespHello --   R2  responder::send_response
//!                                -- InitConf --->   R3  responder::read_confirmation
//! ```
//!
//! A step takes only a packet that [`screen`] has passed, so a wrong `m1` costs no KEM operation.

pub mod initiator;
mod key_schedule;
mod message;
mod party;
mod primitives;
pub mod responder;
mod screening;

pub use key_schedule::Keys;
pub use message::{InitConf, InitHello, Message, Packet, RespHello};
pub use party::{Gate, Host, Peer, Profile};
pub use primitives::{Part, Primitives};
pub use screening::{Screened, screen};

/// The two sides of a handshake. A host may take either.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// It sends InitHello and InitConf.
    Initiator,
    /// It sends RespHello.
    Responder,
}

/// The label of a step, which is the same in the docs and in every model.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    /// Send InitHello.
    I1,
    /// Read InitHello.
    R1,
    /// Send RespHello.
    R2,
    /// Read RespHello, send InitConf, and accept the keys.
    I2,
    /// Read InitConf, store the timestamp, and accept the keys.
    R3,
}

/// A finished handshake, as one side has it.
pub struct Session<P: Primitives> {
    /// This side's role.
    pub role: Role,
    /// The initiator's `sid`.
    pub sid_i: P::Value,
    /// The responder's `sid`.
    pub sid_r: P::Value,
    /// The keys.
    pub keys: Keys<P>,
}
