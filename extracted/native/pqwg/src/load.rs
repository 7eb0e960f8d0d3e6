//! Judges whether a host is under load.

use std::time::Duration;

use pqwg_spec::bytes::Load;

/// The InitHellos in one second from which a host is under load, by default.
pub const DEFAULT_LOAD_LIMIT: u32 = 100;

/// Counts InitHellos in this second and the one before.
pub struct Meter {
    pub limit: u32,
    second: u64,
    counts: [u32; 2],
}

impl Meter {
    pub fn new(limit: u32) -> Self {
        Self {
            limit,
            second: 0,
            counts: [0; 2],
        }
    }

    pub fn load(&mut self, now: Duration) -> Load {
        let [_, last] = self.counts;
        match now.as_secs().saturating_sub(self.second) {
            0 => {}
            1 => self.counts = [last, 0],
            _ => self.counts = [0, 0],
        }
        self.second = now.as_secs();
        if self.counts.iter().any(|&count| count >= self.limit) {
            Load::High
        } else {
            Load::Normal
        }
    }

    /// Counts one in the second of the last reading.
    pub fn count(&mut self) {
        self.counts[1] = self.counts[1].saturating_add(1);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn load_starts_at_the_limit_and_outlasts_its_second() {
        let at = Duration::from_millis;
        let mut meter = Meter::new(2);
        for _ in 0..2 {
            assert_eq!(meter.load(at(5100)), Load::Normal);
            meter.count();
        }
        assert_eq!(meter.load(at(5200)), Load::High);
        assert_eq!(meter.load(at(6900)), Load::High);
        assert_eq!(meter.load(at(7000)), Load::Normal);
        assert_eq!(Meter::new(0).load(at(0)), Load::High);
    }
}
