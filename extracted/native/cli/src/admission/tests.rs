use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::*;

const SILENCE: Duration = Duration::from_secs(60);

/// Places on a clock of their own. Connections are numbered from 0 as they enter.
struct Model {
    places: Places<usize>,
    entered: Vec<(Ticket, Progress)>,
    now: Instant,
}

impl Model {
    fn new(total: usize, per_address: usize) -> Self {
        let limits = Limits {
            total,
            per_address,
            silence: SILENCE,
        };
        Self {
            places: Places::new(limits),
            entered: Vec::new(),
            now: Instant::now(),
        }
    }

    /// Gives the number of the connection that is dropped.
    fn arrive(&mut self, host: u8) -> Result<Option<usize>, Limit> {
        let peer = SocketAddr::from(([192, 0, 2, host], 1));
        let dropped = self.places.make_room(peer, self.now)?;
        let progress = Arc::new(Mutex::new(Stage::Handshake));
        self.places.enter(peer, Arc::clone(&progress), |ticket| {
            self.entered.push((ticket, progress));
            self.entered.len() - 1
        });
        Ok(dropped.map(|dropped| dropped.holder))
    }

    fn speak(&self, number: usize) {
        *lock(&self.entered[number].1) = Stage::Open(Arc::new(Mutex::new(self.now)));
    }

    fn connect(&mut self, host: u8) {
        assert_eq!(self.arrive(host), Ok(None));
        self.speak(self.entered.len() - 1);
    }
}

#[test]
fn at_either_limit_the_oldest_unfinished_handshake_under_it_leaves() {
    let mut model = Model::new(5, 3);
    model.connect(1);
    for host in [2, 1, 1] {
        assert_eq!(model.arrive(host), Ok(None));
    }
    assert_eq!(model.arrive(1), Ok(Some(2)));
    assert_eq!(model.arrive(3), Ok(None));
    assert_eq!(model.arrive(4), Ok(Some(1)));
    assert_eq!(model.arrive(4), Ok(Some(3)));
}

#[test]
fn a_connection_gives_way_only_after_its_silence() {
    for (total, per_address, limit) in [(2, 9, Limit::Total(2)), (9, 2, Limit::PerAddress(2))] {
        let mut model = Model::new(total, per_address);
        model.connect(1);
        model.connect(1);
        model.now += SILENCE - Duration::from_secs(1);
        assert_eq!(model.arrive(1), Err(limit));
        model.speak(0);
        model.now += Duration::from_secs(1);
        assert_eq!(model.arrive(1), Ok(Some(1)));
    }
}

#[test]
fn busy_connections_from_a_few_addresses_keep_no_other_out() {
    let mut model = Model::new(64, 32);
    (0..64).for_each(|number| model.connect(number % 2));
    let honest = model.entered.len();
    assert!(model.arrive(9).unwrap().is_some());
    // The honest handshake lasts until handshakes have their share of the places.
    for host in 100..107 {
        assert!(model.arrive(host).unwrap().unwrap() < honest);
    }
    assert_eq!(model.arrive(107), Ok(Some(honest)));
}

#[test]
fn an_address_is_an_ipv4_address_or_an_ipv6_prefix() {
    let of = |text: &str| origin(text.parse().unwrap());
    assert_eq!(of("[2001:db8::1]:1"), of("[2001:db8::ffff:0:0:2]:2"));
    assert_ne!(of("[2001:db8::1]:1"), of("[2001:db8:0:1::1]:1"));
    assert_eq!(of("[::ffff:192.0.2.1]:1"), of("192.0.2.1:2"));
    assert_ne!(of("[::ffff:192.0.2.1]:1"), of("[::ffff:192.0.2.2]:1"));
}

proptest! {
    #![proptest_config(Config { cases: 200, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() })]

    #[test]
    fn limits_hold_and_a_refusal_leaves_nobody_who_should_have_left(
        total in 1..20usize,
        per_address in 1..8usize,
        events in prop::collection::vec((0..8u8, 0..5u8, any::<prop::sample::Index>()), 0..200),
    ) {
        let mut model = Model::new(total, per_address);
        // The connections that hold a place, each with its host.
        let mut present: Vec<(usize, u8)> = Vec::new();
        for (event, host, which) in events {
            let some = (!model.entered.is_empty()).then(|| which.index(model.entered.len()));
            match (event, some) {
                (0 | 1, Some(number)) => model.speak(number),
                (2, Some(number)) => *lock(&model.entered[number].1) = Stage::Over,
                (3, Some(number)) => {
                    model.places.leave(model.entered[number].0);
                    present.retain(|entry| entry.0 != number);
                }
                (4, _) => model.now += SILENCE / 3,
                _ => {
                    let own = Vec::from_iter(present.iter().copied().filter(|entry| entry.1 == host));
                    let rivals = match () {
                        () if own.len() == per_address => own,
                        () if present.len() == total => present.clone(),
                        () => Vec::new(),
                    };
                    match model.arrive(host) {
                        Ok(dropped) => {
                            prop_assert_eq!(dropped.is_none(), rivals.is_empty());
                            prop_assert!(dropped.is_none_or(|number| rivals.iter().any(|entry| entry.0 == number)));
                            present.retain(|entry| Some(entry.0) != dropped);
                            present.push((model.entered.len() - 1, host));
                        }
                        Err(_) => {
                            let busy = |&(number, _): &(usize, u8)| {
                                matches!(&*lock(&model.entered[number].1), Stage::Open(at) if model.now - *lock(at) < SILENCE)
                            };
                            prop_assert!(!rivals.is_empty() && rivals.iter().all(busy));
                        }
                    }
                }
            }
            prop_assert!(model.places.taken == present.len() && present.len() <= total);
            prop_assert!(model.places.by_origin.values().all(|own| (1..=per_address).contains(&own.len())));
        }
    }
}
