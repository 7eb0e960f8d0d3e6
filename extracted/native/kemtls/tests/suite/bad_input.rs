use std::sync::LazyLock;

use kemtls::spec::bytes::{MAX_CHAIN, MAX_IDLE_RECORDS, MAX_SKIPPED};
use kemtls::*;
use proptest::prelude::*;
use proptest::sample::{Index, select};

use crate::harness::*;
use crate::seeded;

/// For each case and role, all that the role reads in an honest handshake.
static SCRIPTS: LazyLock<Vec<(Case, Role, Vec<Sent>)>> = LazyLock::new(|| {
    let of = |case| {
        let run = Setup::new(case).run();
        [Role::Client, Role::Server].map(|role| (case, role, run.side(role).messages(role.other())))
    };
    CASES.into_iter().flat_map(of).collect()
});

fn script(case: Case, role: Role) -> Vec<Sent> {
    SCRIPTS
        .iter()
        .find(|script| (script.0, script.1) == (case, role))
        .unwrap()
        .2
        .clone()
}

fn completes(case: Case, role: Role, messages: &[Sent]) -> Result<bool, Error> {
    let mut victim = Setup::new(case).start(role);
    feed(&mut victim, messages).map(|()| victim.is_connected())
}

fn alert_for(case: Case, role: Role, messages: &[Sent]) -> Option<Alert> {
    completes(case, role, messages).err()?.alert()
}

#[test]
fn a_missing_repeated_or_reordered_message_never_completes() {
    for (case, role, honest) in SCRIPTS.iter() {
        assert_eq!(completes(*case, *role, honest), Ok(true));
        for at in 0..honest.len() {
            let (mut missing, mut repeated, mut swapped) =
                (honest.clone(), honest.clone(), honest.clone());
            missing.remove(at);
            repeated.insert(at, honest[at].clone());
            swapped.swap(at, (at + 1) % honest.len());
            for changed in [missing, repeated, swapped] {
                assert_ne!(
                    completes(*case, *role, &changed),
                    Ok(true),
                    "{case:?} {role:?} {at}"
                );
            }
        }
    }
}

#[test]
fn a_message_under_any_other_key_is_refused() {
    use KeyName::*;
    for (case, role, honest) in SCRIPTS.iter() {
        for at in 1..honest.len() {
            for under in [
                None,
                Some(Ets),
                Some(Chts),
                Some(Shts),
                Some(Cahts),
                Some(Sahts),
                Some(Cats),
            ] {
                let mut changed = honest.clone();
                changed[at].0 = under;
                assert_eq!(
                    completes(*case, *role, &changed) == Ok(true),
                    under == honest[at].0
                );
            }
        }
    }
}

#[test]
fn a_wrong_finished_is_a_decrypt_error() {
    for (case, role, honest) in SCRIPTS.iter() {
        let mut changed = honest.clone();
        *changed.last_mut().unwrap().1.last_mut().unwrap() ^= 1;
        assert_eq!(
            alert_for(*case, *role, &changed),
            Some(Alert::DECRYPT_ERROR)
        );
    }
}

#[test]
fn messages_may_share_a_record_but_not_across_a_change_of_key() {
    let honest = script(Case::Mutual, Role::Client);
    let joined = |count: usize, from: usize| {
        let mut messages = honest.clone();
        let bytes = messages
            .drain(from..from + count)
            .flat_map(|(_, message)| message)
            .collect();
        messages.insert(from, (honest[from].0, bytes));
        messages
    };
    assert_eq!(
        completes(Case::Mutual, Role::Client, &joined(3, 1)),
        Ok(true)
    );
    for (count, from) in [(2, 0), (4, 1)] {
        assert_eq!(
            alert_for(Case::Mutual, Role::Client, &joined(count, from)),
            Some(Alert::UNEXPECTED_MESSAGE)
        );
    }
}

