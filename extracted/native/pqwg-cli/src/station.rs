//! What `listen` and `connect` share: a node that sleeps until a datagram, input or a timer wakes it.

use std::net::{SocketAddr, UdpSocket};
use std::sync::mpsc::{Receiver, Sender, SyncSender, channel, sync_channel};
use std::thread;
use std::time::{Duration, Instant};

use kemproof_program::console;
use kemproof_program::failure::{Result, failed};
use pqwg::spec::bytes::wire::Kind;
use pqwg::{Endpoint, Error, Event, Node, receive_from};

use crate::arguments::CommonArguments;
use crate::stream::{Frame, Segment};

/// The most datagrams that wait here. Further ones wait in the system, or are lost.
const BACKLOG: usize = 256;
/// Anyone can cause a hint, so they are this far apart.
const HINT_INTERVAL: Duration = Duration::from_secs(1);

enum Wake {
    Datagram(SocketAddr, Vec<u8>),
    Input(Segment),
}

pub struct Station {
    pub node: Node,
    /// The next piece of standard input, once [`Self::want_input`] has got it.
    pub input: Option<Segment>,
    wakes: Receiver<Result<Wake>>,
    waker: SyncSender<Result<Wake>>,
    input_requests: Option<Sender<()>>,
    awaits_input: bool,
    started: Instant,
    next_hint: Duration,
    verbose: bool,
}

impl Station {
    pub fn new(endpoint: Endpoint, socket: UdpSocket, options: &CommonArguments) -> Result<Self> {
        let (waker, wakes) = sync_channel(BACKLOG);
        let (reader, sender) = (socket.try_clone().map_err(failed)?, waker.clone());
        spawn(move || {
            while let Ok(()) = match receive_from(&reader) {
                Ok(None) => Ok(()),
                Ok(Some((from, datagram))) => sender.send(Ok(Wake::Datagram(from, datagram))),
                Err(error) => sender.send(Err(failed(error).within("cannot read the socket"))),
            } {}
        })?;
        let mut node = Node::new(endpoint, socket).map_err(failed)?;
        node.set_load_limit(options.load_limit);
        Ok(Self {
            node,
            input: None,
            wakes,
            waker,
            input_requests: None,
            awaits_input: false,
            started: Instant::now(),
            next_hint: Duration::ZERO,
            verbose: options.verbose,
        })
    }

    pub fn now(&self) -> Duration {
        self.started.elapsed()
    }

    /// Asks for one more piece of standard input. Until the first call, that is left alone.
    pub fn want_input(&mut self) -> Result {
        if self.awaits_input || self.input.is_some() {
            return Ok(());
        }
        if self.input_requests.is_none() {
            let (input, waker) = (console::input()?, self.waker.clone());
            let (sender, requests) = channel();
            spawn(move || {
                for () in requests {
                    let segment = (input.recv()).map_or(Ok(Segment::End), |c| c.map(Segment::Data));
                    let _ = waker.send(segment.map(Wake::Input));
                }
            })?;
            self.input_requests = Some(sender);
        }
        self.awaits_input = self.input_requests.iter().all(|to| to.send(()).is_ok());
        Ok(())
    }

    /// Queues frames. One that finds no session and no room counts as lost.
    pub fn send(&mut self, peer: usize, frames: &[Frame]) -> Result {
        for frame in frames {
            match self.node.send(peer, &frame.encode()) {
                Ok(()) | Err(Error::QueueFull) => {}
                Err(error) => return Err(failed(error)),
            }
        }
        Ok(())
    }

    /// Sends what is queued or due, and gives the other events.
    pub fn flush(&mut self) -> Result<Vec<Event>> {
        let mut events = self.node.advance().map_err(failed)?;
        events.retain(|event| {
            let Event::Send { to, datagram } = event else {
                return true;
            };
            if self.verbose {
                console::status(format_args!("sent {} to {to}", describe(datagram)));
            }
            false
        });
        Ok(events)
    }

    /// As [`Self::flush`]. If that gives nothing, this sleeps once, at most until the deadline.
    pub fn step(&mut self, deadline: Option<Duration>) -> Result<Vec<Event>> {
        let events = self.flush()?;
        if !events.is_empty() {
            return Ok(events);
        }
        let own = deadline.map(|deadline| deadline.saturating_sub(self.now()));
        let wake = match own.into_iter().chain(self.node.timeout()).min() {
            Some(timeout) => self.wakes.recv_timeout(timeout).ok(),
            None => self.wakes.recv().ok(),
        };
        match wake.transpose()? {
            Some(Wake::Datagram(from, datagram)) => self.receive(from, &datagram),
            Some(Wake::Input(segment)) => (self.input, self.awaits_input) = (Some(segment), false),
            None => {}
        }
        self.flush()
    }

    fn receive(&mut self, from: SocketAddr, datagram: &[u8]) {
        let Err(error) = self.node.receive(from, datagram) else {
            if self.verbose {
                console::status(format_args!("got {} from {from}", describe(datagram)));
            }
            return;
        };
        // These are what a mistake in either side's file or clock looks like.
        let is_hint = matches!(
            error,
            Error::BadM1 | Error::UnknownPeer | Error::BadTime | Error::Stale
        );
        if self.verbose || (is_hint && self.now() >= self.next_hint) {
            self.next_hint = self.now() + HINT_INTERVAL;
            let what = describe(datagram);
            let advice = match error {
                Error::BadM1 => {
                    ": the sender may have another public key, profile or pre-shared key"
                }
                _ => "",
            };
            console::status(format_args!("dropped {what} from {from}: {error}{advice}"));
        }
    }
}

/// The type and the size.
pub fn describe(datagram: &[u8]) -> String {
    match Kind::of(datagram) {
        Some(kind) => format!("{} ({} bytes)", kind.name(), datagram.len()),
        None => format!("a datagram of no known type ({} bytes)", datagram.len()),
    }
}

fn spawn(work: impl FnOnce() + Send + 'static) -> Result {
    thread::Builder::new().spawn(work).map(drop).map_err(failed)
}
