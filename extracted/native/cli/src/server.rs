//! `kemtls server`. Each connection has a thread, so one that stalls holds up no other.

use std::io::{self, IsTerminal};
use std::net::{SocketAddr, TcpListener, TcpStream};
use std::sync::{Arc, Mutex};
use std::time::Duration;
use std::{process, thread};

use kemtls::ServerConfig;
use kemtls::pki::TrustAnchors;

use crate::arguments::ServerArguments;
use crate::console::{self, Input};
use crate::failure::{Failure, Result, bad_input, failed};
use crate::identity;
use crate::link::{AfterPeerCloses, Link};
use crate::recording::Recorder;

/// The pause after a failed accept. Its usual cause, a lack of descriptors, takes time to pass.
const ACCEPT_PAUSE: Duration = Duration::from_millis(100);

struct Server {
    config: ServerConfig,
    timeout: Duration,
    recorder: Recorder,
    /// Standard input, which one connection holds at a time. An echo server has none.
    input: Option<Mutex<Input>>,
}

pub fn run(arguments: &ServerArguments) -> Result {
    let config = configure(arguments)?;
    let cannot_listen = |error| {
        bad_input(format_args!(
            "cannot listen on {}: {error}",
            arguments.listen
        ))
    };
    let listener = TcpListener::bind(&arguments.listen).map_err(cannot_listen)?;
    let address = listener.local_addr().map_err(cannot_listen)?;
    let server = Arc::new(Server {
        config,
        timeout: arguments.handshake.timeout(),
        recorder: Recorder::open(arguments.handshake.trace.as_deref())?,
        input: (!arguments.echo)
            .then(console::input)
            .transpose()?
            .map(Mutex::new),
    });
    console::status(format_args!("listening on {address}"));

    let limit = arguments.max_connections.get();
    loop {
        // Each connection holds one reference to the server, and this loop holds another.
        match listener.accept() {
            Ok((_, peer)) if Arc::strong_count(&server) > limit => {
                console::status(format_args!(
                    "{peer}: refused: the limit of {limit} connections is reached"
                ));
            }
            Ok((socket, peer)) => spawn(Arc::clone(&server), socket, peer),
            Err(error) => {
                console::status(format_args!("cannot accept a connection: {error}"));
                thread::sleep(ACCEPT_PAUSE);
            }
        }
    }
}

fn configure(arguments: &ServerArguments) -> Result<ServerConfig> {
    let handshake = &arguments.handshake;
    let identity = identity::load(handshake.backend, &arguments.cert, &arguments.key)?;
    let mut config = ServerConfig::new(identity);
    if let Some(path) = &arguments.client_ca {
        config.client_roots = Some(Arc::new(TrustAnchors::load(path).map_err(bad_input)?));
    }
    config.client_certificate_optional = arguments.client_cert_optional;
    config.suites = handshake.suites_or(&config.suites);
    config.kems = handshake.kems_or(&config.kems);
    config.backend = handshake.backend;
    config.keep_encapsulations = handshake.trace.is_some();
    Ok(config)
}

fn spawn(server: Arc<Server>, socket: TcpStream, peer: SocketAddr) {
    let serve = move || {
        let result = server.serve(socket, peer);
        // The place is free by the time that the end is announced.
        drop(server);
        match result {
            Ok(()) => console::status(format_args!("{peer}: closed")),
            Err(Failure::Failed(cause)) => console::status(format_args!("{peer}: {cause}")),
            // The server's own files or streams have failed, and would fail every client.
            Err(failure @ Failure::BadInput(_)) => process::exit(failure.report().into()),
        }
    };
    if let Err(error) = thread::Builder::new().spawn(serve) {
        console::status(format_args!(
            "{peer}: refused: cannot start a thread: {error}"
        ));
    }
}

impl Server {
    fn serve(&self, socket: TcpStream, peer: SocketAddr) -> Result {
        let (link, outcome) =
            self.recorder
                .handshake(self.config.accept().map_err(failed)?, socket, self.timeout)?;
        let input = self.input.as_ref().map(Mutex::try_lock);
        console::status(format_args!("{peer}: connected: {outcome}"));
        match input {
            None => link.echo(),
            Some(Ok(mut input)) => link.carry(&mut input, after_client_closes()),
            Some(Err(_)) => only_receive(&link),
        }
    }
}

/// A file or a pipe is sent to its end. A terminal is kept for the next client.
fn after_client_closes() -> AfterPeerCloses {
    if io::stdin().is_terminal() {
        AfterPeerCloses::Close
    } else {
        AfterPeerCloses::KeepSending
    }
}

fn only_receive(link: &Link) -> Result {
    let closed = link.close();
    link.receive_all(console::deliver).and(closed)
}
