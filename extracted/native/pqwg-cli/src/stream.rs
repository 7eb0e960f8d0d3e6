//! A stream of bytes over transport messages, which may be lost or reordered. It is this program's
//! own, and no part of PQ-WireGuard. `docs/pqwg-program.md` has its format.

use std::collections::{BTreeMap, VecDeque};
use std::time::Duration;

use pqwg::spec::bytes::MAX_DATA;

const HEADER: usize = 25;
const MAX_SEGMENT: usize = MAX_DATA - HEADER;
/// The most segments that are sent and not acknowledged.
const WINDOW: usize = 32;
const FIRST_WAIT: Duration = Duration::from_millis(500);
const SHORTEST_WAIT: Duration = Duration::from_millis(20);
const LONGEST_WAIT: Duration = Duration::from_secs(5);

/// A numbered piece of one side's input.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Segment {
    Data(Vec<u8>),
    End,
}

/// The data of one transport message.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Frame {
    /// The stream. A later one has a greater id.
    pub id: u64,
    /// How many segments its sender has read.
    read: u64,
    segment: Option<(u64, Segment)>,
}

impl Frame {
    pub fn parse(bytes: &[u8]) -> Option<Self> {
        let (&kind, mut rest) = bytes.split_first()?;
        let mut number = || Some(u64::from_be_bytes(rest.split_off(..8)?.try_into().ok()?));
        let (id, read, number) = (number()?, number()?, number()?);
        let segment = match (kind, rest) {
            (1, []) if number == 0 => None,
            (2, data) => Some((number, Segment::Data(data.to_vec()))),
            (3, []) => Some((number, Segment::End)),
            _ => return None,
        };
        Some(Self { id, read, segment })
    }

    pub fn encode(&self) -> Vec<u8> {
        let (kind, number, data) = match &self.segment {
            None => (1, 0, [].as_slice()),
            Some((number, Segment::Data(data))) => (2, *number, data.as_slice()),
            Some((number, Segment::End)) => (3, *number, [].as_slice()),
        };
        let numbers = [self.id, self.read, number].map(u64::to_be_bytes);
        [&[kind], numbers.as_flattened(), data].concat()
    }

    /// Whether this is the first frame of its stream, and not the middle of one that was forgotten.
    pub fn opens(&self) -> bool {
        self.read == 0 && self.segment == Some((0, Segment::Data(Vec::new())))
    }
}

/// The peer has acknowledged nothing for too long.
#[derive(Debug, PartialEq, Eq)]
pub struct TimedOut;

/// One side of a stream. Times are readings of any monotonic clock.
pub struct Stream {
    pub id: u64,
    timeout: Duration,

    unsent: VecDeque<Segment>,
    has_ended: bool,
    /// Each with the time of its sending, if it was sent only once.
    in_flight: VecDeque<(Segment, Option<Duration>)>,
    acknowledged: u64,
    /// When the oldest segment in flight became that.
    waiting_since: Duration,
    resend_at: Duration,
    wait: Duration,
    round_trip: Option<Duration>,

    arrived: BTreeMap<u64, Segment>,
    read: u64,
    peer_has_ended: bool,
    owes_answer: bool,
}

impl Stream {
    /// The side that starts the stream. Its first segment is empty, so it is heard with no input.
    pub fn open(id: u64, timeout: Duration) -> Self {
        let mut stream = Self::accept(id, timeout);
        stream.write(Segment::Data(Vec::new()));
        stream
    }

    /// The other side.
    pub fn accept(id: u64, timeout: Duration) -> Self {
        Self {
            id,
            timeout,
            unsent: VecDeque::new(),
            has_ended: false,
            in_flight: VecDeque::new(),
            acknowledged: 0,
            waiting_since: Duration::ZERO,
            resend_at: Duration::ZERO,
            wait: FIRST_WAIT,
            round_trip: None,
            arrived: BTreeMap::new(),
            read: 0,
            peer_has_ended: false,
            owes_answer: false,
        }
    }

