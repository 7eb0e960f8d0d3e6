//! The handshakes that await InitConf.
//!
//! Until then a responder cannot tell an honest InitHello from a forged or recorded one, and InitConf
//! has no room to carry the state back. So every handshake is kept, in few bytes, whatever its address.
//! No operation here takes longer than a look-up for each handshake that it adds or drops.

use alloc::boxed::Box;
use alloc::collections::{BTreeMap, BTreeSet};
use alloc::vec::Vec;
use core::time::Duration;

use crate::bytes::limits::PENDING_LIFETIME;
use crate::bytes::{Mac, Now, Secret, Wire};
use crate::error::Error;
use crate::handshake::Packet;
use crate::handshake::responder::{AwaitsConfirmation, Claimed};

/// The most handshakes that await InitConf, over all peers. One more displaces the oldest.
///
/// To displace one in its lifetime, a responder would have to answer an InitHello every 114 µs.
pub const MAX_PENDING: usize = 1 << 18;
/// So many of the latest also keep their RespHello, for an InitHello that comes twice.
pub const KEPT_RESPONSES: u64 = 1024;

type Sid = [u8; 4];
type Timestamp = [u8; 12];

/// A handshake that awaits InitConf. It owns no other memory.
pub struct Pending {
    pub peer: usize,
    pub born: Duration,
    pub hello_m1: Mac,
    pub response_m1: Mac,
    sid_i: Sid,
    sid_r: Sid,
    timestamp: Timestamp,
    chaining_key: Secret,
    hash: [u8; 32],
    kappa: Secret,
}

// The docs state the table's memory from this size.
const _: () = assert!(size_of::<Pending>() <= 176);

fn array<const N: usize>(bytes: &[u8]) -> Result<[u8; N], Error> {
    bytes.try_into().map_err(|_| Error::Malformed)
}

impl Pending {
    pub fn new<P: Wire>(
        state: AwaitsConfirmation<P>,
        hello_m1: Mac,
        response_m1: &[u8],
        now: Now,
    ) -> Result<Self, Error> {
        let (claimed, sid_r, (chaining_key, hash, kappa)) = state.into_parts();
        Ok(Self {
            peer: claimed.peer,
            born: now.monotonic,
            hello_m1,
            response_m1: array(response_m1)?,
            sid_i: array(&claimed.sid_i)?,
            sid_r: array(&sid_r)?,
            timestamp: array(&claimed.timestamp)?,
            chaining_key,
            hash: array(&hash)?,
            kappa,
        })
    }

    /// The state that [`Self::new`] was given.
    pub fn state<P: Wire>(&self) -> AwaitsConfirmation<P> {
        let claimed = Claimed {
            peer: self.peer,
            sid_i: self.sid_i.to_vec(),
            timestamp: self.timestamp.to_vec(),
        };
        let (key, kappa) = (self.chaining_key.clone(), self.kappa.clone());
        let keyed = (key, self.hash.to_vec(), kappa);
        AwaitsConfirmation::from_parts(claimed, self.sid_r.to_vec(), keyed)
    }

    fn end(&self) -> Duration {
        self.born.saturating_add(PENDING_LIFETIME)
    }
}

/// Each handshake has a number, which counts from the first.
#[derive(Default)]
pub struct Table {
    /// In a box a handshake never moves, so its secrets are wiped where they have always been.
    by_age: BTreeMap<u64, Box<Pending>>,
    by_sid: BTreeMap<Sid, u64>,
    by_peer: BTreeMap<usize, BTreeSet<(Timestamp, Sid)>>,
    /// By the `m1` of InitHello: the handshake's number, and the body of its RespHello.
    responses: BTreeMap<Mac, (u64, Vec<u8>)>,
    next: u64,
}

impl Table {
    /// The handshake to which this side gave the `sid`.
    pub fn get(&self, sid_r: &[u8]) -> Option<&Pending> {
        let number = self.by_sid.get(sid_r)?;
        self.by_age.get(number).map(Box::as_ref)
    }

    /// The peer that the InitHello with this `m1` named, and the RespHello that it got.
    pub fn response_to<P: Wire>(&self, hello_m1: &Mac) -> Option<(usize, Packet<P>)> {
        let (number, body) = self.responses.get(hello_m1)?;
        let pending = self.by_age.get(number)?;
        let (body, m1) = (body.clone(), pending.response_m1.to_vec());
        Some((pending.peer, Packet { body, m1 }))
    }

