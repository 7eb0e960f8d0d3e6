//! What the `kemtls` and `pqwg` programs share.

pub mod address;
pub mod console;
pub mod failure;
pub mod files;
pub mod input;
pub mod log;

const MOST_SECONDS: f64 = 24.0 * 60.0 * 60.0;

/// A time on the command line: more than nothing, and at most a day.
pub fn parse_seconds(text: &str) -> Result<f64, String> {
    let seconds = text
        .parse()
        .ok()
        .filter(|&seconds| seconds > 0.0 && seconds <= MOST_SECONDS);
    seconds
        .ok_or_else(|| format!("expected a number of seconds above 0 and at most {MOST_SECONDS}"))
}
