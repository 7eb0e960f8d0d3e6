//! Clocks, timestamps and time limits.

use alloc::vec::Vec;
use core::time::Duration;

/// The two clocks, as the caller reads them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Now {
    /// The time since any fixed moment. It never goes back, and drives every timer.
    pub monotonic: Duration,
    /// The time since 1970. It may jump, and serves only for timestamps.
    pub unix: Duration,
}

impl Now {
    pub(super) fn after(self, wait: Duration) -> Duration {
        self.monotonic.saturating_add(wait)
    }

    pub(super) fn has_reached(self, moment: Duration) -> bool {
        self.monotonic >= moment
    }
}

/// The time limits. All but the last are WireGuard's, under its names.
pub mod limits {
    use core::time::Duration;

    /// An initiator that sends on a session of this age starts a handshake.
    pub const REKEY_AFTER_TIME: Duration = Duration::from_secs(120);
    /// A session of this age is wiped.
    pub const REJECT_AFTER_TIME: Duration = Duration::from_secs(180);
    /// How long an initiator keeps trying, by default.
    pub const REKEY_ATTEMPT_TIME: Duration = Duration::from_secs(90);
    /// The wait before a retry, by default.
    pub const REKEY_TIMEOUT: Duration = Duration::from_secs(5);
    /// Data gets an empty answer if nothing else has been sent for this long.
    pub const KEEPALIVE_TIMEOUT: Duration = Duration::from_secs(10);
    /// How long a cookie, and the secret behind it, is used.
    pub const COOKIE_LIFETIME: Duration = Duration::from_secs(120);
    /// How long a responder waits for InitConf.
    pub const PENDING_LIFETIME: Duration = Duration::from_secs(30);
}

/// How an initiator waits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Patience {
    /// The wait before the first retry.
    pub retry: Duration,
    /// The time after which it gives up.
    pub give_up: Duration,
}

impl Default for Patience {
    fn default() -> Self {
        Self {
            retry: limits::REKEY_TIMEOUT,
            give_up: limits::REKEY_ATTEMPT_TIME,
        }
    }
}

impl Patience {
    /// The wait after so many earlier tries, plus up to a fifteenth so that peers fall out of step.
    ///
    /// A retry abandons the InitHello before it, so a wait shorter than the round trip would never
    /// succeed. A short one therefore doubles until it is WireGuard's.
    pub(super) fn wait(self, earlier_tries: u32, jitter: u8) -> Duration {
        let first = self.retry.max(Duration::from_millis(1));
        let doubled = first.saturating_mul(2u32.saturating_pow(earlier_tries));
        let wait = doubled.min(first.max(limits::REKEY_TIMEOUT));
        let step = wait.checked_div(15 * 255).unwrap_or_default();
        wait.saturating_add(step.saturating_mul(jitter.into()))
    }
}

/// The timestamps for one peer.
#[derive(Default)]
pub struct Timestamps {
    last: Option<Duration>,
}

impl Timestamps {
    /// TAI64's label for the start of 1970.
    const EPOCH: u64 = (1 << 62) + 10;
    /// As in WireGuard, the peer learns the clock only to within 2²⁴ nanoseconds.
    const COARSE: u32 = !0xff_ffff;

    /// The time as TAI64N. It is later than the one before, even if the clock stands or goes back.
    pub fn next(&mut self, now: Now) -> Vec<u8> {
        let clock = Duration::new(now.unix.as_secs(), now.unix.subsec_nanos() & Self::COARSE);
        let time = match self.last {
            Some(last) => clock.max(last.saturating_add(Duration::from_nanos(1))),
            None => clock,
        };
        self.last = Some(time);
        let seconds = Self::EPOCH.saturating_add(time.as_secs()).to_be_bytes();
        [seconds.as_slice(), &time.subsec_nanos().to_be_bytes()].concat()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_short_wait_doubles_up_to_5_seconds_and_a_long_one_stays() {
        let waits = |seconds, jitter| {
            let patience = Patience {
                retry: Duration::from_secs(seconds),
                ..Patience::default()
            };
            [0, 1, 2, 3, u32::MAX].map(|tries| patience.wait(tries, jitter).as_millis())
        };
        assert_eq!(waits(1, 0), [1000, 2000, 4000, 5000, 5000]);
        assert_eq!(waits(7, 0), [7000; 5]);
        assert_eq!(waits(5, 255), [5333; 5]);
    }
}
