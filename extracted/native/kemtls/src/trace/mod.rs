//! A recorded handshake of any implementation: its file format, and its check against the specification.

mod format;
mod kem;
mod recorded;
mod replay;
mod report;
mod ring;
mod signed;

pub use format::{FormatError, Line, Trace};
pub use kem::check;
pub use recorded::Steps;
pub use report::{Finding, Report};
pub use ring::check_bcns15;
pub use signed::check_tls13;

use kemtls_spec::tls::Event;

use crate::{KeyName, Secret};

/// The label of a stage key in a key log, as in `SSLKEYLOGFILE`.
pub fn key_log_label(name: KeyName) -> &'static str {
    match name {
        KeyName::Ets => "CLIENT_EARLY_TRAFFIC_SECRET",
        KeyName::Chts => "CLIENT_HANDSHAKE_TRAFFIC_SECRET",
        KeyName::Shts => "SERVER_HANDSHAKE_TRAFFIC_SECRET",
        KeyName::Cahts => "CLIENT_AUTHENTICATED_HANDSHAKE_TRAFFIC_SECRET",
        KeyName::Sahts => "SERVER_AUTHENTICATED_HANDSHAKE_TRAFFIC_SECRET",
        KeyName::Cats => "CLIENT_TRAFFIC_SECRET_0",
        KeyName::Sats => "SERVER_TRAFFIC_SECRET_0",
    }
}

/// The secret that an event carries, with its label in a trace.
pub fn traced_secret<S: Steps, Kind>(event: &Event<S, Kind>) -> Option<(&'static str, &Secret)> {
    match event {
        Event::Key(key) => Some((S::key_label(key.name), &key.secret)),
        Event::Exporter(secret) => Some((S::EXPORTER_LABEL, secret)),
        _ => None,
    }
}

/// The same, if a key log has that label too.
pub fn logged_secret<S: Steps, Kind>(event: &Event<S, Kind>) -> Option<(&'static str, &Secret)> {
    traced_secret(event).filter(|_| S::LOGS_KEYS || matches!(event, Event::Exporter(_)))
}
