//! A listener with `--key-dir`. It stores the key of a handshake, unless that peer has come for data.

use std::collections::BTreeMap;
use std::time::Duration;

use kemproof_program::failure::{Failure, Result, failed};
use pqwg::{PeerConfig, Secret};

use super::key_folder::KeyFolder;
use super::{Job, refuse};
use crate::frame::{Body, Frame, key_id};
use crate::output::{Mark, Output};
use crate::station::Station;

/// How long a peer has to say what it has come for. The handshake alone counts as asking for a key.
const GRACE: Duration = Duration::from_secs(5);

const NO_DATA: &str = "the listener stores keys and carries no data; \
    give this side --key-out, or leave out --key-dir there";
const REPLACED: &str = "the listener has dropped this key for that of a later handshake";

pub struct KeyJob<'a> {
    peers: &'a [PeerConfig],
    folder: KeyFolder<'a>,
    output: Output,
    latest: BTreeMap<usize, Latest>,
}

/// A peer's last handshake.
#[derive(Default)]
struct Latest {
    /// That of its key, unless the key was dropped.
    id: Option<u64>,
    /// The key until it is stored, with the time from which it is stored unasked.
    unstored: Option<(Secret, Duration)>,
    is_asked_for: bool,
    /// The end of this peer's last path in the output. Its next key waits for that to be written.
    mark: Mark,
    is_printing: bool,
}

impl<'a> KeyJob<'a> {
    pub fn new(peers: &'a [PeerConfig], folder: KeyFolder<'a>, output: Output) -> Self {
        Self {
            peers,
            folder,
            output,
            latest: BTreeMap::new(),
        }
    }
}

impl Job for KeyJob<'_> {
    fn established(&mut self, peer: usize, key: Secret, now: Duration) {
        let latest = self.latest.entry(peer).or_default();
        latest.id = Some(key_id(&key));
        latest.unstored = Some((key, now + GRACE));
        latest.is_asked_for = false;
    }

    fn receive(&mut self, station: &mut Station, peer: usize, frame: Frame) -> Result {
        let latest = self.latest.entry(peer).or_default();
        match frame.body {
            Body::StoreKey if latest.id == Some(frame.id) => {
                latest.is_asked_for = true;
                Ok(())
            }
            Body::StoreKey => refuse(station, peer, frame.id, REPLACED),
            Body::Segment { .. } => {
                // That side keeps no key, so this one must not take the place of one that both have.
                if latest.unstored.take().is_some() {
                    (latest.id, latest.is_asked_for) = (None, false);
                    let name = &self.peers[peer].name;
                    station.log.status(format_args!(
                        "refused {name}, who has no --key-out: this listener has --key-dir"
                    ));
                }
                refuse(station, peer, frame.id, NO_DATA)
            }
            _ => Ok(()),
        }
    }

    fn advance(&mut self, station: &mut Station) -> Result {
        for (&peer, latest) in &mut self.latest {
            latest.is_printing = !self.output.has_reached(latest.mark)?;
            if latest.is_printing {
                continue;
            }
            let is_due = |(_, at): &mut (_, Duration)| latest.is_asked_for || station.now() >= *at;
            if let Some((key, _)) = latest.unstored.take_if(is_due) {
                let path = self.folder.write(peer, &key)?;
                latest.mark = self.output.write(format!("{}\n", path.display()).into());
                latest.is_printing = true;
            } else if let Some(id) = latest.id.filter(|_| latest.is_asked_for) {
                latest.is_asked_for = false;
                let body = Body::KeyStored;
                station.send(peer, &[Frame { id, body }])?;
                station.node.expect_silence(peer).map_err(failed)?;
            }
        }
        Ok(())
    }

    fn deadline(&self) -> Option<Duration> {
        let free = self.latest.values().filter(|latest| !latest.is_printing);
        (free.filter_map(|latest| Some(latest.unstored.as_ref()?.1))).min()
    }

    /// The failure names a path of this host, which is not the peers' to know.
    fn abandon(&self, station: &mut Station, _: &Failure) {
        for (&peer, latest) in &self.latest {
            if let Some(id) = latest.id.filter(|_| latest.is_asked_for) {
                let cause = "the listener has stopped: it cannot store a key, or print its path";
                station.take_leave(peer, id, cause);
            }
        }
    }
}
