//! Both state machines of BCNS15, and its parser. Any change to a message must be refused.
#![no_main]

use kemtls::bcns15::Error;
use kemtls_fuzz::bcns15_harness::{modes, run_steps};
use kemtls_fuzz::{Edit, edited};

// A mode, a message, its edits, and whether its header gets the new length.
libfuzzer_sys::fuzz_target!(|script: (u8, u8, Vec<Edit>, bool)| {
    let (mode, which, edits, fit_length) = script;
    let (mut numbers, mut changed) = (0.., false);
    let result = run_steps(&modes()[usize::from(mode % 8)], |_, message| {
        if numbers.next() == Some(which % 9) {
            let mut new = edited(message, &edits);
            if fit_length && let Some(length) = new.len().checked_sub(4) {
                new[1..4].copy_from_slice(&(length as u32).to_be_bytes()[1..]);
            }
            changed = new != *message;
            *message = new;
        }
    });
    match result {
        Ok(()) => assert!(!changed),
        Err(error) => assert!(changed && matches!(error, Error::Refused { .. })),
    }
});
