//! The `pqwg` program. `docs/pqwg-program.md` is its manual.

mod arguments;
mod connect;
mod demo;
mod keys;
mod listen;
mod station;
mod stream;
mod vectors;

use std::process::ExitCode;

use clap::Parser;

use arguments::Command;

fn main() -> ExitCode {
    let result = match Command::parse() {
        Command::Genkey { file } => keys::generate(&file),
        Command::Pubkey { file, out } => keys::publish(&file, out.as_deref()),
        Command::Listen(arguments) => listen::run(&arguments),
        Command::Connect(arguments) => connect::run(&arguments),
        Command::Vectors(command) => vectors::run(&command),
        Command::Demo => demo::run(),
    };
    match result {
        Ok(()) => ExitCode::SUCCESS,
        Err(failure) => ExitCode::from(failure.report()),
    }
}
