//! The one way in which an input can be refused.

/// An input has the wrong length. Any bytes of the right length are a key or a ciphertext.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Error {
    /// Which input it is.
    pub input: &'static str,
    /// The bytes that it must have.
    pub expected: usize,
    /// The bytes that it has.
    pub found: usize,
}

pub(crate) fn check_length(
    input: &'static str,
    bytes: &[u8],
    expected: usize,
) -> Result<(), Error> {
    let found = bytes.len();
    if found == expected {
        Ok(())
    } else {
        Err(Error {
            input,
            expected,
            found,
        })
    }
}

impl core::fmt::Display for Error {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        let Self {
            input,
            expected,
            found,
        } = self;
        write!(f, "the {input} has {found} bytes, and must have {expected}")
    }
}

impl core::error::Error for Error {}
