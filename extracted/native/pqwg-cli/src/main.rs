//! The `pqwg` program. `docs/guide/pqwg-program.md` is its manual.

mod arguments;
mod connect;
mod demo;
mod frame;
mod hints;
mod input;
mod keys;
mod listen;
mod output;
mod peers_file;
mod station;
mod stream;
mod threads;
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

#[cfg(test)]
fn seeded(cases: u32) -> proptest::test_runner::Config {
    proptest::test_runner::Config {
        cases,
        rng_seed: proptest::test_runner::RngSeed::Fixed(7),
        failure_persistence: None,
        ..Default::default()
    }
}