    /// How many are in this peer's name.
    pub fn count(&self, peer: usize) -> usize {
        self.by_peer.get(&peer).map_or(0, BTreeSet::len)
    }

    /// Adds a handshake whose `sid` is free, with the body of its RespHello.
    pub fn insert(&mut self, pending: Pending, response: Vec<u8>) {
        if self.by_age.len() >= MAX_PENDING
            && let Some(&oldest) = self.by_age.keys().next()
        {
            self.remove(oldest);
        }
        let number = self.next;
        self.next = number.saturating_add(1);
        if let Some(older) = number.checked_sub(KEPT_RESPONSES) {
            self.forget_response(older);
        }
        self.responses.insert(pending.hello_m1, (number, response));
        self.by_sid.insert(pending.sid_r, number);
        let of_peer = self.by_peer.entry(pending.peer).or_default();
        of_peer.insert((pending.timestamp, pending.sid_r));
        self.by_age.insert(number, Box::new(pending));
    }

    /// Drops a confirmed handshake, and those of its peer that its timestamp now refuses.
    pub fn finish(&mut self, sid_r: &[u8]) {
        let Some((peer, latest)) = self.get(sid_r).map(|it| (it.peer, it.timestamp)) else {
            return;
        };
        while let Some(&(timestamp, sid)) = self.by_peer.get(&peer).and_then(BTreeSet::first)
            && timestamp <= latest
            && let Some(&number) = self.by_sid.get(&sid)
        {
            self.remove(number);
        }
    }

    pub fn expire(&mut self, now: Now) {
        while let Some((&number, oldest)) = self.by_age.first_key_value()
            && now.has_reached(oldest.end())
        {
            self.remove(number);
        }
    }

    pub fn deadline(&self) -> Option<Duration> {
        self.by_age.values().next().map(|oldest| oldest.end())
    }

    fn remove(&mut self, number: u64) {
        self.forget_response(number);
        if let Some(pending) = self.by_age.remove(&number) {
            self.by_sid.remove(&pending.sid_r);
            if let Some(of_peer) = self.by_peer.get_mut(&pending.peer) {
                of_peer.remove(&(pending.timestamp, pending.sid_r));
            }
        }
    }

    /// A later handshake may have answered the same InitHello, and keeps its own RespHello.
    fn forget_response(&mut self, number: u64) {
        if let Some(pending) = self.by_age.get(&number)
            && (self.responses.get(&pending.hello_m1)).is_some_and(|(owner, _)| *owner == number)
        {
            self.responses.remove(&pending.hello_m1);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn pending(number: u32) -> Pending {
        Pending {
            peer: usize::from(number.is_multiple_of(2)),
            born: Duration::ZERO,
            hello_m1: u128::from(number).to_be_bytes(),
            response_m1: Mac::default(),
            sid_i: Sid::default(),
            sid_r: number.to_be_bytes(),
            timestamp: Timestamp::default(),
            chaining_key: Secret::new([0; 32]),
            hash: [0; 32],
            kappa: Secret::new([0; 32]),
        }
    }

    fn sizes(table: &Table) -> [usize; 4] {
        let by_peer = table.by_peer.values().map(BTreeSet::len).sum();
        let responses = table.responses.len();
        [table.by_age.len(), table.by_sid.len(), by_peer, responses]
    }

    #[test]
    fn only_a_full_table_drops_a_handshake_before_its_time_and_then_the_oldest() {
        let mut table = Table::default();
        let has = |table: &Table, number: u32| table.get(&number.to_be_bytes()).is_some();
        for number in 0..262_144 {
            table.insert(pending(number), Vec::new());
        }
        assert!(has(&table, 0));
        table.insert(pending(262_144), Vec::new());
        assert!(!has(&table, 0) && has(&table, 1) && has(&table, 262_144));
        assert_eq!(sizes(&table), [262_144, 262_144, 262_144, 1024]);

        table.finish(&1u32.to_be_bytes());
        assert_eq!(sizes(&table), [131_072, 131_072, 131_072, 512]);
        table.expire(Now {
            monotonic: PENDING_LIFETIME,
            unix: Duration::ZERO,
        });
        assert_eq!((sizes(&table), table.deadline()), ([0; 4], None));
    }
}
