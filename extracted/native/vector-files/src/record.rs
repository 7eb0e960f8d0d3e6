//! What a handshake has computed, as its primitives report it.

use std::cell::RefCell;

/// Values with their names, and the entries that a vector lists for them.
pub struct Record<Entry> {
    names: RefCell<Vec<(String, Vec<u8>)>>,
    entries: RefCell<Vec<Entry>>,
}

impl<Entry> Default for Record<Entry> {
    fn default() -> Self {
        let (names, entries) = Default::default();
        Self { names, entries }
    }
}

impl<Entry> Record<Entry> {
    /// Names a value that has no entry.
    pub fn know(&self, name: String, value: &[u8]) {
        self.names.borrow_mut().push((name, value.to_vec()));
    }

    /// The first name that the value was given.
    pub fn name_of(&self, value: &[u8]) -> Option<String> {
        let names = self.names.borrow();
        let (name, _) = names.iter().find(|(_, known)| known == value)?;
        Some(name.clone())
    }

    /// Names a value, and lists the entry that is made with that name.
    pub fn list(&self, name: String, value: &[u8], entry: impl FnOnce(String) -> Entry) {
        let entry = entry(name.clone());
        self.entries.borrow_mut().push(entry);
        self.know(name, value);
    }

    /// The entries so far, in order.
    pub fn take_entries(&self) -> Vec<Entry> {
        self.entries.take()
    }
}
