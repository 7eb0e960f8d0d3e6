//! Two PQ-WireGuard endpoints, on a network that loses, repeats, delays and forges datagrams.
#![no_main]

use kemtls_fuzz::pqwg_harness::{Move, play};
use kemtls_fuzz::{Edit, edited};
use pqwg::Profile;

/// A side, a kind of move, two numbers for it, and the edits of a forgery.
type Turn = (bool, u8, u8, u8, Vec<Edit>);

libfuzzer_sys::fuzz_target!(|input: (bool, Option<u8>, Vec<Turn>)| {
    let (is_repaired, psk, turns) = input;
    let moves = turns.into_iter().map(|(side, kind, a, b, edits)| {
        let next = match kind % 8 {
            0 => Move::Connect,
            1 => Move::Send,
            2 => Move::Wait(a),
            3 => Move::SwitchLoad,
            4 => Move::Forge(
                a,
                Box::new(move |bytes| edited(bytes, &edits)),
                b,
                kind > 32,
            ),
            kind => Move::Take(a, kind != 5),
        };
        (side, next)
    });
    play(Profile::ALL[usize::from(is_repaired)], psk, moves);
});
