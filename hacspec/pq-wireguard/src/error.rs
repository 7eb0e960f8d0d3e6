//! Why a packet or a call is refused. The peer is never told.

use core::fmt;

/// A refusal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Error {
    /// The type, the reserved bytes or the length fit no message.
    Malformed,
    /// The step waits for another kind of message.
    OutOfOrder,
    /// `m1` is wrong.
    BadM1,
    /// The message names another handshake.
    WrongSid,
    /// `ltk` does not open.
    BadLtk,
    /// `ltk` names no peer of this host.
    UnknownPeer,
    /// `time` does not open.
    BadTime,
    /// The timestamp is no later than that of a finished handshake.
    Stale,
    /// `zero` is wrong.
    BadZero,
    /// `conf` is wrong.
    BadConf,
    /// A host cannot be its own peer.
    OwnKey,
    /// The packet was accepted before, or its counter is outside the window.
    Replayed,
    /// A cookie reply does not open.
    BadCookie,
    /// A transport message does not open.
    BadTransport,
    /// The data does not fit one transport message.
    TooLong,
    /// Too much data waits for a session.
    QueueFull,
    /// The peer has no address yet.
    NoAddress,
    /// Two peers have one public key.
    RepeatedPeer,
    /// A primitive refused its input, for this reason.
    Primitive(&'static str),
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Malformed => "the type or the length fits no message",
            Self::OutOfOrder => "the message is out of order",
            Self::BadM1 => "m1 is wrong",
            Self::WrongSid => "the message names another handshake",
            Self::BadLtk => "the initiator's identity does not decrypt",
            Self::UnknownPeer => "the initiator is not a peer",
            Self::BadTime => "the timestamp does not decrypt: the pre-shared keys may differ",
            Self::Stale => "the timestamp is no later than that of a finished handshake",
            Self::BadZero => "the responder's tag is wrong",
            Self::BadConf => "the initiator's confirmation is wrong",
            Self::OwnKey => "the peer's public key is this host's own",
            Self::Replayed => "the packet is a replay, or too old",
            Self::BadCookie => "the cookie reply does not decrypt",
            Self::BadTransport => "the transport message does not decrypt",
            Self::TooLong => "the data does not fit one transport message",
            Self::QueueFull => "too much data waits for a session",
            Self::NoAddress => "the peer's address is not known",
            Self::RepeatedPeer => "another peer has the same public key",
            Self::Primitive(reason) => reason,
        })
    }
}

impl core::error::Error for Error {}

/// The error, unless the check passed.
pub(crate) fn require(passed: bool, error: Error) -> Result<(), Error> {
    if passed { Ok(()) } else { Err(error) }
}
