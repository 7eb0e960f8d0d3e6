//! `kemtls client`.

use std::io::{self, ErrorKind, IsTerminal};
use std::net::{TcpStream, ToSocketAddrs};
use std::time::Duration;

use crate::address::Address;
use crate::arguments::ClientArguments;
use crate::failure::{Result, bad_input, failed};
use crate::input::Source;
use crate::protocol::Protocol;
use crate::recording::Recorder;
use crate::transfer::{self, Closing};
use crate::{console, runtime, sockets};

pub fn run<H: Protocol>(arguments: &ClientArguments) -> Result {
    let ClientArguments {
        address, handshake, ..
    } = arguments;
    // The first flight comes before the socket, so that an unusable --server-cert is found first.
    let connection =
        H::connect(&H::client(arguments)?).map_err(|error| match &arguments.server_cert {
            Some(path) => bad_input(error).within(path.display()),
            None => failed(error),
        })?;
    let recorder = Recorder::open(handshake.trace.as_deref())?;
    let socket = connect(address, handshake.timeout())
        .map_err(|error| failed(format_args!("cannot connect to {address}: {error}")))?;
    runtime::block_on(async {
        let socket = sockets::adopt(socket).map_err(failed)?;
        sockets::notice_death(&socket, handshake.peer_timeout()).map_err(failed)?;
        let (link, outcome) = recorder
            .handshake(connection, socket, handshake.timeout())
            .await?;
        console::status(format_args!("connected to {address}: {outcome}"));
        if io::stdin().is_terminal() {
            console::status("end the input to close the connection");
        }
        transfer::carry(&link, Source::whole()?, Closing::AtEndOfInput).await
    })
}

/// Tries each of the host's addresses in turn.
fn connect(address: &Address, limit: Duration) -> io::Result<TcpStream> {
    let mut last = io::Error::new(ErrorKind::NotFound, "the host has no address");
    for candidate in address.to_socket_addrs()? {
        match TcpStream::connect_timeout(&candidate, limit) {
            Ok(socket) => return Ok(socket),
            Err(error) => last = error,
        }
    }
    Err(last)
}
