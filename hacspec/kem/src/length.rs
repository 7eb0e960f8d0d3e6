//! The error of a KEM for which any bytes of the right length are a key or a ciphertext.

/// An input has the wrong length.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct WrongLength {
    /// Which input it is.
    pub input: &'static str,
    /// The bytes that it must have.
    pub expected: usize,
    /// The bytes that it has.
    pub found: usize,
}

/// Refuses bytes that do not have the expected length.
pub fn check_length(input: &'static str, bytes: &[u8], expected: usize) -> Result<(), WrongLength> {
    let found = bytes.len();
    if found == expected {
        Ok(())
    } else {
        Err(WrongLength {
            input,
            expected,
            found,
        })
    }
}

impl core::fmt::Display for WrongLength {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        let Self {
            input,
            expected,
            found,
        } = self;
        write!(f, "the {input} has {found} bytes, and must have {expected}")
    }
}

impl core::error::Error for WrongLength {}
