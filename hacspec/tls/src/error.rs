//! The ways in which a connection fails.

use alloc::borrow::Cow;
use core::convert::Infallible;
use core::fmt;

use crate::Alert;

/// The alert with which the codec or the record layer stops, and what was wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Refusal(pub Alert, pub &'static str);

/// Stops with the alert unless the condition holds.
pub fn require(condition: bool, alert: Alert, cause: &'static str) -> Result<(), Refusal> {
    if condition {
        Ok(())
    } else {
        Err(Refusal(alert, cause))
    }
}

/// Why a connection ended, or why a call was refused.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Error<Step> {
    /// This side stopped, and sends the alert.
    Refused {
        /// What the peer is told.
        alert: Alert,
        /// What was wrong.
        cause: Cow<'static, str>,
        /// The step of the handshake, if it was under way.
        step: Option<Step>,
    },
    /// The peer stopped.
    FromPeer(Alert),
    /// The caller asked for something that the connection cannot do now. Nothing has changed.
    NotNow(&'static str),
}

impl<Step> Error<Step> {
    /// This side stops, with this alert.
    pub fn refused(alert: Alert, cause: impl Into<Cow<'static, str>>) -> Self {
        Self::Refused {
            alert,
            cause: cause.into(),
            step: None,
        }
    }

    /// The same error, as having happened in this step.
    pub fn during(self, now: Option<Step>) -> Self {
        match self {
            Self::Refused { alert, cause, step } => Self::Refused {
                alert,
                cause,
                step: step.or(now),
            },
            other => other,
        }
    }

    /// The same error for another handshake, in whose steps it has no place yet.
    pub fn without_step<Other>(self) -> Error<Other> {
        match self {
            Self::Refused { alert, cause, .. } => Error::refused(alert, cause),
            Self::FromPeer(alert) => Error::FromPeer(alert),
            Self::NotNow(cause) => Error::NotNow(cause),
        }
    }

    /// The alert that was sent or received.
    pub fn alert(&self) -> Option<Alert> {
        match self {
            Self::Refused { alert, .. } | Self::FromPeer(alert) => Some(*alert),
            Self::NotNow(_) => None,
        }
    }
}

impl<Step> From<Refusal> for Error<Step> {
    fn from(Refusal(alert, cause): Refusal) -> Self {
        Self::refused(alert, cause)
    }
}

/// The error of an operation that any handshake may call, and that so names no step.
#[derive(Debug)]
pub struct Failure(Error<Infallible>);

impl<Step> From<Error<Step>> for Failure {
    fn from(error: Error<Step>) -> Self {
        Self(error.without_step())
    }
}

impl From<Refusal> for Failure {
    fn from(refusal: Refusal) -> Self {
        Self(refusal.into())
    }
}

impl<Step> From<Failure> for Error<Step> {
    fn from(Failure(error): Failure) -> Self {
        error.without_step()
    }
}

impl<Step: fmt::Debug> fmt::Display for Error<Step> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Refused {
                alert,
                cause,
                step: Some(step),
            } => write!(f, "{cause} ({alert}, in step {step:?})"),
            Self::Refused {
                alert,
                cause,
                step: None,
            } => write!(f, "{cause} ({alert})"),
            Self::FromPeer(alert) => write!(f, "the peer stopped with {alert}"),
            Self::NotNow(cause) => f.write_str(cause),
        }
    }
}

impl<Step: fmt::Debug> core::error::Error for Error<Step> {}
