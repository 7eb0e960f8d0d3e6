//! `kemtls server`. Each connection is a task, so one that stalls holds up no other.

use std::net::SocketAddr;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use kemproof_program::log::Log;
use tokio::net::{TcpListener, TcpStream};
use tokio::select;
use tokio::task::{AbortHandle, JoinSet};
use tokio::time::sleep;

use crate::admission::{Limits, Places, Progress, Stage};
use crate::arguments::ServerArguments;
use crate::failure::{Failure, Result, bad_input, failed};
use crate::input::Input;
use crate::link::Link;
use crate::protocol::Protocol;
use crate::recording::Recorder;
use crate::runtime::lock;
use crate::transfer::{self, Closing};
use crate::{console, runtime, sockets};

/// The pause after a failed accept. Its usual cause, a lack of descriptors, takes time to pass.
const ACCEPT_PAUSE: Duration = Duration::from_millis(100);

struct Server<H: Protocol> {
    config: H::Server,
    handshake_timeout: Duration,
    limits: Limits,
    recorder: Recorder,
    /// An echo server has none.
    input: Option<Input>,
    log: Log,
}

pub fn run<H: Protocol>(arguments: &ServerArguments) -> Result {
    let config = H::server(arguments)?;
    let cannot_listen = |error| {
        bad_input(format_args!(
            "cannot listen on {}: {error}",
            arguments.listen
        ))
    };
    let wanted = arguments.max_connections.get();
    let total = sockets::make_room(wanted);
    runtime::block_on(async {
        let listener = sockets::listen(&arguments.listen).map_err(cannot_listen)?;
        let address = listener.local_addr().map_err(cannot_listen)?;
        let server = Server::<H> {
            config,
            handshake_timeout: arguments.handshake.timeout(),
            limits: Limits {
                total,
                per_address: arguments.max_per_address.get(),
                silence: arguments.handshake.peer_timeout(),
            },
            recorder: Recorder::open(arguments.handshake.trace.as_deref())?,
            input: (!arguments.echo).then(Input::open).transpose()?,
            log: Log::start()?,
        };
        console::status(format_args!("listening on {address}"));
        if let Some(remark) = H::remark(&server.config) {
            server.log.status(remark);
        }
        if total < wanted {
            server.log.status(format_args!(
                "the limit on open files allows {total} of {wanted} connections; see `ulimit -Hn`"
            ));
        }
        accept_all(Arc::new(server), listener).await
    })
}

/// Ends only when the server's own files or streams have failed, and would fail every client.
async fn accept_all<H: Protocol>(server: Arc<Server<H>>, listener: TcpListener) -> Result {
    let mut places = Places::<AbortHandle>::new(server.limits);
    let mut tasks = JoinSet::<Result<_>>::new();
    loop {
        let accepted = select! {
            biased;
            Some(ended) = tasks.join_next() => {
                // A task that was dropped has lost its place already.
                if let Ok(ticket) = ended {
                    places.leave(ticket?);
                }
                continue;
            }
            // A task that was dropped holds its descriptor until it has ended.
            accepted = listener.accept(), if tasks.len() <= server.limits.total => accepted,
        };
        let (socket, peer) = match accepted {
            Ok(accepted) => accepted,
            Err(error) => {
                server
                    .log
                    .status(format_args!("cannot accept a connection: {error}"));
                sleep(ACCEPT_PAUSE).await;
                continue;
            }
        };
        match places.make_room(peer, Instant::now()) {
            Ok(None) => {}
            Ok(Some(dropped)) => {
                dropped.holder.abort();
                server
                    .log
                    .status(format_args!("{}: dropped: {}", dropped.peer, dropped.cause));
            }
            Err(limit) => {
                server.log.status(format_args!("{peer}: refused: {limit}"));
                continue;
            }
        }
        let progress = Arc::new(Mutex::new(Stage::Handshake));
        places.enter(peer, Arc::clone(&progress), |ticket| {
            let server = Arc::clone(&server);
            tasks.spawn(async move {
                server
                    .attend(socket, peer, &progress)
                    .await
                    .map(|()| ticket)
            })
        });
    }
}

impl<H: Protocol> Server<H> {
    /// Serves one client, and reports how that ended. Only a failure of the server's own is an error.
    async fn attend(&self, socket: TcpStream, peer: SocketAddr, progress: &Progress) -> Result {
        let served = self.serve(socket, peer, progress).await;
        // The place can be taken by the time that the end is announced.
        *lock(progress) = Stage::Over;
        match served {
            Ok(link) => {
                self.log.status(format_args!("{peer}: closed"));
                // If the last bytes do not arrive, the client fails for want of close_notify.
                let _ = link.linger().await;
            }
            Err(Failure::Failed(cause)) => self.log.status(format_args!("{peer}: {cause}")),
            Err(failure @ Failure::BadInput(_)) => return Err(failure),
        }
        Ok(())
    }

    async fn serve(
        &self,
        socket: TcpStream,
        peer: SocketAddr,
        progress: &Progress,
    ) -> Result<Link<H>> {
        sockets::notice_death(&socket, self.limits.silence).map_err(failed)?;
        let connection = H::accept(&self.config).map_err(failed)?;
        let handshake = self
            .recorder
            .handshake(connection, socket, self.handshake_timeout);
        let (link, outcome) = handshake.await?;
        *lock(progress) = Stage::Open(link.activity());
        let source = self.input.as_ref().map(Input::for_client).transpose()?;
        self.log
            .status(format_args!("{peer}: connected: {outcome}"));
        match source {
            None => transfer::echo(&link).await?,
            Some(source) if outcome.receipt => {
                transfer::carry(&link, source, Closing::Last).await?
            }
            Some(source) => transfer::carry(&link, source, Closing::AtEndOfInput).await?,
        }
        Ok(link)
    }
}
