//! What anyone who has the public keys, or who sets a clock, can and cannot do on the wire.

use std::time::Duration;

use pqwg::{Error, Profile};

use crate::harness::*;

const YEAR: Duration = Duration::from_secs(365 * 24 * 60 * 60);

#[test]
fn m1_names_the_recipient_only_in_the_original_profile() {
    for profile in Profile::ALL {
        let hello = pair(profile, Some(7)).0.connect().remove(0);
        let fits = |candidate: &u8| {
            let mut guess = hello.clone();
            restamp(&mut guess, *candidate);
            guess == hello
        };
        let expected = (profile == Profile::Original).then_some(2);
        assert_eq!((1..9).find(fits), expected);
    }
}

#[test]
fn a_hello_from_the_future_locks_nobody_out_unless_it_is_confirmed() {
    for is_confirmed in [false, true] {
        let (mut a, mut b) = pair(Profile::Original, None);
        a.now.unix += YEAR;
        let hello = a.connect();
        let response = b.receive(a.address, &hello[0]).unwrap();
        if is_confirmed {
            exchange(&mut b, &mut a, response);
        }
        let (mut restarted, _) = pair(Profile::Original, None);
        restarted.random.counter = 0;
        let answer = b.receive(a.address, &restarted.connect()[0]);
        if is_confirmed {
            assert_eq!(answer, Err(Error::Stale));
        } else {
            exchange(&mut b, &mut restarted, answer.unwrap());
            assert_eq!((b.keys.len(), &b.keys), (1, &restarted.keys));
        }
    }
}
