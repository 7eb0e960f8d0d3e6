//! When things happen in an honest run, which `kemproof table --compare` sets beside the cells.
//!
//! Time is counted in flights, each of which takes half a round trip. The run starts at 0.

use serde_json::json;

use super::GeneratedFile;
use crate::core::{Event, Path};

/// One side of an honest run.
pub struct Sender {
    /// Its role, as the claims call it.
    pub role: &'static str,
    /// What it did.
    pub path: Path,
    /// The name of the key that it sends data under.
    pub data_key: &'static str,
    /// Whether it sends data only once it has completed.
    pub waits: bool,
}

/// The time of each event of each side, as far as the messages that it reads are sent.
fn times(sides: &[Sender; 2]) -> [Vec<usize>; 2] {
    let mut times = [Vec::new(), Vec::new()];
    let (mut sent, mut read) = ([Vec::new(), Vec::new()], [0, 0]);
    loop {
        let before = times.clone();
        for (own, side) in sides.iter().enumerate() {
            for event in side.path.events().skip(times[own].len()) {
                let mut now = times[own].last().copied().unwrap_or(0);
                match (event, sent[1 - own].get(read[own])) {
                    (Event::Receive { .. }, None) => break,
                    (Event::Receive { .. }, Some(left)) => {
                        now = now.max(left + 1);
                        read[own] += 1;
                    }
                    (Event::Send { .. }, _) => sent[own].push(now),
                    _ => {}
                }
                times[own].push(now);
            }
        }
        if times == before {
            return times;
        }
    }
}

/// The file for these variants. A side that does not complete has no line.
pub fn file(protocol: &str, runs: &[(String, [Sender; 2])]) -> GeneratedFile {
    let mut lines = Vec::new();
    for (variant, sides) in runs {
        for (side, times) in sides.iter().zip(times(sides)) {
            let accepted = side
                .path
                .events()
                .zip(&times)
                .filter_map(|both| match both {
                    (Event::Accept(stage), time) => Some((stage, time)),
                    _ => None,
                });
            let accepted = Vec::from_iter(accepted);
            let data = accepted.iter().find(|(it, _)| it.key.name == side.data_key);
            let Some(&(key, time)) = data.filter(|_| side.path.is_complete()) else {
                continue;
            };
            let line = json!({
                "variant": variant,
                "role": side.role,
                "accepts": Vec::from_iter(accepted.iter().map(|(_, time)| time)),
                "data_stage": key.number,
                "sends": if side.waits { times.last() } else { Some(time) },
            });
            lines.push(line.to_string());
        }
    }
    GeneratedFile {
        path: format!("claims/generated/{protocol}.flights.json"),
        text: format!("{{\"version\":1,\"runs\":[\n{}\n]}}\n", lines.join(",\n")),
    }
}
