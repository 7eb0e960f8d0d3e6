//! Two streams on a simulated network, with a simulated clock.

use proptest::collection::vec;
use proptest::prelude::*;

use super::*;

const TIMEOUT: Duration = Duration::from_secs(90);
const ROUND: Duration = Duration::from_millis(100);

fn noise(length: usize, seed: usize) -> Vec<u8> {
    (0..length).map(|at| ((at + seed) % 251) as u8).collect()
}

/// The side that opens, and the side that accepts.
struct Pair {
    sides: [Stream; 2],
    outputs: [Vec<u8>; 2],
    is_reading: [bool; 2],
    now: Duration,
    /// Each frame with the time of its arrival, and its recipient.
    network: Vec<(Duration, usize, Vec<u8>)>,
}

impl Pair {
    fn new(timeouts: [Duration; 2]) -> Self {
        let now = Duration::from_secs(1000);
        let mut opener = Stream::open(5, timeouts[0], now);
        assert!(opener.poll(now).unwrap()[0].opens());
        Self {
            sides: [opener, Stream::accept(5, timeouts[1], now)],
            outputs: Default::default(),
            is_reading: [true; 2],
            now,
            network: Vec::new(),
        }
    }

    fn send_all(&mut self, side: usize, data: &[u8]) {
        self.sides[side].write(Segment::Data(data.to_vec()));
        self.sides[side].write(Segment::End);
    }

    fn is_finished(&self) -> bool {
        self.sides.iter().all(Stream::is_finished)
    }

    /// A fate is the delays of a frame's copies, in rounds. The error is the side that timed out.
    fn round(&mut self, mut fate: impl FnMut(&[u8]) -> Vec<u32>) -> Result<(), usize> {
        self.now += ROUND;
        for (from, side) in self.sides.iter_mut().enumerate() {
            if self.is_reading[from] {
                self.outputs[from].extend(side.read_data());
                side.read_end();
            }
            let frames = side.poll(self.now).map_err(|TimedOut| from)?;
            for bytes in frames.iter().map(Frame::encode) {
                assert!(bytes.len() <= pqwg::spec::bytes::MAX_DATA);
                for delay in fate(&bytes) {
                    (self.network).push((self.now + ROUND * delay, 1 - from, bytes.clone()));
                }
            }
            assert!(side.arrived.len() <= WINDOW && side.in_flight.len() <= WINDOW);
            assert!(side.deadline().is_none_or(|deadline| deadline > self.now));
        }
        for (_, to, bytes) in (self.network).extract_if(.., |(due, ..)| *due <= self.now) {
            self.sides[to].receive(Frame::parse(&bytes).unwrap(), self.now);
        }
        Ok(())
    }

    /// On a network that loses nothing.
    fn run(&mut self, seconds: u32) {
        (0..seconds * 10).for_each(|_| self.round(|_| vec![0]).unwrap());
    }
}

proptest! {
    #![proptest_config(crate::seeded(64))]

    /// When the fates run out, all frames arrive. Each reader pauses once.
    #[test]
    fn both_inputs_arrive_whole_and_in_order(
        lengths in [0..100_000usize, 0..5_000usize],
        fates in vec(vec(0..40u32, 0..3), 0..300),
        pauses in [(0..30, 0..300), (0..30, 0..300)],
    ) {
        let inputs = [noise(lengths[0], 0), noise(lengths[1], 9)];
        let (mut pair, mut fates) = (Pair::new([TIMEOUT * 100; 2]), fates.into_iter());
        pair.send_all(0, &inputs[1]);
        pair.send_all(1, &inputs[0]);
        let mut round = 0;
        while !pair.is_finished() {
            pair.is_reading = pauses.map(|(start, length)| !(start..start + length).contains(&round));
            prop_assert_eq!(pair.round(|_| fates.next().unwrap_or(vec![0])), Ok(()));
            for side in [0, 1] {
                let is_whole = pair.outputs[side].len() == lengths[side];
                prop_assert!(is_whole || !pair.sides[1 - side].is_finished());
            }
            round += 1;
            prop_assert!(round < 100_000);
        }
        prop_assert!(pair.outputs == inputs);
    }
}

#[test]
fn a_reader_may_pause_for_longer_than_either_timeout() {
    let data = noise(200_000, 1);
    for (reader, timeouts) in [(0, [90, 90]), (1, [90, 90]), (0, [2, 600]), (0, [600, 2])] {
        let mut pair = Pair::new(timeouts.map(Duration::from_secs));
        pair.send_all(1 - reader, &data);
        pair.send_all(reader, b"");
        pair.is_reading[reader] = false;
        pair.run(1000);
        assert!(!pair.sides.iter().any(Stream::is_finished));
        pair.is_reading[reader] = true;
        pair.run(10);
        assert!(pair.is_finished() && pair.outputs[reader] == data);
    }
}

#[test]
fn an_idle_stream_lasts_until_its_peer_is_gone() {
    let mut pair = Pair::new([TIMEOUT, TIMEOUT * 2]);
    pair.sides[0].write(Segment::End);
    pair.run(1000);
    assert!(!pair.sides[0].begins_to_doubt(pair.now));

    let (heard_at, mut doubts) = (pair.sides[0].heard_at, Vec::new());
    while pair.round(|_| vec![]).is_ok() {
        if pair.sides[0].begins_to_doubt(pair.now) {
            doubts.push((pair.now - heard_at).as_secs());
        }
    }
    assert_eq!((doubts, pair.now - heard_at), (vec![10], TIMEOUT));
}

#[test]
fn a_path_that_loses_only_long_frames_ends_in_a_timeout() {
    let mut pair = Pair::new([TIMEOUT; 2]);
    pair.send_all(1, &noise(5000, 0));
    let fate = |bytes: &[u8]| Vec::from_iter((bytes.len() < 1000).then_some(0));
    assert_eq!((0..1000).try_for_each(|_| pair.round(fate)), Err(1));
}

#[test]
fn only_the_opening_is_sent_until_it_is_answered() {
    let mut now = Duration::from_secs(1000);
    let mut stream = Stream::open(1, TIMEOUT, now);
    stream.write(Segment::Data(noise(5000, 0)));
    while let Ok(frames) = stream.poll(now) {
        assert!(matches!(&frames[..], [frame] if frame.opens()));
        now = stream.deadline().unwrap();
    }
    assert_eq!(now, Duration::from_secs(1000) + TIMEOUT);
}

#[test]
fn a_frame_of_another_stream_or_beyond_the_window_is_ignored() {
    let mut stream = Stream::accept(1, TIMEOUT, Duration::ZERO);
    for (id, read, number) in [(2, 0, 1), (1, 1, 1), (1, u64::MAX, 1), (1, 0, 33)] {
        let body = Body::Segment {
            read,
            number,
            segment: Segment::End,
        };
        stream.receive(Frame { id, body }, Duration::ZERO);
        assert!(stream.arrived.is_empty());
    }
}