    /// Queues data of any length, or the end. Nothing follows the end.
    pub fn write(&mut self, segment: Segment) {
        if self.has_ended {
            return;
        }
        self.has_ended = segment == Segment::End;
        match segment {
            Segment::Data(data) if data.len() > MAX_SEGMENT => {
                let pieces = data.chunks(MAX_SEGMENT).map(<[u8]>::to_vec);
                self.unsent.extend(pieces.map(Segment::Data));
            }
            whole => self.unsent.push_back(whole),
        }
    }

    /// Whether so little is queued that the caller should write more.
    pub fn has_room(&self) -> bool {
        self.unsent.len() < WINDOW
    }

    pub fn has_ended(&self) -> bool {
        self.has_ended
    }

    /// The peer's next segment. Only what has been read is acknowledged.
    pub fn read(&mut self) -> Option<Segment> {
        let segment = (self.arrived.remove(&self.read)).filter(|_| !self.peer_has_ended)?;
        self.read += 1;
        self.peer_has_ended = segment == Segment::End;
        self.owes_answer = true;
        Some(segment)
    }

    pub fn has_read_all(&self) -> bool {
        self.peer_has_ended
    }

    /// Whether each side has read all of the other's input.
    pub fn is_finished(&self) -> bool {
        self.peer_has_ended && self.has_ended && self.unsent.is_empty() && self.in_flight.is_empty()
    }

    pub fn receive(&mut self, frame: Frame, now: Duration) {
        let newly_read = frame.read.saturating_sub(self.acknowledged);
        if frame.id != self.id || newly_read > self.in_flight.len() as u64 {
            return;
        }
        if newly_read > 0 {
            self.acknowledge(newly_read as usize, now);
        }
        if let Some((number, segment)) = frame.segment {
            self.owes_answer = true;
            if (self.read..self.read + WINDOW as u64).contains(&number) {
                self.arrived.entry(number).or_insert(segment);
            }
        }
    }

    fn acknowledge(&mut self, count: usize, now: Duration) {
        self.acknowledged += count as u64;
        // A segment that was sent twice does not show which sending was answered.
        let sent: Option<Vec<_>> = self.in_flight.drain(..count).map(|(_, at)| at).collect();
        if let Some(sample) = sent.and_then(|sent| Some(now - *sent.last()?)) {
            self.round_trip = Some((self.round_trip.unwrap_or(sample) * 7 + sample) / 8);
        }
        let wait = self
            .round_trip
            .map_or(FIRST_WAIT, |round_trip| round_trip * 2);
        self.wait = wait.clamp(SHORTEST_WAIT, LONGEST_WAIT);
        self.restart_timers(now);
    }

    fn restart_timers(&mut self, now: Duration) {
        (self.waiting_since, self.resend_at) = (now, now + self.wait);
    }

    /// The frames that are due.
    pub fn poll(&mut self, now: Duration) -> Result<Vec<Frame>, TimedOut> {
        let mut first_due = self.in_flight.len();
        if self.in_flight.is_empty() {
            self.restart_timers(now);
        } else if now >= self.waiting_since + self.timeout {
            return Err(TimedOut);
        } else if now >= self.resend_at {
            self.in_flight.iter_mut().for_each(|(_, at)| *at = None);
            self.wait = (self.wait * 2).min(LONGEST_WAIT);
            self.resend_at = now + self.wait;
            first_due = 0;
        }
        let count = self.unsent.len().min(WINDOW - self.in_flight.len());
        (self.in_flight).extend(self.unsent.drain(..count).map(|new| (new, Some(now))));

        let (id, read) = (self.id, self.read);
        let frame = |segment| Frame { id, read, segment };
        let numbered = (self.acknowledged..).zip(&self.in_flight).skip(first_due);
        let mut frames: Vec<_> = numbered
            .map(|(number, (segment, _))| frame(Some((number, segment.clone()))))
            .collect();
        if std::mem::take(&mut self.owes_answer) {
            // The last answer is never answered in turn, so its sender cannot learn of its loss.
            let copies = if self.is_finished() { 3 } else { 1 };
            frames.resize(frames.len().max(copies), frame(None));
        }
        Ok(frames)
    }

