//! The specification's endpoint, its parts and the files, with no socket and no real clock.

mod attacks;
mod files;
mod floods;
mod handshakes;
mod harness;
mod parts;
mod refusals;
mod timers;
mod wireguard;

fn seeded(cases: u32) -> proptest::test_runner::Config {
    proptest::test_runner::Config {
        cases,
        rng_seed: proptest::test_runner::RngSeed::Fixed(0x7071_7767),
        failure_persistence: None,
        ..Default::default()
    }
}
