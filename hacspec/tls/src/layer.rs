//! The records of TLS 1.3: which key protects each, and how keys are updated.

use alloc::vec::Vec;

use crate::framing::{Framing, Record, Records, unexpected};
use crate::handshake::KeyName;
use crate::keys::Keys;
use crate::numbers::{KEY_UPDATE, NEW_SESSION_TICKET};
use crate::record::HEADER_LEN;
use crate::{Alert, Content, ContentType, Refusal, Secret, Suite, Symmetric, TrafficKey, require};
use crate::{MAX_FRAGMENT, MAX_SKIPPED};

/// Both directions of a connection, and the keys that the handshake has accepted.
pub struct RecordLayer<C: Symmetric, K> {
    keys: Keys<C, K>,
    framing: Framing,
    /// The key of the handshake bytes that are not yet a whole message.
    fragments_under: Option<K>,
    /// Whether a ClientHello has passed, in either direction.
    begun: bool,
    skippable: usize,
}

impl<C: Symmetric, K: TrafficKey> Default for RecordLayer<C, K> {
    fn default() -> Self {
        Self {
            keys: Keys::new(),
            framing: Framing::default(),
            fragments_under: None,
            begun: false,
            skippable: 0,
        }
    }
}

impl<C: Symmetric, K: TrafficKey> RecordLayer<C, K> {
    /// Takes an accepted traffic secret. Its record key is derived when a record first needs it.
    pub fn install(&mut self, name: K, suite: Suite, secret: &Secret) {
        self.keys.install(name, suite, secret);
    }

    /// How many records the key has protected, if it is installed.
    pub fn records_under(&self, name: K) -> Option<u64> {
        self.keys.records_under(name)
    }

    /// Replaces a key with the next in its line.
    pub fn update(&mut self, name: K) -> Result<(), Refusal> {
        let pending = self.framing.has_fragments() && self.fragments_under == Some(name);
        unexpected(pending, "a record goes on past a change of key")?;
        if let Some(protection) = self.keys.protection(Some(name))? {
            *protection = protection.updated()?;
        }
        Ok(())
    }

    /// Takes a handshake message that comes after the handshake, and says whether it asks for a key
    /// update in return (RFC 8446, Section 4.6). There is no resumption, so a ticket is ignored.
    pub fn after_handshake(&mut self, under: K, message: &[u8]) -> Result<bool, Refusal> {
        match *message {
            [KEY_UPDATE, 0, 0, 1, request] => {
                require(
                    request <= 1,
                    Alert::ILLEGAL_PARAMETER,
                    "KeyUpdate holds an unknown request",
                )?;
                self.update(under)?;
                Ok(request == 1)
            }
            [KEY_UPDATE, ..] => Err(Refusal(
                Alert::DECODE_ERROR,
                "KeyUpdate has the wrong length",
            )),
            [NEW_SESSION_TICKET, ..] if under.is_servers() => Ok(false),
            _ => Err(Refusal(
                Alert::UNEXPECTED_MESSAGE,
                "a handshake message comes after the handshake",
            )),
        }
    }

    /// Queues the content, in as many records as it needs.
    pub fn write(
        &mut self,
        kind: ContentType,
        content: &[u8],
        under: Option<K>,
    ) -> Result<(), Refusal> {
        self.begun = true;
        for fragment in content.chunks(MAX_FRAGMENT) {
            match self.keys.protection(under)? {
                Some(protection) => protection.seal(kind, fragment, &mut self.framing.outgoing)?,
                None => {
                    require(
                        under.is_none(),
                        Alert::INTERNAL_ERROR,
                        "a key is used before it is accepted",
                    )?;
                    self.framing.write(kind, fragment)?;
                }
            }
        }
        Ok(())
    }

    /// All that is queued. Writing it in one piece keeps a flight together.
    pub fn take_output(&mut self) -> Vec<u8> {
        self.framing.take_output()
    }

    /// Adds bytes from the peer.
    pub fn feed(&mut self, bytes: &[u8]) {
        self.framing.feed(bytes);
    }

    /// Whether a record or a message has begun and not ended.
    pub fn is_mid_message(&self) -> bool {
        self.framing.is_mid_message()
    }