    /// When [`Self::poll`] is next due, if nothing arrives.
    pub fn deadline(&self) -> Option<Duration> {
        let deadline = self.resend_at.min(self.waiting_since + self.timeout);
        (!self.in_flight.is_empty()).then_some(deadline)
    }
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    use super::*;

    const TIMEOUT: Duration = Duration::from_secs(90);

    fn noise(length: usize, seed: usize) -> Vec<u8> {
        (0..length).map(|at| ((at + seed) % 251) as u8).collect()
    }

    proptest! {
        #![proptest_config(Config {
            cases: 64,
            rng_seed: RngSeed::Fixed(7),
            failure_persistence: None,
            ..Config::default()
        })]

        /// A fate is the delays of a frame's copies, in rounds. When the fates run out, all arrive.
        #[test]
        fn both_inputs_arrive_whole_and_in_order(
            lengths in [0..100_000usize, 0..5_000usize],
            fates in vec(vec(0..40usize, 0..3), 0..300),
        ) {
            let inputs = [noise(lengths[0], 0), noise(lengths[1], 9)];
            let mut sides = [Stream::open(5, TIMEOUT * 100), Stream::accept(5, TIMEOUT * 100)];
            for (side, input) in sides.iter_mut().zip(&inputs) {
                side.write(Segment::Data(input.clone()));
                side.write(Segment::End);
            }
            let (mut fates, mut network) = (fates.into_iter(), Vec::new());
            let mut outputs = [Vec::new(), Vec::new()];
            for round in 0.. {
                if sides.iter().all(Stream::is_finished) {
                    break;
                }
                prop_assert!(round < 100_000);
                let now = Duration::from_millis(30) * round as u32;
                for (from, side) in sides.iter_mut().enumerate() {
                    while let Some(Segment::Data(data)) = side.read() {
                        outputs[1 - from].extend(data);
                    }
                    for bytes in side.poll(now).unwrap().iter().map(Frame::encode) {
                        prop_assert!(bytes.len() <= MAX_DATA);
                        for delay in fates.next().unwrap_or(vec![0]) {
                            network.push((round + delay, 1 - from, bytes.clone()));
                        }
                    }
                    prop_assert!(side.arrived.len() <= WINDOW && side.in_flight.len() <= WINDOW);
                }
                for (_, to, bytes) in network.extract_if(.., |(due, ..)| *due <= round) {
                    sides[to].receive(Frame::parse(&bytes).unwrap(), now);
                }
            }
            prop_assert!(outputs == inputs);
        }

        #[test]
        fn a_frame_has_one_encoding(kind in 0..5u8, mut bytes in vec(0..2u8, 22..27)) {
            bytes.insert(0, kind);
            if let Some(frame) = Frame::parse(&bytes) {
                prop_assert_eq!(frame.encode(), bytes);
            }
        }
    }

    #[test]
    fn silence_ends_in_a_timeout() {
        let mut stream = Stream::open(1, TIMEOUT);
        let mut now = Duration::from_secs(1000);
        while let Ok(frames) = stream.poll(now) {
            assert!(matches!(&frames[..], [frame] if frame.opens()));
            now = stream.deadline().unwrap();
        }
        assert_eq!(now, Duration::from_secs(1000) + TIMEOUT);
    }

    #[test]
    fn a_frame_of_another_stream_or_beyond_the_window_is_ignored() {
        let mut stream = Stream::accept(1, TIMEOUT);
        for (id, read, number) in [(2, 0, 0), (1, 1, 0), (1, u64::MAX, 0), (1, 0, u64::MAX)] {
            let segment = Some((number, Segment::End));
            stream.receive(Frame { id, read, segment }, Duration::ZERO);
            assert!(stream.arrived.is_empty());
        }
    }
}
