//! The records of TLS 1.2 (RFC 5246, Section 6.2), with AES-GCM (RFC 5288).
//!
//! Unlike in TLS 1.3, a sealed record shows its type and part of its nonce, and ChangeCipherSpec
//! says where sealing starts.

use alloc::vec::Vec;

use tls_spec::framing::{Framing, Record, unexpected};
use tls_spec::handshake::KeyName;
use tls_spec::{Alert, Content, ContentType, MAX_FRAGMENT, Records, Refusal, Suite};

use super::{SYMMETRIC, Secret, Symmetric};

pub const KEY_LEN: usize = 16;
/// The part of a nonce that comes from the key block.
pub const SALT_LEN: usize = 4;
/// What sealing adds: the rest of the nonce, and the tag.
const OVERHEAD: usize = 8 + 16;

const CIPHER_FAILS: Refusal = Refusal(Alert::INTERNAL_ERROR, "the cipher has no key or refuses it");

/// The protection of one direction.
struct Protection<S: Symmetric> {
    cipher: S::Cipher,
    salt: Secret,
    sequence: u64,
}

impl<S: Symmetric> Protection<S> {
    fn new(write_key: &Secret) -> Option<Self> {
        let (key, salt) = write_key.expose().split_last_chunk::<SALT_LEN>()?;
        Some(Self {
            cipher: S::cipher(SYMMETRIC, key)?,
            salt: Secret::new(salt),
            sequence: 0,
        })
    }

    /// The next record's nonce and additional data, given the header that it has in the clear.
    fn next(&mut self, explicit: &[u8; 8], header: [u8; 5]) -> Option<([u8; 12], Vec<u8>)> {
        let nonce = [self.salt.expose(), explicit].concat().try_into().ok()?;
        let data = [self.sequence.to_be_bytes().as_slice(), &header].concat();
        self.sequence = self.sequence.checked_add(1)?;
        Some((nonce, data))
    }

    fn seal(&mut self, kind: ContentType, content: &[u8]) -> Option<Vec<u8>> {
        let (explicit, mut text) = (self.sequence.to_be_bytes(), content.to_vec());
        let (nonce, data) = self.next(&explicit, kind.header(content.len()).ok()?)?;
        let tag = S::seal(&self.cipher, &nonce, &data, &mut text)?;
        Some([explicit.as_slice(), &text, &tag].concat())
    }

    fn open(&mut self, [kind, major, minor, ..]: [u8; 5], payload: &[u8]) -> Option<Vec<u8>> {
        let (explicit, rest) = payload.split_first_chunk()?;
        let (sealed, tag) = rest.split_last_chunk()?;
        let [.., high, low] = sealed.len().to_be_bytes();
        let (nonce, data) = self.next(explicit, [kind, major, minor, high, low])?;
        let mut text = sealed.to_vec();
        S::open(&self.cipher, &nonce, &data, &mut text, tag).then_some(text)
    }
}

/// Both directions of a connection.
pub struct Tls12Records<S: Symmetric> {
    framing: Framing,
    /// The write keys that wait for a ChangeCipherSpec.
    pending: Vec<(KeyName, Secret)>,
    reading: Option<Protection<S>>,
    writing: Option<Protection<S>>,
}

impl<S: Symmetric> Default for Tls12Records<S> {
    fn default() -> Self {
        Self {
            framing: Framing::default(),
            pending: Vec::new(),
            reading: None,
            writing: None,
        }
    }
}

impl<S: Symmetric> Tls12Records<S> {
    fn change_cipher(&mut self, name: Option<KeyName>) -> Result<Protection<S>, Refusal> {
        let key = (self.pending.extract_if(.., |(own, _)| Some(*own) == name)).next();
        (key.and_then(|(_, key)| Protection::new(&key))).ok_or(CIPHER_FAILS)
    }

    /// The next record's type and content, once it is whole.
    fn record(&mut self) -> Result<Option<(ContentType, Vec<u8>)>, Refusal> {
        let most = (self.reading.as_ref()).map_or(MAX_FRAGMENT, |_| MAX_FRAGMENT + OVERHEAD);
        let Some(Record {
            kind,
            header: &header,
            payload,
        }) = self.framing.record(|_| most)?
        else {
            return Ok(None);
        };
        unexpected(!matches!(header, [_, 3, ..]), "this is not a TLS record")?;
        let content = match &mut self.reading {
            Some(protection) => (protection.open(header, payload))
                .ok_or(Refusal(Alert::BAD_RECORD_MAC, "a record does not decrypt"))?,
            None => payload.to_vec(),
        };
        Ok(Some((kind, content)))
    }
}

impl<S: Symmetric> Records for Tls12Records<S> {
    fn framing(&mut self) -> &mut Framing {
        &mut self.framing
    }

    fn is_mid_message(&self) -> bool {
        self.framing.is_mid_message()
    }

    fn install(&mut self, name: KeyName, _: Suite, secret: &Secret) {
        self.pending.push((name, secret.clone()));
    }

    /// ChangeCipherSpec goes before the first message that has a key. An alert is sealed only if
    /// it comes after that.
    fn write(
        &mut self,
        kind: ContentType,
        content: &[u8],
        under: Option<KeyName>,
    ) -> Result<(), Refusal> {
        if under.is_some() && self.writing.is_none() && kind != ContentType::Alert {
            self.writing = Some(self.change_cipher(under)?);
            self.framing.write(ContentType::ChangeCipherSpec, &[1])?;
        }
        for fragment in content.chunks(MAX_FRAGMENT) {
            let payload = match &mut self.writing {
                Some(protection) => &protection.seal(kind, fragment).ok_or(CIPHER_FAILS)?,
                None => fragment,
            };
            self.framing.write(kind, payload)?;
        }
        Ok(())
    }

    /// ChangeCipherSpec must come just before the first message that has a key, and nowhere else.
    fn read(&mut self, under: Option<KeyName>) -> Result<Option<Content>, Refusal> {
        loop {
            let must_change = under.is_some() && self.reading.is_none();
            unexpected(
                must_change && self.framing.has_fragments(),
                "a handshake message comes in the place of ChangeCipherSpec",
            )?;
            if let Some(message) = self.framing.message()? {
                return Ok(Some(Content::Handshake(message)));
            }
            let Some((kind, content)) = self.record()? else {
                return Ok(None);
            };
            if let Some(content) = self.framing.take(kind, content, must_change)? {
                return Ok(Some(content));
            }
            if kind == ContentType::ChangeCipherSpec {
                self.reading = Some(self.change_cipher(under)?);
            }
        }
    }

    fn after_handshake(&mut self, _: KeyName, _: &[u8]) -> Result<bool, Refusal> {
        Err(Refusal(
            Alert::UNEXPECTED_MESSAGE,
            "there is no renegotiation",
        ))
    }

    fn records_under(&self, _: KeyName) -> Option<u64> {
        self.writing.as_ref().map(|protection| protection.sequence)
    }

    fn update_keys(&mut self, _: KeyName, _: bool) -> Result<(), Refusal> {
        Err(Refusal(
            Alert::INTERNAL_ERROR,
            "the key is used up, and TLS 1.2 has no key update: connect again",
        ))
    }
}
