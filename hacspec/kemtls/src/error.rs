//! Alerts, and the ways in which a connection fails.

pub use tls_spec::Alert;

use crate::handshake::Step;

/// Why a connection ended, or why a call was refused.
pub type Error = tls_spec::Error<Step>;

/// Stops with the alert unless the condition holds.
pub fn require(condition: bool, alert: Alert, cause: &'static str) -> Result<(), Error> {
    Ok(tls_spec::require(condition, alert, cause)?)
}
