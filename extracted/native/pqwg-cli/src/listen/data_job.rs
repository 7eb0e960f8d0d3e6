//! A listener that carries data. Each peer has one stream at a time.

use std::collections::BTreeMap;
use std::net::SocketAddr;
use std::time::Duration;

use kemproof_program::failure::{Failure, Result, failed};
use pqwg::{PeerConfig, Secret};

use super::feed::{Feed, Served, Share};
use super::{Job, refuse};
use crate::frame::{Body, Frame, Segment};
use crate::output::{Mark, Output};
use crate::station::Station;
use crate::stream::{LAST_WORDS, Stream, TimedOut};

const NO_KEYS: &str = "the listener carries data and stores no keys; \
    give it --key-dir, or leave out --key-out";
const REPLACED: &str = "a later connect with the same key has taken this one's place";
const UNKNOWN: &str = "the listener has restarted, and lost this stream";
const TIMED_OUT: &str = "the listener heard nothing for its --timeout, and gave up this stream";
const CALLED_OFF: &str = "the client has given up this stream";

pub struct DataJob<'a> {
    peers: &'a [PeerConfig],
    timeout: Duration,
    /// With `--echo` there are none.
    console: Option<(Feed, Output)>,
    /// The latest of each peer. A finished one stays, in case its last answer was lost.
    transfers: BTreeMap<usize, Transfer>,
    /// For a peer whose latest stream has failed, its id and the cause.
    failures: BTreeMap<usize, (u64, &'static str)>,
}

struct Transfer {
    stream: Stream,
    share: Share,
    /// The end of its data in the output.
    mark: Mark,
    /// Where its last frame came from.
    address: Option<SocketAddr>,
}

impl<'a> DataJob<'a> {
    pub fn new(
        peers: &'a [PeerConfig],
        timeout: Duration,
        console: Option<(Feed, Output)>,
    ) -> Self {
        Self {
            peers,
            timeout,
            console,
            transfers: BTreeMap::new(),
            failures: BTreeMap::new(),
        }
    }

    fn begin(&mut self, station: &mut Station, peer: usize, id: u64) -> Result {
        self.failures.remove(&peer);
        if let Some(old) = self.remove(peer).filter(|old| !old.stream.is_finished()) {
            self.report(station, peer, "was cut off, and a new one begins");
            // The new client's handshake has taken the old one's session and address.
            let refusal = Frame::refusal(old.stream.id, REPLACED).encode();
            for to in [old.address; LAST_WORDS].into_iter().flatten() {
                (station.node.send_on_previous(peer, to, &refusal)).map_err(failed)?;
            }
        }
        let transfer = Transfer {
            stream: Stream::accept(id, self.timeout, station.now()),
            share: Share::default(),
            mark: Mark::default(),
            address: station.address(peer),
        };
        self.transfers.insert(peer, transfer);
        Ok(())
    }

    fn remove(&mut self, peer: usize) -> Option<Transfer> {
        let mut transfer = self.transfers.remove(&peer)?;
        if let Some((feed, _)) = &mut self.console {
            feed.release(&mut transfer.share);
        }
        Some(transfer)
    }

    fn fail(&mut self, station: &mut Station, peer: usize, cause: &'static str) -> Result {
        let Some(Transfer { stream, .. }) = self.remove(peer) else {
            return Ok(());
        };
        self.failures.insert(peer, (stream.id, cause));
        refuse(station, peer, stream.id, cause)
    }

    fn report(&self, station: &mut Station, peer: usize, what: &str) {
        let name = &self.peers[peer].name;
        station
            .log
            .status(format_args!("the stream with {name} {what}"));
    }
}

impl Transfer {
    fn carry(&mut self, console: Option<&mut (Feed, Output)>) -> Result<Served> {
        let stream = &mut self.stream;
        let Some((feed, output)) = console else {
            if stream.wants_input() {
                let data = stream.read_data();
                if !data.is_empty() {
                    stream.write(Segment::Data(data));
                }
            }
            stream.read_end();
            if stream.has_read_all() {
                stream.write(Segment::End);
            }
            return Ok(Ok(()));
        };
        output.drain(stream, &mut self.mark)?;
        feed.fill(stream, &mut self.share)
    }
}

impl Job for DataJob<'_> {
    fn established(&mut self, _: usize, _: Secret, _: Duration) {}

    fn receive(&mut self, station: &mut Station, peer: usize, frame: Frame) -> Result {
        if frame.body == Body::StoreKey {
            let name = &self.peers[peer].name;
            station.log.status(format_args!(
                "refused {name}, who has --key-out: this listener has no --key-dir"
            ));
            return refuse(station, peer, frame.id, NO_KEYS);
        }
        let failure = self.failures.get(&peer).copied();
        let transfer = self.transfers.get_mut(&peer);
        let latest = (transfer.as_ref().map(|it| it.stream.id)).or(failure.map(|(id, _)| id));
        let is_later = Some(frame.id) > latest;

        if let Some(transfer) = transfer.filter(|it| it.stream.id == frame.id) {
            if let Body::Refusal(cause) = frame.body {
                self.report(station, peer, &format!("has failed: {cause}"));
                return self.fail(station, peer, CALLED_OFF);
            }
            transfer.address = station.address(peer);
            transfer.stream.receive(frame, station.now());
            Ok(())
        } else if is_later && frame.opens() {
            self.begin(station, peer, frame.id)
        } else if frame.is_request() {
            let cause = match failure {
                _ if is_later => UNKNOWN,
                Some((id, cause)) if id == frame.id => cause,
                _ => REPLACED,
            };
            refuse(station, peer, frame.id, cause)
        } else {
            Ok(())
        }
    }

    fn advance(&mut self, station: &mut Station) -> Result {
        let mut lost = Vec::new();
        for (&peer, transfer) in &mut self.transfers {
            let served = transfer.carry(self.console.as_mut())?;
            let stream = &mut transfer.stream;
            match served.and_then(|()| stream.poll(station.now()).map_err(|TimedOut| TIMED_OUT)) {
                Ok(frames) => station.send(peer, &frames)?,
                Err(cause) => lost.push((peer, cause)),
            }
            if stream.is_finished() {
                station.node.expect_silence(peer).map_err(failed)?;
            }
        }
        for (peer, cause) in lost {
            self.report(station, peer, &format!("has failed: {cause}"));
            self.fail(station, peer, cause)?;
        }
        match &mut self.console {
            // Data that cannot be written is a failure, even if its stream is gone.
            Some((_, output)) => output.has_reached(Mark::default()).map(drop),
            None => Ok(()),
        }
    }

    fn deadline(&self) -> Option<Duration> {
        let streams = self.transfers.values().map(|transfer| &transfer.stream);
        streams.filter_map(Stream::deadline).min()
    }

    fn abandon(&self, station: &mut Station, failure: &Failure) {
        let cause = format!("the listener has stopped: {failure}");
        for (&peer, Transfer { stream, .. }) in &self.transfers {
            if !stream.is_finished() {
                station.take_leave(peer, stream.id, &cause);
            }
        }
    }
}
