//! What the records of TLS 1.2 and 1.3 share: from a stream of bytes to records, and from their
//! contents to whole messages.

use alloc::vec::Vec;
use core::mem;

use crate::cursor::Cursor;
use crate::handshake::KeyName;
use crate::record::{HEADER_LEN, OVERHEAD};
use crate::{Alert, ContentType, MAX_IDLE_RECORDS, MAX_MESSAGE, Refusal, Secret, Suite, require};

/// What the peer sent.
#[derive(Debug, PartialEq, Eq)]
pub enum Content {
    /// One whole handshake message.
    Handshake(Vec<u8>),
    /// An alert.
    Alert(Alert),
    /// Application data.
    Data(Vec<u8>),
}

/// The records of one version of TLS, as a [`Connection`](crate::Connection) uses them.
pub trait Records: Default {
    /// The bytes on their way in and out.
    fn framing(&mut self) -> &mut Framing;
    /// Whether a record or a message has begun and not ended.
    fn is_mid_message(&self) -> bool;
    /// Takes a key that the handshake has accepted.
    fn install(&mut self, name: KeyName, suite: Suite, secret: &Secret);
    /// Queues the content, in as many records as it needs.
    fn write(
        &mut self,
        kind: ContentType,
        content: &[u8],
        under: Option<KeyName>,
    ) -> Result<(), Refusal>;
    /// The next thing that the peer sent, which must be under this key, or none if more bytes are needed.
    fn read(&mut self, under: Option<KeyName>) -> Result<Option<Content>, Refusal>;
    /// Takes a handshake message that comes after the handshake, and says whether it asks for a key
    /// update in return.
    fn after_handshake(&mut self, under: KeyName, message: &[u8]) -> Result<bool, Refusal>;
    /// How many records this sending key has sealed.
    fn records_under(&self, name: KeyName) -> Option<u64>;
    /// Moves from this sending key to the next, and perhaps asks the peer to do the same.
    fn update_keys(&mut self, name: KeyName, ask_peer: bool) -> Result<(), Refusal>;
    /// Drops every key but those of application data.
    fn forget_handshake_keys(&mut self) {}
    /// Drops the records under an early key that this side has not taken.
    fn skip_early_records(&mut self) {}
}

/// A whole record, as it came.
#[allow(missing_docs)]
pub struct Record<'a> {
    pub kind: ContentType,
    pub header: &'a [u8; HEADER_LEN],
    pub payload: &'a [u8],
}

/// The bytes of both directions of a connection.
#[derive(Default)]
pub struct Framing {
    incoming: Vec<u8>,
    /// How much of `incoming` has been read.
    consumed: usize,
    /// Handshake bytes that are not yet a whole message.
    fragments: Vec<u8>,
    idle_records: usize,
    /// Whole records that wait to be taken.
    pub outgoing: Vec<u8>,
}

/// Stops with `unexpected_message` if the condition holds.
pub fn unexpected(condition: bool, cause: &'static str) -> Result<(), Refusal> {
    require(!condition, Alert::UNEXPECTED_MESSAGE, cause)
}

impl Framing {
    /// Makes room for contents of these lengths and a short one after them, so that a flight is
    /// not moved as it grows.
    pub fn expect_to_write(&mut self, lengths: impl Iterator<Item = usize>) {
        let room = lengths.map(|length| length.saturating_add(2 * OVERHEAD));
        self.outgoing.reserve(room.fold(0, usize::saturating_add));
    }

    /// Queues one record with this payload.
    pub fn write(&mut self, kind: ContentType, payload: &[u8]) -> Result<(), Refusal> {
        self.outgoing
            .extend_from_slice(&kind.header(payload.len())?);
        self.outgoing.extend_from_slice(payload);
        Ok(())
    }

    /// All that is queued. Writing it in one piece keeps a flight together.
    pub fn take_output(&mut self) -> Vec<u8> {
        mem::take(&mut self.outgoing)
    }

