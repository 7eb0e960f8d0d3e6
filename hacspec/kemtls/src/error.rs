//! Alerts, and the ways in which a connection fails.

use alloc::borrow::Cow;
use core::fmt;

use crate::handshake::Step;

/// An alert description (RFC 8446, Section 6).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Alert(pub u8);

macro_rules! alerts {
    ($($constant:ident = $code:literal $name:literal,)*) => {
        impl Alert {
            $(#[doc = concat!("`", $name, "`")] pub const $constant: Self = Self($code);)*
        }

        impl fmt::Display for Alert {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                match self.0 {
                    $($code => f.write_str($name),)*
                    code => write!(f, "alert {code}"),
                }
            }
        }
    };
}

alerts! {
    CLOSE_NOTIFY = 0 "close_notify",
    UNEXPECTED_MESSAGE = 10 "unexpected_message",
    BAD_RECORD_MAC = 20 "bad_record_mac",
    RECORD_OVERFLOW = 22 "record_overflow",
    HANDSHAKE_FAILURE = 40 "handshake_failure",
    BAD_CERTIFICATE = 42 "bad_certificate",
    UNSUPPORTED_CERTIFICATE = 43 "unsupported_certificate",
    CERTIFICATE_EXPIRED = 45 "certificate_expired",
    ILLEGAL_PARAMETER = 47 "illegal_parameter",
    UNKNOWN_CA = 48 "unknown_ca",
    ACCESS_DENIED = 49 "access_denied",
    DECODE_ERROR = 50 "decode_error",
    DECRYPT_ERROR = 51 "decrypt_error",
    PROTOCOL_VERSION = 70 "protocol_version",
    INTERNAL_ERROR = 80 "internal_error",
    USER_CANCELED = 90 "user_canceled",
    MISSING_EXTENSION = 109 "missing_extension",
    UNSUPPORTED_EXTENSION = 110 "unsupported_extension",
    CERTIFICATE_REQUIRED = 116 "certificate_required",
}

/// Why a connection ended, or why a call was refused.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Error {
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

impl Error {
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

    /// The alert that was sent or received.
    pub fn alert(&self) -> Option<Alert> {
        match self {
            Self::Refused { alert, .. } | Self::FromPeer(alert) => Some(*alert),
            Self::NotNow(_) => None,
        }
    }
}

/// Stops with the alert unless the condition holds.
pub fn require(condition: bool, alert: Alert, cause: &'static str) -> Result<(), Error> {
    if condition {
        Ok(())
    } else {
        Err(Error::refused(alert, cause))
    }
}

impl fmt::Display for Error {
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

impl core::error::Error for Error {}