#[test]
fn each_limit_is_refused_as_soon_as_it_is_passed() {
    let server_gets = |bytes: &[u8]| {
        Setup::new(Case::Sauth)
            .start(Role::Server)
            .receive(bytes)
            .err()?
            .alert()
    };
    assert_eq!(
        server_gets(b"GET / HTTP/1.1"),
        Some(Alert::UNEXPECTED_MESSAGE)
    );
    assert_eq!(server_gets(&[22, 3, 3, 0x40, 0x00]), None);
    assert_eq!(
        server_gets(&[22, 3, 3, 0x40, 0x01]),
        Some(Alert::RECORD_OVERFLOW)
    );
    assert_eq!(server_gets(&[22, 3, 3, 0, 4, 1, 1, 0, 0]), None);
    assert_eq!(
        server_gets(&[22, 3, 3, 0, 4, 1, 1, 0, 1]),
        Some(Alert::DECODE_ERROR)
    );
    let hello = Setup::new(Case::Sauth).start(Role::Client).take_output();
    let idle = |count| server_gets(&[hello.clone(), [20, 3, 3, 0, 1, 1].repeat(count)].concat());
    assert_eq!(idle(MAX_IDLE_RECORDS), None);
    assert_eq!(idle(MAX_IDLE_RECORDS + 1), Some(Alert::UNEXPECTED_MESSAGE));

    let mut messages = script(Case::Sauth, Role::Client);
    let entries = [0, 0, 1, 0xff, 0, 0].repeat(MAX_CHAIN + 1);
    let size = entries.len() as u8;
    messages[2].1 = [&[11, 0, 0, size + 4, 0, 0, 0, size], entries.as_slice()].concat();
    let error = completes(Case::Sauth, Role::Client, &messages).unwrap_err();
    assert_eq!(
        error.to_string(),
        "the chain is too long (bad_certificate, in step C3)"
    );
}

#[test]
fn a_record_out_of_place_is_unexpected() {
    let setup = Setup::new(Case::Sauth);
    let hello = setup.start(Role::Client).take_output();
    for (before, record) in [
        (&[][..], &[20, 3, 3, 0, 1, 1][..]),
        (&hello, &[20, 3, 3, 0, 1, 2]),
        (&[], &[22, 3, 3, 0, 0]),
        (&[], &[21, 3, 3, 0, 0]),
        (&[], &[23, 3, 3, 0, 0]),
    ] {
        let error = setup
            .start(Role::Server)
            .receive(&[before, record].concat())
            .unwrap_err();
        assert_eq!(error.alert(), Some(Alert::UNEXPECTED_MESSAGE), "{record:?}");
    }
}

#[test]
fn a_wrong_extension_has_the_alert_of_rfc_8446() {
    let no_extensions: &[u8] = &[8, 0, 0, 2, 0, 0];
    for (role, which, old, new, alert) in [
        (
            Role::Server,
            0,
            &[0, 10, 0, 4, 0, 2][..],
            &[0, 99, 0, 4, 0, 2][..],
            Alert::MISSING_EXTENSION,
        ),
        (
            Role::Client,
            0,
            &[0, 43, 0, 2, 3, 4],
            &[0, 43, 0, 2, 3, 3],
            Alert::ILLEGAL_PARAMETER,
        ),
        (
            Role::Client,
            0,
            &[0, 43, 0, 2, 3, 4],
            &[0, 99, 0, 2, 3, 4],
            Alert::PROTOCOL_VERSION,
        ),
        (
            Role::Client,
            1,
            no_extensions,
            &[8, 0, 0, 6, 0, 4, 0, 51, 0, 0],
            Alert::ILLEGAL_PARAMETER,
        ),
        (
            Role::Client,
            1,
            no_extensions,
            &[8, 0, 0, 6, 0, 4, 0, 99, 0, 0],
            Alert::UNSUPPORTED_EXTENSION,
        ),
    ] {
        let mut messages = script(Case::Sauth, role);
        let message = &mut messages[which].1;
        let at = message
            .windows(old.len())
            .position(|bytes| bytes == old)
            .unwrap();
        message.splice(at..at + old.len(), new.iter().copied());
        assert_eq!(
            alert_for(Case::Sauth, role, &messages),
            Some(alert),
            "{new:?}"
        );
    }
}

