//! The client's state machine and record layer.
#![no_main]

libfuzzer_sys::fuzz_target!(|script: kemtls_fuzz::Script| kemtls_fuzz::drive(
    kemtls::Role::Client,
    script
));
