//! The files that are written from the specification, and never by hand.

/// A file that the extraction writes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct GeneratedFile {
    /// Its path from the root of the checkout, with `/` between the parts.
    pub path: String,
    /// Its content.
    pub text: String,
}