#[test]
fn only_a_fallback_skips_records_and_only_so_many() {
    let junk = [&[23, 3, 3, 3, 251], [0; 1019].as_slice()].concat();
    for (case, skipped) in [
        (Case::FallbackWithCertificate, MAX_SKIPPED / junk.len()),
        (Case::Fallback, 0),
    ] {
        let mut server = Setup::new(case).start(Role::Server);
        feed(&mut server, &script(case, Role::Server)[..1]).unwrap();
        assert_eq!(server.receive(&junk.repeat(skipped)), Ok(()));
        assert_eq!(
            server.receive(&junk).unwrap_err().alert(),
            Some(Alert::BAD_RECORD_MAC)
        );
    }
}

#[test]
fn a_wrong_echo_names_the_step_of_the_pdk_handshake() {
    let mut messages = script(Case::PdkSauth, Role::Client);
    *messages[0].1.last_mut().unwrap() ^= 1;
    let error = completes(Case::PdkSauth, Role::Client, &messages).unwrap_err();
    assert!(
        error
            .to_string()
            .ends_with("(illegal_parameter, in step PC2)"),
        "{error}"
    );
}

#[test]
fn a_request_to_retry_is_a_clear_error() {
    let mut messages = script(Case::Sauth, Role::Client);
    let retry =
        hex::decode("cf21ad74e59a6111be1d8c021e65b891c2a211167abb8c5e079e09e2c8a8339c").unwrap();
    messages[0].1[6..38].copy_from_slice(&retry);
    assert!(
        completes(Case::Sauth, Role::Client, &messages)
            .unwrap_err()
            .to_string()
            .contains("no HelloRetryRequest")
    );
}

fn change(bytes: &mut Vec<u8>, how: u8, at: Index, mask: u8) {
    // Half of all changes go to the first bytes, where the structure is.
    let at = at.index(if how < 3 {
        bytes.len().min(100)
    } else {
        bytes.len()
    });
    match how % 3 {
        0 => bytes[at] ^= mask,
        1 => bytes.truncate(at),
        _ => bytes.insert(at, mask),
    }
}

proptest! {
    #![proptest_config(seeded(600))]

    #[test]
    fn a_changed_message_never_completes(
        (case, role, mut messages) in select(SCRIPTS.clone()), which: Index, how in 0..6u8, at: Index, mask in 1..=255u8,
    ) {
        let which = which.index(messages.len());
        let honest = messages[which].1.clone();
        change(&mut messages[which].1, how, at, mask);
        // A byte put in at the very end may be no change to the message, only the start of another.
        prop_assume!(!messages[which].1.starts_with(&honest));
        prop_assert_ne!(completes(case, role, &messages), Ok(true));
    }

    #[test]
    fn whoever_completes_has_its_peers_transcript(
        case in select(CASES.to_vec()), which in 0..4usize, how in 0..6u8, at: Index, mask in 1..=255u8,
    ) {
        let run = Setup::new(case).run_through(|number, mut flight| {
            if number == which && !flight.is_empty() {
                change(&mut flight, how, at, mask);
            }
            flight
        });
        for role in [Role::Client, Role::Server] {
            let (own, peer) = (run.side(role), run.side(role.other()));
            if own.connection.is_connected() {
                let mut sent = peer.messages(role.other());
                sent.retain(|(under, _)| case != Case::FallbackWithCertificate || *under != Some(KeyName::Ets));
                prop_assert_eq!(own.messages(role.other()), sent);
                prop_assert_eq!(&own.messages(role)[0], &peer.messages(role)[0]);
            }
        }
    }
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn messages_split_across_records_complete((case, role, messages) in select(SCRIPTS.clone()), size in 1..700usize) {
        let pieces = messages.iter().flat_map(|(under, message)| message.chunks(size).map(|piece| (*under, piece.to_vec())));
        prop_assert_eq!(completes(case, role, &pieces.collect::<Vec<_>>()), Ok(true));
    }

    #[test]
    fn records_split_across_reads_complete(case in select(CASES.to_vec()), role in select(vec![Role::Client, Role::Server]), size in 1..50usize) {
        let setup = Setup::new(case);
        let mut side = setup.start(role);
        for piece in setup.run().trace.stream(role.other()).chunks(size) {
            side.receive(piece)?;
        }
        prop_assert!(side.is_connected());
    }
}
