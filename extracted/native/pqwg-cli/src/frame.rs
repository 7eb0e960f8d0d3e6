//! What the two ends say to each other inside transport messages. It is this program's own, and no
//! part of PQ-WireGuard. `docs/guide/pqwg-program.md` has the format.

use pqwg::spec::bytes::{Crypto, MAX_DATA};
use pqwg::{Native, Secret};

/// The most data in one frame, after its kind and three numbers.
pub const MAX_SEGMENT: usize = MAX_DATA - 25;

/// A numbered piece of one side's input.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Segment {
    Data(Vec<u8>),
    End,
}

/// The data of one transport message.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Frame {
    /// The stream, of which a later one has a greater id, or the [`key_id`].
    pub id: u64,
    pub body: Body,
}

/// `read` is how many segments the sender has read.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Body {
    Acknowledgement {
        read: u64,
    },
    Segment {
        read: u64,
        number: u64,
        segment: Segment,
    },
    /// The sender holds the next segment, and waits for whoever reads its output.
    Paused {
        read: u64,
    },
    /// The sender will not or cannot go on, for this cause. It is never answered.
    Refusal(String),
    StoreKey,
    KeyStored,
}

impl Frame {
    pub fn parse(bytes: &[u8]) -> Option<Self> {
        let (&kind, mut rest) = bytes.split_first()?;
        let mut next = || Some(u64::from_be_bytes(rest.split_off(..8)?.try_into().ok()?));
        let (id, read, number) = (next()?, next()?, next()?);
        let numbered = |segment| Body::Segment {
            read,
            number,
            segment,
        };
        let body = match (kind, read, number, rest) {
            (1, _, 0, []) => Body::Acknowledgement { read },
            (2, _, _, data) => numbered(Segment::Data(data.to_vec())),
            (3, _, _, []) => numbered(Segment::End),
            (4, _, 0, []) => Body::Paused { read },
            (5, 0, 0, cause) => Body::Refusal(str::from_utf8(cause).ok()?.to_owned()),
            (6, 0, 0, []) => Body::StoreKey,
            (7, 0, 0, []) => Body::KeyStored,
            _ => return None,
        };
        Some(Self { id, body })
    }

    pub fn encode(&self) -> Vec<u8> {
        let (kind, read, number, data): (_, _, _, &[u8]) = match &self.body {
            Body::Acknowledgement { read } => (1, *read, 0, &[]),
            Body::Segment {
                read,
                number,
                segment,
            } => match segment {
                Segment::Data(data) => (2, *read, *number, data),
                Segment::End => (3, *read, *number, &[]),
            },
            Body::Paused { read } => (4, *read, 0, &[]),
            Body::Refusal(cause) => (5, 0, 0, cause.as_bytes()),
            Body::StoreKey => (6, 0, 0, &[]),
            Body::KeyStored => (7, 0, 0, &[]),
        };
        let numbers = [self.id, read, number].map(u64::to_be_bytes);
        [&[kind], numbers.as_flattened(), data].concat()
    }

    pub fn refusal(id: u64, cause: &str) -> Self {
        let body = Body::Refusal(cause.to_owned());
        Self { id, body }
    }

    /// Whether this is the first frame of its stream, and not the middle of one that was forgotten.
    pub fn opens(&self) -> bool {
        self.body
            == Body::Segment {
                read: 0,
                number: 0,
                segment: Segment::Data(Vec::new()),
            }
    }

    /// Whether its sender waits for an answer to it.
    pub fn is_request(&self) -> bool {
        matches!(self.body, Body::Segment { .. } | Body::StoreKey)
    }
}

/// Tells the key of one handshake from that of the next, and does not give it away.
pub fn key_id(key: &Secret) -> u64 {
    let hash = Native.hash(&[b"pqwg key id", key.expose()]);
    u64::from_be_bytes(std::array::from_fn(|at| hash[at]))
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::seeded(1000))]

        #[test]
        fn a_frame_has_one_encoding(
            kind in 0..9u8,
            numbers in [0..2u64, 0..2u64, 0..2u64],
            data in vec(any::<u8>(), 0..3),
            cut in 0..3usize,
        ) {
            let mut bytes = [&[kind], numbers.map(u64::to_be_bytes).as_flattened(), &data].concat();
            bytes.truncate(bytes.len() - cut);
            match Frame::parse(&bytes) {
                Some(frame) => prop_assert_eq!(frame.encode(), bytes),
                None => prop_assert!(
                    !(1..=7).contains(&kind) || bytes.len() != 25 || numbers[1..] != [0, 0]
                ),
            }
        }
    }
}
