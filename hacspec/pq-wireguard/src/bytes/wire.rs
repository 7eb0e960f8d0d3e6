//! The five kinds of datagram. Each starts with its type and three zero bytes.

use alloc::vec::Vec;

use super::{Mac, Wire};
use crate::error::{Error, require};
use crate::handshake::{InitConf, InitHello, Message, RespHello};

/// The most bytes of any datagram: IPv6's smallest MTU, less the headers of IPv6 and UDP.
pub const MAX_DATAGRAM: usize = 1232;
/// The bytes of a transport message that carries nothing.
pub const EMPTY_TRANSPORT: usize = 32;

const SID: usize = 4;
const TAG: usize = 16;
const EPK: usize = 896;
const EPHEMERAL_CIPHERTEXT: usize = 960;
const LONG_TERM_CIPHERTEXT: usize = 156;
const LTK: usize = 32 + TAG;
const TIME: usize = 12 + TAG;
const SEALED_COOKIE: usize = 16 + TAG;

/// The type of a datagram.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// Type 1, of 1168 bytes.
    InitHello,
    /// Type 2, of 1176 bytes.
    RespHello,
    /// Type 3, of 64 bytes.
    CookieReply,
    /// Type 4, of 32 bytes or more.
    Transport,
    /// Type 5, of 60 bytes.
    InitConf,
}

impl Kind {
    const ALL: [Self; 5] = [
        Self::InitHello,
        Self::RespHello,
        Self::CookieReply,
        Self::Transport,
        Self::InitConf,
    ];

    /// The kind that these bytes start as, whatever their length.
    pub fn of(datagram: &[u8]) -> Option<Self> {
        (Self::ALL.into_iter()).find(|kind| datagram.starts_with(&kind.header()))
    }

    /// Its name in messages and files.
    pub fn name(self) -> &'static str {
        match self {
            Self::InitHello => "InitHello",
            Self::RespHello => "RespHello",
            Self::CookieReply => "CookieReply",
            Self::Transport => "Transport",
            Self::InitConf => "InitConf",
        }
    }

    fn header(self) -> [u8; 4] {
        let number = match self {
            Self::InitHello => 1,
            Self::RespHello => 2,
            Self::CookieReply => 3,
            Self::Transport => 4,
            Self::InitConf => 5,
        };
        [number, 0, 0, 0]
    }

    fn with(self, fields: &[&[u8]]) -> Vec<u8> {
        [self.header().as_slice(), &fields.concat()].concat()
    }
}

/// A datagram, taken apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Datagram<'a> {
    /// One of the three messages of the handshake.
    Handshake {
        /// All that precedes `m1`. [`parse_body`] checks its length.
        body: &'a [u8],
        /// The MAC under the recipient's gate.
        m1: Mac,
        /// The MAC under a cookie, or zeros.
        m2: Mac,
    },
    /// A request to send `m2`.
    CookieReply {
        /// The recipient's `sid`.
        receiver: &'a [u8],
        /// A random nonce.
        nonce: [u8; 24],
        /// The cookie.
        sealed: &'a [u8],
    },
    /// Data, or nothing.
    Transport {
        /// The recipient's `sid`.
        receiver: &'a [u8],
        /// The nonce.
        counter: u64,
        /// The padded plaintext.
        sealed: &'a [u8],
    },
}

