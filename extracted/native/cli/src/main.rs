//! The `kemtls` program. `docs/kemtls-program.md` is its manual.

mod address;
mod arguments;
mod check;
mod client;
mod console;
mod demo;
mod failure;
mod files;
mod handshake;
mod link;
mod pki;
mod recording;
mod server;
mod vectors;

use std::process::ExitCode;

use clap::Parser;

use arguments::Command;

fn main() -> ExitCode {
    let result = match Command::parse() {
        Command::Pki(arguments) => pki::run(&arguments),
        Command::Server(arguments) => server::run(&arguments),
        Command::Client(arguments) => client::run(&arguments),
        Command::Check { trace } => check::run(&trace),
        Command::Vectors(command) => vectors::run(&command),
        Command::Demo => demo::run(),
    };
    match result {
        Ok(()) => ExitCode::SUCCESS,
        Err(failure) => ExitCode::from(failure.report()),
    }
}
