//! Writes the presentation language of RFC 8446, Section 3.

use alloc::vec::Vec;

use crate::{Alert, Refusal, require};

/// Room for the small fields that follow a large one.
const SLACK: usize = 128;

/// A message so far.
pub struct Writer(pub Vec<u8>);

impl Default for Writer {
    fn default() -> Self {
        Self(Vec::with_capacity(SLACK))
    }
}

impl Writer {
    /// These bytes, as they are.
    pub fn bytes(&mut self, bytes: &[u8]) -> Result<(), Refusal> {
        if bytes.len() > SLACK {
            self.0.reserve(bytes.len().saturating_add(SLACK));
        }
        self.0.extend_from_slice(bytes);
        Ok(())
    }

    /// A 16-bit number.
    pub fn u16(&mut self, number: u16) -> Result<(), Refusal> {
        self.bytes(&number.to_be_bytes())
    }

    /// All that `write` writes, behind a length of this many bytes.
    pub fn nested(
        &mut self,
        width: usize,
        write: impl FnOnce(&mut Self) -> Result<(), Refusal>,
    ) -> Result<(), Refusal> {
        let start = self.0.len().saturating_add(width);
        self.0.resize(start, 0);
        write(self)?;
        let mut length = self.0.len().saturating_sub(start);
        for byte in self.0.iter_mut().take(start).rev().take(width) {
            [.., *byte] = length.to_be_bytes();
            length >>= 8;
        }
        require(
            length == 0,
            Alert::INTERNAL_ERROR,
            "a field is too long to encode",
        )
    }

    /// The content behind a length of this many bytes.
    pub fn vector(&mut self, width: usize, content: &[u8]) -> Result<(), Refusal> {
        self.nested(width, |out| out.bytes(content))
    }

    /// A vector of 16-bit numbers.
    pub fn numbers(
        &mut self,
        width: usize,
        mut numbers: impl Iterator<Item = u16>,
    ) -> Result<(), Refusal> {
        self.nested(width, |out| numbers.try_for_each(|number| out.u16(number)))
    }

    /// An extension or a key share: a number, then the content behind its length.
    pub fn tagged(
        &mut self,
        number: u16,
        write: impl FnOnce(&mut Self) -> Result<(), Refusal>,
    ) -> Result<(), Refusal> {
        self.u16(number)?;
        self.nested(2, write)
    }
}
