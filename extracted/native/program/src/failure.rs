//! Why a command stops, and its exit status.

use std::fmt;

use crate::console;

/// What a command gives.
pub type Result<T = ()> = std::result::Result<T, Failure>;

/// Why a command stops.
#[derive(Debug)]
pub enum Failure {
    /// A connection or a check failed.
    Failed(String),
    /// An argument, a file or a standard stream cannot be used.
    BadInput(String),
}

impl Failure {
    /// The same failure, with what it happened to in front.
    pub fn within(self, context: impl fmt::Display) -> Self {
        match self {
            Self::Failed(cause) => Self::Failed(format!("{context}: {cause}")),
            Self::BadInput(cause) => Self::BadInput(format!("{context}: {cause}")),
        }
    }

    /// Prints the failure, and gives the exit status.
    pub fn report(&self) -> u8 {
        console::status(format_args!("error: {self}"));
        match self {
            Self::Failed(_) => 1,
            Self::BadInput(_) => 2,
        }
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (Self::Failed(cause) | Self::BadInput(cause)) = self;
        f.write_str(cause)
    }
}

impl std::error::Error for Failure {}

/// A failure with exit status 1.
pub fn failed(cause: impl fmt::Display) -> Failure {
    Failure::Failed(cause.to_string())
}

/// A failure with exit status 2.
pub fn bad_input(cause: impl fmt::Display) -> Failure {
    Failure::BadInput(cause.to_string())
}