    /// The next thing that the peer sent, which must be under this key, or none if more bytes are needed.
    pub fn read(&mut self, under: Option<K>) -> Result<Option<Content>, Refusal> {
        let crosses = self.framing.has_fragments() && self.fragments_under != under;
        unexpected(crosses, "a record goes on past a change of key")?;
        self.fragments_under = under;
        loop {
            if let Some(message) = self.framing.message()? {
                self.begun = true;
                return Ok(Some(Content::Handshake(message)));
            }
            let Some(record) = self.next_record(under)? else {
                return Ok(None);
            };
            let Some((kind, content)) = record else {
                continue;
            };
            if let Some(content) = self.framing.take(kind, content, self.begun)? {
                return Ok(Some(content));
            }
        }
    }

    /// None if more bytes are needed, and an inner none for a record that is skipped.
    #[allow(clippy::type_complexity)]
    fn next_record(
        &mut self,
        under: Option<K>,
    ) -> Result<Option<Option<(ContentType, Vec<u8>)>>, Refusal> {
        let most = |outer| match outer {
            ContentType::ApplicationData => MAX_FRAGMENT + 256,
            _ => MAX_FRAGMENT,
        };
        let Some(Record {
            kind: outer,
            header,
            payload,
        }) = self.framing.record(most)?
        else {
            return Ok(None);
        };
        let size = payload.len().saturating_add(HEADER_LEN);

        if outer != ContentType::ApplicationData {
            // A peer that fails early may have no key for its alert. Once data flows, it has one.
            let handshaking = under.is_none_or(|name| !name.is_for_data());
            let allowed = if outer == ContentType::Handshake {
                under.is_none()
            } else {
                handshaking
            };
            unexpected(!allowed, "a record that must be encrypted is not")?;
            return Ok(Some(Some((outer, payload.to_vec()))));
        }
        let Some(protection) = self.keys.protection(under)? else {
            return Err(Refusal(
                Alert::UNEXPECTED_MESSAGE,
                "an encrypted record comes before any key",
            ));
        };
        let opened = protection.open(header, payload)?;
        match &opened {
            Some((kind, _)) => {
                self.skippable = 0;
                unexpected(
                    *kind == ContentType::ChangeCipherSpec,
                    "ChangeCipherSpec is encrypted",
                )?;
            }
            None => {
                require(
                    size <= self.skippable,
                    Alert::BAD_RECORD_MAC,
                    "a record does not decrypt",
                )?;
                self.skippable = self.skippable.saturating_sub(size);
            }
        }
        Ok(Some(opened))
    }
}

impl<C: Symmetric> Records for RecordLayer<C, KeyName> {
    fn framing(&mut self) -> &mut Framing {
        &mut self.framing
    }

    fn is_mid_message(&self) -> bool {
        self.framing.is_mid_message()
    }

    fn install(&mut self, name: KeyName, suite: Suite, secret: &Secret) {
        self.install(name, suite, secret);
    }

    fn write(
        &mut self,
        kind: ContentType,
        content: &[u8],
        under: Option<KeyName>,
    ) -> Result<(), Refusal> {
        self.write(kind, content, under)
    }

    fn read(&mut self, under: Option<KeyName>) -> Result<Option<Content>, Refusal> {
        self.read(under)
    }

    fn after_handshake(&mut self, under: KeyName, message: &[u8]) -> Result<bool, Refusal> {
        self.after_handshake(under, message)
    }

    fn records_under(&self, name: KeyName) -> Option<u64> {
        self.keys.records_under(name)
    }

    fn update_keys(&mut self, name: KeyName, ask_peer: bool) -> Result<(), Refusal> {
        let message = [KEY_UPDATE, 0, 0, 1, u8::from(ask_peer)];
        self.write(ContentType::Handshake, &message, Some(name))?;
        self.update(name)
    }

    fn forget_handshake_keys(&mut self) {
        self.keys.forget_handshake_keys();
    }

    /// Protected records that do not open are dropped, until one does (RFC 8446, Section 4.2.10).
    fn skip_early_records(&mut self) {
        self.skippable = MAX_SKIPPED;
    }
}
