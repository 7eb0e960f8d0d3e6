//! One whole handshake in memory, with each side's work charged to its own meter.

use anyhow::{Result, ensure};

use crate::sampling::Meter;
use crate::stacks::{Side, Stack};

/// No handshake has more flights, or a longer one.
const MOST_FLIGHTS: usize = 8;
const LONGEST_FLIGHT: usize = 1 << 15;

pub struct Party<M> {
    pub side: Box<dyn Side>,
    pub meter: M,
    /// The bytes that it has sent.
    sent: usize,
    received: usize,
    greeted: bool,
}

impl<M: Meter> Party<M> {
    fn new(mut meter: M, start: impl FnOnce() -> Result<Box<dyn Side>>) -> Result<Self> {
        let side = meter.charge(start)?;
        Ok(Self {
            side,
            meter,
            sent: 0,
            received: 0,
            greeted: false,
        })
    }

    /// Reads the flight on the wire, and puts its own there.
    fn answer(&mut self, wire: &mut Vec<u8>) -> Result<()> {
        self.meter.charge(|| {
            (self.side).receive(wire, &mut |data| self.received += data.len())?;
            wire.clear();
            if self.side.can_send() && !self.greeted {
                self.greeted = true;
                self.side.send(b"x")?;
            }
            self.side.flush(wire)
        })?;
        self.sent += wire.len();
        Ok(())
    }

    /// Charges the teardown too.
    pub fn end(mut self) -> (M, usize) {
        self.meter.charge(|| drop(self.side));
        (self.meter, self.sent)
    }
}

/// The client, then the server, once both are connected and have sent the other a byte. That byte
/// makes each derive its keys for data.
pub fn handshake<M: Meter>(stack: &dyn Stack) -> Result<[Party<M>; 2]> {
    let mut wire = Vec::with_capacity(LONGEST_FLIGHT);
    let [server, client] = M::each();
    let mut parties = [
        Party::new(client, || stack.client())?,
        Party::new(server, || stack.server())?,
    ];
    for turn in 0..MOST_FLIGHTS {
        parties[turn % 2].answer(&mut wire)?;
        if wire.is_empty() {
            break;
        }
    }
    let finished = |party: &Party<M>| party.side.is_connected() && party.received == 1;
    ensure!(parties.iter().all(finished), "the handshake did not finish");
    Ok(parties)
}

/// The bytes that both sides send until both are connected, with no data.
pub fn handshake_bytes(stack: &dyn Stack) -> Result<usize> {
    let (mut sides, mut total) = ([stack.client()?, stack.server()?], 0);
    while !sides.iter().all(|side| side.is_connected()) {
        let mut flight = Vec::new();
        sides[0].flush(&mut flight)?;
        ensure!(!flight.is_empty(), "the handshake did not finish");
        sides[1].receive(&flight, &mut |_| ())?;
        total += flight.len();
        sides.reverse();
    }
    Ok(total)
}
