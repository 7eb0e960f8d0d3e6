//! The `kemtls` program. `docs/guide/kemtls-program.md` is its manual.

mod admission;
mod arguments;
mod check;
mod client;
mod demo;
mod enrolment;
mod handshake;
mod input;
mod link;
mod output;
mod pki;
mod protocol;
mod random;
mod recording;
mod runtime;
mod server;
mod sockets;
mod transfer;
mod vectors;

use std::process::ExitCode;

use clap::Parser;
use kemproof_program::{address, console, failure, files};
use kemtls::Kemtls;
use kemtls::bcns15::Bcns15;
use kemtls::tls13::Tls13;

use arguments::{Command, ProtocolName};

fn main() -> ExitCode {
    let result = match Command::parse() {
        Command::Pki(arguments) => pki::run(&arguments),
        Command::Request(arguments) => enrolment::holder::request(&arguments),
        Command::Challenge(arguments) => enrolment::authority::challenge(&arguments),
        Command::Answer(arguments) => enrolment::holder::answer(&arguments),
        Command::Issue(arguments) => enrolment::authority::issue(&arguments),
        Command::Server(arguments) => match arguments.handshake.protocol {
            ProtocolName::Kemtls => server::run::<Kemtls>(&arguments),
            ProtocolName::Tls13 => server::run::<Tls13>(&arguments),
            ProtocolName::Bcns15 => server::run::<Bcns15>(&arguments),
        },
        Command::Client(arguments) => match arguments.handshake.protocol {
            ProtocolName::Kemtls => client::run::<Kemtls>(&arguments),
            ProtocolName::Tls13 => client::run::<Tls13>(&arguments),
            ProtocolName::Bcns15 => client::run::<Bcns15>(&arguments),
        },
        Command::Check { trace, protocol } => check::run(&trace, protocol),
        Command::Vectors(command) => vectors::run(&command),
        Command::Demo => demo::run(),
    };
    match result {
        Ok(()) => ExitCode::SUCCESS,
        Err(failure) => ExitCode::from(failure.report()),
    }
}
