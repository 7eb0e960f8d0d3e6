//! Runs the `pqwg` binary as a user does, against listeners and relays of its own on 127.0.0.1.
#![cfg(unix)]

mod commands;
mod connections;
mod hostile;
#[allow(dead_code, reason = "the tests of kemtls use the rest")]
#[path = "../../../program/tests/support/processes.rs"]
mod processes;
mod relay;
mod support;
