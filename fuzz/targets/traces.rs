//! The trace parser and checker.
#![no_main]

use kemtls::trace::{Trace, check};
use kemtls_fuzz::{Edit, edited, honest};

libfuzzer_sys::fuzz_target!(|input: (u8, Vec<Edit>)| {
    let text = edited(honest(input.0).trace.as_bytes(), &input.1);
    if let Ok(trace) = String::from_utf8_lossy(&text).parse::<Trace>() {
        let report = check(&trace);
        assert_eq!(report.is_ok(), !report.to_string().starts_with("WRONG"));
        assert_eq!(
            trace.to_string().parse::<Trace>().unwrap().to_string(),
            trace.to_string()
        );
    }
});