    /// Adds bytes from the peer.
    pub fn feed(&mut self, bytes: &[u8]) {
        self.incoming
            .drain(..mem::take(&mut self.consumed).min(self.incoming.len()));
        self.incoming.extend_from_slice(bytes);
    }

    /// Whether a record or a message has begun and not ended.
    pub fn is_mid_message(&self) -> bool {
        self.consumed < self.incoming.len() || self.has_fragments()
    }

    /// Whether handshake bytes have been read that are not yet given out as a message.
    pub fn has_fragments(&self) -> bool {
        !self.fragments.is_empty()
    }

    /// The next record, once it is whole. `most` is the limit on the payload of each type.
    pub fn record(
        &mut self,
        most: impl FnOnce(ContentType) -> usize,
    ) -> Result<Option<Record<'_>>, Refusal> {
        let unread = self.incoming.get(self.consumed..).unwrap_or_default();
        let Some((header, rest)) = unread.split_first_chunk::<HEADER_LEN>() else {
            return Ok(None);
        };
        let [number, _, _, high, low] = *header;
        let kind = ContentType::from_number(number)?;
        let length = usize::from(u16::from_be_bytes([high, low]));
        require(
            length <= most(kind),
            Alert::RECORD_OVERFLOW,
            "a record is too long",
        )?;
        let Some((payload, after)) = rest.split_at_checked(length) else {
            return Ok(None);
        };
        self.consumed = self.incoming.len().saturating_sub(after.len());
        Ok(Some(Record {
            kind,
            header,
            payload,
        }))
    }

    /// Takes a record's content in the clear, and gives it back if it is an alert or data.
    /// ChangeCipherSpec is refused unless the peer `may_change` its cipher here.
    pub fn take(
        &mut self,
        kind: ContentType,
        content: Vec<u8>,
        may_change: bool,
    ) -> Result<Option<Content>, Refusal> {
        let interleaved = kind != ContentType::Handshake && self.has_fragments();
        unexpected(interleaved, "another record cuts into a handshake message")?;
        self.idle_records = if content.is_empty() || kind == ContentType::ChangeCipherSpec {
            self.idle_records.saturating_add(1)
        } else {
            0
        };
        unexpected(
            self.idle_records > MAX_IDLE_RECORDS,
            "too many records carry nothing",
        )?;
        match (kind, content.as_slice()) {
            (ContentType::ChangeCipherSpec, [1]) if may_change => {}
            (ContentType::Handshake, [_, ..]) if self.fragments.is_empty() => {
                self.fragments = content;
            }
            (ContentType::Handshake, [_, ..]) => self.fragments.extend_from_slice(&content),
            (ContentType::Alert, &[_, description]) => {
                return Ok(Some(Content::Alert(Alert(description))));
            }
            (ContentType::ApplicationData, _) => return Ok(Some(Content::Data(content))),
            (ContentType::Alert, [_, ..]) => {
                return Err(Refusal(Alert::DECODE_ERROR, "an alert is not well formed"));
            }
            _ => {
                return Err(Refusal(
                    Alert::UNEXPECTED_MESSAGE,
                    "a record is empty, or a ChangeCipherSpec is out of place",
                ));
            }
        }
        Ok(None)
    }

    /// The first handshake message, once it is whole.
    pub fn message(&mut self) -> Result<Option<Vec<u8>>, Refusal> {
        let Some(header) = self.fragments.get(1..4) else {
            return Ok(None);
        };
        let length = Cursor(header).number(3)?;
        require(
            length <= MAX_MESSAGE,
            Alert::DECODE_ERROR,
            "a handshake message is too long",
        )?;
        let end = length.saturating_add(4);
        if self.fragments.len() < end {
            return Ok(None);
        }
        let rest = self.fragments.split_off(end);
        Ok(Some(mem::replace(&mut self.fragments, rest)))
    }
}
