//! What `listen` and `connect` share: a node that sleeps until a datagram, a thread or a timer wakes it.

use std::io;
use std::net::{SocketAddr, UdpSocket};
use std::sync::mpsc::Receiver;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use kemproof_program::failure::{Result, failed};
use kemproof_program::log::Log;
use pqwg::{Arrival, Endpoint, Error, Event, Inbox, Node};

use crate::arguments::CommonArguments;
use crate::frame::Frame;
use crate::hints::{Hints, describe};
use crate::stream::LAST_WORDS;
use crate::threads::{Bell, spawn};

/// What the thread that reads the socket has found. It never waits for the node.
#[derive(Default)]
struct Mail {
    inbox: Inbox,
    error: Option<io::Error>,
}

pub struct Station {
    pub node: Node,
    pub log: Log,
    pub bell: Bell,
    rings: Receiver<()>,
    mail: Arc<Mutex<Mail>>,
    started: Instant,
    hints: Hints,
    verbose: bool,
}

impl Station {
    pub fn new(endpoint: Endpoint, socket: UdpSocket, options: &CommonArguments) -> Result<Self> {
        let (hints, reader) = (Hints::new(&endpoint), socket.try_clone().map_err(failed)?);
        let mut node = Node::new(endpoint, socket).map_err(failed)?;
        node.set_load_limit(options.load_limit);
        let (bell, rings) = Bell::new();
        let station = Self {
            node,
            log: Log::start()?,
            bell: bell.clone(),
            rings,
            mail: Arc::default(),
            started: Instant::now(),
            hints,
            verbose: options.verbose,
        };
        let mail = station.mail.clone();
        spawn(move || {
            let error = loop {
                match Arrival::read(&reader) {
                    Ok(Some(arrival)) => lock(&mail).inbox.push(arrival),
                    Ok(None) => continue,
                    Err(error) => break error,
                }
                bell.ring();
            };
            lock(&mail).error = Some(error);
            bell.ring();
        })?;
        Ok(station)
    }

    /// The clock of the streams. It may stand still in a suspend, which is no silence of the peer's.
    /// Sessions age on the node's own.
    pub fn now(&self) -> Duration {
        self.started.elapsed()
    }

    /// Where the peer's datagrams go.
    pub fn address(&self, peer: usize) -> Option<SocketAddr> {
        self.node.endpoint().status(peer)?.address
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

    /// Tells the peer at once why this side is about to stop. If that fails too, its timeout tells it.
    pub fn take_leave(&mut self, peer: usize, id: u64, cause: &str) {
        let frames = vec![Frame::refusal(id, cause); LAST_WORDS];
        let _ = self.send(peer, &frames).and_then(|()| self.flush());
    }

    /// Sends what is queued or due, and gives the other events.
    pub fn flush(&mut self) -> Result<Vec<Event>> {
        let mut events = self.node.advance().map_err(failed)?;
        events.retain(|event| {
            let Event::Send { to, datagram } = event else {
                return true;
            };
            if self.verbose {
                self.log
                    .status(format_args!("sent {} to {to}", describe(datagram)));
            }
            false
        });
        Ok(events)
    }

    /// As [`Self::flush`]. If that gives nothing, this takes one datagram, or sleeps once, at most
    /// until the deadline.
    pub fn step(&mut self, deadline: Option<Duration>) -> Result<Vec<Event>> {
        let events = self.flush()?;
        if !events.is_empty() {
            return Ok(events);
        }
        if lock(&self.mail).inbox.is_empty() {
            let own = deadline.map(|deadline| deadline.saturating_sub(self.now()));
            let timeout = own.into_iter().chain(self.node.timeout()).min();
            let _ = self.rings.recv_timeout(timeout.unwrap_or(Duration::MAX));
        }
        let mut mail = lock(&self.mail);
        if let Some(error) = mail.error.take() {
            return Err(failed(error).within("cannot read the socket"));
        }
        let arrival = mail.inbox.pop();
        drop(mail);
        if let Some(arrival) = arrival {
            self.receive(&arrival);
        }
        self.flush()
    }

    fn receive(&mut self, arrival: &Arrival) {
        let now = self.now();
        match self.node.receive_arrival(arrival) {
            Ok(()) if self.verbose => {
                let what = describe(&arrival.datagram);
                self.log
                    .status(format_args!("got {what} from {}", arrival.from));
            }
            Err(error) if self.verbose || self.hints.is_due(error, now) => {
                self.log.status(self.hints.explain(arrival, error));
            }
            _ => {}
        }
    }
}

fn lock(mail: &Mutex<Mail>) -> MutexGuard<'_, Mail> {
    mail.lock().unwrap_or_else(PoisonError::into_inner)
}

#[cfg(test)]
mod tests {
    use clap::Parser;
    use pqwg::{Identity, Patience, Profile, Secret};

    use super::*;
    use crate::arguments::Command;

    #[test]
    fn a_peer_is_answered_before_the_noise_that_came_first() {
        let hosts = [1, 2].map(|byte| Secret::new([byte; 32]));
        let hosts = hosts.map(|seed| Identity::from_seed(&seed, seed.clone()));
        let socket = || UdpSocket::bind("127.0.0.1:0").unwrap();
        let endpoint = |host: usize, peer| {
            let mut endpoint = hosts[host].endpoint(Profile::Repaired, Patience::default());
            let key = hosts[1 - host].public_key().clone();
            endpoint.add_peer(key, None, peer).unwrap();
            endpoint
        };
        let Command::Listen(arguments) = Command::parse_from(["pqwg", "listen", "f"]) else {
            panic!("another command");
        };
        let mut station = Station::new(endpoint(0, None), socket(), &arguments.common).unwrap();
        let address = station.node.socket().local_addr().unwrap();
        let mut client = Node::new(endpoint(1, Some(address)), socket()).unwrap();

        let (flooder, noise) = (socket(), [[1, 0, 0, 0]; 292]);
        let patience = Duration::from_secs(120);
        for _ in 0..1000 {
            flooder.send_to(noise.as_flattened(), address).unwrap();
            station.rings.recv_timeout(patience).unwrap();
        }
        client.connect(0).unwrap();
        client.advance().unwrap();
        station.rings.recv_timeout(patience).unwrap();

        for _ in 0..2 {
            station.step(None).unwrap();
        }
        assert_eq!(station.node.endpoint().status(0).unwrap().pending, 1);
    }
}
