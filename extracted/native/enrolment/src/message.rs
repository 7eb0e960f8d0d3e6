//! The messages of the two interactive ways, in DER.

use der::asn1::{AnyRef, OctetStringRef};
use der::{Decode, Encode, Sequence, SliceReader, Tag, Tagged};

use crate::Error;

/// The most bytes that a challenge, an answer or a pending enrolment may have in DER.
pub const MAX_MESSAGE_LEN: usize = 96 * 1024;

pub const VERSION: u32 = 1;

const WITNESS: u8 = 1;
const RESPONSE: u8 = 2;
const SEALED: u8 = 3;
const CONFIRMATION: u8 = 4;

/// What the CA sends to the holder.
#[derive(Clone, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "the fields are those of the specification")]
pub enum Challenge {
    /// The specification's `Challenge`.
    Witness {
        ciphertext: Vec<u8>,
        witness: Vec<u8>,
    },
    /// Its `SealedCertificate`.
    Sealed {
        ciphertext: Vec<u8>,
        sealed: Vec<u8>,
    },
}

/// What the holder sends back.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Answer {
    /// The specification's `Response`.
    Response(Vec<u8>),
    /// Its `Confirmation`.
    Confirmation(Vec<u8>),
}

#[derive(Sequence)]
struct Message<'a> {
    version: u32,
    kind: u8,
    fields: Vec<&'a OctetStringRef>,
}

impl Challenge {
    /// Its label in PEM.
    pub const LABEL: &str = "KEMTLS CHALLENGE";

    /// The message in DER.
    pub fn to_der(&self) -> Result<Vec<u8>, Error> {
        match self {
            Self::Witness {
                ciphertext,
                witness,
            } => encode(WITNESS, &[ciphertext, witness]),
            Self::Sealed { ciphertext, sealed } => encode(SEALED, &[ciphertext, sealed]),
        }
    }

    /// Reads a message. Its size is checked first.
    pub fn from_der(der: &[u8]) -> Result<Self, Error> {
        let wrong = || Error::Kind("a challenge");
        let (kind, [ciphertext, second]) = decode(der)?.ok_or_else(wrong)?;
        match kind {
            WITNESS => Ok(Self::Witness {
                ciphertext,
                witness: second,
            }),
            SEALED => Ok(Self::Sealed {
                ciphertext,
                sealed: second,
            }),
            _ => Err(wrong()),
        }
    }
}

impl Answer {
    /// Its label in PEM.
    pub const LABEL: &str = "KEMTLS ANSWER";

    /// The message in DER.
    pub fn to_der(&self) -> Result<Vec<u8>, Error> {
        match self {
            Self::Response(answer) => encode(RESPONSE, &[answer]),
            Self::Confirmation(receipt) => encode(CONFIRMATION, &[receipt]),
        }
    }

    /// Reads a message. Its size is checked first.
    pub fn from_der(der: &[u8]) -> Result<Self, Error> {
        match decode(der)? {
            Some((RESPONSE, [answer])) => Ok(Self::Response(answer)),
            Some((CONFIRMATION, [receipt])) => Ok(Self::Confirmation(receipt)),
            _ => Err(Error::Kind("an answer")),
        }
    }
}

/// Checks the size and the version, since another version may have any other fields.
pub fn check_header(der: &[u8]) -> Result<(), Error> {
    if der.len() > MAX_MESSAGE_LEN {
        return Err(Error::TooLarge(der.len()));
    }
    let whole = AnyRef::from_der(der)?;
    whole.tag().assert_eq(Tag::Sequence)?;
    match u32::decode(&mut SliceReader::new(whole.value())?)? {
        VERSION => Ok(()),
        other => Err(Error::Version(other)),
    }
}

fn encode(kind: u8, fields: &[&[u8]]) -> Result<Vec<u8>, Error> {
    let fields = fields.iter().map(|field| OctetStringRef::new(field));
    let message = Message {
        version: VERSION,
        kind,
        fields: fields.collect::<Result<_, _>>()?,
    };
    Ok(message.to_der()?)
}

/// The kind of a message, and its fields.
type Parts<const N: usize> = (u8, [Vec<u8>; N]);

/// None if the message has another number of fields.
fn decode<const N: usize>(der: &[u8]) -> Result<Option<Parts<N>>, Error> {
    check_header(der)?;
    let Message { kind, fields, .. } = Message::from_der(der)?;
    let fields = Vec::from_iter(fields.iter().map(|field| field.as_bytes().to_vec()));
    Ok(fields.try_into().ok().map(|fields| (kind, fields)))
}
