//! Each step of enrolment on a changed request, challenge, answer or state. Only an honest
//! message may be accepted.
#![no_main]

use kemtls_fuzz::enrolment_harness::{Files, SET, WAYS};
use kemtls_fuzz::{Edit, edited};

thread_local! {
    static FILES: [Files; 2] = WAYS.map(|way| Files::new(SET, way));
}

libfuzzer_sys::fuzz_target!(|input: (bool, u8, Vec<Edit>)| {
    let (way, which, edits) = input;
    FILES.with(|files| files[usize::from(way)].check_changed(which, |bytes| edited(bytes, &edits)));
});
