//! The clock of every timer.

use std::time::Duration;

/// The time since some fixed moment, with the time that the machine has slept.
///
/// `Instant` stands still in a suspend on Linux and macOS, so a session would outlive its 180 seconds.
#[cfg(unix)]
pub fn uptime() -> Duration {
    use nix::time::ClockId;

    #[cfg(any(target_os = "linux", target_os = "android"))]
    const CLOCK: ClockId = ClockId::CLOCK_BOOTTIME;
    #[cfg(not(any(target_os = "linux", target_os = "android")))]
    const CLOCK: ClockId = ClockId::CLOCK_MONOTONIC;

    CLOCK.now().expect("every system has this clock").into()
}

/// The time since some fixed moment. On Windows, `Instant` counts the time that the machine has slept.
#[cfg(not(unix))]
pub fn uptime() -> Duration {
    use std::sync::LazyLock;
    use std::time::Instant;

    static START: LazyLock<Instant> = LazyLock::new(Instant::now);
    START.elapsed()
}
