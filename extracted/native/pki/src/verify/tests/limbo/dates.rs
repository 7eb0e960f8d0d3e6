//! Validity periods (RFC 5280, section 4.1.2.5).

use super::*;

const EARLY: Cause = (45, "leaf\" is not valid before");
const LATE: Cause = (45, "leaf\" expired");

/// One certificate expired a second ago.
fn expired(position: usize) -> Chain {
    deep(1).edit(position, |d| d.validity = validity(START, NOW - 1))
}

/// The clock is `millis` away from a second at which all three certificates begin or end.
fn clock(second: u64, millis: i64) -> Case {
    let millis = (second * 1000).checked_add_signed(millis).unwrap();
    Case {
        now: UNIX_EPOCH + Duration::from_millis(millis),
        ..deep(1).into()
    }
}

#[rustfmt::skip]
pub fn rows() -> Vec<Row> {
    group("rfc5280::validity", [
        refuse("expired-root", (45, "root\" expired"), expired(ROOT)),
        refuse("expired-intermediate", (45, "ca 1\" expired"), expired(INTERMEDIATE)),
        refuse("expired-leaf", LATE, expired(LEAF)),
        refuse("not-yet-valid-5-seconds", EARLY, clock(START, -5000)),
        refuse("not-yet-valid-1-second", EARLY, clock(START, -1000)),
        refuse("notbefore-fractional", EARLY, clock(START, -1)),
        accept("notbefore-exact", clock(START, 0)),
        accept("notafter-exact", clock(END, 0)),
        accept("notafter-fractional", clock(END, 5)),
        refuse("expired-1-second", LATE, clock(END, 1000)),
        refuse("expired-5-seconds", LATE, clock(END, 5000)),
    ])
}
