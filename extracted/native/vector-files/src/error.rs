//! Why vectors could not be made, or did not pass.

use std::fmt::Display;

/// A file that cannot be used, or the first vector that is wrong.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    /// The file is malformed, has an unknown version, or holds no vectors.
    #[error("cannot read the vectors: {0}")]
    BadInput(String),
    /// A value in the file is not the one that the specification computes.
    #[error(
        "vector {vector}: {field}: the file has {file}, but the specification gives {computed}"
    )]
    Mismatch {
        /// The vector's name.
        vector: String,
        /// The path to the value, within the vector.
        field: String,
        /// The value in the file. A long one is cut down to where it differs.
        file: String,
        /// The computed value, cut down in the same way.
        computed: String,
    },
    /// A vector cannot be run to its end.
    #[error("vector {vector}: {field}: {cause}")]
    Failed {
        /// The vector's name.
        vector: String,
        /// The part of the vector that failed.
        field: String,
        /// What went wrong.
        cause: String,
    },
}

impl Error {
    /// Whether the file could not be used at all, as against holding a wrong vector.
    pub fn is_bad_input(&self) -> bool {
        matches!(self, Self::BadInput(_))
    }

    /// A vector whose field cannot be run.
    pub fn failed(vector: &str, field: &str, cause: impl Display) -> Self {
        Self::Failed {
            vector: vector.to_owned(),
            field: field.to_owned(),
            cause: cause.to_string(),
        }
    }
}
