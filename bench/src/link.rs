//! An emulated link: a relay between two loopback sockets that holds each segment back.

use std::io::{Read, Write};
use std::net::{Shutdown, TcpStream};
use std::sync::mpsc;
use std::thread;
use std::time::{Duration, Instant};

use anyhow::Result;

/// A segment's payload and headers, for TCP with timestamps over IPv4 and Ethernet.
const SEGMENT: usize = 1448;
const HEADERS: usize = 66;

#[derive(Clone, Copy)]
pub struct Link {
    pub round_trip: Duration,
    pub bits_per_second: f64,
}

impl Link {
    /// Carries bytes both ways, until both sockets have ended.
    pub fn relay(self, near: &TcpStream, far: &TcpStream) -> Result<()> {
        thread::scope(|scope| {
            let back = scope.spawn(|| self.carry(far, near));
            self.carry(near, far)?;
            back.join().expect("the relay does not panic")
        })
    }

    fn carry(self, mut from: &TcpStream, mut to: &TcpStream) -> Result<()> {
        to.set_nodelay(true)?;
        let (queue, segments) = mpsc::channel::<(Instant, Vec<u8>)>();
        thread::scope(|scope| {
            scope.spawn(move || {
                let mut buffer = [0; SEGMENT];
                let mut line_free = Instant::now();
                while let Ok(count @ 1..) = from.read(&mut buffer) {
                    let bits = 8.0 * (count + HEADERS) as f64;
                    line_free = line_free.max(Instant::now())
                        + Duration::from_secs_f64(bits / self.bits_per_second);
                    let arrival = line_free + self.round_trip / 2;
                    if queue.send((arrival, buffer[..count].to_vec())).is_err() {
                        break;
                    }
                }
            });
            for (arrival, segment) in segments {
                thread::sleep(arrival.saturating_duration_since(Instant::now()));
                to.write_all(&segment)?;
            }
            // The other end may be gone already.
            let _ = to.shutdown(Shutdown::Write);
            Ok(())
        })
    }
}
