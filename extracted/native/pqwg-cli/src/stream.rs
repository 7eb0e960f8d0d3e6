//! A stream of bytes in each direction, over frames that may be lost, repeated or reordered.

use std::collections::{BTreeMap, VecDeque};
use std::mem;
use std::time::Duration;

use crate::frame::{Body, Frame, MAX_SEGMENT, Segment};

/// The most segments that are sent and not acknowledged.
pub const WINDOW: usize = 32;
/// A frame that gets no answer cannot be sent again when it is lost, so it goes out so many times.
pub const LAST_WORDS: usize = 3;
pub const FIRST_WAIT: Duration = Duration::from_millis(500);
pub const SHORTEST_WAIT: Duration = Duration::from_millis(20);
const LONGEST_WAIT: Duration = Duration::from_secs(5);
/// A segment outside the window is answered and not kept, so this number asks whether the peer is there.
const PROBE: u64 = u64::MAX;

/// The peer has given no sign of life for too long.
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
    /// Whether the peer is known to have the stream. Until then only the first segment is sent, so a
    /// listener that gets any other of an unknown stream knows that it has lost that stream.
    is_accepted: bool,
    /// The last sign of life. While segments are in flight, only word of the oldest counts: a path may
    /// carry short frames and lose all long ones.
    heard_at: Duration,
    has_doubted: bool,
    /// When the segments in flight are sent again, or a probe if there are none.
    resend_at: Duration,
    wait: Duration,
    round_trip: Option<Duration>,

    arrived: BTreeMap<u64, Segment>,
    read: u64,
    peer_has_ended: bool,
    owes_answer: bool,
    /// Whether the peer has sent again what is held here, and so should be told why it waits.
    owes_excuse: bool,
}

impl Stream {
    /// The side that starts the stream. Its first segment is empty, so it is heard with no input.
    pub fn open(id: u64, timeout: Duration, now: Duration) -> Self {
        let mut stream = Self::new(id, timeout, now);
        stream.write(Segment::Data(Vec::new()));
        stream
    }

    /// The other side, which has read that segment.
    pub fn accept(id: u64, timeout: Duration, now: Duration) -> Self {
        Self {
            is_accepted: true,
            read: 1,
            owes_answer: true,
            ..Self::new(id, timeout, now)
        }
    }

    fn new(id: u64, timeout: Duration, now: Duration) -> Self {
        let mut stream = Self {
            id,
            timeout,
            unsent: VecDeque::new(),
            has_ended: false,
            in_flight: VecDeque::new(),
            acknowledged: 0,
            is_accepted: false,
            heard_at: now,
            has_doubted: false,
            resend_at: now,
            wait: FIRST_WAIT,
            round_trip: None,
            arrived: BTreeMap::new(),
            read: 0,
            peer_has_ended: false,
            owes_answer: false,
            owes_excuse: false,
        };
        stream.wait = FIRST_WAIT.min(stream.longest_wait());
        stream.resend_at = now + stream.longest_wait();
        stream
    }

