//! Runs the `kemtls` binary as a user does, against servers of its own on 127.0.0.1.
#![cfg(unix)]

mod algorithms;
mod bad_input;
mod bcns15;
mod commands;
mod connections;
mod enrolment;
mod limits;
mod load;
mod openssl;
#[path = "../../../program/tests/support/processes.rs"]
mod processes;
mod recording;
mod stateful;
mod support;
mod tls13;
mod whole_data;
