//! The records of TLS 1.2, in a connection and in the check of a trace.
#![no_main]

use kemtls::trace::check_bcns15;
use kemtls_fuzz::bcns15_harness::{converse, master_secret, modes, pair, trace};
use kemtls_fuzz::{Edit, edited};

// A mode, a flight, its edits, and whether they are made to a trace.
libfuzzer_sys::fuzz_target!(|script: (u8, u8, Vec<Edit>, bool)| {
    let (mode, flight, edits, recorded) = script;
    let mode = &modes()[usize::from(mode % 8)];
    let edit = |now, bytes: &mut Vec<u8>| {
        if now == usize::from(flight % 5) {
            *bytes = edited(bytes, &edits);
        }
    };
    if recorded {
        let report = check_bcns15(&trace(mode, edit));
        return assert_eq!(report.is_ok(), !report.to_string().starts_with("WRONG"));
    }
    let mut sides = pair(mode);
    converse(&mut sides, edit);
    for side in &mut sides {
        assert!(side.take_data().is_empty(), "data came from nobody");
    }
    if sides[0].is_connected() {
        let [client, server] = sides.each_mut().map(master_secret);
        assert_eq!(client.expose(), server.expose());
    }
});