    /// Short enough for a few tries before the timeout.
    fn longest_wait(&self) -> Duration {
        (self.timeout / 4).clamp(SHORTEST_WAIT, LONGEST_WAIT)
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

    /// Whether the input has not ended, and so little is queued that the caller should write more.
    pub fn wants_input(&self) -> bool {
        !self.has_ended && self.unsent.len() < WINDOW
    }

    /// The peer's data that is next, up to its end or a gap. Only what has been read is acknowledged.
    pub fn read_data(&mut self) -> Vec<u8> {
        let mut all = Vec::new();
        while let Some(Segment::Data(data)) = self.next() {
            all.extend_from_slice(data);
            self.consume();
        }
        all
    }

    /// Reads the peer's end, if that is next. This tells the peer that all its data is safe.
    pub fn read_end(&mut self) {
        if self.next() == Some(&Segment::End) {
            self.consume();
            self.peer_has_ended = true;
        }
    }

    fn next(&self) -> Option<&Segment> {
        (self.arrived.get(&self.read)).filter(|_| !self.peer_has_ended)
    }

    fn consume(&mut self) {
        self.arrived.remove(&self.read);
        self.read += 1;
        self.owes_answer = true;
    }

    pub fn has_read_all(&self) -> bool {
        self.peer_has_ended
    }

    /// Whether each side has read all of the other's input.
    pub fn is_finished(&self) -> bool {
        self.peer_has_ended && self.has_ended && self.unsent.is_empty() && self.in_flight.is_empty()
    }

    pub fn receive(&mut self, frame: Frame, now: Duration) {
        let (Body::Acknowledgement { read } | Body::Segment { read, .. } | Body::Paused { read }) =
            frame.body
        else {
            return;
        };
        let newly_read = read.saturating_sub(self.acknowledged);
        if frame.id != self.id || newly_read > self.in_flight.len() as u64 {
            return;
        }
        if newly_read > 0 {
            self.acknowledge(newly_read as usize, now);
        }
        let is_paused = matches!(frame.body, Body::Paused { .. }) && read == self.acknowledged;
        if newly_read > 0 || is_paused || self.in_flight.is_empty() {
            (self.heard_at, self.has_doubted) = (now, false);
        }
        if self.in_flight.is_empty() {
            self.resend_at = now + self.longest_wait();
        }
        if let Body::Segment {
            number, segment, ..
        } = frame.body
        {
            self.owes_answer = true;
            self.owes_excuse |= number == self.read && self.next().is_some();
            if (self.read..self.read + WINDOW as u64).contains(&number) {
                self.arrived.entry(number).or_insert(segment);
            }
        }
    }

    fn acknowledge(&mut self, count: usize, now: Duration) {
        self.acknowledged += count as u64;
        self.is_accepted = true;
        // A segment that was sent twice does not show which sending was answered.
        let sent: Option<Vec<_>> = self.in_flight.drain(..count).map(|(_, at)| at).collect();
        if let Some(sample) = sent.and_then(|sent| Some(now - *sent.last()?)) {
            self.round_trip = Some((self.round_trip.unwrap_or(sample) * 7 + sample) / 8);
        }
        let wait = self
            .round_trip
            .map_or(FIRST_WAIT, |round_trip| round_trip * 2);
        self.wait = wait.clamp(SHORTEST_WAIT, self.longest_wait());
        self.resend_at = now + self.wait;
    }

    /// True once in each silence that a few lost frames do not explain.
    pub fn begins_to_doubt(&mut self, now: Duration) -> bool {
        now >= self.heard_at + self.longest_wait() * 2 && !mem::replace(&mut self.has_doubted, true)
    }

    /// The frames that are due.
    pub fn poll(&mut self, now: Duration) -> Result<Vec<Frame>, TimedOut> {
        let mut bodies = match self.is_finished() {
            true => Vec::new(),
            false if now >= self.heard_at + self.timeout => return Err(TimedOut),
            false => self.segments_due(now),
        };
        let read = self.read;
        if mem::take(&mut self.owes_excuse) && self.next().is_some() {
            bodies.push(Body::Paused { read });
        }
        if mem::take(&mut self.owes_answer) {
            let copies = if self.is_finished() { LAST_WORDS } else { 1 };
            bodies.resize(bodies.len().max(copies), Body::Acknowledgement { read });
        }
        let id = self.id;
        Ok(bodies.into_iter().map(|body| Frame { id, body }).collect())
    }

    fn segments_due(&mut self, now: Duration) -> Vec<Body> {
        let read = self.read;
        let body = |number, segment| Body::Segment {
            read,
            number,
            segment,
        };
        let mut first_due = self.in_flight.len();
        if self.in_flight.is_empty() && !self.unsent.is_empty() {
            self.resend_at = now + self.wait;
        } else if now >= self.resend_at && self.in_flight.is_empty() {
            self.resend_at = now + self.longest_wait() / 4;
            return vec![body(PROBE, Segment::Data(Vec::new()))];
        } else if now >= self.resend_at {
            self.in_flight.iter_mut().for_each(|(_, at)| *at = None);
            self.wait = (self.wait * 2).min(self.longest_wait());
            self.resend_at = now + self.wait;
            first_due = 0;
        }
        let window = if self.is_accepted { WINDOW } else { 1 };
        let count = self.unsent.len().min(window - self.in_flight.len());
        (self.in_flight).extend(self.unsent.drain(..count).map(|new| (new, Some(now))));
        let numbered = (self.acknowledged..).zip(&self.in_flight).skip(first_due);
        numbered
            .map(|(number, (segment, _))| body(number, segment.clone()))
            .collect()
    }

    /// When [`Self::poll`] is next due, if nothing arrives.
    pub fn deadline(&self) -> Option<Duration> {
        let deadline = self.resend_at.min(self.heard_at + self.timeout);
        (!self.is_finished()).then_some(deadline)
    }
}

#[cfg(test)]
mod tests;
