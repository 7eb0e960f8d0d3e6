//! Runs the `pqwg` binary as a user does, against listeners and relays of its own over loopback.
#![cfg(unix)]

mod commands;
mod connections;
mod hostile;
mod keys;
#[allow(dead_code, reason = "the tests of kemtls use the rest")]
#[path = "../../../program/tests/support/processes.rs"]
mod processes;
mod relay;
mod stored;
mod support;
mod whole_data;