impl<'a> Datagram<'a> {
    /// Takes a datagram apart.
    pub fn parse(bytes: &'a [u8]) -> Result<Self, Error> {
        require(bytes.len() <= MAX_DATAGRAM, Error::Malformed)?;
        let (kind, mut fields) = Fields::of(bytes)?;
        match kind {
            Kind::CookieReply => {
                let reply = Self::CookieReply {
                    receiver: fields.take(SID)?,
                    nonce: fields.array()?,
                    sealed: fields.take(SEALED_COOKIE)?,
                };
                fields.end(reply)
            }
            Kind::Transport => {
                require(bytes.len() >= EMPTY_TRANSPORT, Error::Malformed)?;
                Ok(Self::Transport {
                    receiver: fields.take(SID)?,
                    counter: u64::from_le_bytes(fields.array()?),
                    sealed: fields.0,
                })
            }
            Kind::InitHello | Kind::RespHello | Kind::InitConf => {
                let (rest, &m2) = bytes.split_last_chunk().ok_or(Error::Malformed)?;
                let (body, &m1) = rest.split_last_chunk().ok_or(Error::Malformed)?;
                Ok(Self::Handshake { body, m1, m2 })
            }
        }
    }

    /// The bytes on the wire.
    pub fn encode(&self) -> Vec<u8> {
        match self {
            Self::Handshake { body, m1, m2 } => [*body, m1, m2].concat(),
            Self::CookieReply {
                receiver,
                nonce,
                sealed,
            } => Kind::CookieReply.with(&[receiver, nonce, sealed]),
            Self::Transport {
                receiver,
                counter,
                sealed,
            } => Kind::Transport.with(&[receiver, &counter.to_le_bytes(), sealed]),
        }
    }
}

/// The bytes of a handshake message that precede `m1`.
pub fn encode_body<P: Wire>(message: &Message<P>) -> Vec<u8> {
    match message {
        Message::InitHello(m) => Kind::InitHello.with(&[&m.sid_i, &m.epk, &m.ct1, &m.ltk, &m.time]),
        Message::RespHello(m) => {
            Kind::RespHello.with(&[&m.sid_r, &m.sid_i, &m.ct2, &m.ct3, &m.zero])
        }
        Message::InitConf(m) => Kind::InitConf.with(&[&m.sid_i, &m.sid_r, &m.conf]),
    }
}

/// The handshake message with exactly these bytes before `m1`.
pub fn parse_body<P: Wire>(body: &[u8]) -> Result<Message<P>, Error> {
    let (kind, mut fields) = Fields::of(body)?;
    let mut next = |length| fields.take(length).map(<[u8]>::to_vec);
    let message = match kind {
        Kind::InitHello => Message::InitHello(InitHello {
            sid_i: next(SID)?,
            epk: next(EPK)?,
            ct1: next(LONG_TERM_CIPHERTEXT)?,
            ltk: next(LTK)?,
            time: next(TIME)?,
        }),
        Kind::RespHello => Message::RespHello(RespHello {
            sid_r: next(SID)?,
            sid_i: next(SID)?,
            ct2: next(EPHEMERAL_CIPHERTEXT)?,
            ct3: next(LONG_TERM_CIPHERTEXT)?,
            zero: next(TAG)?,
        }),
        Kind::InitConf => Message::InitConf(InitConf {
            sid_i: next(SID)?,
            sid_r: next(SID)?,
            conf: next(TAG)?,
        }),
        Kind::CookieReply | Kind::Transport => return Err(Error::Malformed),
    };
    fields.end(message)
}

/// The unread part of a datagram.
struct Fields<'a>(&'a [u8]);

impl<'a> Fields<'a> {
    fn of(bytes: &'a [u8]) -> Result<(Kind, Self), Error> {
        let kind = Kind::of(bytes).ok_or(Error::Malformed)?;
        let mut fields = Self(bytes);
        fields.take(kind.header().len())?;
        Ok((kind, fields))
    }

    fn take(&mut self, length: usize) -> Result<&'a [u8], Error> {
        let (field, rest) = self.0.split_at_checked(length).ok_or(Error::Malformed)?;
        self.0 = rest;
        Ok(field)
    }

    fn array<const N: usize>(&mut self) -> Result<[u8; N], Error> {
        self.take(N)?.try_into().map_err(|_| Error::Malformed)
    }

    fn end<T>(self, parsed: T) -> Result<T, Error> {
        require(self.0.is_empty(), Error::Malformed)?;
        Ok(parsed)
    }
}
