//! The stage keys that protect records.

use alloc::vec::Vec;

use super::{Crypto, Protection, Secret};
use crate::algorithms::Suite;
use crate::error::Error;
use crate::handshake::{KeyName, StageKey};

/// No variant has more.
const STAGES: usize = 6;

struct Key<C: Crypto> {
    name: KeyName,
    suite: Suite,
    secret: Option<Secret>,
    /// It takes the secret's place at the first use.
    protection: Option<Protection<C>>,
}

/// The keys that the handshake has accepted.
pub struct Keys<C: Crypto>(Vec<Key<C>>);

impl<C: Crypto> Keys<C> {
    pub fn new() -> Self {
        Self(Vec::with_capacity(STAGES))
    }

    pub fn install(&mut self, key: &StageKey<Secret>) -> Result<(), Error> {
        self.0.push(Key {
            name: key.name,
            suite: key.suite,
            secret: Some(key.secret.clone()),
            protection: None,
        });
        if C::DERIVES_UNUSED_KEYS {
            self.protection(Some(key.name))?;
        }
        Ok(())
    }

    /// The protection under this key, if it is installed.
    pub fn protection(
        &mut self,
        name: Option<KeyName>,
    ) -> Result<Option<&mut Protection<C>>, Error> {
        let Some(key) = self.0.iter_mut().find(|key| Some(key.name) == name) else {
            return Ok(None);
        };
        if let Some(secret) = &key.secret {
            key.protection = Some(Protection::new(key.suite, secret)?);
            key.secret = None;
        }
        Ok(key.protection.as_mut())
    }

    /// How many records the key has protected, if it is installed.
    pub fn records_under(&self, name: KeyName) -> Option<u64> {
        let key = self.0.iter().find(|key| key.name == name)?;
        Some(key.protection.as_ref().map_or(0, Protection::records))
    }

    /// Drops every key but those of application data.
    pub fn forget_handshake_keys(&mut self) {
        self.0
            .retain(|key| key.name == key.name.sender().application_key());
    }
}
